//! An effect that a sheet carries between fights, as one cell of JSON.

use super::error::RosterProblem;
use crate::dice::Mods;
use crate::ids::UserId;
use crate::rules::model::character::{Effect, EffectKind, Until};
use crate::rules::model::spec::Term;
use crate::text::{AbilityText, Name};

/// As many as the GM can give.
pub const MOST_EFFECTS: usize = 20;
const LARGEST_NUMBER: u32 = 99_999;

/// A note's author is left out, since a file gets passed round.
pub fn write(effect: &Effect) -> String {
    serde_json::to_string(&with_author(effect.clone(), UserId::default())).unwrap_or_default()
}

/// An effect that is `on_the_sheet` already comes back as it is there. Any other must be one that a
/// GM could give, and if it is a note, it is taken for the words of `owner`.
pub fn read(text: &str, on_the_sheet: &[Effect], owner: UserId) -> Result<Effect, RosterProblem> {
    let effect: Effect = serde_json::from_str(text).map_err(|_| RosterProblem::NotAnEffect)?;

    let as_exported = write(&effect);
    if let Some(known) = on_the_sheet.iter().find(|known| write(known) == as_exported) {
        return Ok(known.clone());
    }
    if !could_be_given(&effect) {
        return Err(RosterProblem::NotAnEffect);
    }
    Ok(with_author(effect, owner))
}

/// Only a note has an author.
fn with_author(mut effect: Effect, author: UserId) -> Effect {
    if let EffectKind::Note(words) = &mut effect.kind {
        words.by = author;
    }
    effect
}

fn could_be_given(Effect { kind: what, source, until, spelling, giving }: &Effect) -> bool {
    let is_within_limits = match what {
        EffectKind::Mods(mods, _) => are_small(mods),
        EffectKind::ModsWith(mods, statistic) => are_small(mods) && could_be_a_name(statistic),
        EffectKind::Stat(name, number) | EffectKind::Valued(name, number) => {
            could_be_a_name(name) && is_small(*number)
        }
        EffectKind::Named(name) => could_be_a_name(name),
        EffectKind::Note(words) => {
            words.text.as_str().chars().count() <= AbilityText::MOST_CHARACTERS
        }
        // These mean something only within one conflict.
        EffectKind::Against { .. } | EffectKind::Progress { .. } => false,
    };
    let ends_within_limits = match until {
        Until::Moment(moment) => {
            moment.round <= LARGEST_NUMBER && moment.slot <= LARGEST_NUMBER as usize
        }
        _ => true,
    };
    is_within_limits
        && could_be_a_name(source)
        && spelling.iter().all(could_be_a_name)
        && ends_within_limits
        && giving.iter().flat_map(|giving| &giving.tied_to).all(could_be_a_name)
}

fn could_be_a_name(term: &Term) -> bool {
    Name::new(&term.as_str().into()).is_ok()
}

fn is_small(number: i32) -> bool {
    number.unsigned_abs() <= LARGEST_NUMBER
}

fn are_small(mods: &Mods) -> bool {
    is_small(mods.advantage) && is_small(mods.bonus) && is_small(mods.piercing)
}
