//! The outbox of public posts that channels are owed, and the record of those that have been
//! delivered.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{FromRow, query};

use super::json::{StoredJson, encode};
use super::{FORMAT, Result, Tx};
use crate::clock::PlayTime;
use crate::ids::{ChannelId, InteractionId, MessageId, PostNumber, ServerId};

/// A post that a channel is owed.
#[derive(Clone, Debug)]
pub struct OwedPost<P> {
    pub channel: ChannelId,
    pub number: PostNumber,
    /// The interaction that led to the post. If the post has been sent, its message comes after
    /// this id.
    pub cause: InteractionId,
    pub post: P,
}

/// What became of a post that has left the outbox.
#[derive(Clone, Copy, Debug, FromRow)]
pub struct Delivery {
    pub channel: ChannelId,
    pub post: PostNumber,
    /// `None` if there was nowhere to send the post.
    pub message: Option<MessageId>,
    #[sqlx(rename = "play_at")]
    pub at: PlayTime,
}

#[derive(FromRow)]
struct OutboxRow {
    channel: ChannelId,
    number: PostNumber,
    cause: InteractionId,
    #[sqlx(flatten)]
    stored: StoredJson,
}

impl Tx<'_> {
    /// Puts a post in the outbox.
    pub fn owe_post(&mut self, owed_post: &OwedPost<impl Serialize>) -> Result<()> {
        let OwedPost { channel, number, cause, post } = owed_post;
        let sql =
            "INSERT INTO outbox (channel, number, cause, format, post) VALUES (?, ?, ?, ?, ?)";
        self.run(query(sql).bind(channel).bind(number).bind(cause).bind(FORMAT).bind(encode(post)?))
    }

    /// Everything owed, each channel's in order. A post that cannot be read is left where it is.
    pub fn outbox<P: DeserializeOwned>(&mut self) -> Result<Vec<OwedPost<P>>> {
        let sql = "SELECT channel, number, cause, format, post AS json FROM outbox
             ORDER BY channel, number";
        let mut owed = Vec::new();
        for OutboxRow { channel, number, cause, stored } in self.rows(query(sql))? {
            match stored.decode() {
                Ok(post) => owed.push(OwedPost { channel, number, cause, post }),
                Err(_) => tracing::error!(
                    channel = channel.0,
                    post = number.0,
                    "a stored post cannot be read, and is set aside"
                ),
            }
        }
        Ok(owed)
    }

    /// Changes each post that a channel is owed. One that cannot be read is dropped.
    pub fn rewrite_outbox<P: Serialize + DeserializeOwned>(
        &mut self,
        channel: ChannelId,
        rewrite: impl Fn(&mut P),
    ) -> Result<()> {
        let select =
            "SELECT channel, number, cause, format, post AS json FROM outbox WHERE channel = ?";
        let update = "UPDATE outbox SET format = ?, post = ? WHERE channel = ? AND number = ?";
        for OutboxRow { number, stored, .. } in self.rows(query(select).bind(channel))? {
            let Ok(mut post) = stored.decode() else {
                self.remove_from_outbox(channel, number)?;
                continue;
            };
            rewrite(&mut post);
            self.run(query(update).bind(FORMAT).bind(encode(&post)?).bind(channel).bind(number))?;
        }
        Ok(())
    }

    /// Moves posts from the outbox to the record of deliveries.
    pub fn mark_delivered(&mut self, deliveries: impl Iterator<Item = Delivery>) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO deliveries (channel, post, message, play_at)
             VALUES (?, ?, ?, ?)";
        for Delivery { channel, post, message, at } in deliveries {
            self.run(query(sql).bind(channel).bind(post).bind(message).bind(at))?;
            self.remove_from_outbox(channel, post)?;
        }
        Ok(())
    }

    fn remove_from_outbox(&mut self, channel: ChannelId, post: PostNumber) -> Result<()> {
        let sql = "DELETE FROM outbox WHERE channel = ? AND number = ?";
        self.run(query(sql).bind(channel).bind(post))
    }

    pub fn delivery(&mut self, channel: ChannelId, post: PostNumber) -> Result<Option<Delivery>> {
        let sql =
            "SELECT channel, post, message, play_at FROM deliveries WHERE channel = ? AND post = ?";
        self.row(query(sql).bind(channel).bind(post))
    }

    /// So that the post can be owed again.
    pub fn forget_delivery(&mut self, channel: ChannelId, post: PostNumber) -> Result<()> {
        let sql = "DELETE FROM deliveries WHERE channel = ? AND post = ?";
        self.run(query(sql).bind(channel).bind(post))
    }

    /// Whether `message` could be this post's: the post exists, and the message is not older than
    /// it. After a backup is restored, an old message can bear the number of a new post.
    pub fn could_be_message_of(
        &mut self,
        channel: ChannelId,
        post: PostNumber,
        message: MessageId,
    ) -> Result<bool> {
        let sql =
            "SELECT coalesce(message, 0) <= ?3 FROM deliveries WHERE channel = ?1 AND post = ?2
             UNION ALL
             SELECT cause <= ?3 FROM outbox WHERE channel = ?1 AND number = ?2
             LIMIT 1";
        let could_be = self.value(query(sql).bind(channel).bind(post).bind(message))?;
        Ok(could_be.unwrap_or(false))
    }

    /// The address of a post's message, once it has one.
    pub fn link_to_post(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        post: PostNumber,
    ) -> Result<Option<String>> {
        let message = self.delivery(channel, post)?.and_then(|delivery| delivery.message);
        Ok(message.map(|message| channel.link(server, message)))
    }
}
