//! What one member's heaviest input does to a roll in another channel, and to the bot's memory.

use std::time::{Duration, Instant};

use serenity::futures::future::join_all;

use crate::heavy::{self, Heavy};
use crate::stand_in::{ChannelMember, World};
use crate::subject::Subject;

/// As many commands as the flood limit lets one user send at once.
const BURST: usize = 50;

pub async fn run() {
    println!("\n{:28}{:>6}{:>12}{:>16}{:>12}", "", "sent", "processor", "slowest roll", "peak");
    for side_size in [8, 15, 30] {
        measure(heavy::big_turn(side_size)).await;
    }
    measure(heavy::long_stun()).await;
    measure(heavy::worst_game(30)).await;
    for heavy in heavy::all() {
        measure(as_a_burst(heavy)).await;
    }
    measure(as_a_burst(wide_odds())).await;
    keystrokes().await;
}

fn as_a_burst(heavy: Heavy) -> Heavy {
    Heavy { lines: heavy.lines.into_iter().cycle().take(BURST).collect(), ..heavy }
}

fn wide_odds() -> Heavy {
    Heavy {
        name: "wide odds",
        files: Vec::new(),
        before: Vec::new(),
        lines: vec!["eve /odds dice:d10000*d95 against:d10000*d95".to_owned()],
        answer: "",
    }
}

async fn measure(heavy: Heavy) {
    let bot = Subject::bot().await;
    bot.process.attach(&heavy.files);
    bot.process.play(&heavy.before.join("\n")).await;
    bot.settle().await;

    let processor_before = bot.usage().processor_time();
    let interactions: Vec<u64> = heavy.lines.iter().map(|line| bot.process.send(line)).collect();
    let until_all_are_answered = async {
        join_all(interactions.iter().map(|&id| until_answered(&bot, id))).await;
        // The roll that was in hand may have been the one to wait.
        tokio::time::sleep(Duration::from_secs(1)).await;
    };
    let ((), slowest) = bot.slowest_roll_during(until_all_are_answered).await;

    let sent = interactions.len();
    let ms_each = (bot.usage().processor_time() - processor_before).as_millis() / sent as u128;
    let slowest_ms = slowest.as_millis();
    let peak_mb = bot.usage().peak_mb();
    println!("{:28}{sent:>6}{ms_each:>9} ms{slowest_ms:>13} ms{peak_mb:>9.0} MB", heavy.name);
}

/// Waits, however long it takes, for a reply that is more than a deferral.
async fn until_answered(bot: &Subject, interaction: u64) {
    let is_answered = |world: &World| {
        let reply = world.message(world.interactions[&interaction].reply?)?;
        if reply.body["content"] == "Thinking…" { None } else { Some(()) }
    };
    while bot.process.discord.until(is_answered).await.is_none() {}
}

/// How long a suggestion takes on a server with very many characters.
async fn keystrokes() {
    const KEYSTROKES: u32 = 100;
    let bot = Subject::bot().await;
    let process = &bot.process;
    for user in 0..40 {
        let names: String = (0..500).map(|hero| format!("Hero {user:02} of {hero:03}\n")).collect();
        process.attach(&[("r.csv", format!("Name\n{names}"))]);
        process.play(&format!("u{user} /character import file:r.csv\nu{user} press Import")).await;
    }

    let seat = ChannelMember { user: "u0", channel: "general", roles: &Default::default() };
    let start = Instant::now();
    for _ in 0..KEYSTROKES {
        let interaction = process.discord.send_keystroke(seat, "/character show name:H").unwrap();
        process.discord.answer(interaction).await.unwrap();
    }
    let ms_each = (start.elapsed() / KEYSTROKES).as_secs_f64() * 1e3;
    println!("a keystroke among 20,000 characters: {ms_each:.1} ms");
}
