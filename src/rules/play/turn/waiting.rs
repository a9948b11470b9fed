//! Waiting: for an ally to act first, or with an action held for a trigger.

use crate::rules::game::Context;
use crate::rules::model::{
    Action, ActionInput, ActorId, Cause, Conflict, Cue, DeclaredAction, Exchange, Field, Held,
    Legal, Nature, Notice, Phrase, Question, Reaction, Refusal, Settings, Stage, Trigger, Value,
    Verb,
};
use crate::text::Typed;

/// Before or after the part of an action that needs no roll, such as its movement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    Before,
    After,
}

impl Conflict {
    /// The legal action that an input names. "Ready Action" asks for the trigger, then the action.
    pub fn choose<'a>(
        &self,
        id: ActorId,
        legal: &'a [Legal],
        input: &ActionInput,
    ) -> Result<&'a Legal, Refusal> {
        let mut chosen = Legal::find(legal, input.action.as_ref())?;
        if chosen.verb == Verb::ABILITY && chosen.bar.is_none() {
            let Some(with) = &input.with else {
                return Err(Question::one_of(
                    Field::With,
                    Phrase::WhichAbility,
                    chosen.means_choices(),
                ));
            };
            chosen = Legal::find(legal, Some(&chosen.find_means(with)?.as_str().into()))?;
        }
        if let Some(why) = chosen.bar.clone() {
            return Err(Refusal::Barred(self.cast[id].name().clone(), chosen.verb.clone(), why));
        }
        if chosen.verb != Verb::READY {
            return Ok(chosen);
        }
        Err(if input.when.is_none() {
            Question::one_of(
                Field::When,
                Phrase::WhatTrigger,
                chosen.choices(Field::When, id, self),
            )
        } else {
            let holdable = legal.iter().filter(|legal| legal.can_be_held);
            let verbs = holdable.flat_map(|legal| legal.choices(Field::Action, id, self));
            Question::one_of(Field::Action, Phrase::WhatToHold, verbs.collect())
        })
    }

    /// Two who wait for each other would wait for ever.
    pub fn check_waiting(&self, id: ActorId, action: &Action) -> Result<(), Refusal> {
        let awaited = |action: &Action| {
            action.targets.first().copied().filter(|_| action.nature == Nature::Waiting)
        };
        let onward = |actor: &ActorId| {
            self.turn
                .actions_of(*actor)
                .filter(|d| d.stage != Stage::Done)
                .find_map(|declared| awaited(&declared.action))
        };
        match std::iter::successors(awaited(action), onward)
            .take(self.turn.actions.len() + 1)
            .any(|other| other == id)
        {
            true => Err(Refusal::WaitsInACircle(self.cast[id].name().clone())),
            false => Ok(()),
        }
    }

    pub fn has_waited(&self, id: ActorId) -> bool {
        self.turn.actions_of(id).any(|declared| declared.action.nature == Nature::Waiting)
    }

    /// Its target may yet be brought back, so it is not judged until the wait is over.
    pub fn is_behind_a_wait(&self, declared: &DeclaredAction) -> bool {
        self.next_action(declared.actor).is_some_and(|next| {
            next.action.nature == Nature::Waiting && next.ticket != declared.ticket
        })
    }

    /// Whether an action must wait for an ally to finish, or for an answer.
    pub fn is_held_up(&self, declared: &DeclaredAction) -> bool {
        let is_busy = |&ally: &ActorId| {
            self.turn.awaits(ally) || self.turn.actions_of(ally).any(DeclaredAction::is_open)
        };
        let is_unanswered =
            |earlier: &DeclaredAction| earlier.exchanges.iter().any(Exchange::is_open);
        (declared.action.nature == Nature::Waiting && declared.action.targets.iter().any(is_busy))
            || (self.is_individual() && self.turn.actions_of(declared.actor).any(is_unanswered))
            || self.is_interrupted(declared.actor)
    }

    pub fn is_interrupted(&self, id: ActorId) -> bool {
        self.turn.actions.iter().any(|declared| {
            declared.reaction == Some(Reaction::Interrupting(id)) && declared.is_open()
        })
    }

    pub fn held_by(&self, id: ActorId) -> Option<&Action> {
        self.held.iter().find(|held| held.actor == id).map(|held| &held.action)
    }

    pub fn end_wait(&mut self, id: ActorId, wait: &Action, cx: &mut Context<'_>) {
        for &ally in &wait.targets {
            let theirs: Vec<_> =
                self.turn.actions_of(ally).map(|declared| declared.ticket).collect();
            let before = self.cast.clone();
            self.land(|cause| cause.action().is_some_and(|declared| theirs.contains(&declared)));
            let lines = self.change_lines(
                before.everyone_ever().map(|(id, actor)| (id, &actor.condition)),
                cx.settings,
            );
            let [name, ally] = [id, ally].map(|id| self.cast[id].name().clone());
            cx.say(Notice::Waited(name, ally, lines.into()));
        }
    }

    /// Checks what cannot change before the trigger comes, which distances can.
    pub fn cost_when_fired(
        &self,
        id: ActorId,
        action: &Action,
        settings: &Settings,
    ) -> Result<u8, Refusal> {
        let mut trial = Action { targets: Vec::new(), heading: None, ..action.clone() };
        self.rules.plan(self.situation(settings), id, &mut trial)?;
        Ok(trial.cost)
    }

    pub fn hold(&mut self, actor: ActorId, action: Action) {
        self.held.push(Held { actor, action });
    }

    /// Fires the held actions that an action sets off, and says whether there were any.
    pub fn fire_triggers(&mut self, at: usize, timing: Timing, cx: &mut Context<'_>) -> bool {
        let (cause, mut fired) = (self.turn.actions[at].clone(), false);
        let mut next = 0;
        while let Some(held) = self.held.get(next).filter(|_| self.is_able(cause.actor)) {
            let is_due = self.is_set_off(held, &cause, timing, cx.settings);
            match is_due.then(|| self.aimed(held, Some(cause.actor), cx.settings)) {
                Some(Err(why)) if timing == Timing::After => {
                    let sheet = &self.cast[held.actor].sheet;
                    let why = Value::secret_if(sheet.rolls_in_secret(cx.settings), why);
                    cx.say(Notice::StaysHeld(sheet.name.clone(), why));
                    next += 1;
                }
                Some(Ok(action)) => {
                    let holder = self.held.remove(next).actor;
                    self.fire(holder, action, Some(&cause), cx);
                    fired = true;
                }
                _ => next += 1,
            }
        }
        fired
    }

    fn is_set_off(
        &self,
        held: &Held,
        declared: &DeclaredAction,
        timing: Timing,
        settings: &Settings,
    ) -> bool {
        let Some(Trigger::Seen { who, cue, at_me }) = held.action.trigger else { return false };
        let (cues, mover) = (&declared.action.plan.cues, declared.actor);
        let is_them = who.map_or(!self.cast.allies(held.actor, mover), |named| named == mover);
        let happens = match cue {
            Cue::ComesInRange => {
                timing == Timing::After
                    && cues.contains(&Cue::Moves)
                    && self.rules.in_range(
                        self.situation(settings),
                        held.actor,
                        &held.action,
                        mover,
                    )
            }
            cue => cues.contains(&cue),
        };
        // One that answers an attack on its holder is their defence, and no interruption.
        let is_a_defence = declared.action.targets.contains(&held.actor)
            && self
                .rules
                .foregone_defence(self.situation(settings), declared, held.actor)
                .is_some_and(|defence| defence.was_held);
        is_them
            && happens
            && !is_a_defence
            && mover != held.actor
            && (!at_me || declared.action.targets.contains(&held.actor))
    }

    /// The held action as it would be done now. One with no target takes whoever set it off.
    fn aimed(
        &self,
        held: &Held,
        at: Option<ActorId>,
        settings: &Settings,
    ) -> Result<Action, Refusal> {
        let mut action = Action {
            trigger: None,
            was_held: held.action.trigger.is_some(),
            cost: 1,
            ..held.action.clone()
        };
        let name = self.cast[held.actor].name().clone();
        if action.targets.is_empty() && action.nature.is_an_attack() {
            action.targets.push(at.ok_or(Refusal::TriggerNeedsTarget(name))?);
        }
        let mut declared =
            DeclaredAction::new(self.turn.ticket, held.actor, action, Stage::Declared);
        if let Some(&gone) = self.lost_targets(&declared, settings).first() {
            let (name, verb) = (self.cast[gone].name().clone(), declared.action.verb);
            return Err(Refusal::BadTarget(name, verb, Phrase::IsNotOpenToIt.into()));
        }
        self.rules.plan(self.situation(settings), held.actor, &mut declared.action)?;
        Ok(declared.action)
    }

    /// Nothing is left to choose, so it is rolled at once and nobody waits for its holder.
    fn fire(
        &mut self,
        actor: ActorId,
        action: Action,
        by: Option<&DeclaredAction>,
        cx: &mut Context<'_>,
    ) {
        let reaction =
            by.map_or(Reaction::Fired, |declared| Reaction::Interrupting(declared.actor));
        let (sheet, at) = (&self.cast[actor].sheet, self.turn.actions.len());
        let (name, words) = (sheet.name.clone(), action.description.clone());
        cx.say_of(
            sheet,
            match by {
                Some(other) => {
                    Notice::Interrupts(name, self.cast[other.actor].name().clone(), words)
                }
                None => Notice::Fired(name, action.was_held, words),
            },
        );
        let rolls = action.rolls();
        self.turn.actions.push(DeclaredAction {
            reaction: Some(reaction),
            cause: by.map(|declared| declared.ticket),
            ..DeclaredAction::new(cx.ticket(), actor, action, Stage::Declared)
        });
        self.land_the_sure(at);
        if rolls {
            self.freeze(at, cx);
            self.perform(at, cx);
        } else {
            self.finish_unrolled(at, cx);
        }
    }

    /// `/gm trigger`
    pub fn trigger(
        &mut self,
        id: ActorId,
        target: Option<&Typed>,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let (target, name) =
            (target.map(|typed| self.cast.find(typed)).transpose()?, self.cast[id].name());
        if !self.is_able(id) {
            return Err(Refusal::OutOfAction(name.clone()));
        }
        let action = self.held_by(id).cloned().or_else(|| {
            self.rules
                .opportunity(self.situation(cx.settings), id, target)
                .filter(|_| self.is_underway())
        });
        let mut held =
            Held { actor: id, action: action.ok_or_else(|| Refusal::NothingHeld(name.clone()))? };
        if let Some(target) = target {
            held.action.targets = vec![target];
        }
        let named = match held.action.trigger {
            Some(Trigger::Seen { who, .. }) => who,
            _ => None,
        };
        let action = self.aimed(&held, named, cx.settings)?;
        self.held.retain(|held| held.actor != id);
        self.fire(id, action, None, cx);
        Ok(())
    }

    /// What a held action does lands at once, so that it can stop what it interrupts.
    pub fn is_prompt(&self, cause: Cause) -> bool {
        self.turn
            .actions
            .iter()
            .any(|declared| declared.reaction.is_some() && Some(declared.ticket) == cause.action())
    }
}
