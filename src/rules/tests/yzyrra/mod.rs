//! Yzyrra's rules, played with loaded dice.

mod combat;
mod first_roll;
mod flanking;
mod sheets;
mod weapons;

use super::Play;
use crate::rules::game::Game;

fn yzyrra() -> &'static dyn Game {
    super::game("Yzyrra")
}

/// A Combat in which the cast act in the order given.
fn fight(cast: &[&str], settings: &[(&str, &str)]) -> Play {
    let initiative_faces = [10, 9, 10, 7, 9, 6, 8, 5, 7, 4, 6, 3, 4, 2];
    Play::fight("Yzyrra", cast, settings, &initiative_faces[..2 * cast.len()])
}

/// The rulebook's example. It is Ashoq's turn, and the Skeleton has 99 HP.
fn ashoq_against_a_skeleton(weapon: &str, skeleton_stats: &str) -> Play {
    let skeleton = format!("Skeleton, Beasts, HP 99, {skeleton_stats}");
    let mut play = fight(&["Ashoq, Players", &skeleton], &[]);
    play.arm("Ashoq", weapon);
    play
}
