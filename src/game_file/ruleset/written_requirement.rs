//! A condition as a game file has it.

use crate::rules::model::formula::Quantity;
use crate::rules::model::requirement::Requirement;

/// A condition of the file's, with its text to show.
pub struct WrittenRequirement {
    pub text: String,
    pub requirement: Requirement,
}

/// The quantities that a condition looks up, if there is one.
pub fn quantities_in(written: &Option<WrittenRequirement>) -> Vec<Quantity> {
    written.as_ref().map(|written| written.requirement.quantities()).unwrap_or_default()
}

pub fn count_formulas_in(written: &Option<WrittenRequirement>) -> usize {
    fn count(requirement: &Requirement) -> usize {
        match requirement {
            Requirement::Compare(_) => 2,
            Requirement::Not(inner) => count(inner),
            Requirement::All(parts) | Requirement::Any(parts) => parts.iter().map(count).sum(),
            _ => 0,
        }
    }
    written.as_ref().map_or(0, |written| count(&written.requirement))
}
