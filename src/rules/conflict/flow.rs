//! Beginning, what follows from a command by itself, and the change of turn.

use super::{Conflict, Phase};
use crate::rules::action::Action;
use crate::rules::condition::Until;
use crate::rules::goal::{Ending, Verdict};
use crate::rules::ledger::{Cause, Ledger};
use crate::rules::roster::{ActorId, Past};
use crate::rules::settings::AUTO_END_TURN;
use crate::rules::turn::{Moment, Slot, Turn, Undeclared};
use crate::rules::{Context, Event, Owed, Refusal, Settings, Sheet};
use crate::text::Typed;

/// How a conflict begins.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opening {
    /// The team that started it.
    pub first: Option<Typed>,
}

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
        if !self.roster.has_opponents() {
            return Err(Refusal::NoOpponents);
        }
        self.refresh(saved, cx);
        self.order = self.rules.turn_order(self, opening, cx)?;
        let order: Vec<_> = self.order.iter().map(|s| s.name(&self.roster).to_string()).collect();
        cx.say(format!("**{}** begins. Turn order: {}.", self.name, order.join(", then ")));
        self.phase = Phase::Underway;
        self.start_turn(Moment { round: 1, slot: 0 }, cx);
        cx.events.push(Event::Summary(self.scoreboard()));
        Ok(())
    }

    pub(super) fn slot(&self) -> Option<Slot> {
        self.order.get(self.turn.moment.slot).copied()
    }

    pub(in crate::rules) fn advance(&mut self, cx: &mut Context<'_>) {
        if !self.is_underway() {
            return;
        }
        self.excuse_the_unable(cx);
        self.hand_back_the_impossible(cx);
        self.call_on_newcomers(cx);
        self.lock(cx);
    }

    /// Whoever arrives or recovers before their team's declarations lock can still act.
    fn call_on_newcomers(&mut self, cx: &mut Context<'_>) {
        let Some(slot) = self.slot().filter(|_| !self.turn.locked) else { return };
        for (actor, _) in self.roster.present() {
            let is_new = !self.turn.awaits(actor) && self.turn.deeds_of(actor).next().is_none();
            if is_new && slot.holds(actor, &self.roster) && self.is_able(actor) {
                let ticket = cx.ticket();
                self.turn.undeclared.push(Undeclared { ticket, actor, changed_plan: false });
            }
        }
    }

    /// Settles all that is owed by its default, and has the turn end.
    pub fn call_turn(&mut self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        self.require_underway()?;
        cx.say("The GM calls the end of the turn.");
        // Each answer takes its debt a stage further, so this ends.
        while let Some(debt) = self.debts().into_iter().find(|d| d.owed != Owed::EndOfTurn) {
            match debt.owed {
                Owed::Declaration(actor) => self.done(actor, cx)?,
                Owed::Roll(_) | Owed::Defence { .. } => self.roll_owed(debt.ticket, cx),
                Owed::Ruling(_) | Owed::EndOfTurn => self.let_stand(debt.ticket, cx),
            }
            self.advance(cx);
        }
        self.phase = Phase::TurnCalled;
        Ok(())
    }

    pub(in crate::rules) fn turn_is_finished(&self, settings: &Settings) -> bool {
        let ends = self.phase == Phase::TurnCalled
            || (self.is_underway() && settings.is_on(&AUTO_END_TURN));
        ends && self.turn_debts().is_empty()
    }

    pub(in crate::rules) fn end_turn(&mut self, cx: &mut Context<'_>) {
        self.phase = Phase::Underway;
        self.ledger.land(|_| true);
        let mut falls = Vec::new();
        for fallen in self.replay() {
            let (line, impacts) = self.rules.fall(self, fallen);
            self.ledger.post(Cause::Direct(cx.ticket()), impacts);
            falls.push(line);
        }
        self.land(|_| true);
        let mut summary = self.turn_summary(falls);
        self.remember_turn();
        self.ledger = Ledger::default();

        let Moment { round, slot } = self.turn.moment;
        let next = Moment { round, slot: slot + 1 };
        let round_is_over = self.next_to_act(next).is_none_or(|next| next.round > round);
        match self.verdict(round_is_over) {
            Some(verdict) => self.finish(verdict, cx),
            None => self.start_turn(next, cx),
        }
        summary.panels.extend(self.scoreboard().panels);
        cx.events.push(Event::Summary(summary));
    }

    /// Nobody changes a turn's verdict by leaving once they have seen its dice.
    fn verdict(&self, round_is_over: bool) -> Option<Verdict> {
        if self.turn.leavers.is_empty() || !self.roster.has_opponents() {
            return self.rules.verdict(self, round_is_over);
        }
        let mut whole = self.clone();
        self.turn.leavers.iter().for_each(|&id| whole.roster[id].present = true);
        self.rules.verdict(&whole, round_is_over)
    }

    fn remember_turn(&mut self) {
        const ROUNDS_KEPT: u32 = 2;
        let round = self.round();
        let actions = self.turn.deeds.iter().map(|deed| (deed.actor, &deed.action, false));
        let defences =
            self.turn.clashes().filter_map(|(_, _, c)| Some((c.target, c.defence()?, true)));
        for (actor, Action { verb, with, targets, .. }, defence) in actions.chain(defences) {
            let (verb, with, targets) = (verb.clone(), with.clone(), targets.clone());
            let (done, past) =
                (Past { round, verb, with, targets, defence }, &mut self.roster[actor].past);
            past.retain(|old| old.round + ROUNDS_KEPT > round && *old != done);
            past.push(done);
        }
    }

    /// Every place in the order, once, from `from` onward.
    fn moments(&self, from: Moment) -> impl Iterator<Item = Moment> + use<> {
        let slots = self.order.len();
        (from.slot..from.slot + slots)
            .map(move |at| Moment { round: from.round + u32::from(at >= slots), slot: at % slots })
    }

    fn next_to_act(&self, from: Moment) -> Option<Moment> {
        self.moments(from).find(|moment| {
            let slot = self.order[moment.slot];
            self.roster.present().any(|(id, _)| slot.holds(id, &self.roster) && self.is_able(id))
        })
    }

    /// Starts the first turn, from `from` onward, in which anyone can act.
    fn start_turn(&mut self, from: Moment, cx: &mut Context<'_>) {
        let Some(next) = self.next_to_act(from) else {
            let reason = "Nobody is left In Action.".to_owned();
            return self.finish(Verdict { result: Ending::Drawn, reason }, cx);
        };
        // A skipped turn still ends the effects that were waiting for it.
        for moment in self.moments(from).take_while(|moment| *moment <= next) {
            self.expire(moment);
        }
        self.turn = Turn { ticket: cx.ticket(), moment: next, ..Turn::default() };
        self.call_on_newcomers(cx);
    }

    fn expire(&mut self, now: Moment) {
        let ids: Vec<ActorId> = self.roster.everyone_ever().map(|(id, _)| id).collect();
        for id in ids {
            let their_turn = self.order[now.slot].holds(id, &self.roster);
            self.roster[id].condition.effects.retain(|effect| match effect.until {
                Until::NextTurn => !their_turn,
                Until::Moment(moment) => moment > now,
                Until::NextAction | Until::Removed => true,
            });
        }
    }
}
