//! What the GM is told on moving someone in the turn order.

use super::tester::Tester;

/// The order is Ape, Bat, Cat and Dog, and Bat is up.
fn in_the_second_turn() -> Tester {
    Tester::after(
        "gm /conflict start system:Yzyrra
        gm /conflict add name:Ape, Bat
        gm /conflict add name:Cat, Dog team:Pets
        dice 9 8 7 6 5 4 3 2
        gm /conflict begin
        gm /gm next",
    )
}

#[test]
fn a_move_past_the_present_turn_says_who_gains_or_loses_one() {
    in_the_second_turn()
        .shows("gm /conflict order character:Ape position:4", "**Ape** a second turn");
    in_the_second_turn()
        .shows("gm /conflict order character:Dog position:1", "**Dog** with no turn");
    in_the_second_turn().hides("gm /conflict order character:Dog position:3", "in this round");
    in_the_second_turn().hides("gm /conflict order character:Bat position:4", "in this round");
}
