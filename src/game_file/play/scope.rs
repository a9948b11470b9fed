//! What each name is worth at one moment of an action.

use super::subject::Subject;
use crate::dice::{Notation, Operand, Working};
use crate::game_file::ruleset::{ActionRule, ROLL_WORDS, Ruleset, UNARMED, WrittenRequirement};
use crate::rules::game::prelude::*;

/// For all of one list of changes.
pub const MOST_DICE_IN_A_LIST: usize = 1000;

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub own: Subject<'a>,
    pub target: Subject<'a>,
    /// What was settled as a roll was asked for or thrown. It comes before all the rest.
    pub settled: Option<&'a RollValues>,
    /// The same, of the target.
    pub settled_of_the_target: Option<&'a RollValues>,
    pub stat_name: &'a str,
    pub stat: i64,
    pub bonus: i64,
    pub total: i64,
    pub against: i64,
    pub defence: Defence,
    /// A low total is the good one.
    pub is_under: bool,
}

/// How the target's defence went. With none, its total is 0 and it is no success.
#[derive(Clone, Copy, Default)]
pub struct Defence {
    pub total: i64,
    pub is_a_success: bool,
}

/// What the amount of a change has come to.
pub struct ThrownAmount {
    pub total: i64,
    /// `None` if it has no dice.
    pub working: Option<Working>,
}

impl<'a> Scope<'a> {
    pub fn new(own: Subject<'a>) -> Self {
        Self {
            own,
            target: Subject::blank(own.ruleset),
            settled: None,
            settled_of_the_target: None,
            stat_name: "stat",
            stat: 0,
            bonus: 0,
            total: 0,
            against: 0,
            defence: Defence::default(),
            is_under: false,
        }
    }

    pub fn blank(ruleset: &'a Ruleset) -> Self {
        Self::new(Subject::blank(ruleset))
    }

    /// As an action or a defence is declared. `other` is its target, or the attacker.
    pub fn of_action(
        ruleset: &'a Ruleset,
        cast: &'a Cast,
        id: ActorId,
        action: &'a Action,
        other: Option<ActorId>,
    ) -> Self {
        let mut scope = Self::new(Subject::of(ruleset, &cast[id]));
        match &action.with {
            Some(name) if *name == UNARMED => scope.own.weapon = None,
            Some(name) => scope.own.weapon = cast[id].sheet.weapons.get(name).or(scope.own.weapon),
            None => {}
        }
        if let Some(other) = other {
            scope.target = Subject::of(ruleset, &cast[other]);
        }
        if let Some(stat) =
            ruleset.action(&action.verb).and_then(|rule| chosen_statistic(rule, action))
        {
            scope.stat_name = stat.as_str();
            scope.stat = scope.own.number(stat).unwrap_or(0);
        }
        scope
    }

    /// Once these dice have fallen.
    pub fn after(self, throw: &'a Throw) -> Self {
        Self {
            settled: Some(&throw.values),
            stat: throw.statistic,
            total: throw.total,
            is_under: self.own.ruleset.roll(&throw.kind).is_some_and(|roll| roll.is_under),
            ..self
        }
    }

    pub fn against(self, against: i64) -> Self {
        Self { against, ..self }
    }

    /// For a formula with no dice.
    pub fn number_from(&self, formula: &Formula) -> Result<i64, DiceError> {
        formula.number(self)
    }

    /// `None` too where it cannot be worked out.
    pub fn number_if_any(&self, formula: Option<&Formula>) -> Option<i64> {
        self.number_from(formula?).ok()
    }

    /// What has no condition holds.
    pub fn meets(&self, written: &Option<WrittenRequirement>) -> Result<bool, DiceError> {
        written.as_ref().map_or(Ok(true), |written| written.requirement.holds(self))
    }

    /// A number, or a weapon's dice.
    pub fn roll_value(&self, quantity: &Quantity) -> Result<RollValue, DiceError> {
        let settled = [self.settled, self.settled_of_the_target].into_iter().flatten();
        if let Some(value) = settled.filter_map(|values| values.get(quantity)).next() {
            return Ok(value.clone());
        }
        let number = match quantity {
            Quantity::WeaponField { whom, name } => {
                return Ok(self.subject(*whom).weapon_field(name));
            }
            Quantity::Number { whom, .. } | Quantity::Bears { whom, .. } => {
                self.subject(*whom).value(quantity)?
            }
            Quantity::Stat => self.stat,
            Quantity::Bonus => self.bonus,
            Quantity::Against => self.against,
            Quantity::Total => self.total,
            Quantity::Margin => self.margin()?,
            // A throw has settled all that its dice show.
            Quantity::Natural | Quantity::Highest | Quantity::Lowest | Quantity::Count(_) => 0,
            Quantity::DefenceTotal => self.defence.total,
            Quantity::DefenceSuccess => self.defence.is_a_success.into(),
        };
        Ok(RollValue::Number(number))
    }

    pub fn notation(&self, formula: &Formula) -> Result<Notation, DiceError> {
        formula.notation(&|quantity| {
            Ok(match self.roll_value(quantity)? {
                RollValue::Number(value) => Operand::Number { label: self.label(quantity), value },
                RollValue::Dice(dice) => Operand::Dice(dice),
            })
        })
    }

    /// Its dice come out of `dice_left`. After one amount that has too many, none are left.
    pub fn throw_amount(
        &self,
        amount: &Formula,
        dice: &mut dyn Dice,
        dice_left: &mut usize,
    ) -> Result<ThrownAmount, DiceError> {
        if !amount.has_dice() {
            return Ok(ThrownAmount { total: self.number_from(amount)?, working: None });
        }
        let notation = self.notation(amount)?;
        let allowed = std::mem::take(dice_left);
        if notation.usual_dice() > allowed {
            return Err(DiceError::TooManyDice);
        }
        let rolled = notation.roll(dice)?.swap_remove(0);
        *dice_left = allowed.checked_sub(rolled.faces().len()).ok_or(DiceError::TooManyDice)?;
        Ok(ThrownAmount { total: rolled.total, working: Some(rolled.working()) })
    }

    fn subject(&self, whom: Whom) -> &Subject<'a> {
        if whom == Whom::Target { &self.target } else { &self.own }
    }

    fn margin(&self) -> Result<i64, DiceError> {
        let margin = if self.is_under {
            self.against.checked_sub(self.total)
        } else {
            self.total.checked_sub(self.against)
        };
        margin.ok_or(DiceError::Overflow)
    }

    /// What a working calls it.
    fn label(&self, quantity: &Quantity) -> Typed {
        match quantity {
            Quantity::Number { whom: Whom::Target, name } => {
                ["their ", name.as_str()].concat().into()
            }
            Quantity::Number { name, .. } | Quantity::WeaponField { name, .. } => {
                name.as_str().into()
            }
            Quantity::Stat => self.stat_name.into(),
            other => {
                let word = ROLL_WORDS.into_iter().find(|(_, named)| named == other);
                word.map_or("count", |(word, _)| word).into()
            }
        }
    }
}

impl Circumstances for Scope<'_> {
    fn value(&self, quantity: &Quantity) -> Result<i64, DiceError> {
        Ok(self.roll_value(quantity)?.number())
    }

    fn condition_of(&self, whom: Whom) -> Option<&Condition> {
        self.subject(whom).condition
    }

    fn bears(&self, whom: Whom, effect: &Term) -> Option<bool> {
        Some(self.value(&Quantity::Bears { whom, effect: effect.clone() }) == Ok(1))
    }
}

/// The one that the player has picked, or else the usual one.
pub fn chosen_statistic<'a>(rule: &'a ActionRule, action: &'a Action) -> Option<&'a Term> {
    let mut choices = action.with.iter().chain(&action.aim);
    let picked = choices.find(|choice| rule.stats.contains(choice));
    action.stat.as_ref().or(picked).or(rule.stats.first())
}
