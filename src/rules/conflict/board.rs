//! The conflict's map: making it, standing on it, and showing it.

use std::collections::HashSet;

use super::Conflict;
use crate::rules::condition::{Change, Impact};
use crate::rules::grid::{Gait, Ground, Map, MapView, Place, Square, Terrain, Token};
use crate::rules::turn::Stage;
use crate::rules::{ActorId, Context, Event, Refusal, Summary};
use crate::text::{Typed, excerpt, fold, listed, plural};

/// A summary's picture shows at least this many squares a side, and all the creatures.
const WINDOW: i32 = 20;
const MOST_ALT_TEXT: usize = 1000;

impl Conflict {
    pub fn create_map(
        &mut self,
        width: i32,
        height: i32,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let old = self.map.replace(Map::new(width, height)?);
        let lifted = self.roster.everyone_ever().map(|(id, _)| Impact(id, Change::Place(None)));
        self.impose(lifted.collect(), cx);
        self.place_newcomers(cx);
        let what =
            if old.is_some() { "A new map takes the old one's place" } else { "A map is laid out" };
        cx.say(format!("{what}: {width} × {height} squares. Each team starts at an edge, and `/map place` moves them."));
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
        cx.say(format!(
            "The GM marks {} as {}: {squares}.",
            plural(painted.len() as u32, "square"),
            word(terrain)
        ));
        let caught = self
            .placed()
            .filter(|(_, place)| place.squares().any(|square| painted.contains(&square)));
        let caught = listed(caught.map(|(id, _)| self.roster[id].name()));
        if !caught.is_empty() && matches!(terrain, Terrain::Wall | Terrain::Gap) {
            cx.say(format!("That is under {caught}, whom `/map place` can move."));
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
        let (map, actor) = (self.map.as_ref().ok_or(Refusal::NoMap)?, &self.roster[id]);
        let size = size
            .or(actor.condition.place.map(|place| place.size))
            .unwrap_or(actor.sheet.size())
            .clamp(1, 2);
        let place = Place { square: Square::parse(at.as_str())?, size };
        place.squares().try_for_each(|square| map.check(square).map(drop))?;
        if let Some((other, _)) =
            self.placed().find(|(other, theirs)| *other != id && theirs.steps(place) == 0)
        {
            return Err(Refusal::Occupied {
                square: place.square,
                name: self.roster[other].name().clone(),
            });
        }
        let ground = map.terrain(place.square).filter(|terrain| *terrain != Terrain::Open);
        let ground =
            ground.map(|terrain| format!(", which is {}", word(terrain))).unwrap_or_default();
        cx.say_of(
            &actor.sheet,
            format!("**{}** is placed at {}{ground}.", actor.name(), place.square),
        );
        self.impose(vec![Impact(id, Change::Place(Some(place)))], cx);
        self.show_map(cx)
    }

    fn show_map(&self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        cx.events.push(Event::Map(self.map_view(true).ok_or(Refusal::NoMap)?));
        Ok(())
    }

    pub fn whole_map(&self) -> Result<Summary, Refusal> {
        Ok(Summary { map: Some(self.map_view(true).ok_or(Refusal::NoMap)?), ..self.scoreboard() })
    }

    fn placed(&self) -> impl Iterator<Item = (ActorId, Place)> {
        self.roster.present().filter_map(|(id, actor)| Some((id, actor.condition.place?)))
    }

    /// Puts whoever has no square on the free one nearest their team's edge.
    pub(super) fn place_newcomers(&mut self, cx: &mut Context<'_>) {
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
        for id in self.roster.present().map(|(id, _)| id).collect::<Vec<_>>() {
            let actor = &self.roster[id];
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
    pub(in crate::rules) fn place_of(&self, id: ActorId) -> Result<Option<Place>, Refusal> {
        let (actor, unplaced) =
            (&self.roster[id], || Refusal::Unplaced(self.roster[id].name().clone()));
        self.map.as_ref().map(|_| actor.condition.place.ok_or_else(unplaced)).transpose()
    }

    /// Opponents block the way. A move cannot end on anyone, nor where another has declared to.
    pub(in crate::rules) fn ground(
        &self,
        id: ActorId,
        gait: Gait,
    ) -> Result<Option<Ground<'_>>, Refusal> {
        let (Some(map), Some(start)) = (&self.map, self.place_of(id)?) else { return Ok(None) };
        let others = || self.placed().filter(move |(other, _)| *other != id);
        let blocking =
            others().filter(|(other, _)| !self.roster.allies(id, *other) && self.is_able(*other));
        let plans = self
            .turn
            .deeds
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

    /// A short label for each token, which stays the same as others come and go: `El` for Elf, and
    /// `O1` and `O2` for numbered Orcs, or `Og1` and `Og2` once the Orcs have the O.
    pub(super) fn token_labels(&self) -> Vec<(ActorId, String)> {
        let mut stems: Vec<((String, bool), String)> = Vec::new();
        let mut label = |name: &str| {
            let name = fold(name);
            let numbered = name.rsplit_once(' ').filter(|(_, last)| last.parse::<u8>().is_ok());
            let (stem, number) = numbered.unwrap_or((&name, ""));
            let key = (stem.to_owned(), number.is_empty());
            if !stems.iter().any(|(known, _)| *known == key) {
                let is_free = |letters: &String| stems.iter().all(|(_, taken)| taken != letters);
                stems.push((
                    key.clone(),
                    initials(stem, !number.is_empty()).find(is_free).unwrap_or_default(),
                ));
            }
            stems
                .iter()
                .find(|(known, _)| *known == key)
                .map(|(_, letters)| format!("{letters}{number}"))
        };
        self.roster
            .everyone_ever()
            .filter_map(|(id, actor)| Some((id, label(actor.name().as_str())?)))
            .collect()
    }

    pub(super) fn map_view(&self, whole: bool) -> Option<MapView> {
        let map = self.map.as_ref()?;
        let window = |length: i32, along: fn(Square) -> i32| {
            let used = || self.placed().flat_map(|(_, place)| place.squares()).map(along);
            let (low, high) = (used().min().unwrap_or(0), used().max().unwrap_or(0));
            let span = if whole { length } else { (high - low + 7).max(WINDOW).min(length) };
            let first = ((low + high + 1 - span) / 2).clamp(0, length - span);
            first..first + span
        };
        let (columns, rows) =
            (window(map.width, |square| square.0), window(map.height, |square| square.1));
        let labels = self.token_labels();
        let tokens = labels.into_iter().filter(|(id, _)| self.roster[*id].present).filter_map(
            |(id, label)| {
                let (Place { square: Square(column, row), size }, team) =
                    (self.roster[id].condition.place?, self.roster[id].team);
                Some(Token {
                    label,
                    team: team.number(),
                    column,
                    row,
                    size,
                    in_action: self.is_able(id),
                })
            },
        );
        let whereabouts = self
            .placed()
            .map(|(id, place)| format!("{} at {}", self.roster[id].name().as_str(), place.square));
        let alt = format!(
            "Map, {} by {}: {}.",
            map.width,
            map.height,
            whereabouts.collect::<Vec<_>>().join(", ")
        );
        let row = |row| {
            columns
                .clone()
                .map(|column| map.terrain(Square(column, row)).unwrap_or_default())
                .collect()
        };
        Some(MapView {
            origin: (columns.start, rows.start),
            rows: rows.map(row).collect(),
            tokens: tokens.collect(),
            teams: self
                .roster
                .teams()
                .map(|team| (team.number(), self.roster[team].name.as_str().to_owned()))
                .collect(),
            alt: excerpt(&alt, MOST_ALT_TEXT),
        })
    }
}

fn word(terrain: Terrain) -> &'static str {
    match terrain {
        Terrain::Open => "open ground",
        Terrain::Difficult => "difficult ground",
        Terrain::Wall => "wall",
        Terrain::Gap => "a gap",
    }
}

/// Letters that suit a folded name, best first, and then any at all.
fn initials(name: &str, is_short: bool) -> impl Iterator<Item = String> {
    // The map's font has the Latin, Greek and Cyrillic alphabets.
    let mut letters =
        name.trim_start_matches("the ").chars().filter(|&c| c.is_alphabetic() && c < '\u{500}');
    let first = letters.next().map(|c| c.to_uppercase().to_string());
    let own: Vec<String> =
        letters.map(|second| format!("{}{second}", first.as_deref().unwrap_or_default())).collect();
    let any = ('A'..='Z')
        .rev()
        .flat_map(|first| ('a'..='z').map(move |second| format!("{first}{second}")));
    first.clone().filter(|_| is_short).into_iter().chain(own).chain(first).chain(any)
}
