//! A process under load: this build of the bot, another build, or the baseline.

use std::cell::Cell;
use std::ffi::OsString;
use std::time::{Duration, Instant};

use serenity::futures::future::join_all;

use crate::process::Process;
use crate::scripts::{ConflictKind, Fight, Script};
use crate::stand_in::World;
use crate::usage::Usage;

/// How many channels are played in at once, where there are many.
const MANY_CHANNELS: usize = 8;
const USUAL_SIDE_SIZE: usize = 4;

const REFUSAL_COLOUR: u32 = 0xE6_7E_22;
/// How many the stand-in remembers: enough that a turn's message is still there when its last edit comes.
const MOST_MESSAGES: usize = 1000;

/// A few users send years of play in minutes. What they store is still counted, and then forgotten.
const NO_DAILY_LIMIT: &str = "CREATE TRIGGER forgiven AFTER INSERT ON daily_storage
    WHEN new.bytes > 500000 BEGIN UPDATE daily_storage SET bytes = 0; END";

pub struct Subject {
    pub process: Process,
    is_the_baseline: bool,
    fights_so_far: Cell<usize>,
}

/// What one load cost.
pub struct Sample {
    pub commands: usize,
    /// For each command.
    pub processor_ms: f64,
    pub per_second: f64,
    /// The wait that 99 replies in 100 beat.
    pub p99_ms: f64,
}

impl Subject {
    pub async fn bot() -> Self {
        let bot = Self::start(Process::prepare().await).await;
        bot.process.sql(NO_DAILY_LIMIT).await;
        bot
    }

    pub async fn other_build(program: OsString) -> Self {
        let mut process = Process::prepare().await;
        process.program = vec![program];
        Self::start(process).await
    }

    pub async fn baseline() -> Self {
        let mut process = Process::prepare().await;
        let this_benchmark = std::env::current_exe().unwrap();
        process.program = vec![this_benchmark.into(), crate::BE_THE_BASELINE.into()];
        Self { is_the_baseline: true, ..Self::start(process).await }
    }

    async fn start(mut process: Process) -> Self {
        // The limits are out of reach, but every command is still counted against them.
        process.env = vec![("FLOOD_LIMIT", "1000000"), ("REQUEST_LIMIT", "1000000")];
        process.boot().await;
        Self { process, is_the_baseline: false, fights_so_far: Cell::new(0) }
    }

    pub fn usage(&self) -> Usage {
        Usage { process_id: self.process.id() }
    }

    /// A fight in a channel of its own, of which nothing has been played.
    pub fn new_fight(&self, kind: ConflictKind) -> Fight {
        let number = self.fights_so_far.get();
        self.fights_so_far.set(number + 1);
        Fight { channel: format!("t{number}"), kind, side_size: USUAL_SIDE_SIZE }
    }

    /// A new fight, played up to its first turn.
    pub async fn open_fight(&self, kind: ConflictKind) -> Fight {
        let fight = self.new_fight(kind);
        self.process.play_in(&fight.channel, &fight.opening()).await;
        fight
    }

    pub async fn rolls_in_one_channel(&self, count: usize) -> Sample {
        self.measure(&[Script::rolls(0, count)]).await
    }

    pub async fn rolls_in_many_channels(&self, count_in_each: usize) -> Sample {
        let scripts: Vec<Script> =
            (0..MANY_CHANNELS).map(|number| Script::rolls(number, count_in_each)).collect();
        self.measure(&scripts).await
    }

    /// Five rounds of a new fight in each.
    pub async fn actions_in_many_channels(&self, kind: ConflictKind) -> Sample {
        let mut scripts = Vec::new();
        for _ in 0..MANY_CHANNELS {
            scripts.push(self.open_fight(kind).await.rounds(5));
        }
        self.measure(&scripts).await
    }

    /// Plays the scripts all at once.
    pub async fn measure(&self, scripts: &[Script]) -> Sample {
        self.settle().await;
        let processor_before = self.usage().processor_time();
        let start = Instant::now();
        let mut waits = join_all(scripts.iter().map(|script| self.play(script))).await.concat();
        let elapsed = start.elapsed();
        self.settle().await;
        let processor_time = self.usage().processor_time() - processor_before;

        let commands = waits.len();
        waits.sort_unstable();
        Sample {
            commands,
            processor_ms: processor_time.as_secs_f64() * 1e3 / commands as f64,
            per_second: commands as f64 / elapsed.as_secs_f64(),
            p99_ms: waits[commands * 99 / 100].as_secs_f64() * 1e3,
        }
    }

    /// Waits until every summary is posted and cleared, and the boards that follow a summary are up to
    /// date. One that changes in mid-turn is not due for a minute or more, and is not waited for.
    pub async fn settle(&self) {
        if self.is_the_baseline {
            return;
        }
        let owed = "(SELECT 1 FROM outbox UNION ALL SELECT 1 FROM edits
            UNION ALL SELECT 1 FROM boards WHERE play_due < unixepoch() + 5)";
        self.process.until_there_are(0, owed).await;
    }

    /// Returns how long each line waited for its reply.
    async fn play(&self, script: &Script) -> Vec<Duration> {
        let mut waits = Vec::new();
        for line in &script.lines {
            waits.push(self.time_reply(&script.channel, line).await);
        }
        waits
    }

    async fn time_reply(&self, channel: &str, line: &str) -> Duration {
        let discord = &self.process.discord;
        let start = Instant::now();
        let interaction = self.process.send_in(channel, line);
        let reply_id = discord.until(|world| world.interactions[&interaction].reply).await.unwrap();
        let wait = start.elapsed();

        let mut world = discord.world();
        let reply = world.message(reply_id).unwrap();
        let is_a_refusal = reply.embeds().iter().any(|embed| embed["color"] == REFUSAL_COLOUR);
        assert!(!is_a_refusal && world.violations.is_empty(), "{line}: {}", reply.text());

        // A turn's message stays, since it is yet to be edited.
        let is_a_turn = reply.controls().any(|control| control["label"] == "Details");
        if !is_a_turn {
            world.interactions.remove(&interaction);
            world.messages.retain(|message| message.id != reply_id);
        }
        forget_the_oldest(&mut world);
        wait
    }

    /// For a log that has been made by SQL: the bot bundles it as it would after an upgrade.
    pub async fn boot_and_bundle(&mut self) {
        self.process.sql("PRAGMA user_version = 1").await;
        self.boot_without_a_timeout().await;
        self.restart().await;
    }

    pub async fn boot_without_a_timeout(&mut self) {
        self.process.spawn();
        let has_logged_in = |world: &World| world.sessions.get(&0).map(drop);
        while self.process.discord.until(has_logged_in).await.is_none() {}
    }

    /// Returns the time from starting the program until it has answered a command.
    pub async fn restart(&mut self) -> Duration {
        self.process.stop("TERM").await;
        let start = Instant::now();
        self.process.boot().await;
        self.time_reply("start", "ann /roll dice:3d6+2").await;
        start.elapsed()
    }

    /// Rolls 20 times a second in another channel while `work` runs. Returns what `work` gave, and the
    /// longest that a roll waited.
    pub async fn slowest_roll_during<T>(&self, work: impl Future<Output = T>) -> (T, Duration) {
        let mut slowest = Duration::ZERO;
        let keep_rolling = async {
            loop {
                let start = Instant::now();
                let interaction = self.process.send_in("elsewhere", "ann /roll dice:3d6");
                self.process.discord.answer(interaction).await.unwrap();
                slowest = slowest.max(start.elapsed());
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        let outcome = tokio::select! {
            outcome = work => outcome,
            () = keep_rolling => unreachable!(),
        };
        (outcome, slowest)
    }
}

/// The stand-in would otherwise slow down with all that it remembers.
fn forget_the_oldest(world: &mut World) {
    world.requests.clear();
    while world.interactions.len() > MOST_MESSAGES {
        world.interactions.pop_first();
    }
    let surplus = world.messages.len().saturating_sub(MOST_MESSAGES);
    world
        .messages
        .extract_if(..surplus, |message| !message.is_pinned && !message.is_a_board())
        .for_each(drop);
}
