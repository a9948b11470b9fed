//! Taking one user's id and words out of a value of any type, by way of its JSON.
//!
//! Users' words are always stored as `Authored`, an object with the author's id in `by` and the
//! words in `text`. So they can be found without knowing the type that holds them.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Result;
use crate::ids::UserId;

/// The value with the user's id and words gone.
pub fn without_words_of<T: Serialize + DeserializeOwned>(user: UserId, value: &T) -> Result<T> {
    let mut json = serde_json::to_value(value)?;
    scrub(&mut json, user);
    // By way of text, since `from_value` would compile each type's reader twice.
    Ok(serde_json::from_str(&json.to_string())?)
}

/// Whether there are words in it of anyone else who has not been erased.
pub fn quotes_anyone_but(user: UserId, value: &impl Serialize) -> Result<bool> {
    Ok(has_another_author(&serde_json::to_value(value)?, user))
}

fn scrub(json: &mut Value, user: UserId) {
    if let Some(author) = author_of(json) {
        if *author == user.0 {
            *json = json!({ "by": UserId::ERASED.0, "text": "" });
        }
        return;
    }
    match json {
        Value::Number(number) if number.as_u64() == Some(user.0) => *json = UserId::ERASED.0.into(),
        Value::Array(items) => items.iter_mut().for_each(|item| scrub(item, user)),
        Value::Object(fields) => fields.values_mut().for_each(|field| scrub(field, user)),
        _ => {}
    }
}

fn has_another_author(json: &Value, user: UserId) -> bool {
    if let Some(author) = author_of(json) {
        return *author != user.0 && *author != UserId::ERASED.0;
    }
    match json {
        Value::Array(items) => items.iter().any(|item| has_another_author(item, user)),
        Value::Object(fields) => fields.values().any(|field| has_another_author(field, user)),
        _ => false,
    }
}

/// `None` unless this is an `Authored`.
fn author_of(json: &Value) -> Option<&Value> {
    if json["text"].is_string() { json.get("by") } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_id_and_words_go_and_anothers_stay() {
        let theirs = json!({ "owner": 7, "said": [{ "by": 7, "text": "Mine." }] });
        let scrubbed = json!({ "owner": 0, "said": [{ "by": 0, "text": "" }] });
        assert_eq!(without_words_of(UserId(7), &theirs).unwrap(), scrubbed);
        assert_eq!(without_words_of(UserId(8), &theirs).unwrap(), theirs);
        assert!(!quotes_anyone_but(UserId(7), &theirs).unwrap());
        assert!(quotes_anyone_but(UserId(8), &theirs).unwrap());
    }
}
