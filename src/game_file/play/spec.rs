//! What the engine needs to know about a file game beforehand.

use super::subject::{Subject, gained, to_track_size};
use crate::game_file::ruleset::{ANY_NUMBER, ANYTHING, MOVE, Order, Ruleset, UNARMED};
use crate::rules::game::prelude::*;

/// Of the file's actions, the first so many get a button.
const MOST_BUTTONS: usize = 4;

pub fn game_spec(ruleset: &Ruleset, file: GameFile) -> Spec {
    let mut reserved = vec![UNARMED];
    reserved.extend(ruleset.stats.iter().map(|stat| stat.name.clone()));
    let gm_rolls = if ruleset.turns.hides_npcs { Visibility::Hidden } else { Visibility::Open };
    Spec {
        file: Some(file),
        lexicon: lexicon(ruleset),
        stats: sheet_numbers(ruleset),
        takes_any_skill: ruleset.is_open,
        reserved_names: reserved,
        lasting_tracks: harms(ruleset),
        outcomes: outcomes(ruleset),
        names_its_outcomes: true,
        difficulty: difficulty(ruleset),
        gm_rolls: FixedOrSetting::Fixed(gm_rolls),
        ..Spec::new(ruleset.name.as_str())
    }
}

pub fn mode_spec(ruleset: &Ruleset) -> ModeSpec {
    let turns = &ruleset.turns;
    let pace = if turns.order == Order::Teams { Pace::Teams } else { Pace::Individual };
    ModeSpec {
        timing: FixedOrSetting::Fixed(turns.timing),
        buttons: buttons(ruleset),
        has_single_effects: true,
        counts_action_points: turns.counts_points,
        is_in_any_order: turns.order == Order::Free,
        has_free_actions: turns.move_cost == 0
            || ruleset.actions.iter().any(|action| action.cost == 0),
        ..ModeSpec::new(ModeId::Combat, pace, turns.actions, track_names(ruleset))
    }
}

fn track_names(ruleset: &Ruleset) -> Vec<Term> {
    ruleset.tracks.iter().map(|track| track.name.clone()).collect()
}

fn lexicon(ruleset: &Ruleset) -> Lexicon {
    let statuses =
        ruleset.effects.iter().map(|effect| Status::harm(effect.name.clone(), Lasts::AsGiven));
    Lexicon {
        statuses: statuses.collect(),
        damage: vec![Term::fixed("plain")],
        healed: track_names(ruleset),
        spent: track_names(ruleset),
        ..Lexicon::default()
    }
}

/// A sheet can give its statistics, the start of each track, and its size on the map.
fn sheet_numbers(ruleset: &Ruleset) -> Vec<StatSpec> {
    let mut numbers = ruleset.stats.clone();
    for track in &ruleset.tracks {
        numbers.push(StatSpec::count(track.name.clone(), None, ANY_NUMBER));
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
    let first_actions = ruleset.actions.iter().take(MOST_BUTTONS);
    let mut buttons: Vec<Term> = first_actions.map(|action| action.name.clone()).collect();
    if ruleset.is_open {
        buttons.push(ANYTHING);
    }
    if ruleset.turns.squares_a_move.is_some() {
        buttons.push(MOVE);
    }
    buttons.push(Verb::PASS.term());
    buttons
}
