use serde::{Deserialize, Serialize};

use crate::rules::model::{ActorId, Condition, Damage, Effect, Place, Term, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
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
    /// A blow to a track, which armour may take instead.
    Harm {
        track: Term,
        piercing: i32,
    },
    Damage(Damage),
    Place(Option<Place>),
    Gap(ActorId, i32),
    /// These two are an ability's words. They become other changes as they reach someone.
    Heal(Term, i32),
    Cure(Term),
    /// What the bot cannot apply, and so the GM owes a ruling on.
    Unread(Value),
}

impl Change {
    pub fn unread(&self) -> Option<&Value> {
        if let Self::Unread(what) = self { Some(what) } else { None }
    }

    pub fn damage(&self) -> Option<&Damage> {
        if let Self::Damage(it) = self { Some(it) } else { None }
    }

    /// With a `Set` told as the move that it would be for someone in this condition.
    pub fn as_a_move(&self, condition: &Condition) -> Self {
        let Self::Set { track, to } = self else { return self.clone() };
        let from = condition.tracks.get(track).copied().unwrap_or(0);
        Self::Move(track.clone(), to - from)
    }

    /// How far some changes move one track, in all.
    pub fn moved<'a>(changes: impl IntoIterator<Item = &'a Self>, track: &Term) -> i32 {
        let by = |it: &Self| match it {
            Self::Move(which, by) if which == track => *by,
            _ => 0,
        };
        changes.into_iter().map(by).fold(0, i32::saturating_add)
    }
}

impl Impact {
    pub fn all(on: ActorId, changes: impl IntoIterator<Item = Change>) -> Vec<Self> {
        changes.into_iter().map(|change| Self(on, change)).collect()
    }
}

/// A change, and whom it falls on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Impact(pub ActorId, pub Change);
