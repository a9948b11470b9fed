//! `/odds`: the chances of an action in the conflict, or else of a roll on the side.
//!
//! Working them out is long work. So all that they need is first copied from the table, and the
//! sums are done later, with no connection held.

use super::calls::find_opposer;
use super::rolls::{difficulty, thrower_of};
use crate::report;
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::report::messages::reply::ReplyText;
use crate::report::{Chart, Panel, markdown};
use crate::rules::game::TableGames;
use crate::rules::model::action::ActionInput;
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Audience, Refusal};
use crate::rules::model::roll::Odds;
use crate::rules::model::state::{Conflict, State};
use crate::rules::play::odds::of_a_roll::odds_of_a_roll;
use crate::rules::play::odds::of_an_action::odds_in_conflict;
use crate::rules::play::{FreeRoll, Opponent, Thrower};
use crate::table::error::{Result, TableError};
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::{Attachment, Post};
use crate::text::{Authored, Typed};

/// The options of `/odds`.
#[derive(Clone, Debug, Default)]
pub struct OddsRequest {
    pub roll: FreeRoll,
    pub against: Option<Typed>,
    pub character: Option<Typed>,
    /// The action, its target and what it is done with.
    pub input: ActionInput,
    pub defence: Option<Typed>,
}

pub fn show_odds(table: &mut OpenTable<'_>, request: OddsRequest) -> Result<Reply> {
    let label = Authored::checked_as_a_label(request.roll.label.as_ref())?;
    let in_the_conflict = ActionQuery::for_request(table, &request)?;
    // A refusal of this one matters only if the conflict has no odds to give.
    let on_the_side = match SideRollQuery::for_request(table, request) {
        Err(TableError::Store(error)) => return Err(error.into()),
        query => query,
    };

    let games = table.games.clone();
    let settings = table.settings.clone();
    Ok(Reply::later(move || {
        let table_games = TableGames { games: &games, settings: &settings };
        if let Some(query) = in_the_conflict
            && let Some(odds) = query.odds(table_games)?
        {
            return Ok(odds_reply(label, odds));
        }
        Ok(odds_reply(label, on_the_side?.odds(table_games)?))
    }))
}

/// What it takes to work out the odds of an action, or of whatever a character has to roll next.
struct ActionQuery {
    conflict: Conflict,
    actor: ActorId,
    input: ActionInput,
    defence: Option<Typed>,
    audience: Audience,
    /// The request named an action, so a roll on the side will not do in its place.
    names_an_action: bool,
}

impl ActionQuery {
    /// `None` if the request is about a roll on the side.
    fn for_request(table: &OpenTable, request: &OddsRequest) -> Result<Option<Self>> {
        let OddsRequest { roll, against, character, input, defence } = request;
        let names_an_action =
            *input != ActionInput::default() || (defence.is_some() && against.is_none());
        let names_a_roll = roll.dice.is_some() || roll.stat.is_some() || against.is_some();
        if names_an_action && names_a_roll {
            return Err(Denial::OddsOfBoth.into());
        }
        if names_a_roll {
            return Ok(None);
        }

        let actor = match table.named_or_only_actor(character.as_ref(), likeliest_actors(table)) {
            Ok(id) => id,
            Err(error) if names_an_action => return Err(error),
            Err(_) => return Ok(None),
        };
        Ok(Some(Self {
            conflict: table.conflict()?.clone(),
            actor,
            input: ActionInput { mods: roll.mods.clone(), ..input.clone() },
            defence: defence.clone(),
            audience: table.audience(),
            names_an_action,
        }))
    }

    fn odds(self, table_games: TableGames) -> Result<Option<Odds>> {
        let Self { conflict, actor, input, defence, audience, names_an_action } = self;
        let situation = table_games.situation(&conflict)?;
        match odds_in_conflict(&situation, actor, &input, defence.as_ref(), audience) {
            Ok(None) if names_an_action => Err(Denial::OddsOfNothing.into()),
            Ok(odds) => Ok(odds),
            Err(Refusal::Missing(question)) => Err(question.as_a_refusal().into()),
            Err(refusal) => Err(refusal.into()),
        }
    }
}

/// The first of the caller's characters whom play is waiting for, or else all of them.
fn likeliest_actors(table: &OpenTable) -> Vec<ActorId> {
    let mut pressing = table.own_debts().into_iter().filter(|debt| debt.is_pressing);
    match pressing.find_map(|debt| debt.owed.actor()) {
        Some(id) => vec![id],
        None => table.own_actors(),
    }
}

/// What it takes to work out the odds of a roll outside the turns.
struct SideRollQuery {
    state: State,
    roll: FreeRoll,
    thrower: Thrower,
    opponent: Option<Opponent>,
}

impl SideRollQuery {
    /// `against` is a number to reach, or else dice, or else a character.
    fn for_request(table: &mut OpenTable<'_>, request: OddsRequest) -> Result<Self> {
        let OddsRequest { mut roll, against, character, defence, .. } = request;
        roll.against = against.as_ref().and_then(difficulty);
        let opposition = if roll.against.is_some() { None } else { against };

        let opponent = match (&opposition, opposition.as_ref().and_then(Opponent::dice)) {
            (Some(name), None) => {
                let sheet = find_opposer(table, name)?.sheet;
                let audience = table.audience_for(&sheet);
                Some(Opponent::Character {
                    sheet: Box::new(sheet),
                    statistic: defence,
                    asker: audience,
                })
            }
            _ if defence.is_some() => return Err(Denial::NobodyDefends.into()),
            (_, dice) => dice,
        };
        let thrower = thrower_of(table, &roll, character.as_ref())?;
        Ok(Self { state: table.record.state.clone(), roll, thrower, opponent })
    }

    fn odds(self, table_games: TableGames) -> Result<Odds> {
        Ok(odds_of_a_roll(self.state, &self.roll, &self.thrower, self.opponent, table_games)?)
    }
}

fn odds_reply(label: Option<Authored>, odds: Odds) -> Reply {
    let lines = odds.lines.into_iter().map(markdown).collect();
    let mut post = Post::titled(markdown(News::Odds(label)), lines);

    let charts = report::charts(odds.tallies);
    post.panels = charts.iter().map(chart_in_words).collect();
    if !charts.is_empty() {
        post.attachment = Some(Attachment::Charts(charts));
    }
    Reply::Private(post)
}

fn chart_in_words(chart: &Chart) -> Panel {
    let mut lines = Vec::new();
    for bar in &chart.bars {
        let outcome = Markdown(bar.label.clone());
        lines.push(markdown(ReplyText::ChanceOf { outcome, chance: Markdown(chart.percent(bar)) }));
    }
    Panel::wide(markdown(chart.heading.as_str()), lines)
}
