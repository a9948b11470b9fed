//! The REST routes: which is asked for, and what a test makes go wrong with it.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::{Path, Query, Request, State};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::messages::Pinning;
use super::permissions::VIEW_CHANNEL;
use super::request::{RequestBody, UnreadableBody};
use super::rest_error::RestError;
use super::world::{Message, World, list, text, user};
use super::{StandIn, checks, id_of};

/// A request that comes so soon after a 429 may have left before it.
const IN_FLIGHT: Duration = Duration::from_secs(1);
const USUAL_RETRY_AFTER: Duration = Duration::from_millis(50);

pub(super) type RestResult = Result<Value, RestError>;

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
    let call = RestRequest {
        line: format!("{method} {path}"),
        query: json!(query),
        has_the_token: token.is_some_and(|given| *given == format!("Bot {}", StandIn::TOKEN)),
        body: RequestBody::read(request).await,
    };
    let is_a_post = method == Method::POST && path.starts_with("channels/");
    let reply = stand_in.world().take(call, &stand_in.gateway_url());
    stand_in.changed.send_replace(());
    let Some(reply) = reply else { return std::future::pending().await };

    let world = stand_in.world();
    match (reply, world.post_interval) {
        (Ok(Value::Null), _) => StatusCode::NO_CONTENT.into_response(),
        (Ok(value), Some(millis)) if is_a_post => {
            let after = (millis as f64 / 1000.0).to_string();
            let limit = [("x-ratelimit-remaining", "0"), ("x-ratelimit-reset-after", &after)];
            (limit, Json(value)).into_response()
        }
        (Ok(value), _) => Json(value).into_response(),
        (Err(RestError(status, code)), _) => {
            let status = StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST);
            let retry_after = world.retry_after.unwrap_or(USUAL_RETRY_AFTER).as_secs_f64();
            let problem = json!({ "code": code, "message": "refused", "retry_after": retry_after });
            (status, Json(problem)).into_response()
        }
    }
}

pub async fn download(
    State(stand_in): State<StandIn>,
    Path(id): Path<u64>,
) -> Result<Vec<u8>, StatusCode> {
    let mut world = stand_in.world();
    world.requests.push(format!("GET attachments/{id}"));
    world.attached.remove(&id).ok_or(StatusCode::NOT_FOUND)
}

fn number(text: &str) -> Result<u64, RestError> {
    text.parse().map_err(|_| RestError::NOT_FOUND)
}

impl World {
    /// `None` is never answered.
    fn take(&mut self, call: RestRequest, gateway: &str) -> Option<RestResult> {
        self.requests.push(call.line.clone());
        let Some(at) = self.faults.iter().position(|fault| call.line.starts_with(&fault.route))
        else {
            return Some(self.admit(call, gateway));
        };
        let fault = self.faults.remove(at);
        if matches!(fault.status, Some((429, _))) {
            self.limited_since.insert(call.line.clone(), Instant::now());
        }
        if fault.after_storing {
            self.admit(call, gateway).ok();
        }
        let (status, code) = fault.status?;
        Some(Err(RestError(status, code)))
    }

    fn admit(&mut self, call: RestRequest, gateway: &str) -> RestResult {
        let parts = Vec::from_iter(call.line.split([' ', '/']));
        if parts == ["GET", "gateway"] {
            return Ok(json!({ "url": gateway }));
        }
        // An interaction's own token is in the path.
        if !call.has_the_token && !matches!(parts[..], [_, "interactions" | "webhooks", ..]) {
            return Err(RestError::UNAUTHORIZED);
        }
        if let (Some(since), Some(wait)) = (self.limited_since.get(&call.line), self.retry_after)
            && (IN_FLIGHT..wait).contains(&since.elapsed())
        {
            let problem = format!("{} came before its retry_after was over", call.line);
            return Err(self.violation(problem, RestError::RATE_LIMITED));
        }
        match call.body {
            Ok(body) => self.route(&parts, &call.query, body, gateway),
            Err(UnreadableBody::Cut) => Err(RestError::INVALID_BODY),
            Err(UnreadableBody::Malformed(problem)) => {
                Err(self.violation(problem, RestError::INVALID_BODY))
            }
        }
    }

    fn route(
        &mut self,
        parts: &[&str],
        query: &Value,
        body: RequestBody,
        gateway: &str,
    ) -> RestResult {
        match *parts {
            [method, "channels", channel, ref rest @ ..] => {
                self.route_in_a_channel(method, number(channel)?, rest, query, body)
            }
            [_, "applications" | "webhooks", id, ..] if number(id)? != id_of("bot") => {
                Err(self.violation("that is another application", RestError::UNKNOWN_APPLICATION))
            }
            ["GET", "gateway", "bot"] => {
                let (left, reset) = self.logins_left.unwrap_or((999, 86_400_000));
                let limit = json!({ "total": 1000, "remaining": left, "reset_after": reset, "max_concurrency": 1 });
                let shards = self.more_shards + 1;
                Ok(json!({ "url": gateway, "shards": shards, "session_start_limit": limit }))
            }
            ["GET", "oauth2", "applications", "@me"] => Ok(json!({
                "id": id_of("bot").to_string(), "name": "Crossroads", "description": "", "owner": user("host"),
                "bot_public": false, "bot_require_code_grant": false, "verify_key": "",
            })),
            ["PUT", "applications", _, "commands"] => self.register(body.json),
            ["GET", "guilds", id] if !self.is_removed && number(id)? == id_of("server") => {
                Ok(json!({ "id": id }))
            }
            ["GET", "guilds", _] => Err(RestError::UNKNOWN_SERVER),
            ["POST", "interactions", id, token, "callback"] => {
                let reply = self.callback(number(id)?, token, body)?;
                if query["with_response"] != "true" {
                    return Ok(Value::Null);
                }
                let message = reply.and_then(|id| self.message(id)).map(Message::wire);
                Ok(json!({ "resource": { "message": message } }))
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
            return Err(RestError::NO_ACCESS);
        }
        match (method, rest) {
            ("GET", []) => Ok(json!({ "id": channel.to_string() })),
            ("PATCH", []) => {
                self.check(checks::thread(&body.json))?;
                if body.json["archived"] == false {
                    self.archived.remove(&channel);
                }
                Ok(json!({ "id": channel.to_string() }))
            }
            ("GET", ["messages"]) => self.history(channel, query),
            ("POST", ["messages"]) => self.post(channel, body),
            _ if self.archived.contains(&channel) => Err(RestError::ARCHIVED),
            ("PATCH", ["messages", id]) => self.edit_post(channel, number(id)?, body),
            ("PUT", ["messages", "pins", id]) => self.pin(channel, number(id)?, Pinning::Pin),
            ("DELETE", ["messages", "pins", id]) => self.pin(channel, number(id)?, Pinning::Unpin),
            _ => Err(self.no_route(&[&[method, "channels"], rest].concat())),
        }
    }

    fn no_route(&mut self, parts: &[&str]) -> RestError {
        self.violation(format!("there is no route {}", parts.join(" ")), RestError::NOT_FOUND)
    }

    fn register(&mut self, mut commands: Value) -> RestResult {
        self.check(checks::commands(&commands))?;
        self.commands = list(&commands).to_vec();
        for command in commands.as_array_mut().into_iter().flatten() {
            command["id"] = id_of(text(&command["name"])).to_string().into();
            command["application_id"] = id_of("bot").to_string().into();
            command["type"] = command["type"].as_u64().unwrap_or(1).into();
            command["version"] = "1".into();
            command["description"] = text(&command["description"]).into();
        }
        Ok(commands)
    }
}
