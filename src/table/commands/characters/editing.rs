//! Changing a sheet: `/character edit`, and the commands for its weapons, abilities and rolls.
//!
//! An edit to someone who is playing in the conflict here is a move in that conflict, which the GM
//! may have to permit. Any other edit goes straight to the saved sheet.

use super::card::card_post;
use super::owned::{own_characters, require_a_free_name};
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::game::{
    Game, entries_of, entry_meant, give_entry, nearest_entry, remove_entry, set_ability, set_weapon,
};
use crate::rules::model::character::{ActorId, Avatar, Sheet, SheetEdit};
use crate::rules::model::spec::Term;
use crate::rules::model::state::{Conflict, Seat};
use crate::rules::play::Move;
use crate::rules::play::calls::saved_roll::save_roll;
use crate::store::ListedCharacter;
use crate::table::commands::acting_sheet::usual_sheet;
use crate::table::error::{Result, TableError};
use crate::table::input::candidates::FoundCharacter;
use crate::table::input::lookup::sheet_of;
use crate::table::open::access::SheetAccess;
use crate::table::open::saved_sheets::save_edits;
use crate::table::open::{OpenTable, Reply};
use crate::table::{ItemToEquip, SheetDetails};
use crate::text::{Name, Typed, pick, same_name};

/// A weapon, an ability or a saved roll, to be set on a sheet or removed from it.
pub struct ItemChange {
    pub name: Typed,
    pub item: ItemToEquip,
    pub is_a_removal: bool,
}

impl ItemChange {
    /// Then it may mean one of the game's entries.
    fn is_only_a_name(&self) -> bool {
        matches!(
            self.item,
            ItemToEquip::Weapon { stats: None } | ItemToEquip::Ability { text: None, speed: None }
        )
    }
}

struct EditableCharacter {
    known: FoundCharacter,
    name: Typed,
}

pub fn edit(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    new_name: Option<Typed>,
    particulars: SheetDetails,
) -> Result<Reply> {
    let old = editable_sheet(table, typed)?;
    let mut new = old.clone();
    if let Some(new_name) = &new_name {
        new.name = Name::new(new_name)?;
    }
    set_particulars(table, &mut new, particulars)?;
    replace_sheet(table, old, new)
}

/// Sets whichever of the statistics and the picture were given.
pub fn set_particulars(
    table: &mut OpenTable<'_>,
    sheet: &mut Sheet,
    particulars: SheetDetails,
) -> Result {
    let game = table.games.get(&sheet.system)?;
    if let Some(stats) = &particulars.stats {
        game.read_stats(stats, &mut sheet.stats)?;
    }

    match (particulars.avatar, particulars.portrait) {
        (Some(_), Some(_)) => return Err(Denial::TwoPictures.into()),
        (Some(link), None) => sheet.avatar = Avatar::parse(&link)?,
        (None, Some(jpeg)) => {
            let portrait = table.tx.add_portrait(table.caller.server, table.caller.user, &jpeg)?;
            sheet.avatar = Avatar::of_portrait(portrait);
        }
        (None, None) => {}
    }
    Ok(())
}

/// A GM may name a group of NPCs in place of one character.
pub fn equip(
    table: &mut OpenTable<'_>,
    character: Option<Typed>,
    change: &ItemChange,
) -> Result<Reply> {
    let group = match &character {
        Some(typed) => npc_group_named(table, typed),
        None => Vec::new(),
    };
    match sheet_to_equip(table, character) {
        Ok(old) => {
            let new = with_item_changed(table, &old, change)?;
            replace_sheet(table, old, new)
        }
        Err(TableError::Miss(_)) if !group.is_empty() => equip_npcs(table, &group, change),
        Err(error) => Err(error),
    }
}

/// The members of a group, if the caller is the GM and plays them all.
fn npc_group_named(table: &OpenTable, typed: &Typed) -> Vec<ActorId> {
    let Ok(Conflict { cast, .. }) = table.conflict() else { return Vec::new() };
    let group = cast.find_characters(typed).unwrap_or_default();
    let plays_them_all = table.is_gm() && group.iter().all(|&id| cast[id].seat() == Seat::Gm);
    if plays_them_all { group } else { Vec::new() }
}

fn equip_npcs(table: &mut OpenTable<'_>, npcs: &[ActorId], change: &ItemChange) -> Result<Reply> {
    let by_gm = table.is_gm();
    let mut edits = Vec::new();
    for &id in npcs {
        let old = table.conflict()?.cast[id].true_sheet();
        let new = with_item_changed(table, &old, change)?;
        edits.push((id, Move::Edit { actor: id, sheet: Box::new(new), needs_no_ruling: by_gm }));
    }
    table.play(Move::Each { moves: edits, by_gm })
}

fn with_item_changed(table: &OpenTable, old: &Sheet, change: &ItemChange) -> Result<Sheet> {
    let game = table.games.get(&old.system)?;
    let mut sheet = old.clone();
    if change.is_a_removal {
        remove_item(game, &mut sheet, change)?;
        return Ok(sheet);
    }
    if change.is_only_a_name() {
        if let Some(entry) = entry_meant(game, &change.name) {
            // Whatever the sheet has of its own by that name would hide the entry's.
            let is_kept = |name: &Term| !same_name(name.as_str(), entry.as_str());
            sheet.weapons.retain(|name, _| is_kept(name));
            sheet.abilities.retain(|name, _| is_kept(name));
            give_entry(game, &mut sheet, &change.name)?;
            return Ok(sheet);
        }
        if matches!(change.item, ItemToEquip::Ability { .. })
            && let Some(nearest) = nearest_entry(game, &change.name)
        {
            return Err(Denial::NoSuchEntry { typed: change.name.clone(), nearest }.into());
        }
    }

    let name = Name::new(&change.name)?;
    match change.item.clone() {
        ItemToEquip::Weapon { stats } => set_weapon(game, &mut sheet, &name, stats.as_ref())?,
        ItemToEquip::Ability { text, speed } => {
            set_ability(game, &mut sheet, &name, text.as_ref(), speed)?
        }
        ItemToEquip::Roll { dice } => save_roll(&mut sheet, &name, dice, table.table_games())?,
    }
    Ok(sheet)
}

/// A weapon or an ability may be the sheet's own, or one of the game's entries.
fn remove_item(game: &dyn Game, sheet: &mut Sheet, change: &ItemChange) -> Result {
    let (noun, own): (_, Vec<Term>) = match change.item {
        ItemToEquip::Weapon { .. } => ("weapon of theirs", sheet.weapons.keys().cloned().collect()),
        ItemToEquip::Ability { .. } => {
            ("ability of theirs", sheet.abilities.keys().cloned().collect())
        }
        ItemToEquip::Roll { .. } => return Ok(sheet.remove_roll(&change.name)?),
    };
    let mut entries = entries_of(game, sheet);
    entries.retain(|entry| !own.iter().any(|name| same_name(name.as_str(), entry.as_str())));

    let name = pick(noun, &change.name, own.iter().chain(&entries), |name| name.as_str())?;
    if entries.contains(name) {
        remove_entry(game, sheet, name)?;
    } else if matches!(change.item, ItemToEquip::Weapon { .. }) {
        sheet.weapons.remove(name);
    } else {
        sheet.abilities.remove(name);
    }
    Ok(())
}

/// The character that `as` names, or else the caller's usual one, as they are saved.
pub fn sheet_to_equip(table: &mut OpenTable<'_>, character: Option<Typed>) -> Result<Sheet> {
    if let Some(typed) = character {
        return editable_sheet(table, &typed);
    }
    let usual = usual_sheet(table)?.ok_or(Denial::NoCharacter)?;
    let Some(id) = usual.id.saved() else { return Ok(usual) };
    match table.tx.character(id)? {
        Some(saved) if saved.owner == table.caller.user => Ok(saved),
        _ => Err(Denial::NoCharacter.into()),
    }
}

/// One of the caller's own or, for the GM, an NPC who is unseen or was made on the spot.
fn editable_sheet(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Sheet> {
    let editable = editable_characters(table)?;
    if table.is_gm()
        && let Ok(Conflict { cast, .. }) = table.conflict()
        && let Ok(id) = cast.find(typed)
        && cast[id].true_identity.is_some()
    {
        return Ok(cast[id].true_sheet());
    }

    match pick("character", typed, editable, |character| character.name.as_str())?.known {
        FoundCharacter::Here(id) => Ok(table.conflict()?.cast[id].true_sheet()),
        saved => sheet_of(table, saved),
    }
}

/// Someone who was made on the spot takes the place of a saved character with the same name.
fn editable_characters(table: &mut OpenTable<'_>) -> Result<Vec<EditableCharacter>> {
    let mut made_here = Vec::new();
    for (id, actor) in table.present() {
        if actor.sheet.id.saved().is_none() && table.answers_for_seat(actor.seat()) {
            let name = actor.true_name().as_str().into();
            made_here.push(EditableCharacter { known: FoundCharacter::Here(id), name });
        }
    }

    let mut saved = Vec::new();
    for ListedCharacter { id, name, .. } in own_characters(table)? {
        if !made_here.iter().any(|other| same_name(other.name.as_str(), name.as_str())) {
            saved.push(EditableCharacter { known: FoundCharacter::Saved(id), name });
        }
    }
    Ok(made_here.into_iter().chain(saved).collect())
}

fn replace_sheet(table: &mut OpenTable<'_>, old: Sheet, new: Sheet) -> Result<Reply> {
    if new.name != old.name {
        require_a_free_name(table, &new)?;
    }

    if let Ok(conflict) = table.conflict()
        && table.may(SheetAccess::Change, &old)
        && let Some(id) = conflict.present_seat_of(&old)
    {
        let in_play = conflict.cast[id].true_sheet();
        if in_play != new.clone().with_harm_and_effects_of(&in_play) {
            return edit_in_the_conflict(table, id, &in_play, new);
        }
    }
    if old == new {
        return Err(Denial::NoEdit.into());
    }
    edit_the_saved_sheet(table, old, new)
}

fn edit_in_the_conflict(
    table: &mut OpenTable<'_>,
    id: ActorId,
    in_play: &Sheet,
    new: Sheet,
) -> Result<Reply> {
    let needs_no_ruling = table.is_gm() || in_play.plays_like(&new);
    // The table is not told what changed on an NPC's sheet, so its GM is.
    let aside = if new.npc { Some(card_post(table, &new, None)) } else { None };
    table.play(Move::Edit { actor: id, sheet: Box::new(new), needs_no_ruling })?;
    Ok(Reply::Public { aside })
}

fn edit_the_saved_sheet(table: &mut OpenTable<'_>, old: Sheet, new: Sheet) -> Result<Reply> {
    save_edits(table, &[SheetEdit { from: old, to: new.clone() }])?;
    let has_a_copy_here = table
        .conflict()
        .is_ok_and(|conflict| conflict.is_underway() && conflict.present_seat_of(&new).is_some());
    let note = if has_a_copy_here { ReplyText::EditSavedButNotHere } else { ReplyText::EditSaved };
    Ok(Reply::Private(card_post(table, &new, Some(note))))
}
