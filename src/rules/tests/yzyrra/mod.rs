mod combat;
mod first_roll;
mod flanking;
mod sheets;

use super::Play;

/// The cast act in the order given.
fn fight(cast: &[&str], settings: &[(&str, &str)]) -> Play {
    let faces = [10, 9, 10, 7, 9, 6, 8, 5, 7, 4, 6, 3, 4, 2];
    Play::fight("Yzyrra", cast, settings, &faces[..2 * cast.len()])
}

fn ashoq(weapon: &str, skeleton: &str) -> Play {
    let mut play = fight(&["Ashoq, Players", &format!("Skeleton, Beasts, HP 99, {skeleton}")], &[]);
    play.arm("Ashoq", weapon);
    play
}
