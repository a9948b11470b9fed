//! Beginning, what follows from a command by itself, and the change of turn.

use crate::rules::game::Context;
use crate::rules::model::{
    AUTO_END_TURN, Action, Cause, Conflict, Debt, Event, Ledger, Matter, Moment, Notice, Opening,
    Owed, Past, Phase, Refusal, Settings, Sheet, Summary, TurnOrder, Value, Verdict,
};
use crate::text::{Typed, pick_word};

impl Conflict {
    /// `saved` are the entrants' sheets as they now stand.
    pub fn begin(
        &mut self,
        opening: &Opening,
        saved: &[Sheet],
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        if !self.is_gathering() {
            return Err(Refusal::AlreadyBegun);
        }
        if !self.cast.has_opponents() {
            return Err(Refusal::NoOpponents);
        }
        self.refresh(saved, cx);
        self.set_range(opening.range.as_ref())?;
        let TurnOrder { surprise, rounds, impacts } = self.rules.turn_order(self, opening, cx)?;
        (self.surprise, self.order) = (surprise, rounds);
        self.impose(impacts, cx);
        let [surprise, order] = [&self.surprise, &self.order]
            .map(|slots| Value::all(slots.iter().map(|slot| slot.name(&self.cast))));
        cx.say(Notice::Begins(self.name.clone(), surprise, order));
        self.phase = Phase::Underway;
        self.start_turn(Moment::default(), cx);
        cx.events.push(Event::Summary(self.scoreboard(cx.settings)));
        Ok(())
    }

    fn set_range(&mut self, typed: Option<&Typed>) -> Result<(), Refusal> {
        let Some(typed) = typed else { return Ok(()) };
        let bands = self.rules.bands();
        if bands.is_empty() || self.map.is_some() {
            return Err(Refusal::NoRangeToSet);
        }
        self.range = pick_word("range", typed, bands.iter().zip(0..), |(band, _)| band.as_str())?.1;
        Ok(())
    }

    pub fn advance(&mut self, cx: &mut Context<'_>) {
        while self.is_underway() {
            self.excuse_the_unable(cx);
            self.answer_the_foregone(cx);
            self.hand_back_the_impossible(cx);
            self.call_on_those_up(cx);
            self.lock(cx);
            if !self.proceed(cx) {
                break;
            }
        }
    }

    /// Settles all that is owed by its default, and has the turn end.
    pub fn call_turn(&mut self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        self.require_underway()?;
        cx.say(Notice::TurnCalled);
        // Each answer takes its debt a stage further, so this ends.
        let has_a_default =
            |debt: &Debt| ![Owed::EndOfTurn, Owed::Ruling(Matter::Joining)].contains(&debt.owed);
        while let Some(debt) = self.debts().into_iter().find(has_a_default) {
            match debt.owed {
                Owed::Declaration(actor) => self.done(actor, cx)?,
                // In a team's turn one defence waits for no other, so they need not be listed again.
                Owed::Defence { .. } if !self.is_individual() => {
                    let defences = self.debts().into_iter().filter(|it| it.owed.is_an_answer());
                    defences.for_each(|defence| self.roll_owed(defence.ticket, cx));
                }
                Owed::Roll(_) | Owed::Defence { .. } => self.roll_owed(debt.ticket, cx),
                _ => self.let_stand(debt.ticket, cx),
            }
            self.advance(cx);
        }
        self.phase = Phase::TurnCalled;
        Ok(())
    }

    pub fn turn_is_finished(&self, settings: &Settings) -> bool {
        let ends = self.phase == Phase::TurnCalled
            || (self.is_underway() && settings.is_on(&AUTO_END_TURN));
        ends && self.turn_debts().is_empty()
    }

    pub fn end_turn(&mut self, cx: &mut Context<'_>) {
        self.phase = Phase::Underway;
        self.ledger.land(|_| true);
        let mut falls = Vec::new();
        for fallen in self.replay() {
            let Some((line, impacts)) = self.rules.fall(self, fallen) else { continue };
            self.ledger.post(Cause::Direct(cx.ticket()), impacts);
            falls.push(line);
        }
        self.land(|_| true);
        let summary = self.turn_summary(falls, cx.settings);
        self.remember_turn();
        self.ledger = Ledger::default();

        let Moment { round, slot } = self.turn.moment;
        let next = Moment { round, slot: slot + self.turn.further + 1 };
        let round_is_over = self.round_ends_before(next);
        match self.verdict(round_is_over) {
            Some(verdict) => self.finish(verdict, cx),
            None => {
                self.start_turn(next, cx);
                self.pause_if_idle(cx);
            }
        }
        let Summary { sections, map, .. } = self.scoreboard(cx.settings);
        cx.events.push(Event::Summary(Summary { sections, map, ..summary }));
    }

    /// Nobody changes a turn's verdict by leaving once they have seen its dice.
    fn verdict(&self, round_is_over: bool) -> Option<Verdict> {
        if self.turn.leavers.is_empty() || !self.cast.has_opponents() {
            return self.rules.verdict(self, round_is_over);
        }
        let mut whole = self.clone();
        self.turn.leavers.iter().for_each(|&id| whole.cast[id].present = true);
        self.rules.verdict(&whole, round_is_over)
    }

    fn remember_turn(&mut self) {
        const ROUNDS_KEPT: u32 = 2;
        let round = self.round();
        let actions =
            self.turn.actions.iter().map(|declared| (declared.actor, &declared.action, false));
        let defences =
            self.turn.exchanges().filter_map(|(_, _, c)| Some((c.target, c.defence()?, true)));
        for (actor, Action { verb, with, targets, .. }, defence) in actions.chain(defences) {
            let (verb, with, targets) = (verb.clone(), with.clone(), targets.clone());
            let (done, past) =
                (Past { round, verb, with, targets, defence }, &mut self.cast[actor].past);
            past.retain(|old| old.round + ROUNDS_KEPT > round && *old != done);
            past.push(done);
        }
    }
}
