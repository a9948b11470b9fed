//! Which of a character's triggers something sets off.

use super::legal::nature;
use super::scope::Scope;
use super::subject::Subject;
use crate::game_file::ruleset::{ActionRule, Aim, Ruleset, TriggerRule};
use crate::rules::game::{Occurrence, Situation};
use crate::rules::model::action::Action;
use crate::rules::model::character::ActorId;
use crate::rules::model::formula::Quantity;
use crate::rules::model::map::Place;
use crate::rules::model::requirement::Circumstances;
use crate::rules::model::spec::Term;

pub fn set_off_by(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    occurrence: Occurrence,
) -> Vec<Action> {
    let with_nobody =
        |is_wanted: &dyn Fn(&TriggerRule) -> bool| of(ruleset, situation, id, None, is_wanted);
    match occurrence {
        Occurrence::TurnStarts => {
            with_nobody(&|trigger| matches!(trigger, TriggerRule::TurnStarts))
        }
        Occurrence::TurnEnds => with_nobody(&|trigger| matches!(trigger, TriggerRule::TurnEnds)),
        Occurrence::Rest(length) => {
            with_nobody(&|trigger| matches!(trigger, TriggerRule::Rest(rest) if *rest == length))
        }
        Occurrence::Changed { before } => {
            let actor = &situation.cast[id];
            let now = Subject::of(ruleset, actor);
            let before = Subject::new(ruleset, &actor.sheet, before);
            with_nobody(&|trigger| {
                let TriggerRule::Becomes(condition) = trigger else { return false };
                condition.requirement.holds(&now) == Ok(true)
                    && condition.requirement.holds(&before) != Ok(true)
            })
        }
        Occurrence::FoeMoves { foe, to } => {
            let is_for_leaving = |trigger: &TriggerRule| matches!(trigger, TriggerRule::FoeLeaves);
            let actions = of(ruleset, situation, id, Some(foe), is_for_leaving).into_iter();
            actions
                .filter_map(|action| {
                    with_the_weapon_that_is_left(ruleset, situation, id, action, to)
                })
                .collect()
        }
    }
}

/// A character's wanted triggers, as actions at the `other` who has set them off. With nobody else,
/// an effect's is at whoever gave it.
pub fn of(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    other: Option<ActorId>,
    is_wanted: impl Fn(&TriggerRule) -> bool,
) -> Vec<Action> {
    let actor = &situation.cast[id];
    if !situation.spec().has_triggers || actor.condition.is_dead() {
        return Vec::new();
    }
    let giver_of = |name: &Term| {
        let effect =
            actor.condition.effects.iter().find(|effect| effect.kind.name() == Some(name))?;
        situation.cast.id_of(effect.giving.as_ref()?.giver)
    };
    let mut actions = Vec::new();
    for rule in Subject::of(ruleset, actor).actions() {
        if rule.trigger.as_ref().is_some_and(&is_wanted) {
            let target = other.or_else(|| giver_of(rule.source.as_ref()?));
            actions.push(as_an_action(rule, target.unwrap_or(id)));
        }
    }
    actions
}

/// With nothing chosen for it, and at no cost in actions.
pub fn as_an_action(rule: &ActionRule, target: ActorId) -> Action {
    Action {
        source: rule.source.clone(),
        targets: if matches!(rule.aim, Aim::Own | Aim::Nobody) { Vec::new() } else { vec![target] },
        nature: nature(rule),
        cost: 0,
        ..Action::plain(rule.name.clone())
    }
}

/// The action, with the first weapon that can be used for it and whose range the foe is leaving.
fn with_the_weapon_that_is_left(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    action: Action,
    to: Place,
) -> Option<Action> {
    let subject = Subject::of(ruleset, &situation.cast[id]);
    let rule = subject.rule_of(&action)?;
    let distance_after = i64::from(situation.cast[id].condition.place?.distance(to));
    let mut weapons: Vec<Option<Term>> =
        subject.weapons().into_iter().map(|(name, _)| Some(name.clone())).collect();
    if !rule.uses_a_weapon || weapons.is_empty() {
        weapons = vec![None];
    }

    weapons.into_iter().map(|with| Action { with, ..action.clone() }).find(|action| {
        let scope =
            Scope::of_action(ruleset, situation, id, action).at(action.targets.first().copied());
        let range = scope.number_if_any(rule.range.as_ref()).unwrap_or(1);
        let is_within = scope.value(&Quantity::Distance).is_ok_and(|distance| distance <= range);
        is_within && distance_after > range && scope.meets(&rule.terms.needs) == Ok(true)
    })
}
