//! `crossroads practice` as a program: its prompt, its errors, and the longest output that it shows.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

fn practice(script: &Path) -> Output {
    Command::new(env!("CARGO_BIN_EXE_crossroads")).arg("practice").arg(script).output().unwrap()
}

fn transcript(script: &Path) -> String {
    let output = practice(script);
    assert!(
        output.status.success(),
        "{}: {}",
        script.display(),
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn written(lines: &str) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(lines.as_bytes()).unwrap();
    file
}

#[test]
fn the_readme_shows_a_real_transcript() {
    let readme = include_str!("../../README.md");
    let real = transcript(Path::new("tests/scripts/by-phone.txt"));
    let shown =
        Vec::from_iter(readme.split("```text\n").skip(1).filter_map(|it| it.split("```").next()));
    assert!(!shown.is_empty() && shown.iter().all(|it| real.contains(it.trim_end())));
}

#[test]
fn sixty_characters_with_the_longest_names_and_descriptions_fit() {
    // Every mark is escaped, which doubles its length.
    let name = |n: usize| format!("{}{n:02}", "*".repeat(38));
    let words = format!("{}END", "_🎲".repeat(498) + "_");
    let mut script = format!(
        "admin /settings set name:detail value:full\ngm /conflict start name:{}\n",
        name(99)
    );
    for n in 0..60 {
        let team = name(if n < 30 { 70 } else { 70 + n % 11 + 1 });
        script +=
            &format!("p{n} /character create name:{}\np{n} /conflict join team:{team}\n", name(n));
    }
    script += &format!(
        "gm /conflict add name:One more\nexpect at most 60\ngm /conflict begin first:{}\n",
        name(70)
    );
    let everyone: Vec<_> = (30..60).map(name).collect();
    script += "p0 press Offensive\np0 press raise\np0 press 30 | 31\np0 press More\np0 press 59\np0 press Continue\n";
    script += &format!("p0 press Social\np0 submit {words}\nexpect 31 and\nexpect END\n");
    for n in 1..30 {
        let targets = if n < 3 { everyone.join(", ") } else { name(30 + n) };
        script += &format!(
            "p{n} /declare action:Offensive target:{targets} with:S description:{words}\nexpect END\n"
        );
    }
    script += &format!(
        "p1 /roll\np30 /defend with:W description:{words}\nexpect END\np5 press Status\ngm /gm next\n"
    );
    let brief = transcript(written(script.split_once('\n').unwrap().1).path());
    let summary = &brief[brief.find("turn ends").unwrap()..];
    assert!(
        (0..60).all(|n| summary.contains(&format!("*{n:02}"))),
        "someone was cut from the brief scores"
    );
    let shown = transcript(written(&script).path());
    let summary = &shown[shown.find("turn ends").unwrap()..];
    assert!(
        (0..60).all(|n| summary.contains(&format!("{n:02}**: Standing"))),
        "someone was cut from the scores"
    );
    assert_eq!(summary.matches("↳").count(), 3 + 2 * 30 + 27);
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
    ] {
        let output = practice(written(script).path());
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
