//! The first response to an interaction, apart from any message in it.

use serde_json::Value;

use super::super::json::list;
use super::super::kinds::{callback, interaction};
use super::super::message::PRIVATE;
use super::json_field::{JsonField, problems_in};
use super::{commands, components};

/// `payload` is the interaction that `body` answers.
pub fn response(payload: &Value, body: &Value) -> Vec<String> {
    problems_in(body, |response| {
        let asked = payload["type"].as_u64().unwrap_or(0);
        let answered = body["type"].as_u64().unwrap_or(0);
        let fits = match answered {
            callback::MESSAGE | callback::DEFERRED_MESSAGE => asked != interaction::AUTOCOMPLETE,
            callback::UPDATE | callback::DEFERRED_UPDATE => payload.get("message").is_some(),
            callback::SUGGESTIONS => asked == interaction::AUTOCOMPLETE,
            callback::MODAL => matches!(asked, interaction::COMMAND | interaction::COMPONENT),
            _ => false,
        };
        if !fits {
            let why = format!("{answered} cannot answer an interaction of type {asked}");
            return response.get("type").refuse(why);
        }
        let data = response.get("data");
        match answered {
            callback::DEFERRED_MESSAGE => data.get("flags").flags(PRIVATE),
            callback::SUGGESTIONS => check_suggestions(data.required(), payload),
            callback::MODAL => components::check_modal(data.required()),
            _ => {}
        }
    })
}

fn check_suggestions(data: &JsonField<'_>, payload: &Value) {
    let option_kind = focused_option(&payload["data"]).and_then(|option| option["type"].as_u64());
    for choice in data.get("choices").required().items(0..=25) {
        commands::check_choice(&choice, option_kind.unwrap_or(0));
    }
}

/// The option that is being typed, which may be under a subcommand.
fn focused_option(node: &Value) -> Option<&Value> {
    if node["focused"] == true {
        return Some(node);
    }
    list(&node["options"]).iter().find_map(focused_option)
}
