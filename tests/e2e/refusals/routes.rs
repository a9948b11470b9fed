//! Requests that are wrong in their headers, their query or their place.

use std::time::Duration;

use reqwest::Method;
use serde_json::json;

use super::{COMMAND, Sender, messages};
use crate::process::eventually;
use crate::stand_in::id_of;
use crate::stand_in::permissions::{ATTACH_FILES, PIN_MESSAGES, VIEW_CHANNEL};
use crate::stand_in::world::Fault;

fn pin_of(posted: &str) -> String {
    posted.replace("messages/", "messages/pins/")
}

#[tokio::test]
async fn a_request_must_say_what_it_is() {
    let sender = Sender::start().await;
    let post = || sender.request(Method::POST, &messages());
    let hello = json!({ "content": "Hello" });
    sender.send(post().json(&hello).header("user-agent", "curl")).await.invalid("User-Agent");
    sender.send(post().body(hello.to_string())).await.invalid("Content-Type");
    let broken = post().header("content-type", "application/json").body("{");
    sender.send(broken).await.invalid("not JSON");
    sender.json(Method::PUT, "applications/5/commands", &json!([])).await.refused_with(10002);

    let thread = format!("channels/{}", id_of("general"));
    sender.json(Method::PATCH, &thread, &json!({ "archived": "no" })).await.invalid("archived");
    let unknown = sender.json(Method::POST, &format!("{thread}/typing"), &hello).await;
    assert_eq!(unknown.violations, ["there is no route POST channels typing"]);
}

#[tokio::test]
async fn the_history_is_read_in_pages_from_one_place() {
    let sender = Sender::start().await;
    let posted = [sender.post().await, sender.post().await, sender.post().await];
    let read = async |query: &str| {
        sender.send(sender.request(Method::GET, &format!("{}?{query}", messages()))).await
    };
    for (query, newest) in [("limit=1", &posted[2]), ("limit=2&after=1", &posted[1])] {
        let page = read(query).await.accepted();
        assert!(newest.ends_with(page[0]["id"].as_str().unwrap()), "{query}");
    }
    read("limit=101").await.invalid("from 1 to 100");
    read("limit=0").await.invalid("from 1 to 100");
    read("after=noon").await.invalid("is not an id");
    read("after=1&before=2").await.invalid("more than one");
}

#[tokio::test]
async fn a_channel_has_only_its_own_public_messages() {
    let sender = Sender::start().await;
    let elsewhere = sender.post().await.replace(&id_of("general").to_string(), "5");
    let reply = json!({ "type": 4, "data": { "content": "Psst", "flags": 64 } });
    sender.respond(COMMAND, &reply).await.accepted();
    let private = format!("{}/{}", messages(), sender.discord.world().messages[1].id);
    for path in [elsewhere, private] {
        sender.json(Method::PATCH, &path, &json!({ "content": "New" })).await.refused_with(10008);
        sender.send(sender.request(Method::PUT, &pin_of(&path))).await.refused_with(10008);
    }
}

#[tokio::test]
async fn edits_and_pins_need_permission_and_an_open_thread() {
    let sender = Sender::start().await;
    let posted = sender.post().await;
    let edit = async || sender.form(Method::PATCH, &posted, &json!({}), &[("files[0]", "a")]).await;
    let pin = async || sender.send(sender.request(Method::PUT, &pin_of(&posted))).await;
    for (denied, code) in [(ATTACH_FILES | PIN_MESSAGES, 50013), (VIEW_CHANNEL, 50001)] {
        sender.discord.world().denied.insert(id_of("general"), denied);
        edit().await.refused_with(code);
        pin().await.refused_with(code);
    }
    sender.discord.world().denied.clear();
    sender.discord.world().archived.insert(id_of("general"));
    edit().await.refused_with(50083);
    pin().await.refused_with(50083);
}

#[tokio::test]
async fn a_channel_has_250_pins() {
    let sender = Sender::start().await;
    let pin_another =
        async || sender.send(sender.request(Method::PUT, &pin_of(&sender.post().await))).await;
    for _ in 0..250 {
        pin_another().await.accepted();
    }
    pin_another().await.refused_with(30003);
}

#[tokio::test]
async fn a_request_that_ignores_retry_after_is_a_violation() {
    let sender = Sender::start().await;
    let route = format!("POST {}", messages());
    sender.discord.world().retry_after = Some(Duration::from_secs(3600));
    sender.discord.world().faults.push(Fault {
        route,
        status: Some((429, 0)),
        after_storing: false,
    });
    eventually("the violation", async || {
        let verdict = sender.json(Method::POST, &messages(), &json!({ "content": "Hello" })).await;
        verdict.violations.iter().any(|problem| problem.contains("before its retry_after"))
    })
    .await;
}
