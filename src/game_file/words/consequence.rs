//! Changes and mods in words: `target.HP -= 2` is "the target's HP goes down by 2".

use super::{Explainer, RuleWords};
use crate::game_file::ruleset::{
    Assignment, Consequence, ConsequenceKind, ModsAmount, ModsRule, Purse,
};
use crate::rules::model::ability::Whom;
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::formula::{Formula, Quantity};

impl Explainer<'_> {
    /// Neighbours that have the same condition share it.
    pub fn consequences(self, consequences: &[Consequence]) -> Vec<Value> {
        let share_a_condition = |first: &Consequence, second: &Consequence| matches!((&first.when, &second.when), (Some(one), Some(other)) if one.text == other.text);
        consequences.chunk_by(share_a_condition).map(|run| self.under_one_condition(run)).collect()
    }

    pub fn consequence(self, consequence: &Consequence) -> Value {
        self.under_one_condition(std::slice::from_ref(consequence))
    }

    fn under_one_condition(self, run: &[Consequence]) -> Value {
        let condition = run.first().map(|first| self.requirement_if_any(&first.when)).into();
        let changes = run.iter().map(|consequence| self.change(consequence)).collect();
        RuleWords::If { condition, changes }.into()
    }

    fn change(self, Consequence { whom, kind, .. }: &Consequence) -> Value {
        let other = self.other(*whom);
        Value::from(match kind {
            ConsequenceKind::Assigns { purse, assignment, amount } => {
                self.assignment(self.purse(*whom, purse), *assignment, amount)
            }
            ConsequenceKind::Keeps { assignment, amount } => {
                self.assignment(self.quantity(&Quantity::Amount), *assignment, amount)
            }
            ConsequenceKind::Gets(gift) if self.is_every_games(&gift.effect) => RuleWords::IsNow {
                other,
                is_so: true,
                name: gift.effect.clone(),
                rounds: gift.rounds,
            },
            ConsequenceKind::Loses(effect) if self.is_every_games(effect) => {
                RuleWords::IsNow { other, is_so: false, name: effect.clone(), rounds: None }
            }
            ConsequenceKind::Gets(gift) => RuleWords::Gets {
                other,
                effect: gift.effect.clone(),
                value: self.formula_if_any(gift.value.as_ref()),
                rounds: gift.rounds,
                tied_to: gift.tied_to.clone(),
            },
            ConsequenceKind::Loses(effect) => RuleWords::Loses { other, effect: effect.clone() },
            ConsequenceKind::Takes { amount, kind, piercing } => RuleWords::Takes {
                other,
                amount: self.formula(amount),
                kind: kind.clone(),
                piercing: self.formula_if_any(piercing.as_ref()),
            },
            ConsequenceKind::Absorbs { purse, most } => RuleWords::Absorbs {
                name: purse.name().clone(),
                most: self.formula_if_any(most.as_ref()),
            },
            ConsequenceKind::Does { action, with, amount } => RuleWords::Does {
                other,
                action: action.clone(),
                with: with.clone(),
                amount: self.formula_if_any(amount.as_ref()),
            },
            ConsequenceKind::Ruling(words) => RuleWords::Ruling(quoted(words.as_str())),
            ConsequenceKind::Reminder(words) => return quoted(words.as_str()),
        })
    }

    pub fn purse(self, whom: Whom, purse: &Purse) -> Value {
        let other = self.other(whom);
        let name = purse.name().clone();
        match purse {
            Purse::WeaponField(_) => RuleWords::OfTheWeapon { other, field: name }.into(),
            _ => RuleWords::Theirs { other, name }.into(),
        }
    }

    fn assignment(self, what: Value, assignment: Assignment, amount: &Formula) -> RuleWords {
        let amount = self.formula(amount);
        match assignment {
            Assignment::Add => RuleWords::GoesUp { what, by: amount },
            Assignment::Subtract => RuleWords::GoesDown { what, by: amount },
            Assignment::Set => RuleWords::Becomes { what, value: amount },
        }
    }

    pub fn mods(self, rules: &[ModsRule]) -> Vec<Value> {
        let one = |rule: &ModsRule| {
            let mods = match &rule.amount {
                ModsAmount::Fixed(mods) => mods.in_words(None).into(),
                ModsAmount::Formula(formula) => self.signed_formula(formula),
            };
            RuleWords::ModsIf { mods, condition: self.requirement_if_any(&rule.when) }.into()
        };
        rules.iter().map(one).collect()
    }
}

fn quoted(sentence: &str) -> Value {
    Phrase::Quoted(sentence.trim_end_matches('.').into()).into()
}
