//! Game files at the command line, and through an upgrade.

use crate::process::Process;

#[tokio::test]
async fn the_check_gives_odds_or_every_error() {
    let process = Process::prepare().await;
    let check = async |file: &str| {
        process.run(&["game", "check", &format!("{}/{file}", env!("CARGO_MANIFEST_DIR"))]).await
    };
    let (is_sound, said) = check("examples/lantern.toml").await;
    assert!(is_sound && said.contains("Strong hit 16.7%"), "{said}");
    let (is_sound, said) = check("tests/scripts/broken.toml").await;
    assert!(!is_sound && said.contains("Line 4: ") && said.contains("Line 5: "), "{said}");
}

#[tokio::test]
async fn a_conflict_keeps_its_version_of_a_bundled_game_through_an_upgrade() {
    let mut process = Process::start().await;
    process.play("gm /conflict start system:Dungeon World\nann /character create name:Elf\nann /conflict join\ngm /conflict add name:Orc\ngm /conflict begin").await;
    process.stop("TERM").await;
    // As if it had begun under a release whose file had another name for the move.
    process
        .sql(
            "UPDATE bundled_games SET version = 7, text = replace(text, 'Volley', 'Loose')
            WHERE instr(text, 'name = \"Dungeon World\"');
            UPDATE tables SET record = json_set(record, '$.state.conflict.version', 7);",
        )
        .await;
    process.boot().await;
    assert!(process.play("ann /declare action:Volley").await.contains("No action matches"));
    assert!(process.play("ann /declare action:Loose").await.contains("Loose at Orc"));
    process.play("gm /conflict end\ngm /conflict start\nann /conflict join\ngm /conflict add name:Orc\ngm /conflict begin").await;
    assert!(process.play("ann /declare action:Volley").await.contains("Volley at Orc"));
    process.finish().await;
}
