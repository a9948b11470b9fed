//! Which response fits which interaction, and what a form or a suggestion may hold.

use reqwest::Method;
use serde_json::{Value, json};

use super::{COMMAND, FORM, FakeBot, KEYSTROKE, MakeValue, PRESS, letters, list_of, replaced};

fn text_box(id: usize) -> Value {
    let input = json!({ "type": 4, "style": 2, "label": "Words", "custom_id": id.to_string() });
    json!({ "type": 1, "components": [input] })
}

fn modal() -> Value {
    let data = json!({ "custom_id": "form", "title": "Write", "components": list_of(2, text_box) });
    json!({ "type": 9, "data": data })
}

fn choice(_: usize) -> Value {
    json!({ "name": "Elf", "value": "Elf" })
}

fn suggestions() -> Value {
    json!({ "type": 8, "data": { "choices": list_of(1, choice) } })
}

fn reply() -> Value {
    json!({ "type": 4, "data": { "content": "Hello" } })
}

#[tokio::test]
async fn a_response_must_fit_its_interaction() {
    let bot = FakeBot::start().await;
    bot.post().await;
    let responses: [(Value, &[u64]); 7] = [
        (json!({ "type": 1 }), &[]),
        (reply(), &[COMMAND, PRESS, FORM]),
        (json!({ "type": 5 }), &[COMMAND, PRESS, FORM]),
        (json!({ "type": 6 }), &[PRESS]),
        (replaced(&reply(), "type", json!(7)), &[PRESS]),
        (suggestions(), &[KEYSTROKE]),
        (modal(), &[COMMAND, PRESS]),
    ];
    for (response, fits) in responses {
        for kind in [COMMAND, PRESS, KEYSTROKE, FORM] {
            let verdict = bot.respond(kind, &response).await;
            if fits.contains(&kind) {
                verdict.accepted();
            } else {
                verdict.invalid("cannot answer");
            }
        }
    }
    let silent_deferral = json!({ "type": 5, "data": { "flags": 4096 } });
    bot.respond(COMMAND, &silent_deferral).await.invalid("flags has 4096");
}

#[tokio::test]
async fn a_form_and_a_suggestion_have_their_limits() {
    let limits: [(u64, &str, usize, MakeValue); 11] = [
        (COMMAND, "data.title", 45, letters),
        (COMMAND, "data.custom_id", 100, letters),
        (COMMAND, "data.components", 5, |count| list_of(count, text_box)),
        (COMMAND, "data.components.0.components.0.label", 45, letters),
        (COMMAND, "data.components.0.components.0.custom_id", 100, letters),
        (COMMAND, "data.components.0.components.0.value", 4000, letters),
        (COMMAND, "data.components.0.components.0.placeholder", 100, letters),
        (COMMAND, "data.components.0.components.0.max_length", 4000, Value::from),
        (KEYSTROKE, "data.choices", 25, |count| list_of(count, choice)),
        (KEYSTROKE, "data.choices.0.name", 100, letters),
        (KEYSTROKE, "data.choices.0.value", 100, letters),
    ];
    let bot = FakeBot::start().await;
    for (kind, path, most, make) in limits {
        let sound = if kind == KEYSTROKE { suggestions() } else { modal() };
        bot.respond(kind, &replaced(&sound, path, make(most))).await.accepted();
        let verdict = bot.respond(kind, &replaced(&sound, path, make(most + 1))).await;
        verdict.invalid(&format!(" {}", most + 1));
    }

    let input = &text_box(7)["components"][0];
    let overfilled = replaced(&replaced(input, "max_length", json!(2)), "value", letters(3));
    for (path, value, problem) in [
        ("data.title", json!(""), "title has 0"),
        ("data.components", json!([]), "has 0 items"),
        ("data.components.1", text_box(0), "custom_id repeats"),
        ("data.components.0.components", json!([input, input]), "has 2 items"),
        ("data.components.0.components.0", overfilled, "value has 3"),
        ("data.components.0.components.0.style", json!(3), "style is 3"),
    ] {
        bot.respond(COMMAND, &replaced(&modal(), path, value)).await.invalid(problem);
    }
    for (path, value, problem) in [
        ("data.choices.0.name", json!(" "), "name has 0"),
        ("data.choices.0.value", json!(7), "is not a string"),
    ] {
        bot.respond(KEYSTROKE, &replaced(&suggestions(), path, value)).await.invalid(problem);
    }
}

#[tokio::test]
async fn a_token_answers_once_and_then_follows_up_for_a_while() {
    let bot = FakeBot::start().await;
    let interaction = bot.interaction(COMMAND);
    let more = json!({ "content": "More" });
    bot.json(Method::POST, &interaction.webhook, &more).await.refused_with(10015);
    let with_another_token = interaction.callback.replace("secret", "other");
    bot.json(Method::POST, &with_another_token, &reply()).await.refused_with(10062);

    bot.json(Method::POST, &interaction.callback, &reply()).await.accepted();
    bot.json(Method::POST, &interaction.callback, &reply()).await.refused_with(40060);
    bot.json(Method::POST, &interaction.webhook, &more).await.accepted();

    let keystroke = bot.interaction(KEYSTROKE);
    bot.json(Method::POST, &keystroke.callback, &suggestions()).await.accepted();
    bot.json(Method::POST, &keystroke.webhook, &more).await.refused_with(10015);

    let unanswered = bot.interaction(COMMAND);
    bot.discord.world().seconds_ahead += 2 * 3600;
    bot.json(Method::POST, &unanswered.callback, &reply()).await.refused_with(10062);
    bot.json(Method::POST, &interaction.webhook, &more).await.refused_with(50027);
}
