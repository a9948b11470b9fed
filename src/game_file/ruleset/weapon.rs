//! A file game's weapons, which have whatever fields the file gives them.
//!
//! A field is a number, some dice or a tag. The first two can name their wielder's numbers. A
//! weapon can also have one of the game's kinds of damage.

use super::{ANY_NUMBER, NumberRule, Ruleset};
use crate::dice::{DiceError, Notation, with_names_written_out};
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::rules::game::weapon_text::{FormulaField, WeaponError, WeaponForm, stored_formula};
use crate::rules::model::character::Weapon;
use crate::rules::model::fact::{Phrase, Refusal, Value};
use crate::rules::model::spec::Term;
use crate::text::{Typed, fold, same_name};

/// The weapon of someone who uses none. Its fields have their usual values.
pub const UNARMED: Term = Term::fixed("Unarmed");

const LONGEST_FORMULA: usize = 40;

pub struct WeaponField {
    pub name: Term,
    pub kind: FieldKind,
    /// For a weapon that does not say.
    pub usual: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FieldKind {
    Number,
    Dice,
    /// A word that a weapon has or lacks.
    Tag,
}

impl WeaponField {
    /// As it is written, with any names still in it.
    pub fn text_on(&self, weapon: Option<&Weapon>) -> String {
        let Some(weapon) = weapon else { return self.usual.clone() };
        if self.kind == FieldKind::Tag {
            return u8::from(weapon.words.contains(&self.name)).to_string();
        }
        match (stored_formula(weapon, &self.name), weapon.stats.get(&self.name)) {
            (Some(formula), _) => formula.to_owned(),
            (None, Some(number)) => number.to_string(),
            (None, None) => self.usual.clone(),
        }
    }
}

impl Ruleset {
    /// A weapon keeps its formulas without their spaces or capitals.
    pub fn number_in_a_weapon(&self, written: &str) -> Option<NumberRule<'_>> {
        let squeezed = |name: &str| fold(name).replace([' ', '[', ']'], "");
        let wanted = squeezed(written);
        self.find_number(&wanted)
            .or_else(|| self.numbers().find(|number| squeezed(number.name().as_str()) == wanted))
    }

    /// Checks the text of a weapon's field, and says whether it has dice.
    pub fn check_in_a_weapon(&self, text: &str) -> Result<bool, FileProblem> {
        if text.len() > LONGEST_FORMULA {
            return Err(FileProblem::WeaponDiceTooLong(LONGEST_FORMULA));
        }
        let mut unknown = text.to_owned();
        let written_out = with_names_written_out(text, |name| {
            name.clone_into(&mut unknown);
            self.number_in_a_weapon(name).map(|_| "2".to_owned())
        });
        let written_out =
            written_out.ok_or_else(|| FileProblem::NameInAWeapon(quoted(&unknown)))?;
        match Notation::parse_formula(&written_out, &|_| Err(String::new())) {
            Ok(notation) => Ok(notation.has_dice()),
            Err(DiceError::Unreadable { found, .. }) => {
                Err(FileProblem::NameInAWeapon(quoted(found.as_str())))
            }
            Err(why) => Err(FileProblem::Dice(why)),
        }
    }

    pub fn kind_of_damage_of(&self, weapon: &Weapon) -> Option<&Term> {
        self.damage.kinds.iter().find(|kind| weapon.words.contains(kind))
    }

    /// Reads `damage 1d8 + Might, range 2, heavy, Slashing`.
    pub fn read_weapon(&self, typed: &Typed) -> Result<Weapon, Refusal> {
        let is_a_tag = |field: &&WeaponField| field.kind == FieldKind::Tag;
        let tags = self.weapon_fields.iter().filter(is_a_tag).map(|field| &field.name);
        let words: Vec<&Term> = tags.chain(&self.damage.kinds).collect();
        let mut its_words = Vec::new();
        let mut other_parts = Vec::new();
        for part in typed.as_str().split([',', ';']) {
            match words.iter().find(|word| same_name(word.as_str(), part)) {
                Some(&word) => its_words.push(word.clone()),
                None => other_parts.push(self.with_any_bonus_written_out(part)),
            }
        }

        let mut weapon = self.read_formulas(&other_parts.join(","))?;
        its_words.sort();
        its_words.dedup();
        weapon.words.extend(its_words);
        Ok(weapon)
    }

    /// `+1 damage` is the usual dice and 1 more, and not a flat 1.
    fn with_any_bonus_written_out(&self, part: &str) -> String {
        let is_a_bonus = |word: &&str| word.starts_with(['+', '-']) && word.parse::<i32>().is_ok();
        let (bonuses, others): (Vec<&str>, Vec<&str>) =
            part.split_whitespace().partition(is_a_bonus);
        let name = others.join(" ");
        let field = self.weapon_fields.iter().find(|field| same_name(field.name.as_str(), &name));

        match (field, &bonuses[..]) {
            (Some(field), [bonus]) if field.kind == FieldKind::Dice => {
                [field.name.as_str(), " ", &field.usual, bonus].concat()
            }
            _ => part.to_owned(),
        }
    }

    fn read_formulas(&self, text: &str) -> Result<Weapon, Refusal> {
        let fields = || self.weapon_fields.iter().filter(|field| field.kind != FieldKind::Tag);
        let form =
            WeaponForm { formulas: fields().map(formula_field).collect(), ..WeaponForm::default() };
        let weapon = match form.read(text) {
            Ok(weapon) => weapon,
            Err(WeaponError::Refused(refusal)) => return Err(refusal),
            Err(WeaponError::Unreadable { text, field }) => {
                let field = field.and_then(|name| self.weapon_field(&name));
                let problem = field.and_then(|field| self.problem_with(field, text.as_str()));
                return Err(self.bad_weapon(problem.unwrap_or_else(|| self.unknown_field(&text))));
            }
        };
        match fields()
            .find_map(|field| self.problem_with(field, stored_formula(&weapon, &field.name)?))
        {
            Some(problem) => Err(self.bad_weapon(problem)),
            None => Ok(weapon),
        }
    }

    fn problem_with(&self, field: &WeaponField, text: &str) -> Option<FileProblem> {
        let is_too_large = text.parse::<i64>().is_ok();
        match self.check_in_a_weapon(text) {
            Ok(_) if field.kind == FieldKind::Dice => None,
            Err(problem) if field.kind == FieldKind::Dice => Some(problem),
            Ok(false) if !is_too_large => None,
            _ => {
                Some(FileProblem::FieldIsANumber { field: field.name.clone(), value: quoted(text) })
            }
        }
    }

    /// The part's first word that is no value is taken to be the name that was meant.
    fn unknown_field(&self, part: &Typed) -> FileProblem {
        let part = fold(part.as_str()).replace([':', '='], " ");
        let name = part.split(' ').find(|word| !starts_as_dice(word)).unwrap_or(&part);
        let known = self.weapon_fields.iter().map(|field| &field.name).chain(&self.damage.kinds);
        FileProblem::unknown(NameKind::AField, name, known.map(Term::as_str))
    }

    fn bad_weapon(&self, why: FileProblem) -> Refusal {
        let example = self.weapon_fields.iter().map(|field| match field.kind {
            FieldKind::Dice => {
                Phrase::Pair { name: field.name.clone(), value: "1d8".into() }.into()
            }
            FieldKind::Number => {
                Phrase::Pair { name: field.name.clone(), value: "2".into() }.into()
            }
            FieldKind::Tag => Value::from(&field.name),
        });
        Refusal::because(FileProblem::BadWeapon { why: why.into(), example: Value::list(example) })
    }

    /// A weapon keeps `[Damage die]` as `[damagedie]`.
    fn with_names_spelt_out(&self, mut text: String) -> String {
        for number in self.numbers() {
            let name = ["[", number.name().as_str(), "]"].concat();
            text = text.replace(&fold(&name).replace(' ', ""), &name);
        }
        text
    }

    /// In words that `read_weapon` takes.
    pub fn describe_weapon(&self, weapon: &Weapon) -> Value {
        let mut parts: Vec<Value> = Vec::new();
        for field in self.weapon_fields.iter().filter(|field| field.kind != FieldKind::Tag) {
            let value = self.with_names_spelt_out(field.text_on(Some(weapon))).into();
            parts.push(Phrase::Pair { name: field.name.clone(), value }.into());
        }
        parts.extend(self.tags_of(weapon).map(Value::from));
        Value::commas(parts)
    }

    /// With its kind of damage.
    pub fn tags_of<'a>(&'a self, weapon: &'a Weapon) -> impl Iterator<Item = &'a Term> {
        let tags = self.weapon_fields.iter().map(|field| &field.name).chain(&self.damage.kinds);
        tags.filter(|tag| weapon.words.contains(tag))
    }
}

/// Only the ruleset knows the names, so what passes here is checked again.
fn formula_field(field: &WeaponField) -> FormulaField {
    FormulaField {
        name: field.name.clone(),
        range: ANY_NUMBER,
        accepts: if field.kind == FieldKind::Dice { starts_as_dice } else { is_a_name },
    }
}

fn starts_as_dice(text: &str) -> bool {
    let first_term = text.split_inclusive(['+', '-', '(']).next().unwrap_or(text);
    let text = if first_term.starts_with(|letter: char| letter.is_ascii_digit())
        && first_term.ends_with(['+', '-', '('])
    {
        "1"
    } else {
        text
    };
    Notation::parse_formula(text, &|_| Err(String::new())).is_ok()
}

fn is_a_name(text: &str) -> bool {
    !text.contains(' ') && text.contains(char::is_alphabetic)
}
