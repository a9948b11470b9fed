//! The modifiers that any roll can have: Advantage, a flat bonus, and piercing.

use std::fmt::{self, Display};
use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};

use crate::text::{listed, signed};

/// The net of some modifiers: `a` cancels `d`, and `b` cancels `n`, one for one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mods {
    /// Steps of Advantage (`a`), or below 0 of Disadvantage (`d`).
    #[serde(skip_serializing_if = "is_zero")]
    pub advantage: i32,
    /// A bonus (`b`), or below 0 a penalty (`n`).
    #[serde(skip_serializing_if = "is_zero")]
    pub bonus: i32,
    /// Piercing (`p`) changes no total. It is for a game to give it a meaning.
    #[serde(skip_serializing_if = "is_zero")]
    pub piercing: i32,
}

fn is_zero(number: &i32) -> bool {
    *number == 0
}

impl Mods {
    pub const NONE: Self = Self::advantage(0);

    /// `Advantage and +2`, or `Bloom and +2` in a game with its own name for that much Advantage.
    pub fn in_words(self, name_of_its_advantage: Option<&str>) -> String {
        let mut parts = Vec::new();
        match (name_of_its_advantage, self.advantage) {
            (Some(name), _) => parts.push(name.to_owned()),
            (None, 0) => {}
            (None, 1) => parts.push("Advantage".to_owned()),
            (None, -1) => parts.push("Disadvantage".to_owned()),
            (None, steps @ 2..) => parts.push(format!("Advantage {steps}")),
            (None, steps) => parts.push(format!("Disadvantage {}", steps.unsigned_abs())),
        }
        if self.bonus != 0 {
            parts.push(signed(self.bonus));
        }
        if self.piercing != 0 {
            parts.push(format!("piercing {}", self.piercing));
        }
        listed(parts)
    }

    /// `aN`, or `dN` when negative.
    pub const fn advantage(advantage: i32) -> Self {
        Self { advantage, bonus: 0, piercing: 0 }
    }

    /// `None` if they come to nothing.
    pub fn if_any(self) -> Option<Self> {
        if self.is_none() { None } else { Some(self) }
    }

    pub fn is_none(&self) -> bool {
        *self == Self::NONE
    }

    /// Adds the bonus to a total. A penalty never takes a total below 0, nor lowers one that is
    /// below 0 already.
    pub fn adjust(self, total: i64) -> i64 {
        let floor = total.min(0);
        total.saturating_add(self.bonus.into()).max(floor)
    }
}

impl Add for Mods {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            advantage: self.advantage.saturating_add(other.advantage),
            bonus: self.bonus.saturating_add(other.bonus),
            piercing: self.piercing.saturating_add(other.piercing),
        }
    }
}

impl Sum for Mods {
    fn sum<I: Iterator<Item = Self>>(mods: I) -> Self {
        mods.fold(Self::NONE, Add::add)
    }
}

/// As they are typed: `a1 n2 p1`.
impl Display for Mods {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if self.advantage != 0 {
            let letter = if self.advantage > 0 { 'a' } else { 'd' };
            parts.push(format!("{letter}{}", self.advantage.unsigned_abs()));
        }
        if self.bonus != 0 {
            let letter = if self.bonus > 0 { 'b' } else { 'n' };
            parts.push(format!("{letter}{}", self.bonus.unsigned_abs()));
        }
        if self.piercing != 0 {
            parts.push(format!("p{}", self.piercing.unsigned_abs()));
        }
        f.write_str(&parts.join(" "))
    }
}
