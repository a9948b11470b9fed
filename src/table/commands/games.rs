//! `/game`: the game files that a server's members add, and who may change them.

use super::gms::require_gm_role;
use super::help::manual_of;
use super::holdings::Holding;
use crate::game_file::{Fault, Faults, FileGame};
use crate::ids::{ChannelId, GameVersion, UserId};
use crate::report::messages::Markdown;
use crate::report::messages::game_denial::GameDenial;
use crate::report::messages::limit::Limit;
use crate::report::messages::reply::ReplyText;
use crate::report::{Panel, markdown, odds_of_each_roll};
use crate::rules::game::Game;
use crate::rules::model::fact::Value;
use crate::rules::model::spec::{GameFile, GameId, Term};
use crate::store::GameUses;
use crate::table::error::Result;
use crate::table::input::caller::Caller;
use crate::table::input::press::Press;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::Button;
use crate::table::output::post::{Attachment, Post};
use crate::text::{Typed, fold, listed, look_alike};

const MOST_FOR_A_SERVER: usize = 20;
const MOST_FOR_A_MEMBER: usize = 5;
/// Of the places whose `system` is set to a game.
const MOST_PLACES_NAMED: usize = 5;
/// `crossroads game check` shows the rest.
const MOST_ODDS_SHOWN: usize = 5;
/// A longer list goes into a file.
const MOST_FAULTS_SHOWN: usize = 25;

#[derive(Clone, Debug)]
pub enum GameRequest {
    Add(CheckedGameFile),
    List,
    Show(Typed),
    Export(Typed),
    Remove(Typed),
}

/// An uploaded file. It is checked before any table is opened, since that is long work.
#[derive(Clone, Debug)]
pub enum CheckedGameFile {
    Sound {
        id: GameId,
        file: GameFile,
        odds: Vec<String>,
    },
    /// With a line for each fault.
    Faulty(Vec<String>),
}

impl CheckedGameFile {
    pub fn of(bytes: &[u8]) -> Self {
        let game = match FileGame::check(bytes) {
            Ok(game) => game,
            Err(Faults(faults)) => {
                return Self::Faulty(faults.iter().map(Fault::to_string).collect());
            }
        };
        let spec = Game::spec(&game);
        let Some(file) = spec.file.clone() else { return Self::Faulty(Vec::new()) };
        Self::Sound { id: spec.id.clone(), file, odds: odds_of_each_roll(&game, MOST_ODDS_SHOWN) }
    }
}

pub fn game_command(table: &mut OpenTable<'_>, request: GameRequest) -> Result<Reply> {
    match request {
        GameRequest::Add(CheckedGameFile::Faulty(faults)) => Ok(list_faults(faults)),
        GameRequest::Add(CheckedGameFile::Sound { id, file, odds }) => add(table, &id, &file, odds),
        GameRequest::List => list(table),
        GameRequest::Show(name) => show(table, &name),
        GameRequest::Export(name) => export(table, &name),
        GameRequest::Remove(name) => remove(table, &name),
    }
}

/// Who added each of a server's own games.
struct GameAdders {
    by_folded_name: Vec<(String, UserId)>,
}

impl GameAdders {
    fn on_this_server(table: &mut OpenTable<'_>) -> Result<Self> {
        Ok(Self { by_folded_name: table.tx.game_adders(table.caller.server)? })
    }

    /// `None` for a game that comes with the bot.
    fn adder_of(&self, id: &GameId) -> Option<UserId> {
        let folded = fold(id.0.as_str());
        let (_name, adder) = self.by_folded_name.iter().find(|(name, _adder)| *name == folded)?;
        Some(*adder)
    }

    /// A game is changed only by its adder, whom this returns, or by Manage Server.
    fn require_right_to_change(&self, id: &GameId, caller: &Caller) -> Result<UserId> {
        let adder = self.adder_of(id).ok_or_else(|| GameDenial::BundledGame(id.clone()))?;
        if adder != caller.user && !caller.manages_server {
            return Err(GameDenial::AnothersGame(id.clone()).into());
        }
        Ok(adder)
    }

    fn require_room_for_another_game(&self, caller: &Caller) -> Result {
        let callers_games =
            self.by_folded_name.iter().filter(|(_name, adder)| *adder == caller.user);
        if callers_games.count() >= MOST_FOR_A_MEMBER && !caller.manages_server {
            let limit = Limit::MembersGames {
                for_a_member: MOST_FOR_A_MEMBER,
                for_a_server: MOST_FOR_A_SERVER,
            };
            return Err(limit.into());
        }
        if self.by_folded_name.len() >= MOST_FOR_A_SERVER {
            return Err(Limit::TooManyGames(MOST_FOR_A_SERVER).into());
        }
        Ok(())
    }
}

fn game_ids(table: &OpenTable) -> Vec<GameId> {
    table.games.all().map(|game| game.spec().id.clone()).collect()
}

fn list_faults(mut faults: Vec<String>) -> Reply {
    let title = markdown(ReplyText::FaultyGameTitle(faults.len()));
    let mut attachment = None;
    if faults.len() > MOST_FAULTS_SHOWN {
        let bytes = faults.join("\n\n").into_bytes();
        attachment = Some(Attachment::File { name: "faults.md".to_owned(), bytes });
        faults.truncate(MOST_FAULTS_SHOWN);
    }
    Reply::Private(Post { attachment, ..Post::titled(title, faults) })
}

fn add(
    table: &mut OpenTable<'_>,
    id: &GameId,
    file: &GameFile,
    odds: Vec<String>,
) -> Result<Reply> {
    require_gm_role(table)?;
    let adders = GameAdders::on_this_server(table)?;
    let earlier =
        game_ids(table).into_iter().find(|other| look_alike(other.0.as_str(), id.0.as_str()));

    let note = if let Some(earlier) = earlier {
        let first_adder = adders.require_right_to_change(&earlier, table.caller)?;
        // Sheets and settings know the game by its earlier spelling.
        if earlier != *id {
            return Err(GameDenial::GameSpeltOtherwise(earlier).into());
        }
        let losses = losses_to_saved_sheets(table, id, file)?;
        if !losses.is_empty() {
            return ask_before_losing(table, id, file, losses);
        }
        table.tx.set_game(table.caller.server, id, Some((file, first_adder)))?;
        ReplyText::GameReplaced
    } else {
        adders.require_room_for_another_game(table.caller)?;
        table.tx.set_game(table.caller.server, id, Some((file, table.caller.user)))?;
        ReplyText::GameIsNew
    };

    let title = markdown(ReplyText::GameAddedTitle(id.clone()));
    let panels = vec![Panel::wide(markdown(ReplyText::GameOddsHeading), odds)];
    Ok(Reply::Private(Post { panels, ..Post::titled(title, vec![markdown(note)]) }))
}

/// A line for each kind of thing that a game's newest version has, and `file` has not.
fn losses_to_saved_sheets(
    table: &mut OpenTable<'_>,
    id: &GameId,
    file: &GameFile,
) -> Result<Vec<String>> {
    type Wording = fn(Vec<Term>) -> ReplyText;
    let Some(newest) = &table.games.newest(id)?.spec().file else { return Ok(Vec::new()) };
    let lost = newest.sheet_names.lost_in(&file.sheet_names);
    let kinds: [(Vec<Term>, Wording); 5] = [
        (lost.numbers, ReplyText::LostNumbers),
        (lost.lasting_tracks, ReplyText::LostTracks),
        (lost.weapon_fields, ReplyText::LostWeaponFields),
        (lost.entries, ReplyText::LostEntries),
        (lost.lasting_effects, ReplyText::LostEffects),
    ];
    let mut lines = Vec::new();
    for (names, wording) in kinds {
        if !names.is_empty() {
            lines.push(markdown(wording(names)));
        }
    }

    if !lines.is_empty() {
        let uses = table.tx.uses_of_a_game(table.caller.server, id)?;
        if uses.characters + uses.encounters == 0 {
            lines.clear();
        }
    }
    Ok(lines)
}

fn ask_before_losing(
    table: &mut OpenTable<'_>,
    id: &GameId,
    file: &GameFile,
    mut lines: Vec<String>,
) -> Result<Reply> {
    table.tx.keep_waiting_version(table.caller.server, id, file)?;
    lines.push(markdown(ReplyText::HowToKeepWhatIsLost));
    let title = markdown(ReplyText::GameWaitsTitle(id.clone()));
    let press = Press::AddGame(file.version);
    let buttons = vec![Button::main(ReplyText::AddAnywayButton.plain(), press)];
    Ok(Reply::Private(Post { buttons, ..Post::titled(title, lines) }))
}

/// Adds the version that was asked about, unless another has been sent since.
pub fn add_waiting_version(table: &mut OpenTable<'_>, version: GameVersion) -> Result<Reply> {
    require_gm_role(table)?;
    let folded = table.tx.game_awaiting(table.caller.server, version)?;
    let id = game_ids(table).into_iter().find(|id| Some(fold(id.0.as_str())) == folded);
    let id = id.ok_or(GameDenial::NoLongerWaiting)?;
    GameAdders::on_this_server(table)?.require_right_to_change(&id, table.caller)?;

    table.tx.adopt_waiting_version(table.caller.server, version)?;
    let title = markdown(ReplyText::GameAddedTitle(id));
    Ok(Reply::Private(Post::titled(title, vec![markdown(ReplyText::GameReplaced)])))
}

fn list(table: &mut OpenTable<'_>) -> Result<Reply> {
    let adders = GameAdders::on_this_server(table)?;
    let mut bundled = Vec::new();
    let mut added = Vec::new();
    for game in game_ids(table) {
        match adders.adder_of(&game) {
            None => bundled.push(game),
            Some(UserId::ERASED) => {
                added.push(markdown(ReplyText::GameListed { game, adder: None }))
            }
            adder => added.push(markdown(ReplyText::GameListed { game, adder })),
        }
    }
    if added.is_empty() {
        added.push(markdown(ReplyText::NoGamesYet));
    }

    let panels = vec![
        Panel::wide(markdown(ReplyText::BundledGamesHeading), vec![listed(bundled)]),
        Panel::wide(markdown(ReplyText::ServersGamesHeading), added),
    ];
    Ok(Reply::Private(Post { panels, ..Post::titled(markdown(ReplyText::GamesTitle), Vec::new()) }))
}

fn show(table: &OpenTable, name: &Typed) -> Result<Reply> {
    let id = table.games.find(name)?;
    Ok(Reply::Private(manual_of(table.games.get(&id)?)))
}

fn export(table: &OpenTable, name: &Typed) -> Result<Reply> {
    let id = table.games.find(name)?;
    let Some(file) = &table.games.get(&id)?.spec().file else {
        return Err(GameDenial::NoGameFile(id).into());
    };
    let bytes = file.text.as_bytes().to_vec();
    let attachment = Some(Attachment::File { name: "game.toml".to_owned(), bytes });
    Ok(Reply::Private(Post { attachment, ..Post::plain(markdown(ReplyText::GameExported(id))) }))
}

/// Only Manage Server can remove a game that is in use, and they are asked first.
fn remove(table: &mut OpenTable<'_>, name: &Typed) -> Result<Reply> {
    let game = table.games.find(name)?;
    GameAdders::on_this_server(table)?.require_right_to_change(&game, table.caller)?;
    let Some(uses) = describe_uses(table, &game)? else {
        return remove_whatever_uses_it(table, &game);
    };

    let version = match table.games.get(&game)?.spec().version() {
        Some(version) if table.caller.manages_server => version,
        _ => return Err(GameDenial::GameInUse { game, uses }.into()),
    };
    let press = Press::Clear(Holding::Game(version));
    let buttons = vec![Button::main(ReplyText::RemoveAnywayButton.plain(), press)];
    let consequences = ReplyText::WhatRemovingAGameDoes.into();
    let question = markdown(ReplyText::GameIsInUse { game, uses, consequences });
    Ok(Reply::Private(Post { buttons, ..Post::plain(question) }))
}

/// Removes the version that Manage Server was asked about, unless a newer one has replaced it.
pub fn remove_version(table: &mut OpenTable<'_>, version: GameVersion) -> Result<Reply> {
    let game = table.games.all().find(|game| game.spec().version() == Some(version));
    let id = game.ok_or(GameDenial::ChangedSince)?.spec().id.clone();
    if GameAdders::on_this_server(table)?.adder_of(&id).is_none() {
        return Err(GameDenial::ChangedSince.into());
    }
    remove_whatever_uses_it(table, &id)
}

fn remove_whatever_uses_it(table: &mut OpenTable<'_>, id: &GameId) -> Result<Reply> {
    table.tx.remove_game(table.caller.server, id)?;
    Ok(Reply::note(markdown(ReplyText::GameRemoved(id.clone()))))
}

pub fn games_added_by(table: &mut OpenTable<'_>, user: UserId) -> Result<Vec<GameId>> {
    let adders = GameAdders::on_this_server(table)?;
    let mut ids = game_ids(table);
    ids.retain(|id| adders.adder_of(id) == Some(user));
    Ok(ids)
}

/// What uses a game, as a list. `None` if nothing does.
pub fn describe_uses(table: &mut OpenTable<'_>, id: &GameId) -> Result<Option<Markdown>> {
    let GameUses { conflicts, characters, encounters, settings } =
        table.tx.uses_of_a_game(table.caller.server, id)?;

    let mut uses = Vec::new();
    if conflicts > 0 {
        uses.push(ReplyText::UsedByConflicts(conflicts));
    }
    if characters > 0 {
        uses.push(ReplyText::UsedByCharacters(characters));
    }
    if encounters > 0 {
        uses.push(ReplyText::UsedByEncounters(encounters));
    }
    if !settings.is_empty() {
        uses.push(ReplyText::UsedBySettings(name_places(&settings)));
    }

    if uses.is_empty() { Ok(None) } else { Ok(Some(Markdown(markdown(uses)))) }
}

/// A place is a channel, or else the whole server.
fn name_places(places: &[Option<ChannelId>]) -> Vec<Value> {
    let mut names = Vec::new();
    for place in places.iter().take(MOST_PLACES_NAMED) {
        names.push(match *place {
            Some(channel) => channel.into(),
            None => ReplyText::ThisServer.into(),
        });
    }
    if places.len() > MOST_PLACES_NAMED {
        names.push(ReplyText::MorePlaces(places.len() - MOST_PLACES_NAMED).into());
    }
    names
}
