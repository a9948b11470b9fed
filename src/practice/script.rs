//! Playing a script, and printing its transcript.

use std::io::Write;
use std::path::Path;

use super::PracticeError;
use super::session::PracticeSession;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Stops at the first line that fails.
pub fn run(path: &Path) -> Result<(), PracticeError> {
    let script = std::fs::read_to_string(path)
        .map_err(|source| PracticeError::Script { path: path.into(), source })?;
    let mut session = PracticeSession::start()?;
    session.stand_in.world().folder = path.parent().map(Path::to_owned).unwrap_or_default();

    let mut transcript = std::io::stdout().lock();
    let lines = script.trim_start_matches(BYTE_ORDER_MARK).lines().map(str::trim);
    for (number, line) in (1..).zip(lines) {
        if !line.starts_with("expect ") {
            writeln!(transcript, "{line}")?;
        }
        let shown = session.play(line).map_err(|error| error.at_line(number))?;
        write!(transcript, "{}", shown.text)?;
    }
    Ok(())
}
