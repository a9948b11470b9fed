//! Reading `[stats]`, `[derived]`, `[tracks]` and `[weapons]`.

use super::formula::{Known, Usage};
use super::key::Key;
use super::names::{NamedKey, TakenNames};
use crate::game_file::fault::{FileProblem, quoted};
use crate::game_file::ruleset::{ANY_NUMBER, DerivedRule, Ruleset, TrackRule, WeaponField};
use crate::rules::model::roll::RollValue;
use crate::rules::model::spec::StatSpec;
use crate::text::{fold, same_name};

/// It is its usual value alone, or a table. Its short name joins `numbers`.
pub fn statistic(NamedKey { name, key }: &NamedKey, numbers: &mut TakenNames) -> StatSpec {
    if !key.is_a_table() {
        let default = Some(key.number(ANY_NUMBER).unwrap_or(0));
        return StatSpec { default, range: ANY_NUMBER, ..StatSpec::rolled(name.clone(), None) };
    }
    let table = key.table(&["default", "min", "max", "short", "rolled"]);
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
    let table = key.table(&["start", "min", "max", "out", "lasting"]);
    let known = Known::on_a_sheet(ruleset);
    let number = |key: Key| key.formula(known, Usage::Number);
    TrackRule {
        name: name.clone(),
        line: key.line(),
        start: table.need("start").and_then(number).unwrap_or_default(),
        min: table.get("min").and_then(number),
        max: table.get("max").and_then(number),
        out: table.get("out").and_then(|out| out.requirement(known)),
        is_lasting: table.flag("lasting"),
    }
}

pub fn weapon_field(NamedKey { name, key }: &NamedKey) -> WeaponField {
    let text = key.expression().unwrap_or_default();
    let usual = match text.trim().parse::<i32>() {
        Ok(number) => RollValue::Number(number.into()),
        Err(_) => {
            key.check(WeaponField::check_dice(&text));
            RollValue::Dice(text)
        }
    };
    WeaponField { name: name.clone(), usual }
}
