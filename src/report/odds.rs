//! Chances as bar charts.

use super::writer::plain;
use crate::dice::Spread;
use crate::rules::model::{Outcome, Tally};
use crate::text::Minus;

/// The most bars into which totals are sorted.
const MOST_BARS: i64 = 18;

/// Its text is raw.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub heading: String,
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub label: String,
    pub chance: f64,
    pub is_failure: bool,
}

impl Chart {
    /// Totals, in runs of equal length. Those too rare to show join the first or the last.
    pub fn of_totals(spread: &Spread) -> Self {
        let edge = |totals: &mut dyn Iterator<Item = (i64, f64)>| {
            let mut passed = 0.0;
            totals
                .map(|(total, chance)| {
                    (total, {
                        passed += chance;
                        passed
                    })
                })
                .find(|(_, passed)| *passed > 0.0005)
                .map_or(0, |(total, _)| total)
        };
        let (low, high) = (edge(&mut spread.iter()), edge(&mut spread.iter().rev()));
        let run = high.abs_diff(low) / MOST_BARS.unsigned_abs() + 1;
        let totals: Vec<(i64, f64)> = spread.iter().collect();
        let place = |total: i64| total.clamp(low, high).abs_diff(low) / run;
        let bar = |totals: &[(i64, f64)]| {
            let (first, last) = (totals[0].0, totals[totals.len() - 1].0);
            let label = match () {
                () if first == last => Minus(first).to_string(),
                () if last > high => format!("{} or more", Minus(first)),
                () if first < low => format!("{} or less", Minus(last)),
                () => format!("{} to {}", Minus(first), Minus(last)),
            };
            Bar { label, chance: totals.iter().map(|(_, chance)| chance).sum(), is_failure: false }
        };
        let bars = totals.chunk_by(|a, b| place(a.0) == place(b.0)).map(bar).collect();
        Self {
            heading: format!("Totals, {:.2} on average", spread.mean()).replace('-', "−"), bars
        }
    }

    /// Rounding never makes the possible look impossible, or the uncertain certain.
    pub fn percent(&self, bar: &Bar) -> String {
        // A chance that is exactly on a half must not round by the last bit of a float.
        match (bar.chance * 1e4 + 1e-7).round() as u32 {
            0 => "<0.01%".to_owned(),
            10_000.. if self.bars.len() > 1 => ">99.99%".to_owned(),
            shown => format!("{}.{:02}%", shown / 100, shown % 100),
        }
    }
}

pub fn charts(tallies: Vec<Tally>) -> Vec<Chart> {
    let bar = |(outcome, chance): (Outcome, f64)| Bar {
        label: outcome.name.as_str().to_owned(),
        chance,
        is_failure: outcome.is_failure,
    };
    let chart = |tally| match tally {
        Tally::Totals(spread) => Chart::of_totals(&spread),
        Tally::Outcomes(heading, chances) => {
            Chart { heading: plain(&heading.into()), bars: chances.into_iter().map(bar).collect() }
        }
    };
    tallies.into_iter().map(chart).filter(|chart| !chart.bars.is_empty()).collect()
}
