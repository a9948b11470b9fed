//! The gateway's events as they come, including those that serenity cannot read.

use serenity::all::{Context, Event, InteractionId, RawEventHandler, UnknownEvent};

use super::Shared;
use super::chores::note;
use super::line::{Line, Source};
use crate::ids::{ChannelId, ServerId};

/// A keystroke, which no message can answer.
const AUTOCOMPLETE: u64 = 4;

#[serenity::async_trait]
impl RawEventHandler for Shared {
    async fn raw_event(&self, ctx: Context, event: Event) {
        match &event {
            Event::Unknown(unread) => self.make_do(&ctx, unread).await,
            _ => drop(note("membership", self.keep_track(&event).await)),
        }
    }
}

impl Shared {
    /// Its body may hold a token or a secret, so only its kind is logged.
    async fn make_do(&self, ctx: &Context, UnknownEvent { kind, value, .. }: &UnknownEvent) {
        tracing::warn!(kind, "an event could not be read");
        self.vitals.unread_events.get_or_create(&[("kind", kind.clone())]).inc();
        let Ok(id) = serde_json::from_value::<InteractionId>(value["id"].clone()) else { return };
        match (kind.as_str(), value["token"].as_str()) {
            ("INTERACTION_CREATE", Some(token)) if value["type"] != AUTOCOMPLETE => {
                let why = "I couldn't read what Discord sent me, so nothing was changed. Try again; if it goes on, tell the bot's host.";
                Line { http: &ctx.http, id, token, source: Source::Other }.refuse(why).await;
            }
            ("GUILD_CREATE", _) => drop(note("membership", self.joined(ServerId(id.get())).await)),
            ("THREAD_CREATE", _) => self.courier.wake(ChannelId(id.get())),
            _ => {}
        }
    }
}
