//! Frames for which the gateway closes.

use serde_json::{Value, json};
use serenity::futures::{SinkExt, StreamExt};
use tokio_tungstenite::tungstenite::Message;

use super::{letters, replaced};
use crate::stand_in::StandIn;

async fn close_code_after(discord: &StandIn, frames: &[Value]) -> u16 {
    let url = format!("{}/gateway", discord.url.replacen("http", "ws", 1));
    let (mut socket, _) = tokio_tungstenite::connect_async(url).await.unwrap();
    for frame in frames {
        socket.send(Message::text(frame.to_string())).await.unwrap();
    }
    // Where nothing else is wrong, this ends it.
    socket.send(Message::text(r#"{"op":99}"#)).await.unwrap();
    loop {
        if let Message::Close(Some(frame)) = socket.next().await.unwrap().unwrap() {
            return frame.code.into();
        }
    }
}

#[tokio::test]
async fn each_wrong_frame_has_its_close_code() {
    let identify = json!({ "op": 2, "d": { "token": StandIn::TOKEN, "shard": [0, 2] } });
    let heartbeat = json!({ "op": 1, "d": 1 });
    let discord = StandIn::start().await.unwrap();
    discord.world().more_shards = 1;
    for (frames, code) in [
        (vec![identify.clone(), heartbeat.clone()], 4001),
        (vec![replaced(&identify, "d.padding", letters(2048))], 4002),
        (vec![replaced(&identify, "d.token", json!("another"))], 4004),
        (vec![identify.clone(), identify.clone()], 4005),
        (vec![identify.clone(), replaced(&heartbeat, "d", json!(2))], 4007),
        (vec![heartbeat; 121], 4008),
        (vec![replaced(&identify, "d.shard", json!([2, 2]))], 4010),
        (vec![replaced(&identify, "d.shard", json!([0, 1]))], 4011),
        (vec![replaced(&identify, "d.intents", json!(1 << 15))], 4014),
    ] {
        assert_eq!(close_code_after(&discord, &frames).await, code);
    }
}
