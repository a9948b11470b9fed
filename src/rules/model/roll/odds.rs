//! What `/odds` answers with.

use crate::dice::Spread;
use crate::rules::model::fact::{Remark, Value};
use crate::rules::model::spec::Outcome;

/// An answer to `/odds`.
#[derive(Debug, Default)]
pub struct Odds {
    /// What is being rolled, and what was assumed.
    pub lines: Vec<Value>,
    pub tallies: Vec<Tally>,
}

/// One table of chances.
#[derive(Clone, Debug)]
pub enum Tally {
    /// The chance of each total, for a roll that is set against nothing.
    Totals(Spread),
    /// Each outcome, with its chance from 0 to 1.
    Outcomes { heading: Remark, chances: Vec<(Outcome, f64)> },
}
