//! How ids, times and text go into a column and come out of one.

use rusqlite::ToSql;
use rusqlite::types::{FromSql, FromSqlResult, ToSqlOutput, ValueRef};

use crate::clock::PlayTime;
use crate::ids::*;

/// SQLite's integers are signed, so an id goes in bit for bit.
macro_rules! integers {
    ($($name:ident),+) => {$(
        impl ToSql for $name {
            fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
                Ok((self.0 as i64).into())
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                Ok(Self(value.as_i64()? as _))
            }
        }
    )+};
}

integers!(UserId, ServerId, ChannelId, InteractionId, MessageId);
integers!(CharacterId, CampaignId, GiftId, HealingId, PortraitId, GameVersion, Fingerprint);
integers!(Ticket, LogNumber, PostNumber, PlayTime);

/// Text that may be damaged, and so is not yet taken for UTF-8.
#[derive(Default)]
pub(super) struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn lossy(&self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }
}

impl FromSql for Bytes {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_bytes().map(|bytes| Self(bytes.to_vec()))
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
