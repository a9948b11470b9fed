//! Each value of format 1, and what it becomes.

use serde_json::{Value, json};

use super::json::{at, fill, rename, take};

pub type Shape = fn(&mut Value, &People);

/// Those whom a stored value may name.
#[derive(Clone, Default)]
pub struct People {}

impl People {
    pub fn of(_: &Value, _: Value) -> Self {
        Self {}
    }
}

pub fn of(table: &str) -> Option<Shape> {
    Some(match table {
        "tables" => record,
        "undo" => step,
        "outbox" => post,
        "orders" => orders,
        _ => return None,
    })
}

fn record(record: &mut Value, people: &People) {
    at(record, "state", &mut |it| state(it, people));
    for (key, usual) in [
        ("orders", json!([])),
        ("wait", json!({ "users": [] })),
        ("last_summary", json!(0)),
        ("last_prompt", json!(0)),
    ] {
        fill(record, key, usual);
    }
    at(record, "drafts.*.form", &mut |form| rename(form, "wish", "input"));
    at(record, "orders.*.1", &mut |it| orders(it, people));
    at(record, "offers.*.order", &mut order);
}

fn step(step: &mut Value, people: &People) {
    for key in ["before", "last_turn"] {
        at(step, key, &mut |it| state(it, people));
    }
    take(step, "sheets");
    fill(step, "edits", json!([]));
}

fn post(post: &mut Value, _: &People) {
    at(post, "panels.*", &mut |panel| fill(panel, "narrow", false));
    at(post, "buttons.*.press.Reveal", &mut |it| *it = json!([it[0], it[1], it[2]]));
}

fn orders(orders: &mut Value, _: &People) {
    at(orders, "orders.*", &mut order);
}

fn order(order: &mut Value) {
    rename(order, "wish", "input");
    rename(order, "provisos", "requirements");
}

fn state(state: &mut Value, people: &People) {
    at(state, "conflict", &mut |it| conflict(it, people));
    at(state, "calls.*", &mut |call| rename(call, "matter", "kind"));
    at(state, "calls.*.kind.Opposed.throw", &mut throw);
}

fn conflict(conflict: &mut Value, _: &People) {
    rename(conflict, "roster", "cast");
    fill(conflict, "range", 0);
    fill(
        conflict,
        "attendance",
        json!({ "last_act": { "round": 0, "slot": 0 }, "is_unattended": false }),
    );
    at(conflict, "ledger.lines.*.cause", &mut |cause| rename(cause, "Clash", "Exchange"));
    at(conflict, "ahead.*", &mut |filed| rename(filed, "wish", "input"));
    at(conflict, "turn", &mut |turn| {
        fill(turn, "further", 0);
        rename(turn, "deeds", "actions");
    });
    at(conflict, "turn.actions.*", &mut |declared| {
        rename(declared, "clashes", "exchanges");
        for path in ["action", "exchanges.*.answer.Given", "exchanges.*.answer.Proposed.1"] {
            at(declared, path, &mut |it| fill(it, "cost", 1));
        }
        for path in ["roll.throw", "exchanges.*.roll.throw"] {
            at(declared, path, &mut throw);
        }
    });
    at(conflict, "petitions.*.plea.Change.1", &mut |it| fill(it, "cost", 1));
}

fn throw(throw: &mut Value) {
    fill(throw, "statistic", 0);
}
