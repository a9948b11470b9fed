//! What the check of a game file has to say: its faults, or else the odds of its rolls.

use std::fmt::{self, Display};

use super::writer::markdown;
use crate::game_file::{Fault, Faults, FileGame, SampleOdds};

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "Line {line}: ")?;
        }
        f.write_str(&markdown(self.problem.clone()))
    }
}

impl Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.0.iter().map(Fault::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Faults {}

/// Lines of Markdown for the first `most` rolls.
pub fn odds_of_each_roll(game: &FileGame, most: usize) -> Vec<String> {
    game.sample_odds(most).into_iter().map(odds_line).collect()
}

fn odds_line(SampleOdds { roll, statistic, chances }: SampleOdds) -> String {
    let odds = match chances {
        Ok(chances) => {
            let each = chances
                .iter()
                .map(|(outcome, chance)| format!("{} {:.1}%", outcome.name, 100.0 * chance));
            each.collect::<Vec<_>>().join(" · ")
        }
        Err(why) => why.to_string(),
    };
    match statistic {
        Some(statistic) => format!("{roll}, with a statistic of {statistic}: {odds}"),
        None => format!("{roll}: {odds}"),
    }
}
