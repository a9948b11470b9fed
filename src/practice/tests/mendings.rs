//! An undo or a correction loses no words, and brings back none that were edited out.

use super::stage::{CAMPAIGN, Stage};

fn a_fight(first: &str) -> Stage {
    let mut stage = Stage::after(CAMPAIGN);
    stage.play(&format!(
        "gm /conflict start
        gm /conflict add name:Rat stats:HP 30
        ann /conflict join
        dice 9 8 1 2
        gm /conflict begin first:{first}
        dice 9 8 2 ..."
    ));
    stage
}

const GOING_BACK: [&str; 3] = [
    "gm /gm outcome roll:3 mods:+1",
    "gm /gm undo",
    "gm /gm outcome roll:3 mods:+1\ngm /gm undo\ngm /gm undo",
];

#[test]
fn words_that_were_edited_out_stay_out() {
    for going_back in GOING_BACK {
        let mut stage = a_fight("Players");
        stage.play(
            "ann /declare action:Attack target:Rat description:Slash. Heron.
            gm /gm effect character:Rat effect:Wet
            ann menu Edit post
            ann submit Slash. Osprey.
            ann menu Edit post
            ann submit Slash. Plover.",
        );
        stage.play(going_back);
        let status = stage.play("bo /conflict status");
        assert!(status.contains("Plover"), "{}{status}", stage.script);
        assert!(!status.contains("Heron") && !status.contains("Osprey"), "{status}");
    }
}

#[test]
fn filed_words_stay_as_they_were_mended() {
    for going_back in GOING_BACK {
        for first_draft in ["description:A draft.", ""] {
            let mut stage = a_fight("Opponents");
            stage.play(&format!(
                "gm /declare action:Attack target:Imre
                ann /declare action:Attack target:Rat {first_draft}
                gm /gm effect character:Rat effect:Wet
                ann /declare action:Attack target:Rat description:A draft. Plover. replace:True"
            ));
            stage.play(going_back);
            stage.shows("ann /orders show", "Plover");
        }
    }
}

#[test]
fn filed_words_go_back_to_their_author_when_their_filing_is_undone() {
    let mut stage = a_fight("Opponents");
    stage.play("ann /declare action:Attack target:Rat description:Plover");
    stage.hides("gm /gm undo", "Plover");
    stage.shows("ann press Read", "Plover");
}
