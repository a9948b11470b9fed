//! Each post arrives once and in order, through races, faults and `kill -9`.

use crate::process::Process;
use crate::stand_in::id_of;

const MID_TURN: &str = "ann /character create name:Elf
    bo /character create name:Dwarf
    gm /conflict start
    gm /conflict add name:Noble stats:Decorum 9
    ann /conflict join
    bo /conflict join
    gm /conflict begin first:Opponents
    gm /declare action:Offensive target:Elf, Dwarf with:Social description:Sneers.
    gm /roll";

/// Elf and Dwarf owe a defence, after eight posts.
pub async fn mid_turn() -> Process {
    let mut process = Process::prepare().await;
    process.env.push(("FLOOD_LIMIT", "10000"));
    process.boot().await;
    process.play(MID_TURN).await;
    process.until_said("to defend").await;
    process
}

fn sorted(mut numbers: Vec<u32>) -> Vec<u32> {
    numbers.sort_unstable();
    numbers
}

#[tokio::test]
async fn two_last_actions_at_the_same_instant_give_one_summary() {
    let mut process = mid_turn().await;
    let sent =
        ["ann press Waive", "bo press Waive", "ann press Waive"].map(|line| process.send(line));
    let mut refused = 0;
    for id in sent {
        refused += usize::from(!process.reply_to(id).await.text().contains("waives"));
    }
    let summary = process.until_said("turn ends").await;
    assert_eq!(summary.body["allowed_mentions"]["users"].as_array().unwrap().len(), 2);
    let posts = process.finish().await;
    assert_eq!((refused, posts.last()), (1, Some(&9)));
    assert_eq!(posts, Vec::from_iter(1..=9));
}

#[tokio::test]
async fn what_was_owed_at_a_kill_is_posted_and_old_buttons_work() {
    let mut process = mid_turn().await;
    process.play("ann press Waive").await;
    process.fail("POST interactions", None, false);
    process.send("bo /defend with:Willpower description:Keeps calm.");
    process.until_faults_are_used().await;
    process.stop("KILL").await;
    process.discord.world().seconds_ahead = 45 * 24 * 3600;

    process.boot().await;
    process.until_said("Keeps calm.").await;
    process.until_said("turn ends").await;
    process.until_there_are(0, "edits").await;
    assert!(!process.until_said("Sneers.").await.text().contains("awaits"));
    process.stop("KILL").await;
    process.boot().await;
    assert!(process.play("ann press Pass").await.contains("**Elf** passes"));
    assert_eq!(sorted(process.finish().await), Vec::from_iter(1..=11));
}

#[tokio::test]
async fn a_post_whose_answer_was_lost_is_not_repeated_after_the_nonce_lapses() {
    let mut process = mid_turn().await;
    process.fail("POST channels", None, true);
    process.play("gm /gm next").await;
    process.until_faults_are_used().await;
    process.stop("KILL").await;
    process.discord.world().seconds_ahead = 3600;
    process.boot().await;
    assert_eq!(sorted(process.finish().await), Vec::from_iter(1..=10));
}

#[tokio::test]
async fn a_failed_reply_and_its_summary_go_through_the_channel_in_order() {
    let mut process = mid_turn().await;
    process.fail("POST interactions", Some((404, 0)), false);
    process.fail("POST channels", Some((429, 0)), false);
    process.fail("POST channels", Some((502, 0)), true);
    process.send("gm /gm next");
    process.until_said("turn ends").await;
    assert_eq!(process.finish().await[8..], [9, 10]);
}

#[tokio::test]
async fn a_summary_that_is_filtered_out_still_pings() {
    let mut process = mid_turn().await;
    process.fail("POST channels", Some((400, 200_000)), false);
    process.play("gm /gm next").await;
    let notice = process.until_said("Discord blocked a post").await.text();
    assert!(notice.contains("your turn") && !notice.contains("AutoMod"), "{notice}");
    assert!(process.play("ann press Status").await.contains("Elf and Dwarf to declare"));
    process.finish().await;
}

#[tokio::test]
async fn without_history_a_repeat_is_stopped_by_its_nonce_or_says_that_it_may_be_one() {
    for (seconds_down, posts) in [(0, &[9, 10][..]), (3600, &[9, 10, 10])] {
        let mut process = mid_turn().await;
        process.until_there_are(1, "boards WHERE message IS NOT NULL").await;
        process.discord.world().denied.insert(id_of("general"), 1 << 16);
        process.fail("POST channels", None, true);
        process.play("gm /gm next").await;
        process.until_faults_are_used().await;
        process.until_there_are(1, "outbox").await;
        process.stop("KILL").await;
        process.discord.world().seconds_ahead = seconds_down;
        process.boot().await;
        assert_eq!(process.finish().await[8..], *posts);
        let world = process.discord.world();
        let marked = world.messages.iter().filter(|it| it.text().contains("may be a repeat"));
        assert_eq!(marked.count(), posts.len() - 2);
    }
}

#[tokio::test]
async fn a_board_whose_answer_was_lost_is_found_again() {
    let mut process = Process::start().await;
    process.fail("POST channels", None, true);
    process.play("gm /conflict start").await;
    process.until_faults_are_used().await;
    process.stop("KILL").await;
    process.discord.world().seconds_ahead = 3600;
    process.sql("UPDATE boards SET play_due = 0").await;
    process.boot().await;
    process.until_there_are(1, "boards WHERE message IS NOT NULL").await;
    process.finish().await;
    let world = process.discord.world();
    let boards = world.messages.iter().filter(|message| message.is_a_board());
    assert_eq!(Vec::from_iter(boards.map(|board| board.is_pinned)), [true]);
}

#[tokio::test]
async fn a_player_with_two_pieces_of_news_is_pinged_once() {
    // A script, for its loaded dice. It fails at any message that Discord would refuse.
    let script = "dice 5 ...
        gm /conflict start system:L-Con
        ann /character create name:Wren stats:STM 1
        ann /conflict join
        ann /character create name:Moss stats:STM 9
        ann /conflict join
        gm /conflict add name:Wolf stats:STM 4, DEXT 60
        ann /orders defence action:Dodge as:Wren
        gm /conflict begin first:Opponents
        gm /declare action:Attack target:Wren done:True";
    let process = Process::prepare().await;
    process.attach(&[("script.txt", script.to_owned())]);
    let (is_accepted, said) = process.run(&["practice", "script.txt"]).await;
    assert!(is_accepted, "{said}");
    assert!(said.contains("@ann, your character is Out of Action.\n  @ann, your turn."), "{said}");
}
