//! Nobody reads words from a private thread or a linked channel where they have not used the bot.

use super::tester::{CAMPAIGN, Tester};

/// Whether any command that looks back shows the user these words.
fn can_find(tester: &mut Tester, user: &str, words: &str) -> bool {
    let seen_before = tester.told_to(user).matches(words).count();
    tester.play("in town");
    for command in [
        "/log",
        "/recap since:1 week",
        "/todo",
        "/campaign show",
        "/campaign export secrets:True",
        "/privacy export",
    ] {
        tester.send(&format!("{user} {command}"));
    }
    tester.told_to(user).matches(words).count() > seen_before
}

#[test]
fn being_cast_in_a_private_threads_scene_opens_none_of_it() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play(
        "in town/!cellar
        mention
        gm /scene start name:Heron who:party
        ann /say text:I listen.",
    );
    assert!(!can_find(&mut tester, "bo", "Heron"));
    tester.shows("bo /todo", "You are awaited in");

    tester.play("in town/!cellar\ngm /say as:Sela text:Heron");
    assert!(!can_find(&mut tester, "bo", "Heron"));
    assert!(can_find(&mut tester, "ann", "Heron"));
}

#[test]
fn a_scene_in_a_private_thread_pings_nobody_into_it_unasked() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play("in town/!cellar\nmention");
    tester.refused("gm /scene start name:The Offer");
    tester.play("ann /say text:You wanted me?");
    let opening = tester.play("gm /scene start name:The Offer");
    assert!(opening.contains("Imre") && !opening.contains("Sela"), "{opening}");
}

#[test]
fn what_a_deadline_plays_in_a_private_thread_stays_there() {
    let mut tester = Tester::after(
        "in town/!cellar
        mention
        gm /conflict start system:Yzyrra name:Heron
        gm /settings set name:deadline value:1 day
        gm /conflict add name:Heron
        cy /character create name:Odo
        cy /conflict join
        gm /conflict begin first:Players
        cy /orders fallback action:Attack description:Heron",
    );
    tester.play(CAMPAIGN);
    tester.shows("clock 25 hours", "Heron");
    assert!(!can_find(&mut tester, "bo", "Heron"));
}

#[test]
fn a_linked_channel_is_for_those_who_have_been_in_it_or_its_threads() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play(
        "in notes
        gm /campaign link name:The Salt Road
        gm /say text:Heron
        in notes/villains
        gm /scene start name:Plover who:Imre
        ann /say text:I listen.
        in town/docks
        gm /say text:Osprey",
    );
    for words in ["Heron", "Plover"] {
        assert!(!can_find(&mut tester, "bo", words));
        assert!(can_find(&mut tester, "ann", words));
    }
    assert!(can_find(&mut tester, "bo", "Osprey"));
}

#[test]
fn the_book_with_no_secrets_has_no_private_thread_and_no_channel_of_the_gms_own() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play(
        "in notes
        gm /campaign link name:The Salt Road
        gm /say text:Heron
        in town/!cellar
        mention
        gm /say text:Plover
        in abroad
        gm /campaign link name:The Salt Road
        ann /say text:Osprey
        in town
        gm /campaign export",
    );
    let book = tester.told_to("gm");
    assert!(book.contains("Osprey") && !book.contains("Heron") && !book.contains("Plover"));

    tester.play("gm /campaign export secrets:True");
    let books = tester.told_to("gm");
    assert!(books.contains("Heron") && books.contains("Plover"));
}
