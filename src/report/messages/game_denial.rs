//! Why `/game`, or the clearing of a member's games and pictures, stopped.

use super::Markdown;
use crate::rules::model::fact::worded;
use crate::rules::model::spec::GameId;

worded! {
    "game-denial": pub enum GameDenial {
        BundledGame(game: GameId),
        AnothersGame(game: GameId),
        GameSpeltOtherwise(game: GameId),
        NoGameFile(game: GameId),
        GameInUse { game: GameId, uses: Markdown },
        ChangedSince,
        NoLongerWaiting,
        NotTheirsToClear,
    }
}
