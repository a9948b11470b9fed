//! What a command says in reply, where that is no fact of play.

use crate::rules::model::*;

worded! {
    "reply": pub enum ReplyText {
        GameRemoved(game: GameId),
    }
}
