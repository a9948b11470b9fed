//! Reading `[rolls]`.

use super::TakenNames;
use super::formula::{Known, Usage, formula};
use super::key::{Key, Table};
use super::names::NamedKey;
use crate::game_file::fault::FileProblem;
use crate::game_file::ruleset::{
    DiceRule, OutcomeRule, RollRule, Ruleset, Sequels, WrittenRequirement,
};
use crate::rules::model::formula::{Formula, Point};
use crate::rules::model::spec::Term;
use crate::text::same_name;

const KEYS: &[&str] =
    &["dice", "beside", "against", "outcomes", "advantage-cap", "under", "then", "always"];

/// With its own name, and those of the dice beside it.
pub fn with_only_its_names(NamedKey { name, key }: &NamedKey) -> RollRule {
    let groups = TakenNames::default().take_for_expressions(key.table(KEYS).keys_of("beside"));
    let beside = groups.into_iter().map(|group| (group.name, Formula::default())).collect();
    RollRule { name: name.clone(), beside, ..RollRule::default() }
}

pub fn sequels(named: &NamedKey, roll: &RollRule, ruleset: &Ruleset) -> Sequels {
    named
        .key
        .table(KEYS)
        .sequels(Some(roll), Known { has_a_target: false, ..Known::in_a_roll(ruleset) })
}

/// Without what follows it.
pub fn roll(NamedKey { name, key }: &NamedKey, ruleset: &Ruleset) -> RollRule {
    let table = key.table(KEYS);
    let known = Known::in_a_roll(ruleset);
    let roll = RollRule {
        name: name.clone(),
        dice: table.need("dice").map(|key| dice(key, known)).unwrap_or_default(),
        listed_outcomes: outcomes(table.items_of("outcomes"), known.at(Point::Rolled)),
        against: table.get("against").and_then(|against| against.formula(known, Usage::Number)),
        is_under: table.flag("under"),
        advantage_cap: table.get("advantage-cap").and_then(|cap| cap.number(0..=20)),
        beside: beside(&table, known),
        then: Sequels::default(),
    };
    key.note_lookups(roll.quantities_in_the_dice());
    key.note_lookups(roll.quantities_in_the_outcomes());
    roll
}

fn beside(table: &Table, known: Known) -> Vec<(Term, Formula)> {
    let read = |NamedKey { name, key }| Some((name, key.formula(known, Usage::Roll)?));
    TakenNames::default().take(table.keys_of("beside")).into_iter().filter_map(read).collect()
}

/// For a game that gives none.
pub fn plain_roll() -> RollRule {
    RollRule {
        name: Term::fixed("roll"),
        against: Some(built_in("10", Usage::Number)),
        ..roll_of(built_in("1d20 + stat", Usage::Roll))
    }
}

/// One with nothing but its dice.
pub fn roll_of(formula: Formula) -> RollRule {
    RollRule { dice: vec![DiceRule { when: None, formula }], ..RollRule::default() }
}

/// An expression of the format's own.
pub fn built_in(text: &str, usage: Usage) -> Formula {
    formula(text, Known::in_a_roll(&Ruleset::default()), usage).unwrap_or_default()
}

/// One expression, or a list of them with conditions.
fn dice(key: Key, known: Known) -> Vec<DiceRule> {
    if !key.is_a_list() {
        let formula = key.formula(known, Usage::Roll);
        return formula.map(|formula| DiceRule { when: None, formula }).into_iter().collect();
    }
    let cases = cases(key.items(), &["if", "dice"], known);
    if cases.is_empty() {
        key.fault(FileProblem::NoDice);
    }
    let mut rules = Vec::new();
    for Case { when, table } in cases {
        if let Some(formula) = table.need("dice").and_then(|dice| dice.formula(known, Usage::Roll))
        {
            rules.push(DiceRule { when, formula });
        }
    }
    rules
}

fn outcomes(items: Vec<Key>, known: Known) -> Vec<OutcomeRule> {
    let mut outcomes: Vec<OutcomeRule> = Vec::new();
    for Case { when, table } in cases(items, &["name", "if", "success"], known) {
        let Some(written) = table.need("name").and_then(Key::name) else { continue };
        // One outcome may be listed twice, for two ways of coming to it.
        let earlier =
            outcomes.iter().find(|outcome| same_name(outcome.name.as_str(), written.as_str()));
        let name = earlier.map_or(Term::named(&written), |outcome| outcome.name.clone());
        outcomes.push(OutcomeRule { name, when, is_a_success: table.flag("success") });
    }
    outcomes
}

/// One of a list in which the first that fits is used.
struct Case<'a> {
    when: Option<WrittenRequirement>,
    table: Table<'a>,
}

/// All but the last must have an `if`.
fn cases<'a>(items: Vec<Key<'a>>, keys: &[&'static str], known: Known) -> Vec<Case<'a>> {
    let mut cases = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let table = item.table(keys);
        let condition = table.get("if");
        let is_last = index + 1 == items.len();
        match condition {
            Some(_) if is_last => item.fault(FileProblem::LastHasAnIf),
            None if !is_last => item.fault(FileProblem::OnlyLastWithoutIf),
            _ => {}
        }
        cases.push(Case {
            when: condition.and_then(|condition| condition.requirement(known)),
            table,
        });
    }
    cases
}
