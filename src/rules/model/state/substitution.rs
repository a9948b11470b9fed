//! One saved sheet in the place of another, wherever a table knows it.

use super::{CallKind, Conflict, PetitionKind, State};
use crate::ids::{CharacterId, Identity};
use crate::rules::model::action::ActionInput;
use crate::rules::model::roll::RecordedDice;

/// Replaces the id of one saved sheet with another. Each method does so in one kind of place.
#[derive(Clone, Copy)]
pub struct Substitution {
    pub old: CharacterId,
    pub new: CharacterId,
}

impl Substitution {
    pub fn in_id(self, id: &mut CharacterId) {
        if *id == self.old {
            *id = self.new;
        }
    }

    pub fn in_identity(self, who: &mut Identity) {
        if let Identity::Saved(id) = who {
            self.in_id(id);
        }
    }

    pub fn in_targets(self, input: &mut ActionInput) {
        for target in &mut input.targets {
            self.in_identity(target);
        }
    }

    pub fn in_dice(self, thrown: &mut [RecordedDice]) {
        for roller in thrown.iter_mut().filter_map(|dice| dice.occasion.roller.as_mut()) {
            self.in_identity(roller);
        }
        for chosen in thrown.iter_mut().flat_map(|dice| &mut dice.amendment.chosen) {
            self.in_identity(&mut chosen.who);
        }
    }

    pub fn in_state(self, state: &mut State) {
        let State { conflict, scene, calls, help, quarrels, offers } = state;
        if let Some(conflict) = conflict {
            self.in_conflict(conflict);
        }
        for player in scene.iter_mut().flat_map(|scene| &mut scene.cast) {
            self.in_id(&mut player.who);
        }
        for call in calls {
            if let CallKind::Opposed { by, .. } = &mut call.kind {
                self.in_identity(&mut by.sheet.id);
            }
            for asked in &mut call.asked {
                self.in_identity(&mut asked.party.sheet.id);
            }
        }
        for assist in help {
            self.in_identity(&mut assist.helper);
            self.in_identity(&mut assist.ally);
        }
        for party in quarrels.iter_mut().flat_map(|quarrel| &mut quarrel.parties) {
            self.in_identity(&mut party.sheet.id);
        }
        for offer in offers {
            self.in_identity(&mut offer.chosen.who);
        }
    }

    fn in_conflict(self, conflict: &mut Conflict) {
        for id in conflict.cast.ids() {
            let actor = &mut conflict.cast[id];
            self.in_identity(&mut actor.sheet.id);
            for giving in actor.condition.effects.iter_mut().flat_map(|effect| &mut effect.giving) {
                self.in_identity(&mut giving.giver);
            }
        }
        for petition in &mut conflict.petitions {
            self.in_identity(&mut petition.who);
            match &mut petition.kind {
                PetitionKind::Join(entrant) => self.in_identity(&mut entrant.sheet.id),
                PetitionKind::Edit { sheet, .. } => self.in_identity(&mut sheet.id),
                PetitionKind::Change { .. } | PetitionKind::Unread { .. } => {}
            }
        }
        for input in conflict.inputs_mut() {
            self.in_targets(input);
        }
    }
}
