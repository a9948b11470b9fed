//! The characters and encounters that come with a game, so that a first fight needs no typing.

use crate::text::{Name, Typed};

#[derive(Clone, Default)]
pub struct ReadyMade {
    /// For players to choose from. The first is the model for those that they make in the form.
    pub characters: Vec<ReadyMadeCharacter>,
    /// The first is the one that a newcomer is offered.
    pub encounters: Vec<ReadyMadeEncounter>,
}

/// A character, as a user would type them.
#[derive(Clone, Default)]
pub struct ReadyMadeCharacter {
    pub name: Name,
    /// Where they stand in the game's file.
    pub line: usize,
    /// A few words for a player who is choosing.
    pub about: Option<Typed>,
    pub stats: Typed,
    pub weapons: Vec<(Name, Typed)>,
    pub abilities: Vec<(Name, Typed)>,
}

#[derive(Clone)]
pub struct ReadyMadeEncounter {
    pub name: Name,
    pub npcs: Vec<ReadyMadeNpc>,
}

#[derive(Clone)]
pub struct ReadyMadeNpc {
    pub character: ReadyMadeCharacter,
    pub count: usize,
    /// It is an obstacle, which takes no turn.
    pub is_an_object: bool,
}

impl ReadyMade {
    pub fn is_empty(&self) -> bool {
        self.characters.is_empty() && self.encounters.is_empty()
    }
}
