//! Reading a file's text into a [`Ruleset`], with every fault found at once.
//!
//! All the names are read first, so that any part can use any other. After that, each part is made
//! from its own keys and a ruleset that it only looks at.

mod action;
mod consequence;
mod effect;
mod formula;
mod key;
mod names;
mod requirement;
mod roll;
mod sheet;
mod syntax;
mod turns;

use std::cell::RefCell;

use self::key::{Key, Table};
use self::names::{NamedKey, TakenNames};
#[cfg(test)]
pub use self::{formula::Known, requirement::requirement};
use super::fault::{Fault, Faults, FileProblem, Findings};
use super::ruleset::{DerivedRule, EffectRule, Ruleset, TrackRule, quantities_in};
use crate::document::{Node, SyntaxError, is_a_code_fence};
use crate::rules::model::action::Verb;

const TOP_KEYS: &[&str] = &[
    "version", "name", "about", "credit", "open", "stats", "derived", "tracks", "weapons", "rolls",
    "turns", "actions", "defences", "effects",
];

/// It fails only if the text is not TOML. Otherwise a part that has a fault is left out or blank.
pub fn ruleset(text: &str) -> Result<(Ruleset, Findings), Faults> {
    let file = Node::from_toml(text).map_err(|errors| {
        Faults::in_order(errors.into_iter().map(|error| explained(error, text)).collect())
    })?;
    let findings = RefCell::default();
    let top = Key::whole_file(&file, &findings).table(TOP_KEYS);

    let mut ruleset = heading(&top);
    let parts = Parts::of(&top, &mut ruleset);
    parts.read_into(&mut ruleset);
    ruleset.turns = turns::turns(top.table("turns", turns::KEYS), &ruleset);
    ruleset.defences =
        parts.defences.iter().map(|named| action::defence(named, &ruleset)).collect();
    ruleset.actions = parts.actions.iter().map(|named| action::action(named, &ruleset)).collect();
    note_what_is_worked_out_together(&top, &ruleset);

    Ok((ruleset, findings.take()))
}

fn explained(SyntaxError { line, message }: SyntaxError, text: &str) -> Fault {
    let written = text.lines().nth(line - 1).unwrap_or_default();
    let problem = if is_a_code_fence(written) {
        FileProblem::Fenced
    } else if written.contains(['“', '”']) {
        FileProblem::CurlyQuotes
    } else {
        FileProblem::NotToml(message)
    };
    Fault::at(line, problem)
}

/// What stands above any part.
fn heading(top: &Table) -> Ruleset {
    if let Some(version) = top.need("version")
        && version.integer() != Some(1)
    {
        version.fault(FileProblem::Version);
    }
    Ruleset {
        name: top.need("name").and_then(Key::name).unwrap_or_default(),
        about: top.get("about").and_then(Key::prose),
        credit: top.get("credit").and_then(Key::prose),
        is_open: top.flag("open"),
        ..Ruleset::default()
    }
}

/// The parts that have expressions in them, each with its name.
struct Parts<'a> {
    derived: Vec<NamedKey<'a>>,
    tracks: Vec<NamedKey<'a>>,
    rolls: Vec<NamedKey<'a>>,
    effects: Vec<NamedKey<'a>>,
    actions: Vec<NamedKey<'a>>,
    defences: Vec<NamedKey<'a>>,
}

impl<'a> Parts<'a> {
    /// It gives `ruleset` all that an expression can name.
    fn of(top: &Table<'a>, ruleset: &mut Ruleset) -> Self {
        let mut numbers = TakenNames::default();
        let stats = numbers.take_for_expressions(top.keys_of("stats"));
        let parts = Self {
            derived: numbers.take_for_expressions(top.keys_of("derived")),
            tracks: numbers.take_for_expressions(top.keys_of("tracks")),
            rolls: TakenNames::default().take(top.keys_of("rolls")),
            effects: TakenNames::default().take(top.keys_of("effects")),
            actions: TakenNames::only(&Verb::PASS).take(top.keys_of("actions")),
            defences: TakenNames::only(&Verb::WAIVE).take(top.keys_of("defences")),
        };
        let weapon_fields = TakenNames::default().take_for_expressions(top.keys_of("weapons"));

        ruleset.stats = stats.iter().map(|named| sheet::statistic(named, &mut numbers)).collect();
        ruleset.weapon_fields = weapon_fields.iter().map(sheet::weapon_field).collect();
        for NamedKey { name, .. } in &parts.derived {
            ruleset.derived.push(DerivedRule { name: name.clone(), ..DerivedRule::default() });
        }
        for NamedKey { name, .. } in &parts.tracks {
            ruleset.tracks.push(TrackRule { name: name.clone(), ..TrackRule::default() });
        }
        for NamedKey { name, .. } in &parts.effects {
            ruleset.effects.push(EffectRule { name: name.clone(), ..EffectRule::default() });
        }
        parts
    }

    /// All but the actions and the defences, which need the rolls and the turns.
    fn read_into(&self, ruleset: &mut Ruleset) {
        ruleset.derived = self.derived.iter().map(|named| sheet::derived(named, ruleset)).collect();
        ruleset.tracks = self.tracks.iter().map(|named| sheet::track(named, ruleset)).collect();
        ruleset.effects = self.effects.iter().map(|named| effect::effect(named, ruleset)).collect();
        ruleset.rolls = self.rolls.iter().map(|named| roll::roll(named, ruleset)).collect();
        if ruleset.rolls.is_empty() {
            ruleset.rolls.push(roll::plain_roll());
        }
    }
}

/// Every track's bounds, and what bars each action, are worked out whenever anyone is asked what
/// they can do. So each of the two has one limit.
fn note_what_is_worked_out_together(top: &Table, ruleset: &Ruleset) {
    if let Some(tracks) = top.get("tracks") {
        let formulas = ruleset.tracks.iter().flat_map(TrackRule::formulas);
        tracks.note_lookups(formulas.flat_map(|formula| formula.quantities.clone()).collect());
    }
    if let Some(actions) = top.get("actions") {
        let mut quantities = Vec::new();
        for action in &ruleset.actions {
            quantities.extend(quantities_in(&action.needs));
            for payment in &action.payments {
                quantities.extend_from_slice(&payment.amount.quantities);
            }
        }
        actions.note_lookups(quantities);
    }
}
