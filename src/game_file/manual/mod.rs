//! What `/help` says of a file game. Its `page` lists names, and `lookup` has the detail of each.

mod deeds;
mod features;
mod lookup;
mod numbers;
mod page;
mod rolls;
mod said;
#[cfg(test)]
mod tests;

pub use self::lookup::{look_up, topics};
pub use self::page::page;
pub use self::said::ManualPart;
use super::ruleset::{Consequence, Holder, Holders, Ruleset};
use crate::rules::model::character::{Period, RestLength};
use crate::rules::model::fact::Value;
use crate::rules::model::formula::Quantity;
use crate::rules::model::spec::Term;
use crate::text::Typed;

/// The topic that has the file's `[damage]`.
const DAMAGE: Term = Term::fixed("Damage");

/// On one line, since a line break in the file's words could start a section of the page.
fn prose(words: &Option<Typed>) -> Value {
    let one_line = |words: &Typed| words.as_str().split_whitespace().collect::<Vec<_>>().join(" ");
    words.as_ref().map(one_line).into()
}

fn cost(count: u8, ruleset: &Ruleset) -> Value {
    if ruleset.turns.counts_points {
        ManualPart::ActionPoints(count).into()
    } else {
        ManualPart::Actions(count).into()
    }
}

fn period(period: Period, ruleset: &Ruleset) -> Value {
    Value::from(match period {
        Period::Turn => ManualPart::Turn,
        Period::Round => ManualPart::Round,
        Period::Conflict => ManualPart::Conflict,
        Period::Rest(RestLength::SHORTEST) => ManualPart::Rest(None),
        Period::Rest(RestLength(place)) => {
            ManualPart::Rest(ruleset.rests.get(usize::from(place)).cloned())
        }
    })
}

/// Nothing for what is everyone's.
fn only_for(Holders(holders): &Holders) -> Value {
    let one = |holder: &Holder| match holder {
        Holder::Players => ManualPart::Players.into(),
        Holder::Npcs => ManualPart::Npcs.into(),
        Holder::Entry(entry) => Value::from(entry),
    };
    ManualPart::OnlyFor(holders.iter().map(one).collect()).into()
}

/// Of the game's own. Some effects and choices do nothing by themselves, and are there to be asked
/// about.
fn rules_that_ask_about(name: &Term, ruleset: &Ruleset) -> Vec<Term> {
    let is_about_it = |quantity: Quantity| match quantity {
        Quantity::Bears { effect: asked, .. } | Quantity::Chosen(asked) => asked == *name,
        _ => false,
    };
    let mut names = Vec::new();
    for rule in ruleset.common.deeds() {
        if rule.quantities().into_iter().any(is_about_it) {
            names.push(rule.name.clone());
        }
    }
    if ruleset.damage.steps.iter().flat_map(Consequence::quantities).any(is_about_it) {
        names.push(DAMAGE);
    }
    names
}
