//! Formulas: the dice notation with names in it, such as `1d8 + Might - target.Armour`.
//!
//! Game files are written in these. A formula is read once, when each of its names is resolved to
//! a [`Quantity`]. It is then worked out as often as needed, with those quantities' values.

use serde::{Deserialize, Serialize};

use super::ability::Whom;
use super::fact::Result;
use super::requirement::Circumstances;
use super::spec::Term;
use crate::dice::{Arithmetic, DiceError, Names, Notation, Operand};

/// A formula that has been read, so that each of its names is known to mean something.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formula {
    /// As it was written.
    pub text: String,
    /// What it names, each once, from left to right.
    pub quantities: Vec<Quantity>,
    pub form: FormulaForm,
}

/// How a formula comes to a value.
#[derive(Clone, Debug, PartialEq)]
pub enum FormulaForm {
    /// It is worked out with the value of each of the formula's `quantities`.
    Plain(Arithmetic),
    /// It is read afresh for each throw, since a name may stand for any weapon's dice. A roll's
    /// formula has this form even with no dice, so that its working can be shown.
    Dice(Vec<Spelling>),
}

/// A name as it is written in a formula, and what it stands for.
#[derive(Clone, Debug, PartialEq)]
pub struct Spelling {
    pub written: String,
    pub quantity: Quantity,
}

/// What a name in a formula stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Quantity {
    // Of a character.
    /// A statistic, a derived value or a track.
    Number {
        whom: Whom,
        name: Term,
    },
    /// A number, or the dice, of the weapon that they are using.
    WeaponField {
        whom: Whom,
        name: Term,
    },
    /// The value of an effect that they bear or the rank of an entry that they have, or else 0.
    Bears {
        whom: Whom,
        effect: Term,
    },

    /// 1 while they bear an effect that the other of the two gave them.
    BearsFromTheOther {
        whom: Whom,
        effect: Term,
    },
    /// The most that a track can hold.
    Most {
        whom: Whom,
        name: Term,
    },
    /// What a track held as they came into the conflict.
    Began {
        whom: Whom,
        name: Term,
    },
    IsAnNpc(Whom),

    // Of an action. Each that asks whether something is so is 1 or 0.
    ActionIs(Term),
    RollIs(Term),
    StatIs(Term),
    /// How often a choice was taken, or the value of the option that was.
    Chosen(Term),
    /// What the player gave as `spend`, or the worth of the slot that paid for it.
    Spend,
    /// How often they have made this roll before, in this turn.
    Times,
    Helpers,
    IsItsOwnTarget,
    /// In squares, to its target.
    Distance,
    /// How many foes are next to its actor.
    Threats,
    /// How many of its actor's allies are next to its target.
    Flankers,

    // Of some changes, or of a blow.
    /// A number that changes can keep. For damage, it is how much of that is left.
    Amount,
    KindIs(Term),
    Piercing,
    Resistance,
    Weakness,

    // Of a roll.
    /// The statistic that was chosen for it.
    Stat,
    /// The sum of its plain modifiers.
    Bonus,
    /// The number that it must reach.
    Against,
    Total,
    /// By how much its total beats the number to reach.
    Margin,

    Success,
    /// How many of its roll's outcomes are worse than the one that it had.
    Degree,
    OutcomeIs(Term),
    /// How many of a group's rolls were no success.
    Failures,

    // Of its dice.
    /// Some dice that are thrown beside it, and are no part of its total.
    Beside {
        group: Term,
        part: DicePart,
    },
    /// The sum of the dice that were kept.
    Natural,
    Highest,
    Lowest,
    /// How many dice show this face.
    Count(i64),

    // Of the other side's roll: the defence against an attack, or the attack that a defence answers.
    DefenceTotal,
    /// 1 if the defence's outcome is a success, and otherwise 0.
    DefenceSuccess,
    DefenceDegree,
    DefenceStatIs(Term),
}

/// One thing that some dice show.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DicePart {
    Sum,
    Highest,
    Lowest,
}

/// How far play has got when a formula is worked out. Each knows all that those before it do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Point {
    /// There is only a character.
    Sheet,
    /// An action has been chosen, with its weapon and its statistic.
    Declared,
    Rolled,
    /// The roll has its outcome.
    Judged,
}

impl Default for FormulaForm {
    fn default() -> Self {
        Self::Plain(Arithmetic::default())
    }
}

impl Formula {
    /// A formula that is only one name.
    pub fn of(name: &str, quantity: Quantity) -> Self {
        let form = FormulaForm::Plain(Arithmetic::first_value());
        Self { text: name.to_owned(), quantities: vec![quantity], form }
    }

    pub fn has_dice(&self) -> bool {
        matches!(self.form, FormulaForm::Dice(_))
    }

    /// What it comes to. One with dice must be thrown instead, and here comes to 0.
    pub fn number(&self, circumstances: &dyn Circumstances) -> Result<i64, DiceError> {
        let FormulaForm::Plain(arithmetic) = &self.form else { return Ok(0) };
        let mut values = Vec::new();
        for quantity in &self.quantities {
            values.push(circumstances.value(quantity)?);
        }
        arithmetic.work_out(&values)
    }

    /// As dice to throw, with what `operand_for` gives for each name.
    pub fn notation(
        &self,
        operand_for: &dyn Fn(&Quantity) -> Result<Operand, DiceError>,
    ) -> Result<Notation, DiceError> {
        let FormulaForm::Dice(spellings) = &self.form else { return Err(DiceError::NoDice) };
        let mut names = SpeltNames { spellings, operand_for, error: None };
        let notation = Notation::parse_with_names(&self.text, &mut names);
        match names.error {
            Some(error) => Err(error),
            None => notation,
        }
    }
}

/// Gives the dice grammar the value of each of a formula's names.
struct SpeltNames<'a> {
    spellings: &'a [Spelling],
    operand_for: &'a dyn Fn(&Quantity) -> Result<Operand, DiceError>,
    /// Why a name had no value, which the grammar has no way to say.
    error: Option<DiceError>,
}

impl Names for SpeltNames<'_> {
    fn claims(&self, word: &str) -> bool {
        self.spellings.iter().any(|spelling| spelling.written == word)
    }

    fn look_up(&mut self, name: &str) -> Option<Operand> {
        let spelling = self.spellings.iter().find(|spelling| spelling.written == name)?;
        match (self.operand_for)(&spelling.quantity) {
            Ok(operand) => Some(operand),
            Err(error) => {
                self.error = Some(error);
                None
            }
        }
    }
}

impl Quantity {
    /// The character to whom it belongs. `None` for what belongs to a roll.
    pub fn whose(&self) -> Option<Whom> {
        match self {
            Self::Number { whom, .. }
            | Self::WeaponField { whom, .. }
            | Self::Bears { whom, .. }
            | Self::BearsFromTheOther { whom, .. }
            | Self::Most { whom, .. }
            | Self::Began { whom, .. }
            | Self::IsAnNpc(whom) => Some(*whom),
            _ => None,
        }
    }

    pub fn is_the_targets(&self) -> bool {
        self.whose() == Some(Whom::Target)
    }

    /// Whether it is read off the faces of the dice.
    pub fn is_on_the_dice(&self) -> bool {
        matches!(
            self,
            Self::Natural | Self::Highest | Self::Lowest | Self::Count(_) | Self::Beside { .. }
        )
    }

    /// How far play must have got for it to be known.
    pub fn known_from(&self) -> Point {
        match self {
            Self::Number { .. }
            | Self::Bears { .. }
            | Self::Most { .. }
            | Self::Began { .. }
            | Self::IsAnNpc(_) => Point::Sheet,
            Self::WeaponField { .. }
            | Self::BearsFromTheOther { .. }
            | Self::ActionIs(_)
            | Self::RollIs(_)
            | Self::StatIs(_)
            | Self::Chosen(_)
            | Self::Spend
            | Self::Times
            | Self::Helpers
            | Self::IsItsOwnTarget
            | Self::Distance
            | Self::Threats
            | Self::Flankers
            | Self::Amount
            | Self::KindIs(_)
            | Self::Piercing
            | Self::Resistance
            | Self::Weakness
            | Self::Stat
            | Self::Bonus
            | Self::DefenceStatIs(_) => Point::Declared,
            Self::Against
            | Self::Total
            | Self::Margin
            | Self::Natural
            | Self::Highest
            | Self::Lowest
            | Self::Count(_)
            | Self::Beside { .. }
            | Self::DefenceTotal
            | Self::DefenceSuccess
            | Self::DefenceDegree => Point::Rolled,
            Self::Success | Self::Degree | Self::OutcomeIs(_) | Self::Failures => Point::Judged,
        }
    }
}
