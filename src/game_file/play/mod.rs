//! Playing a [`Ruleset`] through the engine's two traits.
//!
//! An action goes through these in turn: `legal` offers it, `plan` checks it by its `terms` and its
//! `choices`, `request` asks for its roll, `throw` makes that, `judging` finds its outcome, and
//! `consequences` works out what follows, with `damage` and `triggers`. All of them look names up
//! in a `Scope`, which has a `Subject` for each of the two characters. What a sheet's own
//! `abilities` do is written in the words of the file's `lexicon`.

mod abilities;
mod added_numbers;
mod chances;
mod choices;
mod consequences;
mod damage;
mod defences;
mod game;
mod grade;
mod judging;
mod legal;
mod lexicon;
mod mode;
mod order;
mod places;
mod plan;
mod purses;
mod request;
mod said;
mod sample_odds;
mod scope;
mod sheets;
mod shown_sheet;
mod spec;
mod subject;
mod targets;
mod terms;
mod throw;
mod tracks;
mod triggers;
mod unrolled;

pub use self::said::Said;
pub use self::sample_odds::SampleOdds;
#[cfg(test)]
pub use self::{sample_odds::of_one_roll, subject::Subject};
use super::ruleset::Ruleset;
use crate::game_file::ruleset::Feature;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Refusal;
use crate::rules::model::spec::{GameFile, ModeSpec, Spec, Stats};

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

    /// The first few entries that no sheet could take, each with the reason.
    pub(super) fn unsound_entries(&self) -> Vec<(&Feature, Refusal)> {
        const MOST: usize = 10;
        let why_not = |entry: &Feature| {
            let stats = Stats([(entry.name.clone(), 1)].into());
            sheets::require_sound(&subject::Subject::at_rest(
                &self.ruleset,
                &Sheet { stats, ..Sheet::default() },
            ))
            .err()
        };
        self.ruleset
            .catalogue
            .entries()
            .filter_map(|entry| Some((entry, why_not(entry)?)))
            .take(MOST)
            .collect()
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
