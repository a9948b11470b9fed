//! Reading `[effects]`.

use std::collections::BTreeMap;

use super::formula::Known;
use super::key::Key;
use super::names::NamedKey;
use crate::dice::Mods;
use crate::game_file::fault::{FileProblem, NameKind};
use crate::game_file::ruleset::{EffectRule, Ruleset};
use crate::rules::model::spec::{STATISTIC_RANGE, Term};

pub fn effect(NamedKey { name, key }: &NamedKey, ruleset: &Ruleset) -> EffectRule {
    let table = key.table(&["about", "mods", "mods-against", "stats", "skip-turn", "each-turn"]);
    let each_turn =
        table.get("each-turn").map(|changes| changes.consequences(Known::on_a_sheet(ruleset)));
    EffectRule {
        name: name.clone(),
        about: table.get("about").and_then(Key::prose),
        mods: table.get("mods").and_then(mods).unwrap_or_default(),
        mods_against: table.get("mods-against").and_then(mods).unwrap_or_default(),
        shifts: shifts(table.keys_of("stats"), ruleset),
        skips_the_turn: table.flag("skip-turn"),
        each_turn: each_turn.unwrap_or_default(),
    }
}

fn mods(key: Key) -> Option<Mods> {
    key.check(Mods::parse(&key.expression()?.into()).map_err(FileProblem::Dice))
}

fn shifts(keys: Vec<Key>, ruleset: &Ruleset) -> BTreeMap<Term, i32> {
    let mut shifts = BTreeMap::new();
    for key in keys {
        let by = key.number(STATISTIC_RANGE).unwrap_or(0);
        match ruleset.stats.iter().find(|stat| stat.is_called(key.written)) {
            Some(stat) => *shifts.entry(stat.name.clone()).or_default() += by,
            None => {
                let stats = ruleset.stats.iter().map(|stat| stat.name.as_str());
                key.fault(FileProblem::unknown(NameKind::AStatistic, key.written, stats));
            }
        }
    }
    shifts
}
