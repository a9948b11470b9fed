//! What one member may store: in a day, in pictures and in games.

use crate::delivery::mid_turn;
use crate::process::Process;

const DAILY_LIMIT_REFUSAL: &str = "can store 2 MB in a day";

async fn start_with_a_high_flood_limit() -> Process {
    let mut process = Process::prepare().await;
    process.env.push(("FLOOD_LIMIT", "1000"));
    process.boot().await;
    process
}

#[tokio::test]
async fn a_days_storage_runs_out_and_neither_a_restart_nor_an_erasure_renews_it() {
    let mut process = start_with_a_high_flood_limit().await;
    let large_whisper = "eve /whisper to:Elf text:[[1000d1000]][[1000d1000]]";
    process.play("eve /gm claim\neve /character create name:Elf").await;
    let mut accepted = 0;
    while !process.play(large_whisper).await.contains(DAILY_LIMIT_REFUSAL) {
        accepted += 1;
        assert!(accepted < 200);
    }
    assert!(accepted > 20, "{accepted}");
    // In another channel, since a roll here may have to queue behind the whispers.
    assert!(process.play_in("dice", "ann /roll dice:d6").await.contains("Roll #"));

    process.stop("KILL").await;
    process.boot().await;
    assert!(process.play(large_whisper).await.contains(DAILY_LIMIT_REFUSAL));
    process.play("eve /privacy delete\neve press Delete my data").await;
    process.play("eve /gm claim\neve /character create name:Elf").await;
    assert!(process.play(large_whisper).await.contains(DAILY_LIMIT_REFUSAL));

    process.sql("UPDATE daily_storage SET day = day - 1").await;
    assert!(process.play_in("dice", "eve /roll dice:1000d1000").await.contains("Roll #"));
    assert_eq!(process.count("daily_storage").await, 1);
    process.finish().await;
}

#[tokio::test]
async fn past_the_limit_play_moves_on_for_a_while_and_can_always_be_ended() {
    let mut process = mid_turn().await;
    process.play("gm /character create name:Spare").await;
    process.sql("UPDATE daily_storage SET bytes = 2100000").await;
    for line in ["gm /say text:Well.", "gm /roll dice:d6", "gm /character create name:Imp"] {
        assert!(process.play(line).await.contains(DAILY_LIMIT_REFUSAL), "{line}");
    }
    for line in ["gm /todo", "gm /conflict status", "gm /gm next", "gm /gm undo", "gm /gm next"] {
        assert!(!process.play(line).await.contains(DAILY_LIMIT_REFUSAL), "{line}");
    }
    process.until_said("turn ends").await;

    process.sql("UPDATE daily_storage SET bytes = 4100000").await;
    assert!(process.play("gm /gm next").await.contains("you have used both"));
    for line in ["gm /conflict end", "gm /character delete name:Spare"] {
        assert!(!process.play(line).await.contains(DAILY_LIMIT_REFUSAL), "{line}");
    }
    assert_eq!(process.count("characters WHERE instr(sheet, 'Spare')").await, 0);
    process.finish().await;
}

fn attach_a_picture(process: &Process) {
    process.attach(&[]);
    image::RgbImage::new(8, 8).save(process.path("p.png")).unwrap();
}

#[tokio::test]
async fn pictures_have_a_share_for_each_member_and_a_limit_for_the_server() {
    let mut process = Process::start().await;
    attach_a_picture(&process);
    process.play("eve /character create name:Imp portrait:p.png").await;
    process.sql("UPDATE portraits SET picture = zeroblob(9999999)").await;
    let said = process.play("eve /character create name:Orc portrait:p.png").await;
    assert!(said.contains("at most 10 MB"), "{said}");
    process.play("ann /character create name:Elf portrait:p.png").await;
    assert_eq!(process.count("portraits").await, 2);
    assert_eq!(process.count("characters").await, 2);

    process.sql("UPDATE portraits SET picture = zeroblob(200000000) WHERE id = 1").await;
    let said = process.play("ann /character edit name:Elf portrait:p.png").await;
    assert!(said.contains("at most 200 MB"), "{said}");

    assert!(process.play("ann /gm reset user:@eve").await.contains("needs Manage Server"));
    process.play("admin /gm reset user:@eve\nadmin press Delete their pictures").await;
    process.play("ann /character edit name:Elf portrait:p.png").await;
    assert_eq!(process.count("portraits").await, 2);
    assert!(process.play("eve /say text:Faceless.").await.contains("Faceless."));
    process.finish().await;
}

/// Adds the tutorial's game under another name, and returns the answer.
async fn add_game(process: &Process, user: &str, name: &str) -> String {
    let text =
        include_str!("../../examples/lantern.toml").replace("\"Lantern\"", &format!("{name:?}"));
    process.attach(&[("g.toml", text)]);
    process.play(&format!("{user} /game add file:g.toml")).await
}

#[tokio::test]
async fn a_member_has_five_places_for_games_and_manage_server_can_clear_them() {
    let mut process = start_with_a_high_flood_limit().await;
    for name in ["Ash", "Birch", "Cedar", "Damson", "Elm"] {
        assert!(add_game(&process, "eve", name).await.contains("is added"));
        assert!(add_game(&process, "admin", &format!("Old {name}")).await.contains("is added"));
    }
    assert!(add_game(&process, "eve", "Fir").await.contains("5 of a server's 20"));
    assert!(add_game(&process, "eve", "Elm").await.contains("new version"));
    assert!(add_game(&process, "admin", "Fir").await.contains("is added"));

    process.play("eve /character create name:Peg system:Ash").await;
    assert!(process.play("admin /game remove name:Ash").await.contains("1 character"));
    assert_eq!(process.count("games").await, 11);
    assert!(process.play("admin press Remove it anyway").await.contains("is removed"));
    assert!(process.play("admin press Remove it anyway").await.contains("removed since"));
    process.play("admin /gm reset user:@eve\nadmin press Remove their games").await;
    assert_eq!(process.count("games").await, 6);
    assert_eq!(process.count("game_files").await, 6);

    // Eve's character in the removed game is still hers to list, to export beside others, and to delete.
    process.play("eve /character create name:Imp").await;
    assert!(process.play("eve /character list").await.contains("Peg"));
    assert!(process.play("eve /character export").await.contains("1 character"));
    process.play("eve /character delete name:Peg").await;
    assert_eq!(process.count("characters").await, 1);
    process.finish().await;
}

#[tokio::test]
async fn a_game_is_kept_while_a_campaign_a_setting_or_an_encounter_names_it() {
    for (lines_that_use_it, reason) in [
        ("gm /campaign create name:Dark system:Ash", "the setting `system` of"),
        ("admin /settings set name:system value:Ash scope:Server", "of this server"),
        (
            "gm /conflict start system:Ash
            gm /conflict add name:Wolf
            gm /conflict save name:Den
            gm /conflict end
            gm /settings reset name:system",
            "by 1 saved encounter.",
        ),
    ] {
        let mut process = Process::start().await;
        add_game(&process, "gm", "Ash").await;
        process.play(lines_that_use_it).await;
        let said = process.play("gm /game remove name:Ash").await;
        assert!(said.contains(reason), "{said}");
        assert_eq!(process.count("games").await, 1);
        process.play("admin /game remove name:Ash\nadmin press Remove it anyway").await;
        assert_eq!(process.count("settings WHERE value = 'Ash'").await, 0);
        process.finish().await;
    }
}
