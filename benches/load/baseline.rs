//! The least that a durable bot can do: a poise handler that makes one insert and replies.

use serenity::all::{ClientBuilder, Command, GatewayIntents, HttpBuilder};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, SqliteConnection};
use tokio::sync::Mutex;

type Error = Box<dyn std::error::Error + Send + Sync>;
type Database = Mutex<SqliteConnection>;

/// Stores what it is given
#[poise::command(slash_command)]
async fn roll(
    context: poise::Context<'_, Database, Error>,
    #[description = "Anything"] dice: String,
) -> Result<(), Error> {
    let insert = sqlx::query("INSERT INTO rolls (dice) VALUES (?)").bind(&dice);
    insert.execute(&mut *context.data().lock().await).await?;
    context.say(dice).await?;
    Ok(())
}

async fn open_database() -> Result<SqliteConnection, Error> {
    let mut database = SqliteConnectOptions::new()
        .filename("crossroads.db")
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        .disable_statement_logging()
        .connect()
        .await?;
    sqlx::query("CREATE TABLE IF NOT EXISTS rolls (dice TEXT)").execute(&mut database).await?;
    Ok(database)
}

pub async fn run() -> Result<(), Error> {
    let database = open_database().await?;

    let http = HttpBuilder::new(std::env::var("DISCORD_TOKEN")?)
        .client(reqwest::Client::builder().no_proxy().build()?)
        .proxy(std::env::var("DISCORD_API_URL")?)
        .ratelimiter_disabled(true)
        .build();
    let gateway = http.get_bot_gateway().await?;
    http.set_application_id(http.get_current_application_info().await?.id);
    let commands = vec![roll()];
    Command::set_global_commands(&http, poise::builtins::create_application_commands(&commands))
        .await?;

    let options = poise::FrameworkOptions {
        commands,
        initialize_owners: false,
        manual_cooldowns: true,
        ..Default::default()
    };
    let framework =
        poise::Framework::new(options, |_, _, _| Box::pin(async { Ok(Mutex::new(database)) }));
    let mut client =
        ClientBuilder::new_with_http(http, GatewayIntents::empty()).framework(framework).await?;
    // If its own lookup fails, serenity silently picks the real gateway.
    *client.ws_url.lock().await = gateway.url;
    Ok(client.start().await?)
}
