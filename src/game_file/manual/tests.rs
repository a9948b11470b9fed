//! That all of a game can be looked up, and that none of it reads as its file does.

use super::{look_up, page, topics};
use crate::game_file::read::{Known, requirement};
use crate::game_file::words::Explainer;
use crate::game_file::{BUNDLED, FileGame};
use crate::report::{markdown, plain};
use crate::rules::model::formula::Point;

const FILE: &str = r#"
version = 1
name = "A"
stats = { Might = 0, Wits = { short = "W" }, "Hit dice" = 1 }
tracks.Health.start = 9
weapons = { die = "d6", heavy = false, long = false }
effects.Shaken = {}
"#;

#[test]
fn every_topic_of_a_bundled_game_has_words_and_none_of_its_files_syntax() {
    const SYNTAX: [&str; 11] = [
        "[", "=", "<", " self.", "self has", "target.w", "weapon.d", "min(", "max(", "kh1",
        "manual.",
    ];
    for text in BUNDLED {
        let game = FileGame::read(text.as_bytes()).unwrap();
        let mut said = vec![markdown(page(game.ruleset()))];
        for topic in topics(game.ruleset()) {
            let articles = look_up(game.ruleset(), topic.name.as_str());
            assert!(!articles.is_empty(), "{}", topic.name);
            for article in articles {
                let words: String = article.lines.iter().map(plain).collect();
                assert!(!words.is_empty(), "{}", topic.name);
                said.push(words);
            }
        }
        for words in said {
            assert_eq!(SYNTAX.iter().find(|mark| words.contains(**mark)), None, "{words}");
        }
    }
}

#[test]
fn a_formula_reads_as_words() {
    let game = FileGame::read(FILE.as_bytes()).unwrap();
    for (text, words) in [
        ("1d8+W", "1d8 + Wits"),
        ("-target.[Hit dice] * -2", "−the target's Hit dice × −2"),
        ("(Might + 1) / 2", "(Might + 1) ÷ 2"),
        ("max(0, Might - 2)", "(Might − 2) (at least 0)"),
        ("min(3, max(Might, -1))", "Might (kept between −1 and 3)"),
        ("min(Might, Wits + 1)", "the lowest of Might and (Wits + 1)"),
        ("(Might)d6kh1", "as many d6 as Might (keep the highest 1)"),
        ("2d([Hit dice]) + Health.max", "2d(Hit dice) + full Health"),
        ("count(6) + weapon.die", "the number of 6s + the weapon's die"),
    ] {
        assert_eq!(plain(&Explainer::new(game.ruleset()).expression(text)), words);
    }
}

#[test]
fn a_condition_reads_as_words_with_its_not_carried_inward() {
    let game = FileGame::read(FILE.as_bytes()).unwrap();
    for (text, words) in [
        ("self has Shaken", "they have Shaken"),
        ("not target has Dead", "the target is not Dead"),
        ("not (Might > 0 and Wits <= 2)", "Might is at most 0, or Wits is more than 2"),
        ("not (weapon.heavy or weapon.long)", "the weapon is not tagged heavy or long"),
        (
            "not (target is npc or success)",
            "the target is a player's character and the roll does not succeed",
        ),
        (
            "Health != 1 and (stat is Might or stat is Wits or total < 3)",
            "Health is not 1 and (the statistic is Might or Wits, or the total is less than 3)",
        ),
    ] {
        let read = requirement(text, Known::in_a_roll(game.ruleset()).at(Point::Judged)).unwrap();
        assert_eq!(plain(&Explainer::new(game.ruleset()).requirement(&read.requirement)), words);
    }
}

#[test]
fn a_lookup_names_what_is_too_much_to_show() {
    let changes = ["\"Health -= 1\""; 20].join(",");
    let mut file = format!(
        "{FILE}[rolls.r]\ndice = \"d6\"\nthen.Success = [{changes}]\nthen.Failure = [{changes}]\n\
         always = [{changes}]\n[entries.Hydra.actions]\n"
    );
    for head in 1..=10 {
        file += &format!("Bite{head} = {{ roll = \"r\", always = \"Health += 1\" }}\n");
    }
    let game = FileGame::read(file.as_bytes()).unwrap();
    let articles = look_up(game.ruleset(), "hydra");
    let words = |index: usize| articles[index].lines.iter().map(plain).collect::<String>();
    assert_eq!(articles.len(), 9);
    assert!(words(0).contains("It has 61 changes"), "{}", words(0));
    assert_eq!(words(8), "Bite9, Bite10");
}
