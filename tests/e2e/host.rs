//! What a host sees when starting and stopping the bot.

use std::process::Command;

use crate::process::Process;
use crate::stand_in::StandIn;

async fn failure(mut command: Command) -> String {
    let output = tokio::task::spawn_blocking(move || command.output().unwrap()).await.unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn a_bad_start_says_what_to_do() {
    let process = Process::prepare().await;
    for (name, value, advice) in [
        ("DISCORD_TOKEN", "", "Set DISCORD_TOKEN"),
        ("DISCORD_TOKEN", "wrong.token", "Discord rejected the token. Reset it"),
        ("DISCORD_TOKEN", "two words", "Copy it again"),
        ("DATABASE_URL", "no/such/folder/x.db", "set DATABASE_URL to another path"),
        ("DATABASE_URL", "sqlite:x.db?mode=r0", "its address has `mode=r0`"),
        ("DATABASE_URL", "sqlite::memory:", "nothing would be kept"),
        ("LOG_LEVEL", "loud", "Use error, warn"),
        ("LOG_FORMAT", "xml", "Use text or json"),
        ("HEALTH_ADDRESS", "9464", "such as 127.0.0.1:9464"),
        ("FLOOD_LIMIT", "0", "a whole number above 0"),
    ] {
        let mut command = process.command();
        command.env(name, value);
        let said = failure(command).await;
        assert!(said.contains(advice), "{said}");
    }
    std::fs::write(process.home.path().join("config.toml"), "# Mine\ndatabse_url = 'x.db'")
        .unwrap();
    let said = failure(process.command()).await;
    assert!(
        said.contains("line 2: unknown field `databse_url`") && said.contains("`database_url`"),
        "{said}"
    );
}

#[tokio::test]
async fn a_database_that_cannot_be_written_is_found_at_the_start() {
    let mut process = Process::start().await;
    process.finish().await;
    let mut command = process.command();
    command.env("DATABASE_URL", "sqlite:crossroads.db?mode=ro");
    let said = failure(command).await;
    assert!(said.contains("readonly") && said.contains("can write"), "{said}");
}

#[tokio::test]
async fn it_logs_the_invite_and_no_token_and_stops_cleanly() {
    let mut process = Process::start().await;
    process.fail("POST interactions", Some((500, 0)), false);
    process.send("ann /roll");
    process.until_said("Roll #1").await;
    assert_eq!(process.finish().await, [1]);
    let log = process.log();
    assert!(
        log.contains("&permissions=2252074691709952")
            && log.contains("did not arrive")
            && log.contains("stopped"),
        "{log}"
    );
    assert!(!log.contains(StandIn::TOKEN) && !log.contains("secret-"), "{log}");
}
