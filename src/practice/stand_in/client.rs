//! What a person can do in Discord's client: type, press, pick and submit.

use super::world::Signal;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::kinds::interaction::{AUTOCOMPLETE, COMMAND, COMPONENT, MODAL};
use super::world::{Message, SentInteraction, World, list, text, user};
use super::{StandIn, id_of, typed_command};

const PRIVATE_THREAD: u8 = 12;

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("Discord would not send that: {0}")]
    Untypable(String),
    #[error("the bot did not answer")]
    Unanswered,
}

/// A user in a channel. `admin` has Manage Server, `general/ambush` is a thread, and
/// `general/!plot` a private one.
#[derive(Clone, Copy)]
pub struct Seat<'a> {
    pub user: &'a str,
    pub channel: &'a str,
    /// Each user's roles, by name.
    pub roles: &'a BTreeMap<String, Vec<String>>,
}

impl Seat<'_> {
    fn roles_of(&self, user: &str) -> Value {
        self.roles.get(user).into_iter().flatten().map(|role| id_of(role).to_string()).collect()
    }

    pub fn sees(&self, message: &Message) -> bool {
        message.channel == id_of(self.channel)
            && message.only_for.as_ref().is_none_or(|only| only == self.user)
    }
}

fn kind_of(channel: &str) -> u8 {
    match channel.split_once('/') {
        None => 0,
        Some((_, thread)) if thread.starts_with('!') => PRIVATE_THREAD,
        Some(_) => 11,
    }
}

impl World {
    fn enter(&mut self, channel: &str) {
        if let Some((parent, _)) = channel.split_once('/')
            && self.parents.insert(id_of(channel), id_of(parent)).is_none()
            && kind_of(channel) == PRIVATE_THREAD
        {
            self.closed_threads.insert(id_of(channel));
        }
    }
}

impl StandIn {
    /// Each of these sends an interaction, and returns its id without waiting for an answer.
    pub fn command(&self, seat: Seat<'_>, line: &str, typing: bool) -> Result<u64, ClientError> {
        let data = typed_command::compose(&self.world().commands, line, typing, |user| {
            seat.roles_of(user)
        });
        let mut data = data.map_err(ClientError::Untypable)?;
        let files = data["resolved"].get_mut("attachments").and_then(Value::as_object_mut);
        files
            .into_iter()
            .flat_map(|files| files.values_mut())
            .try_for_each(|file| self.upload(file))?;
        self.send(seat, if typing { AUTOCOMPLETE } else { COMMAND }, data, None)
    }

    /// Takes the newest file of that name that the bot has sent, or else one from the disk.
    fn upload(&self, file: &mut Value) -> Result<(), ClientError> {
        let (mut world, name) = (self.world(), text(&file["filename"]).to_owned());
        let sent =
            world.messages.iter().rev().find_map(|message| message.files.get(&name).cloned());
        let bytes = sent.map_or_else(|| std::fs::read(world.folder.join(&name)), Ok);
        let bytes = bytes
            .map_err(|error| ClientError::Untypable(format!("cannot read {name}: {error}")))?;
        let id = world.next_id();
        let url = Value::from(format!("{}/attachments/{id}", self.url));
        (file["size"], file["proxy_url"], file["url"]) = (bytes.len().into(), url.clone(), url);
        world.attached.insert(id, bytes);
        Ok(())
    }

    /// Uses the newest button or menu with these labels, passing over `skip` newer messages that have it.
    pub fn press(&self, seat: Seat<'_>, labels: &[&str], skip: usize) -> Result<u64, ClientError> {
        let world = self.world();
        let seen = || world.messages.iter().rev().filter(|message| seat.sees(message));
        let uses = |exactly| {
            seen().filter_map(move |m| {
                Some((m.clone(), m.controls().find_map(|c| operate(c, labels, exactly))?))
            })
        };
        let found = uses(true).nth(skip).or_else(|| uses(false).nth(skip));
        drop(world);
        let unseen =
            || ClientError::Untypable(format!("{} sees no “{}”", seat.user, labels.join(" | ")));
        let (message, data) = found.ok_or_else(unseen)?;
        self.send(seat, COMPONENT, data, Some(&message))
    }

    /// Uses a message command on a message that is posted for it: the user's own, or a proxy bot's under `name`.
    pub fn on_new_message(
        &self,
        seat: Seat<'_>,
        command: &str,
        words: &str,
        name: Option<&str>,
    ) -> Result<u64, ClientError> {
        let id = self.world().next_id();
        let author = name.map_or(
            user(seat.user),
            |name| json!({ "id": id_of("proxy").to_string(), "username": name, "bot": true }),
        );
        let message = Message {
            id,
            channel: id_of(seat.channel),
            body: json!({ "content": words }),
            ..Message::default()
        };
        let mut wire = message.wire();
        wire["author"] = author;
        self.on_message(seat, command, wire)
    }

    /// Uses a message command on the newest post with prose in it, passing over `skip` of them.
    pub fn on_post(&self, seat: Seat<'_>, command: &str, skip: usize) -> Result<u64, ClientError> {
        let has_prose = |it: &&Message| {
            it.only_for.is_none() && it.embeds().iter().any(|it| it.get("author").is_some())
        };
        let post = self
            .world()
            .messages
            .iter()
            .rev()
            .filter(|it| seat.sees(it))
            .filter(has_prose)
            .nth(skip)
            .map(Message::wire);
        self.on_message(
            seat,
            command,
            post.ok_or_else(|| {
                ClientError::Untypable("there is no post with prose here".to_owned())
            })?,
        )
    }

    fn on_message(
        &self,
        seat: Seat<'_>,
        command: &str,
        message: Value,
    ) -> Result<u64, ClientError> {
        let is_it =
            |it: &&Value| it["type"] == 3 && text(&it["name"]).eq_ignore_ascii_case(command);
        let name = self.world().commands.iter().find(is_it).map(|it| it["name"].clone());
        let name = name.ok_or_else(|| {
            ClientError::Untypable(format!("there is no message command “{command}”"))
        })?;
        let data = json!({
            "id": id_of(command).to_string(), "name": name, "type": 3,
            "target_id": message["id"], "resolved": { "messages": { text(&message["id"]): message } },
        });
        self.send(seat, COMMAND, data, None)
    }

    /// Fills in the modal that the user's last interaction opened.
    pub fn submit(&self, seat: Seat<'_>, words: &str) -> Result<u64, ClientError> {
        let world = self.world();
        let last = world
            .exchanges
            .values()
            .rfind(|e| e.user == seat.user && e.payload["type"] != AUTOCOMPLETE);
        let modal = last.and_then(|e| e.response.clone()).filter(|response| response["type"] == 9);
        let source = last.and_then(|exchange| world.message(exchange.source?)).cloned();
        drop(world);
        let modal = modal
            .ok_or_else(|| ClientError::Untypable(format!("{} has no form open", seat.user)))?;
        let (fields, mut rows) = (list(&modal["data"]["components"]), Vec::new());
        let mut parts =
            words.splitn(fields.len(), '|').map(|it| if fields.len() > 1 { it.trim() } else { it });
        for input in fields.iter().map(|row| &row["components"][0]) {
            let words = parts.next().unwrap_or(text(&input["value"]));
            let (least, most) = (
                usize::from(input["required"] != false),
                input["max_length"].as_u64().unwrap_or(4000) as usize,
            );
            if !(least..=most).contains(&words.chars().count()) {
                return Err(ClientError::Untypable(format!(
                    "the form takes from {least} to {most} characters"
                )));
            }
            rows.push(json!({ "type": 1, "components": [{ "type": 4, "custom_id": input["custom_id"], "value": words }] }));
        }
        self.send(
            seat,
            MODAL,
            json!({ "custom_id": modal["data"]["custom_id"], "components": rows }),
            source.as_ref(),
        )
    }

    /// Mentioning the bot in a private thread brings it in.
    pub fn mention(&self, channel: &str) {
        let mut world = self.world();
        world.enter(channel);
        let thread = json!({
            "id": id_of(channel).to_string(), "guild_id": id_of("server").to_string(),
            "type": kind_of(channel), "name": channel,
        });
        if world.closed_threads.remove(&id_of(channel))
            && let Some(gateway) = world.session_of(id_of(channel))
        {
            gateway.send(Signal::Dispatch("THREAD_CREATE", thread)).ok();
        }
    }

    pub async fn answer(&self, id: u64) -> Result<SentInteraction, ClientError> {
        let answered =
            self.until(|world| world.exchanges.get(&id).filter(|e| e.response.is_some()).cloned());
        answered.await.ok_or(ClientError::Unanswered)
    }

    fn send(
        &self,
        seat: Seat<'_>,
        kind: u64,
        data: Value,
        source: Option<&Message>,
    ) -> Result<u64, ClientError> {
        let mut world = self.world();
        // A command is typed in the message box, which a muted member lacks.
        if matches!(kind, COMMAND | AUTOCOMPLETE) && world.muted.contains(seat.user) {
            return Err(ClientError::Untypable(format!("{} is muted", seat.user)));
        }
        let (id, channel) = (world.next_id(), id_of(seat.channel));
        let parent = seat.channel.split_once('/').map(|(parent, _)| id_of(parent));
        world.enter(seat.channel);
        let granted = world.bot_permissions(channel);
        let permissions = world.member_permissions(seat.user);
        let mut payload = json!({
            "id": id.to_string(), "token": format!("secret-{id}"), "type": kind, "data": data, "version": 1,
            "application_id": id_of("bot").to_string(), "app_permissions": granted.to_string(),
            "guild_id": world.server_of(channel).to_string(), "channel_id": channel.to_string(),
            "channel": {
                "id": channel.to_string(), "type": kind_of(seat.channel),
                "parent_id": parent.unwrap_or(id_of("category")).to_string(),
            },
            "member": {
                "user": user(seat.user), "roles": seat.roles_of(seat.user), "permissions": permissions.to_string(),
                "deaf": false, "mute": false, "flags": 0,
            },
            "locale": "en-GB", "entitlements": [], "attachment_size_limit": 10 << 20,
        });
        if let Some(message) = source {
            payload["message"] = message.wire();
        }
        if let Some(oddity) = world.oddity {
            oddity(&mut payload);
        }
        world
            .session_of(channel)
            .and_then(|gateway| {
                gateway.send(Signal::Dispatch("INTERACTION_CREATE", payload.clone())).ok()
            })
            .ok_or(ClientError::Unanswered)?;
        let (user, source) = (seat.user.to_owned(), source.map(|message| message.id));
        world
            .exchanges
            .insert(id, SentInteraction { user, payload, source, response: None, reply: None });
        Ok(id)
    }
}

/// The interaction's data, if this button or menu has all the labels.
pub fn operate(control: &Value, labels: &[&str], exactly: bool) -> Option<Value> {
    let entries =
        control["options"].as_array().map_or(std::slice::from_ref(control), Vec::as_slice);
    let find = |wanted: &&str| {
        let wanted = wanted.to_lowercase();
        entries.iter().find(|entry| {
            let label = text(&entry["label"]).to_lowercase();
            if exactly { label == wanted } else { label.contains(&wanted) }
        })
    };
    let picked = labels.iter().map(find).collect::<Option<Vec<_>>>()?;
    let values: Vec<&Value> = picked.iter().filter_map(|entry| entry.get("value")).collect();
    let most = if list(&control["options"]).is_empty() {
        1
    } else {
        control["max_values"].as_u64().unwrap_or(1)
    };
    (picked.len() as u64 <= most)
        .then(|| json!({ "custom_id": control["custom_id"], "component_type": control["type"], "values": values }))
}
