//! Whom an action is for: its targets, whoever its area catches, and its helpers.

use super::legal::nature;
use super::places;
use super::plan::{FURTHEST, as_squares, failure};
use super::said::Said;
use super::scope::{Scope, Setting};
use super::terms::{Bar, require_its_condition};
use crate::game_file::ruleset::{ActionRule, Aim, Area, Ruleset, Shape, Together};
use crate::rules::game::Situation;
use crate::rules::model::action::{Action, ActionNature, Destination, Heading, Verb};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::map::{Place, Square};

pub fn settle_its_targets(
    rule: &ActionRule,
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    action: &mut Action,
) -> Result {
    let is_an_ally = |other: &ActorId| situation.cast.are_allies(id, *other);
    // On a map, to name a target is to aim at their square.
    if rule.area.is_some() && situation.map.is_some() && action.heading.is_none() {
        action.heading = action
            .targets
            .first()
            .map(|&first| Heading { to: Destination::Toward(first), via: Vec::new() });
    }

    if let (Some(area), Some(heading)) = (&rule.area, &action.heading) {
        let (square, caught) =
            in_the_area(area, heading, rule, &Scope::of_action(ruleset, situation, id, action))?;
        action.targets =
            caught.into_iter().filter(|&other| !is_unseen_by(situation, id, other)).collect();
        action.plan.told =
            Said::AimedAt { square, is_its_centre: area.shape == Shape::Burst }.into();
    } else if rule.together == Some(Together::Best) && rule.aim != Aim::Ally {
        action
            .helpers
            .extend(action.targets.extract_if(.., |other| is_an_ally(other) && *other != id));
        if let Some(&unable) = action.helpers.iter().find(|&&helper| !situation.is_able(helper)) {
            return Err(Refusal::OutOfAction(situation.name_of(unable)));
        }
        require_fit_helpers(rule, ruleset, situation, action)?;
    }
    action.plan.helpers_roll = rule.together == Some(Together::Best) && !action.helpers.is_empty();

    if rule.aim == Aim::Any {
        if action.targets == [id] && rule.area.is_none() {
            action.targets.clear();
        }
        let is_opposed = !rule.defences.is_empty()
            && (rule.area.is_some() || action.targets.iter().any(|other| !is_an_ally(other)));
        action.nature = if is_opposed { ActionNature::Contested } else { nature(rule) };
    }
    Ok(())
}

/// Each must be able to do it themselves, without what its leader has chosen.
fn require_fit_helpers(
    rule: &ActionRule,
    ruleset: &Ruleset,
    situation: &Situation,
    action: &Action,
) -> Result {
    let theirs = Action { choices: Vec::new(), ..action.clone() };
    for &helper in &action.helpers {
        let scope = Scope::of(ruleset, situation, helper)
            .doing(Some(rule), &theirs)
            .at(action.targets.first().copied());
        require_its_condition(&rule.terms, &scope).map_err(|Bar(why)| Refusal::Barred {
            name: situation.name_of(helper),
            verb: rule.name.clone().into(),
            why: why.into(),
        })?;
    }
    Ok(())
}

pub fn unseen_targets(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    action: &Action,
) -> Vec<ActorId> {
    let scope = Scope::of_action(ruleset, situation, id, action);
    let (Some(rule), Some(heading)) = (scope.rule, &action.heading) else { return Vec::new() };
    let Some(area) = &rule.area else { return Vec::new() };

    let Ok((_, mut caught)) = in_the_area(area, heading, rule, &scope) else { return Vec::new() };
    caught.retain(|&other| is_unseen_by(situation, id, other));
    caught
}

fn is_unseen_by(situation: &Situation, id: ActorId, other: ActorId) -> bool {
    situation.is_undetected(other) && !situation.cast.are_allies(id, other)
}

/// The square at which it is aimed, and whoever it catches.
fn in_the_area(
    area: &Area,
    heading: &Heading,
    rule: &ActionRule,
    scope: &Scope,
) -> Result<(Square, Vec<ActorId>)> {
    let Some(Setting { situation, own, .. }) = scope.setting else { return Err(Refusal::NoMap) };
    let square = match heading.to {
        Destination::Square(square) => square,
        Destination::Toward(other) => situation.place_of(other)?.ok_or(Refusal::NoMap)?.square,
        Destination::Away(_) | Destination::Metres(_) => return Err(Refusal::WhereOnTheMap),
    };
    let verb = Verb::from(rule.name.clone());
    let maker = situation.place_of(own)?.ok_or(Refusal::NoMap)?;
    let centre = Place { square, size: 1 };
    let range = scope.number_if_any(rule.range.as_ref()).map_or(FURTHEST, as_squares);
    let is_in_sight = situation
        .map
        .as_ref()
        .is_some_and(|map| map.check(square).is_err() || map.in_sight(maker, centre));
    if area.shape == Shape::Burst && (maker.distance(centre) > range || !is_in_sight) {
        return Err(Refusal::because(Said::CannotReach { square, range }));
    }

    let size = scope.number_from(&area.size).map_err(|why| failure(&verb, why))?;
    let mut caught = places::caught(situation, own, area.shape, as_squares(size), square)?;
    if rule.aim == Aim::Ally {
        caught.retain(|&other| situation.cast.are_allies(own, other));
    }
    // To refuse an empty square would tell whether anyone hides there.
    if caught.is_empty() && rule.aim == Aim::Ally {
        return Err(Refusal::because(Said::CatchesNobody(square)));
    }
    Ok((square, caught))
}
