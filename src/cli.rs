//! The command line: running the bot, and the host's tools for looking after it.

use std::error::Error;
use std::fmt::Display;
use std::io::{IsTerminal, Write, stderr, stdout};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use clap::{Parser, Subcommand};
use tokio::runtime::Runtime;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::Layer;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::clock::Clock;
use crate::config::{Config, LogLineFormat, RawConfig};
use crate::dice::Random;
use crate::discord::{self, Bot};
use crate::game_file::FileGame;
use crate::report::messages::reply::ReplyText;
use crate::report::odds_of_each_roll;
use crate::rules::game::Game;
use crate::store::Database;
use crate::table::STORED_TYPES;

const HEALTH_TIMEOUT: Duration = Duration::from_secs(5);

type CliResult = Result<(), Box<dyn Error>>;

/// Runs tabletop conflicts on Discord. With no command it runs the bot, which needs DISCORD_TOKEN.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Test the configuration, the database and the token, and change nothing
    Check,
    /// Ask the running bot whether it is well, at HEALTH_ADDRESS
    Health,
    /// Copy the database to a new file, whether or not the bot is running
    Backup {
        /// Where to put the copy
        file: PathBuf,
    },
    /// Work with a game file, without Discord
    #[command(subcommand)]
    Game(GameCommand),
    /// Try the bot without Discord or a token, at a prompt or from a script
    #[cfg(feature = "practice")]
    Practice {
        /// A script to play, in place of the prompt
        file: Option<PathBuf>,
    },
}

#[derive(Subcommand)]
enum GameCommand {
    /// Show each roll's odds, or else every error with its line
    Check {
        /// The game, as TOML
        file: PathBuf,
    },
}

/// Runs the program with the process's arguments and environment.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let is_the_bot = command.is_none();
    let outcome = match command {
        None => run_bot(),
        Some(CliCommand::Check) => check_setup(),
        Some(CliCommand::Health) => check_health(),
        Some(CliCommand::Backup { file }) => back_up(&file),
        Some(CliCommand::Game(GameCommand::Check { file })) => check_game(&file),
        #[cfg(feature = "practice")]
        Some(CliCommand::Practice { file }) => practise(file.as_deref()),
    };

    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // Once there is a log, whatever reads it expects the last line in the same form.
    if is_the_bot && tracing::enabled!(tracing::Level::ERROR) {
        tracing::error!("{error}");
    } else {
        writeln!(stderr(), "crossroads: {error}").ok();
    }
    ExitCode::FAILURE
}

fn run_bot() -> CliResult {
    let config = RawConfig::load()?.parse()?;
    start_logging(config.log_level, config.log_format);
    // The writer, the readers and long work have threads of their own, so more threads for the
    // runtime would only wake each other.
    single_threaded_runtime()?.block_on(run_until_stopped(&config))
}

async fn run_until_stopped(config: &Config) -> CliResult {
    let mut stop = std::pin::pin!(stop_signal()?);
    let starting = Bot::start(config, Arc::new(Mutex::new(Random)), Clock::default());
    let bot = tokio::select! {
        started = starting => started?,
        () = &mut stop => return Ok(()),
    };
    bot.run(stop).await?;
    Ok(())
}

fn check_setup() -> CliResult {
    let raw_config = RawConfig::load()?;
    let runtime = Runtime::new()?;

    let config = raw_config.parse();
    let database =
        Database::at(raw_config.database_url()).and_then(|database| database.check(&STORED_TYPES));
    let token = match &config {
        Ok(config) => {
            runtime.block_on(discord::check_token(config)).map_err(|error| error.to_string())
        }
        Err(_) => Err("not tried, until the configuration is right".to_owned()),
    };
    let has_passed = config.is_ok() && database.is_ok() && token.is_ok();

    print_finding("configuration", config.map(|_| "every key can be read"))?;
    print_finding("database", database)?;
    print_finding("token", token)?;
    if has_passed { Ok(()) } else { Err("the check failed".into()) }
}

fn print_finding(part: &str, finding: Result<impl Display, impl Display>) -> std::io::Result<()> {
    match finding {
        Ok(detail) => writeln!(stdout(), "ok     {part}: {detail}"),
        Err(problem) => writeln!(stdout(), "FAILED {part}: {problem}"),
    }
}

/// A container's health check, since the image has no other program that could ask.
fn check_health() -> CliResult {
    let Some(mut address) = RawConfig::load()?.health_address()? else {
        return Err("HEALTH_ADDRESS is not set, so there is nowhere to ask".into());
    };
    // A bot that listens on every address is asked at the machine's own.
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    single_threaded_runtime()?.block_on(print_health(address))
}

async fn print_health(address: SocketAddr) -> CliResult {
    let client = reqwest::Client::builder().no_proxy().timeout(HEALTH_TIMEOUT).build()?;
    let Ok(response) = client.get(format!("http://{address}/health")).send().await else {
        return Err(format!("the bot does not answer at {address}").into());
    };
    let is_well = response.status().is_success();
    let report = response.text().await?;
    writeln!(stdout(), "{report}")?;
    if is_well { Ok(()) } else { Err("the bot is not well".into()) }
}

fn back_up(file: &Path) -> CliResult {
    let database = Database::at(RawConfig::load()?.database_url())?;
    database.back_up(file)?;
    writeln!(stdout(), "backed up to {}", file.display())?;
    Ok(())
}

fn check_game(file: &Path) -> CliResult {
    let path = file.display();
    let bytes = std::fs::read(file).map_err(|error| format!("{path}: {error}"))?;
    let game = FileGame::check(&bytes)
        .map_err(|faults| without_escapes(&format!("{path} has errors.\n{faults}")))?;

    let odds = odds_of_each_roll(&game, usize::MAX).join("\n");
    let heading = ReplyText::GameOddsHeading.plain();
    let report = format!("{} can be played.\n{heading}:\n{odds}", Game::spec(&game).id);
    writeln!(stdout(), "{}", without_escapes(&report))?;
    Ok(())
}

/// Takes out the backslashes that escape Markdown, which a terminal does not want. A doubled one
/// stands for a real one.
fn without_escapes(markdown: &str) -> String {
    let pieces: Vec<_> = markdown.split(r"\\").map(|piece| piece.replace('\\', "")).collect();
    pieces.join(r"\")
}

#[cfg(feature = "practice")]
fn practise(script: Option<&Path>) -> CliResult {
    start_logging(LevelFilter::ERROR, LogLineFormat::Text);
    crate::practice::run(script)?;
    Ok(())
}

fn single_threaded_runtime() -> std::io::Result<Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

/// Libraries log whole requests, tokens and all, below `warn`. So only our own level can be raised.
fn start_logging(level: LevelFilter, format: LogLineFormat) {
    let filter =
        Targets::new().with_default(level.min(LevelFilter::WARN)).with_target("crossroads", level);
    // On a full disk, reporting that a line could not be written would panic.
    let lines = tracing_subscriber::fmt::layer().with_writer(stderr).log_internal_errors(false);
    let lines = match format {
        LogLineFormat::Text => lines.with_ansi(stderr().is_terminal()).boxed(),
        LogLineFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry().with(lines).with(filter).init();
}

/// Listens from now on, so that a signal during start-up is a clean stop too.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
