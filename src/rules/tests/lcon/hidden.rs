//! Nothing that a player can read gives away an NPC's numbers or the GM's dice.

use proptest::prelude::*;

use super::Play;
use crate::rules::game::sheet_card;
use crate::rules::model::action::ActionOption;
use crate::rules::model::fact::Audience;
use crate::rules::play::turn::choices::choices_for;
use crate::rules::play::turn::declarations::legal_actions;
use crate::rules::play::turn::defences::{attacks_on, legal_defences};
use crate::rules::play::view::summary::status;
use crate::testing::seeded;

/// Every die of Wren's shows this.
const WRENS_FACE: u32 = 8;

/// What only the GM may know. None of it is enough to change who wins a roll.
#[derive(Clone, Debug)]
struct HiddenNumbers {
    beasts_stats: String,
    time: u32,
    winning_face: u32,
}

impl HiddenNumbers {
    fn face(&self, gm_wins: bool) -> u32 {
        if gm_wins { self.winning_face } else { self.winning_face - WRENS_FACE }
    }
}

fn hidden_numbers() -> impl Strategy<Value = HiddenNumbers> {
    // Players do see whether none, part or all of a blow is stopped. With this Armour it is always
    // part.
    let stats = "DEXT [0-4] PERC [0-4] WILL [0-4] STM 2[0-4] STR [0-4] Armour [1-5]";
    (stats, 0..5_u32, 9..=11_u32).prop_map(|(beasts_stats, time, winning_face)| HiddenNumbers {
        beasts_stats,
        time,
        winning_face,
    })
}

/// What the players are meant to see of a round.
#[derive(Debug)]
struct OpenEvents<'a> {
    defence: &'a str,
    beast_hits: bool,
    check_fails: bool,
    beast_defends: bool,
}

/// All that Wren's player can read in the course of a round.
fn seen_in_a_round(hidden: &HiddenNumbers, events: &OpenEvents) -> String {
    let beast = format!("Beast, Beasts, {}", hidden.beasts_stats);
    let cast = [beast.as_str(), "Wren, Players, STM 30"];
    let order_faces = [hidden.winning_face.min(10), 1];
    let mut play = Play::fight("L-Con", &cast, &[("time", &hidden.time.to_string())], &order_faces);
    let mut seen = play.said.clone();
    play.arm("Wren", "7 Slash");

    play.declare("Beast", "Attack");
    seen += &seen_now(&play);
    play.defend("Wren", events.defence, &[hidden.face(events.beast_hits), WRENS_FACE]);
    seen += &seen_now(&play);
    play.end_turn();
    seen += &seen_now(&play);

    play.act("Wren", "Check; with:WILL", &[WRENS_FACE, hidden.face(events.check_fails).min(10)]);
    seen += &seen_now(&play);
    play.declare("Wren", "Attack");
    play.defend("Beast", events.defence, &[WRENS_FACE, hidden.face(events.beast_defends)]);
    seen += &seen_now(&play);
    play.adjust("Beast", "Stamina", -1);
    seen += &seen_now(&play);
    play.end_turn();
    seen + &seen_now(&play)
}

/// The last post, the status, the Beast's sheet, and every menu that Wren's player could open.
fn seen_now(play: &Play) -> String {
    let situation = play.situation();
    let wren = play.id("Wren");
    let attacks = attacks_on(&situation, wren);
    let status = Audience::Table.view_summary(status(&situation));
    let card = sheet_card(situation.rules.game, &play.actor("Beast").sheet, None, Audience::Table);
    let mut seen = format!("{}{attacks:?}{status:?}{card:?}", play.said);

    let mut options = legal_actions(&situation, wren, false).unwrap_or_default();
    for attack in play.attacks_on("Wren") {
        options.extend(legal_defences(&situation, attack));
    }
    for legal in &options {
        seen += &format!("{:?}", legal.why_barred);
        for field in
            [ActionOption::Action, ActionOption::With, ActionOption::Target, ActionOption::Absorb]
        {
            seen += &format!("{:?}", choices_for(legal, field, wren, &situation));
        }
    }
    seen
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn hidden_numbers_with_the_same_outcomes_look_the_same_to_a_player(
        some_numbers in hidden_numbers(),
        other_numbers in hidden_numbers(),
        defence in "Dodge|Resist",
        beast_hits: bool,
        check_fails: bool,
        beast_defends: bool,
    ) {
        let events = OpenEvents { defence: &defence, beast_hits, check_fails, beast_defends };
        prop_assert_eq!(
            seen_in_a_round(&some_numbers, &events),
            seen_in_a_round(&other_numbers, &events)
        );
    }
}
