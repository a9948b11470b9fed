//! Which commands must be answered in private, since anyone can read a public reply's options.
//!
//! That often depends on what the command turns out to do. So a request is sorted into a
//! [`Secrecy`] before it is decided, and [`carried_a_secret`] judges by its entries afterwards.

use super::request::{CharacterRequest, ConflictRequest, GmRequest, MapRequest, Request};
use crate::rules::model::action::ActionInput;
use crate::rules::model::fact::Entry;
use crate::rules::play::{FreeRoll, Ruling};
use crate::table::commands::speech::SpeechRequest;
use crate::table::open::{OpenTable, entries};

/// When what was typed for a command is a secret.
#[derive(Clone, Copy, PartialEq)]
pub enum Secrecy {
    /// A button has no options.
    Never,
    /// Only in the cases that hold for any command: it is a GM's while someone is Hidden, or its
    /// prose has a secret roll.
    Usual,
    Always,
    /// It is part of a sheet, which is secret if that is an NPC's.
    OfAnNpc,
    /// It names an action, which is secret if it is filed for later.
    IfFiled,
    /// As `IfFiled`. It also gives numbers, which are secret if they are those of a hidden NPC.
    OfAHiddenAction,
    /// From a GM, it is what a roll is set against, which is secret if the roll is. From anyone
    /// else, it is as `OfAHiddenAction`.
    OfADifficulty,
    /// It is a GM's ruling, which is secret if the post leaves some of it out.
    OfARuling,
}

impl Secrecy {
    pub fn of(request: &Request) -> Self {
        use CharacterRequest::{Edit, Equip};
        use GmRequest::{Call, Outcome, RemoveEffect, Rest};
        use Ruling::{Adjust, Damage, Effect, Order, Permit};
        match request {
            Request::Press(_) => Self::Never,
            Request::Speak(SpeechRequest::Whisper { .. }) => Self::Always,
            Request::Conflict(ConflictRequest::Add(addition)) if addition.stats.is_some() => {
                Self::Always
            }
            Request::Roll(command) if command.roll.secret => Self::Always,
            Request::Roll(command) if command.against.is_some() => Self::OfADifficulty,
            Request::Roll(command) if command.roll != FreeRoll::default() => Self::OfAHiddenAction,
            Request::Act(form) if has_numbers(&form.input) => Self::OfAHiddenAction,
            Request::Act(_) => Self::IfFiled,
            Request::Character(Edit { .. } | Equip { .. }) => Self::OfAnNpc,
            Request::Gm(Call { .. } | Outcome { .. } | RemoveEffect { .. })
            | Request::Gm(Rest { wounds: Some(_), .. })
            | Request::Ruling(Adjust { .. } | Damage { .. } | Order { .. } | Effect { .. })
            | Request::Ruling(Permit { mods: Some(_), .. })
            | Request::Map(MapRequest::Place { size: Some(_), .. }) => Self::OfARuling,
            _ => Self::Usual,
        }
    }
}

fn has_numbers(input: &ActionInput) -> bool {
    input.with.is_some()
        || input.mods.is_some()
        || input.when.is_some()
        || input.stat.is_some()
        || input.against.is_some()
        || input.spend.is_some()
        || input.absorb.is_some()
        || input.cost.is_some()
}

/// Whether the command that has just been decided carried a secret.
pub fn carried_a_secret(table: &OpenTable, secrecy: Secrecy) -> bool {
    if secrecy != Secrecy::Never && has_a_secret_that_any_command_may(table) {
        return true;
    }

    let mut entries = entries(&table.events);
    match secrecy {
        Secrecy::Never | Secrecy::Usual => false,
        Secrecy::Always => true,
        Secrecy::OfAnNpc => entries.next().is_some_and(|first| first.posting.is_an_npcs),
        Secrecy::IfFiled => entries.any(|entry| entry.posting.is_a_filing),
        Secrecy::OfADifficulty if table.is_gm() => entries.any(Entry::is_secret),
        Secrecy::OfADifficulty | Secrecy::OfAHiddenAction => entries
            .any(|entry| entry.posting.is_a_filing || is_of_the_callers_hidden_npc(table, entry)),
        Secrecy::OfARuling => entries.any(Entry::is_secret),
    }
}

/// A GM's options may name a character who is Hidden, or say where they are. And the prose in
/// anyone's options has what was typed for its inline rolls.
fn has_a_secret_that_any_command_may(table: &OpenTable) -> bool {
    (table.is_gm() && is_anyone_concealed(table))
        || entries(&table.events).any(|entry| entry.is_inline() && entry.is_secret())
}

fn is_anyone_concealed(table: &OpenTable) -> bool {
    let Ok(situation) = table.situation() else { return false };
    situation.cast.present().any(|(id, _)| situation.has_secret_place(id))
}

/// Whether an entry is about an NPC whom the caller plays, and whose numbers are hidden.
fn is_of_the_callers_hidden_npc(table: &OpenTable, entry: &Entry) -> bool {
    let is_the_callers = table.is_gm() || entry.owner == Some(table.caller.user);
    let game = entry.posting.game.as_ref();
    let game_hides_rolls = game.is_some_and(|game| table.table_games().hides_gm_rolls(game));
    is_the_callers && entry.posting.is_an_npcs && (game_hides_rolls || entry.is_secret())
}
