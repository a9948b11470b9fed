//! Settings, for a whole server or for one channel or thread.
//!
//! In a row, channel 0 is the whole server, and an empty value is one that has been taken away.

use std::collections::BTreeSet;

use sqlx::{FromRow, query};

use super::values::LossyText;
use super::{Result, Tx};
use crate::ids::{ChannelId, ServerId, UserId};

const WHOLE_SERVER: ChannelId = ChannelId(0);

/// One setting in one place, as somebody set it or took it away.
pub struct StoredSetting {
    /// `None` is the whole server.
    pub place: Option<ChannelId>,
    pub name: String,
    pub value: Option<String>,
    pub author: Authority,
}

/// On whose authority a setting, or a channel's link to a campaign, was made.
#[derive(Clone, Copy)]
pub enum Authority {
    ManageServer,
    Gm(UserId),
}

impl Authority {
    const MANAGE_SERVER_IN_A_COLUMN: UserId = UserId(0);

    pub(super) fn to_column(self) -> UserId {
        match self {
            Self::ManageServer => Self::MANAGE_SERVER_IN_A_COLUMN,
            Self::Gm(user) => user,
        }
    }

    pub(super) fn from_column(user: UserId) -> Self {
        if user == Self::MANAGE_SERVER_IN_A_COLUMN { Self::ManageServer } else { Self::Gm(user) }
    }
}

#[derive(FromRow)]
struct SettingRow {
    place: Option<ChannelId>,
    name: LossyText,
    value: Option<LossyText>,
    author: UserId,
}

impl From<SettingRow> for StoredSetting {
    fn from(row: SettingRow) -> Self {
        Self {
            place: row.place,
            name: row.name.0,
            value: row.value.map(|value| value.0),
            author: Authority::from_column(row.author),
        }
    }
}

impl Tx<'_> {
    /// What is set for the whole server, and then for each of these channels.
    pub(super) fn settings(
        &mut self,
        server: ServerId,
        mut channels: BTreeSet<ChannelId>,
    ) -> Result<Vec<StoredSetting>> {
        channels.insert(WHOLE_SERVER);
        let sql = "SELECT nullif(channel, 0) AS place, name, nullif(value, '') AS value, author
             FROM settings WHERE server = ? AND channel = ?";
        let mut settings = Vec::new();
        for channel in channels {
            let rows: Vec<SettingRow> = self.rows(query(sql).bind(server).bind(channel))?;
            settings.extend(rows.into_iter().map(StoredSetting::from));
        }
        Ok(settings)
    }

    pub fn save_setting(&mut self, server: ServerId, setting: StoredSetting) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO settings (server, channel, name, value, author)
             VALUES (?, ?, ?, ?, ?)";
        let insert = query(sql)
            .bind(server)
            .bind(setting.place.unwrap_or(WHOLE_SERVER))
            .bind(setting.name)
            .bind(setting.value.unwrap_or_default())
            .bind(setting.author.to_column());
        self.run(insert)
    }
}
