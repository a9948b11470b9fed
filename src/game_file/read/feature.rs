//! Reading `[entries]`, `[abilities]` and `[effects]`, and what the top of the file gives everyone.
//!
//! An ability is an entry that is only one action, which has the entry's own name.

use std::collections::BTreeMap;

use super::consequence::ListKind;
use super::formula::{Known, Usage};
use super::key::{Key, Table};
use super::names::{NamedKey, TakenNames, find, number_called};
use super::{action, choice};
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::game_file::ruleset::{
    ANY_NUMBER, ActionRule, ByRank, Feature, FeatureKind, Inclusion, Ruleset,
};
use crate::rules::model::action::Verb;
use crate::rules::model::formula::Point;
use crate::rules::model::spec::Term;
use crate::text::fold;

pub const MOST_IN_THE_CATALOGUE: usize = 2000;
const MOST_RANKS: i32 = 99;

/// Those that the top of the file has too.
pub const COMMON_KEYS: &[&str] =
    &["actions", "defences", "triggers", "choices", "mods", "mods-against", "extra-damage"];
const OWN_KEYS: &[&str] = &[
    "about",
    "has",
    "sets",
    "adds",
    "resists",
    "weak-to",
    "immune",
    "weapons",
    "skip-turn",
    "each-turn",
];
const ENTRY_KEYS: &[&str] = &["group", "ranks", "at", "weapon"];
const EFFECT_KEYS: &[&str] = &["stats", "valued", "once", "lasting"];

/// A feature whose names have been read, and nothing else.
pub struct Outline<'a> {
    pub name: Term,
    pub key: Key<'a>,
    kind: FeatureKind,
    /// `None` for an ability.
    table: Option<Table<'a>>,
    actions: Vec<NamedKey<'a>>,
    triggers: Vec<NamedKey<'a>>,
    defences: Vec<NamedKey<'a>>,
    choices: Vec<NamedKey<'a>>,
}

impl<'a> Outline<'a> {
    pub fn common(key: Key<'a>, top: Table<'a>) -> Self {
        Self::of(NamedKey { name: Term::default(), key }, FeatureKind::Common, top)
    }

    pub fn entry(named: NamedKey<'a>) -> Self {
        let table = named.key.table(&[OWN_KEYS, ENTRY_KEYS, COMMON_KEYS].concat());
        let ranks = table.get("ranks").and_then(|ranks| ranks.number(1..=MOST_RANKS)).unwrap_or(1);
        let group = table.get("group").and_then(Key::name).map(|name| name.as_str().into());
        Self::of(named, FeatureKind::Entry { ranks, group }, table)
    }

    pub fn effect(named: NamedKey<'a>) -> Self {
        let table = named.key.table(&[OWN_KEYS, EFFECT_KEYS, COMMON_KEYS].concat());
        let kind = FeatureKind::Effect {
            is_valued: table.flag("valued"),
            is_for_one_roll: table.flag("once"),
            is_lasting: table.flag("lasting"),
        };
        Self::of(named, kind, table)
    }

    pub fn ability(named: NamedKey<'a>) -> Self {
        Self {
            name: named.name.clone(),
            key: named.key,
            kind: FeatureKind::Entry { ranks: 1, group: None },
            table: None,
            actions: vec![named],
            triggers: Vec::new(),
            defences: Vec::new(),
            choices: Vec::new(),
        }
    }

    fn of(NamedKey { name, key }: NamedKey<'a>, kind: FeatureKind, table: Table<'a>) -> Self {
        let mut verbs = TakenNames::only(&Verb::PASS);
        Self {
            name,
            key,
            kind,
            actions: verbs.take(table.keys_of("actions")),
            triggers: verbs.take(table.keys_of("triggers")),
            choices: verbs.take(table.keys_of("choices")),
            defences: TakenNames::only(&Verb::WAIVE).take(table.keys_of("defences")),
            table: Some(table),
        }
    }

    /// Gives `ruleset` all of its names that anything else can use.
    pub fn note_names(&self, ruleset: &mut Ruleset) {
        let by_its_folded_name = |named: &NamedKey| (fold(named.name.as_str()), named.name.clone());
        let deeds = self.actions.iter().chain(&self.triggers).chain(&self.defences);
        ruleset.deed_names.extend(deeds.map(by_its_folded_name));
        ruleset.defence_names.extend(self.defences.iter().map(by_its_folded_name));
        for named in &self.choices {
            choice::note_names(named, ruleset);
        }
        if !matches!(self.kind, FeatureKind::Common) {
            ruleset.catalogue.put(self.blank());
        }
    }

    fn blank(&self) -> Feature {
        Feature {
            name: self.name.clone(),
            line: self.key.line(),
            kind: self.kind.clone(),
            ..Feature::default()
        }
    }

    pub fn read(&self, ruleset: &Ruleset) -> Feature {
        let source = if matches!(self.kind, FeatureKind::Common) { None } else { Some(&self.name) };
        let from_here = |rule| ActionRule { source: source.cloned(), ..rule };
        let actions = self.actions.iter().map(|named| action::action(named, ruleset));
        let triggers = self.triggers.iter().map(|named| action::trigger(named, ruleset));
        let mut feature = Feature {
            actions: actions.chain(triggers).map(from_here).collect(),
            defences: self
                .defences
                .iter()
                .map(|named| from_here(action::defence(named, ruleset)))
                .collect(),
            choices: self.choices.iter().map(|named| choice::choice(named, ruleset)).collect(),
            ..self.blank()
        };
        let Some(table) = &self.table else { return feature };

        feature.mods = table.mods("mods", Known::in_a_roll(ruleset));
        feature.mods_against = table.mods("mods-against", Known::in_a_roll(ruleset));
        feature.extra_damage =
            table.mods("extra-damage", Known::in_a_roll(ruleset).at(Point::Judged));
        if source.is_some() {
            read_its_own_keys(&mut feature, table, ruleset);
        }
        feature
    }
}

fn read_its_own_keys(feature: &mut Feature, table: &Table, ruleset: &Ruleset) {
    feature.about = table.get("about").and_then(Key::prose);
    feature.has = inclusions(table, ruleset);
    feature.sets = numbers(table.keys_of("sets"), ruleset);
    feature.adds = numbers([table.keys_of("stats"), table.keys_of("adds")].concat(), ruleset);
    feature.resistances = by_kind_of_damage(table.get("resists"), ruleset);
    feature.weaknesses = by_kind_of_damage(table.get("weak-to"), ruleset);
    feature.immunities =
        table.items_of("immune").into_iter().filter_map(|key| immunity(key, ruleset)).collect();
    feature.skips_the_turn = table.flag("skip-turn");
    feature.each_turn =
        table.consequences("each-turn", Known::on_a_sheet(ruleset), ListKind::WithDice);

    let itself = table.get("weapon").map(|key| NamedKey { name: feature.name.clone(), key });
    for NamedKey { name, key } in
        itself.into_iter().chain(TakenNames::default().take(table.keys_of("weapons")))
    {
        let weapon = key
            .text()
            .map(|text| ruleset.read_weapon(&text.into()).map_err(FileProblem::InAWeapon));
        if let Some(weapon) = weapon.and_then(|weapon| key.check(weapon)) {
            feature.weapons.push((name, weapon));
        }
    }
}

/// `has = ["Dagger"]`, and `at.2 = ["Cunning Action"]` for those that come with a rank.
fn inclusions(table: &Table, ruleset: &Ruleset) -> Vec<Inclusion> {
    let mut lists = vec![(1, table.items_of("has"))];
    for key in table.keys_of("at") {
        match key.written.parse() {
            Ok(rank @ 1..=MOST_RANKS) => lists.push((rank, key.items())),
            _ => key.fault(FileProblem::NotANumber {
                key: quoted(key.written),
                least: 1,
                most: MOST_RANKS,
            }),
        }
    }

    let mut inclusions = Vec::new();
    for (from_rank, items) in lists {
        for item in items {
            let name = item.text().map(|text| Known::on_a_sheet(ruleset).entry_or_effect(text));
            inclusions.extend(
                name.and_then(|name| item.check(name)).map(|name| Inclusion { name, from_rank }),
            );
        }
    }
    inclusions
}

fn numbers(keys: Vec<Key>, ruleset: &Ruleset) -> BTreeMap<Term, ByRank> {
    let mut numbers = BTreeMap::new();
    for key in keys {
        let read = |item: Key| item.formula(Known::on_a_sheet(ruleset), Usage::Number);
        let by_rank = ByRank(key.items().into_iter().filter_map(read).collect());
        if let Some(name) = key.check(number_called(key.written, ruleset))
            && numbers.insert(name, by_rank).is_some()
        {
            key.fault(FileProblem::GivenTwice(quoted(key.written)));
        }
    }
    numbers
}

/// A list of kinds, each of which counts 1, or a table of kinds and numbers.
fn by_kind_of_damage(key: Option<Key>, ruleset: &Ruleset) -> BTreeMap<Term, i32> {
    let Some(key) = key else { return BTreeMap::new() };
    let kind = |key: Key, written| {
        key.check(find(NameKind::AKindOfDamage, written, ruleset.damage.kinds.iter()))
    };
    if key.is_a_table() {
        key.keys()
            .into_iter()
            .filter_map(|key| Some((kind(key, key.written)?, key.number(ANY_NUMBER)?)))
            .collect()
    } else {
        key.items().into_iter().filter_map(|item| Some((kind(item, item.text()?)?, 1))).collect()
    }
}

fn immunity(key: Key, ruleset: &Ruleset) -> Option<Term> {
    let effects = ruleset.catalogue.effects().map(|effect| &effect.name);
    key.check(find(
        NameKind::AKindOfDamageOrAnEffect,
        key.text()?,
        ruleset.damage.kinds.iter().chain(effects),
    ))
}
