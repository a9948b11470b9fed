//! Taking a user out of a conflict at their request, and leaving it playable.

use crate::ids::{Identity, UserId};
use crate::rules::game::Counters;
use crate::rules::model::{ActorId, Conflict, Holder, State};
use crate::text::Name;

/// The characters who were theirs.
#[derive(Default)]
pub struct Orphans {
    /// Those whom they were playing.
    pub played: Vec<Name>,
    pub holders: Vec<Holder>,
}

impl State {
    /// Their characters pass to `heir`, and are played by the GM from now on.
    pub fn forget(&mut self, user: UserId, heir: UserId, counters: &mut Counters) -> Orphans {
        self.drop_calls_of(user);
        self.conflict
            .as_mut()
            .map(|conflict| conflict.forget(user, heir, counters))
            .unwrap_or_default()
    }
}

impl Conflict {
    fn forget(&mut self, user: UserId, heir: UserId, counters: &mut Counters) -> Orphans {
        let theirs = self
            .cast
            .everyone_ever()
            .filter(|(_, actor)| actor.sheet.owner == user || actor.player == Some(user));
        let theirs: Vec<ActorId> = theirs.map(|(id, _)| id).collect();
        let mut orphans = Orphans::default();
        for &id in &theirs {
            let actor = &mut self.cast[id];
            orphans.holders.push(Holder::of(actor));
            if actor.player.take_if(|player| *player == user).is_some() && actor.present {
                orphans.played.push(actor.name().clone());
            }
            (actor.sheet.id, actor.sheet.owner, actor.sheet.avatar) =
                (Identity::Local(counters.ticket()), heir, None);
            actor.copied_with = None;
        }
        self.ahead.retain(|filed| !theirs.contains(&filed.actor));
        self.petitions.retain(|petition| !petition.is_from(user, &theirs));
        orphans
    }
}
