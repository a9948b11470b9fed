//! Chances as bars, in a picture narrow enough to read on a phone.

use super::canvas::{Canvas, Rgb, TextStyle, point};
use crate::report::Chart;

const WIDTH: f32 = 720.0;
const MARGIN: f32 = 20.0;
const ROW_HEIGHT: f32 = 48.0;
const TEXT_SIZE: f32 = 28.0;
/// The room for a percentage, after its bar.
const PERCENTAGE_WIDTH: f32 = 135.0;
const SHORTEST_BAR: f32 = 2.0;
const BLUE: Rgb = [0x00, 0x72, 0xb2];
const ORANGE: Rgb = [0xe6, 0x9f, 0x00];

/// Draws the charts one above another. `None` if they have no bars.
pub fn png(charts: &[Chart]) -> Option<Vec<u8>> {
    let row_count: usize = charts.iter().map(|chart| chart.bars.len() + 1).sum();
    let height = row_count as f32 * ROW_HEIGHT + (charts.len() + 1) as f32 * MARGIN;
    let mut canvas = Canvas::new(WIDTH, height)?;
    let scale = ChartScale::for_all(charts)?;

    let mut top = MARGIN;
    for chart in charts {
        draw_chart(&mut canvas, chart, top, &scale);
        top += (chart.bars.len() + 1) as f32 * ROW_HEIGHT + MARGIN;
    }
    canvas.to_png()
}

/// What all the charts of one picture share, so that their bars can be compared.
struct ChartScale {
    label_width: f32,
    /// The chance whose bar fills the width.
    highest_chance: f64,
}

impl ChartScale {
    fn for_all(charts: &[Chart]) -> Option<Self> {
        let bars = || charts.iter().flat_map(|chart| &chart.bars);
        let longest_label = bars().map(|bar| bar.label.chars().count()).max()?;
        Some(Self {
            label_width: (longest_label as f32 * TEXT_SIZE * 0.62).min(WIDTH * 0.44),
            highest_chance: bars().map(|bar| bar.chance).fold(f64::MIN_POSITIVE, f64::max),
        })
    }

    /// Where every bar begins.
    fn bar_left(&self) -> f32 {
        MARGIN * 1.6 + self.label_width
    }

    fn bar_length(&self, chance: f64) -> f32 {
        let longest = WIDTH - self.bar_left() - PERCENTAGE_WIDTH - MARGIN;
        ((chance / self.highest_chance) as f32 * longest).max(SHORTEST_BAR)
    }
}

/// Draws a row for the heading, and then one for each bar.
fn draw_chart(canvas: &mut Canvas, chart: &Chart, top: f32, scale: &ChartScale) {
    let heading_style = TextStyle::left_aligned(TEXT_SIZE * 1.15, WIDTH - 2.0 * MARGIN);
    let label_style = TextStyle::left_aligned(TEXT_SIZE, scale.label_width);
    let percentage_style = TextStyle::left_aligned(TEXT_SIZE, PERCENTAGE_WIDTH);

    let heading = canvas.legible(&chart.heading);
    canvas.text(&heading, point(MARGIN, top + ROW_HEIGHT * 0.4), heading_style);

    let left = scale.bar_left();
    let mut row_top = top;
    for bar in &chart.bars {
        row_top += ROW_HEIGHT;
        let middle = row_top + ROW_HEIGHT / 2.0;
        let length = scale.bar_length(bar.chance);
        let colour = if bar.is_failure { ORANGE } else { BLUE };

        canvas.text(&bar.label, point(MARGIN, middle), label_style);
        let top_left = point(left, row_top + ROW_HEIGHT * 0.12);
        canvas.fill_rectangle(top_left, length, ROW_HEIGHT * 0.76, colour);
        canvas.text(&chart.percent(bar), point(left + length + 10.0, middle), percentage_style);
    }
}
