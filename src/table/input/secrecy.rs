//! Which commands must be answered in private, since anyone can read a public reply's options.

use crate::rules::play::{FreeRoll, Ruling};
use crate::table::open::entries;
use crate::table::prelude::*;

/// When what was typed for a command is a secret.
#[derive(Clone, Copy)]
pub enum Secrecy {
    /// A button has no options.
    Never,
    /// It is a GM's, and may name an NPC who is Hidden, or say where. So may any of the others.
    WhileConcealed,
    Always,
    /// It is part of a sheet, and that is an NPC's.
    OfAnNpc,
    /// It names an action, and that is filed for later.
    IfFiled,
    /// The same, or it says how an NPC acts whose numbers are hidden.
    OfAHiddenAction,
    /// The same, or it is what a GM sets a hidden roll against.
    OfADifficulty,
    /// It is a GM's ruling, and the post leaves some of it out.
    WhereVeiled,
}

fn has_numbers(it: &ActionInput) -> bool {
    it.with.is_some()
        || it.mods.is_some()
        || it.when.is_some()
        || it.stat.is_some()
        || it.against.is_some()
        || it.spend.or(it.absorb).or(it.cost).is_some()
}

impl Request {
    pub fn secrecy(&self) -> Secrecy {
        use GmRequest::{Call, Outcome, RemoveEffect, Rest};
        use Ruling::{Adjust, Effect, Permit};
        match self {
            Self::Roll(it) if it.roll.secret => Secrecy::Always,
            Self::Roll(it) if it.against.is_some() => Secrecy::OfADifficulty,
            Self::Roll(it) if it.roll != FreeRoll::default() => Secrecy::OfAHiddenAction,
            Self::Conflict(ConflictRequest::Add(it)) if it.stats.is_some() => Secrecy::Always,
            Self::Character(CharacterRequest::Edit { .. } | CharacterRequest::Equip { .. }) => {
                Secrecy::OfAnNpc
            }
            Self::Act(form) if !has_numbers(&form.input) => Secrecy::IfFiled,
            Self::Act(_) => Secrecy::OfAHiddenAction,
            Self::Gm(
                Call { .. } | Outcome { .. } | RemoveEffect { .. } | Rest { wounds: Some(_), .. },
            )
            | Self::Ruling(
                Adjust { .. }
                | Ruling::Damage { .. }
                | Ruling::Order { .. }
                | Effect { .. }
                | Permit { mods: Some(_), .. },
            )
            | Self::Map(MapRequest::Place { size: Some(_), .. }) => Secrecy::WhereVeiled,
            Self::Speak(SpeechRequest::Whisper { .. }) => Secrecy::Always,
            Self::Press(_) => Secrecy::Never,
            _ => Secrecy::WhileConcealed,
        }
    }
}

/// Whether the command that has just been decided carried a secret.
pub fn carried_a_secret(table: &OpenTable, secrecy: Secrecy) -> bool {
    let mut entries = entries(&table.events);
    match secrecy {
        Secrecy::Never => false,
        _ if table.is_gm()
            && table
                .situation()
                .is_ok_and(|now| now.cast.present().any(|(id, _)| now.is_concealed(id))) =>
        {
            true
        }
        // The prose has what was typed for it.
        _ if entries.clone().any(|it| it.is_inline() && it.is_secret()) => true,
        Secrecy::WhileConcealed => false,
        Secrecy::Always => true,
        Secrecy::OfAnNpc => entries.next().is_some_and(|first| first.passing.is_an_npcs),
        Secrecy::IfFiled => entries.any(|it| it.passing.is_a_filing),
        Secrecy::OfAHiddenAction => {
            let hides = |it: &Entry| {
                let hides_rolls =
                    it.passing.game.as_ref().is_some_and(|game| table.house().hides_gm_rolls(game));
                it.passing.is_an_npcs && (hides_rolls || it.is_secret())
            };
            let is_theirs = |it: &Entry| table.is_gm() || it.owner == Some(table.caller.user);
            entries.any(|it| it.passing.is_a_filing || (is_theirs(it) && hides(it)))
        }
        Secrecy::OfADifficulty if table.is_gm() => entries.any(Entry::is_secret),
        Secrecy::OfADifficulty => carried_a_secret(table, Secrecy::OfAHiddenAction),
        Secrecy::WhereVeiled => entries.any(Entry::is_secret),
    }
}
