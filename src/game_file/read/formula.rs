//! Reading an expression. The dice grammar reads it, and asks here what each of its names means.

use super::key::Key;
use super::names::find;
use super::syntax::{after, tidy, without_brackets};
use crate::dice::{Arithmetic, DiceError, Names, Notation, Ones, Operand, leading_name};
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::game_file::ruleset::{ROLL_WORDS, Ruleset};
use crate::rules::model::ability::Whom;
use crate::rules::model::fact::{Result, Value};
use crate::rules::model::formula::{Formula, FormulaForm, Quantity, Spelling};
use crate::rules::model::roll::RollValue;
use crate::rules::model::spec::Term;
use crate::text::{Typed, fold};

/// What can be named where an expression stands.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub ruleset: &'a Ruleset,
    pub point: Point,
    pub has_a_target: bool,
}

/// How far play has got when an expression is worked out. Each knows all that those before it do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Point {
    /// There is only a character.
    Sheet,
    /// A weapon and a statistic have been chosen.
    Declared,
    Rolled,
}

/// What an expression is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// It has no dice.
    Number,
    /// It may have dice.
    Amount,
    /// It is thrown and shown, with dice or without.
    Roll,
}

impl<'a> Known<'a> {
    pub fn on_a_sheet(ruleset: &'a Ruleset) -> Self {
        Self { ruleset, point: Point::Sheet, has_a_target: false }
    }

    pub fn in_a_roll(ruleset: &'a Ruleset) -> Self {
        Self { ruleset, point: Point::Declared, has_a_target: true }
    }

    pub fn at(self, point: Point) -> Self {
        Self { point, ..self }
    }

    /// Takes `self.` or `target.` off a name.
    pub fn whose(self, name: &str) -> Result<(Whom, &str), FileProblem> {
        match after(name, "target.") {
            Some(rest) if self.has_a_target => Ok((Whom::Target, rest)),
            Some(_) => Err(FileProblem::NoTargetForName(quoted(name))),
            None => Ok((Whom::User, after(name, "self.").unwrap_or(name))),
        }
    }

    /// For the word `self` or `target`.
    pub fn whom(self, word: &str) -> Result<Whom, FileProblem> {
        match fold(word).as_str() {
            "self" => Ok(Whom::User),
            "target" if self.has_a_target => Ok(Whom::Target),
            "target" => Err(FileProblem::NoTarget),
            _ => Err(FileProblem::unknown(NameKind::SelfOrTarget, word, ["self", "target"])),
        }
    }

    pub fn effect(self, written: &str) -> Result<Term, FileProblem> {
        let effects = self.ruleset.effects.iter().map(|effect| &effect.name);
        find(NameKind::AnEffect, &without_brackets(written), effects)
    }

    /// What a name means, if that is known by now.
    pub fn quantity(self, written: &str) -> Result<Quantity, FileProblem> {
        let name = without_brackets(written);
        let quantity = self.meaning(&name)?;
        match quantity {
            Quantity::Number { .. } | Quantity::Bears { .. } => Ok(quantity),
            Quantity::WeaponField { .. } | Quantity::Stat | Quantity::Bonus => {
                if self.point >= Point::Declared {
                    Ok(quantity)
                } else {
                    Err(FileProblem::OnlyInAnAction(quoted(&name)))
                }
            }
            _ if self.point == Point::Rolled => Ok(quantity),
            _ => Err(FileProblem::OnlyAfterARoll(quoted(&name))),
        }
    }

    fn meaning(self, name: &str) -> Result<Quantity, FileProblem> {
        if let Some(face) = after(name, "count").and_then(|rest| rest.strip_prefix('(')) {
            let face = face.trim_end_matches(')').trim().parse();
            return face.map(Quantity::Count).map_err(|_| FileProblem::CountOneFace);
        }
        let (whom, rest) = self.whose(name)?;
        if let Some(field) = after(rest, "weapon.") {
            let fields = self.ruleset.weapon_fields.iter().map(|field| &field.name);
            return Ok(Quantity::WeaponField {
                whom,
                name: find(NameKind::AWeaponField, field, fields)?,
            });
        }
        if let Some(number) = self.ruleset.find_number(rest) {
            return Ok(Quantity::Number { whom, name: number.name().clone() });
        }
        let folded = fold(name).replace("defense", "defence");
        match ROLL_WORDS.into_iter().find(|(word, _)| *word == folded) {
            Some((_, quantity)) => Ok(quantity),
            None => Err(self.no_such_number(rest)),
        }
    }

    fn no_such_number(self, written: &str) -> FileProblem {
        let mut names = self.ruleset.numbers().map(|number| number.name().as_str());
        let known = names.clone().chain(ROLL_WORDS.map(|(word, _)| word));
        let first_word = fold(written) + " ";
        match names.find(|name| fold(name).starts_with(&first_word)) {
            Some(whole) => FileProblem::NeedsBrackets(quoted(&["[", whole, "]"].concat())),
            None => FileProblem::unknown(NameKind::ANumber, written, known),
        }
    }
}

impl Key<'_> {
    pub fn formula(self, known: Known, usage: Usage) -> Option<Formula> {
        let formula = self.check(formula(&self.expression()?, known, usage))?;
        self.note_lookups(formula.quantities.clone());
        Some(formula)
    }
}

pub fn formula(written: &str, known: Known, usage: Usage) -> Result<Formula, FileProblem> {
    let text = tidy(written)?;
    let in_this_text =
        |why: FileProblem| FileProblem::InExpression { text: quoted(&text), why: why.into() };

    let mut names = NamesSoFar::new(known);
    let notation = Notation::parse_with_names(&text, &mut names);
    if let Some(problem) = names.problem {
        return Err(problem);
    }
    let notation = notation.map_err(|error| in_this_text(names.explain(error)))?;

    let has_dice = names.has_weapon_dice || notation.has_dice();
    if has_dice && usage == Usage::Number {
        return Err(FileProblem::HasDice(quoted(&text)));
    }
    // With no names in it, a division by zero shows already.
    if names.quantities.is_empty() {
        notation.roll(&mut Ones).map_err(|why| in_this_text(FileProblem::Dice(why)))?;
    }
    let form = match Arithmetic::of(&notation) {
        Some(arithmetic) if !has_dice && usage != Usage::Roll => FormulaForm::Plain(arithmetic),
        _ => FormulaForm::Dice(names.spellings),
    };
    Ok(Formula { text, quantities: names.quantities, form })
}

/// The names of one expression, as the grammar comes to them.
struct NamesSoFar<'a> {
    known: Known<'a>,
    quantities: Vec<Quantity>,
    spellings: Vec<Spelling>,
    has_weapon_dice: bool,
    problem: Option<FileProblem>,
}

impl<'a> NamesSoFar<'a> {
    fn new(known: Known<'a>) -> Self {
        Self {
            known,
            quantities: Vec::new(),
            spellings: Vec::new(),
            has_weapon_dice: false,
            problem: None,
        }
    }

    fn operand(&mut self, written: &str) -> Result<Operand, FileProblem> {
        let quantity = self.known.quantity(written)?;
        if quantity == Quantity::DefenceSuccess {
            return Err(FileProblem::NotANumberButACondition(quoted(written)));
        }
        let spelling = Spelling { written: written.to_owned(), quantity: quantity.clone() };
        place_in(&mut self.spellings, spelling);
        let place = place_in(&mut self.quantities, quantity.clone());

        if let Quantity::WeaponField { name, .. } = &quantity
            && let Some(RollValue::Dice(usual)) =
                self.known.ruleset.weapon_field(name).map(|field| &field.usual)
        {
            self.has_weapon_dice = true;
            return Ok(Operand::Dice(usual.clone()));
        }
        Ok(Operand::Number { label: Typed::default(), value: place as i64 })
    }

    fn explain(&self, error: DiceError) -> FileProblem {
        match error {
            DiceError::Unreadable { found, .. } if leading_name(found.as_str(), self).is_some() => {
                FileProblem::TwoNames
            }
            DiceError::Unreadable { found, .. } => FileProblem::CannotRead(quoted(found.as_str())),
            DiceError::Unfinished { advice, .. } => {
                FileProblem::StopsShort(Value::Finished(advice.to_owned()))
            }
            other => FileProblem::Dice(other),
        }
    }
}

impl Names for NamesSoFar<'_> {
    fn claims(&self, word: &str) -> bool {
        self.known.ruleset.find_number(word).is_some()
    }

    fn look_up(&mut self, name: &str) -> Option<Operand> {
        self.operand(name).map_err(|problem| self.problem = Some(problem)).ok()
    }
}

/// It is added if it is not yet there.
fn place_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|other| *other == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
