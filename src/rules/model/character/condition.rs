//! How a character is doing: tracks, timed effects, and the changes that move them.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::dice::Mods;
use crate::rules::model::{ActorId, Modifier, Moment, Place, Term, Vocabulary};
use crate::text::{Escaped, Name, Prose, signed};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub tracks: BTreeMap<Term, i32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// Without a map: how many range bands this character's own moves have put between them and
    /// each other character.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub gaps: BTreeMap<ActorId, i32>,
}

impl Condition {
    pub fn track(&self, track: impl Vocabulary) -> i32 {
        self.tracks.get(&track.term()).copied().unwrap_or(0)
    }

    pub fn has(&self, name: impl Vocabulary) -> bool {
        self.effects.iter().any(|effect| matches!(&effect.what, What::Named(n) if n.is(name)))
    }

    /// Applies a change that means the same in every game.
    pub fn take(&mut self, change: &Change) {
        match change {
            Change::Gain(effect) => self.effects.push(effect.clone()),
            Change::Lose(effect) => {
                if let Some(at) = self.effects.iter().position(|held| held == effect) {
                    self.effects.remove(at);
                }
            }
            Change::Place(place) => self.place = *place,
            Change::Gap(other, by) => *self.gaps.entry(*other).or_default() += by,
            Change::Move(..) | Change::Restore(..) | Change::Harm { .. } | Change::Damage(_) => {}
        }
    }

    /// The changes that take away the effects that `which` picks.
    pub fn shed(&self, which: impl Fn(&What) -> bool) -> Vec<Change> {
        self.effects
            .iter()
            .filter(|effect| which(&effect.what))
            .cloned()
            .map(Change::Lose)
            .collect()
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
    /// On the rolls that add one statistic.
    ModsWith(Mods, Term),
    Stat(Term, i32),
    Named(Term),
    /// A named effect with a strength, such as `Stun 3`.
    Valued(Term, i32),
    /// Something that holds against one opponent, whose name is kept to show.
    Against(Term, ActorId, Name),
    /// So many steps of a task that spans turns.
    Progress {
        task: Term,
        item: Option<Term>,
        done: i32,
        needed: i32,
    },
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
    /// Becomes `EndOfTurn` as the bearer's next turn starts.
    EndOfNextTurn,
    EndOfTurn,
    /// Ends as the turn order reaches this point.
    Moment(Moment),
    Removed,
}

impl Effect {
    pub fn named(name: impl Vocabulary, until: Until) -> Self {
        Self::called(name.term(), until)
    }

    pub fn called(name: Term, until: Until) -> Self {
        Self { what: What::Named(name.clone()), source: name, until }
    }

    pub fn on_next_action(advantage: i32, source: Term) -> Self {
        let what = What::Mods(Mods::advantage(advantage), Rolls::Actions);
        Self { what, source, until: Until::NextAction }
    }

    /// Whether it is still there once the turn at `now` has started, which may be its bearer's.
    pub fn outlasts(&mut self, now: Moment, their_turn: bool) -> bool {
        match self.until {
            Until::NextTurn => !their_turn,
            Until::Moment(moment) => moment > now,
            Until::EndOfTurn => false,
            Until::EndOfNextTurn if their_turn => {
                self.until = Until::EndOfTurn;
                true
            }
            Until::EndOfNextTurn | Until::NextAction | Until::Removed => true,
        }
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
            What::ModsWith(mods, stat) => format!("{mods} on {}", stat.as_str()),
            What::Stat(stat, by) => format!("{} {}", stat.as_str(), signed(*by)),
            What::Named(name) => name.as_str().to_owned(),
            What::Valued(name, value) => format!("{} {value}", name.as_str()),
            What::Against(name, _, whom) => format!("{} against {}", name.as_str(), whom.as_str()),
            What::Progress { task, item, done, needed } => {
                let item = item.as_ref().map(|item| format!("{} ", item.as_str()));
                format!("{}{} {done}/{needed}", item.unwrap_or_default(), task.as_str())
            }
            What::Note(note) => note.as_str().to_owned(),
        }
    }

    /// Which of a game's named effects this is, if it is one.
    pub fn name<V: Vocabulary>(&self) -> Option<V> {
        if let What::Named(name) = &self.what { name.read() } else { None }
    }
}

impl Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.what {
            What::Note(note) => write!(f, "“{note}”")?,
            _ => Escaped(&self.label()).fmt(f)?,
        }
        match self.until {
            Until::NextTurn => f.write_str(" until their next turn"),
            Until::Moment(moment) => write!(f, " until round {}", moment.round),
            Until::NextAction | Until::EndOfNextTurn | Until::EndOfTurn | Until::Removed => Ok(()),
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
    /// A blow to a track, which armour may take instead.
    Harm {
        track: Term,
        piercing: i32,
    },
    Damage(Damage),
    Place(Option<Place>),
    Gap(ActorId, i32),
}

/// Points of damage, with what stands between them and the target. Its game works it out as it lands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    pub amount: i32,
    pub kind: Term,
    pub armour: i32,
    pub blocked: i32,
    pub is_halved: bool,
    pub absorb: i32,
}

impl Damage {
    /// As `absorb`, as much as any pool can hold.
    pub const ALL: i32 = 99;
}

impl Change {
    /// What the table may know of it, when its bearer's numbers are hidden.
    pub fn outwardly(&self) -> String {
        match self {
            Self::Damage(Damage { amount, kind, is_halved, .. }) => {
                format!("{amount} {kind} damage{}", if *is_halved { " (halved)" } else { "" })
            }
            Self::Move(track, by) => format!("{} {track}", if *by < 0 { "loses" } else { "gains" }),
            other => other.to_string(),
        }
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(track, by) => write!(f, "{track} {}", signed(*by)),
            Self::Restore(track, by) => write!(f, "up to {by} {track} restored"),
            Self::Gain(effect) => effect.fmt(f),
            Self::Harm { track, piercing: 0 } => write!(f, "{track} +1"),
            Self::Harm { track, piercing } => write!(f, "{track} +1 at p{piercing}"),
            Self::Damage(Damage { amount, kind, armour, blocked, is_halved, absorb }) => {
                let steps = [
                    (*armour > 0, format!("armour {armour}")),
                    (*blocked > 0, format!("block {blocked}")),
                    (*is_halved, "halved".to_owned()),
                    ((1..Damage::ALL).contains(absorb), format!("absorbing up to {absorb}")),
                    (*absorb >= Damage::ALL, "absorbing all they can".to_owned()),
                ];
                let steps: Vec<_> =
                    steps.into_iter().filter_map(|(holds, step)| holds.then_some(step)).collect();
                write!(f, "{amount} {kind} damage")?;
                if steps.is_empty() { Ok(()) } else { write!(f, " ({})", steps.join(", ")) }
            }
            Self::Place(Some(place)) => write!(f, "at {}", place.square),
            Self::Place(None) | Self::Gap(..) => f.write_str("moves"),
            Self::Lose(effect) => write!(f, "no longer {effect}"),
        }
    }
}

/// An effect that follows from a character's tracks or surroundings, and is not stored.
pub struct Implied {
    pub effect: Effect,
    /// What takes it away, on the GM's word.
    pub lifted_by: Vec<Change>,
}

/// A change, and whom it falls on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Impact(pub ActorId, pub Change);
