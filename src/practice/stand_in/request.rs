//! Reading the body of one of the bot's requests.

use axum::body::Bytes;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::header::{CONTENT_TYPE, HeaderName, USER_AGENT};
use serde_json::Value;

const MOST_BYTES: usize = 25 << 20;

#[derive(Default)]
pub struct RequestBody {
    pub json: Value,
    pub uploads: Vec<UploadedFile>,
}

pub struct UploadedFile {
    /// The name of its part of the form.
    pub part: String,
    pub filename: String,
    pub bytes: Vec<u8>,
}

pub enum UnreadableBody {
    /// Its sender went away, as a bot does when it is killed.
    Cut,
    Malformed(&'static str),
}

impl RequestBody {
    pub async fn read(request: Request) -> Result<Self, UnreadableBody> {
        if !header(&request, USER_AGENT).starts_with("DiscordBot (") {
            return Err(UnreadableBody::Malformed("the User-Agent is not a bot's"));
        }
        let content_type = header(&request, CONTENT_TYPE).to_owned();
        if content_type.starts_with("multipart/form-data") {
            return Self::read_form(request).await;
        }
        let bytes = Bytes::from_request(request, &()).await.map_err(|_| UnreadableBody::Cut)?;
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        if !content_type.starts_with("application/json") {
            return Err(UnreadableBody::Malformed("the Content-Type is neither JSON nor a form"));
        }
        Ok(Self { json: parse_json(&bytes)?, uploads: Vec::new() })
    }

    async fn read_form(request: Request) -> Result<Self, UnreadableBody> {
        let form = Multipart::from_request(request, &()).await;
        let mut form = form.map_err(|_| UnreadableBody::Malformed("the form has no boundary"))?;
        let mut body = Self::default();
        let mut size = 0;
        while let Some(field) = form.next_field().await.map_err(|_| UnreadableBody::Cut)? {
            let part = field.name().unwrap_or_default().to_owned();
            let filename = field.file_name().map(str::to_owned);
            let bytes = field.bytes().await.map_err(|_| UnreadableBody::Cut)?;
            size += bytes.len();
            match filename {
                Some(filename) => {
                    body.uploads.push(UploadedFile { part, filename, bytes: bytes.into() })
                }
                None if part == "payload_json" => body.json = parse_json(&bytes)?,
                None => {
                    return Err(UnreadableBody::Malformed(
                        "a part is neither a file nor payload_json",
                    ));
                }
            }
        }
        if size > MOST_BYTES {
            return Err(UnreadableBody::Malformed("the request is over 25 MiB"));
        }
        Ok(body)
    }
}

fn header(request: &Request, name: HeaderName) -> &str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn parse_json(bytes: &[u8]) -> Result<Value, UnreadableBody> {
    serde_json::from_slice(bytes).map_err(|_| UnreadableBody::Malformed("the body is not JSON"))
}
