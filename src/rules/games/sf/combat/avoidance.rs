//! Avoidance Rolls, with which a target opposes an attack.

use std::cmp::Reverse;

use super::stance::{self, DEFENSIVE_STANCE};
use super::status::{self, CombatStatus};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::skill_roll::{self, advantage, disadvantage};
use crate::rules::games::sf::statistic::{self, Statistic};

vocabulary! {
    pub enum Avoidance { Dodge, Parry, Block, Resist }
}

impl Avoidance {
    fn statistic(self) -> Statistic {
        match self {
            Self::Dodge | Self::Parry => Statistic::Agility,
            Self::Block => Statistic::Brawn,
            Self::Resist => Statistic::Toughness,
        }
    }

    fn as_an_action(self) -> Action {
        Action::rolled(self.term(), None)
    }
}

pub fn legal_defences(defender: &Actor, attacker: ActorId) -> Vec<LegalAction> {
    if defender.condition.has_plain_status(CombatStatus::Unaware) {
        return Vec::new();
    }

    let mut defences = Vec::new();
    for avoidance in Avoidance::VARIANTS {
        defences.push(LegalAction {
            nature: ActionNature::Rolled,
            note: Value::commas(&modifiers(defender, &avoidance.as_an_action(), attacker)),
            takes_a_stat: true,
            ..LegalAction::plain(avoidance.term())
        });
    }
    defences.push(LegalAction::plain(Verb::WAIVE));
    defences
}

/// The Avoidance Roll with the highest total on average, and the first of equals.
pub fn best_defence(defender: &Actor, attacker: ActorId) -> Action {
    let worth =
        |defence: &Action| skill_roll::average_worth(&modifiers(defender, defence, attacker));
    let defences = Avoidance::VARIANTS.iter().map(|avoidance| avoidance.as_an_action());
    let best = defences.min_by_key(|defence| Reverse(worth(defence)));
    best.unwrap_or(Avoidance::Dodge.as_an_action())
}

pub fn modifiers(defender: &Actor, defence: &Action, attacker: ActorId) -> Vec<Modifier> {
    let condition = &defender.condition;
    let avoidance = defence.verb.read().unwrap_or(Avoidance::Dodge);
    let statistic = defence.stat.clone().unwrap_or(avoidance.statistic().term());

    let mut modifiers = vec![statistic::modifier(defender, &statistic)];
    if condition.has_plain_status(CombatStatus::OffensiveStance) {
        modifiers.push(disadvantage(2, CombatStatus::OffensiveStance));
    }
    if stance::favours(condition, avoidance) {
        modifiers.push(advantage(1, DEFENSIVE_STANCE));
    }
    if status::is_braced_against(condition, attacker) {
        modifiers.push(advantage(1, CombatStatus::Braced));
    }
    if avoidance == Avoidance::Dodge && condition.has_plain_status(CombatStatus::Prone) {
        modifiers.push(disadvantage(1, CombatStatus::Prone));
    }
    modifiers
}
