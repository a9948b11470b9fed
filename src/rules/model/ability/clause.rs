//! One thing that an ability does: what, to whom, and for how long.

use serde::{Deserialize, Serialize};

use super::{AmountFormula, Lasts, Magnitude, Status, StatusNature};
use crate::dice::Mods;
use crate::rules::model::character::AffectedRolls;
use crate::rules::model::spec::Term;
use crate::text::Typed;

/// One of an ability's effects, such as `Daze self, 2 rounds`.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub kind: ClauseKind,
    /// With one, the amount in `kind` is 1 or −1, and says only which way this goes.
    pub formula: Option<AmountFormula>,
    /// `None` where the text does not say.
    pub rounds: Option<Magnitude>,
    /// `None` where the text does not say.
    pub whom: Option<Whom>,
}

/// What a clause does.
#[derive(Clone, Debug, PartialEq)]
pub enum ClauseKind {
    /// So much damage of one kind.
    Deal(Magnitude, Term),
    /// Damage that is added to the attack that the ability goes with.
    ExtraDamage(Magnitude),
    /// Damage that waits for its bearer's next attack.
    DamageOnNextAttack(Magnitude),
    /// Damage that the ability stops, as a defence.
    Block(Magnitude),
    /// Heals a track, or drains it by an amount below 0. To heal a burden is to lower it.
    Heal(Magnitude, Term),
    /// A status, which may have a strength, and may hold against one opponent alone.
    Give {
        status: Status,
        strength: Option<Magnitude>,
        opponent: Option<Typed>,
    },
    /// Takes a status away.
    Cure(Term),
    /// Raises or lowers a statistic.
    Shift(Magnitude, Term),
    Mods(Mods, Coverage),
    /// Words that are left to the GM.
    Unread(Typed),
}

/// The rolls that some modifiers are for.
#[derive(Clone, Debug, PartialEq)]
pub enum Coverage {
    /// The game's [`UnsaidModifiers`](super::UnsaidModifiers) decides.
    Unsaid,
    NextAction,
    Rolls(AffectedRolls),
    /// The rolls that add this statistic.
    Statistic(Term),
}

/// Whom a clause falls on, or a condition is about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Whom {
    /// Whoever uses the ability.
    User,
    Target,
    /// The user's whole team.
    Team,
}

impl Clause {
    pub(super) fn unread(text: Typed, whom: Option<Whom>) -> Self {
        Self { kind: ClauseKind::Unread(text), formula: None, rounds: None, whom }
    }

    /// Whether it is bad for whoever it falls on.
    pub fn harms(&self) -> bool {
        match &self.kind {
            ClauseKind::Deal(..) | ClauseKind::ExtraDamage(_) => true,
            ClauseKind::Give { status, .. } => status.nature == StatusNature::Harmful,
            ClauseKind::Heal(amount, _) | ClauseKind::Shift(amount, _) => amount.is_negative(),
            ClauseKind::Mods(mods, _) => mods.advantage + mods.bonus < 0,
            ClauseKind::DamageOnNextAttack(_)
            | ClauseKind::Block(_)
            | ClauseKind::Cure(_)
            | ClauseKind::Unread(_) => false,
        }
    }

    /// Whether it gives a status of which the bot cannot tell who would want it.
    pub fn may_help_or_harm(&self) -> bool {
        matches!(&self.kind, ClauseKind::Give { status, .. } if status.nature == StatusNature::Unknown)
    }

    /// Whether it harms the ability's target.
    pub fn is_hostile(&self) -> bool {
        self.harms() && self.whom.is_none_or(|whom| whom == Whom::Target)
    }

    pub fn is_unread(&self) -> bool {
        matches!(self.kind, ClauseKind::Unread(_))
    }
}

impl ClauseKind {
    /// Whether it can last for a stated number of rounds.
    pub fn can_be_timed(&self) -> bool {
        match self {
            Self::Give { status, .. } => status.lasts != Lasts::Counted,
            Self::Shift(..) | Self::Mods(..) | Self::DamageOnNextAttack(_) => true,
            _ => false,
        }
    }
}
