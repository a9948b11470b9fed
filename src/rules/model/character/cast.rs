//! Who is in a conflict, and on which team.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::actor::ActorId;
use super::team::TeamId;
use crate::ids::Identity;
use crate::rules::model::{Actor, Refusal, Result, Slot, Team};
use crate::text::{Miss, Name, Typed, look_alike, pick, pick_many, same};

pub const MOST_ACTORS: usize = 60;

pub const MOST_TEAMS: usize = 12;

/// Leavers are remembered, so that they come back with their tracks.
pub const MOST_EVER: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cast {
    actors: Vec<Actor>,
    teams: Vec<Team>,
    /// A player is asking, for whom a true name must find no more than any other would.
    #[serde(skip)]
    pub keeps_names: bool,
}

impl Cast {
    /// The same teams and alliances, with no members.
    pub fn emptied(&self) -> Self {
        Self { actors: Vec::new(), teams: self.teams.clone(), ..Self::default() }
    }

    pub fn everyone_ever(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.actors.iter().enumerate().map(|(at, actor)| (ActorId(at), actor))
    }

    /// Of everyone ever.
    pub fn ids(&self) -> impl Iterator<Item = ActorId> + use<> {
        (0..self.actors.len()).map(ActorId)
    }

    pub fn present(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.everyone_ever().filter(|(_, actor)| actor.present)
    }

    /// Those present of whom the players know. What the map shows of one must not depend on a lurker.
    pub fn known(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.present().filter(|(_, actor)| !actor.lurks)
    }

    /// Those present, as far as whoever is asking knows.
    pub fn in_sight(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.present().filter(|(_, actor)| !(self.keeps_names && actor.lurks))
    }

    pub fn teams_in_sight(&self) -> impl Iterator<Item = TeamId> {
        self.teams().filter(|&team| !(self.keeps_names && self.lurks(Slot::Team(team))))
    }

    /// Whether the players know of nobody in that place of the order.
    pub fn lurks(&self, slot: Slot) -> bool {
        let mut theirs = self.present().filter(|(id, _)| slot.holds(*id, self)).peekable();
        theirs.peek().is_some() && theirs.all(|(_, actor)| actor.lurks)
    }

    pub fn members(&self, team: TeamId) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.present().filter(move |(_, actor)| actor.team == team)
    }

    /// Those who make up a team's score.
    pub fn counted(&self, team: TeamId) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.everyone_ever().filter(move |(_, it)| {
            it.team == team && (it.present || it.still_counts) && !it.is_an_object
        })
    }

    /// The teams that have members.
    pub fn teams(&self) -> impl Iterator<Item = TeamId> {
        (0..self.teams.len()).map(TeamId).filter(|&team| self.members(team).next().is_some())
    }

    pub fn allied(&self, a: TeamId, b: TeamId) -> bool {
        self[a].side == self[b].side
    }

    pub fn allies(&self, a: ActorId, b: ActorId) -> bool {
        self.allied(self[a].team, self[b].team)
    }

    pub fn has_opponents(&self) -> bool {
        self.teams().any(|a| self.teams().any(|b| !self.allied(a, b)))
    }

    /// The seat that a character has, or once had.
    pub fn seat_of(&self, who: Identity) -> Option<ActorId> {
        self.everyone_ever().find(|(_, actor)| actor.sheet.id == who).map(|(id, _)| id)
    }

    pub fn identities(&self, ids: &[ActorId]) -> Vec<Identity> {
        ids.iter().map(|&id| self[id].sheet.id).collect()
    }

    /// Only the whole of a true name finds someone unseen, so that nobody can spell it out.
    pub fn unseen(&self, typed: &Typed) -> Option<ActorId> {
        self.present()
            .find(|(_, it)| {
                it.unseen.is_some()
                    && !self.keeps_names
                    && same(it.true_name().as_str(), typed.as_str())
            })
            .map(|(id, _)| id)
    }

    pub fn find(&self, typed: &Typed) -> Result<ActorId, Miss> {
        if let Some(id) = self.unseen(typed) {
            return Ok(id);
        }
        pick("character", typed, self.in_sight(), |(_, a)| a.name().as_str()).map(|(id, _)| id)
    }

    pub fn find_many(&self, typed: &Typed) -> Result<Vec<ActorId>, Miss> {
        let names: Vec<_> = self.in_sight().map(|(id, a)| (id, a.name().as_str())).collect();
        self.unseen(typed).map_or_else(|| pick_many("character", typed, &names), |id| Ok(vec![id]))
    }

    pub fn find_team(&self, typed: &Typed) -> Result<TeamId, Miss> {
        let teams = self.teams_in_sight().map(|team| (team, self[team].name.as_str()));
        pick("team", typed, teams, |(_, name)| name).map(|(team, _)| team)
    }

    /// Whoever is here under that name, or one that looks like it.
    pub fn named(&self, name: &Name) -> Option<ActorId> {
        let is_alike = |other: &Name| look_alike(other.as_str(), name.as_str());
        let goes_by_it = |actor: &Actor| {
            is_alike(actor.name()) || (!self.keeps_names && is_alike(actor.true_name()))
        };
        self.in_sight().find(|(_, actor)| goes_by_it(actor)).map(|(id, _)| id)
    }

    pub fn names(&self, ids: &[ActorId]) -> Vec<&Name> {
        ids.iter().map(|&id| self[id].name()).collect()
    }

    pub fn teams_ever(&self) -> usize {
        self.teams.len()
    }

    pub fn has_had(&self, team: &Name) -> bool {
        self.teams.iter().any(|it| look_alike(it.name.as_str(), team.as_str()))
    }

    /// The team of that name, made if it is new.
    pub fn team(&mut self, name: &Name) -> Result<TeamId> {
        let known =
            self.teams.iter().position(|team| look_alike(team.name.as_str(), name.as_str()));
        let team = TeamId(known.unwrap_or(self.teams.len()));
        if self.teams().filter(|&other| other != team).count() >= MOST_TEAMS {
            return Err(Refusal::TooManyTeams(MOST_TEAMS));
        }
        if known.is_none() {
            if self.teams.len() >= MOST_EVER {
                return Err(Refusal::TooManyEver(MOST_EVER));
            }
            self.teams.push(Team { name: name.clone(), side: self.unused_side() });
        }
        Ok(team)
    }

    pub fn push(&mut self, actor: Actor) -> Result<ActorId> {
        if self.actors.len() >= MOST_EVER {
            return Err(Refusal::TooManyEver(MOST_EVER));
        }
        self.actors.push(actor);
        Ok(ActorId(self.actors.len() - 1))
    }

    /// Puts `team`, and its allies, on the side of `with`.
    pub fn ally(&mut self, team: TeamId, with: TeamId) {
        let (old, new) = (self[team].side, self[with].side);
        self.teams.iter_mut().filter(|team| team.side == old).for_each(|team| team.side = new);
    }

    pub fn break_away(&mut self, team: TeamId) {
        self.teams[team.0].side = self.unused_side();
    }

    fn unused_side(&self) -> usize {
        self.teams.iter().map(|team| team.side + 1).max().unwrap_or(0)
    }
}

impl Index<ActorId> for Cast {
    type Output = Actor;

    fn index(&self, id: ActorId) -> &Actor {
        &self.actors[id.0]
    }
}

impl IndexMut<ActorId> for Cast {
    fn index_mut(&mut self, id: ActorId) -> &mut Actor {
        &mut self.actors[id.0]
    }
}

impl Index<TeamId> for Cast {
    type Output = Team;

    fn index(&self, id: TeamId) -> &Team {
        &self.teams[id.0]
    }
}
