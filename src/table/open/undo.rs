//! `/gm undo`: taking back the latest step.

use super::during;
use super::steps::{DEPTH, Step, mend_in_play};
use crate::dice::Random;
use crate::rules::game::Context;
use crate::rules::play::prose::give_back_the_unused;
use crate::rules::play::view::glance::outlook_in_mid_turn;
use crate::store::Logged;
use crate::table::commands::characters::save_edits;
use crate::table::commands::tracks::take_back;
use crate::table::prelude::*;

pub fn undo(table: &mut OpenTable<'_>) -> Result<Reply> {
    table.require_gm()?;
    let channel = table.caller.channel;
    let step: Step = table.tx.last_step(channel)?.ok_or(Denial::NothingToUndo(DEPTH))?;
    if !step.recounts.is_empty() && table.campaign.is_none() {
        return Err(Denial::NoCampaign);
    }
    table.tx.drop_last_step(channel)?;
    let mut is_private = false;
    let mut first = Fact::from(Phrase::Lines(Value::default()));
    // Words are not taken back, so it is named by the first thing that was done.
    for number in (step.entries.start.0..step.entries.end.0).take(2).map(LogNumber) {
        let Some(Logged { entry, .. }) = table.tx.entry(channel, number)? else { break };
        is_private = !Audience::Table.knows_of(&entry);
        first = Audience::Table.entry(&entry).into_inner().into_owned();
        if entry.speech().is_none() {
            break;
        }
    }
    table.retold.extend(table.tx.mark_undone(channel, step.entries)?);
    table.retold.extend(table.tx.mark_corrected(channel, &step.corrected, false)?);

    save_edits(table, &step.edits)?;
    let surprises = take_back(table, step.recounts)?;
    if is_private && table.record.state == step.before {
        return Ok(table.say(Fact::Private(News::UndoneInPrivate.into())));
    }
    table.known_debts = Some(table.debts());
    let before = step.before.with_requests_of(&table.record.state);
    let touched_the_conflict = table.record.state.latest().ok() != before.latest().ok();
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
    table.record.silent.retain(|&user| debts.iter().all(|it| it.by != Seat::Player(user)));
    let absent = table.absent();
    let waits = table.debts().iter().any(|debt| debt.is_pressing && absent.contains(&debt.by));
    let rest = News::Undone(Value::all(step.rolls.into_iter().map(Phrase::Roll)), waits);
    let reply = table.say(Fact::Undone(Box::new(first), rest.into()));
    if !surprises.is_nothing() {
        table.say(News::NowStands(surprises));
    }
    give_back_the_filed(table, &taken_back);
    let summary =
        table.latest().ok().filter(|_| touched_the_conflict).map(|it| outlook_in_mid_turn(&it));
    Ok(summary.map_or(reply, |summary| table.show(summary)))
}

/// Words that the step filed for later are in no post, so they go back to their author.
fn give_back_the_filed(table: &mut OpenTable, taken_back: &State) {
    let mut dice = Random;
    let mut cx = Context::new(table.house(), Counters::default(), &mut dice);
    give_back_the_unused(taken_back, &table.record.state, &mut cx);
    let unused = cx.traces.events;
    table.events.extend(unused);
}
