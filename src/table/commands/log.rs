//! `/log`

use super::book::log_as_html;
use crate::store::{Logged, PastConflict};
use crate::table::open::campaign::whole_log;
use crate::table::output::transcript::{Transcript, marks};
use crate::table::prelude::*;

const PAGE: u32 = 10;
/// A page is one message, so that the next can take its place.
const PAGE_SIZE: usize = 3600;
const MOST_IN_A_FILE: u32 = 10_000;

#[derive(Clone, Debug, Default)]
pub struct LogRequest {
    pub character: Option<Typed>,
    pub round: Option<u32>,
    pub conflict: Option<Typed>,
    pub file: Option<LogFile>,
    /// Of the file.
    pub edition: Edition,
}

#[derive(Clone, Copy, Debug)]
pub enum LogFile {
    Transcript(LogFormat),
    Book,
}

/// `3. The Toll`, since conflicts often share a name. Newest first.
pub fn conflict_choices(conflicts: &[PastConflict]) -> Vec<Choice> {
    let numbered = conflicts.iter().enumerate().rev();
    numbered.map(|(at, it)| Choice::plain(&format!("{}. {}", at + 1, it.name.as_str()))).collect()
}

/// By its name, where the newest wins, or by its number.
fn find<'a>(conflicts: &'a [PastConflict], typed: &Typed) -> Result<&'a PastConflict> {
    let named = |name: &str| conflicts.iter().rfind(|it| same(it.name.as_str(), name));
    let number = typed.as_str().trim_start_matches('#').split('.').next();
    let number = number.and_then(|it| it.parse::<usize>().ok());
    let numbered = number.and_then(|number| conflicts.get(number.checked_sub(1)?));
    if let Some(found) = named(typed.as_str()).or(numbered) {
        return Ok(found);
    }
    let newest = conflicts
        .iter()
        .filter(|it| named(it.name.as_str()).is_some_and(|last| last.ticket == it.ticket));
    Ok(pick("conflict here", typed, newest, |it| it.name.as_str())?)
}

pub fn show_log(table: &mut OpenTable<'_>, request: LogRequest) -> Result<Reply> {
    let LogRequest { character, round, conflict, file, edition } = request;
    let conflicts = table.tx.conflicts(table.caller.channel)?;
    let state = &table.record.state;
    let ticket = state.chapter().map(|it| it.0).filter(|_| round.is_none()).or(state
        .latest()
        .ok()
        .filter(|_| round.is_some() || state.scene.is_none())
        .map(|it| it.ticket));
    let latest = conflicts.iter().find(|it| Some(it.ticket) == ticket).or(conflicts.last());
    let conflict = match &conflict {
        Some(typed) => Some(find(&conflicts, typed)?),
        None => latest.filter(|_| round.is_some() || file.is_some()),
    };
    let mut filter =
        LogFilter { conflict: conflict.map(|it| it.ticket), round, ..LogFilter::default() };
    if let Some(typed) = &character {
        let widened = widened(table, filter.clone())?;
        let all = table.tx.characters_in_log(table.caller.channel, &widened)?;
        let names = std::collections::BTreeSet::from_iter(all.into_iter().map(|it| it.0));
        filter.character =
            Some(pick("character in this log", typed, names, String::as_str)?.into());
    }
    match file {
        Some(format) => log_file(table, &filter, conflict, format, edition),
        None => log_page(table, filter),
    }
}

pub fn audience_of(table: &OpenTable, logged: &Logged) -> Audience {
    table.audience_during(&logged.stamp)
}

/// In a campaign the log is all of its tables', unless one conflict or scene is asked for.
fn widened(table: &mut OpenTable<'_>, filter: LogFilter) -> Result<LogFilter> {
    if filter.conflict.is_some() {
        return Ok(filter);
    }
    let whole = whole_log(&mut table.tx, table.campaign.as_ref(), table.caller)?;
    Ok(LogFilter { campaign: whole.campaign, ..filter })
}

pub fn log_page(table: &mut OpenTable<'_>, filter: LogFilter) -> Result<Reply> {
    let (server, channel) = (table.caller.server, table.caller.channel);
    let filter = widened(table, filter)?;
    let (mut found, is_all) = table.tx.entries(channel, &filter, PAGE)?;
    let last = found.last().map(|it| it.place);
    found.retain(|it| audience_of(table, it).knows_of(&it.entry));
    let (mut lines, mut size) = (Vec::new(), 0);
    for logged in &found {
        let when = format!("<t:{}:f>", logged.stamp.at.as_second());
        let round = logged.stamp.during.filter(|(_, round)| *round > 0);
        let round = round.map(|(_, round)| format!("Round {round}"));
        let link = logged
            .message
            .map(|message| format!("[message]({})", logged.stamp.channel.link(server, message)));
        let audience = audience_of(table, logged);
        let head: Vec<String> =
            [when].into_iter().chain(round).chain(marks(logged, audience)).chain(link).collect();
        let text = report::fact(audience.entry(&logged.entry), Detail::Full);
        let line = format!("-# {}\n{text}\n", head.join(" · "));
        size += line.len();
        if size > PAGE_SIZE && !lines.is_empty() {
            break;
        }
        lines.insert(0, line);
    }
    let page =
        |label, before| Button::other(label, Press::Log(LogFilter { before, ..filter.clone() }));
    let oldest = if found.len() > lines.len() {
        Some(found[lines.len() - 1].place)
    } else {
        last.filter(|_| !is_all)
    };
    let buttons = oldest
        .map(|it| page("Older", Some(it)))
        .into_iter()
        .chain(filter.before.map(|_| page("Newest", None)));
    if lines.is_empty() {
        lines.push("Nothing here fits.".to_owned());
    }
    let conflicts = table.tx.conflicts(channel)?;
    let title = heading(&filter, conflicts.iter().find(|it| Some(it.ticket) == filter.conflict));
    Ok(Reply::Private(Post { buttons: buttons.collect(), ..Post::titled(title, lines) }))
}

fn log_file(
    table: &mut OpenTable<'_>,
    filter: &LogFilter,
    conflict: Option<&PastConflict>,
    format: LogFile,
    edition: Edition,
) -> Result<Reply> {
    let (found, is_all) = table.tx.entries(table.caller.channel, filter, MOST_IN_A_FILE)?;
    if !is_all {
        return Err(Limit::LongLog(MOST_IN_A_FILE).into());
    }
    let mut entries = Vec::with_capacity(found.len());
    for logged in found.into_iter().rev() {
        let audience = edition.audience(table, &logged);
        if audience.knows_of(&logged.entry) {
            entries.push((logged, audience));
        }
    }
    let LogFile::Transcript(format) = format else {
        return log_as_html(table, conflict, entries, edition);
    };
    let transcript = Transcript {
        title: heading(filter, conflict),
        server: table.caller.server,
        conflict: conflict.cloned(),
        entries,
    };
    Ok(Reply::later(move || file(transcript, format, edition)))
}

fn file(transcript: Transcript, format: LogFormat, edition: Edition) -> Result<Reply> {
    let bytes = transcript.write(format).ok_or(Limit::LongLog(MOST_IN_A_FILE))?;
    let attachment = Some(Attachment::File { name: format!("log.{}", format.extension()), bytes });
    let title = Some(transcript.title);
    Ok(Reply::Private(Post { title, attachment, ..Post::plain(edition.note()) }))
}

fn heading(filter: &LogFilter, conflict: Option<&PastConflict>) -> String {
    let parts = [
        Some(conflict.map_or("The log".to_owned(), |it| it.name.to_string())),
        filter.round.map(|round| format!("Round {round}")),
        filter.character.as_ref().map(Typed::to_string),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
