//! Outside a campaign too, whatever a member who is neither player nor GM sends, a table stays as it
//! was and keeps its secrets: here, its NPCs' numbers and its orders.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::monkey::{Monkey, bouts};
use super::tester::Tester;

const TABLE: &str = "games/keep";
const PLACES: [&str; 4] = [TABLE, TABLE, "games", "idle"];
const NAMES: &str = "Elf|Elf|Elf #1|Duke|Duke #2|Count|Orc|everyone";
/// In the NPCs' sheets, the orders, a filed action, a secret roll, a whisper and inline rolls.
const MARKERS: [&str; 10] =
    ["Osprey", "515151", "626262", "87", "89", "91", "Nightingale", "Heron", "Plover", "424242"];
const MOVES: usize = 300;

pub fn as_a_meddler_does(command: &str) -> u32 {
    match command {
        "/log" | "/conflict add" | "/character show" | "/roll" => 8,
        "/conflict start" | "/conflict begin" | "/conflict join" | "/gm adjust" | "/gm rest"
        | "/gm call" | "/gm next" | "/settings set" | "/orders show" | "/odds" | "/defend" => 4,
        _ if ["/track", "/campaign", "/scene", "/recap"]
            .iter()
            .any(|it| command.starts_with(it)) =>
        {
            4
        }
        _ => 1,
    }
}

/// A number counts where it stands alone, and is no percentage, time or part of an id.
fn markers_read_by(tester: &Tester, users: &[&str]) -> Vec<&'static str> {
    let mut text = String::from_iter(PLACES.map(|place| tester.posted_in(place)));
    text.extend(users.iter().map(|user| tester.told_to(user)));
    let words = Vec::from_iter(text.split(|c: char| !(c.is_alphanumeric() || ".%#".contains(c))));
    let is_read = |marker: &&str| words.iter().any(|word| word.trim_end_matches('.') == *marker);
    MARKERS.into_iter().filter(is_read).collect()
}

fn meddle(game: &str, kind: &str, stat: &str, action: &str) {
    for bout in 0..bouts() {
        // Only L-Con hides what an NPC rolls.
        let hidden = if game == "L-Con" { "d6 + Dexterity + 89" } else { "d6" };
        let mut tester = Tester::new();
        let lines = format!(
            "dice 2 3 1 4 ...
            ann /character create name:Elf system:{game}
            bo /character create name:Duke system:{game} stats:{stat} 87 npc:True
            bo /character create name:Count system:{game} stats:{stat} 89 npc:True
            eve /character create name:Orc system:{game}
            eve /character create name:Spy system:{game}
            in idle
            bo /conflict start system:{game} kind:{kind}
            bo /conflict add name:Count
            bo /orders defence description:Heron
            ann /conflict join
            bo /conflict end
            in {TABLE}
            bo /conflict start system:{game} kind:{kind}
            bo /settings set name:deadline value:1 day
            bo /conflict add name:Duke
            bo /conflict add name:Orc stats:{stat} 91
            ann /conflict join
            bo /conflict begin first:Players
            ann /orders fallback {action} description:Nightingale
            bo /orders fallback {action} description:Heron
            bo /declare as:Duke {action} description:Plover
            ann /roll dice:424242 secret:True
            ann /whisper to:GM text:Osprey [[515151]]
            bo press Read
            bo /whisper to:Elf as:Duke text:Hush [[626262]]
            ann press Read
            bo /say as:Duke text:It stirs [[{hidden}]].
            bo /character show name:Duke
            bo /character show name:Count
            bo /character show name:Orc
            bo /log"
        );
        for line in lines.lines() {
            tester.attempt(line.trim());
        }
        let found = markers_read_by(&tester, &["ann", "bo"]);
        assert_eq!(found, MARKERS, "the search must be able to find each one");

        let mut monkey = Monkey::new(bout, NAMES);
        for erases in [false, true] {
            tester.play(&format!("in {TABLE}\nbo /gm effect character:Elf effect:Wet {erases}"));
            let before = tester.out_of_reach(&[TABLE], &["eve"]);
            let settings = tester.play("bo /settings show");
            try_everything(&mut tester, &mut monkey);
            if erases {
                tester.play("eve /privacy delete\neve press Delete my data");
            }
            tester.assert_same(
                "Eve changed the table",
                &before,
                &tester.out_of_reach(&[TABLE], &["eve"]),
            );
            assert_eq!(tester.play("bo /settings show"), settings, "{}", tester.script);
        }
        assert_eq!(markers_read_by(&tester, &["eve"]), [""; 0], "{}", tester.script);
    }
}

fn try_everything(tester: &mut Tester, monkey: &mut Monkey) {
    for _ in 0..MOVES / 2 {
        tester.play(&format!("in {}", PLACES.choose(&mut monkey.random).unwrap()));
        let line = match monkey.random.random_ratio(1, 4) {
            true => monkey.any_press(tester, "eve").unwrap_or_default(),
            false => monkey.command(tester, "eve", as_a_meddler_does),
        };
        tester.attempt(&line);
        tester.attempt("eve submit Does so.");
    }
    tester.play(&format!("in {TABLE}"));
    for label in ["Details", "Read", "Reveal"] {
        for further_up in 0..6 {
            tester.attempt(&format!("eve press {label} ^{further_up}"));
        }
    }
}

#[test]
fn in_a_social_conflict() {
    meddle("Crossroads SF", "Social", "Brawn", "action:Manoeuvre with:Social");
}

#[test]
fn in_crossroads_sf_combat() {
    meddle("Crossroads SF", "Combat", "Brawn", "action:Brace");
}

#[test]
fn in_l_con() {
    meddle("L-Con", "Combat", "Dexterity", "action:Attack");
}

#[test]
fn in_yzyrra() {
    meddle("Yzyrra", "Combat", "Stealth", "action:Attack");
}
