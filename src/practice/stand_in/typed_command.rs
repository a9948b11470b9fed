//! Reading a typed slash command against the commands that the bot registered, as Discord's client
//! does. An error says why the client would not send the line.

use serde_json::{Value, json};

use super::client::ChannelMember;
use super::id_of;
use super::json::{list, text, user_json};
use super::kinds::command::SLASH;
use super::kinds::option::{ATTACHMENT, BOOLEAN, GROUP, INTEGER, ROLE, STRING, SUBCOMMAND, USER};

/// The most that a string option takes, unless it says otherwise.
const LONGEST_STRING: u64 = 6000;

/// The data of the interaction that sends this line.
pub fn command_data(
    commands: &[Value],
    line: &str,
    member: ChannelMember<'_>,
) -> Result<Value, String> {
    let command = TypedCommand::find(commands, line).map_err(expected_one_of)?;
    let given = command.given_options()?;
    for option in command.unused_options(&given) {
        if option["required"] == true {
            return Err(format!("it needs {}:", text(&option["name"])));
        }
    }

    let mut resolver = OptionResolver::new(member);
    let options = resolver.resolve_all(&given)?;
    Ok(command.into_data(options, resolver.resolved))
}

/// The data of the interaction that asks for suggestions for this line's last option.
pub fn keystroke_data(
    commands: &[Value],
    line: &str,
    member: ChannelMember<'_>,
) -> Result<Value, String> {
    let command = TypedCommand::find(commands, line).map_err(expected_one_of)?;
    let mut given = command.given_options()?;
    let Some(focused) = given.pop_if(|last| last.option["autocomplete"] == true) else {
        return Err("the last option has no suggestions".to_owned());
    };

    let mut resolver = OptionResolver::new(member);
    let mut options = resolver.resolve_all(&given)?;
    options.push(json!({
        "name": focused.option["name"],
        "type": focused.option["type"],
        "value": focused.typed,
        "focused": true,
    }));
    Ok(command.into_data(options, resolver.resolved))
}

/// The subcommands, option names and fixed choices that could follow `line`.
pub fn next_words(commands: &[Value], line: &str) -> Vec<String> {
    let command = match TypedCommand::find(commands, line) {
        Ok(command) => command,
        Err(expected) => return expected.into_iter().map(|word| format!("{word} ")).collect(),
    };
    let given = command.given_options().unwrap_or_default();

    let mut words = Vec::new();
    for option in command.unused_options(&given) {
        let name = text(&option["name"]);
        let choices = list(&option["choices"]);
        if option["type"] == BOOLEAN {
            words.push(format!("{name}:True"));
        } else if choices.is_empty() {
            words.push(format!("{name}:"));
        } else {
            words.extend(names_of(choices).iter().map(|choice| format!("{name}:{choice}")));
        }
    }
    words
}

/// A line whose first words have been found among the registered commands.
struct TypedCommand<'a> {
    /// The command, and then any group and subcommand.
    path: Vec<&'a Value>,
    /// The options that the last of those takes.
    options: &'a [Value],
    /// The line after the words of `path`.
    rest: &'a str,
}

/// A registered option, and what was typed for it.
struct GivenOption<'a> {
    option: &'a Value,
    typed: String,
}

impl<'a> TypedCommand<'a> {
    /// Where a word is missing or unknown, the error has the words that could stand there.
    fn find(commands: &'a [Value], line: &'a str) -> Result<Self, Vec<&'a str>> {
        let mut path = Vec::new();
        let mut candidates = commands;
        let mut rest = line.trim_start_matches('/');
        loop {
            rest = rest.trim_start();
            let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
            let is_named = |node: &&Value| text(&node["name"]).eq_ignore_ascii_case(word);
            let node = candidates.iter().find(is_named).ok_or_else(|| names_of(candidates))?;
            path.push(node);
            rest = after;

            let options = list(&node["options"]);
            if !options.iter().any(is_a_subcommand_or_group) {
                return Ok(Self { path, options, rest });
            }
            candidates = options;
        }
    }

    /// An option's value runs up to the next word that is an unused option's name and a colon.
    fn given_options(&self) -> Result<Vec<GivenOption<'a>>, String> {
        let mut given = Vec::new();
        for word in self.rest.split(' ') {
            if let Some(next) = self.option_begun_by(word, &given) {
                given.push(next);
            } else if let Some(last) = given.last_mut() {
                last.typed += &format!(" {word}");
            } else if !word.is_empty() {
                let names = names_of(self.options).join(": ");
                return Err(format!("“{word}” is not one of its options: {names}:"));
            }
        }
        Ok(given)
    }

    fn option_begun_by(&self, word: &str, given: &[GivenOption<'a>]) -> Option<GivenOption<'a>> {
        let (name, typed) = word.split_once(':')?;
        let option =
            self.unused_options(given).into_iter().find(|option| option["name"] == name)?;
        Some(GivenOption { option, typed: typed.to_owned() })
    }

    fn unused_options(&self, given: &[GivenOption<'a>]) -> Vec<&'a Value> {
        let is_given = |option: &Value| given.iter().any(|given| given.option == option);
        self.options.iter().filter(|option| !is_given(option)).collect()
    }

    /// Nests the options under their subcommand, and that under its group.
    fn into_data(self, mut options: Vec<Value>, resolved: Value) -> Value {
        for node in self.path.iter().skip(1).rev() {
            options =
                vec![json!({ "name": node["name"], "type": node["type"], "options": options })];
        }
        let name = self.path.first().map_or("", |command| text(&command["name"]));
        json!({
            "id": id_of(name).to_string(),
            "name": name,
            "type": SLASH,
            "options": options,
            "resolved": resolved,
        })
    }
}

/// Turns what was typed into values.
struct OptionResolver<'a> {
    member: ChannelMember<'a>,
    /// The users, roles and files that the values name by id.
    resolved: Value,
}

impl<'a> OptionResolver<'a> {
    fn new(member: ChannelMember<'a>) -> Self {
        Self { member, resolved: json!({}) }
    }

    fn resolve_all(&mut self, given: &[GivenOption<'_>]) -> Result<Vec<Value>, String> {
        let mut options = Vec::new();
        for GivenOption { option, typed } in given {
            let name = text(&option["name"]);
            let value = self
                .resolve(option, typed.trim())
                .map_err(|expected| format!("{name}: takes {expected}"))?;
            options.push(json!({ "name": name, "type": option["type"], "value": value }));
        }
        Ok(options)
    }

    /// An error says what the option takes.
    fn resolve(&mut self, option: &Value, typed: &str) -> Result<Value, String> {
        let choices = list(&option["choices"]);
        if !choices.is_empty() {
            return parse_choice(choices, typed);
        }

        let name = typed.trim_start_matches('@');
        let id = id_of(name).to_string();
        match option["type"].as_u64().unwrap_or(0) {
            STRING => parse_string(option, typed),
            INTEGER => parse_integer(option, typed),
            BOOLEAN => parse_boolean(typed),
            USER => {
                let roles = self.member.role_ids_of(name);
                self.resolved["users"][&id] = user_json(name);
                self.resolved["members"][&id] = json!({ "roles": roles, "flags": 0 });
                Ok(id.into())
            }
            ROLE => {
                self.resolved["roles"][&id] = role_json(name);
                Ok(id.into())
            }
            ATTACHMENT => {
                self.resolved["attachments"][&id] = json!({ "id": id, "filename": typed });
                Ok(id.into())
            }
            other => Err(format!("a value of type {other}, which cannot be typed here")),
        }
    }
}

fn parse_choice(choices: &[Value], typed: &str) -> Result<Value, String> {
    match choices.iter().find(|choice| text(&choice["name"]).eq_ignore_ascii_case(typed)) {
        Some(choice) => Ok(choice["value"].clone()),
        None => Err(names_of(choices).join(" or ")),
    }
}

fn parse_string(option: &Value, typed: &str) -> Result<Value, String> {
    let most = option["max_length"].as_u64().unwrap_or(LONGEST_STRING);
    if typed.is_empty() || typed.chars().count() as u64 > most {
        return Err(format!("from 1 to {most} characters"));
    }
    Ok(typed.into())
}

fn parse_integer(option: &Value, typed: &str) -> Result<Value, String> {
    // poise registers even a whole number's bounds as floats.
    let lowest = option["min_value"].as_f64().unwrap_or(f64::MIN);
    let highest = option["max_value"].as_f64().unwrap_or(f64::MAX);
    match typed.parse::<i64>() {
        Ok(number) if (lowest..=highest).contains(&(number as f64)) => Ok(number.into()),
        _ => Err(format!("a whole number from {lowest} to {highest}")),
    }
}

fn parse_boolean(typed: &str) -> Result<Value, String> {
    match typed.to_lowercase().as_str() {
        "true" => Ok(true.into()),
        "false" => Ok(false.into()),
        _ => Err("True or False".to_owned()),
    }
}

fn role_json(name: &str) -> Value {
    json!({
        "id": id_of(name).to_string(),
        "name": name,
        "color": 0,
        "colors": { "primary_color": 0 },
        "position": 1,
        "flags": 0,
        "permissions": "0",
        "hoist": false,
        "managed": false,
        "mentionable": true,
    })
}

fn is_a_subcommand_or_group(option: &Value) -> bool {
    option["type"] == SUBCOMMAND || option["type"] == GROUP
}

fn names_of(nodes: &[Value]) -> Vec<&str> {
    nodes.iter().map(|node| text(&node["name"])).collect()
}

fn expected_one_of(words: Vec<&str>) -> String {
    format!("expected one of: {}", words.join(", "))
}
