//! The commands as they are registered, and the reference that is made from them.

use serde_json::Value;

use crate::process::Process;
use crate::stand_in::{list, text};

const PAGE: &str = "docs/commands.md";
const INTRODUCTION: &str = "# Commands

`[x]` is optional. Names and actions have autocomplete. The [guide to play](playing.md) shows the commands
in use. This page is generated from the commands that the bot registers. There are two more
under a message's Apps menu: [**Use as my post** and **Edit post**](writing.md).
";

fn section(name: &str, command: &Value) -> String {
    let options = list(&command["options"]);
    if options.iter().any(|option| option["type"] == 1) {
        return options
            .iter()
            .map(|sub| section(&format!("{name} {}", text(&sub["name"])), sub))
            .collect();
    }
    let usage = options.iter().map(|option| match text(&option["name"]) {
        name if option["required"] == true => format!(" {name}"),
        name => format!(" [{name}]"),
    });
    let lines = options.iter().map(|option| {
        let choices: Vec<&str> =
            list(&option["choices"]).iter().map(|it| text(&it["name"])).collect();
        let choices =
            if choices.is_empty() { String::new() } else { format!(" ({})", choices.join(", ")) };
        format!("\n- `{}`: {}{choices}", text(&option["name"]), text(&option["description"]))
    });
    let (usage, lines): (String, String) = (usage.collect(), lines.collect());
    format!("\n### `/{name}{usage}`\n\n{}.\n{lines}", text(&command["description"]))
        .trim_end()
        .to_owned()
        + "\n"
}

#[tokio::test]
async fn the_reference_is_current() {
    let commands = Process::start().await.discord.world().commands.clone();
    let slashed = commands.iter().filter(|it| it["type"] != 3);
    let page =
        slashed.fold(INTRODUCTION.to_owned(), |page, it| page + &section(text(&it["name"]), it));
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(PAGE, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(PAGE).unwrap() == page,
        "INSTA_UPDATE=always cargo test rewrites {PAGE}"
    );
}

/// People and scripts depend on all that is here. It may grow, and must not otherwise change.
#[tokio::test]
async fn the_commands_keep_their_shape() {
    fn shape(node: &Value, depth: usize) -> String {
        let keys = [
            "type",
            "required",
            "choices",
            "min_value",
            "max_value",
            "max_length",
            "autocomplete",
            "contexts",
            "integration_types",
        ];
        let plain = |key: &str| match key {
            "choices" => list(&node[key])
                .iter()
                .map(|it| format!("{}={}", text(&it["name"]), it["value"]))
                .collect::<Vec<_>>()
                .into(),
            _ => node[key].clone(),
        };
        let facts = keys
            .map(|key| (key, plain(key)))
            .into_iter()
            .filter(|(_, it)| !it.is_null() && *it != false && it.as_array() != Some(&Vec::new()));
        let facts: String = facts.map(|(key, value)| format!(" {key}:{value}")).collect();
        let below: String = list(&node["options"]).iter().map(|it| shape(it, depth + 2)).collect();
        format!("{:depth$}{}{facts}\n{below}", "", text(&node["name"]))
    }
    let commands = Process::start().await.discord.world().commands.clone();
    insta::assert_snapshot!(commands.iter().map(|it| shape(it, 0)).collect::<String>());
}
