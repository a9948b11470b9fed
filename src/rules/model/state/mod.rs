//! A table's game: all that an undo restores.

mod call;
mod conflict;
mod debt;
mod encounter;
mod goal;
mod ledger;
mod petition;
mod turn;

pub use call::*;
pub use conflict::*;
pub use debt::*;
pub use encounter::*;
pub use goal::*;
pub use ledger::*;
pub use petition::*;
pub use turn::*;

use serde::{Deserialize, Serialize};

use crate::ids::Ticket;
use crate::rules::game::Context;
use crate::rules::model::{
    ActorId, Edit, Event, GameId, ModeId, Notice, Refusal, Ruleset, Sheet, Value,
};
use crate::text::Name;

/// In one command. It is more than the two rounds after which an unattended conflict pauses.
const MOST_TURNS: usize = 150;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The latest conflict, which may be over.
    pub conflict: Option<Conflict>,
    /// Rolls that are owed outside the turns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Call>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub help: Vec<Help>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quarrels: Vec<Quarrel>,
}

pub struct Stepped {
    pub state: State,
    /// If the step ended a turn, the state just before that, for correcting the turn's rolls.
    pub last_turn: Option<State>,
}

impl From<State> for Stepped {
    fn from(state: State) -> Self {
        Self { state, last_turn: None }
    }
}

impl State {
    /// The conflict that is gathering or under way.
    pub fn conflict(&self) -> Result<&Conflict, Refusal> {
        self.latest().ok().filter(|conflict| !conflict.is_over()).ok_or(Refusal::NoConflict)
    }

    pub fn latest(&self) -> Result<&Conflict, Refusal> {
        self.conflict.as_ref().ok_or(Refusal::NoConflict)
    }

    pub fn debts(&self) -> Vec<Debt> {
        let mut debts = self.conflict().map(Conflict::debts).unwrap_or_default();
        debts.extend(self.calls.iter().flat_map(Call::debts));
        debts
    }

    pub fn start(
        &self,
        system: GameId,
        kind: Option<ModeId>,
        name: Option<Name>,
        goal: &GoalInput,
        cx: &mut Context<'_>,
    ) -> Result<Self, Refusal> {
        if let Ok(conflict) = self.conflict() {
            return Err(Refusal::ConflictOn(conflict.name.clone()));
        }
        cx.counters.forget_undone();
        let conflict = Some(Conflict::open(Ruleset::new(system, kind)?, name, goal, cx)?);
        Ok(Self { conflict, calls: self.calls.clone(), ..Self::default() })
    }

    /// Plays one command on a copy, then everything that follows from it by itself.
    pub fn step(
        &self,
        cx: &mut Context<'_>,
        command: impl FnOnce(&mut Conflict, &mut Context<'_>) -> Result<(), Refusal>,
    ) -> Result<Stepped, Refusal> {
        self.step_unattended(cx, |conflict, cx| {
            command(conflict, cx)?;
            conflict.note_a_human_act();
            Ok(())
        })
    }

    fn step_unattended(
        &self,
        cx: &mut Context<'_>,
        command: impl FnOnce(&mut Conflict, &mut Context<'_>) -> Result<(), Refusal>,
    ) -> Result<Stepped, Refusal> {
        let mut state = self.clone();
        let mut conflict =
            state.conflict.take().filter(|c| !c.is_over()).ok_or(Refusal::NoConflict)?;
        command(&mut conflict, cx)?;
        conflict.advance(cx);
        let (mut last_turn, mut empty) = (None, Vec::new());
        // Orders, or a character with no actions, can finish a turn as it starts.
        for ended in 0.. {
            while conflict.follow_orders(cx) {
                conflict.advance(cx);
            }
            conflict.record_harm(cx);
            // Going back to correct an earlier turn would take a later one's dice with it.
            last_turn = last_turn.filter(|_| conflict.correctable().is_empty());
            if !conflict.turn_is_finished(cx.settings) {
                break;
            }
            if ended == MOST_TURNS {
                cx.say(Notice::Stalled(ended));
                break;
            }
            last_turn
                .get_or_insert_with(|| Self { conflict: Some(conflict.clone()), ..state.clone() });
            let is_empty = conflict.turn.actions.is_empty();
            conflict.end_turn(cx);
            empty.extend(cx.events.len().checked_sub(1).filter(|_| is_empty));
        }
        cx.abridge(&empty);
        state.conflict = Some(conflict);
        Ok(Stepped { state, last_turn })
    }

    /// Their owner has joined or acted, so these copies play from the saved sheets.
    pub fn bring(&self, ids: &[ActorId], cx: &mut Context<'_>) -> Result<Self, Refusal> {
        let mut conflict = self.conflict()?.clone();
        for &id in ids {
            conflict.bring(id, cx);
            let sheet = &conflict.cast[id].sheet;
            cx.say_of(sheet, Notice::Brought(sheet.name.clone()));
        }
        Ok(Self { conflict: Some(conflict), ..self.clone() })
    }

    /// Goes back to an `earlier` state of the same conflict, and takes the harm done since off
    /// the saved sheets.
    pub fn reopen(&self, earlier: Self, cx: &mut Context<'_>) -> Self {
        if let (Ok(now), Ok(then)) = (self.latest(), earlier.latest()) {
            let pairs = now.cast.everyone_ever().zip(then.cast.everyone_ever());
            let hurt = pairs.filter(|((_, now), (_, then))| now.sheet.harm != then.sheet.harm);
            cx.edits.extend(hurt.map(|((_, now), (_, then))| Edit {
                from: now.sheet.clone(),
                to: then.sheet.clone(),
            }));
        }
        earlier.with_requests_of(self)
    }

    /// Acts for those whose debts are overdue, and for those who are away.
    pub fn lapse(&self, overdue: &[Ticket], cx: &mut Context<'_>) -> Result<Stepped, Refusal> {
        let mut state = self.clone();
        state.lapse_calls(overdue, cx);
        if state.conflict().is_err() {
            return Ok(state.into());
        }
        state.step_unattended(cx, |conflict, cx| {
            for &ticket in overdue {
                if let Some(debt) = conflict.debts().iter().find(|debt| debt.ticket == ticket) {
                    conflict.stand_in(debt, true, cx);
                    conflict.advance(cx);
                }
            }
            Ok(())
        })
    }

    /// Makes the called rolls that are overdue, and those of people who are away.
    pub fn lapse_calls(&mut self, overdue: &[Ticket], cx: &mut Context<'_>) {
        if self.conflict().is_ok_and(|conflict| conflict.paused().is_some()) {
            return;
        }
        for debt in self.calls.iter().flat_map(Call::debts).collect::<Vec<_>>() {
            let is_overdue = overdue.contains(&debt.ticket);
            if is_overdue || cx.absent.contains(&debt.by) {
                cx.say(debt.stood_in_for(is_overdue));
                self.answer_call(debt.ticket, cx);
            }
        }
    }

    /// Makes the rolls that these debts call for, in the conflict or outside it.
    pub fn roll_owed(&self, tickets: &[Ticket], cx: &mut Context<'_>) -> Result<Stepped, Refusal> {
        let mut state = self.clone();
        tickets.iter().for_each(|&ticket| state.answer_call(ticket, cx));
        if state.conflict().is_err() {
            return Ok(state.into());
        }
        state.step(cx, |conflict, cx| {
            tickets.iter().for_each(|&ticket| conflict.roll_owed(ticket, cx));
            Ok(())
        })
    }

    /// `/gm next`: makes the rolls that were called for, and ends the turn if there is one.
    pub fn settle(&self, cx: &mut Context<'_>) -> Result<Stepped, Refusal> {
        let mut state = self.clone();
        if !self.calls.is_empty() {
            cx.say(Notice::CallsSettled);
            self.calls
                .iter()
                .flat_map(Call::debts)
                .for_each(|debt| state.answer_call(debt.ticket, cx));
            if !self.conflict().is_ok_and(Conflict::is_underway) {
                return Ok(state.into());
            }
        }
        state.step(cx, Conflict::call_turn)
    }

    /// With an `opening`, the new conflict begins at once. `saved` are the sheets as they now stand.
    pub fn escalate(
        &self,
        opening: Option<&Opening>,
        saved: &[Sheet],
        cx: &mut Context<'_>,
    ) -> Result<Stepped, Refusal> {
        let state = Self { conflict: Some(self.latest()?.escalated(cx)?), ..self.clone() };
        match opening {
            Some(opening) => state.step(cx, |conflict, cx| conflict.begin(opening, saved, cx)),
            None => {
                cx.events.push(Event::Summary(state.scoreboard(cx.settings)?));
                Ok(state.into())
            }
        }
    }

    /// `/gm rest`: heals so much of each character's lasting harm, or all of it.
    pub fn rest(
        &self,
        sheets: &[Sheet],
        amount: Option<u32>,
        cx: &mut Context<'_>,
    ) -> Result<Stepped, Refusal> {
        let fight = self.conflict().ok();
        let (mut fighters, mut healed) = (Vec::new(), false);
        for from in sheets {
            if let Some(id) =
                fight.filter(|it| it.keeps_harm_of(from)).and_then(|it| it.playing(from))
            {
                fighters.push(id);
                continue;
            }
            let mut to = from.clone();
            to.rest(amount);
            if to != *from {
                let left = Value::secret_if(to.rolls_in_secret(cx.settings), to.unhealed());
                cx.say_of(&to, Notice::Heals(to.name.clone(), left));
                cx.edits.push(Edit { from: from.clone(), to });
                healed = true;
            }
        }
        let stepped = match fighters.is_empty() {
            true => self.clone().into(),
            false => self.step(cx, |conflict, cx| {
                fighters.iter().for_each(|&id| healed |= conflict.rest(id, amount, cx));
                Ok(())
            })?,
        };
        if healed { Ok(stepped) } else { Err(Refusal::Unharmed) }
    }
}
