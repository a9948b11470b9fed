//! Keeping the bot's requests within Discord's rate limits.
//!
//! Discord allows a bot 50 requests a second in all, unless `REQUEST_LIMIT` says otherwise. The bot
//! spends at most four fifths of that at a steady rate, and edits give way to posts.
//!
//! Each route of each channel has a limit too. When an answer says that none of its requests
//! remain, or is a 429, every request on that route waits. If the limit is global, every request
//! does.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::time::Duration;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use reqwest::{Method, Request};
use tokio::sync::RwLock;
use tokio::time::{Instant, sleep};

use super::RestError;
use crate::sync::lock;

/// A longer wait for a rate limit is left to the caller, who may have other things to do.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// How often an edit looks whether the posts ahead of it have gone.
const POLL_INTERVAL: Duration = Duration::from_millis(25);

pub struct RateLimits {
    /// The bot's allowance of requests a second.
    allowance: DefaultDirectRateLimiter,
    /// Each post or read holds this for reading while it waits for the allowance. So it can be
    /// written only when none is waiting.
    waiting_posts: RwLock<()>,
    /// Every other request holds this while it waits, so only one at a time competes with posts.
    waiting_edit: tokio::sync::Mutex<()>,
    /// The end of the last global rate limit.
    all_paused_until: Mutex<Instant>,
    buckets_paused_until: Mutex<HashMap<Bucket, Instant>>,
}

/// The requests that share one of Discord's limits, such as the edits of one channel's messages.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bucket {
    method: Method,
    /// The path, without any message's id.
    route: String,
}

impl Bucket {
    pub fn of(request: &Request) -> Self {
        let mut route = request.url().path();
        if route.contains("/messages/") {
            route = route.trim_end_matches(char::is_numeric);
        }
        Self { method: request.method().clone(), route: route.to_owned() }
    }
}

impl RateLimits {
    pub fn new(requests_a_second: NonZeroU32) -> Self {
        Self {
            allowance: RateLimiter::direct(quota(requests_a_second)),
            waiting_posts: RwLock::default(),
            waiting_edit: tokio::sync::Mutex::default(),
            all_paused_until: Mutex::new(Instant::now()),
            buckets_paused_until: Mutex::default(),
        }
    }

    /// Waits until a request may be sent. It fails at once if a pause has long to run.
    pub async fn wait_to_send(&self, bucket: &Bucket) -> Result<(), RestError> {
        self.wait_out_pauses(bucket).await?;
        self.wait_for_allowance(&bucket.method).await;
        // Another request may have met a limit meanwhile.
        self.wait_out_pauses(bucket).await
    }

    pub fn is_any_request_waiting(&self) -> bool {
        self.is_a_post_waiting() || self.waiting_edit.try_lock().is_err()
    }

    pub fn pause_everything(&self, wait: Duration) {
        *lock(&self.all_paused_until) = Instant::now() + wait;
    }

    /// A bucket's pause holds for posts and boards alike, and is never shortened.
    pub fn pause_bucket(&self, bucket: Bucket, wait: Duration) {
        let now = Instant::now();
        let mut paused_until = lock(&self.buckets_paused_until);
        paused_until.retain(|_, until| *until > now);
        let until = paused_until.entry(bucket).or_insert(now);
        *until = (now + wait).max(*until);
    }

    fn is_a_post_waiting(&self) -> bool {
        self.waiting_posts.try_write().is_err()
    }

    /// A post may hold a ping or a summary, so it waits behind at most one edit.
    async fn wait_for_allowance(&self, method: &Method) {
        if method == Method::POST || method == Method::GET {
            let _waiting = self.waiting_posts.read().await;
            self.allowance.until_ready().await;
        } else {
            let _waiting = self.waiting_edit.lock().await;
            while self.is_a_post_waiting() {
                sleep(POLL_INTERVAL).await;
            }
            self.allowance.until_ready().await;
        }
    }

    async fn wait_out_pauses(&self, bucket: &Bucket) -> Result<(), RestError> {
        loop {
            let wait = self.remaining_pause(bucket);
            if wait.is_zero() {
                return Ok(());
            }
            if wait > LONGEST_PAUSE {
                return Err(RestError::RateLimited(wait));
            }
            sleep(wait).await;
        }
    }

    fn remaining_pause(&self, bucket: &Bucket) -> Duration {
        let mut until = *lock(&self.all_paused_until);
        if let Some(bucket_until) = lock(&self.buckets_paused_until).get(bucket) {
            until = until.max(*bucket_until);
        }
        until.saturating_duration_since(Instant::now())
    }
}

/// Four fifths of the limit are spread over each second, and a sixth may go at once. Together they
/// keep every second within the limit.
fn quota(limit: NonZeroU32) -> Quota {
    let within_bounds =
        |count: u32| NonZeroU32::new(count.min(1_000_000)).unwrap_or(NonZeroU32::MIN);
    let steady = within_bounds(limit.get() / 5 * 4);
    let burst = within_bounds(limit.get() / 6);
    Quota::per_second(steady).allow_burst(burst)
}
