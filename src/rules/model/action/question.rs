//! A choice that a player has yet to make.

use serde::{Deserialize, Serialize};

use crate::ids::Identity;
use crate::rules::model::Refusal;
use crate::text::{Typed, listed_or};

/// A choice that the player has yet to make. Its choices are raw text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub field: Field,
    pub prompt: String,
    pub choices: Vec<Choice>,
    pub many: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub name: Typed,
    pub note: String,
    /// The target that it stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<Identity>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Field {
    Character,
    Attack,
    Action,
    Aim,
    Target,
    With,
    To,
    When,
    Spend,
    Absorb,
    Cost,
    Description,
}

impl Choice {
    pub fn noted(name: impl Into<Typed>, note: String) -> Self {
        Self { name: name.into(), note, who: None }
    }

    pub fn plain(name: &str) -> Self {
        Self { name: name.into(), note: String::new(), who: None }
    }
}

impl Question {
    pub fn one_of(field: Field, prompt: impl Into<String>, choices: Vec<Choice>) -> Refusal {
        Refusal::Missing(Self { field, prompt: prompt.into(), choices, many: false })
    }
}

impl Question {
    /// For a command that opens no menus.
    pub fn as_a_refusal(&self) -> Refusal {
        let option = match self.field {
            Field::Target => "target",
            Field::With => "with",
            _ => return Refusal::Impossible("That action needs more than `/odds` takes. Declare it, and then send `/odds` with no options.".to_owned()),
        };
        Refusal::Impossible(format!(
            "Give `{option}` too: {}.",
            listed_or(self.choices.iter().map(|choice| &choice.name))
        ))
    }
}
