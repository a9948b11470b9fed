//! An undo or a correction loses no words, and brings back none that were edited out.

use super::tester::{CAMPAIGN, Tester};

fn a_fight(first: &str) -> Tester {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play(&format!(
        "gm /conflict start
        gm /conflict add name:Rat stats:HP 30
        ann /conflict join
        dice 9 8 1 2
        gm /conflict begin first:{first}
        dice 9 8 2 ..."
    ));
    tester
}

const GOING_BACK: [&str; 3] = [
    "gm /gm outcome roll:3 mods:+1",
    "gm /gm undo",
    "gm /gm outcome roll:3 mods:+1\ngm /gm undo\ngm /gm undo",
];

#[test]
fn words_that_were_edited_out_stay_out() {
    for going_back in GOING_BACK {
        let mut tester = a_fight("Players");
        tester.play(
            "ann /declare action:Attack target:Rat description:Slash. Heron.
            gm /gm effect character:Rat effect:Wet
            ann menu Edit post
            ann submit Slash. Osprey.
            ann menu Edit post
            ann submit Slash. Plover.",
        );
        tester.play(going_back);
        let status = tester.play("bo /conflict status");
        assert!(status.contains("Plover"), "{}{status}", tester.script);
        assert!(!status.contains("Heron") && !status.contains("Osprey"), "{status}");
    }
}

#[test]
fn filed_words_stay_as_they_were_mended() {
    for going_back in GOING_BACK {
        for first_draft in ["description:A draft.", ""] {
            let mut tester = a_fight("Opponents");
            tester.play(&format!(
                "gm /declare action:Attack target:Imre
                ann /declare action:Attack target:Rat {first_draft}
                gm /gm effect character:Rat effect:Wet
                ann /declare action:Attack target:Rat description:A draft. Plover. replace:True"
            ));
            tester.play(going_back);
            tester.shows("ann /orders show", "Plover");
        }
    }
}

#[test]
fn filed_words_go_back_to_their_author_when_their_filing_is_undone() {
    let mut tester = a_fight("Opponents");
    tester.play("ann /declare action:Attack target:Rat description:Plover");
    tester.hides("gm /gm undo", "Plover");
    tester.shows("ann press Read", "Plover");
}
