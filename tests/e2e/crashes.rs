//! `kill -9` at random moments, while a conflict of each game plays, and a scene of a campaign.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use serenity::futures::future::join_all;
use serenity::futures::{StreamExt, stream};

use crate::process::{Process, post_number};
use crate::stand_in::id_of;

const SCENE: &str = "Saga";
/// Each is also the name of its channel.
const TABLES: [&str; 5] = ["Crossroads SF", "L-Con", "Yzyrra", "Lantern", SCENE];
/// The stand-in slows down with all that it remembers, so a long run starts afresh after so many.
const MOST_KILLS: u64 = 100;

/// Played over and over. A kill may swallow a line, and then the rules refuse a few.
fn script(game: &str) -> Vec<String> {
    let range = if game == TABLES[0] { "range:Adjacent" } else { "" };
    let (upload, attack) =
        if game == "Lantern" { ("gm /game add file:g.toml\n", "Swing") } else { ("", "Attack") };
    let opening = format!(
        "{upload}gm /conflict start system:{game} kind:Combat
        gm /conflict add name:Orc
        gm /conflict add name:Troll team:Trolls
        gm /conflict begin first:Trolls {range}"
    );
    let turn = format!(
        "
        gm /declare action:{attack} description:Words of {{n}}.
        gm /declare action:{attack} description:Mended words of {{n}}.
        gm /roll
        ann /roll dice:10d100
        gm /gm next
        ann /character create name:{{n}}"
    );
    let scene = "gm /campaign create name:Saga
        bo /character create name:Elf
        bo /campaign join
        gm /scene start name:{n} description:Dawn of {n}.
        bo /say text:Words of {n}.
        gm /track set name:Days
        gm /track change name:Days by:1 reason:Sunset
        gm /say text:Dusk of {n}.
        bo /roll dice:10d100
        gm /track change name:Days by:1 reason:Sunset
        gm /scene end";
    let fight = [&opening, &turn.repeat(4), "\ngm /conflict end"].concat();
    if game == SCENE { scene } else { &fight }.lines().map(|line| line.trim().to_owned()).collect()
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |it| it.parse().unwrap())
}

#[tokio::test]
async fn nothing_is_lost_changed_or_repeated() {
    let kills = setting("CROSSROADS_KILLS", 20);
    let runs =
        (0..kills.div_ceil(MOST_KILLS)).map(|n| run(n + 1, MOST_KILLS.min(kills - n * MOST_KILLS)));
    stream::iter(runs).buffer_unordered(3).count().await;
}

async fn run(seed: u64, kills: u64) {
    let (mut process, mut random) = (Process::prepare().await, StdRng::seed_from_u64(seed));
    let more_shards = setting("CROSSROADS_SHARDS", 1) - 1;
    process.discord.world().more_shards = more_shards;
    process.attach(&[("g.toml", include_str!("../../examples/lantern.toml").to_owned())]);
    process.env.push(("FLOOD_LIMIT", "1000000"));
    let (places, created) = (TABLES.map(|_| Cell::new(0)), RefCell::new(Vec::new()));

    for kill in 0..kills {
        process.boot().await;
        // The post is made, and the bot never hears so.
        match random.random_range(0..4) {
            2 => process.fail("PATCH", None, random.random()),
            0 => process.fail("POST channels", None, true),
            1 => process.fail("POST interactions", None, true),
            _ => {}
        }
        let play = async |(game, place): (&str, &Cell<usize>)| {
            process.discord.until(|world| world.session_of(id_of(game)).map(drop)).await.unwrap();
            for line in script(game).iter().cycle().skip(place.get()) {
                let name = format!("{game} {}", place.replace(place.get() + 1));
                let line = line.replace("{n}", &name).replace("ann", &format!("ann{kill}"));
                if process.play_in(game, &line).await.contains("Saved") && line.contains(&name) {
                    created.borrow_mut().push(name);
                }
            }
        };
        // Some runs last long enough for the outbox to be cleared, and for edits to be made.
        let longest = if random.random_ratio(1, 3) { 4_000_000 } else { 300_000 };
        // Shards log in five seconds apart, and a kill may come between them.
        let logins = random.random_range(0..=more_shards) * 5_000_000;
        let life = Duration::from_micros(logins + random.random_range(0..longest));
        tokio::time::timeout(life, join_all(TABLES.into_iter().zip(&places).map(play)))
            .await
            .unwrap_err();
        process.stop("KILL").await;
        let mut world = process.discord.world();
        world.faults.clear();
        world.seconds_ahead += 3600;
    }
    process.boot().await;
    process.until_there_are(0, "outbox").await;
    process.until_there_are(0, "edits").await;
    process.finish().await;

    process.unbundle().await;
    let mut database = process.database().await;
    let saved: Vec<String> =
        sqlx::query_scalar("SELECT name FROM characters").fetch_all(&mut database).await.unwrap();
    assert!(created.borrow().iter().all(|name| saved.contains(name)) && !saved.is_empty());
    assert!(
        process
            .discord
            .world()
            .messages
            .iter()
            .any(|it| it.edits > 0 && it.text().contains("Mended words"))
    );
    let days = sqlx::query_scalar("SELECT tracks ->> '$[0].value' FROM campaigns")
        .fetch_one(&mut database);
    let days: i64 = days.await.unwrap();
    let since =
        "(SELECT max(number) FROM log WHERE instr(entry, 'Days') AND NOT instr(entry, 'Sunset'))";
    assert_eq!(
        days,
        process.count(&format!("log WHERE instr(entry, 'Sunset') AND number > {since}")).await
    );
    for game in TABLES {
        let query = sqlx::query_as(
            "SELECT post, entry FROM log WHERE channel = ? AND post NOTNULL ORDER BY number",
        );
        let log: Vec<(u32, String)> =
            query.bind(id_of(game) as i64).fetch_all(&mut database).await.unwrap();
        let query =
            sqlx::query_scalar("SELECT record ->> 'last_post' FROM tables WHERE channel = ?");
        let last_post: u32 = query.bind(id_of(game) as i64).fetch_one(&mut database).await.unwrap();

        let (world, mut posts, mut summaries) =
            (process.discord.world(), BTreeMap::new(), Vec::new());
        for message in world
            .messages
            .iter()
            .filter(|it| it.channel == id_of(game) && it.only_for.is_none() && !it.is_a_board())
        {
            let number = post_number(message);
            assert_eq!(
                posts.insert(number, message.text()),
                None,
                "{game}: post {number} came twice"
            );
            summaries.extend(message.text().contains("turn ends").then_some(number));
        }
        assert!(posts.keys().copied().eq(1..=last_post), "{game}: a post is missing");
        assert!(
            summaries.is_sorted() && (game == SCENE || !summaries.is_empty()),
            "{game}: {summaries:?}"
        );
        let log = Vec::from_iter(
            log.iter().map(|(post, entry)| (post, serde_json::from_str::<Value>(entry).unwrap())),
        );
        let mut verdicts = BTreeMap::<_, usize>::new();
        for (post, entry) in &log {
            let (fact, shown) = (&entry["fact"], &posts[post]);
            let roll = fact["Rolled"]["number"].as_u64().map(|number| format!("Roll #{number} "));
            for said in roll.as_deref().into_iter().chain(fact["Spoken"]["words"]["text"].as_str())
            {
                // A kill can leave a conflict to end with prose unposted, which goes back to its author.
                let is_public = fact["Spoken"]["voice"] != "Unused";
                assert_eq!(shown.contains(said), is_public, "{game}: “{said}” and “{shown}”");
            }
            let has_one = [&fact["Acted"], &fact["Answered"]["defence"]]
                .iter()
                .any(|it| !it["verdict"].is_null());
            *verdicts.entry(*post).or_default() += usize::from(has_one);
        }
        for (post, logged) in &verdicts {
            let shown: usize =
                [": hits", ": misses", ": is ", ": Strong hit", ": Weak hit", ": Miss"]
                    .iter()
                    .map(|it| posts[post].matches(it).count())
                    .sum();
            assert_eq!(shown, *logged, "{game}: {}", posts[post]);
        }
        assert!(
            game == SCENE || verdicts.values().any(|&count| count > 0),
            "{game}: nobody attacked"
        );
        let rolls =
            Vec::from_iter(log.iter().filter_map(|(_, entry)| entry["roll"]["number"].as_u64()));
        assert!(rolls.is_sorted_by(|a, b| a < b), "{game}: a roll's number was used twice");
        println!(
            "{game}: {kills} kills, {last_post} posts, {} summaries, {} rolls",
            summaries.len(),
            rolls.len()
        );
    }
}
