//! Reading an interaction that serenity could not, by leaving out what the bot never uses.
//!
//! serenity is stricter than Discord about such things as a user's decoration or a link's preview.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use serenity::all::{
    CommandInteraction, ComponentInteraction, Interaction, InteractionType, ModalInteraction,
};

const INTERACTION: &[&str] = &[
    "id",
    "application_id",
    "type",
    "data",
    "guild_id",
    "channel",
    "channel_id",
    "member",
    "user",
    "token",
    "version",
    "message",
    "app_permissions",
    "locale",
    "attachment_size_limit",
];
const USER: &[&str] = &["id", "username", "global_name", "bot"];
const MEMBER: &[&str] = &[
    "user",
    "nick",
    "roles",
    "permissions",
    "communication_disabled_until",
    "deaf",
    "mute",
    "flags",
];
const CHANNEL: &[&str] = &["id", "type", "name", "parent_id", "permissions"];
const ROLE: &[&str] =
    &["id", "name", "color", "colors", "hoist", "managed", "permissions", "position"];
const ATTACHMENT: &[&str] = &["id", "filename", "size", "url", "proxy_url", "content_type"];
const MESSAGE: &[&str] = &[
    "id",
    "channel_id",
    "author",
    "content",
    "timestamp",
    "tts",
    "mention_everyone",
    "pinned",
    "type",
    "flags",
    "webhook_id",
    "embeds",
    "attachments",
];
const EMBED: &[&str] = &["title", "description", "footer"];

/// The error is the path of the field that could not be read.
pub fn read(payload: &Value) -> Result<Interaction, String> {
    match read_as(&payload["type"]) {
        Ok(InteractionType::Command) => {
            read_as::<CommandInteraction>(payload).map(Interaction::Command)
        }
        Ok(InteractionType::Autocomplete) => {
            read_as::<CommandInteraction>(payload).map(Interaction::Autocomplete)
        }
        Ok(InteractionType::Component) => {
            read_as::<ComponentInteraction>(payload).map(Interaction::Component)
        }
        Ok(InteractionType::Modal) => read_as::<ModalInteraction>(payload).map(Interaction::Modal),
        _ => Err("type".to_owned()),
    }
}

fn read_as<T: DeserializeOwned>(payload: &Value) -> Result<T, String> {
    serde_path_to_error::deserialize(payload).map_err(|error| {
        let path = error.path();
        let cause = error.inner().to_string();
        // Any other cause may quote the value, which could be a secret.
        if cause.starts_with("missing field") {
            format!("{path}: {cause}")
        } else {
            path.to_string()
        }
    })
}

pub fn without_the_unused(mut payload: Value) -> Value {
    keep(&mut payload, INTERACTION);
    empty(&mut payload, "entitlements");
    trim(&mut payload, "/user", user);
    trim(&mut payload, "/member", member);
    trim(&mut payload, "/channel", channel);
    trim(&mut payload, "/message", message);
    trim_each(&mut payload, "/data/resolved/users", user);
    trim_each(&mut payload, "/data/resolved/members", member);
    trim_each(&mut payload, "/data/resolved/channels", channel);
    trim_each(&mut payload, "/data/resolved/messages", message);
    trim_each(&mut payload, "/data/resolved/attachments", attachment);
    trim_each(&mut payload, "/data/resolved/roles", |role| keep(role, ROLE));
    payload
}

fn user(user: &mut Value) {
    keep(user, USER);
}

fn member(member: &mut Value) {
    keep(member, MEMBER);
    trim(member, "/user", user);
}

fn channel(channel: &mut Value) {
    keep(channel, CHANNEL);
}

fn attachment(attachment: &mut Value) {
    keep(attachment, ATTACHMENT);
}

fn message(message: &mut Value) {
    keep(message, MESSAGE);
    empty(message, "mentions");
    empty(message, "mention_roles");
    trim(message, "/author", user);
    trim_each(message, "/attachments", attachment);
    trim_each(message, "/embeds", |embed| keep(embed, EMBED));
}

fn keep(object: &mut Value, names: &[&str]) {
    if let Value::Object(fields) = object {
        fields.retain(|name, _| names.contains(&name.as_str()));
    }
}

/// For a list that serenity requires.
fn empty(object: &mut Value, name: &str) {
    if let Value::Object(fields) = object {
        fields.insert(name.to_owned(), json!([]));
    }
}

fn trim(parent: &mut Value, path: &str, how: fn(&mut Value)) {
    if let Some(part) = parent.pointer_mut(path) {
        how(part);
    }
}

fn trim_each(parent: &mut Value, path: &str, how: fn(&mut Value)) {
    match parent.pointer_mut(path) {
        Some(Value::Array(items)) => items.iter_mut().for_each(how),
        Some(Value::Object(by_id)) => by_id.values_mut().for_each(how),
        _ => {}
    }
}
