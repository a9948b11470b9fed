//! A message as the body of a request, with its files.

use reqwest::RequestBuilder;
use reqwest::multipart::{Form, Part};
use serde::Serialize;
use serde_json::{Value, json};
use serenity::all::CreateAttachment;

/// The type of an interaction's first response that is a message.
const MESSAGE_RESPONSE: u8 = 4;

pub struct Payload {
    json: Value,
    files: Vec<CreateAttachment>,
}

impl Payload {
    /// Lists the files in the message, which serenity does only in the requests that it sends
    /// itself. Even an empty list is sent, since an edit without one leaves the old files there.
    pub fn new(message: impl Serialize, files: Vec<CreateAttachment>) -> Self {
        let mut attachments = Vec::new();
        for (number, file) in files.iter().enumerate() {
            let CreateAttachment { filename, description, .. } = file;
            attachments
                .push(json!({ "id": number, "filename": filename, "description": description }));
        }
        let mut json = serde_json::to_value(message).unwrap_or_default();
        json["attachments"] = attachments.into();
        Self { json, files }
    }

    /// Wraps the message as an interaction's first response.
    pub fn into_reply(self) -> Self {
        Self { json: json!({ "type": MESSAGE_RESPONSE, "data": self.json }), ..self }
    }

    /// Makes this the request's body: JSON, or a form if there are files.
    pub fn put_in(self, request: RequestBuilder) -> RequestBuilder {
        if self.files.is_empty() {
            return request.json(&self.json);
        }
        let mut form = Form::new().text("payload_json", self.json.to_string());
        for (number, file) in self.files.into_iter().enumerate() {
            let part = Part::bytes(file.data).file_name(file.filename);
            form = form.part(format!("files[{number}]"), part);
        }
        request.multipart(form)
    }
}
