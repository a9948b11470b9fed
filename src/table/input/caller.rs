//! Who has sent a command, and from where.

use crate::ids::{ChannelId, RoleId, ServerId, UserId};
use crate::store::{Authority, TableAddress, Visit};

#[derive(Clone, Debug, Default)]
pub struct Caller {
    pub user: UserId,
    pub roles: Vec<RoleId>,
    pub manages_server: bool,
    /// Discord does not let them post here, though it still sends their presses and forms.
    pub is_muted: bool,
    pub server: ServerId,
    pub channel: ChannelId,
    /// The channel that this thread belongs to.
    pub parent: Option<ChannelId>,
    pub is_in_a_private_thread: bool,
    /// The permissions that the bot needs here to post by itself, and lacks.
    pub bot_lacks: Vec<&'static str>,
    pub bot_can_attach: bool,
}

impl Caller {
    /// The channel or forum that a campaign would take in.
    pub fn root(&self) -> ChannelId {
        self.parent.unwrap_or(self.channel)
    }

    /// The authority by which they change a setting, or link a channel.
    pub fn author(&self) -> Authority {
        if self.manages_server { Authority::ManageServer } else { Authority::Gm(self.user) }
    }

    /// What their command shows that they can see. A public thread goes with its channel.
    pub fn visit(&self) -> Visit {
        let root = self.root();
        let gate = if self.is_in_a_private_thread { self.channel } else { root };
        Visit { server: self.server, user: self.user, channel: self.channel, root, gate }
    }

    pub fn address(&self) -> TableAddress {
        TableAddress { server: self.server, parent: self.parent, channel: self.channel }
    }
}
