//! Handing committed posts to whoever sends them, and hearing that they have gone.
//!
//! A post stays in the store's outbox from its commit until it is cleared, so one that a crash has
//! kept back is in the next run's backlog.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::SignedDuration;
use tokio::sync::oneshot;

use super::board::{BOARD_DELAY, BOARD_DELAY_IN_MID_TURN};
use super::post::Post;
use crate::clock::Now;
use crate::ids::{ChannelId, MessageId, PortraitId};
use crate::store::{Delivery, OwedPost, Tx};
use crate::table::input::caller::Caller;
use crate::table::{Stored, Tables};

/// Discord repeats an interaction only when a connection resumes, which it must within minutes.
const INTERACTIONS_KEPT_FOR: SignedDuration = SignedDuration::from_hours(1);

#[derive(Clone, Copy)]
pub struct SentPost {
    pub delivery: Delivery,
    pub is_a_summary: bool,
}

/// Takes committed posts, in order, to send them.
pub trait Postbox: Send + Sync {
    /// A post that may be a command's `reply` comes with a way to say that its turn has come.
    fn accept(&self, owed_post: OwedPost<Arc<Post>>, reply: Option<oneshot::Sender<ReplyPermit>>);

    /// How many of a channel's posts are waiting.
    fn waiting(&self, _: ChannelId) -> usize {
        0
    }

    /// Why the posts are not going out where the caller is, if they are not.
    fn delay_advice(&self, _: &Caller) -> Option<&'static str> {
        None
    }
}

/// Every earlier post in the channel has gone, so a reply may. Its holder sends back how that went:
/// `None` hands the post back unsent. Dropping it leaves the postbox to find out whether it
/// arrived.
pub type ReplyPermit = oneshot::Sender<Option<DeliveredReply>>;

/// Word that a command's reply has arrived.
#[derive(Debug)]
pub struct DeliveredReply {
    pub message: Option<MessageId>,
    /// A long post goes on in further messages, which are left to the postbox.
    pub is_whole: bool,
}

impl Tables {
    /// What an earlier run committed and may not have sent.
    pub async fn backlog(&self) -> Stored<Vec<OwedPost<Arc<Post>>>> {
        self.store.read(|mut tx| tx.outbox()).await
    }

    /// The JPEGs that a post shows. It is worth sending without one that is gone, or cannot be
    /// read.
    pub async fn portraits_for(&self, post: &Post) -> BTreeMap<PortraitId, Vec<u8>> {
        let mut portraits = BTreeMap::new();
        for id in post.portraits() {
            if let Ok(Some(jpeg)) = self.store.read(move |mut tx| tx.portrait(id)).await {
                portraits.insert(id, jpeg);
            }
        }
        portraits
    }

    /// Clears posts from the outbox, in one write.
    pub async fn note_delivered(&self, sent: Vec<SentPost>) -> Stored<()> {
        let now = self.now();
        self.store.write(move |tx| clear_from_the_outbox(tx, &sent, now)).await
    }
}

fn clear_from_the_outbox(tx: &mut Tx, sent: &[SentPost], now: Now) -> Stored<()> {
    tx.mark_delivered(sent.iter().map(|post| post.delivery))?;

    let mut after_a_summary = BTreeSet::new();
    let mut in_mid_turn = BTreeSet::new();
    for &SentPost { delivery, is_a_summary } in sent {
        if is_a_summary {
            after_a_summary.insert(delivery.channel);
        } else {
            in_mid_turn.insert(delivery.channel);
        }
    }
    let soon = now.play + BOARD_DELAY;
    tx.outdate_boards(&after_a_summary, soon, soon)?;
    tx.outdate_boards(&in_mid_turn, now.play + BOARD_DELAY_IN_MID_TURN, soon)?;

    tx.forget_interactions(now.wall - INTERACTIONS_KEPT_FOR)
}
