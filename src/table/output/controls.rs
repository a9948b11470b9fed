//! What a user can press, pick from or fill in: buttons, menus and modals.

use serde::{Deserialize, Serialize};

use crate::ids::{PostNumber, Ticket};
use crate::report::messages::post::PostText;
use crate::rules::model::action::Choice;
use crate::table::input::draft::DraftStep;
use crate::table::input::press::Press;
use crate::text::Typed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    /// Raw text.
    pub label: String,
    pub style: Style,
    pub press: Press,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    /// For what is most likely wanted.
    Main,
    Other,
}

impl Button {
    pub fn main(label: impl Into<String>, press: Press) -> Self {
        Self { label: label.into(), style: Style::Main, press }
    }

    pub fn other(label: impl Into<String>, press: Press) -> Self {
        Self { label: label.into(), style: Style::Other, press }
    }
}

pub fn status_button() -> Button {
    Button::other(PostText::StatusButton.plain(), Press::Status)
}

/// Shows the dice of the posts from `first` to `last`.
pub fn details_button(first: PostNumber, last: PostNumber) -> Button {
    Button::other(PostText::DetailsButton.plain(), Press::Details { first, last })
}

/// One page of the choices that answer a draft's question.
#[derive(Debug)]
pub struct Menu {
    pub draft: Ticket,
    pub prompt: String,
    /// Each with its place in the whole list.
    pub choices: Vec<(usize, Choice)>,
    /// More than one may be picked.
    pub many: bool,
    pub buttons: Vec<Button>,
}

/// A box for some words, which Discord shows over the channel.
#[derive(Debug)]
pub struct Modal {
    /// What it sends, with the words left blank.
    pub press: Press,
    /// Raw text.
    pub title: String,
    pub label: &'static str,
    /// What it holds as it opens.
    pub value: Option<Typed>,
}

impl Modal {
    /// Whether it has a short field for a name, before the long one.
    pub fn asks_for_a_name(&self) -> bool {
        matches!(self.press, Press::JoinAs { .. })
    }

    /// The press of a button that opens this modal.
    pub fn opener(&self) -> Press {
        match &self.press {
            Press::Draft { ticket: draft, .. } => {
                Press::Draft { ticket: *draft, step: DraftStep::Continue }
            }
            press => press.clone(),
        }
    }
}
