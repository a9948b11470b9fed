//! Discord's times and links in words that are the same on every run.

use super::stand_in::world::second_of;
use super::stand_in::{Message, World};

impl World {
    /// Times are told from when the message was last written.
    pub fn in_words(&self, line: &str, message: &Message) -> String {
        let time = |inside: &str| match inside.split_once(':')? {
            (at, "R") => Some(relative(at.parse::<i64>().ok()? - second_of(message.written))),
            _ => Some("‹local time›".to_owned()),
        };
        let post = |path: &str| {
            let target = self.message(path.rsplit('/').next()?.parse().ok()?);
            let footer = target.and_then(|it| it.embeds().last()?["footer"]["text"].as_str());
            Some(format!("(→ {})", footer.unwrap_or("a message")))
        };
        replace(&replace(line, "<t:", '>', time), "(https://discord.com/channels/", ')', post)
    }
}

fn replace(line: &str, open: &str, close: char, with: impl Fn(&str) -> Option<String>) -> String {
    let mut parts = line.split(open);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| {
        let told = part.split_once(close).and_then(|(inside, rest)| Some(with(inside)? + rest));
        done + &told.unwrap_or_else(|| format!("{open}{part}"))
    })
}

fn relative(seconds: i64) -> String {
    let (unit, name) = match seconds.abs() {
        ..3000 => (60, "min"),
        3000..170_000 => (3600, "h"),
        _ => (86_400, "days"),
    };
    match (seconds.abs() + unit / 2) / unit {
        0 => "now".to_owned(),
        count if seconds < 0 => format!("{count} {name} ago"),
        count => format!("in {count} {name}"),
    }
}
