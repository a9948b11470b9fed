//! Which servers and channels the bot still has.

use serenity::all::{
    ChannelDeleteEvent, Event, GuildChannel, GuildDeleteEvent, PartialGuildChannel, ReadyEvent,
    ThreadDeleteEvent,
};

use super::Services;
use super::background::note;
use crate::ids::{ChannelId, ServerId};
use crate::store::StoreError;
use crate::sync::lock;

impl Services {
    pub(super) async fn keep_track(&self, event: &Event) -> Result<(), StoreError> {
        let tables = &self.tables;
        match event {
            // It lists servers that are having an outage too, so one that it leaves out was left.
            Event::Ready(ReadyEvent { ready, .. }) => {
                let present: Vec<_> = ready.guilds.iter().map(|it| ServerId(it.id.get())).collect();
                let shard = ready.shard;
                let is_this_shards = move |server: ServerId| {
                    shard.is_none_or(|shard| {
                        (server.0 >> 22).checked_rem(shard.total.into()) == Some(shard.id.0.into())
                    })
                };
                {
                    let mut servers = lock(&self.servers);
                    servers.retain(|&server| !is_this_shards(server));
                    servers.extend(&present);
                }
                tables.roll_call(present, is_this_shards).await
            }
            Event::GuildCreate(event) => self.joined(ServerId(event.guild.id.get())).await,
            Event::GuildDelete(GuildDeleteEvent { guild, .. }) if !guild.unavailable => {
                let server = ServerId(guild.id.get());
                lock(&self.servers).remove(&server);
                tables.note_departure(server).await
            }
            Event::ThreadCreate(event) => {
                self.courier.wake(ChannelId(event.thread.id.get()));
                Ok(())
            }
            Event::ChannelDelete(ChannelDeleteEvent {
                channel: GuildChannel { id, .. }, ..
            })
            | Event::ThreadDelete(ThreadDeleteEvent {
                thread: PartialGuildChannel { id, .. },
                ..
            }) => tables.stop_waiting(ChannelId(id.get())).await,
            _ => Ok(()),
        }
    }

    /// Discord says this of every server at each login, and only of a new one is it news.
    pub(super) async fn joined(&self, server: ServerId) -> Result<(), StoreError> {
        let is_new = lock(&self.servers).insert(server);
        if is_new { self.tables.note_presence(server).await } else { Ok(()) }
    }

    /// The commands can be installed without the bot. Such a server is still in use, and is told so.
    pub(super) async fn note_use(&self, server: ServerId) -> Option<String> {
        if lock(&self.servers).contains(&server) {
            return None;
        }
        note("membership", self.tables.note_presence(server).await);
        Some(format!(
            "**This server has my commands, but I am not a member of it,** so I cannot post turn summaries or pings. Someone with Manage Server can invite me: {}",
            self.invite
        ))
    }

    /// Erases a server only if Discord confirms, then and there, that the bot is not in it.
    pub(super) async fn erase_the_departed(&self) -> Result<(), StoreError> {
        for server in self.tables.long_departed().await? {
            match self.courier.is_in(server).await {
                Some(true) => self.tables.note_presence(server).await?,
                Some(false) => {
                    let courier = self.courier.clone();
                    self.tables.erase(server, move |channel| courier.abandon(channel)).await?;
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
