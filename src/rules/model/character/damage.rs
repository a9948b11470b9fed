use serde::{Deserialize, Serialize};

use crate::rules::model::{Term, is_default};

/// Points of damage, with what stands between them and the target. Its game works it out as it lands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct Damage {
    pub amount: i32,
    pub kind: Term,
    pub armour: i32,
    pub blocked: i32,
    pub is_halved: bool,
    pub absorb: i32,
    /// How much armour it passes by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub piercing: i32,
    /// What makes it one more, before anything is taken off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worsened_by: Option<Term>,
    /// What is left of it to absorb or to suffer, once that is known.
    pub through: Option<i32>,
}

impl Damage {
    /// As `absorb`, as much as any pool can hold.
    pub const ALL: i32 = 99;
}
