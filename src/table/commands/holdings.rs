//! `/gm reset user`: Manage Server clears what one member holds of the server's shared room.

use serde::{Deserialize, Serialize};

use super::games::{describe_uses, games_added_by, remove_version};
use crate::ids::{GameVersion, UserId};
use crate::report::markdown;
use crate::report::messages::game_denial::GameDenial;
use crate::report::messages::reply::ReplyText;
use crate::table::error::Result;
use crate::table::input::press::Press;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::Button;
use crate::table::output::post::Post;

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
    add_pictures(table, user, &mut post)?;
    add_games(table, user, &mut post)?;
    if post.lines.is_empty() {
        post.lines.push(markdown(ReplyText::HoldsNothing(user)));
    }
    Ok(Reply::Private(post))
}

fn add_pictures(table: &mut OpenTable<'_>, user: UserId, post: &mut Post) -> Result {
    let bytes = table.tx.picture_bytes_of(table.caller.server, user)?;
    if bytes > 0 {
        let kilobytes = bytes.unsigned_abs().div_ceil(1000).cast_signed();
        post.lines.push(markdown(ReplyText::HoldsPictures { user, kilobytes }));
        let press = Press::Clear(Holding::PicturesOf(user));
        post.buttons.push(Button::main(ReplyText::DeletePicturesButton.plain(), press));
    }
    Ok(())
}

fn add_games(table: &mut OpenTable<'_>, user: UserId, post: &mut Post) -> Result {
    let games = games_added_by(table, user)?;
    if games.is_empty() {
        return Ok(());
    }

    for game in games {
        post.lines.push(markdown(match describe_uses(table, &game)? {
            Some(uses) => ReplyText::HoldsAGame { user, game, uses },
            None => ReplyText::HoldsAnUnusedGame { user, game },
        }));
    }
    post.lines.push(markdown(ReplyText::WhatRemovingAGameDoes));
    let press = Press::Clear(Holding::GamesOf(user));
    post.buttons.push(Button::main(ReplyText::RemoveGamesButton.plain(), press));
    Ok(())
}

pub fn clear(table: &mut OpenTable<'_>, holding: Holding) -> Result<Reply> {
    require_manage_server(table)?;
    let server = table.caller.server;
    match holding {
        Holding::Game(version) => remove_version(table, version),
        Holding::GamesOf(user) => {
            for game in games_added_by(table, user)? {
                table.tx.remove_game(server, &game)?;
            }
            Ok(Reply::note(markdown(ReplyText::GamesCleared(user))))
        }
        Holding::PicturesOf(user) => {
            table.tx.delete_portraits_of(server, user)?;
            Ok(Reply::note(markdown(ReplyText::PicturesCleared(user))))
        }
    }
}

fn require_manage_server(table: &OpenTable) -> Result {
    if table.caller.manages_server { Ok(()) } else { Err(GameDenial::NotTheirsToClear.into()) }
}
