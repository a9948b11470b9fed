//! Reading an expression. The dice grammar reads it, and asks here what each of its names means.

use super::key::Key;
use super::names::find;
use super::syntax::{after, tidy, without_brackets};
use crate::dice::{
    Arithmetic, DiceError, Names, Notation, Ones, Operand, leading_name, with_names_written_out,
};
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::game_file::ruleset::{FieldKind, NumberRule, Ruleset, WORDS};
use crate::rules::model::ability::{SharedStatus, Whom};
use crate::rules::model::fact::{Result, Value};
use crate::rules::model::formula::{DicePart, Formula, FormulaForm, Point, Quantity, Spelling};
use crate::rules::model::spec::Term;
use crate::text::{Typed, fold, same_name};

/// What can be named where an expression stands.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub ruleset: &'a Ruleset,
    pub point: Point,
    pub has_a_target: bool,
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

    /// One of the file's, or one that every game has.
    pub fn effect(self, written: &str) -> Result<Term, FileProblem> {
        let written = without_brackets(written);
        if let Some(effect) =
            self.ruleset.catalogue.find(&written).filter(|feature| feature.is_an_effect())
        {
            return Ok(effect.name.clone());
        }
        let shared =
            [SharedStatus::OutOfAction, SharedStatus::Dead, SharedStatus::Hidden].map(Term::from);
        let effects = self.ruleset.catalogue.effects().map(|effect| &effect.name);
        find(NameKind::AnEffect, &written, effects.chain(&shared))
    }

    pub fn entry_or_effect(self, written: &str) -> Result<Term, FileProblem> {
        let written = without_brackets(written);
        if let Some(feature) = self.ruleset.catalogue.find(&written) {
            return Ok(feature.name.clone());
        }
        let has_entries = self.ruleset.catalogue.entries().next().is_some();
        self.effect(&written).map_err(|problem| {
            let names = self.ruleset.catalogue.all().map(|feature| feature.name.as_str());
            if has_entries {
                FileProblem::unknown(NameKind::AnEntryOrAnEffect, &written, names)
            } else {
                problem
            }
        })
    }

    /// What a name means, if that is known by now.
    pub fn quantity(self, written: &str) -> Result<Quantity, FileProblem> {
        let name = without_brackets(written);
        self.in_time(self.meaning(&name)?, &name)
    }

    pub fn in_time(self, quantity: Quantity, written: &str) -> Result<Quantity, FileProblem> {
        // A list of changes can keep an amount wherever it stands.
        if quantity.known_from() <= self.point || quantity == Quantity::Amount {
            return Ok(quantity);
        }
        Err(match quantity.known_from() {
            Point::Sheet | Point::Declared => FileProblem::OnlyInAnAction(quoted(written)),
            Point::Judged if self.point == Point::Rolled => {
                FileProblem::OnlyAfterAnOutcome(quoted(written))
            }
            Point::Rolled | Point::Judged => FileProblem::OnlyAfterARoll(quoted(written)),
        })
    }

    fn meaning(self, name: &str) -> Result<Quantity, FileProblem> {
        if let Some(face) = after(name, "count").and_then(|rest| rest.strip_prefix('(')) {
            let face = face.trim_end_matches(')').trim().parse();
            return face.map(Quantity::Count).map_err(|_| FileProblem::CountOneFace);
        }

        let (whom, rest) = self.whose(name)?;
        if let Some(field) = after(rest, "weapon.") {
            return Ok(Quantity::WeaponField { whom, name: self.weapon_field(field)? });
        }
        if let Some(number) = self.ruleset.find_number(rest) {
            return Ok(Quantity::Number { whom, name: number.name().clone() });
        }
        let folded = other_side_as_the_defence(name);
        if let Some((_, quantity)) = WORDS.into_iter().find(|(word, _)| *word == folded) {
            return Ok(quantity);
        }
        if let Some(feature) = self.ruleset.catalogue.find(rest) {
            return Ok(Quantity::Bears { whom, effect: feature.name.clone() });
        }
        if let Some(choice) = self.ruleset.choice_names.get(&folded) {
            return Ok(Quantity::Chosen(choice.clone()));
        }
        self.part_of_something(whom, rest).ok_or_else(|| self.no_such_number(rest))
    }

    pub fn weapon_field(self, written: &str) -> Result<Term, FileProblem> {
        find(
            NameKind::AWeaponField,
            written,
            self.ruleset.weapon_fields.iter().map(|field| &field.name),
        )
    }

    /// `HP.max`, or `challenge.highest`.
    fn part_of_something(self, whom: Whom, written: &str) -> Option<Quantity> {
        let (whole, part) = written.rsplit_once('.').unwrap_or((written, "total"));
        let part = fold(part);
        if let Some(NumberRule::Track(track)) = self.ruleset.find_number(whole) {
            let name = track.name.clone();
            return match part.as_str() {
                "max" => Some(Quantity::Most { whom, name }),
                "began" => Some(Quantity::Began { whom, name }),
                _ => None,
            };
        }

        let mut groups = self.ruleset.rolls.iter().flat_map(|roll| &roll.beside);
        let (group, _) = groups.find(|(group, _)| same_name(group.as_str(), whole))?;
        let part = match part.as_str() {
            "total" => DicePart::Sum,
            "highest" => DicePart::Highest,
            "lowest" => DicePart::Lowest,
            _ => return None,
        };
        Some(Quantity::Beside { group: group.clone(), part })
    }

    fn no_such_number(self, written: &str) -> FileProblem {
        let mut names = self.ruleset.numbers().map(|number| number.name().as_str());
        let known = names.clone().chain(WORDS.map(|(word, _)| word));
        let first_word = fold(written) + " ";
        match names.find(|name| fold(name).starts_with(&first_word)) {
            Some(whole) => FileProblem::NeedsBrackets(quoted(&["[", whole, "]"].concat())),
            None => FileProblem::unknown(NameKind::ANumber, written, known),
        }
    }
}

/// Folded. To a defence, the other side's roll is the attack's.
pub fn other_side_as_the_defence(name: &str) -> String {
    fold(name).replace("defense.", "defence.").replace("attack.", "defence.")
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
        if matches!(quantity, Quantity::DefenceSuccess | Quantity::Success) {
            return Err(FileProblem::NotANumberButACondition(quoted(written)));
        }
        let spelling = Spelling { written: written.to_owned(), quantity: quantity.clone() };
        place_in(&mut self.spellings, spelling);
        let place = place_in(&mut self.quantities, quantity.clone());

        if let Quantity::WeaponField { name, .. } = &quantity
            && let Some(field) = self.known.ruleset.weapon_field(name)
            && field.kind == FieldKind::Dice
        {
            self.has_weapon_dice = true;
            // Any number will do for the names in it.
            let usual = with_names_written_out(&field.usual, |_| Some("2".to_owned()));
            return Ok(Operand::Dice(usual.unwrap_or_default()));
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

    fn have_values(&self) -> bool {
        false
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
