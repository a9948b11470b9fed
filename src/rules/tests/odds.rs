//! The odds, against known values and against playing out every face.

use std::collections::BTreeMap;

use super::{GAMES, Play, game, input, rules};
use crate::dice::Mods;
use crate::ids::UserId;
use crate::report;
use crate::rules::game::{Game, TableGames};
use crate::rules::model::fact::Audience;
use crate::rules::model::roll::{
    Modifier, ModifierAmount, Odds, Origin, RollRequest, RolledAgainst, Throw,
};
use crate::rules::model::spec::{ModeId, Outcome, Settings, Term};
use crate::rules::model::state::{Opening, State};
use crate::rules::play::odds::of_a_roll::odds_of_a_roll;
use crate::rules::play::odds::of_an_action::odds_in_conflict;
use crate::rules::play::{FreeRoll, Opponent, Thrower};
use crate::testing::{assert_alike, exact_chances};
use crate::text::Typed;

fn percents(odds: &Odds) -> Vec<String> {
    let mut percents = Vec::new();
    for chart in report::charts(odds.tallies.clone()) {
        percents.extend(chart.bars.iter().map(|bar| chart.percent(bar)));
    }
    percents
}

fn by_name(chances: &[(Outcome, f64)]) -> BTreeMap<String, f64> {
    chances.iter().map(|(outcome, chance)| (outcome.name.as_str().to_owned(), *chance)).collect()
}

/// The modifiers of a roll, given one at a time: `plus(2).advantage(1)`.
struct TestRoll(Vec<Modifier>);

fn plus(statistic: i32) -> TestRoll {
    TestRoll(Vec::new()).with(ModifierAmount::Statistic(statistic))
}

impl TestRoll {
    fn advantage(self, advantage: i32) -> Self {
        self.with(ModifierAmount::Mods(Mods::advantage(advantage)))
    }

    fn bonus(self, bonus: i32) -> Self {
        self.with(ModifierAmount::Mods(Mods { bonus, ..Mods::NONE }))
    }

    fn die(self, sides: u32) -> Self {
        self.with(ModifierAmount::Die(sides))
    }

    fn with(mut self, amount: ModifierAmount) -> Self {
        self.0.push(Modifier { source: Term::fixed("test"), amount, origin: Origin::Rules });
        self
    }

    fn request(self) -> RollRequest {
        RollRequest::usual(self.0)
    }
}

/// The chance of each of Crossroads SF's outcomes, against an opponent's dice or else against 10.
fn odds_of_typed_dice(dice: &str, mods: &str, opponent: Option<&str>) -> Vec<String> {
    let roll = FreeRoll {
        dice: Some(dice.into()),
        mods: Some(mods.into()),
        against: if opponent.is_none() { Some(10) } else { None },
        ..FreeRoll::default()
    };
    let thrower = Thrower {
        user: UserId(1),
        game: game("Crossroads SF").spec().id.clone(),
        sheet: None,
        is_an_onlooker: false,
        is_a_gm: false,
    };
    let table_games = TableGames { games: &GAMES, settings: &Settings::default() };
    let opponent = opponent.and_then(|dice| Opponent::dice(&dice.into()));
    percents(&odds_of_a_roll(State::default(), &roll, &thrower, opponent, table_games).unwrap())
}

/// Worked out with the icepool library.
#[test]
fn known_values() {
    let with_advantage = odds_of_typed_dice("3d6 + 2", "a1", None);
    assert_eq!(with_advantage, ["35.49%", "46.99%", "11.81%", "4.55%", "1.16%"]);
    let opposed = odds_of_typed_dice("3d6", "", Some("3d6"));
    assert_eq!(opposed, ["9.65%", "26.66%", "18.33%", "17.42%", "27.94%"]);
}

#[test]
fn a_plain_roll_of_each_game_has_the_odds_of_its_dice() {
    let settings = Settings::default();
    for (game_name, roll, against) in [
        ("Crossroads SF", plus(2).advantage(-2).bonus(-9), Some(2)),
        ("Crossroads SF", plus(2).advantage(1).bonus(1), None),
        ("L-Con", plus(2), None),
        ("L-Con", plus(2).advantage(-3).bonus(2), Some(4)),
        ("Yzyrra", plus(2), None),
        ("Yzyrra", plus(2).advantage(1).bonus(-2), Some(30)),
        ("Yzyrra", plus(2).advantage(2), Some(41)),
    ] {
        let rules = rules(game_name, &settings);
        let request = roll.request();

        // No chain that is cut short could still fail these numbers.
        let played_out = exact_chances(5e-9, |dice| {
            let throw = rules.game.throw(&request, &settings, dice);
            let world = rules.throw_for_the_world(against, dice);
            rules.judge(&throw, against, world.as_ref()).outcome.as_str().to_owned()
        });

        let chances = rules.chances(&request, RolledAgainst::Number).unwrap();
        let worked_out = rules.odds_against(&chances, against).unwrap();
        assert_alike(&by_name(&worked_out), &played_out, 2e-5);
    }
}

/// Every throw that a roll can give, as far as a contest looks at it, with its chance.
fn every_throw(game: &dyn Game, request: &RollRequest) -> Vec<(Throw, f64)> {
    let chances = exact_chances(5e-7, |dice| {
        let throw = game.throw(request, &Settings::default(), dice);
        (throw.total, throw.statistic, throw.is_crit, throw.natural)
    });

    let mut throws = Vec::new();
    for ((total, statistic, is_crit, natural), chance) in chances {
        throws.push((Throw { total, statistic, is_crit, natural, ..Throw::default() }, chance));
    }
    throws
}

/// The chance of each outcome, found by setting every throw against every answer.
fn play_out_a_contest(
    game: &dyn Game,
    active: &RollRequest,
    reactive: &RollRequest,
) -> BTreeMap<String, f64> {
    let settings = Settings::default();
    let answers = every_throw(game, reactive);

    let mut chances = BTreeMap::new();
    for (throw, chance_of_the_throw) in every_throw(game, active) {
        for (answer, chance_of_the_answer) in &answers {
            // A tie may be settled by more dice.
            let outcomes = exact_chances(5e-7, |dice| {
                game.grade_against_throw(&throw, answer, &settings, dice).outcome
            });
            for (outcome, chance) in outcomes {
                let sum = chances.entry(outcome.as_str().to_owned()).or_default();
                *sum += chance_of_the_throw * chance_of_the_answer * chance;
            }
        }
    }
    chances
}

#[test]
fn a_contest_of_each_game_has_the_odds_of_its_dice() {
    let settings = Settings::default();
    for (game_name, active, reactive, tolerance) in [
        ("Crossroads SF", plus(1), plus(0).bonus(-3), 1e-9),
        ("L-Con", plus(2).die(12), plus(2).die(12), 5e-5),
        ("L-Con", plus(1).advantage(1).die(20), plus(3).advantage(-1).die(12), 1e-9),
        ("L-Con", plus(5).die(0), plus(0).die(20), 1e-9),
        ("Yzyrra", plus(3).advantage(1), plus(1), 1e-4),
    ] {
        let game = game(game_name);
        let active = active.request();
        let reactive = reactive.request();

        let throws = game.chances(&active, RolledAgainst::Roll, &settings).unwrap();
        let answers = game.chances(&reactive, RolledAgainst::Roll, &settings).unwrap();
        let worked_out =
            by_name(&throws.of_each_outcome(Some(&answers), game.spec(), |throw, answer, dice| {
                Some(game.grade_against_throw(throw, answer?, &settings, dice))
            }));

        assert_alike(&worked_out, &play_out_a_contest(game, &active, &reactive), tolerance);
        assert!((worked_out.values().sum::<f64>() - 1.0).abs() < 1e-11);
    }
}

fn odds(play: &Play, who: &str, text: &str, defence: Option<&str>, audience: Audience) -> Odds {
    let defence = defence.map(Typed::from);
    odds_in_conflict(&play.situation(), play.id(who), &input(text), defence.as_ref(), audience)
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
    let against_a_dodge = odds(&play, "Elf", "Attack", Some("Dodge"), Audience::Gm);
    assert_eq!(percents(&against_a_dodge), ["9.65%", "26.66%", "18.33%", "17.42%", "27.94%"]);

    let against_the_best_defence = odds(&play, "Elf", "Attack", None, Audience::Gm);
    assert!(report::plain(&against_the_best_defence.lines[1]).contains("Block with Brawn (3)"));

    let of_a_quick_attack = odds(&play, "Elf", "Quick Attack", None, Audience::Gm);
    assert!(report::plain(&of_a_quick_attack.lines[0]).contains("d1 (Quick Attack)"));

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
            let orc = format!("Orc, Beasts, {stats}");
            let play = Play::fight(name, &["Elf, Players", &orc], &[], &[10, 9, 1, 2]);
            format!("{:?}", odds(&play, "Elf", "Attack", None, audience))
        };
        let player = Audience::Player(UserId(77));
        assert_eq!(told(weak, player), told(strong, player));
        assert_ne!(told(weak, Audience::Gm), told(strong, Audience::Gm));
    }
}
