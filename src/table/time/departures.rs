//! What becomes of a server's data when the bot is removed from it.

use jiff::SignedDuration;

use crate::ids::{ChannelId, ServerId};
use crate::store::{Tx, Writer};
use crate::table::{Stored, Tables};

/// Time for whoever removed the bot by mistake to bring it back.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

impl Tables {
    /// Notes that the bot is in the servers that are `present`, and has left any other that
    /// `is_covered`.
    pub async fn note_servers_present(
        &self,
        present: Vec<ServerId>,
        is_covered: impl Fn(ServerId) -> bool + Send + 'static,
    ) -> Stored<()> {
        let now = self.clock.now();
        // One transaction, or a server that is erased meanwhile would be noted again.
        let note = move |tx: &mut Tx| {
            let mut absent = tx.servers()?;
            absent.retain(|&server| is_covered(server) && !present.contains(&server));
            tx.cancel_departures(&present)?;
            tx.note_departures(&absent, now)
        };
        self.store.write(note).await
    }

    pub async fn note_presence(&self, server: ServerId) -> Stored<()> {
        self.store.write(move |tx| tx.cancel_departures(&[server])).await
    }

    /// The wait before the server's data is erased starts again from now.
    pub async fn note_departure(&self, server: ServerId) -> Stored<()> {
        let now = self.clock.now();
        let note = move |tx: &mut Tx| {
            tx.cancel_departures(&[server])?;
            tx.note_departures(&[server], now)
        };
        self.store.write(note).await
    }

    /// The servers whose data is now due to be erased.
    pub async fn long_departed(&self) -> Stored<Vec<ServerId>> {
        let long_ago = self.clock.now() - KEPT_FOR;
        self.store.read(move |mut tx| tx.departed_before(long_ago)).await
    }

    /// Erases a server a channel at a time, so that other commands are served between. `on_erased`
    /// hears of each channel.
    pub async fn erase(
        &self,
        server: ServerId,
        on_erased: impl Fn(ChannelId) + Clone + Send + 'static,
    ) -> Stored<()> {
        let channels = self.store.read(move |mut tx| tx.channels(server)).await?;
        for channel in channels {
            let on_erased = on_erased.clone();
            let erase = move |writer: &mut Writer| {
                writer.write(|tx| tx.erase_channel(channel))?;
                on_erased(channel);
                Ok(())
            };
            self.store.with_the_writer(erase).await?;
        }
        self.store.write(move |tx| tx.erase_server(server)).await
    }

    /// Nobody can act in a deleted channel, so nothing is owed there and no deadline falls.
    pub async fn stop_waiting(&self, channel: ChannelId) -> Stored<()> {
        self.store.write(move |tx| tx.clear_wait(channel)).await
    }
}
