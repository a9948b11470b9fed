//! What a character carries for a time: a bonus, a status, a note from the GM.

use serde::{Deserialize, Serialize};

use super::{ActorId, Change};
use crate::dice::Mods;
use crate::ids::{Identity, Ticket};
use crate::rules::model::ability::SharedStatus;
use crate::rules::model::action::Action;
use crate::rules::model::fact::Phrase;
use crate::rules::model::spec::{Spec, Term, Vocabulary};
use crate::rules::model::state::{DeclaredAction, Moment};
use crate::text::{Authored, Name};

/// Something that holds for a character until it ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    #[serde(rename = "what")]
    pub kind: EffectKind,
    /// What gave it, such as an ability. A roll that it modifies names this.
    pub source: Term,
    pub until: Until,
    /// Its mods in its game's words. They are kept here because facts are told without the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spelling: Option<Term>,
    /// For the games in which it matters who gave it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub giving: Option<Giving>,
}

/// Who gave an effect, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Giving {
    pub giver: Identity,
    pub turn: Ticket,
    /// It lasts only while its giver bears this other effect, which the same action gave them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tied_to: Option<Term>,
}

/// What an effect does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EffectKind {
    /// Modifies these kinds of roll.
    Mods(Mods, AffectedRolls),
    /// Modifies the rolls that add this statistic.
    ModsWith(Mods, Term),
    /// Raises a statistic by so much, or lowers it.
    Stat(Term, i32),
    /// A status, such as Hidden, to which the rules give a meaning.
    Named(Term),
    /// A status with a strength, such as `Stun 3`.
    Valued(Term, i32),
    /// A status that holds against one opponent, whose name is kept to show.
    Against { status: Term, opponent: ActorId, opponent_name: Name },
    /// So many steps of a task that spans turns, such as reloading a weapon.
    Progress { task: Term, item: Option<Term>, done: i32, needed: i32 },
    /// The GM's own words. Only an ability's requirement can read them.
    Note(Authored),
}

/// A kind of roll, for saying which rolls an effect modifies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum AffectedRolls {
    Actions,
    /// These are actions too.
    Attacks,
    Defences,
    #[strum(serialize = "all rolls")]
    All,
}

/// When an effect ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Until {
    /// Used up by the next declared action that rolls.
    NextAction,
    /// Ends as the bearer's next turn starts.
    NextTurn,
    /// Becomes `EndOfTurn` as the bearer's next turn starts.
    EndOfNextTurn,
    /// Ends with the turn that is being played, whoever's it is.
    EndOfTurn,
    /// Ends as the turn order reaches this point.
    Moment(Moment),
    /// Lasts until something takes it away.
    Removed,
    /// Outlasts its conflict, and ends with a rest that is at least this long.
    Rest(RestLength),
}

/// A rest's place among its game's rests, shortest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RestLength(pub u8);

impl RestLength {
    pub const SHORTEST: Self = Self(0);
    /// That of a rest of no named kind, which heals all that can be healed.
    pub const FULL: Self = Self(u8::MAX);
}

/// An effect that follows from a character's tracks or from the map. It is worked out whenever it
/// is needed, and is no part of their stored condition.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ImpliedEffect {
    pub effect: Effect,
    /// The changes that would end it, for when the GM takes it away.
    pub lifted_by: Vec<Change>,
}

impl Effect {
    pub fn new(what: EffectKind, source: Term, until: Until) -> Self {
        Self { kind: what, source, until, spelling: None, giving: None }
    }

    /// A status from a game's vocabulary.
    pub fn named(name: impl Vocabulary, until: Until) -> Self {
        Self::status(name.term(), until)
    }

    /// A status of any name.
    pub fn status(name: Term, until: Until) -> Self {
        Self::new(EffectKind::Named(name.clone()), name, until)
    }

    /// So much Advantage, or Disadvantage, on its bearer's next action.
    pub fn on_next_action(advantage: i32, source: Term) -> Self {
        let what = EffectKind::Mods(Mods::advantage(advantage), AffectedRolls::Actions);
        Self::new(what, source, Until::NextAction)
    }

    /// With its `spelling` filled in, if it has mods.
    pub fn spelled_for(self, spec: &Spec) -> Self {
        match self.kind {
            EffectKind::Mods(mods, _) | EffectKind::ModsWith(mods, _) => {
                Self { spelling: spec.words_for(mods), ..self }
            }
            _ => self,
        }
    }

    /// Carries the effect into the turn that starts at `moment`, and says whether it still holds.
    pub fn carry_into_turn(&mut self, moment: Moment, is_the_bearers_turn: bool) -> bool {
        match self.until {
            Until::NextTurn => !is_the_bearers_turn,
            Until::Moment(end) => end > moment,
            Until::EndOfTurn => false,
            Until::EndOfNextTurn if is_the_bearers_turn => {
                self.until = Until::EndOfTurn;
                true
            }
            Until::EndOfNextTurn | Until::NextAction | Until::Removed | Until::Rest(_) => true,
        }
    }

    /// Whether this is the `earlier` effect, though its end may have come nearer.
    pub fn is_the_same_as(&self, earlier: &Self) -> bool {
        let has_the_same_end = match (earlier.until, self.until) {
            (Until::EndOfNextTurn, Until::EndOfTurn) => true,
            (Until::Moment(earlier_end), Until::Moment(end)) => earlier_end.round == end.round,
            (earlier_end, end) => earlier_end == end,
        };
        self.kind == earlier.kind && has_the_same_end
    }

    /// `Hold 3 → 2`, if this is the `earlier` effect with another value.
    pub fn shift_from(&self, earlier: &Self) -> Option<Phrase> {
        match (&earlier.kind, &self.kind) {
            (EffectKind::Valued(earlier_name, from), EffectKind::Valued(name, to))
                if earlier_name == name && earlier.until == self.until =>
            {
                Some(Phrase::Shift { name: name.clone(), from: Some(*from), to: *to })
            }
            _ => None,
        }
    }

    /// Whether it goes onto its bearer's sheet.
    pub fn outlasts_its_conflict(&self) -> bool {
        matches!(self.until, Until::Rest(_))
    }

    /// Whether it keeps its bearer Out of Action, and will end by itself.
    pub fn is_a_time_out(&self) -> bool {
        self.name() == Some(SharedStatus::OutOfAction) && self.until != Until::Removed
    }

    /// Which plain status of vocabulary `V` this is, if it is one.
    pub fn name<V: Vocabulary>(&self) -> Option<V> {
        if let EffectKind::Named(name) = &self.kind { name.read() } else { None }
    }
}

impl EffectKind {
    /// The name of a status, in any of its three forms.
    pub fn name(&self) -> Option<&Term> {
        match self {
            Self::Named(name) | Self::Valued(name, _) | Self::Against { status: name, .. } => {
                Some(name)
            }
            _ => None,
        }
    }
}

impl AffectedRolls {
    /// The kind of roll that an action takes. It is a defence if it answers an attack.
    pub fn of(action: &Action, answered_attack: Option<&DeclaredAction>) -> Self {
        if answered_attack.is_some() {
            Self::Defences
        } else if action.nature.is_rolled_against_a_target() {
            Self::Attacks
        } else {
            Self::Actions
        }
    }

    /// Whether an effect on these rolls applies to a roll of that kind.
    pub fn covers(self, kind: Self) -> bool {
        self == kind || self == Self::All || (self == Self::Actions && kind == Self::Attacks)
    }
}
