//! Anyone can read the options of a command whose reply is public.

use crate::process::{Process, eventually};

#[tokio::test]
async fn what_a_post_hides_is_not_in_its_options() {
    let mut process = Process::start().await;
    process
        .play(
            "gm /conflict start system:L-Con
            ann /character create name:Elf
            ann /conflict join
            gm /conflict add name:Bear stats:STM 71, STR 90
            gm /conflict begin first:Players
            gm /character edit name:Bear stats:DEXT 72
            gm /character weapon name:Claw stats:73 Slash as:Bear
            gm /character ability name:Roar text:deal 74 Crush DMG as:Bear
            gm /gm adjust character:Bear track:Strength by:-75
            gm /declare action:Attack description:Plan 76.
            gm /roll dice:d6 against:79
            ann /roll dice:d6 + 77 secret:True
            ann /declare action:Attack description:Strikes.
            gm /defend action:Dodge absorb:78",
        )
        .await;
    process.until_said("Dodge").await;
    process.until_there_are(0, "outbox").await;
    let posts = process.finish().await;
    assert_eq!(posts, Vec::from_iter(1..=posts.len() as u32));
    let world = process.discord.world();
    let public = world.messages.iter().filter(|message| message.only_for.is_none());
    let options: String = public.map(|message| message.options.to_string()).collect();
    assert!(options.contains("Strikes."), "an ordinary command is still its own reply");
    assert!((71..=79).all(|secret| !options.contains(&secret.to_string())), "{options}");
}

#[tokio::test]
async fn a_secret_roll_is_refused_where_its_public_line_could_never_be_posted() {
    let mut process = Process::start().await;
    process.discord.world().denied.insert(crate::stand_in::id_of("general"), 1 << 11);
    assert!(process.play("ann /roll secret:True").await.contains("Send Messages"));
    assert!(process.play("ann /roll").await.contains("Roll #1"));
    assert_eq!(process.finish().await, [1]);
}

#[tokio::test]
async fn a_secret_roll_that_is_held_keeps_no_later_roll_out_of_sight() {
    let (mut process, thread) = (Process::start().await, "general/!plot");
    process.play_in(thread, "ann /roll secret:True").await;
    eventually("the refusal", async || process.log().contains("the backlog waits")).await;
    assert!(process.reply_to(process.send_in(thread, "bo /roll")).await.only_for.is_none());
    process.discord.mention(thread);
    process.until_there_are(0, "outbox").await;
    assert_eq!(process.finish().await, [2, 1]);
}
