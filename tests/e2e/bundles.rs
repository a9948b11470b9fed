//! The log reads and changes the same once it has been bundled.

use serde_json::Value;

use crate::privacy::assert_gone;
use crate::process::Process;

/// Two threads of a campaign, whose rolls alternate. Each has two bundles and some rows.
async fn long_played() -> Process {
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
    for n in 0..100 {
        process.play(&format!("ann /roll as:Elf dice:{0} label:Mark{0}x", 2 * n + 1)).await;
        process
            .play_in("general/road", &format!("bo /roll dice:{0} label:Mark{0}x", 2 * n + 2))
            .await;
    }
    assert_eq!(process.count("bundles").await, 4);
    process
}

fn marks(text: &str) -> Vec<i64> {
    text.split("Mark").skip(1).map(|it| it.split('x').next().unwrap().parse().unwrap()).collect()
}

async fn totals(process: &Process, options: &str) -> Vec<i64> {
    let reply = process.reply_to(process.send(&format!("gm /log file:JSON {options}"))).await;
    let log: Value = serde_json::from_slice(&reply.files["log.json"]).unwrap();
    log["entries"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|it| it["roll"]["totals"][0].as_i64())
        .collect()
}

#[tokio::test]
async fn entries_come_in_order_from_any_bundle_and_an_erasure_reaches_into_them() {
    let mut process = long_played().await;
    let odd = Vec::from_iter((1..200).step_by(2));
    assert_eq!(
        [totals(&process, "").await, totals(&process, "character:Elf").await],
        [odd.clone(), odd.clone()]
    );
    let book = process.reply_to(process.send("gm /campaign export")).await;
    let book = String::from_utf8_lossy(&book.files["story.html"]);
    assert_eq!(marks(&book), [odd.clone(), (2..=200).step_by(2).collect()].concat());
    let mut paged = marks(&process.play("gm /log").await);
    while paged[0] > 1 {
        paged.splice(..0, marks(&process.play("gm press Older").await));
    }
    assert_eq!(paged, Vec::from_iter(1..=200));
    process.until_there_are(0, "outbox").await;
    process.play("ann /privacy delete\nann press Delete my data").await;
    assert_gone(&process, "ann", "Quince").await;
    assert_eq!(totals(&process, "").await, odd);
    assert!(process.count("log").await < 48 && process.run(&["check"]).await.0);
    process.finish().await;
}

#[tokio::test]
async fn a_damaged_bundle_is_named_and_spoils_no_other() {
    let mut process = long_played().await;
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
    assert_eq!(
        [
            process.count("log WHERE undone = 2").await,
            process.count("log WHERE undone = 1 AND number < 100").await.min(1)
        ],
        [0, 1]
    );
    process.finish().await;
}
