//! Seeded random play in a campaign, with the properties asked of every move.

use rand::RngExt;

use super::games::{
    FIGHT_THREAD, HOME_CHANNEL, INSIDERS, OUTSIDERS, PRIVATE_THREAD, SampleGame, count_summaries,
    in_every_game,
};
use super::properties::mark_of;
use super::random_user::{RandomUser, runs};
use super::tester::Tester;

const MOVES: usize = 200;
/// How often the play stops to check that the GM can move it on.
const CHECKPOINTS: usize = 4;
const MOVES_OF_OUTSIDERS: usize = 60;

in_every_game!(play_at_random);

fn weight_for_a_player(command: &str) -> u32 {
    match command {
        // The erasure is saved for the end, and a GM who has gone can undo nothing.
        "/privacy delete" | "/gm share" => 0,
        "/declare" => 200,
        "/roll" | "/defend" => 40,
        "/conflict end" | "/character delete" | "/gm bar" | "/gm reset" | "/campaign end" => 1,
        _ if command.starts_with("/gm") || command.starts_with("/orders") => 10,
        _ => 4,
    }
}

fn play_at_random(game: SampleGame) {
    for run in 0..runs() {
        // Each game has seeds of its own, so that between them they try more.
        let seed = game.stats.bytes().map(u64::from).sum::<u64>() + 10_000 * run;
        let mut random_user = RandomUser::new(seed);
        let mut tester = game.campaign();
        begin(&mut tester, &mut random_user);
        let_the_outsiders_meddle(&mut tester, seed);
        for _ in 0..CHECKPOINTS {
            for _ in 0..MOVES / CHECKPOINTS {
                make_a_move(&mut tester, &mut random_user);
            }
            assert_can_move_on(&mut tester);
            game.fight_again_if_it_is_over(&mut tester);
        }
        let turns = count_summaries(&tester.posted_in(FIGHT_THREAD));
        assert!(turns > 2, "{}the play was too shallow to prove much", tester.script);

        let mut others = INSIDERS.to_vec();
        let erased = others.remove(random_user.random.random_range(0..others.len()));
        tester.erase(erased, &others);
    }
}

fn begin(tester: &mut Tester, random_user: &mut RandomUser) {
    tester.play(&random_user.dice());
    for user in INSIDERS {
        tester.play(&format!("{user} /say text:{}", mark_of(user)));
    }
    for line in [
        "gm /map create width:6 height:5",
        "gm /settings set name:deadline value:1 day",
        "gm /settings set name:turns value:blocks",
        "gm /conflict add name:Wolf team:Wolves",
        "gm /conflict begin surprised:Elf",
    ] {
        if random_user.random.random_bool(0.5) {
            tester.attempt(line);
        }
    }
    tester.attempt("gm /conflict begin");
}

fn let_the_outsiders_meddle(tester: &mut Tester, seed: u64) {
    const GUESSES: &[&str] = &[
        "Elf",
        "Elf #2",
        "Gnome",
        "Dwarf",
        "Duke",
        "Innkeeper",
        "Gold",
        "Saga",
        "party",
        "each",
        "GM",
    ];
    let mut random_user = RandomUser::guessing(seed, GUESSES);
    for _ in 0..MOVES_OF_OUTSIDERS {
        let user = random_user.one_of(&OUTSIDERS);
        let channel = random_user.one_of(&[HOME_CHANNEL, FIGHT_THREAD, FIGHT_THREAD]);
        tester.play(&format!("in {channel}"));
        let line = random_user.meddling(tester, user);
        // An ex-player's erasure rightly takes their own characters off the table's lists.
        if line.contains("Delete my data") {
            continue;
        }
        tester.send_as_an_outsider(&[line, format!("{user} submit Does so.")]);
    }
    for user in OUTSIDERS {
        tester.assert_knows_no_secret(user);
    }
}

fn make_a_move(tester: &mut Tester, random_user: &mut RandomUser) {
    let channel = if random_user.random.random_ratio(5, 6) {
        FIGHT_THREAD
    } else {
        [HOME_CHANNEL, PRIVATE_THREAD][random_user.random.random_range(0..2)]
    };
    if tester.session.channel != channel {
        tester.play(&format!("in {channel}"));
    }

    let user = random_user.one_of(&["gm", "gm", "ann", "bo"]);
    let line = match random_user.random.random_range(0..200) {
        0 => {
            tester.play(&format!("restart\n{}", random_user.dice()));
            return;
        }
        1..4 => {
            tester.attempt("clock 25 hours");
            return;
        }
        4..8 => format!("{user} menu {}", random_user.one_of(&["Edit post", "Edit post ^1"])),
        8..10 => format!("{user} menu Use as my post | Nods [[d6]]. {}", mark_of(user)),
        10..90 => random_user.recent_press(tester, user).unwrap_or_default(),
        _ => random_user.command(tester, user, weight_for_a_player),
    };
    send_and_sometimes_undo(tester, random_user, &line);

    // A press may be by another user, who alone could see the button.
    let sender = line.split(' ').next().unwrap_or_default();
    if let Some(submission) = tester.submission(sender) {
        send_and_sometimes_undo(tester, random_user, &submission);
    }
}

fn send_and_sometimes_undo(tester: &mut Tester, random_user: &mut RandomUser, line: &str) {
    if random_user.random.random_ratio(1, 4) {
        tester.send_and_undo(line);
    } else {
        tester.send_checking_refusal(line);
    }
}

/// Whatever has happened, the GM can bring the turn to its end.
fn assert_can_move_on(tester: &mut Tester) {
    tester.play(&format!("in {FIGHT_THREAD}"));
    let mut shown = String::new();
    // Once the campaign has ended, whoever starts a conflict is its GM.
    for user in INSIDERS {
        let next = format!("{user} /gm next");
        // The first may only settle rolls that were called for.
        shown = tester.send(&next).text;
        shown += &tester.send(&next).text;
        if !shown.contains("Only the GM can") {
            break;
        }
    }
    let signs = [
        "turn ends",
        "Under way",
        "calls the end of the turn",
        "is over",
        "no conflict",
        "not begun",
        "beat",
    ];
    assert!(signs.iter().any(|sign| shown.contains(sign)), "{}{shown}", tester.script);
}
