//! The Leap, over a gap or difficult terrain.
//!
//! A character leaps 2 + Agility metres without a roll, or twice that at a Run. To leap further,
//! or to keep moving afterwards, takes a Skill Roll. Each degree of success adds a metre, and on a
//! Partial Success the character falls over.

use super::actions::{CombatAction, DOUBLE_ACTION};
use super::range::METRES_A_SQUARE;
use super::{movement, run, status};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::SPEC;
use crate::rules::games::sf::outcome::SkillOutcome;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::statistic::Statistic;

vocabulary! {
    /// How a character comes up to a Leap. It is the action's aim.
    pub enum Approach { Moving = "as part of a Move", Running = "at a Run" }
}

impl Approach {
    /// The action that the Leap is a part of.
    fn verb(self) -> CombatAction {
        match self {
            Self::Moving => CombatAction::Move,
            Self::Running => CombatAction::Run,
        }
    }

    fn metres_without_a_roll(self, leaper: &Actor) -> i32 {
        let metres = (2 + SPEC.current_stat(leaper, Statistic::Agility)).max(0);
        match self {
            Self::Moving => metres,
            Self::Running => 2 * metres,
        }
    }
}

/// What there is to leap, and the changes that move the leaper along it.
#[derive(Default)]
struct LeapCourse {
    /// In metres. `None` when the character only leaps as far as they can.
    width: Option<i32>,
    to_the_take_off: Vec<Change>,
    to_the_landing: Vec<Change>,
    /// `None` unless the character means to keep moving.
    past_the_landing: Option<Vec<Change>>,
    told: Value,
}

pub fn plan(situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    let leaper = &situation.cast[id];
    let approach = action.aim.as_ref().and_then(Term::read).unwrap_or(Approach::Moving);
    let course = course(situation, id, approach, action.heading.as_ref())?;

    let without_a_roll = approach.metres_without_a_roll(leaper);
    let at_best = without_a_roll + SkillOutcome::GreatSuccess.degrees_of_success();
    if let Some(width) = course.width
        && width > at_best
    {
        return Err(Refusal::because(Said::LeapTooWide { width, without_a_roll }));
    }

    action.cost = if approach == Approach::Running { DOUBLE_ACTION } else { 1 };
    action.plan.told = course.told.clone();
    action.plan.cues = vec![Cue::Moves];

    let is_easy = course.width.is_some_and(|width| width <= without_a_roll);
    if is_easy && course.past_the_landing.is_none() {
        action.nature = ActionNature::Unrolled;
        action.plan.before_the_roll = course.to_the_landing;
        action.plan.before_the_roll.extend(run::stop(leaper));
        return Ok(());
    }

    action.nature = ActionNature::Rolled;
    action.plan.before_the_roll = course.to_the_take_off.clone();
    for &outcome in SkillOutcome::VARIANTS {
        action.plan.branches.push(branch(&course, leaper, approach, outcome));
    }
    if course.width == Some(at_best) {
        action.plan.told = Said::NeedsAGreatSuccess(course.told).into();
    }
    Ok(())
}

/// How a Leap that is rolled for ends, on one outcome.
fn branch(
    course: &LeapCourse,
    leaper: &Actor,
    approach: Approach,
    outcome: SkillOutcome,
) -> Branch {
    let metres = approach.metres_without_a_roll(leaper) + outcome.degrees_of_success();
    let falls_short = course.width.is_some_and(|width| width > metres);
    let falls_over = outcome == SkillOutcome::PartialSuccess;
    let can_keep_moving = outcome.is_a_success() && !falls_short && !falls_over;

    let (mut changes, landing) = match &course.past_the_landing {
        Some(onward) if can_keep_moving => (onward.clone(), Said::Lands { goes_on: true }),
        _ if falls_short => (Vec::new(), Said::FallsShort(metres)),
        _ if course.width.is_none() => (Vec::new(), Said::Clears(metres)),
        _ => (course.to_the_landing.clone(), Said::Lands { goes_on: false }),
    };

    let keeps_moving = can_keep_moving && course.past_the_landing.is_some();
    if keeps_moving && approach == Approach::Running {
        changes.extend(run::carry_on(leaper));
    } else {
        changes.extend(run::stop(leaper));
    }
    if falls_over {
        changes.push(status::become_prone());
    }

    let told = Said::Leapt { landing: landing.into(), falls_over };
    Branch { outcome: outcome.term(), changes, told: told.into() }
}

fn course(
    situation: &Situation,
    id: ActorId,
    approach: Approach,
    heading: Option<&Heading>,
) -> Result<LeapCourse> {
    let ground = situation.ground(id, movement::gait(approach.verb()))?;
    let Some(heading) = heading else { return Ok(LeapCourse::default()) };
    if let Some(ground) = ground {
        return course_on_the_map(&ground, heading, approach, &situation.cast[id]);
    }

    if let Destination::Metres(width) = heading.to {
        let told = Said::Over(width).into();
        return Ok(LeapCourse { width: Some(width), told, ..LeapCourse::default() });
    }

    // A Leap toward someone or away from them has no width, so the roll is only to keep moving.
    let journey = movement::journey(situation, id, approach.verb(), heading)?;
    Ok(LeapCourse {
        width: Some(0),
        past_the_landing: Some(journey.changes),
        told: journey.told,
        ..LeapCourse::default()
    })
}

/// `via` is the take-off square and then, for someone who goes on to `to`, the landing square.
fn course_on_the_map(
    ground: &Ground,
    heading: &Heading,
    approach: Approach,
    leaper: &Actor,
) -> Result<LeapCourse> {
    let (take_off, landing, end) = match (heading.to, &heading.via[..]) {
        (Destination::Square(end), []) => (ground.start.square, end, end),
        (Destination::Square(end), &[take_off]) => (take_off, end, end),
        (Destination::Square(end), &[take_off, landing]) => (take_off, landing, end),
        _ => return Err(Refusal::because(Said::LeapNeedsSquares)),
    };

    let run_up = cost_of_the_run_up(ground, take_off, approach, leaper)?;
    let flight = cost_of_the_flight(ground, take_off, landing)?;
    for square in [take_off, landing, end] {
        require_free(ground, square)?;
    }
    let Ok(onward) = ground.cost_via(landing, &[ground.map.check(end)?]) else {
        return Err(Refusal::because(Said::NoWayOn { from: landing, to: end }));
    };

    let metres = (run_up + flight + onward) * METRES_A_SQUARE;
    let allowance = movement::allowance(leaper, approach.verb());
    if metres > allowance {
        let verb = approach.verb().term();
        let too_far = Said::TooFar { end: Some(end), metres, verb, allowance, advice: None };
        return Err(Refusal::because(too_far));
    }

    // The landing square is no part of the gap.
    let width = (flight - 1) * METRES_A_SQUARE;
    let goes_on_to = if end == landing { None } else { Some(end) };
    Ok(LeapCourse {
        width: Some(width),
        to_the_take_off: vec![movement::move_to(ground, take_off)],
        to_the_landing: vec![movement::move_to(ground, landing)],
        past_the_landing: goes_on_to.map(|end| vec![movement::move_to(ground, end)]),
        told: Said::Leap { from: take_off, width, to: landing, onward: goes_on_to }.into(),
    })
}

/// In squares. A Leap at a Run needs a run-up, in this turn or the last.
fn cost_of_the_run_up(
    ground: &Ground,
    take_off: Square,
    approach: Approach,
    leaper: &Actor,
) -> Result<i32> {
    let is_running = approach == Approach::Running;
    let has_a_run_up = take_off != ground.start.square;
    if is_running && !has_a_run_up && !run::is_under_way(leaper) {
        return Err(Refusal::because(Said::NoRunUp));
    }

    let squares = movement::cost(ground, &[take_off])?;
    if is_running && has_a_run_up && ground.is_difficult(take_off) {
        return Err(Refusal::because(Said::RunUpStopped(take_off)));
    }
    Ok(squares)
}

/// In squares. The flight must pass over one, meet no wall or opponent, and end on firm ground.
fn cost_of_the_flight(ground: &Ground, take_off: Square, landing: Square) -> Result<i32> {
    let squares = take_off.distance(ground.map.check(landing)?);
    let is_obstructed = take_off.line(landing).any(|square| meets_an_obstacle(ground, square));
    if squares < 2 || is_obstructed || ground.cost_to_enter(landing).is_none() {
        return Err(Refusal::because(Said::NoFlight { from: take_off, to: landing }));
    }
    Ok(squares)
}

/// Whether any part of a leaper who is over this square is in a wall or an opponent.
fn meets_an_obstacle(ground: &Ground, square: Square) -> bool {
    let mut covered = ground.start.at(square).squares();
    covered.any(|part| {
        ground.map.terrain(part) == Some(Terrain::Wall) || ground.blocked.contains(&part)
    })
}
