//! The effects that cost a character Action Points: Stun, and succumbing to Heat.

use super::actions::ACTION_POINTS;
use super::first_roll::is_a_critical_failure;
use super::outcome::StrainOutcome;
use crate::rules::model::character::{Condition, Effect, EffectKind, Until};
use crate::rules::model::roll::{Roll, RuledOutcome};
use crate::rules::model::spec::vocabulary;
use crate::text::same_name;

vocabulary! {
    pub enum Setback {
        /// What succumbing to Heat leaves a character: open to opportunistic attacks.
        Reckless,
        Stun,
        /// Ends the turn of a character who is made Reckless for other than the usual time.
        Succumbed = "succumbed to Heat",
    }
}

/// Whether a roll makes its roller succumb to Heat, by the dice or by the GM's word.
pub fn succumbs_to_heat(roll: &Roll) -> bool {
    match &roll.ruled {
        Some(RuledOutcome(_, outcome)) => outcome.is(StrainOutcome::CriticalFailure),
        None => is_a_critical_failure(&roll.throw),
    }
}

/// How many of this turn's Action Points a character's effects take.
pub fn action_points_lost(condition: &Condition) -> u8 {
    condition.effects.iter().map(action_points_taken_by).fold(0, u8::saturating_add)
}

fn action_points_taken_by(effect: &Effect) -> u8 {
    match &effect.kind {
        // A Stun that lasts until the end of the next turn is waiting for that turn.
        EffectKind::Valued(name, points)
            if same_name(name.as_str(), Setback::Stun.into())
                && effect.until != Until::EndOfNextTurn =>
        {
            u8::try_from(*points).unwrap_or(ACTION_POINTS)
        }
        // The usual Reckless ends as a turn starts, so whoever has it in their turn has just
        // succumbed.
        EffectKind::Named(name)
            if name.is(Setback::Reckless) && effect.until == Until::NextTurn =>
        {
            ACTION_POINTS
        }
        EffectKind::Named(name) if name.is(Setback::Succumbed) => ACTION_POINTS,
        _ => 0,
    }
}
