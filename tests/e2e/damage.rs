//! A row that cannot be read fails only what needs it.

use crate::delivery::mid_turn;
use crate::stand_in::id_of;

#[tokio::test]
async fn the_bot_starts_past_a_bad_post_and_check_names_every_bad_row() {
    let mut process = mid_turn().await;
    process.finish().await;
    process
        .sql(
            "INSERT INTO outbox VALUES (1, 1, 1, 2, '{');
            UPDATE log SET entry = '[' WHERE number = 2;
            UPDATE characters SET sheet = '{}' WHERE id = 2;
            UPDATE waits SET users = '['",
        )
        .await;
    let (succeeded, said) = process.run(&["check"]).await;
    for row in [
        "outbox (channel 1, number 1): post",
        "number 2): entry",
        "characters (id 2): sheet",
        "): users",
    ] {
        assert!(!succeeded && said.contains(row), "{said}");
    }
    process.boot().await;
    assert!(process.log().contains("is set aside"));
    assert!(process.play("ann /log").await.contains("This entry is damaged."));
    assert!(process.play("ann press Waive").await.contains("**Elf** waives"));
    process.finish().await;
}

#[tokio::test]
async fn commands_that_need_a_bad_row_fail_alone() {
    for (damage, command) in [
        ("UPDATE tables SET record = CAST(x'ff' AS TEXT)", "/standing"),
        ("UPDATE waits SET users = '['", "/todo"),
        (
            "UPDATE characters SET name = CAST(x'ff' AS TEXT), sheet = CAST(x'ff' AS TEXT)",
            "/character show",
        ),
        // This record can be read, and panics when it is used.
        (
            "UPDATE tables SET record = json_set(record, '$.state.conflict.turn.actions[0].actor', 99)",
            "/conflict status",
        ),
    ] {
        let mut process = mid_turn().await;
        process.sql(damage).await;

        // The failing command is sent among rolls in other channels, so that they share transactions.
        let mut rolls = Vec::new();
        for roller in 0..32 {
            if roller % 4 == 0 {
                let user = if roller % 8 == 0 { "ann" } else { "bo" };
                process.send(&format!("{user} {command}"));
            }
            let channel = format!("dice{roller}");
            rolls.push(process.send_in(&channel, &format!("u{roller} /roll dice:d6")));
        }

        for id in rolls {
            let said = process.reply_to(id).await.text();
            assert!(said.contains("Roll #1") || said.contains("Done."), "{damage}: {said}");
        }
        assert_eq!(process.count("log WHERE number = 1").await, 33);
        process.finish().await;
    }
}

#[tokio::test]
async fn erasure_goes_past_a_bad_table_and_manage_server_can_reset_it() {
    let mut process = mid_turn().await;
    process.until_there_are(0, "outbox").await;
    process.sql("UPDATE tables SET record = substr(record, 1, length(record) - 1)").await;
    assert!(process.play("gm /conflict end").await.contains("`/gm reset`"));
    let said = process.play("ann /privacy delete\nann press Delete my data").await;
    assert!(said.contains("deleted"), "{said}");
    assert_eq!(process.count(&format!("tables WHERE instr(record, {})", id_of("ann"))).await, 0);

    assert!(process.play("gm /gm reset").await.contains("needs Manage Server"));
    assert!(process.play("admin /gm reset").await.contains("for good"));
    assert!(process.play("admin press Reset this table").await.contains("has reset this table"));
    assert!(process.play("bo /roll dice:d6").await.contains("Roll #2 "));
    assert!(process.play("bo /log").await.contains("Sneers."));
    assert!(process.play("bo press Waive").await.contains("out of date"));
    assert!(process.play("gm /conflict start").await.contains("is open"));
    assert!(process.play("admin press Reset this table").await.contains("nothing was reset"));

    let (is_sound, said) = process.run(&["check"]).await;
    assert!(is_sound, "{said}");
    let posts = process.finish().await;
    assert_eq!(posts, (1..=11).collect::<Vec<_>>());
}
