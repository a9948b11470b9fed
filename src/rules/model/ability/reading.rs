//! What an ability's text comes to: its conditions, its costs, its clauses and its aim.

use super::{Clause, ClauseKind, Magnitude, Whom};
use crate::dice::Mods;
use crate::rules::model::character::Uses;
use crate::rules::model::requirement::Requirement;
use crate::rules::model::spec::Term;

/// An ability's text, once it has been read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AbilityReading {
    pub prerequisites: Vec<Requirement>,
    pub costs: Vec<AbilityCost>,
    pub uses: Option<Uses>,
    /// `None` where it does not say, and in a game that reads an ability's speed for itself.
    pub pace: Option<AbilityPace>,
    pub clauses: Vec<Clause>,
    /// The kind of attack, such as `ranged`.
    pub reach: Option<Term>,
    pub range: Option<i32>,
    /// The most targets that it can have.
    pub targets: Option<usize>,
    /// The statistic that it is rolled with.
    pub stat: Option<Term>,
    /// The modifiers of its own roll.
    pub mods: Mods,
    /// Its text says that its targets roll against it.
    pub is_resisted: bool,
    pub is_instant: bool,
    /// It is never declared.
    pub is_passive: bool,
}

/// What an ability takes of its user's turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AbilityPace {
    /// As much as an ordinary action of its game's.
    Usual,
    Actions(u8),
    /// Nothing, and it need not wait for their turn.
    AnyTime,
}

/// What an ability's user spends from one track.
#[derive(Clone, Debug, PartialEq)]
pub struct AbilityCost {
    pub amount: Magnitude,
    pub track: Term,
}

impl AbilityReading {
    /// Whether any clause harms its target.
    pub fn is_hostile(&self) -> bool {
        self.clauses.iter().any(Clause::is_hostile)
    }

    /// Whether nobody would want it used on themselves.
    pub fn is_only_for_opponents(&self) -> bool {
        let is_against_the_target = |clause: &Clause| {
            clause.is_hostile() || (clause.is_unread() && clause.whom == Some(Whom::Target))
        };
        let helps_the_target = |clause: &Clause| {
            let could_be_either = clause.is_unread() || clause.may_help_or_harm();
            clause.whom != Some(Whom::User) && !clause.is_hostile() && !could_be_either
        };
        self.is_resisted
            || (self.clauses.iter().any(is_against_the_target)
                && !self.clauses.iter().any(helps_the_target))
    }

    /// Whether its user must say whom it is for, since it could be meant for a friend or a foe.
    pub fn has_no_obvious_target(&self) -> bool {
        let is_for_the_target =
            |clause: &&Clause| clause.whom.is_none_or(|whom| whom == Whom::Target);
        let mut for_the_target = self.clauses.iter().filter(is_for_the_target);
        for_the_target.any(Clause::may_help_or_harm)
    }

    /// Whether all that it does falls on its user or their team.
    pub fn is_only_for_its_own_side(&self) -> bool {
        self.clauses.iter().all(|clause| matches!(clause.whom, Some(Whom::User | Whom::Team)))
    }

    /// Whether using it uses nothing up.
    pub fn is_free(&self) -> bool {
        self.costs.is_empty() && self.uses.is_none()
    }

    /// Whether its user chooses how much to spend.
    pub fn has_x(&self) -> bool {
        self.costs.iter().any(|cost| cost.amount.times_x != 0)
    }

    /// How much damage it blocks.
    pub fn block(&self, x: i32) -> i32 {
        let blocked = |clause: &Clause| match clause.kind {
            ClauseKind::Block(amount) => amount.at(x),
            _ => 0,
        };
        self.clauses.iter().map(blocked).sum()
    }

    /// The defence that its user must just have won with, as in `successful dodge`.
    pub fn follows_a_win(&self) -> Option<&Term> {
        self.prerequisites.iter().find_map(|requirement| match requirement {
            Requirement::Wins(defence) => Some(defence),
            _ => None,
        })
    }

    /// Whether it happens by itself as its conditions come true. Any other Instant ability needs a
    /// roll or a blow to add to.
    pub fn goes_off(&self) -> bool {
        if !self.is_instant || self.prerequisites.is_empty() {
            return false;
        }
        self.follows_a_win().is_some()
            || (!self.needs_a_status_of_its_target() && self.clauses.iter().any(stands_alone))
    }

    pub fn needs_a_status_of_its_target(&self) -> bool {
        self.prerequisites.iter().any(|requirement| {
            matches!(requirement, Requirement::Status { whom: Whom::Target, .. })
        })
    }
}

/// Whether a clause means anything without a roll, a blow or a target.
fn stands_alone(clause: &Clause) -> bool {
    match clause.kind {
        ClauseKind::ExtraDamage(_) | ClauseKind::Block(_) => false,
        ClauseKind::Shift(..) | ClauseKind::Mods(..) if clause.rounds.is_none() => false,
        _ => !clause.is_hostile(),
    }
}
