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

pub enum ScriptLine<'a> {
    Nothing,
    User(&'a str, UserAction<'a>),
    In(&'a str),
    Dice(Vec<u32>),
    Clock(SignedDuration),
    Permission { bit: u64, denied: bool },
    Mute(&'a str),
    Unmute(&'a str),
    Restart(SignedDuration),
    Board { delete: bool },
    Mention,
    Expect(&'a str),
}

pub enum UserAction<'a> {
    Command(&'a str),
    Complete(&'a str),
    Press {
        labels: Vec<&'a str>,
        skip: usize,
    },
    Submit(&'a str),
    /// On a new message with this text, posted by a proxy bot if it has a name; or else on a post.
    Menu {
        command: &'a str,
        text: Option<&'a str>,
        name: Option<&'a str>,
        skip: usize,
    },
    Has(&'a str),
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

fn is_one_name(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('/') && !text.contains(char::is_whitespace)
}

/// `Defend ^1`
fn further_up(text: &str) -> (&str, usize) {
    text.rsplit_once(" ^")
        .and_then(|(rest, skip)| Some((rest, skip.parse().ok()?)))
        .unwrap_or((text, 0))
}

fn time(text: &str) -> Result<SignedDuration, PracticeError> {
    let time =
        text.parse().and_then(|span: Span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    let time = time
        .ok()
        .filter(|time| (0..100 * 366 * 24).contains(&time.as_hours()) && time.is_positive());
    time.ok_or_else(|| {
        PracticeError::Usage("that takes a time to move forward, as in: clock 2 days".to_owned())
    })
}

impl<'a> ScriptLine<'a> {
    /// A line with no name at its start is sent as `last_user`.
    pub fn parse(line: &'a str, last_user: &'a str) -> Result<Self, PracticeError> {
        let usage = |what: &str| PracticeError::Usage(what.to_owned());
        let (word, rest) = first_word(line.trim());
        Ok(match word {
            _ if word.is_empty() || word.starts_with('#') => Self::Nothing,
            "in" if !rest.is_empty() => Self::In(rest),
            "restart" if rest.is_empty() => Self::Restart(SignedDuration::ZERO),
            "mention" if rest.is_empty() => Self::Mention,
            "mute" if is_one_name(rest) => Self::Mute(rest),
            "unmute" if is_one_name(rest) => Self::Unmute(rest),
            "expect" => Self::Expect(rest),
            "dice" => {
                let times = if rest.ends_with("...") { 1000 } else { 1 };
                let faces = rest
                    .trim_end_matches('.')
                    .split([' ', ','])
                    .filter(|face| !face.is_empty())
                    .map(str::parse);
                Self::Dice(
                    faces
                        .collect::<Result<Vec<u32>, _>>()
                        .map_err(|_| usage("dice takes faces, as in: dice 6 5 4"))?
                        .repeat(times),
                )
            }
            "clock" => Self::Clock(time(rest)?),
            "restart" => Self::Restart(time(rest)?),
            "board" if ["", "delete"].contains(&rest) => Self::Board { delete: !rest.is_empty() },
            "deny" | "allow" => {
                let known = PERMISSIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(rest));
                let names = || {
                    usage(&format!(
                        "{word} takes one of: {}",
                        PERMISSIONS.map(|(name, _)| name).join(", ")
                    ))
                };
                Self::Permission { bit: known.ok_or_else(names)?.1, denied: word == "deny" }
            }
            _ => match (UserAction::parse(line.trim()), UserAction::parse(rest)) {
                (Some(act), _) => Self::User(last_user, act),
                (_, Some(act)) => Self::User(word, act),
                _ => return Err(usage(&format!("that is not a line I know. These are:\n{USAGE}"))),
            },
        })
    }
}

impl<'a> UserAction<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        Some(match first_word(line) {
            _ if line.starts_with('/') => Self::Command(line),
            (_, "") => return None,
            ("complete", rest) => Self::Complete(rest),
            ("submit", rest) => Self::Submit(rest),
            ("has", rest) => Self::Has(rest),
            ("press", rest) => {
                let (labels, skip) = further_up(rest);
                Self::Press { labels: labels.split(" | ").map(str::trim).collect(), skip }
            }
            ("menu", rest) => {
                let (rest, skip) = further_up(rest);
                let mut parts = rest.split(" | ").map(str::trim);
                Self::Menu { command: parts.next()?, text: parts.next(), name: parts.next(), skip }
            }
            _ => return None,
        })
    }
}
