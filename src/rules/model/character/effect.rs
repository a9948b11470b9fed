use serde::{Deserialize, Serialize};

use crate::dice::Mods;
use crate::rules::model::{
    Action, ActorId, Change, DeclaredAction, Moment, Shared, Spec, Term, Vocabulary,
};
use crate::text::{Authored, Name};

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

impl What {
    pub fn name(&self) -> Option<&Term> {
        if let Self::Named(name) | Self::Valued(name, _) | Self::Against(name, ..) = self {
            Some(name)
        } else {
            None
        }
    }
}

/// An effect that follows from a character's tracks or surroundings, and is not stored.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Implied {
    pub effect: Effect,
    /// What takes it away, on the GM's word.
    pub lifted_by: Vec<Change>,
}
