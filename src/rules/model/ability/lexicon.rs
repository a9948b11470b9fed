//! The words that one game brings to the language of abilities, and the rules that it reads them
//! by.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::rules::model::character::{Condition, Sheet, Until};
use crate::rules::model::spec::{Term, vocabulary};

/// A game's words for what abilities do. It leaves empty whatever it does not have.
#[derive(Default)]
pub struct Lexicon {
    pub statuses: Vec<Status>,
    /// The reader fills it in, the first time that it looks for a status.
    pub status_index: OnceLock<StatusIndex>,
    /// The kinds of damage. The first is meant where none is named.
    pub damage: Vec<Term>,
    /// The tracks that can be healed. The first is meant where none is named.
    pub healed: Vec<Term>,
    /// The tracks that can be spent. All but the `burdens` are better for being high.
    pub spent: Vec<Term>,
    /// What can be spent and is no track, such as a row of slots.
    pub also_spent: Vec<Term>,
    /// The tracks that fill up, as stress does. Spending raises one, and healing lowers it.
    pub burdens: Vec<Term>,
    /// A sheet can have a track of any name.
    pub takes_any_track: bool,
    /// An ability's text can say what it takes of a turn, as in `bonus action`.
    pub abilities_say_their_pace: bool,
    /// The kinds of attack, such as `ranged`.
    pub reaches: Vec<Term>,
    /// The defences that a condition such as `successful dodge` can name.
    pub defences: Vec<Term>,
    /// The speed of an ability that goes off by itself.
    pub instant: Option<Term>,
    /// The speeds of the abilities that are never declared, `instant` among them.
    pub passive: Vec<Term>,
    /// How far passive abilities move a statistic, in a game where that counts for every purpose.
    pub passive_shift: Option<fn(&Sheet, &Condition, &Term) -> i32>,
    /// The status of someone whose tracks have put them Out of Action.
    pub fallen: Option<Term>,
    /// Other ways to write a word, in small letters: what is typed, and what is meant.
    pub spellings: &'static [(&'static str, &'static str)],
    pub added_damage: AddedDamage,
    pub unsaid_modifiers: UnsaidModifiers,
    pub opposed_abilities: OpposedAbilities,
    /// An ability can say `block 2`, and so be used as a defence.
    pub abilities_can_block: bool,
    /// The tracks that a character can spend to absorb damage.
    pub absorbing_tracks: Vec<Term>,
    /// Whether a condition has a status, where that takes more than an effect of its name.
    pub holds: Option<fn(&Condition, &Term) -> bool>,
}

/// What an ability means by `+2 damage`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum AddedDamage {
    /// Damage is not counted in points, so the phrase is left to the GM.
    #[default]
    Unread,
    /// It waits for the next attack.
    ToTheNextAttack,
    /// It adds to the attack that the ability goes with, unless the text says `next attack`.
    ToItsOwnAttack,
}

/// How long an ability's modifiers last, where its text gives neither the rolls nor the time.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum UnsaidModifiers {
    #[default]
    ForTheNextAction,
    /// On every roll.
    ForARound,
}

/// The abilities that their targets answer with a roll of their own.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum OpposedAbilities {
    /// Those whose text says `resisted`.
    #[default]
    OnlyResisted,
    /// Those, and also any that harms its target or is aimed at an opponent.
    AllAgainstOpponents,
    /// None, so whatever a text says of a roll is left to the GM.
    Never,
}

/// A game may have thousands of statuses, so none is found by a search.
#[derive(Default)]
pub struct StatusIndex {
    pub(super) by_folded_name: BTreeMap<String, Status>,
    pub(super) by_stem: BTreeMap<Vec<char>, Status>,
}

/// An effect that has a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub name: Term,
    pub nature: StatusNature,
    pub lasts: Lasts,
    pub form: StatusForm,
}

/// What a status is to its bearer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StatusNature {
    Harmful,
    Helpful,
    /// Its game does not say.
    Unknown,
}

/// How long a status lasts where nobody says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lasts {
    /// An ability gives it for a round. The GM gives it until it is taken off.
    AsGiven,
    ARound,
    Until(Until),
    /// It is counted on a track, so it cannot be timed.
    Counted,
}

/// What a status is written with, besides its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StatusForm {
    Plain,
    /// It needs a strength: `Stun 3`.
    Valued,
    /// It can hold against one opponent alone: `Bloom against Wight`.
    Directed,
}

vocabulary! {
    /// The statuses that the engine plays in every game.
    pub enum SharedStatus { OutOfAction = "Out of Action", Dead, Hidden, ExtraDamage = "extra damage" }
}

impl Status {
    pub fn harm(name: impl Into<Term>, lasts: Lasts) -> Self {
        Self { name: name.into(), nature: StatusNature::Harmful, lasts, form: StatusForm::Plain }
    }

    pub fn help(name: impl Into<Term>, lasts: Lasts) -> Self {
        Self { nature: StatusNature::Helpful, ..Self::harm(name, lasts) }
    }
}

impl Lexicon {
    /// The game's own statuses, and then those of every game.
    pub fn statuses(&self) -> impl Iterator<Item = Status> {
        let shared = [
            Status::harm(SharedStatus::OutOfAction, Lasts::AsGiven),
            Status::harm(SharedStatus::Dead, Lasts::Counted),
            Status::help(SharedStatus::Hidden, Lasts::AsGiven),
        ];
        self.statuses.iter().cloned().chain(shared)
    }

    /// Whether a character in this condition has a status.
    pub fn holds(&self, condition: &Condition, status: &Term) -> bool {
        match self.holds {
            Some(games_own_test) => games_own_test(condition, status),
            None => condition.has_status(status),
        }
    }
}
