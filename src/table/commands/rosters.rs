//! `/character import` and `/character export`: all of a user's sheets, as a file.
//!
//! An import takes three steps. It is planned as long work, away from the writer; the plan is
//! stored, and shown with a button; and the button carries it out, unless a sheet has changed
//! since.

use std::collections::BTreeMap;

use crate::files;
use crate::files::{Format, Import, MOST_BYTES, MOST_CHARACTERS, RosterRow};
use crate::ids::{CharacterId, PortraitId, Ticket};
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::limit::Limit;
use crate::report::messages::reply::ReplyText;
use crate::rules::game::Games;
use crate::rules::model::character::{Avatar, Sheet, SheetEdit};
use crate::rules::model::fact::{Refusal, Remark};
use crate::store::{Healing, ImportKey};
use crate::table::error::Result;
use crate::table::input::caller::Caller;
use crate::table::input::press::Press;
use crate::table::input::request::{CharacterRequest, Request};
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::Button;
use crate::table::output::post::{Attachment, Post};
use crate::text::{Typed, fold, listed};

/// A longer preview goes into a file.
const MOST_PREVIEW_BYTES: usize = 3500;

pub fn plan_import(
    table: &mut OpenTable<'_>,
    rows: Vec<RosterRow>,
    system: Option<Typed>,
) -> Result<Reply> {
    let Caller { server, user, .. } = *table.caller;
    let game = table.game(system.as_ref())?;
    let games = table.games.clone();
    let saved = own_sheets(table)?;
    let own_portraits = table.tx.portrait_ids_of(server, user)?;

    Ok(Reply::later(move || {
        let mut plan = files::plan_import(&games, &rows, &saved, user, &game)?;
        drop_others_portraits(&mut plan, &own_portraits);
        preview(&games, plan, &saved)
    }))
}

fn own_sheets(table: &mut OpenTable<'_>) -> Result<Vec<Sheet>> {
    Ok(table.tx.sheets_of(table.caller.server, table.caller.user)?)
}

/// A file names a portrait by its number, which must not fetch one of anyone else's.
fn drop_others_portraits(plan: &mut files::ImportPlan, own_portraits: &[PortraitId]) {
    for Import { old, new } in &mut plan.imports {
        let old_avatar = old.as_ref().and_then(|old| old.avatar.clone());
        let portrait = new.avatar.as_ref().and_then(Avatar::portrait);
        if new.avatar != old_avatar && portrait.is_some_and(|id| !own_portraits.contains(&id)) {
            new.avatar = old_avatar;
            plan.skipped.push(markdown(ReplyText::AnothersPortrait(new.name.clone())).into());
        }
    }
}

/// Says what the plan would change, and asks the writer to store it.
fn preview(games: &Games, plan: files::ImportPlan, saved: &[Sheet]) -> Result<Reply> {
    let mut lines = Vec::new();
    let mut imports = Vec::new();
    let mut unchanged = 0;
    for import in plan.imports {
        if let Some(line) = import.preview(games) {
            lines.push(line);
            imports.push(import);
        } else {
            unchanged += 1;
        }
    }
    require_room_for(&imports, saved)?;

    let mut skipped = None;
    if !plan.skipped.is_empty() {
        skipped = Some(ReplyText::ImportSkips(Markdown(listed(plan.skipped))));
    }
    if imports.is_empty() {
        return Ok(Reply::note(markdown(ReplyText::NothingToImport(skipped.map(Remark::from)))));
    }
    lines.extend(skipped.map(markdown));

    let mut post = Post::titled(markdown(ReplyText::ImportPreviewTitle), lines);
    if post.lines.iter().map(String::len).sum::<usize>() > MOST_PREVIEW_BYTES {
        let bytes = post.lines.join("\n\n").into_bytes();
        post.attachment = Some(Attachment::File { name: "preview.md".to_owned(), bytes });
        post.lines = vec![markdown(ReplyText::PreviewInTheFile)];
    }
    let created = count_new(&imports);
    let changed = imports.len() - created;
    post.lines.push(markdown(ReplyText::ImportTotals { created, changed, unchanged }));

    let proposal = CharacterRequest::Propose { imports, preview: Box::new(post) };
    Ok(Reply::Then(Box::new(Request::Character(proposal))))
}

fn count_new(imports: &[Import]) -> usize {
    imports.iter().filter(|import| import.old.is_none()).count()
}

fn require_room_for(imports: &[Import], saved: &[Sheet]) -> Result {
    if saved.len() + count_new(imports) > MOST_CHARACTERS {
        return Err(Denial::TooManyCharacters(MOST_CHARACTERS).into());
    }
    Ok(())
}

/// Stores a plan, and shows its preview with the button that carries it out.
pub fn propose_import(
    table: &mut OpenTable<'_>,
    imports: &[Import],
    preview: Post,
) -> Result<Reply> {
    let ticket = table.record.counters.issue_ticket();
    table.tx.keep_import(import_key(table.caller, ticket), &imports)?;
    let buttons = vec![Button::main(ReplyText::ImportButton.plain(), Press::Import(ticket))];
    Ok(Reply::Private(Post { buttons, ..preview }))
}

fn import_key(caller: &Caller, ticket: Ticket) -> ImportKey {
    ImportKey { server: caller.server, owner: caller.user, channel: caller.channel, ticket }
}

/// For someone with no active character, the first player character in the file becomes it.
pub fn import_roster(table: &mut OpenTable<'_>, ticket: Ticket) -> Result<Reply> {
    let imports: Vec<Import> =
        table.tx.take_import(import_key(table.caller, ticket))?.ok_or(Denial::StaleImport)?;
    let saved = own_sheets(table)?;
    require_room_for(&imports, &saved)?;
    require_nothing_changed_since(&imports, &saved)?;

    let had_an_active =
        table.tx.active_character(table.caller.server, table.caller.user)?.is_some();
    let mut made_active = None;
    for import in &imports {
        let id = save_import(table, import)?;
        if !import.new.npc && !had_an_active && made_active.is_none() {
            table.tx.choose_character(id)?;
            made_active = Some(import.new.name.clone());
        }
    }

    let created = count_new(&imports);
    let changed = imports.len() - created;
    Ok(Reply::note(markdown(ReplyText::Imported { created, changed, made_active })))
}

/// Each name must still mean the sheet that the preview compared it with, or still mean none.
fn require_nothing_changed_since(imports: &[Import], saved: &[Sheet]) -> Result {
    let mut saved_by_name = BTreeMap::new();
    for sheet in saved {
        saved_by_name.entry(fold(sheet.name.as_str())).or_insert(sheet);
    }
    for Import { old, new } in imports {
        if saved_by_name.get(&fold(new.name.as_str())).copied() != old.as_ref() {
            return Err(Denial::StaleImport.into());
        }
    }
    Ok(())
}

fn save_import(table: &mut OpenTable<'_>, Import { old, new }: &Import) -> Result<CharacterId> {
    let Some(id) = new.id.saved() else {
        return Ok(table.tx.add_character(table.caller.server, new)?);
    };
    if let Some(old) = old
        && (SheetEdit { from: old.clone(), to: new.clone() }).heals()
    {
        table.tx.note_healing(id, Healing { channel: table.caller.channel, conflict: None })?;
    }
    table.tx.save_character(id, new)?;
    Ok(id)
}

/// A sheet whose game has been removed cannot be written, and is left out.
pub fn export_roster(table: &mut OpenTable<'_>, format: Format) -> Result<Reply> {
    let games = table.games.clone();
    let (sheets, gameless): (Vec<Sheet>, Vec<Sheet>) =
        own_sheets(table)?.into_iter().partition(|sheet| games.get(&sheet.system).is_ok());
    if sheets.is_empty()
        && let Some(sheet) = gameless.first()
    {
        return Err(Refusal::NoSuchGame(sheet.system.clone()).into());
    }

    Ok(Reply::later(move || {
        let mut post = roster_file(&games, format, &sheets)?;
        if !gameless.is_empty() {
            let names = gameless.into_iter().map(|sheet| sheet.name).collect();
            post.lines.push(markdown(ReplyText::LeftOutOfTheRoster(names)));
        }
        Ok(Reply::Private(post))
    }))
}

fn roster_file(games: &Games, format: Format, sheets: &[Sheet]) -> Result<Post> {
    let bytes = files::write(games, format, sheets)?;
    if sheets.is_empty() {
        return Err(Denial::NothingToExport.into());
    }
    if bytes.len() > Attachment::MOST_BYTES {
        return Err(Limit::LargeFile.into());
    }

    let note = if bytes.len() > MOST_BYTES as usize {
        ReplyText::RosterTooLargeToImport(sheets.len())
    } else {
        ReplyText::RosterExported(sheets.len())
    };
    let attachment = Some(Attachment::File { name: format!("characters.{format}"), bytes });
    Ok(Post { attachment, ..Post::plain(markdown(note)) })
}
