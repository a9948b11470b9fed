//! Taking a step back, and reopening the turn that has just ended.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::rules::play::Correction;
use crate::rules::play::gm::correct::correctable;
use crate::rules::play::view::summary::status;
use crate::table::commands::characters::save_edits;
use crate::table::prelude::*;

const DEPTH: u32 = 30;
/// A table so large that its steps would take more keeps fewer of them.
const MOST_BYTES: usize = 4_000_000;

/// What it takes to go back over one command.
#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    pub before: State,
    pub last_turn: Option<State>,
    /// What takes back its changes to saved sheets.
    pub edits: Vec<Edit>,
    pub thrown: Vec<Thrown>,
    pub rolls: Vec<RollNumber>,
    pub entries: Range<LogNumber>,
}

pub async fn remember_step(table: &mut OpenTable<'_>, step: &Step) -> Result {
    Ok(table.tx.push_step(table.caller.channel, step, DEPTH, MOST_BYTES).await?)
}

pub async fn forget_steps(table: &mut OpenTable<'_>) -> Result {
    Ok(table.tx.trim_steps(table.caller.channel, 0).await?)
}

/// Takes a user's requests to join out of the steps, and forgets any step that still holds
/// something of theirs.
pub async fn forget_steps_of(table: &mut OpenTable<'_>, user: UserId) -> Result {
    let without_them = |step: &mut Step| {
        step.last_turn
            .iter_mut()
            .chain([&mut step.before])
            .for_each(|it| it.drop_requests_of(user));
    };
    Ok(table.tx.rewrite_steps(table.caller.channel, user, without_them).await?)
}

pub async fn undo(table: &mut OpenTable<'_>) -> Result<Reply> {
    table.require_gm()?;
    let channel = table.caller.channel;
    let step: Step = table.tx.last_step(channel).await?.ok_or(Denial::NothingToUndo(DEPTH))?;
    table.tx.drop_last_step(channel).await?;
    let first =
        table.tx.entry(channel, step.entries.start).await?.filter(|_| !step.entries.is_empty());
    let first = first.map_or(Fact::from(Phrase::Lines(Value::default())), |(it, _)| {
        Audience::Table.entry(&it).into_inner().into_owned()
    });
    table.tx.mark_undone(channel, step.entries).await?;
    save_edits(table, &step.edits).await?;
    table.known_debts = Some(table.debts());
    let before = step.before.with_requests_of(&table.record.state);
    let touched_the_conflict = table.record.state.latest().ok() != before.latest().ok();
    table.record.state = before;
    table.record.counters.keep_undone(step.thrown);

    let absent = table.absent();
    let waits = table.debts().iter().any(|debt| debt.is_pressing && absent.contains(&debt.by));
    let rest = News::Undone(Value::all(step.rolls.into_iter().map(News::Roll)), waits);
    let reply = table.say(Fact::Undone(Box::new(first), rest.into()));
    let summary = table.latest().ok().filter(|_| touched_the_conflict).map(|it| status(&it));
    Ok(summary.map_or(reply, |summary| table.show(summary)))
}

/// The turn that the last step ended. Its last roll ended it, so the GM had no chance to speak.
async fn turn_just_ended(table: &mut OpenTable<'_>) -> Result<Option<State>> {
    Ok(table.tx.last_step::<Step>(table.caller.channel).await?.and_then(|step| step.last_turn))
}

pub async fn correctable_rolls(table: &mut OpenTable<'_>) -> Result<Vec<(RollNumber, Choice)>> {
    let last_turn = turn_just_ended(table).await?;
    let state = last_turn.as_ref().unwrap_or(&table.record.state);
    Ok(state.conflict().map(correctable).unwrap_or_default())
}

pub async fn correct_roll(table: &mut OpenTable<'_>, of: &Typed, how: Correction) -> Result<Reply> {
    table.require_gm()?;
    let digits = of.as_str().trim_start_matches(|c: char| c.is_alphabetic() || " #".contains(c));
    let number = RollNumber(digits.parse().map_err(|_| Denial::RollNumber(of.clone()))?);
    let last_turn = turn_just_ended(table).await?;
    table.play(Command::Correct(number, how, last_turn.map(Box::new))).await
}
