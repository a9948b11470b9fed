//! The log as a file. `docs/files.md` describes the JSON, whose keys must keep their meaning.

use jiff::Timestamp;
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
    pub fn write(&self, format: LogFormat) -> serde_json::Result<Vec<u8>> {
        match format {
            LogFormat::Markdown => Ok(self.markdown().into_bytes()),
            LogFormat::Json => serde_json::to_vec_pretty(&self.json()),
        }
    }

    fn markdown(&self) -> String {
        let mut page = format!("# {}\n\nTimes are in UTC.\n", self.title);
        let (mut round, mut post) = (0, None);
        for &(ref logged, audience) in &self.entries {
            let now = logged.stamp.during.map_or(0, |(_, round)| round);
            if std::mem::replace(&mut round, now) != now && now > 0 {
                page += &format!("\n## Round {now}\n");
            }
            if post.replace((logged.stamp.at, logged.message))
                != Some((logged.stamp.at, logged.message))
            {
                let when = moment(logged.stamp.at);
                page += &link(self.server, logged).map_or_else(
                    || format!("\n*{when}*\n"),
                    |link| format!("\n*[{when}]({link})*\n"),
                );
            }
            let marks: String = marks(logged, audience).map(|mark| format!("({mark}) ")).collect();
            let text = format!(
                "{marks}{}",
                outside_discord(&report::fact(audience.entry(&logged.entry), Detail::Full))
            );
            // Plain Markdown runs lines together, and carries a quotation on to the next.
            let lines: Vec<&str> = text.lines().collect();
            for run in lines.chunk_by(|a, b| a.starts_with('>') == b.starts_with('>')) {
                page += &format!("\n{}\n", run.join("  \n"));
            }
        }
        page
    }

    fn json(&self) -> Value {
        json!({
            "format": "crossroads-log",
            "version": VERSION,
            "conflict": self.conflict.as_ref().map(|it| json!({ "name": it.name, "system": it.system })),
            "entries": self.entries.iter().map(|(logged, audience)| entry(self.server, logged, *audience)).collect::<Vec<_>>(),
        })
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
