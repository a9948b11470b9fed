//! Reading a condition: comparisons, `has`, `is` and `chose`, joined by `and`, `or` and `not`.

use super::formula::{Known, Usage, formula, other_side_as_the_defence};
use super::key::Key;
use super::names::{find, find_folded, number_called};
use super::syntax::{after, split, tidy, without_brackets};
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::game_file::ruleset::{FieldKind, WrittenRequirement};
use crate::rules::model::ability::Whom;
use crate::rules::model::formula::Quantity;
use crate::rules::model::requirement::{Comparison, Requirement, Sign};
use crate::text::fold;

/// Each comes before any that is part of it.
const SIGNS: [(&str, Sign); 7] = [
    ("<=", Sign::AtMost),
    (">=", Sign::AtLeast),
    ("==", Sign::Equal),
    ("!=", Sign::Unequal),
    ("<", Sign::Less),
    (">", Sign::More),
    ("=", Sign::Equal),
];

const OTHER_SPELLINGS: [(&str, &str); 5] =
    [("≥", ">="), ("≤", "<="), ("≠", "!="), ("=<", "<="), ("=>", ">=")];

impl Key<'_> {
    pub fn requirement(self, known: Known) -> Option<WrittenRequirement> {
        let written = self.check(requirement(self.text()?, known))?;
        self.note_lookups(written.requirement.quantities());
        Some(written)
    }
}

pub fn requirement(written: &str, known: Known) -> Result<WrittenRequirement, FileProblem> {
    let text = tidy(written)?;
    let mut plain = text.clone();
    for (other, usual) in OTHER_SPELLINGS {
        plain = plain.replace(other, usual);
    }
    Ok(WrittenRequirement { requirement: clause(&plain, known)?, text })
}

/// `or` binds most loosely, then `and`, and then `not`.
fn clause(text: &str, known: Known) -> Result<Requirement, FileProblem> {
    let each =
        |parts: &[&str]| parts.iter().map(|part| clause(part, known)).collect::<Result<_, _>>();

    let alternatives = split(text, " or ");
    if alternatives.len() > 1 {
        return each(&alternatives).map(Requirement::Any);
    }
    let parts = split(text, " and ");
    if parts.len() > 1 {
        return each(&parts).map(Requirement::All);
    }
    if let Some(negated) = after_not(text) {
        return Ok(Requirement::Not(Box::new(clause(negated, known)?)));
    }
    match comparison(text, known)? {
        Some(comparison) => Ok(Requirement::Compare(Box::new(comparison))),
        None => single(text, known),
    }
}

fn after_not(text: &str) -> Option<&str> {
    let rest = after(text, "not")?;
    let is_the_whole_word = after(text, "not ").is_some() || rest.starts_with('(');
    if is_the_whole_word { Some(rest) } else { None }
}

/// `None` if the text compares nothing.
fn comparison(text: &str, known: Known) -> Result<Option<Comparison>, FileProblem> {
    for (written, sign) in SIGNS {
        match split(text, written)[..] {
            [_] => {}
            [left, right] => {
                let left = formula(left, known, Usage::Number)?;
                let right = formula(right, known, Usage::Number)?;
                return Ok(Some(Comparison { left, sign, right }));
            }
            _ => return Err(FileProblem::ComparesMany(quoted(text))),
        }
    }
    Ok(None)
}

/// A clause in brackets, or one that compares nothing.
fn single(text: &str, known: Known) -> Result<Requirement, FileProblem> {
    if let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return clause(inner.trim(), known);
    }
    if let [whom, what] = split(text, " has ")[..] {
        return has(known.whom(whom)?, what, known);
    }
    if let [subject, what] = split(text, " is ")[..] {
        return is(subject, &without_brackets(what), known);
    }
    if let Some(choice) = after(text, "chose ") {
        let choice = find_folded(NameKind::AChoice, choice, &known.ruleset.choice_names)?;
        return Ok(Requirement::Is(known.in_time(Quantity::Chosen(choice), text)?));
    }

    let is_a_tag =
        |name| known.ruleset.weapon_field(name).is_some_and(|field| field.kind == FieldKind::Tag);
    match &known.quantity(text) {
        Ok(quantity @ (Quantity::Success | Quantity::DefenceSuccess)) => {
            Ok(Requirement::Is(quantity.clone()))
        }
        Ok(quantity @ Quantity::WeaponField { name, .. }) if is_a_tag(name) => {
            Ok(Requirement::Is(quantity.clone()))
        }
        _ => {
            formula(text, known, Usage::Number)?;
            Err(FileProblem::NotAConditionButANumber(quoted(text)))
        }
    }
}

/// `target has Shaken`, or `target has Marked from self`.
fn has(whom: Whom, what: &str, known: Known) -> Result<Requirement, FileProblem> {
    if let [effect, giver] = split(what, " from ")[..]
        && known.whom(giver).is_ok_and(|giver| giver != whom)
    {
        return Ok(Requirement::Is(Quantity::BearsFromTheOther {
            whom,
            effect: known.effect(effect)?,
        }));
    }
    Ok(Requirement::Status { whom, name: known.entry_or_effect(what)?, is_borne: true })
}

/// `roll is attack`, `kind is Fire`, `target is npc`
fn is(subject: &str, what: &str, known: Known) -> Result<Requirement, FileProblem> {
    const SUBJECTS: [&str; 8] =
        ["self", "target", "action", "roll", "stat", "attack.stat", "outcome", "kind"];
    let ruleset = known.ruleset;
    let quantity = match other_side_as_the_defence(subject).as_str() {
        "self" | "target" => {
            let is_an_npc = Requirement::Is(Quantity::IsAnNpc(known.whom(subject)?));
            return match fold(what).trim_start_matches("an ").trim_start_matches("a ") {
                "self" | "target" => {
                    Ok(Requirement::Is(known.in_time(Quantity::IsItsOwnTarget, subject)?))
                }
                "npc" => Ok(is_an_npc),
                "player" => Ok(Requirement::Not(Box::new(is_an_npc))),
                _ => Err(FileProblem::unknown(NameKind::AHolder, what, ["player", "npc"])),
            };
        }
        "action" => Quantity::ActionIs(find_folded(NameKind::AnAction, what, &ruleset.deed_names)?),
        "roll" => Quantity::RollIs(find(
            NameKind::ARoll,
            what,
            ruleset.rolls.iter().map(|roll| &roll.name),
        )?),
        "stat" => Quantity::StatIs(number_called(what, ruleset)?),
        "defence.stat" => Quantity::DefenceStatIs(number_called(what, ruleset)?),
        "kind" => {
            Quantity::KindIs(find(NameKind::AKindOfDamage, what, ruleset.damage.kinds.iter())?)
        }
        "outcome" => {
            let outcomes = ruleset.rolls.iter().flat_map(|roll| roll.outcomes());
            Quantity::OutcomeIs(find(
                NameKind::AnOutcome,
                what,
                outcomes.map(|outcome| &outcome.name),
            )?)
        }
        _ => return Err(FileProblem::unknown(NameKind::SomethingToAskAbout, subject, SUBJECTS)),
    };
    Ok(Requirement::Is(known.in_time(quantity, subject)?))
}
