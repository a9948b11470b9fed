//! Says in a few words what a notation will do, for the suggestion that is shown as it is typed.

use super::group::{Clamp, DiceGroup, DiceOperation, DiceSelection, End};
use super::notation::{Expression, Mix, Notation};
use crate::text::Minus;

impl Notation {
    /// `2 rolls of 4d6 (keep the highest 3) + Brawn (2)`. It is not Markdown, so nothing is
    /// escaped.
    pub fn in_words(&self) -> String {
        let rolls: Vec<String> = self.rolls().map(Self::one_roll_in_words).collect();
        let mut words = rolls.join("; then ");
        if let Some(label) = &self.label {
            words += &format!(", labelled “{}”", label.as_str());
        }
        words
    }

    fn one_roll_in_words(&self) -> String {
        let mut words = String::new();
        if self.repeats > 1 {
            words += &format!("{} rolls of ", self.repeats);
        }
        words += &self.expression_in_words(&self.expression);

        let bonus = self.mods.bonus;
        if bonus != 0 {
            let sign = if bonus > 0 { '+' } else { '−' };
            words += &format!(" {sign} {}", bonus.unsigned_abs());
        }
        words
    }

    fn expression_in_words(&self, expression: &Expression) -> String {
        match expression {
            Expression::Number(value) => value.to_string(),
            Expression::Statistic { name, value } => {
                format!("{} ({})", name.as_str(), Minus(*value))
            }
            Expression::Dice(index) => self.group_in_words(&self.groups[*index]),
            Expression::Mix(index) => self.mix_in_words(&self.mixes[*index]),
            Expression::Pick(end, choices) => {
                let choices: Vec<String> =
                    choices.iter().map(|choice| self.expression_in_words(choice)).collect();
                format!("the {} of {}", end_in_words(*end), choices.join(" and "))
            }
            Expression::Negative(inner) => format!("−{}", self.expression_in_words(inner)),
            Expression::Brackets(inner) => format!("({})", self.expression_in_words(inner)),
            Expression::Binary(left, operator, right) => {
                let left = self.expression_in_words(left);
                let right = self.expression_in_words(right);
                format!("{left}{operator}{right}")
            }
        }
    }

    fn mix_in_words(&self, mix: &Mix) -> String {
        let groups = &self.groups[mix.groups.clone()];
        let groups: Vec<String> = groups.iter().map(|group| self.group_in_words(group)).collect();
        let notes: Vec<String> = mix.selections.iter().copied().map(selection_in_words).collect();
        with_notes(groups.join(" with "), &notes)
    }

    fn group_in_words(&self, group: &DiceGroup) -> String {
        let count = match &group.counted_by {
            Some(bracket) => self.expression_in_words(bracket),
            None => group.count.to_string(),
        };

        let mut notes = Vec::new();
        if group.advantage != 0 {
            let extra_dice = group.advantage.unsigned_abs();
            let end = end_in_words(group.end_dropped_for_advantage());
            notes.push(format!("roll {extra_dice} more and drop the {end}"));
        }
        notes.extend(group.operations.iter().copied().map(operation_in_words));
        if let Some(test) = group.success_test {
            notes.push(format!("count those {test}"));
        }
        with_notes(format!("{count}{}", group.die), &notes)
    }
}

fn with_notes(dice: String, notes: &[String]) -> String {
    if notes.is_empty() { dice } else { format!("{dice} ({})", notes.join(", ")) }
}

fn operation_in_words(operation: DiceOperation) -> String {
    match operation {
        DiceOperation::Select(selection) => selection_in_words(selection),
        DiceOperation::Explode => "exploding".to_owned(),
        DiceOperation::Compound => "compounding".to_owned(),
        DiceOperation::RerollOnce(test) => format!("reroll {test} once"),
        DiceOperation::Reroll(test) => format!("reroll while {test}"),
        DiceOperation::Clamp(Clamp::Min(least)) => format!("each at least {least}"),
        DiceOperation::Clamp(Clamp::Max(most)) => format!("each at most {most}"),
    }
}

fn selection_in_words(selection: DiceSelection) -> String {
    match selection {
        DiceSelection::Keep(end, count) => format!("keep the {} {count}", end_in_words(end)),
        DiceSelection::Drop(end, count) => format!("drop the {} {count}", end_in_words(end)),
    }
}

fn end_in_words(end: End) -> &'static str {
    match end {
        End::Highest => "highest",
        End::Lowest => "lowest",
    }
}
