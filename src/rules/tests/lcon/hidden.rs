use proptest::prelude::*;

use super::*;
use crate::rules::game::sheet_card;
use crate::rules::model::{Audience, Field};
use crate::rules::play::turn::declare::legal_actions;
use crate::rules::play::turn::defend::{attacks_on, legal_defences};
use crate::rules::play::view::summary::status;

/// All that a player can read of a round against a beast with these numbers, whose dice show
/// `face` when it is to win a clash and `face - 8` when it is to lose one.
fn seen(
    [dext, perc, will, stamina, strength, armour]: [u32; 6],
    face: u32,
    wins: [bool; 3],
    defence: &str,
) -> String {
    let beast = format!(
        "Beast, Beasts, DEXT {dext} PERC {perc} WILL {will} STM {} STR {strength} Armour {}",
        stamina + 20,
        armour + 1
    );
    let mut play = Play::fight(
        "L-Con",
        &[&beast, "Wren, Players, STM 30"],
        &[("time", &armour.to_string())],
        &[face.min(10), 1],
    );
    let mut seen = play.said.clone();
    let mut look = |play: &Play| {
        let (conflict, wren) = (&play.now(), play.id("Wren"));
        let legal = legal_actions(conflict, wren, false).unwrap_or_default();
        let attacks = attacks_on(conflict, wren);
        let defences = attacks.iter().flat_map(|(ticket, _)| legal_defences(conflict, *ticket));
        for legal in defences.chain(legal) {
            let choices = [Field::Action, Field::With, Field::Target, Field::Absorb].map(|field| {
                crate::rules::play::turn::choices::choices_for(&legal, field, wren, conflict)
            });
            seen += &format!("{:?} {choices:?}", legal.bar);
        }
        let (status, sheet) = (status(conflict), &conflict.cast[play.id("Beast")].sheet);
        seen += &format!(
            "{}{attacks:?}{:?}{:?}",
            play.said,
            Audience::Table.summary(status),
            sheet_card(conflict.rules.game, sheet, Audience::Table)
        );
    };
    let theirs = |wins: bool| if wins { face } else { face - 8 };
    // Players do see whether none, part or all of a blow is stopped. Here it is always part.
    play.arm("Wren", "7 Slash");
    play.declare("Beast", "Attack");
    look(&play);
    play.defend("Wren", defence, &[theirs(wins[0]), 8]);
    look(&play);
    play.next();
    look(&play);
    play.act("Wren", "Check; with:WILL", &[8, theirs(wins[1]).min(10)]);
    look(&play);
    play.declare("Wren", "Attack");
    play.defend("Beast", defence, &[8, theirs(wins[2])]);
    look(&play);
    play.adjust("Beast", "Stamina", -1);
    look(&play);
    play.next();
    look(&play);
    seen
}

proptest! {
    #![proptest_config(crate::testing::seeded(48))]

    #[test]
    fn hidden_numbers_with_the_same_outcomes_look_the_same_to_a_player(
        [a, b] in [prop::array::uniform6(0..5_u32), prop::array::uniform6(0..5_u32)],
        [face_a, face_b] in [9..=11_u32, 9..=11_u32],
        wins: [bool; 3],
        defence in prop::sample::select(vec!["Dodge", "Resist"]),
    ) {
        prop_assert_eq!(seen(a, face_a, wins, defence), seen(b, face_b, wins, defence));
    }
}
