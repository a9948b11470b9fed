//! The words that one game brings to the language of abilities, and the rules that it reads them
//! by.

use crate::rules::model::character::{Condition, Sheet, Until};
use crate::rules::model::spec::{Term, vocabulary};

/// A game's words for what abilities do. It leaves empty whatever it does not have.
#[derive(Default)]
pub struct Lexicon {
    pub statuses: Vec<Status>,
    /// The kinds of damage. The first is meant where none is named.
    pub damage: Vec<Term>,
    /// The tracks that can be healed. The first is meant where none is named.
    pub healed: Vec<Term>,
    /// The tracks that can be spent, and that are better for being high.
    pub spent: Vec<Term>,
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
}

/// An effect that has a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub name: Term,
    pub is_harmful: bool,
    pub lasts: Lasts,
    pub form: StatusForm,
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
        Self { name: name.into(), is_harmful: true, lasts, form: StatusForm::Plain }
    }

    pub fn help(name: impl Into<Term>, lasts: Lasts) -> Self {
        Self { is_harmful: false, ..Self::harm(name, lasts) }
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
