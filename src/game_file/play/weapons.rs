//! A file game's weapons, which have whatever fields the file gives them.
//!
//! A weapon keeps its numbers as its statistics, and its dice among its words, as `damage 1d8`.

use super::said::Said;
use crate::game_file::fault::{FileProblem, quoted};
use crate::game_file::ruleset::{ANY_NUMBER, WeaponField};
use crate::rules::game::prelude::*;

/// With the field's usual value where there is no weapon, or it does not say.
pub fn field_of(weapon: Option<&Weapon>, field: &WeaponField) -> RollValue {
    let Some(weapon) = weapon else { return field.usual.clone() };
    let number = weapon.stats.get(&field.name);
    let stated = if field.takes_dice() {
        let dice = dice_of(weapon, field).map(str::to_owned);
        dice.or(number.map(|number| number.to_string())).map(RollValue::Dice)
    } else {
        number.map(|number| RollValue::Number(number.into()))
    };
    stated.unwrap_or_else(|| field.usual.clone())
}

fn dice_of<'a>(weapon: &'a Weapon, field: &WeaponField) -> Option<&'a str> {
    let mut pairs = weapon.words.iter().filter_map(|word| word.as_str().rsplit_once(' '));
    pairs.find(|(name, _)| *name == field.name.as_str()).map(|(_, dice)| dice)
}

pub fn describe(weapon: &Weapon, fields: &[WeaponField]) -> Value {
    Value::commas(fields.iter().map(|field| Phrase::Pair {
        name: field.name.clone(),
        value: field_of(Some(weapon), field).to_string().into(),
    }))
}

/// Reads `damage 1d8, range 2`. A name can stand before its value or after it.
pub fn read(typed: &Typed, fields: &[WeaponField]) -> Result<Weapon> {
    let mut weapon = Weapon::default();
    for part in typed.as_str().split([',', ';']).map(fold).filter(|part| !part.is_empty()) {
        let part = part.replace([':', '='], " ");
        let (field, value) = field_and_value(&part, fields).map_err(|why| refusal(why, fields))?;
        if weapon.stats.get(&field.name).is_some() || dice_of(&weapon, field).is_some() {
            return Err(Refusal::StatTwice(field.name.clone()));
        }
        set(&mut weapon, field, &value.replace(' ', "")).map_err(|why| refusal(why, fields))?;
    }
    Ok(weapon)
}

/// Dice alone are for the first field that takes any.
fn field_and_value<'a>(
    part: &'a str,
    fields: &'a [WeaponField],
) -> Result<(&'a WeaponField, &'a str), Remark> {
    let beside_its_name = |field: &'a WeaponField| {
        let name = fold(field.name.as_str());
        Some((field, part.strip_prefix(&name).or(part.strip_suffix(&name))?))
    };
    let with_the_longest_name =
        fields.iter().rev().filter_map(beside_its_name).min_by_key(|(_, value)| value.len());
    if let Some(found) = with_the_longest_name {
        return Ok(found);
    }
    let are_dice = |text: &str| WeaponField::check_dice(text).is_ok();
    if are_dice(part)
        && let Some(field) = fields.iter().find(|field| field.takes_dice())
    {
        return Ok((field, part));
    }
    let name = part.split(' ').find(|word| !are_dice(word)).unwrap_or(part);
    let known = fields.iter().map(|field| field.name.as_str());
    Err(FileProblem::unknown(FileProblem::AField, name, known).into())
}

fn set(weapon: &mut Weapon, field: &WeaponField, value: &str) -> Result<(), Remark> {
    if let Ok(number) = value.parse()
        && ANY_NUMBER.contains(&number)
    {
        weapon.stats.0.insert(field.name.clone(), number);
        return Ok(());
    }
    if !field.takes_dice() {
        return Err(Said::FieldIsANumber { field: field.name.clone(), value: quoted(value) }.into());
    }
    WeaponField::check_dice(value)?;
    weapon.words.push([field.name.as_str(), value].join(" ").into());
    Ok(())
}

fn refusal(why: Remark, fields: &[WeaponField]) -> Refusal {
    let example = fields.iter().map(|field| Phrase::Pair {
        name: field.name.clone(),
        value: if field.takes_dice() { "1d8" } else { "2" }.into(),
    });
    Refusal::because(Said::BadWeapon { why, example: Value::all(example) })
}
