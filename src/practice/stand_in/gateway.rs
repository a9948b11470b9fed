//! The gateway: hello, identify, heartbeats and dispatches.

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::world::user;
use super::{StandIn, id_of};

/// Server members, presences and message content.
const PRIVILEGED_INTENTS: u64 = 1 << 1 | 1 << 8 | 1 << 15;

pub async fn upgrade(State(stand_in): State<StandIn>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(|socket| async move {
        let (events, receiver) = mpsc::unbounded_channel();
        converse(&stand_in, socket, &events, receiver).await;
        stand_in.world().gateway.take_if(|current| current.same_channel(&events));
        stand_in.changed.send_replace(());
    })
}

async fn converse(
    stand_in: &StandIn,
    mut socket: WebSocket,
    events: &mpsc::UnboundedSender<Value>,
    mut receiver: mpsc::UnboundedReceiver<Value>,
) -> Option<()> {
    let mut next = json!({ "op": 10, "d": { "heartbeat_interval": 45_000 } });
    for sequence in 1_u64.. {
        if next["op"] == 0 {
            next["s"] = sequence.into();
        }
        if !next.is_null() {
            socket.send(Message::text(next.to_string())).await.ok()?;
        }
        next = tokio::select! {
            event = receiver.recv() => json!({ "op": 0, "t": "INTERACTION_CREATE", "d": event? }),
            frame = socket.recv() => match frame?.ok()? {
                Message::Text(frame) => answer(stand_in, &serde_json::from_str(&frame).ok()?, events),
                _ => Value::Null,
            },
        };
    }
    None
}

fn answer(stand_in: &StandIn, frame: &Value, events: &mpsc::UnboundedSender<Value>) -> Value {
    let (kind, data) = match frame["op"].as_u64() {
        Some(1) => return json!({ "op": 11 }),
        Some(2) => (
            "READY",
            json!({
                "v": 10, "user": user("bot"), "session_id": "practice", "shard": frame["d"]["shard"],
                "guilds": [{ "id": id_of("server").to_string(), "unavailable": true }],
                "resume_gateway_url": stand_in.gateway_url(),
                "application": { "id": id_of("bot").to_string(), "flags": 0 },
            }),
        ),
        Some(6) => ("RESUMED", json!({})),
        _ => return Value::Null,
    };
    let mut world = stand_in.world();
    if frame["d"]["intents"].as_u64().unwrap_or(0) & PRIVILEGED_INTENTS != 0 {
        world.violations.push("the bot asked for a privileged intent".to_owned());
    }
    world.gateway = Some(events.clone());
    stand_in.changed.send_replace(());
    json!({ "op": 0, "t": kind, "d": data })
}

impl StandIn {
    pub(super) fn gateway_url(&self) -> String {
        format!("{}/gateway", self.url.replacen("http", "ws", 1))
    }
}
