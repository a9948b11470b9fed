//! Who has Bloom against an enemy from where they stand.
//!
//! Two allies flank an enemy whom they touch from opposite sides or corners. Against a large enemy,
//! a corner also pairs with the two side squares beside the far corner. An ally who touches the
//! enemy and shares a side with a flanker has Bloom too, but does not pass it on.

use super::bloom::Bloom;
use crate::rules::game::prelude::*;

/// The effect that stands for the GM's word that a character is not flanking, whatever the map
/// shows.
const NOT_FLANKING: Term = Term::fixed("not flanking");

/// A Bloom against each enemy whom a character in this condition is flanking.
pub fn implied_blooms(
    situation: &Situation,
    id: ActorId,
    condition: &Condition,
) -> Vec<ImpliedEffect> {
    let bloom_against = |enemy: ActorId| {
        let what = EffectKind::Against {
            status: Bloom::Single.term(),
            opponent: enemy,
            opponent_name: situation.name_of(enemy),
        };
        ImpliedEffect {
            effect: Effect::new(what, Term::fixed("flanking"), Until::Removed),
            lifted_by: vec![Change::Gain(Effect::status(NOT_FLANKING, Until::Removed))],
        }
    };
    flanked_enemies(situation, id, condition).into_iter().map(bloom_against).collect()
}

fn flanked_enemies(situation: &Situation, id: ActorId, condition: &Condition) -> Vec<ActorId> {
    let Some((map, own_place)) = situation.map.as_ref().zip(condition.place) else {
        return Vec::new();
    };
    let is_denied =
        condition.effects.iter().any(|effect| effect.kind == EffectKind::Named(NOT_FLANKING));
    if is_denied || !situation.is_able(id) {
        return Vec::new();
    }

    let mut side = vec![own_place];
    let mut enemies = Vec::new();
    for (other, actor) in situation.cast.known_to_players() {
        let Some(place) = actor.condition.place else { continue };
        if other == id || !situation.is_able(other) {
            continue;
        }
        if situation.cast.are_allies(id, other) {
            side.push(place);
        } else {
            enemies.push((other, place));
        }
    }

    let mut flanked = Vec::new();
    for (enemy_id, enemy) in enemies {
        let touches = |place: &Place| place.distance(enemy) == 1 && map.in_sight(*place, enemy);
        if !touches(&own_place) {
            continue;
        }
        let attackers = side.iter().copied().filter(touches).collect();
        if (Encirclement { enemy, attackers }).gives_bloom_to(own_place) {
            flanked.push(enemy_id);
        }
    }
    flanked
}

/// One enemy, and all those of one side who touch them.
struct Encirclement {
    enemy: Place,
    attackers: Vec<Place>,
}

impl Encirclement {
    fn gives_bloom_to(&self, attacker: Place) -> bool {
        let is_a_flanking_neighbour =
            |&ally: &Place| share_a_side(attacker, ally) && self.flanks(ally);
        self.flanks(attacker) || self.attackers.iter().any(is_a_flanking_neighbour)
    }

    fn flanks(&self, attacker: Place) -> bool {
        self.attackers.iter().any(|&partner| {
            if self.face_each_other(attacker, partner, Self::are_straight_across) {
                return true;
            }
            // Whoever has a partner straight across from a side does not also pair with a corner.
            self.face_each_other(attacker, partner, Self::are_corner_and_far_side)
                && !self.is_paired_from_a_side(attacker)
                && !self.is_paired_from_a_side(partner)
        })
    }

    fn is_paired_from_a_side(&self, attacker: Place) -> bool {
        let is_across =
            |&partner: &Place| self.face_each_other(attacker, partner, Self::are_straight_across);
        let is_on_a_side = self
            .touching_squares(attacker)
            .any(|square| share_a_side(Place { square, size: 1 }, self.enemy));
        is_on_a_side && self.attackers.iter().any(is_across)
    }

    /// Whether two attackers touch the enemy from squares that `are_opposite`.
    fn face_each_other(
        &self,
        attacker: Place,
        partner: Place,
        are_opposite: fn(&Self, Square, Square) -> bool,
    ) -> bool {
        attacker != partner
            && self.touching_squares(attacker).any(|square| {
                self.touching_squares(partner).any(|other| are_opposite(self, square, other))
            })
    }

    /// A large attacker touches the enemy with only some of their squares.
    fn touching_squares(&self, attacker: Place) -> impl Iterator<Item = Square> {
        attacker.squares().filter(|&square| Place { square, size: 1 }.distance(self.enemy) == 1)
    }

    fn are_straight_across(&self, square: Square, other: Square) -> bool {
        let (across, down) = self.direction_of(square);
        self.direction_of(other) == (-across, -down)
    }

    fn are_corner_and_far_side(&self, square: Square, other: Square) -> bool {
        self.enemy.size > 1
            && (self.is_by_the_far_corner(square, other)
                || self.is_by_the_far_corner(other, square))
    }

    /// Whether `corner` is at a corner of the enemy, and `other` is at or beside the opposite one.
    fn is_by_the_far_corner(&self, corner: Square, other: Square) -> bool {
        let (across, down) = self.direction_of(corner);
        let Square(column, row) = corner;
        let span = self.enemy.size + 1;
        let far_corner = Square(column - across * span, row - down * span);
        across != 0 && down != 0 && far_corner.squared_distance(other) <= 1
    }

    /// Where a square lies, across and down: −1 is before the enemy, 0 level with them, and 1
    /// beyond.
    fn direction_of(&self, Square(column, row): Square) -> (i32, i32) {
        let Square(left, top) = self.enemy.square;
        let along = |position: i32, first: i32| {
            if position < first {
                -1
            } else if position < first + self.enemy.size {
                0
            } else {
                1
            }
        };
        (along(column, left), along(row, top))
    }
}

/// Touching at a corner is not enough.
fn share_a_side(place: Place, other: Place) -> bool {
    place.squares().any(|square| other.squares().any(|beside| square.squared_distance(beside) == 1))
}
