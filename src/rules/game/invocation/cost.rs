//! What using an ability costs, and whether its user can pay.

use super::Invocation;
use crate::rules::model::ability::{AbilityCost, AbilityPhrase};
use crate::rules::model::action::Spend;
use crate::rules::model::character::Change;
use crate::rules::model::fact::Value;

const MOST_X: u8 = 99;

impl Invocation<'_> {
    /// Whether its user can pay for it, on top of what is `spent` already.
    pub fn can_pay(self, spent: &[Change]) -> bool {
        let payment = self.payment();
        let all_spending: Vec<&Change> = spent.iter().chain(&payment).collect();
        let tracks = &self.situation.cast[self.user].condition.tracks;

        self.reading.costs.iter().all(|cost| {
            let Some(before) = tracks.get(&cost.track) else { return false };
            let left = before + Change::net_move(all_spending.iter().copied(), &cost.track);
            // Nobody pays a price that would put them out, and so stop what it pays for.
            left > 0 || (left == 0 && !self.is_put_out_by(&all_spending))
        })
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

    /// Its costs, as changes to its user.
    pub fn payment(self) -> Vec<Change> {
        let pay = |cost: &AbilityCost| {
            let amount = cost.amount.at(self.x).max(0);
            Change::Move(cost.track.clone(), -amount)
        };
        self.reading.costs.iter().map(pay).collect()
    }

    /// Its costs, to be told.
    pub fn costs_told(self) -> Value {
        Value::list(self.reading.costs.iter().map(|cost| AbilityPhrase::Amount {
            amount: cost.amount.at(self.x).into(),
            of: cost.track.clone(),
        }))
    }
}
