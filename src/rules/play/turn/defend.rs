//! Answering an attack. Every target answers for themselves, in any order.

use std::collections::BTreeMap;

use super::perform::overruled;
use crate::ids::Ticket;
use crate::rules::game::Context;
use crate::rules::model::{
    APPROVE_ACTIONS, Action, ActionInput, ActorId, Answer, Choice, Conflict, DeclaredAction,
    Exchange, ExchangeAt, Legal, Manner, Modifier, Phrase, Refusal, Settings, Stage, Verb,
};

impl Conflict {
    /// The attacks that a character has yet to answer, oldest first.
    pub fn attacks_on(&self, id: ActorId) -> Vec<(Ticket, Choice)> {
        let mut attacks: Vec<(Ticket, Choice)> = Vec::new();
        for (_, declared, exchange) in
            self.turn.exchanges().filter(|(_, _, exchange)| exchange.target == id)
        {
            if let Answer::Owed(ticket) = &exchange.answer {
                let roll = declared.roll.as_ref().filter(|roll| !roll.throw.is_hidden);
                let name = [
                    self.cast[declared.actor].name().as_str(),
                    &roll.map(|it| it.number.to_string()).unwrap_or_default(),
                ]
                .join(" ");
                let note =
                    Phrase::Total(declared.action.verb.term(), roll.map(|roll| roll.throw.total));
                attacks.push((*ticket, Choice::noted(name, note)));
            }
        }
        attacks.sort_by_key(|(ticket, _)| *ticket);
        attacks
    }

    /// The ways to answer the attack that `ticket` names.
    pub fn defences(&self, ticket: Ticket, settings: &Settings) -> Vec<Legal> {
        self.owed_exchange(ticket).map_or_else(Vec::new, |at| {
            let (declared, target) = (&self.turn.actions[at.action], self.turn.exchange(at).target);
            self.rules.defences(self.situation(settings), declared, target)
        })
    }

    pub fn owed_exchange(&self, ticket: Ticket) -> Option<ExchangeAt> {
        self.turn.exchanges().find(|(_, _, c)| c.answer == Answer::Owed(ticket)).map(|(at, ..)| at)
    }

    pub fn defend(
        &mut self,
        id: ActorId,
        attack: Ticket,
        input: &ActionInput,
        by_gm: bool,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let sheet = &self.cast[id].sheet;
        let at = self.owed_exchange(attack).filter(|&at| self.turn.exchange(at).target == id);
        let at = at.ok_or_else(|| Refusal::NoAttack(sheet.name.clone()))?;
        let action = self.read_defence(at, input, cx.settings)?;
        self.offer_defence(at, action, by_gm, cx);
        Ok(())
    }

    pub fn read_defence(
        &self,
        at: ExchangeAt,
        input: &ActionInput,
        settings: &Settings,
    ) -> Result<Action, Refusal> {
        let id = self.turn.exchange(at).target;
        let legal =
            self.rules.defences(self.situation(settings), &self.turn.actions[at.action], id);
        let mut real =
            legal.iter().filter(|legal| legal.verb != Verb::WAIVE && legal.bar.is_none());
        let chosen = match (&input.action, real.next(), real.next()) {
            (None, Some(only), None) => only,
            (typed, ..) => Legal::find(&legal, typed.as_ref())?,
        };
        if let Some(why) = chosen.bar.clone() {
            return Err(Refusal::Barred(self.cast[id].name().clone(), chosen.verb.clone(), why));
        }
        let mut action = chosen.resolve(input, id, self)?;
        self.rules.plan_defence(
            self.situation(settings),
            &self.turn.actions[at.action],
            id,
            &mut action,
        )?;
        Ok(action)
    }

    pub fn offer_defence(
        &mut self,
        at: ExchangeAt,
        action: Action,
        by_gm: bool,
        cx: &mut Context<'_>,
    ) {
        if !by_gm && action.rolls() && cx.settings.is_on(&APPROVE_ACTIONS) {
            let attacker = self.cast[self.turn.actions[at.action].actor].named();
            self.tell_declared(
                self.turn.exchange(at).target,
                Manner::ProposesToAnswer(attacker),
                &action,
                cx,
            );
            self.turn.exchange_mut(at).answer = Answer::Proposed(cx.ticket(), action);
        } else {
            self.answer(at, action, cx);
        }
    }

    pub fn answer(&mut self, at: ExchangeAt, action: Action, cx: &mut Context<'_>) {
        self.roll_if_it_waited(at, cx);
        if action.was_held {
            let holder = self.turn.exchange(at).target;
            self.held.retain(|held| held.actor != holder);
        }
        let (declared, exchange) = (&self.turn.actions[at.action], self.turn.exchange(at));
        let roll = action.rolls().then(|| {
            let modifiers = self.defence_modifiers(declared, exchange, &action, cx.settings);
            let purpose = self.defence_against(declared);
            self.throw(exchange.target, purpose, modifiers, cx)
        });
        let exchange = self.turn.exchange_mut(at);
        (exchange.answer, exchange.roll) = (Answer::Given(action), roll);
        self.settle_exchange(at, cx);
    }

    pub fn defence_modifiers(
        &self,
        attack: &DeclaredAction,
        exchange: &Exchange,
        defence: &Action,
        settings: &Settings,
    ) -> Vec<Modifier> {
        let mut modifiers = self.modifiers(exchange.target, defence, Some(attack), settings);
        modifiers.extend(Modifier::ruling(exchange.granted));
        modifiers
    }

    fn roll_if_it_waited(&mut self, at: ExchangeAt, cx: &mut Context<'_>) {
        if self.turn.actions[at.action].roll.is_none() {
            self.roll_action(at.action, cx);
        }
    }

    /// Nobody is asked for a defence about which they have no choice.
    pub fn answer_the_foregone(&mut self, cx: &mut Context<'_>) {
        let settings = cx.settings;
        let foregone = |conflict: &Self| {
            let mut open = conflict.turn.exchanges().filter(|(_, _, exchange)| exchange.is_open());
            open.find_map(|(at, declared, exchange)| {
                Some((
                    at,
                    conflict.rules.foregone_defence(
                        conflict.situation(settings),
                        declared,
                        exchange.target,
                    )?,
                ))
            })
        };
        while let Some((at, action)) = foregone(self) {
            self.answer(at, action, cx);
            self.excuse_the_unable(cx);
        }
    }

    fn settle_exchange(&mut self, at: ExchangeAt, cx: &mut Context<'_>) {
        self.grade_exchange(at, cx);
        self.post_parts(at.action, Some(at.exchange), cx.settings);
        self.tell_answered(at, None, cx);
    }

    pub fn grade_exchange(&mut self, at: ExchangeAt, cx: &mut Context<'_>) {
        let (declared, exchange) = (&self.turn.actions[at.action], self.turn.exchange(at));
        let mut grade = self.judge(declared, Some(exchange), cx);
        if grade.as_ref().is_some_and(|grade| grade.opposed.is_some()) {
            grade = overruled(grade, declared.roll.as_ref());
        }
        self.turn.exchange_mut(at).grade = overruled(grade, exchange.roll.as_ref());
    }

    pub fn can_defend(
        &self,
        declared: &DeclaredAction,
        target: ActorId,
        settings: &Settings,
    ) -> bool {
        self.is_able(target)
            && !self.rules.defences(self.situation(settings), declared, target).is_empty()
    }

    /// It is asked after every answer, so it looks again only at targets whose condition has changed.
    fn unanswerable(&self, cx: &mut Context<'_>) -> Option<ExchangeAt> {
        cx.answerable.retain(|&id, (was, _)| self.is_able(id) && self.cast[id].condition == *was);
        let mut checked = BTreeMap::new();
        for (at, declared, exchange) in self.turn.exchanges() {
            let (Answer::Owed(ticket) | Answer::Proposed(ticket, _)) = exchange.answer else {
                continue;
            };
            if cx.answerable.get(&exchange.target).is_none_or(|(_, last)| *last < ticket) {
                if !self.can_defend(declared, exchange.target, cx.settings) {
                    return Some(at);
                }
                let last = checked.entry(exchange.target).or_insert(ticket);
                *last = ticket.max(*last);
            }
        }
        cx.answerable.extend(
            checked.into_iter().map(|(id, last)| (id, (self.cast[id].condition.clone(), last))),
        );
        None
    }

    /// Nothing is owed by someone who has left, is Out of Action or has no defence to make.
    pub fn excuse_the_unable(&mut self, cx: &mut Context<'_>) {
        // An attack that waits for its answer has not been made yet.
        while let Some(at) = self.turn.actions.iter().position(|declared| {
            declared.roll.is_none()
                && !declared.exchanges.is_empty()
                && !self.is_able(declared.actor)
        }) {
            self.stop(at, Phrase::CannotAct, cx);
        }
        while let Some(at) = self.unanswerable(cx) {
            self.roll_if_it_waited(at, cx);
            self.turn.exchange_mut(at).answer = Answer::Unable;
            self.settle_exchange(at, cx);
        }
        let is_off = |id| !self.is_able(id) || !self.is_up(id);
        let actions = self.turn.actions.iter().filter(|declared| declared.stage != Stage::Done);
        let waited_on =
            actions.map(|d| d.actor).chain(self.turn.undeclared.iter().map(|u| u.actor));
        for id in waited_on.filter(|&id| is_off(id)).collect::<Vec<_>>() {
            self.turn.undeclared.retain(|undeclared| undeclared.actor != id);
            while let Some(at) = self
                .turn
                .actions
                .iter()
                .position(|declared| declared.actor == id && declared.stage != Stage::Done)
            {
                self.stop(at, Phrase::CannotAct, cx);
            }
            self.drop_change_of(id);
        }
        let held = std::mem::take(&mut self.held);
        self.held = held.into_iter().filter(|held| self.is_able(held.actor)).collect();
    }
}
