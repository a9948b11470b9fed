//! Joining with no character: a player takes a ready-made one, or makes one in a form.
//!
//! Throughout, `conflict` is the ticket of the conflict to join, and `None` means the party.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{example_stats, ready_made_of};
use crate::ids::Ticket;
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::game::ready_made_sheet;
use crate::rules::model::character::Sheet;
use crate::rules::model::spec::ReadyMadeCharacter;
use crate::table::commands::characters::{namesake_of, own_character, save_new_character};
use crate::table::commands::conflicts::join_as;
use crate::table::commands::party::{join_the_party_as, party_sheets};
use crate::table::error::Result;
use crate::table::input::press::Press;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::{Button, Modal};
use crate::table::output::post::Post;
use crate::text::{Name, Typed, look_alike};

static FORM_LABEL: LazyLock<String> = LazyLock::new(|| ReplyText::NewCharacterFormLabel.plain());

/// What a player who has no character has pressed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Newcomer {
    ReadyMade(Typed),
    /// With no name, it opens the form for these.
    Own {
        name: Typed,
        stats: Typed,
    },
}

impl Newcomer {
    pub fn form() -> Self {
        Self::Own { name: Typed::default(), stats: Typed::default() }
    }

    pub fn form_button(conflict: Option<Ticket>) -> Button {
        Button::other(
            ReplyText::MakeMyOwnButton.plain(),
            Press::JoinAs { conflict, newcomer: Self::form() },
        )
    }
}

pub fn offer_characters(table: &mut OpenTable<'_>, conflict: Option<Ticket>) -> Result<Reply> {
    let mut post = Post::titled(markdown(ReplyText::WhoWillYouPlayTitle), Vec::new());
    for character in unclaimed_characters(table, conflict)? {
        post.lines.push(markdown(ReplyText::ReadyMadeCharacter {
            name: character.name.clone(),
            about: character.about.clone(),
            stats: character.stats.clone(),
            weapon: character.weapons.first().map(|(name, _stats)| name.clone()),
        }));
        let name = character.name.as_str();
        let press = Press::JoinAs { conflict, newcomer: Newcomer::ReadyMade(name.into()) };
        post.buttons.push(Button::main(name, press));
    }

    let game = table.game(None)?;
    let is_for_a_conflict = conflict.is_some();
    post.lines.push(markdown(ReplyText::NoActiveCharacter { game, is_for_a_conflict }));
    post.buttons.push(Newcomer::form_button(conflict));
    Ok(Reply::Private(post))
}

/// The ready-made characters of this table's game whose names nobody there has.
fn unclaimed_characters(
    table: &mut OpenTable<'_>,
    conflict: Option<Ticket>,
) -> Result<Vec<ReadyMadeCharacter>> {
    let taken_names: Vec<Name> = match conflict {
        Some(_) => table.present().map(|(_id, actor)| actor.name().clone()).collect(),
        None => party_sheets(table)?.into_iter().map(|sheet| sheet.name).collect(),
    };
    let is_taken =
        |name: &Name| taken_names.iter().any(|taken| look_alike(taken.as_str(), name.as_str()));

    let characters = &ready_made_of(table.rules()?.spec).characters;
    Ok(characters.iter().filter(|character| !is_taken(&character.name)).cloned().collect())
}

pub fn join_as_new(
    table: &mut OpenTable<'_>,
    conflict: Option<Ticket>,
    newcomer: Newcomer,
) -> Result<Reply> {
    // This also refuses a button for a party that is no more.
    let unclaimed = unclaimed_characters(table, conflict)?;
    match newcomer {
        Newcomer::ReadyMade(name) => {
            let character =
                unclaimed.iter().find(|character| character.name.as_str() == name.as_str());
            join_as_ready_made(table, conflict, character.ok_or(Denial::Claimed(name))?)
        }
        Newcomer::Own { ref name, .. } if name.as_str().is_empty() => Ok(Reply::Modal(Modal {
            press: Press::JoinAs { conflict, newcomer },
            title: ReplyText::NewCharacterFormTitle(table.game(None)?).plain(),
            label: FORM_LABEL.as_str(),
            value: Some(example_stats(table)?),
        })),
        Newcomer::Own { name, stats } => {
            join_as_their_own(table, conflict, Name::new(&name)?, stats)
        }
    }
}

/// A player who has taken this character before plays the sheet that they have kept.
fn join_as_ready_made(
    table: &mut OpenTable<'_>,
    conflict: Option<Ticket>,
    character: &ReadyMadeCharacter,
) -> Result<Reply> {
    let fresh = ready_made_sheet(table.rules()?.game, character, table.caller.user)?;
    let sheet = match namesake_of(table, &fresh)? {
        Some(name) => own_character(table, &name)?,
        None => save_new_character(table, fresh)?,
    };
    join_conflict_or_party(table, conflict, sheet)
}

fn join_as_their_own(
    table: &mut OpenTable<'_>,
    conflict: Option<Ticket>,
    name: Name,
    stats: Typed,
) -> Result<Reply> {
    let game = table.rules()?.game;
    // Unarmed, their first attack could be out of reach.
    let model = ready_made_of(game.spec()).characters.first();
    let weapons = model.map(|model| model.weapons.clone()).unwrap_or_default();
    let character = ReadyMadeCharacter { name, stats, weapons, ..ReadyMadeCharacter::default() };
    let sheet = ready_made_sheet(game, &character, table.caller.user)?;
    let sheet = save_new_character(table, sheet)?;

    let weapon = sheet.weapons.keys().next().cloned();
    let note = weapon.map(|weapon| Post::plain(markdown(ReplyText::StartsWithAWeapon(weapon))));
    match join_conflict_or_party(table, conflict, sheet)? {
        Reply::Public { aside } => Ok(Reply::Public { aside: Post::joined(aside, note) }),
        reply => Ok(reply),
    }
}

fn join_conflict_or_party(
    table: &mut OpenTable<'_>,
    conflict: Option<Ticket>,
    sheet: Sheet,
) -> Result<Reply> {
    match conflict {
        Some(_) => join_as(table, sheet, None),
        None => join_the_party_as(table, sheet),
    }
}
