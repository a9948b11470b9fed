//! The log reads and changes the same once it has been bundled.

use serde_json::Value;

use crate::privacy::assert_gone;
use crate::process::Process;

/// Two tables of a campaign, each with two bundles and some rows. Their rolls alternate, and total 1 to
/// 200 in order: Ann's are the odd ones, in the channel, and Bo's the even ones, in a thread.
async fn long_campaign() -> Process {
    let mut process = Process::prepare().await;
    process.env.push(("FLOOD_LIMIT", "10000"));
    process.boot().await;
    process
        .play(
            "gm /campaign create name:Saga
            ann /character create name:Elf
            ann /campaign join
            bo /character create name:Dwarf
            bo /campaign join
            ann /say text:Quince first.",
        )
        .await;
    process.play_in("general/road", "bo /say text:Trudges.").await;
    for odd in (1..200).step_by(2) {
        let even = odd + 1;
        process.play(&format!("ann /roll as:Elf dice:{odd} label:Mark{odd}x")).await;
        process.play_in("general/road", &format!("bo /roll dice:{even} label:Mark{even}x")).await;
    }
    assert_eq!(process.count("bundles").await, 4);
    process
}

/// The number in each label, such as `Mark7x`, that the text shows.
fn marks(text: &str) -> Vec<i64> {
    let number = |rest: &str| rest.split('x').next().unwrap().parse().unwrap();
    text.split("Mark").skip(1).map(number).collect()
}

/// The total of each roll in the file that `/log` gives with these options.
async fn totals(process: &Process, options: &str) -> Vec<i64> {
    let reply = process.reply_to(process.send(&format!("gm /log file:JSON {options}"))).await;
    let log: Value = serde_json::from_slice(&reply.files["log.json"]).unwrap();
    let entries = log["entries"].as_array().unwrap();
    entries.iter().filter_map(|entry| entry["roll"]["totals"][0].as_i64()).collect()
}

/// The marks on every page of `/log`, oldest first.
async fn marks_on_every_page(process: &Process) -> Vec<i64> {
    let mut seen = marks(&process.play("gm /log").await);
    while seen[0] > 1 {
        let older = marks(&process.play("gm press Older").await);
        seen = [older, seen].concat();
    }
    seen
}

#[tokio::test]
async fn entries_come_in_order_from_any_bundle_and_an_erasure_reaches_into_them() {
    let mut process = long_campaign().await;
    let odd: Vec<i64> = (1..=200).step_by(2).collect();
    let even: Vec<i64> = (2..=200).step_by(2).collect();
    assert_eq!(totals(&process, "").await, odd);
    assert_eq!(totals(&process, "character:Elf").await, odd);
    assert_eq!(marks_on_every_page(&process).await, (1..=200).collect::<Vec<_>>());

    let export = process.reply_to(process.send("gm /campaign export")).await;
    let book = String::from_utf8_lossy(&export.files["story.html"]);
    assert_eq!(marks(&book), [odd.clone(), even].concat());

    process.until_there_are(0, "outbox").await;
    process.play("ann /privacy delete\nann press Delete my data").await;
    assert_gone(&process, "ann", "Quince").await;
    assert_eq!(totals(&process, "").await, odd);
    assert!(process.count("log").await < 48, "the log is bundled again");
    let (is_sound, said) = process.run(&["check"]).await;
    assert!(is_sound, "{said}");
    process.finish().await;
}

#[tokio::test]
async fn a_damaged_bundle_is_named_and_spoils_no_other() {
    let mut process = long_campaign().await;
    process.sql("UPDATE bundles SET packed = substr(packed, 1, 50) WHERE id = 1").await;
    let (is_sound, said) = process.run(&["check"]).await;
    assert!(!is_sound && said.contains("numbers 1 to 48): packed"), "{said}");
    let left = totals(&process, "").await;
    assert!(left.len() > 50 && left.is_sorted() && left.ends_with(&[199]), "{left:?}");
    process.finish().await;
}

#[tokio::test]
async fn a_bundled_roll_can_be_corrected_and_undone() {
    let mut process = crate::delivery::mid_turn().await;
    process.play(&"eve /roll dice:d6\n".repeat(48)).await;
    assert_eq!(process.count("bundles").await, 1);
    process.play("gm /gm outcome roll:1 outcome:Failure").await;
    process.until_said("(corrected)").await;
    process.play(&"eve /roll dice:d6\n".repeat(48)).await;
    process.play("gm /gm undo").await;
    process.unbundle().await;
    let corrected = process.count("log WHERE undone = 2").await;
    let undone = process.count("log WHERE undone = 1 AND number < 100").await;
    assert_eq!(corrected, 0);
    assert!(undone > 0);
    process.finish().await;
}
