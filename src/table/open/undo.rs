//! `/gm undo`: taking back the latest step.

use super::during;
use super::obstacles::Obstacles;
use super::saved_sheets::{healed_by, save_edits};
use super::steps::{DEPTH, UndoStep, mend_in_play};
use crate::dice::Random;
use crate::rules::game::Context;
use crate::rules::play::Source;
use crate::rules::play::prose::give_back_the_unused;
use crate::rules::play::view::glance::outlook_in_mid_turn;
use crate::store::Logged;
use crate::table::commands::tracks::take_back;
use crate::table::prelude::*;

/// Of a step's entries, for one that names it.
const MOST_LOOKED_AT: usize = 100;

/// How far the GM has agreed to go.
#[derive(Clone, Copy, Debug)]
pub enum Undoing {
    /// Only if the last thing that happened is a step, and all of it can be taken back.
    Truly,
    /// Whatever stands in the way is left as it is.
    Anyway,
    /// The same, if the step that begins with this entry is still the latest.
    AnywayFrom(LogNumber),
}

pub fn undo(table: &mut OpenTable<'_>, how: Undoing) -> Result<Reply> {
    table.require_gm()?;
    let channel = table.caller.channel;
    let mut step: UndoStep = table.tx.last_step(channel)?.ok_or(Denial::NothingToUndo(DEPTH))?;
    let first = what_it_began_with(table, &step)?;
    let obstacles = Obstacles::to(table, &step)?;
    match how {
        Undoing::Truly if obstacles.other_meaning.is_some() || obstacles.leave_something() => {
            return Err(in_the_way(obstacles, first.as_ref(), step.entries.start));
        }
        Undoing::AnywayFrom(offered) if offered != step.entries.start => {
            return Err(Denial::Stale.into());
        }
        _ => {}
    }
    table.tx.drop_last_step(channel)?;
    table.has_stepped = true;
    table.retold.extend(table.tx.mark_undone(channel, step.entries.clone())?);
    table.retold.extend(table.tx.mark_corrected(channel, &step.corrected, false)?);
    step.edits.retain(|edit| !obstacles.hold(edit.to.id));
    put_back_the_sheets(table, &step)?;
    let surprises = match obstacles.track {
        None => take_back(table, std::mem::take(&mut step.recounts))?,
        Some(_) => Value::default(),
    };
    let is_private = first.as_ref().is_some_and(|entry| !Audience::Table.knows_of(entry));
    let turn_of = |state: &State| state.conflict().ok().map(Conflict::turn_ticket);
    if is_private && turn_of(&table.record.state) == turn_of(&step.before) {
        if table.record.state != step.before {
            let taken_back = put_back_the_state(table, step)?;
            give_back_the_filed(table, &taken_back);
        }
        return Ok(table.say(Fact::Private(News::UndoneInPrivate.into())));
    }

    let rolls = Value::all(step.rolls.iter().copied().map(Phrase::Roll));
    let taken_back = put_back_the_state(table, step)?;
    let absent = table.absent();
    let waits = table.debts().iter().any(|debt| debt.is_pressing && absent.contains(&debt.by));
    let first = match &first {
        Some(entry) => Audience::Table.entry(entry).into_inner().into_owned(),
        None => Phrase::Lines(Value::default()).into(),
    };
    table.say(Fact::Undone(Box::new(first), News::Undone { rolls, waits }.into()));
    if obstacles.leave_something() {
        table.say(News::LeftAsItIs {
            sheets: !obstacles.sheets.is_empty(),
            tracks: obstacles.track.is_some(),
        });
    }
    if !surprises.is_nothing() {
        table.say(News::NowStands(surprises));
    }
    give_back_the_filed(table, &taken_back);
    if table.record.state.conflict != taken_back.conflict
        && let Ok(now) = table.latest()
    {
        let summary = outlook_in_mid_turn(&now);
        table.show(summary);
    }
    Ok(PUBLIC)
}

/// A step is named by the first thing that the table saw done. Words are not taken back, so they
/// name it only if there is nothing else.
fn what_it_began_with(table: &mut OpenTable<'_>, step: &UndoStep) -> Result<Option<Entry>> {
    let mut first = None;
    for number in (step.entries.start.0..step.entries.end.0).take(MOST_LOOKED_AT).map(LogNumber) {
        let Some(Logged { entry, .. }) = table.tx.entry(table.caller.channel, number)? else {
            break;
        };
        let is_public = Audience::Table.knows_of(&entry);
        if is_public && entry.speech().is_none() {
            return Ok(Some(entry));
        }
        if is_public || first.is_none() {
            first = Some(entry);
        }
    }
    Ok(first)
}

fn in_the_way(obstacles: Obstacles, first: Option<&Entry>, step: LogNumber) -> TableError {
    let told = first.map(|entry| report::fact(Audience::Table.entry(entry), Detail::Brief));
    let first_line = told.and_then(|told| told.lines().next().map(str::to_owned));
    let leaves_something = obstacles.leave_something();
    let why = News::InTheWay {
        obstacles: obstacles.lines().into(),
        step: first_line.map(Value::Finished).into(),
        leaves_something,
    };
    TableError::InTheWay { why: why.into(), step }
}

fn put_back_the_sheets(table: &mut OpenTable<'_>, step: &UndoStep) -> Result {
    if matches!(step.source, Some(Source::Command(_))) {
        for id in healed_by(&step.edits) {
            table.tx.drop_last_healing(id, table.caller.channel)?;
        }
    }
    save_edits(table, &step.edits).map(drop)
}

/// Returns the state that it replaces.
fn put_back_the_state(table: &mut OpenTable<'_>, step: UndoStep) -> Result<State> {
    table.known_debts = Some(table.debts());
    let before = step.before.with_requests_of(&table.record.state);
    if during(&before) != during(&table.record.state) {
        table.record.steps[1] += table.record.steps[0];
    }
    let taken_back = std::mem::replace(&mut table.record.state, before);
    for mending in step.mendings {
        mend_in_play(table, mending)?;
    }
    table.record.counters.keep_undone(step.thrown);

    // Taking back what was done for someone who was late gives them another chance.
    let debts = table.debts();
    table.record.silent.retain(|&user| debts.iter().all(|debt| debt.by != Seat::Player(user)));
    Ok(taken_back)
}

/// Words that the step filed for later are in no post, so they go back to their author.
fn give_back_the_filed(table: &mut OpenTable, taken_back: &State) {
    let mut dice = Random;
    let mut cx = Context::new(table.house(), Counters::default(), &mut dice);
    give_back_the_unused(taken_back, &table.record.state, &mut cx);
    let unused = cx.traces.events;
    table.events.extend(unused);
}
