//! A file game's answers about its one kind of conflict.

use super::scope::Scope;
use super::subject::Subject;
use super::{
    FileGame, abilities, choices, damage, defences, judging, legal, order, plan, request, targets,
    throw, tracks, triggers, unrolled,
};
use crate::dice::HighestFaces;
use crate::rules::game::prelude::*;

impl Mode for FileGame {
    fn spec(&self) -> &ModeSpec {
        &self.mode_spec
    }

    fn enter(&self, sheet: &Sheet, _: &Settings) -> Condition {
        tracks::starting(&self.ruleset, sheet)
    }

    fn holds_up(&self, actor: &Actor) -> bool {
        !tracks::is_out(&Subject::of(&self.ruleset, actor))
    }

    fn vigour(&self, actor: &Actor) -> i32 {
        tracks::vigour(&Subject::of(&self.ruleset, actor))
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
            Some(_) => request::usual(&scope, statistic),
            None => request::for_roll(RollKind::Initiative, &scope),
        }
    }

    fn actions_lost(&self, condition: &Condition) -> u8 {
        let blank = Sheet::default();
        let skips_the_turn = Subject::new(&self.ruleset, &blank, condition)
            .features()
            .any(|effect| effect.skips_the_turn);
        if skips_the_turn { u8::MAX } else { 0 }
    }

    fn upkeep(&self, situation: &Situation, id: ActorId, context: &mut Context) -> Vec<Impact> {
        unrolled::of_upkeep(&self.ruleset, situation, id, context)
    }

    fn legal_actions(&self, situation: &Situation, id: ActorId) -> Vec<LegalAction> {
        legal::actions(&self.ruleset, situation, id)
    }

    fn plan_action(&self, situation: &Situation, id: ActorId, action: &mut Action) -> Result {
        if action.verb.is_an_ability() {
            return abilities::plan(&self.ruleset, situation, id, action);
        }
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
        judging::action(&self.ruleset, situation, declared, dice)
    }

    fn payment(
        &self,
        actor: &Actor,
        track: &Term,
        amount: i32,
        earlier: &[Change],
    ) -> Result<Vec<Change>, Remark> {
        abilities::payment(&self.ruleset, &self.spec, actor, track, amount, earlier)
    }

    fn impacts_waiting(&self, situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        if declared.action.verb.is_an_ability() {
            return abilities::impacts(situation, declared);
        }
        unrolled::of_action(&self.ruleset, situation, declared)
    }

    fn legal_defences(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Vec<LegalAction> {
        defences::legal(&self.ruleset, situation, id, attack)
    }

    fn plan_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &mut Action,
        attack: &DeclaredAction,
    ) -> Result {
        plan::fill_a_defence(&self.ruleset, situation, id, defence, attack)
    }

    fn impacts_before_defence(&self, id: ActorId, defence: &Action) -> Vec<Impact> {
        Impact::all_on(id, defence.plan.before_the_roll.clone())
    }

    fn forced_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Option<Action> {
        defences::automatic_defence(&self.ruleset, situation, id, attack)
    }

    fn default_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Action {
        let best = defences::best_defence(&self.ruleset, situation, id, attack);
        best.unwrap_or(Action::plain(Verb::WAIVE))
    }

    fn defence_request(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &Action,
        attack: &DeclaredAction,
    ) -> RollRequest {
        request::for_defence(&self.ruleset, situation, id, defence, attack).unwrap_or_default()
    }

    fn grade_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        judging::exchange(&self.ruleset, situation, attack, exchange, dice)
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

    fn impacts_of_roll(&self, roller: ActorId, roll: &Roll) -> Vec<Impact> {
        let mut used_up = judging::effects_for_one_roll(&self.ruleset, roll);
        used_up.retain(|effect| !effect.mods.is_empty());
        Impact::all_on(roller, used_up.into_iter().map(|effect| Change::Cure(effect.name.clone())))
    }

    fn takes_damage(&self, actor: &Actor) -> bool {
        !self.ruleset.damage.steps.is_empty()
            || tracks::vital_track(&Subject::of(&self.ruleset, actor)).is_some()
    }

    fn receive(&self, situation: &Situation, id: ActorId, changes: Vec<Change>) -> Vec<Change> {
        damage::receive(&self.ruleset, situation, id, changes)
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        let moved = tracks::after_landing(&Subject::of(&self.ruleset, actor), changes);
        actor.condition.tracks.extend(moved);
    }

    fn set_off_by(
        &self,
        situation: &Situation,
        id: ActorId,
        occurrence: Occurrence,
    ) -> Vec<Action> {
        triggers::set_off_by(&self.ruleset, situation, id, occurrence)
    }

    fn refills(&self, actor: &Actor, period: Period) -> Vec<Change> {
        tracks::refills(&Subject::of(&self.ruleset, actor), period)
    }

    fn offers(
        &self,
        situation: &Situation,
        declared: &DeclaredAction,
        exchange: Option<&Exchange>,
    ) -> Vec<Offer> {
        choices::after_the_roll(&self.ruleset, situation, declared, exchange)
    }

    fn possible_offers(&self, actor: &Actor) -> Vec<Term> {
        choices::possible_offers(&Subject::of(&self.ruleset, actor))
    }

    fn has_something_left(&self, situation: &Situation, id: ActorId) -> bool {
        legal::has_something_left(&self.ruleset, situation, id)
    }

    fn unseen_targets(&self, situation: &Situation, id: ActorId, action: &Action) -> Vec<ActorId> {
        targets::unseen_targets(&self.ruleset, situation, id, action)
    }

    /// The first of those whose dice can come to the most.
    fn best_leader(
        &self,
        situation: &Situation,
        group: &[ActorId],
        verb: &Verb,
    ) -> Option<ActorId> {
        let best_throw = |&id: &ActorId| {
            let action = Action { targets: vec![id], ..Action::plain(verb.clone()) };
            let request = self.action_request(situation, id, &action);
            throw::throw(&self.ruleset, &request, &mut HighestFaces).total
        };
        group.iter().copied().rev().max_by_key(best_throw)
    }

    fn verdict(&self, situation: &Situation, round_is_over: bool) -> Option<Verdict> {
        if self.ruleset.turns.is_ended_by_the_gm {
            return defeat_of_the_players(situation);
        }
        // An obstacle takes no turn, and so would otherwise never win.
        let nobody_can_act = teams_in_action(situation).is_empty();
        let by_an_obstacle = defeat_of_the_players(situation)
            .filter(|verdict| nobody_can_act && verdict.result != Ending::Undecided);
        last_side_standing(situation, round_is_over).or(by_an_obstacle)
    }

    fn stakes(&self, situation: &Situation) -> Value {
        if self.ruleset.turns.is_ended_by_the_gm {
            return Phrase::UntilTheGmEndsIt.into();
        }
        Phrase::LastSideWins {
            rounds: situation.goal.rounds_to_lead(),
            others: elimination_stakes(situation),
        }
        .into()
    }
}
