//! Combat: units take their turns one by one, and every attack is a clash.
//!
//! A turn has three actions, of which two may be rolled. Each is performed as it is declared,
//! unless it is *delayed* until a trigger, which the engine calls holding it.

mod actions;
mod attack;
mod block;
mod counter_attack;
mod default_defence;
mod defence;
mod impacts;
mod passive;
mod plan;
mod rolls;
mod surprise;

use self::actions::LconAction;
use self::defence::{ChosenBy, DefenceKind};
pub use self::passive::passive_modifiers_outside_the_turns;
pub use self::surprise::unaware_status;
use super::affliction::{self, Affliction};
use super::statistic::{ResourcePool, Statistic};
use super::{boon, clash, pools};
use crate::rules::game::prelude::*;

pub struct LconCombat;

const ACTIONS_A_TURN: u8 = 3;

static MODE_SPEC: LazyLock<ModeSpec> = LazyLock::new(|| ModeSpec {
    buttons: vec![
        LconAction::Attack.term(),
        LconAction::Dash.term(),
        Verb::STANCE.term(),
        Verb::ABILITY.term(),
        Verb::PASS.term(),
    ],
    kinds_of_attack: attack::all_kinds(),
    initiative_stat: Some(Statistic::Perception.term()),
    postponing_effect: Some(Affliction::Confused.term()),
    ..ModeSpec::new(ModeId::Combat, Pace::Individual, ACTIONS_A_TURN, ResourcePool::terms())
});

/// The name of every action and defence.
pub fn verbs() -> Vec<Term> {
    let built_in = [Verb::PASS, Verb::WAIVE, Verb::READY, Verb::ABILITY, Verb::STANCE];
    let mut verbs = [LconAction::terms(), DefenceKind::terms()].concat();
    verbs.extend(built_in.map(|verb| verb.term()));
    verbs
}

pub fn defences() -> Vec<Term> {
    DefenceKind::terms()
}

impl Mode for LconCombat {
    fn spec(&self) -> &ModeSpec {
        &MODE_SPEC
    }

    // Characters.

    fn enter(&self, sheet: &Sheet, _: &Settings) -> Condition {
        pools::starting_condition(sheet)
    }

    fn holds_up(&self, actor: &Actor) -> bool {
        pools::is_in_action(&actor.condition)
    }

    fn vigour(&self, actor: &Actor) -> i32 {
        actor.condition.track(ResourcePool::Stamina)
    }

    fn harm(&self, actor: &Actor) -> Option<BTreeMap<Term, i32>> {
        Some(pools::harm(actor))
    }

    fn implied(
        &self,
        situation: &Situation,
        id: ActorId,
        condition: &Condition,
    ) -> Vec<ImpliedEffect> {
        let mut implied = pools::implied(condition);
        implied.extend(boon::implied(situation, id, condition));
        implied
    }

    fn score(&self, actor: &Actor) -> Value {
        pools::score(actor)
    }

    // Turns.

    fn order(
        &self,
        situation: &Situation,
        opening: &Opening,
        context: &mut Context,
    ) -> Result<TurnOrder> {
        let impacts = surprise::impacts(&situation.cast, opening)?;
        Ok(TurnOrder { impacts, ..initiative(situation, opening, context)? })
    }

    fn actions_lost(&self, condition: &Condition) -> u8 {
        if affliction::is_exhausted_in_this_turn(condition) { 1 } else { 0 }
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
        rolls::request(situation, id, action)
    }

    /// A clash has no outcome until it is answered.
    fn grade_action(
        &self,
        situation: &Situation,
        declared: &DeclaredAction,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        if declared.action.nature == ActionNature::Contested {
            return None;
        }
        rolls::grade_check(situation, declared, dice)
    }

    fn impacts_at_once(&self, situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        impacts::of_action(situation, &declared.action)
    }

    // Defences.

    fn kinds_of(&self, situation: &Situation, attack: &DeclaredAction) -> Vec<Term> {
        attack::kinds_of(situation, attack)
    }

    fn legal_defences(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Vec<LegalAction> {
        defence::legal_defences(situation, id, attack)
    }

    fn plan_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &mut Action,
        attack: &DeclaredAction,
    ) -> Result {
        defence::plan(situation, id, defence, attack, ChosenBy::Defender)
    }

    fn forced_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Option<Action> {
        default_defence::forced(situation, id, attack)
    }

    fn default_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Action {
        default_defence::best(situation, id, attack)
    }

    /// Either side of a clash rolls in the same way.
    fn defence_request(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &Action,
        _: &DeclaredAction,
    ) -> RollRequest {
        rolls::request(situation, id, defence)
    }

    fn grade_exchange(
        &self,
        _: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        let active = &attack.roll.as_ref()?.throw;
        match &exchange.roll {
            Some(reactive) => Some(clash::grade(active, &reactive.throw, dice)),
            None => Some(clash::grade_unopposed(active)),
        }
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

    fn receive(&self, situation: &Situation, id: ActorId, changes: Vec<Change>) -> Vec<Change> {
        impacts::receive(situation, id, changes)
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        pools::land(actor, changes);
    }
}
