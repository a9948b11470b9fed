//! Deadlines and boards on the real clock.

use crate::process::Process;
use crate::stand_in::BotMessage;

const READY: &str = "ann /character create name:Elf
gm /conflict start
gm /conflict add name:Noble
ann /conflict join
gm /settings set name:deadline value:10s";

#[tokio::test]
async fn a_deadline_outlasts_a_kill_and_fires_once() {
    let mut process = Process::start().await;
    process.play(READY).await;
    process.play("gm /conflict begin first:Players").await;
    process.until_said("The deadline is near").await;
    process.stop("KILL").await;
    process.boot().await;
    process.until_said("Players: turn ends").await;
    let shows_the_next_turn =
        |m: &&BotMessage| m.is_a_board() && m.is_pinned && m.text().contains("Noble to declare");
    process
        .discord
        .until(|world| world.messages.iter().find(shows_the_next_turn).map(drop))
        .await
        .unwrap();
    process.finish().await;
    let world = process.discord.world();
    let times = |words| world.messages.iter().filter(|m| m.text().contains(words)).count();
    assert_eq!(
        ["and then I act for Elf", "so I act for **Elf**", "The board"].map(times),
        [1, 1, 1]
    );
}
