//! What a character may do. One list feeds the checks, the suggestions and the menus.

use crate::rules::model::{
    Choice, Field, Nature, Phrase, Question, Refusal, Remark, Result, Targets, Term, Value, Verb,
};
use crate::text::{Typed, pick_word};

#[derive(Clone, Debug, Default)]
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
    /// It stands for any action that no other is called, whose words become its aim.
    pub takes_any_name: bool,
    pub spend: Spend,
    /// With `None`, it takes no `absorb`. Otherwise, the most that a menu offers.
    pub absorb: Option<u8>,
    pub heading: Need,
    /// It takes `stat`, in place of the statistic that it usually adds.
    pub takes_a_stat: bool,
    /// Its plan may make it a roll, though its nature does not.
    pub may_roll: bool,
    pub can_be_held: bool,
    /// Why it cannot be declared now.
    pub bar: Option<Remark>,
}

/// What `spend` means to an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub enum Spend {
    #[default]
    Unwanted,
    /// How many of the turn's actions go into it.
    Actions,
    /// Its x, with the most that can be paid.
    X(u8),
    /// The x of something that may go with it.
    Optional,
}

/// When a player who gave no `with` is asked for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub enum Asks {
    #[default]
    Always,
    /// A typed command takes the first.
    FromAButton,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub enum Need {
    #[default]
    Unwanted,
    Optional,
    Required,
}

/// Something to act `with`: a statistic, weapon or ability.
#[derive(Clone, Debug)]
pub struct Means {
    pub name: Term,
    pub short: Option<Term>,
    pub note: Value,
}

impl Means {
    pub fn new(name: Term, note: impl Into<Value>) -> Self {
        Self { name, short: None, note: note.into() }
    }
}

impl Legal {
    pub fn plain(verb: impl Into<Verb>) -> Self {
        Self { verb: verb.into(), cost: 1, ..Self::default() }
    }

    pub fn rolled(verb: impl Into<Verb>, means: Vec<Means>) -> Self {
        Self { nature: Nature::Rolled, means, ..Self::plain(verb) }
    }

    pub fn against(self, nature: Nature, targets: Targets) -> Self {
        Self { nature, targets: Some(targets), ..self }
    }

    pub fn find<'a>(all: &'a [Self], typed: Option<&Typed>) -> Result<&'a Self> {
        let Some(typed) = typed else {
            let open = all.iter().filter(|legal| legal.bar.is_none());
            let verbs = open.map(Self::choice).collect();
            return Err(Question::one_of(Field::Action, Phrase::WhichAction, verbs));
        };
        let found = pick_word("action", typed, all, |legal| legal.verb.as_str());
        match found.or_else(|miss| all.iter().find(|it| it.takes_any_name).ok_or(miss)) {
            Err(_) if typed.as_str() == Verb::STANCE.as_str() => Err(Refusal::NoStances),
            found => Ok(found?),
        }
    }

    pub fn choice(&self) -> Choice {
        Choice::noted(self.verb.as_str(), self.note.clone())
    }

    pub fn means_choices(&self) -> Vec<Choice> {
        self.means.iter().map(|m| Choice::noted(m.name.as_str(), m.note.clone())).collect()
    }
}
