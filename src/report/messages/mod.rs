//! What a table can say, beside what the rules do. The words for each are in `report/wording`.

pub mod denial;
pub mod game_denial;
pub mod limit;
pub mod news;
pub mod post;
pub mod reply;

use std::fmt::{self, Display};

use self::denial::Denial;
use self::game_denial::GameDenial;
use self::limit::Limit;
use super::writer::markdown;
use crate::ids::{ChannelId, RoleId};
use crate::rules::model::fact::Value;

/// Text that has been worded already, with any user's words in it escaped.
#[derive(Clone, Debug, PartialEq)]
pub struct Markdown(pub String);

impl From<Markdown> for Value {
    fn from(Markdown(text): Markdown) -> Self {
        Self::Finished(text)
    }
}

impl From<RoleId> for Value {
    fn from(role: RoleId) -> Self {
        Self::Finished(role.to_string())
    }
}

impl From<ChannelId> for Value {
    fn from(channel: ChannelId) -> Self {
        Self::Finished(channel.to_string())
    }
}

/// Lets a worded enum be the cause of a command's failure.
macro_rules! errors {
    ($($name:ty),+) => {$(
        impl Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&markdown(self.clone()))
            }
        }

        impl std::error::Error for $name {}
    )+};
}

errors!(Denial, GameDenial, Limit);
