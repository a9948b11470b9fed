//! `/odds`

use super::calls::find_opposer;
use super::rolls::thrower_of;
use crate::rules::play::odds::of_a_roll::odds_of_a_roll;
use crate::rules::play::odds::of_an_action::odds_in_conflict;
use crate::rules::play::{FreeRoll, Opponent};
use crate::table::commands::rolls::difficulty;
use crate::table::prelude::*;
use crate::text::Escaped;

#[derive(Clone, Debug, Default)]
pub struct OddsRequest {
    pub roll: FreeRoll,
    pub against: Option<Typed>,
    pub character: Option<Typed>,
    /// The action, its target and what it is done with.
    pub input: ActionInput,
    pub defence: Option<Typed>,
}

/// What is still to be worked out, and needs nothing more from the table.
type Sum<T> = Box<dyn FnOnce(House) -> Result<T> + Send>;

fn answer(label: Option<Authored>, Odds { lines, tallies }: Odds) -> Reply {
    let (lines, charts) = (lines.into_iter().map(markdown).collect(), report::charts(tallies));
    let panels = charts.iter().map(|chart| {
        let lines =
            chart.bars.iter().map(|bar| format!("{}: **{}**", bar.label, chart.percent(bar)));
        Panel::wide(Escaped(&chart.heading).to_string(), lines.collect())
    });
    let post =
        Post { panels: panels.collect(), ..Post::titled(markdown(News::Odds(label)), lines) };
    Reply::Private(Post {
        attachment: (!charts.is_empty()).then_some(Attachment::Charts(charts)),
        ..post
    })
}

pub fn show_odds(table: &mut OpenTable<'_>, request: OddsRequest) -> Result<Reply> {
    let label = Authored::checked(request.roll.label.as_ref())?;
    let in_the_conflict = odds_in_the_conflict(table, &request)?;
    let on_the_side = match odds_on_the_side(table, request) {
        Err(TableError::Store(error)) => return Err(error.into()),
        other => other,
    };
    let (games, settings) = (table.games.clone(), table.settings.clone());
    Ok(Reply::later(move || {
        let house = House { games: &games, settings: &settings };
        let odds = match in_the_conflict.map(|sum| sum(house)).transpose()?.flatten() {
            Some(odds) => odds,
            None => on_the_side?(house)?,
        };
        Ok(answer(label, odds))
    }))
}

fn odds_in_the_conflict(
    table: &OpenTable,
    OddsRequest { roll, against, character, input, defence }: &OddsRequest,
) -> Result<Option<Sum<Option<Odds>>>> {
    let is_an_action = *input != ActionInput::default() || (defence.is_some() && against.is_none());
    match (is_an_action, roll.dice.is_some() || roll.stat.is_some() || against.is_some()) {
        (true, true) => return Err(Denial::OddsOfBoth.into()),
        (false, true) => return Ok(None),
        _ => {}
    }
    let mut owing = table.own_debts().into_iter().filter(|it| it.is_pressing);
    let owing = owing.find_map(|debt| debt.owed.actor());
    let could = owing.map_or_else(|| table.own_actors(), |id| vec![id]);
    let id = match table.one_of(character.as_ref(), could) {
        Err(_) if !is_an_action => return Ok(None),
        id => id?,
    };
    let conflict = table.conflict()?.clone();
    let input = ActionInput { mods: roll.mods.clone(), ..input.clone() };
    let audience = table.audience();
    let defence = defence.clone();
    Ok(Some(Box::new(move |house| {
        match odds_in_conflict(&house.situation(&conflict)?, id, &input, defence.as_ref(), audience)
        {
            Ok(None) if is_an_action => Err(Denial::OddsOfNothing.into()),
            Err(Refusal::Missing(question)) => Err(question.as_a_refusal().into()),
            odds => Ok(odds?),
        }
    })))
}

fn odds_on_the_side(
    table: &mut OpenTable<'_>,
    OddsRequest { mut roll, against, character, defence, .. }: OddsRequest,
) -> Result<Sum<Odds>> {
    roll.against = against.as_ref().and_then(difficulty);
    let is_a_character = against
        .as_ref()
        .is_some_and(|typed| roll.against.is_none() && Opponent::dice(typed).is_none());
    if defence.is_some() && !is_a_character {
        return Err(Denial::NobodyDefends.into());
    }
    let opponent = match against.filter(|_| roll.against.is_none()) {
        None => None,
        Some(typed) => Some(match Opponent::dice(&typed) {
            Some(dice) => dice,
            None => {
                let sheet = find_opposer(table, &typed)?.sheet;
                let audience = table.audience_for(&sheet);
                Opponent::Character(Box::new(sheet), defence, audience)
            }
        }),
    };
    let by = thrower_of(table, &roll, character.as_ref())?;
    let state = table.record.state.clone();
    Ok(Box::new(move |house| Ok(odds_of_a_roll(state, &roll, &by, opponent, house)?)))
}
