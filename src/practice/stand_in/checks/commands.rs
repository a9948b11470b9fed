//! The commands that the bot registers.

use serde_json::Value;

use super::super::kinds::{command, option};
use super::super::world::{list, text};
use super::json_field::{JsonField, problems_in, unique};

/// The largest whole number that JavaScript holds exactly.
const LARGEST: i64 = (1 << 53) - 1;
const MOST_OF_EACH_KIND: [(u64, usize); 3] =
    [(command::SLASH, 100), (command::ON_A_USER, 15), (command::ON_A_MESSAGE, 15)];

/// What a list of options is under, which decides what it may hold.
#[derive(Clone, Copy)]
enum Parent {
    Command,
    Group,
    Subcommand,
}

pub fn commands(body: &Value) -> Vec<String> {
    problems_in(body, |body| {
        let commands = body.required().items(0..=130);
        for (kind, most) in MOST_OF_EACH_KIND {
            let alike = Vec::from_iter(commands.iter().filter(|command| kind_of(command) == kind));
            body.count(alike.len(), "commands of one kind", 0..=most);
            unique(alike.iter().map(|command| command.get("name")));
        }
        for one in &commands {
            command(one);
        }
    })
}

fn kind_of(node: &JsonField<'_>) -> u64 {
    node.value["type"].as_u64().unwrap_or(command::SLASH)
}

fn command(command: &JsonField<'_>) {
    command.get("type").integer(1..=3);
    command.get("nsfw").boolean();
    command.get("default_member_permissions").snowflake();
    for (name, highest) in [("contexts", 2), ("integration_types", 1)] {
        let places = command.get(name).items(1..=3);
        for place in &places {
            place.integer(0..=highest);
        }
        unique(places);
    }
    if kind_of(command) == command::SLASH {
        heading(command);
        options(command, Parent::Command);
        command.count(size(command.value), "characters in all", 0..=8000);
    } else {
        command.get("name").required().text(1..=32);
        command.get("description").text(0..=0);
        command.get("options").items(0..=0);
    }
}

fn heading(node: &JsonField<'_>) {
    let name = node.get("name");
    let is_allowed = |c: char| (c.is_alphanumeric() && !c.is_uppercase()) || "-_'".contains(c);
    if !name.required().text(1..=32).chars().all(is_allowed) {
        name.refuse(format_args!("cannot be {}", name.value));
    }
    node.get("description").required().text(1..=100);
}

fn options(node: &JsonField<'_>, parent: Parent) {
    let field = node.get("options");
    let options = field.items(0..=25);
    unique(options.iter().map(|option| option.get("name")));
    if !options.is_sorted_by_key(|option| option.value["required"] != true) {
        field.refuse("has a required option after an optional one");
    }
    let is_a_branch =
        |node: &&JsonField<'_>| matches!(kind_of(node), option::SUBCOMMAND | option::GROUP);
    let branches = options.iter().filter(is_a_branch).count();
    if branches != 0 && branches != options.len() {
        field.refuse("mixes subcommands with options");
    }
    for child in &options {
        child.get("type").required().integer(1..=11);
        heading(child);
        match (parent, kind_of(child)) {
            (Parent::Command, option::GROUP) => branch(child, Parent::Group),
            (Parent::Command | Parent::Group, option::SUBCOMMAND) => {
                branch(child, Parent::Subcommand);
            }
            (Parent::Group, _) | (Parent::Subcommand, option::SUBCOMMAND | option::GROUP) => {
                child.refuse("cannot be nested here");
            }
            (_, kind) => leaf(child, kind),
        }
    }
}

fn branch(node: &JsonField<'_>, parent: Parent) {
    if node.get("required").boolean() == Some(true) {
        node.refuse("is a subcommand, and cannot be required");
    }
    options(node, parent);
}

fn leaf(leaf: &JsonField<'_>, kind: u64) {
    leaf.get("required").boolean();
    leaf.get("options").items(0..=0);
    let choices = leaf.get("choices").items(0..=25);
    let has_suggestions = leaf.get("autocomplete").boolean() == Some(true);
    let is_typed = matches!(kind, option::STRING | option::INTEGER | option::NUMBER);
    if has_suggestions && !choices.is_empty() {
        leaf.refuse("has both choices and autocomplete");
    }
    if !is_typed && (has_suggestions || !choices.is_empty()) {
        leaf.refuse("is of a type that has no choices or autocomplete");
    }
    for one in &choices {
        choice(one, kind);
    }
    bounds(leaf, kind);
}

fn bounds(leaf: &JsonField<'_>, kind: u64) {
    let shortest = leaf.get("min_length");
    let longest = leaf.get("max_length");
    if kind == option::STRING {
        let most = longest.integer(1..=6000).unwrap_or(6000);
        shortest.integer(0..=most);
    } else {
        shortest.forbidden("on this type");
        longest.forbidden("on this type");
    }

    let lowest = leaf.get("min_value");
    let highest = leaf.get("max_value");
    match kind {
        option::INTEGER => {
            let most = highest.integer(-LARGEST..=LARGEST).unwrap_or(LARGEST);
            lowest.integer(-LARGEST..=most);
        }
        option::NUMBER => {
            lowest.number();
            highest.number();
        }
        _ => {
            lowest.forbidden("on this type");
            highest.forbidden("on this type");
        }
    }
}

/// A fixed choice or a suggestion. Its value has its option's type.
pub fn choice(choice: &JsonField<'_>, option_kind: u64) {
    choice.get("name").required().text(1..=100);
    let value = choice.get("value");
    value.required();
    if option_kind == option::INTEGER {
        value.integer(-LARGEST..=LARGEST);
    } else if option_kind == option::NUMBER {
        value.number();
    } else {
        value.text(0..=100);
    }
}

/// The text of a command, an option or a choice, with all that is under it.
fn size(node: &Value) -> usize {
    let mut total = 0;
    for key in ["name", "description", "value"] {
        total += text(&node[key]).chars().count();
    }
    for child in list(&node["options"]).iter().chain(list(&node["choices"])) {
        total += size(child);
    }
    total
}
