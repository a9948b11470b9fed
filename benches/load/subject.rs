//! A process under load, and what Linux says that it has used.

use std::cell::Cell;
use std::fs;
use std::time::{Duration, Instant};

use serenity::futures::future::join_all;

use crate::process::Process;

const REFUSAL: u32 = 0xE6_7E_22;
/// Enough that a turn's message is still there when its last edit comes.
const MOST_MESSAGES: usize = 1000;

/// A few users send years of play in minutes. What they store is still counted, and then forgotten.
const NO_DAILY_LIMIT: &str = "CREATE TRIGGER forgiven AFTER INSERT ON daily_storage
    WHEN new.bytes > 500000 BEGIN UPDATE daily_storage SET bytes = 0; END";

pub struct Subject {
    pub process: Process,
    is_the_baseline: bool,
    tables: Cell<usize>,
}

pub struct Sample {
    pub commands: usize,
    pub processor_ms: f64,
    pub per_second: f64,
    pub p99_ms: f64,
}

impl Subject {
    pub async fn start(is_the_baseline: bool) -> Self {
        Self::of(None, is_the_baseline).await
    }

    /// With a `program`, another build of the bot.
    pub async fn of(program: Option<std::ffi::OsString>, is_the_baseline: bool) -> Self {
        let mut process = Process::prepare().await;
        // The floodgate still counts every command.
        process.env = vec![("FLOOD_LIMIT", "1000000"), ("REQUEST_LIMIT", "1000000")];
        process.program = program.map_or(process.program.clone(), |it| vec![it]);
        if is_the_baseline {
            process.program =
                vec![std::env::current_exe().unwrap().into(), crate::BE_THE_BASELINE.into()];
        }
        let is_this_build =
            !is_the_baseline && process.program[0] == env!("CARGO_BIN_EXE_crossroads");
        process.boot().await;
        if is_this_build {
            process.sql(NO_DAILY_LIMIT).await;
        }
        Self { process, is_the_baseline, tables: Cell::new(0) }
    }

    pub fn new_table(&self) -> String {
        format!("t{}", self.tables.replace(self.tables.get() + 1))
    }

    /// Until every summary is posted and cleared, and the boards that follow a summary are up to date.
    pub async fn settle(&self) {
        if !self.is_the_baseline {
            let owed = "(SELECT 1 FROM outbox UNION ALL SELECT 1 FROM edits UNION ALL SELECT 1 FROM boards WHERE play_due < unixepoch() + 100)";
            self.process.until_there_are(0, owed).await;
        }
    }

    /// Plays each table's lines one after another, and the tables all at once.
    pub async fn measure(&self, tables: &[(String, Vec<String>)]) -> Sample {
        self.settle().await;
        let (used, start) = (self.processor_time(), Instant::now());
        let play = async |(table, lines): &(String, Vec<String>)| {
            let mut waits = Vec::new();
            for line in lines {
                waits.push(self.time(table, line).await);
            }
            waits
        };
        let mut waits = join_all(tables.iter().map(play)).await.concat();
        let (commands, elapsed) = (waits.len(), start.elapsed());
        self.settle().await;
        waits.sort_unstable();
        Sample {
            commands,
            processor_ms: (self.processor_time() - used).as_secs_f64() * 1e3 / commands as f64,
            per_second: commands as f64 / elapsed.as_secs_f64(),
            p99_ms: waits[commands * 99 / 100].as_secs_f64() * 1e3,
        }
    }

    async fn time(&self, table: &str, line: &str) -> Duration {
        let (start, id) = (Instant::now(), self.process.send_in(table, line));
        let answer = self.process.discord.until(|world| world.exchanges[&id].reply).await.unwrap();
        let wait = start.elapsed();

        let mut world = self.process.discord.world();
        let reply = world.message(answer).unwrap();
        assert!(
            reply.embeds().iter().all(|it| it["color"] != REFUSAL) && world.violations.is_empty(),
            "{line}: {}",
            reply.text()
        );
        // The stand-in would otherwise slow down with all that it remembers.
        let is_a_turn = reply.controls().any(|it| it["label"] == "Details");
        if !is_a_turn {
            world.exchanges.remove(&id);
        }
        while world.exchanges.len() > MOST_MESSAGES {
            world.exchanges.pop_first();
        }
        world.requests.clear();
        // A turn's message stays, since it is yet to be edited.
        world.messages.retain(|message| message.id != answer || is_a_turn);
        let surplus = world.messages.len().saturating_sub(MOST_MESSAGES);
        world
            .messages
            .extract_if(..surplus, |message| !message.is_pinned && !message.is_a_board())
            .count();
        wait
    }

    /// User and system time of all its threads, in the kernel's hundredths of a second.
    pub fn processor_time(&self) -> Duration {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process.id())).unwrap();
        let ticks = stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2);
        Duration::from_millis(10 * ticks.map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>())
    }

    /// The same in nanoseconds, which idling needs, but only of the threads that still run.
    pub fn fine_processor_time(&self) -> Duration {
        let threads = fs::read_dir(format!("/proc/{}/task", self.process.id())).unwrap();
        let stats = threads
            .filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("schedstat")).ok());
        stats
            .map(|stat| Duration::from_nanos(stat.split(' ').next().unwrap().parse().unwrap()))
            .sum()
    }

    pub fn resident_mb(&self) -> f64 {
        self.memory("VmRSS:")
    }

    pub fn peak_mb(&self) -> f64 {
        self.memory("VmHWM:")
    }

    fn memory(&self, key: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let kib = status.split(key).nth(1).unwrap().split_whitespace().next().unwrap();
        kib.parse::<f64>().unwrap() * 1024.0 / 1e6
    }

    /// For a log that has been made by SQL: the bot bundles it as it would after an upgrade.
    pub async fn boot_and_bundle(&mut self) {
        self.process.sql("PRAGMA user_version = 1").await;
        self.boot_slowly().await;
        self.restart().await;
    }

    pub async fn boot_slowly(&mut self) {
        self.process.spawn();
        while self.process.discord.until(|world| world.sessions.get(&0).map(drop)).await.is_none() {
        }
    }

    /// From starting the program until it has answered a command.
    pub async fn restart(&mut self) -> Duration {
        self.process.stop("TERM").await;
        let start = Instant::now();
        self.process.boot().await;
        self.time("start", "ann /roll dice:3d6+2").await;
        start.elapsed()
    }
}
