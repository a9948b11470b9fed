//! The stand-in refuses what Discord would. Here a test plays the bot, and sends what is wrong.

mod answers;
mod commands;
mod gateway;
mod messages;
mod routes;

use reqwest::multipart::{Form, Part};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use crate::stand_in::snowflake::TIME_SHIFT;
use crate::stand_in::world::SentInteraction;
use crate::stand_in::{StandIn, id_of};

// The kinds of interaction, by Discord's numbers.
const COMMAND: u64 = 2;
const PRESS: u64 = 3;
const KEYSTROKE: u64 = 4;
const FORM: u64 = 5;

/// Sends the stand-in whatever a test likes, as the bot.
struct FakeBot {
    discord: StandIn,
    http: reqwest::Client,
}

/// What the stand-in made of a request.
#[derive(Debug)]
struct Verdict {
    /// Discord's code, if it refused.
    code: Option<u64>,
    body: Value,
    violations: Vec<String>,
}

impl Verdict {
    #[track_caller]
    fn accepted(self) -> Value {
        assert!(self.code.is_none() && self.violations.is_empty(), "{self:?}");
        self.body
    }

    #[track_caller]
    fn invalid(self, problem: &str) {
        assert_eq!(self.code, Some(50035), "{problem}: {self:?}");
        assert!(self.violations.iter().any(|noted| noted.contains(problem)), "{problem}: {self:?}");
    }

    #[track_caller]
    fn refused_with(self, code: u64) {
        assert_eq!(self.code, Some(code), "{self:?}");
    }
}

impl FakeBot {
    async fn start() -> Self {
        let http = reqwest::Client::builder().no_proxy().user_agent("DiscordBot (test, 1)");
        Self { discord: StandIn::start().await.unwrap(), http: http.build().unwrap() }
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}/api/v10/{path}", self.discord.url));
        request.header("authorization", format!("Bot {}", StandIn::TOKEN))
    }

    async fn send(&self, request: RequestBuilder) -> Verdict {
        let response = request.send().await.unwrap();
        let is_refused = !response.status().is_success();
        let body: Value = response.json().await.unwrap_or_default();
        let code = if is_refused { Some(body["code"].as_u64().unwrap()) } else { None };
        Verdict { code, body, violations: std::mem::take(&mut self.discord.world().violations) }
    }

    async fn json(&self, method: Method, path: &str, body: &Value) -> Verdict {
        self.send(self.request(method, path).json(body)).await
    }

    /// Each file is given as the name of its part of the form, and its filename.
    async fn form(
        &self,
        method: Method,
        path: &str,
        body: &Value,
        files: &[(&str, &str)],
    ) -> Verdict {
        let mut form = Form::new().text("payload_json", body.to_string());
        for (part, filename) in files {
            form = form.part(part.to_string(), Part::bytes(b"x").file_name(filename.to_string()));
        }
        self.send(self.request(method, path).multipart(form)).await
    }

    /// Posts a message, and returns its path.
    async fn post(&self) -> String {
        let posted =
            self.json(Method::POST, &messages_path(), &json!({ "content": "Hello" })).await;
        format!("{}/{}", messages_path(), posted.accepted()["id"].as_str().unwrap())
    }

    /// An interaction that waits for its answer. A press comes from the newest message.
    fn interaction(&self, kind: u64) -> AnswerPaths {
        let mut world = self.discord.world();
        // From an hour ahead, so that no slow machine takes it past its three seconds.
        let id = world.next_id() + (3_600_000 << TIME_SHIFT);
        let focused = json!({ "options": [{ "type": 3, "focused": true }] });
        let mut payload = json!({
            "type": kind, "token": format!("secret-{id}"), "data": { "options": [focused] },
            "channel_id": id_of("general").to_string(),
        });
        let mut source = None;
        if kind == PRESS {
            source = world.messages.last().map(|message| message.id);
            payload["message"] = json!({});
        }
        let sent =
            SentInteraction { user: "ann".into(), payload, source, response: None, reply: None };
        world.interactions.insert(id, sent);
        AnswerPaths {
            callback: format!("interactions/{id}/secret-{id}/callback"),
            webhook: format!("webhooks/{}/secret-{id}", id_of("bot")),
        }
    }

    async fn respond(&self, kind: u64, response: &Value) -> Verdict {
        self.json(Method::POST, &self.interaction(kind).callback, response).await
    }
}

/// The paths by which an interaction is answered.
struct AnswerPaths {
    callback: String,
    webhook: String,
}

fn messages_path() -> String {
    format!("channels/{}/messages", id_of("general"))
}

/// A string of so many characters, each of two bytes, so that a count of bytes would be wrong.
fn letters(count: usize) -> Value {
    "é".repeat(count).into()
}

/// Makes a value of a given length, count or size.
type MakeValue = fn(usize) -> Value;

/// A list of so many items, each made from its index.
fn list_of(count: usize, item: impl Fn(usize) -> Value) -> Value {
    (0..count).map(item).collect()
}

/// A copy with another value at a path such as `embeds.0.title`.
fn replaced(body: &Value, path: &str, value: Value) -> Value {
    let mut changed = body.clone();
    let mut place = &mut changed;
    for step in path.split('.') {
        place = match step.parse::<usize>() {
            Ok(index) => &mut place[index],
            Err(_) => &mut place[step],
        };
    }
    *place = value;
    changed
}
