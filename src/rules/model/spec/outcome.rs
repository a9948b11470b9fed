//! The results that a game's rolls can have.

use super::Term;
use crate::dice::Mods;
use crate::rules::model::fact::Remark;

/// One of the ways in which a game's rolls can turn out, such as a Partial Success.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub name: Term,
    pub is_failure: bool,
    /// It is better than a plain success.
    pub is_critical: bool,
    /// Its name says more than "hits" or "misses" does.
    pub is_notable: bool,
    /// What an Assist with this outcome gives the ally, in a game that rolls to assist.
    pub assistance: Option<Mods>,
    /// What this outcome of an opposed roll leaves for the GM to decide.
    pub remark: Option<Remark>,
}

impl Outcome {
    pub fn new(name: impl Into<Term>, is_failure: bool) -> Self {
        Self {
            name: name.into(),
            is_failure,
            is_critical: false,
            is_notable: false,
            assistance: None,
            remark: None,
        }
    }
}
