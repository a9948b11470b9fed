//! A campaign with 50,000 posts in its log, beside one with none.

use std::time::Instant;

use crate::report::{MANY_TURNS, report};
use crate::scripts::Script;
use crate::stand_in::World;
use crate::subject::Subject;

const CHANNEL: &str = "saga";

/// Makes 500 scenes of the 100 posts that have been played, in the channel's own log.
const YEARS_OF_PLAY: &str = "
    CREATE TEMP TABLE scene AS SELECT * FROM log WHERE instr(entry, 'Spoken') OR instr(entry, 'Rolled');
    CREATE TEMP TABLE copies AS
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 499) SELECT i * 1000 AS step FROM n;
    INSERT INTO log SELECT channel, number + step, step, round, user, at, undone, format, entry, post + step, campaign, place + step
        FROM copies CROSS JOIN scene;
    INSERT INTO conflicts SELECT channel, step, 'Scene ' || step, system FROM copies, conflicts;
    INSERT OR IGNORE INTO deliveries SELECT channel, post, post, 0 FROM log;
    UPDATE tables SET record = json_set(record, '$.last_entry', 500000, '$.last_post', 500000);
";

pub async fn run() {
    let old = old_campaign().await;
    export(&old).await;

    compare_with_a_new_campaign(&old, "/say", posts(500)).await;
    let lines = vec!["u0 /track change name:XP by:1".to_owned(); 500];
    let track_changes = Script { channel: CHANNEL.to_owned(), lines };
    compare_with_a_new_campaign(&old, "/track change", track_changes).await;
}

async fn new_campaign() -> Subject {
    let mut lines = vec!["gm /campaign create name:Saga".to_owned()];
    for player in 0..4 {
        lines.push(format!("u{player} /character create name:Hero {player}"));
        lines.push(format!("u{player} /campaign join"));
    }
    lines.push("gm /track set name:XP for:each".to_owned());
    lines.push("gm /scene start name:Door".to_owned());

    let bot = Subject::bot().await;
    bot.process.play_in(CHANNEL, &lines.join("\n")).await;
    bot
}

async fn old_campaign() -> Subject {
    let mut bot = new_campaign().await;
    bot.measure(&[posts(100)]).await;
    bot.process.stop("TERM").await;
    bot.process.unbundle().await;
    bot.process.sql(YEARS_OF_PLAY).await;
    println!("\n{} posts", bot.process.count("log WHERE instr(entry, 'Spoken')").await);
    bot.boot_and_bundle().await;
    bot
}

/// Beats of four players and the GM. A post has 700 characters, and one in five has a roll.
fn posts(count: usize) -> Script {
    let prose = "She *listens* at the door, and hears the tide come in under it. ".repeat(11);
    let post = |number: usize| match number % 5 {
        4 => format!("gm /say text:{prose}"),
        0 => format!("u0 /say text:{prose} [[3d6]]"),
        player => format!("u{player} /say text:{prose}"),
    };
    Script { channel: CHANNEL.to_owned(), lines: (0..count).map(post).collect() }
}

async fn compare_with_a_new_campaign(old: &Subject, name: &str, script: Script) {
    let scripts = [script];
    let mut turns = Vec::new();
    for _ in 0..MANY_TURNS {
        let new = new_campaign().await;
        turns.push(tokio::join!(new.measure(&scripts), old.measure(&scripts)).into());
    }
    report([&format!("{name}, a new campaign"), &format!("{name}, 50,000 posts")], &turns);
}

async fn export(bot: &Subject) {
    let start = Instant::now();
    bot.process.send_in(CHANNEL, "gm /campaign export");
    let (sizes, slowest) =
        bot.slowest_roll_during(bot.process.discord.until(sizes_of_a_whole_export)).await;
    println!(
        "export: {:.1} s, {:.0} MB at the peak, slowest other roll {} ms, files of {:?} bytes",
        start.elapsed().as_secs_f64(),
        bot.usage().peak_mb(),
        slowest.as_millis(),
        sizes.unwrap()
    );
}

/// The size of each file, once the last part has come.
fn sizes_of_a_whole_export(world: &World) -> Option<Vec<usize>> {
    let parts: Vec<_> = world.messages.iter().filter(|message| !message.files.is_empty()).collect();
    let last_heading = format!("Part {0} of {0}", parts.len());
    if !parts.last()?.text().contains(&last_heading) {
        return None;
    }
    Some(parts.iter().flat_map(|part| part.files.values()).map(Vec::len).collect())
}
