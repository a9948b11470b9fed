//! The log as a file. `docs/files.md` describes the JSON, whose keys must keep their meaning.

use std::io::{self, Cursor, Write};

use jiff::Timestamp;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::store::{Logged, PastConflict};
use crate::table::prelude::*;

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug)]
pub enum LogFormat {
    Markdown,
    Json,
}

impl LogFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Json => "json",
        }
    }
}

pub struct Transcript {
    pub title: String,
    pub server: ServerId,
    pub conflict: Option<PastConflict>,
    /// Oldest first, each with whose reading of it is wanted.
    pub entries: Vec<(Logged, Audience)>,
}

pub fn marks(logged: &Logged, audience: Audience) -> impl Iterator<Item = String> {
    let marks = [
        (logged.validity == Validity::Undone, "**undone**"),
        (logged.validity == Validity::Corrected, "**corrected**"),
        (logged.entry.is_a_ruling, "**GM change**"),
        (audience.is_in_on(&logged.entry), "**secret**"),
    ];
    marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark.to_owned())
}

impl Transcript {
    /// `None` if it is more than Discord lets a file be. The writing stops as soon as it is.
    pub fn write(&self, format: LogFormat) -> Option<Vec<u8>> {
        let mut file = Cursor::new(vec![0; Attachment::MOST_BYTES].into_boxed_slice());
        match format {
            LogFormat::Markdown => self.markdown(&mut file).ok()?,
            LogFormat::Json => serde_json::to_writer_pretty(&mut file, &self.json()).ok()?,
        }
        let length = usize::try_from(file.position()).ok()?;
        Some(file.get_ref().get(..length)?.to_vec())
    }

    fn markdown(&self, page: &mut impl Write) -> io::Result<()> {
        writeln!(page, "# {}\n\nTimes are in UTC.", self.title)?;
        let (mut round, mut post) = (0, None);
        for &(ref logged, audience) in &self.entries {
            let now = logged.stamp.during.map_or(0, |(_, round)| round);
            if std::mem::replace(&mut round, now) != now && now > 0 {
                writeln!(page, "\n## Round {now}")?;
            }
            if post.replace((logged.stamp.at, logged.message))
                != Some((logged.stamp.at, logged.message))
            {
                let when = moment(logged.stamp.at);
                match link(self.server, logged) {
                    Some(link) => writeln!(page, "\n*[{when}]({link})*")?,
                    None => writeln!(page, "\n*{when}*")?,
                }
            }
            let marks: String = marks(logged, audience).map(|mark| format!("({mark}) ")).collect();
            let text = format!(
                "{marks}{}",
                outside_discord(&report::fact(audience.entry(&logged.entry), Detail::Full))
            );
            // Plain Markdown runs lines together, and carries a quotation on to the next.
            let lines: Vec<&str> = text.lines().collect();
            for run in lines.chunk_by(|a, b| a.starts_with('>') == b.starts_with('>')) {
                writeln!(page, "\n{}", run.join("  \n"))?;
            }
        }
        Ok(())
    }

    fn json(&self) -> JsonLog<'_> {
        let named = |it: &PastConflict| json!({ "name": it.name, "system": it.system });
        JsonLog {
            conflict: self.conflict.as_ref().map(named),
            entries: Entries(self),
            format: "crossroads-log",
            version: VERSION,
        }
    }
}

#[derive(Serialize)]
struct JsonLog<'a> {
    conflict: Option<Value>,
    entries: Entries<'a>,
    format: &'static str,
    version: u32,
}

/// Written one at a time, since a tree of JSON takes ten times the memory of its text.
struct Entries<'a>(&'a Transcript);

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Transcript { server, entries, .. } = self.0;
        serializer.collect_seq(entries.iter().map(|(logged, to)| entry(*server, logged, *to)))
    }
}

fn link(server: ServerId, logged: &Logged) -> Option<String> {
    Some(logged.stamp.channel.link(server, logged.message?))
}

pub fn entry(server: ServerId, logged: &Logged, audience: Audience) -> Value {
    let Logged { number, stamp, validity, entry, .. } = logged;
    let roll = audience.roll_of(entry).map(|roll| json!({ "number": roll.number, "dice": roll.faces, "totals": roll.totals, "outcomes": roll.outcomes }));
    json!({
        "number": number,
        "at": stamp.at,
        "round": stamp.during.map(|(_, round)| round),
        "user": (stamp.user != UserId::default()).then(|| stamp.user.0.to_string()),
        "character": entry.character,
        "text": report::fact(audience.entry(entry), Detail::Full),
        "roll": roll,
        "undone": *validity == Validity::Undone,
        "gm_change": entry.is_a_ruling,
        "secret": entry.is_secret(),
        "link": link(server, logged),
    })
}

fn moment(at: Timestamp) -> String {
    at.strftime("%Y-%m-%d %H:%M").to_string()
}

/// Rewrites the mentions and times that only Discord can show. A user's own `<` is escaped.
pub fn outside_discord(text: &str) -> String {
    let mut parts = text.split('<');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let tag = part.split_once('>').filter(|_| !plain.ends_with('\\'));
        let rewritten = tag.and_then(|(tag, rest)| {
            let shown = match (tag.strip_prefix('@').map(str::parse::<u64>), tag.strip_prefix("t:"))
            {
                (Some(Ok(user)), _) => {
                    format!("[@{:04}](https://discord.com/users/{user})", user % 10_000)
                }
                (_, Some(time)) => {
                    moment(Timestamp::from_second(time.split(':').next()?.parse().ok()?).ok()?)
                }
                _ => return None,
            };
            Some(shown + rest)
        });
        plain += &rewritten.unwrap_or_else(|| format!("<{part}"));
    }
    plain
}
