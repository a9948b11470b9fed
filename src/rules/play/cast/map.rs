//! The conflict's map: making it and standing on it.

use std::collections::HashSet;

use crate::rules::game::Context;
use crate::rules::model::{
    ActorId, Change, Conflict, Event, Gait, Ground, Impact, Map, Notice, Phrase, Place, Refusal,
    Square, Stage, Terrain, Value,
};
use crate::text::Typed;

impl Conflict {
    pub fn create_map(
        &mut self,
        width: i32,
        height: i32,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let old = self.map.replace(Map::new(width, height)?);
        let lifted = self.cast.everyone_ever().map(|(id, _)| Impact(id, Change::Place(None)));
        self.impose(lifted.collect(), cx);
        self.place_newcomers(cx);
        cx.say(Notice::NewMap(old.is_some(), width, height));
        self.show_map(cx)
    }

    pub fn paint(
        &mut self,
        squares: &Typed,
        terrain: Terrain,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let map = self.map.as_mut().ok_or(Refusal::NoMap)?;
        let mut painted = HashSet::new();
        for (first, last) in Square::parse_ranges(squares)? {
            painted.extend(map.check(first)?.rectangle(map.check(last)?));
        }
        painted.iter().for_each(|&square| map.paint(square, terrain));
        cx.say(Notice::Painted(painted.len(), word(terrain), squares.clone()));
        let caught = self
            .placed()
            .filter(|(_, place)| place.squares().any(|square| painted.contains(&square)));
        let caught = Value::all(caught.map(|(id, _)| self.cast[id].name()));
        if !caught.is_nothing() && matches!(terrain, Terrain::Wall | Terrain::Gap) {
            cx.say(Notice::PaintedOver(caught));
        }
        self.show_map(cx)
    }

    pub fn place(
        &mut self,
        id: ActorId,
        at: &Typed,
        size: Option<i32>,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let (map, actor) = (self.map.as_ref().ok_or(Refusal::NoMap)?, &self.cast[id]);
        let size = size
            .or(actor.condition.place.map(|place| place.size))
            .unwrap_or(actor.sheet.size())
            .clamp(1, 2);
        let place = Place { square: Square::parse(at.as_str())?, size };
        place.squares().try_for_each(|square| map.check(square).map(drop))?;
        if let Some((other, _)) =
            self.placed().find(|(other, theirs)| *other != id && theirs.steps(place) == 0)
        {
            return Err(Refusal::Occupied(place.square, self.cast[other].name().clone()));
        }
        let ground = map.terrain(place.square).filter(|terrain| *terrain != Terrain::Open);
        cx.say_of(
            &actor.sheet,
            Notice::Placed(actor.name().clone(), place.square, ground.map(word)),
        );
        self.impose(vec![Impact(id, Change::Place(Some(place)))], cx);
        self.show_map(cx)
    }

    fn show_map(&self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        cx.events.push(Event::Map(self.map_view(true).ok_or(Refusal::NoMap)?));
        Ok(())
    }

    pub fn placed(&self) -> impl Iterator<Item = (ActorId, Place)> {
        self.cast.present().filter_map(|(id, actor)| Some((id, actor.condition.place?)))
    }

    /// Puts whoever has no square on the free one nearest their team's edge.
    pub fn place_newcomers(&mut self, cx: &mut Context<'_>) {
        let Some(map) = self.map.clone() else { return };
        let (right, bottom) = (map.width - 1, map.height - 1);
        let edges = [
            (0, bottom / 2),
            (right, bottom / 2),
            (right / 2, 0),
            (right / 2, bottom),
            (0, 0),
            (right, bottom),
            (right, 0),
            (0, bottom),
        ];
        for id in self.cast.present().map(|(id, _)| id).collect::<Vec<_>>() {
            let actor = &self.cast[id];
            let others: HashSet<Square> = self
                .placed()
                .filter(|(other, _)| *other != id)
                .flat_map(|(_, p)| p.squares())
                .collect();
            if actor
                .condition
                .place
                .is_some_and(|place| place.squares().all(|square| !others.contains(&square)))
            {
                continue;
            }
            let is_free =
                |square| map.terrain(square) == Some(Terrain::Open) && !others.contains(&square);
            let (column, row) = edges[actor.team.number() % edges.len()];
            let places = map.squares().map(|square| Place { square, size: actor.sheet.size() });
            let place = places
                .filter(|place| place.squares().all(is_free))
                .min_by_key(|p| p.square.spread(Square(column, row)));
            self.impose(vec![Impact(id, Change::Place(place))], cx);
        }
    }

    /// Where a character stands. `None` without a map.
    pub fn place_of(&self, id: ActorId) -> Result<Option<Place>, Refusal> {
        let (actor, unplaced) =
            (&self.cast[id], || Refusal::Unplaced(self.cast[id].name().clone()));
        self.map.as_ref().map(|_| actor.condition.place.ok_or_else(unplaced)).transpose()
    }

    /// Opponents block the way. A move cannot end on anyone, nor where another has declared to.
    pub fn ground(&self, id: ActorId, gait: Gait) -> Result<Option<Ground<'_>>, Refusal> {
        let (Some(map), Some(start)) = (&self.map, self.place_of(id)?) else { return Ok(None) };
        let others = || self.placed().filter(move |(other, _)| *other != id);
        let blocking =
            others().filter(|(other, _)| !self.cast.allies(id, *other) && self.is_able(*other));
        let plans = self
            .turn
            .actions
            .iter()
            .filter(|d| d.actor != id && d.stage != Stage::Done)
            .map(|d| &d.action.plan);
        let changes = plans
            .flat_map(|plan| plan.sure.iter().chain(plan.branches.iter().flat_map(|b| &b.changes)));
        let claimed = changes
            .filter_map(|change| if let Change::Place(place) = change { *place } else { None });
        Ok(Some(Ground {
            map,
            start,
            gait,
            held: blocking.flat_map(|(_, place)| place.squares()).collect(),
            taken: others()
                .map(|(_, place)| place)
                .chain(claimed)
                .flat_map(Place::squares)
                .collect(),
        }))
    }
}

fn word(terrain: Terrain) -> Phrase {
    match terrain {
        Terrain::Open => Phrase::OpenGround,
        Terrain::Difficult => Phrase::DifficultGround,
        Terrain::Wall => Phrase::Wall,
        Terrain::Gap => Phrase::Gap,
    }
}
