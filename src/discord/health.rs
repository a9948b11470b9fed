//! `/health` and `/metrics`, which are served if the host sets `HEALTH_ADDRESS`.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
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

#[derive(Clone)]
pub(super) struct HealthServer {
    pub services: Services,
    pub gateway: GatewayStatus,
}

impl HealthServer {
    /// Serves on a task of its own.
    pub fn start(self, listener: TcpListener) {
        let address = listener.local_addr().map(|address| address.to_string()).unwrap_or_default();
        tracing::info!("serving /health and /metrics at {address}");
        tokio::spawn(self.serve(listener));
    }

    async fn serve(self, listener: TcpListener) {
        let routes = Router::new()
            .route("/health", get(serve_health))
            .route("/metrics", get(serve_metrics))
            .with_state(self);
        if let Err(error) = axum::serve(listener, routes).await {
            tracing::error!(%error, "the health endpoint stopped");
        }
    }

    fn report(&self) -> HealthReport {
        let backlog = self.services.courier.backlog();
        HealthReport {
            gateway_connected: self.gateway.recent_ack().is_some(),
            gateway_latency_seconds: self.gateway.latency().map(|latency| latency.as_secs_f64()),
            database_writable: self.services.metrics.can_write.load(Ordering::Relaxed),
            outbox_posts: backlog.posts,
            outbox_age_seconds: backlog.longest_wait.as_secs_f64(),
        }
    }
}

/// An old outbox is no failure: one locked thread is enough for that, and a restart would not help.
async fn serve_health(State(server): State<HealthServer>) -> (StatusCode, Json<HealthReport>) {
    let report = server.report();
    let is_well = report.gateway_connected && report.database_writable;
    let status = if is_well { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, Json(report))
}

async fn serve_metrics(
    State(server): State<HealthServer>,
) -> Result<impl IntoResponse, StatusCode> {
    let mut registry = Registry::with_prefix("crossroads");
    server.report().register_in(&mut registry);
    server.services.metrics.register_in(&mut registry);

    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry)
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], text))
}

/// How things stand at this moment. It is the body of `/health`.
#[derive(Serialize)]
struct HealthReport {
    gateway_connected: bool,
    gateway_latency_seconds: Option<f64>,
    database_writable: bool,
    outbox_posts: usize,
    outbox_age_seconds: f64,
}

impl HealthReport {
    fn register_in(&self, registry: &mut Registry) {
        let mut register = |name: &str, help: &str, value: f64| {
            let gauge = Gauge::<f64, AtomicU64>::default();
            gauge.set(value);
            registry.register(name, help, gauge);
        };
        let connected = f64::from(self.gateway_connected);
        let writable = f64::from(self.database_writable);

        register("gateway_connected", "1 if every shard is connected", connected);
        if let Some(latency) = self.gateway_latency_seconds {
            register("gateway_latency_seconds", "The slowest shard's heartbeat", latency);
        }
        register("database_writable", "1 if the last heartbeat was stored", writable);
        register("outbox_posts", "Posts waiting to be sent", self.outbox_posts as f64);
        register("outbox_age_seconds", "How long the oldest has waited", self.outbox_age_seconds);
    }
}

/// What the bot counts as it works.
pub struct Metrics {
    pub answer_seconds: Histogram,
    pub faults: Counter,
    pub floods: Counter,
    /// Labelled with the kind of event.
    pub unread_events: Family<[(&'static str, String); 1], Counter>,
    /// Whether the last attempt to store the play time succeeded.
    pub can_write: AtomicBool,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            answer_seconds: Histogram::new([0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 1.5, 3.0]),
            faults: Counter::default(),
            floods: Counter::default(),
            unread_events: Family::default(),
            can_write: AtomicBool::new(true),
        }
    }
}

impl Metrics {
    fn register_in(&self, registry: &mut Registry) {
        registry.register(
            "answer_seconds",
            "From an interaction's arrival until it is answered",
            self.answer_seconds.clone(),
        );
        registry.register("faults", "Commands that failed on the bot's side", self.faults.clone());
        registry.register("floods", "Commands refused for coming too fast", self.floods.clone());
        registry.register(
            "unread_events",
            "Events from Discord that could not be read",
            self.unread_events.clone(),
        );
    }
}
