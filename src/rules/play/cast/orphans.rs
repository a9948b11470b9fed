//! Taking a user out of a conflict at their request, and leaving it playable.

use std::collections::BTreeMap;

use crate::ids::{Identity, UserId};
use crate::rules::model::action::ActionInput;
use crate::rules::model::character::{Actor, ActorId, OrderHolder};
use crate::rules::model::roll::Counters;
use crate::rules::model::state::State;
use crate::text::Name;

/// The characters of a user who has been forgotten.
#[derive(Default)]
pub struct Orphans {
    /// Those whom the user was playing.
    pub played: Vec<Name>,
    /// For each old identity, the new one, which no saved sheet has.
    new_identities: BTreeMap<Identity, Identity>,
}

impl Orphans {
    /// Whether these standing orders were for one of them.
    pub fn holds(&self, holder: &OrderHolder) -> bool {
        matches!(holder, OrderHolder::Character(identity) if self.new_identities.contains_key(identity))
    }

    /// Keeps someone else's action aimed at the same characters.
    pub fn retarget(&self, input: &mut ActionInput) {
        for target in &mut input.targets {
            if let Some(&new_identity) = self.new_identities.get(target) {
                *target = new_identity;
            }
        }
    }
}

/// The user's characters pass to `heir`, and are played by the GM from now on.
pub fn forget(state: &mut State, user: UserId, heir: UserId, counters: &mut Counters) -> Orphans {
    state.drop_calls_of(user);
    if let Some(scene) = &mut state.scene {
        scene.cast.retain(|member| member.user != user);
    }
    let mut orphans = Orphans::default();
    let Some(conflict) = &mut state.conflict else { return orphans };

    let is_theirs = |actor: &Actor| actor.sheet.owner == user || actor.player == Some(user);
    let theirs: Vec<ActorId> =
        conflict.cast.ids().filter(|&id| is_theirs(&conflict.cast[id])).collect();
    for &id in &theirs {
        let actor = &mut conflict.cast[id];
        if actor.player == Some(user) {
            actor.player = None;
            if actor.present {
                orphans.played.push(actor.name().clone());
            }
        }
        let new_identity = Identity::Local(counters.issue_ticket());
        orphans.new_identities.insert(actor.sheet.id, new_identity);
        actor.sheet.id = new_identity;
        actor.sheet.owner = heir;
        actor.sheet.avatar = None;
        actor.harm_when_copied = None;
    }

    conflict.routines.retain(|routine| !theirs.contains(&routine.actor));
    conflict.petitions.retain(|petition| !petition.is_from(user, &theirs));
    for input in conflict.inputs_mut() {
        orphans.retarget(input);
    }
    orphans
}
