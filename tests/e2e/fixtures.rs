//! Databases as the bot stored them, which every later version must open and play on from.

use crate::process::Process;

async fn open(fixture: &str) -> Process {
    let mut process = Process::prepare().await;
    std::fs::copy(
        format!("tests/fixtures/{fixture}.db"),
        process.home.path().join("crossroads.db"),
    )
    .unwrap();
    process.boot().await;
    process
}

#[tokio::test]
async fn a_social_conflict_in_mid_turn() {
    let mut process = open("social").await;
    // Dwarf's defence was committed and never sent.
    process.until_said("Keeps calm.").await;
    insta::assert_snapshot!(process.play("bo /conflict status").await);
    assert!(process.play("ann press Waive").await.contains("**Elf** waives defence against Noble"));
    process.until_said("turn ends").await;
    assert!(process.play("gm /gm undo\ngm /gm undo").await.contains("Roll #2 undone"));
    assert!(process.play("gm /settings show").await.contains("`difficulty`: **11**"));
    assert!(process.play("ann /character show").await.contains("Cognisance +2"));
    process.finish().await;
}

#[tokio::test]
async fn a_combat_on_a_map_with_a_charge_interrupted() {
    let mut process = open("combat").await;
    process.until_said("held action interrupts Troll").await;
    let status = process.reply_to(process.send("gm /conflict status")).await;
    assert!(status.files["map.png"].starts_with(b"\x89PNG"));
    insta::assert_snapshot!(status.text());
    assert!(process.play("ann press Roll Elf").await.contains("called by the GM"));
    process.play("gm /gm next").await;
    assert_eq!(process.until_said("Opponents: turn ends").await.files.len(), 1);
    assert!(process.play("gm /conflict end\nann /character show").await.contains("Minor wounds: "));
    process.finish().await;
}
