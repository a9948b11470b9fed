//! A character who has been given away is out of reach of the giver's other tables.

use super::tester::{CAMPAIGN, Tester};

const THE_GIFT: &str = "in town\nann /character give name:Imre user:@cy\ncy press Accept";

fn in_a_fight_elsewhere(table: &str) -> Tester {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play(&format!(
        "in other
        {table}
        di /conflict start system:Yzyrra
        ann /conflict join
        di /conflict add name:Rat
        di /conflict begin first:Players
        di /gm damage who:Imre amount:2"
    ));
    tester
}

#[track_caller]
fn assert_damage(tester: &mut Tester, owner: &str, damage: u32) {
    tester.play("in sheets");
    let sheet = tester.play(&format!("{owner} /character show name:Imre"));
    match damage {
        0 => assert!(!sheet.contains("Damage"), "{sheet}"),
        _ => assert!(sheet.contains(&format!("Damage: {damage}")), "{sheet}"),
    }
    tester.play("in other");
}

#[test]
fn the_givers_other_tables_go_on_with_the_copy() {
    for table in ["", "di /campaign create name:Other system:Yzyrra\nann /campaign join"] {
        let mut tester = in_a_fight_elsewhere(table);
        tester.play(THE_GIFT);
        tester.play("in other\ndi /gm damage who:Imre amount:7\nann /declare action:Pass");
        assert_damage(&mut tester, "cy", 2);
        assert_damage(&mut tester, "ann", 9);

        tester.play("di /conflict end\ndi /gm rest who:Imre");
        assert_damage(&mut tester, "cy", 2);
        assert_damage(&mut tester, "ann", 0);
    }
}

#[test]
fn an_undo_of_what_came_before_the_gift_reaches_only_the_copy() {
    let mut tester = in_a_fight_elsewhere("");
    tester.play(THE_GIFT);
    tester.play("in other\ndi /gm undo");
    assert_damage(&mut tester, "cy", 2);
    assert_damage(&mut tester, "ann", 0);
}

#[test]
fn a_request_to_join_another_party_stays_the_givers() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play(
        "in other
        di /campaign create name:Other system:Yzyrra
        di /settings set name:approve-joins value:on
        ann /campaign join",
    );
    tester.play(THE_GIFT);
    tester.play("in other\ndi /gm permit character:Imre\ndi /gm damage who:party amount:3");
    assert_damage(&mut tester, "cy", 0);
    assert_damage(&mut tester, "ann", 3);
}
