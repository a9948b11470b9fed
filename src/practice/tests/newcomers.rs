//! Each ready-made encounter, played by people who only ever press the first thing that is offered.

use super::tester::REFUSAL;
use crate::practice::session::PracticeSession;
use crate::practice::stand_in::{list, text};

/// Plays a line that must not be refused, and returns what was shown and the first label on the sender's newest message.
fn play(session: &mut PracticeSession, line: &str) -> (String, String) {
    let shown = session.play(line).unwrap_or_else(|error| panic!("{line}: {error}"));
    let world = session.stand_in.world();
    let newest =
        world.messages.iter().filter(|it| it.only_for.is_some()).max_by_key(|it| it.written);
    assert!(newest.is_none_or(|it| it.embeds()[0]["color"] != REFUSAL), "{line}\n{shown}");
    let first = newest
        .and_then(|it| it.controls().next())
        .map(|it| list(&it["options"]).first().unwrap_or(it));
    (shown, first.map_or("", |it| text(&it["label"])).to_owned())
}

#[test]
fn every_bundled_game_has_a_first_round_that_needs_only_taps() {
    for game in crate::game_file::bundled().all() {
        let (session, game) = (&mut PracticeSession::start().unwrap(), game.spec().id.0.as_str());
        play(session, &format!("dice {}", "4 3 5 2 ".repeat(99)));
        play(session, &format!("admin /settings set name:system value:{game}"));
        let (_, start) = play(session, "gm /help");
        play(session, &format!("gm press {start}"));
        let mut users = vec!["gm".to_owned()];
        loop {
            let user = format!("p{}", users.len());
            let (_, first) = play(session, &format!("{user} press Join"));
            let mut shown = play(session, &format!("{user} press {first}")).0;
            if first == "Make my own" {
                shown = play(session, &format!("{user} submit Newt")).0;
            }
            assert!(shown.contains("joins Players"), "{game}: {shown}");
            users.push(user);
            if first == "Make my own" {
                break;
            }
        }
        assert!(users.len() > 4, "{game} has few ready-made characters");
        let mut story = play(session, "gm press Begin").0;
        for user in users.iter().cycle().take(400) {
            let (mut shown, mut first) = play(session, &format!("{user} /help"));
            let mut is_asked = shown.contains("It waits for you");
            while is_asked {
                let tap = if shown.contains("form “") {
                    "submit Does so.".to_owned()
                } else {
                    format!("press {first}")
                };
                (shown, first) = play(session, &format!("{user} {tap}"));
                is_asked = shown.contains('‹') || shown.contains("form “");
                story += &shown;
            }
            if story.contains("Round 2") || story.contains("Victory") {
                break;
            }
        }

        assert!(story.contains("Round 2") || story.contains("Victory"), "{game}: {story}");
    }
}
