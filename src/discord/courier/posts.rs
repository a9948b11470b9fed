//! Sending one post, with retries that take care not to repeat it.
//!
//! Each message has a nonce, and its post's number in its footer. When a post's fate is unknown,
//! the courier reads up to 1,000 messages after the interaction that caused it, and sends only what
//! is not there. If it cannot read them, the nonce stops a repeat for a few minutes, and the footer
//! says that the message may be one.
//!
//! | Discord says | The courier |
//! |---|---|
//! | No requests remaining | Waits for the reset before the next on that route |
//! | 429 | Waits for `retry_after`, as does all else on that route and channel, and longer if it comes again. All channels wait if the limit is global. |
//! | 5xx, or nothing in 10 s | Checks the history and tries again, from 0.5 s, doubling up to 30 minutes |
//! | An archived thread | Reopens it, once |
//! | No permission, or a locked thread | Tries without its pictures, if they may be the cause. Then keeps the backlog, and tries again from 5 s, at the channel's next post, or when it is brought into the thread. |
//! | The message is invalid or filtered | If invalid, sends it without its avatar, then as its words alone. Failing that, or if filtered, sends a notice with the same pings. |
//! | The channel is gone | Drops the post, and stops waiting there |
//! | 401 | Stops the bot |

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::oneshot;

use super::queue::{DelayCause, PostOrigin};
use super::{Courier, OutboxPost};
use crate::discord::render::{self, OutgoingMessage};
use crate::discord::rest::{History, RestError, code};
use crate::ids::MessageId;
use crate::table::DeliveredReply;

const FIRST_WAIT_WHEN_UNSURE: Duration = Duration::from_millis(500);
const FIRST_WAIT_WHEN_BLOCKED: Duration = Duration::from_secs(5);
const FIRST_WAIT_WHEN_LIMITED: Duration = Duration::from_millis(100);
const LONGEST_WAIT_WHEN_LIMITED: Duration = Duration::from_secs(30);
const LONGEST_WAIT: Duration = Duration::from_secs(30 * 60);
/// Users are told of a rate limit only if its wait is longer than this.
const LONGEST_UNREPORTED_WAIT: Duration = Duration::from_secs(5);
/// Users are told that Discord is not answering only after so many failures.
const UNREPORTED_FAILURES: u32 = 3;

/// A post that is being sent, and how far it has got.
struct PostInFlight {
    outbox_post: OutboxPost,
    /// An entry for each of its messages that has been sent, with the id if that is known.
    sent_parts: Vec<Option<MessageId>>,
    /// Whether more of it may be in the channel than `sent_parts` shows.
    is_in_doubt: bool,
    failures: u32,
    has_tried_unarchiving: bool,
    /// Whether Discord rejected the real post, so that this is now a notice in its place.
    is_a_notice: bool,
}

impl Courier {
    /// Tries until the post is sent or never can be. Gives its first message's id, if that is
    /// known.
    pub(super) async fn deliver(
        &self,
        outbox_post: OutboxPost,
        origin: PostOrigin,
        history: &mut History,
    ) -> Option<MessageId> {
        let mut post = PostInFlight::new(outbox_post);
        match origin {
            PostOrigin::New => {}
            PostOrigin::PerhapsSent => post.is_in_doubt = true,
            PostOrigin::Reply(command) => {
                let (reply_permit, receipt) = oneshot::channel();
                let was_command_waiting = command.send(reply_permit).is_ok();
                match receipt.await {
                    Ok(Some(DeliveredReply { message, is_whole: true })) => return message,
                    Ok(Some(DeliveredReply { message, is_whole: false })) => {
                        post.sent_parts.push(message)
                    }
                    Ok(None) => {}
                    // A reply that failed may still have arrived, with only its answer lost.
                    Err(_) => post.is_in_doubt = was_command_waiting,
                }
            }
        }

        while let Err(error) = self.send_remaining_parts(&mut post, history).await {
            if self.recover(&mut post, error).await.is_break() {
                return None;
            }
            post.failures = post.failures.saturating_add(1);
        }
        post.sent_parts.into_iter().flatten().next()
    }

    async fn send_remaining_parts(
        &self,
        post: &mut PostInFlight,
        history: &mut History,
    ) -> Result<(), RestError> {
        let channel = post.outbox_post.channel;
        let messages =
            render::post(&post.outbox_post.post, Some(post.outbox_post.number), &self.tables).await;

        let mut may_repeat = false;
        if post.is_in_doubt
            && let Some(last_footer) = messages.last().and_then(|last| last.footer.as_deref())
        {
            if history.with_footer(last_footer).is_none() {
                let is_the_last = |footer: &str| footer == last_footer;
                let read =
                    self.rest.history(channel, post.outbox_post.cause.0, is_the_last).await?;
                may_repeat = read.is_none();
                *history = read.unwrap_or_default();
            }
            post.note_parts_found(&messages, history);
        }

        for mut message in messages.into_iter().skip(post.sent_parts.len()) {
            if may_repeat {
                message.mark_as_a_possible_repeat();
            }
            let id = self.rest.post(channel, message, &post.next_nonce()).await?;
            post.sent_parts.push(id);
        }
        Ok(())
    }

    /// Does what this module's table says of an error. `Break` means that there is no next try.
    async fn recover(&self, post: &mut PostInFlight, error: RestError) -> ControlFlow<()> {
        let channel = post.outbox_post.channel;
        match error {
            RestError::RateLimited(wait) => self.wait_out_rate_limit(post, wait).await,
            RestError::Unsure(problem) => self.wait_after_no_answer(post, &problem).await,
            RestError::Blocked(code::THREAD_ARCHIVED) if !post.has_tried_unarchiving => {
                post.has_tried_unarchiving = true;
                self.rest.unarchive(channel).await.ok();
            }
            // It may be only files that are not allowed, and the words say where everyone is.
            RestError::Blocked(code::NO_PERMISSION | code::NO_UPLOADS) if post.has_pictures() => {
                Arc::make_mut(&mut post.outbox_post.post).drop_files();
            }
            RestError::Blocked(code) => self.wait_while_blocked(post, code).await,
            RestError::Rejected(code) if !post.is_a_notice => {
                let number = post.outbox_post.number;
                tracing::error!(channel = channel.0, post = number.0, code, "a post was rejected");
                post.replace_with_a_notice();
            }
            RestError::Rejected(code) | RestError::Gone(code) => {
                let post = post.outbox_post.number.0;
                tracing::error!(channel = channel.0, post, code, "a post can never be sent");
                self.note_if_channel_deleted(channel, code).await;
                return ControlFlow::Break(());
            }
            RestError::TokenRejected => {
                self.token_rejected.cancel();
                self.pause(channel, LONGEST_WAIT).await;
            }
        }
        ControlFlow::Continue(())
    }

    /// Discord bans an address that meets too many rate limits, so each one waits longer.
    async fn wait_out_rate_limit(&self, post: &PostInFlight, asked_for: Duration) {
        let backoff = post.backoff(FIRST_WAIT_WHEN_LIMITED).min(LONGEST_WAIT_WHEN_LIMITED);
        let wait = asked_for.max(backoff);
        let delay =
            if wait > LONGEST_UNREPORTED_WAIT { Some(DelayCause::RateLimited) } else { None };
        self.set_delay(post.outbox_post.channel, delay);
        tokio::time::sleep(wait).await;
    }

    async fn wait_after_no_answer(&self, post: &mut PostInFlight, problem: &str) {
        let OutboxPost { channel, number, .. } = post.outbox_post;
        tracing::warn!(
            channel = channel.0,
            post = number.0,
            problem,
            "a post may not have arrived"
        );
        post.is_in_doubt = true;
        let delay =
            if post.failures >= UNREPORTED_FAILURES { Some(DelayCause::NoAnswer) } else { None };
        self.set_delay(channel, delay);
        self.pause(channel, post.backoff(FIRST_WAIT_WHEN_UNSURE)).await;
    }

    async fn wait_while_blocked(&self, post: &PostInFlight, code: u32) {
        let OutboxPost { channel, number, .. } = post.outbox_post;
        tracing::warn!(
            channel = channel.0,
            post = number.0,
            code,
            "not allowed to post, so the backlog waits"
        );
        self.set_delay(channel, Some(DelayCause::Blocked(code)));
        self.pause(channel, post.backoff(FIRST_WAIT_WHEN_BLOCKED)).await;
    }
}

impl PostInFlight {
    fn new(outbox_post: OutboxPost) -> Self {
        Self {
            outbox_post,
            sent_parts: Vec::new(),
            is_in_doubt: false,
            failures: 0,
            has_tried_unarchiving: false,
            is_a_notice: false,
        }
    }

    /// Counts as sent every message up to the last one that the history shows.
    fn note_parts_found(&mut self, messages: &[OutgoingMessage], history: &History) {
        let find = |message: &OutgoingMessage| history.with_footer(message.footer.as_deref()?);
        let mut found: Vec<Option<MessageId>> = messages.iter().map(find).collect();
        if let Some(last_found) = found.iter().rposition(Option::is_some) {
            found.truncate(last_found + 1);
            self.sent_parts = found;
        }
    }

    /// Nonces are shared by all of a bot's channels, and have at most 25 characters.
    fn next_nonce(&self) -> String {
        let cause = self.outbox_post.cause.0;
        let number = self.outbox_post.number.0 & 0xf_ffff;
        let part = self.sent_parts.len() & 0xffff;
        format!("{cause:016x}{number:05x}{part:04x}")
    }

    /// `first_wait`, doubled for each failure so far.
    fn backoff(&self, first_wait: Duration) -> Duration {
        first_wait.saturating_mul(1 << self.failures.min(16)).min(LONGEST_WAIT)
    }

    fn has_pictures(&self) -> bool {
        self.outbox_post.post.map.is_some() || !self.outbox_post.post.portraits().is_empty()
    }

    fn replace_with_a_notice(&mut self) {
        self.outbox_post.post = Arc::new(self.outbox_post.post.in_place_of_rejected());
        self.sent_parts.clear();
        self.is_a_notice = true;
        // With the same cause, the notice would repeat the nonce of a part that did arrive.
        self.outbox_post.cause.0 += 1;
    }
}
