//! A file game's sheet as it is shown: its entries, its numbers, its tracks and its weapons.

use super::scope::Scope;
use super::sheets::unlisted_numbers;
use super::subject::{Bounds, Subject, gained, to_track_size};
use super::tracks;
use crate::dice::in_plain_notation;
use crate::game_file::ruleset::{
    DerivedRule, FeatureKind, FieldKind, Ruleset, TrackRule, WeaponField,
};
use crate::rules::game::prelude::*;

/// With no `tracks_in_play`, its tracks are as they would start a conflict.
pub fn shown_sheet(
    ruleset: &Ruleset,
    spec: &Spec,
    sheet: &Sheet,
    tracks_in_play: Option<&BTreeMap<Term, i32>>,
) -> ShownSheet {
    let tracks = tracks_in_play.cloned().unwrap_or_else(|| tracks::starting(ruleset, sheet).tracks);
    let condition = Condition { tracks, ..Condition::default() };
    let subject = Subject::new(ruleset, sheet, &condition);

    let (rolled, mut unrolled) = statistics(spec, &subject);
    unrolled.extend(derived_numbers(&subject, sheet));
    unrolled.extend(other_stated_numbers(ruleset, sheet));
    let tracks = tracks_as_they_stand(&subject, sheet);
    let all_tracks = tracks.iter().map(|track| track.told.clone()).collect();

    let mut changed_tracks: Vec<Phrase> =
        tracks.into_iter().filter(|track| track.has_moved).map(|track| track.told).collect();
    if tracks::is_out(&subject) {
        changed_tracks.push(Phrase::InAction { is: false });
    }
    let lines = [entries(&subject), rolled, unrolled, all_tracks];
    ShownSheet {
        lines: lines.into_iter().map(|line| Phrase::Dotted(line.into()).into()).collect(),
        weapons: weapons(&subject),
        changed_tracks,
        unhealed: harm_to_no_track(ruleset, sheet),
    }
}

fn pair(name: &Term, value: impl Into<Value>) -> Phrase {
    Phrase::Pair { name: name.clone(), value: value.into() }
}

/// One that is a weapon is among the weapons instead.
fn entries(subject: &Subject) -> Vec<Phrase> {
    let mut entries = Vec::new();
    for held in subject.held() {
        let name = &held.feature.name;
        match held.feature.kind {
            FeatureKind::Entry { ranks: 2.., .. } => entries.push(pair(name, held.rank)),
            FeatureKind::Common => {}
            _ if held.feature.weapons.iter().any(|(weapon, _)| weapon == name) => {}
            _ => entries.push(Phrase::Commas(Value::list([name]))),
        }
    }
    entries
}

/// Those that are rolled, and those that are not.
fn statistics(spec: &Spec, subject: &Subject) -> (Vec<Phrase>, Vec<Phrase>) {
    let mut rolled = Vec::new();
    let mut unrolled = Vec::new();
    for stat in subject.ruleset.stats.iter().filter(|stat| !is_left_off(stat, subject)) {
        let Ok(value) = subject.number(&stat.name).map(to_track_size) else { continue };
        if !stat.is_rolled {
            unrolled.push(pair(&stat.name, value));
        } else if spec.is_signed(&stat.name) {
            rolled.push(pair(&stat.name, Value::signed(value)));
        } else {
            rolled.push(pair(&stat.name, value));
        }
    }
    (rolled, unrolled)
}

/// One that is not at its usual value is always shown.
fn is_left_off(stat: &StatSpec, subject: &Subject) -> bool {
    let Some(display) = subject.ruleset.stat_displays.get(&stat.name) else { return false };
    let has_its_usual_value = subject.number(&stat.name).map(to_track_size).ok() == stat.default;
    has_its_usual_value && (display.is_quiet || !subject.is_among(&display.holders))
}

/// One that goes by a track, or by something that is left off, is no news while it is 0.
fn derived_numbers(subject: &Subject, sheet: &Sheet) -> Vec<Phrase> {
    let ruleset = subject.ruleset;
    let left_off = ruleset.stats.iter().filter(|stat| is_left_off(stat, subject));
    let mut minor_names: Vec<&Term> = left_off.map(|stat| &stat.name).collect();
    minor_names.extend(ruleset.tracks.iter().map(|track| &track.name));

    let mut numbers = Vec::new();
    for DerivedRule { name, formula, .. } in &ruleset.derived {
        let Ok(value) = subject.number(name) else { continue };
        let is_minor = |quantity: &Quantity| matches!(quantity, Quantity::Number { name, .. } if minor_names.contains(&name));
        if value == 0 && sheet.stats.get(name).is_none() && formula.quantities.iter().any(is_minor)
        {
            minor_names.push(name);
        } else {
            numbers.push(pair(name, value));
        }
    }
    numbers
}

/// A row, a size, what each turn refills, and what an older version of the game had.
fn other_stated_numbers(ruleset: &Ruleset, sheet: &Sheet) -> Vec<Phrase> {
    let is_shown_elsewhere = |name: &Term| {
        ruleset.entry(name).is_some()
            || ruleset.stats.iter().any(|stat| stat.name == *name)
            || ruleset.derived.iter().any(|derived| derived.name == *name)
            || ruleset.track(name).is_some_and(|track| !track.is_refilled_as_turns_pass())
            || unlisted_numbers(ruleset, &sheet.stats).any(|(unlisted, _)| unlisted == name)
    };
    let others = sheet.stats.0.iter().filter(|(name, _)| !is_shown_elsewhere(name));
    others.map(|(name, &value)| pair(name, value)).collect()
}

struct ShownTrack {
    told: Phrase,
    has_moved: bool,
}

/// The file's, and then an open game's other numbers, each of which can move as a track does.
fn tracks_as_they_stand(subject: &Subject, sheet: &Sheet) -> Vec<ShownTrack> {
    let ruleset = subject.ruleset;
    let mut shown: Vec<ShownTrack> =
        ruleset.tracks.iter().filter_map(|track| shown_track(track, subject, sheet)).collect();
    for (name, stated) in unlisted_numbers(ruleset, &sheet.stats) {
        let value = subject.number(name).map_or(stated, to_track_size);
        let told = if value < stated {
            Phrase::Gauge { track: name.clone(), value, most: stated }
        } else {
            pair(name, value)
        };
        shown.push(ShownTrack { told, has_moved: value != stated });
    }
    shown
}

fn shown_track(track: &TrackRule, subject: &Subject, sheet: &Sheet) -> Option<ShownTrack> {
    let Bounds { least, most } = subject.bounds(track).ok()?;
    let start = subject.start(track).ok()?;
    let value = subject.track(track).ok()?;

    let is_of_no_note = least == most || (track.is_quiet && start == 0 && value == 0);
    let is_stated = sheet.stats.get(&track.name).is_some();
    if track.is_refilled_as_turns_pass() || (is_of_no_note && !is_stated) {
        return None;
    }
    let told = tracks::told(subject, track, to_track_size(value))?;
    Some(ShownTrack { told, has_moved: value != start })
}

/// Death, and harm to a track that the game no longer has.
fn harm_to_no_track(ruleset: &Ruleset, sheet: &Sheet) -> BTreeMap<Term, i32> {
    let mut harm = sheet.harm.clone();
    let tracks = ruleset.tracks.iter().map(|track| &track.name);
    let rows = ruleset.rows.iter().map(|row| &row.name);
    let unlisted = unlisted_numbers(ruleset, &sheet.stats).map(|(name, _)| name);
    for name in tracks.chain(rows).chain(unlisted) {
        harm.remove(name);
        harm.remove(&gained(name));
    }
    harm
}

/// Their sheet's own and their entries', with the figures that each has in their hands.
fn weapons(subject: &Subject) -> BTreeMap<Term, Value> {
    let ruleset = subject.ruleset;
    let scope = Scope::new(subject.clone());
    let mut weapons = BTreeMap::new();
    for (name, weapon) in subject.weapons() {
        let wielding = Action { with: Some(name.clone()), ..Action::plain(Verb::PASS) };
        let scope = scope.doing(None, &wielding);
        let fields = ruleset.weapon_fields.iter().filter(|field| field.kind != FieldKind::Tag);
        let mut parts: Vec<Value> =
            fields.filter_map(|field| figure(field, weapon, &scope)).map(Value::from).collect();
        parts.extend(ruleset.tags_of(weapon).map(Value::from));
        weapons.insert(name.clone(), Value::commas(parts));
    }
    weapons
}

/// A field that is one of its wielder's numbers gives that name. One that is 0, as it usually is,
/// is left out.
fn figure(field: &WeaponField, weapon: &Weapon, scope: &Scope) -> Option<Phrase> {
    let written = field.text_on(Some(weapon));
    if let Some(number) = scope.own.ruleset.number_in_a_weapon(written.trim()) {
        return Some(pair(&field.name, number.name()));
    }
    let quantity = Quantity::WeaponField { whom: Whom::User, name: field.name.clone() };
    match scope.roll_value(&quantity).ok()? {
        RollValue::Number(0) if field.usual == "0" => None,
        RollValue::Number(number) => Some(pair(&field.name, number)),
        RollValue::Dice(dice) => {
            Some(pair(&field.name, Typed::from(in_plain_notation(&dice).unwrap_or(dice))))
        }
    }
}
