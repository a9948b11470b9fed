//! `/character`

use super::acting_sheet::{as_played_here, usual_sheet};
use super::party::offer_character;
use super::rosters::{export_roster, plan_import, propose_import};
use crate::files::MOST_CHARACTERS;
use crate::report::panel;
use crate::rules::game::{set_ability, set_weapon, sheet_card};
use crate::rules::play::calls::free_roll::save_roll;
use crate::table::input::finding::{Known, Nearness, candidates_in_private, owned_by, sheet_of};
use crate::table::open::access::Touch;
use crate::table::open::saved_sheets::save_edits;
use crate::table::prelude::*;
use crate::text::look_alike;

pub fn character_command(table: &mut OpenTable<'_>, it: CharacterRequest) -> Result<Reply> {
    match it {
        CharacterRequest::Create { name, system, npc, with } => {
            let system = table.game(system.as_ref())?;
            let mut sheet = Sheet::new(table.caller.user, Name::new(&name)?, system, npc);
            revise(table, &mut sheet, with)?;
            let note = if npc {
                "Saved. `/conflict add` brings them into a conflict."
            } else {
                "Saved, and now your active character."
            };
            let sheet = save_new_character(table, sheet)?;
            Ok(show_card(table, &sheet, note))
        }
        CharacterRequest::Edit { name, rename, with } => {
            let old = editable(table, &name)?;
            let name = rename.as_ref().map_or(Ok(old.name.clone()), Name::new)?;
            let mut new = Sheet { name, ..old.clone() };
            revise(table, &mut new, with)?;
            edit_character(table, old, new)
        }
        CharacterRequest::Equip { character, name, item, remove } => {
            let group =
                character.as_ref().map(|typed| npcs_called(table, typed)).unwrap_or_default();
            match sheet_to_equip(table, character) {
                Err(TableError::Miss(_)) if !group.is_empty() => {
                    let mut edits = Vec::new();
                    for id in group {
                        let old = table.conflict()?.cast[id].true_sheet();
                        let new = equipped(table, &old, &name, item.clone(), remove)?;
                        edits.push((id, Move::Edit(id, Box::new(new), true)));
                    }
                    table.play(Move::Each(edits, true))
                }
                old => {
                    let old = old?;
                    let new = equipped(table, &old, &name, item, remove)?;
                    edit_character(table, old, new)
                }
            }
        }
        CharacterRequest::Show { name, owner } => show_sheet(table, name, owner),
        CharacterRequest::List => list_characters(table),
        CharacterRequest::Import { rows, system } => plan_import(table, rows, system),
        CharacterRequest::Propose(imports, preview) => propose_import(table, &imports, *preview),
        CharacterRequest::Export { format } => export_roster(table, format),
        CharacterRequest::Use { name } => {
            let Listed { id, name, .. } = own_listing(table, &name)?;
            choose(table, id)?;
            Ok(Reply::note(format!("**{name}** is now your active character.")))
        }
        CharacterRequest::Give { name, to, is_bot } => offer_character(table, &name, to, is_bot),
        CharacterRequest::Delete { name } => delete_character(table, &name),
    }
}

fn equipped(
    table: &OpenTable,
    old: &Sheet,
    name: &Typed,
    item: Item,
    remove: bool,
) -> Result<Sheet> {
    let (mut new, game) = (old.clone(), table.games.get(&old.system)?);
    match item {
        Item::Weapon { .. } if remove => new.remove_weapon(name)?,
        Item::Ability { .. } if remove => new.remove_ability(name)?,
        Item::Roll { .. } if remove => new.remove_roll(name)?,
        Item::Roll { dice } => save_roll(&mut new, &Name::new(name)?, dice, table.house())?,
        Item::Weapon { stats } => set_weapon(game, &mut new, &Name::new(name)?, stats.as_ref())?,
        Item::Ability { text, speed } => {
            set_ability(game, &mut new, &Name::new(name)?, text.as_ref(), speed)?
        }
    }
    Ok(new)
}

/// The members of a group, if the caller is the GM and plays them all.
fn npcs_called(table: &OpenTable, typed: &Typed) -> Vec<ActorId> {
    let Ok(Conflict { cast, .. }) = table.conflict() else { return Vec::new() };
    let group = cast.find_characters(typed).unwrap_or_default();
    let are_theirs = table.is_gm() && group.iter().all(|&id| cast[id].seat() == Seat::Gm);
    if are_theirs { group } else { Vec::new() }
}

/// Here it also takes the place of whoever was last played.
fn choose(table: &mut OpenTable<'_>, id: CharacterId) -> Result {
    table.tx.note_played(table.caller.channel, table.caller.user, id)?;
    Ok(table.tx.choose_character(id)?)
}

pub fn own_characters(table: &mut OpenTable<'_>) -> Result<Vec<Listed>> {
    Ok(table.tx.characters_of(table.caller.server, table.caller.user)?)
}

fn own_listing(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Listed> {
    Ok(pick("character of yours", typed, own_characters(table)?, |l| l.name.as_str())?)
}

pub fn own_character(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Sheet> {
    let listed = own_listing(table, typed)?;
    table.tx.character(listed.id)?.ok_or(Denial::NoCharacter.into())
}

/// One of the caller's own or, for the GM, an NPC that was made on the spot.
fn editable(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Sheet> {
    let cast = table.present();
    let made_here =
        cast.filter(|(_, actor)| actor.sheet.id.saved().is_none() && table.sits(actor.seat()));
    let mut all: Vec<(Known, Typed)> =
        made_here.map(|(id, actor)| (Known::Here(id), actor.true_name().as_str().into())).collect();
    let mut own = own_characters(table)?;
    own.retain(|listed| !all.iter().any(|(_, name)| same(name.as_str(), listed.name.as_str())));
    all.extend(own.into_iter().map(|listed| (Known::Saved(listed.id), listed.name)));
    let unseen = table.conflict().ok().and_then(|it| {
        it.cast.find(typed).ok().filter(|&id| it.cast[id].unseen.is_some() && table.is_gm())
    });
    match unseen.map_or_else(
        || pick("character", typed, all, |(_, name)| name.as_str()).map(|it| it.0),
        |id| Ok(Known::Here(id)),
    )? {
        Known::Here(id) => Ok(table.conflict()?.cast[id].true_sheet()),
        saved => sheet_of(table, saved),
    }
}

/// The character that `as` names, or else the caller's usual one.
pub fn sheet_to_equip(table: &mut OpenTable<'_>, character: Option<Typed>) -> Result<Sheet> {
    if let Some(typed) = character {
        return editable(table, &typed);
    }
    let usual = usual_sheet(table)?.ok_or(Denial::NoCharacter)?;
    let Some(id) = usual.id.saved() else { return Ok(usual) };
    let saved = table.tx.character(id)?;
    saved.filter(|saved| saved.owner == table.caller.user).ok_or(Denial::NoCharacter.into())
}

/// Another of the owner's characters that already has this sheet's name.
pub fn namesake_of(table: &mut OpenTable<'_>, sheet: &Sheet) -> Result<Option<Typed>> {
    let own = table.tx.characters_of(table.caller.server, sheet.owner)?.into_iter();
    let mut others =
        own.filter(|other| Identity::Saved(other.id) != sheet.id).map(|other| other.name);
    Ok(others.find(|name| same(name.as_str(), sheet.name.as_str())))
}

/// A saved character's new name must tell them from their owner's others, and from their companions.
pub fn require_a_free_name(table: &mut OpenTable<'_>, sheet: &Sheet) -> Result {
    let Some(id) = sheet.id.saved() else { return Ok(()) };
    if let Some(name) = namesake_of(table, sheet)? {
        return Err(Denial::Duplicate(name).into());
    }
    for (campaign, _) in table.tx.campaigns_on(table.caller.server)? {
        if campaign.player_of(id).is_none() {
            continue;
        }
        let party = Vec::from_iter(campaign.party.iter().map(|member| member.who));
        for companion in table.tx.characters_among(table.caller.server, &party)? {
            if companion.id != id && look_alike(companion.name.as_str(), sheet.name.as_str()) {
                return Err(Denial::NameInTheParty {
                    name: companion.name,
                    campaign: campaign.name,
                }
                .into());
            }
        }
    }
    Ok(())
}

/// Saves a new character. A player's becomes their active one.
pub fn save_new_character(table: &mut OpenTable<'_>, sheet: Sheet) -> Result<Sheet> {
    if let Some(name) = namesake_of(table, &sheet)? {
        return Err(Denial::Duplicate(name).into());
    }
    if own_characters(table)?.len() >= MOST_CHARACTERS {
        return Err(Denial::TooManyCharacters(MOST_CHARACTERS).into());
    }
    let id = table.tx.add_character(table.caller.server, &sheet)?;
    if !sheet.npc {
        choose(table, id)?;
    }
    Ok(Sheet { id: Identity::Saved(id), ..sheet })
}

fn edit_character(table: &mut OpenTable<'_>, old: Sheet, new: Sheet) -> Result<Reply> {
    if new.name != old.name {
        require_a_free_name(table, &new)?;
    }
    let conflict = table.conflict().ok().filter(|_| table.may(Touch::Change, &old));
    let here = conflict.and_then(|c| c.playing(&old).map(|id| (id, c.cast[id].true_sheet())));
    match here {
        Some((id, played)) if played != new.clone().faring_as(&played) => {
            // The table is not told what changed on an NPC's sheet, so its GM is.
            let (by_gm, card) =
                (table.is_gm() || played.plays_like(&new), card_post(table, &new, ""));
            let aside = Some(card).filter(|_| new.npc);
            table.play(Move::Edit(id, Box::new(new), by_gm))?;
            Ok(Reply::Public { aside })
        }
        _ if old == new => Err(Denial::NoEdit.into()),
        _ => {
            save_edits(table, &[Edit { from: old, to: new.clone() }])?;
            let note = match table
                .conflict()
                .is_ok_and(|it| it.is_underway() && it.playing(&new).is_some())
            {
                true => {
                    "Saved. The conflict here keeps the old sheet. Once you have joined it, send this again to ask the GM."
                }
                false => {
                    "Saved. Any conflict that they are already in elsewhere keeps the old sheet."
                }
            };
            Ok(show_card(table, &new, note))
        }
    }
}

fn delete_character(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Reply> {
    let sheet = own_character(table, typed)?;
    if table.conflict().is_ok_and(|conflict| conflict.playing(&sheet).is_some()) {
        return Err(Denial::InConflict(sheet.name).into());
    }
    if let Some(id) = sheet.id.saved() {
        for (campaign, is_over) in table.tx.campaigns_on(table.caller.server)? {
            if !is_over && campaign.player_of(id).is_some() {
                return Err(Denial::InTheParty { name: sheet.name, campaign: campaign.name }.into());
            }
        }
        table.tx.delete_character(id)?;
    }
    Ok(show_card(table, &sheet, "Deleted. This was the sheet."))
}

fn show_sheet(
    table: &mut OpenTable<'_>,
    name: Option<Typed>,
    owner: Option<UserId>,
) -> Result<Reply> {
    let sheet = match (name, owner) {
        (None, None) => usual_sheet(table)?.ok_or(Denial::NoCharacter)?,
        (None, Some(owner)) => {
            let active = table.tx.active_character(table.caller.server, owner)?;
            let active = active.filter(|sheet| !sheet.npc || owner == table.caller.user);
            as_played_here(table, active.ok_or(Denial::NoneOfTheirs(owner))?)
        }
        (Some(typed), Some(owner)) => {
            let saved = owned_by(table, owner, &typed)?;
            as_played_here(table, saved)
        }
        (Some(typed), None) => {
            let reach = Nearness::InTheConflict..=Nearness::Visitor;
            let known = match candidates_in_private(table, &typed, reach)?.one(&typed) {
                Err(TableError::Miss(miss)) if !miss.is_ambiguous() => {
                    return Err(Denial::NotHere(miss).into());
                }
                found => found?.known,
            };
            sheet_of(table, known)?
        }
    };
    Ok(show_card(table, &sheet, ""))
}

fn show_card(table: &OpenTable, sheet: &Sheet, note: &str) -> Reply {
    Reply::Private(card_post(table, sheet, note))
}

fn card_post(table: &OpenTable, sheet: &Sheet, note: &str) -> Post {
    let role = if sheet.npc { "NPC of" } else { "character of" };
    let game = table.games.get(&sheet.system).into_iter();
    let panels = game.flat_map(|it| sheet_card(it, sheet, table.audience_for(sheet))).map(panel);
    let line = format!("{} {role} {}. {note}", sheet.system, sheet.owner);
    let post = Post::titled(sheet.name.to_string(), vec![line]);
    Post { panels: panels.collect(), avatar: sheet.avatar.clone(), ..post }
}

fn list_characters(table: &mut OpenTable<'_>) -> Result<Reply> {
    let active = table.tx.active_character(table.caller.server, table.caller.user)?;
    let line = |listed: Listed| {
        let is_active = active.as_ref().is_some_and(|sheet| sheet.id == Identity::Saved(listed.id));
        let marks = [(listed.npc, " · NPC"), (is_active, " · **active**")];
        let marks: String =
            marks.into_iter().filter_map(|(has, mark)| has.then_some(mark)).collect();
        format!("{}{marks}", listed.name)
    };
    let mut lines: Vec<String> = own_characters(table)?.into_iter().map(line).collect();
    if lines.is_empty() {
        lines.push("None yet. `/character create` makes one.".to_owned());
    }
    Ok(Reply::Private(Post::titled("Your characters", lines)))
}

fn revise(table: &mut OpenTable<'_>, sheet: &mut Sheet, with: Particulars) -> Result {
    let game = table.games.get(&sheet.system)?;
    with.stats.iter().try_for_each(|it| game.read_stats(it, &mut sheet.stats))?;
    let Caller { server, user, .. } = *table.caller;
    match (with.avatar, with.portrait) {
        (Some(_), Some(_)) => return Err(Denial::TwoPictures.into()),
        (Some(link), None) => sheet.avatar = Avatar::parse(&link)?,
        (None, Some(jpeg)) => {
            sheet.avatar = Avatar::of_portrait(table.tx.add_portrait(server, user, &jpeg)?)
        }
        (None, None) => {}
    }
    Ok(())
}
