//! Who stands together and how far apart the groups are, in a conflict that has range bands and no
//! map.

use crate::rules::game::Situation;
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Phrase, Remark, Section, Value};
use crate::rules::model::spec::Term;

/// A group's line gives its range to so many others, and one bound for the rest.
const MOST_RANGES_IN_FULL: usize = 5;

/// Characters who are each as far from everyone as the others are, so one line is true of them all.
struct RangeGroup {
    /// The first of them, after whom the group is named.
    leader: ActorId,
    members: Vec<ActorId>,
}

/// The scoreboard's section. `None` if ranges are not in play.
pub fn ranges_section(situation: &Situation) -> Option<Section> {
    if !has_ranges(situation) {
        return None;
    }
    Some(Section::wide(Phrase::Ranges, range_lines(situation)))
}

/// The same for a glance, which has it only while there are two sides to be seen.
pub fn brief_ranges_section(situation: &Situation) -> Option<Section> {
    let actors = actors_in_sight(situation);
    let &first = actors.first()?;
    let has_two_sides = actors.iter().any(|&other| !situation.cast.are_allies(first, other));
    if !has_ranges(situation) || !has_two_sides {
        return None;
    }

    let is_beside_everyone = |id| actors.iter().all(|&other| gap(situation, id, other) == 0);
    let line = if actors.iter().copied().all(is_beside_everyone) {
        Phrase::AllAt(band_at(situation, 0))
    } else {
        Phrase::Lines(Value::list(range_lines(situation)))
    };
    Some(Section::wide(Phrase::Ranges, [line]))
}

fn has_ranges(situation: &Situation) -> bool {
    situation.is_underway() && situation.map.is_none() && !situation.spec().range_bands.is_empty()
}

fn actors_in_sight(situation: &Situation) -> Vec<ActorId> {
    situation
        .cast
        .ids()
        .filter(|&id| situation.stands(id) && !situation.has_secret_place(id))
        .collect()
}

/// Who is in each group, and then each group's ranges to those before it.
fn range_lines(situation: &Situation) -> Vec<Phrase> {
    let groups = groups_in_sight(situation);
    let mut lines = Vec::new();
    for group in &groups {
        if group.members.len() > 1 {
            lines.push(Phrase::Together(situation.cast.names(&group.members).into()));
        }
    }
    for (index, group) in groups.iter().enumerate().skip(1) {
        lines.push(ranges_from(situation, group, &groups[..index]));
    }
    lines
}

fn groups_in_sight(situation: &Situation) -> Vec<RangeGroup> {
    let actors = actors_in_sight(situation);
    let are_together = |leader, id| {
        actors.iter().all(|&other| gap(situation, leader, other) == gap(situation, id, other))
    };

    let mut groups: Vec<RangeGroup> = Vec::new();
    for &id in &actors {
        match groups.iter_mut().find(|group| are_together(group.leader, id)) {
            Some(group) => group.members.push(id),
            None => groups.push(RangeGroup { leader: id, members: vec![id] }),
        }
    }
    groups
}

/// Nearest first.
fn ranges_from(situation: &Situation, group: &RangeGroup, others: &[RangeGroup]) -> Phrase {
    let gap_to = |other: &RangeGroup| gap(situation, group.leader, other.leader);
    let mut others: Vec<&RangeGroup> = others.iter().collect();
    others.sort_by_key(|other| gap_to(other));

    let mut ranges = Vec::new();
    for other in others.iter().take(MOST_RANGES_IN_FULL) {
        let band = band_at(situation, gap_to(other));
        ranges.push(Phrase::RangeTo { band, group: name_of_group(situation, other) });
    }
    let nearest_of_the_rest = others.get(MOST_RANGES_IN_FULL);
    Phrase::Apart {
        group: name_of_group(situation, group),
        ranges: Value::list(ranges),
        rest: nearest_of_the_rest.map(|other| band_at(situation, gap_to(other))),
    }
}

fn name_of_group(situation: &Situation, group: &RangeGroup) -> Remark {
    let leader = situation.name_of(group.leader);
    Phrase::Group { leader, has_others: group.members.len() > 1 }.into()
}

/// How many bands lie between two characters. It is never past the last band.
fn gap(situation: &Situation, id: ActorId, other: ActorId) -> i32 {
    situation.range_band_between(id, other, &situation.spec().range_bands)
}

fn band_at(situation: &Situation, gap: i32) -> Term {
    situation.spec().range_bands[gap as usize].clone()
}
