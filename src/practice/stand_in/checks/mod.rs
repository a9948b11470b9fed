//! What Discord refuses in a request. Each check returns its problems, each with the field's path.

mod commands;
mod components;
mod json_field;
mod message;
mod response;
mod uploads;

use serde_json::Value;

pub use self::commands::commands;
use self::json_field::problems_in;
pub use self::message::{MessageRoute, is_empty, message};
pub use self::response::response;

/// A change to a thread. The bot only ever reopens one.
pub fn thread(body: &Value) -> Vec<String> {
    problems_in(body, |thread| {
        thread.required().object();
        thread.get("archived").boolean();
        thread.get("locked").boolean();
        thread.get("name").text(1..=100);
    })
}

/// The query of a request for a channel's messages.
pub fn history(query: &Value) -> Vec<String> {
    problems_in(query, |query| {
        let limit = query.get("limit");
        let count = limit.text(1..=3).parse::<u8>().unwrap_or(0);
        if limit.is_given() && !(1..=100).contains(&count) {
            limit.refuse("is not from 1 to 100");
        }
        let mut anchors = 0;
        for name in ["after", "before", "around"] {
            let anchor = query.get(name);
            anchor.snowflake();
            anchors += usize::from(anchor.is_given());
        }
        if anchors > 1 {
            query.refuse("has more than one of after, before and around");
        }
    })
}
