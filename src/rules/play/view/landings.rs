//! What falls on each character.
//!
//! What has landed is found by comparing a character before and after an action's lines of the
//! ledger, so it is told after armour and limits. What has yet to land is told as it is meant.

use std::collections::{BTreeMap, BTreeSet};

use super::changes::{EffectChanges, TrackMove, effect_changes, track_moves};
use crate::rules::game::{Context, Situation};
use crate::rules::model::character::{Actor, ActorId, Change, Condition, Damage, Impact};
use crate::rules::model::fact::{Fact, Landing};
use crate::rules::model::spec::Term;
use crate::rules::model::state::Cause;

/// What the ledger's landed lines with a wanted cause have really done to each whom they touch.
pub(super) fn actual_landings(
    situation: &Situation,
    is_wanted: impl Fn(Cause) -> bool,
) -> Vec<Landing> {
    let mut meant_by_actor: BTreeMap<ActorId, Vec<&Change>> = BTreeMap::new();
    for Impact(id, change) in situation.ledger.landed_impacts(&is_wanted) {
        meant_by_actor.entry(*id).or_default().push(change);
    }

    let mode = situation.mode;
    let mut landings = Vec::new();
    for (id, meant) in meant_by_actor {
        let land = |actor: &mut Actor, changes: &[&Change]| mode.land(actor, changes);
        let (before, after) =
            situation.ledger.before_and_after(&situation.cast, id, &is_wanted, land);
        let changes = actual_changes(situation, id, &meant, &before.condition, &after.condition);
        let is_out = mode.in_action(&before) && !mode.in_action(&after);
        let is_back = !mode.in_action(&before) && mode.in_action(&after);
        if is_out || is_back || !changes.is_empty() {
            landings.push(Landing { is_out, is_back, ..landing_on(situation, id, changes) });
        }
    }
    landings
}

/// Those whose tracks the ledger's landed lines with a wanted cause were to move.
pub(super) fn actors_with_tracks_moved(
    situation: &Situation,
    is_wanted: impl Fn(Cause) -> bool,
) -> BTreeSet<ActorId> {
    let mut actors = BTreeSet::new();
    for Impact(id, change) in situation.ledger.landed_impacts(&is_wanted) {
        if matches!(change, Change::Move(..) | Change::Set { .. } | Change::Damage(_)) {
            actors.insert(*id);
        }
    }
    actors
}

/// What the ledger's waiting lines with a wanted cause are to do.
pub(super) fn waiting_landings(
    situation: &Situation,
    is_wanted: impl Fn(Cause) -> bool,
) -> Vec<Landing> {
    expected_landings(situation, situation.ledger.waiting_impacts(is_wanted))
}

/// What some impacts that have yet to land are to do to each character whom they touch.
pub fn expected_landings<'a>(
    situation: &Situation,
    impacts: impl IntoIterator<Item = &'a Impact>,
) -> Vec<Landing> {
    let mut changes_by_actor: BTreeMap<ActorId, Vec<Change>> = BTreeMap::new();
    let mut sets_told = Vec::new();
    for impact @ Impact(id, change) in impacts {
        match change {
            // An action's own words say where it leads, and losing an effect is only book-keeping.
            Change::Place(_) | Change::Gap(..) | Change::Lose(_) | Change::Cure(_) => continue,
            // It is told as it is done.
            Change::SetOff(_) => continue,
            // Putting a track at the same value twice moves it once.
            Change::Set { .. } if sets_told.contains(&impact) => continue,
            Change::Set { .. } => sets_told.push(impact),
            _ => {}
        }
        let change = change.as_a_move(&situation.cast[*id].condition);
        add_change(changes_by_actor.entry(*id).or_default(), change);
    }
    changes_by_actor.into_iter().map(|(id, changes)| landing_on(situation, id, changes)).collect()
}

/// For damage that no roll tells of. Players see a blow even where they cannot see what is left.
pub fn tell_the_blows(situation: &Situation, impacts: &[Impact], context: &mut Context) {
    let blows = impacts.iter().filter(|Impact(_, change)| change.damage().is_some());
    let landings = expected_landings(situation, blows);
    if !landings.is_empty() {
        context.say(Fact::Landed(landings));
    }
}

pub(super) fn landing_on(situation: &Situation, id: ActorId, changes: Vec<Change>) -> Landing {
    let on = situation.cast[id].named();
    Landing { on, changes, is_hidden: situation.has_secret_numbers(id), ..Landing::default() }
}

/// A move is added to any earlier one that takes the same track the same way.
fn add_change(changes: &mut Vec<Change>, change: Change) {
    if let Change::Move(track, by) = &change {
        for earlier in changes.iter_mut() {
            if let Change::Move(earlier_track, sum) = earlier
                && earlier_track == track
                && sum.signum() == by.signum()
            {
                *sum += by;
                return;
            }
        }
    }
    changes.push(change);
}

/// What is to be told of the changes that were `meant`, given the difference that they made.
fn actual_changes(
    situation: &Situation,
    id: ActorId,
    meant: &[&Change],
    before: &Condition,
    after: &Condition,
) -> Vec<Change> {
    let blows: Vec<&Damage> = meant.iter().filter_map(|change| change.damage()).collect();
    let moves = track_moves(situation, id, before, after);
    // The table sees a blow land on one whose numbers are hidden, but not which track takes it.
    let blows_say_it_all = !blows.is_empty()
        && (is_just_the_damage(situation, &blows, &moves) || situation.has_secret_numbers(id));

    let mut changes: Vec<Change> = blows.into_iter().cloned().map(Change::Damage).collect();
    if !blows_say_it_all {
        for TrackMove { track, from, to } in &moves {
            changes.push(Change::Move(track.clone(), to - from));
        }
    }
    // What was meant to move a track and moved none, such as healing at full health, says so.
    if moves.is_empty() {
        for track in situation.tracks_of(id) {
            if meant.iter().any(|change| is_aimed_at(change, track)) {
                changes.push(Change::Move(track.clone(), 0));
            }
        }
    }

    let EffectChanges { gained, lost } = effect_changes(situation, id, before, after);
    changes.extend(gained.into_iter().map(Change::Gain));
    changes.extend(lost.into_iter().map(Change::Lose));
    for &change in meant {
        if matches!(change, Change::Unread(_) | Change::Reminder(_)) {
            changes.push(change.clone());
        }
    }
    changes
}

/// Whether the first track alone has moved, and by just what the blows dealt.
fn is_just_the_damage(situation: &Situation, blows: &[&Damage], moves: &[TrackMove]) -> bool {
    let [only_move] = moves else { return false };
    if blows.iter().any(|blow| blow.is_a_note) {
        return false;
    }
    let is_the_first_track = situation.spec().tracks.first() == Some(&only_move.track);
    let dealt: i32 = blows.iter().map(|blow| blow.through.unwrap_or(blow.amount)).sum();
    is_the_first_track && only_move.from - only_move.to == dealt
}

fn is_aimed_at(change: &Change, track: &Term) -> bool {
    match change {
        Change::Move(moved, _) | Change::Restore(moved, _) => moved == track,
        _ => false,
    }
}
