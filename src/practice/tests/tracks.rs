//! Those who have left the party keep their tracks, and use up nobody else's room.

use super::tester::{CAMPAIGN, Tester};

#[test]
fn the_departed_take_no_room_from_the_campaign_and_come_back_with_their_tracks() {
    let mut tester = Tester::after(CAMPAIGN);
    for number in 0..100 {
        tester.play(&format!("gm /track set name:Thing {number} value:7 for:each"));
    }
    assert!(tester.refused("gm /track set name:Doom").contains("at most 200"));
    tester.play("bo /campaign leave\ngm /track set name:Doom");
    tester.shows("bo /campaign join\nbo /track show for:Sela", "Thing 99 7");
}

#[test]
fn joining_and_leaving_gives_a_player_no_more_than_their_share() {
    let mut tester = Tester::after(CAMPAIGN);
    for ghost in 0..3 {
        tester.play(&format!("eve /character create name:Ghost {ghost}\neve /campaign join"));
        for number in 0..20 {
            tester.play(&format!("eve /track set name:Thing {number}"));
        }
        tester.play("eve /campaign leave");
    }
    tester.play("eve /character create name:Wraith\neve /campaign join");
    assert!(tester.refused("eve /track set name:Thing").contains("all of theirs 60"));
    tester.play("eve /character delete name:Ghost 0\neve /track set name:Thing");
}
