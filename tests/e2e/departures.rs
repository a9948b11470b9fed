//! A server's data goes 30 days after the bot is removed, and for no other reason.

use serde_json::json;

use crate::delivery::mid_turn;
use crate::process::{Process, eventually};
use crate::stand_in::id_of;
use crate::stand_in::world::Signal;

async fn restart_after(process: &mut Process, days: u32, fault: Option<(u16, u32)>) {
    process.finish().await;
    process.sql(&format!("UPDATE departures SET at = at - {days} * 86400")).await;
    fault.iter().for_each(|status| process.fail("GET guilds", Some(*status), false));
    process.boot().await;
}

#[tokio::test]
async fn a_removal_erases_everything_after_thirty_days() {
    let mut process = mid_turn().await;
    process.play("gm /settings set name:deadline value:1 day\ngm /conflict save name:Court\nann /orders autoroll on:True\nann /away for:1 day cover:@bo").await;
    process.discord.world().is_removed = true;
    process.signal(Signal::Dispatch("GUILD_DELETE", json!({ "id": id_of("server").to_string() })));
    process.until_there_are(1, "departures").await;

    restart_after(&mut process, 29, None).await;
    restart_after(&mut process, 2, Some((503, 0))).await;
    eventually("the doubt", async || process.log().contains("kept a server")).await;
    assert_eq!(process.count("characters").await, 2);

    restart_after(&mut process, 0, None).await;
    eventually("the erasure", async || process.log().contains("erased a server")).await;
    process.finish().await;
    let query = sqlx::query_scalar(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE '%sql%'",
    );
    let tables: Vec<String> = query.fetch_all(&mut process.database().await).await.unwrap();
    let of_no_server = ["heartbeat", "interactions", "daily_storage", "bundled_games"];
    for table in tables.iter().filter(|table| !of_no_server.contains(&table.as_str())) {
        assert_eq!(process.count(table).await, 0, "{table}");
    }
}

#[tokio::test]
async fn an_outage_is_no_removal_and_coming_back_cancels_one() {
    let mut process = mid_turn().await;
    let server = id_of("server").to_string();
    process.signal(Signal::Dispatch("GUILD_DELETE", json!({ "id": server, "unavailable": true })));
    process.signal(Signal::Dispatch("THREAD_DELETE", json!({ "id": id_of("general").to_string(), "guild_id": server, "parent_id": "1", "type": 11 })));
    process.until_there_are(0, "waits").await;
    process.finish().await;
    assert_eq!(process.count("departures").await, 0);

    // Removed while the bot was down, and added again while it was down for a year.
    process.discord.world().is_removed = true;
    process.boot().await;
    process.until_there_are(1, "departures").await;
    process.discord.world().is_removed = false;
    restart_after(&mut process, 365, None).await;
    process.until_there_are(0, "departures").await;
    assert!(process.play("ann press Waive").await.contains("**Elf** waives"));
    process.finish().await;
}

#[tokio::test]
async fn commands_without_the_bot_keep_their_data_and_get_the_invite() {
    let mut process = Process::start().await;
    process.play("ann /character create name:Elf").await;
    process.discord.world().is_removed = true;
    restart_after(&mut process, 0, None).await;
    process.until_there_are(1, "departures").await;
    restart_after(&mut process, 29, None).await;
    process.play("ann /character create name:Dwarf").await;
    assert_eq!(
        process.until_said("oauth2/authorize?client_id=").await.only_for.as_deref(),
        Some("ann")
    );
    restart_after(&mut process, 2, None).await;
    process.until_there_are(1, "departures WHERE at > unixepoch() - 86400").await;
    process.finish().await;
    assert_eq!(process.count("characters").await, 2);
}
