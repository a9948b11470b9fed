//! Crossroads SF.

mod combat;
mod movement;
mod posting_order;
mod random_fights;
mod social;
mod victory;

use super::Play;
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::Opening;

/// A total for each outcome against the usual difficulty of 10.
const GREAT_SUCCESS: u32 = 16;
const SUCCESS: u32 = 12;
const PARTIAL_SUCCESS: u32 = 10;
const COMPENSATING_FAILURE: u32 = 8;
const FAILURE: u32 = 7;

/// Three faces that add up to `total`.
fn faces(total: u32) -> [u32; 3] {
    [total / 3, (total + 1) / 3, total.div_ceil(3)]
}

fn social(cast: &[&str]) -> Play {
    Play::new(ModeId::Social, cast, &[])
}

/// A Combat whose teams start in this range band. Team A goes first.
fn combat_at(band: &str, cast: &[&str]) -> Play {
    let mut play = Play::gather(ModeId::Combat, cast, &[]);
    play.begin(Opening { first: Some("A".into()), range: Some(band.into()), ..Opening::default() });
    play
}

impl Play {
    fn standing_and_decorum(&self, who: &str) -> (i32, i32) {
        (self.track(who, "Standing"), self.track(who, "Decorum"))
    }
}
