//! How a character is doing: tracks, timed effects, and the changes that move them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dice::Mods;
use crate::rules::model::*;
use crate::text::{Authored, Name, same};

#[apply(stored!)]
#[derive(Default)]
pub struct Condition {
    pub tracks: BTreeMap<Term, i32>,
    pub effects: Vec<Effect>,
    pub place: Option<Place>,
    /// Without a map: how many range bands this character's own moves have put between them and
    /// each other character.
    pub gaps: BTreeMap<ActorId, i32>,
}

impl Condition {
    pub fn track(&self, track: impl Vocabulary) -> i32 {
        self.tracks.get(&track.term()).copied().unwrap_or(0)
    }

    pub fn has(&self, name: impl Vocabulary) -> bool {
        self.effects.iter().any(|it| matches!(&it.what, What::Named(n) if n.is(name)))
    }

    /// One game counts it on a track.
    pub fn is_dead(&self) -> bool {
        self.has(Shared::Dead) || self.track(Shared::Dead) > 0
    }

    /// Whether it has an effect of that name, of any strength.
    pub fn bears(&self, name: &Term) -> bool {
        self.effects.iter().any(|it| it.what.name() == Some(name))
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
            _ => {}
        }
    }

    /// The changes that take away the effects that `which` picks.
    pub fn shed(&self, which: impl Fn(&What) -> bool) -> Vec<Change> {
        self.effects.iter().filter(|it| which(&it.what)).cloned().map(Change::Lose).collect()
    }

    pub fn lose(&self, name: impl Vocabulary) -> Vec<Change> {
        self.shed(|what| *what == What::Named(name.term()))
    }

    /// What effects add to a roll that has these modifiers of its `own`.
    pub fn modifiers(
        &self,
        own: &[Modifier],
        roll: Rolls,
        is_the_next_action: bool,
    ) -> Vec<Modifier> {
        let adds = |stat: &Term| {
            own.iter().any(|it| {
                matches!(it.amount, Amount::Statistic(_)) && same(it.source.as_str(), stat.as_str())
            })
        };
        let each = self.effects.iter().filter_map(|effect| {
            let mods = match &effect.what {
                What::Mods(mods, _) if effect.until == Until::NextAction => {
                    is_the_next_action.then_some(mods)
                }
                What::Mods(mods, on) => on.covers(roll).then_some(mods),
                What::ModsWith(mods, stat) => adds(stat).then_some(mods),
                _ => None,
            };
            Some(Modifier::mods(effect.source.clone(), *mods?))
        });
        each.collect()
    }

    /// What takes away the modifiers that an action has used up.
    pub fn spent(&self) -> Vec<Change> {
        let spent = self.effects.iter().filter(|effect| effect.until == Until::NextAction);
        spent.cloned().map(Change::Lose).collect()
    }

    /// How far effects have moved a statistic.
    pub fn shift(&self, stat: &Term) -> i32 {
        let shifts = self.effects.iter().filter_map(|effect| match &effect.what {
            What::Stat(name, by) if name == stat || same(name.as_str(), stat.as_str()) => Some(by),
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
    /// Its modifiers in its game's words, since it is told without the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spelling: Option<Term>,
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
    Note(Authored),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Rolls {
    Actions,
    /// These are actions too.
    Attacks,
    Defences,
    #[strum(serialize = "all rolls")]
    All,
}

impl Rolls {
    /// The kind of roll that an action is, or an answer to `attack`.
    pub fn of(action: &Action, attack: Option<&DeclaredAction>) -> Self {
        match attack {
            Some(_) => Self::Defences,
            None if action.nature.is_an_attack() => Self::Attacks,
            None => Self::Actions,
        }
    }

    pub fn covers(self, roll: Self) -> bool {
        self == roll || self == Self::All || (self == Self::Actions && roll == Self::Attacks)
    }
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
    pub fn new(what: What, source: Term, until: Until) -> Self {
        Self { what, source, until, spelling: None }
    }

    pub fn spelled_for(self, spec: &Spec) -> Self {
        let (What::Mods(mods, _) | What::ModsWith(mods, _)) = self.what else { return self };
        Self { spelling: spec.words_for(mods), ..self }
    }

    pub fn named(name: impl Vocabulary, until: Until) -> Self {
        Self::called(name.term(), until)
    }

    pub fn called(name: Term, until: Until) -> Self {
        Self::new(What::Named(name.clone()), name, until)
    }

    pub fn on_next_action(advantage: i32, source: Term) -> Self {
        let what = What::Mods(Mods::advantage(advantage), Rolls::Actions);
        Self::new(what, source, Until::NextAction)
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

    /// Whether it is the same effect, though its end may have come nearer.
    pub fn is_still(&self, earlier: &Self) -> bool {
        let ends_alike = match (earlier.until, self.until) {
            (Until::EndOfNextTurn, Until::EndOfTurn) => true,
            (Until::Moment(was), Until::Moment(is)) => was.round == is.round,
            (was, is) => was == is,
        };
        self.what == earlier.what && ends_alike
    }

    /// Whether it keeps its bearer Out of Action, and will end by itself.
    pub fn is_a_time_out(&self) -> bool {
        self.name() == Some(Shared::OutOfAction) && self.until != Until::Removed
    }

    /// Which of a game's named effects this is, if it is one.
    pub fn name<V: Vocabulary>(&self) -> Option<V> {
        if let What::Named(name) = &self.what { name.read() } else { None }
    }
}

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

impl What {
    pub fn name(&self) -> Option<&Term> {
        if let Self::Named(name) | Self::Valued(name, _) | Self::Against(name, ..) = self {
            Some(name)
        } else {
            None
        }
    }
}

/// Points of damage, with what stands between them and the target. Its game works it out as it lands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct Damage {
    pub amount: i32,
    pub kind: Term,
    pub armour: i32,
    pub blocked: i32,
    pub is_halved: bool,
    pub absorb: i32,
    /// How much armour it passes by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub piercing: i32,
    /// What makes it one more, before anything is taken off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worsened_by: Option<Term>,
    /// What is left of it to absorb or to suffer, once that is known.
    pub through: Option<i32>,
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

impl Damage {
    /// As `absorb`, as much as any pool can hold.
    pub const ALL: i32 = 99;
}

/// An effect that follows from a character's tracks or surroundings, and is not stored.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Implied {
    pub effect: Effect,
    /// What takes it away, on the GM's word.
    pub lifted_by: Vec<Change>,
}

/// A change, and whom it falls on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Impact(pub ActorId, pub Change);
