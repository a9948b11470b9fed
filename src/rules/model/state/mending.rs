//! New words in the place of a character's old ones, wherever their conflict still holds them.

use serde::{Deserialize, Serialize};

use super::{Answer, Conflict, PetitionKind, State};
use crate::ids::Identity;
use crate::rules::model::character::ActorId;
use crate::text::Authored;

/// A change to some prose. It is no step of play, so it is made again on any state that an undo or
/// a correction brings back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mending {
    pub who: Identity,
    /// `None` for an action that had no words.
    pub old: Option<Authored>,
    pub new: Authored,
}

impl Mending {
    /// Says whether the old words were there.
    pub fn apply(&self, state: &mut State) -> bool {
        let Some(conflict) = &mut state.conflict else { return false };
        let Some(id) = conflict.cast.id_of(self.who) else { return false };

        // An action that is held is kept twice in the turn in which it was declared.
        let was_declared = self.mend_a_declared_action(conflict, id);
        let was_held = self.old.is_some() && self.mend_a_held_action(conflict, id);
        if was_declared || was_held || self.mend_a_filed_action(conflict, id) {
            return true;
        }

        // Only a declared or filed action is given words where it had none.
        self.old.is_some()
            && (self.mend_a_defence(conflict, id)
                || self.mend_a_change_of_plan(conflict, id)
                || self.mend_a_routine(conflict, id))
    }

    /// Adds it to those made so far. Where words are mended twice, the middle version is not kept.
    pub fn add_to(self, earlier_mendings: &mut Vec<Self>) {
        let is_mended_again = |earlier: &&mut Self| {
            earlier.who == self.who && self.old.as_ref() == Some(&earlier.new)
        };
        match earlier_mendings.iter_mut().find(is_mended_again) {
            Some(earlier) => earlier.new = self.new,
            None => earlier_mendings.push(self),
        }
    }

    /// Replaces a description if it has the old words, and says whether it did.
    fn mend(&self, description: &mut Option<Authored>) -> bool {
        let is_meant = *description == self.old;
        if is_meant {
            *description = Some(self.new.clone());
        }
        is_meant
    }

    fn mend_a_declared_action(&self, conflict: &mut Conflict, id: ActorId) -> bool {
        let mut latest_first = conflict.turn.actions.iter_mut().rev();
        latest_first
            .any(|declared| declared.actor == id && self.mend(&mut declared.action.description))
    }

    fn mend_a_held_action(&self, conflict: &mut Conflict, id: ActorId) -> bool {
        conflict
            .held
            .iter_mut()
            .any(|held| held.actor == id && self.mend(&mut held.action.description))
    }

    /// Its words are both in its step and in what that came to.
    fn mend_a_filed_action(&self, conflict: &mut Conflict, id: ActorId) -> bool {
        for routine in conflict.routines.iter_mut().filter(|routine| routine.actor == id) {
            if let Some(action) = &mut routine.filed_action
                && self.mend(&mut action.description)
            {
                for step in &mut routine.steps {
                    step.description = Some(self.new.clone());
                }
                return true;
            }
        }
        false
    }

    fn mend_a_defence(&self, conflict: &mut Conflict, id: ActorId) -> bool {
        let exchanges = conflict.turn.actions.iter_mut().flat_map(|attack| &mut attack.exchanges);
        exchanges.filter(|exchange| exchange.target == id).any(|exchange| {
            match &mut exchange.answer {
                Answer::Proposed { defence, .. }
                | Answer::Ready { defence, .. }
                | Answer::Given(defence) => self.mend(&mut defence.description),
                Answer::Owed(_) | Answer::Unable => false,
            }
        })
    }

    fn mend_a_change_of_plan(&self, conflict: &mut Conflict, id: ActorId) -> bool {
        conflict.petitions.iter_mut().any(|petition| match &mut petition.kind {
            PetitionKind::Change { actor, action } if *actor == id => {
                self.mend(&mut action.description)
            }
            _ => false,
        })
    }

    fn mend_a_routine(&self, conflict: &mut Conflict, id: ActorId) -> bool {
        let Some(index) = conflict.main_routine_index(id) else { return false };
        conflict.routines[index].steps.iter_mut().any(|step| self.mend(&mut step.description))
    }
}
