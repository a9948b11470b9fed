//! Correcting a roll gives what rolling so in the first place would have given.

use proptest::prelude::*;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::rules::model::Thrown;
use crate::rules::play::gm::replay::Source;
use crate::testing::seeded;

const STEPS: usize = 24;

/// Each kind of conflict, and what its characters may declare.
fn table(kind: usize) -> (Play, &'static [&'static str]) {
    let cast = ["Elf, Players", "Orc, Beasts", "Imp, Beasts"];
    let fight = |game, gear, faces: &[u32]| {
        let mut play = Play::fight(game, &cast, &[], faces);
        ["Elf", "Orc", "Imp"].iter().for_each(|who| play.arm(who, gear));
        play
    };
    match kind {
        0 => (
            Play::new(ModeId::Social, &cast, &[]),
            &["Offensive; with:S", "Offensive; with:K; aim:lower their Standing"],
        ),
        1 => {
            let mut play = Play::new(ModeId::Combat, &cast, &[]);
            ["Elf", "Orc", "Imp"].iter().for_each(|who| play.arm(who, "Short"));
            (play, &["Attack", "Quick Attack"])
        }
        2 => (fight("Yzyrra", "1d4, Fast, Doubles: Stun", &[9, 8, 6, 5, 3, 2]), &["Attack"]),
        _ => (fight("L-Con", "2 Slash", &[9, 6, 3]), &["Attack", "Check; with:DEXT"]),
    }
}

/// One thing that somebody did, in words that fit either way of playing.
#[derive(Clone, Debug)]
enum Choice {
    Declare(String, String),
    Answer(String),
    Next,
}

fn make(choice: &Choice, play: &mut Play) -> Option<()> {
    play.state.conflict().ok()?;
    match choice {
        Choice::Declare(who, text) => play.try_declare(who, text).ok(),
        Choice::Answer(who) => {
            let debts = play.conflict().debts().into_iter();
            let mut rolls =
                debts.filter(|it| matches!(it.owed, Owed::Roll(_) | Owed::Defence { .. }));
            let ticket = rolls.find(|it| it.name.as_str() == who)?.ticket;
            play.send(Command::RollOwed(vec![ticket])).ok()
        }
        Choice::Next => play.send(Move::EndTurn).ok(),
    }
}

fn choose(play: &Play, actions: &[&str], rng: &mut StdRng) -> Option<Choice> {
    let debt = play.state.conflict().ok()?.debts().choose(rng)?.clone();
    let who = debt.name.as_str().to_owned();
    Some(match debt.owed {
        _ if rng.random_ratio(1, 6) => Choice::Next,
        Owed::Declaration(_) => {
            let target = if who == "Elf" { ["Orc", "Imp"].choose(rng)? } else { "Elf" };
            let action = actions.choose(rng)?;
            let aimed = format!("{action}; target:{target}");
            Choice::Declare(
                who,
                if action.starts_with("Check") { action.to_string() } else { aimed },
            )
        }
        _ => Choice::Answer(who),
    })
}

/// All that players could tell apart. Tickets and roll numbers are left out.
fn standing(play: &Play) -> String {
    let conflict = play.conflict();
    let cast = ["Elf", "Orc", "Imp"].map(|who| {
        let actor = &conflict.cast[play.id(who)];
        format!("{:?} {:?} {}", actor.condition.tracks, actor.sheet.harm, play.effects(who))
    });
    let debts = Vec::from_iter(play.state.debts().into_iter().map(|it| (it.owed, it.name)));
    format!(
        "{cast:#?} {:?} {:?} {:?} {debts:?}",
        conflict.turn.moment, conflict.order, conflict.phase
    )
}

fn load(play: &mut Play, rng: &mut StdRng) {
    play.dice.0 = (0..200).map(|_| rng.random_range(1..=6)).collect();
}

/// A roll keeps any dice that it no longer needs, and those must not go to the next one.
fn make_with(mut tape: Vec<Thrown>, choice: &Choice, play: &mut Play) -> Option<()> {
    let before = (play.state.clone(), play.counters.clone());
    loop {
        play.dice.0 = tape.iter().flat_map(|it| &it.faces).map(|it| it.1).collect();
        make(choice, play)?;
        let thrown = &play.history.last()?.thrown;
        match tape.iter_mut().zip(thrown).find(|(kept, it)| kept.faces.len() > it.faces.len()) {
            Some((kept, it)) => kept.faces.truncate(it.faces.len()),
            None => return (tape.len() == thrown.len()).then_some(()),
        }
        (play.state, play.counters) = before.clone();
    }
}

/// Plays, and rerolls one roll. Says whether all the later choices were still legal.
fn reroll_and_compare(kind: usize, rng: &mut StdRng) -> Option<()> {
    let ((mut play, actions), mut choices) = (table(kind), Vec::new());
    for _ in 0..STEPS {
        let Some(choice) = choose(&play, actions, rng) else { break };
        load(&mut play, rng);
        let moment = play.conflict().turn.moment;
        choices.extend(make(&choice, &mut play).map(|()| (moment, choice)));
    }
    let first = Vec::from_iter(play.history.iter().map(|it| it.thrown.clone()));
    let roll = *Vec::from_iter(first.iter().flatten().filter_map(|it| it.number)).choose(rng)?;
    load(&mut play, rng);
    let how = Correction { reroll: true, ..Correction::default() };
    play.keep(|state, history, cx| correct(state, history, roll, &how, cx)).unwrap();

    let Source::Correction(again) = &play.history.last()?.source else { panic!() };
    let kept = first[..first.len() - again.len()].iter().cloned().map(Some);
    let tapes: Vec<Vec<Thrown>> = kept.chain(again.iter().cloned()).collect::<Option<_>>()?;
    for new in tapes.iter().flatten().filter(|it| it.number.is_some()) {
        let old = first.iter().flatten().filter(|it| it.number == new.number);
        let mut pairs = old.flat_map(|it| it.faces.iter().zip(&new.faces));
        assert!(pairs.all(|(old, new)| old == new), "another roll's dice changed: {new:?}");
    }

    let (mut direct, _) = table(kind);
    for ((moment, choice), tape) in choices.iter().zip(tapes) {
        (direct.conflict().turn.moment == *moment).then_some(())?;
        make_with(tape, choice, &mut direct)?;
    }
    assert_eq!(standing(&play), standing(&direct), "{roll} of {choices:?}");
    Some(())
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn a_reroll_leaves_what_those_dice_would_have_left(seed: u64) {
        let mut rng = StdRng::seed_from_u64(seed);
        for kind in 0..4 {
            let compared = (0..20).filter_map(|_| reroll_and_compare(kind, &mut rng)).count();
            prop_assert!(compared >= 8, "only {compared} of kind {kind} stayed legal");
        }
    }
}
