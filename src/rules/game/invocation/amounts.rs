//! Puts a clause's formula into its change: at once if it has no dice, and otherwise to be thrown.

use super::Invocation;
use crate::rules::model::ability::Clause;
use crate::rules::model::character::{AmountToThrow, Change};
use crate::rules::model::spec::Term;

impl Invocation<'_> {
    /// `change` is the clause's own, so with a formula its amount is only a sign.
    pub fn with_its_formula(self, clause: &Clause, mut change: Change) -> Change {
        match change.amount_mut() {
            Some(amount) if clause.formula.is_some() => {
                let sign = std::mem::take(amount);
                self.add_the_formula(clause, sign, change)
            }
            _ => change,
        }
    }

    /// Adds a clause's formula to the amount of any change, or takes it off by a `sign` of −1.
    pub fn add_the_formula(self, clause: &Clause, sign: i32, change: Change) -> Change {
        let Some(formula) = &clause.formula else { return change };
        let mut clauses = self.reading.clauses.iter();
        let amount = AmountToThrow {
            user: self.user,
            ability: self.name.clone(),
            clause: clauses.position(|other| std::ptr::eq(other, clause)).unwrap_or(0),
            formula: formula.with_values(self.x, |name| self.statistic(name)),
            sign,
            is_secret: self.situation.has_secret_numbers(self.user),
        };
        if amount.formula.notation().is_ok_and(|notation| notation.has_dice()) {
            return Change::ToThrow { amount: Box::new(amount), change: Box::new(change) };
        }
        amount.added_to(change, amount.formula.highest_total())
    }

    /// One of its user's numbers, as it now stands.
    fn statistic(self, name: &Term) -> i32 {
        let user = &self.situation.cast[self.user];
        match user.condition.track_called(name) {
            Some((_, value)) => value,
            None => self.situation.rules.added_by(&user.sheet, &user.condition, name),
        }
    }
}
