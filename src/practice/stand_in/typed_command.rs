//! Reading a typed slash command against the commands that the bot registered.

use serde_json::{Value, json};

use super::kinds::option::{ATTACHMENT, BOOLEAN, INTEGER, ROLE, STRING, USER};
use super::world::{list, text, user};

/// The same id for the same name on every run, by FNV-1a.
pub fn id_of(name: &str) -> u64 {
    let hash = name.to_lowercase().bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    hash >> 6 | 1 << 58
}

fn has_subcommands(node: &Value) -> bool {
    list(&node["options"]).iter().any(|option| matches!(option["type"].as_u64(), Some(1 | 2)))
}

fn names(nodes: &[Value]) -> Vec<String> {
    nodes.iter().map(|node| text(&node["name"]).to_owned()).collect()
}

/// Follows the command's words, and returns the path and the rest of the line. Where a word is
/// missing or unknown, it returns the words that could stand there.
fn descend<'a, 'b>(
    commands: &'a [Value],
    line: &'b str,
) -> Result<(Vec<&'a Value>, &'b str), Vec<String>> {
    let (mut path, mut siblings, mut rest) = (Vec::new(), commands, line.trim_start_matches('/'));
    loop {
        let (word, after) = rest.trim_start().split_once(' ').unwrap_or((rest.trim_start(), ""));
        let node = siblings.iter().find(|node| text(&node["name"]).eq_ignore_ascii_case(word));
        let node = node.ok_or_else(|| names(siblings))?;
        path.push(node);
        if !has_subcommands(node) {
            return Ok((path, after));
        }
        (siblings, rest) = (list(&node["options"]), after);
    }
}

/// An option's value runs up to the next word that is an option's name and a colon.
fn split<'a>(options: &'a [Value], rest: &str) -> Result<Vec<(&'a Value, String)>, String> {
    let mut given: Vec<(&Value, String)> = Vec::new();
    for word in rest.split(' ') {
        let starts = word.split_once(':').and_then(|(name, value)| {
            let is_unused = |option: &&Value| !given.iter().any(|(other, _)| other == option);
            Some((options.iter().filter(is_unused).find(|option| option["name"] == name)?, value))
        });
        match (starts, given.last_mut()) {
            (Some((option, value)), _) => given.push((option, value.to_owned())),
            (None, Some((_, value))) => value.extend([" ", word]),
            (None, None) if word.is_empty() => {}
            (None, None) => {
                return Err(format!(
                    "“{word}” is not one of its options: {}",
                    names(options).join(": ") + ":"
                ));
            }
        }
    }
    Ok(given)
}

/// The interaction's data. With `typing`, it asks for suggestions for the last option.
pub(super) fn compose(
    commands: &[Value],
    line: &str,
    typing: bool,
    roles_of: impl Fn(&str) -> Value,
) -> Result<Value, String> {
    let (path, rest) = descend(commands, line)
        .map_err(|words| format!("expected one of: {}", words.join(", ")))?;
    let declared = path.last().map_or(&[][..], |leaf| list(&leaf["options"]));
    let mut given = split(declared, rest)?;
    let focus = if typing {
        given.pop().filter(|(option, _)| option["autocomplete"] == true)
    } else {
        None
    };
    if typing && focus.is_none() {
        return Err("the last option has no suggestions".to_owned());
    }
    let is_missing = |option: &&Value| {
        option["required"] == true && !given.iter().any(|(other, _)| other == option)
    };
    if let Some(missing) = declared.iter().find(is_missing).filter(|_| !typing) {
        return Err(format!("it needs {}:", text(&missing["name"])));
    }

    let (mut options, mut resolved) = (Vec::new(), json!({}));
    for (option, typed) in given {
        let value = value(option, typed.trim(), &mut resolved, &roles_of);
        let value =
            value.map_err(|expected| format!("{}: takes {expected}", text(&option["name"])))?;
        options.push(json!({ "name": option["name"], "type": option["type"], "value": value }));
    }
    options.extend(focus.map(|(o, typed)| json!({ "name": o["name"], "type": o["type"], "value": typed, "focused": true })));
    for node in path.iter().skip(1).rev() {
        options = vec![json!({ "name": node["name"], "type": node["type"], "options": options })];
    }
    let name = path.first().map_or("", |top| text(&top["name"]));
    Ok(
        json!({ "id": id_of(name).to_string(), "name": name, "type": 1, "options": options, "resolved": resolved }),
    )
}

/// Checks a value as Discord's client would, or says what the option takes.
fn value(
    option: &Value,
    typed: &str,
    resolved: &mut Value,
    roles_of: impl Fn(&str) -> Value,
) -> Result<Value, String> {
    let (choices, name) = (list(&option["choices"]), typed.trim_start_matches('@'));
    let bound = |key: &str, or: f64| option[key].as_f64().unwrap_or(or);
    let id = id_of(name).to_string();
    match option["type"].as_u64().unwrap_or(0) {
        _ if !choices.is_empty() => {
            let choice =
                choices.iter().find(|choice| text(&choice["name"]).eq_ignore_ascii_case(typed));
            choice.map(|choice| choice["value"].clone()).ok_or_else(|| names(choices).join(" or "))
        }
        STRING => {
            let most = bound("max_length", 6000.0);
            let fits = (1.0..=most).contains(&(typed.chars().count() as f64));
            fits.then(|| typed.into()).ok_or_else(|| format!("from 1 to {most} characters"))
        }
        INTEGER => {
            let (low, high) = (bound("min_value", f64::MIN), bound("max_value", f64::MAX));
            let number = typed.parse::<i64>().ok().filter(|n| (low..=high).contains(&(*n as f64)));
            number.map(Value::from).ok_or_else(|| format!("a whole number from {low} to {high}"))
        }
        BOOLEAN => typed
            .to_lowercase()
            .parse::<bool>()
            .map(Value::from)
            .map_err(|_| "True or False".to_owned()),
        USER => {
            resolved["users"][&id] = user(name);
            resolved["members"][&id] = json!({ "roles": roles_of(name), "flags": 0 });
            Ok(id.into())
        }
        ROLE => {
            resolved["roles"][&id] = json!({
                "id": id, "name": name, "color": 0, "colors": { "primary_color": 0 }, "position": 1, "flags": 0,
                "permissions": "0", "hoist": false, "managed": false, "mentionable": true,
            });
            Ok(id.into())
        }
        ATTACHMENT => {
            resolved["attachments"][&id] = json!({ "id": id, "filename": typed });
            Ok(id.into())
        }
        other => Err(format!("a value of type {other}, which cannot be typed here")),
    }
}

/// The subcommands, option names and fixed choices that could follow `line`.
pub fn next_words(commands: &[Value], line: &str) -> Vec<String> {
    let (path, rest) = match descend(commands, line) {
        Ok(found) => found,
        Err(words) => return words.into_iter().map(|word| word + " ").collect(),
    };
    let options = path.last().map_or(&[][..], |leaf| list(&leaf["options"]));
    let given = split(options, rest).unwrap_or_default();
    let unused = options.iter().filter(|option| !given.iter().any(|(other, _)| other == option));
    let words = unused.flat_map(|option| {
        let name = text(&option["name"]);
        let values = if option["type"] == BOOLEAN {
            vec!["True".to_owned()]
        } else {
            names(list(&option["choices"]))
        };
        let values = if values.is_empty() { vec![String::new()] } else { values };
        values.into_iter().map(move |value| format!("{name}:{value}"))
    });
    words.collect()
}
