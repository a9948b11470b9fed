//! The gateway's events as they come, including those that serenity cannot read.

use std::sync::Arc;

use serde_json::Value;
use serenity::all::{
    Context, Event, Framework, FullEvent, InteractionId, RawEventHandler, UnknownEvent,
};

use super::background::note;
use super::responder::{InteractionSource, Responder};
use super::{Services, salvage};
use crate::ids::{ChannelId, ServerId};

/// A keystroke, which no message can answer.
const AUTOCOMPLETE: u64 = 4;
const INTERACTION: &str = "INTERACTION_CREATE";

pub struct Events {
    pub services: Services,
    pub framework: Arc<dyn Framework>,
}

#[serenity::async_trait]
impl RawEventHandler for Events {
    async fn raw_event(&self, ctx: Context, event: Event) {
        match event {
            Event::Unknown(unread) if unread.kind == INTERACTION => {
                self.salvage(ctx, unread.value).await;
            }
            Event::Unknown(unread) => self.make_do(&unread).await,
            _ => drop(note("membership", self.services.keep_track(&event).await)),
        }
    }
}

impl Events {
    async fn salvage(&self, ctx: Context, payload: Value) {
        let odd_field = salvage::read(&payload).err();
        let payload = salvage::without_the_unused(payload);
        let field = match salvage::read(&payload) {
            Ok(interaction) => {
                tracing::info!(field = odd_field, "read past an odd field of an interaction");
                let event = FullEvent::InteractionCreate { interaction };
                return self.framework.dispatch(ctx, event).await;
            }
            Err(field) => field,
        };
        self.note_unread(INTERACTION, Some(&field));
        if let Ok(id) = serde_json::from_value::<InteractionId>(payload["id"].clone())
            && let Some(token) = payload["token"].as_str()
            && payload["type"] != AUTOCOMPLETE
        {
            let why = "I couldn't read what Discord sent me, so nothing was changed. Try again; if it goes on, tell the bot's host.";
            Responder { http: &ctx.http, id, token, source: InteractionSource::Other }
                .refuse(why)
                .await;
        }
    }

    /// Of the other events, the bot needs only the id.
    async fn make_do(&self, UnknownEvent { kind, value, .. }: &UnknownEvent) {
        self.note_unread(kind, None);
        let Some(id) = value["id"].as_str().and_then(|id| id.parse().ok()) else { return };
        match kind.as_str() {
            "GUILD_CREATE" => drop(note("membership", self.services.joined(ServerId(id)).await)),
            "THREAD_CREATE" => self.services.courier.wake(ChannelId(id)),
            "CHANNEL_DELETE" | "THREAD_DELETE" => {
                note("membership", self.services.tables.stop_waiting(ChannelId(id)).await);
            }
            _ => {}
        }
    }

    /// Its body may hold a token or a secret, so none of that is logged.
    fn note_unread(&self, kind: &str, field: Option<&str>) {
        tracing::warn!(kind, field, "an event could not be read");
        self.services.metrics.unread_events.get_or_create(&[("kind", kind.to_owned())]).inc();
    }
}
