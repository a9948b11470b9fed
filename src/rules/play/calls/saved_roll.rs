//! Saving dice on a sheet under a name, for free rolls to use.

use super::free_roll::{FreeRoll, Thrower};
use crate::rules::game::{Rules, TableGames, UntrainedSkills};
use crate::rules::model::character::{SavedRolls, Sheet};
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::spec::Term;
use crate::rules::model::state::State;
use crate::text::{Name, Typed, same_name};

/// The dice take the place of any of that name.
pub fn save_roll(
    sheet: &mut Sheet,
    name: &Name,
    dice: Option<Typed>,
    table_games: TableGames,
) -> Result {
    let rules = table_games.rules(&sheet.system)?;
    if names_a_statistic(name, sheet, rules) || !SavedRolls::can_be_called(name) {
        return Err(Refusal::RollNameTaken(name.clone()));
    }

    // Written out now, so that no saved roll ever leads to another.
    let dice = dice.ok_or(Refusal::NoDiceToSave)?;
    let (dice, _) = sheet.rolls.written_out(&dice);
    require_rollable(&dice, sheet, table_games)?;

    let SavedRolls(saved_rolls) = &mut sheet.rolls;
    saved_rolls.retain(|other, _| !same_name(other.as_str(), name.as_str()));
    if saved_rolls.len() >= SavedRolls::MOST {
        return Err(Refusal::TooManySaved(SavedRolls::MOST));
    }
    saved_rolls.insert(Term::named(name), dice);
    Ok(())
}

fn names_a_statistic(name: &Name, sheet: &Sheet, rules: Rules) -> bool {
    let name = name.as_str();
    let found = rules.find_rolled(&[sheet], &Typed::from(name), UntrainedSkills::Refused);
    found.is_ok_and(|statistic| same_name(statistic.as_str(), name))
        || rules.spec.rolled_stats().any(|statistic| statistic.is_called(name))
}

/// Reads the dice as `/roll` would, on a sheet with no saved rolls.
fn require_rollable(dice: &Typed, sheet: &Sheet, table_games: TableGames) -> Result {
    let thrower = Thrower {
        user: sheet.owner,
        game: sheet.system.clone(),
        sheet: Some(Sheet { rolls: SavedRolls::default(), ..sheet.clone() }),
        is_an_onlooker: true,
        is_a_gm: false,
    };
    let roll = FreeRoll { dice: Some(dice.clone()), ..FreeRoll::default() };
    roll.ready(&mut State::default(), &thrower, table_games)?;
    Ok(())
}
