//! Answering an attack. Every target answers for themselves, in any order.

use std::collections::BTreeMap;

use super::perform::overruled;
use crate::ids::Ticket;
use crate::rules::game::Context;
use crate::rules::model::{
    APPROVE_ACTIONS, Action, ActionInput, ActorId, Answer, Cause, Choice, Conflict, DeclaredAction,
    Exchange, ExchangeAt, Legal, Modifier, Refusal, Settings, Shown, Stage,
};

impl Conflict {
    /// The attacks that a character has yet to answer, oldest first.
    pub fn attacks_on(&self, id: ActorId) -> Vec<(Ticket, Choice)> {
        let mut attacks: Vec<(Ticket, Choice)> = Vec::new();
        for (_, deed, clash) in self.turn.clashes().filter(|(_, _, clash)| clash.target == id) {
            if let Answer::Owed(ticket) = &clash.answer {
                let mut name = self.roster[deed.actor].name().as_str().to_owned();
                let mut note = deed.action.verb.as_str().to_owned();
                if let Some(roll) = deed.roll.as_ref().filter(|roll| !roll.throw.is_hidden) {
                    name += &format!(" {}", roll.number);
                    note += &format!(", total {}", roll.throw.total);
                }
                attacks.push((*ticket, Choice { name: name.into(), note }));
            }
        }
        attacks.sort_by_key(|(ticket, _)| *ticket);
        attacks
    }

    /// The ways to answer the attack that `ticket` names.
    pub fn defences(&self, ticket: Ticket, settings: &Settings) -> Vec<Legal> {
        self.owed_clash(ticket).map_or_else(Vec::new, |at| {
            let (deed, target) = (&self.turn.deeds[at.deed], self.turn.clash(at).target);
            self.rules.defences(self.situation(settings), deed, target)
        })
    }

    pub fn owed_clash(&self, ticket: Ticket) -> Option<ExchangeAt> {
        self.turn.clashes().find(|(_, _, c)| c.answer == Answer::Owed(ticket)).map(|(at, ..)| at)
    }

    pub fn defend(
        &mut self,
        id: ActorId,
        attack: Ticket,
        wish: &ActionInput,
        by_gm: bool,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let sheet = &self.roster[id].sheet;
        let at = self.owed_clash(attack).filter(|&at| self.turn.clash(at).target == id);
        let at = at.ok_or_else(|| Refusal::NoAttack(sheet.name.clone()))?;
        let action = self.read_defence(at, wish, cx.settings)?;
        self.offer_defence(at, action, by_gm, cx);
        Ok(())
    }

    pub fn read_defence(
        &self,
        at: ExchangeAt,
        wish: &ActionInput,
        settings: &Settings,
    ) -> Result<Action, Refusal> {
        let id = self.turn.clash(at).target;
        let legal = self.rules.defences(self.situation(settings), &self.turn.deeds[at.deed], id);
        let mut real =
            legal.iter().filter(|legal| legal.verb != Action::WAIVE && legal.bar.is_none());
        let chosen = match (&wish.action, real.next(), real.next()) {
            (None, Some(only), None) => only,
            (typed, ..) => Legal::find(&legal, typed.as_ref())?,
        };
        if let Some(why) = chosen.bar.clone() {
            return Err(Refusal::Barred {
                name: self.roster[id].name().clone(),
                verb: chosen.verb.clone(),
                why,
            });
        }
        let mut action = chosen.resolve(wish, id, self)?;
        self.rules.plan_defence(
            self.situation(settings),
            &self.turn.deeds[at.deed],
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
        let sheet = &self.roster[self.turn.clash(at).target].sheet;
        if !by_gm && action.rolls() && cx.settings.is_on(&APPROVE_ACTIONS) {
            let attacker = self.roster[self.turn.deeds[at.deed].actor].name();
            let said = action.in_full(&self.roster, sheet.rolls_in_secret(cx.settings));
            cx.say_of(sheet, format!("**{}** proposes to answer {attacker}: {said}", sheet.name));
            self.turn.clash_mut(at).answer = Answer::Proposed(cx.ticket(), action);
        } else {
            self.answer(at, action, cx);
        }
    }

    pub fn answer(&mut self, at: ExchangeAt, action: Action, cx: &mut Context<'_>) {
        self.roll_if_it_waited(at, cx);
        if action.was_held {
            let holder = self.turn.clash(at).target;
            self.held.retain(|held| held.actor != holder);
        }
        let (deed, clash) = (&self.turn.deeds[at.deed], self.turn.clash(at));
        let roll = action.rolls().then(|| {
            let modifiers = self.defence_modifiers(deed, clash, &action, cx.settings);
            let purpose = self.defence_against(deed);
            self.throw(clash.target, purpose, modifiers, cx)
        });
        let clash = self.turn.clash_mut(at);
        (clash.answer, clash.roll) = (Answer::Given(action), roll);
        self.settle_clash(at, cx);
    }

    pub fn defence_modifiers(
        &self,
        attack: &DeclaredAction,
        clash: &Exchange,
        defence: &Action,
        settings: &Settings,
    ) -> Vec<Modifier> {
        let mut modifiers = self.modifiers(clash.target, defence, Some(attack), settings);
        modifiers.extend(Modifier::any(Modifier::GM, clash.granted));
        modifiers
    }

    fn roll_if_it_waited(&mut self, at: ExchangeAt, cx: &mut Context<'_>) {
        if self.turn.deeds[at.deed].roll.is_none() {
            self.roll_deed(at.deed, cx);
        }
    }

    /// Nobody is asked for a defence about which they have no choice.
    pub fn answer_the_foregone(&mut self, cx: &mut Context<'_>) {
        let settings = cx.settings;
        let foregone = |conflict: &Self| {
            let mut open = conflict.turn.clashes().filter(|(_, _, clash)| clash.is_open());
            open.find_map(|(at, deed, clash)| {
                Some((
                    at,
                    conflict.rules.foregone_defence(
                        conflict.situation(settings),
                        deed,
                        clash.target,
                    )?,
                ))
            })
        };
        while let Some((at, action)) = foregone(self) {
            self.answer(at, action, cx);
            self.excuse_the_unable(cx);
        }
    }

    fn settle_clash(&mut self, at: ExchangeAt, cx: &mut Context<'_>) {
        self.grade_clash(at, cx);
        self.post_parts(at.deed, Some(at.clash), cx.settings);
        self.report_clash(at, "", cx);
    }

    pub fn grade_clash(&mut self, at: ExchangeAt, cx: &mut Context<'_>) {
        let (deed, clash) = (&self.turn.deeds[at.deed], self.turn.clash(at));
        let mut grade = self.judge(deed, Some(clash), cx);
        if grade.as_ref().is_some_and(|grade| grade.opposed.is_some()) {
            grade = overruled(grade, deed.roll.as_ref());
        }
        self.turn.clash_mut(at).grade = overruled(grade, clash.roll.as_ref());
    }

    pub fn report_clash(&self, at: ExchangeAt, note: &str, cx: &mut Context<'_>) {
        let (deed, clash) = (&self.turn.deeds[at.deed], self.turn.clash(at));
        let (sheet, attacker) = (&self.roster[clash.target].sheet, self.roster[deed.actor].name());
        let mut follows =
            self.consequences(false, |c| c == Cause::Clash(deed.ticket, clash.target), cx.settings);
        if follows.is_empty()
            && !clash
                .grade
                .as_ref()
                .is_some_and(|grade| grade.opposed.is_some() && self.is_individual())
        {
            follows += "\nNothing comes of the exchange.";
        }
        let verdict = clash
            .grade
            .as_ref()
            .map(|g| g.of_the_opposed(format!("{attacker}'s {}", deed.action.verb)));
        let (name, follows) = (&sheet.name, verdict.unwrap_or_default() + &follows);
        match (clash.defence(), &clash.roll) {
            (Some(action), Some(roll)) => {
                let text = format!(
                    "Roll {}{note} · **{name}** answers {attacker} · {}{}\n{}{follows}",
                    roll.number,
                    action.headline(&self.roster),
                    action.quote(),
                    Shown(&roll.throw, clash.grade.as_ref()),
                );
                cx.say_roll(sheet, text, roll, clash.grade.as_ref());
            }
            (Some(action), None) => {
                let quote = action.quote();
                cx.say_of(
                    sheet,
                    format!("**{name}** waives defence against {attacker}.{quote}{follows}"),
                );
            }
            (None, _) => cx.say_of(sheet, format!("**{name}** cannot answer {attacker}.{follows}")),
        }
    }

    pub fn can_defend(&self, deed: &DeclaredAction, target: ActorId, settings: &Settings) -> bool {
        self.is_able(target)
            && !self.rules.defences(self.situation(settings), deed, target).is_empty()
    }

    /// It is asked after every answer, so it looks again only at targets whose condition has changed.
    fn unanswerable(&self, cx: &mut Context<'_>) -> Option<ExchangeAt> {
        cx.answerable.retain(|&id, (was, _)| self.is_able(id) && self.roster[id].condition == *was);
        let mut checked = BTreeMap::new();
        for (at, deed, clash) in self.turn.clashes() {
            let (Answer::Owed(ticket) | Answer::Proposed(ticket, _)) = clash.answer else {
                continue;
            };
            if cx.answerable.get(&clash.target).is_none_or(|(_, last)| *last < ticket) {
                if !self.can_defend(deed, clash.target, cx.settings) {
                    return Some(at);
                }
                let last = checked.entry(clash.target).or_insert(ticket);
                *last = ticket.max(*last);
            }
        }
        cx.answerable.extend(
            checked.into_iter().map(|(id, last)| (id, (self.roster[id].condition.clone(), last))),
        );
        None
    }

    /// Nothing is owed by someone who has left, is Out of Action or has no defence to make.
    pub fn excuse_the_unable(&mut self, cx: &mut Context<'_>) {
        // An attack that waits for its answer has not been made yet.
        while let Some(at) = self.turn.deeds.iter().position(|deed| {
            deed.roll.is_none() && !deed.clashes.is_empty() && !self.is_able(deed.actor)
        }) {
            self.stop(at, "They cannot act.", cx);
        }
        while let Some(at) = self.unanswerable(cx) {
            self.roll_if_it_waited(at, cx);
            self.turn.clash_mut(at).answer = Answer::Unable;
            self.settle_clash(at, cx);
        }
        let is_off = |id| !self.is_able(id) || !self.is_up(id);
        let deeds = self.turn.deeds.iter().filter(|deed| deed.stage != Stage::Done);
        let waited_on = deeds.map(|d| d.actor).chain(self.turn.undeclared.iter().map(|u| u.actor));
        for id in waited_on.filter(|&id| is_off(id)).collect::<Vec<_>>() {
            self.turn.undeclared.retain(|undeclared| undeclared.actor != id);
            while let Some(at) = self
                .turn
                .deeds
                .iter()
                .position(|deed| deed.actor == id && deed.stage != Stage::Done)
            {
                self.stop(at, "They cannot act.", cx);
            }
            self.drop_change_of(id);
        }
        let held = std::mem::take(&mut self.held);
        self.held = held.into_iter().filter(|held| self.is_able(held.actor)).collect();
    }
}
