//! `crossroads practice`: the real bot, a stand-in for Discord, and a prompt or a script.

mod markup;
mod prompt;
mod screen;
mod script_line;
mod session;
mod stand_in;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::path::{Path, PathBuf};

use self::session::PracticeSession;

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

pub fn run(script: Option<&Path>) -> Result<(), PracticeError> {
    let Some(path) = script else { return prompt::run(PracticeSession::start()?) };
    let text = std::fs::read_to_string(path)
        .map_err(|source| PracticeError::Script { path: path.into(), source })?;
    let (mut session, mut out) = (PracticeSession::start()?, std::io::stdout().lock());
    session.stand_in.world().folder = path.parent().map(Path::to_owned).unwrap_or_default();
    for (line, number) in text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..) {
        if !line.starts_with("expect ") {
            writeln!(out, "{line}")?;
        }
        let shown = session.play(line);
        write!(
            out,
            "{}",
            shown
                .map_err(|error| PracticeError::AtLine { line: number, source: Box::new(error) })?
        )?;
    }
    Ok(())
}
