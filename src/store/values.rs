//! How ids, times and text go into a column and come out of one.

use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::sqlite::{SqliteArgumentsBuffer, SqliteTypeInfo, SqliteValueRef};
use sqlx::{Decode, Encode, Sqlite, Type};

use crate::clock::PlayTime;
use crate::ids::*;

/// SQLite's integers are signed, so an id goes in bit for bit.
macro_rules! integers {
    ($($name:ident),+) => {$(
        impl Type<Sqlite> for $name {
            fn type_info() -> SqliteTypeInfo {
                <i64 as Type<Sqlite>>::type_info()
            }
        }

        impl Encode<'_, Sqlite> for $name {
            fn encode_by_ref(&self, buffer: &mut SqliteArgumentsBuffer) -> Result<IsNull, BoxDynError> {
                <i64 as Encode<Sqlite>>::encode(self.0 as i64, buffer)
            }
        }

        impl Decode<'_, Sqlite> for $name {
            fn decode(value: SqliteValueRef<'_>) -> Result<Self, BoxDynError> {
                let integer = <i64 as Decode<Sqlite>>::decode(value)?;
                Ok(Self(integer as _))
            }
        }
    )+};
}

integers!(UserId, ServerId, ChannelId, InteractionId, MessageId);
integers!(CharacterId, CampaignId, GiftId, HealingId, PortraitId, GameVersion, Fingerprint);
integers!(Ticket, LogNumber, PostNumber, PlayTime);

/// Text that may be damaged, and so is not yet taken for UTF-8.
#[derive(Type)]
#[sqlx(transparent)]
pub(super) struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn lossy(&self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
