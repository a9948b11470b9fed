//! A game that a GM has written as one TOML file: `read` checks it into a [`Book`], and [`FileGame`]
//! plays that through the same two traits as any other game.

mod actions;
mod book;
mod chances;
mod changes;
mod checks;
mod combat;
mod formula;
mod manual;
mod read;
mod rolls;
mod scope;
mod sheets;
mod source;
#[cfg(test)]
mod tests;

use sha2::{Digest, Sha256};

use self::book::{Book, Order};
pub use self::manual::odds_of_each_roll;
pub use self::source::Faults;
use crate::ids::GameVersion;
use crate::rules::game::prelude::*;

pub const MOST_BYTES: u32 = 64 * 1024;
/// With the size of a file, this keeps all of a server's games within 30 MB of memory.
const MOST_FORMULAS: usize = 2000;

const BUNDLED: [&str; 5] = [
    include_str!("../../games/freeform.toml"),
    include_str!("../../games/5e-srd.toml"),
    include_str!("../../games/blades-in-the-dark.toml"),
    include_str!("../../games/fate.toml"),
    include_str!("../../games/dungeon-world.toml"),
];

/// All the games that come with the bot.
pub fn bundled() -> Games {
    let files = BUNDLED.into_iter().filter_map(|text| FileGame::read(text.as_bytes()).ok());
    files.fold(crate::rules::games::bundled(), Games::with)
}

pub struct FileGame {
    book: Book,
    spec: Spec,
    mode: ModeSpec,
}

impl FileGame {
    pub fn read(bytes: &[u8]) -> Result<Self, Faults> {
        let text = source::decode(bytes)?;
        let book = read::book(&text)?;
        let digest = Sha256::digest(&text)
            .iter()
            .take(6)
            .fold(0, |so_far, &byte| so_far << 8 | u64::from(byte));
        let file = Some(GameFile { version: GameVersion(digest), text: text.into() });
        Ok(Self { spec: Spec { file, ..spec_of(&book) }, mode: mode_of(&book), book })
    }

    /// For a file that is new. One that is already stored is read whatever its size.
    pub fn check(bytes: &[u8]) -> Result<Self, Faults> {
        let game = Self::read(bytes)?;
        let found = game.book.formulas;
        if found > MOST_FORMULAS {
            let why = format!(
                "A game file can have at most {MOST_FORMULAS} expressions, counting each side of a comparison, and this has {found}."
            );
            return Err(Faults(vec![(0, why)]));
        }
        Ok(game)
    }

    /// About how many bytes it takes.
    pub fn memory(&self) -> usize {
        const EMPTY: usize = 30_000;
        const FOR_EACH_BYTE: usize = 14;
        const FOR_EACH_FORMULA: usize = 250;
        let length = self.spec.file.as_ref().map_or(0, |file| file.text.len());
        EMPTY + FOR_EACH_BYTE * length + FOR_EACH_FORMULA * self.book.formulas
    }
}

fn spec_of(book: &Book) -> Spec {
    let tracks = Vec::from_iter(book.tracks.iter().map(|it| it.name.clone()));
    let starts = tracks.iter().map(|it| StatSpec::count(it.clone(), None, book::TRACK));
    let size = Some(StatSpec::size()).filter(|it| book.find(it.name.as_str()).is_none());
    let mut outcomes: Vec<Outcome> = Vec::new();
    for it in book.rolls.iter().flat_map(|it| &it.outcomes) {
        if outcomes.iter().all(|known| known.name != it.name) {
            outcomes.push(Outcome::new(it.name.clone(), !it.is_a_success));
        }
    }
    let lasting = book.tracks.iter().filter(|it| it.is_lasting);
    Spec {
        manual: manual::manual(book).into(),
        lexicon: Lexicon {
            statuses: book
                .effects
                .iter()
                .map(|it| Status::harm(it.name.clone(), Lasts::AsGiven))
                .collect(),
            damage: vec![Term::fixed("plain")],
            healed: tracks.clone(),
            spent: tracks.clone(),
            ..Lexicon::default()
        },
        stats: book.stats.iter().cloned().chain(starts).chain(size).collect(),
        takes_any_skill: book.is_open,
        reserved: [sheets::UNARMED]
            .into_iter()
            .chain(book.stats.iter().map(|it| it.name.clone()))
            .collect(),
        harms: lasting
            .flat_map(|it| [it.name.clone(), sheets::gained(&it.name)])
            .chain([Shared::Dead.term()])
            .collect(),
        outcomes,
        names_its_outcomes: true,
        difficulty: Chosen::Always(Between(book.usual_difficulty() as i32)),
        is_absolute: book.rolls.first().is_some_and(|it| !book.measures(it)),
        gm_rolls: Chosen::Always(if book.turns.is_hidden {
            Visibility::Hidden
        } else {
            Visibility::Open
        }),
        ..Spec::new(book.name.as_str())
    }
}

fn mode_of(book: &Book) -> ModeSpec {
    let (turns, tracks) = (&book.turns, book.tracks.iter().map(|it| it.name.clone()).collect());
    let pace = if turns.order == Order::Teams { Pace::Teams } else { Pace::Individual };
    let open = book.is_open.then_some(actions::ANYTHING);
    let first = book.actions.iter().map(|it| it.name.clone()).take(4);
    ModeSpec {
        timing: Chosen::Always(turns.timing),
        buttons: first
            .chain(open)
            .chain(turns.pace.as_ref().map(|_| actions::MOVE))
            .chain([Verb::PASS.term()])
            .collect(),
        initiative: Some(rolls::INITIATIVE),
        has_single_effects: true,
        counts_points: turns.counts_points,
        is_in_any_order: turns.order == Order::Free,
        has_free_actions: turns.move_cost == 0 || book.actions.iter().any(|it| it.cost == 0),
        ..ModeSpec::new(ModeId::Combat, pace, turns.actions, tracks)
    }
}

/// Markdown of our own, as the rules say things.
fn said(markdown: impl std::fmt::Display) -> Remark {
    Phrase::Joined { first: Value::Finished(markdown.to_string()), second: Value::default() }.into()
}
