//! A game that a GM has written as one TOML file.
//!
//! `read` turns the text into a [`Ruleset`], `check` finds the faults that show only in the whole
//! of that, and `play` runs it through the same two traits as any other game. None of the three
//! imports another. Nothing in a file can loop, and `check` bounds how many names one expression
//! looks up, so no file can make a command slow.
//!
//! `words` puts its rules into a player's words, for refusals and for the `manual` that `/help` serves.
//!
//! A game's version is the hash of its text. A conflict stores the version that it began with.

mod check;
mod fault;
mod manual;
mod play;
mod read;
pub mod ruleset;
#[cfg(test)]
mod tests;
mod words;

use std::sync::LazyLock;

use sha2::{Digest, Sha256};

pub use self::fault::{Fault, Faults, FileProblem, NameKind};
pub use self::manual::ManualPart;
pub use self::play::{FileGame, Said, SampleOdds};
pub use self::words::RuleWords;
use crate::ids::GameVersion;
use crate::rules::game::Games;
use crate::rules::model::spec::GameFile;

pub const MOST_BYTES: u32 = 1024 * 1024;

const BUNDLED: [&str; 5] = [
    include_str!("../../games/freeform.toml"),
    include_str!("../../games/5e-srd.toml"),
    include_str!("../../games/blades-in-the-dark.toml"),
    include_str!("../../games/fate.toml"),
    include_str!("../../games/dungeon-world.toml"),
];

/// All the games that come with the bot.
pub fn bundled() -> Games {
    static READ_ONCE: LazyLock<Games> = LazyLock::new(|| {
        let files = BUNDLED.into_iter().filter_map(|text| FileGame::read(text.as_bytes()).ok());
        files.fold(crate::rules::games::bundled(), Games::with)
    });
    READ_ONCE.clone()
}

impl FileGame {
    /// For a file that is already stored, which is read however many expressions it has.
    pub fn read(bytes: &[u8]) -> Result<Self, Faults> {
        let text = decode(bytes)?;
        let (ruleset, mut findings) = read::ruleset(&text)?;
        findings.faults.extend(check::lookups(&ruleset, &findings.lookups));
        findings.faults.extend(check::tracks_can_rise(&ruleset));
        if !findings.faults.is_empty() {
            return Err(Faults::in_order(findings.faults));
        }
        let sheet_names = ruleset.sheet_names().into();
        let file = GameFile { version: version_of(&text), text: text.into(), sheet_names };
        Ok(Self::new(ruleset, file))
    }

    /// For a file that is new.
    pub fn check(bytes: &[u8]) -> Result<Self, Faults> {
        let game = Self::read(bytes)?;
        check::size(game.ruleset())?;
        let unsound = game.unsound_entries().into_iter().map(|(entry, why)| {
            Fault::at(
                entry.line,
                FileProblem::EntryFails {
                    entry: fault::quoted(entry.name.as_str()),
                    why: why.into(),
                },
            )
        });
        let mut faults: Vec<Fault> = unsound.collect();
        faults.extend(check::ready_made_sheets(&game));
        if !faults.is_empty() {
            return Err(Faults::in_order(faults));
        }
        Ok(game)
    }
}

fn decode(bytes: &[u8]) -> Result<String, Faults> {
    if bytes.len() > MOST_BYTES as usize {
        return Err(FileProblem::TooLarge(MOST_BYTES / 1024).into());
    }
    if bytes.starts_with(br"{\rtf") {
        return Err(FileProblem::RichText.into());
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        return Err(FileProblem::NotText.into());
    }
    Ok(text.replace("\r\n", "\n"))
}

/// Six bytes of its hash, which any program that reads JSON can hold as a number.
fn version_of(text: &str) -> GameVersion {
    let mut version = 0;
    for byte in Sha256::digest(text).into_iter().take(6) {
        version = version << 8 | u64::from(byte);
    }
    GameVersion(version)
}
