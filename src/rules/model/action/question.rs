//! A choice that a player has yet to make.

use serde::{Deserialize, Serialize};

use crate::ids::Identity;
use crate::rules::model::fact::{Refusal, Value};
use crate::rules::model::{apply, stored};
use crate::text::Typed;

/// What the rules ask when a command leaves a choice open. The table shows it as a menu or a form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// The option that the answer fills in.
    pub field: ActionOption,
    pub prompt: Value,
    pub choices: Vec<Choice>,
    /// Several of the choices may be taken.
    pub many: bool,
}

/// One possible answer.
#[apply(stored!)]
pub struct Choice {
    /// As it would be typed.
    pub name: Typed,
    /// To show beside it.
    pub note: Value,
    /// The target that it stands for, if it stands for one.
    pub who: Option<Identity>,
}

/// An option of a command that can be asked for. Most are the fields of an `ActionInput`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ActionOption {
    /// Which of their characters the player is acting as.
    Character,
    /// Which attack a defence answers.
    Attack,
    Action,
    Aim,
    Choices,
    Target,
    With,
    To,
    When,
    Spend,
    Absorb,
    Cost,
    Description,
    /// Of what the action makes.
    Name,
    /// The difficulty.
    Against,
}

impl Question {
    /// Asks for one of `choices`. A question travels as a refusal, since it too stops the command.
    pub fn one_of(field: ActionOption, prompt: impl Into<Value>, choices: Vec<Choice>) -> Refusal {
        Refusal::Missing(Self { field, prompt: prompt.into(), choices, many: false })
    }

    /// What `/odds`, which opens no menus, says instead of asking.
    pub fn as_a_refusal(&self) -> Refusal {
        let choices = Value::list(self.choices.iter().map(|choice| &choice.name));
        match self.field {
            ActionOption::Target => Refusal::OddsNeed { is_the_target: true, choices },
            ActionOption::With => Refusal::OddsNeed { is_the_target: false, choices },
            _ => Refusal::OddsNeedMore,
        }
    }
}

impl Choice {
    pub fn plain(name: &str) -> Self {
        Self::noted(name, Value::default())
    }

    pub fn noted(name: impl Into<Typed>, note: impl Into<Value>) -> Self {
        Self { name: name.into(), note: note.into(), who: None }
    }
}
