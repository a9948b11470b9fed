//! Taking a user out of a conflict at their request, and leaving it playable.

use crate::rules::game::prelude::*;

/// The characters who were theirs.
#[derive(Default)]
pub struct Orphans {
    /// Those whom they were playing.
    pub played: Vec<Name>,
    /// Who each was, and who they are now that no saved sheet is theirs.
    pub ids: BTreeMap<Identity, Identity>,
}

impl Orphans {
    pub fn holds(&self, holder: &Holder) -> bool {
        matches!(holder, Holder::Character(id) if self.ids.contains_key(id))
    }

    pub fn retarget(&self, input: &mut ActionInput) {
        input.targets.iter_mut().for_each(|it| *it = *self.ids.get(it).unwrap_or(it));
    }
}

/// Their characters pass to `heir`, and are played by the GM from now on.
pub fn forget(state: &mut State, user: UserId, heir: UserId, counters: &mut Counters) -> Orphans {
    state.drop_calls_of(user);
    state.scene.iter_mut().for_each(|it| it.cast.retain(|it| it.user != user));
    let Some(conflict) = &mut state.conflict else { return Orphans::default() };
    let theirs = conflict
        .cast
        .everyone_ever()
        .filter(|(_, actor)| actor.sheet.owner == user || actor.player == Some(user));
    let theirs: Vec<ActorId> = theirs.map(|(id, _)| id).collect();
    let mut orphans = Orphans::default();
    for &id in &theirs {
        let actor = &mut conflict.cast[id];
        let new = Identity::Local(counters.ticket());
        orphans.ids.insert(actor.sheet.id, new);
        if actor.player.take_if(|player| *player == user).is_some() && actor.present {
            orphans.played.push(actor.name().clone());
        }
        (actor.sheet.id, actor.sheet.owner, actor.sheet.avatar) = (new, heir, None);
        actor.copied_with = None;
    }
    conflict.routines.retain(|it| !theirs.contains(&it.actor));
    conflict.inputs_mut().for_each(|input| orphans.retarget(input));
    conflict.petitions.retain(|petition| !petition.is_from(user, &theirs));
    orphans
}
