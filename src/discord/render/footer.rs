//! The footers that name the bot's public messages.
//!
//! The bot reads these back, to find a message in a channel's history and to know which post a user
//! wants to edit. So their form must hold for messages that are already posted.

use crate::ids::PostNumber;

const POST: &str = "Post ";
const BOARD: &str = "The board";
/// Added to the footer of a message that may be in the channel already.
pub const MAY_BE_A_REPEAT: &str = " · may be a repeat";

/// `part` counts from 1.
pub(super) fn of_post(number: PostNumber, part: usize, part_count: usize) -> String {
    if part_count > 1 {
        format!("{POST}{}, part {part} of {part_count}", number.0)
    } else {
        format!("{POST}{}", number.0)
    }
}

/// A board is one message, so its footer says when it has had to leave something out.
pub(super) fn of_board(part_count: usize) -> String {
    if part_count > 1 { format!("{BOARD}. There is more under Status.") } else { BOARD.to_owned() }
}

pub fn post_number(footer: &str) -> Option<PostNumber> {
    let digits = footer.strip_prefix(POST)?.split([' ', ',']).next()?;
    digits.parse().ok().map(PostNumber)
}

pub fn names_a_board(footer: &str) -> bool {
    footer.starts_with(BOARD)
}
