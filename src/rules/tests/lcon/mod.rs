//! L-Con.

mod abilities;
mod afflictions;
mod clashes;
mod hidden;
mod turns;
mod wordings;

use super::Play;

/// The faces of a clash that the attacker wins: the attacker's, and then the defender's.
const HIT: &[u32] = &[9, 2];
/// The faces of a clash that the defender wins.
const STOPPED: &[u32] = &[2, 9];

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
    fn stamina(&self, who: &str) -> i32 {
        self.track(who, "Stamina")
    }

    fn strength(&self, who: &str) -> i32 {
        self.track(who, "Strength")
    }

    fn spirit(&self, who: &str) -> i32 {
        self.track(who, "Spirit")
    }

    fn pools(&self, who: &str) -> [i32; 3] {
        [self.stamina(who), self.strength(who), self.spirit(who)]
    }
}
