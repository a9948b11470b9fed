//! Starting and stopping.

use super::flood::Floodgate;
use super::health::Monitor;
use crate::store::DatabaseError;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;

use serenity::all::{
    Client, ClientBuilder, Command, CreateAllowedMentions, GatewayError, GatewayIntents, Http,
    HttpBuilder, HttpError, StatusCode,
};
use tokio::sync::Mutex;
use tokio_util::task::TaskTracker;

use super::chores::Chores;
use super::courier::Courier;
use super::{Never, Shared, commands, components, without_secrets};
use crate::clock::Clock;
use crate::config::Config;
use crate::dice::Dice;
use crate::store::{Store, StoreError};
use crate::table::Tables;

/// View Channel, Send Messages, Embed Links, Attach Files, Read Message History, Send Messages in
/// Threads and Pin Messages.
const INVITE_PERMISSIONS: u64 = 1 << 10 | 1 << 11 | 1 << 14 | 1 << 15 | 1 << 16 | 1 << 38 | 1 << 51;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// Docker kills a container 10 s after asking it to stop.
const GRACE: Duration = Duration::from_secs(3);

#[derive(Debug, thiserror::Error)]
pub enum BotError {
    #[error(transparent)]
    Database(#[from] DatabaseError),
    #[error("cannot read the database: {0}. `crossroads check` tests it.")]
    Store(#[from] StoreError),
    #[error("cannot listen at HEALTH_ADDRESS, {0}: {1}. Choose another address or port.")]
    Listen(SocketAddr, std::io::Error),
    #[error(
        "Discord rejected the token. Reset it on your application's Bot page at https://discord.com/developers/applications, and set DISCORD_TOKEN to the new one."
    )]
    Token,
    #[error("could not {doing}: {problem}. Check the network, and DISCORD_API_URL if it is set.")]
    Discord { doing: &'static str, problem: String },
    #[error("cannot set up HTTP: {0}")]
    Http(#[from] reqwest::Error),
}

fn failed(doing: &'static str) -> impl Fn(serenity::Error) -> BotError {
    move |error| match &error {
        serenity::Error::Gateway(GatewayError::InvalidAuthentication) => BotError::Token,
        serenity::Error::Http(HttpError::UnsuccessfulRequest(response))
            if response.status_code == StatusCode::UNAUTHORIZED =>
        {
            BotError::Token
        }
        _ => BotError::Discord { doing, problem: without_secrets(&error) },
    }
}

pub struct Bot {
    client: Client,
    shards: u32,
    shared: Shared,
    chores: Option<Chores>,
}

impl Bot {
    /// Does all that can fail before the gateway opens, where a failure would only hang.
    pub async fn start(
        config: &Config,
        dice: Arc<Mutex<dyn Dice>>,
        clock: Clock,
    ) -> Result<Self, BotError> {
        let tables =
            Arc::new(Tables::open(Store::open(&config.database_url).await?, dice, clock).await?);
        let backlog = tables.backlog().await?;
        let listener = match config.health_address {
            Some(at) => {
                Some(TcpListener::bind(at).await.map_err(|error| BotError::Listen(at, error))?)
            }
            None => None,
        };

        let web = web(config)?;
        let http = http(config, web.clone());
        let gateway = http.get_bot_gateway().await.map_err(failed("reach Discord"))?;
        let application =
            http.get_current_application_info().await.map_err(failed("look up the application"))?;
        http.set_application_id(application.id);
        let commands = commands::all();
        let schema = poise::builtins::create_application_commands(&commands);
        Command::set_global_commands(&http, schema)
            .await
            .map_err(failed("register the commands"))?;
        tracing::info!(
            "invite the bot: https://discord.com/oauth2/authorize?client_id={}&scope=bot+applications.commands&permissions={INVITE_PERMISSIONS}",
            application.id
        );

        // A closed tracker still takes work, and can be waited on whenever it is empty.
        let work = TaskTracker::new();
        work.close();
        let rest = Arc::new(super::rest::Rest::new(config, web.clone()));
        rest.application().await.ok();
        let patient = Arc::new(self::http(config, web.clone()));
        let courier =
            Courier::start(rest, Arc::clone(&tables), work.clone(), backlog);
        let floodgate = Arc::new(Floodgate::new(config.flood_limit));
        let shared = Shared { tables, courier, patient, web, work, floodgate, vitals: Arc::default() };
        // The one intent tells of servers and channels that are gone.
        let client = ClientBuilder::new_with_http(http, GatewayIntents::GUILDS);
        let client = client
            .framework(framework(commands, shared.clone()))
            .await
            .map_err(failed("connect"))?;
        // If its own lookup fails, serenity silently picks the real gateway.
        *client.ws_url.lock().await = gateway.url;
        let shards = gateway.shards.max(1);
        if let Some(listener) = listener {
            tracing::info!(
                "serving /health and /metrics at {}",
                listener.local_addr().map(|at| at.to_string()).unwrap_or_default()
            );
            let monitor = Monitor {
                shared: shared.clone(),
                manager: Arc::clone(&client.shard_manager),
                shards,
            };
            tokio::spawn(monitor.serve(listener));
        }
        Ok(Self { client, shards, chores: Some(Chores(shared.clone())), shared })
    }

    /// From now on the chores are done only when the caller asks.
    #[cfg(feature = "practice")]
    pub fn hand_over_chores(&mut self) -> Option<Chores> {
        self.chores.take()
    }

    pub async fn run(mut self, stop: impl Future<Output = ()>) -> Result<(), BotError> {
        let (manager, shared) = (Arc::clone(&self.client.shard_manager), self.shared);
        tracing::info!(shards = self.shards, "connecting");
        let (shards, chores) = (self.shards, self.chores);
        let chores = async {
            let Some(chores) = chores else { return std::future::pending().await };
            tokio::join!(
                chores.keep_time(&manager, shards),
                chores.keep_boards(),
                chores.keep_house()
            );
        };
        let outcome = tokio::select! {
            () = chores => Ok(()),
            ended = self.client.start_shards(self.shards) => ended.map_err(failed("stay connected")),
            () = shared.courier.token_rejected() => Err(BotError::Token),
            () = stop => Ok(()),
        };
        // Whatever is cut short here is in the outbox, for the next start.
        tokio::time::timeout(GRACE, manager.shutdown_all()).await.ok();
        tokio::time::timeout(GRACE, shared.work.wait()).await.ok();
        shared.courier.flush().await;
        if let Err(error) = shared.tables.close().await {
            tracing::warn!(%error, "could not tidy the database");
        }
        tracing::info!("stopped");
        outcome
    }
}

/// Says whose token it is. It opens no gateway, which would take commands from a running bot.
pub async fn check_token(config: &Config) -> Result<String, BotError> {
    let application = http(config, web(config)?)
        .get_current_application_info()
        .await
        .map_err(failed("reach Discord"))?;
    Ok(format!("it belongs to {}", application.name))
}

fn web(config: &Config) -> reqwest::Result<reqwest::Client> {
    let web = reqwest::Client::builder().timeout(REQUEST_TIMEOUT);
    if config.api_url.is_some() { web.no_proxy() } else { web }.build()
}

/// serenity's rate limiter ignores the proxy, and keeps an entry for every interaction for ever.
fn http(config: &Config, web: reqwest::Client) -> Http {
    let builder = HttpBuilder::new(&config.token).client(web).ratelimiter_disabled(true);
    let builder = builder.default_allowed_mentions(CreateAllowedMentions::new());
    match &config.api_url {
        Some(url) => builder.proxy(url.as_str()).build(),
        None => builder.build(),
    }
}

fn framework(
    commands: Vec<poise::Command<Shared, Never>>,
    shared: Shared,
) -> poise::Framework<Shared, Never> {
    let options = poise::FrameworkOptions {
        commands,
        initialize_owners: false,
        manual_cooldowns: true,
        on_error: |error| Box::pin(commands::on_error(error)),
        event_handler: |framework, event| Box::pin(components::on_event(framework, event)),
        ..Default::default()
    };
    poise::Framework::new(options, |_, ready, _| {
        tracing::info!(servers = ready.guilds.len(), "ready");
        Box::pin(async { Ok(shared) })
    })
}
