//! Bringing posted messages up to date. They have no place in a channel's lane, since Discord may
//! hold back edits to an old message for a long time.

use std::collections::BTreeMap;

use std::time::{Duration, Instant};

use super::Courier;
use crate::discord::background::note;
use crate::discord::render::{self, Message};
use crate::discord::rest::{ARCHIVED, RestError, UNKNOWN_MESSAGE};
use crate::ids::MessageId;
use crate::store::{OwedEdit, StoreError};
use crate::sync::lock;
use crate::table::{Post, Retold};

/// An interaction's token lasts 15 minutes.
const TOKEN_LIFE: Duration = Duration::from_secs(14 * 60);
const MOST_TOKENS: usize = 10_000;
/// So many of a channel's edits share one read and one write.
const MOST_AT_ONCE: usize = 10;

/// The tokens of the latest replies, with when each came. They are secrets, and so are never stored.
pub(super) type Replies = BTreeMap<MessageId, (Instant, Box<str>)>;

impl Courier {
    pub fn note_reply(&self, message: MessageId, token: &str) {
        let mut replies = lock(&self.0.replies);
        replies.insert(message, (Instant::now(), token.into()));
        while replies.len() > MOST_TOKENS
            || replies.values().next().is_some_and(|it| it.0.elapsed() > TOKEN_LIFE)
        {
            replies.pop_first();
        }
    }

    /// Starts on those that are due, a task for each channel, and says whether there were any.
    pub async fn make_edits(&self, early: bool) -> Result<bool, StoreError> {
        // One that ends during the search may be in its results, as it was before.
        let busy = lock(&self.0.editing).clone();
        let mut due = self.0.tables.due_edits(early).await?;
        due.retain(|it| !busy.contains(&it.channel));
        for edits in due.chunk_by(|a, b| a.channel == b.channel) {
            let (courier, edits) = (self.clone(), edits.to_vec());
            if lock(&self.0.editing).insert(edits[0].channel) {
                self.0.work.spawn(async move {
                    for some in edits.chunks(MOST_AT_ONCE) {
                        note("an edit", courier.make_all(some).await);
                    }
                    lock(&courier.0.editing).remove(&edits[0].channel);
                });
            }
        }
        Ok(!due.is_empty())
    }

    async fn make_all(&self, edits: &[OwedEdit]) -> Result<(), StoreError> {
        let mut made = Vec::new();
        for (edit, post) in edits.iter().zip(self.0.tables.retold(edits).await?) {
            made.push((*edit, self.make(edit, post).await));
        }
        self.0.tables.save_edits(made, self.postbox()).await
    }

    async fn make(&self, edit: &OwedEdit, mut post: Post) -> Retold {
        let mut sent = self.retell(edit, &post).await;
        if sent == Err(RestError::Blocked(ARCHIVED))
            && self.0.rest.unarchive(edit.channel).await.is_ok()
        {
            sent = self.retell(edit, &post).await;
        }
        if matches!(sent, Err(RestError::Blocked(_))) && post.drop_files() {
            sent = self.retell(edit, &post).await;
        }
        match sent {
            Ok(()) => Retold::Shown,
            Err(RestError::Gone(UNKNOWN_MESSAGE) | RestError::Rejected(_)) => {
                Retold::Lost(Box::new(post))
            }
            Err(RestError::Gone(code)) => {
                self.0.note_if_deleted(edit.channel, code).await;
                Retold::Shown
            }
            Err(RestError::RateLimited(wait)) => {
                Retold::Behind(i64::try_from(wait.as_secs() + 1).ok())
            }
            Err(failure) => {
                tracing::warn!(
                    channel = edit.channel.0,
                    post = edit.post.0,
                    ?failure,
                    "an edit waits"
                );
                Retold::Behind(None)
            }
        }
    }

    /// A post of several messages is left as it is. Only an undo or a correction changes one, and
    /// each of those has a post of its own.
    async fn retell(&self, edit: &OwedEdit, post: &Post) -> Result<(), RestError> {
        let messages = render::post(post, Some(edit.post), &self.0.tables).await;
        let (Some(id), Ok([message])) = (edit.message, <[_; 1]>::try_from(messages)) else {
            return Ok(());
        };
        let reply =
            lock(&self.0.replies).get(&id).filter(|it| it.0.elapsed() < TOKEN_LIFE).cloned();
        if let Some((_, token)) = reply {
            if self.0.rest.retell_reply(&token, message.clone()).await.is_some() {
                return Ok(());
            }
            lock(&self.0.replies).remove(&id);
        }
        self.0.rest.edit(edit.channel, id, message, Message::retell).await
    }
}
