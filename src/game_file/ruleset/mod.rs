//! A game file's rules, once they have been read. Its parts refer to each other by name.

mod action;
mod choice;
mod consequence;
mod feature;
mod roll;
mod sheet;
mod weapon;
mod written_requirement;

use std::collections::BTreeMap;

pub use self::action::{
    ANYTHING, ActionRule, Aim, Area, Holder, Holders, MOVE, Payment, Shape, Terms, Together,
    TriggerRule, UsesRule,
};
pub use self::choice::{ChoiceOption, ChoiceRule, ChoiceTime};
pub use self::consequence::{
    Assignment, Consequence, ConsequenceKind, Gift, Purse, Sequel, Sequels,
};
pub use self::feature::{ByRank, Catalogue, Feature, FeatureKind, Inclusion, ModsAmount, ModsRule};
pub use self::roll::{DiceRule, OutcomeRule, RollRule, WORDS};
pub use self::sheet::{
    ANY_NUMBER, DerivedRule, NumberRule, Refill, RowRule, Slot, StatDisplay, TrackRule,
};
pub use self::weapon::{FieldKind, UNARMED, WeaponField};
use self::written_requirement::count_formulas_in;
pub use self::written_requirement::{WrittenRequirement, quantities_in};
use crate::rules::model::formula::Formula;
use crate::rules::model::roll::RollKind;
use crate::rules::model::spec::{ReadyMade, SheetNames, StatSpec, Term, Timing};
use crate::text::{Name, Typed, same_name};

#[derive(Default)]
pub struct Ruleset {
    pub name: Name,
    pub about: Option<Typed>,
    pub credit: Option<Typed>,
    /// A sheet can hold any further number, and a player can declare any other action.
    pub is_open: bool,
    pub stats: Vec<StatSpec>,
    /// For those that the file gives as a table.
    pub stat_displays: BTreeMap<Term, StatDisplay>,
    pub derived: Vec<DerivedRule>,
    pub tracks: Vec<TrackRule>,
    pub weapon_fields: Vec<WeaponField>,
    /// The first is the game's usual roll.
    pub rolls: Vec<RollRule>,
    pub turns: TurnRules,
    pub rows: Vec<RowRule>,
    /// Shortest first.
    pub rests: Vec<Term>,
    pub usual_rest: Option<Term>,
    pub damage: DamageRules,
    /// What everyone has.
    pub common: Feature,
    pub catalogue: Catalogue,
    pub ready_made: ReadyMade,

    /// Those of all the actions, triggers and defences, wherever they stand, by their folded names.
    pub deed_names: BTreeMap<String, Term>,
    /// The same of the defences alone.
    pub defence_names: BTreeMap<String, Term>,
    /// The same of all the choices and their options.
    pub choice_names: BTreeMap<String, Term>,
    /// For each of those that is an entry's or an effect's, the last to have it.
    pub choice_sources: BTreeMap<Term, Term>,
    /// Some choice is for the allies of whoever rolls or is attacked.
    pub has_choices_for_allies: bool,
    /// What a roll outside the turns is played as.
    pub check: ActionRule,
    /// For each choice that has options, and for each of those options, all of them.
    pub options: BTreeMap<Term, Vec<ChoiceOption>>,
}

#[derive(Default)]
pub struct DamageRules {
    /// The first is the usual one.
    pub kinds: Vec<Term>,
    /// Each sees what those before it have done. With none, damage goes to one track.
    pub steps: Vec<Consequence>,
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
    /// The track from which a Move pays its squares, so that it can be split.
    pub move_track: Option<Term>,
    pub is_ended_by_the_gm: bool,
    /// A turn goes on after its actions, while a track that it refills can still pay for something.
    pub stays_open: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    Teams,
    Rolled,
    #[default]
    Free,
    None,
}

impl Ruleset {
    /// The statistics, the derived values, the tracks and the rows.
    pub fn numbers(&self) -> impl Iterator<Item = NumberRule<'_>> + Clone {
        let stats = self.stats.iter().map(NumberRule::Stat);
        let derived = self.derived.iter().map(NumberRule::Derived);
        let tracks = self.tracks.iter().map(NumberRule::Track);
        stats.chain(derived).chain(tracks).chain(self.rows.iter().map(NumberRule::Row))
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

    pub fn row(&self, name: &Term) -> Option<&RowRule> {
        self.rows.iter().find(|row| row.name == *name)
    }

    pub fn effect(&self, name: &Term) -> Option<&Feature> {
        self.catalogue.get(name).filter(|feature| feature.is_an_effect())
    }

    pub fn entry(&self, name: &Term) -> Option<&Feature> {
        self.catalogue.get(name).filter(|feature| !feature.is_an_effect())
    }

    /// What everyone has, and then each entry and effect.
    pub fn features(&self) -> impl Iterator<Item = &Feature> {
        [&self.common].into_iter().chain(self.catalogue.all())
    }

    /// An action or a trigger, whoever has it.
    pub fn action_from(&self, source: Option<&Term>, name: &Term) -> Option<&ActionRule> {
        self.feature_or_common(source)?.actions.iter().find(|action| action.name == *name)
    }

    pub fn feature_or_common(&self, name: Option<&Term>) -> Option<&Feature> {
        match name {
            Some(name) => self.catalogue.get(name),
            None => Some(&self.common),
        }
    }

    /// Every change that anything can make.
    pub fn consequences(&self) -> impl Iterator<Item = &Consequence> {
        let of_rolls = self.rolls.iter().flat_map(|roll| roll.then.all());
        self.features().flat_map(Feature::consequences).chain(of_rolls).chain(&self.damage.steps)
    }

    pub fn sheet_names(&self) -> SheetNames {
        let lasting_tracks = self.tracks.iter().filter(|track| track.is_lasting);
        let rows = self.rows.iter().map(|row| &row.name);
        let fields = self.weapon_fields.iter().map(|field| &field.name);
        let is_lasting =
            |effect: &&Feature| matches!(effect.kind, FeatureKind::Effect { is_lasting: true, .. });
        let name_of = |feature: &Feature| feature.name.clone();
        SheetNames {
            numbers: self.numbers().map(|number| number.name().clone()).collect(),
            lasting_tracks: lasting_tracks.map(|track| &track.name).chain(rows).cloned().collect(),
            weapon_fields: fields.chain(&self.damage.kinds).cloned().collect(),
            entries: self.catalogue.entries().map(name_of).collect(),
            lasting_effects: self.catalogue.effects().filter(is_lasting).map(name_of).collect(),
        }
    }

    /// How many it has, counting each side of a comparison.
    pub fn count_formulas(&self) -> usize {
        let mut count = self.derived.len() + self.damage.steps.len();
        count += self.tracks.iter().map(TrackRule::count_formulas).sum::<usize>();
        count += self.rolls.iter().map(RollRule::count_formulas).sum::<usize>();
        count + self.features().map(Feature::count_formulas).sum::<usize>()
    }
}
