//! Several characters at once: a list of names, a team, or a word such as `all NPCs`.

use crate::rules::model::*;
use crate::text::{Typed, pick_many, same};

pub const ALL_NPCS: &str = "all NPCs";

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Of(Slot),
    Everyone,
    Npcs,
    Players,
}

const WORDS: [(Group, &str); 7] = [
    (Group::Everyone, "everyone"),
    (Group::Everyone, "all"),
    (Group::Npcs, ALL_NPCS),
    (Group::Npcs, "NPCs"),
    (Group::Players, "all players"),
    (Group::Players, "party"),
    (Group::Players, "the party"),
];

pub fn means_everyone(typed: &Typed) -> bool {
    WORDS.iter().any(|(group, word)| *group == Group::Everyone && same(word, typed.as_str()))
}

impl Cast {
    fn groups(&self) -> Vec<(Group, &str)> {
        let mut all = Vec::from_iter(
            self.teams_in_sight().map(|it| (Group::Of(Slot::Team(it)), self[it].name.as_str())),
        );
        all.extend(Vec::from_iter(
            WORDS.into_iter().filter(|(_, word)| all.iter().all(|it| !same(it.1, word))),
        ));
        all.retain(|(_, name)| self.in_sight().all(|(_, it)| !same(it.name().as_str(), name)));
        all
    }

    pub fn is_a_group(&self, name: &str) -> bool {
        self.groups().iter().any(|(_, group)| same(group, name))
    }

    /// In the order in which they joined.
    pub fn find_characters(&self, typed: &Typed) -> Result<Vec<ActorId>> {
        if let Some(id) = self.unseen(typed) {
            return Ok(vec![id]);
        }
        let actors = Vec::from_iter(
            self.in_sight().map(|(id, it)| (Group::Of(Slot::Actor(id)), it.name().as_str())),
        );
        // A group's name must not make the start of a character's ambiguous.
        let named = pick_many("character", typed, &actors).or_else(|miss| {
            let named = pick_many("character or team", typed, &[actors, self.groups()].concat());
            named.map_err(|_| miss)
        })?;
        let holds = |group: &Group, id, actor: &Actor| match group {
            Group::Of(slot) => slot.holds(id, self),
            Group::Everyone => true,
            Group::Npcs => actor.seat() == Seat::Gm && !actor.is_an_object,
            Group::Players => actor.seat() != Seat::Gm,
        };
        let ids = Vec::from_iter(
            self.in_sight()
                .filter(|(id, it)| named.iter().any(|group| holds(group, *id, it)))
                .map(|it| it.0),
        );
        if ids.is_empty() { Err(Refusal::NobodyCalled) } else { Ok(ids) }
    }
}
