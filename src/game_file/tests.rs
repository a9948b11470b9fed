//! Reading game files, and the odds of those that come with the bot.

use super::play::{Subject, of_one_roll};
use super::read::{Known, requirement};
use super::{BUNDLED, FileGame, bundled};
use crate::dice::{LoadedDice, Mods};
use crate::report::odds_of_each_roll;
use crate::rules::game::Game;
use crate::rules::model::character::{Condition, Sheet};
use crate::rules::model::roll::{Modifier, RollRequest};
use crate::rules::model::spec::Settings;

/// The tutorial's two parts come first, and then an example of each idea.
fn examples_in_the_docs() -> Vec<&'static str> {
    let blocks = include_str!("../../docs/game-files.md").split("```toml\n").skip(1);
    blocks.map(|block| block.split("```").next().unwrap()).collect()
}

/// The tutorial's game, after its first part and after both.
fn lantern() -> [String; 2] {
    let examples = examples_in_the_docs();
    [examples[0].to_owned(), examples[..2].join("\n")]
}

/// Each one's parts go at the end, and any keys before them at the top.
fn lantern_with(examples: &[&str]) -> String {
    let [_, mut file] = lantern();
    for example in examples {
        let (keys, parts) = match example.split_once("\n\n") {
            Some(halves) if !example.starts_with('[') => halves,
            _ => ("", *example),
        };
        file = [keys, &file, parts].join("\n");
    }
    file
}

fn game(name: &str) -> FileGame {
    let all = BUNDLED.map(|text| {
        FileGame::read(text.as_bytes()).unwrap_or_else(|why| panic!("{text:.60}\n{why}"))
    });
    all.into_iter().find(|it| it.ruleset().name.as_str() == name).unwrap()
}

fn faults(text: &str) -> String {
    FileGame::read(text.as_bytes())
        .err()
        .unwrap_or_else(|| panic!("{text} was accepted"))
        .to_string()
}

#[test]
fn the_bundled_games_have_their_known_odds() {
    for (name, roll, stat, of, ways) in [
        ("Freeform", 0, 0, 20.0, &[11.0, 9.0][..]),
        // With a proficiency of 2 it needs a 5, or else a 20. A 1 always misses.
        ("5e SRD", 1, 3, 20.0, &[1.0, 15.0, 4.0]),
        ("5e SRD", 1, 10, 20.0, &[1.0, 18.0, 1.0]),
        ("Blades in the Dark", 0, 0, 36.0, &[1.0, 8.0, 27.0]),
        ("Blades in the Dark", 0, 1, 6.0, &[1.0, 2.0, 3.0]),
        ("Blades in the Dark", 0, 3, 216.0, &[16.0, 75.0, 98.0, 27.0]),
        ("Fate", 0, 0, 81.0, &[5.0, 26.0, 19.0, 31.0]),
        ("Dungeon World", 0, 1, 36.0, &[10.0, 16.0, 10.0]),
    ] {
        let game = game(name);
        let ruleset = game.ruleset();
        let chances =
            of_one_roll(ruleset, Game::spec(&game), &ruleset.rolls[roll], stat, &mut 0).unwrap();
        let odds: Vec<f64> = chances.into_iter().map(|(_, chance)| chance * of).collect();
        assert!(
            odds.len() == ways.len() && odds.iter().zip(ways).all(|(a, b)| (a - b).abs() < 1e-9),
            "{name} {stat}: {odds:?}"
        );
    }
    assert_eq!(bundled().all().count(), 3 + BUNDLED.len());
}

#[test]
fn a_file_as_people_save_it_is_the_same_game() {
    let [first, whole] = lantern();
    let odds = |text: &str| odds_of_each_roll(&FileGame::read(text.as_bytes()).unwrap(), 9);
    assert_eq!(
        odds(&first)[0],
        "check, with a statistic of 0: Strong hit 16.7% · Weak hit 41.7% · Miss 41.7%"
    );
    let shouted = whole
        .replace("[stats]", "[STATS]")
        .replace("dice =", "Dice =")
        .replace("margin", "MARGIN")
        .replace("target.Health", "Target.health")
        .replace("\"-1\"", "\"−1\"");
    for saved in [format!("\u{feff}{}", whole.replace('\n', "\r\n")), shouted] {
        assert_eq!(odds(&saved), odds(&whole));
    }
}

#[test]
fn what_an_editor_slips_in_is_accepted_or_named() {
    let [first, _] = lantern();
    let odds = |text: &str| odds_of_each_roll(&FileGame::check(text.as_bytes()).unwrap(), 9);
    for saved in [first.replace(' ', "\u{a0}"), first.replace("version = 1", "version = \"1\"")] {
        assert_eq!(odds(&saved), odds(&first));
    }
    assert!(faults(&format!(r"{{\rtf1\ansi {first}}}")).contains("rich text"));
    assert!(faults(&first.replace("name =", "\u{200b}name =")).contains("cannot be seen"));
    assert!(faults(&format!("{first}\nrests = ['night']")).contains("move it above"));
}

#[test]
fn the_odds_of_a_large_pool_are_exact_and_those_of_a_file_are_bounded() {
    let odds = |dice: &str| {
        let mut text = "version = 1\nname = \"Pools\"\n".to_owned();
        for number in 0..100 {
            text += &format!(
                "[rolls.r{number}]\ndice = '{dice}'\n\
                 outcomes = [{{ name = 'Six', if = 'count(6) > 0' }}, {{ name = 'None' }}]\n"
            );
        }
        odds_of_each_roll(&FileGame::check(text.as_bytes()).unwrap(), usize::MAX)
    };
    // No six comes up with a chance of five sixths to the power of nine.
    assert_eq!(odds("9d6kh3")[99], "r99: Six 80.6% · None 19.4%");
    assert!(odds("20d20")[99].contains("Left out"));
}

#[test]
fn every_error_comes_at_once_with_its_line_and_the_nearest_name() {
    let said = faults(
        r#"version = 1
name = "Bad"
[stats]
Might = 0
total = 1
[derived]
Guard = "7 + Mihgt"
Ping = "Pong + 1"
Pong = "Ping"
Luck = "1d6"
[tracks.Health]
strat = 8
out = "Health"
[rolls.check]
dice = "2d6 + margin"
outcomes = [{ name = "Hit", if = "total > 6" }, { name = "Miss" }]
[actions.Strike]
roll = "check"
cost = "lots"
defences = ["Doge"]
then.Hti = ["target.Might -= 1", "target gets Shaken", "run away", "target.Health -= 1 / 0"]
"#,
    );
    for (line, cause) in [
        (5, "a word of the expressions"),
        (7, "Did you mean “Might”?"),
        (8, "“Ping” → “Pong” → “Ping”"),
        (10, "has dice"),
        (11, "needs “start”"),
        (12, "Did you mean “start”?"),
        (13, "no condition"),
        (15, "only after a roll"),
        (19, "whole number"),
        (20, "no defence called “Doge”"),
        (21, "Did you mean “Hit”?"),
        (21, "is no track"),
        (21, "no effect called"),
        (21, "is no change"),
        (21, "divides by zero"),
    ] {
        assert!(
            said.lines().any(|it| it.starts_with(&format!("Line {line}: ")) && it.contains(cause)),
            "{line} {cause}:\n{said}"
        );
    }
    for (text, cause) in [
        ("```toml\nversion = 1\n```", "code fence"),
        ("name = “A”", "curly"),
        ("name = A b", "quotation marks"),
        (&" ".repeat(1_100_000), "1024 kB"),
    ] {
        assert!(faults(text).contains(cause), "{}", faults(text));
    }
}

#[test]
fn values_that_double_at_each_step_are_refused() {
    let name = |letter: char, step: usize| format!("{letter}{}", "z".repeat(step));
    let mut file = "version = 1\nname = \"A\"\n[stats]\nQ = 1\nV = 1\n[derived]\n".to_owned();
    for step in 1..38 {
        let sum = format!("{} + {}", name('Q', step - 1), name('V', step - 1));
        file += &format!("{} = \"{sum}\"\n{} = \"{sum}\"\n", name('Q', step), name('V', step));
    }
    let said = faults(&file);
    assert!(said.contains("more than 200 names"), "{said}");
}

#[test]
fn a_name_means_what_the_file_says_wherever_it_stands() {
    let total = |dice: &str, faces: &[u32]| {
        let file = format!(
            "version = 1\nname = \"A\"\n[stats]\nDiscipline = {{ default = 2, short = \"DIS\" }}\n\
             \"Hit dice\" = 3\n[weapons]\ndie = \"d6\"\ndamage = \"1d4+1\"\n[rolls.r]\ndice = \"{dice}\""
        );
        let game = FileGame::read(file.as_bytes()).unwrap();
        let mut dice = LoadedDice(faces.iter().copied().collect());
        let throw = game.throw(&RollRequest::default(), &Settings::default(), &mut dice);
        assert!(dice.0.is_empty() && throw.fault.is_none());
        throw.total
    };
    assert_eq!(total("1d6 + DIS", &[4]), 6);
    assert_eq!(total("1d6 disadvantage", &[4, 3]), 3);
    assert_eq!(total("self.[Hit dice] * 2", &[]), 6);
    assert_eq!(total("2 * weapon.damage", &[3]), 8);
    assert_eq!(total("weapon.die! + 1", &[6, 2]), 9);
    assert_eq!(total("(DIS)weapon.die", &[5, 2]), 7);
    assert_eq!(total("2d(DIS * 5) + d([Hit dice])", &[10, 9, 3]), 22);
    assert_eq!(total("(DIS)d(DIS + 2)", &[4, 1]), 5);
    assert_eq!(total("3d10<[Hit dice]", &[2, 3, 1]), 2);
    assert_eq!(total("2d6>=(DIS * 4)", &[6, 6]), 0);
}

#[test]
fn conditions_join_and_compare() {
    let game = FileGame::read(lantern()[1].as_bytes()).unwrap();
    for (text, holds) in [
        ("Health == 8 and not (Might > 0 or [Wits] != 0)", true),
        ("(Might + 1) * 2 >= 3", false),
        ("Might < 0 or Might <= 0 and self.Health > 7", true),
        ("not self has Shaken", true),
        ("Might != 0 and 1 / Might > 0", false),
    ] {
        let read = requirement(text, Known::on_a_sheet(game.ruleset())).unwrap();
        assert_eq!(read.requirement.holds(&Subject::blank(game.ruleset())), Ok(holds), "{text}");
    }
}

#[test]
fn a_bonus_is_dice_where_the_roll_says_so_and_otherwise_is_added() {
    for (name, stat, faces, total, outcome) in [
        ("Blades in the Dark", "Hunt", vec![6], 6, "Full success"),
        ("Dungeon World", "STR", vec![3, 3], 7, "Weak hit"),
        ("Fate", "Fight", vec![1, 1, 1, 2], -2, "Failure"),
    ] {
        let game = game(name);
        let settings = Settings::default();
        let mut dice = LoadedDice(faces.into());
        let mut request =
            game.request(&Sheet::default(), &Condition::default(), Some(&stat.into()), &settings);
        request.modifiers.extend(Modifier::unexplained(Mods { bonus: 1, ..Mods::NONE }));

        let throw = game.throw(&request, &settings, &mut dice);
        assert_eq!(throw.total, total, "{name}");
        assert_eq!(
            game.grade_against_number(&throw, 0, &settings).outcome,
            outcome.into(),
            "{name}"
        );
        assert!(dice.0.is_empty(), "{name}");
    }
}

#[test]
fn what_would_go_wrong_in_play_is_said_when_the_file_is_added() {
    let said = faults(
        "version = 1\nname = \"A\"\n[tracks.\"Hit points\"]\nstart = 5\nout = \"Hit points <= 0\"\n[tracks.Stress]\nstart = 0\n[actions.Push]\nthen = [\"self.Stress += 1\"]",
    );
    assert!(
        said.contains("Line 5: A name with a space goes in square brackets")
            && said.contains("Line 6: “Stress” starts at its least"),
        "{said}"
    );
}

#[test]
fn the_example_is_the_tutorials_game() {
    assert_eq!(include_str!("../../examples/lantern.toml"), lantern()[1]);
}

#[test]
fn each_further_example_makes_a_game_alone_and_with_the_rest() {
    let examples = examples_in_the_docs();
    let (whole_games, additions): (Vec<&str>, Vec<&str>) =
        examples[2..].iter().partition(|example| example.starts_with("version"));
    assert!(!whole_games.is_empty() && !additions.is_empty());

    let mut files: Vec<String> = whole_games.into_iter().map(str::to_owned).collect();
    files.extend(additions.iter().map(|addition| lantern_with(&[*addition])));
    files.push(lantern_with(&additions));
    for file in files {
        if let Err(faults) = FileGame::check(file.as_bytes()) {
            panic!("{file}\n{faults}");
        }
    }
}

#[test]
fn a_new_file_has_a_limit_on_its_expressions_and_a_stored_one_still_opens() {
    let changes = ["\"if H > 1: self.H = 1\""; 20].join(",");
    let file = |abilities: usize| {
        let each = (0..abilities).map(|n| format!("[abilities.A{n}]\nthen = [{changes}]\n"));
        format!("version = 1\nname = \"Dense\"\n[tracks.H]\nstart = 9\n{}", String::from_iter(each))
    };
    assert!(FileGame::check(file(499).as_bytes()).is_ok());
    let why = FileGame::check(file(501).as_bytes()).err().unwrap().to_string();
    assert!(why.contains("at most 30000 expressions"), "{why}");
    assert!(FileGame::read(file(501).as_bytes()).is_ok());
}
