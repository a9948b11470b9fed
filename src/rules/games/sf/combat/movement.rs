//! Moving, running, walking, crawling and climbing, with a map or without.

use super::actions::CombatAction;
use super::range::{self, Band, METRES_A_SQUARE, MOST_INCREMENTS};
use super::run;
use super::status::{self, CombatStatus};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::SPEC;
use crate::rules::games::sf::outcome::SkillOutcome;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::statistic::Characteristic;

/// A move that has been checked, and where it leads.
#[derive(Default)]
pub struct Journey {
    pub changes: Vec<Change>,
    pub told: Value,
    ends_in_difficult_terrain: bool,
}

/// Plans a Move, Run, Walk, Crawl or Climb. The last two need not lead anywhere.
pub fn plan(situation: &Situation, id: ActorId, verb: CombatAction, action: &mut Action) -> Result {
    let actor = &situation.cast[id];
    let journey = match &action.heading {
        Some(heading) => journey(situation, id, verb, heading)?,
        None => Journey::default(),
    };

    let plan = &mut action.plan;
    plan.told = journey.told;
    if action.heading.is_some() {
        plan.cues.push(Cue::Moves);
    }
    if verb == CombatAction::Climb {
        plan.branches = branches_of_a_climb(&journey.changes);
        return Ok(());
    }

    plan.before_the_roll = journey.changes;
    match verb {
        CombatAction::Run if journey.ends_in_difficult_terrain => {
            plan.before_the_roll.extend(run::stop(actor));
            plan.told = Said::Bogged(plan.told.clone()).into();
        }
        CombatAction::Run => plan.before_the_roll.extend(run::carry_on(actor)),
        CombatAction::Crawl if !actor.condition.has_plain_status(CombatStatus::Prone) => {
            plan.before_the_roll.push(status::become_prone());
        }
        _ => {}
    }
    Ok(())
}

/// A climber moves only if their Skill Roll succeeds.
fn branches_of_a_climb(changes_if_made: &[Change]) -> Vec<Branch> {
    let mut branches = Vec::new();
    for outcome in SkillOutcome::VARIANTS {
        let is_made = outcome.is_a_success();
        branches.push(Branch {
            outcome: outcome.term(),
            changes: if is_made { changes_if_made.to_vec() } else { Vec::new() },
            told: Said::Climb { is_made }.into(),
        });
    }
    branches
}

/// How many metres a character can cover with this action.
pub fn allowance(actor: &Actor, verb: CombatAction) -> i32 {
    let movement = SPEC.current_stat(actor, Characteristic::Movement).max(0);
    match verb {
        CombatAction::Run => movement * run::speed_in_halves(actor) / 2,
        CombatAction::Walk | CombatAction::Crawl => movement / 2,
        _ => movement,
    }
}

pub fn gait(verb: CombatAction) -> Gait {
    match verb {
        CombatAction::Run => Gait::Running,
        CombatAction::Climb => Gait::Climbing,
        _ => Gait::Ordinary,
    }
}

pub fn journey(
    situation: &Situation,
    id: ActorId,
    verb: CombatAction,
    heading: &Heading,
) -> Result<Journey> {
    if heading.to == Destination::Toward(id) || heading.to == Destination::Away(id) {
        return Err(Refusal::Themselves);
    }
    match situation.ground(id, gait(verb))? {
        Some(ground) => journey_on_the_map(situation, id, verb, heading, ground),
        None => journey_by_bands(situation, id, verb, heading),
    }
}

fn journey_on_the_map(
    situation: &Situation,
    id: ActorId,
    verb: CombatAction,
    heading: &Heading,
    mut ground: Ground,
) -> Result<Journey> {
    let start = ground.start.square;
    let allowance = allowance(&situation.cast[id], verb);
    let squares_allowed = allowance / METRES_A_SQUARE;

    // With no wall on the way, it is the way itself that is climbed, as on a slope or a rope.
    if verb == CombatAction::Climb {
        let (stops, _) = stops_on_the_way(situation, &ground, heading, squares_allowed)?;
        if cost_at_a_walk(&ground, &stops) == ground.cost_via(start, &stops).ok() {
            ground.gait = Gait::AllDifficult;
        }
    }

    let (stops, end) = stops_on_the_way(situation, &ground, heading, squares_allowed)?;
    let metres = cost(&ground, &stops)? * METRES_A_SQUARE;
    if metres == 0 {
        return Err(Refusal::because(Said::GoesNowhere { verb: verb.term(), square: start }));
    }
    require_free(&ground, end)?;
    if metres > allowance {
        let is_only_for_running = verb == CombatAction::Run
            && cost_at_a_walk(&ground, &stops).is_some_and(|squares| squares <= squares_allowed);
        let advice = if is_only_for_running { Some(Said::StopsARun.into()) } else { None };
        let too_far = Said::TooFar { end: Some(end), metres, verb: verb.term(), allowance, advice };
        return Err(Refusal::because(too_far));
    }

    Ok(Journey {
        changes: vec![move_to(&ground, end)],
        told: Said::Way { from: start, to: end, metres, allowance }.into(),
        ends_in_difficult_terrain: ground.is_difficult(end),
    })
}

pub fn move_to(ground: &Ground, square: Square) -> Change {
    Change::Place(Some(ground.start.at(square)))
}

/// In squares, from where the mover stands. A runner is told if only their Run bars the way.
pub fn cost(ground: &Ground, stops: &[Square]) -> Result<i32> {
    let cost = route_cost(ground, stops);
    if cost.is_err() && ground.gait == Gait::Running && cost_at_a_walk(ground, stops).is_some() {
        return Err(Refusal::because(Said::StopsARun));
    }
    cost
}

/// What the same way would cost someone who neither runs nor climbs, if they could take it.
fn cost_at_a_walk(ground: &Ground, stops: &[Square]) -> Option<i32> {
    let walking = Ground {
        gait: Gait::Ordinary,
        blocked: ground.blocked.clone(),
        occupied: ground.occupied.clone(),
        ..*ground
    };
    walking.cost_via(ground.start.square, stops).ok()
}

/// Without a map, a move goes toward someone or away from them: by one increment, or for a Run,
/// by one for each whole Movement that it covers.
pub fn journey_by_bands(
    situation: &Situation,
    id: ActorId,
    verb: CombatAction,
    heading: &Heading,
) -> Result<Journey> {
    let actor = &situation.cast[id];
    let (Destination::Toward(landmark) | Destination::Away(landmark)) = heading.to else {
        return Err(Refusal::WhereWithoutAMap);
    };
    if !heading.via.is_empty() {
        return Err(Refusal::WhereWithoutAMap);
    }
    let is_toward = heading.to == Destination::Toward(landmark);
    let name = situation.name_of(landmark);

    let increments = if verb == CombatAction::Run { run::speed_in_halves(actor) / 2 } else { 1 };
    let gap = range::increments_between(situation, id, landmark);
    let new_gap = if is_toward { gap - increments } else { gap + increments };
    let new_gap = new_gap.clamp(0, MOST_INCREMENTS);
    let band = Band::of_increments(new_gap).term();
    if new_gap == gap {
        return Err(Refusal::because(Said::AlreadyAt { name, band }));
    }
    require_speed_to_cross(Band::of_increments(gap.max(new_gap)), actor, verb)?;

    let way = if is_toward { Phrase::Toward(name) } else { Phrase::AwayFrom(name) };
    Ok(Journey {
        changes: range::reposition(situation, id, landmark, new_gap),
        told: Said::ByBands { way, band }.into(),
        ends_in_difficult_terrain: false,
    })
}

/// A Walk or a Crawl must cover the band's whole depth. For any other move, any Movement will do.
fn require_speed_to_cross(band: Band, actor: &Actor, verb: CombatAction) -> Result {
    let allowance = allowance(actor, verb);
    let depth = band.metres();
    let is_slow = matches!(verb, CombatAction::Walk | CombatAction::Crawl);
    if allowance == 0 || (is_slow && allowance < depth) {
        return Err(Refusal::because(Said::BandTooDeep { verb: verb.term(), allowance, depth }));
    }
    Ok(())
}
