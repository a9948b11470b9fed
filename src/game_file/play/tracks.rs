//! A character's tracks in a conflict: how they start, how they move, and what of that lasts.

use super::said::Said;
use super::sheets::unlisted_numbers;
use super::subject::{Bounds, Subject, gained, to_track_size};
use crate::game_file::ruleset::{ANY_NUMBER, Ruleset, TrackRule};
use crate::rules::game::prelude::*;

/// In an open game, each number that the file does not name is a track too.
pub fn starting(ruleset: &Ruleset, sheet: &Sheet) -> Condition {
    let subject = Subject::at_rest(ruleset, sheet);
    let mut tracks = BTreeMap::new();
    for track in &ruleset.tracks {
        let Bounds { least, most } = subject.bounds(track).unwrap_or_default();
        let value = subject.track(track).unwrap_or(0).clamp(least, most);
        tracks.insert(track.name.clone(), to_track_size(value));
    }
    for (name, stated) in unlisted_numbers(ruleset, &sheet.stats) {
        tracks
            .insert(name.clone(), to_track_size(i64::from(stated) + subject.lasting_change(name)));
    }
    Condition { tracks, ..Condition::default() }
}

pub fn is_out(subject: Subject) -> bool {
    let mut outs = subject.ruleset.tracks.iter().filter_map(|track| track.out.as_ref());
    outs.any(|out| out.requirement.holds(&subject) == Ok(true))
}

/// The track that damage goes to: the first that can take a character out, or else the first.
struct VitalTrack<'a> {
    rule: &'a TrackRule,
    bounds: Bounds,
    /// Damage fills it, as it does stress.
    rises: bool,
}

fn vital_track(subject: Subject<'_>) -> Option<VitalTrack<'_>> {
    let tracks = &subject.ruleset.tracks;
    let rule = tracks.iter().find(|track| track.out.is_some()).or(tracks.first())?;
    let bounds = subject.bounds(rule).ok()?;
    let rises = subject.start(rule) == Ok(bounds.least) && bounds.most > bounds.least;
    Some(VitalTrack { rule, bounds, rises })
}

pub fn vigour(subject: Subject) -> i32 {
    let Some(vital) = vital_track(subject) else { return 0 };
    let Ok(value) = subject.track(vital.rule) else { return 0 };
    to_track_size(if vital.rises { vital.bounds.most - value } else { value })
}

/// Damage becomes a move of the vital track.
pub fn receive(subject: Subject, change: Change) -> Change {
    let Change::Damage(Damage { amount, .. }) = change else { return change };
    match vital_track(subject) {
        Some(VitalTrack { rule, rises, .. }) => {
            Change::Move(rule.name.clone(), if rises { amount } else { -amount })
        }
        None => Change::Unread(Said::NoTrackForDamage(amount).into()),
    }
}

/// Applies changes that land together: the highest `Set`, and then the net move, within the bounds
/// as they stood before.
pub fn land(ruleset: &Ruleset, actor: &mut Actor, changes: &[&Change]) {
    let subject = Subject::of(ruleset, actor);
    let mut landed = Vec::new();
    for (name, &value) in &actor.condition.tracks {
        let set_to = highest_setting(changes, name);
        let moved = Change::net_move(changes.iter().copied(), name);
        if set_to.is_none() && !is_moved(changes, name) {
            continue;
        }
        let (least, most) = match ruleset.track(name).map(|track| subject.bounds(track)) {
            Some(Ok(Bounds { least, most })) => (to_track_size(least), to_track_size(most)),
            // The file does not list this track, or its bounds cannot be worked out.
            None | Some(Err(_)) => ANY_NUMBER.into_inner(),
        };
        let value = set_to.unwrap_or(value).saturating_add(moved).clamp(least, most);
        landed.push((name.clone(), value));
    }
    actor.condition.tracks.extend(landed);
}

fn is_moved(changes: &[&Change], name: &Term) -> bool {
    changes.iter().any(|change| matches!(change, Change::Move(track, _) if track == name))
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
        if least < most && !is_unused {
            parts.push(Phrase::Gauge {
                track: track.name.clone(),
                value,
                most: to_track_size(most),
            });
        }
    }
    for (name, _) in unlisted_numbers(ruleset, &actor.sheet.stats) {
        if let Some(&value) = actor.condition.tracks.get(name) {
            parts.push(Phrase::Pair { name: name.clone(), value: value.into() });
        }
    }
    Value::commas(parts)
}
