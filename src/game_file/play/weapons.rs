//! A file game's weapons, which have whatever fields the file gives them.

use super::said::Said;
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::game_file::ruleset::{ANY_NUMBER, WeaponField};
use crate::rules::game::prelude::*;
use crate::rules::game::weapon_text::{FormulaField, WeaponError, WeaponForm, stored_formula};

/// With the field's usual value where there is no weapon, or it does not say.
pub fn field_of(weapon: Option<&Weapon>, field: &WeaponField) -> RollValue {
    let Some(weapon) = weapon else { return field.usual.clone() };
    if field.takes_dice()
        && let Some(dice) = stored_formula(weapon, &field.name)
    {
        return RollValue::Dice(dice.to_owned());
    }
    match weapon.stats.get(&field.name) {
        Some(number) if field.takes_dice() => RollValue::Dice(number.to_string()),
        Some(number) => RollValue::Number(number.into()),
        None => field.usual.clone(),
    }
}

pub fn describe(weapon: &Weapon, fields: &[WeaponField]) -> Value {
    Value::commas(fields.iter().map(|field| Phrase::Pair {
        name: field.name.clone(),
        value: field_of(Some(weapon), field).to_string().into(),
    }))
}

/// Reads `damage 1d8, range 2`.
pub fn read(typed: &Typed, fields: &[WeaponField]) -> Result<Weapon> {
    let formulas = fields.iter().map(formula_field).collect();
    let form = WeaponForm { formulas, ..WeaponForm::default() };

    let why = match form.read(typed.as_str()) {
        Ok(weapon) => return Ok(weapon),
        Err(WeaponError::Refused(refusal)) => return Err(refusal),
        Err(WeaponError::Unreadable { text, field: Some(name) }) => bad_value(name, &text, fields),
        Err(WeaponError::Unreadable { text, field: None }) => unknown_field(&text, fields),
    };
    Err(Refusal::because(Said::BadWeapon { why, example: example(fields) }))
}

fn formula_field(field: &WeaponField) -> FormulaField {
    FormulaField {
        name: field.name.clone(),
        range: ANY_NUMBER,
        accepts: if field.takes_dice() { are_dice } else { |_| false },
    }
}

fn are_dice(text: &str) -> bool {
    WeaponField::check_dice(text).is_ok()
}

fn bad_value(name: Term, value: &Typed, fields: &[WeaponField]) -> Remark {
    let takes_dice = fields.iter().any(|field| field.name == name && field.takes_dice());
    if takes_dice && let Err(problem) = WeaponField::check_dice(value.as_str()) {
        return problem.into();
    }
    Said::FieldIsANumber { field: name, value: quoted(value.as_str()) }.into()
}

/// The part's first word that is no value is taken to be the name that was meant.
fn unknown_field(part: &Typed, fields: &[WeaponField]) -> Remark {
    let part = fold(part.as_str()).replace([':', '='], " ");
    let name = part.split(' ').find(|word| !are_dice(word)).unwrap_or(&part);
    let known = fields.iter().map(|field| field.name.as_str());
    FileProblem::unknown(NameKind::AField, name, known).into()
}

fn example(fields: &[WeaponField]) -> Value {
    Value::list(fields.iter().map(|field| Phrase::Pair {
        name: field.name.clone(),
        value: if field.takes_dice() { "1d8" } else { "2" }.into(),
    }))
}
