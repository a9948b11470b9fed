//! The log as a Markdown or JSON file. `docs/files.md` describes the JSON, whose keys must keep
//! their meaning.

use std::io::{self, Cursor, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::discord_markup::{in_utc, paragraphs, without_discord_tags};
use super::post::Attachment;
use crate::ids::{ServerId, UserId};
use crate::report;
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::post::PostText;
use crate::rules::model::fact::{Audience, Validity};
use crate::rules::model::spec::Detail;
use crate::store::{LoggedEntry, PastConflict};
use crate::table::error::Result;

const JSON_VERSION: u32 = 1;

pub struct Transcript {
    /// In Markdown.
    pub title: String,
    pub server: ServerId,
    pub conflict: Option<PastConflict>,
    /// Oldest first, each with the audience to which it is told.
    pub entries: Vec<(LoggedEntry, Audience)>,
}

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

impl Transcript {
    /// `None` if it is more than Discord lets a file be. The writing stops as soon as it is.
    pub fn write(&self, format: LogFormat) -> Option<Vec<u8>> {
        // A slice cannot grow, so writing past its end fails.
        let mut file = Cursor::new(vec![0; Attachment::MOST_BYTES].into_boxed_slice());
        match format {
            LogFormat::Markdown => self.write_markdown(&mut file).ok()?,
            LogFormat::Json => serde_json::to_writer_pretty(&mut file, &self.as_json()).ok()?,
        }
        let length = usize::try_from(file.position()).ok()?;
        Some(file.get_ref().get(..length)?.to_vec())
    }

    fn write_markdown(&self, file: &mut impl Write) -> io::Result<()> {
        writeln!(file, "{}", markdown(PostText::TranscriptOpening(Markdown(self.title.clone()))))?;

        let mut previous: Option<&LoggedEntry> = None;
        for (logged, audience) in &self.entries {
            let round = round_of(logged).unwrap_or(0);
            if round > 0 && previous.and_then(round_of) != Some(round) {
                writeln!(file, "\n{}", markdown(PostText::TranscriptRound(round)))?;
            }
            if !previous.is_some_and(|previous| were_posted_together(previous, logged)) {
                let time = in_utc(logged.stamp.at);
                match link_to(self.server, logged) {
                    Some(link) => writeln!(file, "\n*[{time}]({link})*")?,
                    None => writeln!(file, "\n*{time}*")?,
                }
            }

            // Two spaces keep plain Markdown from running lines together.
            let text = without_discord_tags(&marked_text(logged, *audience));
            for paragraph in paragraphs(&text, "  \n") {
                writeln!(file, "\n{paragraph}")?;
            }
            previous = Some(logged);
        }
        Ok(())
    }

    fn as_json(&self) -> JsonLog<'_> {
        let conflict = self.conflict.as_ref();
        JsonLog {
            conflict: conflict
                .map(|conflict| json!({ "name": conflict.name, "system": conflict.system })),
            entries: JsonEntries(self),
            format: "crossroads-log",
            version: JSON_VERSION,
        }
    }
}

#[derive(Serialize)]
struct JsonLog<'a> {
    conflict: Option<Value>,
    entries: JsonEntries<'a>,
    format: &'static str,
    version: u32,
}

/// Writes entries one at a time, since a tree of JSON takes ten times the memory of its text.
struct JsonEntries<'a>(&'a Transcript);

impl Serialize for JsonEntries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(Transcript { server, entries, .. }) = self;
        let values =
            entries.iter().map(|(logged, audience)| entry_as_json(*server, logged, *audience));
        serializer.collect_seq(values)
    }
}

pub fn entry_as_json(server: ServerId, logged: &LoggedEntry, audience: Audience) -> Value {
    let LoggedEntry { number, stamp, validity, entry, .. } = logged;
    let user = if stamp.user == UserId::ERASED { None } else { Some(stamp.user.0.to_string()) };
    let roll = audience.roll_of(entry).map(|roll| {
        json!({
            "number": roll.number,
            "dice": roll.faces,
            "totals": roll.totals,
            "outcomes": roll.outcomes,
        })
    });
    json!({
        "number": number,
        "at": stamp.at,
        "round": round_of(logged),
        "user": user,
        "character": entry.character,
        "text": report::fact(audience.view_entry(entry), Detail::Full),
        "roll": roll,
        "undone": *validity == Validity::Undone,
        "gm_change": entry.is_a_ruling,
        "secret": entry.is_secret(),
        "link": link_to(server, logged),
    })
}

/// An entry in full, after its marks: `(**undone**) Roll #3 · …`
pub fn marked_text(logged: &LoggedEntry, audience: Audience) -> String {
    let marks: String = marks(logged, audience).map(|mark| format!("({mark}) ")).collect();
    marks + &report::fact(audience.view_entry(&logged.entry), Detail::Full)
}

/// What a reader should know about an entry besides what it says, in Markdown.
pub fn marks(logged: &LoggedEntry, audience: Audience) -> impl Iterator<Item = String> {
    let mut marks = Vec::new();
    match logged.validity {
        Validity::Stands => {}
        Validity::Undone => marks.push(PostText::UndoneMark),
        Validity::Corrected => marks.push(PostText::CorrectedMark),
        Validity::Superseded => marks.push(PostText::SupersededMark),
    }
    if logged.entry.is_a_ruling {
        marks.push(PostText::RulingMark);
    }
    if audience.is_in_on(&logged.entry) {
        marks.push(PostText::SecretMark);
    }
    marks.into_iter().map(markdown)
}

fn round_of(logged: &LoggedEntry) -> Option<u32> {
    logged.stamp.during.map(|(_, round)| round)
}

fn were_posted_together(first: &LoggedEntry, second: &LoggedEntry) -> bool {
    first.stamp.at == second.stamp.at && first.message == second.message
}

fn link_to(server: ServerId, logged: &LoggedEntry) -> Option<String> {
    Some(logged.stamp.channel.link(server, logged.message?))
}
