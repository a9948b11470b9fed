//! Leaping across, and jumping up.

use super::movement::{Way, allowance, cost, impossible, keep_running};
use super::range::METRES_A_SQUARE;
use super::{Act, Status, movement};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::SPEC;
use crate::rules::games::sf::outcome::Outcome;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::statistic::Statistic;

vocabulary! {
    pub enum Approach { Moving = "as part of a Move", Running = "at a Run" }
}

/// A leap, and where the leaper ends up if they fall short, land, or land and go on.
#[derive(Default)]
struct Course {
    /// `None` when there is nothing to clear but as much as they can.
    width: Option<i32>,
    short: Vec<Change>,
    landed: Vec<Change>,
    onward: Option<Vec<Change>>,
    told: Value,
}

pub fn leap(now: &Situation, id: ActorId, action: &mut Action) -> Result {
    let actor = &now.cast[id];
    let is_running = action.aim.as_ref().and_then(Term::read) == Some(Approach::Running);
    let (verb, times) = if is_running { (Act::Run, 2) } else { (Act::Move, 1) };
    let free = (2 + SPEC.current(actor, Statistic::Agility)).max(0) * times;
    let gait = if is_running { Gait::Running } else { Gait::Ordinary };
    let course = match (now.ground(id, gait)?, &action.heading) {
        (Some(ground), Some(heading)) => on_the_map(&ground, heading, verb, actor)?,
        (_, None) => Course::default(),
        (None, Some(Heading { to: Destination::Metres(width), .. })) => {
            Course { width: Some(*width), told: Said::Over(*width).into(), ..Course::default() }
        }
        (None, Some(heading)) => {
            let Way { changes, told, .. } = movement::way(now, id, verb, heading)?;
            Course { width: Some(0), onward: Some(changes), told, ..Course::default() }
        }
    };
    let extra = course.width.map(|width| width - free);
    if let Some(width) = course.width.filter(|width| width - free > Outcome::GreatSuccess.degrees())
    {
        return impossible(Said::LeapTooWide { width, free });
    }
    let needs_a_roll = extra.is_none_or(|extra| extra > 0) || course.onward.is_some();
    (action.cost, action.nature) =
        (times as u8, if needs_a_roll { Nature::Rolled } else { Nature::Unrolled });
    (action.plan.told, action.plan.cues) = (course.told.clone(), vec![Cue::Moves]);
    if !needs_a_roll {
        action.plan.sure = [course.landed, keep_running(actor, false)].concat();
        return Ok(());
    }
    if extra == Some(Outcome::GreatSuccess.degrees()) {
        action.plan.told = Said::NeedsAGreatSuccess(course.told.clone()).into();
    }
    action.plan.sure = course.short.clone();
    let branch = |&outcome: &Outcome| {
        let (reach, falls) = (free + outcome.degrees(), outcome == Outcome::PartialSuccess);
        let goes_on = course.onward.as_ref().filter(|_| outcome.degrees() > 0 && !falls);
        let is_short = course.width.is_some_and(|width| width > reach);
        let (mut changes, told) = match goes_on {
            _ if is_short => (Vec::new(), Said::FallsShort(reach)),
            Some(onward) => (onward.clone(), Said::Lands { goes_on: true }),
            None if course.width.is_none() => (Vec::new(), Said::Clears(reach)),
            None => (course.landed.clone(), Said::Lands { goes_on: false }),
        };
        changes.extend(keep_running(actor, is_running && goes_on.is_some() && !is_short));
        changes.extend(falls.then(|| Change::Gain(Effect::named(Status::Prone, Until::Removed))));
        Branch {
            outcome: outcome.term(),
            changes,
            told: Said::Leapt { how: told.into(), falls }.into(),
        }
    };
    action.plan.branches = Outcome::VARIANTS.iter().map(branch).collect();
    Ok(())
}

/// `via` is the take-off square and then, for someone who goes on to `to`, the landing square.
fn on_the_map(ground: &Ground, heading: &Heading, verb: Act, actor: &Actor) -> Result<Course> {
    let (allowance, was_running) = (allowance(actor, verb), movement::stride(actor) > 1);
    let start = ground.start.square;
    let (take_off, landing, end) = match (heading.to, &heading.via[..]) {
        (Destination::Square(end), []) => (start, end, end),
        (Destination::Square(end), &[take_off]) => (take_off, end, end),
        (Destination::Square(end), &[take_off, landing]) => (take_off, landing, end),
        _ => return impossible(Said::LeapNeedsSquares),
    };
    if verb == Act::Run && take_off == start && !was_running {
        return impossible(Said::NoRunUp);
    }
    let run_up = cost(ground, &[take_off])?;
    if verb == Act::Run && take_off != start && ground.is_difficult(take_off) {
        return impossible(Said::RunUpStopped(take_off));
    }
    let flight = take_off.steps(ground.map.check(landing)?);
    let is_walled = |square| {
        ground.start.at(square).squares().any(|part| {
            ground.map.terrain(part) == Some(Terrain::Wall) || ground.held.contains(&part)
        })
    };
    if flight < 2 || take_off.line(landing).any(is_walled) || ground.entry(landing).is_none() {
        return impossible(Said::NoFlight { from: take_off, to: landing });
    }
    [take_off, landing, end].into_iter().try_for_each(|square| require_free(ground, square))?;
    let onward = ground
        .cost(landing, &[ground.map.check(end)?])
        .or_else(|_| impossible(Said::NoWayOn { from: landing, to: end }))?;
    let metres = (run_up + flight + onward) * METRES_A_SQUARE;
    if metres > allowance {
        return impossible(Said::TooFar {
            end: Some(end),
            metres,
            verb: verb.term(),
            allowance,
            advice: None,
        });
    }
    let width = (flight - 1) * METRES_A_SQUARE;
    let at = |square| vec![Change::Place(Some(ground.start.at(square)))];
    let told =
        Said::Leap { from: take_off, width, to: landing, onward: (end != landing).then_some(end) }
            .into();
    let onward = (end != landing).then(|| at(end));
    Ok(Course { width: Some(width), short: at(take_off), landed: at(landing), onward, told })
}

pub fn jump() -> Vec<Branch> {
    let branch = |&outcome: &Outcome| {
        let told = match outcome {
            Outcome::GreatSuccess => Said::JumpsHigh,
            Outcome::Success | Outcome::PartialSuccess => {
                Said::Jumps { barely: outcome != Outcome::Success }
            }
            Outcome::CompensatingFailure | Outcome::Failure => Said::JumpsLow,
        };
        Branch { outcome: outcome.term(), changes: Vec::new(), told: told.into() }
    };
    Outcome::VARIANTS.iter().map(branch).collect()
}
