//! Taking back what was declared, and handing back what can no longer be done.

use crate::rules::game::Context;
use crate::rules::model::{
    ActorId, Cause, Conflict, DeclaredAction, Notice, Refusal, Settings, Stage, Undeclared, Value,
};

impl Conflict {
    /// Takes back what a character has yet to do, and all that it had used up.
    pub fn withdraw(&mut self, actor: ActorId) {
        for declared in self
            .turn
            .actions
            .extract_if(.., |declared| declared.actor == actor && declared.can_be_withdrawn())
        {
            self.ledger.post(Cause::Spent(declared.ticket), Vec::new());
            self.ledger.post(Cause::Sure(declared.ticket), Vec::new());
        }
        self.drop_change_of(actor);
        self.replay();
    }

    pub fn hand_back(&mut self, actor: ActorId, changed_plan: bool, cx: &mut Context<'_>) {
        self.withdraw(actor);
        self.turn.undeclared.retain(|undeclared| undeclared.actor != actor);
        // Whoever waited to see how things went has no plan to change.
        let changed_plan = changed_plan && self.turn.locked && !self.has_waited(actor);
        self.turn.undeclared.push(Undeclared { ticket: cx.ticket(), actor, changed_plan });
    }

    pub fn hand_back_for(&mut self, declared: usize, why: &Refusal, cx: &mut Context<'_>) {
        let DeclaredAction { actor, ref action, .. } = self.turn.actions[declared];
        let sheet = &self.cast[actor].sheet;
        let why = Value::secret_if(sheet.rolls_in_secret(cx.settings), why.clone());
        cx.say_of(sheet, Notice::HandedBack(sheet.name.clone(), action.verb.clone(), why));
        self.hand_back(actor, true, cx);
    }

    /// Drops targets who are gone, and hands back an action that has none left.
    pub fn hand_back_the_impossible(&mut self, cx: &mut Context<'_>) {
        let pending =
            self.turn.actions.iter().filter(|declared| {
                declared.stage != Stage::Done && !self.is_behind_a_wait(declared)
            });
        let lost =
            pending.map(|declared| (declared.ticket, self.lost_targets(declared, cx.settings)));
        for (ticket, lost) in lost.filter(|(_, lost)| !lost.is_empty()).collect::<Vec<_>>() {
            let Some(declared) = self.turn.actions.iter_mut().find(|d| d.ticket == ticket) else {
                continue;
            };
            declared.action.targets.retain(|target| !lost.contains(target));
            let (id, none_left) = (declared.actor, declared.action.targets.is_empty());
            let (sheet, lost) = (&self.cast[id].sheet, self.cast.names(&lost).into());
            cx.say_of(sheet, Notice::LostTargets(sheet.name.clone(), lost, none_left));
            if none_left {
                self.hand_back(id, self.turn.locked, cx);
            }
        }
    }

    pub fn lost_targets(&self, declared: &DeclaredAction, settings: &Settings) -> Vec<ActorId> {
        let mut lost = declared.action.targets.clone();
        if !lost.is_empty() {
            let legal = self.rules.actions(self.situation(settings), declared.actor);
            let targets =
                legal.iter().filter(|l| l.verb == declared.action.verb).flat_map(|l| &l.targets);
            let allowed: Vec<ActorId> = targets.flat_map(|targets| targets.allowed()).collect();
            lost.retain(|target| !allowed.contains(target));
        }
        lost
    }
}
