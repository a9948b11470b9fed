//! What Discord refuses, from its documentation.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use serde_json::Value;

use super::world::{Files, embed_texts, list, text};

#[derive(Default)]
struct Problems(Vec<String>);

impl Problems {
    fn unless(&mut self, holds: bool, problem: &str) {
        self.0.extend((!holds).then(|| problem.to_owned()));
    }

    fn count(&mut self, what: &str, count: usize, allowed: RangeInclusive<usize>) {
        self.0.extend(
            (!allowed.contains(&count)).then(|| format!("{what}: {count} is outside {allowed:?}")),
        );
    }

    fn length(&mut self, what: &str, value: &Value, allowed: RangeInclusive<usize>) {
        self.count(what, text(value).trim().chars().count(), allowed);
    }

    fn unique<'a>(&mut self, what: &str, values: impl Iterator<Item = &'a Value>) {
        let mut seen = HashSet::new();
        let repeated = values.filter_map(Value::as_str).find(|value| !seen.insert(*value));
        self.0.extend(repeated.map(|value| format!("{what} {value} is used twice")));
    }
}

pub fn message(body: &Value, files: &Files) -> Vec<String> {
    let mut problems = Problems::default();
    let (embeds, rows) = (list(&body["embeds"]), list(&body["components"]));
    let size: usize =
        embeds.iter().flat_map(embed_texts).map(|text| text.trim().chars().count()).sum();
    problems.unless(size > 0 || !text(&body["content"]).trim().is_empty(), "the message is empty");
    problems.length("content", &body["content"], 0..=2000);
    problems.length("nonce", &body["nonce"], 0..=25);
    problems.count("embeds", embeds.len(), 0..=10);
    problems.count("files", files.len(), 0..=10);
    problems.count("all embeds' text", size, 0..=6000);
    problems.count("users allowed a ping", list(&body["allowed_mentions"]["users"]).len(), 0..=100);
    files.values().for_each(|file| problems.count("a file's bytes", file.len(), 1..=10 << 20));
    list(&body["attachments"])
        .iter()
        .for_each(|file| problems.length("alt text", &file["description"], 0..=1024));
    for embed in embeds {
        for picture in ["image", "thumbnail"] {
            let shown = text(&embed[picture]["url"]).strip_prefix("attachment://");
            problems.unless(
                shown.is_none_or(|name| files.contains_key(name)),
                "an embed shows a file that is not attached",
            );
        }
        problems.length("embed author", &embed["author"]["name"], 0..=256);
        problems.unless(embed_texts(embed).any(|it| !it.trim().is_empty()), "an embed is empty");
        problems.length("embed title", &embed["title"], 0..=256);
        problems.length("embed description", &embed["description"], 0..=4096);
        problems.length("embed footer", &embed["footer"]["text"], 0..=2048);
        problems.count("embed fields", list(&embed["fields"]).len(), 0..=25);
        for field in list(&embed["fields"]) {
            problems.length("field name", &field["name"], 1..=256);
            problems.length("field value", &field["value"], 1..=1024);
        }
    }
    problems.count("component rows", rows.len(), 0..=5);
    problems.unique(
        "custom_id",
        rows.iter().flat_map(|row| list(&row["components"])).map(|c| &c["custom_id"]),
    );
    for controls in rows.iter().map(|row| list(&row["components"])) {
        let has_menu = controls.iter().any(|control| control["type"] == 3);
        problems.count("a row's components", controls.len(), 1..=if has_menu { 1 } else { 5 });
        controls.iter().for_each(|one| control(one, &mut problems));
    }
    problems.0
}

fn control(control: &Value, problems: &mut Problems) {
    problems.length("custom_id", &control["custom_id"], 1..=100);
    let Some(options) = control["options"].as_array() else {
        return problems.length("button label", &control["label"], 1..=80);
    };
    let most = control["max_values"].as_u64().unwrap_or(1) as usize;
    problems.count("menu options", options.len(), most.max(1)..=25);
    problems.unique("menu value", options.iter().map(|option| &option["value"]));
    for option in options {
        problems.length("option label", &option["label"], 1..=100);
        problems.length("option value", &option["value"], 1..=100);
        problems.length("option description", &option["description"], 0..=100);
    }
}

/// A first response, apart from any message in it.
pub fn response(interaction: &Value, body: &Value) -> Vec<String> {
    let mut problems = Problems::default();
    let (kind, data) = (body["type"].as_u64().unwrap_or(0), &body["data"]);
    let fits = match (interaction["type"].as_u64().unwrap_or(0), kind) {
        (3 | 5, 6 | 7) => interaction.get("message").is_some(),
        (2 | 3 | 5, 4 | 5) | (2 | 3, 9) | (4, 8) => true,
        _ => false,
    };
    problems.unless(
        fits,
        &format!("response {kind} cannot answer interaction {}", interaction["type"]),
    );
    problems.count("suggestions", list(&data["choices"]).len(), 0..=25);
    for choice in list(&data["choices"]) {
        problems.length("suggestion name", &choice["name"], 1..=100);
        problems.length("suggestion value", &choice["value"], 0..=100);
    }
    if kind == 9 {
        problems.length("modal title", &data["title"], 1..=45);
        problems.length("modal custom_id", &data["custom_id"], 1..=100);
        problems.count("modal fields", list(&data["components"]).len(), 1..=5);
        for row in list(&data["components"]) {
            problems.length("modal label", &row["components"][0]["label"], 1..=45);
            problems.length("modal value", &row["components"][0]["value"], 0..=4000);
        }
    }
    problems.0
}

pub fn command(command: &Value) -> Vec<String> {
    let mut problems = Problems::default();
    if command["type"] == 3 {
        problems.length("name", &command["name"], 1..=32);
        problems.unless(
            text(&command["description"]).is_empty() && list(&command["options"]).is_empty(),
            "a message command has only a name",
        );
        return problems.0;
    }
    let size = node(command, &mut problems);
    problems.count("all of its text", size, 0..=8000);
    problems
        .0
        .into_iter()
        .map(|problem| format!("/{}: {problem}", text(&command["name"])))
        .collect()
}

/// Checks a command or option, and returns how much text it and its children hold.
fn node(node: &Value, problems: &mut Problems) -> usize {
    let (name, options, choices) =
        (text(&node["name"]), list(&node["options"]), list(&node["choices"]));
    let is_allowed = |c: char| (c.is_alphanumeric() && !c.is_uppercase()) || "-_'".contains(c);
    problems.unless(name.chars().all(is_allowed), &format!("{name} is not a valid name"));
    problems.length(name, &node["name"], 1..=32);
    problems.length(&format!("{name}'s description"), &node["description"], 1..=100);
    problems.count(&format!("{name}'s options and choices"), options.len() + choices.len(), 0..=25);
    problems.unique("option", options.iter().map(|option| &option["name"]));
    problems.unless(
        options.is_sorted_by_key(|o| o["required"] != true),
        "a required option follows an optional one",
    );
    problems.unless(
        choices.is_empty() || node["autocomplete"] != true,
        "choices and autocomplete are both set",
    );
    let own = [node]
        .into_iter()
        .chain(choices)
        .flat_map(|part| ["name", "description", "value"].map(|key| text(&part[key])));
    let own: usize = own.map(|text| text.chars().count()).sum();
    own + options.iter().map(|option| self::node(option, problems)).sum::<usize>()
}
