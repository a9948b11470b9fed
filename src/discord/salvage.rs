//! Reading an interaction that serenity could not, by leaving out what the bot never uses.
//!
//! serenity is stricter than Discord about such things as a user's decoration or a link's preview.
//! The lists here name the fields that are kept, so a field that comes into use must be added to
//! one.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use serenity::all::{Interaction, InteractionType};

const INTERACTION_FIELDS: &[&str] = &[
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
const USER_FIELDS: &[&str] = &["id", "username", "global_name", "bot"];
const MEMBER_FIELDS: &[&str] = &[
    "user",
    "nick",
    "roles",
    "permissions",
    "communication_disabled_until",
    "deaf",
    "mute",
    "flags",
];
const CHANNEL_FIELDS: &[&str] = &["id", "type", "name", "parent_id", "permissions"];
const ROLE_FIELDS: &[&str] =
    &["id", "name", "color", "colors", "hoist", "managed", "permissions", "position"];
const ATTACHMENT_FIELDS: &[&str] = &["id", "filename", "size", "url", "proxy_url", "content_type"];
const MESSAGE_FIELDS: &[&str] = &[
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
const EMBED_FIELDS: &[&str] = &["title", "description", "footer"];

/// The error is the path of the field that could not be read.
pub fn read_interaction(payload: &Value) -> Result<Interaction, String> {
    match read_as(&payload["type"]) {
        Ok(InteractionType::Command) => read_as(payload).map(Interaction::Command),
        Ok(InteractionType::Autocomplete) => read_as(payload).map(Interaction::Autocomplete),
        Ok(InteractionType::Component) => read_as(payload).map(Interaction::Component),
        Ok(InteractionType::Modal) => read_as(payload).map(Interaction::Modal),
        _ => Err("type".to_owned()),
    }
}

fn read_as<T: DeserializeOwned>(payload: &Value) -> Result<T, String> {
    serde_path_to_error::deserialize(payload).map_err(|error| describe_without_values(&error))
}

/// Gives the cause only for a missing field. Any other may quote a value, which could be a secret.
fn describe_without_values(error: &serde_path_to_error::Error<serde_json::Error>) -> String {
    let path = error.path();
    let cause = error.inner().to_string();
    if cause.starts_with("missing field") { format!("{path}: {cause}") } else { path.to_string() }
}

pub fn without_unused_fields(mut payload: Value) -> Value {
    keep_only(&mut payload, INTERACTION_FIELDS);
    set_to_an_empty_list(&mut payload, "entitlements");
    trim_at(&mut payload, "/user", trim_user);
    trim_at(&mut payload, "/member", trim_member);
    trim_at(&mut payload, "/channel", trim_channel);
    trim_at(&mut payload, "/message", trim_message);
    trim_each_at(&mut payload, "/data/resolved/users", trim_user);
    trim_each_at(&mut payload, "/data/resolved/members", trim_member);
    trim_each_at(&mut payload, "/data/resolved/channels", trim_channel);
    trim_each_at(&mut payload, "/data/resolved/messages", trim_message);
    trim_each_at(&mut payload, "/data/resolved/attachments", trim_attachment);
    trim_each_at(&mut payload, "/data/resolved/roles", |role| keep_only(role, ROLE_FIELDS));
    payload
}

fn trim_user(user: &mut Value) {
    keep_only(user, USER_FIELDS);
}

fn trim_member(member: &mut Value) {
    keep_only(member, MEMBER_FIELDS);
    trim_at(member, "/user", trim_user);
}

fn trim_channel(channel: &mut Value) {
    keep_only(channel, CHANNEL_FIELDS);
}

fn trim_attachment(attachment: &mut Value) {
    keep_only(attachment, ATTACHMENT_FIELDS);
}

fn trim_message(message: &mut Value) {
    keep_only(message, MESSAGE_FIELDS);
    set_to_an_empty_list(message, "mentions");
    set_to_an_empty_list(message, "mention_roles");
    trim_at(message, "/author", trim_user);
    trim_each_at(message, "/attachments", trim_attachment);
    trim_each_at(message, "/embeds", |embed| keep_only(embed, EMBED_FIELDS));
}

fn keep_only(object: &mut Value, names: &[&str]) {
    if let Value::Object(fields) = object {
        fields.retain(|name, _| names.contains(&name.as_str()));
    }
}

/// For a list that the bot never uses, but serenity requires.
fn set_to_an_empty_list(object: &mut Value, name: &str) {
    if let Value::Object(fields) = object {
        fields.insert(name.to_owned(), json!([]));
    }
}

/// Trims the value at a JSON pointer, if there is one.
fn trim_at(parent: &mut Value, pointer: &str, trim: fn(&mut Value)) {
    if let Some(value) = parent.pointer_mut(pointer) {
        trim(value);
    }
}

/// Trims each value in the list or map at a JSON pointer.
fn trim_each_at(parent: &mut Value, pointer: &str, trim: fn(&mut Value)) {
    match parent.pointer_mut(pointer) {
        Some(Value::Array(items)) => items.iter_mut().for_each(trim),
        Some(Value::Object(by_id)) => by_id.values_mut().for_each(trim),
        _ => {}
    }
}
