//! No table can hurt another: what is too large is refused by name, and the rest stays small.

use crate::delivery::mid_turn;
use crate::heavy::{self, Heavy};
use crate::process::Process;
use crate::stand_in::{ChannelMember, list};

async fn prepare(heavy: &Heavy) -> Process {
    let mut process = Process::prepare().await;
    process.env.push(("FLOOD_LIMIT", "1000"));
    process.boot().await;
    process.attach(&heavy.files);
    for line in &heavy.before {
        process.play(line).await;
        // Some of these take more than one day to store.
        if line.ends_with("press Import") {
            process.sql("DELETE FROM daily_storage").await;
        }
    }
    process
}

#[tokio::test]
async fn heavy_input_gets_its_answer() {
    for heavy in heavy::all() {
        let mut process = prepare(&heavy).await;
        let said = process.play(&heavy.lines[0]).await;
        assert!(said.contains(heavy.answer), "{}: {said:.300}", heavy.name);
        process.finish().await;
    }
}

#[tokio::test]
async fn sixty_stunned_characters_make_a_few_posts() {
    let heavy = heavy::long_stun();
    let mut process = prepare(&heavy).await;
    process.play(&heavy.lines[0]).await;
    process.until_said("I wait here for the GM").await;
    process.until_there_are(0, "outbox").await;
    process.finish().await;
    assert!(process.count(&format!("deliveries WHERE post > {}", heavy.before.len())).await <= 4);
}

#[tokio::test]
async fn a_big_turn_takes_two_commands_logs_every_roll_and_posts_a_bounded_part() {
    let mut heavy = heavy::big_turn(30);
    heavy.before.push("eve /settings set name:detail value:full".to_owned());
    let mut process = prepare(&heavy).await;
    process.play(&heavy.lines[0]).await;
    process.until_said("at most 2000 dice, so the rest is still owed").await;
    process.play(&heavy.lines[0]).await;
    process.unbundle().await;
    assert_eq!(process.count("log WHERE entry ->> 'roll' IS NOT NULL").await, 30 + 30 * 30);
    process.until_there_are(0, "outbox").await;
    process.until_said("`/log` has what comes between").await;
    assert!(process.finish().await.len() <= heavy.before.len() + 2 * 26);
}

#[tokio::test]
async fn an_onlooker_cannot_lengthen_a_tables_queue() {
    let mut process = mid_turn().await;
    process.until_there_are(0, "outbox").await;
    process.fail("POST channels", None, false);
    process.play("gm /gm next").await;
    let said = process.play(&"eve /roll dice:d6\n".repeat(4)).await;
    assert!(said.contains("posts are waiting"), "{said}");
    assert!(process.play("ann /roll dice:d6").await.contains("Done."));
    process.until_there_are(0, "outbox").await;
    assert_eq!(process.finish().await, Vec::from_iter(1..=14));
}

#[tokio::test]
async fn a_large_table_keeps_fewer_undo_steps() {
    let heavy = heavy::all().into_iter().find(|it| it.name == "sixty large sheets").unwrap();
    let mut process = prepare(&heavy).await;
    process.play("eve /conflict add name:Giant 0 count:6").await;
    process.play(&"eve /gm adjust character:Giant 0 1 track:Minor by:1\n".repeat(12)).await;
    assert_eq!(process.count("undo").await, 8);
    process.play("eve /gm undo").await;
    assert_eq!(process.count("undo").await, 7);
    process.finish().await;
}

#[tokio::test]
async fn a_burst_of_odds_is_answered_in_full_and_so_is_everyone_else() {
    let mut process = Process::start().await;
    let burst =
        Vec::from_iter((0..20).map(|_| process.send("eve /odds dice:d100*d10 against:d100*d10")));
    assert!(process.play_in("elsewhere", "ann /help").await.contains("What you can do here"));
    for id in burst {
        let said = process.reply_to(id).await.text();
        assert!(said.contains("Against"), "{said}");
    }
    process.finish().await;
}

#[tokio::test]
async fn suggestions_stop_at_25_and_find_any_name_by_its_start() {
    let mut process = Process::start().await;
    let crowd: String = (0..300).map(|n| format!("Héro {n:03}\n")).collect();
    process.attach(&[("r.csv", format!("Name\n{crowd}"))]);
    process.play("eve /character import file:r.csv\neve press Import").await;
    // As release 1 left them.
    process.finish().await;
    process.sql("UPDATE characters SET folded = NULL; PRAGMA user_version = 1").await;
    process.boot().await;
    for (typed, count) in [("H", 25), ("hero 29", 10)] {
        let seat = ChannelMember { user: "eve", channel: "general", roles: &Default::default() };
        let id =
            process.discord.send_keystroke(seat, &format!("/character show name:{typed}")).unwrap();
        let response = process.discord.answer(id).await.unwrap().response.unwrap();
        assert_eq!(list(&response["data"]["choices"]).len(), count);
    }
    process.finish().await;
}

/// Three guards of the GM's, each of whom is attacked by the chief.
const STAND_OFF: &str = "gm /conflict start kind:Social
    gm /conflict add name:Chief team:A
    gm /conflict add name:Guard count:3 team:B";
const HARANGUE: &str = "gm /conflict begin first:A
    gm /declare as:Chief action:Offensive with:Social description:Ha. target:Guard 1, Guard 2, Guard 3";

#[tokio::test]
async fn words_with_more_dice_than_a_command_throws_are_refused_wherever_they_are_typed() {
    let mut process = Process::start().await;
    process.play(STAND_OFF).await;
    for dice in ["[[1000d6]][[1000d6]][[d6]]", "[[(999)d6]][[50x 20d6]][[500d4; 500d4]]"] {
        for line in [
            "gm /say text:",
            "gm /whisper to:Chief text:",
            "gm /orders defence with:Willpower as:all NPCs description:",
        ] {
            let said = process.play(&format!("{line}{dice}")).await;
            assert!(said.contains("at most 2000 dice"), "{line}{dice}: {said:.300}");
        }
    }
    assert_eq!(process.count("log WHERE entry ->> 'roll' NOTNULL").await, 0);
    process.play("gm /say text:[[1000d6]][[1000d6]]").await;
    assert_eq!(process.count("log WHERE entry ->> 'roll' NOTNULL").await, 2);
    process.finish().await;
}

#[tokio::test]
async fn orders_whose_inline_rolls_pass_the_limit_together_still_end_the_turn() {
    let mut process = Process::start().await;
    process.play(STAND_OFF).await;
    process.play("gm /orders defence with:Willpower as:all NPCs description:No! [[900d6]]").await;
    process.play(HARANGUE).await;
    process.play("gm /gm next").await;
    process.until_said("inline rolls past that were not made").await;
    process.until_said("turn ends").await;
    process.unbundle().await;
    assert_eq!(process.count("log WHERE json_array_length(entry, '$.roll.faces') = 900").await, 2);
    process.finish().await;
}

/// Every roll of it has 900 dice, and so has each target's harm.
const HAIL: &str = r#"version = 1
name = "Hail"
[tracks.Health]
start = 9000
[rolls.Check]
dice = "900d2"
outcomes = [{ name = "Hit", success = true }]
[turns]
order = "teams"
[actions.Pelt]
roll = "Check"
targets = 5
then.Hit = ["target.Health -= 900d2"]
"#;

#[tokio::test]
async fn a_deadline_that_needs_more_dice_than_one_command_has_goes_on_at_the_next() {
    let process = Process::prepare().await;
    let script = "gm /game add file:g.toml
        gm /conflict start system:Hail
        gm /settings set name:deadline value:1 day
        gm /conflict add name:Imp count:6 team:A
        gm /conflict add name:Oak count:3 team:B
        gm /conflict begin first:A
        gm /declare as:Imp 1 action:Pelt target:Oak 1, Oak 2, Oak 3
        gm /orders fallback as:all NPCs action:Pelt target:Oak 1
        clock 25 hours
        expect the rest is still owed
        clock 25 hours
        clock 25 hours
        expect Round 1 · B";
    process.attach(&[("g.toml", HAIL.to_owned()), ("s.txt", script.to_owned())]);
    let (holds, said) = process.run(&["practice", "s.txt"]).await;
    assert!(holds && said.contains("can throw at most 2000 dice"), "{said:.6000}");
}
