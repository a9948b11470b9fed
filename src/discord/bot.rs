//! Starting and stopping.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::TryFutureExt;
use serenity::all::{
    ApplicationId, ClientBuilder, CreateAllowedMentions, Framework, Http, HttpBuilder,
};
use tokio::net::TcpListener;

use tokio_util::task::TaskTracker;

use super::background::BackgroundTasks;
use super::courier::Courier;
use super::events::Events;
use super::flood_limit::FloodLimiter;
use super::gateway::{Gateway, GatewayStatus, INTENTS};
use super::health::HealthServer;
use super::rest::{Rest, RestError, persist};
use super::{Never, Services, commands, components, without_secrets};
use crate::clock::Clock;
use crate::config::Config;
use crate::dice::Dice;
use crate::game_file::bundled;
use crate::store::{DatabaseError, Store, StoreError};
use crate::table::Tables;

/// View Channel, Send Messages, Embed Links, Attach Files, Read Message History, Send Messages in
/// Threads and Pin Messages.
const INVITE_PERMISSIONS: u64 = 1 << 10 | 1 << 11 | 1 << 14 | 1 << 15 | 1 << 16 | 1 << 38 | 1 << 51;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// Enough for 10 MB at 50 kB a second.
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(200);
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

fn failed(doing: &'static str) -> impl Fn(RestError) -> BotError {
    move |failure| {
        let problem = match failure {
            RestError::TokenRejected => return BotError::Token,
            RestError::Unsure(problem) => problem,
            RestError::RateLimited(_) => "a rate limit".to_owned(),
            RestError::Blocked(code) | RestError::Gone(code) | RestError::Rejected(code) => {
                format!("Discord refused, with code {code}")
            }
        };
        BotError::Discord { doing, problem }
    }
}

pub struct Bot {
    gateway: Gateway,
    services: Services,
    chores: Option<BackgroundTasks>,
}

impl Bot {
    /// Does all that can fail before the gateway opens, where a failure would only hang.
    pub async fn start(
        config: &Config,
        dice: Arc<Mutex<dyn Dice>>,
        clock: Clock,
    ) -> Result<Self, BotError> {
        let store = Store::open(&config.database_url).await?;
        let tables = Tables::open(store, bundled(), dice, clock).await?;
        let backlog = tables.backlog().await?;
        let listener = match config.health_address {
            Some(at) => {
                Some(TcpListener::bind(at).await.map_err(|error| BotError::Listen(at, error))?)
            }
            None => None,
        };

        let web = web(config, REQUEST_TIMEOUT)?;
        let rest = Arc::new(Rest::new(config, web.clone()));
        let door =
            persist("reach Discord", || rest.door()).await.map_err(failed("reach Discord"))?;
        let doing = "look up the application";
        let id = persist(doing, || rest.application()).await.map_err(failed(doing))?.id;
        let (commands, doing) = (commands::all(), "register the commands");
        let schema = poise::builtins::create_application_commands(&commands);
        persist(doing, || rest.register(id, &schema)).await.map_err(failed(doing))?;
        let invite = format!(
            "https://discord.com/oauth2/authorize?client_id={id}&scope=bot+applications.commands&permissions={INVITE_PERMISSIONS}"
        );
        tracing::info!("invite the bot: {invite}");

        // A closed tracker still takes work, and can be waited on whenever it is empty.
        let work = TaskTracker::new();
        work.close();
        let services = Services {
            courier: Courier::start(Arc::clone(&rest), Arc::clone(&tables), work.clone(), backlog),
            tables,
            rest: Arc::clone(&rest),
            web: web.clone(),
            patient: Arc::new(http(config, id, self::web(config, UPLOAD_TIMEOUT)?)),
            servers: Arc::default(),
            invite: invite.into(),
            work,
            flood_limiter: Arc::new(FloodLimiter::new(config.flood_limit)),
            metrics: Arc::default(),
        };
        let client = ClientBuilder::new_with_http(http(config, id, web), INTENTS).await;
        let client = client
            .map_err(|error| failed("connect")(RestError::Unsure(without_secrets(&error))))?;
        let mut framework = framework(commands, services.clone());
        framework.init(&client).await;
        let framework = Arc::new(framework);
        let gateway = Gateway {
            client,
            rest,
            framework: framework.clone(),
            events: Arc::new(Events { services: services.clone(), framework }),
            pulses: GatewayStatus::new(door.shards.max(1)),
            next_login: tokio::time::Instant::now().into(),
        };
        if let Some(listener) = listener {
            tracing::info!(
                "serving /health and /metrics at {}",
                listener.local_addr().map(|at| at.to_string()).unwrap_or_default()
            );
            let monitor =
                HealthServer { services: services.clone(), pulses: gateway.pulses.clone() };
            tokio::spawn(monitor.serve(listener));
        }
        Ok(Self { gateway, chores: Some(BackgroundTasks(services.clone())), services })
    }

    /// From now on the chores are done only when the caller asks.
    #[cfg(feature = "practice")]
    pub fn hand_over_chores(&mut self) -> Option<BackgroundTasks> {
        self.chores.take()
    }

    pub async fn run(self, stop: impl Future<Output = ()>) -> Result<(), BotError> {
        let Self { gateway, services, chores } = self;
        tracing::info!("connecting");
        let chores = async {
            let Some(chores) = chores else { return std::future::pending().await };
            tokio::join!(
                chores.keep_time(&gateway.pulses),
                chores.keep_boards(),
                chores.keep_editing(),
                chores.keep_house()
            );
        };
        let outcome = tokio::select! {
            () = chores => Ok(()),
            refusal = gateway.run() => Err(failed("stay connected")(refusal)),
            () = services.courier.token_rejected() => Err(BotError::Token),
            () = stop => Ok(()),
        };
        // Whatever is cut short here is in the outbox, for the next start.
        let finish = async {
            services.work.wait().await;
            services.courier.flush().await;
            services.courier.make_edits(true).await.ok();
            services.work.wait().await;
        };
        tokio::time::timeout(GRACE, finish).await.ok();
        services.courier.flush().await;
        if let Err(error) = services.tables.beat().and_then(|()| services.tables.close()).await {
            tracing::warn!(%error, "could not tidy the database");
        }
        tracing::info!("stopped");
        outcome
    }
}

/// Says whose token it is. It opens no gateway, which would take commands from a running bot.
pub async fn check_token(config: &Config) -> Result<String, BotError> {
    let rest = Rest::new(config, web(config, REQUEST_TIMEOUT)?);
    let application = rest.application().await.map_err(failed("reach Discord"))?;
    Ok(format!("it belongs to {}", application.name))
}

fn web(config: &Config, timeout: Duration) -> reqwest::Result<reqwest::Client> {
    let web = reqwest::Client::builder().timeout(timeout);
    if config.api_url.is_some() { web.no_proxy() } else { web }.build()
}

/// serenity's rate limiter ignores the proxy, and keeps an entry for every interaction for ever.
fn http(config: &Config, id: ApplicationId, web: reqwest::Client) -> Http {
    let builder = HttpBuilder::new(&config.token).client(web).ratelimiter_disabled(true);
    let builder = builder.application_id(id).default_allowed_mentions(CreateAllowedMentions::new());
    match &config.api_url {
        Some(url) => builder.proxy(url.as_str()).build(),
        None => builder.build(),
    }
}

fn framework(
    commands: Vec<poise::Command<Services, Never>>,
    services: Services,
) -> poise::Framework<Services, Never> {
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
        Box::pin(async { Ok(services) })
    })
}
