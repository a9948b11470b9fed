//! Printing what was measured.

use crate::subject::Sample;

/// Subjects take turns this many times, so that a slow spell of the machine falls on them all.
pub const TURNS: usize = 5;
/// For loads that are noisier, or differences that are smaller.
pub const MANY_TURNS: usize = 11;

/// Prints each row's medians, and its processor time as a multiple of the first row's. Each turn has a
/// sample for each row.
pub fn report<const ROWS: usize>(names: [&str; ROWS], turns: &[[Sample; ROWS]]) {
    let median = |row: usize, figure: fn(&Sample) -> f64| {
        let mut figures: Vec<f64> = turns.iter().map(|turn| figure(&turn[row])).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    let first_rows_ms = median(0, |sample| sample.processor_ms);

    println!("\n{:32}{:>12}{:>8}{:>12}{:>10}", "", "processor", "ratio", "a second", "p99");
    for (row, name) in names.iter().enumerate() {
        let ms = median(row, |sample| sample.processor_ms);
        let ratio = ms / first_rows_ms;
        let per_second = median(row, |sample| sample.per_second);
        let p99_ms = median(row, |sample| sample.p99_ms);
        println!("{name:32}{ms:>9.3} ms{ratio:>8.2}{per_second:>12.0}{p99_ms:>7.1} ms");
    }
}
