use crate::ids::{RollNumber, UserId};
use crate::rules::model::{Grade, Remark, Throw, Value, apply, stored};

/// A roll outside the turns.
#[apply(stored!)]
#[derive(Default)]
pub struct SideRoll {
    pub number: RollNumber,
    pub heading: Remark,
    pub throws: Vec<(Throw, Option<Grade>)>,
    pub after: Vec<Value>,
    /// Only they and the GM may know more than that it was made.
    pub secret_of: Option<UserId>,
    /// It stands in the prose just before it.
    pub is_inline: bool,
    /// It stands there between spoiler bars, and so is told between them everywhere.
    pub is_a_spoiler: bool,
    /// Those to whom that was whispered, who share the secret.
    pub hearers: Vec<UserId>,
}
