//! A map as a PNG.

use tiny_skia::{Path, PathBuilder, Rect};

use super::canvas::{Canvas, INK, Rgb};
use crate::rules::model::{MapView, Terrain, Token, column_name};

const WHITE: Rgb = [0xff, 0xff, 0xff];
const GOLD: Rgb = [0xff, 0xd7, 0x00];
const GRID: Rgb = [0xb9, 0xb4, 0xa6];
const BAND: Rgb = [0xe9, 0xe5, 0xd8];
const WALL: Rgb = [0x3a, 0x3a, 0x40];
const ROUGH: Rgb = [0xd9, 0xc9, 0x9c];
const HATCH: Rgb = [0x94, 0x7c, 0x3e];
const GAP: Rgb = [0x8f, 0xa3, 0xb3];

/// Okabe and Ito's colours for colour-blind readers, each with the ink that reads best on it.
/// With three shapes, no two of 21 teams look alike.
const TEAMS: [(Rgb, Rgb); 7] = [
    ([0x00, 0x72, 0xb2], WHITE),
    ([0xe6, 0x9f, 0x00], INK),
    ([0x00, 0x9e, 0x73], INK),
    ([0xf0, 0xe4, 0x42], INK),
    ([0xcc, 0x79, 0xa7], INK),
    ([0x56, 0xb4, 0xe9], INK),
    ([0xd5, 0x5e, 0x00], INK),
];

pub fn png(view: &MapView) -> Option<Vec<u8>> {
    let (columns, rows) = (view.rows.first()?.len(), view.rows.len());
    let cell = (1000 / (columns.max(rows) + 1)).clamp(36, 96) as f32;
    let width = ((columns + 1) as f32 * cell + 4.0).max(640.0);
    let line = (width / 18.0).min(72.0);
    let kinds = [(Terrain::Wall, "Wall"), (Terrain::Difficult, "Difficult"), (Terrain::Gap, "Gap")];
    let kinds: Vec<_> = kinds
        .into_iter()
        .filter(|(kind, _)| view.rows.iter().flatten().any(|used| used == kind))
        .collect();
    let mark = view.tokens.iter().find_map(|token| token.mark.as_ref());
    let key_rows = (view.teams.len() + kinds.len() + mark.iter().len()).div_ceil(3);
    let top_of_key = (rows + 1) as f32 * cell + line * 0.3;
    let mut canvas = Canvas::new(width, top_of_key + key_rows as f32 * line * 1.15)?;
    canvas.ground(view, cell);
    for Token { label, team, column, row, size, in_action, mark } in &view.tokens {
        let (x, y) =
            ((column - view.origin.0 + 1) as f32 * cell, (row - view.origin.1 + 1) as f32 * cell);
        canvas.token((x, y), (*size as f32 * cell, cell), *team, label, *in_action);
        if mark.is_some() {
            canvas.star((x + (*size as f32 - 0.12) * cell, y + cell * 0.12), cell * 0.3);
        }
    }
    let mut places = (0..).map(|at: usize| {
        (line * 0.3 + (at % 3) as f32 * width / 3.0, top_of_key + (at / 3) as f32 * line * 1.15)
    });
    let caption = |canvas: &mut Canvas, (x, y): (f32, f32), name: &str| {
        canvas.text(
            name,
            (x + line * 1.15, y + line / 2.0),
            line * 0.62,
            width / 3.0 - line * 1.6,
            INK,
            false,
        );
    };
    for ((team, name), at) in view.teams.iter().zip(places.by_ref()) {
        canvas.token(at, (line, cell), *team, "", true);
        let legible = canvas.legible(name);
        let name = if legible.trim().is_empty() { format!("Team {}", team + 1) } else { legible };
        caption(&mut canvas, at, &name);
    }
    for ((kind, name), at) in kinds.into_iter().zip(places.by_ref()) {
        canvas.terrain(at, line, kind);
        caption(&mut canvas, at, name);
    }
    if let Some((mark, (x, y))) = mark.zip(places.next()) {
        canvas.star((x + line / 2.0, y + line / 2.0), line / 2.0);
        caption(&mut canvas, (x, y), mark);
    }
    canvas.png()
}

fn lines(segments: &[[f32; 4]]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for &[x0, y0, x1, y1] in segments {
        path.move_to(x0, y0);
        path.line_to(x1, y1);
    }
    path.finish()
}

impl Canvas {
    /// `cell` is the side of a square, in pixels. The margins are one square wide.
    fn ground(&mut self, view: &MapView, cell: f32) {
        let (columns, rows) = (view.rows.first().map_or(0, Vec::len), view.rows.len());
        let edge = |at: usize| (at + 1) as f32 * cell;
        for (row, terrain) in view.rows.iter().enumerate() {
            // Shaded rows lead the eye from a square to its number.
            if row % 2 == 1 {
                self.block([0.0, edge(row), edge(columns), cell], BAND);
            }
            let number = (view.origin.1 + row as i32 + 1).to_string();
            self.text(
                &number,
                (cell / 2.0, edge(row) + cell / 2.0),
                cell * 0.68,
                cell * 0.92,
                INK,
                true,
            );
            terrain
                .iter()
                .enumerate()
                .for_each(|(column, kind)| self.terrain((edge(column), edge(row)), cell, *kind));
        }
        for column in 0..columns {
            let name = column_name(view.origin.0 + column as i32);
            self.text(
                &name,
                (edge(column) + cell / 2.0, cell / 2.0),
                cell * 0.68,
                cell * 0.76,
                INK,
                true,
            );
        }
        (0..=columns)
            .for_each(|at| self.block([edge(at) - 1.0, cell, 2.0, edge(rows) - cell], GRID));
        (0..=rows)
            .for_each(|at| self.block([cell, edge(at) - 1.0, edge(columns) - cell, 2.0], GRID));
    }

    /// Each kind has a pattern as well as a colour.
    fn terrain(&mut self, (x, y): (f32, f32), side: f32, kind: Terrain) {
        match kind {
            Terrain::Open => {}
            Terrain::Wall => self.block([x, y, side, side], WALL),
            Terrain::Gap => {
                self.block([x, y, side, side], GAP);
                self.block([x + side * 0.38, y + side * 0.38, side * 0.24, side * 0.24], WALL);
            }
            Terrain::Difficult => {
                self.block([x, y, side, side], ROUGH);
                let (half, right, bottom) = (side / 2.0, x + side, y + side);
                let hatching = lines(&[
                    [x, y + half, x + half, y],
                    [x, bottom, right, y],
                    [x + half, bottom, right, y + half],
                ]);
                self.stroke(hatching, side * 0.05, HATCH);
            }
        }
    }

    /// Whoever is Out of Action is drawn hollow and struck through.
    fn token(
        &mut self,
        (x, y): (f32, f32),
        (side, cell): (f32, f32),
        team: usize,
        label: &str,
        in_action: bool,
    ) {
        let (fill, ink) = TEAMS[team % TEAMS.len()];
        let (centre, radius) = ((x + side / 2.0, y + side / 2.0), side * 0.47);
        let shape = match team % 3 {
            0 => PathBuilder::from_circle(centre.0, centre.1, radius),
            1 => Rect::from_xywh(x + side * 0.06, y + side * 0.06, side * 0.88, side * 0.88)
                .map(PathBuilder::from_rect),
            _ => {
                let mut shield = PathBuilder::new();
                shield.move_to(centre.0, y + side);
                for (across, down) in [(0.04, 0.72), (0.04, 0.06), (0.96, 0.06), (0.96, 0.72)] {
                    shield.line_to(x + side * across, y + side * down);
                }
                shield.close();
                shield.finish()
            }
        };
        if let Some(shape) = &shape {
            self.fill(shape, if in_action { fill } else { WHITE });
        }
        self.stroke(
            shape,
            cell * if in_action { 0.04 } else { 0.09 },
            if in_action { INK } else { fill },
        );
        self.text(label, centre, side * 0.62, side * 0.8, if in_action { ink } else { INK }, true);
        if !in_action {
            self.stroke(
                lines(&[[x + side * 0.1, y + side * 0.9, x + side * 0.9, y + side * 0.1]]),
                side * 0.06,
                INK,
            );
        }
    }

    fn star(&mut self, (x, y): (f32, f32), radius: f32) {
        let mut star = PathBuilder::new();
        star.move_to(x, y - radius);
        for point in 1..10 {
            let (across, up) = (point as f32 * std::f32::consts::PI / 5.0).sin_cos();
            let reach = if point % 2 == 0 { radius } else { radius * 0.48 };
            star.line_to(x + across * reach, y - up * reach);
        }
        star.close();
        let Some(star) = star.finish() else { return };
        self.fill(&star, GOLD);
        self.stroke(Some(star), radius * 0.14, INK);
    }
}
