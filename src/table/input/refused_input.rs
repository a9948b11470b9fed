//! What a refusal gives back, so that nothing need be typed or looked for again.

use super::draft::prose_in;
use super::press::Press;
use super::request::{OrdersRequest, Request};
use crate::table::commands::ready_made::Newcomer;
use crate::table::commands::scenes::SceneRequest;
use crate::table::commands::speech::SpeechRequest;
use crate::table::error::TableError;
use crate::table::open::OpenTable;
use crate::table::output::controls::Button;
use crate::table::output::post::Post;
use crate::text::Typed;

/// Taken from a request before it is decided, in case it is refused.
pub struct RefusedInput {
    words: Option<Typed>,
    /// They open the same form again.
    buttons: Vec<Button>,
}

impl RefusedInput {
    pub fn of(table: &OpenTable, request: &Request) -> Self {
        match request {
            Request::Press(Press::JoinAs { conflict, newcomer: Newcomer::Own { name, stats } }) => {
                let both_fields = format!("{}\n{}", name.as_str(), stats.as_str());
                let buttons = vec![Newcomer::form_button(*conflict)];
                Self { words: Some(both_fields.trim().into()), buttons }
            }
            _ => Self { words: words_in(table, request), buttons: Vec::new() },
        }
    }

    pub fn into_post(self, refusal: &TableError) -> Post {
        let mut post = Post::refusal(refusal, self.words);
        post.buttons = self.buttons;
        post.buttons.extend(refusal.buttons());
        post
    }
}

/// The prose or the description in a request.
fn words_in(table: &OpenTable, request: &Request) -> Option<Typed> {
    match request {
        Request::Act(form) => Some(form.input.description.clone()?.text),
        Request::Roll(command) => Some(command.roll.label.clone()?.text),
        Request::Orders { request: OrdersRequest::Give { input, .. }, .. } => {
            Some(input.description.clone()?.text)
        }
        Request::Speak(SpeechRequest::Say { text, .. })
        | Request::Scene(SceneRequest::Start { text, .. } | SceneRequest::End { text }) => {
            text.clone()
        }
        Request::Speak(SpeechRequest::Whisper { text, .. })
        | Request::Press(Press::Write { words: text, .. }) => Some(text.clone()),
        Request::Press(Press::Draft { ticket, step }) => prose_in(table, *ticket, step),
        _ => None,
    }
}
