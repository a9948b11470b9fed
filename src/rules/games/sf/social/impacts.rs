//! What each outcome does in a Social Conflict.

use super::SocialStatus;
use super::actions::{SocialAction, SocialAim};
use super::tracks::SocialTrack;
use crate::rules::game::prelude::*;
use crate::rules::games::sf::outcome::SkillOutcome;

/// What an action does to anyone, whatever its targets answer.
pub fn of_action(situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
    if declared.action.improvised.is_some() {
        return situation.deliver_all(&declared.action.plan, &declared.action.targets);
    }
    let Some(outcome) = SkillOutcome::of(declared.grade.as_ref()) else { return Vec::new() };
    if declared.action.verb.is(SocialAction::Offensive) {
        return on_the_attacker(declared.actor, outcome).into_iter().collect();
    }

    let mut impacts = Vec::new();
    if outcome.is_a_success() {
        for &ally in &declared.action.targets {
            if let Some(aim) = SocialAim::of(&declared.action)
                && let Some(benefit) = benefit_of_a_manoeuvre(aim, outcome.degrees_of_success())
            {
                impacts.push(Impact(ally, benefit));
            }
            impacts.extend(of_an_ability(situation, &declared.action, ally));
        }
    }
    impacts.extend(outcome.carry_over(declared.actor));
    impacts
}

/// What an Offensive Action does to its own actor: once, however many its targets.
fn on_the_attacker(attacker: ActorId, outcome: SkillOutcome) -> Option<Impact> {
    match outcome {
        // The book's "Hoist by your own petard".
        SkillOutcome::PartialSuccess | SkillOutcome::Failure => {
            Some(SocialTrack::Decorum.change_by(-1, attacker))
        }
        _ => outcome.carry_over(attacker),
    }
}

fn benefit_of_a_manoeuvre(aim: SocialAim, degrees: i32) -> Option<Change> {
    let source = SocialAction::Manoeuvre.term();
    match aim {
        SocialAim::AdvantageOnNextAction => {
            Some(Change::Gain(Effect::on_next_action(degrees, source)))
        }
        SocialAim::AdvantageOnDefences => {
            let advantage = EffectKind::Mods(Mods::advantage(degrees), AffectedRolls::Defences);
            Some(Change::Gain(Effect::new(advantage, source, Until::NextTurn)))
        }
        SocialAim::RestoreDecorum => Some(Change::Restore(SocialTrack::Decorum.term(), degrees)),
        SocialAim::Withdraw => {
            let withdrawn = EffectKind::Named(SocialStatus::Withdrawn.term());
            Some(Change::Gain(Effect::new(withdrawn, source, Until::NextTurn)))
        }
        SocialAim::Recover
        | SocialAim::RaiseStanding
        | SocialAim::LowerStanding
        | SocialAim::LowerDecorum => None,
    }
}

/// What passes between the actor of an Offensive Action and one of its targets.
pub fn of_exchange(
    situation: &Situation,
    attack: &DeclaredAction,
    exchange: &Exchange,
) -> Vec<Impact> {
    let Some(outcome) = SkillOutcome::of(attack.grade.as_ref()) else { return Vec::new() };
    let defence = GradedDefence::of(exchange);

    let mut degrees = outcome.degrees_of_success();
    if defence.is_some_and(GradedDefence::recovers) {
        degrees -= 1;
    }

    let mut impacts = Vec::new();
    if degrees > 0 {
        if let Some(aim) = SocialAim::of(&attack.action) {
            impacts.extend(of_a_hostile_aim(aim, degrees, attack.actor, exchange.target));
        }
        impacts.extend(of_an_ability(situation, &attack.action, exchange.target));
    }
    if let Some(defence) = defence {
        impacts.extend(defence.impacts(exchange.target, attack.actor));
    }
    impacts
}

/// A Defensive Action that has been rolled.
#[derive(Clone, Copy)]
struct GradedDefence {
    aim: SocialAim,
    outcome: SkillOutcome,
}

impl GradedDefence {
    fn of(exchange: &Exchange) -> Option<Self> {
        let aim = SocialAim::of(exchange.defence()?)?;
        let outcome = SkillOutcome::of(exchange.grade.as_ref())?;
        Some(Self { aim, outcome })
    }

    fn recovers(self) -> bool {
        self.aim == SocialAim::Recover && self.outcome.is_a_success()
    }

    /// Any success gives the aim by 1. A Great Success adds a point of Decorum.
    fn impacts(self, defender: ActorId, attacker: ActorId) -> Vec<Impact> {
        let mut impacts = Vec::new();
        if self.outcome.is_a_success() {
            impacts.extend(of_a_hostile_aim(self.aim, 1, defender, attacker));
        }
        if self.outcome == SkillOutcome::GreatSuccess {
            impacts.push(SocialTrack::Decorum.change_by(1, defender));
        }
        impacts.extend(self.outcome.carry_over(defender));
        impacts
    }
}

/// The three aims that Offensive and Defensive Actions share.
fn of_a_hostile_aim(
    aim: SocialAim,
    amount: i32,
    roller: ActorId,
    opponent: ActorId,
) -> Option<Impact> {
    match aim {
        SocialAim::RaiseStanding => Some(SocialTrack::Standing.change_by(amount, roller)),
        SocialAim::LowerStanding => Some(SocialTrack::Standing.change_by(-amount, opponent)),
        SocialAim::LowerDecorum => Some(SocialTrack::Decorum.change_by(-amount, opponent)),
        SocialAim::Recover
        | SocialAim::AdvantageOnNextAction
        | SocialAim::AdvantageOnDefences
        | SocialAim::RestoreDecorum
        | SocialAim::Withdraw => None,
    }
}

/// What an action's ability does as it takes hold on one target, if its aim is an ability.
/// What it gives its user or their team comes once, with the first target.
fn of_an_ability(situation: &Situation, action: &Action, target: ActorId) -> Vec<Impact> {
    if action.targets.first() == Some(&target) {
        situation.deliver_all(&action.plan, &[target])
    } else {
        situation.deliver(target, action.plan.for_targets.clone())
    }
}
