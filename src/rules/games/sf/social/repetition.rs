//! The book's rule that "Repetition is the Mother of Boredom".
//!
//! Using last round's statistic again gives Disadvantage. The book's other two cases, copying
//! someone's move and picking on one target, are the GM's call, so the bot only points them out.

use super::actions::SocialAction;
use crate::rules::game::prelude::*;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::settings::REPETITION;

/// Whether a character used this statistic last round. Actions and defences are counted apart.
pub fn repeats(
    situation: &Situation,
    id: ActorId,
    statistic: &Term,
    kind_of_roll: AffectedRolls,
) -> bool {
    if !situation.settings.is_on(&REPETITION) {
        return false;
    }
    let is_a_defence = kind_of_roll == AffectedRolls::Defences;
    done_last_round(situation, id)
        .any(|past| past.defence == is_a_defence && past.with.as_ref() == Some(statistic))
}

/// Each way in which an action that has just been declared is repetitive.
pub fn warnings(situation: &Situation, id: ActorId, action: &Action) -> Vec<Said> {
    let mut warnings = Vec::new();
    if !situation.settings.is_on(&REPETITION) {
        return warnings;
    }

    if let Some(statistic) = &action.with
        && repeats(situation, id, statistic, AffectedRolls::Actions)
    {
        warnings.push(Said::Repeats(statistic.clone()));
    }
    if let Some(copied) = character_copied(situation, id, action) {
        warnings.push(Said::Copies(situation.name_of(copied)));
    }
    let picked_on = targets_picked_on(situation, id, action);
    if !picked_on.is_empty() {
        warnings.push(Said::PicksOn(situation.cast.names(&picked_on).into()));
    }
    warnings
}

/// Someone else who has declared the same move in this turn.
fn character_copied(situation: &Situation, id: ActorId, action: &Action) -> Option<ActorId> {
    if !action.rolls() {
        return None;
    }
    let is_the_same_move = |other: &Action| {
        other.verb == action.verb && other.with == action.with && other.aim == action.aim
    };
    let mut by_others = situation.turn.actions.iter().filter(|declared| declared.actor != id);
    by_others.find(|declared| is_the_same_move(&declared.action)).map(|declared| declared.actor)
}

/// The targets of an Offensive Action whom the same character attacked last round too.
fn targets_picked_on(situation: &Situation, id: ActorId, action: &Action) -> Vec<ActorId> {
    // Nobody is picked on when there is no one else to pick.
    let had_a_choice = situation.cast.present().any(|(other, _)| {
        let is_an_opponent = !situation.cast.are_allies(id, other) && situation.is_able(other);
        is_an_opponent && !action.targets.contains(&other)
    });
    if !action.verb.is(SocialAction::Offensive) || !had_a_choice {
        return Vec::new();
    }

    let was_attacked_last_round = |target: &ActorId| {
        done_last_round(situation, id)
            .any(|past| past.verb.is(SocialAction::Offensive) && past.targets.contains(target))
    };
    action.targets.iter().copied().filter(was_attacked_last_round).collect()
}

fn done_last_round<'a>(
    situation: &'a Situation,
    id: ActorId,
) -> impl Iterator<Item = &'a PastAction> {
    let this_round = situation.round();
    situation.cast[id].past.iter().filter(move |past| past.round + 1 == this_round)
}
