//! What the engine needs to know about a file game beforehand.

use super::added_numbers::added_numbers;
use super::lexicon;
use super::subject::{Subject, gained, to_track_size};
use crate::game_file::ruleset::{
    ANY_NUMBER, ANYTHING, ActionRule, ChoiceTime, Feature, FeatureKind, MOVE, NumberRule, Order,
    Refill, Ruleset, TrackRule, UNARMED,
};
use crate::rules::game::prelude::*;
use crate::rules::model::character::Period;

/// Of the file's actions, the first so many get a button.
const MOST_BUTTONS: usize = 4;

pub fn game_spec(ruleset: &Ruleset, file: GameFile) -> Spec {
    let mut reserved = vec![UNARMED];
    reserved.extend(ruleset.stats.iter().map(|stat| stat.name.clone()));
    let gm_rolls = if ruleset.turns.hides_npcs { Visibility::Hidden } else { Visibility::Open };
    Spec {
        file: Some(file),
        lexicon: lexicon::of(ruleset),
        stats: sheet_numbers(ruleset),
        takes_any_skill: ruleset.is_open,
        reserved_names: reserved,
        lasting_tracks: harms(ruleset),
        rests: ruleset.rests.clone(),
        entries: ruleset.catalogue.entries().map(|entry| entry_spec(entry, ruleset)).collect(),
        ready_made: ruleset.ready_made.clone(),
        settings: settings(ruleset),
        usual_rest: ruleset.usual_rest.clone(),
        has_checks: has_checks(ruleset),
        outcomes: outcomes(ruleset),
        names_its_outcomes: true,
        difficulty: difficulty(ruleset),
        gm_rolls: FixedOrSetting::Fixed(gm_rolls),
        ..Spec::new(ruleset.name.as_str())
    }
}

pub fn mode_spec(ruleset: &Ruleset) -> ModeSpec {
    let turns = &ruleset.turns;
    let pace = match turns.order {
        Order::Teams => Pace::Teams,
        Order::Rolled | Order::Free => Pace::Individual,
        Order::None => Pace::NoTurns,
    };
    let all_actions = || ruleset.features().flat_map(|feature| &feature.actions);
    let declared = || all_actions().filter(|action| action.trigger.is_none());
    let has_no_button = |action: &ActionRule| action.source.is_some() || action.is_for_any_time;
    ModeSpec {
        timing: FixedOrSetting::Fixed(turns.timing),
        buttons: buttons(ruleset),
        lacks_an_ordinary_attack: !has_an_ordinary_attack(ruleset),
        refilled_tracks: refilled_tracks(ruleset),
        has_single_effects: true,
        counts_action_points: turns.counts_points,
        is_in_any_order: turns.order == Order::Free,
        has_free_actions: turns.move_cost == 0
            || declared().any(|action| action.cost == 0 && !action.is_for_any_time),
        has_further_actions: declared().any(has_no_button) || declared().count() > MOST_BUTTONS,
        acts_between_fights: true,
        has_triggers: all_actions().any(|action| action.trigger.is_some()),
        is_ended_by_the_gm: turns.is_ended_by_the_gm,
        ..ModeSpec::new(ModeId::Combat, pace, turns.actions, track_names(ruleset))
    }
}

fn entry_spec(entry: &Feature, ruleset: &Ruleset) -> EntrySpec {
    let is_harmed = |name: &Term| {
        matches!(ruleset.number(name), Some(NumberRule::Track(_) | NumberRule::Row(_)))
    };
    let kind = if entry.weapons.iter().any(|(name, _)| *name == entry.name) {
        EntryKind::Weapon
    } else if entry.sets.keys().any(is_harmed) {
        EntryKind::Creature
    } else {
        EntryKind::Other
    };
    let group = match &entry.kind {
        FeatureKind::Entry { group, .. } => group.clone(),
        _ => None,
    };
    EntrySpec { name: entry.name.clone(), group, kind }
}

/// Whether the first action that anyone can declare is the only one of them that uses a weapon.
fn has_an_ordinary_attack(ruleset: &Ruleset) -> bool {
    let mut declared = ruleset.common.actions.iter().filter(|action| action.trigger.is_none());
    declared.next().is_some_and(|first| first.uses_a_weapon)
        && declared.all(|other| !other.uses_a_weapon)
}

fn refilled_tracks(ruleset: &Ruleset) -> Vec<Term> {
    let is_refilled =
        |track: &&TrackRule| matches!(track.refill, Refill::Each(Period::Turn | Period::Round));
    ruleset.tracks.iter().filter(is_refilled).map(|track| track.name.clone()).collect()
}

/// Allies can share a turn only where each has a place in the order.
fn settings(ruleset: &Ruleset) -> Vec<Arc<dyn AnySetting>> {
    if ruleset.turns.order == Order::Rolled { vec![Arc::new(TURNS)] } else { Vec::new() }
}

fn has_checks(ruleset: &Ruleset) -> bool {
    let follows_a_roll = |feature: &Feature| {
        matches!(feature.kind, FeatureKind::Effect { is_for_one_roll: true, .. })
            || feature.choices.iter().any(|choice| {
                choice.time != ChoiceTime::BeforeOnesRoll && choice.is_for(&ruleset.check)
            })
    };
    ruleset.rolls.first().is_some_and(|roll| roll.then.all().next().is_some())
        || ruleset.features().any(follows_a_roll)
}

fn track_names(ruleset: &Ruleset) -> Vec<Term> {
    ruleset.tracks.iter().map(|track| track.name.clone()).collect()
}

/// A sheet can give any of its numbers, a track by its start, and its size on the map.
fn sheet_numbers(ruleset: &Ruleset) -> Vec<StatSpec> {
    let mut numbers = ruleset.stats.clone();
    for number in ruleset.numbers().filter(|number| !matches!(number, NumberRule::Stat(_))) {
        numbers.push(StatSpec::count(number.name().clone(), None, ANY_NUMBER));
    }
    let added = added_numbers(ruleset);
    for number in &mut numbers {
        number.is_signed = added.contains(&number.name);
    }
    if ruleset.find_number(Sheet::SIZE.as_str()).is_none() {
        numbers.push(StatSpec::size());
    }
    numbers
}

fn harms(ruleset: &Ruleset) -> Vec<Term> {
    let mut harms = Vec::new();
    for track in ruleset.tracks.iter().filter(|track| track.is_lasting) {
        harms.extend([track.name.clone(), gained(&track.name)]);
    }
    harms.extend(ruleset.rows.iter().map(|row| row.name.clone()));
    harms.push(SharedStatus::Dead.term());
    harms
}

/// Where two rolls share a name, the first says whether it is a failure. The engine asks that only
/// of the game's usual roll, which is the first.
fn outcomes(ruleset: &Ruleset) -> Vec<Outcome> {
    let mut outcomes: Vec<Outcome> = Vec::new();
    for rule in ruleset.rolls.iter().flat_map(|roll| roll.outcomes()) {
        if outcomes.iter().all(|known| known.name != rule.name) {
            outcomes.push(Outcome::new(rule.name.clone(), !rule.is_a_success));
        }
    }
    outcomes
}

fn difficulty(ruleset: &Ruleset) -> Difficulty {
    let Some(usual_roll) = ruleset.rolls.first().filter(|roll| roll.is_measured()) else {
        return Difficulty::None;
    };
    let number = match &usual_roll.against {
        Some(against) if against.quantities.iter().any(|quantity| !quantity.is_the_targets()) => {
            return Difficulty::RollersOwn;
        }
        Some(against) => Subject::blank(ruleset).number_from(against).unwrap_or(0),
        None => 0,
    };
    Difficulty::Number(FixedOrSetting::Fixed(NumberInRange(to_track_size(number))))
}

fn buttons(ruleset: &Ruleset) -> Vec<Term> {
    let first_actions =
        ruleset.common.actions.iter().filter(|action| action.trigger.is_none()).take(MOST_BUTTONS);
    let mut buttons: Vec<Term> = first_actions.map(|action| action.name.clone()).collect();
    if ruleset.is_open {
        buttons.push(ANYTHING);
    }
    if ruleset.turns.squares_a_move.is_some() {
        buttons.push(MOVE);
    }
    if ruleset.turns.order != Order::None {
        buttons.push(Verb::PASS.term());
    }
    buttons
}
