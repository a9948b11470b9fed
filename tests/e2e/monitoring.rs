//! The health endpoint, the metrics and the JSON log.

use serde_json::Value;

use crate::process::{Process, eventually};
use crate::stand_in::world::Signal;
use crate::stand_in::{StandIn, id_of};

#[tokio::test]
async fn a_host_can_see_the_gateway_the_answers_and_a_stuck_outbox() {
    let mut process = Process::prepare().await;
    process.env.extend([("HEALTH_ADDRESS", "127.0.0.1:0"), ("LOG_FORMAT", "JSON")]);
    process.boot().await;
    let get = async |page| process.monitor(page).await;
    eventually("health", async || get("health").await.status() == 200).await;

    process.discord.world().denied.insert(id_of("general"), 1 << 11);
    process.fail("POST interactions", Some((500, 0)), false);
    process.send("ann /roll");
    eventually("the refusal", async || process.log().contains("the backlog waits")).await;
    let health: Value = get("health").await.json().await.unwrap();
    assert!(
        health["outbox_posts"] == 1 && health["outbox_age_seconds"].as_f64().unwrap() > 0.0,
        "{health}"
    );
    let metrics = get("metrics").await.text().await.unwrap();
    for line in [
        "crossroads_gateway_connected 1",
        "crossroads_outbox_posts 1",
        "crossroads_answer_seconds_count 1",
        "crossroads_faults_total 0",
    ] {
        assert!(metrics.lines().any(|it| it.trim_end_matches(".0") == line), "{metrics}");
    }

    process.discord.world().is_down = true;
    process.signal(Signal::Cut);
    eventually("the outage", async || get("health").await.status() == 503).await;
    process.discord.world().is_down = false;
    eventually("the return", async || get("health").await.status() == 200).await;
    process.stop("KILL").await;
    for line in process.log().lines() {
        let line: Value = serde_json::from_str(line).unwrap();
        assert!(line["level"].is_string() && line["message"].is_string(), "{line}");
    }
    assert!(!process.log().contains(StandIn::TOKEN) && !process.log().contains("secret-"));
}

#[tokio::test]
async fn a_failed_start_is_a_line_of_json_too() {
    let mut process = Process::prepare().await;
    process.env.extend([("DISCORD_TOKEN", "wrong.token"), ("LOG_FORMAT", "json")]);
    let line: Value = serde_json::from_str(&process.run(&[]).await.1).unwrap();
    assert!(line["message"].as_str().unwrap().starts_with("Discord rejected the token"));
}

#[tokio::test]
async fn the_health_command_says_whether_the_bot_is_well() {
    let mut process = Process::prepare().await;
    let (is_well, said) = process.run(&["health"]).await;
    assert!(!is_well && said.contains("HEALTH_ADDRESS is not set"), "{said}");

    process.env.push(("HEALTH_ADDRESS", "127.0.0.1:0"));
    process.boot().await;
    process.env.pop();
    // As in the container, which listens on every address and asks on loopback.
    let port = process.monitor("health").await.url().port().unwrap();
    std::fs::write(process.path(".env"), format!("HEALTH_ADDRESS=0.0.0.0:{port}")).unwrap();
    eventually("health", async || process.run(&["health"]).await.0).await;

    process.discord.world().is_down = true;
    process.signal(Signal::Cut);
    eventually("the outage", async || {
        let (is_well, said) = process.run(&["health"]).await;
        !is_well && said.contains("\"gateway_connected\":false")
    })
    .await;
    process.stop("KILL").await;
}
