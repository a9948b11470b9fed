//! What a character may do.
//!
//! A game gives one list of these for each character. That list feeds the checks, the suggestions
//! and the menus, so the three cannot disagree.

use super::{ActionNature, ActionOption, Choice, Question, Targets, Verb};
use crate::rules::model::fact::{Phrase, Refusal, Remark, Result, Value};
use crate::rules::model::spec::Term;
use crate::text::{Typed, pick_word};

/// One action or defence that a character has, with the choices that it takes.
#[derive(Clone, Debug, Default)]
pub struct LegalAction {
    pub verb: Verb,
    pub nature: ActionNature,
    /// To show beside the verb in a list.
    pub note: Value,
    /// Why it cannot be declared now. It is listed all the same, so that a refusal can say why.
    pub why_barred: Option<Remark>,

    // What it costs.
    /// How many of the turn's actions it takes.
    pub cost: u8,
    /// The GM says what it costs, and `cost` is only the least that they can say.
    pub is_priced_by_the_gm: bool,
    pub spend: Spend,

    // What the player chooses.
    /// Its kinds, or the things that it can be done for. The first is the default.
    pub aims: Vec<Term>,
    /// It stands for any action that no other is called. The name that was typed becomes its aim.
    pub takes_any_name: bool,
    /// What it can be done `with`.
    pub with_choices: Vec<WithChoice>,
    pub when_to_ask_with: WhenToAsk,
    /// `with` may name a skill that is not among its means.
    pub takes_any_skill: bool,
    /// `None` if it takes no target.
    pub targets: Option<Targets>,
    /// Whether it takes `to`.
    pub heading: OptionUse,
    /// With `None`, it takes no `absorb`. Otherwise, this is the most that a menu offers.
    pub absorb: Option<u8>,
    /// It takes `stat`, in place of the statistic that it usually adds.
    pub takes_a_stat: bool,
    /// The player must write some prose for it.
    pub needs_description: bool,
    /// Its plan may make it a roll, though its nature does not.
    pub may_roll: bool,
    /// It takes `when`.
    pub can_be_held: bool,
    /// What can be chosen for it before the roll, any number at once.
    pub choices: Vec<WithChoice>,
    /// `aim` can be a name of the player's own, for something that it makes.
    pub takes_a_name: bool,
    /// Naming is all that it does, so even a typed command is asked for the name.
    pub needs_a_name: bool,
    /// Its own target means nobody, which is how a menu offers them.
    pub can_be_for_nobody: bool,
    /// What it does depends on `spend`, which a typed command may leave out.
    pub varies_with_spend: bool,
    /// Its game gives it no difficulty, so a menu offers those up to this one.
    pub hardest_difficulty: Option<u8>,
    /// With `to`, it needs no targets: its plan finds whoever is there.
    pub has_an_area: bool,

    // When, and by whom.
    /// It is done at once, whoever's turn it is, and is no part of its actor's own.
    pub is_for_any_time: bool,
    /// Several who are named for it do it once, together.
    pub is_done_together: bool,
}

/// Something to act `with`: a statistic, a weapon or an ability.
#[derive(Clone, Debug)]
pub struct WithChoice {
    pub name: Term,
    /// Its abbreviation.
    pub abbreviation: Option<Term>,
    /// To show beside its name in a list.
    pub note: Value,
}

/// What the option `spend` means to an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub enum Spend {
    /// Nothing, so it is refused.
    #[default]
    Unwanted,
    /// How many of the turn's actions go into it.
    Actions,
    /// The x in its ability's text, of which at most this much can be paid.
    X(u8),
    /// The x of an ability that may go with it.
    Optional,
}

/// When a player who gave no `with` is asked for one, if there are several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub enum WhenToAsk {
    #[default]
    Always,
    /// Only if they began from a button. A typed command takes the first.
    FromAButton,
    /// It is left empty, for the game to settle in its plan.
    Never,
}

/// Whether an action takes an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub enum OptionUse {
    /// The option is refused.
    #[default]
    Unwanted,
    Optional,
    Required,
}

impl LegalAction {
    /// One that takes no roll, no choices, and one of the turn's actions.
    pub fn plain(verb: impl Into<Verb>) -> Self {
        Self { verb: verb.into(), cost: 1, ..Self::default() }
    }

    pub fn rolled(verb: impl Into<Verb>, means: Vec<WithChoice>) -> Self {
        Self { nature: ActionNature::Rolled, with_choices: means, ..Self::plain(verb) }
    }

    /// The same, done to one of these targets.
    pub fn against(self, nature: ActionNature, targets: Targets) -> Self {
        Self { nature, targets: Some(targets), ..self }
    }

    /// The one whose verb was typed. If none was, the player is asked.
    pub fn find<'a>(legal_actions: &'a [Self], typed: Option<&Typed>) -> Result<&'a Self> {
        let Some(typed) = typed else {
            let unbarred = legal_actions.iter().filter(|legal| legal.why_barred.is_none());
            let choices = unbarred.map(Self::choice).collect();
            return Err(Question::one_of(ActionOption::Action, Phrase::WhichAction, choices));
        };
        let miss = match pick_word("action", typed, legal_actions, |legal| legal.verb.as_str()) {
            Ok(legal) => return Ok(legal),
            Err(miss) => miss,
        };

        if let Some(catch_all) = legal_actions.iter().find(|legal| legal.takes_any_name) {
            Ok(catch_all)
        } else if typed.as_str() == Verb::STANCE.as_str() {
            Err(Refusal::NoStances)
        } else {
            Err(miss.into())
        }
    }

    /// How a menu offers it.
    pub fn choice(&self) -> Choice {
        Choice::noted(self.verb.as_str(), self.note.clone())
    }

    /// How a menu offers each of its means.
    pub fn means_choices(&self) -> Vec<Choice> {
        self.with_choices
            .iter()
            .map(|means| Choice::noted(means.name.as_str(), means.note.clone()))
            .collect()
    }
}

impl WithChoice {
    pub fn new(name: Term, note: impl Into<Value>) -> Self {
        Self { name, abbreviation: None, note: note.into() }
    }
}
