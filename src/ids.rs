//! Identifiers that every layer shares.

use jiff::Timestamp;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

macro_rules! identifiers {
    ($($(#[$doc:meta])* $name:ident),+ $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        pub struct $name(pub u64);

        )+};
}

identifiers! {
    UserId,
    RoleId,
    ServerId,
    /// A channel, thread or forum post: one table.
    ChannelId,
    InteractionId, MessageId,
    /// A saved sheet.
    CharacterId,
    /// Names a conflict, a turn, an action or something owed. A table never issues one twice,
    /// even after an undo, so an old button cannot come to mean something new.
    Ticket,
    /// A roll's number at its table.
    RollNumber,
    /// One text of a game file, by its hash.
    GameVersion,
    /// A place in a table's log.
    LogNumber,
    /// Recognises a user's id without holding it.
    Fingerprint,
    CampaignId,
    /// The handing over of a character. A later one has a higher id.
    GiftId,
    /// A lessening of a saved sheet's harm. A later one has a higher id.
    HealingId,
    /// An uploaded picture.
    PortraitId,
    /// A place in a table's outbox.
    PostNumber,
}

/// A character, whatever they are called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Identity {
    /// Made on the spot, for one conflict.
    Local(Ticket),
    #[serde(untagged)]
    Saved(CharacterId),
}

impl Identity {
    /// Of a sheet that has been neither saved nor seated.
    pub const NEW: Self = Self::Local(Ticket(0));

    pub fn saved(self) -> Option<CharacterId> {
        if let Self::Saved(id) = self { Some(id) } else { None }
    }
}

impl ChannelId {
    /// A jump to a message here.
    pub fn link(self, server: ServerId, message: MessageId) -> String {
        format!("https://discord.com/channels/{}/{}/{}", server.0, self.0, message.0)
    }
}

const DISCORD_EPOCH_MS: i64 = 1_420_070_400_000;

impl InteractionId {
    /// The lowest id that Discord could have issued then.
    pub fn at(time: Timestamp) -> Self {
        Self((time.as_millisecond() - DISCORD_EPOCH_MS).max(0).cast_unsigned() << 22)
    }

    pub fn time(self) -> Timestamp {
        Timestamp::from_millisecond((self.0 >> 22).cast_signed() + DISCORD_EPOCH_MS)
            .unwrap_or_default()
    }
}

impl Ticket {
    /// Tickets keep up with the clock, so those issued after a backup are not issued again after
    /// its restore.
    pub fn first_at(time: Timestamp) -> Self {
        Self(InteractionId::at(time).0 >> 22)
    }
}

impl UserId {
    pub fn fingerprint(self) -> Fingerprint {
        let digest = Sha256::digest(self.0.to_be_bytes());
        Fingerprint(digest.iter().take(8).fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    }

    pub fn unnamed_in(self, text: &str) -> String {
        text.replace(&self.to_string(), &Self::default().to_string())
    }
}

impl Display for ChannelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<#{}>", self.0)
    }
}

impl Display for UserId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // It stands for someone who has had their data deleted.
        if *self == Self::default() {
            return f.write_str("a former player");
        }
        write!(f, "<@{}>", self.0)
    }
}

impl Display for RoleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<@&{}>", self.0)
    }
}

impl Display for RollNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

impl Default for Identity {
    fn default() -> Self {
        Self::NEW
    }
}

impl LogNumber {
    pub const ALL: std::ops::RangeInclusive<Self> = Self(0)..=Self(i64::MAX as u64);
}
