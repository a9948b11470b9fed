//! The lines that a script or the prompt takes.

use jiff::{SignedDuration, Span, SpanRelativeTo};

use super::PracticeError;
use super::stand_in::permissions;

pub const USAGE: &str = "\
ann /roll dice:3d6 a1      Ann sends a command. Any name will do; admin has Manage Server.
ann press Defend           The newest button or menu entry with that label. A | B picks two.
ann press Defend ^1        The same label, one message further up.
ann submit I bow.          Fills in the form that Ann has open.
ann menu Use as my post | I bow.   Ann posts that, and uses the message command on it.
ann menu Edit post         Uses it on the newest post with prose. Edit post ^1 is the one before.
ann complete /help topic:  Shows the suggestions for the last option.
ann has Storytellers       Gives Ann a role.
in general/ambush          Moves to a channel, or to a thread in it. general/!plot is private.
mention                    Mentions the bot, which brings it into a private thread.
dice 6 5 4                 Loads the next dice. With ... at the end, they repeat.
clock 2 days               Lets time pass, and deadlines fall.
board                      Shows the pinned board. board delete deletes it.
deny Embed Links           Takes a permission from the bot here. allow gives it back.
mute ann                   Ann can send no command, but can still press buttons. unmute ann undoes it.
restart                    Stops the bot without warning, and starts it again. restart 45 days waits first.
expect Decorum             Ends a script unless the last step said this.";

const PERMISSIONS: [(&str, u64); 7] = [
    ("View Channel", permissions::VIEW_CHANNEL),
    ("Send Messages", permissions::SEND_MESSAGES),
    ("Embed Links", permissions::EMBED_LINKS),
    ("Attach Files", permissions::ATTACH_FILES),
    ("Read Message History", permissions::READ_MESSAGE_HISTORY),
    ("Send Messages in Threads", permissions::SEND_MESSAGES_IN_THREADS),
    ("Pin Messages", permissions::PIN_MESSAGES),
];

/// How many times `dice 6 5 ...` gives its faces.
const DICE_REPEATS: usize = 1000;
const HOURS_IN_A_CENTURY: i64 = 100 * 366 * 24;

/// One line, parsed. [`USAGE`] says what each kind does.
pub enum ScriptLine<'a> {
    /// A blank line or a comment.
    Nothing,
    User {
        name: &'a str,
        action: UserAction<'a>,
    },
    In {
        channel: &'a str,
    },
    Dice {
        faces: Vec<u32>,
    },
    Clock(SignedDuration),
    Deny {
        permission: u64,
    },
    Allow {
        permission: u64,
    },
    Mute {
        user: &'a str,
    },
    Unmute {
        user: &'a str,
    },
    Restart {
        downtime: SignedDuration,
    },
    ShowBoard,
    DeleteBoard,
    Mention,
    Expect {
        words: &'a str,
    },
}

/// What follows a user's name. `skip` is how many newer messages to pass over.
pub enum UserAction<'a> {
    Command(&'a str),
    Complete(&'a str),
    Press {
        labels: Vec<&'a str>,
        skip: usize,
    },
    Submit(&'a str),
    /// A message command, on a message that the user posts, or that a proxy bot posts for them.
    MenuOnNewMessage {
        command: &'a str,
        text: &'a str,
        proxy_name: Option<&'a str>,
    },
    /// A message command, on one of the bot's posts.
    MenuOnPost {
        command: &'a str,
        skip: usize,
    },
    HasRole(&'a str),
}

impl<'a> ScriptLine<'a> {
    /// A line with no name at its start is sent as `last_user`.
    pub fn parse(line: &'a str, last_user: &'a str) -> Result<Self, PracticeError> {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            return Ok(Self::Nothing);
        }

        let (word, rest) = split_first_word(line);
        Ok(match word {
            "in" if !rest.is_empty() => Self::In { channel: rest },
            "dice" => Self::Dice { faces: parse_faces(rest)? },
            "clock" => Self::Clock(parse_duration(rest)?),
            "deny" => Self::Deny { permission: parse_permission(word, rest)? },
            "allow" => Self::Allow { permission: parse_permission(word, rest)? },
            "mute" if is_one_name(rest) => Self::Mute { user: rest },
            "unmute" if is_one_name(rest) => Self::Unmute { user: rest },
            "restart" if rest.is_empty() => Self::Restart { downtime: SignedDuration::ZERO },
            "restart" => Self::Restart { downtime: parse_duration(rest)? },
            "board" if rest.is_empty() => Self::ShowBoard,
            "board" if rest == "delete" => Self::DeleteBoard,
            "mention" if rest.is_empty() => Self::Mention,
            "expect" => Self::Expect { words: rest },
            _ => Self::parse_user_line(line, last_user)?,
        })
    }

    fn parse_user_line(line: &'a str, last_user: &'a str) -> Result<Self, PracticeError> {
        if let Some(action) = UserAction::parse(line) {
            return Ok(Self::User { name: last_user, action });
        }
        let (name, rest) = split_first_word(line);
        if let Some(action) = UserAction::parse(rest) {
            return Ok(Self::User { name, action });
        }
        Err(PracticeError::usage(format!("that is not a line I know. These are:\n{USAGE}")))
    }
}

impl<'a> UserAction<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        if text.starts_with('/') {
            return Some(Self::Command(text));
        }
        let (verb, rest) = split_first_word(text);
        if rest.is_empty() {
            return None;
        }
        match verb {
            "complete" => Some(Self::Complete(rest)),
            "submit" => Some(Self::Submit(rest)),
            "has" => Some(Self::HasRole(rest)),
            "press" => {
                let (labels, skip) = split_off_skip(rest);
                Some(Self::Press { labels: split_at_bars(labels).collect(), skip })
            }
            "menu" => Self::parse_menu(rest),
            _ => None,
        }
    }

    fn parse_menu(text: &'a str) -> Option<Self> {
        let (text, skip) = split_off_skip(text);
        let mut parts = split_at_bars(text);
        let command = parts.next()?;
        Some(match parts.next() {
            Some(text) => Self::MenuOnNewMessage { command, text, proxy_name: parts.next() },
            None => Self::MenuOnPost { command, skip },
        })
    }
}

fn split_first_word(text: &str) -> (&str, &str) {
    match text.split_once(char::is_whitespace) {
        Some((word, rest)) => (word, rest.trim()),
        None => (text, ""),
    }
}

fn split_at_bars(text: &str) -> impl Iterator<Item = &str> {
    text.split(" | ").map(str::trim)
}

/// `Defend ^1` is `Defend`, with one message to skip.
fn split_off_skip(text: &str) -> (&str, usize) {
    if let Some((rest, number)) = text.rsplit_once(" ^")
        && let Ok(skip) = number.parse()
    {
        return (rest, skip);
    }
    (text, 0)
}

fn is_one_name(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('/') && !text.contains(char::is_whitespace)
}

fn parse_faces(text: &str) -> Result<Vec<u32>, PracticeError> {
    let words = text.trim_end_matches('.').split([' ', ',']).filter(|word| !word.is_empty());
    let Ok(faces) = words.map(str::parse).collect::<Result<Vec<u32>, _>>() else {
        return Err(PracticeError::usage("dice takes faces, as in: dice 6 5 4"));
    };
    Ok(if text.ends_with("...") { faces.repeat(DICE_REPEATS) } else { faces })
}

fn parse_duration(text: &str) -> Result<SignedDuration, PracticeError> {
    if let Ok(span) = text.parse::<Span>()
        && let Ok(duration) = span.to_duration(SpanRelativeTo::days_are_24_hours())
        && duration.is_positive()
        && duration.as_hours() < HOURS_IN_A_CENTURY
    {
        return Ok(duration);
    }
    Err(PracticeError::usage("that takes a time to move forward, as in: clock 2 days"))
}

fn parse_permission(verb: &str, typed: &str) -> Result<u64, PracticeError> {
    for (name, permission) in PERMISSIONS {
        if name.eq_ignore_ascii_case(typed) {
            return Ok(permission);
        }
    }
    let names = PERMISSIONS.map(|(name, _)| name).join(", ");
    Err(PracticeError::usage(format!("{verb} takes one of: {names}")))
}
