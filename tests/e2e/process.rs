//! The bot as a process of its own, which can be killed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, SqliteConnection};

use crate::stand_in::world::{InjectedFault, Signal};
use crate::stand_in::{BotMessage, ChannelMember, StandIn};

static NO_ROLES: BTreeMap<String, Vec<String>> = BTreeMap::new();

pub struct Process {
    pub discord: StandIn,
    pub home: tempfile::TempDir,
    /// The program and its arguments.
    pub program: Vec<OsString>,
    pub env: Vec<(&'static str, &'static str)>,
    child: Option<Child>,
}

pub fn post_number(message: &BotMessage) -> u32 {
    message
        .text()
        .rsplit("Post ")
        .next()
        .unwrap()
        .split([' ', ','])
        .next()
        .unwrap()
        .parse()
        .unwrap()
}

/// For what gives no sign when it changes. The limit only turns a hang into a failure.
pub async fn eventually(what: &str, holds: impl AsyncFn() -> bool) {
    let mut polls = tokio::time::interval(Duration::from_millis(20));
    let held = async {
        while !holds().await {
            polls.tick().await;
        }
    };
    tokio::time::timeout(Duration::from_secs(90), held)
        .await
        .unwrap_or_else(|_| panic!("gave up on {what}"));
}

impl Process {
    pub async fn prepare() -> Self {
        Self {
            discord: StandIn::start().await.unwrap(),
            home: tempfile::tempdir().unwrap(),
            program: vec![env!("CARGO_BIN_EXE_crossroads").into()],
            env: vec![("LOG_LEVEL", "trace")],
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
        let mut command = Command::new(&self.program[0]);
        command
            .args(&self.program[1..])
            .env_clear()
            .env("DISCORD_API_URL", &self.discord.url)
            .env("DISCORD_TOKEN", StandIn::TOKEN);
        command.envs(self.env.iter().copied()).current_dir(self.home.path());
        command
    }

    pub fn spawn(&mut self) {
        let log = File::create(self.home.path().join("log")).unwrap();
        self.child = Some(self.command().stderr(log).spawn().unwrap());
    }

    pub async fn boot(&mut self) {
        self.spawn();
        let connected = self.discord.until(|world| world.sessions.get(&0).map(drop)).await;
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
        self.discord.until(|world| world.sessions.is_empty().then_some(())).await.unwrap();
        status
    }

    /// Puts a backup in the database's place, as the manual says to.
    pub async fn restore(&mut self, backup: &str) {
        self.stop("KILL").await;
        for name in ["crossroads.db", "crossroads.db-wal", "crossroads.db-shm"] {
            std::fs::remove_file(self.path(name)).unwrap();
        }
        std::fs::copy(self.path(backup), self.path("crossroads.db")).unwrap();
        self.boot().await;
    }

    pub fn id(&self) -> u32 {
        self.child.as_ref().unwrap().id()
    }

    /// Runs a command of the program to its end, and returns whether it succeeded and all that it said.
    pub async fn run(&self, arguments: &[&str]) -> (bool, String) {
        let mut command = self.command();
        command.args(arguments);
        let output = tokio::task::spawn_blocking(move || command.output().unwrap()).await.unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    /// Puts files where users attach them from.
    pub fn attach(&self, files: &[(&str, String)]) {
        self.discord.world().folder = self.home.path().to_owned();
        files.iter().for_each(|(name, text)| std::fs::write(self.path(name), text).unwrap());
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// A connection such as another program would have.
    pub async fn database(&self) -> SqliteConnection {
        SqliteConnectOptions::new()
            .filename(self.path("crossroads.db"))
            .create_if_missing(true)
            .connect()
            .await
            .unwrap()
    }

    pub async fn sql(&self, statements: &str) {
        let mut database = self.database().await;
        sqlx::raw_sql(AssertSqlSafe(statements)).execute(&mut database).await.unwrap();
        database.close().await.unwrap();
    }

    /// Counts the rows of a table, or of `log WHERE …`.
    pub async fn count(&self, rows: &str) -> i64 {
        let (mut database, query) = (self.database().await, format!("SELECT count(*) FROM {rows}"));
        let count =
            sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(&mut database).await.unwrap();
        database.close().await.unwrap();
        count
    }

    /// Puts every entry of the log in a row of its own, where SQL can read it.
    pub async fn unbundle(&self) {
        let mut database = self.database().await;
        let mut tx = database.begin_with("BEGIN IMMEDIATE").await.unwrap();
        let query =
            sqlx::query_as::<_, (i64, Vec<u8>)>("DELETE FROM bundles RETURNING channel, packed");
        for (channel, packed) in query.fetch_all(&mut *tx).await.unwrap() {
            let text = String::from_utf8(zstd::decode_all(&packed[..]).unwrap()).unwrap();
            let rows = Vec::from_iter(text.lines().map(|it| it.split_once('\t').unwrap()));
            let query = sqlx::query(
                "INSERT INTO log SELECT ?, h ->> 0, h ->> 1, h ->> 2, h ->> 3, h ->> 4, h ->> 5, h ->> 6, entry, h ->> 7, h ->> 8, h ->> 9
                 FROM (SELECT value ->> 0 AS h, value ->> 1 AS entry FROM json_each(?))",
            );
            query
                .bind(channel)
                .bind(serde_json::to_string(&rows).unwrap())
                .execute(&mut *tx)
                .await
                .unwrap();
        }
        tx.commit().await.unwrap();
        database.close().await.unwrap();
    }

    pub async fn until_there_are(&self, count: i64, rows: &str) {
        eventually(rows, async || self.count(rows).await == count).await;
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.home.path().join("log")).unwrap()
    }

    /// A page that it serves at HEALTH_ADDRESS.
    pub async fn monitor(&self, page: &str) -> reqwest::Response {
        let log = self.log();
        let address = log.split("/metrics at ").nth(1).unwrap().split(['"', '\n']).next().unwrap();
        let web = reqwest::Client::builder().no_proxy().build().unwrap();
        web.get(format!("http://{address}/{page}")).send().await.unwrap()
    }

    /// Sends `ann /roll` or `ann press Roll`, without waiting.
    pub fn send(&self, line: &str) -> u64 {
        self.send_in("general", line)
    }

    pub fn send_in(&self, channel: &str, line: &str) -> u64 {
        let (user, rest) = line.split_once(' ').unwrap();
        let seat = ChannelMember { user, channel, roles: &NO_ROLES };
        let sent = match rest.strip_prefix("press ") {
            Some(label) => self.discord.press(seat, &[label], 0),
            None => self.discord.send_command(seat, rest),
        };
        sent.unwrap()
    }

    pub async fn reply_to(&self, id: u64) -> BotMessage {
        let reply = self.discord.answer(id).await.unwrap().reply.unwrap();
        let is_ready = |message: &&BotMessage| message.body["content"] != "Thinking…";
        self.discord.until(|world| world.message(reply).filter(is_ready).cloned()).await.unwrap()
    }

    /// Plays each line in turn, and returns the last reply's text.
    pub async fn play(&self, lines: &str) -> String {
        self.play_in("general", lines).await
    }

    pub async fn play_in(&self, channel: &str, lines: &str) -> String {
        let mut last = String::new();
        for line in lines.lines() {
            last = self.reply_to(self.send_in(channel, line.trim())).await.text();
        }
        last
    }

    pub async fn until_said(&self, words: &str) -> BotMessage {
        let found = self.discord.until(|world| {
            world.messages.iter().find(|m| !m.is_a_board() && m.text().contains(words)).cloned()
        });
        found.await.unwrap_or_else(|| panic!("“{words}” was never said"))
    }

    pub fn signal(&self, signal: Signal) {
        self.discord.world().sessions[&0].send(signal).unwrap();
    }

    pub fn fail(&self, route: &str, status: Option<(u16, u32)>, after_storing: bool) {
        self.discord.world().faults.push(InjectedFault {
            route: route.to_owned(),
            status,
            after_storing,
        });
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
        public.map(post_number).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}
