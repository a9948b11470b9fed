//! `/privacy`, down to the bytes on the disk.

use serde_json::Value;

use crate::delivery::mid_turn;
use crate::process::Process;
use crate::stand_in::id_of;

pub async fn assert_gone(process: &Process, user: &str, words: &str) {
    let files = ["crossroads.db", "crossroads.db-wal", "crossroads.db.erasures"]
        .map(|name| std::fs::read(process.path(name)).unwrap_or_default());
    let (mut bytes, id) = (files.concat(), id_of(user));
    // What is compressed, in a live row or a dead one, starts with zstd's mark.
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(&[0x28, 0xb5, 0x2f, 0xfd]) {
            let mut inner = Vec::new();
            zstd::stream::copy_decode(&bytes[at..], &mut inner).ok();
            bytes.extend(inner);
        }
    }
    let query = sqlx::query_scalar(
        "SELECT packed FROM bundles UNION ALL SELECT packed FROM undo WHERE packed NOTNULL",
    );
    let packed: Vec<Vec<u8>> = query.fetch_all(&mut process.database().await).await.unwrap();
    bytes.extend(packed.iter().flat_map(|it| zstd::decode_all(&it[..]).unwrap()));
    for trace in [id.to_string().as_bytes(), &id.to_be_bytes(), words.as_bytes()] {
        let at = bytes.windows(trace.len()).position(|window| window == trace);
        assert_eq!(
            at.map(|at| String::from_utf8_lossy(&bytes[at.saturating_sub(200)..at + 100])),
            None
        );
    }
}

#[tokio::test]
async fn a_players_data_is_shown_exported_and_erased_and_play_goes_on() {
    let mut process = mid_turn().await;
    process.play_in("elsewhere", "ann /roll dice:d6 label:Quince secret:True\nann /roll stat:Social against:Dwarf label:Quince").await;
    process
        .play(
            "ann /character ability name:Song text:Quince
            ann /defend with:Social description:Quince jelly.
            ann /orders defence description:Quince again.
            ann /declare action:Manoeuvre with:Social description:Quince later.
            bo /roll dice:d6 label:Medlar secret:True
            bo /away cover:@ann",
        )
        .await;
    assert!(
        process
            .play("ann /privacy show")
            .await
            .contains("1 server: 1 character, and your part in the play of 2 channels")
    );
    let export = process.reply_to(process.send("ann /privacy export")).await;
    let export: Value = serde_json::from_slice(&export.files["your-data.json"]).unwrap();
    assert_eq!(export["servers"][0]["characters"][0]["sheet"]["name"], "Elf");
    let text = export.to_string();
    assert!(
        ["Quince jelly", "Quince again"].iter().all(|words| text.contains(words))
            && !text.contains("Medlar"),
        "{text}"
    );

    process.until_there_are(0, "outbox").await;
    process.play("ann /privacy delete").await;
    assert_eq!(process.count("characters").await, 2);
    assert!(process.play("ann press Delete my data").await.contains("deleted"));
    assert!(process.until_said("the GM now plays Elf").await.only_for.is_none());
    assert!(process.play("ann /privacy show").await.contains("0 servers"));
    assert_gone(&process, "ann", "Quince").await;

    assert!(process.play("bo /log").await.contains("Roll #2 · Erased at its author's request"));
    process.play("bo /away back:True\nbo /defend action:Waive").await;
    assert!(process.play("gm /declare action:Pass as:Elf").await.contains("**Elf** passes"));
    process.finish().await;
}

#[tokio::test]
async fn a_conflict_whose_gm_is_erased_can_be_claimed() {
    let mut process = mid_turn().await;
    process.until_there_are(0, "outbox").await;
    process.play("gm /conflict save name:Sneers\ngm /orders defence description:Sneers back.\ngm /privacy delete\ngm press Delete my data").await;
    process.until_said("`/gm claim` takes over").await;
    assert_gone(&process, "gm", "Sneers").await;
    assert!(process.play("cy /gm claim").await.contains("which had no GM"));
    assert!(process.play("cy /character show name:Noble").await.contains("of a former player"));
    process.play("cy /gm next").await;
    process.until_said("turn ends").await;
    process.finish().await;
}

#[tokio::test]
async fn a_restore_brings_back_nothing_that_was_erased_and_a_restart_erases_nothing_new() {
    let mut process = mid_turn().await;
    process.play("ann /defend with:Social description:Quince jelly.").await;
    process.until_there_are(0, "outbox").await;
    assert!(process.run(&["backup", "old.db"]).await.0);
    process.play("ann /privacy delete\nann press Delete my data\nann press Delete my data").await;
    let list = std::fs::read_to_string(process.path("crossroads.db.erasures")).unwrap();
    assert_eq!(list.trim().lines().count(), 1);
    process.restore("old.db").await;
    assert!(process.play("ann /privacy show").await.contains("0 servers"));
    assert_gone(&process, "ann", "Quince").await;
    assert!(process.play("bo /character show").await.contains("Dwarf"));

    process.play("ann /character create name:Newt").await;
    process.stop("KILL").await;
    process.boot().await;
    assert!(process.play("ann /character show").await.contains("Newt"));
    process.finish().await;
}
