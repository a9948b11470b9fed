//! How long a map takes to draw and encode.

#[path = "../src/discord/picture/canvas.rs"]
mod canvas;
#[path = "../src/rules/model/map/view.rs"]
mod map_view;
#[path = "../src/discord/picture/map.rs"]
mod picture;

/// Where the picture looks for the map.
mod rules {
    pub mod model {
        pub(crate) use crate::map_view as map;
    }
}

use criterion::{Criterion, criterion_group, criterion_main};
use map_view::{MapView, Terrain, Token};

/// A square map. A third of its squares have terrain, and there is a token for each row.
fn busy_map(side: i32) -> MapView {
    let kinds = [Terrain::Wall, Terrain::Difficult, Terrain::Gap];
    let terrain = |column: i32, row: i32| {
        kinds.get((column * 7 + row * 4) as usize % 9).copied().unwrap_or_default()
    };
    let token = |row: i32| Token {
        label: format!("G{row}"),
        team: row as usize % 3,
        column: row * 7 % side,
        row,
        size: 1,
        in_action: row % 5 != 0,
        mark: None,
    };
    MapView {
        origin: (0, 0),
        rows: (0..side).map(|row| (0..side).map(|column| terrain(column, row)).collect()).collect(),
        tokens: (0..side).map(token).collect(),
        teams: ["Players", "Raiders", "Wolves"].map(String::from).into_iter().enumerate().collect(),
        alt: String::new(),
    }
}

fn maps(criterion: &mut Criterion) {
    for side in [20, 52] {
        let map = busy_map(side);
        criterion.bench_function(&format!("map {side} by {side}"), |bench| {
            bench.iter(|| picture::png(&map).unwrap())
        });
    }
}

criterion_group!(benches, maps);
criterion_main!(benches);
