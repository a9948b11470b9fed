//! Each ready-made encounter, played by people who only ever press the first thing that is offered.

use super::tester::{Tester, has_a_menu_or_form};
use crate::rules::model::spec::Pace;

/// Far more visits than a round takes.
const MOST_VISITS: usize = 400;

#[test]
fn every_bundled_game_has_a_first_round_that_needs_only_taps() {
    for game in crate::game_file::bundled().all() {
        let system = game.spec().id.0.as_str();
        let mut tester = Tester::after(&format!(
            "dice 4 3 5 2 ...
            admin /settings set name:system value:{system}
            gm /help"
        ));
        press_the_first(&mut tester, "gm");

        let mut users = vec!["gm".to_owned()];
        users.extend(join_as_each_character(&mut tester));
        assert!(users.len() > 4, "{system} has few ready-made characters");

        let is_past_round_one =
            |story: &str| story.contains("Round 2") || story.contains("Victory");
        let mut story = tester.play("gm press Begin");
        let mode = game.modes()[0].spec();
        if mode.pace == Pace::NoTurns {
            let shown = tester.play(&format!("p1 press {}", mode.buttons[0].as_str()));
            story += &tap_through(&mut tester, "p1", shown);
            assert!(story.contains("Roll #1"), "{system}: {story}");
            continue;
        }
        for user in users.iter().cycle().take(MOST_VISITS) {
            story += &do_what_is_owed(&mut tester, user);
            if is_past_round_one(&story) {
                break;
            }
        }
        assert!(is_past_round_one(&story), "{system}: {story}");
    }
}

/// A new user takes each ready-made character, and one more makes their own. Returns the users.
fn join_as_each_character(tester: &mut Tester) -> Vec<String> {
    let mut users = Vec::new();
    loop {
        let user = format!("p{}", users.len() + 1);
        users.push(user.clone());
        tester.play(&format!("{user} press Join"));
        let label = tester.first_label_for(&user).unwrap();
        if label == "Make my own" {
            tester.shows(&format!("{user} press {label}\n{user} submit Newt"), "joins Players");
            return users;
        }
        tester.shows(&format!("{user} press {label}"), "joins Players");
    }
}

/// Starts from `/help`, and taps until nothing more is asked. Returns all that the taps showed.
fn do_what_is_owed(tester: &mut Tester, user: &str) -> String {
    if !tester.play(&format!("{user} /help")).contains("It waits for you") {
        return String::new();
    }
    let shown = press_the_first(tester, user);
    tap_through(tester, user, shown)
}

/// Answers each menu and form, from any that `shown` has. Returns all that was shown.
fn tap_through(tester: &mut Tester, user: &str, mut shown: String) -> String {
    let mut story = shown.clone();
    while has_a_menu_or_form(&shown) {
        shown = match tester.submission(user) {
            Some(submission) => tester.play(&submission),
            None => press_the_first(tester, user),
        };
        story += &shown;
    }
    story
}

fn press_the_first(tester: &mut Tester, user: &str) -> String {
    let label = tester.first_label_for(user).unwrap();
    tester.play(&format!("{user} press {label}"))
}
