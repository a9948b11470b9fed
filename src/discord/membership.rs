//! Which servers and channels the bot still has.

use serenity::all::{FullEvent, GuildChannel, PartialGuildChannel};

use super::Shared;
use crate::ids::{ChannelId, ServerId};
use crate::store::StoreError;

impl Shared {
    pub(super) async fn keep_track(&self, event: &FullEvent) -> Result<(), StoreError> {
        let tables = &self.tables;
        match event {
            // It lists servers that are having an outage too, so one that it leaves out was left.
            FullEvent::Ready { data_about_bot: ready } => {
                let present: Vec<_> = ready.guilds.iter().map(|it| ServerId(it.id.get())).collect();
                let is_this_shards = |server: ServerId| {
                    ready.shard.is_none_or(|shard| {
                        (server.0 >> 22).checked_rem(shard.total.into()) == Some(shard.id.0.into())
                    })
                };
                tables.roll_call(&present, is_this_shards).await
            }
            FullEvent::GuildCreate { guild, .. } => {
                tables.note_presence(&[ServerId(guild.id.get())], &[]).await
            }
            FullEvent::GuildDelete { incomplete, .. } if !incomplete.unavailable => {
                let server = [ServerId(incomplete.id.get())];
                tables.note_presence(&server, &server).await
            }
            FullEvent::ChannelDelete { channel: GuildChannel { id, .. }, .. }
            | FullEvent::ThreadDelete {
                thread: PartialGuildChannel { id, .. }, ..
            } => tables.stop_waiting(ChannelId(id.get())).await,
            _ => Ok(()),
        }
    }

    /// Erases a server only if Discord confirms, then and there, that the bot is not in it.
    pub(super) async fn erase_the_departed(&self) -> Result<(), StoreError> {
        for server in self.tables.long_departed().await? {
            match self.courier.is_in(server).await {
                Some(true) => self.tables.note_presence(&[server], &[]).await?,
                Some(false) => {
                    self.tables.erase(server, |channel| self.courier.abandon(channel)).await?;
                    tracing::info!(
                        server = server.0,
                        "erased a server that the bot was removed from"
                    );
                }
                None => tracing::warn!(
                    server = server.0,
                    "kept a server, since Discord did not say whether the bot is in it"
                ),
            }
        }
        Ok(())
    }
}
