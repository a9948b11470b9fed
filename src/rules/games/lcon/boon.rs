//! The eleven boons. The bot works out those that a map shows, and the GM has the last word.

use super::ability;
use crate::rules::game::prelude::*;

/// How near, in metres, a Unified team keeps.
const UNITY: i32 = 20;

vocabulary! {
    pub enum Boon { Unified, Rested, Fed, Hydrated, Elevated, Supported, Unbound, Hidden, Steady, Moving, Flying }
}

impl Boon {
    /// What stands for the GM's word that it does not hold, whatever the bot sees.
    fn denial(self) -> Term {
        Term::from(["not", self.into()].join(" "))
    }

    pub fn give(self, condition: &Condition, until: Until) -> Vec<Change> {
        let mut changes =
            condition.shed(|what| [self.denial(), self.term()].map(What::Named).contains(what));
        changes.push(Change::Gain(Effect::named(self, until)));
        changes
    }

    fn is_on_the_map(self, now: &Situation, id: ActorId, here: Place) -> bool {
        let (cast, Some(map)) = (&now.cast, &now.map) else { return false };
        let place =
            |other: ActorId| if other == id { Some(here) } else { cast[other].condition.place };
        let is_beside = |other: ActorId| {
            other != id && place(other).is_some_and(|there| here.steps(there) <= 1)
        };
        let team = || cast.known().filter(|(_, it)| it.team == cast[id].team).map(|(mate, _)| mate);
        let are_near = |a, b| place(a).zip(place(b)).is_some_and(|(a, b)| a.steps(b) <= UNITY);
        let Square(column, row) = here.square;
        let mut around =
            Square(column - 1, row - 1).rectangle(Square(column + here.size, row + here.size));
        match self {
            Self::Unified => {
                team().count() > 1
                    && team().all(|a| now.is_able(a) && team().all(|b| are_near(a, b)))
            }
            Self::Supported => team().any(|mate| is_beside(mate) && now.is_able(mate)),
            Self::Unbound => {
                !cast.known().any(|(other, _)| is_beside(other))
                    && around.all(|square| map.terrain(square) != Some(Terrain::Wall))
            }
            _ => false,
        }
    }
}

/// Those that the map shows, and those that a Constant ability gives for nothing.
fn worked_out(now: &Situation, id: ActorId, condition: &Condition) -> Vec<Boon> {
    let is_denied = |boon: &Boon| {
        condition.effects.iter().any(|effect| effect.what == What::Named(boon.denial()))
    };
    let is_seen =
        |boon: &Boon| condition.place.is_some_and(|here| boon.is_on_the_map(now, id, here));
    let mut boons: Vec<Boon> =
        Boon::VARIANTS.iter().copied().filter(|boon| is_seen(boon) && !is_denied(boon)).collect();
    let sheet = &now.cast[id].sheet;
    for (name, _) in ability::passives(sheet) {
        let known = boons.iter().map(|&it| Effect::named(it, Until::Removed));
        let so_far = Condition {
            effects: condition.effects.iter().cloned().chain(known).collect(),
            ..condition.clone()
        };
        let clauses = ability::standing(sheet, &so_far)
            .into_iter()
            .filter(|it| it.0 == name)
            .flat_map(|it| &it.1.clauses);
        let given = clauses.filter_map(|it| {
            if let Deed::Give(status, ..) = &it.deed { status.name.read() } else { None }
        });
        boons.extend(given.filter(|boon| !is_denied(boon)));
    }
    boons
}

pub fn implied(now: &Situation, id: ActorId, condition: &Condition) -> Vec<Implied> {
    let boons = worked_out(now, id, condition)
        .into_iter()
        .filter(|&boon| !condition.has(boon) && now.is_able(id));
    boons
        .map(|boon| Implied {
            effect: Effect::named(boon, Until::Removed),
            lifted_by: vec![Change::Gain(Effect::called(boon.denial(), Until::Removed))],
        })
        .collect()
}
