//! A turn's message is edited as safely as it is posted, and carries its portrait.

use std::io::Cursor;

use crate::process::{Process, post_number};
use crate::stand_in::{BotMessage, id_of};

/// Elf has declared, and so has a message that her roll will edit.
async fn declared() -> (Process, BotMessage) {
    let mut process = Process::prepare().await;
    process.env.push(("FLOOD_LIMIT", "1000"));
    process.boot().await;
    process.attach(&[]);
    let mut png = Cursor::new(Vec::new());
    image::RgbImage::new(900, 600).write_to(&mut png, image::ImageFormat::Png).unwrap();
    std::fs::write(process.path("elf.png"), png.into_inner()).unwrap();
    process
        .play(
            "gm /conflict start kind:Combat
        ann /character create name:Elf portrait:elf.png
        ann /conflict join
        gm /conflict add name:Orc
        gm /conflict begin first:Players range:Adjacent
        ann /declare action:Attack description:She leaps.",
        )
        .await;
    let card = process.until_said("She leaps.").await;
    process.until_there_are(0, "outbox").await;
    (process, card)
}

/// The token of her command has run out, so an edit is a request of the bot's own.
async fn declared_long_ago() -> (Process, BotMessage) {
    let (process, card) = declared().await;
    process.discord.world().seconds_ahead += 3600;
    (process, card)
}

fn edit_of(message: &BotMessage) -> String {
    format!("PATCH channels/{}/messages/{}", message.channel, message.id)
}

async fn rolled(process: &Process) -> BotMessage {
    let shown = process.until_said("Unarmed at Orc: awaits the defence").await;
    process.until_there_are(0, "edits").await;
    shown
}

#[tokio::test]
async fn an_edit_outlasts_a_kill_a_fault_and_45_days_and_keeps_the_portrait() {
    let (mut process, card) = declared_long_ago().await;
    process.fail(&edit_of(&card), None, false);
    assert!(process.play("ann /roll").await.contains("3d6 ("), "the roller has a receipt");
    process.until_faults_are_used().await;
    process.stop("KILL").await;
    process.discord.world().seconds_ahead += 45 * 86_400;
    process.fail(&edit_of(&card), Some((429, 30046)), false);
    process.boot().await;
    let shown = rolled(&process).await;
    assert_eq!(shown.id, card.id);
    for message in [card, shown] {
        let (name, jpeg) = message.files.first_key_value().unwrap();
        assert_eq!(message.embeds()[0]["thumbnail"]["url"], format!("attachment://{name}"));
        assert_eq!(image::load_from_memory(jpeg).unwrap().width(), 160);
    }
    process.finish().await;
}

#[tokio::test]
async fn a_fresh_reply_is_edited_with_its_own_token() {
    let (mut process, card) = declared().await;
    process.play("ann /roll").await;
    let shown = rolled(&process).await;
    assert!(shown.id == card.id && shown.files.len() == 1);
    assert!(!process.discord.world().requests.contains(&edit_of(&card)));
    process.finish().await;
    assert!(!process.log().contains("secret-"));
}

#[tokio::test]
async fn an_archived_thread_is_reopened_for_an_edit() {
    let (mut process, card) = declared_long_ago().await;
    process.discord.world().archived.insert(id_of("general"));
    process.play("ann /roll").await;
    assert_eq!(rolled(&process).await.id, card.id);
    process.finish().await;
}

#[tokio::test]
async fn a_deleted_message_is_posted_again_and_edited_from_then_on() {
    let (mut process, card) = declared().await;
    process.discord.world().messages.retain(|it| it.id != card.id);
    process.play("ann /roll").await;
    let again = rolled(&process).await;
    assert!(again.text().contains("She leaps.") && post_number(&again) == post_number(&card));
    process.play("gm /defend action:Waive").await;
    assert_eq!(process.until_said("Unarmed at Orc: hits").await.id, again.id);
    process.finish().await;
}

#[tokio::test]
async fn a_reply_that_can_no_longer_be_edited_is_posted_again() {
    let (mut process, card) = declared_long_ago().await;
    process.fail(&edit_of(&card), Some((403, 50005)), false);
    process.play("ann /roll").await;
    let again = rolled(&process).await;
    assert!(again.id != card.id && again.text().contains("She leaps."));
    process.finish().await;
}

#[tokio::test]
async fn changes_that_come_during_an_edit_make_one_more() {
    let (mut process, card) = declared_long_ago().await;
    process.fail(&edit_of(&card), None, true);
    process.play("ann /declare action:Attack description:Draft 0.").await;
    process.until_faults_are_used().await;
    for draft in 1..=12 {
        process.play(&format!("ann /declare action:Attack description:Draft {draft}.")).await;
    }
    assert_eq!(process.until_said("Draft 12.").await.id, card.id);
    // A slow machine may spread the drafts over a few edits.
    assert!(
        process.discord.world().requests.iter().filter(|it| **it == edit_of(&card)).count() <= 5
    );
    process.finish().await;
}

#[tokio::test]
async fn what_is_past_a_limit_is_refused_in_private_and_given_back() {
    let (mut process, _) = declared().await;
    let words = format!("{}*END*", "Words. ".repeat(850));
    let refusal = process.reply_to(process.send(&format!("ann /say text:{words}"))).await;
    assert!(refusal.only_for.is_some() && refusal.text().contains("at most 4000"));
    assert!(process.until_said("*END*").await.only_for.is_some());
    process
        .attach(&[("notes.png", "Not a picture.".to_owned()), ("huge.png", "x".repeat(9 << 20))]);
    for (file, cause) in [("notes.png", "no picture"), ("huge.png", "at most 8 MB")] {
        assert!(
            process
                .play(&format!("ann /character edit name:Elf portrait:{file}"))
                .await
                .contains(cause)
        );
    }
    let whole = &words[words.len() - 4000..];
    assert!(process.play(&format!("ann /say text:{whole}")).await.contains(whole.trim()));
    process.play("ann /privacy delete\nann press Delete my data").await;
    assert_eq!(process.count("portraits").await, 0);
    process.finish().await;
}
