mod abilities;
mod afflictions;
mod clashes;
mod hidden;
mod turns;
mod wordings;

use super::Play;

/// The cast act in the order given.
fn fight(cast: &[&str], settings: &[(&str, &str)]) -> Play {
    Play::fight("L-Con", cast, settings, &[10, 7, 4, 1][..cast.len()])
}

/// The rulebook's beast, with claws of 5, and a character with a buckler and a shortsword.
fn beast_and_wren() -> Play {
    let mut play =
        fight(&["Beast, Beasts, STM 10 STR 4", "Wren, Players, STM 10 STR 4 SPR 4"], &[]);
    play.equip("Beast", "Claws", "5 Slash");
    play.equip("Wren", "Buckler", "block 2");
    play.equip("Wren", "Shortsword", "3 Stab");
    play
}

impl Play {
    fn pools(&self, who: &str) -> [i32; 3] {
        ["Stamina", "Strength", "Spirit"].map(|pool| self.track(who, pool))
    }
}

/// The attacker's face, and then the defender's.
const HIT: &[u32] = &[9, 2];
const STOPPED: &[u32] = &[2, 9];
