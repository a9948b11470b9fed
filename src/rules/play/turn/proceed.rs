//! Each character's actions in order, as far as they go without anyone's answer.

use super::waiting::Timing;
use crate::rules::game::Context;
use crate::rules::model::{
    Action, ActorId, Cause, Change, Conflict, DeclaredAction, Impact, Modifier, Nature, Notice,
    Phrase, Refusal, Settings, Stage, Until, Verb,
};

impl Conflict {
    pub fn lock(&mut self, cx: &mut Context<'_>) {
        if !self.is_individual() && !self.turn.locked && self.turn.undeclared.is_empty() {
            self.turn.locked = true;
            if self.turn.actions.iter().any(|declared| declared.action.verb != Verb::PASS) {
                cx.say(Notice::Locked);
            }
        }
    }

    /// Takes one action one stage further, and says whether there was one to take.
    pub fn proceed(&mut self, cx: &mut Context<'_>) -> bool {
        let can_go = |at: &usize| {
            let declared = &self.turn.actions[*at];
            matches!(declared.stage, Stage::Declared | Stage::Begun)
                && self
                    .next_action(declared.actor)
                    .is_some_and(|next| next.ticket == declared.ticket)
                && (self.is_individual() || (self.turn.locked && !self.turn.awaits(declared.actor)))
                && !self.is_held_up(declared)
        };
        let Some(at) = (0..self.turn.actions.len()).find(can_go) else {
            return false;
        };
        if self.turn.actions[at].stage == Stage::Declared {
            self.set_out(at, cx)
        } else {
            self.arrive(at, cx)
        }
        true
    }

    /// In a team's turn, what costs nothing, such as a stance, comes first.
    pub fn next_action(&self, actor: ActorId) -> Option<&DeclaredAction> {
        self.turn
            .actions_of(actor)
            .filter(|declared| declared.stage != Stage::Done)
            .min_by_key(|declared| declared.action.cost > 0 && !self.is_individual())
    }

    /// Checks the action again, lets it be interrupted, and does the part that needs no roll.
    fn set_out(&mut self, at: usize, cx: &mut Context<'_>) {
        let DeclaredAction { actor, mut action, .. } = self.turn.actions[at].clone();
        if let Some(why) = self.bar_on(at, cx.settings) {
            return self.hand_back_for(at, &why, cx);
        }
        if action.trigger.is_none() && action.verb != Verb::PASS {
            let cost = action.cost;
            if let Err(why) = self.rules.plan(self.situation(cx.settings), actor, &mut action) {
                return self.hand_back_for(at, &why, cx);
            }
            self.turn.actions[at].action = Action { cost, ..action };
        }
        if !self.fire_triggers(at, Timing::Before, cx) {
            self.land_the_sure(at);
        }
    }

    /// Why an action that was queued could not be declared now, after those before it.
    fn bar_on(&self, at: usize, settings: &Settings) -> Option<Refusal> {
        let DeclaredAction { actor, action, .. } = &self.turn.actions[at];
        if !self.is_individual() || action.verb == Verb::PASS {
            return None;
        }
        let now = self.foreseen(*actor, true);
        let left = now.actions_left(*actor);
        let why = now
            .affordable(*actor, settings)
            .into_iter()
            .find(|legal| legal.verb == action.verb)?
            .bar;
        let (name, verb) = (self.cast[*actor].name().clone(), action.verb.clone());
        match why {
            Some(why) => Some(Refusal::Barred(name, verb, why)),
            None => (action.cost > left && action.trigger.is_none())
                .then(|| self.too_costly(action, left)),
        }
    }

    pub fn land_the_sure(&mut self, at: usize) {
        let declared = &mut self.turn.actions[at];
        let (cause, actor) = (Cause::Sure(declared.ticket), declared.actor);
        declared.stage = Stage::Begun;
        self.ledger.post(
            cause,
            declared.action.plan.sure.iter().map(|change| Impact(actor, change.clone())).collect(),
        );
        self.land(|other| other == cause);
    }

    fn arrive(&mut self, at: usize, cx: &mut Context<'_>) {
        if !self.turn.actions[at].action.rolls() {
            self.finish_unrolled(at, cx);
            self.fire_triggers(at, Timing::After, cx);
        } else if let Some(why) =
            self.rules.obstacle(self.situation(cx.settings), &self.turn.actions[at])
        {
            self.stop(at, why, cx);
        } else if !self.fire_triggers(at, Timing::After, cx) {
            self.freeze(at, cx);
            if self.is_individual() {
                self.perform(at, cx);
            }
        }
    }

    /// The action is spent, and its actor stays wherever they had got to.
    pub fn stop(&mut self, at: usize, why: Phrase, cx: &mut Context<'_>) {
        let DeclaredAction { actor, action, .. } = self.turn.actions.remove(at);
        if action.verb != Verb::PASS {
            cx.say(Notice::Stopped(self.cast[actor].name().clone(), action.verb.clone(), why));
            self.turn.stopped.push((actor, action.verb));
        }
    }

    pub fn finish_unrolled(&mut self, at: usize, cx: &mut Context<'_>) {
        self.turn.actions[at].stage = Stage::Done;
        let DeclaredAction { ticket, actor, action, .. } = self.turn.actions[at].clone();
        if action.trigger.is_some() {
            self.hold(actor, action);
        } else if action.nature == Nature::Waiting {
            self.end_wait(actor, &action, cx);
        } else if action.verb != Verb::PASS {
            self.post(at, cx.settings);
            // Its declaration, just above, may have said all there is to say.
            if !(self.is_individual() && cx.is_new(ticket) && action.plan.bestows.is_empty()) {
                self.tell_acted(at, None, cx);
            }
        }
    }

    /// What the rules, the plan and the player give an action, or a defence against `attack`.
    pub fn modifiers(
        &self,
        actor: ActorId,
        action: &Action,
        attack: Option<&DeclaredAction>,
        settings: &Settings,
    ) -> Vec<Modifier> {
        let mut modifiers = self.rules.modifiers(self.situation(settings), actor, action, attack);
        modifiers.extend(action.plan.modifiers.iter().chain(&action.stated).cloned());
        modifiers
    }

    /// Fixes an action's modifiers, and calls for its roll.
    pub fn freeze(&mut self, at: usize, cx: &mut Context<'_>) {
        let DeclaredAction { ticket, actor, ref action, .. } = self.turn.actions[at];
        let modifiers = self.modifiers(actor, action, None, cx.settings);
        let declared = &mut self.turn.actions[at];
        declared.modifiers.splice(..0, modifiers);
        declared.stage = Stage::Due(cx.ticket());

        let effects = self.cast[actor].condition.effects.iter();
        let spent = effects.filter(|effect| effect.until == Until::NextAction);
        let spent = spent.map(|effect| Impact(actor, Change::Lose(effect.clone())));
        self.ledger.post(Cause::Spent(ticket), spent.collect());
        self.land(|cause| cause == Cause::Spent(ticket));
    }
}
