//! Reading `[stats]`, `[derived]`, `[tracks]`, `[rows]` and `[weapons]`.

use super::consequence::track_called;
use super::formula::{Known, Usage};
use super::key::{Key, Table};
use super::names::{NamedKey, TakenNames};
use super::terms::{holders, period};
use crate::game_file::fault::{FileProblem, quoted};
use crate::game_file::ruleset::{
    ANY_NUMBER, DerivedRule, FieldKind, Refill, RowRule, Ruleset, Slot, StatDisplay, TrackRule,
    WeaponField,
};
use crate::rules::model::character::Period;
use crate::rules::model::spec::StatSpec;
use crate::text::{fold, same_name};

/// `None` for a statistic that is given as its usual value alone.
pub fn statistic_table<'a>(key: Key<'a>) -> Option<Table<'a>> {
    const KEYS: &[&str] = &["default", "min", "max", "short", "rolled", "for", "quiet"];
    if key.is_a_table() { Some(key.table(KEYS)) } else { None }
}

pub fn statistic_display(table: &Table, ruleset: &Ruleset) -> StatDisplay {
    StatDisplay { holders: holders(table, ruleset), is_quiet: table.flag("quiet") }
}

/// Its short name joins `numbers`.
pub fn statistic(
    NamedKey { name, key }: &NamedKey,
    table: Option<&Table>,
    numbers: &mut TakenNames,
) -> StatSpec {
    let Some(table) = table else {
        let default = Some(key.number(ANY_NUMBER).unwrap_or(0));
        return StatSpec { default, range: ANY_NUMBER, ..StatSpec::rolled(name.clone(), None) };
    };
    let number = |wanted| table.get(wanted)?.number(ANY_NUMBER);

    let least = number("min").unwrap_or(*ANY_NUMBER.start());
    let most = number("max").unwrap_or(*ANY_NUMBER.end());
    let nearest_to_zero = 0.min(most).max(least);
    let default = number("default").unwrap_or(nearest_to_zero);
    if !(least..=most).contains(&default) {
        key.fault(FileProblem::DefaultOutOfRange(quoted(key.written)));
    }

    let short = table.get("short").and_then(Key::text);
    if let Some(short) = short.map(fold) {
        let is_free = numbers.insert(&short) || same_name(&short, key.written);
        if !is_free || short.is_empty() || !short.chars().all(char::is_alphabetic) {
            key.fault(FileProblem::ShortName(quoted(&short)));
        }
    }
    StatSpec {
        default: Some(default),
        range: least..=most,
        is_rolled: table.get("rolled").and_then(Key::flag).unwrap_or(true),
        ..StatSpec::rolled(name.clone(), short)
    }
}

pub fn derived(NamedKey { name, key }: &NamedKey, ruleset: &Ruleset) -> DerivedRule {
    let formula = key.formula(Known::on_a_sheet(ruleset), Usage::Number).unwrap_or_default();
    DerivedRule { name: name.clone(), line: key.line(), formula }
}

pub fn track(NamedKey { name, key }: &NamedKey, ruleset: &Ruleset) -> TrackRule {
    let table = key.table(&["start", "min", "max", "out", "lasting", "refill", "quiet", "for"]);
    let refill = table.get("refill").and_then(|key| refill(key, ruleset)).unwrap_or_default();
    let known = Known::on_a_sheet(ruleset);
    let number = |key: Key| key.formula(known, Usage::Number);
    TrackRule {
        name: name.clone(),
        line: key.line(),
        start: table.need("start").and_then(number).unwrap_or_default(),
        min: table.get("min").and_then(number),
        max: table.get("max").and_then(number),
        out: table.get("out").and_then(|out| out.requirement(known)),
        is_lasting: table.flag("lasting")
            || matches!(refill, Refill::Never | Refill::Each(Period::Rest(_))),
        refill,
        is_quiet: table.flag("quiet"),
        holders: holders(&table, ruleset),
    }
}

fn refill(key: Key, ruleset: &Ruleset) -> Option<Refill> {
    match key.text()? {
        never if same_name(never, "never") => Some(Refill::Never),
        written => key.check(period(written, ruleset)).map(Refill::Each),
    }
}

pub fn row(NamedKey { name, key }: &NamedKey, ruleset: &Ruleset) -> RowRule {
    const MOST_SLOTS: usize = 10;
    let table = key.table(&["slots", "several"]);
    let slot = |key: Key| {
        let track = key.check(track_called(key.written, ruleset))?;
        Some(Slot { track, worth: key.number(1..=999)? })
    };
    let keys = table.need("slots").map(|slots| slots.keys_up_to(MOST_SLOTS)).unwrap_or_default();
    let mut slots: Vec<Slot> = keys.into_iter().filter_map(slot).collect();
    slots.sort_by_key(|slot| slot.worth);
    RowRule { name: name.clone(), slots, takes_several: table.flag("several") }
}

/// Its usual value says what kind it is.
pub fn weapon_field(NamedKey { name, key }: &NamedKey, ruleset: &Ruleset) -> WeaponField {
    if key.is_a_flag() {
        return WeaponField { name: name.clone(), kind: FieldKind::Tag, usual: "0".to_owned() };
    }
    let usual = key.expression().unwrap_or_default();
    let is_a_number = usual.trim().parse::<i32>().is_ok();
    let has_dice = !is_a_number && key.check(ruleset.check_in_a_weapon(&usual)).unwrap_or(true);
    let is_a_name = usual.contains(char::is_alphabetic) && !has_dice;
    let kind = if is_a_number || is_a_name { FieldKind::Number } else { FieldKind::Dice };
    WeaponField { name: name.clone(), kind, usual }
}
