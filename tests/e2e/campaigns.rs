//! A campaign's story as a book, and what `/privacy` does with a campaign.

use serde_json::Value;

use crate::privacy::assert_gone;
use crate::process::Process;

async fn under_way() -> Process {
    let mut process = Process::prepare().await;
    process.env.push(("FLOOD_LIMIT", "1000"));
    process.boot().await;
    process.attach(&[]);
    image::RgbImage::new(90, 60).save(process.path("elf.png")).unwrap();
    process
        .play(
            "gm /campaign create name:<b>Salt</b> & Ash
            ann /character create name:Elf portrait:elf.png
            ann /campaign join
            bo /character create name:Dwarf
            bo /campaign join
            gm /scene start name:The <i>Gate description:It is *shut*.
            gm /track set name:Doom secret:True reason:Merlin
            ann /say text:Quince <script>alert(1)</script> ![x](https://x.test/x.png) [[d6]]
            ann /track set name:Arrows value:3 reason:Quince harvest
            ann /whisper to:GM text:Quince Osprey
            gm /scene end",
        )
        .await;
    process.play_in("general/!cellar", "gm /say text:Heron\nann /say text:Quince again").await;
    process.play_in("general/road", "gm /scene start name:The Road\nbo /say text:Trudges.").await;
    process
}

async fn book(process: &Process, user: &str, options: &str) -> String {
    let line = format!("{user} /campaign export {options}");
    let reply = process.reply_to(process.send(line.trim())).await;
    assert_eq!(reply.only_for.as_deref(), Some(user));
    String::from_utf8(reply.files["story.html"].clone()).unwrap()
}

#[tokio::test]
async fn each_reader_gets_a_book_of_what_they_may_see_and_it_loads_nothing() {
    let mut process = under_way().await;
    for (user, secrets) in [
        ("gm", vec!["Merlin", "Osprey", "Heron"]),
        ("ann", vec!["Osprey", "Heron"]),
        ("bo", vec![]),
    ] {
        let public = book(&process, user, "").await;
        assert!(["Merlin", "Osprey", "Heron"].iter().all(|it| !public.contains(it)), "{user}");
        let page = book(&process, user, "secrets:True").await;
        let found = ["Merlin", "Osprey", "Heron"].into_iter().filter(|it| page.contains(it));
        assert_eq!(Vec::from_iter(found), secrets, "{user}");
        for part in [
            "<h1>&lt;b&gt;Salt&lt;/b&gt; &amp; Ash</h1>",
            "<h2>The &lt;i&gt;Gate</h2>",
            "<h2>The Road</h2>",
            "It is <em>shut</em>.",
            "&lt;script&gt;alert(1)&lt;/script&gt;",
            "<summary>1 roll</summary>",
            "url(data:image/jpeg;base64,",
        ] {
            assert!(page.contains(part), "{part} in {page}");
        }
        assert!(
            ["<script", "<img", "src=", "href=\"h", "url(h"].iter().all(|it| !page.contains(it))
        );
    }
    assert!(process.reply_to(process.send("eve /campaign export")).await.files.is_empty());
    process.finish().await;
}

/// Of the post that says “Marker”, into another thread of the campaign.
async fn copy_the_marked_post(process: &Process, copies: usize) {
    process
        .sql(&format!(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {copies})
            INSERT INTO log SELECT 7, i, conflict, round, user, at, undone, format, entry, i, campaign, place + i
            FROM n, log WHERE instr(entry, 'Marker');
            INSERT INTO places SELECT 7, server, root, root FROM places LIMIT 1",
        ))
        .await;
}

#[tokio::test]
async fn a_long_story_comes_in_files_that_discord_accepts_with_every_post_once() {
    let mut process = under_way().await;
    process.play(&format!("bo /say text:Marker {}", "word ".repeat(790))).await;
    copy_the_marked_post(&process, 2999).await;
    process.send("bo /campaign export");
    process.until_said("Part 2 of 2").await;
    let files = Vec::from_iter(
        process
            .discord
            .world()
            .messages
            .iter()
            .flat_map(|it| it.files.clone())
            .filter(|it| it.0.ends_with(".html")),
    );
    assert_eq!(Vec::from_iter(files.iter().map(|it| &it.0)), ["story-1.html", "story-2.html"]);
    assert!(files.iter().all(|it| it.1.len() <= 10_000_000 && it.1.ends_with(b"</html>")));
    let posts = files.iter().map(|it| String::from_utf8_lossy(&it.1).matches("Marker").count());
    assert_eq!(posts.sum::<usize>(), 3000);
    process.finish().await;
}

#[tokio::test]
async fn a_players_part_in_a_campaign_is_exported_and_erased_and_the_scene_goes_on() {
    let mut process = under_way().await;
    let export = process.reply_to(process.send("ann /privacy export")).await;
    let export: Value = serde_json::from_slice(&export.files["your-data.json"]).unwrap();
    let tracks = export["servers"][0]["campaigns"][0]["tracks"].as_array().unwrap();
    assert_eq!(Vec::from_iter(tracks.iter().map(|it| &it["name"])), ["Arrows"]);

    process.until_there_are(0, "outbox").await;
    process.play("ann /privacy delete\nann press Delete my data").await;
    assert_gone(&process, "ann", "Quince").await;
    assert_eq!(process.count("campaigns WHERE instr(tracks, 'Arrows')").await, 0);
    assert!(!process.play("gm /campaign show").await.contains("Elf"));
    assert!(process.play("gm /todo").await.contains("The Road"));
    assert!(book(&process, "bo", "").await.contains("Trudges."));
    process.finish().await;
}

#[tokio::test]
async fn a_story_too_long_for_one_export_goes_on_from_where_it_stopped() {
    let mut process = under_way().await;
    // Each of these signs takes five bytes in a page.
    process.play(&format!("bo /say text:Marker {}", "&".repeat(3990))).await;
    copy_the_marked_post(&process, 1599).await;
    process.send("bo /campaign export");
    let said = process.until_said("There is more").await.text();
    let from = said.split('`').find(|it| it.starts_with("from:")).unwrap();
    book(&process, "bo", from).await;
    let mut posts = 0;
    for message in &process.discord.world().messages {
        for file in message.files.values() {
            posts += String::from_utf8_lossy(file).matches("Marker").count();
        }
    }
    assert_eq!(posts, 1600);
    process.finish().await;
}
