//! Public messages that a channel is owed.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::query;

use super::{Bytes, FORMAT, Result, Tx, decode, encode};
use crate::clock::PlayTime;
use crate::ids::{ChannelId, InteractionId, MessageId, PostNumber, ServerId};

#[derive(Clone, Debug)]
pub struct Owing<P> {
    pub channel: ChannelId,
    pub number: PostNumber,
    pub cause: InteractionId,
    pub post: P,
}

#[derive(Clone, Copy, Debug)]
pub struct Delivery {
    pub channel: ChannelId,
    pub post: PostNumber,
    /// `None` if there was nowhere to post it.
    pub message: Option<MessageId>,
    pub at: PlayTime,
}

impl Tx<'_> {
    pub fn owe(&mut self, owing: &Owing<impl Serialize>) -> Result<()> {
        let (Owing { channel, number, cause, .. }, post) = (owing, encode(&owing.post)?);
        let sql =
            "INSERT INTO outbox (channel, number, cause, format, post) VALUES (?, ?, ?, ?, ?)";
        self.run(query(sql).bind(channel).bind(number).bind(cause).bind(FORMAT).bind(post))
    }

    /// Everything owed, each channel's in order. A post that cannot be read is left where it is.
    pub fn outbox<P: DeserializeOwned>(&mut self) -> Result<Vec<Owing<P>>> {
        let sql =
            "SELECT channel, number, cause, format, post FROM outbox ORDER BY channel, number";
        let rows = self.rows(query(sql))?.into_iter();
        let owing =
            |(channel, number, cause, format, json): (ChannelId, PostNumber, _, _, Bytes)| {
                let post = decode((format, json)).inspect_err(|_| {
                    let (channel, post) = (channel.0, number.0);
                    tracing::error!(channel, post, "a stored post cannot be read, and is set aside")
                });
                Some(Owing { channel, number, cause, post: post.ok()? })
            };
        Ok(rows.filter_map(owing).collect())
    }

    /// Moves posts from the outbox to the record of deliveries.
    pub fn mark_delivered(&mut self, sent: impl Iterator<Item = Delivery>) -> Result<()> {
        for Delivery { channel, post, message, at } in sent {
            let sql = "INSERT OR IGNORE INTO deliveries (channel, post, message, play_at) VALUES (?, ?, ?, ?)";
            self.run(query(sql).bind(channel).bind(post).bind(message).bind(at))?;
            self.run(
                query("DELETE FROM outbox WHERE channel = ? AND number = ?")
                    .bind(channel)
                    .bind(post),
            )?;
        }
        Ok(())
    }

    pub fn delivery(&mut self, channel: ChannelId, post: PostNumber) -> Result<Option<Delivery>> {
        let sql = "SELECT message, play_at FROM deliveries WHERE channel = ? AND post = ?";
        Ok(self.row(query(sql).bind(channel).bind(post))?.map(|(message, at)| Delivery {
            channel,
            post,
            message,
            at,
        }))
    }

    /// Whether the post has been made, and the message is not too old to be it.
    pub fn could_tell(
        &mut self,
        channel: ChannelId,
        post: PostNumber,
        message: MessageId,
    ) -> Result<bool> {
        let sql =
            "SELECT coalesce(message, 0) <= ?3 FROM deliveries WHERE channel = ?1 AND post = ?2
             UNION ALL SELECT cause <= ?3 FROM outbox WHERE channel = ?1 AND number = ?2";
        Ok(self.value(query(sql).bind(channel).bind(post).bind(message))?.unwrap_or(false))
    }

    pub fn link(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        post: PostNumber,
    ) -> Result<Option<String>> {
        Ok(self.delivery(channel, post)?.and_then(|sent| Some(channel.link(server, sent.message?))))
    }
}
