//! The words that one game brings to the language.

use crate::rules::model::*;

#[derive(Default)]
pub struct Lexicon {
    pub statuses: Vec<Status>,
    /// The kinds of damage. The first is meant where none is named.
    pub damage: Vec<Term>,
    /// The tracks that can be healed. The first is meant where none is named.
    pub healed: Vec<Term>,
    /// The tracks that can be spent, and that are better for being high.
    pub spent: Vec<Term>,
    pub reaches: Vec<Term>,
    pub defences: Vec<Term>,
    /// The speed of an ability that needs no declaring.
    pub instant: Option<Term>,
    /// The speeds of those that are never declared, `instant` among them.
    pub passive: Vec<Term>,
    /// How far those move a statistic, in a game where they do so for every purpose.
    pub passive_shift: Option<fn(&Sheet, &Condition, &Term) -> i32>,
    /// The status of someone whose tracks have put them Out of Action.
    pub fallen: Option<Term>,
    /// Other ways to write a word, in small letters.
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
    /// A round from an ability, and until it is taken off from the GM.
    AsGiven,
    ARound,
    Until(Until),
    /// It is counted on a track, so it cannot be timed.
    Counted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StatusForm {
    Plain,
    /// `Stun 3`
    Valued,
    /// It can hold against one opponent alone.
    Directed,
}

vocabulary! {
    /// What the engine plays in every game.
    pub enum Shared { OutOfAction = "Out of Action", Dead, Hidden, ExtraDamage = "extra damage" }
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
    /// The game's own, and then those of every game.
    pub fn statuses(&self) -> impl Iterator<Item = Status> {
        let out = Status::harm(Shared::OutOfAction, Lasts::AsGiven);
        let shared = [
            out,
            Status::harm(Shared::Dead, Lasts::Counted),
            Status::help(Shared::Hidden, Lasts::AsGiven),
        ];
        self.statuses.iter().cloned().chain(shared)
    }

    pub fn holds(&self, condition: &Condition, name: &Term) -> bool {
        self.holds.map_or_else(|| condition.bears(name), |holds| holds(condition, name))
    }
}
