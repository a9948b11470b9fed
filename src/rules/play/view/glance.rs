//! A conflict at a glance: the summary of a brief channel.

use super::changes::{change_line, out_of_action, tallied};
use super::story::told;
use super::summary::{ending, ranges, scoreboard, status};
use super::tokens::{map_view, token_labels};
use crate::rules::game::prelude::*;

/// Where things stand, at the length that the table has chosen.
pub fn outlook(now: &Situation) -> Summary {
    if now.settings.is_brief() { glance(now) } else { scoreboard(now) }
}

/// The same, where a full channel would also be told of the turn so far.
pub fn outlook_in_mid_turn(now: &Situation) -> Summary {
    if now.settings.is_brief() { glance(now) } else { status(now) }
}

fn glance(now: &Situation) -> Summary {
    let mut sections = sides(now);
    // A goal that is a score comes with every summary.
    sections.extend((!now.is_over() && !now.spec().is_scored).then(|| ending(now)));
    Summary { sections, is_brief: true, ..scoreboard(now) }
}

/// What a side's turns have come to, without the scoreboard. It is asked as each of them ends.
pub fn side_summary(now: &mut Situation, falls: Vec<Value>) -> Summary {
    for (id, was) in now.ledger.before().clone() {
        now.unsummed.entry(id).or_insert(was);
    }
    let who = match now.slots() {
        _ if now.spec().is_in_any_order => now.round_name().into(),
        [Slot::Actor(id), ..] => now.cast[now.cast[*id].team].name.clone().into(),
        _ => now.who_is_up(),
    };
    let turn = Phrase::TurnEnds(who);
    let title = Phrase::Title { conflict: now.name.clone(), stage: turn.into() }.into();
    Summary { title, effects: Some(falls), is_brief: true, ..Summary::default() }
}

/// Ends a side's summary with what has changed and where everyone stands, now that the next turn
/// has started.
pub fn close_side(now: &mut Situation, summary: Summary) -> Summary {
    let unsummed = std::mem::take(&mut now.unsummed);
    let mut effects =
        Vec::from_iter(unsummed.iter().filter_map(|(id, was)| change_line(now, *id, was)));
    effects.extend(summary.effects.into_iter().flatten());
    Summary {
        effects: Some(effects),
        sections: sides(now),
        map: map_view(now, false),
        lurkers: Lurkers::of(now),
        ..summary
    }
}

/// A line for each team, and then the distances and the goal where they are news.
fn sides(now: &Situation) -> Vec<Section> {
    let (cast, mut fresh) = (&now.cast, now.clone());
    for id in cast.ids() {
        let unhurt = Sheet { harm: Default::default(), ..cast[id].sheet.clone() };
        fresh.cast[id].condition = now.mode.enter(&unhurt, now.settings);
    }
    let labels = if now.map.is_some() { token_labels(now) } else { Vec::new() };
    let side = |team| {
        let is_secret = cast.members(team).any(|(id, _)| now.is_hidden(id));
        let score = now.mode.team_score(now, team).map(|it| Value::secret_if(is_secret, it));
        let each = cast.members(team).map(|(id, _)| standing(now, &fresh, id, &labels));
        let name = cast[team].name.clone();
        Section {
            team: Some(name.clone()),
            ..Section::wide(Phrase::Side { team: name, score: score.into() }, each)
        }
    };
    let mut sections = Vec::from_iter(cast.teams().map(side));
    let shown = Vec::from_iter(cast.ids().filter(|&id| now.stands(id) && !now.is_concealed(id)));
    let has_two_sides = shown.iter().any(|&other| !cast.allies(shown[0], other));
    if has_two_sides && now.is_underway() && now.map.is_none() && !now.spec().bands.is_empty() {
        let are_together =
            shown.iter().all(|&a| shown.iter().all(|&b| now.gap(a, b, &now.spec().bands) == 0));
        let lines = if are_together {
            Phrase::AllAt(now.spec().bands[0].clone())
        } else {
            Phrase::Lines(ranges(now).lines.into())
        };
        sections.push(Section::wide(Phrase::Ranges, [lines]));
    }
    sections.extend((now.is_over() || now.spec().is_scored).then(|| ending(now)));
    sections
}

fn standing(
    now: &Situation,
    fresh: &Situation,
    id: ActorId,
    labels: &[(ActorId, String)],
) -> Phrase {
    let actor = &now.cast[id];
    let token = labels.iter().find(|(theirs, _)| *theirs == id).map(|(_, label)| label.into());
    let square = actor.condition.place.map(|it| Value::secret_if(now.is_concealed(id), it.square));
    let mut effects = now.effects(id, &actor.condition);
    effects.retain(|it| it.name() != Some(Shared::OutOfAction));
    let held =
        now.held.iter().filter(|it| it.actor == id).map(|it| told(now, id, &it.action).into());
    let score = match now.mode.in_action(actor) {
        false => out_of_action(now, id),
        true if now.spec().is_scored => now.secret_of(id, now.score(id)),
        // The table has seen the blows land, but not on which track, nor what is left.
        true if now.is_hidden(id) && !now.is_concealed(id) => {
            now.mode.is_hurt(actor).then_some(Phrase::Hurt).into()
        }
        true => now.secret_of(id, wear(now.score(id), &fresh.score(id))),
    };
    let notes = Value::all([score].into_iter().chain(tallied(&effects)).chain(held));
    Phrase::Glance { name: now.name_of(id), token, square: square.into(), notes }
}

/// The parts of a score that are not as they would be on a fresh sheet.
fn wear(score: Value, fresh: &Value) -> Value {
    fn parts(score: &Value) -> &[Value] {
        match score {
            Value::Remark(Remark(_, values)) => match &values[..] {
                [Value::List(parts)] => parts,
                _ => std::slice::from_ref(score),
            },
            whole => std::slice::from_ref(whole),
        }
    }
    let worn = Value::commas(parts(&score).iter().filter(|it| !parts(fresh).contains(it)).cloned());
    if worn.is_nothing() { Phrase::Unhurt.into() } else { worn }
}
