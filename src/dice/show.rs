//! Result → Markdown.

use std::fmt::{self, Display, Formatter};

use super::rolled::Rolled;
use super::tree::{Comparison, Die, End, Expr, Notation, Operator, Step, Test};
use super::{Mods, Pool};
use crate::text::Minus;

impl Notation {
    /// Other bots read `d1` as "drop lowest", so a roll that uses it says how it was read.
    pub fn reading(&self) -> Option<String> {
        self.disadvantage.map(|n| {
            format!("`d{n}` is read as Disadvantage: roll {n} more and drop the highest. To drop the lowest, use `dl{n}`.")
        })
    }
}

/// The working, without the total.
impl Display for Rolled<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write(&self.notation.expr, f)?;
        match self.notation.mods {
            Mods::NONE => Ok(()),
            mods => write!(f, " {mods}"),
        }
    }
}

impl Rolled<'_> {
    fn write(&self, expr: &Expr, f: &mut Formatter<'_>) -> fmt::Result {
        match expr {
            Expr::Number(value) => write!(f, "{value}"),
            Expr::Statistic { name, value } => write!(f, "{name} ({})", Minus(*value)),
            Expr::Dice(index) => self.pools[*index].fmt(f),
            Expr::Negative(inner) => {
                f.write_str("−")?;
                self.write(inner, f)
            }
            Expr::Brackets(inner) => {
                f.write_str("(")?;
                self.write(inner, f)?;
                f.write_str(")")
            }
            Expr::Binary(left, operator, right) => {
                self.write(left, f)?;
                f.write_str(match operator {
                    Operator::Add => " + ",
                    Operator::Subtract => " − ",
                    Operator::Multiply => " × ",
                    Operator::Divide => " ÷ ",
                })?;
                self.write(right, f)
            }
        }
    }
}

/// `3d6 a1 (5, 4, 3, ~~2~~)`
impl Display for Pool {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let group = &self.group;
        match group.die {
            Die::Sided(sides) => write!(f, "{}d{sides}", group.count)?,
            Die::Fate => write!(f, "{}dF", group.count)?,
        }
        group.steps.iter().try_for_each(|step| step.fmt(f))?;
        group.successes.iter().try_for_each(|test| test.fmt(f))?;
        if group.advantage != 0 {
            write!(f, " {}", Mods::advantage(group.advantage))?;
        }
        let faces = self.faces.iter().map(|face| {
            let shown = format!("{}{}", Minus(face.value), if face.exploded { "!" } else { "" });
            match group.successes {
                _ if !face.kept => format!("~~{shown}~~"),
                Some(test) if test.passes(face.value) => format!("__{shown}__"),
                _ => shown,
            }
        });
        write!(f, " ({})", faces.collect::<Vec<_>>().join(", "))
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keep(End::Highest, count) => write!(f, "kh{count}"),
            Self::Keep(End::Lowest, count) => write!(f, "kl{count}"),
            Self::Drop(End::Highest, count) => write!(f, "dh{count}"),
            Self::Drop(End::Lowest, count) => write!(f, "dl{count}"),
            Self::Explode => f.write_str("!"),
            Self::RerollOnce(test) => write!(f, "ro{test}"),
            Self::Reroll(test) => write!(f, "rr{test}"),
        }
    }
}

impl Display for Test {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let sign = match self.0 {
            Comparison::AtLeast => "≥",
            Comparison::AtMost => "≤",
            Comparison::Above => ">",
            Comparison::Below => "<",
            Comparison::Equal => "=",
        };
        write!(f, "{sign}{}", Minus(self.1))
    }
}
