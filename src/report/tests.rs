use std::collections::BTreeSet;

use super::wording::WORDING;
use super::*;
use crate::rules::games::{lcon, sf, yzyrra};
use crate::rules::model::{Audience, Detail, Fact, ModeId, Notice, Phrase, Refusal};
use crate::rules::tests::Play;

#[test]
fn all_that_can_be_said_has_words_for_each_of_its_values() {
    let pages = [
        Notice::FORMS,
        Phrase::FORMS,
        crate::rules::model::Gloss::FORMS,
        Refusal::FORMS,
        crate::table::News::FORMS,
        sf::said::Said::FORMS,
        lcon::said::Said::FORMS,
        yzyrra::said::Said::FORMS,
    ];
    let mut spare = BTreeSet::from_iter(
        WORDING
            .keys()
            .filter(|key| {
                !["setting.", "stopped.", "brief."].iter().any(|page| key.starts_with(page))
            })
            .map(String::as_str),
    );
    for (key, values) in pages.concat() {
        assert!(spare.remove(key), "{key} has no words");
        let blanks = WORDING[key].split('{').skip(1).filter_map(|it| it.split([':', '}']).next());
        let used = BTreeSet::from_iter(blanks.map(|it| it.parse::<usize>().unwrap()));
        assert_eq!(used, (0..values.len()).collect(), "{key} has {values:?}");
    }
    assert_eq!(spare, BTreeSet::new());
}

#[test]
fn one_fact_is_told_briefly_or_in_full() {
    let mut play = Play::new(ModeId::Social, &["Elf, Players, Social 2", "Noble, Court"], &[]);
    play.declare("Elf", "Offensive; with:Social; aim:lower their Decorum");
    play.roll("Elf", &[4, 5, 3]);
    let seen = || play.entries.iter().map(|it| Audience::Table.entry(it));
    let at = seen().position(|it| matches!(*it.into_inner(), Fact::Acted(_))).unwrap();
    let [brief, full] = [Detail::Brief, Detail::Full].map(|it| fact(seen().nth(at).unwrap(), it));
    assert_eq!(
        brief,
        "**Elf**: Offensive against Noble (lower their Decorum) · Social 14, Success"
    );
    let lines = [
        "Roll #1 · **Elf** · Offensive against Noble (lower their Decorum)",
        "3d6 (4, 5, 3) + Social (2) = **14** against 10: **Success**",
        "Before defences → Noble: Decorum −1",
    ];
    assert_eq!(full, lines.join("\n"));
}
