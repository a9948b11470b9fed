//! What becomes of a server's data when the bot is removed from it.

use jiff::SignedDuration;

use crate::table::prelude::*;

/// Time for whoever removed the bot by mistake to bring it back.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

impl Tables {
    /// The bot is in `present`, and in no other server that `is_covered`.
    pub async fn roll_call(
        &self,
        present: &[ServerId],
        is_covered: impl Fn(ServerId) -> bool,
    ) -> Stored<()> {
        // One transaction, or a server that is erased meanwhile would be noted again.
        let mut writer = self.store.writer().await;
        let mut tx = writer.begin().await;
        let mut absent = tx.servers().await?;
        absent.retain(|&server| is_covered(server) && !present.contains(&server));
        tx.cancel_departures(present).await?;
        tx.note_departures(&absent, self.clock.now()).await?;
        tx.commit().await
    }

    /// A server that is in both has left just now.
    pub async fn note_presence(&self, present: &[ServerId], absent: &[ServerId]) -> Stored<()> {
        let mut writer = self.store.writer().await;
        let mut tx = writer.begin().await;
        tx.cancel_departures(present).await?;
        tx.note_departures(absent, self.clock.now()).await?;
        tx.commit().await
    }

    pub async fn long_departed(&self) -> Stored<Vec<ServerId>> {
        self.store.read().await?.departed_before(self.clock.now() - KEPT_FOR).await
    }

    /// A channel at a time, so that other commands are served between. `erased` hears of each.
    pub async fn erase(&self, server: ServerId, erased: impl Fn(ChannelId)) -> Stored<()> {
        let channels = self.store.read().await?.channels(server).await?;
        for channel in channels {
            self.store.write(async |tx| tx.erase_channel(channel).await).await?;
            erased(channel);
        }
        self.store.write(async |tx| tx.erase_server(server).await).await
    }

    /// Nobody can act in a deleted channel, so nothing is owed there and no deadline falls.
    pub async fn stop_waiting(&self, channel: ChannelId) -> Stored<()> {
        self.store.write(async |tx| tx.clear_wait(channel).await).await
    }
}
