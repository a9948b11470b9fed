//! Settings, for a server (no channel) or for one channel or thread.

use serde::Deserialize;

use super::tx::queue;
use super::{Result, Tx};
use crate::ids::{ChannelId, ServerId, UserId};

/// One value, as somebody set it or took it away.
#[derive(Deserialize)]
pub struct Set {
    pub place: Option<ChannelId>,
    pub name: String,
    pub value: Option<String>,
    pub author: Author,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(from = "i64")]
pub enum Author {
    ManageServer,
    Gm(UserId),
}

impl From<i64> for Author {
    fn from(id: i64) -> Self {
        if id == 0 { Self::ManageServer } else { Self::Gm(UserId::from_sql(id)) }
    }
}

impl Tx<'_> {
    pub async fn set(&mut self, server: ServerId, set: Set) -> Result<()> {
        let author = match set.author {
            Author::ManageServer => 0,
            Author::Gm(user) => user.sql(),
        };
        queue!(
            self,
            "INSERT OR REPLACE INTO settings (server, channel, name, value, author) VALUES (?, ?, ?, ?, ?)",
            server.sql(),
            set.place.map_or(0, ChannelId::sql),
            set.name,
            set.value.unwrap_or_default(),
            author
        )
        .await
    }
}
