//! Databases as the bot stored them, which every later version must open and play on from.

use crate::process::{Process, eventually};

async fn prepare(fixture: &str) -> Process {
    let process = Process::prepare().await;
    std::fs::copy(
        format!("tests/fixtures/{fixture}.db"),
        process.home.path().join("crossroads.db"),
    )
    .unwrap();
    process
}

async fn open(fixture: &str) -> Process {
    let mut process = prepare(fixture).await;
    process.boot().await;
    process
}

#[tokio::test]
async fn a_social_conflict_in_mid_turn() {
    let mut process = open("social").await;
    // Dwarf's defence was committed and never sent.
    process.until_said("Keeps calm.").await;
    insta::assert_snapshot!(process.play("bo /conflict status").await);
    assert!(process.play("ann press Waive").await.contains("Offensive at Elf: "));
    process.until_said("turn ends").await;
    assert!(process.play("gm /gm undo\ngm /gm undo").await.contains("Roll #2 undone"));
    assert!(process.play("gm /settings show").await.contains("`difficulty`: **11**"));
    assert!(process.play("ann /character show").await.contains("Cognisance +2"));
    process.finish().await;
}

#[tokio::test]
async fn a_locked_action_has_each_of_its_modifiers_once() {
    let mut process = open("1-locked").await;
    process.play("ann /roll").await;
    let said = process.play("ann press Details").await;
    assert!(said.contains("Social (2) b4 = "), "{said}");
    assert!(!process.play("gm /standing").await.contains("on next action"));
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

/// Each is in mid-turn on a map, with orders, a filed action, a deadline, an encounter, an absence,
/// steps to undo and a summary that was never sent.
#[tokio::test]
async fn each_game_as_format_1_stores_it() {
    for game in ["1-crossroads-sf", "1-l-con", "1-yzyrra"] {
        let mut process = open(game).await;
        assert_eq!(process.until_said("turn ends").await.files.len(), 1);
        let mut shown = Vec::new();
        for line in [
            "gm /conflict status",
            "gm press Status",
            "ann /orders show",
            "bo /orders show",
            "ann /character show",
            "gm /log round:1",
        ] {
            shown.push(process.play(line).await);
        }
        // A deadline's time moves by however long the bot has been down.
        let timeless =
            shown.iter().flat_map(|text| text.lines()).filter(|line| !line.contains("<t:"));
        insta::assert_snapshot!(game, timeless.collect::<Vec<_>>().join("\n"));

        assert!(process.play("cy /away back:True").await.contains("is back"));
        assert!(
            process
                .play_in("elsewhere", "gm /conflict start encounter:Ford")
                .await
                .contains("**Ford** is open")
        );
        assert!(process.play("gm /gm next").await.contains("The GM calls the end of the turn"));
        for _ in 0..5 {
            assert!(process.play("gm /gm undo").await.contains("takes back the last step"));
        }
        process.finish().await;
    }
}

const ALL: [&str; 5] = ["social", "combat", "1-crossroads-sf", "1-l-con", "1-yzyrra"];

async fn exported(process: &Process, user: &str) -> String {
    let reply =
        process.reply_to(process.send(&format!("{user} /log file:JSON secrets:True"))).await;
    let mut log: serde_json::Value = serde_json::from_slice(&reply.files["log.json"]).unwrap();
    let entries = log["entries"].as_array_mut().unwrap();
    // The post that was never sent gets its link whenever it arrives.
    entries.iter_mut().for_each(|entry| drop(entry.as_object_mut().unwrap().remove("link")));
    entries.iter().map(|entry| format!("{entry}\n")).collect()
}

/// These snapshots were written by a build that stored format 1.
#[tokio::test]
async fn the_exported_log_is_what_it_was_before_the_upgrade() {
    for fixture in ALL {
        let mut process = open(fixture).await;
        let logs = [exported(&process, "gm").await, exported(&process, "ann").await];
        insta::assert_snapshot!(format!("{fixture}-log"), logs.join("\n"));
        process.finish().await;
    }
}

const UNCONVERTED: &str = "(SELECT format FROM log UNION ALL SELECT format FROM tables UNION ALL SELECT format FROM characters UNION ALL SELECT format FROM undo UNION ALL SELECT format FROM campaigns) WHERE format < 3";

#[tokio::test]
async fn every_step_that_format_1_stored_can_be_undone() {
    for fixture in ALL {
        let mut process = open(fixture).await;
        assert_eq!(process.count(UNCONVERTED).await, 0);
        let steps = process.count("undo").await;
        for _ in 0..steps {
            assert!(process.play("gm /gm undo").await.contains("takes back the last step"));
        }
        assert!(steps > 0 && process.play("gm /gm undo").await.contains("nothing to undo"));
        process.finish().await;
    }
}

#[tokio::test]
async fn a_kill_in_the_middle_of_the_upgrade_loses_nothing() {
    let mut process = prepare("1-l-con").await;
    let mut columns = process.database().await;
    let query = "SELECT group_concat(iif(name = 'number', 'number + 1000 * n', name)) FROM pragma_table_info('log')";
    let columns: String = sqlx::query_scalar(query).fetch_one(&mut columns).await.unwrap();
    process.sql(&format!("WITH RECURSIVE copies(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM copies LIMIT 500) INSERT INTO log SELECT {columns} FROM log, copies")).await;
    let entries = process.count("log").await;

    process.spawn();
    // The log goes before the records, and is large enough to spill out of the cache.
    let wal = || std::fs::metadata(process.path("crossroads.db-wal")).map_or(0, |it| it.len());
    let before = async || process.log().contains("upgrading what is stored");
    eventually("the upgrade", before).await;
    let migrated = wal();
    eventually("its writes", async || wal() > migrated).await;
    process.stop("KILL").await;
    assert_eq!(process.count("log WHERE format = 1").await, entries);

    process.boot().await;
    assert_eq!(process.count("log").await, 0, "it is all bundled");
    process.unbundle().await;
    assert_eq!((process.count(UNCONVERTED).await, process.count("log").await), (0, entries));
    assert!(process.play("gm /gm next").await.contains("The GM calls the end of the turn"));
    process.finish().await;
}

#[tokio::test]
async fn an_unreadable_row_is_set_aside_and_a_newer_format_is_refused() {
    let mut process = prepare("1-yzyrra").await;
    process.sql("UPDATE log SET entry = '{' WHERE number = 2").await;
    process.boot().await;
    assert!(process.log().contains("a row cannot be read, and is set aside"));
    assert_eq!(process.count("log WHERE format = 1 AND entry = '{'").await, 1);
    assert_eq!(process.count(UNCONVERTED).await, 1);
    process.finish().await;

    process.sql("PRAGMA user_version = 4").await;
    let (has_started, said) = process.run(&[]).await;
    assert!(
        !has_started && said.contains("has format 4, and this version reads format 3"),
        "{said}"
    );
}

/// A campaign with a scene, tracks, a portrait, an absence and a bundled log. Each of its threads
/// is in mid-turn in another game, of which Fate and Lantern are files.
#[tokio::test]
async fn a_campaign_as_format_2_stores_it() {
    let mut process = open("2-campaign").await;
    assert!(process.run(&["check"]).await.0 && process.count("bundles").await > 0);
    assert_eq!(process.count(UNCONVERTED).await, 0);
    let mut shown = Vec::new();
    for line in ["gm /campaign show", "gm /track show", "ann /character show", "gm /game list"] {
        shown.push(process.play(line).await);
    }
    for thread in ["sf", "l-con", "yzyrra", "fate", "lantern"].map(|it| format!("general/{it}")) {
        shown.push(process.play_in(&thread, "gm /conflict status").await);
        assert!(process.play_in(&thread, "gm /gm next").await.contains("The GM calls the end"));
        for _ in 0..3 {
            assert!(
                process.play_in(&thread, "gm /gm undo").await.contains("takes back the last step")
            );
        }
    }
    let timeless = shown.iter().flat_map(|text| text.lines()).filter(|line| !line.contains("<t:"));
    insta::assert_snapshot!("2-campaign", timeless.collect::<Vec<_>>().join("\n"));
    insta::assert_snapshot!("2-campaign-log", exported(&process, "gm").await);
    let book = process.reply_to(process.send("ann /campaign export secrets:True")).await;
    let book = String::from_utf8_lossy(&book.files["story.html"]);
    assert!(
        ["I palm the key.", "She swings.", "data:image/jpeg"].iter().all(|it| book.contains(it))
    );
    process.finish().await;
}

/// Each throw's outcome turns on what format 2 kept under numbers: the faces, the bonus, and a
/// statistic that has changed since. `tests/fixtures/2-throws.txt` is how it was made.
#[tokio::test]
async fn a_file_games_throws_are_judged_as_release_2_would_have() {
    let mut process = prepare("2-throws").await;
    assert!(process.run(&["check"]).await.0);
    process.boot().await;
    assert_eq!(process.count(UNCONVERTED).await, 0);

    // An attack that waits for its defence, in the record and then from an undo step.
    for _ in 0..2 {
        process.play("gm /defend action:Waive").await;
        let standing = process.play("gm /standing").await;
        assert!(standing.contains("Health 3/10"), "{standing}");
        process.play("gm /gm undo\ngm /gm undo").await;
    }

    let said = process.play_in("opposed", "bo /defend action:Waive").await;
    assert!(said.contains("Doubles"), "{said}");
    let said = process.play_in("blades", "bo /defend action:Waive").await;
    assert!(said.contains("Critical"), "{said}");
    let said = process.play_in("called", "ann /roll").await;
    assert!(said.contains("against 10"), "{said}");
    process.finish().await;
}

/// Each of the three is in mid-turn, and its file has been rewritten since.
#[tokio::test]
async fn a_bundled_games_conflict_ends_by_release_2s_file_and_its_sheets_keep_their_numbers() {
    let mut process = open("2-bundled-games").await;
    assert_eq!(process.count("game_files").await, 0);

    // Only the old file takes someone out by one track of Consequences.
    process.play_in("fate", "gm /defend action:Waive").await;
    let said = process.play_in("fate", "gm /conflict status").await;
    assert!(said.contains("Consequences 8/12") && said.contains("Consequences −1/0"), "{said}");
    let said = process.play_in("fate", "gm /conflict start\nann /conflict join").await;
    assert!(said.contains("Moderate consequence 1/1") && said.contains("Fate points 2"), "{said}");

    // Only the old files have rounds.
    for (channel, player, kept) in [("blades", "bo", "Stress 2/9"), ("dungeon", "cy", "HP 21/24")] {
        assert!(process.play_in(channel, "gm /conflict status").await.contains("Round 1"));
        let lines = format!("gm /conflict end\ngm /conflict start\n{player} /conflict join");
        let said = process.play_in(channel, &lines).await;
        assert!(said.contains(kept), "{said}");
    }
    assert!(process.play("cy /character show").await.contains("1d10"));
    assert_eq!(process.count("game_files").await, 0);
    process.finish().await;
}
