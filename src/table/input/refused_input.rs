//! What a refusal gives back, so that nothing need be typed or looked for again.

use super::draft::prose_in;
use crate::table::prelude::*;

pub struct RefusedInput {
    words: Option<Typed>,
    buttons: Vec<Button>,
}

impl RefusedInput {
    pub fn of(table: &OpenTable, request: &Request) -> Self {
        match request {
            Request::Press(Press::JoinAs(conflict, Newcomer::Own { name, stats })) => Self {
                words: Some(format!("{}\n{}", name.as_str(), stats.as_str()).trim().into()),
                buttons: vec![Newcomer::form_button(*conflict)],
            },
            _ => Self { words: description_in(table, request), buttons: Vec::new() },
        }
    }

    pub fn with(self, refusal: &TableError) -> Post {
        Post {
            buttons: [self.buttons, refusal.buttons()].concat(),
            ..Post::refusal(refusal, self.words)
        }
    }
}

fn description_in(table: &OpenTable, request: &Request) -> Option<Typed> {
    let words = match request {
        Request::Act(form) => &form.input.description,
        Request::Roll(it) => &it.roll.label,
        Request::Orders { request: OrdersRequest::Give { input, .. }, .. } => &input.description,
        Request::Speak(SpeechRequest::Say { text, .. })
        | Request::Scene(SceneRequest::Start { text, .. } | SceneRequest::End { text }) => {
            return text.clone();
        }
        Request::Speak(SpeechRequest::Whisper { text, .. })
        | Request::Press(Press::Write(_, text)) => return Some(text.clone()),
        Request::Press(Press::Draft(ticket, step)) => return prose_in(table, *ticket, step),
        _ => &None,
    };
    words.as_ref().map(|words| words.text.clone())
}
