//! `/character import` and `/character export`

use crate::files::{self, Format, Import, MOST_BYTES, MOST_CHARACTERS, Row};
use crate::store::{Healing, ImportKey};
use crate::table::prelude::*;
use crate::text::{listed, plural};

/// A longer preview goes into a file.
const PREVIEW_SIZE: usize = 3500;

fn import_key(table: &OpenTable, ticket: Ticket) -> ImportKey {
    let Caller { server, user: owner, channel, .. } = *table.caller;
    ImportKey { server, owner, channel, ticket }
}

fn own_sheets(table: &mut OpenTable<'_>) -> Result<Vec<Sheet>> {
    Ok(table.tx.sheets_of(table.caller.server, table.caller.user)?)
}

pub fn plan_import(
    table: &mut OpenTable<'_>,
    rows: Vec<Row>,
    system: Option<Typed>,
) -> Result<Reply> {
    let system = table.game(system.as_ref())?;
    let (saved, user, games) = (own_sheets(table)?, table.caller.user, table.games.clone());
    let portraits = table.tx.portrait_ids_of(table.caller.server, user)?;
    Ok(Reply::later(move || {
        let mut plan = files::plan(&games, &rows, &saved, user, &system)?;
        drop_others_portraits(&mut plan, &portraits);
        preview(&games, plan, &saved)
    }))
}

/// A file names a portrait by its number, which must not fetch one of anyone else's.
fn drop_others_portraits(plan: &mut files::Plan, own: &[PortraitId]) {
    for Import { old, new } in &mut plan.imports {
        let had = old.as_ref().and_then(|old| old.avatar.clone());
        let portrait = new.avatar.as_ref().and_then(Avatar::portrait);
        if new.avatar != had && portrait.is_some_and(|id| !own.contains(&id)) {
            new.avatar = had;
            plan.skipped
                .push(format!("{}'s portrait (none of yours on this server)", new.name).into());
        }
    }
}

pub fn propose_import(
    table: &mut OpenTable<'_>,
    imports: &[Import],
    preview: Post,
) -> Result<Reply> {
    let ticket = table.record.counters.ticket();
    table.tx.keep_import(import_key(table, ticket), &imports)?;
    let buttons = vec![Button::main("Import", Press::Import(ticket))];
    Ok(Reply::Private(Post { buttons, ..preview }))
}

pub fn import_roster(table: &mut OpenTable<'_>, ticket: Ticket) -> Result<Reply> {
    let imports: Vec<Import> =
        table.tx.take_import(import_key(table, ticket))?.ok_or(Denial::StaleImport)?;
    let saved = own_sheets(table)?;
    let names: Vec<String> = saved.iter().map(|sheet| fold(sheet.name.as_str())).collect();
    let new = check_room(&imports, &saved)?;
    let mut needs_one =
        table.tx.active_character(table.caller.server, table.caller.user)?.is_none();
    let mut said = format!("Imported: {new} created, {} changed.", imports.len() - new);
    for Import { old, new } in imports {
        let name = fold(new.name.as_str());
        if names.iter().position(|other| *other == name).map(|at| &saved[at]) != old.as_ref() {
            return Err(Denial::StaleImport.into());
        }
        if let Some(from) = old
            && let Some(id) = new.id.saved()
            && (Edit { from, to: new.clone() }).heals()
        {
            table.tx.note_healing(id, Healing { channel: table.caller.channel, conflict: None })?;
        }
        let id = match new.id.saved() {
            Some(id) => table.tx.save_character(id, &new).map(|()| id)?,
            None => table.tx.add_character(table.caller.server, &new)?,
        };
        if !new.npc && std::mem::take(&mut needs_one) {
            table.tx.choose_character(id)?;
            said += &format!(" **{}** is now your active character.", new.name);
        }
    }
    Ok(Reply::note(said + " A conflict that has begun keeps the sheets that it has."))
}

pub fn export_roster(table: &mut OpenTable<'_>, format: Format) -> Result<Reply> {
    let games = table.games.clone();
    let mut sheets = own_sheets(table)?;
    let gameless = Vec::from_iter(sheets.extract_if(.., |sheet| games.get(&sheet.system).is_err()));
    if let Some(sheet) = gameless.first().filter(|_| sheets.is_empty()) {
        return Err(Refusal::NoSuchGame(sheet.system.clone()).into());
    }
    Ok(Reply::later(move || {
        let mut post = file(&games, format, &sheets)?;
        if !gameless.is_empty() {
            let names = listed(gameless.iter().map(|sheet| &sheet.name));
            post.lines.push(format!("Left out, since their game has been removed: {names}."));
        }
        Ok(Reply::Private(post))
    }))
}

fn preview(
    games: &Games,
    files::Plan { imports: planned, skipped }: files::Plan,
    saved: &[Sheet],
) -> Result<Reply> {
    let skipped = (!skipped.is_empty())
        .then(|| format!("\nSkipped, as no part of a sheet: {}.", listed(skipped)));
    let in_file = planned.len();
    let (mut lines, imports): (Vec<String>, Vec<Import>) =
        planned.into_iter().filter_map(|it| Some((it.preview(games)?, it))).unzip();
    let new = check_room(&imports, saved)?;
    if imports.is_empty() {
        return Ok(Reply::note(format!(
            "Your sheets already say all that this file does.{}",
            skipped.unwrap_or_default()
        )));
    }
    lines.extend(skipped);
    let attachment = (lines.iter().map(String::len).sum::<usize>() > PREVIEW_SIZE).then(|| {
        let all = std::mem::replace(&mut lines, vec!["The file lists every change.".to_owned()]);
        Attachment::File { name: "preview.md".to_owned(), bytes: all.join("\n\n").into_bytes() }
    });
    lines.push(format!("\n{new} to create, {} to change, {} unchanged. Nothing is saved until you press **Import**.", imports.len() - new, in_file - imports.len()));
    let post = Box::new(Post { attachment, ..Post::titled("Import: a preview", lines) });
    Ok(Reply::Then(Box::new(Request::Character(CharacterRequest::Propose(imports, post)))))
}

fn file(games: &Games, format: Format, sheets: &[Sheet]) -> Result<Post> {
    let bytes = files::write(games, format, sheets)?;
    let count = plural(sheets.len() as u32, "character");
    let said = match bytes.len() {
        _ if sheets.is_empty() => return Err(Denial::NothingToExport.into()),
        size if size > Attachment::MOST_BYTES => return Err(Limit::LargeFile.into()),
        size if size > MOST_BYTES as usize => {
            format!("{count}. It is over 1 MB, so split it before you import it.")
        }
        _ => format!("{count}. `/character import` reads this back."),
    };
    let attachment = Some(Attachment::File { name: format!("characters.{format}"), bytes });
    Ok(Post { attachment, ..Post::plain(said) })
}

/// Returns how many are new.
fn check_room(imports: &[Import], saved: &[Sheet]) -> Result<usize> {
    let new = imports.iter().filter(|import| import.old.is_none()).count();
    if saved.len() + new > MOST_CHARACTERS {
        Err(Denial::TooManyCharacters(MOST_CHARACTERS).into())
    } else {
        Ok(new)
    }
}
