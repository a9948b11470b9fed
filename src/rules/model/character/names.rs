//! Finding a character or a team of a cast by name. A player's search never finds a lurker.

use super::{ActorId, Cast, TeamId};
use crate::rules::model::fact::Result;
use crate::text::{Miss, Name, Typed, look_alike, pick, pick_many, same};

impl Cast {
    /// The one character whom the text names.
    pub fn find(&self, typed: &Typed) -> Result<ActorId, Miss> {
        if let Some(id) = self.unseen(typed) {
            return Ok(id);
        }
        let (id, _) =
            pick("character", typed, self.in_sight(), |(_, actor)| actor.name().as_str())?;
        Ok(id)
    }

    /// The characters in a list of names.
    pub fn find_many(&self, typed: &Typed) -> Result<Vec<ActorId>, Miss> {
        if let Some(id) = self.unseen(typed) {
            return Ok(vec![id]);
        }
        let names: Vec<_> =
            self.in_sight().map(|(id, actor)| (id, actor.name().as_str())).collect();
        pick_many("character", typed, &names)
    }

    pub fn find_team(&self, typed: &Typed) -> Result<TeamId, Miss> {
        let names = self.teams_in_sight().map(|team| (team, self[team].name.as_str()));
        let (team, _) = pick("team", typed, names, |(_, name)| name)?;
        Ok(team)
    }

    /// The unseen character whose true name this is. Only the whole of the name will do, so that
    /// nobody can spell it out a letter at a time.
    pub fn unseen(&self, typed: &Typed) -> Option<ActorId> {
        if self.keeps_names {
            return None;
        }
        let (id, _) = self.present().find(|(_, actor)| {
            actor.unseen.is_some() && same(actor.true_name().as_str(), typed.as_str())
        })?;
        Some(id)
    }

    /// Whoever is here under that name, or under one that looks like it.
    pub fn named(&self, name: &Name) -> Option<ActorId> {
        let looks_like_it = |other: &Name| look_alike(other.as_str(), name.as_str());
        let (id, _) = self.in_sight().find(|(_, actor)| {
            looks_like_it(actor.name()) || (!self.keeps_names && looks_like_it(actor.true_name()))
        })?;
        Some(id)
    }
}
