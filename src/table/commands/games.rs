//! `/game`

use super::gms::require_gm_role;
use super::help::manual_of;
use crate::game_file::{Faults, FileGame, odds_of_each_roll};
use crate::rules::game::Game;
use crate::table::output::game_denial::GameDenial;
use crate::table::prelude::*;
use crate::text::{listed, plural};

const MOST_GAMES: usize = 20;
/// `crossroads game check` shows the rest.
const MOST_ODDS: usize = 5;
/// A longer list of faults goes into a file.
const MOST_FAULTS: usize = 25;

#[derive(Clone, Debug)]
pub enum GameRequest {
    Add(Upload),
    List,
    Show(Typed),
    Export(Typed),
    Remove(Typed),
}

/// A file that has been checked, away from the tables.
#[derive(Clone, Debug)]
pub enum Upload {
    Sound { id: GameId, file: GameFile, odds: Vec<String> },
    Faulty(Vec<String>),
}

impl Upload {
    pub fn of(bytes: &[u8]) -> Self {
        match FileGame::read(bytes) {
            Ok(game) => Game::spec(&game).file.clone().map_or(Self::Faulty(Vec::new()), |file| {
                Self::Sound {
                    id: Game::spec(&game).id.clone(),
                    file,
                    odds: odds_of_each_roll(&game, MOST_ODDS),
                }
            }),
            Err(Faults(all)) => {
                Self::Faulty(all.into_iter().map(|it| Faults(vec![it]).to_string()).collect())
            }
        }
    }
}

pub fn game_command(table: &mut OpenTable<'_>, request: GameRequest) -> Result<Reply> {
    let Caller { server, user, .. } = *table.caller;
    let own = table.tx.game_adders(server)?;
    let adder = |id: &GameId| own.iter().find(|it| it.0 == fold(id.0.as_str())).map(|it| it.1);
    let manages_server = table.caller.manages_server;
    let require_its_adder = |id: &GameId| match adder(id) {
        None => Err(GameDenial::BundledGame(id.clone())),
        Some(adder) if adder != user && !manages_server => {
            Err(GameDenial::AnothersGame(id.clone()))
        }
        Some(adder) => Ok(adder),
    };
    match request {
        GameRequest::Add(Upload::Faulty(mut lines)) => {
            let title = format!("Nothing was added: {}", plural(lines.len() as u32, "fault"));
            let attachment = (lines.len() > MOST_FAULTS).then(|| Attachment::File {
                name: "faults.md".to_owned(),
                bytes: lines.join("\n\n").into_bytes(),
            });
            lines.truncate(MOST_FAULTS);
            Ok(Reply::Private(Post { attachment, ..Post::titled(title, lines) }))
        }
        GameRequest::Add(Upload::Sound { id, file, odds }) => {
            require_gm_role(table)?;
            let old = table
                .games
                .all()
                .map(|it| it.spec().id.clone())
                .find(|it| crate::text::look_alike(it.0.as_str(), id.0.as_str()));
            let adder = old.as_ref().map(require_its_adder).transpose()?.unwrap_or(user);
            match &old {
                // Sheets and settings know it by that spelling.
                Some(old) if *old != id => {
                    return Err(GameDenial::GameSpeltOtherwise(old.clone()).into());
                }
                None if own.len() >= MOST_GAMES => {
                    return Err(Limit::TooManyGames(MOST_GAMES).into());
                }
                _ => table.tx.set_game(server, &id, Some((&file, adder)))?,
            }
            let said = match old {
                Some(_) => {
                    "This is its new version. Conflicts that are running keep the one that they began with."
                }
                None => {
                    "It is now a choice for `system` on this server, as in `/conflict start` and `/character create`."
                }
            };
            Ok(Reply::Private(Post {
                panels: vec![Panel::wide("Odds", odds)],
                ..Post::titled(format!("{id} is added"), vec![said.to_owned()])
            }))
        }
        GameRequest::List => {
            let (own, bundled): (Vec<_>, Vec<_>) =
                table.games.all().map(|it| &it.spec().id).partition(|it| adder(it).is_some());
            let line = |id| {
                format!(
                    "**{id}**{}",
                    adder(id)
                        .filter(|it| it.0 != 0)
                        .map(|it| format!(", added by {it}"))
                        .unwrap_or_default()
                )
            };
            let own = Some(Vec::from_iter(own.into_iter().map(line))).filter(|it| !it.is_empty());
            let own = own.unwrap_or(vec!["None yet. `/game add` takes a file, and `/help topic:Game files` shows how to write one.".to_owned()]);
            let panels = vec![
                Panel::wide("With the bot", vec![listed(bundled)]),
                Panel::wide("On this server", own),
            ];
            Ok(Reply::Private(Post { panels, ..Post::titled("Games", Vec::new()) }))
        }
        GameRequest::Show(name) => {
            Ok(Reply::Private(manual_of(table.games.get(&table.games.find(&name)?)?.spec())))
        }
        GameRequest::Export(name) => {
            let id = table.games.find(&name)?;
            let file = table
                .games
                .get(&id)?
                .spec()
                .file
                .as_ref()
                .ok_or(GameDenial::NoGameFile(id.clone()))?;
            let attachment = Some(Attachment::File {
                name: "game.toml".to_owned(),
                bytes: file.text.as_bytes().to_vec(),
            });
            Ok(Reply::Private(Post {
                attachment,
                ..Post::plain(format!(
                    "**{id}**. To make a game of your own from it, change its `name`, and `/game add` it."
                ))
            }))
        }
        GameRequest::Remove(name) => {
            let id = table.games.find(&name)?;
            require_its_adder(&id)?;
            match table.tx.uses_of_a_game(server, &id)? {
                (0, 0) => table.tx.set_game(server, &id, None)?,
                (conflicts, sheets) => {
                    return Err(GameDenial::GameInUse(
                        id,
                        plural(conflicts, "running conflict"),
                        plural(sheets, "character"),
                    )
                    .into());
                }
            }
            Ok(Reply::note(format!("**{id}** is removed.")))
        }
    }
}
