//! All that the stand-in remembers.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;

use super::id_of;

const DISCORD_EPOCH_MS: u64 = 1_420_070_400_000;
/// The flag of a message that only one user sees.
pub(super) const PRIVATE: u64 = 1 << 6;

#[derive(Default)]
pub struct World {
    /// The commands as the bot registered them.
    pub commands: Vec<Value>,
    pub messages: Vec<Message>,
    pub exchanges: BTreeMap<u64, SentInteraction>,
    /// Everything that Discord would have refused as malformed.
    pub violations: Vec<String>,
    /// Permission bits that the bot has lost, by channel.
    pub denied: HashMap<u64, u64>,
    /// The members who may send no message anywhere, by name.
    pub muted: HashSet<String>,
    /// Changes each interaction before it is sent, to give it what is odd but allowed.
    pub oddity: Option<fn(&mut Value)>,
    /// Faults for the next requests that match, each used once.
    pub faults: Vec<Fault>,
    /// Every request so far, as `METHOD path`.
    pub requests: Vec<String>,
    pub seconds_ahead: u64,
    /// The open connection of each shard.
    pub sessions: BTreeMap<u64, UnboundedSender<Signal>>,
    /// Beyond the first. With any, the channels are spread over a server for each shard.
    pub more_shards: u64,
    /// The gateway takes no new connection.
    pub is_down: bool,
    /// How many times the bot has identified or resumed.
    pub connections: u32,
    /// The bot has been removed from the one server.
    pub is_removed: bool,
    /// The gateway takes a new connection, and then says nothing.
    pub is_stalled: bool,
    /// How many times the bot has identified.
    pub logins: u32,
    pub heartbeats: Vec<Heartbeat>,
    /// How many logins Discord says are left, and in how many milliseconds it allows more.
    pub logins_left: Option<(u32, u64)>,
    /// A first response with a file in it takes more than its three seconds.
    pub uploads_are_slow: bool,
    /// A channel takes one post in so many milliseconds, and says so in its headers.
    pub post_interval: Option<u64>,
    /// How long a 429 says to wait, if not for a moment. A request that does not is a violation.
    pub retry_after: Option<Duration>,
    /// The private threads that the bot has not been brought into.
    pub closed_threads: HashSet<u64>,
    /// The threads in which nothing can be edited until they are reopened.
    pub archived: HashSet<u64>,
    /// Other people's messages, as a channel's history gives them, by channel and id.
    pub strangers: BTreeMap<(u64, u64), Value>,
    /// When each channel last took a post, in milliseconds.
    pub(super) last_posts: HashMap<u64, u64>,
    /// Where the files that users attach are read from.
    pub folder: PathBuf,
    /// Those files, by id.
    pub(super) attached: HashMap<u64, Vec<u8>>,
    /// The id of each thread's parent.
    pub(super) parents: HashMap<u64, u64>,
    /// When each request last got a 429.
    pub(super) limited_since: HashMap<String, Instant>,
    last_id: u64,
}

/// The sequence number that a heartbeat carried, and that of the last dispatch before it.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "only tests of the real process read it")]
pub struct Heartbeat {
    pub carried: Option<u64>,
    pub due: Option<u64>,
}

/// What the gateway is to do next.
#[allow(dead_code, reason = "only tests of the real process break a connection")]
pub enum Signal {
    Dispatch(&'static str, Value),
    Close(u16),
    CloseWithNoCode,
    /// Ends the session, so that the bot must identify again.
    Invalidate,
    /// Drops the connection without a word.
    Cut,
}

/// What to do to the next request whose `METHOD path` starts with `route`.
pub struct Fault {
    pub route: String,
    /// The request is carried out, and only its answer goes wrong.
    pub after_storing: bool,
    /// An HTTP status and Discord's code. `None` never answers.
    pub status: Option<(u16, u32)>,
}

#[derive(Clone, Debug, Default)]
pub struct Message {
    pub id: u64,
    pub channel: u64,
    /// The one user who can see it, if it is private.
    pub only_for: Option<String>,
    pub body: Value,
    pub edits: u32,
    /// A snowflake from when it was posted or last edited.
    pub written: u64,
    pub is_pinned: bool,
    pub files: Files,
    /// What was typed for the command that it answers, which anyone who sees it can read.
    #[allow(dead_code, reason = "only tests look for what was typed")]
    pub options: Value,
}

/// By name.
pub type Files = BTreeMap<String, Vec<u8>>;

/// An interaction, and what the bot has answered.
#[derive(Clone, Debug)]
pub struct SentInteraction {
    pub user: String,
    pub payload: Value,
    /// The message whose component it came from.
    pub source: Option<u64>,
    pub response: Option<Value>,
    pub reply: Option<u64>,
}

impl World {
    /// A snowflake, which tells the time and is greater than all before it.
    pub fn next_id(&mut self) -> u64 {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let millis = u64::try_from(now.as_millis()).unwrap_or_default() + self.seconds_ahead * 1000;
        self.last_id = (millis.saturating_sub(DISCORD_EPOCH_MS) << 22).max(self.last_id + 1);
        self.last_id
    }

    pub fn server_of(&self, channel: u64) -> u64 {
        id_of("server") + (((channel >> 22) % (self.more_shards + 1)) << 22)
    }

    /// The connection that carries a channel's events.
    pub fn session_of(&self, channel: u64) -> Option<&UnboundedSender<Signal>> {
        self.sessions.get(&((self.server_of(channel) >> 22) % (self.more_shards + 1)))
    }

    pub(super) fn seconds_since(&mut self, id: u64) -> u64 {
        (self.next_id() >> 22).saturating_sub(id >> 22) / 1000
    }

    pub fn message(&self, id: u64) -> Option<&Message> {
        self.messages.iter().rfind(|message| message.id == id)
    }
}

pub fn second_of(snowflake: u64) -> i64 {
    (((snowflake >> 22) + DISCORD_EPOCH_MS) / 1000).cast_signed()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn user(name: &str) -> Value {
    json!({ "id": id_of(name).to_string(), "username": name, "bot": name == "bot" })
}

impl Message {
    pub fn embeds(&self) -> &[Value] {
        list(&self.body["embeds"])
    }

    pub(super) fn is_public_in(&self, channel: u64) -> bool {
        self.channel == channel && self.only_for.is_none()
    }

    pub fn is_a_board(&self) -> bool {
        self.embeds().iter().any(|embed| text(&embed["footer"]["text"]).starts_with("The board"))
    }

    /// Its buttons and menus.
    pub fn controls(&self) -> impl Iterator<Item = &Value> {
        list(&self.body["components"]).iter().flat_map(|row| list(&row["components"]))
    }

    /// All that it says, a line for each part.
    #[allow(dead_code, reason = "tests of the real process read messages this way")]
    pub fn text(&self) -> String {
        let parts = self.embeds().iter().flat_map(embed_texts);
        let parts: Vec<&str> = std::iter::once(text(&self.body["content"])).chain(parts).collect();
        parts.join("\n")
    }

    pub(super) fn wire(&self) -> Value {
        json!({
            "id": self.id.to_string(), "channel_id": self.channel.to_string(), "author": user("bot"),
            "content": text(&self.body["content"]), "embeds": self.embeds(),
            "components": list(&self.body["components"]), "flags": if self.only_for.is_some() { 64 } else { 0 },
            "timestamp": "2026-01-01T00:00:00Z", "type": 0, "tts": false, "pinned": false,
            "mention_everyone": false, "mentions": [], "mention_roles": [], "attachments": [],
        })
    }
}

/// The texts that count toward a message's 6,000 characters.
pub(super) fn embed_texts(embed: &Value) -> impl Iterator<Item = &str> {
    let fields = list(&embed["fields"]).iter().flat_map(|field| [&field["name"], &field["value"]]);
    let head = [&embed["author"]["name"], &embed["title"], &embed["description"]];
    head.into_iter().chain(fields).chain([&embed["footer"]["text"]]).filter_map(Value::as_str)
}
