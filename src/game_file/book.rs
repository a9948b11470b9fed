//! A game file, checked: every name in it stands for something, and nothing depends on itself.

use std::ops::RangeInclusive;

use super::formula::{Formula, Test};
use crate::rules::game::prelude::*;

pub const TRACK: RangeInclusive<i32> = -9999..=9999;

#[derive(Default)]
pub struct Book {
    pub name: Name,
    pub about: Option<Typed>,
    pub credit: Option<Typed>,
    pub is_open: bool,
    pub stats: Vec<StatSpec>,
    pub derived: Vec<(Term, Formula)>,
    pub tracks: Vec<Track>,
    pub fields: Vec<(Term, FieldValue)>,
    /// The first is the game's own.
    pub rolls: Vec<RollRule>,
    pub turns: TurnRules,
    pub actions: Vec<ActionRule>,
    pub defences: Vec<ActionRule>,
    pub effects: Vec<EffectRule>,
    /// All that its expressions name. A [`Known`] is a place in this.
    pub quantities: Vec<Quantity>,
    /// How many expressions it has, those in its conditions included.
    pub formulas: usize,
}

pub type Known = u16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Who {
    Own,
    Target,
}

/// What a name stands for. The numbers are places in the book's lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Of(Who, Entry),
    Field(Who, usize),
    Has(Who, usize),
    Stat,
    Bonus,
    Against,
    Total,
    Margin,
    Dice(Reading),
    DefenceTotal,
    DefenceSuccess,
}

/// One of a character's numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Stat(usize),
    Derived(usize),
    Track(usize),
}

/// Something that the faces of a roll show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Natural,
    Highest,
    Lowest,
    Count(i64),
}

#[derive(Default)]
pub struct Track {
    pub name: Term,
    pub start: Formula,
    pub min: Formula,
    pub max: Option<Formula>,
    pub out: Option<Test>,
    pub is_lasting: bool,
}

#[derive(Clone, Debug)]
pub enum FieldValue {
    Number(i32),
    Dice(String),
}

#[derive(Default)]
pub struct RollRule {
    pub name: Term,
    /// The first that fits is used.
    pub dice: Vec<(Option<Test>, Formula)>,
    pub against: Option<Formula>,
    pub outcomes: Vec<OutcomeRule>,
    pub advantage_cap: Option<i32>,
    /// A low total is the good one.
    pub is_under: bool,
}

pub struct OutcomeRule {
    pub name: Term,
    pub test: Option<Test>,
    pub is_a_success: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    Teams,
    Rolled,
    #[default]
    Free,
}

#[derive(Default)]
pub struct TurnRules {
    pub order: Order,
    pub initiative: RollRule,
    pub actions: u8,
    /// The squares of one Move.
    pub pace: Option<Formula>,
    pub counts_points: bool,
    pub move_cost: u8,
    pub most_moves: Option<u8>,
    pub timing: Timing,
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aim {
    #[default]
    Enemy,
    Ally,
    Own,
    Nobody,
}

/// An action or a defence.
#[derive(Default)]
pub struct ActionRule {
    pub name: Term,
    pub about: Option<Typed>,
    pub roll: Option<usize>,
    pub stats: Vec<Entry>,
    pub cost: u8,
    pub aim: Aim,
    pub most_targets: Option<Formula>,
    pub range: Option<Formula>,
    pub against: Option<Formula>,
    pub defences: Vec<usize>,
    /// What a defence is rolled against, in place of the action's total.
    pub save: Option<Formula>,
    pub test: Option<Test>,
    /// Tracks, and how much comes off each.
    pub pay: Vec<(usize, Formula)>,
    /// Under each outcome, or under none for an action with no roll.
    pub then: Vec<(Option<Term>, Vec<Consequence>)>,
    pub has_a_weapon: bool,
}

#[derive(Default)]
pub struct EffectRule {
    pub name: Term,
    pub about: Option<Typed>,
    pub mods: Mods,
    /// On the rolls that are aimed at its bearer.
    pub mods_against: Mods,
    pub stats: Vec<(usize, i32)>,
    pub skips_the_turn: bool,
    pub each_turn: Vec<Consequence>,
}

pub struct Consequence {
    /// As it was written.
    pub text: Typed,
    pub test: Option<Test>,
    pub who: Who,
    pub deed: Deed,
}

pub enum Deed {
    Add(usize, Formula),
    Subtract(usize, Formula),
    Set(usize, Formula),
    /// With its rounds.
    Gets(usize, Option<u32>),
    Loses(usize),
    Ruling(Typed),
}

impl Book {
    pub fn entries(&self) -> impl Iterator<Item = (Entry, &Term)> + Clone {
        let stats = self.stats.iter().enumerate().map(|(at, it)| (Entry::Stat(at), &it.name));
        let derived = self.derived.iter().enumerate().map(|(at, it)| (Entry::Derived(at), &it.0));
        stats
            .chain(derived)
            .chain(self.tracks.iter().enumerate().map(|(at, it)| (Entry::Track(at), &it.name)))
    }

    pub fn name_of(&self, entry: Entry) -> &Term {
        match entry {
            Entry::Stat(at) => &self.stats[at].name,
            Entry::Derived(at) => &self.derived[at].0,
            Entry::Track(at) => &self.tracks[at].name,
        }
    }

    pub fn find(&self, name: &str) -> Option<Entry> {
        let exact = self.entries().find(|it| it.1.as_str() == name);
        let short = || self.stats.iter().position(|it| it.is_called(name)).map(Entry::Stat);
        exact
            .or_else(|| self.entries().find(|it| same(it.1.as_str(), name)))
            .map(|it| it.0)
            .or_else(short)
    }

    pub fn quantity(&self, known: Known) -> Quantity {
        self.quantities.get(usize::from(known)).copied().unwrap_or(Quantity::Total)
    }

    pub fn action(&self, verb: &Verb, is_a_defence: bool) -> Option<(usize, &ActionRule)> {
        let all = if is_a_defence { &self.defences } else { &self.actions };
        all.iter().enumerate().find(|(_, it)| matches!(verb, Verb::Own(name) if *name == it.name))
    }

    /// Those that a condition bears.
    pub fn effects_on<'a>(
        &'a self,
        condition: &'a Condition,
    ) -> impl Iterator<Item = &'a EffectRule> {
        self.effects
            .iter()
            .take_while(|_| !condition.effects.is_empty())
            .filter(|it| condition.bears(&it.name))
    }
}

impl Quantity {
    pub fn is_the_targets(self) -> bool {
        matches!(
            self,
            Self::Of(Who::Target, _) | Self::Field(Who::Target, _) | Self::Has(Who::Target, _)
        )
    }

    pub fn follows_the_roll(self) -> bool {
        !matches!(self, Self::Of(..) | Self::Field(..) | Self::Has(..) | Self::Stat)
    }
}

impl ActionRule {
    /// A success with no changes of its own has those of the next success below it.
    pub fn after(&self, roll: &RollRule, outcome: &Term) -> &[Consequence] {
        let own = |name| self.then.iter().find(|it| it.0.as_ref() == Some(name));
        let below = roll.outcomes.iter().skip_while(|it| it.name != *outcome);
        let lesser = || below.take_while(|it| it.is_a_success).find_map(|it| own(&it.name));
        own(outcome).or_else(lesser).map_or(&[], |it| &it.1)
    }
}

impl Consequence {
    pub fn amount(&self) -> Option<&Formula> {
        if let Deed::Add(_, it) | Deed::Subtract(_, it) | Deed::Set(_, it) = &self.deed {
            Some(it)
        } else {
            None
        }
    }

    pub fn names(&self) -> impl Iterator<Item = Known> {
        self.amount()
            .into_iter()
            .flat_map(|it| it.names.clone())
            .chain(self.test.iter().flat_map(|it| it.names.clone()))
    }
}

impl RollRule {
    pub fn names_in_the_dice(&self) -> impl Iterator<Item = Known> {
        self.dice
            .iter()
            .flat_map(|(test, it)| test.iter().flat_map(|it| &it.names).chain(&it.names))
            .copied()
    }

    pub fn names_in_the_outcomes(&self) -> impl Iterator<Item = Known> {
        let tests = self.outcomes.iter().flat_map(|it| &it.test).flat_map(|it| &it.names);
        tests.chain(self.against.iter().flat_map(|it| &it.names)).copied()
    }
}
