//! Chances as bar charts.

use std::ops::RangeInclusive;

use super::writer::plain;
use crate::dice::Spread;
use crate::rules::model::fact::Remark;
use crate::rules::model::roll::Tally;
use crate::rules::model::spec::Outcome;
use crate::text::Minus;

/// The most bars into which totals are sorted.
const MOST_BARS: u64 = 18;

/// The totals at either end that are together no likelier than this get no bars of their own.
const NEGLIGIBLE_CHANCE: f64 = 0.0005;

/// Its heading and its labels are raw text.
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

/// A chart for each tally that has anything in it.
pub fn charts(tallies: Vec<Tally>) -> Vec<Chart> {
    let mut charts = Vec::new();
    for tally in tallies {
        let chart = match tally {
            Tally::Totals(spread) => Chart::of_totals(&spread),
            Tally::Outcomes { heading, chances } => Chart::of_outcomes(heading, chances),
        };
        if !chart.bars.is_empty() {
            charts.push(chart);
        }
    }
    charts
}

impl Chart {
    /// Totals, in runs of equal length. Those too rare to show join the first or the last.
    pub fn of_totals(spread: &Spread) -> Self {
        let lowest = first_likely_total(spread.iter());
        let highest = first_likely_total(spread.iter().rev());
        let totals_to_a_bar = highest.abs_diff(lowest) / MOST_BARS + 1;
        let bar_number =
            |total: i64| total.clamp(lowest, highest).abs_diff(lowest) / totals_to_a_bar;

        let chances: Vec<(i64, f64)> = spread.iter().collect();
        let runs =
            chances.chunk_by(|(total, _), (next, _)| bar_number(*total) == bar_number(*next));
        let bars = runs.filter_map(|run| Bar::of_totals(run, lowest..=highest)).collect();

        let mean = format!("{:.2}", spread.mean()).replace('-', "−");
        Self { heading: format!("Totals, {mean} on average"), bars }
    }

    fn of_outcomes(heading: Remark, chances: Vec<(Outcome, f64)>) -> Self {
        let mut bars = Vec::new();
        for (outcome, chance) in chances {
            let label = outcome.name.as_str().to_owned();
            bars.push(Bar { label, chance, is_failure: outcome.is_failure });
        }
        Self { heading: plain(&heading.into()), bars }
    }

    /// Rounding never makes the possible look impossible, or the uncertain certain.
    pub fn percent(&self, bar: &Bar) -> String {
        // A chance that is exactly on a half must not round by the last bit of a float.
        let hundredths_of_a_percent = (bar.chance * 1e4 + 1e-7).round() as u32;
        match hundredths_of_a_percent {
            0 => "<0.01%".to_owned(),
            10_000.. if self.bars.len() > 1 => ">99.99%".to_owned(),
            hundredths => format!("{}.{:02}%", hundredths / 100, hundredths % 100),
        }
    }
}

impl Bar {
    /// One bar for neighbouring totals, each of which comes with its chance.
    fn of_totals(run: &[(i64, f64)], likely_totals: RangeInclusive<i64>) -> Option<Self> {
        let &(first, _) = run.first()?;
        let &(last, _) = run.last()?;
        let label = if first == last {
            Minus(first).to_string()
        } else if last > *likely_totals.end() {
            format!("{} or more", Minus(first))
        } else if first < *likely_totals.start() {
            format!("{} or less", Minus(last))
        } else {
            format!("{} to {}", Minus(first), Minus(last))
        };
        let chance = run.iter().map(|(_, chance)| chance).sum();
        Some(Self { label, chance, is_failure: false })
    }
}

/// The total at which the chances so far stop being negligible, from whichever end they are given.
fn first_likely_total(chances: impl Iterator<Item = (i64, f64)>) -> i64 {
    let mut chance_so_far = 0.0;
    for (total, chance) in chances {
        chance_so_far += chance;
        if chance_so_far > NEGLIGIBLE_CHANCE {
            return total;
        }
    }
    0
}
