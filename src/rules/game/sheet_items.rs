//! Puts a weapon or an ability on a sheet, once its game has read it.

use std::collections::BTreeMap;

use super::Game;
use crate::rules::model::ability::Ability;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::spec::Term;
use crate::text::{AbilityText, Name, Typed, same_name};

/// A sheet holds this many weapons, and as many abilities.
const MOST_ITEMS: usize = 20;

/// Adds a weapon, or replaces the one of that name.
pub fn set_weapon(game: &dyn Game, sheet: &mut Sheet, name: &Name, text: Option<&Typed>) -> Result {
    let weapon = game.read_weapon(text.unwrap_or(&Typed::default()))?;
    require_free_name(game, name, &sheet.abilities)?;
    put_item(&mut sheet.weapons, name, weapon)
}

/// Adds an ability. If the sheet has one of that name, whatever is not given stays as it was.
pub fn set_ability(
    game: &dyn Game,
    sheet: &mut Sheet,
    name: &Name,
    text: Option<&Typed>,
    speed: Option<Typed>,
) -> Result {
    let namesake =
        sheet.abilities.iter().find(|(other, _)| same_name(other.as_str(), name.as_str()));
    let text = AbilityText::optional(text)?;
    let ability = match namesake {
        Some((_, old)) => {
            Ability::new(text.unwrap_or(old.text.clone()), speed.or(old.speed.clone()))
        }
        None => Ability::new(text.ok_or(Refusal::NoAbilityText)?, speed),
    };

    // A game refuses to describe an ability that it cannot keep.
    game.describe_ability(&ability)?;
    require_free_name(game, name, &sheet.weapons)?;
    put_item(&mut sheet.abilities, name, ability)
}

/// A weapon and an ability cannot share a name, and neither can have one of the game's own.
fn require_free_name<T>(game: &dyn Game, name: &Name, other_kind: &BTreeMap<Term, T>) -> Result {
    let mut taken_names = other_kind.keys().chain(&game.spec().reserved_names);
    if taken_names.any(|taken| same_name(taken.as_str(), name.as_str())) {
        return Err(Refusal::ItemNameTaken(name.clone()));
    }
    Ok(())
}

fn put_item<T>(items: &mut BTreeMap<Term, T>, name: &Name, item: T) -> Result {
    items.retain(|other, _| !same_name(other.as_str(), name.as_str()));
    if items.len() >= MOST_ITEMS {
        return Err(Refusal::TooManyItems(MOST_ITEMS));
    }
    items.insert(Term::named(name), item);
    Ok(())
}
