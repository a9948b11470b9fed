//! Actions in format 1, with their inputs and their rolls, and what they become.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::people::People;
use crate::store::upgrade::json::{change_at, elements, rename, set, set_if_missing, take};

/// `effects` are those that its actor bears.
pub fn upgrade_declared_action(declared: &mut Value, effects: &[Value], people: &People) {
    let seat = declared["actor"].clone();
    let actor = people.seated(&seat);
    change_at(declared, "action", &mut |action| {
        upgrade_action(action, &actor.sheet, &actor.author)
    });
    mark_origins_of_modifiers(declared, effects);
    upgrade_roll_and_grade(declared, people);

    change_at(declared, "action.plan", &mut |plan| {
        take(plan, "ends");
        if people.game == "L-Con" {
            turn_the_branch_into_impacts(plan, &seat);
        }
    });

    rename(declared, "clashes", "exchanges");
    change_at(declared, "exchanges.*", &mut |exchange| upgrade_exchange(exchange, people));
}

/// A modifier from the GM is a ruling, unless it came of one of the GM's effects. Once an action
/// was locked, those were among its modifiers too, under the same name.
fn mark_origins_of_modifiers(declared: &mut Value, effects: &[Value]) {
    let is_locked = declared["stage"].is_object();
    let mut mods_of_effects: Vec<&Value> = effects
        .iter()
        .filter(|effect| is_locked && effect["source"] == "GM")
        .map(|effect| &effect["what"]["Mods"][0])
        .collect();

    change_at(declared, "modifiers.*", &mut |modifier| {
        if modifier["source"] != "GM" {
            mark_if_stated(modifier);
            return;
        }
        match mods_of_effects.iter().position(|mods| **mods == modifier["amount"]["Mods"]) {
            // Each effect accounts for one modifier.
            Some(index) => {
                mods_of_effects.remove(index);
            }
            None => set(modifier, "origin", "Ruling"),
        }
    });
}

/// What an L-Con ability gave its user was kept as the one branch of its plan.
fn turn_the_branch_into_impacts(plan: &mut Value, user_seat: &Value) {
    let branches = take(plan, "branches");
    let changes = elements(&branches[0]["changes"]);
    let impacts: Vec<Value> = changes.iter().map(|change| json!([user_seat, change])).collect();
    set(plan, "also", impacts);
}

fn upgrade_exchange(exchange: &mut Value, people: &People) {
    let author = &people.seated(&exchange["target"]).author;
    // No defence is an ability, whatever its name, so no sheet is looked at.
    let no_sheet = &Value::Null;
    for path in ["answer.Given", "answer.Proposed.1"] {
        change_at(exchange, path, &mut |defence| upgrade_action(defence, no_sheet, author));
    }
    upgrade_roll_and_grade(exchange, people);
}

/// `sheet` is its actor's, and `author` is the user whose words it carries.
pub fn upgrade_action(action: &mut Value, sheet: &Value, author: &Value) {
    set_if_missing(action, "cost", 1);
    change_at(action, "verb", &mut |verb| upgrade_verb(verb, sheet));
    change_at(action, "stated.*", &mut mark_if_stated);
    for path in ["description", "trigger.Words"] {
        change_at(action, path, &mut |text| *text = with_author(text, author));
    }
    for path in ["plan.told", "plan.branches.*.told"] {
        change_at(action, path, &mut mark_as_finished);
    }
}

/// A verb was only a word. It now says whether it is built in, or one of the sheet's abilities.
pub fn upgrade_verb(verb: &mut Value, sheet: &Value) {
    let word = verb.as_str().unwrap_or_default();
    if sheet["system"] != "Crossroads SF" && sheet["abilities"].get(word).is_some() {
        *verb = json!({ "Ability": word });
    } else if ["Pass", "Waive", "Stance"].contains(&word) {
        *verb = json!({ "BuiltIn": word });
    }
}

/// For anything that has a `wish`, which was format 1's word for an action's input.
pub fn upgrade_wish(holder: &mut Value, author: &Value, people: &People) {
    rename(holder, "wish", "input");
    change_at(holder, "input", &mut |input| {
        for key in ["description", "when"] {
            change_at(input, key, &mut |text| *text = with_author(text, author));
        }
        let names = take(input, "picked");
        let targets: Vec<Value> = elements(&names).iter().map(|name| people.id_of(name)).collect();
        set(input, "targets", targets);
    });
}

/// For a declared action or an exchange.
fn upgrade_roll_and_grade(holder: &mut Value, people: &People) {
    change_at(holder, "roll", &mut |roll| upgrade_roll(roll, people));
    change_at(holder, "grade", &mut |grade| {
        take(grade, "faces");
        change_at(grade, "how", &mut mark_as_finished);
    });
}

fn upgrade_roll(roll: &mut Value, people: &People) {
    let usual_size = if people.game == "Crossroads SF" { 6 } else { 10 };
    let size_from_a_stance =
        elements(&roll["modifiers"]).iter().find_map(|modifier| modifier["amount"]["Die"].as_u64());
    size_the_faces(roll, &BTreeSet::from([size_from_a_stance.unwrap_or(usual_size)]));

    change_at(roll, "modifiers.*", &mut mark_if_stated);
    change_at(roll, "throw", &mut upgrade_throw);
    change_at(roll, "ruled", &mut |outcome| *outcome = json!([0, outcome]));
}

pub fn upgrade_throw(throw: &mut Value) {
    set_if_missing(throw, "statistic", 0);
    change_at(throw, "working", &mut mark_as_finished);
    change_at(throw, "sources", &mut mark_as_finished);
}

/// A face was kept without the size of its die, so it is kept for each size that could have shown
/// it.
pub fn size_the_faces(holder: &mut Value, sizes: &BTreeSet<u64>) {
    change_at(holder, "faces", &mut |faces| {
        let mut dice = Vec::new();
        for face in elements(faces).iter().filter_map(Value::as_u64) {
            for sides in sizes.range(face..) {
                dice.push(json!([sides, face]));
            }
        }
        *faces = dice.into();
    });
}

/// A modifier that the player typed was known only by the name of its source.
pub fn mark_if_stated(modifier: &mut Value) {
    if modifier["source"] == "stated" {
        set(modifier, "origin", "Stated");
    }
}

/// The bot's own text stays as it was written, until its turn is over. `false` is an empty value.
pub fn mark_as_finished(text: &mut Value) {
    *text = if text == "" { false.into() } else { json!({ "Finished": text }) };
}

/// A user's text, with the user who wrote it.
pub fn with_author(text: &Value, author: &Value) -> Value {
    json!({ "by": author.as_u64().unwrap_or_default(), "text": text })
}
