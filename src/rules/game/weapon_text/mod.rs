//! The one grammar for weapons. A game says what its weapons can have in a [`WeaponForm`].
//!
//! ```text
//! weapon   = part { separator part }
//! part     = formula | label alone | { property }
//! property = word | dice | number | named number | label | abbreviation | count alone
//! ```
//!
//! Properties come in any order, with or without commas, and a name stands before its value or
//! after it. A formula or a label alone runs to the end of its part, so it needs the commas.
//!
//! `form` has an example of each kind of field. `formula` reads a formula, `grammar` reads the
//! rest, and `property` checks what was read and puts it on the [`Weapon`] that is stored.

mod form;
mod formula;
mod grammar;
mod property;

pub use self::form::{
    DiceField, ExclusiveGroup, FormulaField, LabelField, NamedNumberField, NumberField, WeaponForm,
    WordField,
};
pub use self::formula::stored_formula;
use crate::rules::model::character::Weapon;
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::spec::Term;
use crate::text::{Typed, fold, plain_sign};

/// Why a text is no weapon.
#[derive(derive_more::From)]
pub enum WeaponError {
    /// Each game has its own advice to give on this.
    Unreadable {
        text: Typed,
        /// The field whose value the text was meant to be. Without one, the text is a whole part.
        field: Option<Term>,
    },
    #[from]
    Refused(Refusal),
}

impl WeaponError {
    /// For a game whose advice is an example of a weapon.
    pub fn with_example(self, example: &'static str) -> Refusal {
        match self {
            Self::Unreadable { text, .. } => Refusal::Gear { typed: text, example },
            Self::Refused(refusal) => refusal,
        }
    }
}

impl WeaponForm {
    pub fn read(&self, text: &str) -> Result<Weapon, WeaponError> {
        let mut weapon = Weapon::default();
        for part in self.punctuation.parts(text) {
            let is_blank = fold(part.as_str()).is_empty();
            if !is_blank {
                self.read_part(&part, &mut weapon)?;
            }
        }

        for group in &self.exclusive_groups {
            require_at_most_one(group, &weapon)?;
        }
        Ok(weapon)
    }

    fn read_part(&self, part: &Typed, weapon: &mut Weapon) -> Result<(), WeaponError> {
        if let Some(formula) = formula::find(&self.formulas, part.as_str()) {
            return formula.put_on(weapon);
        }

        let unreadable = || WeaponError::Unreadable { text: part.clone(), field: None };
        let text = self.respelled(part.as_str());
        let mut lexemes = self.punctuation.lexemes(&text).ok_or_else(unreadable)?;
        lexemes.retain(|lexeme| !lexeme.is_any_of(self.ignored_words));

        if let Some(label) = grammar::label_alone(self, &lexemes) {
            return Ok(label.put_on(weapon)?);
        }

        lexemes.retain(|lexeme| !lexeme.is_any_of(self.padding));
        for property in grammar::properties(self, &lexemes).ok_or_else(unreadable)? {
            property.put_on(weapon)?;
        }
        Ok(())
    }

    fn respelled(&self, part: &str) -> String {
        let mut text: String = part.chars().map(plain_sign).collect();
        for (typed, meant) in self.respellings {
            text = text.replace(typed, meant);
        }
        text
    }
}

fn require_at_most_one(group: &ExclusiveGroup, weapon: &Weapon) -> Result {
    let is_given = |term: &&Term| weapon.words.contains(term) || weapon.stats.get(term).is_some();
    if group.members.iter().filter(is_given).count() > 1 {
        return Err(Refusal::StatTwice(Term::fixed(group.what)));
    }
    Ok(())
}
