//! A turn's actions and answers as facts: one at a time as they happen, or all of them so far.

use std::collections::BTreeSet;

use crate::rules::game::Context;
use crate::rules::model::{
    Action, ActorId, Answer, Cause, Change, Conflict, DeclaredAction, Exchange, ExchangeAt, Fact,
    Grade, Manner, Performance, Phrase, Progress, Reaction, Remark, Roll, Settings, Stage, Value,
    Verb,
};

impl Conflict {
    pub fn tell_declared(
        &self,
        id: ActorId,
        manner: Manner,
        action: &Action,
        cx: &mut Context<'_>,
    ) {
        let actor = &self.cast[id];
        let told = action.told_with_numbers(&self.cast, actor.sheet.rolls_in_secret(cx.settings));
        cx.say_of(&actor.sheet, Fact::Declared(actor.named(), manner, Box::new(told)));
    }

    pub fn tell_acted(&self, at: usize, again: Option<Phrase>, cx: &mut Context<'_>) {
        let declared = &self.turn.actions[at];
        let mut it = Performance { again: again.map(Remark::from), ..self.acted(declared) };
        // Its declaration had the words.
        it.action.iter_mut().for_each(|action| action.words = None);
        self.add_consequences(
            &mut it,
            |cause| cause.action() == Some(declared.ticket),
            cx.settings,
        );
        if declared.exchanges.iter().any(Exchange::is_open) {
            it.progress = Progress::Unanswered;
        }
        let sheet = &self.cast[declared.actor].sheet;
        cx.say_roll(
            sheet,
            Fact::Acted(Box::new(it)),
            declared.roll.as_ref(),
            declared.grade.as_ref(),
        );
    }

    pub fn tell_answered(&self, at: ExchangeAt, again: Option<Phrase>, cx: &mut Context<'_>) {
        let (attack, exchange) = (&self.turn.actions[at.action], self.turn.exchange(at));
        let mut it = Performance { again: again.map(Remark::from), ..self.answered(exchange) };
        self.add_consequences(
            &mut it,
            |cause| cause == Cause::Exchange(attack.ticket, exchange.target),
            cx.settings,
        );
        let is_settled =
            self.is_individual() && it.grade.as_ref().is_some_and(|it| it.opposed.is_some());
        if it.landed.is_empty() && it.waiting.is_empty() && !is_settled {
            it.after.push(Phrase::NothingComesOfIt.into());
        }
        let fact = Fact::Answered(
            Box::new(it),
            self.cast[attack.actor].named(),
            attack.action.verb.clone(),
        );
        cx.say_roll(
            &self.cast[exchange.target].sheet,
            fact,
            exchange.roll.as_ref(),
            exchange.grade.as_ref(),
        );
    }

    pub fn story(&self, settings: &Settings) -> Vec<Fact> {
        let mut story = Vec::new();
        for declared in self.actions_in_order() {
            story.push(Fact::Acted(Box::new(self.acted(declared))));
            story.extend(declared.exchanges.iter().map(|exchange| {
                let attacker = self.cast[declared.actor].named();
                Fact::Answered(
                    Box::new(self.answered(exchange)),
                    attacker,
                    declared.action.verb.clone(),
                )
            }));
            if self.is_individual() {
                let impacts =
                    self.ledger.impacts(true, |cause| cause.action() == Some(declared.ticket));
                story.extend(
                    Some(self.landings(&impacts, settings))
                        .filter(|it| !it.is_empty())
                        .map(Fact::Landed),
                );
            }
        }
        let is_stalled = |id| {
            let has_acted = self.turn.actions_of(id).next().is_some();
            self.is_underway()
                && self.is_up(id)
                && self.is_able(id)
                && self.actions_left(id) == 0
                && !has_acted
        };
        for (_, actor) in self.cast.present().filter(|(id, _)| is_stalled(*id)) {
            story.push(
                Phrase::LosesTheTurn(actor.name().clone(), actor.condition.effects.clone().into())
                    .into(),
            );
        }
        for (id, verb) in &self.turn.stopped {
            story.push(Phrase::CameToNothing(self.cast[*id].name().clone(), verb.clone()).into());
        }
        story
    }

    fn actions_in_order(&self) -> Vec<&DeclaredAction> {
        let mut actions: Vec<&DeclaredAction> = self.turn.actions.iter().collect();
        // A pass after another action says nothing.
        actions.retain(|declared| {
            declared.action.verb != Verb::PASS || self.turn.actions_of(declared.actor).count() == 1
        });
        if self.is_individual() {
            actions.sort_by_key(|declared| declared.cause.unwrap_or(declared.ticket));
            return actions;
        }
        // Each character's actions stay together, behind any that interrupted them.
        let whose = |declared: &DeclaredAction| match declared.reaction {
            Some(Reaction::Interrupting(other)) => other,
            _ => declared.actor,
        };
        let first = |id| self.turn.actions.iter().position(|declared| whose(declared) == id);
        actions.sort_by_key(|declared| {
            (first(whose(declared)), declared.reaction.is_none(), declared.action.cost > 0)
        });
        actions
    }

    fn acted(&self, declared: &DeclaredAction) -> Performance {
        let progress = match declared.stage {
            Stage::Done if declared.reaction.is_none() => Progress::Done,
            Stage::Done if declared.action.was_held => Progress::Held,
            Stage::Done => Progress::OutOfTurn,
            Stage::Proposed => Progress::Proposed,
            Stage::Declared | Stage::Begun | Stage::Due(_) => Progress::Declared,
        };
        let it = self.performance(
            declared.actor,
            Some(&declared.action),
            &declared.roll,
            &declared.grade,
        );
        Performance { progress, branch: declared.branch().map(|it| it.told.clone()).into(), ..it }
    }

    fn answered(&self, Exchange { target, answer, roll, grade, .. }: &Exchange) -> Performance {
        let (progress, action) = match answer {
            Answer::Owed(_) => (Progress::Owed, None),
            Answer::Proposed(_, action) => (Progress::Proposed, Some(action)),
            Answer::Given(action) => (Progress::Done, Some(action)),
            Answer::Unable => (Progress::Done, None),
        };
        Performance { progress, ..self.performance(*target, action, roll, grade) }
    }

    fn performance(
        &self,
        id: ActorId,
        action: Option<&Action>,
        roll: &Option<Roll>,
        grade: &Option<Grade>,
    ) -> Performance {
        let (again, branch, landed, waiting, after, faces, modifiers) = Default::default();
        let (who, action) = (self.cast[id].named(), action.map(|action| action.told(&self.cast)));
        let roll = roll.clone().map(|roll| Roll { faces, modifiers, ..roll });
        let grade = grade.clone().map(|grade| Grade { faces: Vec::new(), ..grade });
        Performance {
            who,
            action,
            progress: Progress::Done,
            roll,
            grade,
            again,
            branch,
            landed,
            waiting,
            after,
        }
    }

    /// What has landed and what waits. Where blows land as they are struck, how each has left its target.
    fn add_consequences(
        &self,
        it: &mut Performance,
        wanted: impl Fn(Cause) -> bool,
        settings: &Settings,
    ) {
        let [landed, waiting] = [true, false].map(|landed| self.ledger.impacts(landed, &wanted));
        (it.landed, it.waiting) =
            (self.landings(&landed, settings), self.landings(&waiting, settings));
        let moves = landed.iter().filter(|it| {
            self.is_individual() && matches!(it.1, Change::Move(..) | Change::Damage(_))
        });
        for id in BTreeSet::from_iter(moves.map(|impact| impact.0)) {
            let (actor, is_out) = (&self.cast[id], !self.rules.in_action(&self.cast[id]));
            let score = Phrase::Score(actor.name().clone(), self.rules.score(actor), is_out).into();
            let outwardly = is_out.then(|| Phrase::IsOut(actor.name().clone())).into();
            it.after.push(match actor.sheet.rolls_in_secret(settings) {
                true => Value::Secret(Box::new([score, outwardly])),
                false => score,
            });
        }
    }
}
