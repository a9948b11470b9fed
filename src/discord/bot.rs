//! Starting the bot, running it, and stopping it cleanly.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serenity::all::{
    ApplicationId, ClientBuilder, CreateAllowedMentions, Framework, Http, HttpBuilder,
};
use tokio::net::TcpListener;
use tokio_util::task::TaskTracker;

use super::background::BackgroundTasks;
use super::commands::SlashCommand;
use super::courier::{Courier, Urgency};
use super::events::EventHandler;
use super::flood_limit::FloodLimiter;
use super::gateway::{Gateway, GatewayStatus, INTENTS};
use super::health::HealthServer;
use super::rest::{Rest, RestError, retry_until_settled};
use super::{Services, commands, components};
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
/// How long a clean stop waits for work in progress. Docker kills a container after 10 s.
const GRACE_PERIOD: Duration = Duration::from_secs(3);

pub struct Bot {
    gateway: Gateway,
    services: Services,
    /// `None` once practice has taken them over.
    background_tasks: Option<BackgroundTasks>,
}

impl Bot {
    /// Does all that can fail before the gateway opens, since a failure there would only hang.
    pub async fn start(
        config: &Config,
        dice: Arc<Mutex<dyn Dice>>,
        clock: Clock,
    ) -> Result<Self, BotError> {
        let store = Store::open(&config.database_url).await?;
        let tables = Tables::open(store, bundled(), dice, clock).await?;
        let backlog = tables.backlog().await?;
        let health_listener = listen(config.health_address).await?;

        let web_client = web_client(config, REQUEST_TIMEOUT)?;
        let rest = Arc::new(Rest::new(config, web_client.clone()));
        let gateway_info = keep_trying("reach Discord", || rest.gateway_info()).await?;
        let application = keep_trying("look up the application", || rest.application()).await?;
        let commands = commands::all();
        register_commands(&rest, application.id, &commands).await?;
        let invite_link = invite_link(application.id);
        tracing::info!("invite the bot: {invite_link}");

        // A closed tracker still takes work, and can be waited on whenever it is empty.
        let work = TaskTracker::new();
        work.close();
        let courier = Courier::start(Arc::clone(&rest), Arc::clone(&tables), work.clone(), backlog);
        let slow_web_client = self::web_client(config, UPLOAD_TIMEOUT)?;
        let services = Services {
            tables,
            courier,
            rest,
            download_client: web_client.clone(),
            upload_client: Arc::new(serenity_client(config, application.id, slow_web_client)),
            servers: Arc::default(),
            invite_link: invite_link.into(),
            work,
            flood_limiter: Arc::new(FloodLimiter::new(config.flood_limit)),
            metrics: Arc::default(),
            patience: config.patience,
        };

        let http = serenity_client(config, application.id, web_client);
        let gateway = set_up_gateway(http, gateway_info.shard_count(), commands, &services).await?;
        if let Some(listener) = health_listener {
            let server =
                HealthServer { services: services.clone(), gateway: gateway.status.clone() };
            server.start(listener);
        }
        let background_tasks = Some(BackgroundTasks::new(services.clone()));
        Ok(Self { gateway, services, background_tasks })
    }

    /// From now on the background tasks run only when the caller asks.
    #[cfg(feature = "practice")]
    pub fn take_background_tasks(&mut self) -> Option<BackgroundTasks> {
        self.background_tasks.take()
    }

    /// Runs until `stop` is ready, or Discord refuses the bot for good.
    pub async fn run(self, stop: impl Future<Output = ()>) -> Result<(), BotError> {
        let Self { gateway, services, background_tasks } = self;
        tracing::info!("connecting");
        let background = async {
            match background_tasks {
                Some(tasks) => tasks.run(&gateway.status).await,
                None => std::future::pending().await,
            }
        };
        let outcome = tokio::select! {
            () = background => Ok(()),
            refusal = gateway.run() => Err(BotError::could_not("stay connected", refusal)),
            () = services.courier.wait_for_token_rejection() => Err(BotError::Token),
            () = stop => Ok(()),
        };

        shut_down(&services).await;
        tracing::info!("stopped");
        outcome
    }
}

/// Says whose token is configured. It opens no gateway, which would take commands from a running
/// bot.
pub async fn check_token(config: &Config) -> Result<String, BotError> {
    let rest = Rest::new(config, web_client(config, REQUEST_TIMEOUT)?);
    match rest.application().await {
        Ok(application) => Ok(format!("it belongs to {}", application.name)),
        Err(error) => Err(BotError::could_not("reach Discord", error)),
    }
}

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
    #[error("could not {task}: {problem}. Check the network, and DISCORD_API_URL if it is set.")]
    Discord { task: &'static str, problem: String },
    #[error("cannot set up HTTP: {0}")]
    Http(#[from] reqwest::Error),
}

impl BotError {
    fn could_not(task: &'static str, error: RestError) -> Self {
        let problem = match error {
            RestError::TokenRejected => return Self::Token,
            RestError::Unsure(problem) => problem,
            RestError::RateLimited(_) => "a rate limit".to_owned(),
            RestError::Blocked(code) | RestError::Gone(code) | RestError::Rejected(code) => {
                format!("Discord refused, with code {code}")
            }
        };
        Self::Discord { task, problem }
    }
}

/// Makes a request without which the bot cannot start.
async fn keep_trying<T, F>(task: &'static str, request: impl Fn() -> F) -> Result<T, BotError>
where
    F: Future<Output = Result<T, RestError>>,
{
    retry_until_settled(task, request).await.map_err(|error| BotError::could_not(task, error))
}

async fn listen(address: Option<SocketAddr>) -> Result<Option<TcpListener>, BotError> {
    let Some(address) = address else { return Ok(None) };
    match TcpListener::bind(address).await {
        Ok(listener) => Ok(Some(listener)),
        Err(error) => Err(BotError::Listen(address, error)),
    }
}

async fn register_commands(
    rest: &Rest,
    application: ApplicationId,
    commands: &[SlashCommand],
) -> Result<(), BotError> {
    let schema = poise::builtins::create_application_commands(commands);
    keep_trying("register the commands", || rest.register_commands(application, &schema)).await
}

fn invite_link(application: ApplicationId) -> String {
    format!(
        "https://discord.com/oauth2/authorize?client_id={application}&scope=bot+applications.commands&permissions={INVITE_PERMISSIONS}"
    )
}

fn web_client(config: &Config, timeout: Duration) -> reqwest::Result<reqwest::Client> {
    let mut builder = reqwest::Client::builder().timeout(timeout);
    if config.api_url.is_some() {
        builder = builder.no_proxy();
    }
    builder.build()
}

/// serenity's rate limiter is off, because it ignores `DISCORD_API_URL`, and keeps an entry for
/// every interaction for ever.
fn serenity_client(
    config: &Config,
    application: ApplicationId,
    web_client: reqwest::Client,
) -> Http {
    let mut builder = HttpBuilder::new(&config.token)
        .client(web_client)
        .ratelimiter_disabled(true)
        .application_id(application)
        .default_allowed_mentions(CreateAllowedMentions::new());
    if let Some(url) = &config.api_url {
        builder = builder.proxy(url.as_str());
    }
    builder.build()
}

/// Joins the handlers to a gateway, which does not connect until it is run.
async fn set_up_gateway(
    http: Http,
    shard_count: u32,
    commands: Vec<SlashCommand>,
    services: &Services,
) -> Result<Gateway, BotError> {
    let client = ClientBuilder::new_with_http(http, INTENTS)
        .await
        .map_err(|error| BotError::could_not("connect", RestError::unsure_of_serenity(&error)))?;

    let mut framework = poise_framework(commands, services.clone());
    framework.init(&client).await;
    let framework = Arc::new(framework);

    Ok(Gateway {
        client,
        rest: Arc::clone(&services.rest),
        framework: framework.clone(),
        event_handler: Arc::new(EventHandler { services: services.clone(), framework }),
        status: GatewayStatus::new(shard_count),
        next_login: tokio::time::Instant::now().into(),
    })
}

fn poise_framework(
    commands: Vec<SlashCommand>,
    services: Services,
) -> poise::Framework<Services, Infallible> {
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

/// Whatever is cut short here is still in the outbox, for the next start.
async fn shut_down(services: &Services) {
    let Services { tables, courier, work, .. } = services;
    let finish_work = async {
        work.wait().await;
        courier.clear_sent_posts().await;
        courier.start_edits(Urgency::Early).await.ok();
        work.wait().await;
    };
    tokio::time::timeout(GRACE_PERIOD, finish_work).await.ok();
    courier.clear_sent_posts().await;

    let close_database = async {
        tables.save_play_time().await?;
        tables.close().await
    };
    if let Err(error) = close_database.await {
        tracing::warn!(%error, "could not tidy the database");
    }
}
