//! The commands that the bot registers.

use serde_json::Value;

use super::super::json::{list, text};
use super::super::kinds::{command, option};
use super::json_field::{JsonField, problems_in, refuse_repeats};

/// The largest whole number that JavaScript holds exactly.
const LARGEST: i64 = (1 << 53) - 1;
const MOST_OF_EACH_KIND: [(u64, usize); 3] =
    [(command::SLASH, 100), (command::ON_A_USER, 15), (command::ON_A_MESSAGE, 15)];

/// What a list of options is under, which decides what it may hold.
#[derive(Clone, Copy)]
enum OptionParent {
    Command,
    Group,
    Subcommand,
}

pub fn commands(body: &Value) -> Vec<String> {
    problems_in(body, |body| {
        let commands = body.required().items(0..=130);
        for (kind, most) in MOST_OF_EACH_KIND {
            let alike: Vec<_> =
                commands.iter().filter(|command| kind_of(command) == kind).collect();
            body.count(alike.len(), "commands of one kind", 0..=most);
            refuse_repeats(alike.iter().map(|command| command.get("name")));
        }
        for command in &commands {
            check_command(command);
        }
    })
}

fn kind_of(node: &JsonField<'_>) -> u64 {
    node.value["type"].as_u64().unwrap_or(command::SLASH)
}

fn check_command(command: &JsonField<'_>) {
    command.get("type").integer(1..=3);
    command.get("nsfw").boolean();
    command.get("default_member_permissions").snowflake();
    for (name, highest) in [("contexts", 2), ("integration_types", 1)] {
        let places = command.get(name).items(1..=3);
        for place in &places {
            place.integer(0..=highest);
        }
        refuse_repeats(places);
    }
    if kind_of(command) == command::SLASH {
        check_heading(command);
        check_options(command, OptionParent::Command);
        command.count(characters_in(command.value), "characters in all", 0..=8000);
    } else {
        command.get("name").required().text(1..=32);
        command.get("description").text(0..=0);
        command.get("options").items(0..=0);
    }
}

/// The name and description of a command or an option.
fn check_heading(node: &JsonField<'_>) {
    let name = node.get("name");
    let is_allowed = |letter: char| {
        (letter.is_alphanumeric() && !letter.is_uppercase()) || "-_'".contains(letter)
    };
    if !name.required().text(1..=32).chars().all(is_allowed) {
        name.refuse(format_args!("cannot be {}", name.value));
    }
    node.get("description").required().text(1..=100);
}

fn check_options(node: &JsonField<'_>, parent: OptionParent) {
    let field = node.get("options");
    let options = field.items(0..=25);
    refuse_repeats(options.iter().map(|option| option.get("name")));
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
        check_heading(child);
        match (parent, kind_of(child)) {
            (OptionParent::Command, option::GROUP) => check_branch(child, OptionParent::Group),
            (OptionParent::Command | OptionParent::Group, option::SUBCOMMAND) => {
                check_branch(child, OptionParent::Subcommand);
            }
            (OptionParent::Group, _)
            | (OptionParent::Subcommand, option::SUBCOMMAND | option::GROUP) => {
                child.refuse("cannot be nested here");
            }
            (_, kind) => check_leaf(child, kind),
        }
    }
}

/// A subcommand or a group.
fn check_branch(node: &JsonField<'_>, parent: OptionParent) {
    if node.get("required").boolean() == Some(true) {
        node.refuse("is a subcommand, and cannot be required");
    }
    check_options(node, parent);
}

/// An option that takes a value.
fn check_leaf(leaf: &JsonField<'_>, kind: u64) {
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
    for choice in &choices {
        check_choice(choice, kind);
    }
    check_bounds(leaf, kind);
}

fn check_bounds(leaf: &JsonField<'_>, kind: u64) {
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
pub fn check_choice(choice: &JsonField<'_>, option_kind: u64) {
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
fn characters_in(node: &Value) -> usize {
    let mut total = 0;
    for key in ["name", "description", "value"] {
        total += text(&node[key]).chars().count();
    }
    for child in list(&node["options"]).iter().chain(list(&node["choices"])) {
        total += characters_in(child);
    }
    total
}
