//! A table's game in format 1, and what it becomes.

use serde_json::{Value, json};

use super::actions::{
    mark_as_finished, mark_if_stated, upgrade_action, upgrade_declared_action, upgrade_throw,
    upgrade_verb, upgrade_wish, with_author,
};
use super::people::{People, new_id};
use crate::store::upgrade::json::{
    change_at, change_everywhere, elements, rename, set, set_if_missing, take,
};

pub fn upgrade_state(state: &mut Value, people: &People) {
    let people = &people.during(&state["conflict"]);
    change_at(state, "conflict", &mut |conflict| upgrade_conflict(conflict, people));

    change_at(state, "calls.*", &mut |call| rename(call, "matter", "kind"));
    for path in ["calls.*.asked.*.party", "calls.*.kind.Opposed.by", "quarrels.*.parties.*"] {
        change_at(state, &format!("{path}.sheet"), &mut |sheet| identify_a_party(sheet, people));
    }
    change_at(state, "calls.*.kind.Called.modifiers.*", &mut mark_if_stated);
    change_at(state, "calls.*.kind.Called.world", &mut upgrade_throw);
    change_at(state, "calls.*.kind.Opposed.throw", &mut upgrade_throw);

    change_at(state, "help.*", &mut |help| {
        rename(help, "helper", "name");
        set(help, "helper", people.id_of(&help["name"]));
        set(help, "ally", people.id_of(&help["ally"]));
    });
}

/// A party to a call who has no saved sheet may be one of the cast.
fn identify_a_party(sheet: &mut Value, people: &People) {
    if !sheet["id"].is_null() {
        return;
    }
    let mut cast = people.cast.iter();
    let seated =
        cast.find(|actor| actor.was_made_on_the_spot() && actor.sheet["name"] == sheet["name"]);
    set(sheet, "id", seated.map_or_else(new_id, |actor| actor.id.clone()));
}

fn upgrade_conflict(conflict: &mut Value, people: &People) {
    split_game_and_mode(conflict);
    set(conflict, "pace", if people.game == "Crossroads SF" { "Teams" } else { "Individual" });
    set_if_missing(conflict, "range", 0);
    let attendance = json!({ "last_act": { "round": 0, "slot": 0 }, "is_unattended": false });
    set_if_missing(conflict, "attendance", attendance);

    rename(conflict, "roster", "cast");
    change_at(conflict, "cast", &mut |cast| upgrade_cast(cast, people));
    change_at(conflict, "phase.Over.reason", &mut mark_as_finished);
    change_everywhere(conflict, "what.Note", &mut |note| *note = with_author(note, &people.gm));
    change_at(conflict, "ledger.lines.*.cause", &mut |cause| rename(cause, "Clash", "Exchange"));

    let actors = conflict["cast"]["actors"].clone();
    change_at(conflict, "turn", &mut |turn| upgrade_turn(turn, &actors, people));
    unfix_modifiers(conflict);

    for path in ["held.*", "ahead.*"] {
        change_at(conflict, path, &mut |waiting| upgrade_waiting_action(waiting, people));
    }
    change_at(conflict, "petitions.*", &mut |petition| upgrade_petition(petition, people));
}

/// For a conflict or an encounter, in which the two were a pair.
pub fn split_game_and_mode(holder: &mut Value) {
    let rules = take(holder, "rules");
    set(holder, "game_id", rules[0].clone());
    set(holder, "mode_id", rules[1].clone());
}

fn upgrade_cast(cast: &mut Value, people: &People) {
    for (seat, old_actor) in people.cast.iter().enumerate() {
        change_at(cast, &format!("actors.{seat}.sheet"), &mut |sheet| {
            set(sheet, "id", old_actor.id.clone());
        });
        change_at(cast, &format!("actors.{seat}.past.*"), &mut |past| {
            // No defence is an ability, whatever its name.
            let sheet = if past["defence"] == true { &Value::Null } else { &old_actor.sheet };
            change_at(past, "verb", &mut |verb| upgrade_verb(verb, sheet));
        });
    }
}

fn upgrade_turn(turn: &mut Value, actors: &Value, people: &People) {
    set_if_missing(turn, "further", 0);
    rename(turn, "deeds", "actions");
    change_at(turn, "stopped.*", &mut |seat_and_verb| {
        let sheet = &people.seated(&seat_and_verb[0]).sheet;
        change_at(seat_and_verb, "1", &mut |verb| upgrade_verb(verb, sheet));
    });
    change_at(turn, "actions.*", &mut |declared| {
        let effects = effects_of(actors, &declared["actor"]);
        upgrade_declared_action(declared, effects, people);
    });
}

fn effects_of<'a>(actors: &'a Value, seat: &Value) -> &'a [Value] {
    match seat.as_u64() {
        Some(seat) => elements(&actors[seat as usize]["condition"]["effects"]),
        None => &[],
    }
}

/// An action that is held, or filed ahead.
fn upgrade_waiting_action(waiting: &mut Value, people: &People) {
    let actor = people.seated(&waiting["actor"]);
    let by_gm = take(waiting, "by_gm") == true;
    let author = if by_gm { &people.gm } else { &actor.author };
    change_at(waiting, "action", &mut |action| upgrade_action(action, &actor.sheet, author));
    upgrade_wish(waiting, author, people);
    change_at(waiting, "input", &mut |input| set(input, "by_gm", by_gm));
}

fn upgrade_petition(petition: &mut Value, people: &People) {
    let plea = &petition["plea"];
    if let Some(entrant) = plea.get("Join") {
        let id = entrant["sheet"]["id"].clone();
        set(petition, "who", id);
        return;
    }
    // Each of these is a pair: a seat, and the new sheet or action.
    let Some(pair) = plea.get("Edit").or(plea.get("Change")) else { return };
    let actor = people.seated(&pair[0]);
    set(petition, "who", actor.id.clone());
    change_at(petition, "plea.Edit.1", &mut |sheet| set(sheet, "id", actor.id.clone()));
    change_at(petition, "plea.Change.1", &mut |action| {
        upgrade_action(action, &actor.sheet, &actor.author);
    });
}

/// Format 1 fixed an action's modifiers at the lock, and used up its effects then. They are now
/// worked out as it is rolled. So an action that is yet to be rolled loses those modifiers, and its
/// actor gets the effects back.
fn unfix_modifiers(conflict: &mut Value) {
    let is_unrolled = |declared: &Value| declared["roll"].is_null();
    let unrolled_tickets: Vec<Value> = elements(&conflict["turn"]["actions"])
        .iter()
        .filter(|declared| is_unrolled(declared))
        .map(|declared| declared["ticket"].clone())
        .collect();
    give_back_spent_effects(conflict, &unrolled_tickets);

    let actors = conflict["cast"]["actors"].clone();
    change_at(conflict, "turn.actions.*", &mut |declared| {
        if is_unrolled(declared) {
            let effects = effects_of(&actors, &declared["actor"]);
            set(declared, "modifiers", modifiers_to_keep(&declared["modifiers"], effects));
        }
    });
}

fn give_back_spent_effects(conflict: &mut Value, unrolled_tickets: &[Value]) {
    let mut losses = Vec::new();
    change_at(conflict, "ledger.lines.*", &mut |line| {
        if unrolled_tickets.contains(&line["cause"]["Spent"]) {
            losses.extend_from_slice(elements(&line["impacts"]));
            set(line, "impacts", json!([]));
        }
        change_at(line, "cause", &mut |cause| rename(cause, "Spent", "Direct"));
    });

    for impact in losses {
        let seat = &impact[0];
        let lost_effect = &impact[1]["Lose"];
        change_at(conflict, &format!("cast.actors.{seat}.condition"), &mut |condition| {
            let mut effects = elements(&condition["effects"]).to_vec();
            effects.push(lost_effect.clone());
            set(condition, "effects", effects);
        });
    }
}

/// Those that will not be worked out again: the GM's rulings, and the cost of a change of plan.
fn modifiers_to_keep(modifiers: &Value, effects: &[Value]) -> Vec<Value> {
    let mut kept = elements(modifiers).to_vec();
    kept.retain(|modifier| modifier["origin"] == "Ruling" || modifier["source"] == "changed plan");

    // Format 1 did not tell the GM's ruling from the GM's effect, which will be counted again.
    for effect in effects {
        let mods = &effect["what"]["Mods"][0];
        let rolls_affected = &effect["what"]["Mods"][1];
        let came_of_the_effect = |modifier: &Value| {
            modifier["source"] == effect["source"] && modifier["amount"]["Mods"] == *mods
        };
        if rolls_affected != "Defences"
            && let Some(index) = kept.iter().position(came_of_the_effect)
        {
            kept.remove(index);
        }
    }
    kept
}
