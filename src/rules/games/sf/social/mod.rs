//! Social Conflicts, which are won with words: by Standing, or by the opponents' loss of Decorum.
//!
//! Each character has one action a turn, an Offensive Action or a Manoeuvre, and names an aim for
//! it. Each target of an Offensive Action answers with a Defensive Action, which has an aim too.
//! The two rolls are graded apart, so both can succeed.

mod actions;
mod impacts;
mod repetition;
mod tracks;
mod victory;

use self::actions::SocialAction;
pub use self::actions::SocialAim;
pub use self::tracks::SocialTrack;
use super::settings::EFFECTS;
use super::{order, passive, skill_roll};
use crate::rules::game::prelude::*;

pub struct SocialConflict;

vocabulary! {
    enum SocialStatus { Withdrawn }
}

const ACTIONS_A_TURN: u8 = 1;

static MODE_SPEC: LazyLock<ModeSpec> = LazyLock::new(|| ModeSpec {
    timing: FixedOrSetting::Setting(EFFECTS),
    buttons: vec![
        SocialAction::Offensive.term(),
        SocialAction::Manoeuvre.term(),
        Verb::PASS.term(),
    ],
    kinds_of_attack: SocialAction::Offensive.aims(),
    statuses: SocialStatus::terms(),
    is_scored: true,
    escalates_to: Some(ModeId::Combat),
    ..ModeSpec::new(ModeId::Social, Pace::Teams, ACTIONS_A_TURN, SocialTrack::terms())
});

/// The words of a Social Conflict that the manual explains.
pub fn glossary() -> Vec<Term> {
    [SocialAction::terms(), SocialTrack::terms(), SocialStatus::terms()].concat()
}

/// The statuses of a Social Conflict that an ability can give.
pub fn statuses() -> Vec<Status> {
    vec![Status::help(SocialStatus::Withdrawn, Lasts::Until(Until::NextTurn))]
}

impl Mode for SocialConflict {
    fn spec(&self) -> &ModeSpec {
        &MODE_SPEC
    }

    // Characters.

    fn enter(&self, sheet: &Sheet, settings: &Settings) -> Condition {
        tracks::starting_condition(sheet, settings)
    }

    fn holds_up(&self, actor: &Actor) -> bool {
        actor.condition.track(SocialTrack::Decorum) > 0
    }

    fn vigour(&self, actor: &Actor) -> i32 {
        actor.condition.track(SocialTrack::Decorum)
    }

    fn score(&self, actor: &Actor) -> Value {
        tracks::score(actor)
    }

    fn team_score(&self, situation: &Situation, team: TeamId) -> Option<Value> {
        Some(tracks::team_score(&situation.cast, team))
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
        actions::plan(situation, id, action)
    }

    fn remark_on_declaration(
        &self,
        situation: &Situation,
        id: ActorId,
        action: &Action,
    ) -> Option<Remark> {
        actions::warnings(situation, id, action)
    }

    fn action_request(&self, situation: &Situation, id: ActorId, action: &Action) -> RollRequest {
        let mut modifiers = actions::modifiers(situation, id, action, AffectedRolls::Actions);
        passive::add_to_action(&mut modifiers, situation, id, action);
        RollRequest::usual(modifiers)
    }

    fn grade_action(
        &self,
        situation: &Situation,
        declared: &DeclaredAction,
        _: &mut dyn Dice,
    ) -> Option<Grade> {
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

    fn legal_defences(
        &self,
        situation: &Situation,
        id: ActorId,
        _: &DeclaredAction,
    ) -> Vec<LegalAction> {
        actions::legal_defences(situation, id)
    }

    fn default_defence(&self, situation: &Situation, id: ActorId, _: &DeclaredAction) -> Action {
        actions::best_defence(situation, id)
    }

    fn defence_request(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &Action,
        attack: &DeclaredAction,
    ) -> RollRequest {
        let mut modifiers = actions::modifiers(situation, id, defence, AffectedRolls::Defences);
        passive::add_to_defence(&mut modifiers, situation, id, attack);
        RollRequest::usual(modifiers)
    }

    /// The outcome is the defence's, which faces the attack or the difficulty, whichever is higher.
    fn grade_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
        _: &mut dyn Dice,
    ) -> Option<Grade> {
        let attack_total = attack.roll.as_ref()?.throw.total;
        let defence_total = exchange.roll.as_ref()?.throw.total;
        let against = attack_total.max(skill_roll::difficulty(situation.settings));
        Some(skill_roll::grade(defence_total, Some(against), situation.settings))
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
        changes.into_iter().map(tracks::receive).collect()
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        tracks::land(actor, changes);
    }

    fn price_of_a_fall(&self, situation: &Situation, fallen: ActorId) -> Option<PriceOfAFall> {
        Some(tracks::price_of_losing_all_decorum(situation, fallen))
    }

    // Winning.

    fn verdict(&self, situation: &Situation, round_is_over: bool) -> Option<Verdict> {
        victory::verdict(situation, round_is_over)
    }

    fn stakes(&self, situation: &Situation) -> Value {
        victory::stakes(situation)
    }
}
