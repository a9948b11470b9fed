use crate::rules::model::{Change, Named, apply, stored};

/// What falls on one character.
#[apply(stored!)]
pub struct Landing {
    pub on: Named,
    pub changes: Vec<Change>,
    /// Only the GM may know their armour, and how far their tracks move.
    pub is_hidden: bool,
    /// It has left them Out of Action.
    pub is_out: bool,
}
