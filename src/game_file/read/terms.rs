//! Reading who can take an action or a choice, and what it costs them.

use super::consequence::purse_called;
use super::formula::{Known, Usage};
use super::key::{Key, Table};
use super::roll::built_in;
use crate::game_file::fault::{FileProblem, NameKind};
use crate::game_file::ruleset::{Holder, Holders, Order, Payment, Ruleset, Terms, UsesRule};
use crate::rules::model::character::{Period, RestLength};
use crate::rules::model::spec::Term;
use crate::text::fold;

pub const KEYS: &[&str] = &["about", "for", "if", "why", "pay", "uses", "per"];

/// `known` is what its `if` can name.
pub fn terms(table: &Table, known: Known) -> Terms {
    table.require_with("why", "if");
    table.require_with("uses", "per");
    let ruleset = known.ruleset;
    let of_the_payer = Known { has_a_target: false, ..Known::in_a_roll(ruleset) };
    Terms {
        holders: holders(table, ruleset),
        needs: table.get("if").and_then(|needs| needs.requirement(known)),
        why_not: table.get("why").and_then(Key::prose),
        payments: table
            .keys_of("pay")
            .into_iter()
            .filter_map(|key| payment(key, of_the_payer))
            .collect(),
        uses: uses(table, ruleset),
    }
}

pub fn holders(table: &Table, ruleset: &Ruleset) -> Holders {
    let read = |key: Key| key.check(holder(key.text()?, ruleset));
    Holders(table.items_of("for").into_iter().filter_map(read).collect())
}

fn holder(written: &str, ruleset: &Ruleset) -> Result<Holder, FileProblem> {
    match (fold(written).trim_end_matches('s'), ruleset.catalogue.find(written)) {
        (_, Some(entry)) if !entry.is_an_effect() => Ok(Holder::Entry(entry.name.clone())),
        ("player", _) => Ok(Holder::Players),
        ("npc", _) => Ok(Holder::Npcs),
        _ => {
            let entries = ruleset.catalogue.entries().map(|entry| entry.name.as_str());
            Err(FileProblem::unknown(
                NameKind::AHolder,
                written,
                ["players", "npcs"].into_iter().chain(entries),
            ))
        }
    }
}

fn payment(key: Key, known: Known) -> Option<Payment> {
    let purse = key.check(purse_called(key.written, known));
    let amount = key.formula(known, Usage::Number);
    Some(Payment { purse: purse?, amount: amount? })
}

/// With only `per`, there is one use.
fn uses(table: &Table, ruleset: &Ruleset) -> Option<UsesRule> {
    let per = table.get("per")?;
    let period = per.check(period(per.text()?, ruleset))?;
    let most = match table.get("uses") {
        Some(uses) => uses.formula(Known::on_a_sheet(ruleset), Usage::Number)?,
        None => built_in("1", Usage::Number),
    };
    Some(UsesRule { most, period })
}

/// `turn`, `round`, `conflict`, `rest`, or one of the file's rests.
pub fn period(written: &str, ruleset: &Ruleset) -> Result<Period, FileProblem> {
    if let Some(length) = rest_called(written, ruleset) {
        return Ok(Period::Rest(length));
    }
    match fold(written).as_str() {
        "turn" | "round" if ruleset.turns.order == Order::None => Err(FileProblem::NoRounds),
        "turn" => Ok(Period::Turn),
        "round" => Ok(Period::Round),
        "conflict" => Ok(Period::Conflict),
        "rest" => Ok(Period::Rest(RestLength::SHORTEST)),
        _ => {
            let rests = ruleset.rests.iter().map(Term::as_str);
            let known = ["turn", "round", "conflict", "rest"].into_iter().chain(rests);
            Err(FileProblem::unknown(NameKind::APeriod, written, known))
        }
    }
}

/// `short`, or `short rest`.
pub fn rest_called(written: &str, ruleset: &Ruleset) -> Option<RestLength> {
    let folded = fold(written);
    let is_meant = |rest: &Term| {
        [folded.as_str(), folded.trim_end_matches(" rest")].contains(&fold(rest.as_str()).as_str())
    };
    let place = ruleset.rests.iter().position(is_meant)?;
    u8::try_from(place).ok().map(RestLength)
}
