//! `/health` and `/metrics`, for a host who asks for them.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use axum::extract::State;
use axum::http::{HeaderName, StatusCode, header};
use axum::routing::get;
use axum::{Json, Router};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use serde::Serialize;
use tokio::net::TcpListener;

use super::Services;
use super::gateway::GatewayStatus;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// What the bot counts as it works.
pub struct Metrics {
    pub answers: Histogram,
    pub faults: Counter,
    pub floods: Counter,
    pub unread_events: Family<[(&'static str, String); 1], Counter>,
    /// Whether the last heartbeat was stored.
    pub can_write: AtomicBool,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            answers: Histogram::new([0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 1.5, 3.0]),
            faults: Counter::default(),
            floods: Counter::default(),
            unread_events: Family::default(),
            can_write: true.into(),
        }
    }
}

#[derive(Clone)]
pub(super) struct HealthServer {
    pub services: Services,
    pub pulses: GatewayStatus,
}

#[derive(Serialize)]
struct Health {
    gateway_connected: bool,
    gateway_latency_seconds: Option<f64>,
    database_writable: bool,
    outbox_posts: usize,
    outbox_age_seconds: f64,
}

impl HealthServer {
    pub async fn serve(self, listener: TcpListener) {
        let routes = Router::new().route("/health", get(health)).route("/metrics", get(metrics));
        if let Err(error) = axum::serve(listener, routes.with_state(self)).await {
            tracing::error!(%error, "the health endpoint stopped");
        }
    }

    fn health(&self) -> Health {
        let (outbox_posts, age) = self.services.courier.backlog();
        Health {
            gateway_connected: self.pulses.connected().is_some(),
            gateway_latency_seconds: self.pulses.latency().as_ref().map(Duration::as_secs_f64),
            database_writable: self.services.metrics.can_write.load(Ordering::Relaxed),
            outbox_posts,
            outbox_age_seconds: age.as_secs_f64(),
        }
    }
}

/// An old outbox is no failure: one locked thread is enough for that, and a restart would not help.
async fn health(State(monitor): State<HealthServer>) -> (StatusCode, Json<Health>) {
    let health = monitor.health();
    let is_well = health.gateway_connected && health.database_writable;
    (if is_well { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, Json(health))
}

async fn metrics(
    State(monitor): State<HealthServer>,
) -> Result<([(HeaderName, &'static str); 1], String), StatusCode> {
    let (health, metrics) = (monitor.health(), &monitor.services.metrics);
    let mut registry = Registry::with_prefix("crossroads");
    for (name, help, value) in [
        (
            "gateway_connected",
            "1 if every shard is connected",
            Some(health.gateway_connected.into()),
        ),
        (
            "gateway_latency_seconds",
            "The slowest shard's heartbeat",
            health.gateway_latency_seconds,
        ),
        (
            "database_writable",
            "1 if the last heartbeat was stored",
            Some(health.database_writable.into()),
        ),
        ("outbox_posts", "Posts waiting to be sent", Some(health.outbox_posts as f64)),
        ("outbox_age_seconds", "How long the oldest has waited", Some(health.outbox_age_seconds)),
    ] {
        if let Some(value) = value {
            let gauge = Gauge::<f64, AtomicU64>::default();
            gauge.set(value);
            registry.register(name, help, gauge);
        }
    }
    registry.register(
        "answer_seconds",
        "From an interaction's arrival until it is answered",
        metrics.answers.clone(),
    );
    registry.register("faults", "Commands that failed on the bot's side", metrics.faults.clone());
    registry.register("floods", "Commands refused for coming too fast", metrics.floods.clone());
    registry.register(
        "unread_events",
        "Events from Discord that could not be read",
        metrics.unread_events.clone(),
    );

    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry)
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], text))
}
