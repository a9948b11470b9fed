//! What using an ability costs, and whether its user can pay.

use super::Invocation;
use crate::rules::model::ability::{AbilityCost, AbilityPhrase};
use crate::rules::model::action::Spend;
use crate::rules::model::character::{Change, Period};
use crate::rules::model::fact::{Remark, Value};

const MOST_X: u8 = 99;

impl Invocation<'_> {
    /// Whether its user can pay for it, on top of what is `spent` already.
    pub fn can_pay(self, spent: &[Change]) -> bool {
        self.why_unaffordable(spent).is_none()
    }

    pub fn why_unaffordable(self, spent: &[Change]) -> Option<Remark> {
        let user = &self.situation.cast[self.user];
        if self.reading.uses.is_some_and(|uses| uses.left(self.name, &user.condition) < 1) {
            return Some(AbilityPhrase::NoUsesLeft.into());
        }
        let payment = match self.payment_of_costs() {
            Ok(payment) => payment,
            Err(why) => return Some(why),
        };

        let all_spending: Vec<&Change> = spent.iter().chain(&payment).collect();
        let is_overdrawn = |change: &Change| {
            let Change::Move(track, _) = change else { return false };
            let Some(before) = user.condition.tracks.get(track) else { return true };
            before + Change::net_move(all_spending.iter().copied(), track) < 0
        };
        // Nobody pays a price that would put them out, and so stop what it pays for.
        let is_too_dear = !payment.is_empty()
            && (payment.iter().any(is_overdrawn) || self.is_put_out_by(&all_spending));
        if !is_too_dear {
            return None;
        }
        let score = self.situation.score(self.user);
        Some(AbilityPhrase::CannotPay { price: self.costs_told(), score }.into())
    }

    fn is_put_out_by(self, spending: &[&Change]) -> bool {
        let mode = self.situation.mode;
        let before = &self.situation.cast[self.user];
        let mut after = before.clone();
        mode.land(&mut after, spending);
        mode.holds_up(before) && !mode.holds_up(&after)
    }

    /// The largest x that its user can pay for.
    pub fn most_x(self) -> u8 {
        let affordable = (1..=MOST_X).take_while(|&x| self.with_x(Some(x)).can_pay(&[]));
        affordable.last().unwrap_or(0)
    }

    /// What the option `spend` means to an action that uses it.
    pub fn spend(self) -> Spend {
        if self.reading.has_x() { Spend::X(self.most_x()) } else { Spend::Optional }
    }

    /// Its costs and one of its uses, as changes to a user who can pay.
    pub fn payment(self) -> Vec<Change> {
        let mut changes = self.payment_of_costs().unwrap_or_default();
        if let Some(uses) = self.reading.uses
            && self.would_come_back(uses.period)
        {
            changes.extend(uses.spend(1, self.name, &self.situation.cast[self.user].condition));
        }
        changes
    }

    fn payment_of_costs(self) -> Result<Vec<Change>, Remark> {
        let user = &self.situation.cast[self.user];
        let mut changes = Vec::new();
        for AbilityCost { amount, track } in &self.reading.costs {
            let amount = amount.at(self.x).max(0);
            changes.extend(self.situation.mode.payment(user, track, amount, &changes)?);
        }
        Ok(changes)
    }

    /// A use is not counted against a turn or a conflict where there is none.
    fn would_come_back(self, period: Period) -> bool {
        match period {
            Period::Rest(_) => true,
            _ if self.situation.is_between_fights() => false,
            Period::Conflict => true,
            Period::Turn | Period::Round => self.situation.has_turns(),
        }
    }

    /// Its costs, to be told.
    pub fn costs_told(self) -> Value {
        Value::list(self.reading.costs.iter().map(|cost| AbilityPhrase::Amount {
            amount: cost.amount.at(self.x).into(),
            of: cost.track.clone(),
        }))
    }
}
