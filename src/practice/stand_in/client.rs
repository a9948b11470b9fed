//! What a person can do in Discord's client: type, press, pick and submit.
//!
//! Each of those sends an interaction, and returns its id without waiting for the bot.
//! [`StandIn::answer`] does the waiting.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::controls::{LabelMatch, press_data, submission_data};
use super::json::{text, user_json};
use super::kinds::interaction::{AUTOCOMPLETE, COMMAND, COMPONENT, MODAL};
use super::kinds::{self, command};
use super::world::{SentInteraction, Signal, World};
use super::{BotMessage, StandIn, id_of, typed_command};

const MOST_BYTES_IN_AN_ATTACHMENT: u64 = 10 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("Discord would not send that: {0}")]
    Untypable(String),
    #[error("the bot did not answer")]
    Unanswered,
}

/// A member of the server, in a channel. `admin` has Manage Server, `general/ambush` is a thread,
/// and `general/!plot` a private one.
#[derive(Clone, Copy)]
pub struct ChannelMember<'a> {
    pub user: &'a str,
    pub channel: &'a str,
    /// Each user's roles, by name.
    pub roles: &'a BTreeMap<String, Vec<String>>,
}

impl ChannelMember<'_> {
    pub fn sees(&self, message: &BotMessage) -> bool {
        message.channel == id_of(self.channel)
            && message.only_for.as_ref().is_none_or(|reader| reader == self.user)
    }

    pub(super) fn role_ids_of(&self, user: &str) -> Vec<String> {
        let roles = self.roles.get(user).into_iter().flatten();
        roles.map(|role| id_of(role).to_string()).collect()
    }
}

impl StandIn {
    pub fn send_command(&self, member: ChannelMember<'_>, line: &str) -> Result<u64, ClientError> {
        let data = typed_command::command_data(&self.world().commands, line, member);
        let mut data = data.map_err(ClientError::Untypable)?;
        self.upload_attachments(&mut data)?;
        self.send(member, COMMAND, data, None)
    }

    /// Asks for suggestions for the last option of a command that is still being typed.
    pub fn send_keystroke(
        &self,
        member: ChannelMember<'_>,
        line: &str,
    ) -> Result<u64, ClientError> {
        let data = typed_command::keystroke_data(&self.world().commands, line, member);
        let mut data = data.map_err(ClientError::Untypable)?;
        self.upload_attachments(&mut data)?;
        self.send(member, AUTOCOMPLETE, data, None)
    }

    /// Uses the newest button or menu with these labels, after `skip` newer messages that have
    /// them.
    pub fn press(
        &self,
        member: ChannelMember<'_>,
        labels: &[&str],
        skip: usize,
    ) -> Result<u64, ClientError> {
        for matching in [LabelMatch::Whole, LabelMatch::Part] {
            let found = self.world().find_control(member, labels, matching, skip);
            if let Some((message, data)) = found {
                return self.send(member, COMPONENT, data, Some(&message));
            }
        }
        Err(ClientError::Untypable(format!("{} sees no “{}”", member.user, labels.join(" | "))))
    }

    /// Posts a message, as the member or by a proxy bot, and uses a message command on it.
    pub fn use_command_on_new_message(
        &self,
        member: ChannelMember<'_>,
        command_name: &str,
        words: &str,
        proxy_name: Option<&str>,
    ) -> Result<u64, ClientError> {
        let message = BotMessage {
            id: self.world().next_id(),
            channel: id_of(member.channel),
            body: json!({ "content": words }),
            ..BotMessage::default()
        };
        let mut target = message.to_json();
        target["author"] = match proxy_name {
            Some(name) => {
                json!({ "id": id_of("proxy").to_string(), "username": name, "bot": true })
            }
            None => user_json(member.user),
        };
        self.send_message_command(member, command_name, target)
    }

    /// Uses a message command on the newest post with prose in it, after `skip` newer ones.
    pub fn use_command_on_post(
        &self,
        member: ChannelMember<'_>,
        command_name: &str,
        skip: usize,
    ) -> Result<u64, ClientError> {
        let world = self.world();
        let newest_first = world.messages.iter().rev();
        let mut posts = newest_first.filter(|message| member.sees(message) && has_prose(message));
        let Some(post) = posts.nth(skip) else {
            return Err(ClientError::Untypable("there is no post with prose here".to_owned()));
        };
        let target = post.to_json();
        drop(world);
        self.send_message_command(member, command_name, target)
    }

    /// Fills in the form that the member's last interaction opened.
    pub fn submit(&self, member: ChannelMember<'_>, words: &str) -> Result<u64, ClientError> {
        let no_form = || ClientError::Untypable(format!("{} has no form open", member.user));
        let opener = self.world().last_interaction_of(member.user).cloned().ok_or_else(no_form)?;
        let form = opener.form().ok_or_else(no_form)?;

        let data = submission_data(form, words).map_err(ClientError::Untypable)?;
        let source = opener.source.and_then(|id| self.world().message(id).cloned());
        self.send(member, MODAL, data, source.as_ref())
    }

    /// Mentioning the bot in a private thread brings it in.
    pub fn mention(&self, channel: &str) {
        let mut world = self.world();
        world.create_if_a_new_thread(channel);
        let was_closed = world.closed_threads.remove(&id_of(channel));
        if was_closed && let Some(gateway) = world.session_of(id_of(channel)) {
            let thread = json!({
                "id": id_of(channel).to_string(),
                "guild_id": id_of("server").to_string(),
                "type": kind_of_channel(channel),
                "name": channel,
            });
            gateway.send(Signal::Dispatch("THREAD_CREATE", thread)).ok();
        }
    }

    /// Waits for the bot's first response to an interaction.
    pub async fn answer(&self, id: u64) -> Result<SentInteraction, ClientError> {
        let if_answered = |world: &World| {
            let interaction = world.interactions.get(&id)?;
            if interaction.response.is_some() { Some(interaction.clone()) } else { None }
        };
        self.until(if_answered).await.ok_or(ClientError::Unanswered)
    }

    /// Gives each file that a command names an address, from which the bot can download it.
    fn upload_attachments(&self, data: &mut Value) -> Result<(), ClientError> {
        let Some(Value::Object(attachments)) = data["resolved"].get_mut("attachments") else {
            return Ok(());
        };
        let mut world = self.world();
        for attachment in attachments.values_mut() {
            let bytes = world.read_file(text(&attachment["filename"]))?;
            let id = world.next_id();
            let url = format!("{}/attachments/{id}", self.url);
            attachment["size"] = json!(bytes.len());
            attachment["url"] = json!(url);
            attachment["proxy_url"] = json!(url);
            world.attached.insert(id, bytes);
        }
        Ok(())
    }

    fn send_message_command(
        &self,
        member: ChannelMember<'_>,
        command_name: &str,
        target: Value,
    ) -> Result<u64, ClientError> {
        let is_the_command = |registered: &&Value| {
            registered["type"] == command::ON_A_MESSAGE
                && text(&registered["name"]).eq_ignore_ascii_case(command_name)
        };
        let Some(registered) = self.world().commands.iter().find(is_the_command).cloned() else {
            let problem = format!("there is no message command “{command_name}”");
            return Err(ClientError::Untypable(problem));
        };
        let data = json!({
            "id": id_of(command_name).to_string(),
            "name": registered["name"],
            "type": command::ON_A_MESSAGE,
            "target_id": target["id"],
            "resolved": { "messages": { text(&target["id"]): target } },
        });
        self.send(member, COMMAND, data, None)
    }

    /// `source` is the message whose button or menu led to the interaction.
    fn send(
        &self,
        member: ChannelMember<'_>,
        kind: u64,
        data: Value,
        source: Option<&BotMessage>,
    ) -> Result<u64, ClientError> {
        let mut world = self.world();
        // A command is typed in the message box, which a muted member lacks.
        if matches!(kind, COMMAND | AUTOCOMPLETE) && world.muted.contains(member.user) {
            return Err(ClientError::Untypable(format!("{} is muted", member.user)));
        }
        world.create_if_a_new_thread(member.channel);

        let id = world.next_id();
        let mut payload = world.interaction_json(id, member, kind, data);
        if let Some(message) = source {
            payload["message"] = message.to_json();
        }
        if let Some(make_odd) = world.oddity {
            make_odd(&mut payload);
        }

        let gateway = world.session_of(id_of(member.channel)).ok_or(ClientError::Unanswered)?;
        let event = Signal::Dispatch("INTERACTION_CREATE", payload.clone());
        gateway.send(event).map_err(|_| ClientError::Unanswered)?;

        let interaction = SentInteraction {
            user: member.user.to_owned(),
            payload,
            source: source.map(|message| message.id),
            response: None,
            reply: None,
        };
        world.interactions.insert(id, interaction);
        Ok(id)
    }
}

impl World {
    /// The message that has a control with these labels, and the data of a press on that control.
    fn find_control(
        &self,
        member: ChannelMember<'_>,
        labels: &[&str],
        matching: LabelMatch,
        skip: usize,
    ) -> Option<(BotMessage, Value)> {
        let seen = self.messages.iter().rev().filter(|message| member.sees(message));
        let mut matches = seen.filter_map(|message| {
            let data =
                message.controls().find_map(|control| press_data(control, labels, matching))?;
            Some((message.clone(), data))
        });
        matches.nth(skip)
    }

    /// The newest file of that name that the bot has sent, or else one from the disk.
    fn read_file(&self, name: &str) -> Result<Vec<u8>, ClientError> {
        if let Some(sent) = self.messages.iter().rev().find_map(|message| message.files.get(name)) {
            return Ok(sent.clone());
        }
        std::fs::read(self.folder.join(name))
            .map_err(|error| ClientError::Untypable(format!("cannot read {name}: {error}")))
    }

    /// A thread exists from when it is first used, and the bot is not in a new private one.
    fn create_if_a_new_thread(&mut self, channel: &str) {
        let Some(parent) = parent_of(channel) else { return };
        let is_new = self.parents.insert(id_of(channel), id_of(parent)).is_none();
        if is_new && kind_of_channel(channel) == kinds::channel::PRIVATE_THREAD {
            self.closed_threads.insert(id_of(channel));
        }
    }

    fn interaction_json(
        &self,
        id: u64,
        member: ChannelMember<'_>,
        kind: u64,
        data: Value,
    ) -> Value {
        let channel = id_of(member.channel);
        let parent = id_of(parent_of(member.channel).unwrap_or("category"));
        json!({
            "id": id.to_string(),
            "token": format!("secret-{id}"),
            "type": kind,
            "data": data,
            "version": 1,
            "application_id": id_of("bot").to_string(),
            "app_permissions": self.bot_permissions(channel).to_string(),
            "guild_id": self.server_of(channel).to_string(),
            "channel_id": channel.to_string(),
            "channel": {
                "id": channel.to_string(),
                "type": kind_of_channel(member.channel),
                "parent_id": parent.to_string(),
            },
            "member": {
                "user": user_json(member.user),
                "roles": member.role_ids_of(member.user),
                "permissions": self.member_permissions(member.user).to_string(),
                "deaf": false,
                "mute": false,
                "flags": 0,
            },
            "locale": "en-GB",
            "entitlements": [],
            "attachment_size_limit": MOST_BYTES_IN_AN_ATTACHMENT,
        })
    }
}

fn parent_of(channel: &str) -> Option<&str> {
    let (parent, _thread) = channel.split_once('/')?;
    Some(parent)
}

fn kind_of_channel(channel: &str) -> u64 {
    match channel.split_once('/') {
        None => kinds::channel::TEXT,
        Some((_, thread)) if thread.starts_with('!') => kinds::channel::PRIVATE_THREAD,
        Some(_) => kinds::channel::PUBLIC_THREAD,
    }
}

/// Prose is posted in an embed that has its speaker as the author.
fn has_prose(message: &BotMessage) -> bool {
    message.is_public() && message.embeds().iter().any(|embed| embed.get("author").is_some())
}
