//! What one member's heaviest input does to a roll in another channel, and to the bot's memory.

use std::time::{Duration, Instant};

use serenity::futures::future::join_all;

use crate::heavy::{self, Heavy};
use crate::stand_in::Seat;
use crate::subject::Subject;

pub async fn run() {
    let burst =
        |heavy: Heavy| Heavy { lines: heavy.lines.into_iter().cycle().take(50).collect(), ..heavy };
    let odds = Heavy {
        name: "wide odds",
        files: Vec::new(),
        before: Vec::new(),
        lines: vec!["eve /odds dice:d10000*d95 against:d10000*d95".to_owned()],
        answer: "",
    };
    let turns = [8, 15, 30]
        .map(heavy::big_turn)
        .into_iter()
        .chain([heavy::long_stun(), heavy::worst_game(30)]);
    println!("\n{:28}{:>6}{:>12}{:>16}{:>12}", "", "sent", "processor", "slowest roll", "peak");
    for heavy in turns.chain(heavy::all().into_iter().chain([odds]).map(burst)) {
        measure(&heavy).await;
    }
    keystrokes().await;
}

async fn measure(heavy: &Heavy) {
    let subject = Subject::start(false).await;
    let process = &subject.process;
    process.attach(&heavy.files);
    process.play(&heavy.before.join("\n")).await;
    subject.settle().await;
    let used = subject.processor_time();
    let sent = Vec::from_iter(heavy.lines.iter().map(|line| process.send(line)));
    let mut slowest = Duration::ZERO;
    let roll = async {
        loop {
            let (start, id) = (Instant::now(), process.send_in("elsewhere", "ann /roll dice:3d6"));
            process.discord.answer(id).await.unwrap();
            slowest = slowest.max(start.elapsed());
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    let answered = async {
        let replies = sent.iter().map(async |&id| {
            let is_there = |world: &crate::stand_in::World| {
                world
                    .message(world.exchanges[&id].reply?)
                    .filter(|it| it.body["content"] != "Thinking…")
                    .map(drop)
            };
            while process.discord.until(is_there).await.is_none() {}
        });
        join_all(replies).await;
        // The roll that was in hand may have been the one to wait.
        tokio::time::sleep(Duration::from_secs(1)).await;
    };
    tokio::select! { () = answered => {}, () = roll => {} }
    let each = (subject.processor_time() - used).as_millis() / sent.len() as u128;
    let (slowest, peak) = (slowest.as_millis(), subject.peak_mb());
    println!("{:28}{:>6}{each:>9} ms{slowest:>13} ms{peak:>9.0} MB", heavy.name, sent.len());
}

async fn keystrokes() {
    let subject = Subject::start(false).await;
    let (process, roles) = (&subject.process, Default::default());
    for user in 0..40 {
        let names: String = (0..500).map(|n| format!("Hero {user:02} of {n:03}\n")).collect();
        process.attach(&[("r.csv", format!("Name\n{names}"))]);
        process.play(&format!("u{user} /character import file:r.csv\nu{user} press Import")).await;
    }
    let (seat, start) = (Seat { user: "u0", channel: "general", roles: &roles }, Instant::now());
    for _ in 0..100 {
        let id = process.discord.command(seat, "/character show name:H", true).unwrap();
        process.discord.answer(id).await.unwrap();
    }
    println!("a keystroke among 20,000 characters: {:.1} ms", start.elapsed().as_secs_f64() * 10.0);
}
