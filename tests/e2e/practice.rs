//! `crossroads practice` as a program: its prompt, its errors, and the longest output that it shows.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

fn practice(script: &Path) -> Output {
    Command::new(env!("CARGO_BIN_EXE_crossroads")).arg("practice").arg(script).output().unwrap()
}

fn play(lines: &str) -> Output {
    let mut script = tempfile::NamedTempFile::new().unwrap();
    script.write_all(lines.as_bytes()).unwrap();
    practice(script.path())
}

#[track_caller]
fn transcript_of(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_readme_shows_a_real_transcript() {
    let readme = include_str!("../../README.md");
    let transcript = transcript_of(practice(Path::new("tests/scripts/by-phone.txt")));
    let blocks: Vec<&str> = readme.split("```text\n").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let (excerpt, _) = block.split_once("```").unwrap();
        assert!(transcript.contains(excerpt.trim_end()), "{excerpt}");
    }
}

#[test]
fn sixty_characters_with_the_longest_names_and_descriptions_fit() {
    let script = the_largest_turn();

    let brief = transcript_of(play(&script));
    let summary = &brief[brief.find("turn ends").unwrap()..];
    for number in 0..60 {
        assert!(summary.contains(&format!("*{number:02}")), "{number} is not in the brief scores");
    }

    let full =
        transcript_of(play(&format!("admin /settings set name:detail value:full\n{script}")));
    let summary = &full[full.find("turn ends").unwrap()..];
    for number in 0..60 {
        let score = format!("{number:02}**: Standing");
        assert!(summary.contains(&score), "{number} is not in the scores");
    }
    // A line for each target: one player has 3, two have all 30, and the other 27 have one.
    assert_eq!(summary.matches("↳").count(), 3 + 2 * 30 + 27);
}

/// As long as a name can be, and twice that once its marks are escaped.
fn longest_name(number: usize) -> String {
    format!("{}{number:02}", "*".repeat(38))
}

/// A script in which a team of 30 acts against 30 others, who are in 11 teams.
fn the_largest_turn() -> String {
    let words = format!("{}_END", "_🎲".repeat(498));
    let first_team = longest_name(70);

    let mut script = format!("gm /conflict start name:{}\n", longest_name(99));
    for number in 0..60 {
        let team = if number < 30 { first_team.clone() } else { longest_name(71 + number % 11) };
        script += &format!("p{number} /character create name:{}\n", longest_name(number));
        script += &format!("p{number} /conflict join team:{team}\n");
    }
    script += &format!(
        "gm /conflict add name:One more
        expect at most 60
        gm /conflict begin first:{first_team}
        p0 press Offensive
        p0 press raise
        p0 press 30 | 31
        p0 press More
        p0 press 59
        p0 press Continue
        p0 press Social
        p0 submit {words}
        expect 31 and
        expect END\n"
    );

    let opponents: Vec<String> = (30..60).map(longest_name).collect();
    for number in 1..30 {
        let targets = if number < 3 { opponents.join(", ") } else { longest_name(30 + number) };
        script += &format!(
            "p{number} /declare action:Offensive target:{targets} with:S description:{words}
            expect END\n"
        );
    }
    script += &format!(
        "p1 /roll
        p30 /defend with:W description:{words}
        expect END
        p5 press Status
        gm /gm next\n"
    );
    script
}

#[test]
fn set_up_is_played_and_not_printed() {
    let transcript = transcript_of(play(
        "setup
          ann /character create name:Elf stats:Agility 2
          expect Saved
          dice 6 5 4
        end
        ann /roll stat:Agility",
    ));
    assert!(transcript.starts_with("(set-up)\nann /roll stat:Agility\n"), "{transcript}");
    assert!(transcript.contains("(6, 5, 4) + Agility (2)"), "{transcript}");
    assert!(!transcript.contains("Saved"), "{transcript}");
}

#[test]
fn a_user_can_be_called_setup_or_end() {
    let transcript = transcript_of(play("setup /roll dice:d6\nend /roll dice:d6"));
    assert!(transcript.contains("@setup") && transcript.contains("@end"), "{transcript}");
}

#[test]
fn a_script_stops_at_its_first_fault_and_names_the_line() {
    for (script, cause) in [
        ("ann /roll dice:1\nexpect Decorum", "line 2: nothing just said holds “Decorum”"),
        (
            "\u{feff}\r\nann /conflict open",
            "line 2: Discord would not send that: expected one of: start",
        ),
        ("ann /gm adjust character:Elf", "it needs track:"),
        ("ann press Join", "ann sees no “Join”"),
        ("setup\ngm /gm claim\nann /gm next\nend", "line 3: the bot refused a line of set-up"),
        ("setup\nann /roll dice:1\nexpect Decorum\nend", "line 3: nothing just said"),
        ("ann /roll\nsetup\nann /roll", "line 2: this setup has no end"),
        ("ann /roll\nend", "line 2: that is not a line I know"),
    ] {
        let output = play(script);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(cause), "{said}");
    }
}

#[test]
fn the_prompt_goes_on_after_a_mistake() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_crossroads"));
    let mut child =
        command.arg("practice").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"/dance\ndice 2\nann /roll dice:d4\n").unwrap();
    let shown = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(
        shown.contains("expected one of: roll") && shown.contains("1d4 (2) = **2**"),
        "{shown}"
    );
}
