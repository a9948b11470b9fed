//! A file game's answers about its one kind of conflict.

use super::scope::Scope;
use super::subject::Subject;
use super::{FileGame, consequences, grade, legal, order, plan, request, tracks};
use crate::rules::game::prelude::*;

impl Mode for FileGame {
    fn spec(&self) -> &ModeSpec {
        &self.mode_spec
    }

    fn enter(&self, sheet: &Sheet, _: &Settings) -> Condition {
        tracks::starting(&self.ruleset, sheet)
    }

    fn holds_up(&self, actor: &Actor) -> bool {
        !tracks::is_out(Subject::of(&self.ruleset, actor))
    }

    fn vigour(&self, actor: &Actor) -> i32 {
        tracks::vigour(Subject::of(&self.ruleset, actor))
    }

    fn harm(&self, actor: &Actor) -> Option<BTreeMap<Term, i32>> {
        Some(tracks::harm(&self.ruleset, actor))
    }

    fn score(&self, actor: &Actor) -> Value {
        tracks::score(&self.ruleset, actor)
    }

    fn order(
        &self,
        situation: &Situation,
        opening: &Opening,
        context: &mut Context,
    ) -> Result<TurnOrder> {
        order::decide(&self.ruleset, situation, opening, context)
    }

    fn initiative_request(
        &self,
        situation: &Situation,
        id: ActorId,
        statistic: Option<&Term>,
    ) -> RollRequest {
        let scope = Scope::new(Subject::of(&self.ruleset, &situation.cast[id]));
        match statistic {
            Some(_) => request::usual(scope, statistic),
            None => request::for_roll(RollKind::Initiative, scope, None),
        }
    }

    fn actions_lost(&self, condition: &Condition) -> u8 {
        let skips_the_turn = self.ruleset.effects_on(condition).any(|effect| effect.skips_the_turn);
        if skips_the_turn { u8::MAX } else { 0 }
    }

    fn upkeep(&self, situation: &Situation, id: ActorId, context: &mut Context) -> Vec<Impact> {
        consequences::of_effects(&self.ruleset, situation, id, context)
    }

    fn legal_actions(&self, situation: &Situation, id: ActorId) -> Vec<LegalAction> {
        legal::actions(&self.ruleset, situation, id)
    }

    fn plan_action(&self, situation: &Situation, id: ActorId, action: &mut Action) -> Result {
        plan::fill(&self.ruleset, situation, id, action)
    }

    fn range(
        &self,
        situation: &Situation,
        id: ActorId,
        action: &Action,
        other: ActorId,
    ) -> Distance {
        match plan::require_reach(&self.ruleset, situation, id, action, other) {
            Ok(()) => Distance::Within,
            Err(_) => Distance::Beyond,
        }
    }

    /// Dice that cannot be read were refused as the action was planned.
    fn action_request(&self, situation: &Situation, id: ActorId, action: &Action) -> RollRequest {
        request::for_action(&self.ruleset, situation, id, action).unwrap_or_default()
    }

    fn grade_action(
        &self,
        situation: &Situation,
        declared: &DeclaredAction,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        grade::action(&self.ruleset, situation, declared, dice)
    }

    fn impacts_waiting(&self, situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        consequences::of_action(&self.ruleset, situation, declared)
    }

    fn legal_defences(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Vec<LegalAction> {
        legal::defences(Subject::of(&self.ruleset, &situation.cast[id]), attack)
    }

    fn default_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Action {
        let best = legal::best_defence(Subject::of(&self.ruleset, &situation.cast[id]), attack);
        best.unwrap_or(Action::plain(Verb::WAIVE))
    }

    fn defence_request(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &Action,
        attack: &DeclaredAction,
    ) -> RollRequest {
        request::for_defence(&self.ruleset, situation, id, defence, attack.actor)
            .unwrap_or_default()
    }

    fn grade_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        grade::exchange(&self.ruleset, situation, attack, exchange, dice)
    }

    /// They were worked out with its grade, since their amounts may have dice.
    fn impacts_of_exchange(
        &self,
        _: &Situation,
        _: &DeclaredAction,
        exchange: &Exchange,
    ) -> Vec<Impact> {
        exchange.grade.as_ref().map(|grade| grade.impacts.clone()).unwrap_or_default()
    }

    fn receive(&self, situation: &Situation, id: ActorId, changes: Vec<Change>) -> Vec<Change> {
        let subject = Subject::of(&self.ruleset, &situation.cast[id]);
        changes.into_iter().map(|change| tracks::receive(subject, change)).collect()
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        tracks::land(&self.ruleset, actor, changes);
    }
}
