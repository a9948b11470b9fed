//! Abilities and spells: how long they take, and the game's words for what they do.

use super::combat::wounds::Wound;
use super::combat::{self};
use super::said::Said;
use super::{SPEC, passive, social};
use crate::rules::game::prelude::*;

/// How long an ability takes to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SfSpeed {
    Actions(u8),
    /// So many actions of channelling, and then one to release it.
    Channel(i32),
    /// It is never used, and always there.
    Passive,
}

/// Reads `single`, `2 actions`, `channel 3` or `passive`. An ability that does not say takes one
/// action.
pub fn speed(ability: &Ability) -> Result<SfSpeed> {
    if ability.reading(&SPEC).is_passive {
        return Ok(SfSpeed::Passive);
    }
    let text = ability.speed.as_ref().map(|speed| fold(speed.as_str())).unwrap_or_default();

    if let Some(count) = text.strip_prefix("channel")
        && let Ok(actions @ 1..=99) = count.trim_matches([' ', ':']).parse()
    {
        return Ok(SfSpeed::Channel(actions));
    }
    match text.trim_end_matches("actions").trim_end_matches("action").trim() {
        "" | "single" | "1" => Ok(SfSpeed::Actions(1)),
        "double" | "2" => Ok(SfSpeed::Actions(2)),
        _ => Err(Refusal::because(Said::BadSpeed)),
    }
}

/// The abilities that an action can use, which are all but the passive ones.
pub fn usable(sheet: &Sheet) -> impl Iterator<Item = (&Term, &Ability)> {
    sheet.abilities.iter().filter(|(_, ability)| !ability.reading(&SPEC).is_passive)
}

pub fn lexicon() -> Lexicon {
    Lexicon {
        statuses: [combat::statuses(), social::statuses()].concat(),
        damage: Wound::VARIANTS.iter().map(|wound| wound.boxes().term()).collect(),
        healed: [Wound::terms(), social::SocialTrack::terms()].concat(),
        spent: social::SocialTrack::terms(),
        passive: vec![Term::fixed("passive"), Term::fixed("constant")],
        passive_shift: Some(passive::shift),
        ..Lexicon::default()
    }
}

pub fn describe(ability: &Ability) -> Result<Value> {
    let reading = ability.reading(&SPEC);
    let speed = match speed(ability)? {
        SfSpeed::Actions(actions) => Phrase::Actions(actions).into(),
        SfSpeed::Channel(actions) => Said::Channelled(actions).into(),
        SfSpeed::Passive => Said::Passive { is_fired: must_be_fired(reading) }.into(),
    };
    Ok(Phrase::Joined { first: speed, second: reading.told(&SPEC) }.into())
}

/// Whether a passive ability has a part that the bot can apply, but only when the GM fires it.
fn must_be_fired(reading: &AbilityReading) -> bool {
    let mut read_clauses = reading.clauses.iter().filter(|clause| !clause.is_unread());
    read_clauses.any(|clause| passive::constant_effect(reading, clause).is_none())
}
