//! Reading `[choices]`.

use super::consequence::ListKind;
use super::formula::{Known, Usage};
use super::key::{Key, Table};
use super::names::{NamedKey, TakenNames, find, find_folded};
use super::terms;
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::game_file::ruleset::{ANY_NUMBER, ChoiceOption, ChoiceRule, ChoiceTime, Ruleset};
use crate::rules::model::formula::Point;
use crate::rules::model::spec::Term;
use crate::text::fold;

const KEYS: &[&str] = &[
    "on",
    "when",
    "most",
    "automatic",
    "options",
    "mods",
    "extra-damage",
    "instead",
    "total",
    "reroll",
    "then",
];
const TIMES: &[(&str, ChoiceTime)] = &[
    ("before", ChoiceTime::BeforeOnesRoll),
    ("after", ChoiceTime::AfterOnesRoll),
    ("attacked", ChoiceTime::AfterARollAtOne),
    ("ally-rolls", ChoiceTime::AfterAnAllysRoll),
    ("ally-attacked", ChoiceTime::AfterARollAtAnAlly),
];
const MOST_TIMES: i32 = 10;

/// Gives `ruleset` the names by which an expression can ask about a choice.
pub fn note_names(named: &NamedKey, ruleset: &mut Ruleset) {
    let options = options(&keys_of(named));
    for name in options.iter().map(|option| &option.name).chain([&named.name]) {
        ruleset.choice_names.insert(fold(name.as_str()), name.clone());
        let is_taken = ruleset.options.contains_key(name);
        if is_taken {
            named.key.fault(FileProblem::NameTaken(quoted(name.as_str())));
        } else if !options.is_empty() {
            ruleset.options.insert(name.clone(), options.clone());
        }
    }
}

pub fn choice(named: &NamedKey, ruleset: &Ruleset) -> ChoiceRule {
    let table = keys_of(named);
    let time = table.get("when").and_then(|when| when.one_of(TIMES)).unwrap_or_default();
    let is_before = time == ChoiceTime::BeforeOnesRoll;
    let known =
        Known::in_a_roll(ruleset).at(if is_before { Point::Declared } else { Point::Judged });
    for wanted in ["total", "reroll", "automatic"] {
        if is_before && let Some(key) = table.get(wanted) {
            key.fault(FileProblem::OnlyAfterTheRoll(quoted(wanted)));
        }
    }

    if time != ChoiceTime::AfterARollAtAnAlly
        && let Some(key) = table.get("instead")
    {
        key.fault(FileProblem::NeedsTheKey {
            key: quoted("instead"),
            other: quoted("when = \"ally attacked\""),
        });
    }

    let most_times = table.get("most").and_then(|most| most.number(1..=MOST_TIMES)).unwrap_or(1);
    ChoiceRule {
        name: named.name.clone(),
        about: table.get("about").and_then(Key::prose),
        on: table.items_of("on").into_iter().filter_map(|key| deed_or_roll(key, ruleset)).collect(),
        time,
        terms: terms::terms(&table, known),
        most_times: most_times.unsigned_abs() as usize,
        is_automatic: table.flag("automatic"),
        options: options(&table),
        mods: table.mods("mods", known),
        extra_damage: table.mods("extra-damage", known.at(Point::Judged)),
        takes_their_place: table.flag("instead"),
        total: table.get("total").and_then(|total| total.formula(known, Usage::Number)),
        rerolls: table.flag("reroll"),
        // Before the roll, only its chooser can be changed.
        then: table.consequences(
            "then",
            Known { has_a_target: !is_before, ..known },
            ListKind::Plain,
        ),
    }
}

fn keys_of<'a>(named: &NamedKey<'a>) -> Table<'a> {
    named.key.table(&[terms::KEYS, KEYS].concat())
}

/// A list of names, or a table of names and what each is worth.
fn options(table: &Table) -> Vec<ChoiceOption> {
    let Some(key) = table.get("options") else { return Vec::new() };
    let mut options = Vec::new();
    if key.is_a_table() {
        for NamedKey { name, key } in TakenNames::default().take(key.keys()) {
            options.push(ChoiceOption { name, value: key.number(ANY_NUMBER).unwrap_or(0) });
        }
    } else {
        for (name, value) in key.items().into_iter().filter_map(Key::name).zip(1..) {
            options.push(ChoiceOption { name: Term::named(&name), value });
        }
    }
    options
}

fn deed_or_roll(key: Key, ruleset: &Ruleset) -> Option<Term> {
    let written = key.text()?;
    let rolls = ruleset.rolls.iter().map(|roll| &roll.name);
    // A roll and an action may differ only by a capital, as `attack` and `Attack` do.
    let exactly = rolls.clone().find(|roll| roll.as_str() == written).cloned();
    let deed = find_folded(NameKind::AnAction, written, &ruleset.deed_names);
    exactly.or_else(|| {
        key.check(
            deed.or_else(|problem| find(NameKind::ARoll, written, rolls).map_err(|_| problem)),
        )
    })
}
