use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ids::UserId;
use crate::rules::model::{
    Avatar, Condition, Named, Seat, Sheet, TeamId, Term, Verb, apply, stored,
};
use crate::text::Name;

/// A place on the cast. Nobody is ever taken off it, so every id stays valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Default)]
pub struct ActorId(pub(super) usize);

/// A character in a conflict, with the conflict's own copy of the sheet.
#[apply(stored!)]
pub struct Actor {
    pub sheet: Sheet,
    /// `None` when the GMs play the character.
    pub player: Option<UserId>,
    pub team: TeamId,
    pub present: bool,
    /// The tracks as they stood at the start.
    pub start: BTreeMap<Term, i32>,
    pub condition: Condition,
    pub past: Vec<Past>,
    /// A door or a console, which has no turn and makes no defence.
    pub is_an_object: bool,
    /// The true name and picture of one whom the players have not seen. The sheet has neither.
    pub unseen: Option<(Name, Option<Avatar>)>,
    /// It is unseen, and has done nothing to show the players that it is there at all.
    pub lurks: bool,
    /// Those of an NPC's numbers that open rolls have shown, as they were then.
    pub shown: BTreeMap<Term, i32>,
    /// They have left without the GM's word, and so are still part of their team's score.
    pub still_counts: bool,
    /// For each Instant ability whose conditions now hold, how many times over they do.
    pub met: BTreeMap<Term, usize>,
    /// The passive abilities whose unplayed parts the GM has been told of.
    pub put_to_the_gm: Vec<Term>,
    /// Until its owner brings it, a saved sheet is only copied. This is the harm that it had then.
    pub copied_with: Option<BTreeMap<Term, i32>>,
}

/// An action or defence in a recent round.
#[apply(stored!)]
pub struct Past {
    pub round: u32,
    pub verb: Verb,
    pub with: Option<Term>,
    pub targets: Vec<ActorId>,
    pub defence: bool,
}

impl ActorId {
    /// The id of whoever is seated after so many others.
    pub fn nth(before: usize) -> Self {
        Self(before)
    }

    pub fn number(self) -> usize {
        self.0
    }
}

impl Actor {
    pub fn new(sheet: Sheet, player: Option<UserId>, team: TeamId, condition: Condition) -> Self {
        Self {
            sheet,
            player,
            team,
            present: true,
            start: condition.tracks.clone(),
            condition,
            past: Vec::new(),
            is_an_object: false,
            unseen: None,
            lurks: false,
            shown: BTreeMap::new(),
            still_counts: false,
            met: BTreeMap::new(),
            put_to_the_gm: Vec::new(),
            copied_with: None,
        }
    }

    pub fn true_name(&self) -> &Name {
        self.unseen.as_ref().map_or(self.name(), |(name, _)| name)
    }

    pub fn true_sheet(&self) -> Sheet {
        let (name, avatar) =
            self.unseen.clone().unwrap_or((self.name().clone(), self.sheet.avatar.clone()));
        Sheet { name, avatar, ..self.sheet.clone() }
    }

    /// A new sheet for them, which shows no more of who they are than the old one did.
    pub fn disguise(&mut self, mut sheet: Sheet) -> Sheet {
        if let Some(unseen) = self.unseen.as_mut().filter(|_| sheet.name != self.sheet.name) {
            *unseen =
                (std::mem::replace(&mut sheet.name, self.sheet.name.clone()), sheet.avatar.take());
        }
        sheet
    }

    pub fn name(&self) -> &Name {
        &self.sheet.name
    }

    pub fn named(&self) -> Named {
        Named(self.sheet.id, self.sheet.name.clone())
    }

    pub fn is_a_copy(&self) -> bool {
        self.copied_with.is_some()
    }

    pub fn seat(&self) -> Seat {
        self.player.map_or(Seat::Gm, Seat::Player)
    }
}
