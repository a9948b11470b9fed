//! Each kind of row in format 1, and what it becomes.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::actions::{size_the_faces, upgrade_wish};
use super::people::{People, new_id};
use super::state::{split_game_and_mode, upgrade_state};
use crate::store::upgrade::json::{change_at, elements, rename, set, set_if_missing, take};

/// `table` is the SQL table that the value is from.
pub fn upgrade(table: &str, value: &mut Value, people: &People) {
    match table {
        "tables" => upgrade_record(value, people),
        "undo" => upgrade_undo_step(value, people),
        "outbox" => upgrade_post(value),
        "log" => upgrade_log_entry(value, people),
        "characters" => upgrade_sheet(value),
        "imports" => change_at(value, "*.*", &mut upgrade_sheet),
        "orders" => {
            change_at(value, "orders.*", &mut |order| upgrade_order(order, &people.gm, people))
        }
        "encounters" => {
            split_game_and_mode(value);
            change_at(value, "npcs.*.0", &mut upgrade_sheet);
        }
        _ => {}
    }
}

fn upgrade_sheet(sheet: &mut Value) {
    if sheet["id"].is_null() {
        set(sheet, "id", new_id());
    }
}

fn upgrade_record(record: &mut Value, people: &People) {
    change_at(record, "state", &mut |state| upgrade_state(state, people));
    set_if_missing(record, "orders", json!([]));
    set_if_missing(record, "wait", json!({ "users": [] }));
    set_if_missing(record, "last_summary", 0);
    set_if_missing(record, "last_prompt", 0);
    change_at(record, "counters.spare.*", &mut |thrown| upgrade_thrown(thrown, people));
    change_at(record, "drafts.*", &mut |draft| upgrade_draft(draft, people));

    // The order book is a list of pairs: a holder, and their orders.
    change_at(record, "orders.*", &mut |pair| {
        change_at(pair, "0", &mut |holder| upgrade_holder(holder, people));
        let author = author_for(&pair[0], people);
        change_at(pair, "1.orders.*", &mut |order| upgrade_order(order, author, people));
    });
    change_at(record, "offers.*", &mut |offer| {
        change_at(offer, "holder", &mut |holder| upgrade_holder(holder, people));
        let author = author_for(&offer["holder"], people);
        change_at(offer, "order", &mut |order| upgrade_order(order, author, people));
    });
}

fn upgrade_holder(holder: &mut Value, people: &People) {
    if let Some(id) = holder.get("Saved") {
        *holder = id.clone();
    } else if let Some(name) = holder.get("Unsaved") {
        *holder = people.id_of_unsaved(name);
    }
}

/// The user whose words a holder's orders carry.
fn author_for<'a>(holder: &Value, people: &'a People) -> &'a Value {
    match people.cast.iter().find(|actor| actor.id == *holder) {
        Some(actor) => &actor.author,
        None => &people.gm,
    }
}

fn upgrade_order(order: &mut Value, author: &Value, people: &People) {
    upgrade_wish(order, author, people);
    rename(order, "provisos", "requirements");
    change_at(order, "input", &mut |input| {
        let names = take(input, "target");
        let mut targets = people.ids_in_list(&names);
        // An order whose targets have all gone must not turn on someone else.
        if targets.is_empty() && !names.is_null() {
            targets.push(new_id());
        }
        set(input, "targets", targets);
    });
}

fn upgrade_draft(draft: &mut Value, people: &People) {
    let author = draft["user"].clone();
    change_at(draft, "form", &mut |form| upgrade_wish(form, &author, people));
    if draft["question"]["field"] == "Target" {
        change_at(draft, "question.choices.*", &mut |choice| {
            set(choice, "who", people.id_of(&choice["name"]));
        });
    }
}

fn upgrade_undo_step(step: &mut Value, people: &People) {
    let people_then = people.during(&step["before"]["conflict"]);
    change_at(step, "thrown.*", &mut |thrown| upgrade_thrown(thrown, &people_then));
    change_at(step, "before", &mut |state| upgrade_state(state, people));
    take(step, "last_turn");
    take(step, "label");
    set_if_missing(step, "edits", json!([]));
    change_at(step, "edits.*.*", &mut upgrade_sheet);
}

/// Dice that are kept in case of an undo, with the occasion on which they were thrown.
fn upgrade_thrown(thrown: &mut Value, people: &People) {
    change_at(thrown, "occasion", &mut |occasion| upgrade_occasion(occasion, people));
    size_the_faces(thrown, &die_sizes_in_play(people));
}

fn upgrade_occasion(occasion: &mut Value, people: &People) {
    // In the other game it is teams that roll for the order, and a team has no id.
    let characters_roll_for_order = people.game == "L-Con" || people.game == "Yzyrra";
    let roller_is_a_team = occasion["purpose"] == "Order" && !characters_roll_for_order;
    let roller = take(occasion, "roller");
    if !roller_is_a_team {
        set(occasion, "roller", people.find(&roller));
    }

    if occasion["purpose"] == "Reroll" {
        set(occasion, "purpose", "Correction");
    }
    change_at(occasion, "purpose.Defence", &mut |attack| *attack = attack_named(attack, people));
}

/// The attacker's id, and how many attacks they had made before. `Orc 2` was Orc's second attack,
/// unless somebody is called that.
fn attack_named(name: &Value, people: &People) -> Value {
    if let Some(id) = people.find(name) {
        return json!([id, 0]);
    }
    if let Some((attacker, number)) = name.as_str().and_then(|name| name.rsplit_once(' '))
        && let Some(id) = people.find(&attacker.into())
        && let Ok(number @ 1..) = number.parse::<u8>()
    {
        return json!([id, number - 1]);
    }
    json!([new_id(), 0])
}

/// Every size of die that the three games and the cast's weapons throw.
fn die_sizes_in_play(people: &People) -> BTreeSet<u64> {
    let mut sizes = BTreeSet::from([4, 6, 10, 12, 20]);
    for weapons in people.cast.iter().filter_map(|actor| actor.sheet["weapons"].as_object()) {
        sizes.extend(weapons.values().filter_map(|weapon| weapon["stats"]["Sides"].as_u64()));
    }
    sizes
}

fn upgrade_post(post: &mut Value) {
    change_at(post, "panels.*", &mut |panel| set_if_missing(panel, "narrow", false));
    // This press has exactly three fields in format 2.
    change_at(post, "buttons.*.press.Reveal", &mut |fields| {
        let mut three = elements(fields).to_vec();
        three.resize(3, Value::Null);
        *fields = three.into();
    });
}

/// An entry keeps its finished text, since the facts behind it were never stored.
fn upgrade_log_entry(entry: &mut Value, people: &People) {
    let public_text = take(entry, "text");
    let mut secret_text = Value::Null;
    let mut secret_roller = Value::Null;
    change_at(entry, "secret", &mut |secret| {
        secret_text = take(secret, "text");
        secret_roller = take(secret, "roller");
    });
    set(entry, "fact", json!({ "Text": [public_text, secret_text, secret_roller] }));

    if !entry["character"].is_null() {
        set(entry, "who", people.find_owned(&entry["character"], &entry["owner"]));
    }
}
