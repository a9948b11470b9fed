//! Public messages that a channel is owed.

use super::tx::queue;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FORMAT, Result, Tx, decode, encode};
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
    pub async fn owe(&mut self, owing: &Owing<impl Serialize>) -> Result<()> {
        let (Owing { channel, number, cause, .. }, post) = (owing, encode(&owing.post)?);
        queue!(
            self,
            "INSERT INTO outbox (channel, number, cause, format, post) VALUES (?, ?, ?, ?, ?)",
            channel.sql(),
            number.sql(),
            cause.sql(),
            FORMAT,
            post
        )
        .await
    }

    /// Everything owed, each channel's in order. A post that cannot be read is left where it is.
    pub async fn outbox<P: DeserializeOwned>(&mut self) -> Result<Vec<Owing<P>>> {
        let query = sqlx::query_as::<_, (i64, i64, i64, i64, Vec<u8>)>(
            "SELECT channel, number, cause, format, post FROM outbox ORDER BY channel, number",
        );
        let rows = query.fetch_all(self.connection().await?).await?.into_iter();
        let owing = |(channel, number, cause, format, json): (_, _, _, _, Vec<u8>)| {
            let post = decode((format, json)).inspect_err(|_| {
                tracing::error!(
                    channel,
                    post = number,
                    "a stored post cannot be read, and is set aside"
                )
            });
            Some(Owing {
                channel: ChannelId::from_sql(channel),
                number: PostNumber::from_sql(number),
                cause: InteractionId::from_sql(cause),
                post: post.ok()?,
            })
        };
        Ok(rows.filter_map(owing).collect())
    }

    /// Moves posts from the outbox to the record of deliveries.
    pub async fn mark_delivered(&mut self, sent: impl Iterator<Item = Delivery>) -> Result<()> {
        let rows =
            encode(&Vec::from_iter(sent.map(|it| (it.channel, it.post, it.message, it.at))))?;
        for statement in [
            "INSERT OR IGNORE INTO deliveries (channel, post, message, play_at) SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)",
            "DELETE FROM outbox WHERE (channel, number) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))",
        ] {
            sqlx::query(statement).bind(&rows).execute(self.connection().await?).await?;
        }
        Ok(())
    }

    pub async fn delivery(
        &mut self,
        channel: ChannelId,
        post: PostNumber,
    ) -> Result<Option<Delivery>> {
        let query = sqlx::query_as::<_, (Option<i64>, i64)>(
            "SELECT message, play_at FROM deliveries WHERE channel = ? AND post = ?",
        );
        let row = query
            .bind(channel.sql())
            .bind(post.sql())
            .fetch_optional(self.reading(&["deliveries"]).await?)
            .await?;
        Ok(row.map(|(message, at)| Delivery {
            channel,
            post,
            message: message.map(MessageId::from_sql),
            at: PlayTime(at),
        }))
    }

    pub async fn link(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        post: PostNumber,
    ) -> Result<Option<String>> {
        Ok(self
            .delivery(channel, post)
            .await?
            .and_then(|sent| Some(channel.link(server, sent.message?))))
    }
}
