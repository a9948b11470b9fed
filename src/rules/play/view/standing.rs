//! How one character stands: their line in a scoreboard, and their shorter one in a glance.

use std::collections::BTreeMap;

use super::changes::{counted_effects, out_of_action};
use super::performance::told_action;
use super::token_labels::TokenLabels;
use crate::rules::game::Situation;
use crate::rules::model::ability::SharedStatus;
use crate::rules::model::character::{Actor, ActorId, Effect, Sheet, TeamId};
use crate::rules::model::fact::{Phrase, Remark, Value};
use crate::rules::model::spec::Term;

/// With all of their numbers.
pub fn full_standing(situation: &Situation, id: ActorId, labels: &TokenLabels) -> Phrase {
    let actor = &situation.cast[id];
    let mut notes = Vec::new();
    if let Some((true_name, _)) = &actor.true_identity {
        notes.push(Value::secret_if(true, true_name));
    }
    if actor.is_an_object {
        notes.push(Phrase::AnObject.into());
    }
    if !situation.mode.in_action(actor) {
        notes.push(out_of_action(situation, id));
    }
    notes.extend(effects_and_held_actions(situation, id));

    Phrase::Standing {
        name: situation.name_of(id),
        token: labels.get(&id).map(Term::from),
        square: square_of(situation, id),
        score: situation.secret_of(id, situation.score(id)),
        notes: Value::List(notes),
    }
}

/// With only the numbers that are news.
pub fn brief_standing(situation: &Situation, id: ActorId, labels: &TokenLabels) -> Phrase {
    let mut notes = vec![brief_score(situation, id)];
    notes.extend(effects_and_held_actions(situation, id));

    Phrase::Glance {
        name: situation.name_of(id),
        token: labels.get(&id).map(Term::from),
        square: square_of(situation, id),
        notes: Value::List(notes),
    }
}

/// Nothing, where teams have no numbers. It is secret if any member's numbers are.
pub fn team_score(situation: &Situation, team: TeamId) -> Value {
    let Some(score) = situation.mode.team_score(situation, team) else { return Value::default() };
    let is_secret = situation.cast.members(team).any(|(id, _)| situation.has_secret_numbers(id));
    Value::secret_if(is_secret, score)
}

fn square_of(situation: &Situation, id: ActorId) -> Value {
    match situation.cast[id].condition.place {
        Some(place) => Value::secret_if(situation.has_secret_place(id), place.square),
        None => Value::default(),
    }
}

fn effects_and_held_actions(situation: &Situation, id: ActorId) -> Vec<Value> {
    let mut effects = situation.effects(id, &situation.cast[id].condition);
    effects.retain(|effect| effect.name() != Some(SharedStatus::OutOfAction));

    // How many uses someone has left is one of their numbers.
    let is_secret = situation.has_secret_numbers(id);
    let secret_uses: Vec<Effect> =
        effects.extract_if(.., |effect| is_secret && effect.thing_used().is_some()).collect();

    let mut notes = counted_effects(&effects);
    notes.extend(secret_uses.into_iter().map(|uses| situation.secret_of(id, uses)));
    for held in &situation.held {
        if held.actor == id {
            notes.push(told_action(situation, id, &held.action).into());
        }
    }
    notes
}

fn brief_score(situation: &Situation, id: ActorId) -> Value {
    let actor = &situation.cast[id];
    if !situation.mode.in_action(actor) {
        out_of_action(situation, id)
    } else if situation.spec().is_scored {
        situation.secret_of(id, situation.score(id))
    } else if situation.has_secret_numbers(id) && !situation.has_secret_place(id) {
        // The table has seen the blows land, but not on which track, nor what is left.
        if situation.mode.is_hurt(actor) { Phrase::Hurt.into() } else { Value::default() }
    } else {
        situation.secret_of(id, worn_parts_of_the_score(situation, actor))
    }
}

/// The parts of a score that are not as they would be for the same character unhurt.
fn worn_parts_of_the_score(situation: &Situation, actor: &Actor) -> Value {
    let unhurt_sheet = Sheet { harm: BTreeMap::new(), ..actor.sheet.clone() };
    let condition = situation.mode.enter(&unhurt_sheet, situation.settings);
    let unhurt_score = situation.mode.score(&Actor { condition, ..actor.clone() });

    let mut parts = parts_of(&situation.mode.score(actor)).to_vec();
    parts.retain(|part| !parts_of(&unhurt_score).contains(part));
    if parts.is_empty() { Phrase::Unhurt.into() } else { Value::commas(parts) }
}

/// A score of several numbers is a remark that holds one list. Any other is all one part.
fn parts_of(score: &Value) -> &[Value] {
    if let Value::Remark(Remark(_, values)) = score
        && let [Value::List(parts)] = values.as_slice()
    {
        return parts;
    }
    std::slice::from_ref(score)
}
