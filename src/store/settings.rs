//! Settings, for a server (no channel) or for one channel or thread.

use std::collections::BTreeSet;

use sqlx::query;

use super::{Bytes, Result, Tx};
use crate::ids::{ChannelId, ServerId, UserId};

/// One value, as somebody set it or took it away.
pub struct Set {
    pub place: Option<ChannelId>,
    pub name: String,
    pub value: Option<String>,
    pub author: Author,
}

#[derive(Clone, Copy)]
pub enum Author {
    ManageServer,
    Gm(UserId),
}

impl Author {
    /// A column has 0 for Manage Server.
    pub(super) fn to_column(self) -> UserId {
        match self {
            Self::ManageServer => UserId::default(),
            Self::Gm(user) => user,
        }
    }

    pub(super) fn from_column(user: UserId) -> Self {
        if user == UserId::default() { Self::ManageServer } else { Self::Gm(user) }
    }
}

impl Tx<'_> {
    /// What is set for the server, and for each of these places.
    pub(super) fn settings(
        &mut self,
        server: ServerId,
        places: BTreeSet<ChannelId>,
    ) -> Result<Vec<Set>> {
        let sql = "SELECT nullif(channel, 0), name, nullif(value, ''), author FROM settings
             WHERE server = ? AND channel = ?";
        let set = |(place, name, value, author): (_, Bytes, Option<Bytes>, _)| Set {
            place,
            name: name.lossy(),
            value: value.as_ref().map(Bytes::lossy),
            author: Author::from_column(author),
        };
        let mut found = Vec::new();
        for place in std::iter::once(ChannelId::default()).chain(places) {
            found.extend(self.rows(query(sql).bind(server).bind(place))?.into_iter().map(set));
        }
        Ok(found)
    }

    pub fn set(&mut self, server: ServerId, set: Set) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO settings (server, channel, name, value, author) VALUES (?, ?, ?, ?, ?)";
        let (place, value) = (set.place.unwrap_or_default(), set.value.unwrap_or_default());
        self.run(
            query(sql)
                .bind(server)
                .bind(place)
                .bind(set.name)
                .bind(value)
                .bind(set.author.to_column()),
        )
    }
}
