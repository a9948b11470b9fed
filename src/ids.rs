//! Identifiers that every layer shares.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

macro_rules! identifiers {
    ($($(#[$doc:meta])* $name:ident),+ $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        pub struct $name(pub u64);

        impl $name {
            #[allow(dead_code, reason = "not every identifier has a column")]
pub fn from_sql(id: i64) -> Self { Self(id.cast_unsigned()) }

/// SQLite's integers are signed.
            #[allow(dead_code, reason = "not every identifier has a column")]
            pub fn sql(self) -> i64 {
                self.0.cast_signed()
            }
        }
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
    /// A place in a table's log.
    LogNumber,
    /// A place in a table's outbox.
    PostNumber,
}

impl ChannelId {
    /// A jump to a message here.
    pub fn link(self, server: ServerId, message: MessageId) -> String {
        format!("https://discord.com/channels/{}/{}/{}", server.0, self.0, message.0)
    }
}

impl Display for ChannelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<#{}>", self.0)
    }
}

impl Display for UserId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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
