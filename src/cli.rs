//! The command line.

use std::error::Error;
use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Parser, Subcommand};
use tokio::sync::Mutex;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::clock::Clock;
use crate::config::Config;
use crate::dice::Random;
use crate::discord::Bot;

/// Runs tabletop conflicts on Discord. With no command it runs the bot, which needs DISCORD_TOKEN.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Try the bot without Discord or a token, at a prompt or from a script
    #[cfg(feature = "practice")]
    Practice {
        /// A script to play, in place of the prompt
        file: Option<std::path::PathBuf>,
    },
}

/// Runs the program with the process's arguments and environment.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        None => run(),
        #[cfg(feature = "practice")]
        Some(Command::Practice { file }) => {
            start_logging(LevelFilter::ERROR);
            crate::practice::run(file.as_deref()).map_err(Into::into)
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("crossroads: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let config = Config::load()?;
    start_logging(config.log_level);
    tokio::runtime::Runtime::new()?.block_on(async {
        let stop = stop_signal()?;
        let bot = Bot::start(&config, Arc::new(Mutex::new(Random)), Clock::default()).await?;
        Ok(bot.run(stop).await?)
    })
}

/// Libraries log whole requests, tokens and all, below `warn`. So only our own level can be raised.
fn start_logging(level: LevelFilter) {
    let filter =
        Targets::new().with_default(level.min(LevelFilter::WARN)).with_target("crossroads", level);
    let format = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry()
        .with(format.with_ansi(std::io::stderr().is_terminal()))
        .with(filter)
        .init();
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
