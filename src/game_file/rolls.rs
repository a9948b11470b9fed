//! A file game's rolls. The engine throws from modifiers alone, so those say which roll it is, and
//! carry what its names were worth.

use super::book::{Book, Known, Quantity, Reading, RollRule, Who};
use super::said;
use super::scope::{Body, Scope, Worked};
use crate::dice::{Notation, Working};
use crate::rules::game::prelude::*;

/// What the engine adds to the roll for a place in the order.
pub const INITIATIVE: Term = Term::fixed("initiative roll");
/// Beside a book's own quantities: which roll it is, a name in typed dice, and the first of an action's amounts.
const WHICH: Known = Known::MAX;
const NAMED: Known = Known::MAX - 1;
pub const AMOUNTS: Known = Known::MAX - 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Rolled {
    Named(usize),
    Initiative,
    /// The dice in the changes of an action that has no roll.
    Amounts(usize),
    /// What was typed for an open game's action.
    Typed,
}

/// For trying an expression out.
pub struct Lowest;

impl Dice for Lowest {
    fn roll(&mut self, _: u32) -> u32 {
        1
    }
}

fn given(known: Known, value: i64, source: Term) -> Modifier {
    Modifier { source, amount: Amount::Given(known, value), origin: Origin::Rules }
}

impl Rolled {
    fn code(self) -> i64 {
        match self {
            Self::Named(at) => at as i64,
            Self::Initiative => -1,
            Self::Typed => -2,
            Self::Amounts(at) => -3 - at as i64,
        }
    }

    pub fn of(given: &[(Known, i64)]) -> Self {
        match given.iter().find(|it| it.0 == WHICH).map_or(0, |it| it.1) {
            at @ 0.. => Self::Named(at as usize),
            -1 => Self::Initiative,
            -2 => Self::Typed,
            code => Self::Amounts((-3 - code) as usize),
        }
    }

    pub fn rule(self, book: &Book) -> Option<&RollRule> {
        match self {
            Self::Named(at) => book.rolls.get(at),
            Self::Initiative => Some(&book.turns.initiative),
            Self::Amounts(_) | Self::Typed => None,
        }
    }

    pub fn modifiers(self, scope: Scope, stat: Option<&Term>) -> Vec<Modifier> {
        let (book, mut all) = (scope.book, vec![given(WHICH, self.code(), Term::default())]);
        let rule = self.rule(book);
        let mut names = Vec::from_iter(
            rule.into_iter()
                .flat_map(|it| it.names_in_the_dice().chain(it.names_in_the_outcomes())),
        );
        if let Self::Amounts(at) = self {
            names.extend(
                book.actions[at].then.iter().flat_map(|it| &it.1).flat_map(|it| it.names()),
            );
        }
        names.sort_unstable();
        names.dedup();
        for known in names.into_iter().filter(|&it| {
            matches!(book.quantity(it), Quantity::Of(..) | Quantity::Field(..) | Quantity::Has(..))
        }) {
            all.push(given(
                known,
                scope.get(known).unwrap_or(0),
                scope.dice_of(known).unwrap_or_default().into(),
            ));
        }
        let value =
            |name: &Term| super::actions::narrow(book.number_called(name, scope.own).unwrap_or(0));
        all.extend(stat.map(|it| Modifier::statistic(it.clone(), value(it))));
        if matches!(self, Self::Named(_) | Self::Typed) {
            let effects = scope.own.condition.into_iter().flat_map(|it| book.effects_on(it));
            all.extend(effects.filter_map(|it| Modifier::any(it.name.clone(), it.mods)));
        }
        all
    }
}

/// For dice that were typed, with a sheet's numbers in them.
pub fn typed_modifiers(scope: Scope, text: &Term) -> Result<Vec<Modifier>> {
    let named = std::cell::RefCell::new(Vec::new());
    let own = scope.own.sheet.into_iter().flat_map(|it| it.stats.0.keys());
    let names = Vec::from_iter(scope.book.entries().map(|it| it.1).chain(own));
    let dice = scope
        .own
        .sheet
        .map_or(text.as_str().into(), |it| it.rolls.written_out(&text.as_str().into()).0);
    Notation::formula(dice.as_str(), &|typed| {
        let name = names
            .iter()
            .find(|it| same(it.as_str(), typed.as_str()))
            .ok_or("That is not on the sheet.")?;
        let value = scope.book.number_called(name, scope.own).map_err(|why| why.to_string())?;
        named.borrow_mut().push(given(NAMED, value, (*name).clone()));
        Ok((typed.clone(), value))
    })?
    .roll(&mut Lowest)?;
    let mut all = Rolled::Typed.modifiers(scope, None);
    all[0].source = dice.as_str().into();
    Ok([all, named.into_inner()].concat())
}

/// What some modifiers say of their roll.
pub struct Prepared<'a> {
    book: &'a Book,
    modifiers: &'a [Modifier],
    pub given: Vec<(Known, i64)>,
    dice: Vec<(Known, &'a str)>,
}

impl<'a> Prepared<'a> {
    pub fn new(book: &'a Book, modifiers: &'a [Modifier]) -> Self {
        let all = modifiers.iter().filter_map(|it| {
            if let Amount::Given(known, value) = it.amount {
                Some((known, value, it.source.as_str()))
            } else {
                None
            }
        });
        let dice = all.clone().filter(|it| !it.2.is_empty()).map(|it| (it.0, it.2)).collect();
        Self { book, modifiers, given: all.map(|it| (it.0, it.1)).collect(), dice }
    }

    fn scope(&self) -> Scope<'_> {
        let stat = self.modifiers.iter().find(|it| matches!(it.amount, Amount::Statistic(_)));
        let stat = (
            stat.map_or("no statistic", |it| it.source.as_str()),
            Modifier::statistics(self.modifiers).into(),
        );
        let bonus = Modifier::net(self.modifiers).bonus.into();
        Scope {
            stat,
            bonus,
            given: &self.given,
            given_dice: &self.dice,
            ..self.book.scope(Body::default())
        }
    }

    pub fn notation(&self) -> Worked<Notation> {
        let (scope, rule) = (self.scope(), Rolled::of(&self.given).rule(self.book));
        let mut notation =
            match rule.map(|it| scope.first(&it.dice, |it| it.0.as_ref())).transpose()?.flatten() {
                Some((_, formula)) => scope.notation(formula)?,
                None => Notation::formula(
                    self.dice.iter().find(|it| it.0 == WHICH).map_or("0", |it| it.1),
                    &|typed| {
                        let named = self
                            .modifiers
                            .iter()
                            .find(|it| same(it.source.as_str(), typed.as_str()));
                        named
                            .and_then(|it| {
                                if let Amount::Given(NAMED, value) = it.amount {
                                    Some((it.source.as_str().into(), value))
                                } else {
                                    None
                                }
                            })
                            .ok_or(String::new())
                    },
                )?,
            };
        let better = if rule.is_some_and(|it| it.is_under) { -1 } else { 1 };
        if notation.has_dice() {
            notation.modify(Mods::advantage(
                Modifier::net(self.modifiers).advantage.saturating_mul(better),
            ))?;
        }
        notation.cap_advantage(rule.and_then(|it| it.advantage_cap).unwrap_or(20));
        // A roll that names the bonus has its own use for it, such as more dice.
        let is_used = rule.is_some_and(|it| {
            it.names_in_the_dice().any(|it| self.book.quantity(it) == Quantity::Bonus)
        });
        if scope.bonus != 0 && !is_used {
            notation.add("modifiers".into(), scope.bonus * i64::from(better));
        }
        Ok(notation)
    }

    /// A throw with all that its outcomes may ask, but for what its faces show.
    pub fn blank(&self) -> Throw {
        let (book, scope) = (self.book, self.scope());
        let asked = Vec::from_iter(
            Rolled::of(&self.given)
                .rule(book)
                .into_iter()
                .flat_map(RollRule::names_in_the_outcomes),
        );
        let is_its_own = |it| {
            matches!(
                book.quantity(it),
                Quantity::Of(Who::Own, _)
                    | Quantity::Field(Who::Own, _)
                    | Quantity::Has(Who::Own, _)
            )
        };
        let mut given = Vec::from_iter(
            self.given
                .iter()
                .copied()
                .filter(|it| it.0 == WHICH || (asked.contains(&it.0) && is_its_own(it.0))),
        );
        given.extend(
            book.quantities
                .iter()
                .zip(0..)
                .filter(|it| *it.0 == Quantity::Bonus)
                .map(|it| (it.1, scope.bonus)),
        );
        // A file has no words of its own for modifiers.
        let sources = Spec::default().sources(self.modifiers);
        Throw { statistic: scope.stat.1, sources, given, ..Throw::default() }
    }

    pub fn readings(&self) -> impl Iterator<Item = (Known, Reading)> {
        self.book.quantities.iter().zip(0..).filter_map(|(it, known)| {
            if let Quantity::Dice(it) = it { Some((known, *it)) } else { None }
        })
    }

    fn throw(&self, dice: &mut dyn Dice) -> Worked<Throw> {
        let mut throw = self.blank();
        if let Rolled::Amounts(at) = Rolled::of(&self.given) {
            let (scope, mut workings, mut left) =
                (self.scope(), Vec::<Working>::new(), super::scope::MOST_DICE);
            let changes =
                self.book.actions.get(at).into_iter().flat_map(|it| &it.then).flat_map(|it| &it.1);
            for (change, known) in changes.zip(AMOUNTS..) {
                let Some(formula) = change.amount().filter(|it| it.has_dice) else { continue };
                let (amount, working) = scope.roll(formula, dice, &mut left)?;
                throw.given.push((known, amount));
                throw.total = throw.total.saturating_add(amount);
                workings.extend(working);
            }
            let mut workings = workings.into_iter();
            return Ok(Throw {
                working: Phrase::Sum {
                    dice: workings.next().into(),
                    statistics: Value::all(workings),
                    flat: Value::default(),
                }
                .into(),
                ..throw
            });
        }
        let notation = self.notation()?;
        let rolled = notation.roll(dice)?.swap_remove(0);
        throw.given.extend(self.readings().map(|(known, it)| (known, it.of(&rolled.faces()))));
        Ok(Throw { working: rolled.working().into(), total: rolled.total, ..throw })
    }
}

impl Reading {
    /// Each face comes with whether it was kept.
    pub fn of(self, faces: &[(i64, bool)]) -> i64 {
        let kept = faces.iter().filter(|it| it.1).map(|it| it.0);
        match self {
            Self::Natural => kept.sum(),
            Self::Highest => kept.max().unwrap_or(0),
            Self::Lowest => kept.min().unwrap_or(0),
            Self::Count(face) => faces.iter().filter(|it| it.0 == face).count() as i64,
        }
    }
}

pub fn throw(book: &Book, modifiers: &[Modifier], dice: &mut dyn Dice) -> Throw {
    let prepared = Prepared::new(book, modifiers);
    prepared.throw(dice).unwrap_or_else(|why| {
        let fault = said(format!("That roll cannot be worked out. {why}"));
        Throw { working: fault.clone().into(), fault: Some(fault), ..prepared.blank() }
    })
}

impl Book {
    /// Whether its outcomes depend on what it is set against.
    pub fn measures(&self, rule: &RollRule) -> bool {
        rule.names_in_the_outcomes()
            .any(|it| matches!(self.quantity(it), Quantity::Margin | Quantity::Against))
    }

    /// What the game's own roll is set against, for a blank sheet.
    pub fn usual_difficulty(&self) -> i64 {
        self.rolls
            .first()
            .and_then(|it| self.scope(Body::default()).number(it.against.as_ref()?).ok())
            .unwrap_or(0)
            .clamp(-99_999, 99_999)
    }
}

impl<'a> Scope<'a> {
    /// Once these dice have fallen.
    pub fn after(self, throw: &'a Throw) -> Self {
        Self {
            given: &throw.given,
            is_under: Rolled::of(&throw.given).rule(self.book).is_some_and(|it| it.is_under),
            total: throw.total,
            stat: (self.stat.0, throw.statistic),
            ..self
        }
    }

    /// One whose outcomes cannot be worked out has its last.
    pub fn grade(&self) -> Grade {
        let Some(rule) = Rolled::of(self.given).rule(self.book) else { return Grade::default() };
        let found = self.first(&rule.outcomes, |it| it.test.as_ref());
        let how = found
            .as_ref()
            .err()
            .map(|why| said(format!("Its outcome cannot be worked out. {why}")));
        let outcome = found.ok().flatten().or(rule.outcomes.last()).map(|it| it.name.clone());

        Grade {
            how: how.into(),
            is_absolute: !self.book.measures(rule),
            ..Grade::new(self.against, outcome.unwrap_or_default())
        }
    }
}

/// By the roll that was thrown, since another may have an outcome of the same name.
pub fn is_a_success(book: &Book, throw: &Throw, outcome: &Term) -> bool {
    let Some(roll) = Rolled::of(&throw.given).rule(book) else { return false };
    roll.outcomes.iter().any(|rule| rule.name == *outcome && rule.is_a_success)
}

pub enum Against<'a> {
    Number(i64),
    Roll(&'a Throw),
    Waived,
}

/// A roll outside the turns.
pub fn grade_alone(book: &Book, throw: &Throw, vs: Against) -> Grade {
    let scope = book.scope(Body::default()).after(throw);
    let rule = Rolled::of(&throw.given).rule(book);
    let usual = rule.and_then(|it| scope.number(it.against.as_ref()?).ok()).unwrap_or(0);
    match vs {
        // The engine gives a blank sheet's number where the command gave none.
        Against::Number(number) if number == book.usual_difficulty() => {
            let is_their_own =
                rule.and_then(|it| it.against.as_ref()).is_some_and(|it| !it.names.is_empty());
            Grade {
                is_hidden: throw.is_hidden && is_their_own,
                ..Scope { against: usual, ..scope }.grade()
            }
        }
        Against::Number(against) => Scope { against, ..scope }.grade(),
        Against::Roll(other) => {
            let theirs =
                Scope { against: throw.total, ..book.scope(Body::default()).after(other) }.grade();
            let defence = (other.total, is_a_success(book, other, &theirs.outcome));
            Grade::between(
                throw,
                other,
                Scope { against: other.total, defence, ..scope }.grade().outcome,
            )
        }
        Against::Waived => Grade::waived(
            throw.total,
            Scope {
                against: if scope.is_under {
                    usual.max(throw.total)
                } else {
                    usual.min(throw.total)
                },
                ..scope
            }
            .grade()
            .outcome,
        ),
    }
}
