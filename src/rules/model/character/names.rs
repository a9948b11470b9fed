//! Finding a character or a team of a cast by name. A player's search never finds a lurker.

use super::{ActorId, Cast, TeamId};
use crate::rules::model::fact::Result;
use crate::text::{Name, PickError, Typed, look_alike, pick, pick_many, same_name};

impl Cast {
    /// The one character whom the text names.
    pub fn find(&self, typed: &Typed) -> Result<ActorId, PickError> {
        if let Some(id) = self.find_by_true_name(typed) {
            return Ok(id);
        }
        let (id, _) = pick("character", typed, self.known_to_the_sender(), |(_, actor)| {
            actor.name().as_str()
        })?;
        Ok(id)
    }

    /// The characters in a list of names.
    pub fn find_many(&self, typed: &Typed) -> Result<Vec<ActorId>, PickError> {
        if let Some(id) = self.find_by_true_name(typed) {
            return Ok(vec![id]);
        }
        let names: Vec<_> =
            self.known_to_the_sender().map(|(id, actor)| (id, actor.name().as_str())).collect();
        pick_many("character", typed, &names)
    }

    pub fn find_team(&self, typed: &Typed) -> Result<TeamId, PickError> {
        let names = self.teams_known_to_the_sender().map(|team| (team, self[team].name.as_str()));
        let (team, _) = pick("team", typed, names, |(_, name)| name)?;
        Ok(team)
    }

    /// The unseen character whose true name this is. Only the whole of the name will do, so that
    /// nobody can spell it out a letter at a time.
    pub fn find_by_true_name(&self, typed: &Typed) -> Option<ActorId> {
        if self.is_a_player_asking {
            return None;
        }
        let (id, _) = self.present().find(|(_, actor)| {
            actor.true_identity.is_some() && same_name(actor.true_name().as_str(), typed.as_str())
        })?;
        Some(id)
    }

    /// Whoever is here under that name, or under one that looks like it.
    pub fn find_lookalike(&self, name: &Name) -> Option<ActorId> {
        let looks_like_it = |other: &Name| look_alike(other.as_str(), name.as_str());
        let (id, _) = self.known_to_the_sender().find(|(_, actor)| {
            looks_like_it(actor.name())
                || (!self.is_a_player_asking && looks_like_it(actor.true_name()))
        })?;
        Some(id)
    }
}
