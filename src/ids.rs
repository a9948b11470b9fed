//! Identifiers that every layer shares.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Declares each name as a type of its own around a `u64`.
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
    InteractionId,
    MessageId,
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
    /// The identity of a sheet that has been neither saved nor put in a conflict.
    pub const NEW: Self = Self::Local(Ticket(0));

    pub fn saved(self) -> Option<CharacterId> {
        match self {
            Self::Saved(id) => Some(id),
            Self::Local(_) => None,
        }
    }
}

impl Default for Identity {
    fn default() -> Self {
        Self::NEW
    }
}

/// The start of 2015, in milliseconds of Unix time.
const DISCORD_EPOCH_MS: i64 = 1_420_070_400_000;
/// Above so many low bits, a Discord id is the time of its making, in milliseconds since the epoch.
const BITS_BELOW_THE_TIME: u32 = 22;

impl InteractionId {
    /// The lowest id that Discord could have issued at that time.
    pub fn at(time: Timestamp) -> Self {
        let milliseconds = (time.as_millisecond() - DISCORD_EPOCH_MS).max(0);
        Self(milliseconds.cast_unsigned() << BITS_BELOW_THE_TIME)
    }

    /// When Discord issued it.
    pub fn time(self) -> Timestamp {
        let milliseconds = (self.0 >> BITS_BELOW_THE_TIME).cast_signed();
        Timestamp::from_millisecond(DISCORD_EPOCH_MS + milliseconds).unwrap_or_default()
    }
}

impl Ticket {
    /// The lowest ticket to issue at that time. Tickets keep up with the clock, so those issued
    /// after a backup are not issued again after its restore.
    pub fn first_at(time: Timestamp) -> Self {
        Self(InteractionId::at(time).0 >> BITS_BELOW_THE_TIME)
    }
}

impl LogNumber {
    /// Every place that the database can hold.
    pub const ALL: RangeInclusive<Self> = Self(0)..=Self(i64::MAX as u64);
}

impl UserId {
    /// Stands for anyone who has had their data deleted.
    pub const ERASED: Self = Self(0);

    /// The first eight bytes of the id's hash.
    pub fn fingerprint(self) -> Fingerprint {
        let digest: [u8; 32] = Sha256::digest(self.0.to_be_bytes()).into();
        let mut first_bytes = [0; 8];
        first_bytes.copy_from_slice(&digest[..8]);
        Fingerprint(u64::from_be_bytes(first_bytes))
    }

    /// The text, with each mention of this user replaced by the words for an erased one.
    pub fn without_mentions_in(self, text: &str) -> String {
        text.replace(&self.to_string(), &Self::ERASED.to_string())
    }
}

impl ChannelId {
    /// The address of a message in this channel.
    pub fn link(self, server: ServerId, message: MessageId) -> String {
        format!("https://discord.com/channels/{}/{}/{}", server.0, self.0, message.0)
    }
}

// A user, a role or a channel is displayed as Discord's markup for mentioning it.

impl Display for UserId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::ERASED {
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

impl Display for ChannelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<#{}>", self.0)
    }
}

impl Display for RollNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}
