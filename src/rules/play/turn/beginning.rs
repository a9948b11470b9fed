//! Beginning a conflict that has gathered.

use super::turn_start::start_turn;
use crate::rules::game::{Context, Situation};
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::{Event, Notice, Phrase, Refusal, Result, Value};
use crate::rules::model::state::{Moment, Opening, Phase, Slot};
use crate::rules::play::cast::sheets::refresh_sheets;
use crate::rules::play::view::glance::outlook;
use crate::text::{Typed, pick_word};

/// Sets the order and starts the first turn. `saved_sheets` are the entrants' as they now stand.
pub fn begin(
    situation: &mut Situation,
    opening: &Opening,
    saved_sheets: &[Sheet],
    context: &mut Context,
) -> Result {
    if !situation.is_gathering() {
        return Err(Refusal::AlreadyBegun);
    }
    let needs_no_opponents =
        situation.spec().is_ended_by_the_gm && situation.cast.present().next().is_some();
    if !situation.cast.has_opponents() && !needs_no_opponents {
        return Err(Refusal::NoOpponents);
    }
    refresh_sheets(situation, saved_sheets, context);
    set_range(situation, opening.range.as_ref())?;

    let order = situation.mode.order(situation, opening, context)?;
    situation.surprise = order.surprise;
    situation.order = order.rounds;
    situation.initiative = order.totals;
    situation.impose(order.impacts, context);
    announce_the_order(situation, context);

    situation.set_off.clear();
    situation.phase = Phase::Underway;
    start_turn(situation, Moment::default(), context);
    context.show(Event::Summary(outlook(situation)));
    Ok(())
}

fn announce_the_order(situation: &Situation, context: &mut Context) {
    if !situation.has_turns() {
        context.say(Notice::BeginsWithNoTurns(situation.name.clone()));
        return;
    }
    let names = |slots: &[Slot]| Value::list(slots.iter().map(|slot| slot.name(&situation.cast)));
    let surprise = names(&situation.surprise);
    let order = if situation.spec().is_in_any_order {
        Phrase::AnyOrder.into()
    } else {
        names(&situation.order)
    };
    context.say(Notice::Begins { conflict: situation.name.clone(), surprise, order });
}

/// Sets the range band at which the teams start, if one was typed.
pub fn set_range(situation: &mut Situation, band: Option<&Typed>) -> Result {
    let Some(band) = band else { return Ok(()) };
    let bands = &situation.spec().range_bands;
    if bands.is_empty() || situation.map.is_some() {
        return Err(Refusal::NoRangeToSet);
    }
    let (_, range) = pick_word("range", band, bands.iter().zip(0..), |(name, _)| name.as_str())?;
    situation.range = range;
    Ok(())
}
