//! The files that the bot takes and gives.

use serde_json::{Value, json};

use crate::process::Process;

async fn file(process: &Process, line: &str) -> String {
    process.discord.world().uploads_are_slow = true;
    let reply = process.reply_to(process.send(line)).await;
    assert!(reply.only_for.is_some());
    String::from_utf8(reply.files.into_values().next().unwrap()).unwrap()
}

#[tokio::test]
async fn a_log_file_has_secrets_only_for_one_who_may_read_them_and_asks() {
    let mut process = Process::start().await;
    process
        .play(
            "gm /conflict start system:L-Con name:The <b>Den
        ann /character create name:Elf
        ann /conflict join
        gm /conflict add name:Bear stats:DEXT 77
        gm /conflict begin first:Opponents
        gm /declare action:Attack description:Roars *loudly* at <@1>.
        ann /defend action:Dodge
        ann /roll dice:d1 + 4241 secret:True
        ann /roll dice:d1 + 5
        gm /gm adjust character:Elf track:STM by:-1
        gm /gm undo
        gm /conflict end
        gm /conflict start",
        )
        .await;
    for format in ["Markdown", "JSON"] {
        let line = |user| format!("{user} /log conflict:The <b>Den file:{format}");
        let gms = file(&process, &(line("gm") + " secrets:True")).await;
        let rollers = file(&process, &(line("ann") + " secrets:True")).await;
        let players = file(&process, &line("ann")).await;
        for secret in ["Dexterity (77)", "**4242**"] {
            assert!(gms.contains(secret) && !players.contains(secret), "{secret}");
        }
        assert!(rollers.contains("**4242**") && !rollers.contains("Dexterity (77)"));
        assert_eq!(file(&process, &line("gm")).await, players);
        if format == "Markdown" {
            assert!(
                players.starts_with("# The \\<b>Den\n") && players.contains("\n## Round 1\n"),
                "{players}"
            );
            assert!(
                players.contains("\n> Roars \\*loudly\\* at \\<\\@1>.\n")
                    && players.contains("(**undone**) (**GM change**)"),
                "{players}"
            );
            assert!(!players.contains("<@"));
            continue;
        }
        let log: Value = serde_json::from_str(&players).unwrap();
        assert_eq!(
            (&log["version"], &log["conflict"]),
            (&json!(1), &json!({ "name": "The <b>Den", "system": "L-Con" }))
        );
        let entries = log["entries"].as_array().unwrap();
        let rolls: Vec<&Value> =
            entries.iter().map(|entry| &entry["roll"]).filter(|roll| !roll.is_null()).collect();
        // Elf's turn order and the open roll. The rest are secret, or answer what is.
        assert_eq!(Vec::from_iter(rolls.iter().map(|roll| &roll["number"])), [1, 6]);
        assert_eq!((&rolls[1]["dice"], &rolls[1]["totals"]), (&json!([1]), &json!([6])));
        let manual = include_str!("../../docs/files.md");
        assert!(
            entries[0].as_object().unwrap().keys().all(|key| manual.contains(&format!("`{key}`")))
        );
    }
    process.finish().await;
}

#[tokio::test]
async fn a_roster_is_measured_before_it_is_fetched_and_imported_whole_or_not_at_all() {
    let mut process = Process::start().await;
    let write = |name, text| process.attach(&[(name, text)]);
    let crowd: String = (0..499).map(|n| format!("Orc {n},1\n")).collect();
    write("large.csv", "x".repeat((1 << 20) + 1));
    write("bad.csv", format!("Name,Brawn\n{crowd}Elf,strong"));
    write("good.csv", format!("Name,Brawn\n{crowd}Elf,2"));

    assert!(process.play("ann /character import file:large.csv").await.contains("at most 1 MB"));
    assert!(
        !process.discord.world().requests.iter().any(|request| request.contains("attachments"))
    );
    assert!(process.play("ann /character import file:bad.csv").await.contains("Row 501, column B"));
    assert!(
        file(&process, "ann /character import file:good.csv")
            .await
            .ends_with("**Elf** (Crossroads SF): Brawn 0 → 2")
    );
    assert!(process.play("ann /character list").await.contains("None yet"));
    assert!(process.play("ann press Import").await.contains("500 created"));
    assert_eq!(file(&process, "ann /character export").await.lines().count(), 501);
    process.finish().await;
}

#[tokio::test]
async fn a_roll_between_spoiler_bars_is_behind_them_wherever_it_is_told() {
    let mut process = Process::start().await;
    process
        .play("gm /campaign create name:Saga\nann /character create name:Elf\nann /campaign join")
        .await;
    let post =
        process.play("ann /say text:Peers. [[d1+700]] ||Lies? [[d1+4241 # Falsehood]]||").await;
    let markdown = [
        post,
        process.play("gm /log").await,
        process.play("gm /recap since:1 day").await,
        file(&process, "gm /log file:Markdown").await,
    ];
    let mut in_the_open = Vec::new();
    for text in &markdown {
        in_the_open.push(String::from_iter(text.split("||").step_by(2)));
    }
    let book = file(&process, "gm /campaign export").await;
    let parts = book.split("<span class=\"spoiler\"");
    in_the_open.push(parts.map(|it| it.split_once("</span>").map_or(it, |it| it.1)).collect());
    for text in in_the_open {
        // Ids and times have digits too.
        let words = Vec::from_iter(text.split(|c: char| !c.is_alphanumeric()));
        assert!(words.contains(&"701"), "{text}");
        assert!(!words.contains(&"4242") && !words.contains(&"Falsehood"), "{text}");
    }
    assert!(markdown[0].contains("**4242**") && book.contains("4242"));
    process.finish().await;
}

#[tokio::test]
async fn a_deleted_sheet_comes_back_whole_and_its_portrait_only_for_its_uploader() {
    let mut process = Process::start().await;
    process.attach(&[]);
    image::RgbImage::new(8, 8).save(process.path("p.png")).unwrap();
    process
        .play(
            "gm /campaign create name:Saga
            ann /character create name:Elf portrait:p.png
            ann /character roll name:Longbow dice:1d20+5
            ann /campaign join
            gm /gm effect character:Elf effect:smells of smoke",
        )
        .await;
    let sheet = process.play("ann /character show name:Elf").await;
    assert!(sheet.contains("Longbow") && sheet.contains("smells of smoke"), "{sheet}");
    process.attach(&[("r.csv", file(&process, "ann /character export").await)]);
    process.discord.world().uploads_are_slow = false;
    process.play("ann /campaign leave\nann /character delete name:Elf").await;
    assert_eq!(process.count("characters").await, 0);

    process.play("ann /character import file:r.csv\nann press Import").await;
    assert_eq!(process.play("ann /character show name:Elf").await, sheet);
    assert!(process.play("eve /character import file:r.csv").await.contains("none of yours"));
    process.play("eve press Import").await;
    assert_eq!(process.count("characters WHERE instr(sheet, 'portrait-')").await, 1);
    process.finish().await;
}

#[tokio::test]
async fn a_mend_moves_the_bars_of_its_rolls() {
    let process = Process::prepare().await;
    let script = "ann /character create name:Elf
        ann /say text:Peers. [[d1+700]] ||[[d1+800]]||
        ann menu Edit post
        ann submit Peers. ||[[d1+700]]|| [[d1+800]]
        ann /log";
    process.attach(&[("s.txt", script.to_owned())]);
    let (holds, said) = process.run(&["practice", "s.txt"]).await;
    let log = said.rsplit("ann /log").next().unwrap();
    assert!(holds && log.contains("**701**||") && !log.contains("**801**||"), "{said}");
}
