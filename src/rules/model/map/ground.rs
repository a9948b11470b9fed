//! The map as one creature can cross it.
//!
//! A square here is where the creature's top left square would be. Costs are in squares of
//! movement.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use pathfinding::directed::dijkstra::dijkstra_all;

use super::{Map, Place, Square, Terrain};
use crate::rules::model::fact::Result;

const ORDINARY_COST: i32 = 1;
const DIFFICULT_COST: i32 = 2;

/// A map, a creature that is about to move on it, and the others who are in its way.
pub struct Ground<'a> {
    pub map: &'a Map,
    /// Where the creature stands, and how large it is.
    pub start: Place,
    pub gait: Gait,
    /// Squares that cannot be entered, since opponents hold them.
    pub blocked: HashSet<Square>,
    /// Squares on which a move cannot end.
    pub occupied: HashSet<Square>,
}

/// How a creature is moving, which decides what terrain costs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    /// Difficult ground costs double.
    Ordinary,
    /// Keeps off difficult ground.
    AvoidingDifficultGround,
    /// Crosses difficult ground as if it were open.
    IgnoringDifficultGround,
    /// Ends on entering difficult ground.
    Running,
    /// Goes over walls, which are difficult.
    Climbing,
    /// Every square is difficult, as on a slope or a rope.
    AllDifficult,
}

impl Gait {
    /// What entering such terrain costs, if it can be entered.
    fn cost_of(self, terrain: Terrain) -> Option<i32> {
        match (terrain, self) {
            (Terrain::Gap, _) => None,
            (Terrain::Wall, Self::Climbing) => Some(DIFFICULT_COST),
            (Terrain::Wall, _) => None,
            (Terrain::Difficult, Self::AvoidingDifficultGround) => None,
            (Terrain::Difficult, Self::IgnoringDifficultGround) => Some(ORDINARY_COST),
            (Terrain::Difficult, _) => Some(DIFFICULT_COST),
            (Terrain::Open, Self::AllDifficult) => Some(DIFFICULT_COST),
            (Terrain::Open, _) => Some(ORDINARY_COST),
        }
    }
}

impl Ground<'_> {
    /// The squares that the creature would cover, if it stood on `square`.
    fn footprint(&self, square: Square) -> impl Iterator<Item = Square> {
        self.start.at(square).squares()
    }

    /// Whether a move can end there.
    pub fn is_free(&self, square: Square) -> bool {
        self.footprint(square).all(|covered| !self.occupied.contains(&covered))
    }

    pub fn is_difficult(&self, square: Square) -> bool {
        self.footprint(square).any(|covered| self.map.terrain(covered) == Some(Terrain::Difficult))
    }

    /// What entering a square costs, if it can be entered. A large creature pays for the worst
    /// square that it covers.
    pub fn cost_to_enter(&self, square: Square) -> Option<i32> {
        let mut cost = ORDINARY_COST;
        for covered in self.footprint(square) {
            if self.blocked.contains(&covered) {
                return None;
            }
            let terrain = self.map.terrain(covered)?;
            cost = cost.max(self.gait.cost_of(terrain)?);
        }
        Some(cost)
    }

    /// What a step to a neighbouring square costs, if it can be taken.
    fn step_cost(&self, from: Square, to: Square) -> Option<i32> {
        let has_had_to_stop =
            self.gait == Gait::Running && from != self.start.square && self.is_difficult(from);
        let is_pinched = self.gait != Gait::Climbing && self.map.is_pinched(from, to);
        if has_had_to_stop || is_pinched { None } else { self.cost_to_enter(to) }
    }

    /// The cheapest cost of every square that can be reached from any of `starts`.
    pub fn costs_from(&self, starts: &[Square]) -> BTreeMap<Square, i32> {
        // The search takes one start. So it begins at `None`, which leads to each of ours for free.
        let successors = |node: &Option<Square>| -> Vec<(Option<Square>, i32)> {
            match *node {
                None => starts.iter().map(|&start| (Some(start), 0)).collect(),
                Some(here) => self.steps_from(here).map(|(to, cost)| (Some(to), cost)).collect(),
            }
        };
        dijkstra_all(&None, successors)
            .into_iter()
            .filter_map(|(node, (_parent, cost))| Some((node?, cost)))
            .collect()
    }

    /// Each square that is one step away, with that step's cost.
    fn steps_from(&self, here: Square) -> impl Iterator<Item = (Square, i32)> {
        let around = here.offset(-1, -1).rectangle(here.offset(1, 1));
        around.filter_map(move |next| Some((next, self.step_cost(here, next)?)))
    }

    /// The cheapest cost of visiting `stops` in order, or else the first that cannot be reached.
    pub fn cost_via(&self, from: Square, stops: &[Square]) -> Result<i32, Square> {
        let mut here = from;
        let mut total = 0;
        for &stop in stops {
            total += self.costs_from(&[here]).get(&stop).ok_or(stop)?;
            here = stop;
        }
        Ok(total)
    }

    /// The cost of going in a straight line, if nothing is in the way.
    pub fn straight_cost(&self, to: Square) -> Option<i32> {
        let mut here = self.start.square;
        let mut total = 0;
        for next in self.start.square.line(to) {
            total += self.step_cost(here, next)?;
            here = next;
        }
        Some(total)
    }

    /// The free square within `allowance` that leaves the shortest way on to `other`, and its cost.
    /// Ties go to the nearest square, then the cheapest, and then the most direct.
    pub fn toward(&self, from: Square, other: Place, allowance: i32) -> Option<(Square, i32)> {
        let squares_beside: Vec<_> =
            self.map.squares().filter(|&square| self.is_beside(square, other)).collect();
        let costs_onward = self.costs_from(&squares_beside);

        self.possible_ends(from, allowance).min_by_key(|&(square, cost)| {
            let cost_onward = costs_onward.get(&square).copied().unwrap_or(i32::MAX);
            let distance = self.start.at(square).distance(other);
            (cost_onward, distance, cost, square.squared_distance(other.square))
        })
    }

    /// The free square within `allowance` that is farthest from `other`, and its cost.
    /// Ties go to the cheapest square, and then the most direct.
    pub fn away(&self, from: Square, other: Place, allowance: i32) -> Option<(Square, i32)> {
        self.possible_ends(from, allowance).min_by_key(|&(square, cost)| {
            let distance = self.start.at(square).distance(other);
            (Reverse(distance), cost, square.squared_distance(from))
        })
    }

    /// Whether the creature could stand on `square`, and would be next to `other` and in sight.
    fn is_beside(&self, square: Square, other: Place) -> bool {
        let place = self.start.at(square);
        place.distance(other) == 1
            && self.cost_to_enter(square).is_some()
            && self.map.in_sight(place, other)
    }

    /// Each square on which a move within `allowance` could end, with its cost.
    fn possible_ends(&self, from: Square, allowance: i32) -> impl Iterator<Item = (Square, i32)> {
        self.costs_from(&[from])
            .into_iter()
            .filter(move |&(square, cost)| cost <= allowance && self.is_free(square))
    }
}
