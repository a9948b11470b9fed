//! Changing JSON in place. None of this fails on a shape that it does not expect.

use serde_json::Value;

/// Calls `change` on everything at a path of keys, such as `turn.deeds.*.roll`. `*` is every
/// element, and a number is one element. What is missing or null is passed over.
pub fn change_at(value: &mut Value, path: &str, change: &mut dyn FnMut(&mut Value)) {
    if value.is_null() {
        return;
    }
    if path.is_empty() {
        change(value);
        return;
    }
    let (key, rest_of_the_path) = path.split_once('.').unwrap_or((path, ""));
    for child in children(value, key) {
        change_at(child, rest_of_the_path, change);
    }
}

/// What one key of a path selects.
fn children<'a>(value: &'a mut Value, key: &str) -> Vec<&'a mut Value> {
    match value {
        Value::Array(elements) => match key.parse::<usize>() {
            Ok(index) => elements.get_mut(index).into_iter().collect(),
            Err(_) if key == "*" => elements.iter_mut().collect(),
            Err(_) => Vec::new(),
        },
        Value::Object(fields) => match key {
            "*" => fields.values_mut().collect(),
            _ => fields.get_mut(key).into_iter().collect(),
        },
        _ => Vec::new(),
    }
}

/// The same as [`change_at`], for a path that may start at any depth.
pub fn change_everywhere(value: &mut Value, path: &str, change: &mut dyn FnMut(&mut Value)) {
    change_at(value, path, change);
    change_at(value, "*", &mut |child| change_everywhere(child, path, change));
}

/// Removes a field, and returns its value or null.
pub fn take(object: &mut Value, key: &str) -> Value {
    object.as_object_mut().and_then(|fields| fields.remove(key)).unwrap_or_default()
}

/// Sets a field. Null sets nothing.
pub fn set(object: &mut Value, key: &str, value: impl Into<Value>) {
    let value = value.into();
    if let Some(fields) = object.as_object_mut()
        && !value.is_null()
    {
        fields.insert(key.to_owned(), value);
    }
}

/// For a field that earlier builds left out.
pub fn set_if_missing(object: &mut Value, key: &str, value: impl Into<Value>) {
    if object.get(key).is_none() {
        set(object, key, value);
    }
}

pub fn rename(object: &mut Value, old_key: &str, new_key: &str) {
    let value = take(object, old_key);
    set(object, new_key, value);
}

/// Anything but an array has none.
pub fn elements(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}
