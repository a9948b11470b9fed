//! The apostrophe that keeps a spreadsheet from taking text for a formula, a number or a date.

pub fn guarded(text: String) -> String {
    if needs_a_guard(&text) { format!("'{text}") } else { text }
}

/// Takes off only what [`guarded`] would have put on, so `'tis` keeps its apostrophe.
pub fn unguarded(text: &str) -> &str {
    match text.strip_prefix('\'') {
        Some(rest) if needs_a_guard(rest) => rest,
        _ => text,
    }
}

/// Text that looks guarded already needs another guard, or it would come back without its own.
fn needs_a_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    let is_like_a_formula = bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_like_a_number = bare.starts_with(|letter: char| letter.is_ascii_digit())
        && !bare.contains(char::is_alphabetic);
    is_like_a_formula || is_like_a_number
}
