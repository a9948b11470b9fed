//! Playing a [`Ruleset`] through the engine's two traits.
//!
//! An action goes through these in turn: `legal` offers it, `plan` checks it, `request` asks for
//! its roll, `throw` makes that, `grade` finds its outcome, and `consequences` works out what
//! follows. All of them look names up in a `Scope`.

mod chances;
mod consequences;
mod game;
mod grade;
mod legal;
mod mode;
mod order;
mod plan;
mod request;
mod said;
mod sample_odds;
mod scope;
mod sheets;
mod spec;
mod subject;
mod throw;
mod tracks;
mod weapons;

pub use self::said::Said;
pub use self::sample_odds::SampleOdds;
#[cfg(test)]
pub use self::{sample_odds::of_one_roll, subject::Subject};
use super::ruleset::Ruleset;
use crate::rules::model::spec::{GameFile, ModeSpec, Spec};

pub struct FileGame {
    ruleset: Ruleset,
    spec: Spec,
    mode_spec: ModeSpec,
}

impl FileGame {
    pub(super) fn new(ruleset: Ruleset, file: GameFile) -> Self {
        Self {
            spec: spec::game_spec(&ruleset, file),
            mode_spec: spec::mode_spec(&ruleset),
            ruleset,
        }
    }

    pub fn ruleset(&self) -> &Ruleset {
        &self.ruleset
    }

    /// The odds of its first `most` rolls, for whoever is writing it.
    pub fn sample_odds(&self, most: usize) -> Vec<SampleOdds> {
        sample_odds::of_each_roll(&self.ruleset, &self.spec, most)
    }

    /// About how many bytes it takes.
    pub fn memory(&self) -> usize {
        const EMPTY: usize = 30_000;
        const FOR_EACH_BYTE: usize = 14;
        const FOR_EACH_FORMULA: usize = 250;
        let length = self.spec.file.as_ref().map_or(0, |file| file.text.len());
        EMPTY + FOR_EACH_BYTE * length + FOR_EACH_FORMULA * self.ruleset.count_formulas()
    }
}
