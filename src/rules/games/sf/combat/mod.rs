//! Combat: two actions a turn, wounds, and distance with or without a map.
//!
//! An attack is one Skill Roll, which each of its targets opposes with an Avoidance Roll.
//! Places, reloads and stances are all part of a character's condition. So an action's plan
//! states them as changes, and they go through the ledger as wounds do.

mod actions;
mod activation;
mod attack;
mod avoidance;
mod charge;
mod impacts;
mod jump;
mod leap;
mod movement;
mod plan;
mod progress;
mod range;
mod run;
mod stance;
mod status;
pub mod weapon;
pub mod wounds;

use self::actions::CombatAction;
use self::avoidance::Avoidance;
use self::status::CombatStatus;
use self::weapon::SfReach;
use super::settings::EFFECTS;
use super::{order, passive, skill_roll};
use crate::rules::game::prelude::*;

pub struct SfCombat;

const ACTIONS_A_TURN: u8 = 2;

static MODE_SPEC: LazyLock<ModeSpec> = LazyLock::new(|| ModeSpec {
    timing: FixedOrSetting::Setting(EFFECTS),
    buttons: vec![
        CombatAction::Attack.term(),
        CombatAction::QuickAttack.term(),
        CombatAction::Move.term(),
        CombatAction::Charge.term(),
        Verb::PASS.term(),
    ],
    kinds_of_attack: vec![
        SfReach::Melee.term(),
        SfReach::Ranged.term(),
        CombatAction::QuickAttack.term(),
        CombatAction::Charge.term(),
    ],
    range_bands: range::names_of_the_increments(),
    metres_a_square: Some(range::METRES_A_SQUARE),
    ..ModeSpec::new(ModeId::Combat, Pace::Teams, ACTIONS_A_TURN, wounds::tracks())
});

/// The words of Combat that the manual explains.
pub fn glossary() -> Vec<Term> {
    let mut glossary = CombatAction::terms();
    glossary.extend(Avoidance::terms());
    glossary.extend([Verb::READY, Verb::STANCE, Verb::PASS, Verb::WAIVE].map(|verb| verb.term()));
    glossary.extend([CombatStatus::Prone.term(), CombatStatus::Unaware.term()]);
    glossary
}

/// The statuses of Combat that an ability can give.
pub fn statuses() -> Vec<Status> {
    vec![
        Status::harm(CombatStatus::Prone, Lasts::Until(Until::Removed)),
        Status::harm(CombatStatus::Unaware, Lasts::Until(Until::NextTurn)),
    ]
}

impl Mode for SfCombat {
    fn spec(&self) -> &ModeSpec {
        &MODE_SPEC
    }

    // Characters.

    fn enter(&self, sheet: &Sheet, _: &Settings) -> Condition {
        wounds::starting_condition(sheet)
    }

    fn holds_up(&self, actor: &Actor) -> bool {
        wounds::is_in_action(&actor.condition)
    }

    fn vigour(&self, actor: &Actor) -> i32 {
        wounds::worth_of_empty_boxes(actor)
    }

    fn harm(&self, actor: &Actor) -> Option<BTreeMap<Term, i32>> {
        Some(actor.condition.tracks.clone())
    }

    fn score(&self, actor: &Actor) -> Value {
        wounds::score(actor)
    }

    // Turns.

    fn order(
        &self,
        situation: &Situation,
        opening: &Opening,
        context: &mut Context,
    ) -> Result<TurnOrder> {
        order::decide(situation, opening, context)
    }

    // Actions.

    fn legal_actions(&self, situation: &Situation, id: ActorId) -> Vec<LegalAction> {
        actions::legal_actions(situation, id)
    }

    fn plan_action(&self, situation: &Situation, id: ActorId, action: &mut Action) -> Result {
        plan::fill(situation, id, action)
    }

    fn range(
        &self,
        situation: &Situation,
        id: ActorId,
        action: &Action,
        other: ActorId,
    ) -> Distance {
        attack::distance(situation, id, action, other)
    }

    fn action_request(&self, situation: &Situation, id: ActorId, action: &Action) -> RollRequest {
        let mut modifiers = actions::modifiers(situation, id, action);
        passive::add_to_action(&mut modifiers, situation, id, action);
        RollRequest::usual(modifiers)
    }

    /// An attack has no outcome until it is answered.
    fn grade_action(
        &self,
        situation: &Situation,
        declared: &DeclaredAction,
        _: &mut dyn Dice,
    ) -> Option<Grade> {
        if declared.action.nature == ActionNature::Contested {
            return None;
        }
        let total = declared.roll.as_ref()?.throw.total;
        Some(skill_roll::grade(total, declared.action.against, situation.settings))
    }

    fn impacts_at_once(&self, situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        let mut impacts = impacts::of_action(situation, declared);
        impacts.retain(|Impact(affected, _)| *affected == declared.actor);
        impacts
    }

    fn impacts_waiting(&self, situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        let mut impacts = impacts::of_action(situation, declared);
        impacts.retain(|Impact(affected, _)| *affected != declared.actor);
        impacts
    }

    // Defences.

    fn kinds_of(&self, situation: &Situation, attack: &DeclaredAction) -> Vec<Term> {
        vec![attack::reach(situation, attack).term()]
    }

    fn legal_defences(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Vec<LegalAction> {
        avoidance::legal_defences(&situation.cast[id], attack.actor)
    }

    fn default_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Action {
        avoidance::best_defence(&situation.cast[id], attack.actor)
    }

    fn defence_request(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &Action,
        attack: &DeclaredAction,
    ) -> RollRequest {
        let mut modifiers = avoidance::modifiers(&situation.cast[id], defence, attack.actor);
        passive::add_to_defence(&mut modifiers, situation, id, attack);
        RollRequest::usual(modifiers)
    }

    fn grade_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
        _: &mut dyn Dice,
    ) -> Option<Grade> {
        attack::grade(situation, attack, exchange)
    }

    fn impacts_of_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
    ) -> Vec<Impact> {
        impacts::of_exchange(situation, attack, exchange)
    }

    // Consequences.

    fn receive(&self, _: &Situation, _: ActorId, changes: Vec<Change>) -> Vec<Change> {
        changes.into_iter().flat_map(wounds::receive).collect()
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        wounds::land(actor, changes);
    }
}
