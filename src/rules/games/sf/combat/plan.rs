//! An action's plan: what it will do, checked against the gear and the distances.
//!
//! The engine asks for a plan when an action is declared, against a copy of the conflict in which
//! the character's earlier actions have gone well. It asks again when the action's time comes.

use super::actions::CombatAction;
use super::status::{self, CombatStatus};
use super::{activation, attack, charge, jump, leap, movement, progress, stance};
use crate::rules::game::prelude::*;

pub fn fill(situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    let actor = &situation.cast[id];
    action.plan = Plan::default();

    if action.verb == Verb::IMPROVISE {
        return if action.improvised.is_some() {
            activation::plan(situation, id, action)
        } else {
            Ok(())
        };
    }
    // Stance is one of the engine's own verbs. The engine deals with Pass and Ready itself.
    let Some(verb) = action.verb.read::<CombatAction>() else { return stance::plan(actor, action) };
    match verb {
        CombatAction::Attack | CombatAction::QuickAttack => attack::plan(situation, id, action)?,
        CombatAction::Charge => charge::plan(situation, id, action)?,
        CombatAction::Move
        | CombatAction::Run
        | CombatAction::Walk
        | CombatAction::Crawl
        | CombatAction::Climb => movement::plan(situation, id, verb, action)?,
        CombatAction::Leap => leap::plan(situation, id, action)?,
        CombatAction::Jump => action.plan.branches = jump::branches(),
        CombatAction::Stand => {
            action.plan.before_the_roll =
                actor.condition.changes_to_lose_status(CombatStatus::Prone)
        }
        CombatAction::ActivateAbility => activation::plan(situation, id, action)?,
        CombatAction::Channel => progress::plan_channel(actor, action),
        CombatAction::Reload => progress::plan_reload(actor, action),
        CombatAction::Brace => {
            for &opponent in &action.targets {
                action.plan.before_the_roll.push(status::brace_against(situation, opponent));
            }
        }
        CombatAction::Wait | CombatAction::SkillRoll | CombatAction::Assist => {}
    }
    Ok(())
}
