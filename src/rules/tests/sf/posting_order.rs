//! In a team's turn, the order in which people post makes no difference.

use proptest::prelude::*;
use proptest::sample::Index;

use super::{Play, faces, social};
use crate::rules::model::character::ActorId;
use crate::rules::model::state::{Debt, Owed};
use crate::rules::play::Move;
use crate::rules::tests::input;
use crate::testing::seeded;

const TEAM: [&str; 3] = ["Elf", "Dwarf", "Human"];
const OPPONENTS: [&str; 2] = ["Noble", "Page"];

/// An action or a defence, and the total of its dice.
#[derive(Clone, Debug)]
struct RolledChoice {
    text: String,
    total: u32,
}

/// All that is chosen and rolled in one turn of `TEAM`.
#[derive(Clone, Debug)]
struct TurnScript {
    /// The starting stats of `TEAM`, and then of `OPPONENTS`.
    stats: [String; 5],
    actions: [RolledChoice; 3],
    /// By attacker, and then by target.
    defences: [[RolledChoice; 2]; 3],
}

fn rolled(text: impl Strategy<Value = String>) -> impl Strategy<Value = RolledChoice> {
    (text, 3..=18u32).prop_map(|(text, total)| RolledChoice { text, total })
}

fn turn_script() -> impl Strategy<Value = TurnScript> {
    let stats = "Standing [0-2] Decorum [12]";
    let action = prop_oneof![
        "Offensive; with:S; target:(Noble|Page|Noble, Page); aim:(raise|lower their Standing|lower their Decorum)",
        "Manoeuvre; with:S; target:(Elf|Dwarf|Human); aim:(next action|defences|restore|withdraw)",
    ];
    let defence =
        "Waive|Defensive; with:W; aim:(recover|raise|lower their Standing|lower their Decorum)";

    let parts = (
        prop::array::uniform5(stats),
        prop::array::uniform3(rolled(action)),
        prop::array::uniform3(prop::array::uniform2(rolled(defence))),
    );
    parts.prop_map(|(stats, actions, defences)| TurnScript { stats, actions, defences })
}

/// Which of the open debts is paid at each step.
fn posting_order() -> impl Strategy<Value = Vec<Index>> {
    prop::collection::vec(any::<Index>(), 12)
}

fn play_the_turn(script: &TurnScript, order: &[Index]) -> Play {
    let mut cast = Vec::new();
    for (who, stats) in TEAM.iter().chain(&OPPONENTS).zip(&script.stats) {
        let team = if TEAM.contains(who) { "A" } else { "B" };
        cast.push(format!("{who}, {team}, {stats}"));
    }
    let cast: Vec<&str> = cast.iter().map(String::as_str).collect();
    let mut play = social(&cast);

    let turn = play.conflict().turn_ticket();
    for index in order {
        let debt = index.get(&play.situation().debts()).clone();
        pay(&mut play, &debt, script);
        if play.conflict().turn_ticket() != turn {
            return play;
        }
    }
    panic!("the turn did not end");
}

fn pay(play: &mut Play, debt: &Debt, script: &TurnScript) {
    let who = debt.name.as_str();
    match debt.owed {
        Owed::Declaration(id) => play.declare(who, &script.actions[position(play, &TEAM, id)].text),
        Owed::Roll(id) => play.roll(who, &faces(script.actions[position(play, &TEAM, id)].total)),
        Owed::Defence { target, attacker } => {
            let against_this_attacker = &script.defences[position(play, &TEAM, attacker)];
            let defence = &against_this_attacker[position(play, &OPPONENTS, target)];
            play.load_dice(&faces(defence.total));
            play.send(Move::Defend { ticket: debt.ticket, input: input(&defence.text).into() })
                .unwrap();
        }
        other => unreachable!("{other:?}"),
    }
}

fn position(play: &Play, names: &[&str], id: ActorId) -> usize {
    names.iter().position(|who| play.id(who) == id).unwrap()
}

/// Everyone's tracks and effects, the effects in no particular order.
fn result(play: &Play) -> Vec<String> {
    let mut lines = vec![format!("over: {}", play.conflict().is_over())];
    for who in TEAM.iter().chain(&OPPONENTS) {
        let effects = play.effects(who);
        let mut effects: Vec<&str> = effects.split(", ").collect();
        effects.sort();
        lines.push(format!("{who}: {:?} {effects:?}", play.standing_and_decorum(who)));
    }
    lines
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn posting_order_does_not_change_a_turn(
        script in turn_script(),
        one_order in posting_order(),
        another_order in posting_order(),
    ) {
        let one_way = play_the_turn(&script, &one_order);
        let another_way = play_the_turn(&script, &another_order);
        prop_assert_eq!(result(&one_way), result(&another_way));
    }
}
