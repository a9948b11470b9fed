//! A character in a conflict.
//!
//! The GM can hide an NPC, in two degrees. One who is *unseen* goes by an alias, such as
//! "Unseen 1". One who also *lurks* is not mentioned to the players at all.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Avatar, Condition, Sheet, TeamId};
use crate::ids::UserId;
use crate::rules::model::action::Verb;
use crate::rules::model::fact::Named;
use crate::rules::model::spec::Term;
use crate::rules::model::state::Seat;
use crate::rules::model::{apply, stored};
use crate::text::Name;

/// A character in a conflict, with the conflict's own copy of the sheet.
#[apply(stored!)]
pub struct Actor {
    pub sheet: Sheet,
    /// `None` when the GMs play the character.
    pub player: Option<UserId>,
    pub team: TeamId,
    /// False once they have left. They stay on the cast, and may come back.
    pub present: bool,
    /// Their tracks as they came in.
    #[serde(rename = "start")]
    pub starting_tracks: BTreeMap<Term, i32>,
    pub condition: Condition,
    /// What they did in recent rounds, for rules against repeating oneself.
    pub past: Vec<PastAction>,
    /// A door or a console, which has no turn and makes no defence.
    pub is_an_object: bool,
    /// The true name and picture of one whom the players have not seen. The sheet has neither.
    #[serde(rename = "unseen")]
    pub true_identity: Option<(Name, Option<Avatar>)>,
    /// They are unseen, and have done nothing to show the players that they are there at all.
    pub lurks: bool,
    /// Those of an NPC's numbers that open rolls have shown, as they were then.
    pub shown: BTreeMap<Term, i32>,
    /// They have left without the GM's word, and so are still part of their team's score.
    pub still_counts: bool,
    /// For each Instant ability whose conditions now hold, how many times over they do. An ability
    /// goes off when its count rises, and not for as long as its conditions hold.
    #[serde(rename = "met")]
    pub instant_conditions_met: BTreeMap<Term, usize>,
    /// The passive abilities with a part that the bot cannot play, of which the GM has been told.
    pub put_to_the_gm: Vec<Term>,
    /// A saved sheet that someone else put in is only a copy, until its owner acts. While it is
    /// one, this is the harm that the sheet had when it was copied.
    #[serde(rename = "copied_with")]
    pub harm_when_copied: Option<BTreeMap<Term, i32>>,
}

/// An actor's position in the cast. Nobody is ever taken off a cast, so every id stays valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Default)]
pub struct ActorId(usize);

/// An action or a defence of a recent round.
#[apply(stored!)]
pub struct PastAction {
    pub round: u32,
    pub verb: Verb,
    pub with: Option<Term>,
    pub targets: Vec<ActorId>,
    /// It was a defence.
    pub defence: bool,
}

impl Actor {
    pub fn new(sheet: Sheet, player: Option<UserId>, team: TeamId, condition: Condition) -> Self {
        Self {
            sheet,
            player,
            team,
            present: true,
            starting_tracks: condition.tracks.clone(),
            condition,
            past: Vec::new(),
            is_an_object: false,
            true_identity: None,
            lurks: false,
            shown: BTreeMap::new(),
            still_counts: false,
            instant_conditions_met: BTreeMap::new(),
            put_to_the_gm: Vec::new(),
            harm_when_copied: None,
        }
    }

    /// The name that they go by, which is an alias while they are unseen.
    pub fn name(&self) -> &Name {
        &self.sheet.name
    }

    pub fn true_name(&self) -> &Name {
        match &self.true_identity {
            Some((true_name, _)) => true_name,
            None => self.name(),
        }
    }

    /// Their sheet, with their true name and picture on it.
    pub fn true_sheet(&self) -> Sheet {
        let sheet = self.sheet.clone();
        match self.true_identity.clone() {
            Some((name, avatar)) => Sheet { name, avatar, ..sheet },
            None => sheet,
        }
    }

    /// Makes a new sheet for them show no more of who they are than the old one did. If they are
    /// unseen, it gets their alias, and its name and picture are kept as their true ones.
    pub fn disguise(&mut self, mut new_sheet: Sheet) -> Sheet {
        if self.true_identity.is_some() && new_sheet.name != self.sheet.name {
            let true_name = std::mem::replace(&mut new_sheet.name, self.sheet.name.clone());
            self.true_identity = Some((true_name, new_sheet.avatar.take()));
        }
        new_sheet
    }

    /// How a fact refers to them.
    pub fn named(&self) -> Named {
        Named(self.sheet.id, self.sheet.name.clone())
    }

    pub fn is_a_copy(&self) -> bool {
        self.harm_when_copied.is_some()
    }

    /// Who answers for them.
    pub fn seat(&self) -> Seat {
        self.player.map_or(Seat::Gm, Seat::Player)
    }
}

impl ActorId {
    /// The id of whoever joins a cast after so many others.
    pub fn nth(earlier_actors: usize) -> Self {
        Self(earlier_actors)
    }

    /// Counted from 0, in the order in which the actors joined.
    pub fn number(self) -> usize {
        self.0
    }
}
