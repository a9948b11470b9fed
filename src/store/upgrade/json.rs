//! Changing JSON in place. None of this fails on a shape that it does not expect.

use serde_json::Value;

/// Calls `change` on everything at a path of keys, such as `turn.deeds.*.roll`. `*` is every
/// element, and a number is one. What is missing or null is passed over.
pub fn at(value: &mut Value, path: &str, change: &mut dyn FnMut(&mut Value)) {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    match (value, key) {
        (Value::Null, _) => {}
        (value, "") => change(value),
        (Value::Array(all), "*") => all.iter_mut().for_each(|it| at(it, rest, change)),
        (Value::Object(all), "*") => all.values_mut().for_each(|it| at(it, rest, change)),
        (value, key) => {
            let found = match key.parse::<usize>() {
                Ok(index) => value.get_mut(index),
                Err(_) => value.get_mut(key),
            };
            found.into_iter().for_each(|it| at(it, rest, change));
        }
    }
}

pub fn take(value: &mut Value, key: &str) -> Value {
    value.as_object_mut().and_then(|all| all.remove(key)).unwrap_or_default()
}

/// Null sets nothing.
pub fn set(value: &mut Value, key: &str, new: impl Into<Value>) {
    if let (Some(all), new) = (value.as_object_mut(), new.into())
        && !new.is_null()
    {
        all.insert(key.to_owned(), new);
    }
}

/// Gives a key that earlier builds left out.
pub fn fill(value: &mut Value, key: &str, usual: impl Into<Value>) {
    if value.get(key).is_none() {
        set(value, key, usual);
    }
}

pub fn rename(value: &mut Value, old: &str, new: &str) {
    let moved = take(value, old);
    set(value, new, moved);
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Calls `change` on the value of every `key`, however deep.
pub fn everywhere(value: &mut Value, key: &str, change: &mut dyn FnMut(&mut Value)) {
    at(value, key, change);
    at(value, "*", &mut |inner| everywhere(inner, key, change));
}
