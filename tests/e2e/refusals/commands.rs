//! Commands that cannot be registered.

use reqwest::Method;
use serde_json::{Value, json};

use super::{FakeBot, MakeValue, Verdict, letters, list_of, replaced};
use crate::stand_in::id_of;

async fn register(bot: &FakeBot, commands: &Value) -> Verdict {
    bot.json(Method::PUT, &format!("applications/{}/commands", id_of("bot")), commands).await
}

/// A command or an option, of the kind that has this number.
fn node(kind: u64, id: usize) -> Value {
    json!({ "type": kind, "name": format!("name-{id}"), "description": "Words" })
}

fn choices(count: usize) -> Value {
    list_of(count, |id| json!({ "name": "One", "value": id.to_string() }))
}

fn message_commands(count: usize) -> Value {
    list_of(count, |id| json!({ "type": 3, "name": format!("Use {id}") }))
}

/// A command with a string, an integer and a user.
fn sound_commands() -> Value {
    json!([replaced(&node(1, 0), "options", json!([node(3, 0), node(4, 1), node(6, 2)]))])
}

#[tokio::test]
async fn each_length_and_count_is_taken_at_its_limit_and_refused_past_it() {
    let limits: [(&str, usize, MakeValue); 7] = [
        ("0.name", 32, letters),
        ("0.description", 100, letters),
        ("0.options", 25, |count| list_of(count, |id| node(3, id))),
        ("0.options.0.name", 32, letters),
        ("0.options.0.description", 100, letters),
        ("0.options.0.choices", 25, choices),
        ("0.options.0.max_length", 6000, Value::from),
    ];
    let bot = FakeBot::start().await;
    for (path, most, make) in limits {
        register(&bot, &replaced(&sound_commands(), path, make(most))).await.accepted();
        let verdict = register(&bot, &replaced(&sound_commands(), path, make(most + 1))).await;
        verdict.invalid(&format!(" {}", most + 1));
    }
    register(&bot, &list_of(100, |id| node(1, id))).await.accepted();
    register(&bot, &list_of(101, |id| node(1, id))).await.invalid("101 commands");
    register(&bot, &message_commands(15)).await.accepted();
    register(&bot, &message_commands(16)).await.invalid("16 commands");
}

#[tokio::test]
async fn each_malformed_command_is_refused() {
    let under = |kind, child| json!([replaced(&node(kind, 0), "options", json!([child]))]);
    let long_choices = list_of(25, |_| json!({ "name": letters(100), "value": letters(100) }));
    let wordy = |id| replaced(&node(3, id), "choices", long_choices.clone());
    let suggested = replaced(&node(3, 0), "autocomplete", json!(true));
    let bounded = replaced(&node(4, 1), "max_value", json!(1));
    let flaws = [
        ("0.name", json!("Roll"), "cannot be"),
        ("0.name", json!("two words"), "cannot be"),
        ("0.description", json!(null), "description is missing"),
        ("0.type", json!(3), "description has 5"),
        ("0.type", json!(3), "options has 3"),
        ("0.contexts", json!([0, 0]), "contexts[1] repeats"),
        ("0.integration_types", json!([]), "has 0 items"),
        ("0.options", list_of(2, wordy), "characters in all"),
        ("0.options", under(1, node(1, 0)), "cannot be nested"),
        ("0.options", under(2, node(3, 0)), "cannot be nested"),
        (
            "0.options",
            json!([replaced(&node(1, 0), "required", json!(true))]),
            "cannot be required",
        ),
        ("0.options.0.type", json!(1), "mixes subcommands"),
        ("0.options.0.type", json!(12), "type is 12"),
        (
            "0.options.0",
            replaced(&suggested, "choices", choices(1)),
            "both choices and autocomplete",
        ),
        ("0.options.0.choices", json!([{ "name": "A", "value": letters(101) }]), "value has 101"),
        ("0.options.0.min_value", json!(1), "not allowed on this type"),
        ("0.options.1.name", json!("name-0"), "name repeats"),
        ("0.options.1.required", json!(true), "after an optional one"),
        ("0.options.1.choices", choices(1), "not a whole number"),
        ("0.options.1.max_length", json!(5), "not allowed on this type"),
        ("0.options.1.max_value", json!(1_u64 << 54), "max_value is"),
        ("0.options.1", replaced(&bounded, "min_value", json!(2)), "min_value is 2"),
        ("0.options.2.autocomplete", json!(true), "no choices or autocomplete"),
    ];
    let bot = FakeBot::start().await;
    for (path, value, problem) in flaws {
        register(&bot, &replaced(&sound_commands(), path, value)).await.invalid(problem);
    }
    register(&bot, &list_of(2, |_| node(1, 0))).await.invalid("name repeats");
}
