//! Why `/game`, or the clearing of a member's games and pictures, stopped.

use crate::rules::model::GameId;

#[derive(Debug, thiserror::Error)]
pub enum GameDenial {
    #[error(
        "{0} comes with the bot, and cannot be changed or removed. Give your own game another `name`."
    )]
    BundledGame(GameId),
    #[error(
        "{0} was added by someone else. Only they or Manage Server can change or remove it. For a game of your own, give it another `name`."
    )]
    AnothersGame(GameId),
    #[error("This server has a game called {0}. For a new version of it, spell `name` exactly so.")]
    GameSpeltOtherwise(GameId),
    #[error(
        "{0} is built into the bot, and has no file. Start from another, such as Dungeon World."
    )]
    NoGameFile(GameId),
    #[error(
        "{0} is in use, by {1}. It can be removed once nothing uses it, or by someone with Manage Server."
    )]
    GameInUse(GameId, String),
    #[error(
        "That game has been changed or removed since, so nothing was done. `/game remove` asks again."
    )]
    ChangedSince,
    #[error(
        "Clearing what a member holds needs Manage Server. `/game remove` takes away a game of your own."
    )]
    NotTheirsToClear,
}
