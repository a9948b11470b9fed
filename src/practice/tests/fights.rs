//! A small fight in each of the three games. In each, `more` is sent before the fight begins, and
//! `first` is the team that starts.

use super::tester::Tester;

pub const TABLE: &str = "general";

/// Wren and Orrin against a Beast with Claws.
pub fn l_con(more: &str, first: &str) -> Tester {
    Tester::after(&format!(
        "gm /conflict start system:L-Con
        gm /conflict add name:Beast stats:DEXT 5, STM 30
        gm /character weapon name:Claws stats:5 Slash as:Beast
        ann /character create name:Wren stats:DEXT 5, PERC 5, STM 20, STR 4, SPR 4
        bo /character create name:Orrin stats:STM 10, STR 2, SPR 6
        ann /conflict join
        bo /conflict join
        {more}
        dice 5 ...
        gm /conflict begin first:{first}"
    ))
}

/// Imre and Sable against a Wight.
pub fn yzyrra(more: &str, first: &str) -> Tester {
    Tester::after(&format!(
        "gm /conflict start system:Yzyrra
        gm /conflict add name:Wight stats:AGI 1, WIT 2, HP 30
        ann /character create name:Imre stats:AGI 3, WIT 1, Lore 1, HP 20
        bo /character create name:Sable stats:AGI 2, HP 20
        ann /conflict join
        bo /conflict join
        {more}
        dice 5 6 ...
        gm /conflict begin first:{first}"
    ))
}

/// Elf against an Orc, in a `kind` of Crossroads SF's conflicts.
pub fn crossroads_sf(kind: &str, more: &str, first: &str) -> Tester {
    let range = if kind == "Combat" { "range:Adjacent" } else { "" };
    Tester::after(&format!(
        "gm /conflict start kind:{kind}
        gm /conflict add name:Orc
        ann /character create name:Elf
        ann /conflict join
        {more}
        gm /conflict begin first:{first} {range}"
    ))
}

impl Tester {
    /// Plays lines, after which the channel must hold these words.
    #[track_caller]
    pub fn posts(&mut self, lines: &str, words: &str) {
        self.play(lines);
        self.has_posted(words);
    }

    #[track_caller]
    pub fn has_posted(&self, words: &str) {
        let channel = self.posted_in(TABLE);
        assert!(channel.contains(words), "no “{words}” after\n{}{channel}", self.script);
    }

    #[track_caller]
    pub fn has_not_posted(&self, words: &str) {
        self.assert_absent(words, &self.posted_in(TABLE));
    }
}
