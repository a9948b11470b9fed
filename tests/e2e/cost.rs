//! What a round of four against five stores, and asks of Discord. `--nocapture` prints the figures.

use crate::process::Process;

const PLAYERS: [&str; 4] = ["ann", "bo", "cy", "di"];
const ROUNDS: usize = 10;

struct Game {
    name: &'static str,
    stats: &'static str,
    weapon: &'static str,
    /// What each attack of a turn is made with.
    attacks: &'static [&'static str],
    /// What leads up to `/conflict begin`, and follows it.
    begin: &'static str,
}

impl Game {
    fn opening(&self) -> String {
        let Self { name, stats, weapon, begin, .. } = self;
        let mut lines = vec![format!("gm /conflict start kind:Combat system:{name}")];
        for user in PLAYERS.into_iter().chain(["gm"]) {
            let (is_gm, who) = (
                user == "gm",
                if user == "gm" { "Raider".to_owned() } else { user.to_uppercase() },
            );
            let (join, whose) =
                if is_gm { ("add name:Raider count:5", "as:all NPCs") } else { ("join", "") };
            lines.push(format!(
                "{user} /character create name:{who} stats:{stats} npc:{is_gm}
                {user} /character weapon name:Sabre stats:{weapon} as:{who}
                {user} /conflict {join}
                {user} /orders autoroll on:True {whose}
                {user} /orders defence {whose}"
            ));
        }
        lines.join("\n") + "\n" + begin
    }

    /// Each player's commands, and then the GM's.
    fn visits(&self) -> Vec<Vec<String>> {
        let turn = |user: &str, who: String, target: String| {
            Vec::from_iter(self.attacks.iter().enumerate().map(|(n, with)| {
                let (words, done) = (if n == 0 { "description:Cuts." } else { "" }, n + 1 == self.attacks.len());
                format!("{user} /declare action:Attack as:{who} target:{target} with:{with} done:{done} {words}")
            }))
        };
        let raider = |n: usize| format!("Raider {}", n + 1);
        let players =
            PLAYERS.iter().enumerate().map(|(n, user)| turn(user, user.to_uppercase(), raider(n)));
        let npcs = (0..5).flat_map(|n| turn("gm", raider(n), PLAYERS[n % 4].to_uppercase()));
        players.chain([npcs.collect()]).collect()
    }

    async fn play(&self) {
        let mut process = Process::prepare().await;
        process.env.push(("FLOOD_LIMIT", "1000"));
        process.boot().await;
        process.play(&self.opening()).await;
        leave(&process).await;
        let before = history(&process).await;
        process.discord.world().requests.clear();
        // The first round is played at a table's own pace: each edit is made, and hours pass between visits.
        for visit in self.visits() {
            for line in visit {
                process.play(&line).await;
                process
                    .until_there_are(0, "(SELECT 1 FROM outbox UNION ALL SELECT 1 FROM edits WHERE play_due < unixepoch() + 60)")
                    .await;
            }
            leave(&process).await;
        }
        let requests =
            process.discord.world().requests.iter().filter(|it| it.contains(" channels/")).count();
        process.play(&vec![self.visits().concat(); ROUNDS - 1].concat().join("\n")).await;
        process.finish().await;
        let undo = sum(&process, "SELECT sum(length(step) + length(packed)) FROM undo").await;
        let round = (history(&process).await - before) / ROUNDS as i64;
        let rounds = process
            .count("tables WHERE record ->> '$.state.conflict.turn.moment.round' = 11")
            .await;
        println!(
            "{}: {requests} requests, {round} bytes a round, {undo} bytes of undo steps",
            self.name
        );
        assert!(rounds == 1 && requests <= 12 && round <= 12_000 && undo <= 100_000);
    }
}

/// Whatever waits is done, and the last command's token runs out.
async fn leave(process: &Process) {
    process.until_there_are(0, "outbox").await;
    process.until_there_are(0, "edits").await;
    process.sql("UPDATE boards SET play_due = 0 WHERE play_due NOTNULL").await;
    process.until_there_are(0, "boards WHERE play_due NOTNULL").await;
    process.discord.world().seconds_ahead += 3 * 3600;
}

async fn sum(process: &Process, query: &'static str) -> i64 {
    sqlx::query_scalar(query).fetch_one(&mut process.database().await).await.unwrap()
}

/// The pages of all that is kept for good, with its indexes.
async fn history(process: &Process) -> i64 {
    let query = "SELECT sum(pgsize) FROM dbstat WHERE name LIKE 'bundles%' OR name LIKE 'log%' OR name = 'deliveries'";
    sum(process, query).await
}

#[tokio::test]
async fn crossroads_sf() {
    let (stats, begin) =
        ("Brawn 2, Minor 40, Major 5", "gm /conflict begin first:Players range:Adjacent");
    Game { name: "Crossroads SF", stats, weapon: "Brawn, 1 Minor", attacks: &["Sabre"], begin }
        .play()
        .await;
}

const IN_BLOCKS: &str =
    "gm /settings set name:turns value:blocks\ngm /conflict begin first:Players";

#[tokio::test]
async fn l_con() {
    let (stats, attacks) = ("DEXT 3, STM 90", &["Sabre", "Sabre"]);
    Game { name: "L-Con", stats, weapon: "1 Stab", attacks, begin: IN_BLOCKS }.play().await;
}

#[tokio::test]
async fn yzyrra() {
    let (stats, attacks) = ("AGI 3, HP 300", &["Sabre", "Unarmed"]);
    Game { name: "Yzyrra", stats, weapon: "1d4", attacks, begin: IN_BLOCKS }.play().await;
}
