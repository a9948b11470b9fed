//! The gateway: hello, identify, heartbeats and dispatches.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::json::{text, user_json};
use super::world::{ReceivedHeartbeat, Signal};
use super::{StandIn, id_of};

/// Server members, presences and message content.
const PRIVILEGED_INTENTS: u64 = 1 << 1 | 1 << 8 | 1 << 15;
const MOST_BYTES: usize = 4096;
const MOST_FRAMES_A_MINUTE: usize = 120;

// A frame's opcodes.
const DISPATCH: u64 = 0;
const HEARTBEAT: u64 = 1;
const IDENTIFY: u64 = 2;
const RESUME: u64 = 6;
const INVALID_SESSION: u64 = 9;
const HELLO: u64 = 10;
const HEARTBEAT_RECEIVED: u64 = 11;

// The codes with which the gateway closes.
const UNKNOWN_OPCODE: u16 = 4001;
const UNREADABLE: u16 = 4002;
const WRONG_TOKEN: u16 = 4004;
const IDENTIFIED_TWICE: u16 = 4005;
const WRONG_SEQUENCE: u16 = 4007;
const TOO_FAST: u16 = 4008;
const NO_SUCH_SHARD: u16 = 4010;
const TOO_FEW_SHARDS: u16 = 4011;
const INTENT_NOT_ALLOWED: u16 = 4014;

/// One of the bot's sockets.
struct GatewayConnection {
    stand_in: StandIn,
    /// Given to the world once the bot has identified, so that events can be sent here.
    signals: UnboundedSender<Signal>,
    /// The number of the last dispatch, once there is a session.
    sequence: Option<u64>,
    /// When each of the last minute's frames came.
    frame_times: VecDeque<Instant>,
}

pub async fn upgrade(State(stand_in): State<StandIn>, upgrade: WebSocketUpgrade) -> Response {
    if stand_in.world().is_down {
        return StatusCode::BAD_GATEWAY.into_response();
    }
    if stand_in.world().is_stalled {
        return std::future::pending().await;
    }
    upgrade.on_upgrade(|socket| run_connection(stand_in, socket))
}

async fn run_connection(stand_in: StandIn, socket: WebSocket) {
    let (signals, receiver) = mpsc::unbounded_channel();
    let mut connection = GatewayConnection {
        stand_in: stand_in.clone(),
        signals: signals.clone(),
        sequence: None,
        frame_times: VecDeque::new(),
    };
    connection.serve(socket, receiver).await;

    stand_in.world().sessions.retain(|_, session| !session.same_channel(&signals));
    stand_in.announce_change();
}

fn frame(payload: Value) -> Message {
    Message::text(payload.to_string())
}

fn invalid_session() -> Message {
    frame(json!({ "op": INVALID_SESSION, "d": false }))
}

fn close(code: u16) -> Message {
    Message::Close(Some(CloseFrame { code, reason: "".into() }))
}

impl GatewayConnection {
    /// Answers frames and obeys signals, until the socket has closed.
    async fn serve(
        &mut self,
        mut socket: WebSocket,
        mut receiver: UnboundedReceiver<Signal>,
    ) -> Option<()> {
        let hello = json!({ "op": HELLO, "d": { "heartbeat_interval": 45_000 } });
        socket.send(frame(hello)).await.ok()?;
        loop {
            let next = tokio::select! {
                signal = receiver.recv() => match signal? {
                    Signal::Dispatch(event, data) => self.dispatch(event, data),
                    Signal::Close(code) => close(code),
                    Signal::CloseWithNoCode => Message::Close(None),
                    Signal::Invalidate => invalid_session(),
                    Signal::Cut => return None,
                },
                received = socket.recv() => match received?.ok()? {
                    Message::Text(payload) => self.answer(&payload),
                    _ => continue,
                },
            };
            self.stand_in.announce_change();
            let is_the_last = matches!(next, Message::Close(_));
            socket.send(next).await.ok()?;
            if is_the_last {
                // Dropped at once, the socket could be reset before the bot has read why.
                while let Some(Ok(_)) = socket.recv().await {}
                return None;
            }
        }
    }

    fn dispatch(&mut self, event: &str, data: Value) -> Message {
        let sequence = self.sequence.unwrap_or(0) + 1;
        self.sequence = Some(sequence);
        frame(json!({ "op": DISPATCH, "t": event, "s": sequence, "d": data }))
    }

    fn violation(&self, problem: &str, code: u16) -> Message {
        self.stand_in.world().violations.push(format!("on the gateway, {problem}"));
        close(code)
    }

    fn answer(&mut self, payload: &str) -> Message {
        self.frame_times.retain(|time| time.elapsed() < Duration::from_secs(60));
        self.frame_times.push_back(Instant::now());
        if self.frame_times.len() > MOST_FRAMES_A_MINUTE {
            return self.violation("too many frames came in a minute", TOO_FAST);
        }
        if payload.len() > MOST_BYTES {
            return self.violation("a frame is too long", UNREADABLE);
        }
        let Ok(payload) = serde_json::from_str::<Value>(payload) else {
            return self.violation("a frame is not JSON", UNREADABLE);
        };
        let data = &payload["d"];
        let token = text(&data["token"]).trim_start_matches("Bot ");
        match payload["op"].as_u64() {
            Some(HEARTBEAT) => self.heartbeat(data.as_u64()),
            Some(IDENTIFY | RESUME) if self.sequence.is_some() => {
                self.violation("the bot identified twice", IDENTIFIED_TWICE)
            }
            Some(IDENTIFY | RESUME) if token != StandIn::TOKEN => close(WRONG_TOKEN),
            Some(IDENTIFY) => self.identify(data),
            Some(RESUME) => self.resume(data),
            _ => self.violation("a frame has an unknown opcode", UNKNOWN_OPCODE),
        }
    }

    fn heartbeat(&self, carried: Option<u64>) -> Message {
        if self.sequence.is_some() && carried > self.sequence {
            return self.violation("a heartbeat is ahead of the dispatches", WRONG_SEQUENCE);
        }
        self.stand_in.world().heartbeats.push(ReceivedHeartbeat { carried, due: self.sequence });
        frame(json!({ "op": HEARTBEAT_RECEIVED }))
    }

    fn identify(&mut self, data: &Value) -> Message {
        let shard = data["shard"][0].as_u64().unwrap_or(0);
        let shards = data["shard"][1].as_u64().unwrap_or(1);
        if data["intents"].as_u64().unwrap_or(0) & PRIVILEGED_INTENTS != 0 {
            return self.violation("the bot asked for a privileged intent", INTENT_NOT_ALLOWED);
        }
        if shard >= shards {
            return self.violation("the shard is not one of its total", NO_SUCH_SHARD);
        }

        let mut world = self.stand_in.world();
        if shards < world.shard_count() {
            return close(TOO_FEW_SHARDS);
        }
        world.sessions.insert(shard, self.signals.clone());
        world.connections += 1;
        world.logins += 1;
        let mut servers = Vec::new();
        if !world.is_removed {
            servers.push(json!({ "id": id_of("server").to_string(), "unavailable": true }));
        }
        drop(world);

        let ready = json!({
            "v": 10,
            "user": user_json("bot"),
            "session_id": shard.to_string(),
            "shard": data["shard"],
            "guilds": servers,
            "resume_gateway_url": self.stand_in.gateway_url(),
            "application": { "id": id_of("bot").to_string(), "flags": 0 },
        });
        self.dispatch("READY", ready)
    }

    /// A session's id is its shard's number.
    fn resume(&mut self, data: &Value) -> Message {
        let Ok(shard) = text(&data["session_id"]).parse() else {
            return invalid_session();
        };
        let mut world = self.stand_in.world();
        world.sessions.insert(shard, self.signals.clone());
        world.connections += 1;
        drop(world);
        self.sequence = data["seq"].as_u64();
        self.dispatch("RESUMED", json!({}))
    }
}

impl StandIn {
    pub(super) fn gateway_url(&self) -> String {
        format!("{}/gateway", self.url.replacen("http", "ws", 1))
    }
}
