//! Correcting a roll gives what rolling so in the first place would have given.
//!
//! The test plays at random, and has the GM reroll one roll. It then makes the same choices at a
//! fresh table, with the dice as they stand after the reroll, and compares the two tables.

use proptest::prelude::*;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Play;
use crate::dice::KeptDie;
use crate::ids::RollNumber;
use crate::rules::model::roll::RecordedDice;
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::{Moment, Owed};
use crate::rules::play::gm::replay::StepSource;
use crate::rules::play::{Command, Move};
use crate::testing::seeded;

const STEPS: usize = 24;
const NAMES: [&str; 3] = ["Elf", "Orc", "Imp"];
const CAST: [&str; 3] = ["Elf, Players", "Orc, Beasts", "Imp, Beasts"];

#[derive(Clone, Copy, Debug)]
enum KindOfConflict {
    SfSocial,
    SfCombat,
    Yzyrra,
    Lcon,
}

impl KindOfConflict {
    const ALL: [Self; 4] = [Self::SfSocial, Self::SfCombat, Self::Yzyrra, Self::Lcon];

    fn begin(self) -> Play {
        let armed = |mut play: Play, weapon| {
            for who in NAMES {
                play.arm(who, weapon);
            }
            play
        };
        match self {
            Self::SfSocial => Play::new(ModeId::Social, &CAST, &[]),
            Self::SfCombat => armed(Play::new(ModeId::Combat, &CAST, &[]), "Short"),
            Self::Yzyrra => {
                let play = Play::fight("Yzyrra", &CAST, &[], &[9, 8, 6, 5, 3, 2]);
                armed(play, "1d4, Fast, Doubles: Stun")
            }
            Self::Lcon => armed(Play::fight("L-Con", &CAST, &[], &[9, 6, 3]), "2 Slash"),
        }
    }

    fn actions(self) -> &'static [&'static str] {
        match self {
            Self::SfSocial => &["Offensive; with:S", "Offensive; with:K; aim:lower their Standing"],
            Self::SfCombat => &["Attack", "Quick Attack"],
            Self::Yzyrra => &["Attack"],
            Self::Lcon => &["Attack", "Check; with:DEXT"],
        }
    }
}

/// One thing that somebody did, in words that fit either table.
#[derive(Clone, Debug)]
enum PlayerDecision {
    Declare { who: String, action: String },
    RollOrDefend { who: String },
    EndTurn,
}

/// A decision that was accepted, and the turn in which it was made.
#[derive(Debug)]
struct MadeDecision {
    moment: Moment,
    decision: PlayerDecision,
}

impl PlayerDecision {
    /// `None` once the conflict is over.
    fn random(play: &Play, actions: &[&str], rng: &mut StdRng) -> Option<Self> {
        let debts = play.state.ongoing_conflict().ok()?.debts();
        let debt = debts.choose(rng)?;
        let who = debt.name.as_str().to_owned();
        if rng.random_ratio(1, 6) {
            return Some(Self::EndTurn);
        }
        if !matches!(debt.owed, Owed::Declaration(_)) {
            return Some(Self::RollOrDefend { who });
        }

        let target = if who == "Elf" { ["Orc", "Imp"].choose(rng)? } else { "Elf" };
        let mut action = actions.choose(rng)?.to_string();
        if !action.starts_with("Check") {
            action += &format!("; target:{target}");
        }
        Some(Self::Declare { who, action })
    }

    /// `None` if it cannot be made at this table.
    fn make(&self, play: &mut Play) -> Option<()> {
        let debts = play.state.ongoing_conflict().ok()?.debts();
        match self {
            Self::Declare { who, action } => play.try_declare(who, action).ok(),
            Self::RollOrDefend { who } => {
                let debt = debts.iter().find(|debt| {
                    let is_a_roll = matches!(debt.owed, Owed::Roll(_) | Owed::Defence { .. });
                    is_a_roll && debt.name.as_str() == who
                })?;
                play.send(Command::RollOwed(vec![debt.ticket])).ok()
            }
            Self::EndTurn => play.send(Move::EndTurn).ok(),
        }
    }

    /// Makes it with the dice of these rolls. `None` if it does not make just as many rolls.
    ///
    /// A corrected roll keeps any dice that it no longer needs, and those must not go to the next
    /// roll. So each such roll is cut to the dice that it used, and the decision is made again.
    fn make_with(&self, mut rolls: Vec<RecordedDice>, play: &mut Play) -> Option<()> {
        let state_before = play.state.clone();
        let counters_before = play.counters.clone();
        loop {
            let dice = rolls.iter().flat_map(|roll| &roll.faces);
            let faces: Vec<u32> = dice.map(|&KeptDie(_, face)| face).collect();
            play.load_dice(&faces);
            self.make(play)?;

            let made = &play.history.last()?.thrown;
            let makes_as_many_rolls = made.len() == rolls.len();
            let mut pairs = rolls.iter_mut().zip(made);
            match pairs.find(|(given, made)| given.faces.len() > made.faces.len()) {
                Some((given, made)) => given.faces.truncate(made.faces.len()),
                None if makes_as_many_rolls => return Some(()),
                None => return None,
            }
            play.state = state_before.clone();
            play.counters = counters_before.clone();
        }
    }
}

fn load_random_dice(play: &mut Play, rng: &mut StdRng) {
    let faces: Vec<u32> = (0..200).map(|_| rng.random_range(1..=6)).collect();
    play.load_dice(&faces);
}

fn play_at_random(play: &mut Play, actions: &[&str], rng: &mut StdRng) -> Vec<MadeDecision> {
    let mut made = Vec::new();
    for _ in 0..STEPS {
        let Some(decision) = PlayerDecision::random(play, actions, rng) else { break };
        load_random_dice(play, rng);
        let moment = play.conflict().turn.moment;
        if decision.make(play).is_some() {
            made.push(MadeDecision { moment, decision });
        }
    }
    made
}

/// The rolls of each step, as they stand after the correction that was the last command.
/// `None` if the correction dropped a step.
fn rolls_after_the_correction(
    play: &Play,
    before: &[Vec<RecordedDice>],
) -> Option<Vec<Vec<RecordedDice>>> {
    let StepSource::Correction(played_again) = &play.history.last()?.source else {
        panic!("the last command was no correction");
    };

    let untouched_steps = before.len() - played_again.len();
    let mut rolls = before[..untouched_steps].to_vec();
    for step in played_again {
        rolls.push(step.clone()?);
    }
    Some(rolls)
}

/// A roll that was rerolled has a new number, so each roll that kept its number must keep its dice.
fn assert_other_rolls_kept_their_dice(before: &[Vec<RecordedDice>], after: &[Vec<RecordedDice>]) {
    for new in after.iter().flatten().filter(|roll| roll.number.is_some()) {
        for old in before.iter().flatten().filter(|roll| roll.number == new.number) {
            let is_unchanged = old.faces.iter().zip(&new.faces).all(|(old, new)| old == new);
            assert!(is_unchanged, "another roll's dice changed: {new:?}");
        }
    }
}

/// All that players could tell two tables apart by. Tickets and roll numbers are left out.
fn as_players_see_it(play: &Play) -> String {
    let conflict = play.conflict();
    let mut seen =
        format!("{:?} {:?} {:?}\n", conflict.turn.moment, conflict.order, conflict.phase);
    for who in NAMES {
        let actor = play.actor(who);
        let effects = play.effects(who);
        seen += &format!("{:?} {:?} {effects}\n", actor.condition.tracks, actor.sheet.harm);
    }
    for debt in play.state.debts() {
        seen += &format!("{:?} {:?}\n", debt.owed, debt.name);
    }
    seen
}

/// `None` if there was nothing to compare, because the reroll made a later decision impossible.
fn reroll_and_compare(kind: KindOfConflict, rng: &mut StdRng) -> Option<()> {
    let mut corrected = kind.begin();
    let decisions = play_at_random(&mut corrected, kind.actions(), rng);
    let before: Vec<Vec<RecordedDice>> =
        corrected.history.iter().map(|step| step.thrown.clone()).collect();

    let numbers: Vec<RollNumber> = before.iter().flatten().filter_map(|roll| roll.number).collect();
    let rerolled = *numbers.choose(rng)?;
    load_random_dice(&mut corrected, rng);
    corrected.reroll(rerolled);
    let after = rolls_after_the_correction(&corrected, &before)?;
    assert_other_rolls_kept_their_dice(&before, &after);

    let mut fresh = kind.begin();
    for (made, rolls) in decisions.iter().zip(after) {
        if fresh.conflict().turn.moment != made.moment {
            return None;
        }
        made.decision.make_with(rolls, &mut fresh)?;
    }
    assert_eq!(
        as_players_see_it(&corrected),
        as_players_see_it(&fresh),
        "{rerolled} of {decisions:?}"
    );
    Some(())
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn a_reroll_leaves_what_those_dice_would_have_left(seed: u64) {
        let mut rng = StdRng::seed_from_u64(seed);
        for kind in KindOfConflict::ALL {
            let compared = (0..20).filter_map(|_| reroll_and_compare(kind, &mut rng)).count();
            prop_assert!(compared >= 8, "only {compared} of {kind:?} stayed legal");
        }
    }
}
