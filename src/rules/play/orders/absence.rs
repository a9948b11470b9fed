//! Acting for someone: by their standing orders, or because they are absent.

use std::cmp::Reverse;

use crate::ids::Ticket;
use crate::rules::game::Context;
use crate::rules::model::{
    Action, ActionInput, ActorId, Choice, Conflict, Debt, Duty, Field, Notice, Owed, Phase,
    Question, Refusal, Seat, StandingOrder, Value,
};

/// Answers with the likeliest choice what an order left open: its target, or what it is done with.
pub fn complete(
    input: ActionInput,
    read: &dyn Fn(&ActionInput) -> Result<Action, Refusal>,
) -> Option<(ActionInput, Action)> {
    let Question { field, mut choices, .. } = match read(&input) {
        Ok(action) => return Some((input, action)),
        Err(Refusal::Missing(question)) => question,
        Err(_) => return None,
    };
    choices.sort_by_key(|choice| {
        Reverse(if let Value::Signed(worth) = choice.note { Some(worth) } else { None })
    });
    choices.into_iter().find_map(|Choice { name, who, .. }| match field {
        Field::Target if input.targets.is_empty() => {
            complete(ActionInput { targets: vec![who?], ..input.clone() }, read)
        }
        Field::With if input.with.is_none() => {
            complete(ActionInput { with: Some(name), ..input.clone() }, read)
        }
        _ => None,
    })
}

impl Conflict {
    /// An order as it stands this round.
    fn input_of(&self, order: &StandingOrder) -> ActionInput {
        let means = order.means();
        let with = means
            .iter()
            .cycle()
            .nth(self.round().saturating_sub(1) as usize % means.len().max(1))
            .cloned();
        ActionInput { with, unattended: true, ..order.input.clone() }
    }

    /// Answers one debt that need not wait for anyone, and says whether there was one.
    pub fn follow_orders(&mut self, cx: &mut Context<'_>) -> bool {
        self.is_underway()
            && (self.declare_the_filed(cx)
                || self.follow_the_first_orders(cx)
                || self.cover_the_absent(cx))
    }

    /// In a team's turn one defence leads to no new order, so the rest are made in the same pass.
    fn follow_the_first_orders(&mut self, cx: &mut Context<'_>) -> bool {
        let mut debts = self.turn_debts().into_iter();
        let Some(first) = debts.find(|debt| self.follow_order(debt, cx)) else { return false };
        if first.owed.is_an_answer() && !self.is_individual() {
            for debt in debts.filter(|debt| debt.owed.is_an_answer()) {
                self.advance(cx);
                self.follow_order(&debt, cx);
            }
        }
        true
    }

    fn follow_order(&mut self, debt: &Debt, cx: &mut Context<'_>) -> bool {
        match debt.owed {
            Owed::Declaration(id) => self.turn.covered.contains(&id) && self.done(id, cx).is_ok(),
            Owed::Roll(id)
                if self.turn.covered.contains(&id) || cx.orders.autorolls(&self.cast[id]) =>
            {
                self.roll_owed(debt.ticket, cx);
                true
            }
            Owed::Defence { .. } => self.defend_by_order(debt.ticket, false, cx),
            _ => false,
        }
    }

    fn cover_the_absent(&mut self, cx: &mut Context<'_>) -> bool {
        if self.paused().is_some() || cx.absent.is_empty() {
            return false;
        }
        let is_away = |debt: &Debt| {
            cx.absent.contains(&debt.by)
                && debt.is_pressing
                && (debt.owed != Owed::EndOfTurn || !self.turn_is_finished(cx.settings))
        };
        self.debts().into_iter().find(is_away).map(|debt| self.stand_in(&debt, false, cx)).is_some()
    }

    /// Makes the first defence ordered that can be made, unless that one waits for the deadline.
    fn defend_by_order(&mut self, attack: Ticket, is_overdue: bool, cx: &mut Context<'_>) -> bool {
        let Some(at) = self.owed_exchange(attack) else { return false };
        let (now, declared, id) = (
            self.situation(cx.settings),
            &self.turn.actions[at.action],
            self.turn.exchange(at).target,
        );
        let read = |order: &StandingOrder| {
            let (mut input, usual) =
                (self.input_of(order), self.rules.default_defence(now, declared, id));
            if input.action.get_or_insert_with(|| usual.verb.as_str().into()).as_str()
                == usual.verb.as_str()
            {
                input.with = input.with.or(usual.with.map(|with| with.as_str().into()));
            }
            complete(input, &|input| self.read_defence(at, input, cx.settings))
                .map(|(_, action)| (order.duty, action))
        };
        let found = cx.orders.in_force(now, id, Some(declared)).into_iter().find_map(read);
        let Some((_, action)) = found.filter(|(duty, _)| is_overdue || *duty == Duty::Defence)
        else {
            return false;
        };
        let actor = &self.cast[id];
        cx.say_of(&actor.sheet, Notice::FollowsAnOrder(actor.name().clone()));
        self.offer_defence(at, action, actor.seat() == Seat::Gm, cx);
        true
    }

    /// Declares the first fallback that works. With none, being covered is what passes for them.
    fn fall_back(&mut self, id: ActorId, by_gm: bool, cx: &mut Context<'_>) {
        let orders = cx.orders.in_force(self.situation(cx.settings), id, None);
        if orders.is_empty() || self.turn.actions_of(id).any(|declared| declared.action.rolls()) {
            return;
        }
        let read =
            |order| complete(self.input_of(order), &|input| self.read(id, input, cx.settings));
        let fallback = orders.into_iter().find_map(read);
        if fallback.is_none_or(|(input, _)| self.declare(id, &input, by_gm, cx).is_err()) {
            let sheet = &self.cast[id].sheet;
            cx.say_of(sheet, Notice::NoFallback(sheet.name.clone()));
        }
    }

    /// Answers a debt as its owner ordered, or else by its default, which spends nothing.
    pub fn stand_in(&mut self, debt: &Debt, is_late: bool, cx: &mut Context<'_>) {
        self.note_an_absence();
        cx.say(debt.stood_in_for(is_late));
        match debt.owed {
            Owed::Declaration(id) => {
                self.turn.covered.push(id);
                self.fall_back(id, debt.by == Seat::Gm, cx);
            }
            Owed::Defence { .. } if self.defend_by_order(debt.ticket, true, cx) => {}
            Owed::Roll(id) => self.turn.covered.push(id),
            Owed::Defence { .. } => self.roll_owed(debt.ticket, cx),
            Owed::Ruling(_) => self.let_stand(debt.ticket, cx),
            Owed::EndOfTurn => self.phase = Phase::TurnCalled,
            Owed::CalledRoll | Owed::Opposition => {}
        }
    }
}
