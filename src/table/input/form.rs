//! A declaration or a defence as it was typed, with blanks for what has yet to be chosen.

use serde::{Deserialize, Serialize};

use super::press::TicketSpan;
use crate::ids::{Identity, UserId};
use crate::rules::model::action::{ActionInput, ActionOption, Question};
use crate::text::{Authored, Typed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Form {
    pub intent: Intent,
    /// From the option `as`.
    pub character: Option<Typed>,
    /// Who `character` meant, once that is known.
    pub who: Option<Identity>,
    /// The attack that is answered, or the character who is opposed or assisted.
    pub against: Option<Typed>,
    /// The attacks that a defence may answer, when a button began it.
    pub within: Option<TicketSpan>,
    pub input: ActionInput,
    /// How often to declare the action. 0 is as often as the turn allows.
    #[serde(default)]
    pub times: Option<u8>,
    #[serde(default)]
    pub ends_the_turn: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Intent {
    Declare,
    Defend,
    /// The character in `against`.
    Oppose,
    /// The character in `against`.
    Assist,
}

impl Form {
    pub fn new(intent: Intent, input: ActionInput) -> Self {
        Self {
            intent,
            character: None,
            who: None,
            against: None,
            within: None,
            input,
            times: None,
            ends_the_turn: false,
        }
    }

    /// Fills the blank that `question` asked about. Only targets and choices take more than the last of
    /// `answers`.
    pub(super) fn fill_in(&mut self, question: &Question, answers: &[Typed], author: UserId) {
        let answer = answers.last().cloned();
        let input = &mut self.input;
        match question.field {
            ActionOption::Character => self.character = answer,
            ActionOption::Attack => self.against = answer,
            ActionOption::Action => input.action = answer,
            ActionOption::Aim => input.aim = answer,
            ActionOption::Choices => input.choices = answers.to_vec(),
            ActionOption::Name => input.name = answer,
            ActionOption::Against => input.against = as_a_number(answer),
            ActionOption::With => input.with = answer,
            ActionOption::To => input.to = answer,
            ActionOption::Spend => input.spend = as_a_number(answer),
            ActionOption::Absorb => input.absorb = as_a_number(answer),
            ActionOption::Cost => input.cost = as_a_number(answer),
            ActionOption::When => input.when = answer.map(|text| Authored { by: author, text }),
            ActionOption::Description => {
                input.description = answer.map(|text| Authored { by: author, text })
            }
            ActionOption::Target => {
                let picked =
                    question.choices.iter().filter(|choice| answers.contains(&choice.name));
                input.targets = picked.filter_map(|choice| choice.who).collect();
            }
        }
    }
}

fn as_a_number<T: std::str::FromStr>(answer: Option<Typed>) -> Option<T> {
    answer?.as_str().parse().ok()
}
