//! Seeded random play in a campaign, with the properties asked of every move.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::games::{CELLAR, Game, HOME, KEEP, OUTSIDERS, THE_TABLE, in_every_game};
use super::monkey::{Monkey, bouts};
use super::onlookers::as_a_meddler_does;
use super::properties::mark_of;
use super::tester::Tester;

const MOVES: usize = 200;
const BREATHERS: usize = 4;
const MOVES_OF_OUTSIDERS: usize = 60;

in_every_game!(play_at_random);

fn as_players_do(command: &str) -> u32 {
    match command {
        // The erasure is saved for the end, and a GM who has gone can undo nothing.
        "/privacy delete" | "/gm share" => 0,
        "/declare" => 200,
        "/roll" | "/defend" => 40,
        "/conflict end" | "/character delete" | "/gm bar" | "/campaign end" => 1,
        _ if command.starts_with("/gm") || command.starts_with("/orders") => 10,
        _ => 4,
    }
}

fn play_at_random(game: Game) {
    for bout in 0..bouts() {
        // Each game has seeds of its own, so that between them they try more.
        let seed = game.stats.bytes().map(u64::from).sum::<u64>() + 10_000 * bout;
        let mut monkey = Monkey::new(seed, "");
        let mut tester = game.campaign();
        begin(&mut tester, &mut monkey);
        let_the_outsiders_meddle(&mut tester, seed);
        for _ in 0..BREATHERS {
            for _ in 0..MOVES / BREATHERS {
                make_a_move(&mut tester, &mut monkey);
            }
            assert_can_move_on(&mut tester);
            game.fight_again_if_it_is_over(&mut tester);
        }
        let turns = tester.posted_in(KEEP).matches("turn ends").count();
        assert!(turns > 2, "{}the play was too shallow to prove much", tester.script);

        let mut others = THE_TABLE.to_vec();
        let gone = others.remove(monkey.random.random_range(0..others.len()));
        tester.erase(gone, &others);
    }
}

fn begin(tester: &mut Tester, monkey: &mut Monkey) {
    tester.play(&monkey.dice());
    for user in THE_TABLE {
        tester.play(&format!("{user} /say text:{}", mark_of(user)));
    }
    for line in [
        "gm /map create width:6 height:5",
        "gm /settings set name:deadline value:1 day",
        "gm /settings set name:turns value:blocks",
        "gm /conflict add name:Wolf team:Wolves",
        "gm /conflict begin surprised:Elf",
    ] {
        if monkey.random.random_bool(0.5) {
            tester.attempt(line);
        }
    }
    tester.attempt("gm /conflict begin");
}

fn let_the_outsiders_meddle(tester: &mut Tester, seed: u64) {
    let mut monkey =
        Monkey::new(seed, "Elf|Elf #2|Gnome|Dwarf|Duke|Innkeeper|Gold|Saga|party|each|GM");
    for _ in 0..MOVES_OF_OUTSIDERS {
        let user = OUTSIDERS.choose(&mut monkey.random).unwrap();
        tester.play(&format!("in {}", [HOME, KEEP, KEEP].choose(&mut monkey.random).unwrap()));
        let line = match monkey.random.random_ratio(1, 4) {
            true => monkey.any_press(tester, user).unwrap_or_default(),
            false => monkey.command(tester, user, as_a_meddler_does),
        };
        tester.send_as_an_outsider(&[line, format!("{user} submit Does so.")]);
    }
    for user in OUTSIDERS {
        assert_eq!(tester.secrets_known_to(user), [""; 0], "{}{user}", tester.script);
    }
}

fn make_a_move(tester: &mut Tester, monkey: &mut Monkey) {
    let place = if monkey.random.random_ratio(5, 6) {
        KEEP
    } else {
        [HOME, CELLAR][monkey.random.random_range(0..2)]
    };
    if tester.session.channel != place {
        tester.play(&format!("in {place}"));
    }
    let user = monkey.one_of("gm|gm|ann|bo");
    let line = match monkey.random.random_range(0..200) {
        0 => return drop(tester.play(&format!("restart\n{}", monkey.dice()))),
        1..4 => return drop(tester.attempt("clock 25 hours")),
        4..8 => format!("{user} menu {}", monkey.one_of("Edit post|Edit post ^1")),
        8..10 => format!("{user} menu Use as my post | Nods [[d6]]. {}", mark_of(&user)),
        10..90 => monkey.recent_press(tester, &user).unwrap_or_default(),
        _ => monkey.command(tester, &user, as_players_do),
    };
    let sender = line.split(' ').next().unwrap_or_default().to_owned();
    let mut next = Some(line);
    while let Some(line) = next {
        match monkey.random.random_ratio(1, 4) {
            true => tester.send_and_undo(&line),
            false => tester.send_watched(&line),
        };
        next = tester.submission(&sender).filter(|_| !line.contains(" submit "));
    }
}

/// Whatever has happened, the GM can bring the turn to its end.
fn assert_can_move_on(tester: &mut Tester) {
    tester.play(&format!("in {KEEP}"));
    let mut shown = String::new();
    // Once the campaign has ended, whoever starts a conflict is its GM.
    for user in THE_TABLE {
        shown = [(); 2].map(|()| tester.attempt(&format!("{user} /gm next")).unwrap()).concat();
        if !shown.contains("Only the GM can") {
            break;
        }
    }
    let signs =
        ["turn ends", "calls the end of the turn", "is over", "no conflict", "not begun", "beat"];
    assert!(signs.iter().any(|sign| shown.contains(sign)), "{}{shown}", tester.script);
}
