//! The faults that show only once a whole file has been read.

use super::book::{Book, Deed, Entry, Known, Quantity};
use super::source::{Node, quoted};
use crate::rules::model::Term;

/// How many names one expression may look up, those within its derived values included.
const MOST_LOOKUPS: usize = 200;
/// The engine asks who is In Action many times in each action.
const MOST_IN_THE_OUTS: usize = 30;

/// A track that is only ever added to must have room to rise.
pub fn check_that_they_can_rise(book: &Book, tracks: &[(Term, Node)]) {
    let changes = book.actions.iter().flat_map(|it| &it.then).flat_map(|it| &it.1);
    let changes = changes.chain(book.effects.iter().flat_map(|it| &it.each_turn));
    let rising =
        changes.filter_map(|it| if let Deed::Add(at, _) = it.deed { Some(at) } else { None });
    for at in rising {
        let (track, node) = (&book.tracks[at], tracks[at].1);
        let is_paid = book.actions.iter().flat_map(|it| &it.pay).any(|it| it.0 == at);
        if track.max.is_none() && track.start.text == track.min.text && !is_paid {
            node.fault(format!(
                "{} starts at its least and is added to, so it needs a `max`.",
                quoted(node.key)
            ));
        }
    }
}

/// Finds circles, and expressions that would take too long.
pub fn check_the_lookups(
    book: &Book,
    uses: &[(Node, Vec<Known>)],
    derived: &[(Term, Node)],
    tracks: &[(Term, Node)],
) {
    let place = |known| match book.quantity(known) {
        Quantity::Of(_, Entry::Derived(at)) => Some(at),
        Quantity::Of(_, Entry::Track(at)) => Some(derived.len() + at),
        _ => None,
    };
    let formulas = Vec::from_iter(
        book.derived.iter().map(|it| &it.1).chain(book.tracks.iter().map(|it| &it.start)),
    );
    let mut costs = vec![None; formulas.len()];
    let cost = |names: &[Known], costs: &[Option<usize>]| {
        names.iter().try_fold(0, |sum: usize, &it| {
            Some(sum.saturating_add(place(it).map_or(Some(0), |at| costs[at])?).saturating_add(1))
        })
    };
    for _ in 0..formulas.len() {
        costs = formulas.iter().map(|it| cost(&it.names, &costs)).collect();
    }
    let nodes = Vec::from_iter(derived.iter().chain(tracks).map(|it| it.1));
    for start in (0..formulas.len()).filter(|&at| costs[at].is_none()) {
        let next = |&at: &usize| {
            formulas[at].names.iter().filter_map(|&it| place(it)).find(|&it| costs[it].is_none())
        };
        let path =
            Vec::from_iter(std::iter::successors(Some(start), next).take(formulas.len() + 1));
        if let Some(length) = path.iter().skip(1).position(|&at| at == start) {
            let circle =
                Vec::from_iter(path[..length + 2].iter().take(8).map(|&at| quoted(nodes[at].key)))
                    .join(" → ");
            nodes[start]
                .fault(format!("This goes in a circle, and so depends on itself: {circle}."));
        }
    }
    for (node, _) in
        uses.iter().filter(|it| cost(&it.1, &costs).is_some_and(|it| it > MOST_LOOKUPS))
    {
        node.fault(format!("{} looks up more than {MOST_LOOKUPS} names, with those in its derived values. Make it simpler.", quoted(node.key)));
    }
    let outs = Vec::from_iter(book.tracks.iter().flat_map(|it| &it.out));
    let names = Vec::from_iter(outs.iter().flat_map(|it| it.names.clone()));
    if let Some((_, node)) = tracks
        .last()
        .filter(|_| cost(&names, &costs).is_some_and(|it| it.max(outs.len()) > MOST_IN_THE_OUTS))
    {
        node.fault(format!("All the tracks' `out` conditions together can look up at most {MOST_IN_THE_OUTS} names, with those in the tracks' starts."));
    }
}
