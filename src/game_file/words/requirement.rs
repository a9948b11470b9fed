//! A condition in words: `not target has Shaken` is "the target does not have Shaken".
//!
//! A `not` is carried inward, as `is_so`, until it reaches something that can say it plainly.

use super::{Explainer, RuleWords, Standpoint};
use crate::game_file::ruleset::WrittenRequirement;
use crate::rules::model::ability::Whom;
use crate::rules::model::fact::Value;
use crate::rules::model::formula::Quantity;
use crate::rules::model::requirement::{Comparison, Requirement, Sign};
use crate::rules::model::spec::Term;

/// Something of which a condition asks whether it goes by a certain name.
#[derive(PartialEq)]
enum Named {
    Subject(RuleWords),
    TagOfAWeapon(Whom),
}

impl Explainer<'_> {
    pub fn requirement(self, requirement: &Requirement) -> Value {
        self.clause(requirement, true)
    }

    /// Nothing where there is none.
    pub fn requirement_if_any(self, written: &Option<WrittenRequirement>) -> Value {
        written.as_ref().map(|written| self.requirement(&written.requirement)).into()
    }

    fn clause(self, requirement: &Requirement, is_so: bool) -> Value {
        match requirement {
            Requirement::Not(inner) => self.clause(inner, !is_so),
            Requirement::Is(quantity) => self.fact(quantity, is_so),
            Requirement::Compare(comparison) => self.comparison(comparison, is_so),
            Requirement::Status { whom, name, is_borne } => {
                self.has(*whom, name, *is_borne == is_so)
            }
            Requirement::All(parts) if is_so => RuleWords::AllOf(self.each(parts, is_so)).into(),
            Requirement::All(parts) => RuleWords::AnyOf(self.each(parts, is_so)).into(),
            Requirement::Any(parts) => match &self.alternatives(parts, is_so)[..] {
                [only] => only.clone(),
                several if is_so => RuleWords::AnyOf(several.to_vec()).into(),
                several => RuleWords::AllOf(several.to_vec()).into(),
            },
            // No game file has the rest.
            other => other.told(),
        }
    }

    /// A part that has parts of its own is in brackets.
    fn each(self, parts: &[Requirement], is_so: bool) -> Vec<Value> {
        let as_one_part = |part| {
            let words = self.clause(part, is_so);
            let has_parts = words.is_worded_as(RuleWords::AllOf(Vec::new()))
                || words.is_worded_as(RuleWords::AnyOf(Vec::new()));
            if has_parts { RuleWords::Bracketed(words).into() } else { words }
        };
        parts.iter().map(as_one_part).collect()
    }

    /// Neighbours that ask about the same thing are one: "the statistic is Hunt, Study or Survey".
    fn alternatives(self, parts: &[Requirement], is_so: bool) -> Vec<Value> {
        let asked = |part: &Requirement| match part {
            Requirement::Is(quantity) => self.named_by(quantity),
            _ => None,
        };
        let ask_alike = |one: &Requirement, next: &Requirement| matches!((asked(one), asked(next)), (Some((one, _)), Some((next, _))) if one == next);

        let mut alternatives = Vec::new();
        for run in parts.chunk_by(ask_alike) {
            match run.first().and_then(asked) {
                Some((named, _)) => {
                    let names = run.iter().filter_map(asked).map(|(_, name)| name).collect();
                    alternatives.push(self.goes_by(named, names, is_so));
                }
                None => alternatives.extend(self.each(run, is_so)),
            }
        }
        alternatives
    }

    fn named_by(self, quantity: &Quantity) -> Option<(Named, Term)> {
        let is_the_attack = self.standpoint != Standpoint::Acting;
        let (subject, name) = match quantity {
            Quantity::WeaponField { whom, name } if self.is_a_tag(name) => {
                return Some((Named::TagOfAWeapon(*whom), name.clone()));
            }
            Quantity::ActionIs(name) => (RuleWords::TheAction, name),
            Quantity::RollIs(name) => (RuleWords::TheRoll, name),
            Quantity::StatIs(name) => (RuleWords::TheStatistic, name),
            Quantity::KindIs(name) => (RuleWords::TheDamage, name),
            Quantity::OutcomeIs(name) => (RuleWords::TheOutcome, name),
            Quantity::DefenceStatIs(name) => (RuleWords::OtherStatistic { is_the_attack }, name),
            _ => return None,
        };
        Some((Named::Subject(subject), name.clone()))
    }

    fn goes_by(self, named: Named, names: Vec<Term>, is_so: bool) -> Value {
        Value::from(match named {
            Named::Subject(subject) => RuleWords::IsOneOf { subject: subject.into(), is_so, names },
            Named::TagOfAWeapon(whom) => {
                RuleWords::WeaponIs { other: self.other(whom), is_so, tags: names }
            }
        })
    }

    /// That a quantity is not 0.
    pub(super) fn fact(self, quantity: &Quantity, is_so: bool) -> Value {
        if let Some((named, name)) = self.named_by(quantity) {
            return self.goes_by(named, vec![name], is_so);
        }
        let is_the_attack = self.standpoint != Standpoint::Acting;
        Value::from(match quantity {
            Quantity::Bears { whom, effect } => return self.has(*whom, effect, is_so),
            Quantity::BearsFromTheOther { whom, effect } => {
                let giver = if *whom == Whom::Target { Whom::User } else { Whom::Target };
                let has = self.has(*whom, effect, is_so);
                RuleWords::FromTheOther { has, giver: self.other(giver) }
            }
            Quantity::IsAnNpc(whom) => RuleWords::IsAnNpc { other: self.other(*whom), is_so },
            Quantity::IsItsOwnTarget => RuleWords::IsForThemselves { is_so },
            Quantity::Chosen(choice) => RuleWords::IsChosen { choice: choice.clone(), is_so },
            Quantity::Success => RuleWords::Succeeds { is_so },
            Quantity::DefenceSuccess => RuleWords::OtherSucceeds { is_the_attack, is_so },
            number if is_so => {
                RuleWords::IsUnequal { left: self.quantity(number), right: 0.into() }
            }
            number => RuleWords::IsEqual { left: self.quantity(number), right: 0.into() },
        })
    }

    fn has(self, whom: Whom, name: &Term, is_so: bool) -> Value {
        let other = self.other(whom);
        let name = name.clone();
        if self.is_every_games(&name) {
            RuleWords::IsInAState { other, is_so, name }.into()
        } else if is_so {
            RuleWords::Has { other, name }.into()
        } else {
            RuleWords::Lacks { other, name }.into()
        }
    }

    fn comparison(self, Comparison { left, sign, right }: &Comparison, is_so: bool) -> Value {
        let left = self.formula(left);
        let right = self.formula(right);
        Value::from(match (sign, is_so) {
            (Sign::Less, true) | (Sign::AtLeast, false) => RuleWords::IsLess { left, right },
            (Sign::AtMost, true) | (Sign::More, false) => RuleWords::IsAtMost { left, right },
            (Sign::Equal, true) | (Sign::Unequal, false) => RuleWords::IsEqual { left, right },
            (Sign::Unequal, true) | (Sign::Equal, false) => RuleWords::IsUnequal { left, right },
            (Sign::AtLeast, true) | (Sign::Less, false) => RuleWords::IsAtLeast { left, right },
            (Sign::More, true) | (Sign::AtMost, false) => RuleWords::IsMore { left, right },
        })
    }
}
