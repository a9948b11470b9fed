//! `/gm outcome`: playing the steps since a roll again.

use super::entries;
use super::saved_sheets::first_healed;
use super::steps::UndoStep;
use super::telling::reopen_card;
use crate::rules::play::gm::correct::correct;
use crate::rules::play::{Correction, Played, Source};
use crate::store::{Healing, Logged};
use crate::table::prelude::*;

/// How much play a correction goes over again, in log entries, so that it holds up no other table.
const MOST_REPLAYED: u64 = 3000;

/// The latest rolls, newest first.
pub fn correctable_rolls(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    let (found, _) = table.tx.entries(table.caller.channel, &LogFilter::default(), 100)?;
    let rolls = found.iter().filter(|it| it.validity == Validity::Stands).filter_map(
        |Logged { entry, stamp, .. }| {
            let roll = table.audience_during(stamp).roll_of(entry);
            let whose = entry.character.as_ref().map_or(Term::fixed("dice"), Term::named);
            let note =
                Phrase::Total { whose, total: roll.and_then(|it| it.totals.first().copied()) };
            Some(Choice::noted(entry.number()?.to_string(), note))
        },
    );
    Ok(rolls.collect())
}

pub fn correct_roll(table: &mut OpenTable<'_>, of: &Typed, how: Correction) -> Result<Reply> {
    table.require_gm()?;
    let digits = of.as_str().trim_start_matches(|c: char| c.is_alphabetic() || " #".contains(c));
    let number = RollNumber(digits.parse().map_err(|_| Denial::RollNumber(of.clone()))?);
    let steps: Vec<UndoStep> = table.tx.steps(table.caller.channel)?;
    let last_healings = Vec::from_iter(steps.iter().map(|step| step.last_healing));
    let mut history = Vec::new();
    let mut logged = 0;
    let mut since = table.record.last_entry;
    for UndoStep { before, thrown, source, entries, mendings, .. } in steps {
        logged += entries.end.0 - entries.start.0;
        let Some(source) = source else { break };
        if logged > MOST_REPLAYED && !history.is_empty() {
            break;
        }
        since = entries.start;
        history.push(Played { before, thrown, source, mendings });
    }
    history.reverse();
    let mut ran = table.run_with(|state, cx| correct(state, &history, number, &how, cx))?;
    let channel = table.caller.channel;
    require_sight_of(table, since, number)?;
    if let Source::Correction(replayed) = &ran.source
        && let Some(&last_healing) = last_healings.get(replayed.len().saturating_sub(1))
    {
        let in_the_conflict =
            ran.state.latest().ok().map(|it| Healing { channel, conflict: Some(it.ticket) });
        if let Some(sheet) = first_healed(table, &ran.traces.edits, last_healing, in_the_conflict)?
        {
            return Err(Denial::HealedSince(sheet.name).into());
        }
    }
    ran.corrected = table.tx.tellings(channel, since, &ran.traces.corrected)?;
    table.retold.extend(table.tx.mark_corrected(channel, &ran.corrected, true)?);
    reopen_the_corrected(table, &ran.corrected)?;
    // What has no turn's message to go in is told with the GM's change.
    for event in &mut table.events {
        if let Event::Entry(entry) = event
            && table.record.cards.iter().all(|it| Some(it.of) != entry.passing.turn)
        {
            entry.spell_out();
        }
    }
    table.take_step(ran)
}

/// The new result goes on the line where the old one is struck out.
fn reopen_the_corrected(table: &mut OpenTable<'_>, corrected: &[LogNumber]) -> Result {
    for &number in corrected {
        let logged = table.tx.entry(table.caller.channel, number)?;
        let Some(Logged { entry: old, post: Some(post), .. }) = logged else { continue };
        let retold =
            entries(&table.events).find(|new| old.action.is_some() && new.action == old.action);
        if let Some(turn) = retold.and_then(|new| new.passing.turn) {
            reopen_card(table, turn, post);
        }
    }
    Ok(())
}

/// A correction tells the roll again, which would open it to a GM who took over after it was made.
fn require_sight_of(table: &mut OpenTable<'_>, since: LogNumber, roll: RollNumber) -> Result {
    let gm = Audience::GmOf(table.caller.user, table.record.tenure);
    for number in table.tx.tellings(table.caller.channel, since, &[roll])? {
        let logged = table.tx.entry(table.caller.channel, number)?;
        if logged.is_some_and(|logged| !gm.sees_all_of(&logged.entry)) {
            return Err(Denial::EarlierGmsSecret.into());
        }
    }
    Ok(())
}
