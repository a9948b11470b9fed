//! A part that is a field's name and its formula. The dice notation has a grammar of its own, so
//! such a part is not cut into lexemes.
//!
//! A whole number is stored among a weapon's numbers, and any other formula among its words, as
//! `damage 1d8`.

use super::WeaponError;
use super::form::FormulaField;
use crate::rules::model::character::Weapon;
use crate::rules::model::fact::Refusal;
use crate::rules::model::spec::Term;
use crate::text::fold;

/// A formula that has yet to be checked.
pub struct TypedFormula<'a> {
    field: &'a FormulaField,
    text: String,
}

/// Finds the field whose name starts or ends a part. Where several do, the longest name wins.
/// A formula with no name is for the first field that accepts it.
pub fn find<'a>(fields: &'a [FormulaField], part: &str) -> Option<TypedFormula<'a>> {
    let part = fold(part).replace([':', '='], " ");
    let named = fields.iter().rev().filter_map(|field| beside_the_name(field, &part));
    if let Some(formula) = named.min_by_key(|formula| formula.text.len()) {
        return Some(formula);
    }
    let field = fields.iter().find(|field| (field.accepts)(&part))?;
    Some(TypedFormula { field, text: part })
}

fn beside_the_name<'a>(field: &'a FormulaField, part: &str) -> Option<TypedFormula<'a>> {
    let name = fold(field.name.as_str());
    let text = part.strip_prefix(&name).or(part.strip_suffix(&name))?;
    Some(TypedFormula { field, text: text.to_owned() })
}

impl TypedFormula<'_> {
    pub fn put_on(self, weapon: &mut Weapon) -> Result<(), WeaponError> {
        let name = &self.field.name;
        if weapon.stats.get(name).is_some() || stored_formula(weapon, name).is_some() {
            return Err(Refusal::StatTwice(name.clone()).into());
        }

        let text = self.text.replace(' ', "");
        if let Ok(number) = text.parse()
            && self.field.range.contains(&number)
        {
            weapon.stats.0.insert(name.clone(), number);
        } else if (self.field.accepts)(&text) {
            weapon.words.push([name.as_str(), &text].join(" ").into());
        } else {
            return Err(WeaponError::Unreadable { text: text.into(), field: Some(name.clone()) });
        }
        Ok(())
    }
}

/// What a weapon has for a field, unless that is a whole number.
pub fn stored_formula<'a>(weapon: &'a Weapon, field: &Term) -> Option<&'a str> {
    weapon.words.iter().find_map(|word| {
        let (name, formula) = word.as_str().rsplit_once(' ')?;
        if name == field.as_str() { Some(formula) } else { None }
    })
}
