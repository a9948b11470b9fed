//! A roll outside the turns, as a fact has it.

use super::{Remark, Value};
use crate::ids::{RollNumber, UserId};
use crate::rules::model::roll::{Grade, Throw};
use crate::rules::model::{apply, stored};

/// A roll that is no action or defence: one of `/roll`, an inline roll, or one that was called for.
#[apply(stored!)]
#[derive(Default)]
pub struct SideRoll {
    pub number: RollNumber,
    /// Who rolled, and what for.
    pub heading: Remark,
    /// Each with its grade, if it was set against anything.
    pub throws: Vec<(Throw, Option<Grade>)>,
    /// Further lines, to go below the throws.
    pub after: Vec<Value>,
    /// Only this user, the `hearers` and the GM may know more than that the roll was made.
    pub secret_of: Option<UserId>,
    /// It belongs in the prose that is logged just before it.
    pub is_inline: bool,
    /// That prose has it between spoiler bars, so it is told between them everywhere.
    pub is_a_spoiler: bool,
    /// Those to whom that prose was whispered.
    pub hearers: Vec<UserId>,
}
