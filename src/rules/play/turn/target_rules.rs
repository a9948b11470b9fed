//! Choosing a target by a rule: `nearest`, `weakest`, `random` or `spread`.
//!
//! The rule ranks the candidates. Those who are within reach come before all others, and then
//! those who can be reached in this turn.

use super::declarations::{priced_actions, read_action};
use super::inputs::find_means;
use crate::rules::game::{Context, Invocation, Situation};
use crate::rules::model::action::{Action, ActionInput, LegalAction, TargetRule};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::roll::RollPurpose;
use crate::rules::model::state::{DeclaredAction, Stage};
use crate::rules::play::orders::fallback::choose_fallback;

/// How many of the nearest are tried for closing in. Each takes a search of the map.
const MOST_TRIED: usize = 4;

/// `input` with its target chosen, if it names a rule. For a mere trial there is no `context`, and
/// no die is thrown.
pub fn with_target_chosen(
    situation: &Situation,
    id: ActorId,
    input: &ActionInput,
    context: Option<&mut Context>,
) -> Result<ActionInput> {
    let Some(rule) = input.pending_target_rule(&situation.cast) else { return Ok(input.clone()) };
    let legal_actions = priced_actions(situation, id);
    let legal = LegalAction::find(&legal_actions, input.action.as_ref())?;
    let aimed_at = |target: ActorId| ActionInput {
        target: None,
        targets: situation.cast.identities(&[target]),
        pick: Some(rule),
        ..input.clone()
    };

    let mut ranked = candidates(situation, id, legal, input);
    ranked.sort_by_key(|&other| (rank(situation, id, other, rule), distance(situation, id, other)));
    let most_wanted = if rule == TargetRule::Random { ranked.len() } else { 1 };
    let shortlist = shortlist(situation, id, ranked, most_wanted, aimed_at);

    let mut index = 0;
    if let Some(context) = context
        && rule == TargetRule::Random
        && shortlist.len() > 1
    {
        let occasion = situation.occasion(id, RollPurpose::Order);
        let face = context.throw(occasion, |dice| dice.roll(shortlist.len() as u32));
        index = face as usize - 1;
    }
    match shortlist.get(index) {
        Some(&target) => Ok(aimed_at(target)),
        None => Err(Refusal::NoTargets(legal.verb.clone())),
    }
}

/// Those whom the action could be meant for. What can be done to anyone is for one's own side.
fn candidates(
    situation: &Situation,
    id: ActorId,
    legal: &LegalAction,
    input: &ActionInput,
) -> Vec<ActorId> {
    let possible = legal.targets.clone().unwrap_or_else(|| situation.opponents(id));
    let is_for_allies =
        possible.default == Some(id) && !uses_a_hostile_ability(situation, id, legal, input);
    let could_be_meant = |other: ActorId| {
        let is_an_ally = situation.cast.are_allies(id, other);
        if is_for_allies { is_an_ally } else { !is_an_ally && situation.stands(other) }
    };
    possible
        .allowed()
        .filter(|&other| !situation.cast[other].is_an_object && could_be_meant(other))
        .collect()
}

fn uses_a_hostile_ability(
    situation: &Situation,
    id: ActorId,
    legal: &LegalAction,
    input: &ActionInput,
) -> bool {
    let named = input.with.as_ref().and_then(|with| find_means(legal, with).ok());
    let usual = legal.with_choices.first().map(|means| means.name.clone());
    let action = Action { with: named.or(usual), ..Action::plain(legal.verb.clone()) };
    let ability = Invocation::of(situation, id, &action);
    ability.is_some_and(|ability| ability.reading.is_only_for_opponents())
}

/// The best of those who are within reach, or else of those who can be reached, or else everyone.
fn shortlist(
    situation: &Situation,
    id: ActorId,
    ranked: Vec<ActorId>,
    most_wanted: usize,
    aimed_at: impl Fn(ActorId) -> ActionInput,
) -> Vec<ActorId> {
    let is_within_reach = |other: &ActorId| {
        matches!(read_action(situation, id, &aimed_at(*other)), Ok(_) | Err(Refusal::Missing(_)))
    };
    let within_reach: Vec<ActorId> =
        ranked.iter().copied().filter(is_within_reach).take(most_wanted).collect();
    if !within_reach.is_empty() {
        return within_reach;
    }

    let mut nearest = ranked.clone();
    nearest.sort_by_key(|&other| distance(situation, id, other));
    nearest.truncate(MOST_TRIED);
    let can_be_reached = |other: &ActorId| {
        nearest.contains(other) && can_close_in_and_attack(situation, id, &aimed_at(*other))
    };
    let reachable: Vec<ActorId> =
        ranked.iter().copied().filter(can_be_reached).take(most_wanted).collect();
    if reachable.is_empty() { ranked } else { reachable }
}

/// Plays the rest of the turn on a copy, as a fallback order would.
fn can_close_in_and_attack(situation: &Situation, id: ActorId, attack: &ActionInput) -> bool {
    let orders = [attack.unattended()];
    let mut trial = situation.trial();
    while let Some(next) = choose_fallback(&trial, id, &orders)
        && let Ok(action) = read_action(&trial, id, &next)
        && action.cost > 0
    {
        if action.nature.is_rolled_against_a_target() {
            return true;
        }
        for change in &action.plan.before_the_roll {
            trial.cast[id].condition.apply(change);
        }
        let declared = DeclaredAction::new(trial.turn.ticket, id, action);
        trial.turn.actions.push(DeclaredAction { stage: Stage::Done, ..declared });
    }
    false
}

/// The lowest is the best. Distance breaks a tie.
fn rank(situation: &Situation, id: ActorId, other: ActorId, rule: TargetRule) -> i32 {
    let target = &situation.cast[other];
    match rule {
        TargetRule::Nearest | TargetRule::Random => 0,
        // Of an NPC whose numbers are hidden, players know only whether it is hurt.
        TargetRule::Weakest
            if situation.has_secret_numbers(other) && !situation.cast[id].sheet.npc =>
        {
            if situation.mode.is_hurt(target) { i32::MIN } else { i32::MAX }
        }
        TargetRule::Weakest => situation.mode.vigour(target),
        // Whoever has never been attacked, and then whoever was attacked the longest ago.
        TargetRule::Spread => {
            match situation.attacked.iter().position(|&attacked| attacked == other) {
                Some(index) => index as i32,
                None => -1,
            }
        }
    }
}

/// In squares on a map, or else in range bands.
pub fn distance(situation: &Situation, id: ActorId, other: ActorId) -> i32 {
    match (situation.cast[id].condition.place, situation.cast[other].condition.place) {
        (Some(here), Some(there)) => here.distance(there),
        _ => situation.range_band_between(id, other, &situation.spec().range_bands),
    }
}
