//! Reading Discord's JSON, in which most things may be left out, and writing a user in it.

use serde_json::{Value, json};

use super::id_of;

/// The items of a list, or none.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The text of a string, or an empty one.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn user_json(name: &str) -> Value {
    json!({ "id": id_of(name).to_string(), "username": name, "bot": name == "bot" })
}
