//! A conflict told in full: as a scoreboard, a status, or the summary of a turn.

use super::changes::news_line;
use super::landings::waiting_landings;
use super::ranges::ranges_section;
use super::standing::{full_standing, team_score};
use super::story::story_of_the_turn;
use super::token_labels::{TokenLabels, token_labels};
use super::tokens::{MapExtent, map_picture};
use crate::rules::game::Situation;
use crate::rules::model::character::TeamId;
use crate::rules::model::fact::{Lurkers, Phrase, Remark, Section, Summary, Value};
use crate::rules::model::state::{Conflict, Ending, Phase, Verdict};
use crate::text::Name;

/// Every team's numbers, the ranges, the order and the goal.
pub fn scoreboard(situation: &Situation) -> Summary {
    let labels = token_labels(situation);
    let mut sections: Vec<Section> =
        situation.cast.teams().map(|team| team_section(situation, team, &labels)).collect();
    sections.extend(ranges_section(situation));
    if situation.is_underway() && situation.is_individual() && situation.has_turns() {
        sections.push(order_section(situation));
    }
    sections.push(goal_or_verdict(situation));

    let stage = match situation.phase {
        Phase::Gathering => Phrase::Gathering,
        Phase::Underway | Phase::TurnCalled => situation.round_name(),
        Phase::Over(_) => Phrase::Over,
    };
    Summary {
        title: title(situation, stage),
        sections,
        map: map_picture(situation, MapExtent::AroundTheTokens),
        lurkers: Lurkers::of(situation),
        ..Summary::default()
    }
}

/// The scoreboard, with this turn so far.
pub fn status(situation: &Situation) -> Summary {
    let waiting = waiting_landings(situation, |_| true);
    Summary { story: story_of_the_turn(situation), waiting, ..scoreboard(situation) }
}

/// The turn that is ending, without the scoreboard. `falls` has a line for what each character's
/// going Out of Action has cost.
pub fn turn_summary(situation: &Situation, falls: Vec<Value>) -> Summary {
    let as_the_turn_began = situation.ledger.before();
    let mut effects = Vec::new();
    for (&id, before) in as_the_turn_began {
        effects.extend(news_line(situation, id, before));
    }
    effects.extend(falls);
    // "Nothing changes" would itself give a hidden number away, so an empty line stands in its way.
    if as_the_turn_began.keys().any(|&id| situation.has_secret_numbers(id)) {
        effects.push(Value::default());
    }

    Summary {
        title: title(situation, Phrase::TurnEnds(situation.whose_turn().into())),
        story: story_of_the_turn(situation),
        effects: Some(effects),
        ..Summary::default()
    }
}

pub(super) fn title(conflict: &Conflict, stage: Phrase) -> Remark {
    Phrase::Title { conflict: conflict.name.clone(), stage: stage.into() }.into()
}

/// How the conflict is won, or how it has ended.
pub(super) fn goal_or_verdict(situation: &Situation) -> Section {
    match &situation.phase {
        Phase::Over(verdict) => {
            let heading = headline_of(verdict, situation).unwrap_or(Phrase::Over.into());
            Section::wide(heading, [verdict.reason.clone()])
        }
        _ => Section::wide(Phrase::Goal, [situation.mode.stakes(situation)]),
    }
}

/// A conflict that goes on until the GM ends it is not expected to have a winner.
pub fn headline_of(verdict: &Verdict, situation: &Situation) -> Option<Remark> {
    if verdict.result == Ending::Undecided && situation.spec().is_ended_by_the_gm {
        return None;
    }
    Some(verdict.headline(&situation.cast))
}

/// Those who can still act, with whoever is up in bold.
fn order_section(situation: &Situation) -> Section {
    let cast = &situation.cast;
    let mut names = Vec::new();
    for slot in &situation.order {
        let can_act = cast.present().any(|(id, _)| slot.holds(id, cast) && situation.is_able(id));
        if !can_act {
            continue;
        }
        let name = Value::from(slot.name(cast));
        let is_up = situation.slots().contains(slot);
        names.push(if is_up { Phrase::Bold(name).into() } else { name });
    }
    Section::wide(Phrase::Order, [Phrase::Sequence(Value::List(names))])
}

fn team_section(situation: &Situation, team: TeamId, labels: &TokenLabels) -> Section {
    let cast = &situation.cast;
    let mut lines: Vec<Phrase> =
        cast.members(team).map(|(id, _)| full_standing(situation, id, labels)).collect();
    for (id, actor) in cast.scoring_members(team) {
        if !actor.present {
            let score = situation.secret_of(id, situation.score(id));
            lines.push(Phrase::HasLeft { name: situation.name_of(id), score });
        }
    }

    let allies = cast.teams().filter(|&other| other != team && cast.teams_are_allied(other, team));
    let names_of_allies: Vec<&Name> = allies.map(|ally| &cast[ally].name).collect();
    if !names_of_allies.is_empty() {
        lines.push(Phrase::AlliedWith(names_of_allies.into()));
    }

    let name = &cast[team].name;
    let heading = Phrase::Dotted(Value::List(vec![name.into(), team_score(situation, team)]));
    Section { is_narrow: true, team: Some(name.clone()), ..Section::wide(heading, lines) }
}
