//! How a post shows that something in it has since been undone or corrected.

use crate::rules::model::fact::Validity;

/// What follows the words. It is empty for those that stand.
pub fn validity_mark(validity: Validity) -> &'static str {
    match validity {
        Validity::Stands => "",
        Validity::Undone => " **(undone)**",
        Validity::Corrected => " **(corrected)**",
    }
}

/// `~~hits~~ **(undone)**`
pub fn struck_out(text: &str, validity: Validity) -> String {
    format!("~~{text}~~{}", validity_mark(validity))
}
