//! Buttons, menus and forms, as a person uses them.

use serde_json::{Value, json};

use super::json::{list, text};
use super::kinds::component;

/// The most that a text box takes, unless it says otherwise.
const LONGEST_TEXT: u64 = 4000;

/// How much of a label has to be given. Case never matters.
#[derive(Clone, Copy)]
pub enum LabelMatch {
    Whole,
    Part,
}

impl LabelMatch {
    fn accepts(self, label: &str, wanted: &str) -> bool {
        let label = label.to_lowercase();
        let wanted = wanted.to_lowercase();
        match self {
            Self::Whole => label == wanted,
            Self::Part => label.contains(&wanted),
        }
    }
}

/// What has a label in a control: a menu's options, or a button itself.
pub fn entries_of(control: &Value) -> &[Value] {
    match control["options"].as_array() {
        Some(options) => options,
        None => std::slice::from_ref(control),
    }
}

/// The data of an interaction that picks these labels, if the button or menu allows that.
pub fn press_data(control: &Value, labels: &[&str], matching: LabelMatch) -> Option<Value> {
    let most_picks = control["max_values"].as_u64().unwrap_or(1);
    if labels.len() as u64 > most_picks {
        return None;
    }

    let mut values = Vec::new();
    for wanted in labels {
        let is_wanted = |entry: &&Value| matching.accepts(text(&entry["label"]), wanted);
        let entry = entries_of(control).iter().find(is_wanted)?;
        // A button has no value.
        if let Some(value) = entry.get("value") {
            values.push(value);
        }
    }
    Some(json!({
        "custom_id": control["custom_id"],
        "component_type": control["type"],
        "values": values,
    }))
}

pub fn text_boxes(form: &Value) -> Vec<&Value> {
    list(&form["components"]).iter().map(|row| &row["components"][0]).collect()
}

/// The data of an interaction that submits the form, or why Discord's client would not send it.
/// `|` parts the words for one box from those for the next, and a box with none keeps its text.
pub fn submission_data(form: &Value, words: &str) -> Result<Value, String> {
    let boxes = text_boxes(form);
    let answers: Vec<&str> = match boxes.len() {
        1 => vec![words],
        count => words.splitn(count, '|').map(str::trim).collect(),
    };

    let mut rows = Vec::new();
    for (index, text_box) in boxes.into_iter().enumerate() {
        let answer = answers.get(index).copied().unwrap_or(text(&text_box["value"]));
        check_length(text_box, answer)?;
        let filled = json!({
            "type": component::TEXT_BOX,
            "custom_id": text_box["custom_id"],
            "value": answer,
        });
        rows.push(json!({ "type": component::ROW, "components": [filled] }));
    }
    Ok(json!({ "custom_id": form["custom_id"], "components": rows }))
}

fn check_length(text_box: &Value, answer: &str) -> Result<(), String> {
    let least = if text_box["required"] == false { 0 } else { 1 };
    let most = text_box["max_length"].as_u64().unwrap_or(LONGEST_TEXT);
    let length = answer.chars().count() as u64;
    if length < least || length > most {
        return Err(format!("the form takes from {least} to {most} characters"));
    }
    Ok(())
}
