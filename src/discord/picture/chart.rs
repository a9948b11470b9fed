//! Chances as bars, in a picture narrow enough to read on a phone.

use super::canvas::{Canvas, INK, Rgb};
use crate::report::Chart;

const WIDTH: f32 = 720.0;
const MARGIN: f32 = 20.0;
const ROW: f32 = 48.0;
const TEXT: f32 = 28.0;
const FIGURES: f32 = 135.0;
const BLUE: Rgb = [0x00, 0x72, 0xb2];
const ORANGE: Rgb = [0xe6, 0x9f, 0x00];

pub fn png(charts: &[Chart]) -> Option<Vec<u8>> {
    let rows: usize = charts.iter().map(|chart| chart.bars.len() + 1).sum();
    let mut canvas = Canvas::new(WIDTH, rows as f32 * ROW + (charts.len() + 1) as f32 * MARGIN)?;
    let bars = || charts.iter().flat_map(|chart| &chart.bars);
    // All the charts of one picture share a scale.
    let likeliest = bars().map(|bar| bar.chance).fold(f64::MIN_POSITIVE, f64::max);
    let labels =
        (bars().map(|bar| bar.label.chars().count()).max()? as f32 * TEXT * 0.62).min(WIDTH * 0.44);
    let (left, mut top) = (MARGIN * 1.6 + labels, MARGIN);
    for chart in charts {
        canvas.text(
            &canvas.legible(&chart.heading),
            (MARGIN, top + ROW * 0.4),
            TEXT * 1.15,
            WIDTH - 2.0 * MARGIN,
            INK,
            false,
        );
        for bar in &chart.bars {
            top += ROW;
            let length =
                ((bar.chance / likeliest) as f32 * (WIDTH - left - FIGURES - MARGIN)).max(2.0);
            canvas.text(&bar.label, (MARGIN, top + ROW / 2.0), TEXT, labels, INK, false);
            canvas.block(
                [left, top + ROW * 0.12, length, ROW * 0.76],
                if bar.is_failure { ORANGE } else { BLUE },
            );
            canvas.text(
                &chart.percent(bar),
                (left + length + 10.0, top + ROW / 2.0),
                TEXT,
                FIGURES,
                INK,
                false,
            );
        }
        top += ROW + MARGIN;
    }
    canvas.png()
}
