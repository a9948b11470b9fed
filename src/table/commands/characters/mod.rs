//! `/character`: making, choosing, listing and deleting the caller's saved characters.

mod card;
mod editing;
mod owned;

use self::card::{card_post, show_sheet};
pub use self::editing::sheet_to_equip;
use self::editing::{ItemChange, edit, equip, set_particulars};
use self::owned::{make_active, own_listing};
pub use self::owned::{
    namesake_of, own_character, own_characters, require_a_free_name, require_room_to_own,
    save_new_character,
};
use super::party::offer_character;
use super::rosters::{export_roster, plan_import, propose_import};
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::character::Sheet;
use crate::store::{ListedCampaign, ListedCharacter};
use crate::table::SheetDetails;
use crate::table::error::Result;
use crate::table::input::request::CharacterRequest;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::Post;
use crate::text::{Name, Typed};

pub fn character_command(table: &mut OpenTable<'_>, request: CharacterRequest) -> Result<Reply> {
    match request {
        CharacterRequest::Create { name, system, npc, with } => {
            let game = table.game(system.as_ref())?;
            let blank = Sheet { npc, ..Sheet::blank(table.caller.user, Name::new(&name)?, game) };
            create(table, blank, with)
        }
        CharacterRequest::Edit { name, rename, with } => edit(table, &name, rename, with),
        CharacterRequest::Equip { character, name, item, remove } => {
            equip(table, character, &ItemChange { name, item, is_a_removal: remove })
        }
        CharacterRequest::Show { name, owner } => show_sheet(table, name, owner),
        CharacterRequest::List => list(table),
        CharacterRequest::Import { rows, system } => plan_import(table, rows, system),
        CharacterRequest::Propose { imports, preview } => propose_import(table, &imports, *preview),
        CharacterRequest::Export { format } => export_roster(table, format),
        CharacterRequest::Use { name } => choose(table, &name),
        CharacterRequest::Give { name, to, is_bot } => offer_character(table, &name, to, is_bot),
        CharacterRequest::Delete { name } => delete(table, &name),
    }
}

fn create(table: &mut OpenTable<'_>, mut sheet: Sheet, particulars: SheetDetails) -> Result<Reply> {
    set_particulars(table, &mut sheet, particulars)?;
    let sheet = save_new_character(table, sheet)?;
    let note = if sheet.npc { ReplyText::NpcSaved } else { ReplyText::CharacterSaved };
    Ok(Reply::Private(card_post(table, &sheet, Some(note))))
}

fn choose(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Reply> {
    let ListedCharacter { id, name, .. } = own_listing(table, typed)?;
    make_active(table, id)?;
    Ok(Reply::note(markdown(ReplyText::NowActive(name))))
}

fn list(table: &mut OpenTable<'_>) -> Result<Reply> {
    let active = table.tx.active_character(table.caller.server, table.caller.user)?;
    let active_id = active.and_then(|sheet| sheet.id.saved());

    let mut lines = Vec::new();
    for ListedCharacter { id, name, npc, .. } in own_characters(table)? {
        let is_active = active_id == Some(id);
        lines.push(markdown(ReplyText::CharacterListed { name, is_npc: npc, is_active }));
    }
    if lines.is_empty() {
        lines.push(markdown(ReplyText::NoCharactersYet));
    }
    Ok(Reply::Private(Post::titled(markdown(ReplyText::CharactersTitle), lines)))
}

fn delete(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Reply> {
    let sheet = own_character(table, typed)?;
    if table.conflict().is_ok_and(|conflict| conflict.present_seat_of(&sheet).is_some()) {
        return Err(Denial::InConflict(sheet.name).into());
    }

    if let Some(id) = sheet.id.saved() {
        for ListedCampaign { campaign, is_over } in table.tx.campaigns_on(table.caller.server)? {
            if !is_over && campaign.player_of(id).is_some() {
                return Err(Denial::InTheParty { name: sheet.name, campaign: campaign.name }.into());
            }
        }
        table.tx.delete_character(id)?;
    }
    Ok(Reply::Private(card_post(table, &sheet, Some(ReplyText::CharacterDeleted))))
}
