//! Outside a campaign too, whatever a member who is neither player nor GM sends, a table stays as
//! it was and keeps its secrets: here, its NPCs' numbers and its orders.

use super::random_user::{RandomUser, runs};
use super::tester::Tester;

const TABLE: &str = "games/keep";
const PLACES: [&str; 4] = [TABLE, TABLE, "games", "idle"];
const GUESSES: &[&str] = &["Elf", "Elf", "Elf #1", "Duke", "Duke #2", "Count", "Orc", "everyone"];
/// In the NPCs' sheets, the orders, a filed action, a secret roll, a whisper and inline rolls.
const MARKERS: [&str; 10] =
    ["Osprey", "515151", "626262", "87", "89", "91", "Nightingale", "Heron", "Plover", "424242"];
const MOVES: usize = 300;

#[test]
fn in_a_social_conflict() {
    meddle(|| {
        table_with_secrets("Crossroads SF", "Social", "Brawn", "action:Manoeuvre with:Social")
    });
}

#[test]
fn in_crossroads_sf_combat() {
    meddle(|| table_with_secrets("Crossroads SF", "Combat", "Brawn", "action:Brace"));
}

#[test]
fn in_l_con() {
    meddle(|| table_with_secrets("L-Con", "Combat", "Dexterity", "action:Attack"));
}

#[test]
fn in_yzyrra() {
    meddle(|| table_with_secrets("Yzyrra", "Combat", "Stealth", "action:Attack"));
}

/// Bo is the GM, and Ann the player. Between them they have read every marker.
fn table_with_secrets(system: &str, kind: &str, stat: &str, action: &str) -> Tester {
    // Only L-Con hides what an NPC rolls.
    let hidden = if system == "L-Con" { "d6 + Dexterity + 89" } else { "d6" };
    let lines = format!(
        "dice 2 3 1 4 ...
        ann /character create name:Elf system:{system}
        bo /character create name:Duke system:{system} stats:{stat} 87 npc:True
        bo /character create name:Count system:{system} stats:{stat} 89 npc:True
        eve /character create name:Orc system:{system}
        eve /character create name:Spy system:{system}
        in idle
        bo /conflict start system:{system} kind:{kind}
        bo /conflict add name:Count
        bo /orders defence description:Heron
        ann /conflict join
        bo /conflict end
        in {TABLE}
        bo /conflict start system:{system} kind:{kind}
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
    let mut tester = Tester::new();
    for line in lines.lines() {
        tester.attempt(line.trim());
    }
    let found = markers_read_by(&tester, &["ann", "bo"]);
    assert_eq!(found, MARKERS, "the search must be able to find each one");
    tester
}

/// Eve tries everything, twice, and the second time then has her data erased.
fn meddle(set_up: impl Fn() -> Tester) {
    for run in 0..runs() {
        let mut tester = set_up();
        let mut random_user = RandomUser::guessing(run, GUESSES);
        for (note, last_lines) in
            [("Wet", ""), ("Cold", "eve /privacy delete\neve press Delete my data")]
        {
            // This gives the table a new step, which Eve must not be able to undo.
            tester.play(&format!("in {TABLE}\nbo /gm effect character:Elf effect:{note}"));
            let before = tester.out_of_reach(&[TABLE], &["eve"]);
            let settings = tester.play("bo /settings show");

            try_everything(&mut tester, &mut random_user);
            tester.play(last_lines);

            let after = tester.out_of_reach(&[TABLE], &["eve"]);
            tester.assert_same("Eve changed the table", &before, &after);
            assert_eq!(tester.play("bo /settings show"), settings, "{}", tester.script);
        }
        let found = markers_read_by(&tester, &["eve"]);
        assert!(found.is_empty(), "{}Eve has read {found:?}", tester.script);
    }
}

fn try_everything(tester: &mut Tester, random_user: &mut RandomUser) {
    for _ in 0..MOVES / 2 {
        tester.play(&format!("in {}", random_user.one_of(&PLACES)));
        let line = random_user.meddling(tester, "eve");
        tester.attempt(&line);
        tester.attempt("eve submit Does so.");
    }
    tester.play(&format!("in {TABLE}"));
    for label in ["Details", "Read", "Reveal"] {
        for skip in 0..6 {
            tester.attempt(&format!("eve press {label} ^{skip}"));
        }
    }
}

/// A number counts where it stands alone, and is no percentage, time or part of an id.
fn markers_read_by(tester: &Tester, users: &[&str]) -> Vec<&'static str> {
    let mut readable = String::new();
    for place in PLACES {
        readable += &tester.posted_in(place);
    }
    for user in users {
        readable += &tester.told_to(user);
    }

    let ends_a_word = |character: char| !character.is_alphanumeric() && !".%#".contains(character);
    let words: Vec<&str> =
        readable.split(ends_a_word).map(|word| word.trim_end_matches('.')).collect();
    MARKERS.into_iter().filter(|marker| words.contains(marker)).collect()
}
