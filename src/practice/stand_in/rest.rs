//! The REST routes.

use std::collections::{BTreeMap, HashMap};

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, Multipart, Path, Query, Request, State};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::world::{Exchange, Files, Message, World, list, text, user};
use super::{StandIn, id_of, limits};

const PRIVATE: u64 = 64;
const NONCE_SECONDS: u64 = 120;
const TOKEN_SECONDS: u64 = 15 * 60;

/// An HTTP status and Discord's code.
struct Refused(u16, u32);

type Reply = Result<Value, Refused>;

pub async fn serve(
    State(stand_in): State<StandIn>,
    method: Method,
    Path(path): Path<String>,
    Query(query): Query<HashMap<String, String>>,
    request: Request,
) -> Response {
    let headers = request.headers();
    let is_bot = headers
        .get("authorization")
        .is_some_and(|given| *given == format!("Bot {}", StandIn::TOKEN));
    let (body, files) = read(request).await.unwrap_or_default();
    let request = format!("{method} {path}");
    let mut interval = None;
    let reply = {
        let mut world = stand_in.world();
        let at = world.faults.iter().position(|fault| request.starts_with(&fault.route));
        let fault = at.map(|at| world.faults.remove(at));
        let skipped = fault.as_ref().is_some_and(|fault| !fault.after_storing);
        let parts: Vec<&str> = request.split([' ', '/']).collect();
        let reply = match parts[..] {
            _ if skipped => Ok(Value::Null),
            ["GET", "gateway"] => Ok(json!({ "url": stand_in.gateway_url() })),
            _ if !is_bot => Err(Refused(401, 0)),
            _ => {
                world.uploading = files;
                world.route(&parts, &query, body, &stand_in.gateway_url())
            }
        };
        if matches!(parts[..], ["POST", "channels", _, "messages"]) {
            interval = world.post_interval;
        }
        world.requests.push(request);
        fault.map_or(Some(reply), |fault| {
            fault.status.map(|(status, code)| Err(Refused(status, code)))
        })
    };
    stand_in.changed.send_replace(());
    match reply {
        None => std::future::pending().await,
        Some(Ok(Value::Null)) => StatusCode::NO_CONTENT.into_response(),
        Some(Ok(value)) => {
            let limit = interval.map(|millis| {
                let after = (millis as f64 / 1000.0).to_string();
                [("x-ratelimit-remaining", "0".to_owned()), ("x-ratelimit-reset-after", after)]
            });
            (limit, Json(value)).into_response()
        }
        Some(Err(Refused(status, code))) => {
            let status = StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST);
            (status, Json(json!({ "code": code, "message": "refused", "retry_after": 0.05 })))
                .into_response()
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

/// A request's JSON, and any files beside it.
async fn read(request: Request) -> Option<(Value, Files)> {
    if !request.headers().get("content-type")?.as_bytes().starts_with(b"multipart/") {
        return Some((
            serde_json::from_slice(&Bytes::from_request(request, &()).await.ok()?).ok()?,
            Files::new(),
        ));
    }
    let (mut form, mut body, mut files) =
        (Multipart::from_request(request, &()).await.ok()?, Value::Null, Files::new());
    while let Some(part) = form.next_field().await.ok()? {
        match part.file_name().map(str::to_owned) {
            Some(name) => drop(files.insert(name, part.bytes().await.ok()?.into())),
            None => body = serde_json::from_slice(&part.bytes().await.ok()?).ok()?,
        }
    }
    Some((body, files))
}

impl World {
    fn route(
        &mut self,
        parts: &[&str],
        query: &HashMap<String, String>,
        body: Value,
        gateway: &str,
    ) -> Reply {
        let number = |text: &str| text.parse::<u64>().map_err(|_| Refused(404, 0));
        match *parts {
            [_, "channels", channel, ..]
                if self.is_removed || self.closed_threads.contains(&number(channel)?) =>
            {
                Err(Refused(403, 50001))
            }
            ["GET", "channels", channel] => Ok(json!({ "id": channel })),
            ["GET", "gateway", "bot"] => {
                let (left, reset) = self.logins_left.unwrap_or((999, 86_400_000));
                let limit = json!({ "total": 1000, "remaining": left, "reset_after": reset, "max_concurrency": 1 });
                Ok(
                    json!({ "url": gateway, "shards": self.more_shards + 1, "session_start_limit": limit }),
                )
            }
            ["GET", "oauth2", "applications", "@me"] => Ok(json!({
                "id": id_of("bot").to_string(), "name": "Crossroads", "description": "", "owner": user("host"),
                "bot_public": false, "bot_require_code_grant": false, "verify_key": "",
            })),
            ["PUT", "applications", _, "commands"] => self.register(&body),
            ["POST", "interactions", id, _, "callback"] => {
                let reply = self.callback(number(id)?, body)?.and_then(|reply| self.message(reply));
                let wanted = reply.filter(|_| query.contains_key("with_response"));
                Ok(wanted.map_or(
                    Value::Null,
                    |reply| json!({ "resource": { "message": reply.wire() } }),
                ))
            }
            ["GET", "guilds", id] if !self.is_removed && number(id)? == id_of("server") => {
                Ok(json!({ "id": id }))
            }
            ["GET", "guilds", _] => Err(Refused(404, 10004)),
            ["PATCH", "channels", channel] => {
                self.archived.remove(&number(channel)?);
                Ok(json!({ "id": channel }))
            }
            ["PATCH", "channels", channel, ..] if self.archived.contains(&number(channel)?) => {
                Err(Refused(400, 50083))
            }
            ["PATCH", "channels", _, "messages", id] => self.edit(Some(number(id)?), &body),
            [method @ ("PUT" | "DELETE"), "channels", channel, "messages", "pins", id] => {
                self.pin(number(channel)?, number(id)?, method == "PUT")
            }
            ["POST", "webhooks", _, token] => {
                let exchange = self.answered(token)?;
                self.store(channel_of(&exchange.payload), Some(&exchange), body).map(Message::wire)
            }
            ["PATCH", "webhooks", _, token, "messages", "@original"] => {
                let reply = self.answered(token)?.reply;
                // "Thinking…" is no content.
                self.messages
                    .iter_mut()
                    .filter(|it| Some(it.id) == reply)
                    .for_each(|it| it.body["content"] = "".into());
                self.edit(reply, &body)
            }
            ["POST", "channels", channel, "messages"] => self.post(number(channel)?, body),
            ["GET", "channels", channel, "messages"] => {
                let given = |name, or| query.get(name).map_or(Ok(or), |value| number(value));
                self.history(number(channel)?, given("after", 0)?, given("limit", 50)?)
            }
            _ => self
                .check(vec![format!("there is no route {}", parts.join(" "))])
                .map(|()| Value::Null),
        }
    }

    fn check(&mut self, problems: Vec<String>) -> Result<(), Refused> {
        let is_fine = problems.is_empty();
        self.violations.extend(problems);
        if is_fine { Ok(()) } else { Err(Refused(400, 50035)) }
    }

    fn register(&mut self, body: &Value) -> Reply {
        self.check(list(body).iter().flat_map(limits::command).collect())?;
        self.commands = list(body).to_vec();
        let mut registered = body.clone();
        for command in registered.as_array_mut().into_iter().flatten() {
            command["id"] = id_of(text(&command["name"])).to_string().into();
            command["application_id"] = id_of("bot").to_string().into();
            (command["type"], command["version"]) =
                (command["type"].as_u64().unwrap_or(1).into(), "1".into());
            command["description"] = text(&command["description"]).into();
        }
        Ok(registered)
    }

    fn pin(&mut self, channel: u64, id: u64, is_pinned: bool) -> Reply {
        if self.denied.get(&channel).is_some_and(|denied| denied & 1 << 51 != 0) {
            return Err(Refused(403, 50013));
        }
        self.messages
            .iter_mut()
            .rfind(|message| message.id == id)
            .ok_or(Refused(404, 10008))?
            .is_pinned = is_pinned;
        Ok(Value::Null)
    }

    /// Returns the id of the reply.
    fn callback(&mut self, id: u64, body: Value) -> Result<Option<u64>, Refused> {
        let exchange = self.exchanges.get(&id).cloned().ok_or(Refused(404, 10062))?;
        if exchange.response.is_some() {
            self.violations.push("an interaction was answered twice".to_owned());
            return Err(Refused(400, 40060));
        }
        if self.seconds_since(id) >= 3 || (self.uploads_are_slow && !self.uploading.is_empty()) {
            return Err(Refused(404, 10062));
        }
        self.check(limits::response(&exchange.payload, &body))?;
        let (channel, data) = (channel_of(&exchange.payload), body["data"].clone());
        let reply = match body["type"].as_u64() {
            Some(4) => Some(self.store(channel, Some(&exchange), data)?.id),
            Some(5) => {
                let thinking = json!({ "content": "Thinking…", "flags": data["flags"] });
                Some(self.store(channel, Some(&exchange), thinking)?.id)
            }
            Some(7) => self.edit(exchange.source, &data).map(|_| exchange.source)?,
            _ => None,
        };
        self.exchanges
            .entry(id)
            .and_modify(|exchange| (exchange.response, exchange.reply) = (Some(body), reply));
        Ok(reply)
    }

    /// An interaction whose token is still good.
    fn answered(&mut self, token: &str) -> Result<Exchange, Refused> {
        let mut exchanges = self.exchanges.iter().rev();
        let found = exchanges.find(|(_, e)| e.payload["token"] == token && e.response.is_some());
        let (&id, exchange) = found.ok_or(Refused(404, 10015))?;
        let answered = exchange.clone();
        if self.seconds_since(id) > TOKEN_SECONDS { Err(Refused(401, 50027)) } else { Ok(answered) }
    }

    fn store(
        &mut self,
        channel: u64,
        answers: Option<&Exchange>,
        body: Value,
    ) -> Result<&Message, Refused> {
        let is_private = body["flags"].as_u64().unwrap_or(0) & PRIVATE != 0;
        let exposed = (is_private && answers.is_none())
            .then(|| "a channel message cannot be private".to_owned());
        let files = std::mem::take(&mut self.uploading);
        self.check(limits::message(&body, &files).into_iter().chain(exposed).collect())?;
        // Discord's test of an address is unpublished. This one refuses a host with a one-letter ending.
        let picture = text(&body["embeds"][0]["thumbnail"]["url"])
            .strip_prefix("https://")
            .and_then(|it| it.split('/').next());
        if picture.is_some_and(|host| host.rsplit('.').next().is_some_and(|end| end.len() < 2)) {
            return Err(Refused(400, 50035));
        }
        let id = self.next_id();
        let message = Message {
            id,
            written: id,
            is_pinned: false,
            channel,
            only_for: answers.filter(|_| is_private).map(|it| it.user.clone()),
            options: answers.map(|it| it.payload["data"]["options"].clone()).unwrap_or_default(),
            body,
            edits: 0,
            files,
        };
        self.messages.push(message);
        self.messages.last().ok_or(Refused(500, 0))
    }

    fn edit(&mut self, id: Option<u64>, body: &Value) -> Reply {
        let files = std::mem::take(&mut self.uploading);
        self.check(limits::message(body, &files))?;
        let now = self.next_id();
        let message =
            self.messages.iter_mut().rfind(|m| Some(m.id) == id).ok_or(Refused(404, 10008))?;
        message.written = now;
        // What an edit leaves out stays as it was.
        for (part, value) in body.as_object().into_iter().flatten() {
            message.body[part] = value.clone();
        }
        if body.get("attachments").is_some() {
            message.files = files;
        }
        message.edits += 1;
        Ok(message.wire())
    }

    fn post(&mut self, channel: u64, body: Value) -> Reply {
        let send = if self.parents.contains_key(&channel) { 1 << 38 } else { 1 << 11 };
        let attach = if self.uploading.is_empty() { 0 } else { 1 << 15 };
        if self
            .denied
            .get(&channel)
            .is_some_and(|denied| denied & (1 << 10 | 1 << 14 | send | attach) != 0)
        {
            return Err(Refused(403, 50013));
        }
        let now = self.next_id() >> 22;
        let last = self.last_posts.insert(channel, now).zip(self.post_interval);
        if last.is_some_and(|(last, interval)| now + 1 < last + interval) {
            self.violations.push("a post came before its rate limit was over".to_owned());
            return Err(Refused(429, 0));
        }
        let same_nonce = |message: &&Message| {
            body["enforce_nonce"] == true && message.body["nonce"] == body["nonce"]
        };
        if let Some(earlier) = self.messages.iter().rfind(same_nonce).cloned()
            && self.seconds_since(earlier.id) < NONCE_SECONDS
        {
            return Ok(earlier.wire());
        }
        self.store(channel, None, body).map(Message::wire)
    }

    /// The oldest `limit` messages after an id, newest first. Without the permission there are none.
    fn history(&self, channel: u64, after: u64, limit: u64) -> Reply {
        if self.denied.get(&channel).is_some_and(|denied| denied & 1 << 16 != 0) {
            return Ok(json!([]));
        }
        let public = self
            .messages
            .iter()
            .filter(|m| m.channel == channel && m.only_for.is_none() && m.id > after);
        let mut all: BTreeMap<u64, Value> = public.take(100).map(|it| (it.id, it.wire())).collect();
        let strangers = self.strangers.range((channel, after + 1)..(channel + 1, 0));
        all.extend(strangers.map(|((_, id), message)| (*id, message.clone())));
        let mut page: Vec<Value> = all.into_values().take(limit.min(100) as usize).collect();
        page.reverse();
        Ok(page.into())
    }
}

fn channel_of(payload: &Value) -> u64 {
    text(&payload["channel_id"]).parse().unwrap_or_default()
}
