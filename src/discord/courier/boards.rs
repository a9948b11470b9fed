//! Keeping the pinned boards up to date. Play never waits for one.
//!
//! A board is edited three seconds after a summary, and in mid-turn it gathers changes for ten
//! minutes. None is started while a post or an edit is waiting for the bot's allowance of requests.
//!
//! A board that was deleted is found out at its next edit, and posted again. If the fate of that
//! post is unknown, the next try looks for the board in the channel's history first.

use futures_util::future::join_all;

use super::{Courier, Urgency, seconds_until_retry};
use crate::discord::render::{self, OutgoingMessage, footer};
use crate::discord::rest::{RestError, code};
use crate::ids::MessageId;
use crate::store::StoreError;
use crate::table::{BoardRefresh, Post, RefreshOutcome};

impl Courier {
    /// Refreshes the boards that are due, and says whether there were any.
    pub async fn refresh_boards(&self, urgency: Urgency) -> Result<bool, StoreError> {
        if urgency == Urgency::WhenDue && self.rest.is_busy() {
            return Ok(false);
        }
        let due = self.tables.due_boards(urgency == Urgency::Early).await?;
        if due.is_empty() {
            return Ok(false);
        }

        let states = join_all(due.iter().map(|refresh| self.refresh_board(refresh))).await;
        self.tables.save_boards(due.into_iter().zip(states).collect()).await?;
        Ok(true)
    }

    async fn refresh_board(&self, refresh: &BoardRefresh) -> RefreshOutcome {
        let channel = refresh.board.channel;
        let state = match self.show_board(refresh).await {
            Ok(Some(message)) => RefreshOutcome::Shown(message),
            Err(RestError::RateLimited(wait)) => RefreshOutcome::Behind(seconds_until_retry(wait)),
            Err(RestError::Unsure(_)) => RefreshOutcome::Behind(None),
            Err(RestError::Gone(code)) => {
                self.note_if_channel_deleted(channel, code).await;
                RefreshOutcome::Left
            }
            Ok(None) | Err(_) => RefreshOutcome::Left,
        };

        if refresh.is_over
            && let Some(message) = refresh.board.message
        {
            self.rest.unpin(channel, message).await.ok();
        }
        state
    }

    /// Edits the board's message, or gives it a new one. `None` if there is nothing new to show, or
    /// the message's id is not known.
    async fn show_board(&self, refresh: &BoardRefresh) -> Result<Option<MessageId>, RestError> {
        let Some(post) = &refresh.post else { return Ok(None) };
        let channel = refresh.board.channel;

        if let Some(message) = refresh.board.message {
            match self.rest.replace_message(channel, message, render_board(post).await?).await {
                Ok(()) => return Ok(Some(message)),
                // Someone deleted it, and it is still needed.
                Err(RestError::Gone(code::UNKNOWN_MESSAGE)) if !refresh.is_over => {}
                Err(error) => return Err(error),
            }
        }

        let message = self.find_or_post_board(refresh, post).await?;
        if let Some(message) = message {
            self.rest.pin(channel, message).await.ok();
        }
        Ok(message)
    }

    /// Uses the message of an earlier try, if the history shows one. `None` if it was posted, but
    /// its id is not known.
    async fn find_or_post_board(
        &self,
        refresh: &BoardRefresh,
        post: &Post,
    ) -> Result<Option<MessageId>, RestError> {
        let channel = refresh.board.channel;
        let mut message = render_board(post).await?;
        if let Some(after) = refresh.board.tried_after {
            let history = self.rest.history(channel, after.0, footer::names_a_board).await?;
            match history {
                Some(history) => {
                    if let Some(found) = history.find(footer::names_a_board) {
                        self.rest.replace_message(channel, found, message).await?;
                        return Ok(Some(found));
                    }
                }
                // The history could not be read, so the earlier try may have arrived.
                None => message.mark_as_a_possible_repeat(),
            }
        }
        self.rest.post(channel, message, &nonce(refresh)).await
    }
}

async fn render_board(post: &Post) -> Result<OutgoingMessage, RestError> {
    render::board(post).await.ok_or(RestError::Rejected(code::NONE))
}

/// It stays the same until the board has a new message, so a post whose answer was lost is not made
/// twice.
fn nonce(refresh: &BoardRefresh) -> String {
    let board = &refresh.board;
    let replaced_id = board.message.map_or(board.channel.0, |message| message.0);
    let conflict = board.conflict.0 & 0xffff_ffff;
    format!("b{replaced_id:016x}{conflict:08x}")
}
