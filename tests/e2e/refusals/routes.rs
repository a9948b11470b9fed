//! Requests that are wrong in their headers, their query or their place.

use std::time::Duration;

use reqwest::Method;
use serde_json::json;

use super::{COMMAND, FakeBot, messages_path};
use crate::process::eventually;
use crate::stand_in::id_of;
use crate::stand_in::permissions::{ATTACH_FILES, PIN_MESSAGES, VIEW_CHANNEL};
use crate::stand_in::world::InjectedFault;

fn pin_of(posted: &str) -> String {
    posted.replace("messages/", "messages/pins/")
}

#[tokio::test]
async fn a_request_must_say_what_it_is() {
    let bot = FakeBot::start().await;
    let post = || bot.request(Method::POST, &messages_path());
    let hello = json!({ "content": "Hello" });
    bot.send(post().json(&hello).header("user-agent", "curl")).await.invalid("User-Agent");
    bot.send(post().body(hello.to_string())).await.invalid("Content-Type");
    let broken = post().header("content-type", "application/json").body("{");
    bot.send(broken).await.invalid("not JSON");
    bot.json(Method::PUT, "applications/5/commands", &json!([])).await.refused_with(10002);

    let thread = format!("channels/{}", id_of("general"));
    bot.json(Method::PATCH, &thread, &json!({ "archived": "no" })).await.invalid("archived");
    let unknown = bot.json(Method::POST, &format!("{thread}/typing"), &hello).await;
    assert_eq!(unknown.violations, ["there is no route POST channels typing"]);
}

#[tokio::test]
async fn the_history_is_read_in_pages_from_one_place() {
    let bot = FakeBot::start().await;
    let posted = [bot.post().await, bot.post().await, bot.post().await];
    let read = async |query: &str| {
        bot.send(bot.request(Method::GET, &format!("{}?{query}", messages_path()))).await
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
    let bot = FakeBot::start().await;
    let elsewhere = bot.post().await.replace(&id_of("general").to_string(), "5");
    let reply = json!({ "type": 4, "data": { "content": "Psst", "flags": 64 } });
    bot.respond(COMMAND, &reply).await.accepted();
    let private = format!("{}/{}", messages_path(), bot.discord.world().messages[1].id);
    for path in [elsewhere, private] {
        bot.json(Method::PATCH, &path, &json!({ "content": "New" })).await.refused_with(10008);
        bot.send(bot.request(Method::PUT, &pin_of(&path))).await.refused_with(10008);
    }
}

#[tokio::test]
async fn edits_and_pins_need_permission_and_an_open_thread() {
    let bot = FakeBot::start().await;
    let posted = bot.post().await;
    let edit = async || bot.form(Method::PATCH, &posted, &json!({}), &[("files[0]", "a")]).await;
    let pin = async || bot.send(bot.request(Method::PUT, &pin_of(&posted))).await;
    for (denied, code) in [(ATTACH_FILES | PIN_MESSAGES, 50013), (VIEW_CHANNEL, 50001)] {
        bot.discord.world().denied.insert(id_of("general"), denied);
        edit().await.refused_with(code);
        pin().await.refused_with(code);
    }
    bot.discord.world().denied.clear();
    bot.discord.world().archived.insert(id_of("general"));
    edit().await.refused_with(50083);
    pin().await.refused_with(50083);
}

#[tokio::test]
async fn a_channel_has_250_pins() {
    let bot = FakeBot::start().await;
    let pin_another = async || bot.send(bot.request(Method::PUT, &pin_of(&bot.post().await))).await;
    for _ in 0..250 {
        pin_another().await.accepted();
    }
    pin_another().await.refused_with(30003);
}

#[tokio::test]
async fn a_request_that_ignores_retry_after_is_a_violation() {
    let bot = FakeBot::start().await;
    let route = format!("POST {}", messages_path());
    bot.discord.world().retry_after = Some(Duration::from_secs(3600));
    bot.discord.world().faults.push(InjectedFault {
        route,
        status: Some((429, 0)),
        after_storing: false,
    });
    eventually("the violation", async || {
        let verdict =
            bot.json(Method::POST, &messages_path(), &json!({ "content": "Hello" })).await;
        verdict.violations.iter().any(|problem| problem.contains("before its retry_after"))
    })
    .await;
}
