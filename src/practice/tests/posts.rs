//! Who may post, who is seen to have posted, and which post is mended.

use super::tester::{CAMPAIGN, Tester};

#[test]
fn a_muted_member_can_look_and_cannot_post() {
    for place in ["town", "town/docks"] {
        let mut tester = Tester::after(CAMPAIGN);
        tester.play(&format!(
            "in {place}
            gm /conflict start
            gm /conflict add name:Rat
            ann /conflict join
            gm /conflict begin first:Players
            ann press Write
            mute ann"
        ));
        let posted = tester.posted_in(place);
        let why = tester.refused("ann submit Let me back in.");
        assert!(why.contains("does not let you send") && why.contains("Let me back in."), "{why}");
        for label in ["Write", "Attack"] {
            tester.refused(&format!("ann press {label}"));
        }
        tester.shows("ann press Status", "Imre");
        assert_eq!(tester.posted_in(place), posted);
        tester.shows("unmute ann\nann press Write\nann submit Thank you.", "Thank you.");
    }
}

#[test]
fn details_name_whoever_wrote_a_post() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play("gm /scene start name:The Docks\ngm /say as:Imre text:I confess.");
    tester.shows("eve press Details", "@gm wrote the words of **Imre**.");
    tester.play("bo press Write\nbo submit I knew it.");
    tester.shows("eve press Details", "@bo wrote the words of **Sela**.");
}

#[test]
fn a_blank_form_is_answered_in_words() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play("ann /say text:Wrong game.");
    for opener in ["ann menu Edit post", "ann /say"] {
        tester.play(opener);
        let why = tester.refused("ann submit \\n");
        assert!(why.contains("was blank"), "{why}");
    }
}
