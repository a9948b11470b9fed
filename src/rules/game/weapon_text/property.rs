//! One thing that was said of a weapon, and how it is checked and stored.

use super::form::{DiceField, LabelField, NameReader, NamedNumberField};
use crate::rules::game::lexeme::{Lexeme, capitalised_name};
use crate::rules::model::character::Weapon;
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::spec::{StatSpec, Term};

pub enum Property<'a> {
    Word(&'a Term),
    Number { spec: &'a StatSpec, value: i32 },
    NamedNumber { field: &'a NamedNumberField, name: Vec<&'a Lexeme>, value: i32 },
    Dice { field: &'a DiceField, dice: TypedDice },
    Label { field: &'a LabelField, name: Vec<&'a Lexeme> },
    WordAndLabel { word: &'a Term, field: &'a LabelField, name: Vec<&'a Lexeme> },
    LabelAlone { field: &'a LabelField, name: &'a [Lexeme], read_name: NameReader },
    Nothing,
}

/// Dice of one size, with the bonus that follows them.
pub struct TypedDice {
    pub count: i32,
    pub sides: i32,
    pub bonus: i32,
    /// The count has a sign, like the second of `2d6+1d4`.
    pub is_added: bool,
}

impl Property<'_> {
    pub fn put_on(self, weapon: &mut Weapon) -> Result {
        match self {
            Self::Word(word) => weapon.words.push(word.clone()),
            Self::Number { spec, value } => put_number(weapon, spec, value)?,
            Self::NamedNumber { field, name, value } => {
                let key = (field.key)(&capitalised_name(name)?);
                put_number(weapon, &StatSpec::count(key, None, field.range.clone()), value)?;
            }
            Self::Dice { field, dice } => put_dice(weapon, field, &dice)?,
            Self::Label { field, name } => put_label(weapon, field, &capitalised_name(name)?)?,
            Self::WordAndLabel { word, field, name } => {
                weapon.words.push(word.clone());
                put_label(weapon, field, &capitalised_name(name)?)?;
            }
            Self::LabelAlone { field, name, read_name } => {
                if let Some(name) = read_name(name)? {
                    put_label(weapon, field, &name)?;
                }
            }
            Self::Nothing => {}
        }
        Ok(())
    }
}

/// Refuses a value that is out of range, or that differs from one given earlier.
fn put_number(weapon: &mut Weapon, spec: &StatSpec, value: i32) -> Result {
    weapon.stats.put(&spec.name, value, std::slice::from_ref(spec))
}

fn add_to_number(weapon: &mut Weapon, spec: &StatSpec, more: i32) -> Result {
    let so_far = weapon.stats.0.remove(&spec.name).unwrap_or(0);
    put_number(weapon, spec, so_far.saturating_add(more))
}

fn put_dice(weapon: &mut Weapon, field: &DiceField, dice: &TypedDice) -> Result {
    let has_dice_already = weapon.stats.get(&field.count.name).is_some();
    if has_dice_already && dice.is_added {
        if !field.sides.range.contains(&dice.sides) {
            return Err(Refusal::out_of_range(&field.sides.name, &field.sides.range));
        }
        let size = Term::from(["d", &dice.sides.to_string()].concat());
        add_to_number(weapon, &StatSpec::count(size, None, field.count.range.clone()), dice.count)?;
    } else {
        put_number(weapon, &field.count, dice.count)?;
        put_number(weapon, &field.sides, dice.sides)?;
    }
    add_to_number(weapon, &field.bonus, dice.bonus)
}

fn put_label(weapon: &mut Weapon, field: &LabelField, name: &Term) -> Result {
    let label = Term::from([field.prefix, name.as_str()].concat());
    let is_a_rival = |word: &Term| word.as_str().starts_with(field.prefix) && *word != label;
    if weapon.words.iter().any(is_a_rival) {
        return Err(Refusal::StatTwice(Term::fixed(field.what)));
    }
    weapon.words.push(label);
    Ok(())
}
