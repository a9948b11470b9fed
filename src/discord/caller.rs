//! Who sent an interaction, and from where.

use serenity::all::{self as api, ChannelType, Member, PartialChannel, Permissions};

use crate::ids::{ChannelId, RoleId, ServerId, UserId};
use crate::table::Caller;

/// Commands, components and modals have the same fields, and no trait in common.
macro_rules! caller_of {
    ($interaction:expr) => {
        $crate::discord::caller::caller(
            $interaction.guild_id,
            $interaction.channel_id,
            $interaction.channel.as_ref(),
            $interaction.member.as_ref().map(|member| -> &serenity::all::Member { member }),
            $interaction.app_permissions,
        )
    };
}
pub(super) use caller_of;

/// `None` outside a server.
pub fn caller(
    server: Option<api::GuildId>,
    channel: api::ChannelId,
    details: Option<&PartialChannel>,
    member: Option<&Member>,
    granted: Option<Permissions>,
) -> Option<Caller> {
    use ChannelType::{NewsThread, PrivateThread, PublicThread};
    let member = member?;
    // Outside a thread, the parent is only a category.
    let thread =
        details.filter(|channel| matches!(channel.kind, NewsThread | PublicThread | PrivateThread));
    let send = match thread {
        Some(_) => (Permissions::SEND_MESSAGES_IN_THREADS, "Send Messages in Threads"),
        None => (Permissions::SEND_MESSAGES, "Send Messages"),
    };
    let needed = [
        (Permissions::VIEW_CHANNEL, "View Channel"),
        send,
        (Permissions::EMBED_LINKS, "Embed Links"),
    ];
    let lacks =
        |permission| granted.is_some_and(|has| !has.administrator() && !has.contains(permission));
    let is_muted =
        member.permissions.is_some_and(|has| !has.administrator() && !has.contains(send.0));
    Some(Caller {
        is_muted,
        user: UserId(member.user.id.get()),
        roles: roles(&member.roles),
        manages_server: member
            .permissions
            .is_some_and(|has| has.administrator() || has.manage_guild()),
        server: ServerId(server?.get()),
        channel: ChannelId(channel.get()),
        parent: thread.and_then(|thread| thread.parent_id).map(|parent| ChannelId(parent.get())),
        is_in_a_private_thread: thread.is_some_and(|thread| thread.kind == PrivateThread),
        bot_can_attach: !lacks(Permissions::ATTACH_FILES),
        bot_lacks: needed
            .into_iter()
            .filter(|(permission, _)| lacks(*permission))
            .map(|(_, name)| name)
            .collect(),
    })
}

pub fn roles(roles: &[api::RoleId]) -> Vec<RoleId> {
    roles.iter().map(|role| RoleId(role.get())).collect()
}
