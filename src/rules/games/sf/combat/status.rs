//! The named effects that Combat puts on a character.

use crate::rules::game::prelude::*;

vocabulary! {
    pub enum CombatStatus {
        Prone,
        /// They make no Avoidance Roll.
        Unaware,
        /// Against one opponent.
        Braced,
        /// It counts the turns of a Run.
        Running,
        OffensiveStance = "Offensive stance",
        DodgingStance = "Defensive stance (Dodge)",
        ParryingStance = "Defensive stance (Parry)",
        BlockingStance = "Defensive stance (Block)",
    }
}

/// A character stays Prone until they Stand.
pub fn become_prone() -> Change {
    Change::Gain(Effect::named(CombatStatus::Prone, Until::Removed))
}

pub fn brace_against(situation: &Situation, opponent: ActorId) -> Change {
    let name = CombatStatus::Braced.term();
    let braced = EffectKind::Against {
        status: name.clone(),
        opponent,
        opponent_name: situation.name_of(opponent),
    };
    Change::Gain(Effect::new(braced, name, Until::NextTurn))
}

pub fn is_braced_against(condition: &Condition, attacker: ActorId) -> bool {
    condition.effects.iter().any(|effect| match &effect.kind {
        EffectKind::Against { status: name, opponent, .. } => {
            name.is(CombatStatus::Braced) && *opponent == attacker
        }
        _ => false,
    })
}
