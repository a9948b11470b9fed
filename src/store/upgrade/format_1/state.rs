//! A table's game in format 1, and what it becomes.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::people::{People, new_id};
use super::rows::input;
use crate::store::upgrade::json::{at, everywhere, fill, list, rename, set, take};

pub fn upgrade(state: &mut Value, people: &People) {
    let people = &people.during(&state["conflict"]);
    at(state, "conflict", &mut |it| conflict(it, people));
    at(state, "calls.*", &mut |call| rename(call, "matter", "kind"));
    for path in ["calls.*.asked.*.party", "calls.*.kind.Opposed.by", "quarrels.*.parties.*"] {
        at(state, &format!("{path}.sheet"), &mut |sheet| {
            let is_them = |it: &&Value| it["name"] == sheet["name"] && it["id"].is_object();
            if sheet["id"].is_null() {
                set(
                    sheet,
                    "id",
                    people.cast.iter().find(is_them).map_or_else(new_id, |it| it["id"].clone()),
                );
            }
        });
    }
    at(state, "calls.*.kind.Called.modifiers.*", &mut stated);
    at(state, "calls.*.kind.Called.world", &mut throw);
    at(state, "calls.*.kind.Opposed.throw", &mut throw);
    at(state, "help.*", &mut |help| {
        rename(help, "helper", "name");
        set(help, "helper", people.id(&help["name"]));
        set(help, "ally", people.id(&help["ally"]));
    });
}

fn conflict(conflict: &mut Value, people: &People) {
    rename(conflict, "roster", "cast");
    game_and_mode(conflict);
    set(conflict, "pace", if people.game == "Crossroads SF" { "Teams" } else { "Individual" });
    fill(conflict, "range", 0);
    fill(
        conflict,
        "attendance",
        json!({ "last_act": { "round": 0, "slot": 0 }, "is_unattended": false }),
    );
    let mut cast = people.cast.iter();
    at(conflict, "cast.actors.*", &mut |actor| {
        let sheet = cast.next().unwrap_or(&Value::Null);
        at(actor, "sheet", &mut |it| set(it, "id", sheet["id"].clone()));
        at(actor, "past.*", &mut |past| {
            let sheet = if past["defence"] == true { &Value::Null } else { sheet };
            at(past, "verb", &mut |it| verb(it, sheet));
        });
    });
    at(conflict, "phase.Over.reason", &mut finished);
    everywhere(conflict, "what.Note", &mut |note| authored(note, &people.gm));
    at(conflict, "ledger.lines.*.cause", &mut |cause| rename(cause, "Clash", "Exchange"));
    at(conflict, "turn", &mut |turn| {
        fill(turn, "further", 0);
        rename(turn, "deeds", "actions");
    });
    at(conflict, "turn.stopped.*", &mut |pair| {
        let sheet = people.seated(&pair[0]);
        at(pair, "1", &mut |it| verb(it, sheet));
    });
    let actors = conflict["cast"]["actors"].clone();
    at(conflict, "turn.actions.*", &mut |it| declared(it, &actors, people));

    thaw(conflict);
    for path in ["held.*", "ahead.*"] {
        at(conflict, path, &mut |waiting| {
            let sheet = people.seated(&waiting["actor"]);
            let by_gm = take(waiting, "by_gm") == true;
            let author = if by_gm { &people.gm } else { &sheet["author"] };
            at(waiting, "action", &mut |it| action(it, sheet, author));
            input(waiting, author, people);
            at(waiting, "input", &mut |it| set(it, "by_gm", by_gm));
        });
    }
    at(conflict, "petitions.*", &mut |it| petition(it, people));
}

fn petition(petition: &mut Value, people: &People) {
    let plea = &petition["plea"];
    let sheet =
        people.seated(plea.get("Edit").or(plea.get("Change")).map_or(&Value::Null, |it| &it[0]));
    let who = plea.get("Join").map_or(&sheet["id"], |entrant| &entrant["sheet"]["id"]).clone();
    at(petition, "plea.Edit.1", &mut |it| set(it, "id", who.clone()));
    at(petition, "plea.Change.1", &mut |it| action(it, sheet, &sheet["author"]));
    set(petition, "who", who);
}

fn declared(declared: &mut Value, actors: &Value, people: &People) {
    rename(declared, "clashes", "exchanges");
    let seat = declared["actor"].clone();
    let sheet = people.seated(&seat);
    at(declared, "action", &mut |it| action(it, sheet, &sheet["author"]));
    // Once an action was locked, the GM's effects were among its modifiers too, under the same name.
    let effects =
        list(&actors[seat.as_u64().unwrap_or_default() as usize]["condition"]["effects"]).iter();
    let mut given = Vec::from_iter(
        effects
            .filter(|it| it["source"] == "GM" && declared["stage"].is_object())
            .map(|it| &it["what"]["Mods"][0]),
    );
    at(declared, "modifiers.*", &mut |modifier| match given
        .iter()
        .position(|mods| **mods == modifier["amount"]["Mods"])
    {
        Some(effect) if modifier["source"] == "GM" => drop(given.remove(effect)),
        None if modifier["source"] == "GM" => set(modifier, "origin", "Ruling"),
        _ => stated(modifier),
    });
    judged(declared, people);
    // What an L-Con ability gave its user was kept as the one branch of its plan.
    at(declared, "action.plan", &mut |plan| {
        take(plan, "ends");
        if people.game == "L-Con" {
            let changes = list(&take(plan, "branches")[0]["changes"]).to_vec();
            set(plan, "also", Vec::from_iter(changes.into_iter().map(|it| json!([seat, it]))));
        }
    });
    at(declared, "exchanges.*", &mut |exchange| {
        let sheet = people.seated(&exchange["target"]);
        for path in ["answer.Given", "answer.Proposed.1"] {
            // No defence is an ability, whatever its name.
            at(exchange, path, &mut |it| action(it, &Value::Null, &sheet["author"]));
        }
        judged(exchange, people);
    });
}

fn action(action: &mut Value, sheet: &Value, author: &Value) {
    fill(action, "cost", 1);
    at(action, "verb", &mut |it| verb(it, sheet));
    at(action, "stated.*", &mut stated);
    for path in ["description", "trigger.Words"] {
        at(action, path, &mut |it| authored(it, author));
    }
    for path in ["plan.told", "plan.branches.*.told"] {
        at(action, path, &mut finished);
    }
}

fn verb(verb: &mut Value, sheet: &Value) {
    let word = verb.as_str().unwrap_or_default();
    if sheet["system"] != "Crossroads SF" && sheet["abilities"].get(word).is_some() {
        *verb = json!({ "Ability": word });
    } else if ["Pass", "Waive", "Stance"].contains(&word) {
        *verb = json!({ "BuiltIn": word });
    }
}

fn stated(modifier: &mut Value) {
    if modifier["source"] == "stated" {
        set(modifier, "origin", "Stated");
    }
}

/// Of whatever has a roll and a grade.
fn judged(holder: &mut Value, people: &People) {
    at(holder, "roll", &mut |roll| {
        let stance = list(&roll["modifiers"]).iter().find_map(|it| it["amount"]["Die"].as_u64());
        kept_dice(
            roll,
            &[stance.unwrap_or(if people.game == "Crossroads SF" { 6 } else { 10 })].into(),
        );
        at(roll, "modifiers.*", &mut stated);
        at(roll, "throw", &mut throw);
        at(roll, "ruled", &mut |outcome| *outcome = json!([0, outcome]));
    });
    at(holder, "grade", &mut |grade| drop(take(grade, "faces")));
    at(holder, "grade.how", &mut finished);
}

fn throw(throw: &mut Value) {
    fill(throw, "statistic", 0);
    at(throw, "working", &mut finished);
    at(throw, "sources", &mut finished);
}

/// Every size of die that the three games and the cast's weapons throw.
pub fn sizes_in_play(people: &People) -> BTreeSet<u64> {
    let weapons = people.cast.iter().filter_map(|sheet| sheet["weapons"].as_object()).flatten();
    weapons.filter_map(|(_, it)| it["stats"]["Sides"].as_u64()).chain([4, 6, 10, 12, 20]).collect()
}

/// A face was kept without its size, so it is kept for each size that could have shown it.
pub fn kept_dice(holder: &mut Value, sizes: &BTreeSet<u64>) {
    at(holder, "faces", &mut |faces| {
        let shown = list(faces).iter().filter_map(Value::as_u64);
        *faces = shown
            .flat_map(|face| sizes.range(face..).map(move |sides| json!([sides, face])))
            .collect();
    });
}

/// The bot's own prose stays as it was written, until its turn is over.
fn finished(text: &mut Value) {
    *text = if text == "" { false.into() } else { json!({ "Finished": text }) };
}

pub fn authored(text: &mut Value, by: &Value) {
    *text = json!({ "by": by.as_u64().unwrap_or_default(), "text": text });
}

pub fn game_and_mode(holder: &mut Value) {
    let rules = take(holder, "rules");
    set(holder, "game_id", rules[0].clone());
    set(holder, "mode_id", rules[1].clone());
}

/// Format 1 fixed an action's modifiers at the lock, and used up its effects then. They are now
/// worked out as it is rolled, so one that is yet to be rolled gets those effects back.
fn thaw(conflict: &mut Value) {
    let mut unrolled = Vec::new();
    at(conflict, "turn.actions.*", &mut |declared| {
        unrolled.extend(declared["roll"].is_null().then(|| declared["ticket"].clone()));
    });
    let mut unspent = Vec::new();
    at(conflict, "ledger.lines.*", &mut |line| {
        if unrolled.contains(&line["cause"]["Spent"]) {
            unspent.extend(list(&line["impacts"]).to_vec());
            set(line, "impacts", json!([]));
        }
        at(line, "cause", &mut |cause| rename(cause, "Spent", "Direct"));
    });
    for impact in unspent {
        at(conflict, &format!("cast.actors.{}.condition", impact[0]), &mut |condition| {
            set(
                condition,
                "effects",
                [list(&condition["effects"]), &[impact[1]["Lose"].clone()]].concat(),
            );
        });
    }
    let actors = conflict["cast"]["actors"].clone();
    at(conflict, "turn.actions.*", &mut |declared| {
        if !unrolled.contains(&declared["ticket"]) {
            return;
        }
        let is_kept = |it: &&Value| it["origin"] == "Ruling" || it["source"] == "changed plan";
        let mut kept = Vec::from_iter(list(&declared["modifiers"]).iter().filter(is_kept).cloned());
        // Format 1 did not tell the GM's ruling from the GM's effect, which will be counted again.
        let actor = declared["actor"].as_u64().and_then(|at| actors.get(at as usize));
        for effect in actor.into_iter().flat_map(|it| list(&it["condition"]["effects"])) {
            let mods = &effect["what"]["Mods"];
            let is_its =
                |it: &Value| it["source"] == effect["source"] && it["amount"]["Mods"] == mods[0];
            if let Some(at) = kept.iter().position(is_its).filter(|_| mods[1] != "Defences") {
                kept.remove(at);
            }
        }
        set(declared, "modifiers", kept);
    });
}
