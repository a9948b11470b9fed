//! Drawing a map: its grid, its tokens, and a legend below them.
//!
//! `benches/map.rs` compiles this file and `canvas.rs` by themselves, so they use nothing else of
//! the crate but the map's view.

use tiny_skia::{Path, PathBuilder, Point, Rect};

use super::canvas::{Canvas, INK, Rgb, TextStyle, point};
use crate::rules::model::map::{MapView, Terrain, Token, column_name};

const WHITE: Rgb = [0xff, 0xff, 0xff];
const GOLD: Rgb = [0xff, 0xd7, 0x00];
const GRID_LINE: Rgb = [0xb9, 0xb4, 0xa6];
const SHADED_ROW: Rgb = [0xe9, 0xe5, 0xd8];
const WALL: Rgb = [0x3a, 0x3a, 0x40];
const DIFFICULT: Rgb = [0xd9, 0xc9, 0x9c];
const HATCHING: Rgb = [0x94, 0x7c, 0x3e];
const GAP: Rgb = [0x8f, 0xa3, 0xb3];

/// Okabe and Ito's colours for colour-blind readers. With three shapes of token, no two of 21 teams
/// look alike.
const TEAM_COLOURS: [TeamColours; 7] = [
    TeamColours { fill: [0x00, 0x72, 0xb2], label: WHITE },
    TeamColours { fill: [0xe6, 0x9f, 0x00], label: INK },
    TeamColours { fill: [0x00, 0x9e, 0x73], label: INK },
    TeamColours { fill: [0xf0, 0xe4, 0x42], label: INK },
    TeamColours { fill: [0xcc, 0x79, 0xa7], label: INK },
    TeamColours { fill: [0x56, 0xb4, 0xe9], label: INK },
    TeamColours { fill: [0xd5, 0x5e, 0x00], label: INK },
];

const TERRAIN_NAMES: [(Terrain, &str); 3] =
    [(Terrain::Wall, "Wall"), (Terrain::Difficult, "Difficult"), (Terrain::Gap, "Gap")];
const LEGEND_COLUMNS: usize = 3;

#[derive(Clone, Copy)]
struct TeamColours {
    fill: Rgb,
    /// Whichever ink reads best on the fill.
    label: Rgb,
}

/// `None` if the map has no rows, or cannot be drawn.
pub fn png(view: &MapView) -> Option<Vec<u8>> {
    let layout = MapLayout::of(view)?;
    let legend = legend_entries(view);
    let mut canvas = Canvas::new(layout.width, layout.height(legend.len()))?;

    draw_rows(&mut canvas, view, &layout);
    draw_column_names(&mut canvas, view, &layout);
    draw_grid_lines(&mut canvas, &layout);
    for token in &view.tokens {
        draw_character(&mut canvas, token, view, &layout);
    }
    for (index, entry) in legend.iter().enumerate() {
        draw_legend_entry(&mut canvas, entry, layout.legend_corner(index), &layout);
    }
    canvas.to_png()
}

/// Where things go, in pixels. Above and to the left of the grid is a margin one square wide, for
/// the names of its columns and rows.
struct MapLayout {
    columns: usize,
    rows: usize,
    square_side: f32,
    width: f32,
    /// The side of a symbol in the legend.
    symbol_side: f32,
}

impl MapLayout {
    fn of(view: &MapView) -> Option<Self> {
        let columns = view.rows.first()?.len();
        let rows = view.rows.len();
        let square_side = (1000 / (columns.max(rows) + 1)).clamp(36, 96) as f32;
        let width = ((columns + 1) as f32 * square_side + 4.0).max(640.0);
        let symbol_side = (width / 18.0).min(72.0);
        Some(Self { columns, rows, square_side, width, symbol_side })
    }

    /// The left edge of a column, or the top edge of a row.
    fn edge(&self, index: usize) -> f32 {
        (index + 1) as f32 * self.square_side
    }

    fn height(&self, legend_entries: usize) -> f32 {
        self.top_of_legend_row(legend_entries.div_ceil(LEGEND_COLUMNS))
    }

    fn top_of_legend_row(&self, row: usize) -> f32 {
        let top_of_legend = self.edge(self.rows) + self.symbol_side * 0.3;
        top_of_legend + row as f32 * self.symbol_side * 1.15
    }

    /// The top left of one of the legend's entries.
    fn legend_corner(&self, index: usize) -> Point {
        let column = index % LEGEND_COLUMNS;
        let left = self.symbol_side * 0.3 + column as f32 * self.width / LEGEND_COLUMNS as f32;
        point(left, self.top_of_legend_row(index / LEGEND_COLUMNS))
    }
}

/// The place of a square of the grid, a token or a symbol.
#[derive(Clone, Copy)]
struct Tile {
    top_left: Point,
    side: f32,
}

impl Tile {
    /// The point that is so far across and down, as fractions of the side.
    fn at(self, across: f32, down: f32) -> Point {
        point(self.top_left.x + self.side * across, self.top_left.y + self.side * down)
    }

    fn centre(self) -> Point {
        self.at(0.5, 0.5)
    }
}

/// Draws each row's number and terrain.
fn draw_rows(canvas: &mut Canvas, view: &MapView, layout: &MapLayout) {
    let side = layout.square_side;
    let (_, first_row) = view.origin;
    let number_style = TextStyle::centred(side * 0.68, side * 0.92);

    for (row, squares) in view.rows.iter().enumerate() {
        let top = layout.edge(row);
        // Shaded rows lead the eye from a square to its number.
        if row % 2 == 1 {
            canvas.fill_rectangle(point(0.0, top), layout.edge(layout.columns), side, SHADED_ROW);
        }
        let number = (first_row + row as i32 + 1).to_string();
        canvas.text(&number, point(side / 2.0, top + side / 2.0), number_style);

        for (column, terrain) in squares.iter().enumerate() {
            let tile = Tile { top_left: point(layout.edge(column), top), side };
            draw_terrain(canvas, *terrain, tile);
        }
    }
}

fn draw_column_names(canvas: &mut Canvas, view: &MapView, layout: &MapLayout) {
    let side = layout.square_side;
    let (first_column, _) = view.origin;
    let style = TextStyle::centred(side * 0.68, side * 0.76);
    for column in 0..layout.columns {
        let name = column_name(first_column + column as i32);
        canvas.text(&name, point(layout.edge(column) + side / 2.0, side / 2.0), style);
    }
}

fn draw_grid_lines(canvas: &mut Canvas, layout: &MapLayout) {
    let margin = layout.square_side;
    let width = layout.edge(layout.columns) - margin;
    let height = layout.edge(layout.rows) - margin;
    for column in 0..=layout.columns {
        canvas.fill_rectangle(point(layout.edge(column) - 1.0, margin), 2.0, height, GRID_LINE);
    }
    for row in 0..=layout.rows {
        canvas.fill_rectangle(point(margin, layout.edge(row) - 1.0), width, 2.0, GRID_LINE);
    }
}

/// Each kind of terrain has a pattern as well as a colour.
fn draw_terrain(canvas: &mut Canvas, terrain: Terrain, tile: Tile) {
    let Tile { top_left, side } = tile;
    match terrain {
        Terrain::Open => {}
        Terrain::Wall => canvas.fill_rectangle(top_left, side, side, WALL),
        Terrain::Gap => {
            canvas.fill_rectangle(top_left, side, side, GAP);
            canvas.fill_rectangle(tile.at(0.38, 0.38), side * 0.24, side * 0.24, WALL);
        }
        Terrain::Difficult => {
            canvas.fill_rectangle(top_left, side, side, DIFFICULT);
            let diagonals = [
                (tile.at(0.0, 0.5), tile.at(0.5, 0.0)),
                (tile.at(0.0, 1.0), tile.at(1.0, 0.0)),
                (tile.at(0.5, 1.0), tile.at(1.0, 0.5)),
            ];
            draw_lines(canvas, &diagonals, side * 0.05, HATCHING);
        }
    }
}

/// Draws a character's token. One who is Out of Action is hollow and struck through.
fn draw_character(canvas: &mut Canvas, token: &Token, view: &MapView, layout: &MapLayout) {
    let square = layout.square_side;
    let (first_column, first_row) = view.origin;
    let left = (token.column - first_column + 1) as f32 * square;
    let top = (token.row - first_row + 1) as f32 * square;
    let tile = Tile { top_left: point(left, top), side: token.size as f32 * square };
    let colours = team_colours(token.team);
    let label_style = TextStyle::centred(tile.side * 0.62, tile.side * 0.8);

    if token.in_action {
        draw_solid_token(canvas, token.team, tile, layout);
        canvas.text(
            &token.label,
            tile.centre(),
            TextStyle { colour: colours.label, ..label_style },
        );
    } else {
        if let Some(shape) = team_shape(token.team, tile) {
            canvas.fill(&shape, WHITE);
            canvas.stroke(&shape, square * 0.09, colours.fill);
        }
        canvas.text(&token.label, tile.centre(), label_style);
        draw_lines(canvas, &[(tile.at(0.1, 0.9), tile.at(0.9, 0.1))], tile.side * 0.06, INK);
    }

    if token.mark.is_some() {
        let top_right = point(left + (token.size as f32 - 0.12) * square, top + square * 0.12);
        draw_star(canvas, top_right, square * 0.3);
    }
}

fn draw_solid_token(canvas: &mut Canvas, team: usize, tile: Tile, layout: &MapLayout) {
    if let Some(shape) = team_shape(team, tile) {
        canvas.fill(&shape, team_colours(team).fill);
        canvas.stroke(&shape, layout.square_side * 0.04, INK);
    }
}

fn team_colours(team: usize) -> TeamColours {
    TEAM_COLOURS[team % TEAM_COLOURS.len()]
}

/// A circle, a square or a shield.
fn team_shape(team: usize, tile: Tile) -> Option<Path> {
    match team % 3 {
        0 => {
            let centre = tile.centre();
            PathBuilder::from_circle(centre.x, centre.y, tile.side * 0.47)
        }
        1 => {
            let corner = tile.at(0.06, 0.06);
            let side = tile.side * 0.88;
            Rect::from_xywh(corner.x, corner.y, side, side).map(PathBuilder::from_rect)
        }
        _ => polygon(&[
            tile.at(0.5, 1.0),
            tile.at(0.04, 0.72),
            tile.at(0.04, 0.06),
            tile.at(0.96, 0.06),
            tile.at(0.96, 0.72),
        ]),
    }
}

fn draw_star(canvas: &mut Canvas, centre: Point, radius: f32) {
    // Five tips, with a notch between each two.
    let mut corners = Vec::new();
    for corner in 0..10 {
        let (across, up) = (corner as f32 * std::f32::consts::PI / 5.0).sin_cos();
        let reach = if corner % 2 == 0 { radius } else { radius * 0.48 };
        corners.push(point(centre.x + across * reach, centre.y - up * reach));
    }
    if let Some(star) = polygon(&corners) {
        canvas.fill(&star, GOLD);
        canvas.stroke(&star, radius * 0.14, INK);
    }
}

/// A symbol that the legend explains.
enum LegendEntry<'a> {
    Team { number: usize, name: &'a str },
    Terrain { terrain: Terrain, name: &'a str },
    Star { meaning: &'a str },
}

/// The teams, then the kinds of terrain that are on the map, then the star if any token has one.
fn legend_entries(view: &MapView) -> Vec<LegendEntry<'_>> {
    let mut entries = Vec::new();
    for (number, name) in &view.teams {
        entries.push(LegendEntry::Team { number: *number, name });
    }
    for (terrain, name) in TERRAIN_NAMES {
        if view.rows.iter().any(|row| row.contains(&terrain)) {
            entries.push(LegendEntry::Terrain { terrain, name });
        }
    }
    if let Some(meaning) = view.tokens.iter().find_map(|token| token.mark.as_deref()) {
        entries.push(LegendEntry::Star { meaning });
    }
    entries
}

fn draw_legend_entry(
    canvas: &mut Canvas,
    entry: &LegendEntry,
    top_left: Point,
    layout: &MapLayout,
) {
    let symbol = Tile { top_left, side: layout.symbol_side };
    let caption = match *entry {
        LegendEntry::Team { number, name } => {
            draw_solid_token(canvas, number, symbol, layout);
            let legible = canvas.legible(name);
            if legible.trim().is_empty() { format!("Team {}", number + 1) } else { legible }
        }
        LegendEntry::Terrain { terrain, name } => {
            draw_terrain(canvas, terrain, symbol);
            name.to_owned()
        }
        LegendEntry::Star { meaning } => {
            draw_star(canvas, symbol.centre(), symbol.side / 2.0);
            meaning.to_owned()
        }
    };

    let max_width = layout.width / LEGEND_COLUMNS as f32 - symbol.side * 1.6;
    let style = TextStyle::left_aligned(symbol.side * 0.62, max_width);
    canvas.text(&caption, symbol.at(1.15, 0.5), style);
}

fn draw_lines(canvas: &mut Canvas, lines: &[(Point, Point)], width: f32, colour: Rgb) {
    let mut path = PathBuilder::new();
    for (start, end) in lines {
        path.move_to(start.x, start.y);
        path.line_to(end.x, end.y);
    }
    if let Some(path) = path.finish() {
        canvas.stroke(&path, width, colour);
    }
}

fn polygon(corners: &[Point]) -> Option<Path> {
    let (first, others) = corners.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(first.x, first.y);
    for corner in others {
        path.line_to(corner.x, corner.y);
    }
    path.close();
    path.finish()
}
