//! The latest steps of play, which are kept so that they can be undone or played again.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::during;
use crate::rules::play::Source;
use crate::table::prelude::*;

pub use self::UndoStep as Step;

/// At the least. All those of this round and the last are kept too, up to `MOST_STEPS`.
pub const DEPTH: u32 = 30;
const MOST_STEPS: u32 = 500;
/// A table so large that its steps would take more keeps fewer of them.
const MOST_BYTES: usize = 4_000_000;

/// What it takes to go back over one command.
#[derive(Debug, Serialize, Deserialize)]
pub struct UndoStep {
    pub before: State,
    /// `None` for a step that format 1 stored.
    pub source: Option<Source>,
    /// What takes back its changes to saved sheets.
    pub edits: Vec<Edit>,
    pub thrown: Vec<Thrown>,
    pub rolls: Vec<RollNumber>,
    pub entries: Range<LogNumber>,
    /// The earlier entries whose rolls it corrected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrected: Vec<LogNumber>,
    /// What it changed in the campaign's tracks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recounts: Vec<Recount>,
    /// The words that were mended between it and the next.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mendings: Vec<Mending>,
    /// As it ended.
    #[serde(default)]
    pub last_healing: HealingId,
    /// Some of its command went to a fight at another table.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_errands: bool,
}

pub fn remember_step(table: &mut OpenTable<'_>, step: &UndoStep) -> Result {
    let [last, this] = table.record.steps;
    let replayed = if let Some(Source::Correction(tapes)) = &step.source { tapes.len() } else { 0 };
    let this = this.max(replayed.try_into().unwrap_or(MOST_STEPS)).min(MOST_STEPS) + 1;
    table.record.steps = match during(&step.before) {
        None => [0, 0],
        round if round == during(&table.record.state) => [last, this],
        _ => [this, 0],
    };
    let most = (last + this).clamp(DEPTH, MOST_STEPS);
    Ok(table.tx.push_step(table.caller.channel, step, most, MOST_BYTES)?)
}

pub fn forget_steps(table: &mut OpenTable<'_>) -> Result {
    Ok(table.tx.trim_steps(table.caller.channel, 0)?)
}

/// Takes a user's requests to join and their absence out of the steps, and forgets any step that
/// still holds something of theirs.
pub fn forget_steps_of(table: &mut OpenTable<'_>, user: UserId) -> Result {
    let without_them = |step: &mut UndoStep| {
        step.before.drop_requests_of(user);
        if let Some(Source::Command(given)) = &mut step.source {
            given.absent.retain(|seat| *seat != Seat::Player(user));
        }
    };
    Ok(table.tx.rewrite_steps(table.caller.channel, user, without_them)?)
}

/// Gives an action of the conflict new words, which it keeps through any undo or correction.
pub fn mend_in_play(table: &mut OpenTable<'_>, mending: Mending) -> Result {
    let was_ever_here = |conflict: &Conflict| conflict.cast.seat_of(mending.who).is_some();
    if !table.record.state.latest().is_ok_and(was_ever_here) {
        return Ok(());
    }
    let is_made = mending.apply(&mut table.record.state);
    // Words may be in an earlier state though they have left this one. A blank may be any action's.
    if is_made || mending.old.is_some() {
        let note = |step: &mut UndoStep| mending.clone().add_to(&mut step.mendings);
        table.tx.revise_steps(table.caller.channel, Some(1), note)?;
    }
    Ok(())
}
