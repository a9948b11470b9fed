//! Discord's permission bits, and which of them a member or the bot has.

use super::world::World;

pub const MANAGE_SERVER: u64 = 1 << 5;
pub const VIEW_CHANNEL: u64 = 1 << 10;
pub const SEND_MESSAGES: u64 = 1 << 11;
pub const EMBED_LINKS: u64 = 1 << 14;
pub const ATTACH_FILES: u64 = 1 << 15;
pub const READ_MESSAGE_HISTORY: u64 = 1 << 16;
pub const SEND_MESSAGES_IN_THREADS: u64 = 1 << 38;
pub const PIN_MESSAGES: u64 = 1 << 51;

/// The bits of the bot's invite link.
const INVITED_WITH: u64 = VIEW_CHANNEL
    | SEND_MESSAGES
    | EMBED_LINKS
    | ATTACH_FILES
    | READ_MESSAGE_HISTORY
    | SEND_MESSAGES_IN_THREADS
    | PIN_MESSAGES;

impl World {
    /// Takes a permission from the bot in one channel.
    pub fn deny(&mut self, channel: u64, permission: u64) {
        *self.denied.entry(channel).or_default() |= permission;
    }

    pub fn allow(&mut self, channel: u64, permission: u64) {
        *self.denied.entry(channel).or_default() &= !permission;
    }

    pub(super) fn member_permissions(&self, user: &str) -> u64 {
        let mut permissions = VIEW_CHANNEL | READ_MESSAGE_HISTORY;
        if !self.muted.contains(user) {
            permissions |= SEND_MESSAGES | SEND_MESSAGES_IN_THREADS;
        }
        if user == "admin" {
            permissions |= MANAGE_SERVER;
        }
        permissions
    }

    pub(super) fn bot_permissions(&self, channel: u64) -> u64 {
        let denied = self.denied.get(&channel).copied().unwrap_or(0);
        INVITED_WITH & !denied
    }

    pub(super) fn bot_has(&self, channel: u64, permissions: u64) -> bool {
        self.bot_permissions(channel) & permissions == permissions
    }
}
