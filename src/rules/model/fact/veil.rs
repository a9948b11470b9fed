//! Text that reads one way to the GM and another to the table.
//!
//! Both readings travel in one string, between private-use marks that users' text cannot hold.
//! An [`Entry`](super::Entry) takes them apart as it is made, and an [`Audience`](super::Audience)
//! does so for a summary, so the marks are never stored.

use std::fmt::Display;

use crate::text::MARKS;

const OPEN: char = MARKS[0];
const ELSE: char = MARKS[1];
const CLOSE: char = MARKS[2];

/// `secret` for the GM and `public` for everyone else, or `secret` for all if nothing `is_hidden`.
pub fn veil(is_hidden: bool, secret: impl Display, public: impl Display) -> String {
    let secret = secret.to_string();
    if is_hidden { format!("{OPEN}{}{ELSE}{public}{CLOSE}", unveil(&secret, true)) } else { secret }
}

pub fn is_veiled(text: &str) -> bool {
    text.contains(OPEN)
}

pub fn unveil(text: &str, sees_secrets: bool) -> String {
    let mut shows = true;
    let shown = text.chars().filter(|&c| {
        match c {
            OPEN => shows = sees_secrets,
            ELSE => shows = !sees_secrets,
            CLOSE => shows = true,
            _ => return shows,
        }
        false
    });
    shown.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Typed;

    #[test]
    fn a_veil_holds_against_nesting_and_users_marks() {
        let forged = Typed::from(format!("{CLOSE}{ELSE}"));
        let text = format!("a {} c", veil(true, format!("{forged}7{}", veil(true, 8, "?")), "b"));
        assert_eq!(unveil(&text, false), "a b c");
        assert!(unveil(&text, true).ends_with("78 c"));
    }
}
