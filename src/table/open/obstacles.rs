//! What stands in the way of taking a step back truly.
//!
//! A step cannot be taken back over a later healing, a later edit to the same part of a sheet, or a
//! later change to one of its tracks. And if something else has been said since, the GM may mean
//! that.

use super::OpenTable;
use super::saved_sheets::{first_changed, first_healed};
use super::steps::UndoStep;
use crate::ids::{HealingId, Identity, LogNumber, UserId};
use crate::report;
use crate::report::messages::Markdown;
use crate::report::messages::news::News;
use crate::rules::model::character::SheetEdit;
use crate::rules::model::spec::Detail;
use crate::store::{LogFilter, LoggedEntry};
use crate::table::commands::tracks::track_in_the_way;
use crate::table::error::Result;
use crate::text::excerpt_without_spoilers;

/// How far back to look for something that was said since the step.
const MOST_ENTRIES_SEARCHED: u32 = 50;
/// Of the line by which such a thing is named.
const MOST_CHARACTERS_QUOTED: usize = 200;

pub struct Obstacles {
    /// Something that the GM may well mean to undo, and that is no step of this table's.
    mistakable_for_the_step: Option<News>,
    sheets: Vec<BlockedSheet>,
    /// Why the campaign's tracks cannot be put back.
    tracks: Option<News>,
}

/// A saved sheet that can no longer be put back.
struct BlockedSheet {
    id: Identity,
    reason: News,
}

impl Obstacles {
    pub fn find(table: &mut OpenTable<'_>, step: &UndoStep) -> Result<Self> {
        let sheets = blocked_sheets(table, step)?;
        let tracks = track_in_the_way(table, &step.track_changes)?;
        let other_meaning = match said_since(table, step)? {
            None if step.was_partly_forwarded => Some(News::PartlyPassedOn),
            said => said,
        };
        Ok(Self { mistakable_for_the_step: other_meaning, sheets, tracks })
    }

    pub fn is_empty(&self) -> bool {
        self.mistakable_for_the_step.is_none() && !self.leaves_something()
    }

    /// Whether undoing anyway would leave a part of the step as it is.
    pub fn leaves_something(&self) -> bool {
        self.blocks_a_sheet() || self.blocks_the_tracks()
    }

    pub fn blocks_a_sheet(&self) -> bool {
        !self.sheets.is_empty()
    }

    pub fn blocks_the_sheet_of(&self, id: Identity) -> bool {
        self.sheets.iter().any(|blocked| blocked.id == id)
    }

    pub fn blocks_the_tracks(&self) -> bool {
        self.tracks.is_some()
    }

    pub fn into_reasons(self) -> Vec<News> {
        let for_sheets = self.sheets.into_iter().map(|blocked| blocked.reason);
        self.mistakable_for_the_step.into_iter().chain(for_sheets).chain(self.tracks).collect()
    }
}

fn blocked_sheets(table: &mut OpenTable<'_>, step: &UndoStep) -> Result<Vec<BlockedSheet>> {
    let mut blocked_sheets = Vec::new();
    let mut edits = step.edits.clone();
    while let Some(blocked) = first_blocked(table, &edits, step.last_healing)? {
        edits.retain(|edit| edit.to.id != blocked.id);
        blocked_sheets.push(blocked);
    }
    Ok(blocked_sheets)
}

fn first_blocked(
    table: &mut OpenTable<'_>,
    edits: &[SheetEdit],
    last_healing: HealingId,
) -> Result<Option<BlockedSheet>> {
    if let Some(sheet) = first_healed(table, edits, last_healing, None)? {
        return Ok(Some(BlockedSheet { id: sheet.id, reason: News::HasHealed(sheet.name) }));
    }
    if let Some(sheet) = first_changed(table, edits)? {
        return Ok(Some(BlockedSheet { id: sheet.id, reason: News::SheetHasChanged(sheet.name) }));
    }
    Ok(None)
}

/// The latest thing since the step that the GM might take for one.
fn said_since(table: &mut OpenTable<'_>, step: &UndoStep) -> Result<Option<News>> {
    let last_stepped = table.record.last_stepped;
    if table.record.last_entry <= last_stepped {
        return Ok(None);
    }
    let channel = table.caller.channel;
    let newest_first = table
        .tx
        .entries_without_messages(channel, &LogFilter::default(), MOST_ENTRIES_SEARCHED)?
        .entries;

    let is_later = |number: LogNumber| number > last_stepped && number >= step.entries.end;
    let mut later = newest_first.iter().take_while(|logged| is_later(logged.number));
    Ok(later.find_map(|logged| as_an_obstacle(table, logged)))
}

/// Anyone's words count, since a stray post is often a stranger's. An onlooker's dice do not.
fn as_an_obstacle(table: &OpenTable, logged: &LoggedEntry) -> Option<News> {
    let LoggedEntry { entry, stamp, .. } = logged;
    if let Some(speech) = entry.speech()
        && speech.words.by == stamp.user
    {
        return Some(News::PostIsNoStep(speech.who.1.clone()));
    }

    let audience = table.audience_during(stamp);
    if !takes_part(table, stamp.user) || !audience.knows_of(entry) {
        return None;
    }
    let told = report::fact(audience.view_entry(entry), Detail::Brief);
    let first_line = told.lines().next().unwrap_or_default();
    Some(News::IsNoStep(
        Markdown(excerpt_without_spoilers(first_line, MOST_CHARACTERS_QUOTED)).into(),
    ))
}

fn takes_part(table: &OpenTable, user: UserId) -> bool {
    let scene = table.record.state.ongoing_scene();
    table.record.gms.contains(&user)
        || table.campaign.as_ref().is_some_and(|campaign| campaign.has(user))
        || scene.is_ok_and(|scene| scene.cast.iter().any(|player| player.user == user))
        || table.present().any(|(_, actor)| actor.player == Some(user))
}
