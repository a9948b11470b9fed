//! Text → syntax tree. Letter case and spaces between parts do not matter.
//!
//! ```text
//! rolls   = roll {";" roll} ["#" label]
//! roll    = [count ("x" | "#")] {mod} sum {limit}
//! sum     = product {("+" | "-") product}
//! product = factor {("*" | "/") factor}
//! factor  = {"+" | "-"} value {["+" | ","] mod}
//! value   = dice | number | name | "[" name "]" | "(" sum ")" | ("min" | "max") "(" sum {"," sum} ")"
//!         | "{" dice {"," dice} "}" {keep} [test]
//! dice    = [count | "(" sum ")"] "d" (sides | "%" | "F") {keep | step | limit | test | mod}
//! keep    = ("kh" | "kl" | "k" | "dh" | "dl") [count]
//! step    = "!" | "!!" | ("ro" | "rr") [test | face]
//! limit   = ("min" | "max") number
//! test    = (">=" | "<=" | ">" | "<" | "=") face
//! mod     = ("a" | "d" | "b" | "n" | "p") count | ("adv" | "dis") [count]
//! ```

use winnow::Parser;
use winnow::ascii::{Caseless, digit1, space0, space1};
use winnow::combinator::{alt, delimited, not, opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_till, take_while};

use super::names::{Names, Operand, leading_name};
use super::notation::{Die, End, Expr, Group, Mix, Notation, Operator, Step};
use super::tokens::{advantage, count, die, limit, modifier, real_die, size, step, test};
use super::{
    DiceError, Doubt, MOST_BRACKETS, MOST_CHARACTERS, MOST_DICE, MOST_REPEATS, MOST_SIDES, Mods,
    advice,
};
use crate::text::{Typed, plain_sign};

/// Gives a statistic's proper name and value, or advice on what to type instead.
pub type Statistics<'a> = &'a dyn Fn(&Typed) -> Result<(Typed, i64), String>;

const NONE: Statistics = &|_| Err(String::new());

impl Notation {
    pub fn parse(text: &Typed, statistics: Statistics<'_>) -> Result<Self, DiceError> {
        Self::read(text.as_str(), statistics, true)
    }

    /// Dice that name no statistic.
    pub fn plain(text: &str) -> Result<Self, DiceError> {
        Self::read(text, NONE, false)
    }

    /// One roll and no more, which may be a bare statistic.
    pub fn formula(text: &str, statistics: Statistics<'_>) -> Result<Self, DiceError> {
        Reader::new(&normalise(text)?, statistics).only_roll()
    }

    /// The same, with a game's own names in it.
    pub fn with_names(text: &str, names: &mut dyn Names) -> Result<Self, DiceError> {
        let text = normalise(text)?;
        Reader { names: Some(names), ..Reader::new(&text, NONE) }.only_roll()
    }

    /// Advice is tried out by reading it, so it must not be advised on in turn.
    pub(super) fn read(
        text: &str,
        statistics: Statistics<'_>,
        advises: bool,
    ) -> Result<Self, DiceError> {
        let (dice, label) = text.split_once('#').unwrap_or((text, ""));
        let has_dice = |text: &str| {
            let first = text.split('#').next().unwrap_or_default();
            Self::read(first, statistics, false).is_ok_and(|it| !it.groups.is_empty())
        };
        if dice.trim().parse::<u32>().is_ok() && has_dice(label) {
            return Self::read(&text.replacen('#', "x", 1), statistics, advises);
        }
        let dice = normalise(dice)?;
        let mut reader = Reader::new(&dice, statistics);
        let mut first = reader.roll(false)?;
        while reader.take(';').is_some() && !reader.rest.trim().is_empty() {
            first.others.push(reader.roll(false)?);
        }
        if !reader.rest.trim().is_empty() {
            let (before, rest) = dice.split_at(dice.len() - reader.rest.len());
            let advice =
                if advises { advice::on_leftover(before, rest, statistics) } else { String::new() };
            let found = reader.next_word().unwrap_or_default().into();
            return Err(DiceError::Unreadable { position: reader.position(rest), found, advice });
        }
        if first.each().map(|it| it.repeats).sum::<u32>() > MOST_REPEATS {
            return Err(DiceError::Repeats);
        }
        first.doubts = reader.doubts;
        if label.split(';').skip(1).take(MOST_REPEATS as usize).any(has_dice) {
            first.doubts.push(Doubt::DiceInTheLabel);
        }
        Ok(Self { label: Some(Typed::from(label)).filter(|it| !it.as_str().is_empty()), ..first })
    }

    /// Adds what [`Mods::take_dice`] took.
    pub fn add_dice(&mut self, dice: &str) -> Result<(), DiceError> {
        let mut reader =
            Reader { groups: std::mem::take(&mut self.groups), ..Reader::new(dice, NONE) };
        self.expr = reader.sum_after(self.expr.clone())?;
        self.groups = reader.groups;
        Ok(())
    }
}

impl Mods {
    /// Reads modifiers alone, such as `a1 n2`. `+2` means `b2`, and `-2` means `n2`.
    pub fn parse(text: &Typed) -> Result<Self, DiceError> {
        const ADVICE: &str = "Modifiers are `a1` (Advantage), `d1` (Disadvantage), `b1` or `+1`, \
                              `n1` or `-1`, and `p1` (Piercing).";
        let (text, dice) = Self::take_dice(text)?;
        if !dice.is_empty() {
            return Err(DiceError::DiceInMods);
        }
        let (mut reader, mut mods) = (Reader::new(text.as_str(), NONE), Self::NONE);
        while !reader.rest.trim().is_empty() {
            let sized = (size, space0, advantage).map(|(n, _, way)| Self::advantage(way * n));
            let flat = (opt(one_of(['+', '-'])), space0, size).map(|(sign, _, n)| Self {
                bonus: if sign == Some('-') { -n } else { n },
                ..Self::NONE
            });
            let separator = one_of([',', ';', '+']).value(Self::NONE);
            let next = reader.take(alt((modifier, sized, flat, separator)));
            mods = mods + next.ok_or_else(|| reader.stuck(ADVICE))?;
        }
        Ok(mods)
    }

    /// Parts the dice from some modifiers: `+d4`, `-d4` or `1d4`. Each comes back with its sign.
    pub fn take_dice(typed: &Typed) -> Result<(Typed, String), DiceError> {
        let text = normalise(typed.as_str())?;
        let (mut rest, mut others, mut dice) = (text.as_str(), String::new(), String::new());
        while let Some(next) = rest.chars().next() {
            let signed = (one_of(['+', '-']), space0, opt(count), real_die).take();
            let counted =
                (count, real_die).take().verify(|_: &str| !others.ends_with(char::is_alphanumeric));
            let found = opt(alt((signed, counted))).parse_next(&mut rest);
            if let Ok(Some(found)) = found {
                dice.extend([if next.is_ascii_digit() { "+" } else { "" }, found]);
                others.push(' ');
            } else {
                others.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
        Ok((others.into(), dice))
    }
}

const UNCLOSED: &str = "A closing bracket should come here.";
const EXPECTED_VALUE: &str = "Dice such as `3d6`, a number or a statistic should come here.";

/// Swaps look-alikes one for one, so that positions still match what was typed.
fn normalise(text: &str) -> Result<String, DiceError> {
    if text.trim().chars().count() > MOST_CHARACTERS {
        return Err(DiceError::TooLong);
    }
    Ok(text.chars().map(|c| if c.is_whitespace() { ' ' } else { plain_sign(c) }).collect())
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    statistics: Statistics<'a>,
    /// In a game's formula, these take the place of `statistics`.
    names: Option<&'a mut dyn Names>,
    depth: usize,
    groups: Vec<Group>,
    mixes: Vec<Mix>,
    mods: Mods,
    doubts: Vec<Doubt>,
    /// A comma there parts two values, and joins no modifier.
    is_in_a_list: bool,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, statistics: Statistics<'a>) -> Self {
        let (groups, mixes, mods, doubts) = Default::default();
        Self {
            text,
            rest: text,
            statistics,
            names: None,
            depth: 0,
            groups,
            mixes,
            mods,
            doubts,
            is_in_a_list: false,
        }
    }

    fn take<T>(&mut self, token: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        opt(preceded(space0, token)).parse_next(&mut self.rest).ok().flatten()
    }

    fn doubt(&mut self, doubt: Doubt, holds: bool) {
        if holds && !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    fn only_roll(mut self) -> Result<Notation, DiceError> {
        let roll = self.roll(true)?;
        if !self.rest.trim().is_empty() {
            return Err(self.stuck(""));
        }
        if roll.repeats > 1 {
            return Err(DiceError::Several);
        }
        Ok(roll)
    }

    fn roll(&mut self, may_be_a_name: bool) -> Result<Notation, DiceError> {
        // Between spaces, `×` multiplies, as it does in the working.
        let times =
            alt(((space0, one_of(['x', 'X'])).void(), '×'.void(), (space1, '×', not(' ')).void()));
        let repeats = self.take(terminated(count, times)).unwrap_or(1);
        if !(1..=MOST_REPEATS).contains(&repeats) {
            return Err(DiceError::Repeats);
        }
        let mut leading = Mods::NONE;
        while self.name_at(self.rest).is_none()
            && let Some(mods) = self.take(preceded(not(die), modifier))
        {
            leading = leading + mods;
        }
        self.doubt(
            Doubt::Signed,
            (one_of(['+', '-']), opt('1'), die).parse_peek(self.rest.trim_start()).is_ok(),
        );
        let mut expr = self.sum()?;
        while let Some((end, bound)) = self.take(preceded((opt(','), space0), limit)) {
            expr = Expr::Pick(end.other(), vec![expr, Expr::Number(bound)]);
        }
        if !may_be_a_name
            && self.groups.is_empty()
            && matches!(expr, Expr::Statistic { .. })
            && self.rest.trim().is_empty()
        {
            return Err(DiceError::OnlyStatistic);
        }
        let (groups, mixes, mods) = (
            std::mem::take(&mut self.groups),
            std::mem::take(&mut self.mixes),
            std::mem::take(&mut self.mods),
        );
        let mut roll = Notation {
            repeats,
            expr,
            groups,
            mixes,
            mods,
            others: Vec::new(),
            doubts: Vec::new(),
            label: None,
        };
        roll.modify(leading).map(|()| roll)
    }

    fn sum(&mut self) -> Result<Expr, DiceError> {
        let first = self.product()?;
        self.sum_after(first)
    }

    fn sum_after(&mut self, mut left: Expr) -> Result<Expr, DiceError> {
        while let Some(op) =
            self.take(alt(('+'.value(Operator::Add), '-'.value(Operator::Subtract))))
        {
            left = Expr::Binary(Box::new(left), op, Box::new(self.product()?));
        }
        Ok(left)
    }

    fn product(&mut self) -> Result<Expr, DiceError> {
        let operator = |input: &mut &str| {
            let times = one_of(['*', '×']).value(Operator::Multiply);
            alt((times, one_of(['/', '÷']).value(Operator::Divide))).parse_next(input)
        };
        let mut left = self.factor()?;
        while let Some(op) = self.take(operator) {
            left = Expr::Binary(Box::new(left), op, Box::new(self.factor()?));
        }
        Ok(left)
    }

    fn factor(&mut self) -> Result<Expr, DiceError> {
        let mut negative = false;
        while let Some(sign) = self.take(one_of(['+', '-'])) {
            negative ^= sign == '-';
        }
        let value = self.value()?;
        while self.modifier()? {}
        Ok(if negative { Expr::Negative(Box::new(value)) } else { value })
    }

    fn value(&mut self) -> Result<Expr, DiceError> {
        match self.operand()? {
            Some(Operand::Number { label, value }) => {
                return Ok(Expr::Statistic { name: label, value });
            }
            Some(Operand::Dice(text)) => return self.named_dice(&text),
            None => {}
        }
        let start = self.rest;
        let name =
            alt((delimited('[', take_till(1.., ']'), ']'), take_while(1.., char::is_alphabetic)));
        let pick = alt((Caseless("max").value(End::Highest), Caseless("min").value(End::Lowest)));
        // After other dice, the `d6` of `2 d6` is their Disadvantage.
        let gap = space0.verify(|gap: &str| gap.is_empty() || self.groups.is_empty());
        let dice = opt(preceded(space0, (opt(terminated(count, gap)), die.with_taken())))
            .parse_next(&mut self.rest);
        if let Ok(Some((count, (die, typed)))) = dice {
            if typed.ends_with("00") && die == Die::Sided(0) {
                return Err(DiceError::DoubleZero);
            }
            self.dice(count.unwrap_or(1), die, None)
        } else if let Some(end) = self.take(terminated(pick, (space0, '('))) {
            let values = self.list(')')?;
            if values.len() < 2 {
                Err(DiceError::OneToPickFrom)
            } else {
                Ok(Expr::Pick(end, values))
            }
        } else if self.take('{').is_some() {
            self.mix()
        } else if let Some(digits) = self.take(digit1) {
            digits.parse().map(Expr::Number).map_err(|_| DiceError::Overflow)
        } else if self.take('(').is_some() {
            self.brackets()
        } else if let Some(name) = self.take(name) {
            let (name, value) = (self.statistics)(&name.into()).map_err(|advice| {
                let (position, found) = (self.position(start), name.into());
                DiceError::Unreadable { position, found, advice }
            })?;
            Ok(Expr::Statistic { name, value })
        } else {
            Err(self.stuck(EXPECTED_VALUE))
        }
    }

    /// The name with which `text` starts, in a game's formula.
    fn name_at(&self, text: &'a str) -> Option<&'a str> {
        leading_name(text.trim_start(), self.names.as_deref()?)
    }

    /// Reads the name that comes next, in a game's formula.
    fn operand(&mut self) -> Result<Option<Operand>, DiceError> {
        let Some(name) = self.name_at(self.rest) else { return Ok(None) };
        let Some(operand) = self.names.as_mut().and_then(|names| names.look_up(name)) else {
            return Err(self.stuck(""));
        };
        self.rest = &self.rest.trim_start()[name.len()..];
        Ok(Some(operand))
    }

    /// The dice that a name stands for. One plain group takes the steps that follow the name.
    fn named_dice(&mut self, text: &str) -> Result<Expr, DiceError> {
        let mut inner = Reader::new(text, NONE);
        inner.groups = std::mem::take(&mut self.groups);
        inner.mixes = std::mem::take(&mut self.mixes);
        let expr = inner.sum()?;
        if !inner.rest.trim().is_empty() {
            return Err(inner.stuck(""));
        }
        self.groups = inner.groups;
        self.mixes = inner.mixes;
        self.mods = self.mods + inner.mods;
        match expr {
            _ if !text.chars().all(char::is_alphanumeric) => Ok(Expr::Brackets(Box::new(expr))),
            Expr::Dice(index) => self.steps(index),
            number => Ok(number),
        }
    }

    fn brackets(&mut self) -> Result<Expr, DiceError> {
        let before = self.groups.len();
        let inner = Expr::Brackets(Box::new(self.nested(false, Self::sum)?));
        self.take(')').ok_or_else(|| self.stuck(UNCLOSED))?;
        // In `(Level)weapon.die`, the name gives the die.
        let before_the_name = self.rest;
        if let Some(Operand::Dice(text)) = self.operand()?
            && let Ok(die) = die.parse(&text)
        {
            return self.dice(0, die, Some(inner));
        }
        self.rest = before_the_name;
        // `(3d6+2)d1` is Disadvantage, and so is any `d` that is too small for a usual die.
        let least = if self.groups.is_empty() {
            1
        } else if self.groups.len() == before {
            2
        } else {
            4
        };
        let counted = die.verify(|die| !matches!(die, Die::Sided(sides) if *sides < least));
        let gap = space0.verify(|gap: &str| gap.is_empty() || self.groups.is_empty());
        let found = opt(preceded(gap, counted)).parse_next(&mut self.rest);
        match found {
            Ok(Some(die)) => self.dice(0, die, Some(inner)),
            _ => Ok(inner),
        }
    }

    fn nested<T>(
        &mut self,
        is_a_list: bool,
        read: impl FnOnce(&mut Self) -> Result<T, DiceError>,
    ) -> Result<T, DiceError> {
        self.depth += 1;
        if self.depth > MOST_BRACKETS {
            return Err(DiceError::TooDeep);
        }
        let outer = std::mem::replace(&mut self.is_in_a_list, is_a_list);
        let inner = read(self);
        (self.depth, self.is_in_a_list) = (self.depth - 1, outer);
        inner
    }

    fn list(&mut self, close: char) -> Result<Vec<Expr>, DiceError> {
        let mut values = Vec::new();
        while values.is_empty() || self.take(',').is_some() {
            values.push(self.nested(true, Self::sum)?);
        }
        self.take(close).map(|_| values).ok_or_else(|| self.stuck(UNCLOSED))
    }

    fn mix(&mut self) -> Result<Expr, DiceError> {
        let first = self.groups.len();
        let values = self.list('}')?;
        let groups = first..self.groups.len();
        let are_dice = values.iter().cloned().eq(groups.clone().map(Expr::Dice));
        if !are_dice || self.groups[first..].iter().any(|it| it.successes.is_some()) {
            return Err(DiceError::MixOfSums);
        }
        let keeps = Vec::from_iter(std::iter::from_fn(|| self.take(step.verify(Step::compares))));
        let (successes, theirs) = (self.take(test), &mut self.groups[first..]);
        theirs.iter_mut().for_each(|it| it.successes = successes);
        let could_be_totals = theirs.iter().any(|it| it.count > 1)
            && theirs.len() > 1
            && keeps.iter().any(|it| matches!(it, Step::Keep(_, 1) | Step::Drop(_, 1)));
        self.doubt(Doubt::KeepsSingleDice, could_be_totals);
        self.doubt(Doubt::Counts, successes.is_some());
        self.mixes.push(Mix { groups, keeps });
        Ok(Expr::Mix(self.mixes.len() - 1))
    }

    fn dice(&mut self, count: u32, die: Die, counted_by: Option<Expr>) -> Result<Expr, DiceError> {
        if count > MOST_DICE {
            return Err(DiceError::TooManyDice);
        }
        if matches!(die, Die::Sided(sides) if !(1..=MOST_SIDES).contains(&sides)) {
            return Err(DiceError::Sides);
        }
        let index = self.groups.len();
        self.groups.push(Group {
            count,
            counted_by,
            die,
            advantage: 0,
            steps: Vec::new(),
            successes: None,
        });
        self.doubt(Doubt::TensAndUnits, matches!(die, Die::Sided(66 | 666)));
        self.steps(index)
    }

    /// Reads all that follows one group of dice.
    fn steps(&mut self, index: usize) -> Result<Expr, DiceError> {
        let count = self.groups[index].count;
        loop {
            if let Some(step) = self.take(step) {
                self.doubt(Doubt::LimitsEachDie, matches!(step, Step::Limit(..)) && count != 1);
                self.groups[index].steps.push(step);
            } else if self.groups[index].successes.is_none()
                && let Some(test) = self.take(test)
            {
                self.groups[index].successes = Some(test);
                self.doubt(Doubt::Counts, true);
            } else if !self.modifier()? {
                break;
            }
        }
        if self.groups[index].can_succeed() {
            Ok(Expr::Dice(index))
        } else {
            Err(DiceError::NoFacePasses)
        }
    }

    /// Reads one modifier, if one is next. Advantage goes to the latest dice.
    fn modifier(&mut self) -> Result<bool, DiceError> {
        if self.rest.trim_start().strip_prefix('+').is_some_and(|next| self.name_at(next).is_some())
        {
            return Ok(false);
        }
        // After a plus, `d4` is a die.
        let is_in_a_list = self.is_in_a_list;
        let joint = alt((
            ','.verify(|_| !is_in_a_list).void(),
            ('+', space0, not(real_die)).void(),
            Caseless("with ").void(),
        ));
        let Some((mods, typed)) = self.take(preceded((opt(joint), space0), modifier.with_taken()))
        else {
            return Ok(false);
        };
        if mods.advantage != 0 {
            let group = self.groups.last_mut().ok_or(DiceError::NoDice)?;
            group.advantage = group.advantage.saturating_add(mods.advantage);
        }
        let is_spelt_out = advantage.parse_peek(typed).is_ok();
        let (count, die) = self.groups.last().map_or((0, Die::Fate), |it| (it.count, it.die));
        let size = mods.advantage.unsigned_abs();
        let could_keep = count > 3 && (1..count).contains(&mods.bonus.unsigned_abs());
        self.doubt(Doubt::Bonus, could_keep && typed.len() == 2 && typed.starts_with(['b', 'B']));
        self.doubt(Doubt::TwoTwenties, size > 0 && (count, die) == (2, Die::Sided(20)));
        self.doubt(Doubt::Disadvantage(size, size < count), mods.advantage < 0 && !is_spelt_out);
        let first_has_none = self.groups.first().is_some_and(|it| it.advantage == 0);
        self.doubt(Doubt::LaterDice, mods.advantage != 0 && first_has_none && self.depth == 0);
        self.mods = self.mods + Mods { advantage: 0, ..mods };
        Ok(true)
    }

    fn position(&self, rest: &str) -> usize {
        self.text[..self.text.len() - rest.trim_start().len()].chars().count() + 1
    }

    fn next_word(&self) -> Option<&'a str> {
        self.rest.split_whitespace().next()
    }

    fn stuck(&self, advice: &'static str) -> DiceError {
        let position = self.position(self.rest);
        match self.next_word() {
            Some(word) => {
                DiceError::Unreadable { position, found: word.into(), advice: advice.into() }
            }
            None => DiceError::Unfinished { position, advice },
        }
    }
}
