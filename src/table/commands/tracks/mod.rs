//! `/track`: the numbers that a campaign keeps for its party members and for the table as a whole.
//!
//! Tracks belong to no one table, so a step stores its changes to them, and an undo takes back the
//! difference.

mod changes;
mod room;
mod undo;
mod visible;

use self::changes::{HoldersTrackChange, changes_for};
use self::room::{drop_those_of_the_deleted, require_room_for};
pub use self::undo::{take_back_track_changes, track_in_the_way};
use self::visible::{TrackHolder, VisibleTracks};
use super::acting_sheet::usual_saved_sheet;
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::fact::{Fact, Remark, Value};
use crate::rules::model::state::{CampaignTrack, CampaignTrackChange, Seat};
use crate::rules::play::Command;
use crate::table::error::Result;
use crate::table::open::campaign::campaign_here;
use crate::table::open::{OpenTable, PUBLIC, Reply};
use crate::table::output::post::Post;
use crate::text::{Authored, Name, Typed};

#[derive(Clone, Debug)]
pub enum TrackRequest {
    Show { holders: Option<Typed> },
    Change { name: Typed, holders: Option<Typed>, change: TrackChange, reason: Option<Authored> },
}

#[derive(Clone, Debug)]
pub enum TrackChange {
    /// Makes the track if there is none. A `max` of 0 takes its maximum away.
    Set {
        value: Option<i64>,
        max: Option<i64>,
        secret: Option<bool>,
    },
    By(i64),
    Give {
        to: Typed,
        amount: i64,
    },
    Remove,
}

pub fn track_command(table: &mut OpenTable<'_>, request: TrackRequest) -> Result<Reply> {
    match request {
        TrackRequest::Show { holders } => show(table, holders.as_ref()),
        TrackRequest::Change { name, holders, change, reason } => {
            let reason = Authored::checked_as_a_label(reason.as_ref())?;
            let changes = plan_changes(table, &name, holders.as_ref(), &change)?;
            make_changes(table, &changes, reason)
        }
    }
}

fn show(table: &mut OpenTable<'_>, holders: Option<&Typed>) -> Result<Reply> {
    let mut lines = track_lines(table, holders)?;
    if lines.is_empty() {
        lines.push(markdown(ReplyText::NoTracksYet));
    }
    Ok(Reply::Private(Post::titled(markdown(ReplyText::TracksTitle), lines)))
}

/// A line for each holder who has any track that the caller may see.
pub fn track_lines(table: &mut OpenTable<'_>, holders: Option<&Typed>) -> Result<Vec<String>> {
    let visible = VisibleTracks::load(table)?;
    let holders = match holders {
        Some(typed) => visible.holders_named(typed)?,
        None => visible.all_holders(),
    };

    let mut lines = Vec::new();
    for holder in holders {
        let tracks: Vec<Remark> = visible.held_by(&holder).map(track_as_listed).collect();
        if !tracks.is_empty() {
            lines.push(markdown(ReplyText::TracksOf { holder: holder.shown(), tracks }));
        }
    }
    Ok(lines)
}

fn track_as_listed(track: &CampaignTrack) -> Remark {
    let CampaignTrack { name, is_secret, .. } = track.clone();
    ReplyText::TrackListed { name, value: track.shown().into(), is_secret }.into()
}

pub fn track_names(table: &mut OpenTable<'_>) -> Result<Vec<Name>> {
    Ok(VisibleTracks::load(table)?.tracks.into_iter().map(|track| track.name).collect())
}

/// What the command would change, if the caller may change it. There is always something.
fn plan_changes(
    table: &mut OpenTable<'_>,
    name: &Typed,
    holders: Option<&Typed>,
    change: &TrackChange,
) -> Result<Vec<HoldersTrackChange>> {
    let visible = VisibleTracks::load(table)?;
    if table.is_an_onlooker() {
        return Err(Denial::Onlooker.into());
    }
    let holders = match holders {
        Some(typed) => visible.holders_named(typed)?,
        None => vec![usual_holder(table)?],
    };
    let name = match change {
        TrackChange::Set { .. } => Name::new(name)?,
        _ => visible.whole_name(name)?,
    };
    if matches!(change, TrackChange::Give { .. }) && holders.len() > 1 {
        return Err(Denial::OneAtATime.into());
    }

    let mut changes = Vec::new();
    for holder in holders {
        require_a_say_over(table, &holder)?;
        changes.extend(changes_for(table, &visible, &name, holder, change)?);
    }
    changes.retain(|change| change.track_change.from != change.track_change.to);
    if changes.is_empty() {
        return Err(Denial::TrackUnchanged.into());
    }
    Ok(changes)
}

/// With nobody named, a GM means the table's tracks, and a player their own character's.
fn usual_holder(table: &mut OpenTable<'_>) -> Result<TrackHolder> {
    if table.is_gm() {
        return Ok(TrackHolder::Table);
    }
    let sheet = usual_saved_sheet(table)?;
    sheet.as_ref().and_then(TrackHolder::member).ok_or(Denial::NotInTheParty.into())
}

/// A player may change only the tracks of a party member whom they are playing.
fn require_a_say_over(table: &OpenTable, holder: &TrackHolder) -> Result {
    if table.is_gm() {
        return Ok(());
    }
    let TrackHolder::Member { id, name } = holder else { return Err(Denial::NotYourTrack.into()) };
    match campaign_here(table)?.player_of(*id) {
        Some(player) if table.answers_for_seat(Seat::Player(player)) => Ok(()),
        _ => Err(Denial::NotYourMember(name.clone()).into()),
    }
}

/// Saves the changes and logs them, as a step that the GM can undo.
fn make_changes(
    table: &mut OpenTable<'_>,
    changes: &[HoldersTrackChange],
    reason: Option<Authored>,
) -> Result<Reply> {
    let track_changes: Vec<CampaignTrackChange> =
        changes.iter().map(|change| change.track_change.clone()).collect();
    let all_tracks = save_recounts(table, &track_changes)?;
    for track_change in &track_changes {
        if let CampaignTrackChange { from: None, to: Some(new_track) } = track_change {
            require_room_for(table, new_track, &all_tracks)?;
        }
    }

    let mut ran = table.run(Command::Mark)?;
    let (secret, open): (Vec<_>, Vec<_>) = changes.iter().partition(|change| change.is_secret());
    if let Some(news) = news_of(&open, &reason) {
        table.say(Fact::Notice(news));
    }
    if let Some(news) = news_of(&secret, &reason) {
        table.say(Fact::Private(news));
    }
    ran.entries.end = table.next_entry();
    ran.track_changes = track_changes;
    table.take_step(ran)?;

    // Nothing new is owed, so the post need not say what is next.
    table.give_no_prompt();
    Ok(PUBLIC)
}

fn news_of(changes: &[&HoldersTrackChange], reason: &Option<Authored>) -> Option<Remark> {
    if changes.is_empty() {
        return None;
    }
    let lines = Value::list(changes.iter().filter_map(|change| change.news()));
    Some(News::Recounts { lines, reason: reason.clone() }.into())
}

/// Changes the campaign's tracks, and returns them all.
fn save_recounts(
    table: &mut OpenTable<'_>,
    track_changes: &[CampaignTrackChange],
) -> Result<Vec<CampaignTrack>> {
    let campaign = campaign_here(table)?.id;
    let mut tracks = table.tx.tracks(campaign)?;
    for track_change in track_changes {
        track_change.apply(&mut tracks);
    }
    drop_those_of_the_deleted(table, &mut tracks)?;
    table.tx.save_tracks(campaign, &tracks)?;
    Ok(tracks)
}
