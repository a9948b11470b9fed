//! `kill -9` at random moments, while a conflict of each game plays.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use serenity::futures::future::join_all;

use crate::process::{Process, post_number};
use crate::stand_in::id_of;

const GAMES: [&str; 3] = ["Crossroads SF", "L-Con", "Yzyrra"];

/// Played over and over. A kill may swallow a line, and then the rules refuse a few.
fn script(game: &str) -> Vec<String> {
    let range = if game == GAMES[0] { "range:Adjacent" } else { "" };
    let opening = format!(
        "gm /conflict start system:{game} kind:Combat
        gm /conflict add name:Orc
        gm /conflict add name:Troll team:Trolls
        gm /conflict begin first:Trolls {range}"
    );
    let turn = "
        gm /declare action:Attack description:Words of {n}.
        gm /declare action:Attack description:Mended words of {n}.
        gm /roll
        ann /roll dice:10d100
        gm /gm next
        ann /character create name:{n}";
    [&opening, &turn.repeat(4), "\ngm /conflict end"]
        .concat()
        .lines()
        .map(|line| line.trim().to_owned())
        .collect()
}

#[tokio::test]
async fn nothing_is_lost_changed_or_repeated() {
    let kills = std::env::var("CROSSROADS_KILLS").map_or(20, |kills| kills.parse().unwrap());
    let (mut process, mut random) = (Process::prepare().await, StdRng::seed_from_u64(1));
    process.env.push(("FLOOD_LIMIT", "1000000"));
    let (places, created) = (GAMES.map(|_| Cell::new(0)), RefCell::new(Vec::new()));

    for kill in 0..kills {
        process.boot().await;
        // The post is made, and the bot never hears so.
        match random.random_range(0..4) {
            2 => process.fail("PATCH channels", None, random.random()),
            0 => process.fail("POST channels", None, true),
            1 => process.fail("POST interactions", None, true),
            _ => {}
        }
        let play = async |(game, place): (&str, &Cell<usize>)| {
            for line in script(game).iter().cycle().skip(place.get()) {
                let name = format!("{game} {}", place.replace(place.get() + 1));
                let line = line.replace("{n}", &name).replace("ann", &format!("ann{kill}"));
                if process.play_in(game, &line).await.contains("Saved") {
                    created.borrow_mut().push(name);
                }
            }
        };
        // Some runs last long enough for the outbox to be cleared, and for edits to be made.
        let longest = if random.random_ratio(1, 3) { 4_000_000 } else { 300_000 };
        let life = Duration::from_micros(random.random_range(0..longest));
        tokio::time::timeout(life, join_all(GAMES.into_iter().zip(&places).map(play)))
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
    for game in GAMES {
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
        assert!(summaries.is_sorted() && !summaries.is_empty(), "{game}: {summaries:?}");
        let log = Vec::from_iter(
            log.iter().map(|(post, entry)| (post, serde_json::from_str::<Value>(entry).unwrap())),
        );
        let mut verdicts = BTreeMap::<_, usize>::new();
        for (post, entry) in &log {
            let (fact, shown) = (&entry["fact"], &posts[post]);
            let roll = fact["Rolled"]["number"].as_u64().map(|number| format!("Roll #{number} "));
            for said in roll.as_deref().into_iter().chain(fact["Spoken"]["words"]["text"].as_str())
            {
                assert!(shown.contains(said), "{game}: “{said}” is not in “{shown}”");
            }
            let has_one =
                [&fact["Acted"], &fact["Answered"][0]].iter().any(|it| !it["verdict"].is_null());
            *verdicts.entry(*post).or_default() += usize::from(has_one);
        }
        for (post, logged) in &verdicts {
            let shown: usize = [": hits", ": misses", ": is "]
                .iter()
                .map(|it| posts[post].matches(it).count())
                .sum();
            assert_eq!(shown, *logged, "{game}: {}", posts[post]);
        }
        assert!(verdicts.values().any(|&count| count > 0), "{game}: nobody attacked");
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
