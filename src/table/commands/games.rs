//! `/game`

use super::gms::require_gm_role;
use super::help::manual_of;
use crate::game_file::{Fault, Faults, FileGame};
use crate::report::messages::game_denial::GameDenial;
use crate::report::messages::reply::ReplyText;
use crate::report::odds_of_each_roll;
use crate::rules::game::Game;
use crate::store::GameUses;
use crate::table::prelude::*;
use crate::text::{listed, look_alike, plural};

pub const WHAT_REMOVAL_DOES: &str = "Running conflicts keep their own copy of a game that is removed. Its characters and encounters stay, and cannot be played until a game of that name is added again. Channels and campaigns that are set to it go back to the usual game.";

const MOST_GAMES: usize = 20;
const MOST_FOR_A_MEMBER: usize = 5;
/// Of those that are set to a game, in one message.
const MOST_PLACES: usize = 5;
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
        match FileGame::check(bytes) {
            Ok(game) => Game::spec(&game).file.clone().map_or(Self::Faulty(Vec::new()), |file| {
                Self::Sound {
                    id: Game::spec(&game).id.clone(),
                    file,
                    odds: odds_of_each_roll(&game, MOST_ODDS),
                }
            }),
            Err(Faults(all)) => Self::Faulty(all.iter().map(Fault::to_string).collect()),
        }
    }
}

/// The server's own games, each with who added it.
struct Adders(Vec<(String, UserId)>);

impl Adders {
    fn on_this_server(table: &mut OpenTable<'_>) -> Result<Self> {
        Ok(Self(table.tx.game_adders(table.caller.server)?))
    }

    /// `None` for a game that comes with the bot.
    fn of(&self, id: &GameId) -> Option<UserId> {
        let folded = fold(id.0.as_str());
        self.0.iter().find(|(name, _)| *name == folded).map(|(_, adder)| *adder)
    }

    /// Returns its adder, if the caller may change it.
    fn require_it_theirs(&self, id: &GameId, caller: &Caller) -> Result<UserId> {
        let adder = self.of(id).ok_or_else(|| GameDenial::BundledGame(id.clone()))?;
        if adder != caller.user && !caller.manages_server {
            return Err(GameDenial::AnothersGame(id.clone()).into());
        }
        Ok(adder)
    }

    fn require_a_place(&self, caller: &Caller) -> Result {
        let theirs = self.0.iter().filter(|(_, adder)| *adder == caller.user).count();
        if theirs >= MOST_FOR_A_MEMBER && !caller.manages_server {
            return Err(Limit::MembersGames {
                for_a_member: MOST_FOR_A_MEMBER,
                for_a_server: MOST_GAMES,
            }
            .into());
        }
        if self.0.len() >= MOST_GAMES {
            return Err(Limit::TooManyGames(MOST_GAMES).into());
        }
        Ok(())
    }
}

pub fn game_command(table: &mut OpenTable<'_>, request: GameRequest) -> Result<Reply> {
    match request {
        GameRequest::Add(Upload::Faulty(faults)) => Ok(list_faults(faults)),
        GameRequest::Add(Upload::Sound { id, file, odds }) => add(table, &id, &file, odds),
        GameRequest::List => list(table),
        GameRequest::Show(name) => {
            let game = table.games.get(&table.games.find(&name)?)?;
            Ok(Reply::Private(manual_of(game)))
        }
        GameRequest::Export(name) => export(table, &name),
        GameRequest::Remove(name) => remove(table, &name),
    }
}

fn list_faults(mut lines: Vec<String>) -> Reply {
    let title = format!("Nothing was added: {}", plural(lines.len() as u32, "fault"));
    let mut attachment = None;
    if lines.len() > MOST_FAULTS {
        let bytes = lines.join("\n\n").into_bytes();
        attachment = Some(Attachment::File { name: "faults.md".to_owned(), bytes });
        lines.truncate(MOST_FAULTS);
    }
    Reply::Private(Post { attachment, ..Post::titled(title, lines) })
}

fn add(
    table: &mut OpenTable<'_>,
    id: &GameId,
    file: &GameFile,
    odds: Vec<String>,
) -> Result<Reply> {
    require_gm_role(table)?;
    let adders = Adders::on_this_server(table)?;
    let earlier = table
        .games
        .all()
        .map(|game| &game.spec().id)
        .find(|old| look_alike(old.0.as_str(), id.0.as_str()));
    let adder = match earlier {
        Some(old) => {
            let adder = adders.require_it_theirs(old, table.caller)?;
            // Sheets and settings know it by that spelling.
            if old != id {
                return Err(GameDenial::GameSpeltOtherwise(old.clone()).into());
            }
            adder
        }
        None => {
            adders.require_a_place(table.caller)?;
            table.caller.user
        }
    };
    let said = if earlier.is_some() {
        "This is its new version. Conflicts that are running keep the one that they began with."
    } else {
        "It is now a choice for `system` on this server, as in `/conflict start` and `/character create`."
    };
    table.tx.set_game(table.caller.server, id, Some((file, adder)))?;
    Ok(Reply::Private(Post {
        panels: vec![Panel::wide("Odds", odds)],
        ..Post::titled(format!("{id} is added"), vec![said.to_owned()])
    }))
}

fn list(table: &mut OpenTable<'_>) -> Result<Reply> {
    let adders = Adders::on_this_server(table)?;
    let mut bundled = Vec::new();
    let mut own = Vec::new();
    for id in table.games.all().map(|game| &game.spec().id) {
        match adders.of(id) {
            None => bundled.push(id),
            Some(erased) if erased == UserId::default() => own.push(format!("**{id}**")),
            Some(adder) => own.push(format!("**{id}**, added by {adder}")),
        }
    }
    if own.is_empty() {
        own.push("None yet. `/game add` takes a file, and `/help topic:Game files` shows how to write one.".to_owned());
    }
    let panels = vec![
        Panel::wide("With the bot", vec![listed(bundled)]),
        Panel::wide("On this server", own),
    ];
    Ok(Reply::Private(Post { panels, ..Post::titled("Games", Vec::new()) }))
}

fn export(table: &OpenTable, name: &Typed) -> Result<Reply> {
    let id = table.games.find(name)?;
    let Some(file) = &table.games.get(&id)?.spec().file else {
        return Err(GameDenial::NoGameFile(id).into());
    };
    let bytes = file.text.as_bytes().to_vec();
    let attachment = Some(Attachment::File { name: "game.toml".to_owned(), bytes });
    let said = format!(
        "**{id}**. To make a game of your own from it, change its `name`, and `/game add` it."
    );
    Ok(Reply::Private(Post { attachment, ..Post::plain(said) }))
}

fn remove(table: &mut OpenTable<'_>, name: &Typed) -> Result<Reply> {
    let id = table.games.find(name)?;
    Adders::on_this_server(table)?.require_it_theirs(&id, table.caller)?;
    let Some(uses) = uses_of(table, &id)? else { return remove_whatever_uses_it(table, &id) };
    let version = table.games.get(&id)?.spec().version();
    let Some(version) = version.filter(|_| table.caller.manages_server) else {
        return Err(GameDenial::GameInUse { game: id, uses: Markdown(uses) }.into());
    };
    let buttons = vec![Button::main("Remove it anyway", Press::Clear(Holding::Game(version)))];
    let question = format!("**{id}** is in use, by {uses}. {WHAT_REMOVAL_DOES}");
    Ok(Reply::Private(Post { buttons, ..Post::plain(question) }))
}

/// For Manage Server, once they have been asked. A newer version has not been asked about.
pub fn remove_version(table: &mut OpenTable<'_>, version: GameVersion) -> Result<Reply> {
    let game = table.games.all().find(|game| game.spec().version() == Some(version));
    let id = game.ok_or(GameDenial::ChangedSince)?.spec().id.clone();
    if Adders::on_this_server(table)?.of(&id).is_none() {
        return Err(GameDenial::ChangedSince.into());
    }
    remove_whatever_uses_it(table, &id)
}

fn remove_whatever_uses_it(table: &mut OpenTable<'_>, id: &GameId) -> Result<Reply> {
    table.tx.remove_game(table.caller.server, id)?;
    Ok(Reply::note(markdown(ReplyText::GameRemoved(id.clone()))))
}

pub fn games_added_by(table: &mut OpenTable<'_>, user: UserId) -> Result<Vec<GameId>> {
    let adders = Adders::on_this_server(table)?;
    let all = table.games.all().map(|game| &game.spec().id);
    Ok(all.filter(|id| adders.of(id) == Some(user)).cloned().collect())
}

/// In words, or `None` if nothing uses it.
pub fn uses_of(table: &mut OpenTable<'_>, id: &GameId) -> Result<Option<String>> {
    let GameUses { conflicts, characters, encounters, settings } =
        table.tx.uses_of_a_game(table.caller.server, id)?;
    let counts = [
        (conflicts, "running conflict"),
        (characters, "character"),
        (encounters, "saved encounter"),
    ];
    let mut uses = Vec::new();
    for (count, what) in counts {
        if count > 0 {
            uses.push(plural(count, what));
        }
    }
    let mut places = Vec::new();
    for place in settings.iter().take(MOST_PLACES) {
        places.push(place.map_or("this server".to_owned(), |channel| channel.to_string()));
    }
    if settings.len() > MOST_PLACES {
        places.push(format!("{} more", settings.len() - MOST_PLACES));
    }
    if !places.is_empty() {
        uses.push(format!("the setting `system` of {}", listed(places)));
    }
    Ok(if uses.is_empty() { None } else { Some(listed(uses)) })
}
