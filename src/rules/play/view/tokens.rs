//! The map as it is shown: which part of it, and the tokens on it.

use std::ops::Range;

use super::summary::scoreboard;
use super::token_labels::token_labels;
use crate::rules::game::Situation;
use crate::rules::model::character::{ActorId, Cast, EffectKind};
use crate::rules::model::fact::{DescribedMap, Phrase, Refusal, Result, Summary, Value};
use crate::rules::model::map::{Map, MapView, Place, Square, Token};
use crate::rules::model::spec::Term;
use crate::rules::model::state::Slot;

/// A summary's picture shows at least this many squares a side.
const LEAST_WINDOW: i32 = 20;

/// It also shows this many squares beyond the outermost creatures.
const MARGIN: i32 = 3;

/// How much of a map a picture shows.
#[derive(Clone, Copy, PartialEq)]
pub enum MapExtent {
    Whole,
    AroundTheTokens,
}

/// The scoreboard, with all of the map.
pub fn whole_map(situation: &Situation) -> Result<Summary> {
    let picture = map_picture(situation, MapExtent::Whole).ok_or(Refusal::NoMap)?;
    Ok(Summary { map: Some(picture), ..scoreboard(situation) })
}

/// `None` if there is no map. Nobody who is concealed is on it.
pub fn map_picture(situation: &Situation, extent: MapExtent) -> Option<DescribedMap> {
    let map = situation.map.as_ref()?;
    let mut columns = 0..map.width;
    let mut rows = 0..map.height;
    if extent == MapExtent::AroundTheTokens {
        let occupied = || places_in_sight(situation).flat_map(|(_, place)| place.squares());
        columns = window(map.width, occupied().map(|Square(column, _)| column).collect());
        rows = window(map.height, occupied().map(|Square(_, row)| row).collect());
    }

    let origin = (columns.start, rows.start);
    let mut terrain = Vec::new();
    for row in rows {
        let terrain_at = |column| map.terrain(Square(column, row)).unwrap_or_default();
        terrain.push(columns.clone().map(terrain_at).collect());
    }

    let view = MapView {
        origin,
        rows: terrain,
        tokens: tokens(situation),
        teams: known_teams(&situation.cast),
        alt: String::new(),
    };
    Some(DescribedMap(view, description(situation, map).into()))
}

fn places_in_sight(situation: &Situation) -> impl Iterator<Item = (ActorId, Place)> {
    situation.placed().filter(|(id, _)| !situation.has_secret_place(*id))
}

/// Which of the map's `length` columns or rows to show, with the occupied ones in the middle.
fn window(length: i32, occupied: Vec<i32>) -> Range<i32> {
    let lowest = occupied.iter().copied().min().unwrap_or(0);
    let highest = occupied.iter().copied().max().unwrap_or(0);
    let needed = highest - lowest + 1 + 2 * MARGIN;

    let size = needed.max(LEAST_WINDOW).min(length);
    let start = ((lowest + highest + 1 - size) / 2).clamp(0, length - size);
    start..start + size
}

fn tokens(situation: &Situation) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (id, label) in token_labels(situation) {
        let actor = &situation.cast[id];
        if !actor.present || situation.has_secret_place(id) {
            continue;
        }
        let Some(Place { square: Square(column, row), size }) = actor.condition.place else {
            continue;
        };
        tokens.push(Token {
            label,
            team: actor.team.number(),
            column,
            row,
            size,
            in_action: situation.stands(id),
            mark: mark_on(situation, id).map(|mark| mark.as_str().to_owned()),
        });
    }
    tokens
}

/// The number and name of each team, but for those that the players do not yet know of.
fn known_teams(cast: &Cast) -> Vec<(usize, String)> {
    let known = cast.teams().filter(|&team| !cast.has_only_lurkers(Slot::Team(team)));
    known.map(|team| (team.number(), cast[team].name.as_str().to_owned())).collect()
}

/// For someone who cannot see the picture.
fn description(situation: &Situation, map: &Map) -> Phrase {
    let mut tokens = Vec::new();
    for (id, place) in places_in_sight(situation) {
        let name = situation.name_of(id);
        tokens.push(Phrase::Token { name, square: place.square, mark: mark_on(situation, id) });
    }
    Phrase::Map { width: map.width, height: map.height, tokens: Value::list(tokens) }
}

/// A token has a star for any of its mode's `marks`, and the first of them names the star.
fn mark_on(situation: &Situation, id: ActorId) -> Option<Term> {
    let marks = &situation.spec().starred_effects;
    let name_of_the_star = marks.first()?;
    let effects = situation.effects(id, &situation.cast[id].condition);
    let is_marked = effects.iter().any(|effect| match &effect.kind {
        EffectKind::Named(name) | EffectKind::Against { status: name, .. } => marks.contains(name),
        _ => false,
    });
    is_marked.then(|| name_of_the_star.clone())
}
