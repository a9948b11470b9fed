//! Reading who sent an interaction, from where, and what they and the bot may do there.

use serenity::all::{self as api, ChannelType, Member, PartialChannel, Permissions};

use crate::ids::{ChannelId, RoleId, ServerId, UserId};
use crate::table::Caller;

/// The [`Caller`] of a command, a component or a modal, or `None` outside a server. It is a macro
/// because those three have the same fields, and no trait in common.
macro_rules! caller_of {
    ($interaction:expr) => {
        $crate::discord::caller::read_caller(
            $interaction.guild_id,
            $interaction.channel_id,
            $interaction.channel.as_ref(),
            // A command's member is boxed, and the others' are not.
            $interaction.member.as_ref().map(|member| -> &serenity::all::Member { member }),
            $interaction.app_permissions,
        )
    };
}
pub(super) use caller_of;

pub fn read_caller(
    server: Option<api::GuildId>,
    channel_id: api::ChannelId,
    channel: Option<&PartialChannel>,
    member: Option<&Member>,
    bot_permissions: Option<Permissions>,
) -> Option<Caller> {
    let server = server?;
    let member = member?;
    // Outside a thread, a channel's parent is only a category.
    let thread = channel.filter(|channel| is_a_thread(channel.kind));
    let parent = thread.and_then(|thread| thread.parent_id);

    let (send_permission, send_permission_name) = match thread {
        Some(_) => (Permissions::SEND_MESSAGES_IN_THREADS, "Send Messages in Threads"),
        None => (Permissions::SEND_MESSAGES, "Send Messages"),
    };
    let mut bot_lacks = Vec::new();
    for (needed, name) in [
        (Permissions::VIEW_CHANNEL, "View Channel"),
        (send_permission, send_permission_name),
        (Permissions::EMBED_LINKS, "Embed Links"),
    ] {
        if is_known_to_lack(bot_permissions, needed) {
            bot_lacks.push(name);
        }
    }

    let manages_server =
        member.permissions.is_some_and(|granted| allows(granted, Permissions::MANAGE_GUILD));
    Some(Caller {
        user: UserId(member.user.id.get()),
        roles: role_ids(&member.roles),
        manages_server,
        is_muted: is_known_to_lack(member.permissions, send_permission),
        server: ServerId(server.get()),
        channel: ChannelId(channel_id.get()),
        parent: parent.map(|parent| ChannelId(parent.get())),
        bot_lacks,
        bot_can_attach: !is_known_to_lack(bot_permissions, Permissions::ATTACH_FILES),
        is_in_a_private_thread: thread
            .is_some_and(|thread| thread.kind == ChannelType::PrivateThread),
    })
}

pub fn role_ids(roles: &[api::RoleId]) -> Vec<RoleId> {
    roles.iter().map(|role| RoleId(role.get())).collect()
}

fn is_a_thread(kind: ChannelType) -> bool {
    matches!(kind, ChannelType::NewsThread | ChannelType::PublicThread | ChannelType::PrivateThread)
}

fn allows(granted: Permissions, needed: Permissions) -> bool {
    granted.administrator() || granted.contains(needed)
}

/// `granted` is `None` if Discord did not say.
fn is_known_to_lack(granted: Option<Permissions>, needed: Permissions) -> bool {
    granted.is_some_and(|granted| !allows(granted, needed))
}
