//! Who is in a conflict, and on which team.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::team::TeamId;
use super::{Actor, ActorId, Team};
use crate::ids::Identity;
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::state::Slot;
use crate::text::{Name, look_alike};

/// Present at one time.
pub const MOST_ACTORS: usize = 60;
/// With members at one time.
pub const MOST_TEAMS: usize = 12;
/// Of actors, and of teams, in the whole of a conflict. Leavers are remembered, so that they come
/// back with their tracks.
const MOST_EVER: usize = 300;

/// Everyone who is, or has been, in a conflict, and their teams. Index it by [`ActorId`] or
/// [`TeamId`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cast {
    actors: Vec<Actor>,
    teams: Vec<Team>,
    /// The command in hand is a player's. Searches then find no lurker, and nobody by a true name,
    /// so that a lucky guess gives nothing away.
    #[serde(skip)]
    pub is_a_player_asking: bool,
}

impl Cast {
    /// The same teams and alliances, with no members.
    pub fn emptied(&self) -> Self {
        Self { actors: Vec::new(), teams: self.teams.clone(), ..Self::default() }
    }

    // Actors.

    pub fn push(&mut self, actor: Actor) -> Result<ActorId> {
        if self.actors.len() >= MOST_EVER {
            return Err(Refusal::TooManyEver(MOST_EVER));
        }
        let id = ActorId::nth(self.actors.len());
        self.actors.push(actor);
        Ok(id)
    }

    /// The id of everyone ever. It does not borrow the cast, so a loop over it can change them.
    pub fn ids(&self) -> impl Iterator<Item = ActorId> + use<> {
        (0..self.actors.len()).map(ActorId::nth)
    }

    pub fn everyone_ever(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.ids().zip(&self.actors)
    }

    pub fn present(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.everyone_ever().filter(|(_, actor)| actor.present)
    }

    /// Those present of whom the players know. What the players are shown of one of these, as on
    /// the map, must not depend on a lurker.
    pub fn known_to_players(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.present().filter(|(_, actor)| !actor.lurks)
    }

    /// Those present, as far as the sender of the command knows.
    pub fn known_to_the_sender(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.present().filter(|(_, actor)| !(self.is_a_player_asking && actor.lurks))
    }

    /// Whether that place in the turn order has someone in it, and nobody but lurkers.
    pub fn has_only_lurkers(&self, slot: Slot) -> bool {
        let mut occupants = self.present().filter(|(id, _)| slot.holds(*id, self)).peekable();
        occupants.peek().is_some() && occupants.all(|(_, actor)| actor.lurks)
    }

    /// The id that a character has here, even if they have left.
    pub fn id_of(&self, who: Identity) -> Option<ActorId> {
        self.ids().find(|&id| self[id].sheet.id == who)
    }

    pub fn identities(&self, ids: &[ActorId]) -> Vec<Identity> {
        ids.iter().map(|&id| self[id].sheet.id).collect()
    }

    pub fn names(&self, ids: &[ActorId]) -> Vec<&Name> {
        ids.iter().map(|&id| self[id].name()).collect()
    }

    // Teams.

    /// The team of that name, made if it is new. Refuses if there is no room for it to have
    /// members.
    pub fn find_or_add_team(&mut self, name: &Name) -> Result<TeamId> {
        let existing = self.team_ever_called(name);
        let other_teams = self.teams().filter(|&team| Some(team) != existing).count();
        if other_teams >= MOST_TEAMS {
            return Err(Refusal::TooManyTeams(MOST_TEAMS));
        }
        if let Some(team) = existing {
            return Ok(team);
        }

        if self.teams.len() >= MOST_EVER {
            return Err(Refusal::TooManyEver(MOST_EVER));
        }
        let team = TeamId(self.teams.len());
        self.teams.push(Team { name: name.clone(), side: self.unused_side() });
        Ok(team)
    }

    /// Whether there has been a team of that name, or of one that looks like it.
    pub fn has_had_team(&self, team_name: &Name) -> bool {
        self.team_ever_called(team_name).is_some()
    }

    fn team_ever_called(&self, name: &Name) -> Option<TeamId> {
        let is_called_so = |team: &Team| look_alike(team.name.as_str(), name.as_str());
        self.teams.iter().position(is_called_so).map(TeamId)
    }

    /// How many teams there have been.
    pub fn count_teams_ever(&self) -> usize {
        self.teams.len()
    }

    /// The teams that have members.
    pub fn teams(&self) -> impl Iterator<Item = TeamId> {
        (0..self.teams.len()).map(TeamId).filter(|&team| self.members(team).next().is_some())
    }

    /// The teams that have members, as far as the sender of the command knows.
    pub fn teams_known_to_the_sender(&self) -> impl Iterator<Item = TeamId> {
        self.teams()
            .filter(|&team| !(self.is_a_player_asking && self.has_only_lurkers(Slot::Team(team))))
    }

    pub fn members(&self, team: TeamId) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.present().filter(move |(_, actor)| actor.team == team)
    }

    /// Those who make up a team's score.
    pub fn scoring_members(&self, team: TeamId) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.everyone_ever().filter(move |(_, actor)| {
            actor.team == team && (actor.present || actor.still_counts) && !actor.is_an_object
        })
    }

    // Sides.

    /// Whether two teams are on one side.
    pub fn teams_are_allied(&self, team: TeamId, other: TeamId) -> bool {
        self[team].side == self[other].side
    }

    /// Whether two characters are on one side.
    pub fn are_allies(&self, actor: ActorId, other: ActorId) -> bool {
        self.teams_are_allied(self[actor].team, self[other].team)
    }

    /// Whether more than one side has members.
    pub fn has_opponents(&self) -> bool {
        self.teams().any(|team| self.teams().any(|other| !self.teams_are_allied(team, other)))
    }

    /// Puts `team`, and its allies, on the side of `new_ally`.
    pub fn make_allies(&mut self, team: TeamId, new_ally: TeamId) {
        let old_side = self[team].side;
        let new_side = self[new_ally].side;
        for team in &mut self.teams {
            if team.side == old_side {
                team.side = new_side;
            }
        }
    }

    /// Ends all of a team's alliances.
    pub fn break_away(&mut self, team: TeamId) {
        self.teams[team.number()].side = self.unused_side();
    }

    fn unused_side(&self) -> usize {
        self.teams.iter().map(|team| team.side + 1).max().unwrap_or(0)
    }
}

impl Index<ActorId> for Cast {
    type Output = Actor;

    fn index(&self, id: ActorId) -> &Actor {
        &self.actors[id.number()]
    }
}

impl IndexMut<ActorId> for Cast {
    fn index_mut(&mut self, id: ActorId) -> &mut Actor {
        &mut self.actors[id.number()]
    }
}

impl IndexMut<TeamId> for Cast {
    fn index_mut(&mut self, TeamId(index): TeamId) -> &mut Team {
        &mut self.teams[index]
    }
}

impl Index<TeamId> for Cast {
    type Output = Team;

    fn index(&self, id: TeamId) -> &Team {
        &self.teams[id.number()]
    }
}
