//! The bot as a process of its own, which can be killed.

use std::collections::BTreeMap;
use std::fs::File;
use std::process::{Child, Command, ExitStatus};

use crate::stand_in::world::Fault;
use crate::stand_in::{Message, Seat, StandIn};

static NO_ROLES: BTreeMap<String, Vec<String>> = BTreeMap::new();

pub struct Process {
    pub discord: StandIn,
    pub home: tempfile::TempDir,
    child: Option<Child>,
}

pub fn seat(user: &str) -> Seat<'_> {
    Seat { user, channel: "general", roles: &NO_ROLES }
}

impl Process {
    pub async fn prepare() -> Self {
        Self {
            discord: StandIn::start().await.unwrap(),
            home: tempfile::tempdir().unwrap(),
            child: None,
        }
    }

    pub async fn start() -> Self {
        let mut process = Self::prepare().await;
        process.boot().await;
        process
    }

    /// Always pointed at loopback, whatever the environment of the tests.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crossroads"));
        command
            .env_clear()
            .env("DISCORD_API_URL", &self.discord.url)
            .env("DISCORD_TOKEN", StandIn::TOKEN);
        command.env("LOG_LEVEL", "trace").current_dir(self.home.path());
        command
    }

    pub async fn boot(&mut self) {
        let log = File::create(self.home.path().join("log")).unwrap();
        self.child = Some(self.command().stderr(log).spawn().unwrap());
        let connected = self.discord.until(|world| world.gateway.as_ref().map(drop)).await;
        connected.unwrap_or_else(|| panic!("the bot did not connect: {}", self.log()));
    }

    pub async fn stop(&mut self, signal: &str) -> ExitStatus {
        let mut child = self.child.take().unwrap();
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -{signal} {}", child.id()))
            .status()
            .unwrap();
        let status = tokio::task::spawn_blocking(move || child.wait().unwrap()).await.unwrap();
        self.discord.until(|world| world.gateway.is_none().then_some(())).await.unwrap();
        status
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.home.path().join("log")).unwrap()
    }

    /// Sends `ann /roll` or `ann press Roll`, without waiting.
    pub fn send(&self, line: &str) -> u64 {
        let (user, rest) = line.split_once(' ').unwrap();
        let sent = match rest.strip_prefix("press ") {
            Some(label) => self.discord.press(seat(user), &[label], 0),
            None => self.discord.command(seat(user), rest, false),
        };
        sent.unwrap()
    }

    pub async fn reply_to(&self, id: u64) -> Message {
        let reply = self.discord.answer(id).await.unwrap().reply.unwrap();
        let is_ready = |message: &&Message| message.body["content"] != "Thinking…";
        self.discord.until(|world| world.message(reply).filter(is_ready).cloned()).await.unwrap()
    }

    /// Plays each line in turn, and returns the last reply's text.
    pub async fn play(&self, lines: &str) -> String {
        let mut last = String::new();
        for line in lines.lines() {
            last = self.reply_to(self.send(line.trim())).await.text();
        }
        last
    }

    pub async fn until_said(&self, words: &str) -> Message {
        let found = self.discord.until(|world| {
            world.messages.iter().find(|m| !m.is_a_board() && m.text().contains(words)).cloned()
        });
        found.await.unwrap_or_else(|| panic!("“{words}” was never said"))
    }

    pub fn fail(&self, route: &'static str, status: Option<(u16, u32)>, after_storing: bool) {
        self.discord.world().faults.push(Fault { route, status, after_storing });
    }

    pub async fn until_faults_are_used(&self) {
        self.discord.until(|world| world.faults.is_empty().then_some(())).await.unwrap();
    }

    /// Stops cleanly, which sends all that is owed, and returns the public messages' numbers.
    pub async fn finish(&mut self) -> Vec<u32> {
        assert!(self.stop("TERM").await.success());
        let world = self.discord.world();
        assert_eq!(world.violations, [""; 0]);
        let public = world
            .messages
            .iter()
            .filter(|message| message.only_for.is_none() && !message.is_a_board());
        public
            .map(|message| message.text().rsplit("Post ").next().unwrap().parse().unwrap())
            .collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}
