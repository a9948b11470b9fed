//! Keeping track of which servers and channels the bot still has.

use serenity::all::{Event, Ready, ShardInfo};

use super::background::log_failure;
use super::rest::{RestError, code};
use super::{Services, wording};
use crate::ids::{ChannelId, ServerId};
use crate::store::StoreError;
use crate::sync::lock;

impl Services {
    pub(super) async fn track_membership(&self, event: &Event) -> Result<(), StoreError> {
        match event {
            Event::Ready(event) => self.note_servers_of_shard(&event.ready).await,
            Event::GuildCreate(event) => self.note_joined(ServerId(event.guild.id.get())).await,
            // A server that is unavailable is only having an outage.
            Event::GuildDelete(event) if !event.guild.unavailable => {
                self.note_left(ServerId(event.guild.id.get())).await
            }
            // This is also how Discord says that the bot has been brought into a private thread.
            Event::ThreadCreate(event) => {
                self.courier.retry_now(ChannelId(event.thread.id.get()));
                Ok(())
            }
            Event::ChannelDelete(event) => {
                self.tables.stop_waiting(ChannelId(event.channel.id.get())).await
            }
            Event::ThreadDelete(event) => {
                self.tables.stop_waiting(ChannelId(event.thread.id.get())).await
            }
            _ => Ok(()),
        }
    }

    /// `Ready` lists even the servers that are having an outage, so the bot has left any of the
    /// shard's that it does not list.
    async fn note_servers_of_shard(&self, ready: &Ready) -> Result<(), StoreError> {
        let present: Vec<_> = ready.guilds.iter().map(|guild| ServerId(guild.id.get())).collect();
        let shard = ready.shard;
        let is_on_this_shard = move |server| shard.is_none_or(|shard| is_on_shard(server, shard));
        {
            let mut servers = lock(&self.servers);
            servers.retain(|&server| !is_on_this_shard(server));
            servers.extend(&present);
        }
        self.tables.note_servers_present(present, is_on_this_shard).await
    }

    /// Discord announces every server again at each login, so only a new one is stored.
    pub(super) async fn note_joined(&self, server: ServerId) -> Result<(), StoreError> {
        let is_new = lock(&self.servers).insert(server);
        if is_new {
            self.tables.note_presence(server).await?;
        }
        Ok(())
    }

    async fn note_left(&self, server: ServerId) -> Result<(), StoreError> {
        lock(&self.servers).remove(&server);
        self.tables.note_departure(server).await
    }

    /// A server can install the commands without the bot. Such a server is marked as still in use,
    /// and this gives the advice for whoever used it.
    pub(super) async fn note_use_of_server(&self, server: ServerId) -> Option<String> {
        if lock(&self.servers).contains(&server) {
            return None;
        }
        log_failure("membership", self.tables.note_presence(server).await);
        Some(wording::not_a_member(&self.invite_link))
    }

    /// Erases each server that the bot left long ago, but only if Discord confirms, then and there,
    /// that the bot is not in it.
    pub(super) async fn erase_departed_servers(&self) -> Result<(), StoreError> {
        for server in self.tables.long_departed().await? {
            match self.rest.check_server(server).await {
                Ok(()) => self.tables.note_presence(server).await?,
                Err(
                    RestError::Gone(code::UNKNOWN_SERVER) | RestError::Blocked(code::NO_ACCESS),
                ) => {
                    self.erase_server(server).await?;
                }
                Err(_) => tracing::warn!(
                    server = server.0,
                    "kept a server, since Discord did not say whether the bot is in it"
                ),
            }
        }
        Ok(())
    }

    async fn erase_server(&self, server: ServerId) -> Result<(), StoreError> {
        let courier = self.courier.clone();
        self.tables.erase(server, move |channel| courier.abandon(channel)).await?;
        tracing::info!(server = server.0, "erased a server that the bot was removed from");
        Ok(())
    }
}

/// Discord's formula for dealing servers among shards.
fn is_on_shard(server: ServerId, shard: ShardInfo) -> bool {
    let ShardInfo { id, total } = shard;
    (server.0 >> 22).checked_rem(total.into()) == Some(id.0.into())
}
