//! A table's game: all that an undo restores.

use serde::{Deserialize, Serialize};

use super::game::Ruleset;
use super::{Conflict, Context, GoalWish, Kind, Refusal, System};
use crate::text::Name;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The latest conflict, which may be over.
    pub(super) conflict: Option<Conflict>,
}

pub struct Stepped {
    pub state: State,
    /// If the step ended a turn, the state just before that, for correcting the turn's rolls.
    pub last_turn: Option<State>,
}

impl State {
    /// The conflict that is gathering or under way.
    pub fn conflict(&self) -> Result<&Conflict, Refusal> {
        self.conflict.as_ref().filter(|conflict| !conflict.is_over()).ok_or(Refusal::NoConflict)
    }

    pub fn start(
        &self,
        system: System,
        kind: Option<Kind>,
        name: Option<Name>,
        goal: &GoalWish,
        cx: &mut Context<'_>,
    ) -> Result<Self, Refusal> {
        if let Ok(conflict) = self.conflict() {
            return Err(Refusal::ConflictOn(conflict.name.clone()));
        }
        cx.counters.forget_undone();
        let conflict = Conflict::open(Ruleset::new(system, kind)?, name, goal, cx)?;
        Ok(Self { conflict: Some(conflict) })
    }

    /// Plays one command on a copy, then everything that follows from it by itself.
    pub fn step(
        &self,
        cx: &mut Context<'_>,
        command: impl FnOnce(&mut Conflict, &mut Context<'_>) -> Result<(), Refusal>,
    ) -> Result<Stepped, Refusal> {
        let mut conflict = self.conflict()?.clone();
        command(&mut conflict, cx)?;
        conflict.advance(cx);
        let mut last_turn = None;
        if conflict.turn_is_finished(cx.settings) {
            last_turn = Some(Self { conflict: Some(conflict.clone()) });
            conflict.end_turn(cx);
        }
        Ok(Stepped { state: Self { conflict: Some(conflict) }, last_turn })
    }
}
