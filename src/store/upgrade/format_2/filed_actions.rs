//! Format 2's filed actions, which become routines.

use serde_json::{Value, json};

use crate::store::upgrade::json::{elements, set, take};

/// Each becomes a routine of one step, in the order of filing. The routines that were already
/// stored need no change, here or in an undo step's command.
pub fn turn_into_routines(conflict: &mut Value) {
    let filed_actions = take(conflict, "ahead");
    let mut routines: Vec<Value> =
        elements(&filed_actions).iter().map(routine_of_one_step).collect();
    routines.extend_from_slice(elements(&conflict["routines"]));
    set(conflict, "routines", routines);
}

fn routine_of_one_step(filed: &Value) -> Value {
    json!({
        "actor": filed["actor"],
        "steps": [filed["input"]],
        "repeats": false,
        "ends_the_turn": false,
        "filed_action": filed["action"],
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::rules::model::action::{Action, ActionInput, Verb};
    use crate::rules::model::character::ActorId;
    use crate::rules::model::state::Routine;
    use crate::rules::play::Move;
    use crate::store::upgrade::format_2::{ServerGames, upgrade};

    /// A routine for the first character, as format 2 stored it.
    fn old_routine() -> Value {
        let steps = [ActionInput::of(&Verb::PASS)];
        json!({ "actor": 0, "steps": steps, "repeats": true, "ends_the_turn": false })
    }

    /// What that is read as.
    fn routine() -> Routine {
        let steps = vec![ActionInput::of(&Verb::PASS)];
        Routine { repeats: true, ..Routine::new(ActorId::nth(0), steps) }
    }

    fn old_filed_action(seat: usize, verb: Verb) -> Value {
        json!({ "actor": seat, "input": ActionInput::of(&verb), "action": Action::plain(verb) })
    }

    fn filed_action(seat: usize, verb: Verb) -> Routine {
        let routine = Routine::new(ActorId::nth(seat), vec![ActionInput::of(&verb)]);
        Routine { filed_action: Some(Box::new(Action::plain(verb))), ..routine }
    }

    #[test]
    fn filed_actions_become_routines_in_a_record_and_in_an_undo_step() {
        for (table, key) in [("tables", "state"), ("undo", "before")] {
            let ahead = [old_filed_action(1, Verb::STANCE), old_filed_action(0, Verb::PASS)];
            let conflict = json!({ "ahead": ahead, "routines": [old_routine()] });
            let mut row = json!({ key: { "conflict": conflict } });

            upgrade(table, &mut row, &ServerGames::default());

            let conflict = &row[key]["conflict"];
            let routines: Vec<Routine> =
                serde_json::from_value(conflict["routines"].clone()).unwrap();
            let expected = [filed_action(1, Verb::STANCE), filed_action(0, Verb::PASS), routine()];
            assert_eq!(routines, expected);
            assert_eq!(conflict.get("ahead"), None);
        }
    }

    #[test]
    fn a_routine_in_a_stored_command_is_read_as_it_is() {
        let stored: Move = serde_json::from_value(json!({ "TakeOn": old_routine() })).unwrap();
        assert!(matches!(stored, Move::TakeOn(read) if read == routine()));
    }
}
