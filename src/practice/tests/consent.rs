//! A table with a GM joins a campaign only when that GM, or Manage Server, agrees.

use super::tester::Tester;

const A_GAME_IN_A_THREAD: &str = "in games/tuesday
    gm /conflict start
    ann /character create name:Elf
    ann /conflict join
    in games";

#[test]
fn another_gms_thread_stays_theirs_until_they_link_it() {
    let mut tester = Tester::after(A_GAME_IN_A_THREAD);
    tester.play("eve /campaign create name:Mine\neve /gm share user:@gm\nin games/tuesday");
    tester.play("gm /conflict end\nann /whisper to:GM text:Heron");
    for line in
        ["eve press Read", "eve /gm claim", "eve /conflict start", "eve /campaign link name:Mine"]
    {
        tester.refused(line);
    }
    tester.shows("gm /campaign link name:Mine", "This thread is now part of **Mine**");
    tester.play("eve /conflict start");
    tester.refused("eve press Read");
}

#[test]
fn linking_a_thread_ends_nothing_that_is_being_played_there() {
    let mut tester = Tester::after(A_GAME_IN_A_THREAD);
    tester.play("eve /campaign create name:Mine\nin games/tuesday");
    assert!(tester.refused("gm /campaign link name:Mine").contains("End what is being played"));
}

#[test]
fn a_gms_own_threads_and_manage_servers_choice_need_no_second_word() {
    for founder in ["gm", "admin"] {
        let mut tester = Tester::after(A_GAME_IN_A_THREAD);
        tester.play(&format!("{founder} /campaign create name:Ours\nin games/tuesday"));
        tester.shows("gm /conflict end\ngm /campaign show", "Ours");
    }
}

#[test]
fn a_quiet_channel_with_a_gm_is_not_taken_into_a_campaign() {
    let mut tester =
        Tester::after("in ours\neve /campaign create name:Mine\nin theirs\ngm /gm claim");
    for place in ["theirs", "theirs/new"] {
        tester.play(&format!("in {place}"));
        tester.refused("eve /campaign create name:Another");
        tester.refused("eve /campaign link name:Mine");
    }
}
