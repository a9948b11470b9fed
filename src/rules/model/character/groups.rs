//! Naming several characters at once: by a list of names, a team, or a word such as `all NPCs`.

use std::collections::HashSet;

use super::{Actor, ActorId, Cast, TeamId};
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::state::Seat;
use crate::text::{PickError, Typed, fold, pick_many, same_name};

pub const ALL_NPCS: &str = "all NPCs";

/// The characters whom one name in a list stands for.
#[derive(Clone, Copy, PartialEq)]
enum Selection {
    Character(ActorId),
    Team(TeamId),
    Everyone,
    /// Those whom the GMs play, but no objects.
    Npcs,
    Players,
}

const GROUP_WORDS: [(Selection, &str); 7] = [
    (Selection::Everyone, "everyone"),
    (Selection::Everyone, "all"),
    (Selection::Npcs, ALL_NPCS),
    (Selection::Npcs, "NPCs"),
    (Selection::Players, "all players"),
    (Selection::Players, "party"),
    (Selection::Players, "the party"),
];

impl Cast {
    /// Everyone whom a list of characters and groups names, in the order in which they joined.
    pub fn find_characters(&self, typed: &Typed) -> Result<Vec<ActorId>> {
        if let Some(id) = self.find_by_true_name(typed) {
            return Ok(vec![id]);
        }
        let selections = self.find_selections(typed)?;

        let mut ids = Vec::new();
        for (id, actor) in self.known_to_the_sender() {
            if selections.iter().any(|selection| selection.includes(id, actor)) {
                ids.push(id);
            }
        }
        if ids.is_empty() { Err(Refusal::NobodyCalled) } else { Ok(ids) }
    }

    pub fn is_a_group(&self, name: &str) -> bool {
        self.groups().iter().any(|(_, group_name)| same_name(group_name, name))
    }

    /// Characters are tried alone first, so that a group's name cannot make the start of a
    /// character's ambiguous.
    fn find_selections(&self, typed: &Typed) -> Result<Vec<Selection>, PickError> {
        let mut candidates: Vec<_> = self
            .known_to_the_sender()
            .map(|(id, actor)| (Selection::Character(id), actor.name().as_str()))
            .collect();
        let miss_among_characters = match pick_many("character", typed, &candidates) {
            Ok(characters) => return Ok(characters),
            Err(miss) => miss,
        };

        candidates.extend(self.groups());
        pick_many("character or team", typed, &candidates).map_err(|_| miss_among_characters)
    }

    /// Each group, with its name. Where names clash, a character wins over a team, and a team over
    /// a word.
    fn groups(&self) -> Vec<(Selection, &str)> {
        let mut groups: Vec<_> = self
            .teams_known_to_the_sender()
            .map(|team| (Selection::Team(team), self[team].name.as_str()))
            .collect();
        for (selection, word) in GROUP_WORDS {
            if !groups.iter().any(|(_, name)| same_name(name, word)) {
                groups.push((selection, word));
            }
        }

        let characters_names: HashSet<String> =
            self.known_to_the_sender().map(|(_, actor)| fold(actor.name().as_str())).collect();
        groups.retain(|(_, name)| !characters_names.contains(&fold(name)));
        groups
    }
}

impl Selection {
    fn includes(self, id: ActorId, actor: &Actor) -> bool {
        match self {
            Self::Character(selected) => id == selected,
            Self::Team(team) => actor.team == team,
            Self::Everyone => true,
            Self::Npcs => actor.seat() == Seat::Gm && !actor.is_an_object,
            Self::Players => actor.seat() != Seat::Gm,
        }
    }
}

pub fn means_everyone(typed: &Typed) -> bool {
    GROUP_WORDS.iter().any(|(selection, word)| {
        *selection == Selection::Everyone && same_name(word, typed.as_str())
    })
}
