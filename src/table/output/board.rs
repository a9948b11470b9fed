//! Boards: the pinned post that shows where a conflict or a scene stands.
//!
//! A delivered post or edit marks its channel's board as behind. When that is due, the board is
//! drawn up afresh, and edited if its text has changed. A board that was deleted is found out at
//! that edit, and posted again.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::de::IgnoredAny;

use super::controls::status_button;
use super::post::Post;
use super::prompt;
use crate::clock::{Now, PlayTime};
use crate::ids::MessageId;
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::post::PostText;
use crate::rules::game::TableGames;
use crate::rules::model::fact::Audience;
use crate::rules::model::state::{Conflict, Scene};
use crate::rules::play::view::summary::scoreboard;
use crate::store::{Board, StoreError, Tx, Writer, unless_it_panics};
use crate::table::commands::settings::SettingLayers;
use crate::table::input::caller::Caller;
use crate::table::library::Library;
use crate::table::open::record::Record;
use crate::table::{Stored, Tables};

/// Seconds for which changes gather after a summary, before one edit shows them all.
pub const BOARD_DELAY: i64 = 3;
/// The same in mid-turn, where one visit makes many changes and each edit counts toward Discord's
/// limit.
pub const BOARD_DELAY_IN_MID_TURN: i64 = 10 * 60;
/// Seconds until a refresh that has failed, or has never been heard of again, is tried once more.
const RETRY_DELAY: i64 = 60;
/// In one round of edits, of which there is one a second.
const MOST_BOARDS_AT_ONCE: u32 = 20;

/// A board that is due, and what it should show.
pub struct BoardRefresh {
    pub board: Board,
    /// `None` if it already shows what it should, or its conflict is no longer kept.
    pub post: Option<Post>,
    pub is_over: bool,
    /// When the store will give the board out again, unless this refresh is saved.
    retry_at: PlayTime,
}

/// How a refresh went.
pub enum RefreshOutcome {
    Shown(MessageId),
    /// The board is left as it is until the table's next post.
    Left,
    /// To be tried again, after this many seconds if Discord said.
    Behind(Option<i64>),
}

struct BoardContent {
    /// `None` if there is nothing that it can show.
    post: Option<Post>,
    is_over: bool,
}

impl Tables {
    /// With `early`, it does not wait for more changes to gather.
    pub async fn due_boards(self: &Arc<Self>, early: bool) -> Stored<Vec<BoardRefresh>> {
        let lead = if early { BOARD_DELAY_IN_MID_TURN } else { 0 };
        let take = move |tables: &Self, writer: &mut Writer| {
            writer.write(|tx| take_due_boards(tx, tables, lead))
        };
        self.with_games_read(|| self.with_the_writer(take)).await
    }

    /// Stores how refreshes went, in one write.
    pub async fn save_boards(&self, refreshed: Vec<(BoardRefresh, RefreshOutcome)>) -> Stored<()> {
        let now = self.now().play;
        let save = move |tx: &mut Tx| {
            for (refresh, state) in refreshed {
                save_refresh(tx, refresh, state, now)?;
            }
            Ok(())
        };
        self.store.write(save).await
    }
}

/// Takes the boards that are due, or will be within `lead` seconds.
fn take_due_boards(tx: &mut Tx, tables: &Tables, lead: i64) -> Stored<Vec<BoardRefresh>> {
    let now = tables.now();
    let retry_at = now.play + RETRY_DELAY;

    let mut refreshes = Vec::new();
    for board in tx.take_due_boards(now.play + lead, retry_at, MOST_BOARDS_AT_ONCE)? {
        let content = unless_it_panics(|| content_of(tx, &board, &tables.library, now));
        let BoardContent { post, is_over } = match content {
            Ok(content) => content,
            Err(unread @ StoreError::UnreadGames { .. }) => return Err(unread),
            Err(error) => {
                tracing::error!(channel = board.channel.0, %error, "a board could not be drawn up");
                BoardContent { post: None, is_over: false }
            }
        };

        let is_too_late_to_post = is_over && board.message.is_none();
        let post = post.filter(|post| !is_too_late_to_post && board.digest != Some(digest(post)));
        if post.is_some() {
            tx.note_try_to_post(&board)?;
        }
        refreshes.push(BoardRefresh { board, post, is_over, retry_at });
    }
    Ok(refreshes)
}

fn content_of(tx: &mut Tx<'_>, board: &Board, library: &Library, now: Now) -> Stored<BoardContent> {
    let record: Record = tx.table(board.channel)?.unwrap_or_default();
    if let Some(scene) = &record.state.scene
        && scene.ticket == board.conflict
    {
        let post = scene_board(scene, &record, now);
        return Ok(BoardContent { post: Some(post), is_over: scene.is_over });
    }
    if let Ok(conflict) = record.state.latest_conflict()
        && conflict.ticket == board.conflict
    {
        let post = conflict_board(tx, board, library, &record, conflict, now)?;
        return Ok(BoardContent { post, is_over: conflict.is_over() });
    }
    // Another conflict has taken its place.
    Ok(BoardContent { post: None, is_over: true })
}

fn scene_board(scene: &Scene, record: &Record, now: Now) -> Post {
    let names = scene.cast.iter().map(|player| player.name.clone()).collect();
    let mut post = Post::titled(scene.name.to_string(), vec![markdown(PostText::SceneCast(names))]);
    if scene.is_over {
        post.lines.push(markdown(PostText::SceneIsOver));
    } else if let Ok(conflict) = record.state.ongoing_conflict() {
        post.lines.push(markdown(PostText::SceneGoesOnAfter(conflict.name.clone())));
    } else {
        post.panels.push(prompt::next_panel(record, None, now, Audience::Table));
        post.buttons.push(prompt::write_button());
    }
    post
}

/// `None` if the conflict's game is gone.
fn conflict_board(
    tx: &mut Tx<'_>,
    board: &Board,
    library: &Library,
    record: &Record,
    conflict: &Conflict,
    now: Now,
) -> Stored<Option<Post>> {
    let Board { server, channel, .. } = *board;
    let bot = Caller { server, channel, parent: record.parent, ..Caller::default() };
    let loaded = tx.load::<IgnoredAny>(bot.address(), None, now.wall)?;
    let games = library.games(server, &loaded.games, Some(record))?;
    let campaign = match loaded.link {
        Some(link) if record.campaign == Some(link.campaign.id) => Some(link.campaign),
        _ => None,
    };
    let settings =
        SettingLayers::of(&bot, loaded.settings, Some(record), campaign.as_ref()).in_force();
    let table_games = TableGames { games: &games, settings: &settings };
    let Ok(situation) = table_games.situation(conflict) else { return Ok(None) };

    let mut post = Post::summary(scoreboard(&situation), Audience::Table);
    post.map = None;
    post.lines.clear();
    if !conflict.is_gathering()
        && let Some(link) = tx.link_to_post(server, channel, record.last_summary)?
    {
        post.lines.push(markdown(PostText::LastSummary(Markdown(link))));
    }
    if !conflict.is_over() {
        post.panels.insert(0, prompt::next_panel(record, Some(&situation), now, Audience::Table));
        post.buttons.push(status_button());
    }
    Ok(Some(post))
}

fn save_refresh(
    tx: &mut Tx,
    refresh: BoardRefresh,
    state: RefreshOutcome,
    now: PlayTime,
) -> Stored<()> {
    let BoardRefresh { mut board, post, is_over, retry_at } = refresh;
    if let RefreshOutcome::Behind(asked_wait) = state {
        let wait = asked_wait.unwrap_or(RETRY_DELAY).max(BOARD_DELAY + 1);
        return tx.save_board(&board, retry_at, Some(now + wait));
    }
    if is_over && !is_the_tables_board(tx, &board) {
        return tx.close_board(&board);
    }

    if let RefreshOutcome::Shown(message) = state {
        board.message = Some(message);
        board.tried_after = None;
        board.digest = post.as_ref().map(digest);
    }
    tx.save_board(&board, retry_at, None)
}

/// An undo may have opened a conflict again while its last refresh was on its way.
fn is_the_tables_board(tx: &mut Tx, board: &Board) -> bool {
    let Ok(Some(record)) = tx.table::<Record>(board.channel) else { return false };
    record.board == Some(board.conflict)
}

/// A hash of what a post shows, by which an edit that would change nothing is left out.
fn digest(post: &Post) -> i64 {
    let mut hasher = DefaultHasher::new();
    serde_json::to_vec(post).ok().hash(&mut hasher);
    hasher.finish().cast_signed()
}
