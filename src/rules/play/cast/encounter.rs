//! Saving an encounter, and starting from one.

use std::collections::BTreeMap;

use super::membership::seat_and_conceal;
use crate::ids::{Identity, UserId};
use crate::rules::game::{Context, Situation};
use crate::rules::model::character::{ActorId, Change, Impact, Sheet};
use crate::rules::model::fact::{Phrase, Result};
use crate::rules::model::state::{Conflict, Encounter, Entrant, Goal, Scorer};
use crate::text::Name;

/// The GM's characters, unharmed and where they now stand, with a line that says what was kept.
pub fn encounter_of(conflict: &Conflict, name: Name, owner: UserId) -> (Encounter, Phrase) {
    let npcs = conflict.cast.present().filter(|(_, actor)| actor.player.is_none());
    let kept: Vec<ActorId> = npcs.map(|(id, _)| id).collect();

    let mut encounter = Encounter {
        name,
        game_id: conflict.game_id.clone(),
        mode_id: conflict.mode_id,
        teams: conflict.cast.emptied(),
        npcs: Vec::new(),
        objects: Vec::new(),
        unseen: Vec::new(),
        map: conflict.map.clone(),
        goal: renumbered_goal(&conflict.goal, &kept),
    };
    for (index, &id) in kept.iter().enumerate() {
        let actor = &conflict.cast[id];
        let sheet = Sheet {
            id: Identity::NEW,
            owner,
            npc: true,
            harm: BTreeMap::new(),
            ..actor.true_sheet()
        };
        encounter.npcs.push((sheet, actor.team, actor.condition.place));
        if actor.is_an_object {
            encounter.objects.push(ActorId::nth(index));
        }
        if actor.true_identity.is_some() {
            encounter.unseen.push(ActorId::nth(index));
        }
    }

    let goal_is_cut = conflict.cast.ids().any(|id| conflict.goal.names(id) && !kept.contains(&id));
    let what_was_kept = Phrase::Kept {
        npcs: kept.len(),
        width: conflict.map.as_ref().map(|map| map.width),
        height: conflict.map.as_ref().map(|map| map.height),
        is_cut: goal_is_cut,
    };
    (encounter, what_was_kept)
}

/// The goal for a conflict that seats only those who are `kept`, in that order.
fn renumbered_goal(goal: &Goal, kept: &[ActorId]) -> Goal {
    let new_id = |old_id: ActorId| kept.iter().position(|&id| id == old_id).map(ActorId::nth);
    let scorer = match goal.scorer {
        Scorer::Character(id) => new_id(id).map_or(Scorer::AnyCharacter, Scorer::Character),
        other => other,
    };
    let eliminate = goal.eliminate.and_then(new_id);
    let protect = goal.protect.and_then(new_id);
    Goal { scorer, eliminate, protect, ..goal.clone() }
}

/// Fills a new conflict with fresh copies of an encounter's NPCs, on its map and with its goal.
pub fn set_up_encounter(
    situation: &mut Situation,
    encounter: &Encounter,
    context: &mut Context,
) -> Result {
    situation.cast = encounter.teams.clone();
    situation.map = encounter.map.clone();
    for (index, (sheet, team, place)) in encounter.npcs.iter().cloned().enumerate() {
        let entrant = Entrant {
            is_an_object: encounter.objects.contains(&ActorId::nth(index)),
            is_unseen: encounter.unseen.contains(&ActorId::nth(index)),
            ..Entrant::new(sheet, None, situation.cast[team].name.clone())
        };
        let id = seat_and_conceal(situation, &entrant, context)?;
        situation.impose(vec![Impact(id, Change::Place(place))], context);
    }
    situation.goal = encounter.goal.clone();
    Ok(())
}
