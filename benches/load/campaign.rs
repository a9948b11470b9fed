//! A campaign with 50,000 posts in its log, beside one with none.

use std::time::{Duration, Instant};

use crate::subject::Subject;
use crate::{TURNS, report};

const TABLE: &str = "saga";

/// Makes 500 scenes of the 100 posts that have been played, in the channel's own log.
const YEARS: &str = "
    CREATE TEMP TABLE scene AS SELECT * FROM log WHERE instr(entry, 'Spoken') OR instr(entry, 'Rolled');
    CREATE TEMP TABLE copies AS
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 499) SELECT i * 1000 AS step FROM n;
    INSERT INTO log SELECT channel, number + step, step, round, user, at, undone, format, entry, post + step, campaign, place + step
        FROM copies CROSS JOIN scene;
    INSERT INTO conflicts SELECT channel, step, 'Scene ' || step, system FROM copies, conflicts;
    INSERT OR IGNORE INTO deliveries SELECT channel, post, post, 0 FROM log;
    UPDATE tables SET record = json_set(record, '$.last_entry', 500000, '$.last_post', 500000);
";

/// Beats of four players and the GM. A post has 700 characters, and one in five has a roll.
fn posts(count: usize) -> Vec<String> {
    let prose = "She *listens* at the door, and hears the tide come in under it. ".repeat(11);
    let post = |n: usize| match n % 5 {
        4 => format!("gm /say text:{prose}"),
        0 => format!("u0 /say text:{prose} [[3d6]]"),
        player => format!("u{player} /say text:{prose}"),
    };
    (0..count).map(post).collect()
}

async fn opened() -> Subject {
    let subject = Subject::start(false).await;
    let joins =
        (0..4).map(|n| format!("u{n} /character create name:Hero {n}\nu{n} /campaign join\n"));
    let opening = format!(
        "gm /campaign create name:Saga\n{}gm /track set name:XP for:each\ngm /scene start name:Door",
        String::from_iter(joins)
    );
    subject.process.play_in(TABLE, &opening).await;
    subject
}

pub async fn run() {
    let mut old = opened().await;
    old.measure(&[(TABLE.to_owned(), posts(100))]).await;
    old.process.stop("TERM").await;
    old.process.unbundle().await;
    old.process.sql(YEARS).await;
    println!("\n{} posts", old.process.count("log WHERE instr(entry, 'Spoken')").await);
    old.boot_and_bundle().await;
    export(&old).await;

    let tracks = vec!["u0 /track change name:XP by:1".to_owned(); 500];
    for (name, lines) in [("/say", posts(500)), ("/track change", tracks)] {
        let (load, mut turns) = ([(TABLE.to_owned(), lines)], Vec::new());
        for _ in 0..2 * TURNS + 1 {
            let new = opened().await;
            turns.push(tokio::join!(new.measure(&load), old.measure(&load)).into());
        }
        report([&format!("{name}, a new campaign"), &format!("{name}, 50,000 posts")], &turns);
    }
}

async fn export(subject: &Subject) {
    let (process, start, mut slowest) = (&subject.process, Instant::now(), Duration::ZERO);
    process.send_in(TABLE, "gm /campaign export");
    let roll = async {
        loop {
            let (start, id) = (Instant::now(), process.send_in("elsewhere", "ann /roll dice:3d6"));
            process.discord.answer(id).await.unwrap();
            slowest = slowest.max(start.elapsed());
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    let all_there = process.discord.until(|world| {
        let parts = Vec::from_iter(world.messages.iter().filter(|it| !it.files.is_empty()));
        let sizes = parts.iter().flat_map(|it| it.files.values()).map(Vec::len);
        let is_the_last = parts.last()?.text().contains(&format!("Part {0} of {0}", parts.len()));
        is_the_last.then(|| Vec::from_iter(sizes))
    });
    let sizes = tokio::select! { sizes = all_there => sizes.unwrap(), () = roll => unreachable!() };
    println!(
        "export: {:.1} s, {:.0} MB at the peak, slowest other roll {} ms, files of {sizes:?} bytes",
        start.elapsed().as_secs_f64(),
        subject.peak_mb(),
        slowest.as_millis()
    );
}
