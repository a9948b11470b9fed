//! Damage, in the games that count it in points.

use serde::{Deserialize, Serialize};

use crate::rules::model::is_default;
use crate::rules::model::spec::Term;

/// Points of damage, with all that stands between them and the target. The game works out what
/// gets through as the damage reaches them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct Damage {
    pub amount: i32,
    /// Its type, such as Slash.
    pub kind: Term,
    /// How much the target's armour takes off.
    pub armour: i32,
    /// How much their defence, or an ability, takes off.
    pub blocked: i32,
    pub is_halved: bool,
    /// The most of it that the target will take on another track instead.
    pub absorb: i32,
    /// How much armour it ignores.
    #[serde(default, skip_serializing_if = "is_default")]
    pub piercing: i32,
    /// The status that adds a point to it, before anything is taken off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worsened_by: Option<Term>,
    /// What is left of it to absorb or to suffer, once that is known.
    pub through: Option<i32>,
    /// It does nothing itself. It explains the changes that land with it, which are what it did.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_a_note: bool,
}

impl Damage {
    /// As `absorb`, this means all that can be absorbed: no track holds more.
    pub const ALL: i32 = 99;
}
