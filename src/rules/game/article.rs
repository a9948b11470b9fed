//! What `/help` says of one thing in a game, such as a monster or a spell.

use crate::rules::model::fact::Value;

pub struct Article {
    pub heading: Value,
    /// Any that comes to no words is left out.
    pub lines: Vec<Value>,
}

impl Article {
    pub fn new(heading: impl Into<Value>, lines: Vec<Value>) -> Self {
        Self { heading: heading.into(), lines }
    }
}
