//! The working of a roll: its notation, with each face that fell.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};

use super::Mods;
use super::group::{Clamp, DiceOperation, DiceSelection, Die, End, FaceRelation, FaceTest};
use super::notation::{Expression, Mix, Operator};
use super::pool::{DicePool, ThrownDie};
use super::rolled::RolledNotation;
use crate::text::{Minus, Typed};

/// `3d6 a1 (5, 4, 3, 2)`, where the 2 is dropped. It is stored, and `Display` gives it as Markdown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Working(Vec<WorkingPart>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum WorkingPart {
    /// A name that a user gave, which must be escaped.
    Statistic(Typed),
    /// A die that is struck through.
    Dropped(String),
    /// A die that is underlined.
    Success(String),
    #[serde(untagged)]
    Notation(String),
}

impl Working {
    pub fn of(notation: impl Display) -> Self {
        Self(vec![WorkingPart::Notation(notation.to_string())])
    }

    /// Whether it shows a statistic of this name.
    pub fn names(&self, statistic: &str) -> bool {
        self.0
            .iter()
            .any(|part| matches!(part, WorkingPart::Statistic(name) if name.as_str() == statistic))
    }

    pub(super) fn push(&mut self, part: WorkingPart) {
        self.0.push(part);
    }

    pub(super) fn append(&mut self, other: Self) {
        for part in other.0 {
            match part {
                WorkingPart::Notation(text) => self.write(text),
                _ => self.push(part),
            }
        }
    }

    /// Appends plain notation. It joins any that is just before it, which keeps the stored form
    /// small.
    pub(super) fn write(&mut self, notation: impl Display) {
        match self.0.last_mut() {
            Some(WorkingPart::Notation(last)) => *last += &notation.to_string(),
            _ => self.push(WorkingPart::Notation(notation.to_string())),
        }
    }
}

impl Display for Working {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for part in &self.0 {
            match part {
                WorkingPart::Statistic(name) => name.fmt(f)?,
                WorkingPart::Dropped(face) => write!(f, "~~{face}~~")?,
                WorkingPart::Success(face) => write!(f, "__{face}__")?,
                WorkingPart::Notation(text) => f.write_str(text)?,
            }
        }
        Ok(())
    }
}

impl RolledNotation<'_> {
    /// Without the total.
    pub fn working(&self) -> Working {
        let mut working = Working::default();
        self.write_expression(&self.notation.expression, &mut working);
        if !self.notation.mods.is_none() {
            working.write(format_args!(" {}", self.notation.mods));
        }
        working
    }

    fn write_expression(&self, expression: &Expression, working: &mut Working) {
        match expression {
            Expression::Number(value) => working.write(value),
            Expression::Statistic { name, value } => {
                working.push(WorkingPart::Statistic(name.clone()));
                working.write(format_args!(" ({})", Minus(*value)));
            }
            Expression::Dice(index) => self.write_pool(&self.pools[*index], working),
            Expression::Mix(index) => self.write_mix(&self.notation.mixes[*index], working),
            Expression::Pick(end, choices) => self.write_pick(*end, choices, working),
            Expression::Negative(inner) => {
                working.write('−');
                self.write_expression(inner, working);
            }
            Expression::Brackets(inner) => {
                working.write('(');
                self.write_expression(inner, working);
                working.write(')');
            }
            Expression::Binary(left, operator, right) => {
                self.write_expression(left, working);
                working.write(operator);
                self.write_expression(right, working);
            }
        }
    }

    fn write_pool(&self, pool: &DicePool, working: &mut Working) {
        match &pool.group.counted_by {
            Some(bracket) => self.write_expression(bracket, working),
            None => working.write(pool.group.count),
        }
        pool.write_after_the_count(working);
    }

    fn write_mix(&self, mix: &Mix, working: &mut Working) {
        working.write('{');
        for (index, pool) in self.pools[mix.groups.clone()].iter().enumerate() {
            if index > 0 {
                working.write(", ");
            }
            self.write_pool(pool, working);
        }
        working.write('}');
        for selection in &mix.selections {
            working.write(selection);
        }
    }

    fn write_pick(&self, end: End, choices: &[Expression], working: &mut Working) {
        working.write(match end {
            End::Highest => "max(",
            End::Lowest => "min(",
        });
        for (index, choice) in choices.iter().enumerate() {
            if index > 0 {
                working.write(", ");
            }
            self.write_expression(choice, working);
        }
        working.write(')');
    }
}

impl DicePool {
    pub fn working(&self) -> Working {
        let mut working = Working::of(self.group.count);
        self.write_after_the_count(&mut working);
        working
    }

    /// `d6kh3 a1`
    pub(super) fn write_its_kind(&self, working: &mut Working) {
        let group = &self.group;
        working.write(group.die);
        for operation in &group.operations {
            working.write(operation);
        }
        if let Some(test) = group.success_test {
            working.write(test);
        }
        if group.advantage != 0 {
            working.write(format_args!(" {}", Mods::advantage(group.advantage)));
        }
    }

    /// `d6kh3 a1 (5, 4, 3, 2)`
    pub(super) fn write_after_the_count(&self, working: &mut Working) {
        self.write_its_kind(working);
        working.write(" (");
        for (index, die) in self.dice.iter().enumerate() {
            if index > 0 {
                working.write(", ");
            }
            self.write_die(die, working);
        }
        working.write(')');
    }

    fn write_die(&self, die: &ThrownDie, working: &mut Working) {
        let spelling = self.spell_die(die);
        if !die.is_kept {
            working.push(WorkingPart::Dropped(spelling));
        } else if self.group.success_test.is_some_and(|test| test.passes(die.value)) {
            working.push(WorkingPart::Success(spelling));
        } else {
            working.write(spelling);
        }
    }

    /// `5`, `6!`, `6+6+2→14` or `1→2`
    fn spell_die(&self, die: &ThrownDie) -> String {
        let value = Minus(die.value);
        match die.face_shown {
            Some(face) => {
                let highest_face = self.group.die.highest_face();
                let compounded = format!("{highest_face}+").repeat(die.times_compounded as usize);
                format!("{compounded}{}→{value}", Minus(face))
            }
            None if die.has_exploded => format!("{value}!"),
            None => value.to_string(),
        }
    }
}

impl Display for Operator {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Add => " + ",
            Self::Subtract => " − ",
            Self::Multiply => " × ",
            Self::Divide => " ÷ ",
        })
    }
}

impl Display for Die {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sided(sides) => write!(f, "d{sides}"),
            Self::Fate => f.write_str("dF"),
        }
    }
}

impl Display for DiceOperation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Select(selection) => selection.fmt(f),
            Self::Explode => f.write_str("!"),
            Self::Compound => f.write_str("!!"),
            Self::Clamp(Clamp::Min(least)) => write!(f, "min{least}"),
            Self::Clamp(Clamp::Max(most)) => write!(f, "max{most}"),
            Self::RerollOnce(test) => write!(f, "ro{test}"),
            Self::Reroll(test) => write!(f, "rr{test}"),
        }
    }
}

impl Display for DiceSelection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keep(End::Highest, count) => write!(f, "kh{count}"),
            Self::Keep(End::Lowest, count) => write!(f, "kl{count}"),
            Self::Drop(End::Highest, count) => write!(f, "dh{count}"),
            Self::Drop(End::Lowest, count) => write!(f, "dl{count}"),
        }
    }
}

impl Display for FaceTest {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let sign = match self.relation {
            FaceRelation::AtLeast => "≥",
            FaceRelation::AtMost => "≤",
            FaceRelation::Above => ">",
            FaceRelation::Below => "<",
            FaceRelation::Equal => "=",
        };
        write!(f, "{sign}{}", Minus(self.target))
    }
}
