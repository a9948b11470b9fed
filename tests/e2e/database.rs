//! Looking after the database file: `check`, `backup`, migrations and what is refused.

use std::fs;

use crate::delivery::mid_turn;
use crate::process::Process;
use crate::stand_in::ChannelMember;

/// Runs the program with these arguments, and expects it to fail for this cause.
async fn assert_refused(process: &Process, arguments: &[&str], cause: &str) {
    let (succeeded, said) = process.run(arguments).await;
    assert!(!succeeded && said.contains(cause), "{said}");
}

async fn back_up(process: &Process, file: &str) {
    let (succeeded, said) = process.run(&["backup", file]).await;
    assert!(succeeded, "{said}");
}

#[tokio::test]
async fn a_second_bot_refuses_to_start_by_any_path() {
    let mut process = Process::start().await;
    assert_refused(&process, &[], "another Crossroads process is using it").await;
    std::os::unix::fs::symlink("crossroads.db", process.path("link.db")).unwrap();
    process.env.push(("DATABASE_URL", "sqlite:link.db"));
    assert_refused(&process, &[], "another Crossroads process is using it").await;
    assert!(process.play("ann /roll").await.contains("Roll #1"));
    process.finish().await;
}

#[tokio::test]
async fn a_newer_database_a_differently_migrated_one_and_another_programs_are_refused_untouched() {
    let add_a_later_migration = "INSERT INTO _sqlx_migrations
        SELECT 999, description, installed_on, success, checksum, 0 FROM _sqlx_migrations LIMIT 1";
    let change_a_checksum = "UPDATE _sqlx_migrations SET checksum = x'00' WHERE version = 3";
    for (change, cause) in [
        (add_a_later_migration, "a newer Crossroads wrote it"),
        (change_a_checksum, "migration 3 differs"),
        ("DROP TABLE _sqlx_migrations", "another program's"),
    ] {
        let mut process = Process::start().await;
        process.finish().await;
        process.sql(change).await;
        let before = fs::read(process.path("crossroads.db")).unwrap();
        assert_refused(&process, &[], cause).await;
        assert_refused(&process, &["check"], cause).await;
        assert!(fs::read(process.path("crossroads.db")).unwrap() == before);
    }
}

#[tokio::test]
async fn a_backup_of_a_running_bot_restores_to_that_moment() {
    let mut process = mid_turn().await;
    let status = process.play("gm press Status").await;

    let usual_env = process.env.clone();
    process.env.push(("DISCORD_TOKEN", ""));
    back_up(&process, "it's mine.db").await;
    assert_refused(&process, &["backup", "it's mine.db"], "already exists").await;
    assert_refused(&process, &["backup", "no/folder.db"], "could not be written").await;
    process.env.push(("DATABASE_URL", "none.db"));
    assert_refused(&process, &["backup", "new.db"], "no such file").await;
    process.env = usual_env;

    process.play("gm /conflict end").await;
    process.restore("it's mine.db").await;
    assert_eq!(process.play("gm press Status").await, status);
    process.play("gm /gm next").await;
    process.until_said("turn ends").await;
    process.finish().await;
}

/// Posts two buttons: one to permit the joining, and one to reveal the roll.
async fn ask_to_join_and_roll_in_secret(process: &Process, name: &str) {
    let lines = format!(
        "cy /character create name:{name}
        cy /conflict join
        cy /roll dice:d6 label:{name} secret:True"
    );
    process.play(&lines).await;
    process.until_there_are(0, "outbox").await;
}

#[tokio::test]
async fn a_button_posted_after_a_backup_is_stale_after_its_restore() {
    let mut process = mid_turn().await;
    back_up(&process, "old.db").await;
    ask_to_join_and_roll_in_secret(&process, "Gnome").await;
    process.restore("old.db").await;
    ask_to_join_and_roll_in_secret(&process, "Troll").await;

    assert!(process.play("gm press Permit Gnome's joining").await.contains("out of date"));
    let seat = ChannelMember { user: "gm", channel: "general", roles: &Default::default() };
    let old_reveal = process.discord.press(seat, &["Reveal"], 1).unwrap();
    assert!(process.reply_to(old_reveal).await.text().contains("out of date"));
    assert!(process.play("gm press Reveal").await.contains("Troll"));
    process.finish().await;
}

#[tokio::test]
async fn a_post_that_a_restore_lost_is_not_taken_for_the_one_that_has_its_number() {
    let mut process = mid_turn().await;
    process.play("cy /character create name:Gnome").await;
    back_up(&process, "old.db").await;
    process.play("cy /say text:Lost words.").await;
    process.until_there_are(0, "outbox").await;
    process.restore("old.db").await;
    process.play("cy /say text:New words.").await;

    let seat = ChannelMember { user: "cy", channel: "general", roles: &Default::default() };
    let lost = process.discord.use_command_on_post(seat, "Edit post", 1).unwrap();
    assert!(process.reply_to(lost).await.text().contains("not in my log"));
    let new = process.discord.use_command_on_post(seat, "Edit post", 0).unwrap();
    let form = process.discord.answer(new).await.unwrap().response.unwrap();
    assert!(form.to_string().contains("New words."));
    process.finish().await;
}

/// The names of the copies that were made before migrations.
fn copies(process: &Process) -> Vec<String> {
    fs::read_dir(process.home.path())
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.ends_with(".bak"))
        .collect()
}

#[tokio::test]
async fn a_copy_is_made_before_a_migration_and_only_then() {
    let mut process = Process::prepare().await;
    fs::copy("tests/fixtures/social.db", process.path("crossroads.db")).unwrap();
    let (_, said) = process.run(&["check"]).await;
    assert!(said.contains("has schema 1, and will be copied and migrated"), "{said}");

    for _ in 0..2 {
        process.boot().await;
        process.finish().await;
        assert_eq!(copies(&process), ["crossroads.db.schema-1.bak"]);
    }

    fs::rename(process.path("crossroads.db.schema-1.bak"), process.path("crossroads.db")).unwrap();
    assert_eq!(process.count("_sqlx_migrations").await, 1);
    assert_eq!(process.count("tables").await, 1);
}

#[tokio::test]
async fn check_reports_each_part_and_creates_nothing() {
    let mut process = Process::prepare().await;
    let (succeeded, said) = process.run(&["check"]).await;
    assert!(
        succeeded && said.contains("will be created") && said.contains("belongs to Crossroads"),
        "{said}"
    );
    assert_eq!(fs::read_dir(process.home.path()).unwrap().count(), 0);
    assert_eq!(process.discord.world().requests, ["GET oauth2/applications/@me"]);

    process.boot().await;
    process.finish().await;
    let mut bytes = fs::read(process.path("crossroads.db")).unwrap();
    let last_page = bytes.len() - 4096;
    bytes[last_page..].fill(7);
    fs::write(process.path("crossroads.db"), bytes).unwrap();
    process.env.push(("DISCORD_TOKEN", "wrong.token"));
    let (succeeded, said) = process.run(&["check"]).await;
    for part in [
        "ok     configuration",
        "FAILED database",
        "it is damaged",
        "FAILED token: Discord rejected",
    ] {
        assert!(!succeeded && said.contains(part), "{said}");
    }
}
