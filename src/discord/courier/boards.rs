//! Keeping the pinned boards up to date. Play never waits for one.

use futures_util::future::join_all;

use super::Courier;
use crate::discord::render::{self, BOARD, Message};
use crate::discord::rest::{RestError, UNKNOWN_MESSAGE};
use crate::ids::MessageId;
use crate::store::StoreError;
use crate::table::{BoardState, Refresh};

impl Courier {
    /// Says whether any was due.
    pub async fn refresh_boards(&self, early: bool) -> Result<bool, StoreError> {
        if self.0.rest.is_pressed() && !early {
            return Ok(false);
        }
        let due = self.0.tables.due_boards(early).await?;
        if due.is_empty() {
            return Ok(false);
        }
        let refresh = async |refresh: Refresh| {
            let state = match self.show(&refresh).await {
                Ok(shown) => shown.map_or(BoardState::Left, BoardState::Shown),
                Err(RestError::RateLimited(wait)) => {
                    BoardState::Behind(i64::try_from(wait.as_secs() + 1).ok())
                }
                Err(RestError::Unsure(_)) => BoardState::Behind(None),
                Err(RestError::Gone(code)) => {
                    self.0.note_if_deleted(refresh.board.channel, code).await;
                    BoardState::Left
                }
                Err(_) => BoardState::Left,
            };
            if let Some(id) = refresh.board.message.filter(|_| refresh.is_over) {
                self.0.rest.pin(refresh.board.channel, id, false).await.ok();
            }
            (refresh, state)
        };
        self.0.tables.save_boards(join_all(due.into_iter().map(refresh)).await).await.map(|()| true)
    }

    async fn show(
        &self,
        Refresh { board, post, is_over, .. }: &Refresh,
    ) -> Result<Option<MessageId>, RestError> {
        let (rest, Some(post)) = (&self.0.rest, post) else { return Ok(None) };
        let message = async || render::board(post).await.ok_or(RestError::Rejected(0));
        if let Some(id) = board.message {
            match rest.edit(board.channel, id, message().await?, Message::rewrite).await {
                Err(RestError::Gone(UNKNOWN_MESSAGE)) if !is_over => {}
                edited => return edited.map(|()| Some(id)),
            }
        }
        let is_a_board = |footer: &str| footer.starts_with(BOARD);
        let history = match board.tried_after {
            Some(after) => rest.history(board.channel, after.0, is_a_board).await?,
            None => Some(Vec::new()),
        };
        if let Some(&(_, id)) = history.iter().flatten().find(|(footer, _)| is_a_board(footer)) {
            rest.edit(board.channel, id, message().await?, Message::rewrite).await?;
            rest.pin(board.channel, id, true).await.ok();
            return Ok(Some(id));
        }
        // The same until it is replaced, so that a post whose answer was lost is not made twice.
        let nonce = format!(
            "b{:016x}{:08x}",
            board.message.map_or(board.channel.0, |old| old.0),
            board.conflict.0 & 0xffff_ffff
        );
        let message = message().await?;
        let message = if history.is_none() { message.perhaps_repeated() } else { message };
        let id = rest.post(board.channel, message, &nonce).await?;
        if let Some(id) = id {
            rest.pin(board.channel, id, true).await.ok();
        }
        Ok(id)
    }
}
