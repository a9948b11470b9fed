//! Finding the values that depend on themselves, and the expressions that would take too long.

use std::collections::BTreeMap;

use crate::game_file::fault::{Fault, FileProblem, Lookups, quoted};
use crate::game_file::ruleset::{Ruleset, quantities_in};
use crate::rules::model::fact::Value;
use crate::rules::model::formula::{Formula, Quantity};
use crate::rules::model::spec::Term;

/// How many names one expression may look up, those within its derived values included.
const MOST_LOOKUPS: usize = 200;
/// The engine asks who is In Action many times in each action.
const MOST_IN_THE_OUTS: usize = 30;
/// Of the names in a circle.
const MOST_SHOWN: usize = 8;

pub fn lookups(ruleset: &Ruleset, noted: &[Lookups]) -> Vec<Fault> {
    let costs = Costs::of(ruleset);
    let mut faults = costs.circles();

    for Lookups { line, key, quantities } in noted {
        if costs.total(quantities).is_some_and(|cost| cost > MOST_LOOKUPS) {
            let problem = FileProblem::TooManyLookups { key: quoted(key), most: MOST_LOOKUPS };
            faults.push(Fault::at(*line, problem));
        }
    }

    let outs = ruleset.tracks.iter().filter(|track| track.out.is_some()).count();
    let in_the_outs: Vec<Quantity> =
        ruleset.tracks.iter().flat_map(|track| quantities_in(&track.out)).collect();
    if let Some(last_track) = ruleset.tracks.last()
        && costs.total(&in_the_outs).is_some_and(|cost| cost.max(outs) > MOST_IN_THE_OUTS)
    {
        faults
            .push(Fault::at(last_track.line, FileProblem::TooManyLookupsInOuts(MOST_IN_THE_OUTS)));
    }
    faults
}

/// A number that is worked out from others: a derived value, or a track's start.
struct Dependent<'a> {
    line: usize,
    formula: &'a Formula,
}

/// How many names it takes to work out each dependent number.
struct Costs<'a> {
    dependents: BTreeMap<&'a Term, Dependent<'a>>,
    /// One that depends on a circle is missing.
    known: BTreeMap<&'a Term, usize>,
}

impl<'a> Costs<'a> {
    fn of(ruleset: &'a Ruleset) -> Self {
        let mut dependents = BTreeMap::new();
        for derived in &ruleset.derived {
            dependents
                .insert(&derived.name, Dependent { line: derived.line, formula: &derived.formula });
        }
        for track in &ruleset.tracks {
            dependents.insert(&track.name, Dependent { line: track.line, formula: &track.start });
        }
        let mut costs = Self { dependents, known: BTreeMap::new() };
        while let Some((name, cost)) = costs.next_to_be_known() {
            costs.known.insert(name, cost);
        }
        costs
    }

    fn next_to_be_known(&self) -> Option<(&'a Term, usize)> {
        let mut unknown =
            self.dependents.iter().filter(|(name, _)| !self.known.contains_key(*name));
        unknown
            .find_map(|(name, dependent)| Some((*name, self.total(&dependent.formula.quantities)?)))
    }

    /// `None` while any of them has no known cost.
    fn total(&self, quantities: &[Quantity]) -> Option<usize> {
        let mut total: usize = 0;
        for quantity in quantities {
            let within = match self.dependent_named_by(quantity) {
                Some(name) => *self.known.get(name)?,
                None => 0,
            };
            total = total.saturating_add(within).saturating_add(1);
        }
        Some(total)
    }

    fn dependent_named_by(&self, quantity: &Quantity) -> Option<&'a Term> {
        let Quantity::Number { name, .. } = quantity else { return None };
        self.dependents.get_key_value(name).map(|(name, _)| *name)
    }

    /// A fault for each number that is part of one.
    fn circles(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (name, dependent) in &self.dependents {
            if let Some(circle) = self.circle_from(name) {
                let names = circle.iter().take(MOST_SHOWN).map(|name| quoted(name.as_str()));
                faults.push(Fault::at(dependent.line, FileProblem::Circle(Value::list(names))));
            }
        }
        faults
    }

    /// The way from a number back to itself, if following what cannot be worked out leads there.
    fn circle_from(&self, start: &'a Term) -> Option<Vec<&'a Term>> {
        let mut path = vec![start];
        while path.len() <= self.dependents.len() {
            let quantities = &self.dependents.get(path.last()?)?.formula.quantities;
            let mut named =
                quantities.iter().filter_map(|quantity| self.dependent_named_by(quantity));
            let next = named.find(|name| !self.known.contains_key(name))?;
            path.push(next);
            if next == start {
                return Some(path);
            }
        }
        None
    }
}
