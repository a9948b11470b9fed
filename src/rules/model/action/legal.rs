//! What a character may do. One list feeds the checks, the suggestions and the menus.

use crate::rules::model::{
    Actor, ActorId, Cast, Choice, Condition, Conflict, Field, Modifier, Nature, Phrase, Question,
    Refusal, Remark, Sheet, Term, Trigger, Value, Verb,
};
use crate::text::{Typed, pick_word};

#[derive(Clone, Debug)]
pub struct Legal {
    pub verb: Verb,
    pub nature: Nature,
    /// To show beside the verb in a list.
    pub note: Value,
    /// The first is the default.
    pub aims: Vec<Term>,
    pub means: Vec<Means>,
    pub targets: Option<Targets>,
    pub needs_description: bool,
    pub asks_with: Asks,
    /// How many of the turn's actions it takes.
    pub cost: u8,
    /// Its `cost` is then only the least that can be given.
    pub is_priced_by_the_gm: bool,
    /// `with` may name a skill that is not among its means.
    pub takes_any_skill: bool,
    pub spend: Spend,
    /// With `None`, it takes no `absorb`. Otherwise, the most that a menu offers.
    pub absorb: Option<u8>,
    pub heading: Need,
    pub can_be_held: bool,
    /// Why it cannot be declared now.
    pub bar: Option<Remark>,
}

/// What `spend` means to an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spend {
    Unwanted,
    /// How many of the turn's actions go into it.
    Actions,
    /// Its x, with the most that can be paid.
    X(u8),
    /// The x of something that may go with it.
    Optional,
}

/// When a player who gave no `with` is asked for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asks {
    Always,
    /// A typed command takes the first.
    FromAButton,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Unwanted,
    Optional,
    Required,
}

/// Something to act `with`: a statistic, weapon or ability.
#[derive(Clone, Debug)]
pub struct Means {
    pub name: Term,
    pub short: Option<&'static str>,
    pub note: Value,
}

#[derive(Clone, Debug)]
pub struct Targets {
    /// Everyone present, each with the reason they cannot be chosen, if there is one.
    pub candidates: Vec<(ActorId, Option<Remark>)>,
    pub many: bool,
    pub default: Option<ActorId>,
}

impl Means {
    pub fn new(name: Term, note: impl Into<Value>) -> Self {
        Self { name, short: None, note: note.into() }
    }

    /// Each statistic that a character can add to a roll.
    pub fn statistics(actor: &Actor) -> Vec<Self> {
        Self::rolled(&actor.sheet, &actor.condition)
    }

    pub fn rolled(sheet: &Sheet, condition: &Condition) -> Vec<Self> {
        let value =
            |name: &Term| Modifier::statistics(&sheet.system.statistic(sheet, condition, name));
        sheet
            .system
            .rolled(Some(sheet))
            .into_iter()
            .map(|(name, short)| Self { note: Value::signed(value(&name)), name, short })
            .collect()
    }
}

impl Targets {
    pub fn allowed(&self) -> impl Iterator<Item = ActorId> {
        self.candidates.iter().filter(|(_, bar)| bar.is_none()).map(|(id, _)| *id)
    }

    pub fn check(&self, id: ActorId, verb: &Verb, cast: &Cast) -> Result<(), Refusal> {
        match self.candidates.iter().find(|(candidate, _)| *candidate == id) {
            Some((_, Some(why))) => {
                Err(Refusal::BadTarget(cast[id].name().clone(), verb.clone(), why.clone()))
            }
            _ => Ok(()),
        }
    }

    /// One target, from those against whom `bar` has nothing.
    pub fn one(
        conflict: &Conflict,
        default: Option<ActorId>,
        bar: impl Fn(ActorId) -> Option<Remark>,
    ) -> Self {
        let candidates = conflict.cast.present().map(|(other, _)| (other, bar(other))).collect();
        Self { candidates, many: false, default }
    }

    /// One opponent who is In Action.
    pub fn opponent(conflict: &Conflict, of: ActorId) -> Self {
        Self::one(conflict, None, |other| match conflict.cast.allies(of, other) {
            true => Some(Phrase::IsNoOpponent.into()),
            false => (!conflict.is_able(other)).then(|| Phrase::IsOutOfAction.into()),
        })
    }
}

impl Legal {
    pub fn plain(verb: impl Into<Verb>) -> Self {
        let (aims, means, nature) = (Vec::new(), Vec::new(), Nature::Unrolled);
        Self {
            verb: verb.into(),
            nature,
            note: Value::default(),
            aims,
            means,
            targets: None,
            needs_description: false,
            asks_with: Asks::Always,
            cost: 1,
            is_priced_by_the_gm: false,
            takes_any_skill: false,
            spend: Spend::Unwanted,
            absorb: None,
            heading: Need::Unwanted,
            can_be_held: false,
            bar: None,
        }
    }

    pub fn find<'a>(all: &'a [Self], typed: Option<&Typed>) -> Result<&'a Self, Refusal> {
        let Some(typed) = typed else {
            let open = all.iter().filter(|legal| legal.bar.is_none());
            let verbs = open.map(Self::choice).collect();
            return Err(Question::one_of(Field::Action, Phrase::WhichAction, verbs));
        };
        Ok(pick_word("action", typed, all, |legal| legal.verb.as_str())?)
    }

    pub fn choice(&self) -> Choice {
        Choice::noted(self.verb.as_str(), self.note.clone())
    }

    pub fn means_choices(&self) -> Vec<Choice> {
        self.means.iter().map(|m| Choice::noted(m.name.as_str(), m.note.clone())).collect()
    }

    pub fn choices(&self, field: Field, actor: ActorId, conflict: &Conflict) -> Vec<Choice> {
        let cast = &conflict.cast;
        // Opponents first, as the likelier choice.
        let others = || {
            let mut others: Vec<_> = cast.present().filter(|(id, _)| *id != actor).collect();
            others.sort_by_key(|(id, _)| (!conflict.is_able(*id), cast.allies(actor, *id)));
            others.into_iter().map(|(_, other)| other.name().as_str())
        };
        let plain = |name: String| Choice::plain(&name);
        match field {
            Field::Action if self.bar.is_none() => vec![self.choice()],
            Field::Aim => self.aims.iter().map(|aim| Choice::plain(aim.as_str())).collect(),
            Field::With => self.means_choices(),
            Field::Spend => match self.spend {
                Spend::X(most) => (1..=most).map(|x| plain(x.to_string())).collect(),
                _ => Vec::new(),
            },
            Field::Cost => {
                (self.cost..=conflict.actions_left(actor)).map(|n| plain(n.to_string())).collect()
            }
            Field::Absorb => self
                .absorb
                .iter()
                .flat_map(|&most| 0..=most)
                .map(|n| plain(n.to_string()))
                .collect(),
            Field::Target => {
                let actors = self.targets.iter().flat_map(Targets::allowed).map(|id| &cast[id]);
                actors
                    .map(|a| Choice {
                        who: Some(a.sheet.id),
                        name: a.name().as_str().into(),
                        note: cast[a.team].name.clone().into(),
                    })
                    .collect()
            }
            Field::To if self.heading != Need::Unwanted => others()
                .flat_map(|name| ["toward", "away from"].map(|way| [way, name].join(" ")))
                .map(plain)
                .collect(),
            Field::When => {
                let subjects = ["someone"].into_iter().chain(others());
                let seen = subjects
                    .flat_map(|who| Trigger::phrases().map(move |cue| [who, cue].join(" ")));
                let mut triggers: Vec<Choice> = seen.map(plain).collect();
                triggers.insert(Trigger::phrases().count(), Choice::plain("the GM's word"));
                triggers
            }
            _ => Vec::new(),
        }
    }
}
