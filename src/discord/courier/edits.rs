//! Bringing posted messages up to date.
//!
//! Apart from a summary, a post is a function of its log entries. So an edit is only a row that
//! names the post, stored by the command that changed it. Two seconds later the courier tells the
//! post afresh, with all that has changed by then. A version on the row keeps a change that comes
//! during an edit from being taken for sent. The edit for a command with a secret in it waits up to
//! five minutes, while its GM still owes something in that turn.
//!
//! Edits have no place in a channel's queue, since Discord can hold back those to an old message
//! for a long time. A failure is tried again from 5 s, doubling up to 30 minutes. If the message is
//! gone or the edit is rejected, the post goes back into the outbox.
//!
//! Only a post that is one message is edited: a turn that outgrows its message goes on in a new
//! one. For 14 minutes, a command's reply is edited through its interaction's token, which costs
//! none of the bot's allowance of requests.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::{Courier, Urgency, seconds_until_retry};
use crate::discord::background::log_failure;
use crate::discord::render;
use crate::discord::rest::{RestError, code};
use crate::ids::{ChannelId, MessageId};
use crate::store::{OwedEdit, StoreError};
use crate::sync::lock;
use crate::table::{EditOutcome, Post};

/// An interaction's token lasts 15 minutes.
const TOKEN_LIFETIME: Duration = Duration::from_secs(14 * 60);
const MOST_TOKENS: usize = 10_000;
/// So many of a channel's edits share one read and one write of the database.
const BATCH_SIZE: usize = 10;

impl Courier {
    /// Starts a task for each channel with edits that are due, and says whether there were any.
    pub async fn start_edits(&self, urgency: Urgency) -> Result<bool, StoreError> {
        // Copied before the search, whose results may hold an edit that was finished during it.
        let busy_channels = lock(&self.channels_being_edited).clone();
        let mut due = self.tables.due_edits(urgency == Urgency::Early).await?;
        due.retain(|edit| !busy_channels.contains(&edit.channel));

        for edits in due.chunk_by(|edit, next| edit.channel == next.channel) {
            let Some(&OwedEdit { channel, .. }) = edits.first() else { continue };
            let was_idle = lock(&self.channels_being_edited).insert(channel);
            if was_idle {
                self.work.spawn(self.clone().edit_channel(channel, edits.to_vec()));
            }
        }
        Ok(!due.is_empty())
    }

    pub fn remember_reply_token(&self, reply: MessageId, token: &str) {
        lock(&self.reply_tokens).insert(reply, token);
    }

    async fn edit_channel(self, channel: ChannelId, edits: Vec<OwedEdit>) {
        for batch in edits.chunks(BATCH_SIZE) {
            log_failure("an edit", self.edit_batch(batch).await);
        }
        lock(&self.channels_being_edited).remove(&channel);
    }

    async fn edit_batch(&self, edits: &[OwedEdit]) -> Result<(), StoreError> {
        let posts = self.tables.posts_for_edits(edits).await?;
        let mut outcomes = Vec::new();
        for (edit, post) in edits.iter().zip(posts) {
            outcomes.push((*edit, self.edit_post(edit, post).await));
        }
        self.tables.save_edits(outcomes, self.postbox()).await
    }

    async fn edit_post(&self, edit: &OwedEdit, mut post: Post) -> EditOutcome {
        let mut sent = self.send_edit(edit, &post).await;
        if sent == Err(RestError::Blocked(code::THREAD_ARCHIVED))
            && self.rest.unarchive(edit.channel).await.is_ok()
        {
            sent = self.send_edit(edit, &post).await;
        }
        // It may be only files that are not allowed.
        if matches!(sent, Err(RestError::Blocked(_))) && post.drop_files() {
            sent = self.send_edit(edit, &post).await;
        }

        match sent {
            Ok(()) => EditOutcome::Shown,
            Err(RestError::Gone(code::UNKNOWN_MESSAGE) | RestError::Rejected(_)) => {
                EditOutcome::Lost(Box::new(post))
            }
            // The channel or the server is gone, so nothing more is owed.
            Err(RestError::Gone(code)) => {
                self.note_if_channel_deleted(edit.channel, code).await;
                EditOutcome::Shown
            }
            Err(RestError::RateLimited(wait)) => EditOutcome::Behind(seconds_until_retry(wait)),
            Err(failure) => {
                tracing::warn!(
                    channel = edit.channel.0,
                    post = edit.post.0,
                    ?failure,
                    "an edit waits"
                );
                EditOutcome::Behind(None)
            }
        }
    }

    /// A post of several messages is left as it is. Only an undo or a correction changes one, and
    /// each of those has a post of its own.
    async fn send_edit(&self, edit: &OwedEdit, post: &Post) -> Result<(), RestError> {
        let messages = render::post(post, Some(edit.post), &self.tables).await;
        let Some(id) = edit.message else { return Ok(()) };
        let Ok([message]) = <[_; 1]>::try_from(messages) else { return Ok(()) };

        let token = lock(&self.reply_tokens).get(id);
        if let Some(token) = token {
            if self.rest.update_reply(&token, message.clone()).await {
                return Ok(());
            }
            lock(&self.reply_tokens).remove(id);
        }
        self.rest.update_message(edit.channel, id, message).await
    }
}

/// The interaction tokens of the latest replies. They are secrets, and so are kept only in memory.
#[derive(Default)]
pub(super) struct ReplyTokens {
    /// Oldest first, since a later message has a higher id.
    by_reply: BTreeMap<MessageId, ReplyToken>,
}

struct ReplyToken {
    text: String,
    received: Instant,
}

impl ReplyTokens {
    fn insert(&mut self, reply: MessageId, token: &str) {
        let token = ReplyToken { text: token.to_owned(), received: Instant::now() };
        self.by_reply.insert(reply, token);
        while self.by_reply.len() > MOST_TOKENS || self.has_the_oldest_expired() {
            self.by_reply.pop_first();
        }
    }

    fn get(&self, reply: MessageId) -> Option<String> {
        let token = self.by_reply.get(&reply)?;
        if token.has_expired() { None } else { Some(token.text.clone()) }
    }

    fn remove(&mut self, reply: MessageId) {
        self.by_reply.remove(&reply);
    }

    fn has_the_oldest_expired(&self) -> bool {
        self.by_reply.values().next().is_some_and(ReplyToken::has_expired)
    }
}

impl ReplyToken {
    fn has_expired(&self) -> bool {
        self.received.elapsed() >= TOKEN_LIFETIME
    }
}
