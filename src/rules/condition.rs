//! How a character is doing: tracks, timed effects, and the changes that move them.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::Term;
use super::roll::Modifier;
use super::roster::ActorId;
use super::term::Vocabulary;
use super::turn::Moment;
use crate::dice::Mods;
use crate::text::{Prose, signed};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub tracks: BTreeMap<Term, i32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
}

impl Condition {
    pub fn track(&self, track: impl Vocabulary) -> i32 {
        self.tracks.get(&track.term()).copied().unwrap_or(0)
    }

    pub fn has(&self, name: impl Vocabulary) -> bool {
        self.effects.iter().any(|effect| matches!(&effect.what, What::Named(n) if n.is(name)))
    }

    /// The modifiers that effects put on one kind of roll.
    pub fn modifiers(&self, rolls: Rolls) -> impl Iterator<Item = Modifier> {
        self.effects.iter().filter_map(move |effect| match effect.what {
            What::Mods(mods, on) if on == rolls || on == Rolls::All => {
                Some(Modifier::mods(effect.source.clone(), mods))
            }
            _ => None,
        })
    }

    /// How far effects have moved a statistic.
    pub fn shift(&self, stat: &Term) -> i32 {
        let shifts = self.effects.iter().filter_map(|effect| match &effect.what {
            What::Stat(name, by) if name == stat => Some(by),
            _ => None,
        });
        shifts.sum()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub what: What,
    pub source: Term,
    pub until: Until,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum What {
    Mods(Mods, Rolls),
    Stat(Term, i32),
    Named(Term),
    Note(Prose),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rolls {
    Actions,
    Defences,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Until {
    /// Used up by the next declared action that rolls.
    NextAction,
    /// Ends as the bearer's next turn starts.
    NextTurn,
    /// Ends as the turn order reaches this point.
    Moment(Moment),
    Removed,
}

impl Effect {
    pub fn on_next_action(advantage: i32, source: Term) -> Self {
        let what = What::Mods(Mods::advantage(advantage), Rolls::Actions);
        Self { what, source, until: Until::NextAction }
    }

    /// Raw text that names the effect, for picking it from a list.
    pub fn label(&self) -> String {
        match &self.what {
            What::Mods(mods, _) if self.until == Until::NextAction => {
                format!("{mods} on next action")
            }
            What::Mods(mods, Rolls::Actions) => format!("{mods} on actions"),
            What::Mods(mods, Rolls::Defences) => format!("{mods} on defences"),
            What::Mods(mods, Rolls::All) => format!("{mods} on all rolls"),
            What::Stat(stat, by) => format!("{} {}", stat.as_str(), signed(*by)),
            What::Named(name) => name.as_str().to_owned(),
            What::Note(note) => note.as_str().to_owned(),
        }
    }
}

impl Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.what {
            What::Note(note) => write!(f, "“{note}”")?,
            _ => f.write_str(&self.label())?,
        }
        match self.until {
            Until::NextTurn => f.write_str(" until their next turn"),
            Until::Moment(moment) => write!(f, " until round {}", moment.round),
            Until::NextAction | Until::Removed => Ok(()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Move(Term, i32),
    /// Raises a track, but not past its starting value.
    Restore(Term, i32),
    Gain(Effect),
    Lose(Effect),
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(track, by) => write!(f, "{track} {}", signed(*by)),
            Self::Restore(track, by) => write!(f, "up to {by} {track} restored"),
            Self::Gain(effect) => effect.fmt(f),
            Self::Lose(effect) => write!(f, "no longer {effect}"),
        }
    }
}

/// A change, and whom it falls on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Impact(pub ActorId, pub Change);
