//! Whether the bot slows or swells with much data, a long conflict or a long run.

use std::time::{Duration, Instant};

use crate::report::{MANY_TURNS, TURNS, report};
use crate::scripts::ConflictKind;
use crate::subject::Subject;

/// A bot with 10,000 conflicts, beside one with none.
pub async fn crowded_database() {
    let mut baseline = Subject::baseline().await;
    let mut empty = Subject::bot().await;
    let mut crowded = crowded_bot().await;

    println!("{:32}{:>12}{:>12}{:>20}", "", "start-up", "idle", "idle processor");
    restart_and_idle("baseline", &mut baseline).await;
    restart_and_idle("empty", &mut empty).await;
    restart_and_idle("crowded", &mut crowded).await;

    let mut rolls = Vec::new();
    let mut actions = Vec::new();
    for _ in 0..TURNS {
        rolls.push([
            empty.rolls_in_many_channels(500).await,
            crowded.rolls_in_many_channels(500).await,
            baseline.rolls_in_many_channels(500).await,
        ]);
        actions.push([
            empty.actions_in_many_channels(ConflictKind::Social).await,
            crowded.actions_in_many_channels(ConflictKind::Social).await,
        ]);
    }
    report(["/roll, empty", "/roll, crowded", "baseline"], &rolls);
    report(["action, empty", "action, crowded"], &actions);
}

async fn crowded_bot() -> Subject {
    let mut bot = Subject::bot().await;
    let fight = bot.open_fight(ConflictKind::Social).await;
    let set_a_deadline = format!("{} /settings set name:deadline value:2 days", fight.gm());
    bot.process.play_in(&fight.channel, &set_a_deadline).await;
    bot.measure(&[fight.rounds(5)]).await;

    bot.process.stop("TERM").await;
    bot.process.unbundle().await;
    bot.process.sql(CROWD).await;
    println!(
        "\ncrowded: {} conflicts, {} deadlines, {} log entries, {} MB",
        bot.process.count("tables").await,
        bot.process.count("waits WHERE play_alarm").await,
        bot.process.count("log").await,
        file_mb(&bot, "crossroads.db")
    );
    bot.boot_and_bundle().await;
    bot
}

/// Prints a subject's time to start, and what it uses when it has nothing to do.
async fn restart_and_idle(name: &str, subject: &mut Subject) {
    const IDLE: Duration = Duration::from_secs(30);
    let start_ms = subject.restart().await.as_secs_f64() * 1e3;
    subject.settle().await;

    let usage = subject.usage();
    let processor_before = usage.fine_processor_time();
    let mb_before = usage.resident_mb();
    tokio::time::sleep(IDLE).await;
    let used = usage.fine_processor_time().saturating_sub(processor_before);
    let ms_a_second = used.div_duration_f64(IDLE) * 1e3;
    // Some kernels take back the pages of a program that is idle.
    let mb = usage.resident_mb().max(mb_before);
    println!("{name:32}{start_ms:>9.0} ms{mb:>9.1} MB{ms_a_second:>15.2} ms/s");
}

/// An action after 500 rounds, beside one in a new conflict.
pub async fn long_conflict() {
    let baseline = Subject::baseline().await;
    let young = Subject::bot().await;
    let old = Subject::bot().await;
    let old_fight = old.open_fight(ConflictKind::Social).await;
    old.measure(&[old_fight.rounds(500)]).await;

    let mut turns = Vec::new();
    for _ in 0..MANY_TURNS {
        let new_fight = young.open_fight(ConflictKind::Social).await;
        turns.push([
            young.measure(&[new_fight.rounds(20)]).await,
            old.measure(&[old_fight.rounds(20)]).await,
            baseline.rolls_in_one_channel(2000).await,
        ]);
    }
    report(["action, rounds 1 to 20", "action, from round 501", "baseline"], &turns);
    println!("undo steps kept: {}", old.process.count("undo").await);
}

/// The first start on a crowded database of release 1.
pub async fn upgrade() {
    let mut bot = Subject::bot().await;
    bot.process.stop("TERM").await;
    std::fs::copy("tests/fixtures/1-l-con.db", bot.process.path("crossroads.db")).unwrap();
    bot.process.sql(OLD_CROWD).await;
    let entries = bot.process.count("log").await;
    let mb_before = file_mb(&bot, "crossroads.db");

    let start = Instant::now();
    bot.boot_without_a_timeout().await;
    let time = start.elapsed();
    let peak_mb = bot.usage().peak_mb();
    let wal_mb = file_mb(&bot, "crossroads.db-wal");

    bot.process.stop("TERM").await;
    let mb_after = file_mb(&bot, "crossroads.db");
    println!(
        "\nupgrade: {entries} entries in {time:.0?}, peak {peak_mb:.0} MB; {mb_before} MB became {mb_after} MB, with a WAL of {wal_mb} MB"
    );
}

/// Memory over a million commands.
pub async fn soak() {
    let baseline = Subject::baseline().await;
    let bot = Subject::bot().await;
    let mut sent = 0;
    println!("\n{:>10}{:>12}{:>12}", "commands", "resident", "baseline");
    while sent < 1_000_000 {
        sent += bot.rolls_in_many_channels(12_380).await.commands;
        sent += bot.actions_in_many_channels(ConflictKind::Combat).await.commands;
        baseline.rolls_in_many_channels(1000).await;
        let bot_mb = bot.usage().resident_mb();
        let baseline_mb = baseline.usage().resident_mb();
        println!("{sent:>10}{bot_mb:>9.1} MB{baseline_mb:>9.1} MB");
    }
}

fn file_mb(subject: &Subject, name: &str) -> u64 {
    subject.process.path(name).metadata().unwrap().len() / 1_000_000
}

/// Copies the channel that has been played in 10,000 times, over 1,000 servers, with 100 log
/// entries, three undo steps and a running deadline each.
const CROWD: &str = "
    CREATE TEMP TABLE copies AS
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
        SELECT (1 << 58) + i * 28823037615171 AS copy, (1 << 58) + i % 1000 AS home FROM n;
    CREATE TEMP TABLE entries AS SELECT * FROM log ORDER BY number DESC LIMIT 100;
    CREATE TEMP TABLE steps AS SELECT * FROM undo ORDER BY id DESC LIMIT 3;
    INSERT INTO tables SELECT copy, home, format, record FROM copies, tables;
    INSERT INTO waits SELECT copy, home, users, play_alarm FROM copies, waits;
    INSERT INTO boards SELECT copy, conflict, message, digest, play_due, tried_after FROM copies, boards;
    INSERT INTO settings SELECT home, copy, name, value, author FROM copies, settings;
    INSERT INTO characters (server, owner, name, folded, npc, chosen, format, sheet)
        SELECT home, owner + copy, name, folded, npc, chosen, format, sheet FROM copies, characters;
    INSERT INTO undo (channel, format, step, packed) SELECT copy, format, step, packed FROM copies, steps;
    INSERT INTO log SELECT copy, number, conflict, round, user, at, undone, format, entry, post, NULL, NULL FROM copies CROSS JOIN entries;
    INSERT OR IGNORE INTO deliveries SELECT channel, post, post, 0 FROM log;
";

/// The same for a database as release 1 left it.
const OLD_CROWD: &str = "
    CREATE TEMP TABLE copies AS
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
        SELECT (1 << 58) + i * 28823037615171 AS copy, (1 << 58) + i % 1000 AS home FROM n;
    CREATE TEMP TABLE entries AS SELECT row_number() OVER () AS place, * FROM log, (VALUES (1), (2), (3), (4), (5)) LIMIT 100;
    CREATE TEMP TABLE steps AS SELECT * FROM undo ORDER BY id DESC LIMIT 3;
    INSERT INTO tables SELECT copy, home, format, record FROM copies, (SELECT * FROM tables LIMIT 1);
    INSERT INTO undo (channel, format, step) SELECT copy, format, step FROM copies, steps;
    INSERT INTO log SELECT copy, place, conflict, round, user, at, undone, format, entry, post FROM copies CROSS JOIN entries;
";
