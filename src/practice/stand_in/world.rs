//! All that the stand-in remembers.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;

use super::kinds::{callback, interaction};
use super::message::BotMessage;
use super::snowflake::{TIME_SHIFT, first_id_at, id_of, millis_of};

/// Discord's side of things. A test reads it, and sets its fields to make Discord misbehave.
#[derive(Default)]
pub struct World {
    // What has happened.
    /// The commands as the bot registered them.
    pub commands: Vec<Value>,
    pub messages: Vec<BotMessage>,
    /// Every interaction so far, by id.
    pub interactions: BTreeMap<u64, SentInteraction>,
    /// Every request so far, as `METHOD path`.
    pub requests: Vec<String>,
    /// Everything that Discord would have refused as malformed.
    pub violations: Vec<String>,
    /// How far the stand-in's clock is ahead of the real one.
    pub seconds_ahead: u64,
    last_id: u64,

    // The server.
    /// The bot has been removed from the one server.
    pub is_removed: bool,
    /// Permission bits that the bot has lost, by channel.
    pub denied: HashMap<u64, u64>,
    /// The members who may send no message anywhere, by name.
    pub muted: HashSet<String>,
    /// The id of each thread's parent.
    pub(super) parents: HashMap<u64, u64>,
    /// The private threads that the bot has not been brought into.
    pub closed_threads: HashSet<u64>,
    /// The threads in which nothing can be edited until they are reopened.
    pub archived: HashSet<u64>,
    /// Other people's messages, as a channel's history gives them, by channel and id.
    pub strangers: BTreeMap<(u64, u64), Value>,
    /// Where the files that users attach are read from.
    pub folder: PathBuf,
    /// The attached files that the bot has yet to download, by id.
    pub(super) attached: HashMap<u64, Vec<u8>>,

    // The gateway.
    /// The open connection of each shard.
    pub sessions: BTreeMap<u64, UnboundedSender<Signal>>,
    /// How many shards there are beyond the first. The channels are spread over a server for each.
    pub more_shards: u64,
    /// The gateway takes no new connection.
    pub is_down: bool,
    /// The gateway takes a new connection, and then says nothing.
    pub is_stalled: bool,
    /// How many times the bot has identified or resumed.
    pub connections: u32,
    /// How many times the bot has identified.
    pub logins: u32,
    /// How many logins Discord says are left, and in how many milliseconds it allows more.
    pub logins_left: Option<(u32, u64)>,
    pub heartbeats: Vec<ReceivedHeartbeat>,
    /// Changes each interaction before it is sent, to give it what is odd but allowed.
    pub oddity: Option<fn(&mut Value)>,

    // Requests that fail or must wait.
    /// Faults for the next requests that match, each used once.
    pub faults: Vec<InjectedFault>,
    /// A first response with a file in it takes more than its three seconds.
    pub uploads_are_slow: bool,
    /// A first response may take more than its three seconds.
    pub is_patient: bool,
    /// A channel takes one post in so many milliseconds, and says so in its headers.
    pub post_interval: Option<u64>,
    /// When each channel last took a post, in milliseconds.
    pub(super) last_posts: HashMap<u64, u64>,
    /// How long a 429 says to wait, if not just a moment. To come back sooner is a violation.
    pub retry_after: Option<Duration>,
    /// When each `METHOD path` last got a 429.
    pub(super) limited_since: HashMap<String, Instant>,
}

impl World {
    /// A snowflake, which tells the time and is greater than all before it.
    pub fn next_id(&mut self) -> u64 {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let real_millis = u64::try_from(now.as_millis()).unwrap_or_default();
        let id = first_id_at(real_millis + self.seconds_ahead * 1000);
        self.last_id = id.max(self.last_id + 1);
        self.last_id
    }

    pub(super) fn seconds_since(&mut self, id: u64) -> u64 {
        millis_of(self.next_id()).saturating_sub(millis_of(id)) / 1000
    }

    pub(super) fn shard_count(&self) -> u64 {
        self.more_shards + 1
    }

    /// Discord picks a server's shard by the time in its id, so the servers are a millisecond
    /// apart.
    pub fn server_of(&self, channel: u64) -> u64 {
        let server_number = millis_of(channel) % self.shard_count();
        id_of("server") + (server_number << TIME_SHIFT)
    }

    /// The connection that carries a channel's events.
    pub fn session_of(&self, channel: u64) -> Option<&UnboundedSender<Signal>> {
        let shard = millis_of(self.server_of(channel)) % self.shard_count();
        self.sessions.get(&shard)
    }

    pub fn message(&self, id: u64) -> Option<&BotMessage> {
        self.messages.iter().rfind(|message| message.id == id)
    }

    /// The last thing that a user did, apart from typing.
    pub fn last_interaction_of(&self, user: &str) -> Option<&SentInteraction> {
        self.interactions.values().rfind(|sent| sent.user == user && !sent.is_a_keystroke())
    }
}

/// An interaction, and what the bot has answered.
#[derive(Clone, Debug)]
pub struct SentInteraction {
    pub user: String,
    pub payload: Value,
    /// The id of the message whose button or menu it came from.
    pub source: Option<u64>,
    /// The bot's first response.
    pub response: Option<Value>,
    /// The id of the message that the response made or updated.
    pub reply: Option<u64>,
}

impl SentInteraction {
    /// Whether it only asks for suggestions.
    pub fn is_a_keystroke(&self) -> bool {
        self.payload["type"] == interaction::AUTOCOMPLETE
    }

    /// The form that the bot opened in response.
    pub fn form(&self) -> Option<&Value> {
        let response = self.response.as_ref()?;
        if response["type"] == callback::MODAL { Some(&response["data"]) } else { None }
    }
}

/// A heartbeat that the gateway has received.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "only tests of the real process read it")]
pub struct ReceivedHeartbeat {
    /// The sequence number that it carried.
    pub carried: Option<u64>,
    /// The sequence number of the last dispatch before it.
    pub due: Option<u64>,
}

/// What the gateway is to do next.
#[allow(dead_code, reason = "only tests of the real process break a connection")]
pub enum Signal {
    /// Sends an event of this name.
    Dispatch(&'static str, Value),
    Close(u16),
    CloseWithNoCode,
    /// Ends the session, so that the bot must identify again.
    Invalidate,
    /// Drops the connection without a word.
    Cut,
}

/// What to do to the next request whose `METHOD path` starts with `route`.
pub struct InjectedFault {
    pub route: String,
    /// The request is carried out, and only its answer goes wrong.
    pub after_storing: bool,
    /// An HTTP status and Discord's code. With `None`, the request is never answered.
    pub status: Option<(u16, u32)>,
}
