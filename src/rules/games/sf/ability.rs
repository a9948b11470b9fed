//! Abilities and spells: how long they take, and the game's words for what they do.

use super::SPEC;
use super::combat::{self, wounds::Wound};
use super::said::Said;
use super::{passive, social};
use crate::rules::game::prelude::*;

/// How long it takes to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    Actions(u8),
    /// So many actions of channelling, and then one to release it.
    Channel(i32),
    /// It is never used, and always there.
    Passive,
}

pub fn speed(ability: &Ability) -> Result<Speed> {
    if ability.reading(&SPEC).is_passive {
        return Ok(Speed::Passive);
    }
    let text = ability.speed.as_ref().map(|speed| fold(speed.as_str())).unwrap_or_default();
    let channelled =
        text.strip_prefix("channel").and_then(|n| n.trim_matches([' ', ':']).parse().ok());
    match (text.trim_end_matches("actions").trim_end_matches("action").trim(), channelled) {
        ("" | "single" | "1", _) => Ok(Speed::Actions(1)),
        ("double" | "2", _) => Ok(Speed::Actions(2)),
        (_, Some(actions @ 1..=99)) => Ok(Speed::Channel(actions)),
        _ => Err(Refusal::because(Said::BadSpeed)),
    }
}

/// Those that an action can use.
pub fn usable(sheet: &Sheet) -> impl Iterator<Item = (&Term, &Ability)> {
    sheet.abilities.iter().filter(|(_, ability)| !ability.reading(&SPEC).is_passive)
}

pub fn lexicon() -> Lexicon {
    let (wounds, graces) = (Wound::VARIANTS.iter(), social::Track::terms());
    Lexicon {
        statuses: [combat::statuses(), social::statuses()].concat(),
        damage: wounds.map(|it| it.boxes().term()).collect(),
        healed: [Wound::terms(), graces.clone()].concat(),
        spent: graces,
        passive: vec![Term::fixed("passive"), Term::fixed("constant")],
        passive_shift: Some(passive::shift),
        ..Lexicon::default()
    }
}

pub fn describe(ability: &Ability) -> Result<Value> {
    let speed = match speed(ability)? {
        Speed::Actions(actions) => Phrase::Actions(actions).into(),
        Speed::Channel(actions) => Said::Channelled(actions).into(),
        Speed::Passive => {
            let reading = ability.reading(&SPEC);
            let needs_firing =
                |it: &Clause| !it.is_unread() && passive::standing(reading, it).is_none();
            Said::Passive { is_fired: reading.clauses.iter().any(needs_firing) }.into()
        }
    };
    Ok(Phrase::Joined { first: speed, second: ability.reading(&SPEC).told(&SPEC) }.into())
}
