//! `/gm reset user`: Manage Server clears what one member holds of the server's shared room.

use serde::{Deserialize, Serialize};

use super::games::{WHAT_REMOVAL_DOES, games_added_by, remove_version, uses_of};
use crate::report::messages::game_denial::GameDenial;
use crate::table::prelude::*;

/// What a button clears.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Holding {
    Game(GameVersion),
    GamesOf(UserId),
    PicturesOf(UserId),
}

/// Only asks. The buttons that it offers do the clearing.
pub fn show_holdings(table: &mut OpenTable<'_>, user: UserId) -> Result<Reply> {
    require_manage_server(table)?;
    let mut post = Post::default();
    let bytes = table.tx.picture_bytes_of(table.caller.server, user)?;
    if bytes > 0 {
        let kilobytes = bytes.unsigned_abs().div_ceil(1000);
        post.lines.push(format!(
            "{user} has {kilobytes} kB of pictures here. Their characters stay if those are deleted."
        ));
        let clear = Press::Clear(Holding::PicturesOf(user));
        post.buttons.push(Button::main("Delete their pictures", clear));
    }
    let games = games_added_by(table, user)?;
    for id in &games {
        let uses = uses_of(table, id)?.unwrap_or("nothing".to_owned());
        post.lines.push(format!("{user} added **{id}**, which is used by {uses}."));
    }
    if !games.is_empty() {
        post.lines.push(WHAT_REMOVAL_DOES.to_owned());
        post.buttons.push(Button::main("Remove their games", Press::Clear(Holding::GamesOf(user))));
    }
    if post.lines.is_empty() {
        post.lines.push(format!("{user} has no pictures and no games on this server."));
    }
    Ok(Reply::Private(post))
}

pub fn clear(table: &mut OpenTable<'_>, holding: Holding) -> Result<Reply> {
    require_manage_server(table)?;
    let server = table.caller.server;
    match holding {
        Holding::Game(version) => remove_version(table, version),
        Holding::GamesOf(user) => {
            for id in games_added_by(table, user)? {
                table.tx.remove_game(server, &id)?;
            }
            Ok(Reply::note(format!("{user} now has no games on this server.")))
        }
        Holding::PicturesOf(user) => {
            table.tx.delete_portraits_of(server, user)?;
            Ok(Reply::note(format!("{user} now has no pictures on this server.")))
        }
    }
}

fn require_manage_server(table: &OpenTable) -> Result {
    if table.caller.manages_server { Ok(()) } else { Err(GameDenial::NotTheirsToClear.into()) }
}
