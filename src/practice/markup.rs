//! Discord's markup, as a terminal can show it.

use std::collections::HashSet;

use super::stand_in::snowflake::unix_second_of;
use super::stand_in::{BotMessage, World};

/// A line of a message, with its times and links in words that are the same on every run.
pub fn in_words(line: &str, message: &BotMessage, world: &World) -> String {
    let line = replace_between(line, "<t:", '>', |time| time_in_words(time, message));
    replace_between(&line, "(https://discord.com/channels/", ')', |path| link_in_words(path, world))
}

/// Replaces each stretch from `open` to `close`, where `reword` has words for what is inside.
fn replace_between(
    line: &str,
    open: &str,
    close: char,
    reword: impl Fn(&str) -> Option<String>,
) -> String {
    let mut parts = line.split(open);
    let mut replaced = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some((inside, rest)) = part.split_once(close)
            && let Some(words) = reword(inside)
        {
            replaced += &format!("{words}{rest}");
        } else {
            replaced += &format!("{open}{part}");
        }
    }
    replaced
}

/// `time` is `SECONDS:STYLE`. A relative one is told from when the message was last written.
fn time_in_words(time: &str, message: &BotMessage) -> Option<String> {
    let (unix_second, style) = time.split_once(':')?;
    if style != "R" {
        return Some("‹local time›".to_owned());
    }
    let unix_second: i64 = unix_second.parse().ok()?;
    Some(relative_time(unix_second - unix_second_of(message.written)))
}

fn relative_time(seconds_ahead: i64) -> String {
    let (unit_seconds, unit) = match seconds_ahead.abs() {
        ..3000 => (60, "min"),
        3000..170_000 => (3600, "h"),
        _ => (86_400, "days"),
    };
    let rounded = (seconds_ahead.abs() + unit_seconds / 2) / unit_seconds;
    if rounded == 0 {
        "now".to_owned()
    } else if seconds_ahead < 0 {
        format!("{rounded} {unit} ago")
    } else {
        format!("in {rounded} {unit}")
    }
}

/// Names the linked message by its footer, which has the number of its post.
fn link_in_words(path: &str, world: &World) -> Option<String> {
    let message_id = path.rsplit('/').next()?.parse().ok()?;
    let last_embed = world.message(message_id).and_then(|message| message.embeds().last());
    let footer = last_embed.and_then(|embed| embed["footer"]["text"].as_str());
    Some(format!("(→ {})", footer.unwrap_or("a message")))
}

/// A Markdown mark, and the ANSI codes that turn its style on and off.
struct TerminalStyle {
    mark: &'static str,
    on: u8,
    off: u8,
}

/// The few marks that the bot uses.
const STYLES: [TerminalStyle; 4] = [
    TerminalStyle { mark: "**", on: 1, off: 22 },
    TerminalStyle { mark: "~~", on: 9, off: 29 },
    TerminalStyle { mark: "__", on: 4, off: 24 },
    TerminalStyle { mark: "`", on: 36, off: 39 },
];
const ALL_STYLES_OFF: u8 = 0;

/// A line with its Markdown as ANSI styles, and with no control character of its own.
pub fn in_terminal_styles(line: &str) -> String {
    let mut styled = String::new();
    let mut open_marks = HashSet::new();
    let mut rest = line;
    while !rest.is_empty() {
        if let Some(style) = STYLES.iter().find(|style| rest.starts_with(style.mark)) {
            if open_marks.remove(style.mark) {
                styled += &ansi(style.off);
            } else {
                open_marks.insert(style.mark);
                styled += &ansi(style.on);
            }
            rest = &rest[style.mark.len()..];
            continue;
        }

        let mut unescaped = rest.strip_prefix('\\').unwrap_or(rest).chars();
        if let Some(character) = unescaped.next()
            && !character.is_control()
        {
            styled.push(character);
        }
        rest = unescaped.as_str();
    }
    styled + &ansi(ALL_STYLES_OFF)
}

fn ansi(code: u8) -> String {
    format!("\x1b[{code}m")
}
