//! What each of `/track`'s commands would do to one holder's track. Nothing is saved here.

use super::TrackChange;
use super::visible::{TrackHolder, VisibleTracks};
use crate::ids::Ticket;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::rules::model::fact::{Refusal, SecretKeepers};
use crate::rules::model::state::{CampaignTrack, CampaignTrackChange};
use crate::table::error::Result;
use crate::table::open::OpenTable;
use crate::text::{Name, Typed};

/// A change to a track, with whose track it is.
pub struct HoldersTrackChange {
    holder: TrackHolder,
    pub track_change: CampaignTrackChange,
}

impl HoldersTrackChange {
    fn new(holder: TrackHolder, from: Option<CampaignTrack>, to: Option<CampaignTrack>) -> Self {
        Self { holder, track_change: CampaignTrackChange { from, to } }
    }

    pub fn is_secret(&self) -> bool {
        last_form_of(&self.track_change).is_some_and(|track| track.is_secret)
    }

    pub fn news(&self) -> Option<News> {
        let CampaignTrackChange { from, to } = &self.track_change;
        let old_value = match (from, to) {
            // What a secret track stood at stays a secret when the track is revealed.
            (Some(old), Some(new)) if old.is_secret == new.is_secret && old.value != new.value => {
                Some(old.value)
            }
            _ => None,
        };
        Some(News::Recounted {
            holder: self.holder.name().cloned(),
            name: last_form_of(&self.track_change)?.name.clone(),
            from: old_value,
            to: to.as_ref().map(CampaignTrack::shown).into(),
        })
    }
}

/// The track as the change left it or, if the change removed it, as it was.
pub fn last_form_of(track_change: &CampaignTrackChange) -> Option<&CampaignTrack> {
    track_change.to.as_ref().or(track_change.from.as_ref())
}

pub fn changes_for(
    table: &OpenTable,
    visible: &VisibleTracks,
    name: &Name,
    holder: TrackHolder,
    change: &TrackChange,
) -> Result<Vec<HoldersTrackChange>> {
    match *change {
        TrackChange::Set { value, max, secret } => {
            let old = visible.find(name, &holder);
            let mut new = old.clone().unwrap_or_else(|| blank_track(name, &holder, visible.ticket));
            if let Some(is_secret) = secret {
                set_secrecy(table, &mut new, is_secret)?;
            }
            let new = with_numbers(new, value, max, visible.ticket)?;
            Ok(changes_to_replace(visible, holder, old, new))
        }
        TrackChange::By(amount) => Ok(vec![add(table, visible, name, holder, amount)?]),
        TrackChange::Give { ref to, amount } => give(visible, name, holder, to, amount),
        TrackChange::Remove => {
            let track = visible.require(name, &holder)?;
            Ok(vec![HoldersTrackChange::new(holder, Some(track), None)])
        }
    }
}

fn blank_track(name: &Name, holder: &TrackHolder, set_by: Ticket) -> CampaignTrack {
    CampaignTrack {
        name: name.clone(),
        holder: holder.id(),
        value: 0,
        max: None,
        is_secret: false,
        keepers: SecretKeepers::default(),
        set_by,
    }
}

/// Only a GM can hide a track, which is then the secret of the table's present GMs. Revealing one
/// needs no check, since a player is never given a secret track.
fn set_secrecy(table: &OpenTable, track: &mut CampaignTrack, is_secret: bool) -> Result {
    if is_secret && !table.is_gm() {
        return Err(Denial::NotYourTrack.into());
    }
    if is_secret != track.is_secret {
        track.is_secret = is_secret;
        track.keepers = if is_secret { table.record.keepers() } else { SecretKeepers::default() };
    }
    Ok(())
}

/// A lower maximum brings the value down with it, but a value that is typed must be within it.
fn with_numbers(
    mut track: CampaignTrack,
    value: Option<i64>,
    max: Option<i64>,
    ticket: Ticket,
) -> Result<CampaignTrack> {
    track.max = max.or(track.max).filter(|&max| max > 0);
    let mut new = track.with_value(value.unwrap_or(track.value));
    if let Some(max) = new.max
        && value.is_some_and(|typed| typed != new.value)
    {
        return Err(Denial::PastItsMax(max).into());
    }

    if new.value != track.value {
        new.set_by = ticket;
    }
    Ok(new)
}

/// Puts `new` in the place of `old`. If hiding or revealing it has made it the same as another
/// track, that one is removed first.
fn changes_to_replace(
    visible: &VisibleTracks,
    holder: TrackHolder,
    old: Option<CampaignTrack>,
    new: CampaignTrack,
) -> Vec<HoldersTrackChange> {
    let mut track_changes = Vec::new();
    let namesake = visible
        .held_by(&holder)
        .find(|&track| track.is_the_same_track(&new) && Some(track) != old.as_ref());
    if let Some(namesake) = namesake {
        track_changes.push(HoldersTrackChange::new(holder.clone(), Some(namesake.clone()), None));
    }
    track_changes.push(HoldersTrackChange::new(holder, old, Some(new)));
    track_changes
}

/// A player cannot spend more than they have.
fn add(
    table: &OpenTable,
    visible: &VisibleTracks,
    name: &Name,
    holder: TrackHolder,
    amount: i64,
) -> Result<HoldersTrackChange> {
    let track = match holder {
        // The table has no share in what each of the party counts.
        TrackHolder::Table => visible.require(name, &holder)?,
        TrackHolder::Member { .. } => visible.find_or_start(name, &holder)?,
    };
    if !table.is_gm() && amount < 0 && track.value + amount < 0 {
        let has = track.value;
        return Err(Denial::NotEnough { holder: holder.shown(), track: name.clone(), has }.into());
    }

    let old = visible.find(name, &holder);
    Ok(HoldersTrackChange::new(holder, old, Some(track.with_value(track.value + amount))))
}

/// All of the amount changes hands, or none of it.
fn give(
    visible: &VisibleTracks,
    name: &Name,
    giver: TrackHolder,
    to: &Typed,
    amount: i64,
) -> Result<Vec<HoldersTrackChange>> {
    let [receiver] = visible.holders_named(to)?.try_into().map_err(|_| Denial::OneAtATime)?;
    let givers_track = visible.require(name, &giver)?;
    let receivers_track = visible.find_or_start(name, &receiver)?;
    if receiver == giver {
        return Err(Refusal::Themselves.into());
    }
    if givers_track.value < amount {
        let has = givers_track.value;
        return Err(Denial::NotEnough { holder: giver.shown(), track: name.clone(), has }.into());
    }

    let lessened = givers_track.with_value(givers_track.value - amount);
    let increased = receivers_track.with_value(receivers_track.value + amount);
    let room = increased.value - receivers_track.value;
    if room < amount {
        return Err(Denial::NoRoom { holder: receiver.shown(), track: name.clone(), room }.into());
    }

    let receiver_had = visible.find(name, &receiver);
    Ok(vec![
        HoldersTrackChange::new(giver, Some(givers_track), Some(lessened)),
        HoldersTrackChange::new(receiver, receiver_had, Some(increased)),
    ])
}
