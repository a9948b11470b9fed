//! Each class of error that Discord gives a post.

use std::time::{Duration, Instant};

use serde_json::json;
use serenity::futures::future::join_all;

use crate::delivery::mid_turn;
use crate::process::{Process, eventually, post_number};
use crate::stand_in::{BotMessage, id_of};

fn route(method: &str) -> String {
    format!("{method} channels/{}/messages", id_of("general"))
}

fn requests(process: &Process, request: &str) -> usize {
    process.discord.world().requests.iter().filter(|it| *it == request).count()
}

/// Its board is posted, so the next post is the summary.
async fn before_a_summary() -> Process {
    let process = mid_turn().await;
    process.until_there_are(1, "boards WHERE message IS NOT NULL").await;
    process
}

#[tokio::test]
async fn a_passing_fault_delays_a_summary_and_never_doubles_it() {
    let faults = [
        (Some((429, 0)), false),
        (Some((500, 0)), false),
        (Some((503, 130_000)), true),
        (None, true),
        (None, false),
    ];
    let each = async |(status, after_storing)| {
        let mut process = before_a_summary().await;
        process.fail(&route("POST"), status, after_storing);
        process.play("gm /gm next").await;
        process.until_there_are(0, "outbox").await;
        assert!(process.discord.world().faults.is_empty());
        assert_eq!(process.finish().await[8..], [9, 10], "{status:?}");
    };
    join_all(faults.map(each)).await;
}

#[tokio::test]
async fn a_stuck_channel_tells_its_gm_holds_up_no_other_and_catches_up() {
    let each = async |(status, advice): ((u16, u32), &str)| {
        let mut process = before_a_summary().await;
        let (before, stuck_at) = (requests(&process, &route("POST")), Instant::now());
        (0..1000).for_each(|_| process.fail(&route("POST"), Some(status), false));
        process.play("gm /gm next\ngm /gm next").await;
        eventually(advice, async || process.play("gm /todo").await.contains(advice)).await;
        assert!(!process.play("ann /todo").await.contains("held up"));

        let elsewhere = "cy /conflict start\ncy /conflict add name:A\ncy /conflict add name:B team:B\ncy /conflict begin\ncy /gm next";
        process.play_in("elsewhere", elsewhere).await;
        assert_eq!(process.until_said("turn ends").await.channel, id_of("elsewhere"));
        // A bound on the rate, which a slow machine only loosens.
        let tries = requests(&process, &route("POST")) - before;
        assert!(tries as f64 <= 4.0 + 2.0 * stuck_at.elapsed().as_secs_f64(), "{tries}");

        process.discord.world().faults.clear();
        eventually("the backlog", async || !process.play("gm /todo").await.contains("held up"))
            .await;
        process.until_there_are(0, "outbox").await;
        let summaries = |message: &&BotMessage| {
            message.channel == id_of("general") && message.text().contains("turn ends")
        };
        let numbers: Vec<u32> =
            process.discord.world().messages.iter().filter(summaries).map(post_number).collect();
        assert_eq!(numbers, [10, 12]);
        process.finish().await;
    };
    let faults = [
        ((403, 50013), "I need View Channel"),
        ((403, 50001), "I need View Channel"),
        ((403, 160_005), "locked or archived"),
        ((400, 50083), "locked or archived"),
        ((502, 0), "Discord is not answering"),
        ((429, 0), "slow down"),
    ];
    join_all(faults.map(each)).await;
}

#[tokio::test]
async fn an_archived_thread_is_reopened() {
    let mut process = before_a_summary().await;
    process.fail(&route("POST"), Some((400, 50083)), false);
    process.play("gm /gm next").await;
    process.until_said("turn ends").await;
    assert_eq!(requests(&process, &format!("PATCH channels/{}", id_of("general"))), 1);
    process.finish().await;
}

#[tokio::test]
async fn a_post_to_a_deleted_thread_is_given_up() {
    let mut process = before_a_summary().await;
    process.fail(&route("POST"), Some((404, 10003)), false);
    process.play("gm /gm next").await;
    process.until_there_are(0, "outbox").await;
    process.until_there_are(0, "waits").await;
    assert!(process.play_in("elsewhere", "ann /todo").await.contains("owe nothing"));
    assert_eq!(process.finish().await[8..], [9]);
}

#[tokio::test]
async fn a_private_thread_asks_for_a_mention_and_then_catches_up_in_order() {
    let (mut process, thread) = (Process::start().await, "general/!plot");
    process.play_in(thread, "gm /conflict start").await;
    assert_eq!(process.until_said("mention me").await.only_for.as_deref(), Some("gm"));
    let opening = "gm /conflict add name:A\ngm /conflict add name:B team:B\ngm /conflict begin";
    process.play_in(thread, opening).await;
    eventually("the advice", async || {
        process.play_in(thread, "gm /todo").await.contains("mention me")
    })
    .await;
    // Its reply would overtake the summary, so the roller alone sees it for now.
    let held = process.reply_to(process.send_in(thread, "ann /roll dice:d1 + 41")).await;
    assert!(
        held.only_for.is_some()
            && held.text().contains("**42**")
            && held.text().contains("mention me")
    );
    process.discord.mention(thread);
    process.until_there_are(0, "outbox").await;
    process.until_there_are(1, "boards WHERE message IS NOT NULL").await;
    assert_eq!(process.finish().await, [1, 2, 3, 4, 5, 6]);
}

#[tokio::test]
async fn a_backlog_keeps_within_the_limit_that_the_headers_give() {
    let mut process = Process::start().await;
    process.discord.world().post_interval = Some(300);
    process.play(&"ann /roll secret:True\n".repeat(5)).await;
    process.until_there_are(0, "outbox").await;
    assert_eq!(process.finish().await, [1, 2, 3, 4, 5]);
}

#[tokio::test]
async fn a_board_waits_out_the_limit_that_a_post_met() {
    let mut process = Process::start().await;
    // The board falls due three seconds after the conflict starts.
    process.discord.world().retry_after = Some(Duration::from_secs(7));
    process.fail(&route("POST"), Some((429, 0)), false);
    process.play("gm /conflict start\nann /roll secret:True").await;
    process.until_there_are(1, "boards WHERE message IS NOT NULL").await;
    process.until_there_are(0, "outbox").await;
    assert_eq!(process.finish().await, [1, 2]);
}

#[tokio::test]
async fn only_the_bots_own_footers_count_and_an_odd_embed_stops_nothing() {
    let mut process = before_a_summary().await;
    {
        let mut world = process.discord.world();
        let id = world.next_id() + (60_000 << 22);
        let embeds = json!([{ "footer": { "text": "Post 9" }, "video": {} }]);
        let message = json!({ "id": id.to_string(), "author": { "id": "5" }, "embeds": embeds });
        world.strangers.insert((id_of("general"), id), message);
    }
    process.fail("POST interactions", Some((500, 0)), false);
    process.send("gm /gm next");
    process.until_said("turn ends").await;
    assert_eq!(process.finish().await[8..], [9, 10]);
}

#[tokio::test]
async fn a_picture_that_discord_refuses_is_left_out_and_its_owner_told() {
    let mut process = Process::start().await;
    for line in ["ann /character create name:Elf avatar:https://a.b/x.png", "ann /roll stat:Brawn"]
    {
        let said = process.play(line).await;
        assert!(
            said.contains("Elf") && said.contains("refused this character's picture"),
            "{said}"
        );
    }
    process.fail("POST interactions", Some((404, 10062)), false);
    process.send("ann /roll stat:Social");
    assert!(
        process.until_said("Roll #2").await.text().contains("refused this character's picture")
    );

    let link = "https://cdn.discordapp.com/attachments/1/2/elf.png";
    let edit = format!("ann /character edit name:Elf avatar:{link}?ex=1&hm=2&");
    assert_eq!(process.reply_to(process.send(&edit)).await.embeds()[0]["thumbnail"]["url"], link);
    assert_eq!(process.finish().await, [1, 2]);
}

#[tokio::test]
async fn a_token_that_is_reset_stops_the_bot_and_loses_nothing() {
    let mut process = before_a_summary().await;
    process.fail(&route("POST"), Some((401, 0)), false);
    process.play("gm /gm next").await;
    eventually("the stop", async || process.log().contains("Discord rejected the token")).await;
    process.stop("0").await;
    process.boot().await;
    process.until_said("turn ends").await;
    assert_eq!(process.finish().await[8..], [9, 10]);
}
