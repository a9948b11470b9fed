//! The latest steps of play, which are kept so that they can be undone or played again.
//!
//! A step stores the whole state before it, so nothing needs to know how to take itself back. Saved
//! sheets and a campaign's tracks belong to no one table, so for those it stores a difference.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{OpenTable, conflict_and_round};
use crate::ids::{HealingId, LogNumber, RollNumber, UserId};
use crate::rules::model::character::SheetEdit;
use crate::rules::model::is_default;
use crate::rules::model::roll::RecordedDice;
use crate::rules::model::state::{CampaignTrackChange, Mending, Seat, State};
use crate::rules::play::StepSource;
use crate::table::error::Result;

pub const FEWEST_STEPS_KEPT: u32 = 30;
/// Up to this many, all the steps of this round and the last are kept, so that any of their rolls
/// can be corrected.
const MOST_STEPS_KEPT: u32 = 500;
/// A table so large that its steps would take more keeps fewer of them.
const MOST_BYTES_KEPT: usize = 4_000_000;

/// What it takes to go back over one command.
#[derive(Debug, Serialize, Deserialize)]
pub struct UndoStep {
    pub before: State,
    /// How to play it again. A step that format 1 stored has none, nor has one from before a gift.
    pub source: Option<StepSource>,
    /// The edits that take back its changes to saved sheets.
    pub edits: Vec<SheetEdit>,
    pub thrown: Vec<RecordedDice>,
    pub rolls: Vec<RollNumber>,
    pub entries: Range<LogNumber>,
    /// The earlier entries whose rolls it corrected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrected: Vec<LogNumber>,
    /// What it changed in the campaign's tracks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "recounts")]
    pub track_changes: Vec<CampaignTrackChange>,
    /// The words that were mended between this step and the next.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mendings: Vec<Mending>,
    /// The latest healing of any character, as the step ended.
    #[serde(default)]
    pub last_healing: HealingId,
    /// Some of its command went to a fight at another table.
    #[serde(default, skip_serializing_if = "is_default", rename = "has_errands")]
    pub was_partly_forwarded: bool,
}

/// Stores the step that has just been taken, and drops those that are too old.
pub fn remember_step(table: &mut OpenTable<'_>, step: &UndoStep) -> Result {
    let [last_round, earlier_this_round] = table.record.steps_by_round;
    // The steps that a correction played again are kept for as long as the correction is.
    let this_round = earlier_this_round.max(steps_replayed_by(step)).min(MOST_STEPS_KEPT) + 1;

    let round_before = conflict_and_round(&step.before);
    table.record.steps_by_round = if round_before.is_none() {
        [0, 0]
    } else if round_before == conflict_and_round(&table.record.state) {
        [last_round, this_round]
    } else {
        [this_round, 0]
    };

    let steps_to_keep = (last_round + this_round).clamp(FEWEST_STEPS_KEPT, MOST_STEPS_KEPT);
    Ok(table.tx.push_step(table.caller.channel, step, steps_to_keep, MOST_BYTES_KEPT)?)
}

fn steps_replayed_by(step: &UndoStep) -> u32 {
    match &step.source {
        Some(StepSource::Correction(replayed)) => {
            replayed.len().try_into().unwrap_or(MOST_STEPS_KEPT)
        }
        _ => 0,
    }
}

pub fn forget_steps(table: &mut OpenTable<'_>) -> Result {
    Ok(table.tx.trim_steps(table.caller.channel, 0)?)
}

/// Takes a user's requests to join and their absence out of the steps, and forgets any step that
/// still holds something of theirs.
pub fn forget_steps_of(table: &mut OpenTable<'_>, user: UserId) -> Result {
    let take_them_out = |step: &mut UndoStep| {
        step.before.drop_join_requests_of(user);
        if let Some(StepSource::Command(given)) = &mut step.source {
            given.absent.retain(|seat| *seat != Seat::Player(user));
        }
    };
    Ok(table.tx.erase_from_steps(table.caller.channel, user, take_them_out)?)
}

/// Gives an action of the conflict new words, which it keeps through any undo or correction.
pub fn mend_in_play(table: &mut OpenTable<'_>, mending: Mending) -> Result {
    let Ok(conflict) = table.record.state.latest_conflict() else { return Ok(()) };
    if conflict.cast.id_of(mending.who).is_none() {
        return Ok(());
    }

    let was_applied = mending.apply(&mut table.record.state);
    // The old words may be in an earlier state, though they have left this one. But where there
    // were none, the mending could be taken for that of any action without words.
    if was_applied || mending.old.is_some() {
        let only_the_latest = Some(1);
        let add_the_mending = |step: &mut UndoStep| mending.clone().add_to(&mut step.mendings);
        table.tx.revise_steps(table.caller.channel, only_the_latest, add_the_mending)?;
    }
    Ok(())
}
