//! Taking back a step's changes to tracks, which other threads may have moved since.

use super::changes::last_form_of;
use super::save_recounts;
use super::visible::VisibleTracks;
use crate::report::messages::news::News;
use crate::rules::model::fact::Value;
use crate::rules::model::state::{CampaignTrack, CampaignTrackChange};
use crate::table::error::Result;
use crate::table::open::OpenTable;
use crate::table::open::campaign::campaign_here;

/// Tells of the first track that has moved too far, since these changes, for them to be taken back.
pub fn track_in_the_way(
    table: &mut OpenTable<'_>,
    track_changes: &[CampaignTrackChange],
) -> Result<Option<News>> {
    if track_changes.is_empty() {
        return Ok(None);
    }
    let mut tracks = table.tx.tracks(campaign_here(table)?.id)?;
    for track_change in track_changes.iter().rev() {
        let can_be_taken_back = track_change.clone().reversed().apply(&mut tracks);
        if !can_be_taken_back {
            return Ok(Some(how_it_has_changed(track_change, &VisibleTracks::load(table)?)));
        }
    }
    Ok(None)
}

/// A track that the caller may not see is not named.
fn how_it_has_changed(track_change: &CampaignTrackChange, visible: &VisibleTracks) -> News {
    match last_form_of(track_change) {
        Some(track) if track.is_known_to(visible.audience) => {
            let as_it_stands = visible.tracks.iter().find(|other| other.is_the_same_track(track));
            News::TrackHasChanged {
                holder: visible.name_of_its_holder(track),
                name: track.name.clone(),
                now: as_it_stands.map(CampaignTrack::shown).into(),
            }
        }
        _ => News::ATrackHasChanged,
    }
}

/// Returns a line for each open track that is not back where it was, since others have moved it
/// too.
pub fn take_back_track_changes(
    table: &mut OpenTable<'_>,
    track_changes: Vec<CampaignTrackChange>,
) -> Result<Value> {
    if track_changes.is_empty() {
        return Ok(Value::default());
    }
    let reversals: Vec<CampaignTrackChange> =
        track_changes.into_iter().rev().map(CampaignTrackChange::reversed).collect();
    save_recounts(table, &reversals)?;

    let visible = VisibleTracks::load(table)?;
    let mut lines = Vec::new();
    for track in visible.tracks.iter().filter(|track| !track.is_secret) {
        let mut as_they_were = reversals.iter().filter_map(|reversal| reversal.to.as_ref());
        if as_they_were.any(|before| before.is_the_same_track(track) && before.value != track.value)
        {
            lines.push(News::Recounted {
                holder: visible.name_of_its_holder(track),
                name: track.name.clone(),
                from: None,
                to: track.shown().into(),
            });
        }
    }
    Ok(lines.into())
}
