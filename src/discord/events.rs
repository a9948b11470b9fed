//! Handling the gateway's raw events, including those that serenity cannot read.
//!
//! An interaction that serenity can read goes to poise, and needs nothing here.

use std::sync::Arc;

use serde_json::Value;
use serenity::all::{
    Context, Event, Framework, FullEvent, InteractionId, RawEventHandler, UnknownEvent,
};

use super::background::log_failure;
use super::responder::{InteractionSource, Responder};
use super::{Services, salvage, wording};
use crate::ids::{ChannelId, ServerId};

const INTERACTION_CREATE: &str = "INTERACTION_CREATE";
/// The type of an interaction that asks for suggestions, which no message can answer.
const AUTOCOMPLETE: u64 = 4;

pub struct EventHandler {
    pub services: Services,
    pub framework: Arc<dyn Framework>,
}

#[serenity::async_trait]
impl RawEventHandler for EventHandler {
    async fn raw_event(&self, context: Context, event: Event) {
        match event {
            Event::Unknown(unread) if unread.kind == INTERACTION_CREATE => {
                self.on_unread_interaction(context, unread.value).await;
            }
            Event::Unknown(unread) => self.on_unread_event(&unread).await,
            _ => {
                log_failure("membership", self.services.track_membership(&event).await);
            }
        }
    }
}

impl EventHandler {
    /// Reads the interaction again without the fields that the bot never uses.
    async fn on_unread_interaction(&self, context: Context, payload: Value) {
        let odd_field = salvage::read_interaction(&payload).err();
        let payload = salvage::without_unused_fields(payload);
        match salvage::read_interaction(&payload) {
            Ok(interaction) => {
                tracing::info!(field = odd_field, "read past an odd field of an interaction");
                let event = FullEvent::InteractionCreate { interaction };
                self.framework.dispatch(context, event).await;
            }
            Err(field) => {
                self.report_unread(INTERACTION_CREATE, Some(&field));
                refuse_unread_interaction(&context, &payload).await;
            }
        }
    }

    /// Of an event that is not an interaction, the bot needs only the id.
    async fn on_unread_event(&self, event: &UnknownEvent) {
        self.report_unread(&event.kind, None);
        let Some(id) = event.value["id"].as_str().and_then(|id| id.parse().ok()) else { return };
        match event.kind.as_str() {
            "GUILD_CREATE" => {
                log_failure("membership", self.services.note_joined(ServerId(id)).await);
            }
            "THREAD_CREATE" => self.services.courier.retry_now(ChannelId(id)),
            "CHANNEL_DELETE" | "THREAD_DELETE" => {
                log_failure("membership", self.services.tables.stop_waiting(ChannelId(id)).await);
            }
            _ => {}
        }
    }

    /// An event's body may hold a token or a secret, so none of it is logged.
    fn report_unread(&self, kind: &str, field: Option<&str>) {
        tracing::warn!(kind, field, "an event could not be read");
        self.services.metrics.unread_events.get_or_create(&[("kind", kind.to_owned())]).inc();
    }
}

/// Tells the sender, if enough of the interaction can be read for that.
async fn refuse_unread_interaction(context: &Context, payload: &Value) {
    if let Ok(id) = serde_json::from_value::<InteractionId>(payload["id"].clone())
        && let Some(token) = payload["token"].as_str()
        && payload["type"] != AUTOCOMPLETE
    {
        let responder =
            Responder { http: &context.http, id, token, source: InteractionSource::Other };
        responder.refuse(wording::UNREADABLE_INTERACTION).await;
    }
}
