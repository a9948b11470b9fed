//! What can happen to a character's condition.

use serde::{Deserialize, Serialize};

use super::{ActorId, AmountToThrow, Condition, Damage, Effect};
use crate::rules::model::ability::AbilityPhrase;
use crate::rules::model::action::Action;
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::map::Place;
use crate::rules::model::spec::Term;

/// One thing that happens to a character. Their game applies those that concern tracks, and
/// [`Condition::apply`] applies the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// Raises a track by so much, or lowers it.
    Move(Term, i32),
    /// Puts a track at a value, before any moves that land with it.
    Set {
        track: Term,
        to: i32,
    },
    /// Raises a track, but not past its starting value.
    Restore(Term, i32),
    Gain(Effect),
    Lose(Effect),
    /// One blow to a track, which armour may take instead.
    Harm {
        track: Term,
        piercing: i32,
    },
    Damage(Damage),
    /// Puts the character on the map, or takes them off it.
    Place(Option<Place>),
    /// Without a map: moves so many range bands away from another character, or toward them.
    Gap(ActorId, i32),
    /// An ability's healing of a track. It becomes other changes as it reaches someone.
    Heal(Term, i32),
    /// Ends the status of this name, whatever its strength or its end.
    Cure(Term),
    /// Something that the bot cannot apply, on which the GM then owes a ruling.
    Unread(Value),
    /// Something for the table to bear in mind, which needs no answer.
    Reminder(Value),
    /// Has the character do this as soon as it lands.
    SetOff(Box<Action>),
    /// Only in a plan: a change to whose amount some dice have yet to be added.
    ToThrow {
        amount: Box<AmountToThrow>,
        change: Box<Change>,
    },
}

/// A change, and the character on whom it falls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Impact(pub ActorId, pub Change);

impl Change {
    pub fn unread(&self) -> Option<&Value> {
        if let Self::Unread(words) = self { Some(words) } else { None }
    }

    /// What it puts to the GM or reminds the table of, as that is told.
    pub fn words(&self) -> Option<Value> {
        match self {
            Self::Unread(words) => Some(AbilityPhrase::GmRulesOn(words.clone()).into()),
            Self::Reminder(words) => Some(Phrase::Reminder(words.clone()).into()),
            _ => None,
        }
    }

    pub fn damage(&self) -> Option<&Damage> {
        if let Self::Damage(damage) = self { Some(damage) } else { None }
    }

    /// Turns a `Set` into the `Move` that it amounts to for someone in this condition.
    pub fn as_a_move(&self, condition: &Condition) -> Self {
        let Self::Set { track, to } = self else { return self.clone() };
        let from = condition.tracks.get(track).copied().unwrap_or(0);
        Self::Move(track.clone(), to - from)
    }

    /// The sum of the `Move`s of one track.
    pub fn net_move<'a>(changes: impl IntoIterator<Item = &'a Self>, track: &Term) -> i32 {
        let mut total: i32 = 0;
        for change in changes {
            if let Self::Move(moved_track, amount) = change
                && moved_track == track
            {
                total = total.saturating_add(*amount);
            }
        }
        total
    }
}

impl Impact {
    /// Has all of these changes fall on one character.
    pub fn all_on(target: ActorId, changes: impl IntoIterator<Item = Change>) -> Vec<Self> {
        changes.into_iter().map(|change| Self(target, change)).collect()
    }
}
