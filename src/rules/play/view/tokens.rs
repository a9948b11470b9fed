//! The map as it is shown: its window, its tokens and their labels.

use super::summary::scoreboard;
use crate::rules::game::prelude::*;

/// A summary's picture shows at least this many squares a side, and all the creatures.
const WINDOW: i32 = 20;

/// Letters that suit a folded name, best first, and then any at all.
fn initials(name: &str, is_short: bool) -> impl Iterator<Item = String> {
    // The map's font has the Latin, Greek and Cyrillic alphabets.
    let mut letters =
        name.trim_start_matches("the ").chars().filter(|&c| c.is_alphabetic() && c < '\u{500}');
    let first = letters.next().map(|c| c.to_uppercase().to_string());
    let own: Vec<String> = letters
        .map(|second| first.iter().flat_map(|it| it.chars()).chain([second]).collect())
        .collect();
    let any = ('A'..='Z')
        .rev()
        .flat_map(|first| ('a'..='z').map(move |second| String::from_iter([first, second])));
    first.clone().filter(|_| is_short).into_iter().chain(own).chain(first).chain(any)
}

pub fn whole_map(now: &Situation) -> Result<Summary> {
    Ok(Summary { map: Some(map_view(now, true).ok_or(Refusal::NoMap)?), ..scoreboard(now) })
}

/// A short label for each token, which stays the same as others come and go: `El` for Elf, and
/// `O·1` and `O·2` for numbered Orcs, or `Og·1` once the Orcs have the O. None reads as a square.
pub fn token_labels(now: &Situation) -> Vec<(ActorId, String)> {
    let mut stems: Vec<((String, bool), String)> = Vec::new();
    let mut label = |name: &str| {
        let name = fold(name);
        let numbered = name.rsplit_once(' ').filter(|(_, last)| last.parse::<u8>().is_ok());
        let (stem, number) = numbered.unwrap_or((&name, ""));
        let key = (stem.to_owned(), number.is_empty());
        if !stems.iter().any(|(known, _)| *known == key) {
            let is_free = |letters: &String| stems.iter().all(|(_, taken)| taken != letters);
            let letters = initials(stem, !number.is_empty()).find(is_free);
            stems.push((key.clone(), letters.unwrap_or_default()));
        }
        stems.iter().find(|(known, _)| *known == key).map(|(_, letters)| {
            [letters.as_str(), if number.is_empty() { "" } else { "·" }, number].concat()
        })
    };
    now.cast
        .everyone_ever()
        .filter_map(|(id, actor)| Some((id, label(actor.name().as_str())?)))
        .collect()
}

fn mark_on(now: &Situation, id: ActorId) -> Option<Term> {
    let marks = &now.spec().marks;
    let is_marked = |it: &Effect| matches!(&it.what, What::Named(name) | What::Against(name, ..) if marks.contains(name));
    marks
        .first()
        .filter(|_| now.effects(id, &now.cast[id].condition).iter().any(is_marked))
        .cloned()
}

pub fn map_view(now: &Situation, whole: bool) -> Option<Picture> {
    let map = now.map.as_ref()?;
    let placed = || now.placed().filter(|(id, _)| !now.is_concealed(*id));
    let window = |length: i32, along: fn(Square) -> i32| {
        let used = || placed().flat_map(|(_, place)| place.squares()).map(along);
        let (low, high) = (used().min().unwrap_or(0), used().max().unwrap_or(0));
        let span = if whole { length } else { (high - low + 7).max(WINDOW).min(length) };
        let first = ((low + high + 1 - span) / 2).clamp(0, length - span);
        first..first + span
    };
    let columns = window(map.width, |square| square.0);
    let rows = window(map.height, |square| square.1);
    let labels = token_labels(now);

    let tokens = labels
        .into_iter()
        .filter(|(id, _)| now.cast[*id].present && !now.is_concealed(*id))
        .filter_map(|(id, label)| {
            let Place { square: Square(column, row), size } = now.cast[id].condition.place?;
            let team = now.cast[id].team;
            let (mark, in_action) =
                (mark_on(now, id).map(|it| it.as_str().to_owned()), now.stands(id));
            Some(Token { label, team: team.number(), column, row, size, in_action, mark })
        });
    let whereabouts = placed().map(|(id, place)| Phrase::Token {
        name: now.name_of(id),
        square: place.square,
        mark: mark_on(now, id),
    });
    let alt = Phrase::Map { width: map.width, height: map.height, tokens: Value::all(whereabouts) };
    let row = |row| {
        columns.clone().map(|column| map.terrain(Square(column, row)).unwrap_or_default()).collect()
    };
    let teams = now
        .cast
        .teams()
        .filter(|&team| !now.cast.lurks(Slot::Team(team)))
        .map(|it| (it.number(), now.cast[it].name.as_str().to_owned()));
    let (origin, tokens, teams) = ((columns.start, rows.start), tokens.collect(), teams.collect());
    let view = MapView { origin, rows: rows.map(row).collect(), tokens, teams, alt: String::new() };
    Some(Picture(view, alt.into()))
}
