//! What the Discord layer itself says to users. The commands' descriptions are on the commands.

use crate::table::Alert;

// Refusals

pub const NOT_IN_A_SERVER: &str = "Crossroads works in a server's channels and threads, not here.";
pub const TOO_MANY_COMMANDS: &str = "That is too many commands at once. Wait ten seconds.";
pub const DAMAGED_TABLE: &str = "What I have stored for this channel is damaged. Someone with Manage Server can clear it with `/gm reset`, which keeps the log.";
pub const INTERNAL_ERROR: &str = "Something went wrong on my side, and nothing was changed. Try again; if it goes on, tell the bot's host.";
pub const UNREADABLE_INTERACTION: &str = "I couldn't read what Discord sent me, so nothing was changed. Try again; if it goes on, tell the bot's host.";
pub const UNREADABLE_COMMAND: &str =
    "I couldn't read that command. Reload Discord to get the current ones, and try again.";
pub const UNKNOWN_BUTTON: &str =
    "I don't know that button. `/conflict status` has buttons for what is owed now.";
pub const BLANK_FORM: &str = "That form was blank, so nothing has been posted or changed.";

// Private notes

pub const POST_FOLLOWS: &str = "Done. It follows in the channel.";
pub const FORM_REMAINS: &str = "There is one thing left to fill in.";

pub fn cannot_post_summaries(advice: &str) -> String {
    format!("**I cannot post the turn summaries here yet.** {advice}")
}

pub fn not_a_member(invite_link: &str) -> String {
    format!(
        "**This server has my commands, but I am not a member of it,** so I cannot post turn summaries or pings. Someone with Manage Server can invite me: {invite_link}"
    )
}

// Why a channel's posts are held up

pub const RATE_LIMITED: &str = "Discord has asked me to slow down.";
pub const NO_ANSWER: &str = "Discord is not answering me.";
pub const THREAD_CLOSED: &str = "This thread is locked or archived, and needs reopening.";
pub const NOT_IN_THE_THREAD: &str =
    "This is a private thread. To bring me in, mention me in a message here.";
pub const MISSING_PERMISSIONS: &str =
    "I need View Channel, Embed Links, and Send Messages (in a thread, Send Messages in Threads).";

// Notes on a message that Discord refused in its first form

pub const PICTURE_REFUSED: &str = "-# Discord refused this character's picture. Their owner can give another with `/character edit`.";
pub const EXTRAS_REFUSED: &str = "-# Discord refused this message, so here it is without its files, pings and buttons. `/todo` shows what you owe.";

// Labels

pub const OPEN_FORM_BUTTON: &str = "Continue";
pub const NAME_FIELD: &str = "Name";
pub const CHART_DESCRIPTION: &str = "A bar chart of the chances above.";

// Pings, each of which follows the mentions of those whom it is for

/// In the order in which their lines appear.
pub const ALERTS: [(Alert, &str); 7] = [
    (Alert::Hurt, "your character is hurt"),
    (Alert::Fallen, "your character is Out of Action"),
    (Alert::Dead, "your character is dead"),
    (Alert::Over, "the conflict is over"),
    (Alert::Awaited, "play is waiting for you"),
    (Alert::Asked, "this is for you"),
    (Alert::Missed, "I will not wait for you again until you play, or say `/away back:True`"),
];
pub const YOUR_TURN: &str = "your turn";

pub fn news_for_a_crowd(unmentioned: usize) -> String {
    if unmentioned == 0 {
        "there is news for you".to_owned()
    } else {
        format!("there is news for you and {unmentioned} more")
    }
}
