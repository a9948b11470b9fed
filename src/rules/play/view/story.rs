//! The turn so far, a line for each action and each answer.

use crate::rules::model::{
    Action, Answer, Conflict, DeclaredAction, Exchange, Grade, Reaction, Roll, Settings, Stage,
    describe, veil,
};
use crate::text::{Minus, listed};

impl Conflict {
    pub fn story(&self, settings: &Settings) -> Vec<String> {
        let mut story = Vec::new();
        for deed in self.deeds_in_order() {
            let name = self.roster[deed.actor].name();
            let told = self.told(&deed.action, deed.roll.as_ref(), deed.grade.as_ref());
            story.push(match deed.stage {
                _ if deed.action.verb == Action::PASS => {
                    format!("**{name}** passes{}", gist(&deed.action))
                }
                Stage::Done if deed.reaction.is_some() => {
                    format!(
                        "**{name}**, {}: {told}",
                        if deed.action.was_held { "with a held action" } else { "out of turn" }
                    )
                }
                Stage::Done => format!("**{name}**: {told}"),
                Stage::Proposed => format!("**{name}** has proposed {told}"),
                Stage::Declared | Stage::Begun | Stage::Due(_) => {
                    format!("**{name}** has declared {told}")
                }
            });
            story.extend(deed.branch().map(|branch| format!("↳ {}", branch.told)));
            story.extend(deed.clashes.iter().map(|clash| self.clash_line(clash)));
            if self.is_individual() {
                let impacts = self.ledger.impacts(true, |cause| cause.deed() == Some(deed.ticket));
                let follows = describe(&impacts, &self.roster, settings);
                story.extend((!follows.is_empty()).then(|| format!("↳ {follows}")));
            }
        }
        let is_stalled = |id| {
            self.is_underway()
                && self.is_up(id)
                && self.is_able(id)
                && self.actions_left(id) == 0
                && self.turn.deeds_of(id).next().is_none()
        };
        story.extend(self.roster.present().filter(|(id, _)| is_stalled(*id)).map(|(_, actor)| {
            format!("**{}** loses the turn: {}", actor.name(), listed(&actor.condition.effects))
        }));
        story.extend(self.turn.stopped.iter().map(|(id, verb)| {
            format!("**{}**: {verb}, which came to nothing", self.roster[*id].name())
        }));
        story
    }

    fn deeds_in_order(&self) -> Vec<&DeclaredAction> {
        let mut deeds: Vec<&DeclaredAction> = self.turn.deeds.iter().collect();
        // A pass after another action says nothing.
        deeds.retain(|deed| {
            deed.action.verb != Action::PASS || self.turn.deeds_of(deed.actor).count() == 1
        });
        if self.is_individual() {
            deeds.sort_by_key(|deed| deed.cause.unwrap_or(deed.ticket));
            return deeds;
        }
        // Each character's deeds stay together, behind any that interrupted them.
        let whose = |deed: &DeclaredAction| match deed.reaction {
            Some(Reaction::Interrupting(other)) => other,
            _ => deed.actor,
        };
        let first = |id| self.turn.deeds.iter().position(|deed| whose(deed) == id);
        deeds.sort_by_key(|deed| {
            (first(whose(deed)), deed.reaction.is_none(), deed.action.cost > 0)
        });
        deeds
    }

    fn clash_line(&self, clash: &Exchange) -> String {
        let name = self.roster[clash.target].name();
        let told = |action| self.told(action, clash.roll.as_ref(), clash.grade.as_ref());
        let verdict = clash.grade.as_ref().map(outcome).unwrap_or_default();
        match &clash.answer {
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
        let mut line = action.headline(&self.roster);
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
