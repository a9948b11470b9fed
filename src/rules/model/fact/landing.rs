//! The changes to one character, as a fact has them.

use super::Named;
use crate::rules::model::character::Change;
use crate::rules::model::spec::Term;
use crate::rules::model::{apply, stored};

/// The changes that fall on one character at one time.
#[apply(stored!)]
#[derive(Default)]
pub struct Landing {
    pub on: Named,
    pub changes: Vec<Change>,
    /// Only the GM may know their armour, and how far their tracks move.
    pub is_hidden: bool,
    /// The changes have left them Out of Action.
    pub is_out: bool,
    /// The changes have brought them back In Action.
    pub is_back: bool,
    /// What they chose after the roll.
    pub chosen: Vec<Term>,
    /// Without their name, the changes would be taken for someone else's.
    pub needs_a_name: bool,
}
