//! The commands as they are registered, and the reference that is made from them.

use std::collections::BTreeMap;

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

#[tokio::test]
async fn the_commands_are_within_discords_limits() {
    /// The characters of a command or option with all below it, and the most options that any part has.
    fn size(node: &Value) -> (usize, usize) {
        let own = ["name", "description", "value"].map(|key| {
            node.get(key).map_or(0, |it| it.to_string().trim_matches('"').chars().count())
        });
        let below = [list(&node["options"]), list(&node["choices"])].concat();
        below
            .iter()
            .map(size)
            .fold((own.iter().sum(), below.len()), |a, b| (a.0 + b.0, a.1.max(b.1)))
    }
    let commands = Process::start().await.discord.world().commands.clone();
    assert!((1..=100).contains(&commands.len()));
    for command in &commands {
        let (characters, options) = size(command);
        println!("{}: {characters} characters, {options} options", command["name"]);
        assert!(characters <= 8000 && options <= 25);
    }
}

/// Each command or option of a shape by its whole name, with its type and whether it must be given.
fn paths(shape: &str) -> BTreeMap<String, (&str, bool)> {
    let mut path = Vec::new();
    let each = shape.lines().map(|line| {
        path.truncate((line.len() - line.trim_start().len()) / 2);
        let (name, rest) =
            line.trim().split_once(" type:").or(line.trim().split_once(' ')).unwrap();
        path.push(name);
        (path.join(" "), (rest.split(' ').next().unwrap(), rest.contains("required:true")))
    });
    each.collect()
}

/// People and scripts depend on all that a release had. It may grow, and must not otherwise change.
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
    let now = String::from_iter(commands.iter().map(|it| shape(it, 0)));
    for released in
        [include_str!("../fixtures/1-commands.txt"), include_str!("../fixtures/2-commands.txt")]
    {
        let (then, now) = (paths(released), paths(&now));
        for (path, (kind, was_required)) in &then {
            assert!(
                now.get(path).is_some_and(|it| it.0 == *kind && it.1 <= *was_required),
                "{path} has changed"
            );
        }
        for (path, _) in now.iter().filter(|(path, it)| it.1 && !then.contains_key(*path)) {
            assert!(
                !then.contains_key(path.rsplit_once(' ').unwrap().0),
                "{path} is newly required"
            );
        }
    }
    insta::assert_snapshot!(now);
}
