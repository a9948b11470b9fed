//! What the fixtures do not hold.

use serde_json::{Value, json};

use super::people::People;

const GM: u64 = 1;
const PLAYER: u64 = 2;
const SAVED_GUARD: u64 = 7;

/// A Guard and an Orc who were made on the spot have left, and a player's saved Guard is here.
fn old_record() -> Value {
    let actors = json!([
        { "sheet": { "id": null, "name": "Guard" }, "present": false, "player": null },
        { "sheet": { "id": SAVED_GUARD, "name": "Guard" }, "present": true, "player": PLAYER },
        { "sheet": { "id": null, "name": "Orc" }, "present": false, "player": null },
    ]);
    let conflict =
        json!({ "ticket": 5, "rules": ["L-Con", "Combat"], "roster": { "actors": actors } });
    json!({ "gms": [GM], "state": { "conflict": conflict } })
}

fn upgrade(record: &mut Value) {
    let people = People::of(record, &json!([]));
    super::upgrade("tables", record, &people);
}

#[test]
fn orders_stay_with_their_holder_and_keep_targets_who_have_left() {
    let orders = json!({ "orders": [{ "wish": { "target": "Orc, Guard" } }] });
    let mut record = old_record();
    record["orders"] = json!([[{ "Unsaved": "Guard" }, orders], [{ "Saved": SAVED_GUARD }, {}]]);

    upgrade(&mut record);

    let order_book = &record["orders"];
    assert_eq!(order_book[0][0], json!({ "Local": 5001 }));
    assert_eq!(order_book[1][0], SAVED_GUARD);
    let targets = &order_book[0][1]["orders"][0]["input"]["targets"];
    assert_eq!(*targets, json!([{ "Local": 5003 }, SAVED_GUARD]));
}

#[test]
fn what_a_gm_filed_for_a_player_is_still_the_gms() {
    let filed = json!({ "actor": 1, "by_gm": true, "wish": { "description": "Salutes." } });
    let mut record = old_record();
    record["state"]["conflict"]["ahead"] = json!([filed]);

    upgrade(&mut record);

    let input = &record["state"]["conflict"]["ahead"][0]["input"];
    assert_eq!(input["by_gm"], true);
    assert_eq!(input["description"]["by"], GM);
}
