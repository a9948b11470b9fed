//! How a post shows that something in it has since been undone or corrected.

use crate::rules::model::fact::Validity;

/// What follows the words. It is empty for those that stand.
pub fn validity_mark(validity: Validity) -> &'static str {
    match validity {
        Validity::Stands | Validity::Superseded => "",
        Validity::Undone => " **(undone)**",
        Validity::Corrected => " **(corrected)**",
    }
}

/// `~~hits~~ **(undone)**`
pub fn struck_out(text: &str, validity: Validity) -> String {
    format!("~~{text}~~{}", validity_mark(validity))
}

/// Discord's strike-out does not nest, so a line that has a dropped die is left as it is.
pub fn each_line_struck_out(text: &str) -> String {
    let mut lines = Vec::new();
    for line in text.lines() {
        let is_left = line.is_empty() || line.starts_with('>') || line.contains("~~");
        lines.push(if is_left { line.to_owned() } else { format!("~~{line}~~") });
    }
    lines.join("\n")
}
