//! Formulas: the dice notation with names in it, such as `1d8 + Might - target.Armour`.

use serde::{Deserialize, Serialize};

use crate::dice::{Arithmetic, DiceError, Names, Notation, Operand};
use crate::rules::model::*;

/// A formula that has been read, so that each of its names is known to mean something.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formula {
    /// As it was written.
    pub text: String,
    /// What it names, each once, from left to right.
    pub quantities: Vec<Quantity>,
    pub form: FormulaForm,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FormulaForm {
    /// It is worked out with the value of each of the formula's `quantities`.
    Plain(Arithmetic),
    /// It is read afresh for each throw, since a name may stand for any weapon's dice. A roll's
    /// formula has this form even with no dice, so that its working can be shown.
    Dice(Vec<Spelling>),
}

/// A name as a formula has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Spelling {
    pub written: String,
    pub quantity: Quantity,
}

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Quantity {
    /// A statistic, a derived value or a track.
    Number {
        whom: Whom,
        name: Term,
    },
    WeaponField {
        whom: Whom,
        name: Term,
    },
    /// 1 while they bear the effect, and otherwise 0.
    Bears {
        whom: Whom,
        effect: Term,
    },
    /// The statistic that was chosen for the roll.
    Stat,
    /// The roll's plain modifiers.
    Bonus,
    Against,
    Total,
    Margin,
    /// The sum of the dice that were kept.
    Natural,
    Highest,
    Lowest,
    /// How many dice show this face.
    Count(i64),
    DefenceTotal,
    /// 1 if the defence's outcome is a success, and otherwise 0.
    DefenceSuccess,
}

impl Default for FormulaForm {
    fn default() -> Self {
        Self::Plain(Arithmetic::default())
    }
}

impl Formula {
    /// One that is only a name.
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
        let values = self.quantities.iter().map(|quantity| circumstances.value(quantity));
        arithmetic.work_out(&values.collect::<Result<Vec<_>, _>>()?)
    }

    /// As dice to throw, with what `operand` gives for each name.
    pub fn notation(
        &self,
        operand: &dyn Fn(&Quantity) -> Result<Operand, DiceError>,
    ) -> Result<Notation, DiceError> {
        let FormulaForm::Dice(spellings) = &self.form else { return Err(DiceError::NoDice) };
        let mut names = SpeltNames { spellings, operand, error: None };
        let notation = Notation::with_names(&self.text, &mut names);
        names.error.map_or(notation, Err)
    }
}

struct SpeltNames<'a> {
    spellings: &'a [Spelling],
    operand: &'a dyn Fn(&Quantity) -> Result<Operand, DiceError>,
    /// Why a name had no value.
    error: Option<DiceError>,
}

impl Names for SpeltNames<'_> {
    fn claims(&self, word: &str) -> bool {
        self.spellings.iter().any(|spelling| spelling.written == word)
    }

    fn look_up(&mut self, name: &str) -> Option<Operand> {
        let spelling = self.spellings.iter().find(|spelling| spelling.written == name)?;
        (self.operand)(&spelling.quantity).map_err(|error| self.error = Some(error)).ok()
    }
}

impl Quantity {
    /// The character whose it is. `None` for what belongs to a roll.
    pub fn whose(&self) -> Option<Whom> {
        match self {
            Self::Number { whom, .. }
            | Self::WeaponField { whom, .. }
            | Self::Bears { whom, .. } => Some(*whom),
            _ => None,
        }
    }

    pub fn is_the_targets(&self) -> bool {
        self.whose() == Some(Whom::Target)
    }

    /// Whether it is read off the faces of the dice.
    pub fn is_on_the_dice(&self) -> bool {
        matches!(self, Self::Natural | Self::Highest | Self::Lowest | Self::Count(_))
    }
}
