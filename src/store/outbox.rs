//! Public messages that a channel is owed.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FORMAT, Result, Tx, decode, encode};
use crate::ids::{ChannelId, InteractionId, PostNumber};

#[derive(Clone, Debug)]
pub struct Owing<P> {
    pub channel: ChannelId,
    pub number: PostNumber,
    pub cause: InteractionId,
    pub post: P,
}

impl Tx<'_> {
    pub async fn owe(&mut self, owing: &Owing<impl Serialize>) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO outbox (channel, number, cause, format, post) VALUES (?, ?, ?, ?, ?)",
        );
        let query =
            query.bind(owing.channel.sql()).bind(owing.number.sql()).bind(owing.cause.sql());
        query.bind(FORMAT).bind(encode(&owing.post)?).execute(&mut *self.0).await?;
        Ok(())
    }

    /// Everything owed, each channel's in order.
    pub async fn outbox<P: DeserializeOwned>(&mut self) -> Result<Vec<Owing<P>>> {
        let query = sqlx::query_as::<_, (i64, u64, i64, i64, String)>(
            "SELECT channel, number, cause, format, post FROM outbox ORDER BY channel, number",
        );
        let rows = query.fetch_all(&mut *self.0).await?.into_iter();
        rows.map(|(channel, number, cause, format, json)| {
            Ok(Owing {
                channel: ChannelId(channel.cast_unsigned()),
                number: PostNumber(number),
                cause: InteractionId(cause.cast_unsigned()),
                post: decode((format, json))?,
            })
        })
        .collect()
    }

    /// A channel's posts go out in order, so one number covers all before it.
    pub async fn clear_outbox(&mut self, channel: ChannelId, up_to: PostNumber) -> Result<()> {
        let query = sqlx::query("DELETE FROM outbox WHERE channel = ? AND number <= ?");
        query.bind(channel.sql()).bind(up_to.sql()).execute(&mut *self.0).await?;
        Ok(())
    }
}
