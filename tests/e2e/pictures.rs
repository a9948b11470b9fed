//! Messages with several files, by each route that posts or edits one.

use crate::process::Process;
use crate::stand_in::permissions::ATTACH_FILES;
use crate::stand_in::{BotMessage, id_of};

/// Noble and Queen have portraits, and it is their turn.
async fn court() -> Process {
    let process = Process::start().await;
    process.attach(&[]);
    for (name, shade) in [("noble.png", 10), ("queen.png", 200)] {
        let picture = image::RgbImage::from_pixel(64, 64, image::Rgb([shade; 3]));
        picture.save(process.path(name)).unwrap();
    }
    process
        .play(
            "gm /character create name:Noble npc:True portrait:noble.png
            gm /character create name:Queen npc:True portrait:queen.png
            ann /character create name:Elf
            gm /conflict start kind:Combat
            gm /conflict add name:Noble team:Court
            gm /conflict add name:Queen team:Court
            ann /conflict join
            gm /conflict begin first:Court range:Adjacent
            gm /declare as:Noble action:Attack target:Elf description:He lunges.",
        )
        .await;
    process.until_said("He lunges.").await;
    process.until_there_are(0, "outbox").await;
    process
}

async fn queen_joins_in(process: &Process) -> BotMessage {
    process.play("gm /declare as:Queen action:Attack target:Elf description:She follows.").await;
    process.until_said("She follows.").await
}

#[tokio::test]
async fn two_portraits_share_a_message_through_either_edit() {
    for seconds_later in [0, 3600] {
        let mut process = court().await;
        let first = process.until_said("He lunges.").await;
        process.discord.world().seconds_ahead += seconds_later;
        let both = queen_joins_in(&process).await;
        assert_eq!((both.id, both.files.len()), (first.id, 2));
        process.finish().await;
    }
}

#[tokio::test]
async fn two_portraits_share_a_message_that_is_posted_again() {
    let mut process = court().await;
    let first = process.until_said("He lunges.").await;
    process.discord.world().messages.retain(|message| message.id != first.id);
    assert_eq!(queen_joins_in(&process).await.files.len(), 2);
    process.finish().await;
}

#[tokio::test]
async fn an_edit_with_no_files_takes_the_old_ones_away() {
    let mut process = court().await;
    let first = process.until_said("He lunges.").await;
    assert_eq!(first.files.len(), 1);
    process.discord.world().seconds_ahead += 3600;
    process.discord.world().denied.insert(id_of("general"), ATTACH_FILES);
    let both = queen_joins_in(&process).await;
    assert_eq!((both.id, both.files.len()), (first.id, 0));
    process.finish().await;
}

#[tokio::test]
async fn an_invalid_message_goes_as_its_words_alone_by_every_route() {
    let mut process = court().await;
    process.until_there_are(1, "boards WHERE message IS NOT NULL").await;
    let first = process.until_said("He lunges.").await;
    process.discord.world().seconds_ahead += 3600;
    let invalid = Some((400, 50035));

    process.fail(
        &format!("PATCH channels/{}/messages/{}", first.channel, first.id),
        invalid,
        false,
    );
    let edited = queen_joins_in(&process).await;
    assert_eq!((edited.id, edited.files.len()), (first.id, 0));

    process.fail("POST interactions", invalid, false);
    let reply = process.reply_to(process.send("gm /say as:Queen text:Kneel.")).await;
    assert!(reply.only_for.is_none() && reply.text().contains("Kneel.") && reply.files.is_empty());

    process.fail("POST channels", invalid, false);
    process.play("gm /gm next\ngm /gm next").await;
    process.until_faults_are_used().await;
    process.until_there_are(0, "outbox").await;
    let is_plain =
        |message: &&BotMessage| message.text().contains("your turn.\n-# Discord refused");
    let summary = process.discord.world().messages.iter().find(is_plain).cloned().unwrap();
    assert_eq!(summary.body["allowed_mentions"]["users"], serde_json::json!([]));
    assert_eq!(summary.controls().count(), 0);

    for message in [edited, reply, summary] {
        assert!(message.text().contains("without its files, pings and buttons"));
    }
    process.finish().await;
}
