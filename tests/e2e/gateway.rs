//! Starting, logging in, and a gateway that stalls or sends what cannot be read.

use std::collections::{BTreeMap, HashSet};

use serde_json::json;
use serenity::futures::future::join_all;

use crate::process::{Process, eventually};
use crate::stand_in::world::{ReceivedHeartbeat, Signal};
use crate::stand_in::{ChannelMember, id_of};

#[tokio::test]
async fn a_passing_fault_at_the_start_is_waited_out() {
    let mut process = Process::prepare().await;
    process.fail("GET gateway/bot", Some((502, 0)), false);
    process.fail("GET gateway/bot", Some((403, 0)), false);
    process.fail("GET oauth2", Some((429, 0)), false);
    process.fail("PUT applications", Some((503, 0)), false);
    process.boot().await;
    assert!(process.play("ann /roll").await.contains("Roll #1"));
    assert!(process.discord.world().faults.is_empty());
    process.finish().await;
}

#[tokio::test]
async fn with_few_logins_left_it_waits_and_can_still_be_stopped() {
    let mut process = Process::prepare().await;
    process.discord.world().logins_left = Some((3, 3_600_000));
    process.spawn();
    eventually("the wait", async || process.log().contains("few logins are left")).await;
    process.finish().await;
    assert_eq!(process.discord.world().logins, 0);
}

#[tokio::test]
async fn sessions_that_keep_ending_are_opened_ever_later() {
    let mut process = Process::start().await;
    for (logins, wait) in [(1, "seconds=0"), (2, "seconds=5"), (3, "seconds=15")] {
        process.discord.until(|world| (world.logins == logins).then_some(())).await.unwrap();
        process.signal(Signal::Invalidate);
        eventually(wait, async || process.log().contains(wait)).await;
    }
    process.finish().await;
}

#[tokio::test]
async fn a_close_that_serenity_cannot_resume_from_opens_a_new_session() {
    let each = async |signal| {
        let mut process = Process::start().await;
        process.play("ann /roll").await;
        process.signal(signal);
        process.discord.until(|world| (world.logins == 2).then_some(())).await.unwrap();
        assert!(process.play("ann /roll").await.contains("Roll #2"));
        // Left to itself, serenity ends the session only when a heartbeat of its own fails.
        assert!(!process.log().contains("Error heartbeating"), "{}", process.log());
        process.finish().await;
    };
    join_all([Signal::Close(4003), Signal::Close(4010), Signal::CloseWithNoCode].map(each)).await;
}

#[tokio::test]
async fn it_stops_cleanly_just_after_such_a_close() {
    let mut process = Process::start().await;
    process.signal(Signal::Close(4003));
    process.discord.until(|world| world.sessions.is_empty().then_some(())).await.unwrap();
    process.finish().await;
    assert!(!process.log().contains("Error heartbeating"), "{}", process.log());
}

#[tokio::test]
async fn told_to_shard_it_takes_the_new_number() {
    let mut process = Process::start().await;
    process.discord.world().more_shards = 1;
    process.signal(Signal::Close(4011));
    process.discord.until(|world| (world.logins == 3).then_some(())).await.unwrap();
    let mut servers = HashSet::new();
    for channel in ["general", "tavern", "docks", "keep", "a", "b"] {
        assert!(process.play_in(channel, "ann /roll").await.contains("Roll #1"));
        servers.insert(process.discord.world().server_of(id_of(channel)));
    }
    assert_eq!(servers.len(), 2);
    process.finish().await;
}

#[tokio::test]
async fn a_heartbeat_carries_the_last_sequence_number_through_a_resume() {
    let mut process = Process::start().await;
    process.play("ann /roll").await;
    process.signal(Signal::Close(4000));
    process.discord.until(|world| (world.connections == 2).then_some(())).await.unwrap();
    process.signal(Signal::Dispatch("SOMETHING_NEW", json!({})));
    // READY, the command, RESUMED and the unknown event.
    let is_the_last = |heartbeat: &ReceivedHeartbeat| heartbeat.carried == Some(4);
    process
        .discord
        .until(|world| world.heartbeats.iter().copied().find(is_the_last))
        .await
        .unwrap();
    process.finish().await;
    for heartbeat in &process.discord.world().heartbeats {
        assert!(heartbeat.due < Some(2) || heartbeat.carried.is_some());
    }
}

#[tokio::test]
async fn no_deadline_falls_while_a_reconnect_stalls() {
    let mut process = Process::prepare().await;
    process.env.push(("HEALTH_ADDRESS", "127.0.0.1:0"));
    process.boot().await;
    process
        .play(
            "gm /conflict start
            gm /conflict add name:Noble
            gm /conflict add name:Page team:Pages
            gm /settings set name:deadline value:10s
            gm /conflict begin first:Pages",
        )
        .await;
    process.discord.world().is_stalled = true;
    process.signal(Signal::Close(4000));
    eventually("the outage", async || process.monitor("health").await.status() == 503).await;
    // It gives a session up after 20 s, which is twice the deadline.
    eventually("the end of the session", async || process.log().contains("logging in again")).await;
    assert_eq!(process.count("log WHERE entry LIKE '%missed the deadline%'").await, 0);
    process.discord.world().is_stalled = false;
    process.until_said("missed the deadline").await;
    assert_eq!(process.discord.world().logins, 2);
    process.finish().await;
}

#[tokio::test]
async fn an_event_that_cannot_be_read_is_counted_and_answered() {
    let mut process = Process::prepare().await;
    process.env.push(("HEALTH_ADDRESS", "127.0.0.1:0"));
    process.boot().await;
    let id = process.send("ann /roll");
    process.reply_to(id).await;
    let (odd, payload) = {
        let mut world = process.discord.world();
        let (odd, mut exchange) = (world.next_id(), world.interactions[&id].clone());
        (exchange.payload["id"], exchange.payload["data"]) =
            (odd.to_string().into(), json!("Quince"));
        (exchange.response, exchange.reply) = (None, None);
        world.interactions.insert(odd, exchange.clone());
        (odd, exchange.payload)
    };
    process.signal(Signal::Dispatch("INTERACTION_CREATE", payload));
    assert!(process.reply_to(odd).await.text().contains("couldn't read"));
    let metrics = process.monitor("metrics").await.text().await.unwrap();
    assert!(
        metrics.contains("crossroads_unread_events_total{kind=\"INTERACTION_CREATE\"} 1"),
        "{metrics}"
    );
    process.finish().await;
    assert!(process.log().contains("INTERACTION_CREATE") && !process.log().contains("Quince"));
    assert!(process.log().contains("field=\"data\""), "{}", process.log());
}

#[tokio::test]
async fn an_odd_field_that_is_not_used_is_read_past_and_named() {
    let mut process = Process::start().await;
    let roles = BTreeMap::new();
    let ann = ChannelMember { user: "ann", channel: "general", roles: &roles };
    process.discord.world().oddity = Some(|payload| {
        let decoration = json!({ "asset": "a".repeat(32), "sku_id": null });
        payload["member"]["user"]["avatar_decoration_data"] = decoration;
    });
    let secret = process.reply_to(process.send("ann /roll dice:d1+41 secret:True")).await;
    assert!(secret.only_for.is_some() && secret.text().contains("42"));
    process.play("admin /settings set name:deadline value:2d\ngm /conflict start").await;
    for sent in [
        process.discord.send_keystroke(ann, "/help topic:"),
        process.discord.press(ann, &["Join"], 0),
    ] {
        let response = process.discord.answer(sent.unwrap()).await.unwrap().response.unwrap();
        assert!(!response.to_string().contains("couldn't read"), "{response}");
    }

    process.discord.world().oddity = Some(|payload| {
        let messages = payload["data"]["resolved"]["messages"].as_object_mut().unwrap();
        for message in messages.values_mut() {
            message["embeds"] = json!([{ "type": "video", "video": { "width": 640 } }]);
        }
    });
    process.discord.use_command_on_new_message(ann, "Use as my post", "Watch this.", None).unwrap();
    eventually("the preview", async || process.log().contains("embeds[0].video")).await;
    process.finish().await;
    let log = process.log();
    assert!(log.contains("member.user.avatar_decoration_data.sku_id"), "{log}");
    assert!(!log.contains("could not be read"), "{log}");
}
