//! `crossroads practice`: the real bot, a stand-in for Discord, and a prompt or a script.
//!
//! The prompt and a script both hand their lines to a [`PracticeSession`]. It acts each one out on
//! the stand-in, waits for the bot, and returns what the channel then shows.

mod markup;
mod prompt;
mod screen;
mod script;
mod script_line;
mod session;
mod stand_in;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use self::session::PracticeSession;

/// Plays the script at this path, or else gives a prompt.
pub fn run(script: Option<&Path>) -> Result<(), PracticeError> {
    match script {
        Some(path) => script::run(path),
        None => prompt::run(PracticeSession::start()?),
    }
}

#[derive(Debug, thiserror::Error)]
pub enum PracticeError {
    #[error("cannot read {}: {source}", path.display())]
    Script { path: PathBuf, source: std::io::Error },
    #[error("line {line}: {source}")]
    AtLine { line: usize, source: Box<Self> },
    #[error("{0}")]
    Usage(String),
    #[error("nothing just said holds “{0}”")]
    Unsaid(String),
    #[error("the bot refused a line of set-up:\n{0}")]
    SetupRefused(String),
    #[error("Discord would have refused the bot: {}", .0.join("; "))]
    Violations(Vec<String>),
    #[error("the bot did not start: {0}")]
    Bot(String),
    #[error(transparent)]
    Client(#[from] stand_in::ClientError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Prompt(#[from] rustyline::error::ReadlineError),
}

impl PracticeError {
    fn usage(advice: impl Into<String>) -> Self {
        Self::Usage(advice.into())
    }

    fn bot(cause: impl ToString) -> Self {
        Self::Bot(cause.to_string())
    }

    fn at_line(self, line: usize) -> Self {
        Self::AtLine { line, source: Box::new(self) }
    }
}
