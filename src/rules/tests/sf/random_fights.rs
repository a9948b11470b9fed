//! Whatever is declared in Combat, play never sticks, and no two characters share a square.

use proptest::prelude::*;

use super::Play;
use crate::rules::model::map::Terrain;
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::Owed;
use crate::rules::play::gm::ruling::{Decision, give_ruling};
use crate::rules::play::turn::owed_rolls::roll_owed;
use crate::testing::seeded;

#[derive(Clone, Debug)]
struct RandomStep {
    /// Picks the debt to pay.
    choice: usize,
    /// For a debt that is a declaration. It need not be legal.
    action: String,
    faces: [u32; 32],
}

/// With this choice, the GM ends the turn where a declaration is owed.
const GM_ENDS_THE_TURN: usize = 5;

fn random_step() -> impl Strategy<Value = RandomStep> {
    let action = prop_oneof![
        "(Attack|Quick Attack|Charge|Brace|Wait|Activate Ability); target:(Elf|Dwarf|Orc|Goblin)",
        "(Move|Run|Walk|Crawl|Climb|Leap); to:([A-F][1-5]|toward Elf|toward Orc|away from Goblin)",
        "(Quick Attack|Jump|Move; to:toward Dwarf); when:someone (moves|attacks|charges|comes in range)",
        "Stand|Reload|Pass|Stance; aim:Offensive|Quick Attack; target:Orc; replace",
    ];
    let parts = (0..=GM_ENDS_THE_TURN, action, prop::array::uniform32(1..=6u32));
    parts.prop_map(|(choice, action, faces)| RandomStep { choice, action, faces })
}

fn take(step: &RandomStep, play: &mut Play) {
    let debts = play.conflict().debts();
    let debt = &debts[step.choice % debts.len()];
    play.load_dice(&step.faces);

    match debt.owed {
        Owed::Declaration(_) if step.choice == GM_ENDS_THE_TURN => {
            let turn = play.conflict().turn_ticket();
            play.end_turn();
            assert_ne!(play.conflict().turn_ticket(), turn);
        }
        Owed::Declaration(_) => {
            play.try_declare(debt.name.as_str(), &step.action).ok();
        }
        Owed::Ruling(_) => {
            play.step(|situation, context| {
                give_ruling(
                    situation,
                    debt.ticket,
                    Decision { is_permitted: true, mods: None },
                    context,
                )
            })
            .unwrap();
        }
        _ => {
            play.step(|situation, context| {
                roll_owed(situation, debt.ticket, context);
                Ok(())
            })
            .unwrap();
        }
    }
}

fn two_share_a_square(play: &Play) -> bool {
    let places = play.conflict().cast.present().filter_map(|(_, actor)| actor.condition.place);
    let mut squares: Vec<_> = places.flat_map(|place| place.squares()).collect();
    squares.sort();
    squares.windows(2).any(|pair| pair[0] == pair[1])
}

/// Turns end by themselves at this table, so the GM should never have to end one.
fn is_stuck(play: &Play) -> bool {
    play.situation().debts().iter().any(|debt| debt.owed == Owed::EndOfTurn)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_fight_can_always_be_moved_on(
        has_a_map: bool,
        steps in prop::collection::vec(random_step(), 80),
    ) {
        let cast = ["Elf, A", "Dwarf, A", "Orc, B, Size 2", "Goblin, B"];
        let mut play = Play::new(ModeId::Combat, &cast, &[]);
        play.arm("Elf", "Short, reload 1");
        if has_a_map {
            play.create_map(6, 5);
            play.paint("C1:C2", Terrain::Difficult);
        }

        for step in &steps {
            if play.state.ongoing_conflict().is_err() {
                break;
            }
            take(step, &mut play);
            prop_assert!(!two_share_a_square(&play), "two stand on one square: {}", play.said);
            prop_assert!(!is_stuck(&play), "stuck: {}", play.said);
        }
    }
}
