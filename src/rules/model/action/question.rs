//! A choice that a player has yet to make.

use serde::{Deserialize, Serialize};

use crate::ids::Identity;
use crate::rules::model::*;
use crate::text::Typed;

/// A choice that the player has yet to make.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub field: Field,
    pub prompt: Value,
    pub choices: Vec<Choice>,
    pub many: bool,
}

#[apply(stored!)]
pub struct Choice {
    pub name: Typed,
    pub note: Value,
    /// The target that it stands for.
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
    pub fn noted(name: impl Into<Typed>, note: impl Into<Value>) -> Self {
        Self { name: name.into(), note: note.into(), who: None }
    }

    pub fn plain(name: &str) -> Self {
        Self { name: name.into(), note: Value::default(), who: None }
    }
}

impl Question {
    pub fn one_of(field: Field, prompt: impl Into<Value>, choices: Vec<Choice>) -> Refusal {
        Refusal::Missing(Self { field, prompt: prompt.into(), choices, many: false })
    }

    /// For a command that opens no menus.
    pub fn as_a_refusal(&self) -> Refusal {
        let choices = Value::all(self.choices.iter().map(|choice| &choice.name));
        match self.field {
            Field::Target | Field::With => {
                Refusal::OddsNeed { is_the_target: self.field == Field::Target, choices }
            }
            _ => Refusal::OddsNeedMore,
        }
    }
}
