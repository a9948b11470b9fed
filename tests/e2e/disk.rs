//! A disk with no room left.

use std::io::Write;

use crate::delivery::mid_turn;
use crate::process::Process;

/// Has this command start the bot from now on, with the bot's own command line as its last arguments.
fn launch_through(process: &mut Process, command: &[&str]) {
    process.program.splice(..0, command.iter().map(Into::into));
}

#[cfg(target_os = "linux")]
fn limit_file_size(process: &Process, bytes: &str) {
    let arguments = [format!("--pid={}", process.id()), format!("--fsize={bytes}:")];
    assert!(std::process::Command::new("prlimit").args(arguments).status().unwrap().success());
}

/// A limit on the size of its files fails the bot's writes part of the way, as a full disk does.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_changes_nothing_and_play_goes_on_once_there_is_room() {
    let mut process = mid_turn().await;
    process.stop("TERM").await;
    // Unless that signal is ignored, a write past the limit kills the bot.
    launch_through(&mut process, &["/bin/sh", "-c", "trap '' XFSZ; exec \"$0\" \"$@\""]);
    process.boot().await;
    let status = process.play("gm press Status").await;
    let written = process.path("crossroads.db-wal").metadata().unwrap().len();

    // With no room at all, the bot cannot write its own log either.
    for bytes in [written + 10_000, 0] {
        limit_file_size(&process, &bytes.to_string());
        assert!(process.play("gm /gm next").await.contains("nothing was changed"));
    }

    limit_file_size(&process, "unlimited");
    assert_eq!(process.play("gm press Status").await, status);
    process.play("gm /gm next").await;
    process.until_said("turn ends").await;
    let (is_sound, said) = process.run(&["check"]).await;
    assert!(is_sound, "{said}");
    let posts = process.finish().await;
    assert_eq!(posts[8..], [9, 10]);
}

/// The bot gets a file system of its own, which another file then fills.
#[tokio::test]
#[ignore = "not every machine lets a user mount a file system"]
async fn a_disk_that_is_really_full_loses_no_roll() {
    let mut process = mid_turn().await;
    process.stop("TERM").await;
    let mount =
        "mkdir disk && mount -t tmpfs -o size=3m none disk && cp crossroads.db disk && exec \"$0\"";
    launch_through(&mut process, &["/usr/bin/unshare", "-rm", "/bin/sh", "-c", mount]);
    process.env.extend([("DATABASE_URL", "disk/crossroads.db"), ("PATH", "/usr/bin:/bin")]);
    process.boot().await;
    let status = process.play("gm press Status").await;

    let ballast_path = format!("/proc/{}/cwd/disk/ballast", process.id());
    let mut ballast = std::fs::File::create(ballast_path).unwrap();
    let error = loop {
        if let Err(error) = ballast.write_all(&[1; 4096]) {
            break error;
        }
    };
    assert_eq!(error.kind(), std::io::ErrorKind::StorageFull);
    for line in ["gm /gm next", "ann /roll dice:d6", "cy /character create name:Imp"] {
        assert!(process.play(line).await.contains("nothing was changed"));
    }
    assert!(process.play("ann /log").await.contains("Sneers."));

    ballast.set_len(0).unwrap();
    assert_eq!(process.play("gm press Status").await, status);

    // Now the bot fills the disk by itself.
    let mut rolls = 1;
    while process.play("ann /roll dice:100d100").await.contains("Roll #") {
        rolls += 1;
    }
    assert!(rolls > 10 && process.play("ann /log").await.contains(&format!("Roll #{rolls} ")));
    let posts = process.finish().await;
    assert!(posts.iter().copied().eq(1..=posts.len() as u32));
}
