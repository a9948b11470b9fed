//! Moving, running, walking, crawling and climbing, with a map or without.

use super::range::{Band, FARTHEST, METRES_A_SQUARE};
use super::{Act, Status, range};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::SPEC;
use crate::rules::games::sf::outcome::Outcome;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::statistic::Characteristic;

/// A Run is at full speed on its third turn.
const FULL_STRIDE: i32 = 3;

/// Where a move leads.
#[derive(Default)]
pub struct Way {
    pub changes: Vec<Change>,
    pub told: Value,
    /// Whether it ends in difficult ground.
    pub bogged: bool,
}

pub fn impossible<T>(why: Said) -> Result<T> {
    Err(Refusal::because(why))
}

fn is_running(what: &What) -> Option<i32> {
    match what {
        What::Progress { task, done, .. } if task.is(Status::Running) => Some(*done),
        _ => None,
    }
}

/// How many turns running this one would be, up to full stride.
pub fn stride(actor: &Actor) -> i32 {
    let so_far = actor.condition.effects.iter().find_map(|effect| is_running(&effect.what));
    (so_far.unwrap_or(0) + 1).min(FULL_STRIDE)
}

/// In metres.
pub fn allowance(actor: &Actor, verb: Act) -> i32 {
    let halves = match verb {
        Act::Run => 3 + stride(actor),
        Act::Walk | Act::Crawl => 1,
        _ => 2,
    };
    SPEC.current(actor, Characteristic::Movement).max(0) * halves / 2
}

/// Carries a Run into the next turn, or ends it.
pub fn keep_running(actor: &Actor, goes_on: bool) -> Vec<Change> {
    let mut changes = actor.condition.shed(|what| is_running(what).is_some());
    let (task, done) = (Status::Running.term(), stride(actor));
    let what = What::Progress { task, item: None, done, needed: FULL_STRIDE };
    changes.extend(goes_on.then(|| {
        Change::Gain(Effect { what, ..Effect::named(Status::Running, Until::EndOfNextTurn) })
    }));
    changes
}

pub fn travel(now: &Situation, id: ActorId, verb: Act, action: &mut Action) -> Result {
    let actor = &now.cast[id];
    let way = action.heading.as_ref().map(|heading| way(now, id, verb, heading)).transpose()?;
    let plan = &mut action.plan;
    plan.cues.extend(way.is_some().then_some(Cue::Moves));
    let Way { changes, told, bogged } = way.unwrap_or_default();
    plan.told = told;
    if verb == Act::Climb {
        let branch = |outcome: &Outcome| {
            let is_made = outcome.degrees() > 0;
            let changes = if is_made { changes.clone() } else { Vec::new() };
            Branch { outcome: outcome.term(), changes, told: Said::Climb { is_made }.into() }
        };
        plan.branches = Outcome::VARIANTS.iter().map(branch).collect();
        return Ok(());
    }
    plan.sure = changes;
    if verb == Act::Run {
        plan.sure.extend(keep_running(actor, !bogged));
        if bogged {
            plan.told = Said::Bogged(plan.told.clone()).into();
        }
    }
    if verb == Act::Crawl && !actor.condition.has(Status::Prone) {
        plan.sure.push(Change::Gain(Effect::named(Status::Prone, Until::Removed)));
    }
    Ok(())
}

pub fn way(now: &Situation, id: ActorId, verb: Act, heading: &Heading) -> Result<Way> {
    let gait = match verb {
        Act::Run => Gait::Running,
        Act::Climb => Gait::Climbing,
        _ => Gait::Ordinary,
    };
    if matches!(heading.to, Destination::Toward(other) | Destination::Away(other) if other == id) {
        return Err(Refusal::Themselves);
    }
    let Some(mut ground) = now.ground(id, gait)? else { return by_bands(now, id, verb, heading) };
    let (start, allowance) = (ground.start.square, allowance(&now.cast[id], verb));
    let (mut stops, mut end) =
        stops_on_the_way(now, &ground, heading, allowance / METRES_A_SQUARE)?;
    // With no wall on the way, it is the way itself that is climbed.
    if verb == Act::Climb && at_a_walk(&ground, &stops) == ground.cost(start, &stops).ok() {
        ground.gait = Gait::Scaling;
        (stops, end) = stops_on_the_way(now, &ground, heading, allowance / METRES_A_SQUARE)?;
    }
    let metres = cost(&ground, &stops)? * METRES_A_SQUARE;
    if metres == 0 {
        return impossible(Said::GoesNowhere { verb: verb.term(), square: start });
    }
    require_free(&ground, end)?;
    if metres > allowance {
        let walked = at_a_walk(&ground, &stops)
            .filter(|_| verb == Act::Run)
            .map(|squares| squares * METRES_A_SQUARE);
        let advice = walked.filter(|&it| it <= allowance).map(|_| Said::StopsARun.into());
        return impossible(Said::TooFar {
            end: Some(end),
            metres,
            verb: verb.term(),
            allowance,
            advice,
        });
    }
    let changes = vec![Change::Place(Some(ground.start.at(end)))];
    let told = Said::Way { from: start, to: end, metres, allowance }.into();
    Ok(Way { changes, told, bogged: ground.is_difficult(end) })
}

fn at_a_walk(ground: &Ground, stops: &[Square]) -> Option<i32> {
    let (held, taken) = (ground.held.clone(), ground.taken.clone());
    let walking = Ground { gait: Gait::Ordinary, held, taken, ..*ground };
    walking.cost(ground.start.square, stops).ok()
}

/// In squares, from where the mover stands.
pub fn cost(ground: &Ground, stops: &[Square]) -> Result<i32> {
    match (price(ground, stops), at_a_walk(ground, stops)) {
        (Err(_), Some(_)) if ground.gait == Gait::Running => impossible(Said::StopsARun),
        (priced, _) => priced,
    }
}

pub fn by_bands(now: &Situation, id: ActorId, verb: Act, heading: &Heading) -> Result<Way> {
    let actor = &now.cast[id];
    let (other, direction) = match heading.to {
        Destination::Toward(other) if heading.via.is_empty() => (other, -1),
        Destination::Away(other) if heading.via.is_empty() => (other, 1),
        _ => return Err(Refusal::WhereWithoutAMap),
    };
    let bands = if verb == Act::Run { (3 + stride(actor)) / 2 } else { 1 };
    let (name, step) = (now.cast[other].name(), range::step(now, id, other));
    let next = (step + direction * bands).clamp(0, FARTHEST);
    if next == step {
        return impossible(Said::AlreadyAt {
            name: name.clone(),
            band: Band::of_step(step).term(),
        });
    }
    let (allowance, needed) = (allowance(actor, verb), Band::of_step(step.max(next)).metres());
    if allowance == 0 || (matches!(verb, Act::Walk | Act::Crawl) && allowance < needed) {
        return impossible(Said::BandTooDeep { verb: verb.term(), allowance, depth: needed });
    }
    let way =
        if direction < 0 { Phrase::Toward(name.clone()) } else { Phrase::AwayFrom(name.clone()) };
    let told = Said::ByBands { way, band: Band::of_step(next).term() }.into();
    Ok(Way { changes: range::reposition(now, id, other, next), told, bogged: false })
}
