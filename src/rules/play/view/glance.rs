//! A conflict at a glance: the summary of a brief channel, with a line for each team.
//!
//! A brief channel has a summary once a side has had all its turns. The changes of each turn until
//! then are gathered in the conflict's `unsummed`.

use super::changes::news_line;
use super::ranges::brief_ranges_section;
use super::standing::{brief_standing, team_score};
use super::summary::{goal_or_verdict, scoreboard, status, title};
use super::token_labels::{TokenLabels, token_labels};
use super::tokens::{MapExtent, map_picture};
use crate::rules::game::Situation;
use crate::rules::model::character::TeamId;
use crate::rules::model::fact::{Lurkers, Phrase, Section, Summary, Value};
use crate::rules::model::state::Slot;

/// Where things stand, at the length that the table has chosen.
pub fn outlook(situation: &Situation) -> Summary {
    if situation.settings.is_brief() { glance(situation) } else { scoreboard(situation) }
}

/// The same, where a full channel would also be told of the turn so far.
pub fn outlook_in_mid_turn(situation: &Situation) -> Summary {
    if situation.settings.is_brief() { glance(situation) } else { status(situation) }
}

/// Begins a side's summary, as each of its turns ends. `falls` has a line for what each
/// character's going Out of Action has cost.
pub fn side_summary(situation: &mut Situation, falls: Vec<Value>) -> Summary {
    for (id, before) in situation.ledger.before().clone() {
        situation.unsummed.entry(id).or_insert(before);
    }

    let side = match situation.slots() {
        _ if situation.spec().is_in_any_order => situation.round_name().into(),
        [Slot::Actor(id), ..] => {
            let team = situation.cast[*id].team;
            situation.cast[team].name.clone().into()
        }
        _ => situation.who_is_up(),
    };
    let title = title(situation, Phrase::TurnEnds(side));
    Summary { title, effects: Some(falls), is_brief: true, ..Summary::default() }
}

/// Ends a side's summary with what has changed and where everyone stands, now that the next turn
/// has started.
pub fn close_side(situation: &mut Situation, summary: Summary) -> Summary {
    let mut effects = Vec::new();
    for (id, before) in std::mem::take(&mut situation.unsummed) {
        effects.extend(news_line(situation, id, &before));
    }
    effects.extend(summary.effects.unwrap_or_default());

    let mut sections = teams_and_ranges(situation);
    // A goal that is a score moves with every turn. Any other is not news.
    if situation.is_over() || situation.spec().is_scored {
        sections.push(goal_or_verdict(situation));
    }
    Summary {
        effects: Some(effects),
        sections,
        map: map_picture(situation, MapExtent::AroundTheTokens),
        lurkers: Lurkers::of(situation),
        ..summary
    }
}

fn glance(situation: &Situation) -> Summary {
    let mut sections = teams_and_ranges(situation);
    sections.push(goal_or_verdict(situation));
    Summary { sections, is_brief: true, ..scoreboard(situation) }
}

fn teams_and_ranges(situation: &Situation) -> Vec<Section> {
    let labels = token_labels(situation);
    let mut sections: Vec<Section> =
        situation.cast.teams().map(|team| team_section(situation, team, &labels)).collect();
    sections.extend(brief_ranges_section(situation));
    sections
}

fn team_section(situation: &Situation, team: TeamId, labels: &TokenLabels) -> Section {
    let name = &situation.cast[team].name;
    let heading = Phrase::Side { team: name.clone(), score: team_score(situation, team) };
    let members = situation.cast.members(team).map(|(id, _)| brief_standing(situation, id, labels));
    Section { team: Some(name.clone()), ..Section::wide(heading, members) }
}
