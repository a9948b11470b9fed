//! That the wording is complete, and that a fact can be told at either length.

use std::collections::BTreeSet;

use super::template::Template;
use super::wording::{SIGNATURES, TEXTS, Wording};
use super::*;
use crate::rules::model::fact::{Audience, Fact};
use crate::rules::model::spec::{Detail, ModeId};
use crate::rules::tests::Play;

#[test]
fn all_that_can_be_said_has_words_for_each_of_its_values() {
    for signature in SIGNATURES.iter().copied().flatten() {
        let key = signature.key;
        let wording = Wording::of(key).unwrap_or_else(|| panic!("{key} has no sound wording"));
        let names: BTreeSet<&str> = signature.value_names.iter().copied().collect();
        let asked_for: BTreeSet<&str> = wording.full.fields().into_iter().collect();
        assert_eq!(asked_for, names, "{key}");
        for field in wording.brief.iter().flat_map(Template::fields) {
            assert!(names.contains(field), "the brief {key} asks for {field}");
        }
    }
}

#[test]
fn no_line_of_wording_is_left_over() {
    for key in TEXTS.keys() {
        let is_used = match key.split_once('.').unwrap() {
            ("setting", _) => true,
            ("stopped", defence) => TEXTS.contains_key(&format!("partly-stopped.{defence}")),
            ("partly-stopped", defence) => TEXTS.contains_key(&format!("stopped.{defence}")),
            ("brief", key) => Wording::of(key).is_some_and(|wording| wording.brief.is_some()),
            _ => Wording::of(key).is_some(),
        };
        assert!(is_used, "{key}");
    }
}

#[test]
fn one_fact_is_told_briefly_or_in_full() {
    let mut play = Play::new(ModeId::Social, &["Elf, Players, Social 2", "Noble, Court"], &[]);
    play.declare("Elf", "Offensive; with:Social; aim:lower their Decorum");
    play.roll("Elf", &[4, 5, 3]);
    let is_the_action =
        |entry| matches!(*Audience::Table.view_entry(entry).into_inner(), Fact::Acted(_));
    let entry = play.entries.iter().find(|&entry| is_the_action(entry)).unwrap();

    let brief = fact(Audience::Table.view_entry(entry), Detail::Brief);
    assert_eq!(
        brief,
        "**Elf**: Offensive against Noble (lower their Decorum) · Social 14, Success"
    );

    let full = fact(Audience::Table.view_entry(entry), Detail::Full);
    let lines = [
        "Roll #1 · **Elf** · Offensive against Noble (lower their Decorum)",
        "3d6 (4, 5, 3) + Social (2) = **14** against 10: **Success**",
        "Before defences → Noble: Decorum −1",
    ];
    assert_eq!(full, lines.join("\n"));
}
