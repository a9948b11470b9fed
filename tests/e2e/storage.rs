//! What one member may store: in a day, in pictures and in games.

use crate::delivery::mid_turn;
use crate::process::Process;

const REFUSAL: &str = "can store 2 MB in a day";

async fn unhurried() -> Process {
    let mut process = Process::prepare().await;
    process.env.push(("FLOOD_LIMIT", "1000"));
    process.boot().await;
    process
}

#[tokio::test]
async fn a_days_storage_runs_out_and_neither_a_restart_nor_an_erasure_renews_it() {
    let mut process = unhurried().await;
    let post = "eve /whisper to:Elf text:[[1000d1000]][[1000d1000]]";
    process.play("eve /gm claim\neve /character create name:Elf").await;
    let mut accepted = 0;
    while !process.play(post).await.contains(REFUSAL) {
        accepted += 1;
        assert!(accepted < 200);
    }
    assert!(accepted > 20, "{accepted}");
    assert!(process.play("ann /roll dice:d6").await.contains("Roll #"));

    process.stop("KILL").await;
    process.boot().await;
    assert!(process.play(post).await.contains(REFUSAL));
    process.play("eve /privacy delete\neve press Delete my data").await;
    process.play("eve /gm claim\neve /character create name:Elf").await;
    assert!(process.play(post).await.contains(REFUSAL));

    process.sql("UPDATE daily_storage SET day = day - 1").await;
    assert!(process.play("eve /roll dice:1000d1000").await.contains("Roll #"));
    assert_eq!(process.count("daily_storage").await, 1);
    process.finish().await;
}

#[tokio::test]
async fn past_the_limit_play_moves_on_for_a_while_and_can_always_be_ended() {
    let mut process = mid_turn().await;
    process.play("gm /character create name:Spare").await;
    process.sql("UPDATE daily_storage SET bytes = 2100000").await;
    for line in ["gm /say text:Well.", "gm /roll dice:d6", "gm /character create name:Imp"] {
        assert!(process.play(line).await.contains(REFUSAL), "{line}");
    }
    for line in ["gm /todo", "gm /conflict status", "gm /gm next", "gm /gm undo", "gm /gm next"] {
        assert!(!process.play(line).await.contains(REFUSAL), "{line}");
    }
    process.until_said("turn ends").await;

    process.sql("UPDATE daily_storage SET bytes = 4100000").await;
    assert!(process.play("gm /gm next").await.contains("you have used both"));
    for line in ["gm /conflict end", "gm /character delete name:Spare"] {
        assert!(!process.play(line).await.contains(REFUSAL), "{line}");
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
    assert_eq!([process.count("portraits").await, process.count("characters").await], [2, 2]);

    process.sql("UPDATE portraits SET picture = zeroblob(200000000) WHERE id = 1").await;
    let said = process.play("ann /character edit name:Elf portrait:p.png").await;
    assert!(said.contains("at most 200 MB"), "{said}");
    process.finish().await;
}
