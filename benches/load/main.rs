//! The real process under load, beside a bare handler. `docs/performance.md` has the method.
//!
//! `cargo bench --bench load -- cost alone beside scale rounds odds campaign games neighbours upgrade soak` names the parts to run. It needs Linux.

mod baseline;
mod campaign;
#[allow(dead_code, reason = "the tests check the answers")]
#[path = "../../tests/e2e/heavy.rs"]
mod heavy;
mod neighbours;
#[allow(dead_code, reason = "the tests use parts that this does not")]
#[path = "../../tests/e2e/process.rs"]
mod process;
mod scripts;
#[allow(dead_code, unused_imports, reason = "the prompt uses parts that this does not")]
#[path = "../../src/practice/stand_in/mod.rs"]
mod stand_in;
mod subject;

use std::time::Duration;

use self::scripts::Kind;
use self::subject::{Sample, Subject};

const BE_THE_BASELINE: &str = "--be-the-baseline";
const TABLES: usize = 8;
const SIDE: usize = 4;
/// Subjects take turns this many times, so that a slow spell of the machine falls on them all.
const TURNS: usize = 5;

#[tokio::main]
async fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    if arguments == [BE_THE_BASELINE] {
        return baseline::run().await.unwrap();
    }
    let wants = |part| arguments.is_empty() || arguments.iter().any(|it| it == part);
    if wants("cost") {
        cost().await;
    }
    if let Some(other) = std::env::var_os("BESIDE").filter(|_| wants("beside")) {
        beside(other).await;
    }
    if wants("alone") {
        alone().await;
    }
    if wants("upgrade") {
        upgrade().await;
    }
    if wants("scale") {
        scale().await;
    }
    if wants("rounds") {
        rounds().await;
    }
    if wants("odds") {
        odds().await;
    }
    if wants("games") {
        games().await;
    }
    if wants("campaign") {
        campaign::run().await;
    }
    if wants("neighbours") {
        neighbours::run().await;
    }
    if wants("soak") {
        soak().await;
    }
}

async fn rolls(subject: &Subject, each: usize) -> Sample {
    subject
        .measure(&Vec::from_iter(
            (0..TABLES).map(|n| (format!("dice{n}"), scripts::rolls(n, each))),
        ))
        .await
}

async fn open(subject: &Subject, kind: Kind) -> String {
    let table = subject.new_table();
    subject.process.play_in(&table, &scripts::opening(&table, kind, SIDE)).await;
    table
}

async fn actions(subject: &Subject, kind: Kind) -> Sample {
    let mut tables = Vec::new();
    for _ in 0..TABLES {
        let table = open(subject, kind).await;
        tables.push((table.clone(), scripts::rounds(&table, kind, SIDE, 5)));
    }
    subject.measure(&tables).await
}

/// Prints each row's medians, and its processor time as a multiple of the first row's.
fn report<const N: usize>(names: [&str; N], turns: &[[Sample; N]]) {
    let median = |row: usize, figure: fn(&Sample) -> f64| {
        let mut figures = Vec::from_iter(turns.iter().map(|turn| figure(&turn[row])));
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    println!("\n{:32}{:>12}{:>8}{:>12}{:>10}", "", "processor", "ratio", "a second", "p99");
    for (row, name) in names.iter().enumerate() {
        let [ms, first] = [row, 0].map(|row| median(row, |it| it.processor_ms));
        let (rate, p99) = (median(row, |it| it.per_second), median(row, |it| it.p99_ms));
        println!("{name:32}{ms:>9.3} ms{:>8.2}{rate:>12.0}{p99:>7.1} ms", ms / first);
    }
}

async fn cost() {
    let (baseline, bot, mut turns) =
        (Subject::start(true).await, Subject::start(false).await, Vec::new());
    for _ in 0..TURNS {
        turns.push([
            rolls(&baseline, 500).await,
            rolls(&bot, 500).await,
            actions(&bot, Kind::Social).await,
            actions(&bot, Kind::Combat).await,
        ]);
    }
    report(["baseline", "/roll", "Social action", "Combat action"], &turns);
}

/// One channel, where no command can share its sync with another.
async fn alone() {
    let (baseline, bot, mut turns) =
        (Subject::start(true).await, Subject::start(false).await, Vec::new());
    let dice = [("dice".to_owned(), scripts::rolls(0, 2000))];
    let play = async |side, rounds| {
        let table = bot.new_table();
        bot.process.play_in(&table, &scripts::opening(&table, Kind::Social, side)).await;
        bot.measure(&[(table.clone(), scripts::rounds(&table, Kind::Social, side, rounds))]).await
    };
    for _ in 0..TURNS {
        turns.push([
            baseline.measure(&dice).await,
            bot.measure(&dice).await,
            play(SIDE, 20).await,
            play(30, 2).await,
        ]);
    }
    report(["baseline", "/roll", "an action among 8", "an action among 60"], &turns);
}

async fn upgrade() {
    let mut subject = Subject::start(false).await;
    subject.process.stop("TERM").await;
    let path = subject.process.path("crossroads.db");
    std::fs::copy("tests/fixtures/1-l-con.db", &path).unwrap();
    subject.process.sql(scripts::OLD_CROWD).await;
    let size = || path.metadata().unwrap().len() / 1_000_000;
    let (entries, before, start) =
        (subject.process.count("log").await, size(), std::time::Instant::now());
    subject.boot_slowly().await;
    let (time, peak, wal) = (
        start.elapsed(),
        subject.peak_mb(),
        subject.process.path("crossroads.db-wal").metadata().unwrap().len(),
    );
    subject.process.stop("TERM").await;
    println!(
        "\nupgrade: {entries} entries in {time:.0?}, peak {peak:.0} MB; {before} MB became {} MB, with a WAL of {} MB",
        size(),
        wal / 1_000_000
    );
}

/// This build and the one that `BESIDE` names, at the same time, so that they share the noise.
async fn beside(other: std::ffi::OsString) {
    let bots = [Subject::of(Some(other), false).await, Subject::start(false).await];
    for kind in [None, Some(Kind::Social), Some(Kind::Combat)] {
        let measure = async |bot| match kind {
            None => rolls(bot, 500).await,
            Some(kind) => actions(bot, kind).await,
        };
        let mut turns = Vec::new();
        for _ in 0..2 * TURNS + 1 {
            let (other, this) = tokio::join!(measure(&bots[0]), measure(&bots[1]));
            turns.push([other, this]);
        }
        report(["the other build", "this build"], &turns);
    }
}

/// The tutorial's game, played in teams as Crossroads SF is, and at the same time as that.
async fn games() {
    let (built_in, file, mut turns) =
        (Subject::start(false).await, Subject::start(false).await, Vec::new());
    let text = include_str!("../../examples/lantern.toml")
        .replace("order = \"rolled\"", "order = \"teams\"\neffects = \"end-of-turn\"");
    file.process.attach(&[("g.toml", text.replace("actions = 2", "actions = 1"))]);
    file.process.play("gm /game add file:g.toml").await;
    for _ in 0..2 * TURNS + 1 {
        turns.push(
            tokio::join!(actions(&built_in, Kind::Combat), actions(&file, Kind::File)).into(),
        );
    }
    report(["an action, built in", "an action, in a file game"], &turns);
}

async fn scale() {
    let mut subjects =
        [Subject::start(true).await, Subject::start(false).await, Subject::start(false).await];
    let crowded = &mut subjects[2];
    let table = open(crowded, Kind::Social).await;
    crowded
        .process
        .play_in(&table, &format!("{table}-gm /settings set name:deadline value:2 days"))
        .await;
    crowded.measure(&[(table.clone(), scripts::rounds(&table, Kind::Social, SIDE, 5))]).await;
    crowded.process.stop("TERM").await;
    crowded.process.unbundle().await;
    crowded.process.sql(scripts::CROWD).await;
    let [tables, entries, alarms] = ["tables", "log", "waits WHERE play_alarm"];
    let (process, size) =
        (&crowded.process, crowded.process.path("crossroads.db").metadata().unwrap().len());
    println!(
        "\ncrowded: {} conflicts, {} deadlines, {} log entries, {} MB",
        process.count(tables).await,
        process.count(alarms).await,
        process.count(entries).await,
        size / 1_000_000
    );
    crowded.boot_and_bundle().await;

    println!("{:32}{:>12}{:>12}{:>20}", "", "start-up", "idle", "idle processor");
    for (subject, name) in subjects.iter_mut().zip(["baseline", "empty", "crowded"]) {
        let start = subject.restart().await.as_secs_f64() * 1e3;
        subject.settle().await;
        let (used, at_first) = (subject.fine_processor_time(), subject.resident_mb());
        tokio::time::sleep(Duration::from_secs(30)).await;
        let idling = subject.fine_processor_time().saturating_sub(used).as_secs_f64() * 1e3 / 30.0;
        // Some kernels take back the pages of a program that is idle.
        let memory = subject.resident_mb().max(at_first);
        println!("{name:32}{start:>9.0} ms{memory:>9.1} MB{idling:>15.2} ms/s");
    }

    let ([baseline, empty, crowded], mut rolled, mut acted) = (&subjects, Vec::new(), Vec::new());
    for _ in 0..TURNS {
        rolled.push([
            rolls(empty, 500).await,
            rolls(crowded, 500).await,
            rolls(baseline, 500).await,
        ]);
        acted.push([actions(empty, Kind::Social).await, actions(crowded, Kind::Social).await]);
    }
    report(["/roll, empty", "/roll, crowded", "baseline"], &rolled);
    report(["action, empty", "action, crowded"], &acted);
}

async fn rounds() {
    let (baseline, young, old) =
        (Subject::start(true).await, Subject::start(false).await, Subject::start(false).await);
    let play = async |subject: &Subject, table: &String, rounds| {
        subject
            .measure(&[(table.clone(), scripts::rounds(table, Kind::Social, SIDE, rounds))])
            .await
    };
    let (table, mut turns) = (open(&old, Kind::Social).await, Vec::new());
    play(&old, &table, 500).await;
    // One table at a time is the noisiest load.
    for _ in 0..2 * TURNS + 1 {
        let (new, bare) =
            (open(&young, Kind::Social).await, [("dice".to_owned(), scripts::rolls(0, 2000))]);
        turns.push([
            play(&young, &new, 20).await,
            play(&old, &table, 20).await,
            baseline.measure(&bare).await,
        ]);
    }
    report(["action, rounds 1 to 20", "action, from round 501", "baseline"], &turns);
    println!("undo steps kept: {}", old.process.count("undo").await);
}

async fn odds() {
    let (baseline, bot, mut turns) =
        (Subject::start(true).await, Subject::start(false).await, Vec::new());
    let games = ["Crossroads SF", "L-Con", "Yzyrra"];
    for game in games {
        let opening = format!(
            "gm /conflict start system:{game} kind:Combat\ngm /conflict add name:Orc\n{game:.1} /character create name:Hero\n{game:.1} /conflict join\ngm /conflict begin first:Players"
        );
        bot.process.play_in(game, &opening).await;
    }
    let ask = async |game: &str, query: &str| {
        bot.measure(&[(game.to_owned(), vec![format!("{game:.1} /odds {query}"); 100])]).await
    };
    for _ in 0..TURNS {
        turns.push([
            baseline.measure(&[("dice".to_owned(), scripts::rolls(0, 1000))]).await,
            ask(games[0], "dice:3d6+2 mods:a1 against:10").await,
            ask(games[1], "action:Attack").await,
            ask(games[2], "stat:Agility mods:Bloom against:Orc").await,
        ]);
    }
    report(["baseline", "/odds, dice", "/odds, L-Con attack", "/odds, Yzyrra contest"], &turns);
}

async fn soak() {
    let (baseline, bot, mut sent) = (Subject::start(true).await, Subject::start(false).await, 0);
    println!("\n{:>10}{:>12}{:>12}", "commands", "resident", "baseline");
    while sent < 1_000_000 {
        sent += rolls(&bot, 12_380).await.commands + actions(&bot, Kind::Combat).await.commands;
        rolls(&baseline, 1000).await;
        println!("{sent:>10}{:>9.1} MB{:>9.1} MB", bot.resident_mb(), baseline.resident_mb());
    }
}
