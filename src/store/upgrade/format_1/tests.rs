//! What the fixtures do not hold.

use serde_json::{Value, json};

use super::people::People;

/// An on-the-spot Guard and an Orc have left, and a player's saved Guard is here.
fn upgraded(orders: Value, ahead: Value) -> Value {
    let actor = |id: Option<u8>, name, present: bool, player: Option<u8>| json!({ "sheet": { "id": id, "name": name }, "present": present, "player": player });
    let actors = [
        actor(None, "Guard", false, None),
        actor(Some(7), "Guard", true, Some(2)),
        actor(None, "Orc", false, None),
    ];
    let conflict = json!({ "ticket": 5, "rules": ["L-Con", "Combat"], "roster": { "actors": actors }, "ahead": ahead });
    let mut record = json!({ "gms": [1], "orders": orders, "state": { "conflict": conflict } });
    let people = People::of(&record, &json!([]));
    super::rows::upgrade("tables", &mut record, &people);
    record
}

#[test]
fn orders_stay_with_their_holder_and_keep_targets_who_have_left() {
    let order = json!({ "orders": [{ "wish": { "target": "Orc, Guard" } }] });
    let book = &upgraded(json!([[{ "Unsaved": "Guard" }, order], [{ "Saved": 7 }, {}]]), json!([]))
        ["orders"];
    assert_eq!([&book[0][0], &book[1][0]], [&json!({ "Local": 5001 }), &json!(7)]);
    assert_eq!(book[0][1]["orders"][0]["input"]["targets"], json!([{ "Local": 5003 }, 7]));
}

#[test]
fn what_a_gm_filed_for_a_player_is_still_the_gms() {
    let filed = json!([{ "actor": 1, "by_gm": true, "wish": { "description": "Salutes." } }]);
    let input = &upgraded(json!([]), filed)["state"]["conflict"]["ahead"][0]["input"];
    assert_eq!((&input["by_gm"], &input["description"]["by"]), (&json!(true), &json!(1)));
}
