//! The turn so far, a line for each action and each answer.

use crate::rules::model::{
    Action, Answer, Conflict, DeclaredAction, Exchange, Grade, Reaction, Roll, Settings, Stage,
    Verb, describe, veil,
};
use crate::text::{Minus, listed};

impl Conflict {
    pub fn story(&self, settings: &Settings) -> Vec<String> {
        let mut story = Vec::new();
        for declared in self.actions_in_order() {
            let name = self.cast[declared.actor].name();
            let told = self.told(&declared.action, declared.roll.as_ref(), declared.grade.as_ref());
            story.push(match declared.stage {
                _ if declared.action.verb == Verb::PASS => {
                    format!("**{name}** passes{}", gist(&declared.action))
                }
                Stage::Done if declared.reaction.is_some() => {
                    format!(
                        "**{name}**, {}: {told}",
                        if declared.action.was_held { "with a held action" } else { "out of turn" }
                    )
                }
                Stage::Done => format!("**{name}**: {told}"),
                Stage::Proposed => format!("**{name}** has proposed {told}"),
                Stage::Declared | Stage::Begun | Stage::Due(_) => {
                    format!("**{name}** has declared {told}")
                }
            });
            story.extend(declared.branch().map(|branch| format!("↳ {}", branch.told)));
            story.extend(declared.exchanges.iter().map(|exchange| self.exchange_line(exchange)));
            if self.is_individual() {
                let impacts =
                    self.ledger.impacts(true, |cause| cause.action() == Some(declared.ticket));
                let follows = describe(&impacts, &self.cast, settings);
                story.extend((!follows.is_empty()).then(|| format!("↳ {follows}")));
            }
        }
        let is_stalled = |id| {
            self.is_underway()
                && self.is_up(id)
                && self.is_able(id)
                && self.actions_left(id) == 0
                && self.turn.actions_of(id).next().is_none()
        };
        story.extend(self.cast.present().filter(|(id, _)| is_stalled(*id)).map(|(_, actor)| {
            format!("**{}** loses the turn: {}", actor.name(), listed(&actor.condition.effects))
        }));
        story.extend(self.turn.stopped.iter().map(|(id, verb)| {
            format!("**{}**: {verb}, which came to nothing", self.cast[*id].name())
        }));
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

    fn exchange_line(&self, exchange: &Exchange) -> String {
        let name = self.cast[exchange.target].name();
        let told = |action| self.told(action, exchange.roll.as_ref(), exchange.grade.as_ref());
        let verdict = exchange.grade.as_ref().map(outcome).unwrap_or_default();
        match &exchange.answer {
            Answer::Owed(_) => format!("↳ **{name}** has yet to answer"),
            Answer::Proposed(_, action) => format!("↳ **{name}** has proposed {}", told(action)),
            Answer::Given(action) if action.rolls() => format!("↳ **{name}**: {}", told(action)),
            Answer::Given(action) => {
                format!("↳ **{name}** makes no defence{verdict}{}", gist(action))
            }
            Answer::Unable => format!("↳ **{name}** cannot answer{verdict}"),
        }
    }

    /// `Defensive (recover) · Willpower 15, Success · “Keeps calm.”`
    fn told(&self, action: &Action, roll: Option<&Roll>, grade: Option<&Grade>) -> String {
        let mut line = action.headline(&self.cast);
        line.extend(action.with.iter().map(|with| format!(" · {with}")));
        line.extend(roll.map(|roll| {
            let joint = if action.with.is_some() { " " } else { " · " };
            veil(roll.throw.is_hidden, format!("{joint}{}", Minus(roll.throw.total)), "")
        }));
        line.extend(grade.map(outcome));
        line.extend(roll.and_then(|roll| roll.ruled.as_ref()).map(|_| " by the GM's ruling"));
        line + &gist(action)
    }
}

fn outcome(grade: &Grade) -> String {
    format!(
        ", {}{}",
        if grade.opposed.is_some() { "so the action's outcome is " } else { "" },
        grade.outcome
    )
}

fn gist(action: &Action) -> String {
    action.description.as_ref().map(|words| format!(" · “{}”", words.brief())).unwrap_or_default()
}
