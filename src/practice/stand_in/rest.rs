//! The REST routes: which is asked for, and what a test makes go wrong with it.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::{Path, Query, Request, State};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::channel_routes::Pinning;
use super::json::{list, text, user_json};
use super::kinds::command::SLASH;
use super::permissions::VIEW_CHANNEL;
use super::refusal::RestRefusal;
use super::request::{RequestBody, UnreadableBody};
use super::{BotMessage, StandIn, World, checks, id_of};

/// A request that comes so soon after a 429 may have left before it.
const IN_FLIGHT: Duration = Duration::from_secs(1);
const USUAL_RETRY_AFTER: Duration = Duration::from_millis(50);
const MILLIS_IN_A_DAY: u64 = 86_400_000;

/// The JSON of an answer, which is null if the answer has no content.
pub(super) type RestResult = Result<Value, RestRefusal>;

struct RestRequest {
    /// `METHOD path`
    line: String,
    query: Value,
    has_the_token: bool,
    body: Result<RequestBody, UnreadableBody>,
}

pub async fn serve(
    State(stand_in): State<StandIn>,
    method: Method,
    Path(path): Path<String>,
    Query(query): Query<HashMap<String, String>>,
    request: Request,
) -> Response {
    let token = request.headers().get("authorization");
    let request = RestRequest {
        line: format!("{method} {path}"),
        query: json!(query),
        has_the_token: token.is_some_and(|given| *given == format!("Bot {}", StandIn::TOKEN)),
        body: RequestBody::read(request).await,
    };
    let result = stand_in.world().answer_with_faults(request, &stand_in.gateway_url());
    stand_in.announce_change();
    let Some(result) = result else { return std::future::pending().await };

    let world = stand_in.world();
    let is_a_post = method == Method::POST && path.starts_with("channels/");
    let retry_after = world.retry_after.unwrap_or(USUAL_RETRY_AFTER);
    match (result, world.post_interval) {
        (Ok(Value::Null), _) => StatusCode::NO_CONTENT.into_response(),
        (Ok(value), Some(interval)) if is_a_post => response_with_a_pause(value, interval),
        (Ok(value), _) => Json(value).into_response(),
        (Err(refusal), _) => refusal_response(refusal, retry_after),
    }
}

/// Serves a file that a user has attached, once.
pub async fn download(
    State(stand_in): State<StandIn>,
    Path(id): Path<u64>,
) -> Result<Vec<u8>, StatusCode> {
    let mut world = stand_in.world();
    world.requests.push(format!("GET attachments/{id}"));
    world.attached.remove(&id).ok_or(StatusCode::NOT_FOUND)
}

/// A response whose headers say that the route takes no more requests for so long.
fn response_with_a_pause(value: Value, millis: u64) -> Response {
    let seconds = (millis as f64 / 1000.0).to_string();
    let headers = [("x-ratelimit-remaining", "0"), ("x-ratelimit-reset-after", &seconds)];
    (headers, Json(value)).into_response()
}

fn refusal_response(refusal: RestRefusal, retry_after: Duration) -> Response {
    let status = StatusCode::from_u16(refusal.status).unwrap_or(StatusCode::BAD_REQUEST);
    let body = json!({
        "code": refusal.code,
        "message": "refused",
        "retry_after": retry_after.as_secs_f64(),
    });
    (status, Json(body)).into_response()
}

fn parse_id(digits: &str) -> Result<u64, RestRefusal> {
    digits.parse().map_err(|_| RestRefusal::NOT_FOUND)
}

fn application_json() -> Value {
    json!({
        "id": id_of("bot").to_string(),
        "name": "Crossroads",
        "description": "",
        "owner": user_json("host"),
        "bot_public": false,
        "bot_require_code_grant": false,
        "verify_key": "",
    })
}

impl World {
    /// Applies the first fault that matches, if any does. `None` means that no answer is ever sent.
    fn answer_with_faults(
        &mut self,
        request: RestRequest,
        gateway_url: &str,
    ) -> Option<RestResult> {
        self.requests.push(request.line.clone());
        let matching = self.faults.iter().position(|fault| request.line.starts_with(&fault.route));
        let Some(index) = matching else { return Some(self.answer(request, gateway_url)) };

        let fault = self.faults.remove(index);
        let refusal = fault.status.map(|(status, code)| RestRefusal { status, code });
        if refusal.is_some_and(|refusal| refusal.status == RestRefusal::RATE_LIMITED.status) {
            self.limited_since.insert(request.line.clone(), Instant::now());
        }
        if fault.after_storing {
            self.answer(request, gateway_url).ok();
        }
        refusal.map(Err)
    }

    /// Checks what every request must get right, and then follows its route.
    fn answer(&mut self, request: RestRequest, gateway_url: &str) -> RestResult {
        let parts: Vec<&str> = request.line.split([' ', '/']).collect();
        if parts == ["GET", "gateway"] {
            return Ok(json!({ "url": gateway_url }));
        }
        let has_a_token_in_its_path = matches!(parts[..], [_, "interactions" | "webhooks", ..]);
        if !request.has_the_token && !has_a_token_in_its_path {
            return Err(RestRefusal::UNAUTHORIZED);
        }
        if let Some(limited_since) = self.limited_since.get(&request.line)
            && let Some(retry_after) = self.retry_after
            && (IN_FLIGHT..retry_after).contains(&limited_since.elapsed())
        {
            let problem = format!("{} came before its retry_after was over", request.line);
            return Err(self.violation(problem, RestRefusal::RATE_LIMITED));
        }
        match request.body {
            Ok(body) => self.route(&parts, &request.query, body, gateway_url),
            Err(UnreadableBody::Cut) => Err(RestRefusal::INVALID_BODY),
            Err(UnreadableBody::Malformed(problem)) => {
                Err(self.violation(problem, RestRefusal::INVALID_BODY))
            }
        }
    }

    /// `parts` are the method, and then each segment of the path.
    fn route(
        &mut self,
        parts: &[&str],
        query: &Value,
        body: RequestBody,
        gateway_url: &str,
    ) -> RestResult {
        match *parts {
            [method, "channels", channel, ref rest @ ..] => {
                self.route_in_a_channel(method, parse_id(channel)?, rest, query, body)
            }
            [_, "applications" | "webhooks", id, ..] if parse_id(id)? != id_of("bot") => {
                Err(self.violation("that is another application", RestRefusal::UNKNOWN_APPLICATION))
            }
            ["GET", "gateway", "bot"] => Ok(self.gateway_json(gateway_url)),
            ["GET", "oauth2", "applications", "@me"] => Ok(application_json()),
            ["PUT", "applications", _, "commands"] => self.register(body.json),
            ["GET", "guilds", id] if !self.is_removed && parse_id(id)? == id_of("server") => {
                Ok(json!({ "id": id }))
            }
            ["GET", "guilds", _] => Err(RestRefusal::UNKNOWN_SERVER),
            ["POST", "interactions", id, token, "callback"] => {
                let reply_id = self.take_first_response(parse_id(id)?, token, body)?;
                if query["with_response"] != "true" {
                    return Ok(Value::Null);
                }
                let reply = reply_id.and_then(|id| self.message(id));
                Ok(json!({ "resource": { "message": reply.map(BotMessage::to_json) } }))
            }
            ["POST", "webhooks", _, token] => self.follow_up(token, body),
            ["PATCH", "webhooks", _, token, "messages", "@original"] => {
                self.edit_reply(token, body)
            }
            _ => Err(self.no_route(parts)),
        }
    }

    fn route_in_a_channel(
        &mut self,
        method: &str,
        channel: u64,
        rest: &[&str],
        query: &Value,
        body: RequestBody,
    ) -> RestResult {
        let is_hidden =
            self.closed_threads.contains(&channel) || !self.bot_has(channel, VIEW_CHANNEL);
        if self.is_removed || is_hidden {
            return Err(RestRefusal::NO_ACCESS);
        }
        match (method, rest) {
            ("GET", []) => Ok(json!({ "id": channel.to_string() })),
            ("PATCH", []) => {
                self.refuse_if_any(checks::thread(&body.json))?;
                if body.json["archived"] == false {
                    self.archived.remove(&channel);
                }
                Ok(json!({ "id": channel.to_string() }))
            }
            ("GET", ["messages"]) => self.history(channel, query),
            ("POST", ["messages"]) => self.post(channel, body),
            _ if self.archived.contains(&channel) => Err(RestRefusal::ARCHIVED),
            ("PATCH", ["messages", id]) => self.edit_post(channel, parse_id(id)?, body),
            ("PUT", ["messages", "pins", id]) => self.pin(channel, parse_id(id)?, Pinning::Pin),
            ("DELETE", ["messages", "pins", id]) => {
                self.pin(channel, parse_id(id)?, Pinning::Unpin)
            }
            _ => Err(self.no_route(&[&[method, "channels"], rest].concat())),
        }
    }

    fn no_route(&mut self, parts: &[&str]) -> RestRefusal {
        self.violation(format!("there is no route {}", parts.join(" ")), RestRefusal::NOT_FOUND)
    }

    fn gateway_json(&self, gateway_url: &str) -> Value {
        let (logins_left, millis_until_more) = self.logins_left.unwrap_or((999, MILLIS_IN_A_DAY));
        json!({
            "url": gateway_url,
            "shards": self.shard_count(),
            "session_start_limit": {
                "total": 1000,
                "remaining": logins_left,
                "reset_after": millis_until_more,
                "max_concurrency": 1,
            },
        })
    }

    /// Keeps the commands, and sends them back with the fields that Discord fills in.
    fn register(&mut self, mut commands: Value) -> RestResult {
        self.refuse_if_any(checks::commands(&commands))?;
        self.commands = list(&commands).to_vec();
        for command in commands.as_array_mut().into_iter().flatten() {
            command["id"] = id_of(text(&command["name"])).to_string().into();
            command["application_id"] = id_of("bot").to_string().into();
            command["type"] = command["type"].as_u64().unwrap_or(SLASH).into();
            command["version"] = "1".into();
            command["description"] = text(&command["description"]).into();
        }
        Ok(commands)
    }
}
