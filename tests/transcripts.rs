//! Each script in `tests/scripts` and `examples` is a test, named for its file: played, it must give
//! the transcript that is kept in `tests/scripts`.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> ExitCode {
    let mut tests = Vec::new();
    for script in scripts() {
        let name = script.file_stem().unwrap().to_str().unwrap().to_owned();
        tests.push(Trial::test(name.clone(), move || matches_its_transcript(&name, &script)));
    }
    libtest_mimic::run(&Arguments::from_args(), tests).exit_code()
}

fn scripts() -> Vec<PathBuf> {
    let mut scripts = Vec::new();
    for folder in ["tests/scripts", "examples"] {
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "txt") {
                scripts.push(path);
            }
        }
    }
    assert!(!scripts.is_empty());
    scripts.sort();
    scripts
}

fn matches_its_transcript(name: &str, script: &Path) -> Result<(), Failed> {
    let program = env!("CARGO_BIN_EXE_crossroads");
    let output = Command::new(program).arg("practice").arg(script).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let transcript = String::from_utf8(output.stdout)?;

    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("scripts");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, transcript));
    Ok(())
}
