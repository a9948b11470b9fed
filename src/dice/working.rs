//! Result → its working: the notation, with each face that fell.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};

use super::notation::{Comparison, Die, End, Expr, Operator, Step, Test};
use super::pool::Face;
use super::rolled::Rolled;
use super::{Mods, Pool};
use crate::text::{Minus, Typed};

/// `3d6 a1 (5, 4, 3, 2)`, where the 2 is dropped. `Display` gives it as Markdown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Working(Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Piece {
    Statistic(Typed),
    Dropped(String),
    Success(String),
    #[serde(untagged)]
    Notation(String),
}

impl Working {
    pub fn of(notation: impl Display) -> Self {
        Self(vec![Piece::Notation(notation.to_string())])
    }

    fn add(&mut self, notation: impl Display) {
        match self.0.last_mut() {
            Some(Piece::Notation(last)) => *last += &notation.to_string(),
            _ => self.0.push(Piece::Notation(notation.to_string())),
        }
    }
}

impl Display for Working {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Statistic(name) => name.fmt(f),
            Piece::Dropped(face) => write!(f, "~~{face}~~"),
            Piece::Success(face) => write!(f, "__{face}__"),
            Piece::Notation(text) => f.write_str(text),
        })
    }
}

impl Rolled<'_> {
    /// Without the total.
    pub fn working(&self) -> Working {
        let mut working = Working::default();
        self.write(&self.notation.expr, &mut working);
        if self.notation.mods != Mods::NONE {
            working.add(format_args!(" {}", self.notation.mods));
        }
        working
    }

    fn write_dice(&self, index: usize, to: &mut Working) {
        let pool = &self.pools[index];
        match &pool.group.counted_by {
            Some(count) => self.write(count, to),
            None => to.add(pool.group.count),
        }
        pool.write(to);
    }

    fn write(&self, expr: &Expr, to: &mut Working) {
        match expr {
            Expr::Number(value) => to.add(value),
            Expr::Statistic { name, value } => {
                to.0.push(Piece::Statistic(name.clone()));
                to.add(format_args!(" ({})", Minus(*value)));
            }
            Expr::Dice(index) => self.write_dice(*index, to),
            Expr::Mix(index) => {
                let mix = &self.notation.mixes[*index];
                for index in mix.groups.clone() {
                    to.add(if index == mix.groups.start { "{" } else { ", " });
                    self.write_dice(index, to);
                }
                to.add('}');
                mix.keeps.iter().for_each(|step| to.add(step));
            }
            Expr::Pick(end, values) => {
                let name = if *end == End::Highest { "max(" } else { "min(" };
                for (at, value) in values.iter().enumerate() {
                    to.add(if at == 0 { name } else { ", " });
                    self.write(value, to);
                }
                to.add(')');
            }
            Expr::Negative(inner) => {
                to.add('−');
                self.write(inner, to);
            }
            Expr::Brackets(inner) => {
                to.add('(');
                self.write(inner, to);
                to.add(')');
            }
            Expr::Binary(left, operator, right) => {
                self.write(left, to);
                to.add(operator);
                self.write(right, to);
            }
        }
    }
}

impl Pool {
    pub fn working(&self) -> Working {
        let mut working = Working::of(self.group.count);
        self.write(&mut working);
        working
    }

    /// All but its count.
    fn write(&self, to: &mut Working) {
        let group = &self.group;
        match group.die {
            Die::Sided(sides) => to.add(format_args!("d{sides}")),
            Die::Fate => to.add("dF"),
        }
        group.steps.iter().for_each(|step| to.add(step));
        group.successes.iter().for_each(|test| to.add(test));
        if group.advantage != 0 {
            to.add(format_args!(" {}", Mods::advantage(group.advantage)));
        }
        to.add(" (");
        for (at, face) in self.faces.iter().enumerate() {
            to.add(if at == 0 { "" } else { ", " });
            let shown = face.shown_as(group.die);
            match group.successes {
                _ if !face.kept => to.0.push(Piece::Dropped(shown)),
                Some(test) if test.passes(face.value) => to.0.push(Piece::Success(shown)),
                _ => to.add(shown),
            }
        }
        to.add(')');
    }
}

impl Face {
    /// `5`, `6!`, `6+6+2→14` or `1→2`
    fn shown_as(self, die: Die) -> String {
        let earlier = format!("{}+", die.faces().end()).repeat(self.compounded as usize);
        match self.shown {
            Some(shown) => format!("{earlier}{}→{}", Minus(shown), Minus(self.value)),
            None => format!("{}{}", Minus(self.value), if self.exploded { "!" } else { "" }),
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

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keep(End::Highest, count) => write!(f, "kh{count}"),
            Self::Keep(End::Lowest, count) => write!(f, "kl{count}"),
            Self::Drop(End::Highest, count) => write!(f, "dh{count}"),
            Self::Drop(End::Lowest, count) => write!(f, "dl{count}"),
            Self::Explode => f.write_str("!"),
            Self::Compound => f.write_str("!!"),
            Self::Limit(End::Lowest, face) => write!(f, "min{face}"),
            Self::Limit(End::Highest, face) => write!(f, "max{face}"),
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
