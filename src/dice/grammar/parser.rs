//! The parser of one roll, by recursive descent: its repeats, its arithmetic and its names.
//!
//! A method that is named for a rule of the grammar reads that rule. Those for dice are in
//! `dice_groups`.

use winnow::ascii::{digit1, space0};
use winnow::combinator::{not, opt, preceded, terminated};
use winnow::token::one_of;

use super::cursor::TextCursor;
use super::{NO_STATISTICS, StatisticLookup, tokens};
use crate::dice::advice::{CLOSING_BRACKET_EXPECTED, NO_DICE_EXPECTED, VALUE_EXPECTED};
use crate::dice::group::{Clamp, DiceGroup, End};
use crate::dice::notation::{Expression, Mix};
use crate::dice::{
    DiceError, Doubt, MOST_BRACKETS, MOST_REPEATS, Mods, Names, Notation, Ones, Operand,
    leading_name,
};

pub struct NotationParser<'a> {
    pub cursor: TextCursor<'a>,
    statistics: StatisticLookup<'a>,
    /// In a game's formula, these take the place of `statistics`.
    pub names: Option<&'a mut dyn Names>,
    /// The brackets that are open, outermost first.
    pub enclosures: Vec<Enclosure>,
    /// For the whole text.
    pub doubts: Vec<Doubt>,

    // What has been read of the present roll.
    pub groups: Vec<DiceGroup>,
    pub mixes: Vec<Mix>,
    pub mods: Mods,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Enclosure {
    Brackets,
    /// `max(…)` or `{…}`, where a comma parts two values and joins no modifier.
    List,
}

/// Whether a statistic with nothing else is a roll. A game's formula can be one, but a player who
/// types one meant it for the option `stat`.
#[derive(Clone, Copy, PartialEq)]
pub enum LoneStatistic {
    Allowed,
    Refused,
}

impl<'a> NotationParser<'a> {
    pub fn new(text: &'a str, statistics: StatisticLookup<'a>) -> Self {
        Self {
            cursor: TextCursor::new(text),
            statistics,
            names: None,
            enclosures: Vec::new(),
            doubts: Vec::new(),
            groups: Vec::new(),
            mixes: Vec::new(),
            mods: Mods::NONE,
        }
    }

    pub fn roll(&mut self, lone_statistic: LoneStatistic) -> Result<Notation, DiceError> {
        let repeats = self.cursor.take(tokens::repeats).unwrap_or(1);
        if !(1..=MOST_REPEATS).contains(&repeats) {
            return Err(DiceError::Repeats);
        }

        let leading_mods = self.leading_mods();
        if self.cursor.is_next((one_of(['+', '-']), opt('1'), tokens::die)) {
            self.note_doubt(Doubt::Signed);
        }
        let expression = self.clamped_sum()?;

        let is_a_lone_statistic = matches!(expression, Expression::Statistic { .. })
            && self.groups.is_empty()
            && self.cursor.is_at_end();
        if is_a_lone_statistic && lone_statistic == LoneStatistic::Refused {
            return Err(DiceError::OnlyStatistic);
        }

        let mut roll = Notation {
            repeats,
            expression,
            groups: std::mem::take(&mut self.groups),
            mixes: std::mem::take(&mut self.mixes),
            mods: std::mem::take(&mut self.mods),
            later_rolls: Vec::new(),
            doubts: Vec::new(),
            label: None,
        };
        roll.modify(leading_mods)?;
        Ok(roll)
    }

    /// The `a1` of `a1 3d6`. Before any dice, `d6` is a die and not Disadvantage.
    fn leading_mods(&mut self) -> Mods {
        let mut total = Mods::NONE;
        while self.name_at_start_of(self.cursor.rest()).is_none()
            && let Some(mods) = self.cursor.take(preceded(not(tokens::die), tokens::modifier))
        {
            total = total + mods;
        }
        total
    }

    /// `d4-2, min 1` is read as `max(d4-2, 1)`.
    fn clamped_sum(&mut self) -> Result<Expression, DiceError> {
        let mut expression = self.sum()?;
        while let Some(clamp) = self.cursor.take(preceded((opt(','), space0), tokens::clamp)) {
            let (end, bound) = match clamp {
                Clamp::Min(least) => (End::Highest, least),
                Clamp::Max(most) => (End::Lowest, most),
            };
            expression = Expression::Pick(end, vec![expression, Expression::Number(bound)]);
        }
        Ok(expression)
    }

    fn sum(&mut self) -> Result<Expression, DiceError> {
        let first = self.product()?;
        self.rest_of_sum(first)
    }

    pub fn rest_of_sum(&mut self, mut sum: Expression) -> Result<Expression, DiceError> {
        while let Some(operator) = self.cursor.take(tokens::plus_or_minus) {
            sum = Expression::binary(sum, operator, self.product()?);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Expression, DiceError> {
        let mut product = self.factor()?;
        while let Some(operator) = self.cursor.take(tokens::times_or_divide) {
            product = Expression::binary(product, operator, self.factor()?);
        }
        Ok(product)
    }

    fn factor(&mut self) -> Result<Expression, DiceError> {
        let mut is_negative = false;
        while let Some(sign) = self.cursor.take(one_of(['+', '-'])) {
            if sign == '-' {
                is_negative = !is_negative;
            }
        }

        let value = self.value()?;
        while let Some(modifier) = self.take_modifier() {
            self.apply_modifier(modifier)?;
        }
        Ok(if is_negative { Expression::Negative(Box::new(value)) } else { value })
    }

    fn value(&mut self) -> Result<Expression, DiceError> {
        if let Some(operand) = self.take_name()? {
            return match operand {
                Operand::Number { label, value } => {
                    Ok(Expression::Statistic { name: label, value })
                }
                Operand::Dice(text) => self.named_dice(&text),
            };
        }
        if let Some(group) = self.take_count_and_die()? {
            return self.dice(group);
        }
        if let Some(count) =
            self.cursor.take(terminated(opt(tokens::count), tokens::opening_of_a_size))
        {
            let die = self.die_of_a_reckoned_size()?;
            return self.dice(DiceGroup::new(count.unwrap_or(1), die));
        }
        if let Some(end) = self.cursor.take(tokens::opening_of_a_pick) {
            return self.pick(end);
        }
        if self.cursor.skip('{') {
            return self.mix();
        }
        if let Some(digits) = self.cursor.take(digit1) {
            return digits.parse().map(Expression::Number).map_err(|_| DiceError::Overflow);
        }
        if self.cursor.skip('(') {
            return self.brackets();
        }
        self.statistic()
    }

    fn statistic(&mut self) -> Result<Expression, DiceError> {
        let start = self.cursor;
        let Some(typed) = self.cursor.take(tokens::statistic) else {
            return Err(self.cursor.refusal(VALUE_EXPECTED));
        };
        let found = typed.into();
        match (self.statistics)(&found) {
            Ok((name, value)) => Ok(Expression::Statistic { name, value }),
            Err(advice) => Err(DiceError::Unreadable { position: start.position(), found, advice }),
        }
    }

    /// What follows `max(` or `min(`.
    fn pick(&mut self, end: End) -> Result<Expression, DiceError> {
        let choices = self.list_until(')')?;
        if choices.len() < 2 {
            return Err(DiceError::OneToPickFrom);
        }
        Ok(Expression::Pick(end, choices))
    }

    /// What follows `(`. The bracket may turn out to be a count of dice, as in `(Level)d6`.
    fn brackets(&mut self) -> Result<Expression, DiceError> {
        let groups_before = self.groups.len();
        let bracket = Expression::Brackets(Box::new(self.sum_within(Enclosure::Brackets)?));
        self.expect_closing(')')?;

        match self.take_die_after_bracket(groups_before)? {
            Some(die) => {
                self.dice(DiceGroup { counted_by: Some(bracket), ..DiceGroup::new(0, die) })
            }
            None => Ok(bracket),
        }
    }

    /// What follows `(` where a plain number is wanted. `None` while its names have no values.
    pub fn reckoned_number(&mut self) -> Result<Option<i64>, DiceError> {
        let groups_before = self.groups.len();
        let expression = self.sum_within(Enclosure::Brackets)?;
        if self.groups.len() > groups_before {
            return Err(self.cursor.refusal(NO_DICE_EXPECTED));
        }
        self.expect_closing(')')?;

        if !self.names_have_values() {
            return Ok(None);
        }
        let alone = Notation {
            repeats: 1,
            expression,
            groups: Vec::new(),
            mixes: Vec::new(),
            mods: Mods::NONE,
            later_rolls: Vec::new(),
            doubts: Vec::new(),
            label: None,
        };
        Ok(alone.roll(&mut Ones)?.first().map(|rolled| rolled.total))
    }

    pub fn names_have_values(&self) -> bool {
        self.names.as_deref().is_none_or(Names::have_values)
    }

    /// Sums with commas between them, and then their closing bracket.
    pub fn list_until(&mut self, closing: char) -> Result<Vec<Expression>, DiceError> {
        let mut values = vec![self.sum_within(Enclosure::List)?];
        while self.cursor.skip(',') {
            values.push(self.sum_within(Enclosure::List)?);
        }
        self.expect_closing(closing)?;
        Ok(values)
    }

    fn sum_within(&mut self, enclosure: Enclosure) -> Result<Expression, DiceError> {
        if self.enclosures.len() == MOST_BRACKETS {
            return Err(DiceError::TooDeep);
        }
        self.enclosures.push(enclosure);
        let sum = self.sum();
        self.enclosures.pop();
        sum
    }

    fn expect_closing(&mut self, closing: char) -> Result<(), DiceError> {
        if self.cursor.skip(closing) {
            Ok(())
        } else {
            Err(self.cursor.refusal(CLOSING_BRACKET_EXPECTED))
        }
    }

    /// Only a game's formula has names.
    pub fn name_at_start_of(&self, text: &'a str) -> Option<&'a str> {
        leading_name(text.trim_start(), self.names.as_deref()?)
    }

    /// Reads one of a game's names, if one is next, and gives what it stands for.
    pub fn take_name(&mut self) -> Result<Option<Operand>, DiceError> {
        let Some(name) = self.name_at_start_of(self.cursor.rest()) else { return Ok(None) };
        let Some(operand) = self.names.as_mut().and_then(|names| names.look_up(name)) else {
            return Err(self.cursor.refusal(""));
        };
        self.cursor.skip_word(name);
        Ok(Some(operand))
    }

    /// Reads the dice that a name stands for, as part of this roll. One plain group such as `2d6`
    /// takes whatever follows the name, as in `weapon.damage kh1`. Anything more is bracketed.
    fn named_dice(&mut self, text: &str) -> Result<Expression, DiceError> {
        let mut inner = NotationParser::new(text, NO_STATISTICS);
        inner.groups = std::mem::take(&mut self.groups);
        inner.mixes = std::mem::take(&mut self.mixes);
        let expression = inner.sum()?;
        inner.cursor.expect_end()?;
        self.groups = inner.groups;
        self.mixes = inner.mixes;
        self.mods = self.mods + inner.mods;

        if !text.chars().all(char::is_alphanumeric) {
            return Ok(Expression::Brackets(Box::new(expression)));
        }
        if let Expression::Dice(index) = expression {
            self.rest_of_group(index)?;
        }
        Ok(expression)
    }

    pub fn note_doubt(&mut self, doubt: Doubt) {
        if !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }
}
