//! What each conflict's pinned board should show.

use serde::de::IgnoredAny;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::record::Record;
use super::settings::Layers;
use super::{Button, Caller, Post, Press, Tables};
use crate::clock::PlayTime;
use crate::ids::MessageId;
use crate::rules::{Audience, Conflict};
use crate::store::{Board, StoreError};

/// Seconds for which changes gather before one edit shows them all.
pub const COALESCING: i64 = 3;
const RETRY: i64 = 60;
/// In one round of edits, so that boards leave most of the rate limit to posts.
const MOST_AT_ONCE: u32 = 10;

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

impl Tables {
    /// With `early`, it does not wait for more changes to gather.
    pub async fn due_boards(&self, early: bool) -> Result<Vec<Refresh>, StoreError> {
        let mut writer = self.store.writer().await;
        let (mut tx, now, mut due) = (writer.begin().await?, self.now(), Vec::new());
        let taken = now.play + RETRY;
        for board in tx
            .take_due_boards(now.play + if early { COALESCING } else { 0 }, taken, MOST_AT_ONCE)
            .await?
        {
            let Board { server, channel, .. } = board;
            let record: Record = tx.table(channel).await.ok().flatten().unwrap_or_default();
            let conflict =
                record.state.latest().ok().filter(|conflict| conflict.ticket == board.conflict);
            let caller = Caller { server, channel, parent: record.parent, ..Caller::default() };
            let loaded = tx.load::<IgnoredAny>(caller.place(), None, now.wall).await?;
            let settings = Layers::of(&caller, loaded.settings, Some(&record)).in_force();
            let mut post = record
                .state
                .scoreboard(&settings)
                .ok()
                .filter(|_| conflict.is_some())
                .map(|summary| Post::summary(summary, Audience::Table));
            let is_over = conflict.is_none_or(Conflict::is_over);
            if let Some(post) = &mut post {
                let link = tx
                    .link(server, channel, record.last_summary)
                    .await?
                    .filter(|_| conflict.is_some_and(|conflict| !conflict.is_gathering()));
                (post.map, post.lines) =
                    (None, Vec::from_iter(link.map(|link| format!("[The last summary]({link})"))));
                post.panels.splice(..0, (!is_over).then(|| super::prompt::next(&record, now)));
                post.buttons.extend((!is_over).then(|| Button::other("Status", Press::Status)));
            }
            let post = post.filter(|post| {
                Some(digest(post)) != board.digest && !(is_over && board.message.is_none())
            });
            due.push(Refresh { board, post, is_over, taken });
        }
        tx.commit().await.map(|()| due)
    }

    pub async fn save_boards(
        &self,
        refreshed: Vec<(Refresh, BoardState)>,
    ) -> Result<(), StoreError> {
        let mut writer = self.store.writer().await;
        let mut tx = writer.begin().await?;
        for (Refresh { board, post, is_over, taken }, state) in refreshed {
            match state {
                BoardState::Behind(wait) => {
                    tx.save_board(
                        &board,
                        taken,
                        Some(self.now().play + wait.unwrap_or(RETRY).max(COALESCING + 1)),
                    )
                    .await?
                }
                _ if is_over
                    && tx
                        .table::<Record>(board.channel)
                        .await
                        .ok()
                        .flatten()
                        .is_none_or(|record| record.board != Some(board.conflict)) =>
                {
                    tx.close_board(&board).await?
                }
                BoardState::Shown(message) => {
                    tx.save_board(
                        &Board {
                            message: Some(message),
                            digest: post.as_ref().map(digest),
                            ..board
                        },
                        taken,
                        None,
                    )
                    .await?
                }
                BoardState::Left => tx.save_board(&board, taken, None).await?,
            }
        }
        tx.commit().await
    }
}
