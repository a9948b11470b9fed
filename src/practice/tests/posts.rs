//! Who may post, who is seen to have posted, and which post is mended.

use super::stage::{CAMPAIGN, Stage};

#[test]
fn a_muted_member_can_look_and_cannot_post() {
    for place in ["town", "town/docks"] {
        let mut stage = Stage::after(CAMPAIGN);
        stage.play(&format!(
            "in {place}
            gm /conflict start
            gm /conflict add name:Rat
            ann /conflict join
            gm /conflict begin first:Players
            ann press Write
            mute ann"
        ));
        let posted = stage.posted_in(place);
        let why = stage.refused("ann submit Let me back in.");
        assert!(why.contains("does not let you send") && why.contains("Let me back in."), "{why}");
        for label in ["Write", "Attack"] {
            stage.refused(&format!("ann press {label}"));
        }
        stage.shows("ann press Status", "Imre");
        assert_eq!(stage.posted_in(place), posted);
        stage.shows("unmute ann\nann press Write\nann submit Thank you.", "Thank you.");
    }
}

#[test]
fn details_name_whoever_wrote_a_post() {
    let mut stage = Stage::after(CAMPAIGN);
    stage.play("gm /scene start name:The Docks\ngm /say as:Imre text:I confess.");
    stage.shows("eve press Details", "@gm wrote the words of **Imre**.");
    stage.play("bo press Write\nbo submit I knew it.");
    stage.shows("eve press Details", "@bo wrote the words of **Sela**.");
}

#[test]
fn a_blank_form_is_answered_in_words() {
    let mut stage = Stage::after(CAMPAIGN);
    stage.play("ann /say text:Wrong game.");
    for opener in ["ann menu Edit post", "ann /say"] {
        stage.play(opener);
        let why = stage.refused("ann submit \\n");
        assert!(why.contains("was blank"), "{why}");
    }
}
