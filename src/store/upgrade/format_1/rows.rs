//! Each kind of row in format 1, and what it becomes.

use serde_json::{Value, json};

use super::people::{People, new_id};
use super::state;
use super::state::{authored, kept_dice};
use crate::store::upgrade::json::{at, fill, list, rename, set, take};

pub fn upgrade(table: &str, value: &mut Value, people: &People) {
    match table {
        "tables" => record(value, people),
        "undo" => step(value, people),
        "outbox" => post(value),
        "log" => entry(value, people),
        "characters" => sheet(value),
        "imports" => at(value, "*.*", &mut sheet),
        "orders" => at(value, "orders.*", &mut |it| order(it, &people.gm, people)),
        "encounters" => {
            state::game_and_mode(value);
            at(value, "npcs.*.0", &mut sheet);
        }
        _ => {}
    }
}

pub fn sheet(sheet: &mut Value) {
    if sheet["id"].is_null() {
        set(sheet, "id", new_id());
    }
}

fn record(record: &mut Value, people: &People) {
    at(record, "state", &mut |it| state::upgrade(it, people));
    for (key, usual) in [
        ("orders", json!([])),
        ("wait", json!({ "users": [] })),
        ("last_summary", json!(0)),
        ("last_prompt", json!(0)),
    ] {
        fill(record, key, usual);
    }
    at(record, "counters.spare.*", &mut |it| thrown(it, people));
    at(record, "drafts.*", &mut |it| draft(it, people));
    for path in ["orders.*.0", "offers.*.holder"] {
        at(record, path, &mut |holder| match (holder.get("Saved"), holder.get("Unsaved")) {
            (Some(id), _) => *holder = id.clone(),
            (_, Some(name)) => *holder = people.unsaved(name),
            _ => {}
        });
    }
    for (whose, holder, orders) in
        [("orders.*", "/0", "1.orders.*"), ("offers.*", "/holder", "order")]
    {
        at(record, whose, &mut |theirs| {
            let sheet =
                people.cast.iter().find(|sheet| Some(&sheet["id"]) == theirs.pointer(holder));
            at(theirs, orders, &mut |it| {
                order(it, sheet.map_or(&people.gm, |it| &it["author"]), people)
            });
        });
    }
}

fn draft(draft: &mut Value, people: &People) {
    let user = draft["user"].clone();
    at(draft, "form", &mut |form| input(form, &user, people));
    if draft["question"]["field"] == "Target" {
        at(draft, "question.choices.*", &mut |choice| {
            set(choice, "who", people.id(&choice["name"]))
        });
    }
}

/// Of whatever has a `wish`.
pub fn input(holder: &mut Value, by: &Value, people: &People) {
    rename(holder, "wish", "input");
    at(holder, "input", &mut |input| {
        for key in ["description", "when"] {
            at(input, key, &mut |it| authored(it, by));
        }
        let picked = take(input, "picked");
        set(input, "targets", Vec::from_iter(list(&picked).iter().map(|name| people.id(name))));
    });
}

fn order(order: &mut Value, by: &Value, people: &People) {
    input(order, by, people);
    rename(order, "provisos", "requirements");
    at(order, "input", &mut |input| {
        let names = take(input, "target");
        let ids = people.ids(&names);
        // One whose targets have all gone must not turn on someone else.
        set(
            input,
            "targets",
            if ids.is_empty() && !names.is_null() { vec![new_id()] } else { ids },
        );
    });
}

fn step(step: &mut Value, people: &People) {
    let then = people.during(&step["before"]["conflict"]);
    at(step, "thrown.*", &mut |it| thrown(it, &then));
    at(step, "before", &mut |it| state::upgrade(it, people));
    take(step, "last_turn");
    take(step, "label");
    fill(step, "edits", json!([]));
    at(step, "edits.*.*", &mut sheet);
}

fn thrown(thrown: &mut Value, people: &People) {
    let is_a_team = thrown["occasion"]["purpose"] == "Order"
        && !["L-Con", "Yzyrra"].iter().any(|game| people.game == *game);
    at(thrown, "occasion", &mut |occasion| {
        let roller = take(occasion, "roller");
        if occasion["purpose"] == "Reroll" {
            set(occasion, "purpose", "Correction");
        }
        set(occasion, "roller", people.find(&roller, &Value::Null).filter(|_| !is_a_team));
    });
    // `Orc 2` was Orc's second attack, unless somebody is called that.
    at(thrown, "occasion.purpose.Defence", &mut |attacker| {
        let later =
            attacker.as_str().and_then(|name| name.rsplit_once(' ')).and_then(|(name, nth)| {
                Some(json!([
                    people.find(&name.into(), &Value::Null)?,
                    nth.parse::<u8>().ok()?.checked_sub(1)?
                ]))
            });
        let first = people.find(attacker, &Value::Null).map(|id| json!([id, 0]));
        *attacker = first.or(later).unwrap_or(json!([new_id(), 0]));
    });
    kept_dice(thrown, &state::sizes_in_play(people));
}

fn post(post: &mut Value) {
    at(post, "panels.*", &mut |panel| fill(panel, "narrow", false));
    at(post, "buttons.*.press.Reveal", &mut |it| *it = json!([it[0], it[1], it[2]]));
}

fn entry(entry: &mut Value, people: &People) {
    let mut texts = vec![take(entry, "text"), Value::Null, Value::Null];
    at(entry, "secret", &mut |secret| {
        (texts[1], texts[2]) = (take(secret, "text"), take(secret, "roller"))
    });
    set(entry, "fact", json!({ "Text": texts }));
    if !entry["character"].is_null() {
        set(entry, "who", people.find(&entry["character"], &entry["owner"]));
    }
}
