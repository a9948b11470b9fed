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
    let mut lines = (1..).zip(script.trim_start_matches(BYTE_ORDER_MARK).lines().map(str::trim));
    while let Some((number, line)) = lines.next() {
        if line == "setup" {
            play_setup(&mut session, number, &mut lines)?;
            writeln!(transcript, "(set-up)")?;
            continue;
        }
        if !line.starts_with("expect ") {
            writeln!(transcript, "{line}")?;
        }
        let shown = session.play(line).map_err(|error| error.at_line(number))?;
        write!(transcript, "{}", shown.text)?;
    }
    Ok(())
}

/// Plays the numbered lines up to `end`. Nobody reads what they show, so a refusal is an error.
fn play_setup<'a>(
    session: &mut PracticeSession,
    opening_number: usize,
    lines: impl Iterator<Item = (usize, &'a str)>,
) -> Result<(), PracticeError> {
    for (number, line) in lines {
        if line == "end" {
            return Ok(());
        }
        let shown = session.play(line).map_err(|error| error.at_line(number))?;
        if shown.has_a_refusal {
            let refusal = shown.text.trim_end().to_owned();
            return Err(PracticeError::SetupRefused(refusal).at_line(number));
        }
    }
    Err(PracticeError::usage("this setup has no end").at_line(opening_number))
}
