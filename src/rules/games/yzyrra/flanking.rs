//! Who has Bloom against an enemy from where they stand.

use super::first_roll::Bloom;
use crate::rules::game::prelude::*;

/// What stands for the GM's word that a character is not flanking, whatever the map shows.
pub const DENIAL: Term = Term::fixed("not flanking");

/// Whether two squares that touch an enemy are on opposite sides or corners of it or, unless it
/// must be straight across, a corner and a side square beside the far corner.
fn are_opposite(enemy: Place, a: Square, b: Square, is_straight: bool) -> bool {
    let Square(left, top) = enemy.square;
    // −1 is before the enemy, 1 is beyond it, and 0 is level with it.
    let along = |at: i32, first: i32| i32::from(at >= first + enemy.size) - i32::from(at < first);
    let side = |square: Square| (along(square.0, left), along(square.1, top));
    let faces_the_far_corner = |corner: Square, other: Square| {
        let (x, y) = side(corner);
        let far = Square(corner.0 - x * (enemy.size + 1), corner.1 - y * (enemy.size + 1));
        x != 0 && y != 0 && enemy.size > 1 && far.spread(other) <= 1
    };
    side(a) == (-side(b).0, -side(b).1)
        || (!is_straight && (faces_the_far_corner(a, b) || faces_the_far_corner(b, a)))
}

/// Whether the character at `own` flanks, or stands side by side with an ally who does.
pub fn has_bloom(enemy: Place, own: Place, allies: &[Place]) -> bool {
    let touching = |place: Place| {
        place.squares().filter(move |&square| Place { square, size: 1 }.steps(enemy) == 1)
    };
    let face = |one: Place, other: Place, is_straight| {
        other != one
            && touching(one)
                .any(|a| touching(other).any(|b| are_opposite(enemy, a, b, is_straight)))
    };
    let everyone = || allies.iter().copied().chain([own]);
    // Whoever has a partner straight across from a side does not also pair with a corner.
    let is_on_a_side =
        |one: Place| touching(one).any(|a| enemy.squares().any(|b| a.spread(b) == 1));
    let is_paired =
        |one: Place| is_on_a_side(one) && everyone().any(|other| face(one, other, true));
    let flanks =
        |one: Place| everyone().any(|other| face(one, other, is_paired(one) || is_paired(other)));
    let shares_a_side =
        |ally: Place| own.squares().any(|a| ally.squares().any(|b| a.spread(b) == 1));
    own.steps(enemy) == 1
        && (flanks(own) || allies.iter().any(|&ally| shares_a_side(ally) && flanks(ally)))
}

/// The enemies against whom a character in this condition has Bloom.
pub fn flanked(now: &Situation, id: ActorId, condition: &Condition) -> Vec<ActorId> {
    let is_denied = condition.effects.iter().any(|effect| effect.what == What::Named(DENIAL));
    let (Some(map), Some(own), true) = (&now.map, condition.place, now.is_able(id) && !is_denied)
    else {
        return Vec::new();
    };
    let others = now.cast.known().filter(|(other, _)| *other != id && now.is_able(*other));
    let (allies, enemies): (Vec<_>, Vec<_>) = others
        .filter_map(|(other, actor)| Some((other, actor.condition.place?)))
        .partition(|(other, _)| now.cast.allies(id, *other));
    let is_flanked = |&(_, enemy): &(ActorId, Place)| {
        let can_reach = |place: &Place| place.steps(enemy) == 1 && map.in_sight(*place, enemy);
        let beside = Vec::from_iter(allies.iter().map(|(_, place)| *place).filter(can_reach));
        can_reach(&own) && has_bloom(enemy, own, &beside)
    };
    enemies.into_iter().filter(is_flanked).map(|(enemy, _)| enemy).collect()
}

pub fn implied(now: &Situation, id: ActorId, condition: &Condition) -> Vec<Implied> {
    let bloom = |enemy: ActorId| Implied {
        effect: Effect::new(
            What::Against(Bloom::Single.term(), enemy, now.name_of(enemy)),
            Term::fixed("flanking"),
            Until::Removed,
        ),
        lifted_by: vec![Change::Gain(Effect::called(DENIAL, Until::Removed))],
    };
    flanked(now, id, condition).into_iter().map(bloom).collect()
}
