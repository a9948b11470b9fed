//! The odds, against known values and against playing out every face.

use std::collections::BTreeMap;

use super::{GAMES, Play, game, input, rules};
use crate::dice::Mods;
use crate::ids::UserId;
use crate::report;
use crate::rules::game::House;
use crate::rules::model::{
    Amount, Audience, Facing, ModeId, Modifier, Odds, Opening, Origin, Outcome, RollRequest,
    Settings, State, Term, Throw,
};
use crate::rules::play::odds::of_a_roll::odds_of_a_roll;
use crate::rules::play::odds::of_an_action::odds_in_conflict;
use crate::rules::play::{FreeRoll, Opponent, Thrower};
use crate::testing::{assert_alike, enumerate};
use crate::text::Typed;

fn percents(odds: &Odds) -> Vec<String> {
    report::charts(odds.tallies.clone())
        .iter()
        .flat_map(|chart| chart.bars.iter().map(|bar| chart.percent(bar)))
        .collect()
}

fn tally(bars: &[(Outcome, f64)]) -> BTreeMap<String, f64> {
    bars.iter().map(|bar| (bar.0.name.as_str().to_owned(), bar.1)).collect()
}

fn modifiers(stat: i32, advantage: i32, bonus: i32, die: Option<u32>) -> Vec<Modifier> {
    let amounts = [Amount::Statistic(stat), Amount::Mods(Mods { advantage, bonus, piercing: 0 })];
    amounts
        .into_iter()
        .chain(die.map(Amount::Die))
        .map(|amount| Modifier { source: Term::fixed("test"), amount, origin: Origin::Rules })
        .collect()
}

/// Worked out with the icepool library.
#[test]
fn known_values() {
    let odds = |dice: &str, mods: &str, opponent: Option<&str>| {
        let roll = FreeRoll {
            dice: Some(dice.into()),
            mods: Some(mods.into()),
            against: opponent.is_none().then_some(10),
            ..FreeRoll::default()
        };
        let game = game("Crossroads SF").spec().id.clone();
        let by =
            Thrower { user: UserId(1), game, sheet: None, is_an_onlooker: false, is_a_gm: false };
        let house = House { games: &GAMES, settings: &Settings::default() };
        let opponent = opponent.and_then(|typed| Opponent::dice(&typed.into()));
        percents(&odds_of_a_roll(State::default(), &roll, &by, opponent, house).unwrap())
    };
    assert_eq!(odds("3d6 + 2", "a1", None), ["35.49%", "46.99%", "11.81%", "4.55%", "1.16%"]);
    assert_eq!(odds("3d6", "", Some("3d6")), ["9.65%", "26.66%", "18.33%", "17.42%", "27.94%"]);
}

#[test]
fn a_plain_roll_of_each_game_has_the_odds_of_its_dice() {
    let settings = Settings::default();
    for (name, advantage, bonus, against) in [
        ("Crossroads SF", -2, -9, Some(2)),
        ("Crossroads SF", 1, 1, None),
        ("L-Con", 0, 0, None),
        ("L-Con", -3, 2, Some(4)),
        ("Yzyrra", 0, 0, None),
        ("Yzyrra", 1, -2, Some(30)),
        ("Yzyrra", 2, 0, Some(41)),
    ] {
        let system = rules(name, &settings);
        let request = RollRequest::usual(modifiers(2, advantage, bonus, None));
        // No chain that is cut short could still fail these numbers.
        let played = enumerate(5e-9, |dice| {
            let throw = system.game.throw(&request, &settings, dice);
            let world = system.throw_for_the_world(against, dice);
            system.judge(&throw, against, world.as_ref()).outcome.as_str().to_owned()
        });
        let chances = system.chances(&request, Facing::Number).unwrap();
        assert_alike(&tally(&system.odds_against(&chances, against).unwrap()), &played, 2e-5);
    }
}

#[test]
fn a_contest_of_each_game_has_the_odds_of_its_dice() {
    let settings = Settings::default();
    for (name, ours, theirs, within) in [
        ("Crossroads SF", modifiers(1, 0, 0, None), modifiers(0, 0, -3, None), 1e-9),
        ("L-Con", modifiers(2, 0, 0, Some(12)), modifiers(2, 0, 0, Some(12)), 5e-5),
        ("L-Con", modifiers(1, 1, 0, Some(20)), modifiers(3, -1, 0, Some(12)), 1e-9),
        ("L-Con", modifiers(5, 0, 0, Some(0)), modifiers(0, 0, 0, Some(20)), 1e-9),
        ("Yzyrra", modifiers(3, 1, 0, None), modifiers(1, 0, 0, None), 1e-4),
    ] {
        let system = game(name);
        let throws = |side: &[Modifier]| {
            let facts = enumerate(5e-7, |dice| {
                let Throw { total, statistic, is_crit, natural, .. } =
                    system.throw(&RollRequest::usual(side.to_vec()), &settings, dice);
                (total, statistic, is_crit, natural)
            });
            let throw = |(total, statistic, is_crit, natural)| Throw {
                total,
                statistic,
                is_crit,
                natural,
                ..Throw::default()
            };
            Vec::from_iter(facts.into_iter().map(|(facts, chance)| (throw(facts), chance)))
        };
        let (mut played, answers) = (BTreeMap::new(), throws(&theirs));
        for (active, p) in throws(&ours) {
            for (reactive, q) in &answers {
                // A tie may be settled by more dice.
                for (outcome, r) in enumerate(5e-7, |dice| {
                    system.grade_against_throw(&active, reactive, &settings, dice).outcome
                }) {
                    *played.entry(outcome.as_str().to_owned()).or_default() += p * q * r;
                }
            }
        }
        let [active, reactive] = [&ours, &theirs].map(|side| {
            system.chances(&RollRequest::usual(side.clone()), Facing::Roll, &settings).unwrap()
        });
        let bars = active.judged(Some(&reactive), system.spec(), |a, b, dice| {
            Some(system.grade_against_throw(a, b?, &settings, dice))
        });
        assert_alike(&tally(&bars), &played, within);
        assert!((bars.iter().map(|bar| bar.1).sum::<f64>() - 1.0).abs() < 1e-11);
    }
}

fn odds(play: &Play, who: &str, text: &str, defence: Option<&str>, audience: Audience) -> Odds {
    let defence = defence.map(Typed::from);
    odds_in_conflict(&play.now(), play.id(who), &input(text), defence.as_ref(), audience)
        .unwrap()
        .unwrap()
}

#[test]
fn an_attack_is_weighed_with_what_the_rules_would_give_it() {
    let mut play =
        Play::gather(ModeId::Combat, &["Elf, Players, B1", "Orc, Opponents, B3 A1"], &[]);
    play.begin(Opening {
        first: Some("Players".into()),
        range: Some("Adjacent".into()),
        ..Default::default()
    });
    let even = ["9.65%", "26.66%", "18.33%", "17.42%", "27.94%"];
    assert_eq!(percents(&odds(&play, "Elf", "Attack", Some("Dodge"), Audience::Gm)), even);
    assert!(
        report::plain(&odds(&play, "Elf", "Attack", None, Audience::Gm).lines[1])
            .contains("Block with Brawn (3)")
    );
    assert!(
        report::plain(&odds(&play, "Elf", "Quick Attack", None, Audience::Gm).lines[0])
            .contains("d1 (Quick Attack)")
    );

    play.declare("Elf", "Attack");
    play.roll("Elf", &[4, 4, 3]);
    // 12 against 3d6 + 1 is a Failure on 14 or more, which is 35 of 216.
    assert_eq!(
        percents(&odds(&play, "Orc", "Dodge", None, Audience::Gm)).last().unwrap(),
        "16.20%"
    );
}

#[test]
fn a_players_odds_are_the_same_whatever_an_npcs_sheet_holds() {
    for (name, weak, strong) in [
        ("L-Con", "DEXT 0", "DEXT 7, PERC 4, WILL 9, armour 3"),
        ("Yzyrra", "AGI 0", "AGI 3, WIT 8, Melee Evasion 19"),
    ] {
        let told = |stats: &str, audience| {
            let play = Play::fight(
                name,
                &["Elf, Players", &format!("Orc, Beasts, {stats}")],
                &[],
                &[10, 9, 1, 2],
            );
            format!("{:?}", odds(&play, "Elf", "Attack", None, audience))
        };
        assert_eq!(
            told(weak, Audience::Player(UserId(77))),
            told(strong, Audience::Player(UserId(77)))
        );
        assert_ne!(told(weak, Audience::Gm), told(strong, Audience::Gm));
    }
}
