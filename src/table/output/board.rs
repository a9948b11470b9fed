//! What each conflict's pinned board should show.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::de::IgnoredAny;

use super::prompt;
use crate::clock::{Now, PlayTime};
use crate::rules::play::view::summary::scoreboard;
use crate::store::{Board, unless_it_panics};
use crate::table::commands::settings::Layers;

use crate::table::prelude::*;
use crate::text::listed;

/// Seconds for which changes gather before one edit shows them all.
pub const COALESCING: i64 = 3;
/// The same in mid-turn, where one visit makes many changes and each edit counts toward Discord's limit.
pub const IN_MID_TURN: i64 = 10 * 60;
const RETRY: i64 = 60;
/// In one round of edits, of which there is one a second.
const MOST_AT_ONCE: u32 = 20;

/// A board that may be behind.
pub struct Refresh {
    pub board: Board,
    /// `None` if it already shows what it should, or its conflict is no longer kept.
    pub post: Option<Post>,
    pub is_over: bool,
    taken: PlayTime,
}

/// How a refresh went.
pub enum BoardState {
    Shown(MessageId),
    /// It is left as it is until the table's next post.
    Left,
    /// To be tried again, after this many seconds if Discord said.
    Behind(Option<i64>),
}

fn digest(post: &Post) -> i64 {
    let mut hasher = DefaultHasher::new();
    serde_json::to_vec(post).ok().hash(&mut hasher);
    hasher.finish().cast_signed()
}

/// What a board should show, if its conflict is still kept, and whether that is over.
fn show(
    tx: &mut Tx<'_>,
    board: &Board,
    library: &crate::table::library::Library,
    now: Now,
) -> Stored<(Option<Post>, bool)> {
    let Board { server, channel, .. } = *board;
    let record: Record = tx.table(channel)?.unwrap_or_default();
    if let Some(scene) = record.state.scene.as_ref().filter(|it| it.ticket == board.conflict) {
        return Ok((Some(scene_board(scene, &record, now)), scene.is_over));
    }
    let Some(conflict) = record.state.latest().ok().filter(|it| it.ticket == board.conflict) else {
        return Ok((None, true));
    };
    let caller = Caller { server, channel, parent: record.parent, ..Caller::default() };
    let loaded = tx.load::<IgnoredAny>(caller.address(), None, now.wall)?;
    let games = &library.games(tx, server, &loaded.games, Some(&record))?;
    let campaign =
        loaded.link.map(|link| link.campaign).filter(|it| record.campaign == Some(it.id));
    let settings =
        Layers::of(&caller, loaded.settings, Some(&record), campaign.as_ref()).in_force();
    let link = tx.link(server, channel, record.last_summary)?.filter(|_| !conflict.is_gathering());
    let post = House { games, settings: &settings }.situation(conflict).ok().map(|situation| {
        let lines = Vec::from_iter(link.map(|link| format!("[The last summary]({link})")));
        let mut post =
            Post { map: None, lines, ..Post::summary(scoreboard(&situation), Audience::Table) };
        if !conflict.is_over() {
            post.panels.insert(0, prompt::next(&record, Some(&situation), now, Audience::Table));
            post.buttons.push(Button::other("Status", Press::Status));
        }
        post
    });
    Ok((post, conflict.is_over()))
}

fn scene_board(scene: &Scene, record: &Record, now: Now) -> Post {
    let mut post = Post::titled(
        scene.name.to_string(),
        vec![format!("With {}.", listed(scene.cast.iter().map(|it| &it.name)))],
    );
    match record.state.conflict() {
        _ if scene.is_over => post.lines.push("This scene is over.".to_owned()),
        Ok(conflict) => post.lines.push(format!("It goes on after **{}**.", conflict.name)),
        Err(_) => {
            post.panels.push(prompt::next(record, None, now, Audience::Table));
            post.buttons.push(prompt::write_button());
        }
    }
    post
}

impl Tables {
    /// With `early`, it does not wait for more changes to gather.
    pub async fn due_boards(self: &Arc<Self>, early: bool) -> Stored<Vec<Refresh>> {
        self.with_the_writer(move |tables, writer| {
            writer.write(|tx| tables.take_due_boards(tx, early))
        })
        .await
    }

    fn take_due_boards(&self, tx: &mut Tx, early: bool) -> Stored<Vec<Refresh>> {
        let (now, mut due) = (self.now(), Vec::new());
        let taken = now.play + RETRY;
        for board in
            tx.take_due_boards(now.play + if early { IN_MID_TURN } else { 0 }, taken, MOST_AT_ONCE)?
        {
            let shown = unless_it_panics(|| show(tx, &board, &self.library, now));
            let (post, is_over) = shown.unwrap_or_else(|error| {
                tracing::error!(channel = board.channel.0, %error, "a board could not be drawn up");
                (None, false)
            });
            let post = post.filter(|post| {
                Some(digest(post)) != board.digest && !(is_over && board.message.is_none())
            });
            if post.is_some() {
                tx.note_a_try(&board)?;
            }
            due.push(Refresh { board, post, is_over, taken });
        }
        Ok(due)
    }

    pub async fn save_boards(&self, refreshed: Vec<(Refresh, BoardState)>) -> Stored<()> {
        let now = self.now().play;
        self.store.write(move |tx| save_boards(tx, refreshed, now)).await
    }
}

fn save_boards(tx: &mut Tx, refreshed: Vec<(Refresh, BoardState)>, now: PlayTime) -> Stored<()> {
    for (Refresh { mut board, post, is_over, taken }, state) in refreshed {
        if let BoardState::Behind(wait) = state {
            let due = now + wait.unwrap_or(RETRY).max(COALESCING + 1);
            tx.save_board(&board, taken, Some(due))?;
            continue;
        }
        let record = if is_over { tx.table::<Record>(board.channel).ok().flatten() } else { None };
        if is_over && record.is_none_or(|record| record.board != Some(board.conflict)) {
            tx.close_board(&board)?;
            continue;
        }
        if let BoardState::Shown(message) = state {
            (board.message, board.tried_after) = (Some(message), None);
            board.digest = post.as_ref().map(digest);
        }
        tx.save_board(&board, taken, None)?;
    }
    Ok(())
}
