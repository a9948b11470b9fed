//! New words in the place of a character's old ones, wherever their conflict still holds them.

use serde::{Deserialize, Serialize};

use crate::ids::Identity;
use crate::rules::model::{ActorId, Answer, Conflict, Plea, Routine, State};
use crate::text::Authored;

/// It is no step of play, so it is made again on any state that an undo or a correction brings back.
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
        let Some(id) = conflict.cast.seat_of(self.who) else { return false };
        if self.in_an_action(conflict, id) || self.in_a_filed_action(conflict, id) {
            return true;
        }
        self.old.is_some() && self.elsewhere(conflict, id)
    }

    /// Adds it to those made so far. Words that were mended twice are not kept in between.
    pub fn add_to(self, earlier: &mut Vec<Self>) {
        let is_mended_again =
            |it: &&mut Self| it.who == self.who && self.old.as_ref() == Some(&it.new);
        match earlier.iter_mut().find(is_mended_again) {
            Some(first) => first.new = self.new,
            None => earlier.push(self),
        }
    }

    fn replace(&self, words: &mut Option<Authored>) -> bool {
        let is_meant = *words == self.old;
        if is_meant {
            *words = Some(self.new.clone());
        }
        is_meant
    }

    /// An action that is held is kept twice in the turn in which it was declared.
    fn in_an_action(&self, conflict: &mut Conflict, id: ActorId) -> bool {
        let mut latest_first = conflict.turn.actions.iter_mut().rev().filter(|it| it.actor == id);
        let is_declared =
            latest_first.any(|declared| self.replace(&mut declared.action.description));
        let mut held = conflict.held.iter_mut().filter(|held| held.actor == id);
        let is_held =
            self.old.is_some() && held.any(|held| self.replace(&mut held.action.description));
        is_declared || is_held
    }

    fn in_a_filed_action(&self, conflict: &mut Conflict, id: ActorId) -> bool {
        for routine in conflict.routines.iter_mut().filter(|routine| routine.actor == id) {
            if let Some(action) = &mut routine.filed_action
                && self.replace(&mut action.description)
            {
                for step in &mut routine.steps {
                    step.description = Some(self.new.clone());
                }
                return true;
            }
        }
        false
    }

    /// In a defence, a change of plan, or a step that is still to be taken.
    fn elsewhere(&self, conflict: &mut Conflict, id: ActorId) -> bool {
        let mut all = Vec::new();
        for exchange in conflict.turn.actions.iter_mut().flat_map(|it| &mut it.exchanges) {
            if let Answer::Proposed(_, defence) | Answer::Ready(_, defence) | Answer::Given(defence) =
                &mut exchange.answer
                && exchange.target == id
            {
                all.push(&mut defence.description);
            }
        }
        for petition in &mut conflict.petitions {
            if let Plea::Change(actor, action) = &mut petition.plea
                && *actor == id
            {
                all.push(&mut action.description);
            }
        }
        let is_theirs =
            |routine: &&mut Routine| routine.actor == id && !routine.is_a_filed_action();
        for routine in conflict.routines.iter_mut().filter(is_theirs) {
            all.extend(routine.steps.iter_mut().map(|step| &mut step.description));
        }
        all.into_iter().any(|words| self.replace(words))
    }
}
