//! Saving an encounter, and starting from one.

use super::join::bring_in;
use crate::rules::game::prelude::*;

/// The GM's characters, unharmed and where they now stand, with a line that says what was kept.
pub fn encounter_of(now: &Conflict, name: Name, owner: UserId) -> (Encounter, Phrase) {
    let kept: Vec<_> = now.cast.present().filter(|(_, actor)| actor.player.is_none()).collect();
    let renumbered = |old: ActorId| kept.iter().position(|(id, _)| *id == old).map(ActorId::nth);
    let scorer = match now.goal.scorer {
        Scorer::Character(id) => renumbered(id).map_or(Scorer::AnyCharacter, Scorer::Character),
        other => other,
    };
    let [eliminate, protect] =
        [now.goal.eliminate, now.goal.protect].map(|it| it.and_then(renumbered));
    let goal = Goal { scorer, eliminate, protect, ..now.goal.clone() };
    let those = |is: fn(&Actor) -> bool| {
        kept.iter().filter(|(_, it)| is(it)).filter_map(|(id, _)| renumbered(*id)).collect()
    };
    let (objects, unseen) = (those(|it| it.is_an_object), those(|it| it.unseen.is_some()));
    let npcs = kept.iter().map(|(_, actor)| {
        let fresh = Sheet { id: Identity::NEW, harm: BTreeMap::new(), ..actor.true_sheet() };
        (Sheet { owner, npc: true, ..fresh }, actor.team, actor.condition.place)
    });
    let (width, height) = now.map.as_ref().map(|map| (map.width, map.height)).unzip();
    let is_cut =
        now.cast.everyone_ever().any(|(id, _)| now.goal.names(id) && renumbered(id).is_none());
    let told = Phrase::Kept { npcs: kept.len(), width, height, is_cut };
    let (game_id, mode_id) = (now.game_id.clone(), now.mode_id);
    let (teams, map) = (now.cast.emptied(), now.map.clone());
    (
        Encounter {
            name,
            game_id,
            mode_id,
            teams,
            npcs: npcs.collect(),
            objects,
            unseen,
            map,
            goal,
        },
        told,
    )
}

/// Fresh copies of an encounter's NPCs, on its map and with its goal.
pub fn set_up(now: &mut Situation, encounter: &Encounter, cx: &mut Context) -> Result {
    (now.cast, now.map) = (encounter.teams.clone(), encounter.map.clone());
    for (at, (sheet, team, place)) in encounter.npcs.iter().cloned().enumerate() {
        let [is_an_object, is_unseen] =
            [&encounter.objects, &encounter.unseen].map(|it| it.contains(&ActorId::nth(at)));
        let usual_team = now.cast[team].name.clone();
        let id = bring_in(
            now,
            &Entrant { is_an_object, is_unseen, ..Entrant::new(sheet, None, usual_team) },
            cx,
        )?;
        now.impose(vec![Impact(id, Change::Place(place))], cx);
    }
    now.goal = encounter.goal.clone();
    Ok(())
}
