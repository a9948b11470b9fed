//! What each name is worth at one moment, and so what an expression comes to.

use std::cmp::Ordering;

use super::book::{Book, Entry, FieldValue, Known, Quantity, Who};
use super::formula::{Clause, Formula, Test};
use super::sheets;
use crate::dice::{Dice, DiceError, Notation, Working};
use crate::rules::model::{Actor, Condition, Sheet, Term, Weapon};
use crate::text::Typed;

/// For all of one list of changes.
pub const MOST_DICE: usize = 1000;

pub type Worked<T> = Result<T, DiceError>;

/// Without a sheet, a blank one. Without a condition, as they are between conflicts.
#[derive(Clone, Copy, Default)]
pub struct Body<'a> {
    pub sheet: Option<&'a Sheet>,
    pub condition: Option<&'a Condition>,
    pub weapon: Option<&'a Weapon>,
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub book: &'a Book,
    pub own: Body<'a>,
    pub target: Body<'a>,
    pub stat: (&'a str, i64),
    pub bonus: i64,
    pub total: i64,
    pub against: i64,
    pub defence: (i64, bool),
    pub is_under: bool,
    /// What was settled earlier, which comes before all the rest.
    pub given: &'a [(Known, i64)],
    pub given_dice: &'a [(Known, &'a str)],
}

impl<'a> Body<'a> {
    /// With their first weapon.
    pub fn of(actor: &'a Actor) -> Self {
        Self {
            sheet: Some(&actor.sheet),
            condition: Some(&actor.condition),
            weapon: actor.sheet.weapons.values().next(),
        }
    }

    fn stated(self, name: &Term) -> Option<i64> {
        self.sheet?.stats.get(name).map(i64::from)
    }
}

impl Book {
    pub fn scope<'a>(&'a self, own: Body<'a>) -> Scope<'a> {
        let (target, bonus, total, against, defence, given, given_dice) = Default::default();
        Scope {
            book: self,
            own,
            target,
            stat: ("stat", 0),
            bonus,
            total,
            against,
            defence,
            is_under: false,
            given,
            given_dice,
        }
    }

    pub fn value(&self, entry: Entry, of: Body) -> Worked<i64> {
        match entry {
            Entry::Stat(at) => {
                let spec = &self.stats[at];
                let effects = of
                    .condition
                    .into_iter()
                    .flat_map(|it| self.effects_on(it))
                    .flat_map(|it| &it.stats);
                let shifts = effects
                    .filter(|it| it.0 == at)
                    .map(|it| it.1)
                    .chain(of.condition.map(|it| it.shift(&spec.name)));
                Ok(of.stated(&spec.name).or(spec.default.map(i64::from)).unwrap_or(0)
                    + shifts.map(i64::from).sum::<i64>())
            }
            Entry::Derived(at) => self.scope(of).number(&self.derived[at].1),
            Entry::Track(at) => {
                match of.condition.and_then(|it| it.tracks.get(&self.tracks[at].name)) {
                    Some(&value) => Ok(value.into()),
                    None => Ok(self.start(at, of)?.saturating_add(
                        of.sheet.map_or(0, |it| sheets::lasting(it, &self.tracks[at].name)),
                    )),
                }
            }
        }
    }

    /// No effect moves a track's start or its bounds.
    pub fn start(&self, track: usize, of: Body) -> Worked<i64> {
        let track = &self.tracks[track];
        of.stated(&track.name)
            .map_or_else(|| self.scope(Body { condition: None, ..of }).number(&track.start), Ok)
    }

    /// The least and the most, which always hold the start.
    pub fn bounds(&self, track: usize, of: Body) -> Worked<(i64, i64)> {
        let (start, rule, scope) = (
            self.start(track, of)?,
            &self.tracks[track],
            self.scope(Body { condition: None, ..of }),
        );
        let most = rule.max.as_ref().map_or(Ok(start), |it| scope.number(it))?;
        Ok((scope.number(&rule.min)?.min(start), most.max(start)))
    }
}

impl Scope<'_> {
    fn body(&self, who: Who) -> Body<'_> {
        if who == Who::Own { self.own } else { self.target }
    }

    pub fn get(&self, known: Known) -> Worked<i64> {
        if let Some(given) = self.given.iter().find(|it| it.0 == known) {
            return Ok(given.1);
        }
        Ok(match self.book.quantity(known) {
            Quantity::Of(who, entry) => self.book.value(entry, self.body(who))?,
            Quantity::Field(who, at) => {
                match sheets::field_of(self.body(who).weapon, &self.book.fields[at]) {
                    FieldValue::Number(number) => number.into(),
                    FieldValue::Dice(_) => 0,
                }
            }
            Quantity::Has(who, at) => self
                .body(who)
                .condition
                .is_some_and(|it| it.bears(&self.book.effects[at].name))
                .into(),
            Quantity::Stat => self.stat.1,
            Quantity::Bonus => self.bonus,
            Quantity::Against => self.against,
            Quantity::Total => self.total,
            Quantity::Margin => {
                let (more, less) = if self.is_under {
                    (self.against, self.total)
                } else {
                    (self.total, self.against)
                };
                more.checked_sub(less).ok_or(DiceError::Overflow)?
            }
            Quantity::Dice(_) => 0,
            Quantity::DefenceTotal => self.defence.0,
            Quantity::DefenceSuccess => self.defence.1.into(),
        })
    }

    /// A weapon's dice, if that is what it names.
    pub fn dice_of(&self, known: Known) -> Option<String> {
        let Quantity::Field(who, at) = self.book.quantity(known) else { return None };
        let given = self.given_dice.iter().find(|it| it.0 == known).map(|it| it.1.to_owned());
        let FieldValue::Dice(dice) = sheets::field_of(self.body(who).weapon, &self.book.fields[at])
        else {
            return None;
        };
        given.or(Some(dice))
    }

    fn label(&self, known: Known) -> Typed {
        match self.book.quantity(known) {
            Quantity::Of(Who::Own, entry) => self.book.name_of(entry).as_str().into(),
            Quantity::Of(Who::Target, entry) => {
                format!("their {}", self.book.name_of(entry).as_str()).into()
            }
            Quantity::Field(_, at) => self.book.fields[at].0.as_str().into(),
            Quantity::Stat => self.stat.0.into(),
            other => super::formula::WORDS
                .iter()
                .find(|it| it.1 == other)
                .map_or("count", |it| it.0)
                .into(),
        }
    }

    /// For a formula with no dice.
    pub fn number(&self, formula: &Formula) -> Worked<i64> {
        let value = |at: i64| formula.names.get(at as usize).map_or(Ok(0), |&it| self.get(it));
        formula.sum.as_ref().map_or(Ok(0), |it| it.work_out(&value))
    }

    pub fn notation(&self, formula: &Formula) -> Worked<Notation> {
        let values = formula
            .names
            .iter()
            .map(|&it| Ok((self.label(it), self.get(it)?)))
            .collect::<Worked<Vec<_>>>()?;
        formula.spelt(|it| self.dice_of(it), |at| Ok(values[at].clone()))
    }

    /// With its working, if it has dice. Those come out of what is `left`.
    pub fn roll(
        &self,
        formula: &Formula,
        dice: &mut dyn Dice,
        left: &mut usize,
    ) -> Worked<(i64, Option<Working>)> {
        if !formula.has_dice {
            return Ok((self.number(formula)?, None));
        }
        let notation = self.notation(formula)?;
        let allowed = std::mem::take(left);
        if notation.usual_dice() > allowed {
            return Err(DiceError::TooManyDice);
        }
        let rolled = notation.roll(dice)?.swap_remove(0);
        *left = allowed.checked_sub(rolled.faces().len()).ok_or(DiceError::TooManyDice)?;
        Ok((rolled.total, Some(rolled.working())))
    }

    /// What has no condition holds.
    pub fn holds(&self, test: Option<&Test>) -> Worked<bool> {
        test.map_or(Ok(true), |it| self.is_true(&it.clause))
    }

    fn is_true(&self, clause: &Clause) -> Worked<bool> {
        let first_that_is = |all: &[Clause], wanted: bool| {
            all.iter()
                .map(|it| self.is_true(it))
                .find(|it| *it != Ok(!wanted))
                .unwrap_or(Ok(!wanted))
        };
        match clause {
            Clause::Any(all) => first_that_is(all, true),
            Clause::All(all) => first_that_is(all, false),
            Clause::Not(inner) => Ok(!self.is_true(inner)?),
            Clause::Flag(known) => Ok(self.get(*known)? != 0),
            Clause::Compare(sides, [less, equal, more]) => {
                Ok(*match self.number(&sides[0])?.cmp(&self.number(&sides[1])?) {
                    Ordering::Less => less,
                    Ordering::Equal => equal,
                    Ordering::Greater => more,
                })
            }
        }
    }

    /// The first whose condition holds.
    pub fn first<'t, T>(
        &self,
        all: &'t [T],
        test: impl Fn(&T) -> Option<&Test>,
    ) -> Worked<Option<&'t T>> {
        for it in all {
            if self.holds(test(it))? {
                return Ok(Some(it));
            }
        }
        Ok(None)
    }
}
