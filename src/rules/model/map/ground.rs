//! The map as one creature can cross it.

use std::collections::{BTreeMap, HashSet};

use pathfinding::directed::dijkstra::dijkstra_all;

use crate::rules::model::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Ordinary,
    /// Keeps off difficult ground.
    Skirting,
    /// Crosses difficult ground as if it were open.
    Wading,
    /// Ends on entering difficult ground.
    Running,
    /// Goes over walls, which are difficult.
    Climbing,
    /// Every square is difficult, as on a slope or a rope.
    Scaling,
}

pub struct Ground<'a> {
    pub map: &'a Map,
    pub start: Place,
    pub gait: Gait,
    /// Squares that cannot be entered, since opponents hold them.
    pub held: HashSet<Square>,
    /// Squares on which a move cannot end.
    pub taken: HashSet<Square>,
}

impl Ground<'_> {
    pub fn is_free(&self, square: Square) -> bool {
        self.start.at(square).squares().all(|part| !self.taken.contains(&part))
    }

    pub fn is_difficult(&self, square: Square) -> bool {
        self.start
            .at(square)
            .squares()
            .any(|part| self.map.terrain(part) == Some(Terrain::Difficult))
    }

    /// What entering a square costs, in squares, if it can be entered.
    pub fn entry(&self, square: Square) -> Option<i32> {
        self.start.at(square).squares().try_fold(1, |dearest: i32, part| {
            let cost = match (self.map.terrain(part)?, self.gait) {
                _ if self.held.contains(&part) => return None,
                (Terrain::Gap, _) | (Terrain::Difficult, Gait::Skirting) => return None,
                (Terrain::Wall, Gait::Climbing) => 2,
                (Terrain::Wall, _) => return None,
                (_, Gait::Wading) => 1,
                (Terrain::Difficult, _) | (_, Gait::Scaling) => 2,
                (Terrain::Open, _) => 1,
            };
            Some(dearest.max(cost))
        })
    }

    fn step(&self, from: Square, to: Square) -> Option<i32> {
        let is_stopped =
            self.gait == Gait::Running && from != self.start.square && self.is_difficult(from);
        let is_pinched = self.gait != Gait::Climbing && self.map.is_pinched(from, to);
        self.entry(to).filter(|_| !is_stopped && !is_pinched)
    }

    /// The cheapest cost of every square that can be reached from any of `from`.
    pub fn costs(&self, from: &[Square]) -> BTreeMap<Square, i32> {
        let next = |node: &Option<Square>| -> Vec<(Option<Square>, i32)> {
            let Some(here) = *node else {
                return from.iter().map(|&start| (Some(start), 0)).collect();
            };
            let around = Square(here.0 - 1, here.1 - 1).rectangle(Square(here.0 + 1, here.1 + 1));
            around.filter_map(|next| Some((Some(next), self.step(here, next)?))).collect()
        };
        dijkstra_all(&None, next)
            .into_iter()
            .filter_map(|(node, (_, cost))| Some((node?, cost)))
            .collect()
    }

    /// The cheapest cost of visiting `stops` in order, or the first that cannot be reached.
    pub fn cost(&self, mut from: Square, stops: &[Square]) -> Result<i32, Square> {
        stops.iter().try_fold(0, |sum, &stop| {
            let leg = self.costs(&[std::mem::replace(&mut from, stop)]).get(&stop).copied();
            leg.map(|leg| sum + leg).ok_or(stop)
        })
    }

    /// The cost of going in a straight line, if nothing is in the way.
    pub fn straight(&self, to: Square) -> Option<i32> {
        let mut last = self.start.square;
        last.line(to).try_fold(0, |sum, next| {
            Some(sum + self.step(std::mem::replace(&mut last, next), next)?)
        })
    }

    /// The free square within `allowance` that leaves the shortest way on to `other`.
    pub fn toward(&self, from: Square, other: Place, allowance: i32) -> Option<(Square, i32)> {
        let is_beside = |square: &Square| {
            let place = self.start.at(*square);
            place.steps(other) == 1
                && self.entry(*square).is_some()
                && self.map.in_sight(place, other)
        };
        let onward = self.costs(&self.map.squares().filter(is_beside).collect::<Vec<_>>());
        self.within(from, allowance).min_by_key(|&(square, cost)| {
            let left = onward.get(&square).map_or(i32::MAX, |left| *left);
            (left, self.start.at(square).steps(other), cost, square.spread(other.square))
        })
    }

    pub fn away(&self, from: Square, other: Place, allowance: i32) -> Option<(Square, i32)> {
        let nearness = |square: Square| -self.start.at(square).steps(other);
        self.within(from, allowance)
            .min_by_key(|&(square, cost)| (nearness(square), cost, square.spread(from)))
    }

    fn within(&self, from: Square, allowance: i32) -> impl Iterator<Item = (Square, i32)> {
        self.costs(&[from])
            .into_iter()
            .filter(move |&(square, cost)| cost <= allowance && self.is_free(square))
    }
}
