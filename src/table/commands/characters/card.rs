//! `/character show`: a sheet as a card, with as much of it as the caller may read.

use std::collections::BTreeMap;

use crate::ids::UserId;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::report::{markdown, panel};
use crate::rules::game::sheet_card;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Remark;
use crate::rules::model::spec::Term;
use crate::table::commands::acting_sheet::{as_played_here, usual_sheet};
use crate::table::error::{Result, TableError};
use crate::table::input::candidates::Nearness;
use crate::table::input::lookup::{candidates_in_private, owned_by, sheet_of};
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::Post;
use crate::text::Typed;

pub fn show_sheet(
    table: &mut OpenTable<'_>,
    name: Option<Typed>,
    owner: Option<UserId>,
) -> Result<Reply> {
    let sheet = match (name, owner) {
        (None, None) => usual_sheet(table)?.ok_or(Denial::NoCharacter)?,
        (None, Some(owner)) => active_sheet_of(table, owner)?,
        (Some(typed), None) => sheet_at_this_table(table, &typed)?,
        (Some(typed), Some(owner)) => {
            let saved = owned_by(table, owner, &typed)?;
            as_played_here(table, saved)
        }
    };
    Ok(Reply::Private(card_post(table, &sheet, None)))
}

/// Nobody learns of another's NPC this way.
fn active_sheet_of(table: &mut OpenTable<'_>, owner: UserId) -> Result<Sheet> {
    match table.tx.active_character(table.caller.server, owner)? {
        Some(sheet) if !sheet.npc || owner == table.caller.user => Ok(as_played_here(table, sheet)),
        _ => Err(Denial::NoneOfTheirs(owner).into()),
    }
}

fn sheet_at_this_table(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Sheet> {
    let reach = Nearness::InTheConflict..=Nearness::Visitor;
    match candidates_in_private(table, typed, reach)?.one(typed) {
        Ok(candidate) => sheet_of(table, candidate.character),
        Err(TableError::Miss(miss)) if !miss.is_ambiguous() => Err(Denial::NotHere(miss).into()),
        Err(error) => Err(error),
    }
}

/// The `note` says what has just been done to the sheet.
pub fn card_post(table: &OpenTable, sheet: &Sheet, note: Option<ReplyText>) -> Post {
    let line = markdown(ReplyText::SheetIntroduction {
        game: sheet.system.clone(),
        is_npc: sheet.npc,
        owner: sheet.owner,
        note: note.map(Remark::from),
    });
    let mut post = Post::titled(sheet.name.to_string(), vec![line]);
    post.avatar = sheet.avatar.clone();

    // The sheet's game may have been removed from the server.
    if let Ok(game) = table.games.get(&sheet.system) {
        let tracks = tracks_in_play(table, sheet);
        let sections = sheet_card(game, sheet, tracks, table.audience_for(sheet));
        post.panels = sections.into_iter().map(panel).collect();
    }
    post
}

/// In this table's conflict, if it is this very sheet that is being played. An NPC's are for the GM,
/// whoever owns it.
fn tracks_in_play<'a>(table: &'a OpenTable, sheet: &Sheet) -> Option<&'a BTreeMap<Term, i32>> {
    let conflict = table.conflict().ok()?;
    let actor = &conflict.cast[conflict.present_seat_of(sheet)?];
    let may_see_them = !actor.sheet.npc || table.is_gm();
    if may_see_them && actor.sheet.plays_like(sheet) { Some(&actor.condition.tracks) } else { None }
}
