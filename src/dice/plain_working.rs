//! The working of a game's formula, as a player would say it: `3d6kh1 (4, 2, 1)`, and not
//! `(Hunt (2) + bonus (1))d6kh1 (4, 2, 1)`.
//!
//! Whoever types a roll sees it as they typed it. A formula is the game's, so its arithmetic is
//! done, and what adds nothing is left out.

use super::group::End;
use super::notation::{Expression, Operator};
use super::pool::DicePool;
use super::rolled::RolledNotation;
use super::working::WorkingPart;
use super::{Notation, Ones, Working};
use crate::text::Minus;

impl RolledNotation<'_> {
    /// Without the total. A name that is empty is shown as its number alone.
    pub fn plain_working(&self) -> Working {
        PlainWriter { rolled: self, shows_faces: true }.whole()
    }
}

/// Dice that have yet to be thrown, with their arithmetic done: `(2)d(8) + (0)` is `2d8`. `None` if
/// they cannot be thrown.
pub fn in_plain_notation(dice: &str) -> Option<String> {
    let notation = Notation::parse_formula(dice, &|_| Err(String::new())).ok()?;
    let rolled = notation.roll(&mut Ones).ok()?.swap_remove(0);
    Some(PlainWriter { rolled: &rolled, shows_faces: false }.whole().to_string())
}

struct PlainWriter<'a> {
    rolled: &'a RolledNotation<'a>,
    shows_faces: bool,
}

/// One of the things that a sum adds or takes away.
struct Addend {
    is_subtracted: bool,
    working: Working,
}

impl PlainWriter<'_> {
    fn whole(&self) -> Working {
        let notation = self.rolled.notation;
        let mut working = sum_of(self.addends(&notation.expression));
        if !notation.mods.is_none() {
            working.write(format_args!(" {}", notation.mods));
        }
        working
    }

    fn addends(&self, expression: &Expression) -> Vec<Addend> {
        match expression {
            Expression::Brackets(inner) => self.addends(inner),
            Expression::Negative(inner) => negated(self.addends(inner)),
            Expression::Binary(left, Operator::Add, right) => {
                joined(self.addends(left), self.addends(right))
            }
            Expression::Binary(left, Operator::Subtract, right) => {
                joined(self.addends(left), negated(self.addends(right)))
            }
            Expression::Statistic { name, value } if *value != 0 && !name.as_str().is_empty() => {
                let mut working = Working::default();
                working.push(WorkingPart::Statistic(name.clone()));
                working.write(format_args!(" ({})", Minus(*value)));
                alone(working)
            }
            Expression::Dice(index) => self.pool(&self.rolled.pools[*index]),
            Expression::Mix(index) => alone(self.mix(*index)),
            Expression::Binary(left, operator, right) if expression.has_dice() => {
                self.product(left, *operator, right)
            }
            Expression::Pick(end, choices) if expression.has_dice() => self.pick(*end, choices),
            _ => number(self.value_of(expression)),
        }
    }

    /// The whole roll has been worked out, so no part of it fails.
    fn value_of(&self, expression: &Expression) -> i64 {
        self.rolled.notation.value_of(expression, &self.rolled.pools).unwrap_or_default()
    }

    fn is_the_number(&self, expression: &Expression, number: i64) -> bool {
        !expression.has_dice() && self.value_of(expression) == number
    }

    /// A count that was itself rolled keeps its dice.
    fn pool(&self, pool: &DicePool) -> Vec<Addend> {
        let mut working = match &pool.group.counted_by {
            Some(count) if count.has_dice() => bracketed(sum_of(self.addends(count))),
            _ if pool.dice.is_empty() => return Vec::new(),
            _ => Working::of(pool.group.count),
        };
        if self.shows_faces {
            pool.write_after_the_count(&mut working);
        } else {
            pool.write_its_kind(&mut working);
        }
        alone(working)
    }

    fn mix(&self, index: usize) -> Working {
        let mix = &self.rolled.notation.mixes[index];
        let pools = self.rolled.pools[mix.groups.clone()].iter().flat_map(|pool| self.pool(pool));
        let mut working = listed("{", pools.map(|pool| pool.working), "}");
        for selection in &mix.selections {
            working.write(selection);
        }
        working
    }

    fn product(&self, left: &Expression, operator: Operator, right: &Expression) -> Vec<Addend> {
        if self.is_the_number(right, 1) {
            return self.addends(left);
        }
        if operator == Operator::Multiply && self.is_the_number(left, 1) {
            return self.addends(right);
        }
        if self.is_the_number(left, 0) || self.is_the_number(right, 0) {
            return Vec::new();
        }

        let mut working = self.factor(left);
        working.write(operator);
        let is_itself_a_product = matches!(
            right.without_brackets(),
            Expression::Binary(_, Operator::Multiply | Operator::Divide, _)
        );
        if is_itself_a_product && right.has_dice() {
            working.append(bracketed(sum_of(self.addends(right))));
        } else {
            working.append(self.factor(right));
        }
        alone(working)
    }

    fn factor(&self, expression: &Expression) -> Working {
        let addends = self.addends(expression);
        if addends.len() > 1 { bracketed(sum_of(addends)) } else { sum_of(addends) }
    }

    /// Where it only keeps some dice within a limit, the limit is shown if it has mattered.
    fn pick(&self, end: End, choices: &[Expression]) -> Vec<Addend> {
        let (with_dice, limits): (Vec<&Expression>, Vec<&Expression>) =
            choices.iter().partition(|choice| choice.has_dice());
        let [limited] = with_dice[..] else {
            let opening = if end == End::Highest { "best of (" } else { "least of (" };
            let choices = choices.iter().map(|choice| sum_of(self.addends(choice)));
            return alone(listed(opening, choices, ")"));
        };

        let values = limits.iter().map(|limit| self.value_of(limit));
        let limit = values.fold(end.worst_pick(), |left, right| end.pick(left, right));
        let unlimited = self.value_of(limited);
        if limits.is_empty() || (self.shows_faces && end.pick(unlimited, limit) == unlimited) {
            return self.addends(limited);
        }
        let mut working = sum_of(self.addends(limited));
        let words = if end == End::Highest { "at least" } else { "at most" };
        working.write(format_args!(", {words} {}", Minus(limit)));
        alone(bracketed(working))
    }
}

fn alone(working: Working) -> Vec<Addend> {
    vec![Addend { is_subtracted: false, working }]
}

fn number(value: i64) -> Vec<Addend> {
    if value == 0 {
        return Vec::new();
    }
    vec![Addend { is_subtracted: value < 0, working: Working::of(value.unsigned_abs()) }]
}

fn joined(mut first: Vec<Addend>, second: Vec<Addend>) -> Vec<Addend> {
    first.extend(second);
    first
}

fn negated(mut addends: Vec<Addend>) -> Vec<Addend> {
    for addend in &mut addends {
        addend.is_subtracted = !addend.is_subtracted;
    }
    addends
}

fn sum_of(addends: Vec<Addend>) -> Working {
    if addends.is_empty() {
        return Working::of(0);
    }
    let mut sum = Working::default();
    for (index, Addend { is_subtracted, working }) in addends.into_iter().enumerate() {
        match (index, is_subtracted) {
            (0, false) => {}
            (0, true) => sum.write('−'),
            (_, false) => sum.write(Operator::Add),
            (_, true) => sum.write(Operator::Subtract),
        }
        sum.append(working);
    }
    sum
}

fn bracketed(inner: Working) -> Working {
    listed("(", [inner].into_iter(), ")")
}

fn listed(opening: &str, items: impl Iterator<Item = Working>, closing: &str) -> Working {
    let mut working = Working::of(opening);
    for (index, item) in items.enumerate() {
        if index > 0 {
            working.write(", ");
        }
        working.append(item);
    }
    working.write(closing);
    working
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `[two]` is 2, and any other name is 0. Every die shows 1.
    fn plain(formula: &str) -> String {
        let value_of = |name: &crate::text::Typed| {
            Ok((name.clone(), if name.as_str().contains("two") { 2 } else { 0 }))
        };
        let notation = Notation::parse_formula(formula, &value_of).unwrap();
        notation.roll(&mut Ones).unwrap()[0].plain_working().to_string()
    }

    #[test]
    fn arithmetic_is_done_and_what_adds_nothing_is_left_out() {
        for (formula, working) in [
            ("(two + 1)d6", "3d6 (1, 1, 1)"),
            ("(1d6) + none + (none)d8 + two", "1d6 (1) + two (2)"),
            ("1d6 - (1d4 - two * 3)", "1d6 (1) − 1d4 (1) + 6"),
            ("(1d6 + 1) * (two + 1)", "(1d6 (1) + 1) × (two (2) + 1)"),
            ("1d6 / (2 * 1d4)", "1d6 (1) ÷ (2 × 1d4 (1))"),
            ("(1d4)d6", "(1d4 (1))d6 (1)"),
            ("min(10, 1d6 + two)", "1d6 (1) + two (2)"),
            ("max(two, 1d6)", "(1d6 (1), at least 2)"),
            ("(none)d6", "0"),
        ] {
            assert_eq!(plain(formula), working, "{formula}");
        }
    }

    #[test]
    fn dice_that_are_not_thrown_have_no_faces() {
        assert_eq!(in_plain_notation("(2)d(8) + (0) + (-1)").unwrap(), "2d8 − 1");
    }
}
