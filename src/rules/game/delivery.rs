//! Turns the changes in a plan into impacts on the characters whom they reach.

use super::Situation;
use crate::rules::model::ability::AbilityPhrase;
use crate::rules::model::action::Plan;
use crate::rules::model::character::{ActorId, Change, Impact};
use crate::rules::model::spec::Term;
use crate::rules::model::state::{DeclaredAction, Exchange};

impl Situation<'_> {
    /// What some changes come to for one character, by their game's rules.
    pub fn deliver(&self, id: ActorId, changes: impl IntoIterator<Item = Change>) -> Vec<Impact> {
        let playable = changes.into_iter().map(|change| self.unread_if_unplayable(id, change));

        let mut delivered = Vec::new();
        for change in self.mode.receive(self, id, playable.collect()) {
            match change {
                Change::Heal(track, amount) => delivered.push(Change::Move(track, amount)),
                Change::Cure(status) => delivered.extend(self.cure(id, &status)),
                other => delivered.push(other),
            }
        }
        Impact::all_on(id, delivered)
    }

    /// An ability can name a track or a kind of harm that this kind of conflict does not have.
    fn unread_if_unplayable(&self, id: ActorId, change: Change) -> Change {
        let actor = &self.cast[id];
        let for_the_gm = match change {
            Change::Heal(track, amount) => match actor.condition.track_called(&track) {
                Some((their_track, _)) => return Change::Heal(their_track.clone(), amount),
                None => {
                    AbilityPhrase::Heals { amount: amount.abs().into(), track, is_lost: amount < 0 }
                }
            },
            Change::Damage(damage) if self.mode.harm(actor).is_none() => {
                AbilityPhrase::Deals { amount: damage.amount.into(), kind: damage.kind }
            }
            playable => return playable,
        };
        Change::Unread(for_the_gm.into())
    }

    /// The changes that take a status away, whether it is held or implied.
    fn cure(&self, id: ActorId, status: &Term) -> Vec<Change> {
        let condition = &self.cast[id].condition;
        let mut changes = condition.changes_to_lose_if(|what| what.name() == Some(status));
        let mut all_implied = self.mode.implied(self, id, condition).into_iter();
        if let Some(implied) =
            all_implied.find(|implied| implied.effect.kind.name() == Some(status))
        {
            changes.extend(implied.lifted_by);
        }
        changes
    }

    /// What an action that has worked gives its actor and their team: once, however many targets.
    pub fn deliver_the_rest(&self, plan: &Plan) -> Vec<Impact> {
        let mut impacts = Vec::new();
        for Impact(id, change) in &plan.for_own_side {
            impacts.extend(self.deliver(*id, [change.clone()]));
        }
        impacts
    }

    /// All that a plan gives, where nobody opposes it.
    pub fn deliver_all(&self, plan: &Plan, targets: &[ActorId]) -> Vec<Impact> {
        let mut impacts = Vec::new();
        for &target in targets {
            impacts.extend(self.deliver(target, plan.for_targets.clone()));
        }
        impacts.extend(self.deliver_the_rest(plan));
        impacts
    }

    /// All that a plan gives when one of its targets has failed to resist.
    pub fn deliver_on_a_win(&self, declared: &DeclaredAction, exchange: &Exchange) -> Vec<Impact> {
        let mut impacts = self.deliver(exchange.target, declared.action.plan.for_targets.clone());
        impacts.extend(self.deliver_the_rest_on_a_first_win(declared, exchange));
        impacts
    }

    /// What the actor and their team get from winning an exchange, which only the first win brings.
    pub fn deliver_the_rest_on_a_first_win(
        &self,
        declared: &DeclaredAction,
        exchange: &Exchange,
    ) -> Vec<Impact> {
        let is_another_win = |other: &Exchange| {
            let Some(grade) = &other.grade else { return false };
            other.target != exchange.target && !self.rules.spec.is_failure(&grade.outcome)
        };
        if declared.exchanges.iter().any(is_another_win) {
            return Vec::new();
        }
        self.deliver_the_rest(&declared.action.plan)
    }
}
