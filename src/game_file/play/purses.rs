//! Reading and changing whatever holds a number: a track, a row, a valued effect, a weapon's count.

use super::scope::Scope;
use super::subject::{Bounds, Subject, to_track_size, value_of};
use crate::dice::DiceError;
use crate::game_file::ruleset::{Assignment, FeatureKind, Purse, RowRule, Ruleset, TrackRule};
use crate::rules::model::ability::Whom;
use crate::rules::model::character::{
    Change, Condition, Effect, EffectKind, Period, RestLength, Until, Uses,
};
use crate::rules::model::formula::Quantity;
use crate::rules::model::requirement::Circumstances;
use crate::rules::model::spec::Term;

/// How much more a track can take of what wears it down, and which way that moves it.
pub struct Room {
    pub left: i64,
    /// 1 for a track that fills up, as stress does, and −1 for one that runs down.
    pub direction: i32,
}

pub fn room_in(subject: &Subject, track: &TrackRule) -> Result<Room, DiceError> {
    let Bounds { least, most } = subject.bounds(track)?;
    let value = subject.track(track)?;
    if subject.start(track)? == least && most > least {
        Ok(Room { left: most - value, direction: 1 })
    } else {
        Ok(Room { left: value - least, direction: -1 })
    }
}

/// Some of a row's slots, and what they are worth together.
pub struct Filling {
    pub worth: i32,
    pub changes: Vec<Change>,
}

/// The least that is worth `wanted`: one slot, or as few as may be in a row that takes several.
/// `None` if there is not that much left.
pub fn fill(subject: &Subject, row: &RowRule, wanted: i64) -> Result<Option<Filling>, DiceError> {
    let mut free = Vec::new();
    for slot in &row.slots {
        let Some(track) = subject.ruleset.track(&slot.track) else { continue };
        let Room { left, direction } = room_in(subject, track)?;
        if left > 0 {
            free.push((slot.worth, Change::Move(slot.track.clone(), direction)));
        }
    }

    // Each bit of a set stands for one of the free slots, of which there are at most ten.
    let members = |set: u32| {
        free.iter()
            .enumerate()
            .filter(move |(index, _)| set >> index & 1 == 1)
            .map(|(_, slot)| slot)
    };
    let worth = |set: u32| members(set).map(|(worth, _)| worth).sum::<i32>();
    let sets = (1..1 << free.len()).filter(|set: &u32| row.takes_several || set.count_ones() == 1);
    let best = sets
        .filter(|&set| i64::from(worth(set)) >= wanted)
        .min_by_key(|&set| (worth(set), set.count_ones()));
    Ok(best.map(|set| Filling {
        worth: worth(set),
        changes: members(set).map(|(_, change)| change.clone()).collect(),
    }))
}

/// The changes that move a purse of `whom`'s. A row has none, since only its slots can move.
pub fn assign(
    scope: &Scope,
    whom: Whom,
    purse: &Purse,
    assignment: Assignment,
    amount: i64,
) -> Result<Vec<Change>, DiceError> {
    let subject = scope.subject(whom);
    let Some(condition) = subject.condition else { return Ok(Vec::new()) };
    let amount = to_track_size(amount);
    Ok(match purse {
        Purse::Track(track) => {
            track_change(track, assignment, amount, condition).into_iter().collect()
        }
        Purse::Row(_) => Vec::new(),
        Purse::Effect(name) => {
            let old = condition.effects.iter().find(|effect| effect.kind.name() == Some(name));
            let value =
                to_track_size(assignment.apply(old.map_or(0, value_of).into(), amount.into()));
            let mut changes = vec![Change::Cure(name.clone())];
            if value > 0 && !subject.is_immune_to(name) {
                let unchanged = old.cloned().unwrap_or_else(|| {
                    Effect::status(name.clone(), usual_end(subject.ruleset, name))
                });
                changes.push(Change::Gain(Effect {
                    kind: EffectKind::Valued(name.clone(), value),
                    ..unchanged
                }));
            }
            changes
        }
        Purse::WeaponField(field) => {
            let counter = scope.weapon_counter(whom, field);
            let left = scope.value(&Quantity::WeaponField { whom, name: field.clone() })?;
            let uses = Uses {
                most: to_track_size(left) + condition.times_used(&counter),
                period: Period::Rest(RestLength::FULL),
            };
            uses.spend(
                to_track_size(left - assignment.apply(left, amount.into())),
                &counter,
                condition,
            )
        }
    })
}

/// That of an effect which is given for no stated time.
pub fn usual_end(ruleset: &Ruleset, effect: &Term) -> Until {
    match ruleset.effect(effect).map(|effect| &effect.kind) {
        Some(FeatureKind::Effect { is_lasting: true, .. }) => Until::Rest(RestLength::FULL),
        _ => Until::Removed,
    }
}

/// `None` if it changes nothing. Damage that armour more than stops does not heal.
fn track_change(
    track: &Term,
    assignment: Assignment,
    amount: i32,
    condition: &Condition,
) -> Option<Change> {
    let track = track.clone();
    match assignment {
        Assignment::Add if amount > 0 => Some(Change::Move(track, amount)),
        Assignment::Subtract if amount > 0 => Some(Change::Move(track, -amount)),
        Assignment::Set if condition.tracks.get(&track).copied().unwrap_or(0) != amount => {
            Some(Change::Set { track, to: amount })
        }
        _ => None,
    }
}
