//! How ids, times and text go into a column and come out of one.

use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::sqlite::{SqliteArgumentsBuffer, SqliteTypeInfo, SqliteValueRef};
use sqlx::{Decode, Encode, Sqlite, Type};

use crate::clock::PlayTime;
use crate::ids::{
    CampaignId, ChannelId, CharacterId, Fingerprint, GameVersion, GiftId, HealingId, InteractionId,
    LogNumber, MessageId, PortraitId, PostNumber, ServerId, Ticket, UserId,
};

/// SQLite's integers are signed, so an id goes in bit for bit.
macro_rules! stored_as_integers {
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

stored_as_integers!(UserId, ServerId, ChannelId, InteractionId, MessageId);
stored_as_integers!(
    CharacterId,
    CampaignId,
    GiftId,
    HealingId,
    PortraitId,
    GameVersion,
    Fingerprint
);
stored_as_integers!(Ticket, LogNumber, PostNumber, PlayTime);

/// Text in which whatever is not UTF-8 has been replaced, so that one damaged name does not fail a
/// list.
pub struct LossyText(pub String);

impl Type<Sqlite> for LossyText {
    fn type_info() -> SqliteTypeInfo {
        <String as Type<Sqlite>>::type_info()
    }
}

impl Decode<'_, Sqlite> for LossyText {
    fn decode(value: SqliteValueRef<'_>) -> Result<Self, BoxDynError> {
        let bytes = <Vec<u8> as Decode<Sqlite>>::decode(value)?;
        Ok(Self(String::from_utf8_lossy(&bytes).into_owned()))
    }
}

impl AsRef<str> for LossyText {
    fn as_ref(&self) -> &str {
        &self.0
    }
}
