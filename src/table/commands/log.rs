//! `/log`: a page of a table's history, or a file of it.

use std::collections::BTreeSet;

use super::book::log_as_html;
use crate::ids::{LogNumber, ServerId};
use crate::report;
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::limit::Limit;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::action::Choice;
use crate::rules::model::fact::{Audience, Value};
use crate::rules::model::spec::Detail;
use crate::rules::model::state::State;
use crate::store::{FoundEntries, LogFilter, LoggedEntry, PastConflict};
use crate::table::error::Result;
use crate::table::input::press::Press;
use crate::table::open::campaign::whole_log;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::Button;
use crate::table::output::edition::Edition;
use crate::table::output::post::{Attachment, Post};
use crate::table::output::transcript::{LogFormat, Transcript, marks};
use crate::text::{Typed, pick, same_name};

const ENTRIES_ON_A_PAGE: u32 = 10;
/// A page is one message, so that the next can take its place.
const BYTES_ON_A_PAGE: usize = 3600;
const MOST_ENTRIES_IN_A_FILE: u32 = 10_000;

/// The options of `/log`.
#[derive(Clone, Debug, Default)]
pub struct LogRequest {
    pub character: Option<Typed>,
    pub round: Option<u32>,
    pub conflict: Option<Typed>,
    pub file: Option<LogFile>,
    /// Whether the file has secrets in it.
    pub edition: Edition,
}

/// The kind of file that is asked for.
#[derive(Clone, Copy, Debug)]
pub enum LogFile {
    Transcript(LogFormat),
    Book,
}

pub fn show_log(table: &mut OpenTable<'_>, request: LogRequest) -> Result<Reply> {
    let conflicts = table.tx.conflicts(table.caller.channel)?;
    let conflict = conflict_meant(&table.record.state, &conflicts, &request)?;

    let mut filter = LogFilter {
        conflict: conflict.map(|conflict| conflict.ticket),
        round: request.round,
        ..LogFilter::default()
    };
    if let Some(typed) = &request.character {
        filter.character = Some(character_in_the_log(table, &filter, typed)?);
    }

    let Some(file) = request.file else { return log_page(table, filter) };
    let entries = entries_for_a_file(table, &filter, request.edition)?;
    match file {
        LogFile::Book => log_as_html(table, conflict, entries, request.edition),
        LogFile::Transcript(format) => {
            let title = title_for(&filter, conflict);
            let server = table.caller.server;
            let transcript = Transcript { title, server, conflict: conflict.cloned(), entries };
            Ok(Reply::later(move || transcript_file(transcript, format, request.edition)))
        }
    }
}

/// A round or a file is always of one conflict or scene, which is the latest unless one is named.
fn conflict_meant<'a>(
    state: &State,
    conflicts: &'a [PastConflict],
    request: &LogRequest,
) -> Result<Option<&'a PastConflict>> {
    if let Some(typed) = &request.conflict {
        return find_conflict(conflicts, typed).map(Some);
    }
    if request.round.is_none() && request.file.is_none() {
        return Ok(None);
    }

    let latest_conflict = state.latest_conflict().ok().map(|conflict| conflict.ticket);
    let ticket = match state.chapter() {
        // A scene has no rounds.
        _ if request.round.is_some() => latest_conflict,
        Some((being_played, _name)) => Some(being_played),
        None if state.scene.is_none() => latest_conflict,
        None => None,
    };
    Ok(conflicts.iter().find(|conflict| Some(conflict.ticket) == ticket).or(conflicts.last()))
}

/// `3. The Toll`, since conflicts often share a name. Newest first.
pub fn conflict_choices(conflicts: &[PastConflict]) -> Vec<Choice> {
    let mut choices = Vec::new();
    for (index, conflict) in conflicts.iter().enumerate().rev() {
        choices.push(Choice::plain(&format!("{}. {}", index + 1, conflict.name.as_str())));
    }
    choices
}

/// By its whole name, by its number, or by the start of its name. Of namesakes, the newest wins.
fn find_conflict<'a>(conflicts: &'a [PastConflict], typed: &Typed) -> Result<&'a PastConflict> {
    let newest_called = |name: &Typed| {
        conflicts.iter().rfind(|conflict| same_name(conflict.name.as_str(), name.as_str()))
    };
    if let Some(conflict) = newest_called(typed).or_else(|| numbered_conflict(conflicts, typed)) {
        return Ok(conflict);
    }

    let newest_of_each_name = conflicts.iter().filter(|conflict| {
        newest_called(&conflict.name).is_some_and(|newest| newest.ticket == conflict.ticket)
    });
    Ok(pick("conflict here", typed, newest_of_each_name, |conflict| conflict.name.as_str())?)
}

/// `3`, `#3` or `3. The Toll`
fn numbered_conflict<'a>(conflicts: &'a [PastConflict], typed: &Typed) -> Option<&'a PastConflict> {
    let digits = typed.as_str().trim_start_matches('#').split('.').next()?;
    let number: usize = digits.parse().ok()?;
    conflicts.get(number.checked_sub(1)?)
}

fn character_in_the_log(
    table: &mut OpenTable<'_>,
    filter: &LogFilter,
    typed: &Typed,
) -> Result<Typed> {
    let filter = widened_to_the_campaign(table, filter.clone())?;
    let characters = table.tx.characters_in_log(table.caller.channel, &filter)?;
    let names: BTreeSet<String> = characters.into_iter().map(|(name, _identity)| name).collect();
    Ok(pick("character in this log", typed, names, String::as_str)?.into())
}

/// In a campaign the log is all of its tables', unless one conflict or scene is asked for.
fn widened_to_the_campaign(table: &mut OpenTable<'_>, filter: LogFilter) -> Result<LogFilter> {
    if filter.conflict.is_some() {
        return Ok(filter);
    }
    let whole = whole_log(&mut table.tx, table.campaign.as_ref(), table.caller)?;
    Ok(LogFilter { campaign: whole.campaign, ..filter })
}

/// The newest entries that the filter lets through, with buttons for the other pages.
pub fn log_page(table: &mut OpenTable<'_>, filter: LogFilter) -> Result<Reply> {
    let channel = table.caller.channel;
    let filter = widened_to_the_campaign(table, filter)?;
    let FoundEntries { entries: newest_first, is_all } =
        table.tx.entries(channel, &filter, ENTRIES_ON_A_PAGE)?;
    let FilledPage { mut lines, cut_off_at } = fill_page(table, &newest_first);
    if lines.is_empty() {
        lines.push(markdown(ReplyText::NothingInTheLog));
    }

    let oldest_read = newest_first.last().map(|logged| logged.place);
    let next_page_is_before = if is_all { cut_off_at } else { cut_off_at.or(oldest_read) };
    let page_before = |before| Press::Log(LogFilter { before, ..filter.clone() });
    let mut buttons = Vec::new();
    if let Some(place) = next_page_is_before {
        buttons.push(Button::other(ReplyText::OlderButton.plain(), page_before(Some(place))));
    }
    if filter.before.is_some() {
        buttons.push(Button::other(ReplyText::NewestButton.plain(), page_before(None)));
    }

    let conflicts = table.tx.conflicts(channel)?;
    let conflict = conflicts.iter().find(|conflict| Some(conflict.ticket) == filter.conflict);
    Ok(Reply::Private(Post { buttons, ..Post::titled(title_for(&filter, conflict), lines) }))
}

struct FilledPage {
    /// Oldest first.
    lines: Vec<String>,
    /// The place of the oldest entry on the page, if there was no room for the one before it.
    cut_off_at: Option<LogNumber>,
}

fn fill_page(table: &OpenTable, newest_first: &[LoggedEntry]) -> FilledPage {
    let mut lines = Vec::new();
    let mut bytes = 0;
    let mut oldest_shown = None;
    for logged in newest_first {
        let audience = table.audience_during(&logged.stamp);
        if !audience.knows_of(&logged.entry) {
            continue;
        }
        let line = entry_line(logged, audience, table.caller.server);
        bytes += line.len();
        if bytes > BYTES_ON_A_PAGE && !lines.is_empty() {
            return FilledPage { lines, cut_off_at: oldest_shown };
        }
        lines.insert(0, line);
        oldest_shown = Some(logged.place);
    }
    FilledPage { lines, cut_off_at: None }
}

fn entry_line(logged: &LoggedEntry, audience: Audience, server: ServerId) -> String {
    let round = match logged.stamp.during {
        Some((_conflict, round)) if round > 0 => Some(round),
        _ => None,
    };
    markdown(ReplyText::LogEntry {
        seconds: logged.stamp.at.as_second(),
        round,
        marks: marks(logged, audience).map(Markdown).collect(),
        link: logged.message.map(|message| Markdown(logged.stamp.channel.link(server, message))),
        text: Markdown(report::fact(audience.view_entry(&logged.entry), Detail::Full)),
    })
}

/// Oldest first, each with the audience whose view of it goes into the file.
fn entries_for_a_file(
    table: &mut OpenTable<'_>,
    filter: &LogFilter,
    edition: Edition,
) -> Result<Vec<(LoggedEntry, Audience)>> {
    let FoundEntries { entries: newest_first, is_all } =
        table.tx.entries(table.caller.channel, filter, MOST_ENTRIES_IN_A_FILE)?;
    if !is_all {
        return Err(Limit::LongLog(MOST_ENTRIES_IN_A_FILE).into());
    }

    let mut entries = Vec::with_capacity(newest_first.len());
    for logged in newest_first.into_iter().rev() {
        let audience = edition.audience(table, &logged);
        if audience.knows_of(&logged.entry) {
            entries.push((logged, audience));
        }
    }
    Ok(entries)
}

fn transcript_file(transcript: Transcript, format: LogFormat, edition: Edition) -> Result<Reply> {
    let bytes = transcript.write(format).ok_or(Limit::LongLog(MOST_ENTRIES_IN_A_FILE))?;
    let attachment = Some(Attachment::File { name: format!("log.{}", format.extension()), bytes });
    let title = Some(transcript.title);
    Ok(Reply::Private(Post { title, attachment, ..Post::plain(edition.note()) }))
}

fn title_for(filter: &LogFilter, conflict: Option<&PastConflict>) -> String {
    let subject = match conflict {
        Some(conflict) => Value::from(&conflict.name),
        None => ReplyText::WholeLogTitle.into(),
    };
    markdown(ReplyText::LogTitle {
        subject,
        round: filter.round,
        character: filter.character.clone(),
    })
}
