//! A game file's rules, once they have been read. Its parts refer to each other by name.

mod action;
mod effect;
mod roll;
mod sheet;
mod written_requirement;

pub use self::action::{ANYTHING, ActionRule, Aim, MOVE, Payment, Sequel};
pub use self::effect::{Assignment, Consequence, ConsequenceKind, EffectRule};
pub use self::roll::{DiceRule, OutcomeRule, ROLL_WORDS, RollRule};
pub use self::sheet::{ANY_NUMBER, DerivedRule, NumberRule, TrackRule, UNARMED, WeaponField};
pub use self::written_requirement::{WrittenRequirement, quantities_in};
use crate::rules::model::action::Verb;
use crate::rules::model::character::Condition;
use crate::rules::model::formula::Formula;
use crate::rules::model::roll::RollKind;
use crate::rules::model::spec::{StatSpec, Term, Timing};
use crate::text::{Name, Typed, same_name};

#[derive(Default)]
pub struct Ruleset {
    pub name: Name,
    pub about: Option<Typed>,
    pub credit: Option<Typed>,
    /// A sheet can hold any further number, and a player can declare any other action.
    pub is_open: bool,
    pub stats: Vec<StatSpec>,
    pub derived: Vec<DerivedRule>,
    pub tracks: Vec<TrackRule>,
    pub weapon_fields: Vec<WeaponField>,
    /// The first is the game's usual roll.
    pub rolls: Vec<RollRule>,
    pub turns: TurnRules,
    pub actions: Vec<ActionRule>,
    pub defences: Vec<ActionRule>,
    pub effects: Vec<EffectRule>,
}

#[derive(Default)]
pub struct TurnRules {
    pub order: Order,
    pub initiative: RollRule,
    pub actions: u8,
    pub counts_points: bool,
    /// `None` in a game with no Move.
    pub squares_a_move: Option<Formula>,
    pub move_cost: u8,
    pub most_moves: Option<u8>,
    pub timing: Timing,
    pub hides_npcs: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    Teams,
    Rolled,
    #[default]
    Free,
}

impl Ruleset {
    /// The statistics, the derived values and the tracks.
    pub fn numbers(&self) -> impl Iterator<Item = NumberRule<'_>> + Clone {
        let stats = self.stats.iter().map(NumberRule::Stat);
        let derived = self.derived.iter().map(NumberRule::Derived);
        stats.chain(derived).chain(self.tracks.iter().map(NumberRule::Track))
    }

    pub fn number(&self, name: &Term) -> Option<NumberRule<'_>> {
        self.numbers().find(|number| number.name() == name)
    }

    /// By its name in any letter case, or by its short name.
    pub fn find_number(&self, written: &str) -> Option<NumberRule<'_>> {
        let exact = self.numbers().find(|number| number.name().as_str() == written);
        let alike = || self.numbers().find(|number| same_name(number.name().as_str(), written));
        let short = || self.stats.iter().find(|stat| stat.is_called(written)).map(NumberRule::Stat);
        exact.or_else(alike).or_else(short)
    }

    pub fn track(&self, name: &Term) -> Option<&TrackRule> {
        self.tracks.iter().find(|track| track.name == *name)
    }

    pub fn weapon_field(&self, name: &Term) -> Option<&WeaponField> {
        self.weapon_fields.iter().find(|field| field.name == *name)
    }

    /// `None` for dice that have no rule of the file's.
    pub fn roll(&self, kind: &RollKind) -> Option<&RollRule> {
        match kind {
            RollKind::Usual => self.rolls.first(),
            RollKind::Named(name) => self.roll_called(name),
            RollKind::Initiative => Some(&self.turns.initiative),
            RollKind::Amounts(_) | RollKind::Typed(_) => None,
        }
    }

    pub fn roll_called(&self, name: &Term) -> Option<&RollRule> {
        self.rolls.iter().find(|roll| roll.name == *name)
    }

    pub fn roll_of(&self, action: &ActionRule) -> Option<&RollRule> {
        self.roll_called(action.roll.as_ref()?)
    }

    pub fn action(&self, verb: &Verb) -> Option<&ActionRule> {
        self.actions.iter().find(|action| action.is_called(verb))
    }

    pub fn defence(&self, verb: &Verb) -> Option<&ActionRule> {
        self.defences.iter().find(|defence| defence.is_called(verb))
    }

    pub fn effect(&self, name: &Term) -> Option<&EffectRule> {
        self.effects.iter().find(|effect| effect.name == *name)
    }

    /// Those that a condition bears.
    pub fn effects_on<'a>(
        &'a self,
        condition: &'a Condition,
    ) -> impl Iterator<Item = &'a EffectRule> {
        self.effects.iter().filter(|effect| condition.has_status(&effect.name))
    }

    /// Every change that an action or an effect can make.
    pub fn consequences(&self) -> impl Iterator<Item = &Consequence> {
        let of_actions = self.actions.iter().flat_map(ActionRule::consequences);
        of_actions.chain(self.effects.iter().flat_map(|effect| &effect.each_turn))
    }

    /// How many it has, counting each side of a comparison.
    pub fn count_formulas(&self) -> usize {
        let mut count = self.derived.len();
        count += self.tracks.iter().map(TrackRule::count_formulas).sum::<usize>();
        count += self.rolls.iter().map(RollRule::count_formulas).sum::<usize>();
        count += self.actions.iter().map(ActionRule::count_formulas).sum::<usize>();
        count + self.consequences().map(Consequence::count_formulas).sum::<usize>()
    }
}
