//! The shape that `docs/architecture.md` describes.

use std::path::{Path, PathBuf};

/// A folder imports only from itself and from the rows above it.
const LAYERS: [&[&str]; 12] = [
    &["ids", "sync"],
    &["text"],
    &["clock", "config", "dice", "document"],
    &["rules/model"],
    &["rules/game"],
    &["rules/play", "rules/games/sf", "rules/games/lcon", "rules/games/yzyrra"],
    &["rules/games"],
    &["game_file"],
    &["report"],
    &["files", "store"],
    &["table"],
    &["discord"],
];

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Each source file's module, such as `rules/play/command`, with its code less its tests and comments.
fn modules() -> Vec<(String, String)> {
    let all = files(Path::new("src")).into_iter().filter_map(|path| {
        let name = path.to_str()?.strip_prefix("src/")?.strip_suffix(".rs")?;
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next()?.lines();
        let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//")));
        Some((name.trim_end_matches("/mod").to_owned(), code.join("\n")))
    });
    all.filter(|(name, _)| !name.contains("tests")).collect()
}

fn layer(module: &str) -> Option<(usize, &'static str)> {
    let all = LAYERS.iter().enumerate().flat_map(|(at, row)| row.iter().map(move |it| (at, *it)));
    all.filter(|(_, it)| Path::new(module).starts_with(it)).max_by_key(|(_, it)| it.len())
}

/// Every module that a path from `crate` or `super` reaches.
fn imports(module: &str, code: &str) -> Vec<String> {
    let is_in_a_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
    let paths = code.split(|c| !is_in_a_path(c));
    let resolve = |path: &str| {
        let mut at = Vec::from_iter(module.split('/'));
        for part in path.split("::") {
            match part {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                name => at.push(name),
            }
        }
        at.join("/")
    };
    paths.filter(|it| it.starts_with("crate::") || it.starts_with("super::")).map(resolve).collect()
}

#[test]
fn a_folder_imports_only_from_those_above_it() {
    let mut upward = Vec::new();
    for (module, code) in modules() {
        let Some(own) = layer(&module) else {
            assert!(
                ["lib", "main", "cli", "practice", "fuzzing", "testing", "rules"]
                    .iter()
                    .any(|it| module == *it || (*it != "rules" && module.starts_with(it))),
                "{module} is in no layer"
            );
            continue;
        };
        let is_allowed = |path: &String| layer(path).is_some_and(|it| it == own || it.0 < own.0);
        let refused = imports(&module, &code).into_iter().filter(|path| !is_allowed(path));
        upward.extend(refused.map(|path| format!("{module} → {path}")));
    }
    assert_eq!(upward, [""; 0]);
}

/// What these put together is not wording: a suggestion of what to type, and a stored term.
const MAY_FORMAT: [&str; 2] = ["rules/play/turn/choices", "rules/games/lcon/boon"];

#[test]
fn the_rules_write_no_prose_and_no_markdown() {
    let is_rules = |name: &str| name.starts_with("rules") || name.starts_with("game_file");
    for (module, code) in modules().into_iter().filter(|(name, _)| is_rules(name)) {
        let code = code.replace("'\"'", "");
        let literals = code.split('"').skip(1).step_by(2);
        let marks = literals.filter(|it| ["**", "`", "~~"].iter().any(|mark| it.contains(mark)));
        assert_eq!(marks.count(), 0, "{module} has Markdown");
        let may_format = MAY_FORMAT.contains(&module.as_str());
        assert!(may_format || !code.contains("format!"), "{module} puts text together");
    }
}
