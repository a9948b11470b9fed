//! A character's tracks in a conflict: how they start, how they move, and what of that lasts.

use std::collections::BTreeMap;

use super::purses::{fill, room_in};
use super::sheets::unlisted_numbers;
use super::subject::{Bounds, Subject, gained, to_track_size};
use crate::game_file::ruleset::{ANY_NUMBER, Refill, RowRule, Ruleset, TrackRule};
use crate::rules::model::character::{Actor, Change, Condition, Period, Sheet};
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::spec::Term;

/// A track that they have no room in is left out. In an open game, each number that the file does
/// not name is a track too.
pub fn starting(ruleset: &Ruleset, sheet: &Sheet) -> Condition {
    let subject = Subject::at_rest(ruleset, sheet);
    let mut condition = Condition::default();
    for track in &ruleset.tracks {
        let Bounds { least, most } = subject.bounds(track).unwrap_or_default();
        if (least, most) != (0, 0) {
            let value = subject.track(track).unwrap_or(0).clamp(least, most);
            condition.tracks.insert(track.name.clone(), to_track_size(value));
        }
    }
    for (name, stated) in unlisted_numbers(ruleset, &sheet.stats) {
        condition
            .tracks
            .insert(name.clone(), to_track_size(i64::from(stated) + subject.lasting_change(name)));
    }
    for row in &ruleset.rows {
        fill_with_its_harm(row, ruleset, sheet, &mut condition);
    }
    condition
}

/// A row may have been one track when the sheet was hurt. That harm now fills its slots.
fn fill_with_its_harm(row: &RowRule, ruleset: &Ruleset, sheet: &Sheet, condition: &mut Condition) {
    let Some(&harm) = sheet.harm.get(&row.name) else { return };
    let subject = Subject::new(ruleset, sheet, condition);
    let worth_of_it_all: i32 = row.slots.iter().map(|slot| slot.worth).sum();
    let mut fillings = (1..=harm.min(worth_of_it_all))
        .rev()
        .filter_map(|wanted| fill(&subject, row, wanted.into()).ok()?);
    let Some(filling) = fillings.next() else { return };
    let moved = after_landing(&subject, &filling.changes.iter().collect::<Vec<_>>());
    condition.tracks.extend(moved);
}

pub fn is_out(subject: &Subject) -> bool {
    let has_it = |track: &&TrackRule| subject.is_among(&track.holders);
    let mut outs = subject
        .ruleset
        .tracks
        .iter()
        .filter(|track| track.out.is_some())
        .filter(has_it)
        .flat_map(|track| &track.out);
    outs.any(|out| out.requirement.holds(subject) == Ok(true))
}

/// The one that damage goes to, unless the file says. Of the tracks that they have room in, it is
/// the first that can take them out, or else the first.
pub fn vital_track<'a>(subject: &Subject<'a>) -> Option<&'a TrackRule> {
    let has_room =
        |track: &&TrackRule| subject.bounds(track).is_ok_and(|Bounds { least, most }| least < most);
    let tracks = subject.ruleset.tracks.iter();
    tracks
        .clone()
        .filter(|track| track.out.is_some())
        .find(has_room)
        .or_else(|| tracks.clone().find(has_room))
}

pub fn vigour(subject: &Subject) -> i32 {
    let room = vital_track(subject).and_then(|track| room_in(subject, track).ok());
    room.map_or(0, |room| to_track_size(room.left))
}

/// What each track that some changes move comes to, as they land together: the highest `Set`, and
/// then the net move, within the bounds as they stood before.
pub fn after_landing(subject: &Subject, changes: &[&Change]) -> Vec<(Term, i32)> {
    let Some(condition) = subject.condition else { return Vec::new() };
    let mut landed: Vec<(Term, i32)> = Vec::new();
    for change in changes {
        let (Change::Move(name, _) | Change::Set { track: name, .. }) = change else { continue };
        let old = condition.tracks.get(name).copied();
        let (least, most) = match subject.ruleset.track(name).map(|track| subject.bounds(track)) {
            Some(Ok(Bounds { least, most })) => (to_track_size(least), to_track_size(most)),
            // The file does not list this track, or its bounds cannot be worked out.
            _ if old.is_some() => ANY_NUMBER.into_inner(),
            _ => continue,
        };
        let moved = Change::net_move(changes.iter().copied(), name);
        let value = highest_setting(changes, name)
            .or(old)
            .unwrap_or(0)
            .saturating_add(moved)
            .clamp(least, most);
        if (old.is_some() || value != 0) && landed.iter().all(|(other, _)| other != name) {
            landed.push((name.clone(), value));
        }
    }
    landed
}

/// A rest refills what a shorter one does too. It takes nothing from a track that is past its start
/// in the good direction.
pub fn refills(subject: &Subject, period: Period) -> Vec<Change> {
    let is_due = |track: &&TrackRule| match (track.refill, period) {
        (Refill::Each(Period::Rest(needed)), Period::Rest(length)) => needed <= length,
        (refill, _) => refill == Refill::Each(period),
    };
    let mut changes = Vec::new();
    for track in subject.ruleset.tracks.iter().filter(is_due) {
        let (Ok(start), Ok(value), Ok(room)) =
            (subject.start(track), subject.track(track), room_in(subject, track))
        else {
            continue;
        };
        let is_worn = (value - start) * i64::from(room.direction) > 0;
        if is_worn || (value != start && !track.is_lasting) {
            changes.push(Change::Move(track.name.clone(), to_track_size(start - value)));
        }
    }
    changes
}

/// Heals so much of each lasting track, or all. One that never refills stays as it is.
pub fn rest(ruleset: &Ruleset, harm: &mut BTreeMap<Term, i32>, amount: Option<u32>) {
    let is_kept = |name: &Term| {
        ruleset.tracks.iter().any(|track| match track.refill {
            Refill::Never => *name == track.name || *name == gained(&track.name),
            // What has been earned past the start of a pool is no harm.
            Refill::Each(_) => *name == gained(&track.name) && track.start.text != "0",
            Refill::AFullRest => false,
        })
    };
    for (name, left) in harm.iter_mut() {
        if !is_kept(name) {
            *left = left.saturating_sub_unsigned(amount.unwrap_or(u32::MAX));
        }
    }
    harm.retain(|_, left| *left > 0);
}

/// Of several that land together, since their order must not matter.
fn highest_setting(changes: &[&Change], name: &Term) -> Option<i32> {
    let settings = changes.iter().filter_map(|change| match change {
        Change::Set { track, to } if track == name => Some(*to),
        _ => None,
    });
    settings.max()
}

/// How far each lasting track is from its start.
pub fn harm(ruleset: &Ruleset, actor: &Actor) -> BTreeMap<Term, i32> {
    let subject = Subject::of(ruleset, actor);
    let mut starts = Vec::new();
    for track in ruleset.tracks.iter().filter(|track| track.is_lasting) {
        if let Ok(start) = subject.start(track) {
            starts.push((&track.name, to_track_size(start)));
        }
    }
    starts.extend(unlisted_numbers(ruleset, &actor.sheet.stats));

    let mut harm = BTreeMap::new();
    for (name, start) in starts {
        let Some(&value) = actor.condition.tracks.get(name) else { continue };
        if value < start {
            harm.insert(name.clone(), start - value);
        } else if value > start {
            harm.insert(gained(name), value - start);
        }
    }
    harm
}

/// A track that this character has no room in is left out.
pub fn score(ruleset: &Ruleset, actor: &Actor) -> Value {
    let subject = Subject::of(ruleset, actor);
    let mut parts = Vec::new();
    for track in &ruleset.tracks {
        let Some(&value) = actor.condition.tracks.get(&track.name) else { continue };
        let Ok(Bounds { least, most }) = subject.bounds(track) else { continue };
        let is_unused = most == 0 && value == 0;
        // What a turn refills is no news, nor is a quiet track while it is untouched.
        let is_quiet = track.is_quiet && subject.start(track) == Ok(value.into());
        if is_quiet || track.is_refilled_as_turns_pass() {
            continue;
        }
        if track.refill == Refill::Never || (least < most && !is_unused) {
            parts.extend(told(&subject, track, value));
        }
    }
    for (name, _) in unlisted_numbers(ruleset, &actor.sheet.stats) {
        if let Some(&value) = actor.condition.tracks.get(name) {
            parts.push(Phrase::Pair { name: name.clone(), value: value.into() });
        }
    }
    Value::commas(parts)
}

/// `HP 1/17`, for a track that starts full or empty and is put back so. For any other its most is
/// only a limit, so it is `Fate points 2`.
pub fn told(subject: &Subject, track: &TrackRule, value: i32) -> Option<Phrase> {
    let Bounds { least, most } = subject.bounds(track).ok()?;
    let start = subject.start(track).ok()?;
    let starts_at_an_end = least < most && (start == least || start == most);
    Some(if starts_at_an_end && track.refill != Refill::Never {
        Phrase::Gauge { track: track.name.clone(), value, most: to_track_size(most) }
    } else {
        Phrase::Pair { name: track.name.clone(), value: value.into() }
    })
}
