//! Reading `[turns]`.

use super::consequence::track_called;
use super::formula::{Known, Usage};
use super::key::Table;
use super::roll::{built_in, roll_of};
use crate::game_file::ruleset::{Order, Ruleset, TurnRules};
use crate::rules::model::spec::Timing;

pub const KEYS: &[&str] = &[
    "order",
    "initiative",
    "actions",
    "move",
    "points",
    "move-cost",
    "moves",
    "effects",
    "hidden",
    "move-track",
    "ends",
    "stay-open",
];

const MOST_ACTIONS: i32 = 10;
const ORDERS: &[(&str, Order)] = &[
    ("teams", Order::Teams),
    ("rolled", Order::Rolled),
    ("free", Order::Free),
    ("none", Order::None),
];
const ENDINGS: &[(&str, bool)] = &[("last-side", false), ("gm", true)];
const TIMINGS: &[(&str, Timing)] =
    &[("end-of-turn", Timing::EndOfTurn), ("immediate", Timing::Immediate)];

pub fn turns(table: Table, ruleset: &Ruleset) -> TurnRules {
    let known = Known::on_a_sheet(ruleset);
    let count = |wanted, least| u8::try_from(table.get(wanted)?.number(least..=MOST_ACTIONS)?).ok();

    table.require_with("move-track", "move");
    let initiative = table.get("initiative");
    let usual_order = if initiative.is_some() { Order::Rolled } else { Order::Free };
    let initiative = initiative.and_then(|dice| dice.formula(known, Usage::Roll));
    TurnRules {
        order: table.get("order").and_then(|order| order.one_of(ORDERS)).unwrap_or(usual_order),
        initiative: roll_of(initiative.unwrap_or_else(|| built_in("1d20", Usage::Roll))),
        actions: count("actions", 1).unwrap_or(1),
        counts_points: table.flag("points"),
        squares_a_move: table.get("move").and_then(|squares| squares.formula(known, Usage::Number)),
        move_cost: count("move-cost", 0).unwrap_or(1),
        most_moves: count("moves", 1),
        timing: table.get("effects").and_then(|timing| timing.one_of(TIMINGS)).unwrap_or_default(),
        stays_open: table.flag("stay-open"),
        hides_npcs: table.flag("hidden"),
        move_track: table
            .get("move-track")
            .and_then(|key| key.check(track_called(key.text()?, ruleset))),
        is_ended_by_the_gm: table
            .get("ends")
            .and_then(|ends| ends.one_of(ENDINGS))
            .unwrap_or(false),
    }
}
