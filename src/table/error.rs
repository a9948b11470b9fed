//! Why a command stopped.

use super::input::press::Press;
use super::output::controls::Button;
use crate::files::RosterError;
use crate::ids::LogNumber;
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::game_denial::GameDenial;
use crate::report::messages::limit::Limit;
use crate::report::messages::post::PostText;
use crate::rules::model::fact::{Refusal, Remark};
use crate::store::StoreError;
use crate::text::{PickError, TextError};

pub type Result<T = (), E = TableError> = std::result::Result<T, E>;

/// All but `Store` are refusals, which the sender is told in private.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Rules(#[from] Refusal),
    #[error(transparent)]
    Miss(#[from] PickError),
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    Roster(#[from] RosterError),
    #[error(transparent)]
    Denied(#[from] Denial),
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error(transparent)]
    Game(#[from] GameDenial),
    /// Something has happened since the step that an undo would take back.
    #[error("{}", markdown(why.clone()))]
    InTheWay {
        why: Remark,
        /// The step's first entry.
        step: LogNumber,
    },
}

impl TableError {
    /// Buttons for what would work instead.
    pub fn buttons(&self) -> Vec<Button> {
        match self {
            Self::InTheWay { step, .. } => {
                vec![Button::main(PostText::UndoAnywayButton.plain(), Press::Undo(*step))]
            }
            _ => Vec::new(),
        }
    }
}
