//! The characters that a user owns on a server: finding one, and what a new one must satisfy.

use crate::files::MOST_CHARACTERS;
use crate::ids::{CharacterId, Identity};
use crate::report::messages::denial::Denial;
use crate::rules::model::character::Sheet;
use crate::store::{ListedCampaign, ListedCharacter};
use crate::table::error::Result;
use crate::table::open::OpenTable;
use crate::text::{Typed, look_alike, pick, same_name};

pub fn own_characters(table: &mut OpenTable<'_>) -> Result<Vec<ListedCharacter>> {
    Ok(table.tx.characters_of(table.caller.server, table.caller.user)?)
}

pub fn own_listing(table: &mut OpenTable<'_>, typed: &Typed) -> Result<ListedCharacter> {
    Ok(pick("character of yours", typed, own_characters(table)?, |listed| listed.name.as_str())?)
}

pub fn own_character(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Sheet> {
    let listed = own_listing(table, typed)?;
    table.tx.character(listed.id)?.ok_or(Denial::NoCharacter.into())
}

/// A player character also becomes their owner's active one.
pub fn save_new_character(table: &mut OpenTable<'_>, sheet: Sheet) -> Result<Sheet> {
    require_room_to_own(table, &sheet)?;
    let id = table.tx.add_character(table.caller.server, &sheet)?;
    if !sheet.npc {
        make_active(table, id)?;
    }
    Ok(Sheet { id: Identity::Saved(id), ..sheet })
}

/// At this table, the character also takes the place of whoever was last played.
pub fn make_active(table: &mut OpenTable<'_>, id: CharacterId) -> Result {
    table.tx.note_played(table.caller.channel, table.caller.user, id)?;
    Ok(table.tx.choose_character(id)?)
}

/// The caller can take on this sheet only if they have none of its name, and room for one more.
pub fn require_room_to_own(table: &mut OpenTable<'_>, sheet: &Sheet) -> Result {
    if let Some(name) = namesake_of(table, sheet)? {
        return Err(Denial::Duplicate(name).into());
    }
    if own_characters(table)?.len() >= MOST_CHARACTERS {
        return Err(Denial::TooManyCharacters(MOST_CHARACTERS).into());
    }
    Ok(())
}

/// Another of the owner's characters that already has this sheet's name.
pub fn namesake_of(table: &mut OpenTable<'_>, sheet: &Sheet) -> Result<Option<Typed>> {
    for other in table.tx.characters_of(table.caller.server, sheet.owner)? {
        if Identity::Saved(other.id) != sheet.id
            && same_name(other.name.as_str(), sheet.name.as_str())
        {
            return Ok(Some(other.name));
        }
    }
    Ok(None)
}

/// A saved character's new name must tell them from their owner's others, and from their
/// companions.
pub fn require_a_free_name(table: &mut OpenTable<'_>, sheet: &Sheet) -> Result {
    let Some(id) = sheet.id.saved() else { return Ok(()) };
    if let Some(name) = namesake_of(table, sheet)? {
        return Err(Denial::Duplicate(name).into());
    }

    for ListedCampaign { campaign, .. } in table.tx.campaigns_on(table.caller.server)? {
        if campaign.player_of(id).is_none() {
            continue;
        }
        let party: Vec<CharacterId> = campaign.party.iter().map(|member| member.who).collect();
        for companion in table.tx.characters_among(table.caller.server, &party)? {
            if companion.id != id && look_alike(companion.name.as_str(), sheet.name.as_str()) {
                let name = companion.name;
                return Err(Denial::NameInTheParty { name, campaign: campaign.name }.into());
            }
        }
    }
    Ok(())
}
