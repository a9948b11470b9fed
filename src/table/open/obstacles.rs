//! What stands in the way of taking a step back truly.

use super::saved_sheets::{first_changed, first_healed};
use super::steps::UndoStep;
use crate::table::commands::tracks::track_in_the_way;
use crate::table::prelude::*;
use crate::text::opening;

/// How far back it looks for something that was said since the step.
const MOST_ENTRIES: u32 = 50;
/// Of the line by which that is named.
const MOST_QUOTED: usize = 200;

#[derive(Default)]
pub struct Obstacles {
    /// The GM may well mean this, which is no step of this table's.
    pub other_meaning: Option<News>,
    /// Each saved sheet that can no longer be put back, and why.
    pub sheets: Vec<(Identity, News)>,
    pub track: Option<News>,
}

impl Obstacles {
    pub fn to(table: &mut OpenTable<'_>, step: &UndoStep) -> Result<Self> {
        let mut sheets = Vec::new();
        let mut edits = step.edits.clone();
        loop {
            let (sheet, why): (Sheet, fn(Name) -> News) =
                if let Some(sheet) = first_healed(table, &edits, step.last_healing, None)? {
                    (sheet, News::HasHealed)
                } else if let Some(sheet) = first_changed(table, &edits)? {
                    (sheet, News::SheetHasChanged)
                } else {
                    break;
                };
            edits.retain(|edit| edit.to.id != sheet.id);
            sheets.push((sheet.id, why(sheet.name)));
        }
        let track = track_in_the_way(table, &step.recounts)?;
        let other_meaning =
            later_post(table, step)?.or(step.has_errands.then_some(News::PartlyPassedOn));
        Ok(Self { other_meaning, sheets, track })
    }

    pub fn leave_something(&self) -> bool {
        !self.sheets.is_empty() || self.track.is_some()
    }

    pub fn hold(&self, sheet: Identity) -> bool {
        self.sheets.iter().any(|(held, _)| *held == sheet)
    }

    pub fn lines(self) -> Vec<News> {
        let sheets = self.sheets.into_iter().map(|(_, why)| why);
        self.other_meaning.into_iter().chain(sheets).chain(self.track).collect()
    }
}

/// Anyone's words count, since a stray post is often a stranger's. An onlooker's dice do not.
fn later_post(table: &mut OpenTable<'_>, step: &UndoStep) -> Result<Option<News>> {
    if table.record.last_entry <= table.record.last_stepped {
        return Ok(None);
    }
    let (newest_first, _) =
        table.tx.unlinked_entries(table.caller.channel, &LogFilter::default(), MOST_ENTRIES)?;
    for logged in newest_first {
        if logged.number <= table.record.last_stepped || logged.number < step.entries.end {
            break;
        }
        let audience = table.audience_during(&logged.stamp);
        let news = match logged.entry.speech() {
            Some(speech) if speech.words.by == logged.stamp.user => {
                News::PostIsNoStep(speech.who.1.clone())
            }
            _ if takes_part(table, logged.stamp.user) && audience.knows_of(&logged.entry) => {
                let told = report::fact(audience.entry(&logged.entry), Detail::Brief);
                let first_line = told.lines().next().unwrap_or_default();
                News::IsNoStep(Value::Finished(opening(first_line, MOST_QUOTED)))
            }
            _ => continue,
        };
        return Ok(Some(news));
    }
    Ok(None)
}

fn takes_part(table: &OpenTable, user: UserId) -> bool {
    let scene = table.record.state.scene();
    table.record.gms.contains(&user)
        || table.campaign.as_ref().is_some_and(|campaign| campaign.has(user))
        || scene.is_ok_and(|scene| scene.cast.iter().any(|player| player.user == user))
        || table.present().any(|(_, actor)| actor.player == Some(user))
}
