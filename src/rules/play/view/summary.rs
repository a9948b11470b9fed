//! A conflict told as a summary, a status or a scoreboard.

use super::changes::{change_line, landings, out_of_action, tallied};
use super::story::{story_of, told};
use super::tokens::{map_view, token_labels};
use crate::rules::game::prelude::*;

pub fn scoreboard(now: &Situation) -> Summary {
    let mut sections = Vec::from_iter(now.cast.teams().map(|team| team_section(now, team)));
    if now.is_underway() {
        sections.extend((now.map.is_none() && !now.spec().bands.is_empty()).then(|| ranges(now)));
        sections.extend(order_section(now));
    }
    sections.push(ending(now));
    let stage = match now.phase {
        Phase::Gathering => Phrase::Gathering,
        Phase::Underway | Phase::TurnCalled => now.round_name(),
        Phase::Over(_) => Phrase::Over,
    };
    let title = Phrase::Title { conflict: now.name.clone(), stage: stage.into() }.into();
    Summary {
        title,
        sections,
        map: map_view(now, false),
        lurkers: Lurkers::of(now),
        ..Summary::default()
    }
}

/// The scoreboard, with this turn so far.
pub fn status(now: &Situation) -> Summary {
    let waiting = landings(now, &now.ledger.impacts(false, |_| true));
    Summary { story: story_of(now), waiting, ..scoreboard(now) }
}

/// The turn that is ending, without the scoreboard.
pub fn turn_summary(now: &Situation, falls: Vec<Value>) -> Summary {
    let before = now.ledger.before();
    let mut effects =
        Vec::from_iter(before.iter().filter_map(|(id, was)| change_line(now, *id, was)));
    effects.extend(falls);
    // That nothing changed would itself give a hidden number away.
    effects.extend(before.keys().any(|&id| now.is_hidden(id)).then(Value::default));
    let title = Phrase::Title {
        conflict: now.name.clone(),
        stage: Phrase::TurnEnds(now.whose_turn().into()).into(),
    };
    let story = story_of(now);
    Summary { title: title.into(), story, effects: Some(effects), ..Summary::default() }
}

/// How it has ended, or how it is won.
pub(super) fn ending(now: &Situation) -> Section {
    match &now.phase {
        Phase::Over(verdict) => {
            Section::wide(verdict.headline(&now.cast), [verdict.reason.clone()])
        }
        _ => Section::wide(Phrase::Goal, [now.mode.stakes(now)]),
    }
}

fn order_section(now: &Situation) -> Option<Section> {
    let is_in_play = |slot: &&Slot| {
        now.cast.present().any(|(id, _)| slot.holds(id, &now.cast) && now.is_able(id))
    };
    let names = now.order.iter().filter(is_in_play).map(|slot| match slot.name(&now.cast) {
        name if now.slots().contains(slot) => Phrase::Bold(name.into()).into(),
        name => Value::from(name),
    });
    now.is_individual().then(|| Section::wide(Phrase::Order, [Phrase::Sequence(Value::all(names))]))
}

fn team_section(now: &Situation, team: TeamId) -> Section {
    let cast = &now.cast;
    let labels = if now.map.is_some() { token_labels(now) } else { Vec::new() };
    let lines = cast.members(team).map(|(id, _)| standing(now, id, &labels));
    let allies = cast.teams().filter(|&other| other != team && cast.allied(other, team));
    let allies =
        Some(Value::all(allies.map(|ally| &cast[ally].name))).filter(|it| !it.is_nothing());
    let is_secret = cast.members(team).any(|(id, _)| now.is_hidden(id));
    let score = now.mode.team_score(now, team).map(|it| Value::secret_if(is_secret, it));
    let heading = Value::all([cast[team].name.clone().into(), Value::from(score)]);
    let left = cast.counted(team).filter(|(_, it)| !it.present);
    let lines = lines.chain(left.map(|(id, _)| Phrase::HasLeft {
        name: now.name_of(id),
        score: now.secret_of(id, now.score(id)),
    }));
    Section {
        narrow: true,
        team: Some(cast[team].name.clone()),
        ..Section::wide(Phrase::Dotted(heading), lines.chain(allies.map(Phrase::AlliedWith)))
    }
}

fn standing(now: &Situation, id: ActorId, labels: &[(ActorId, String)]) -> Phrase {
    let actor = &now.cast[id];
    let token = labels.iter().find(|(theirs, _)| *theirs == id).map(|(_, label)| label.into());
    let out = (!now.mode.in_action(actor)).then(|| out_of_action(now, id));
    let mut effects = now.effects(id, &actor.condition);
    effects.retain(|it| it.name() != Some(Shared::OutOfAction));
    let true_name = actor.unseen.as_ref().map(|it| Value::secret_if(true, &it.0));
    let what = true_name.into_iter().chain(actor.is_an_object.then(|| Phrase::AnObject.into()));
    let held = now.held.iter().filter(|it| it.actor == id);
    let held = held.map(|it| told(now, id, &it.action).into());
    let notes = Value::List(what.chain(out).chain(tallied(&effects)).chain(held).collect());
    let (score, place) = (now.secret_of(id, now.score(id)), actor.condition.place);
    let square = place.map(|it| Value::secret_if(now.is_concealed(id), it.square));
    Phrase::Standing { name: now.name_of(id), token, square: square.into(), score, notes }
}

/// Who stands together, and how far apart the groups are.
pub(super) fn ranges(now: &Situation) -> Section {
    let bands = &now.spec().bands;
    const MOST_IN_FULL: usize = 5;
    let mut groups: Vec<Vec<ActorId>> = Vec::new();
    let shown =
        Vec::from_iter(now.cast.ids().filter(|&id| now.stands(id) && !now.is_concealed(id)));
    // A group's members are each as far from everyone as the others are, so one line is true of all.
    let are_together =
        |a, b| shown.iter().all(|&other| now.gap(a, other, bands) == now.gap(b, other, bands));
    for &id in &shown {
        match groups.iter_mut().find(|group| are_together(group[0], id)) {
            Some(group) => group.push(id),
            None => groups.push(vec![id]),
        }
    }
    let called = |group: &[ActorId]| {
        Phrase::Group { leader: now.cast[group[0]].name().clone(), has_others: group.len() > 1 }
            .into()
    };
    let together = groups.iter().filter(|group| group.len() > 1);
    let together = together.map(|group| Phrase::Together(now.cast.names(group).into()));
    let apart = groups.iter().enumerate().skip(1).map(|(at, group)| {
        let mut others: Vec<_> =
            groups[..at].iter().map(|other| (now.gap(group[0], other[0], bands), other)).collect();
        others.sort_unstable();
        let cut = others.drain(others.len().min(MOST_IN_FULL)..).next();
        let band = |step: i32| bands[step as usize].clone();
        let ranges = others
            .iter()
            .map(|(step, other)| Phrase::RangeTo { band: band(*step), group: called(other) });
        Phrase::Apart {
            group: called(group),
            ranges: Value::all(ranges),
            rest: cut.map(|(step, _)| band(step)),
        }
    });
    Section::wide(Phrase::Ranges, together.chain(apart))
}
