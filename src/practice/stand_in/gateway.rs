//! The gateway: hello, identify, heartbeats and dispatches.

use super::world::Signal;
use axum::extract::State;
use axum::extract::ws::CloseFrame;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::world::user;
use super::{StandIn, id_of};

/// Server members, presences and message content.
const PRIVILEGED_INTENTS: u64 = 1 << 1 | 1 << 8 | 1 << 15;

pub async fn upgrade(State(stand_in): State<StandIn>, upgrade: WebSocketUpgrade) -> Response {
    if stand_in.world().is_down {
        return StatusCode::BAD_GATEWAY.into_response();
    }
    if stand_in.world().is_stalled {
        return std::future::pending().await;
    }
    upgrade.on_upgrade(|socket| async move {
        let (events, receiver) = mpsc::unbounded_channel();
        converse(&stand_in, socket, &events, receiver).await;
        stand_in.world().sessions.retain(|_, it| !it.same_channel(&events));
        stand_in.changed.send_replace(());
    })
}

async fn converse(
    stand_in: &StandIn,
    mut socket: WebSocket,
    events: &mpsc::UnboundedSender<Signal>,
    mut receiver: mpsc::UnboundedReceiver<Signal>,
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
            signal = receiver.recv() => match signal? {
                Signal::Dispatch(kind, data) => json!({ "op": 0, "t": kind, "d": data }),
                Signal::Close(code) => {
                    let frame = CloseFrame { code, reason: "".into() };
                    return socket.send(Message::Close(Some(frame))).await.ok();
                }
                Signal::Invalidate => json!({ "op": 9, "d": false }),
                Signal::Cut => return None,
            },
            frame = socket.recv() => match frame?.ok()? {
                Message::Text(frame) => answer(stand_in, &serde_json::from_str(&frame).ok()?, events),
                _ => Value::Null,
            },
        };
    }
    None
}

fn answer(stand_in: &StandIn, frame: &Value, events: &mpsc::UnboundedSender<Signal>) -> Value {
    let mut world = stand_in.world();
    let server = json!({ "id": id_of("server").to_string(), "unavailable": true });
    let (kind, data) = match frame["op"].as_u64() {
        Some(1) => return json!({ "op": 11 }),
        Some(2) => (
            "READY",
            json!({
                "v": 10, "user": user("bot"), "session_id": "practice", "shard": frame["d"]["shard"],
                "guilds": Vec::from_iter((!world.is_removed).then_some(server)),
                "resume_gateway_url": stand_in.gateway_url(),
                "application": { "id": id_of("bot").to_string(), "flags": 0 },
            }),
        ),
        Some(6) => ("RESUMED", json!({})),
        _ => return Value::Null,
    };

    if frame["d"]["intents"].as_u64().unwrap_or(0) & PRIVILEGED_INTENTS != 0 {
        world.violations.push("the bot asked for a privileged intent".to_owned());
    }
    world.sessions.insert(frame["d"]["shard"][0].as_u64().unwrap_or(0), events.clone());
    world.connections += 1;
    world.logins += u32::from(kind == "READY");
    stand_in.changed.send_replace(());
    json!({ "op": 0, "t": kind, "d": data })
}

impl StandIn {
    pub(super) fn gateway_url(&self) -> String {
        format!("{}/gateway", self.url.replacen("http", "ws", 1))
    }
}
