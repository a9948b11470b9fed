//! The command line.

use crate::config::{LogFormat, Sources};
use crate::discord;
use crate::store::Database;
use crate::table::STORED_TYPES;
use std::error::Error;
use std::io::IsTerminal;
use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tracing_subscriber::Layer;

use clap::{Parser, Subcommand};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::clock::Clock;
use crate::dice::Random;
use crate::discord::Bot;
use crate::game_file::{FileGame, odds_of_each_roll};
use crate::rules::game::Game;

/// Runs tabletop conflicts on Discord. With no command it runs the bot, which needs DISCORD_TOKEN.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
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

fn check_game(file: &Path) -> Result<(), Box<dyn Error>> {
    // Its words are Markdown, which a terminal does not want.
    let plain = |text: String| text.replace("\\\\", "\0").replace('\\', "").replace('\0', "\\");
    let bytes = std::fs::read(file).map_err(|why| format!("{}: {why}", file.display()))?;
    let game = FileGame::check(&bytes)
        .map_err(|faults| plain(format!("{} has errors.\n{faults}", file.display())))?;
    let odds = odds_of_each_roll(&game, usize::MAX).join("\n");
    Ok(writeln!(
        std::io::stdout(),
        "{}",
        plain(format!("{} can be played.\n{odds}", Game::spec(&game).id))
    )?)
}

/// Runs the program with the process's arguments and environment.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let is_the_bot = command.is_none();
    let outcome = match command {
        None => run(),
        Some(Command::Check) => check(),
        Some(Command::Health) => health(),
        Some(Command::Backup { file }) => back_up(&file),
        Some(Command::Game(GameCommand::Check { file })) => check_game(&file),
        #[cfg(feature = "practice")]
        Some(Command::Practice { file }) => {
            start_logging(LevelFilter::ERROR, LogFormat::Text);
            crate::practice::run(file.as_deref()).map_err(Into::into)
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // Once there is a log, whatever reads it expects the last line in the same form.
            if tracing::enabled!(tracing::Level::ERROR) && is_the_bot {
                tracing::error!("{error}");
            } else {
                writeln!(std::io::stderr(), "crossroads: {error}").ok();
            }
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let config = Sources::load()?.config()?;
    start_logging(config.log_level, config.log_format);
    // The writer, the readers and long work have threads of their own, so more would only wake each other.
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let mut stop = std::pin::pin!(stop_signal()?);
        let starting = Bot::start(&config, Arc::new(Mutex::new(Random)), Clock::default());
        tokio::select! {
            bot = starting => Ok(bot?.run(stop).await?),
            () = &mut stop => Ok(()),
        }
    })
}

fn check() -> Result<(), Box<dyn Error>> {
    let (sources, runtime) = (Sources::load()?, tokio::runtime::Runtime::new()?);
    let config = sources.config();
    let database = Database::at(sources.database_url()).and_then(|it| it.check(&STORED_TYPES));
    let token = match &config {
        Ok(config) => runtime.block_on(discord::check_token(config)).map_err(|why| why.to_string()),
        Err(_) => Err("not tried, until the configuration is right".to_owned()),
    };
    let findings = [
        (
            "configuration",
            config.map(|_| "every key can be read".to_owned()).map_err(|why| why.to_string()),
        ),
        ("database", database.map_err(|why| why.to_string())),
        ("token", token),
    ];
    for (part, finding) in &findings {
        let (Ok(said) | Err(said)) = finding;
        let verdict = if finding.is_ok() { "ok    " } else { "FAILED" };
        writeln!(std::io::stdout(), "{verdict} {part}: {said}")?;
    }
    if findings.iter().all(|(_, finding)| finding.is_ok()) {
        Ok(())
    } else {
        Err("the check failed".into())
    }
}

/// A container's health check, since the image has no other program that could ask.
fn health() -> Result<(), Box<dyn Error>> {
    let address = Sources::load()?.health_address()?;
    let mut address = address.ok_or("HEALTH_ADDRESS is not set, so there is nowhere to ask")?;
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    let web = reqwest::Client::builder().no_proxy().timeout(Duration::from_secs(5)).build()?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let response = web.get(format!("http://{address}/health")).send().await;
        let response = response.map_err(|_| format!("the bot does not answer at {address}"))?;
        let status = response.status();
        writeln!(std::io::stdout(), "{}", response.text().await?)?;
        if status.is_success() { Ok(()) } else { Err("the bot is not well".into()) }
    })
}

fn back_up(file: &Path) -> Result<(), Box<dyn Error>> {
    Database::at(Sources::load()?.database_url())?.back_up(file)?;
    Ok(writeln!(std::io::stdout(), "backed up to {}", file.display())?)
}

/// Libraries log whole requests, tokens and all, below `warn`. So only our own level can be raised.
fn start_logging(level: LevelFilter, format: LogFormat) {
    let filter =
        Targets::new().with_default(level.min(LevelFilter::WARN)).with_target("crossroads", level);
    // On a full disk, reporting that a line could not be written would panic.
    let lines =
        tracing_subscriber::fmt::layer().with_writer(std::io::stderr).log_internal_errors(false);
    let lines = match format {
        LogFormat::Text => lines.with_ansi(std::io::stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry().with(lines).with(filter).init();
}

/// Listens from now on, so that a signal during start-up is a clean stop too.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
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
