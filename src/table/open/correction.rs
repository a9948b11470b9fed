//! `/gm outcome`: changing a roll, and playing the steps since then again.
//!
//! The rules do the replaying. This file finds the steps, checks that the correction would tell no
//! secret and overwrite no healing, and strikes the old results out of their posts.

use super::saved_sheets::first_healed;
use super::steps::UndoStep;
use super::{OpenTable, PendingStep, Refusal, Reply, State, entries};
use crate::ids::{HealingId, LogNumber, RollNumber};
use crate::report::messages::denial::Denial;
use crate::rules::game::Context;
use crate::rules::model::action::Choice;
use crate::rules::model::fact::{Audience, Event, Phrase, Validity};
use crate::rules::model::spec::Term;
use crate::rules::play::gm::correct::correct;
use crate::rules::play::{Correction, KeptStep, StepSource, Stepped};
use crate::store::{Healing, LogFilter, LoggedEntry};
use crate::table::error::Result;
use crate::text::Typed;

/// How much play a correction goes over again, so that it holds up no other table.
const MOST_ENTRIES_REPLAYED: u64 = 3000;
/// How far back the suggestions look for rolls.
const MOST_ENTRIES_SUGGESTED_FROM: u32 = 100;

/// The latest steps, as far back as they can be played again.
struct ReplayableSteps {
    /// Oldest first.
    played: Vec<KeptStep>,
    /// The first entry of the oldest.
    first_entry: LogNumber,
}

pub fn correct_roll(
    table: &mut OpenTable<'_>,
    typed_number: &Typed,
    correction: Correction,
) -> Result<Reply> {
    table.require_gm()?;
    let roll = read_roll_number(typed_number)?;
    change_a_roll(table, roll, |state, played, context| {
        correct(state, played, roll, &correction, context)
    })
}

/// Plays the latest steps again with a change to one roll, and makes that a step.
pub fn change_a_roll(
    table: &mut OpenTable<'_>,
    roll: RollNumber,
    change: impl FnOnce(&State, &[KeptStep], Context) -> Result<Stepped, Refusal>,
) -> Result<Reply> {
    let channel = table.caller.channel;
    let newest_first: Vec<UndoStep> = table.tx.steps(channel)?;
    let last_healings: Vec<HealingId> = newest_first.iter().map(|step| step.last_healing).collect();
    let ReplayableSteps { played, first_entry } = replayable(newest_first, table.record.last_entry);

    let mut pending = table.run_with(|state, context| change(state, &played, context))?;
    if table.is_gm() {
        require_sight_of(table, first_entry, roll)?;
    }
    require_no_later_healing(table, &pending, &last_healings)?;

    pending.corrected =
        table.tx.entries_telling_rolls(channel, first_entry, &pending.traces.corrected)?;
    let changed_posts = table.tx.mark_corrected(channel, &pending.corrected)?;
    table.changed_posts.extend(changed_posts);
    reopen_the_cards_of(table, &pending.corrected)?;

    // What has no turn's message to go in is told with the GM's change.
    for event in &mut table.events {
        if let Event::Entry(entry) = event
            && !table.record.has_a_card_for(entry)
        {
            entry.tell_in_full();
        }
    }
    table.take_step(pending)
}

/// Suggestions for the roll to correct: the latest that stand, newest first.
pub fn correctable_rolls(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    let channel = table.caller.channel;
    let newest_first =
        table.tx.entries(channel, &LogFilter::default(), MOST_ENTRIES_SUGGESTED_FROM)?.entries;

    let mut choices = Vec::new();
    for LoggedEntry { entry, stamp, validity, .. } in &newest_first {
        let Some(number) = entry.roll_number() else { continue };
        if *validity != Validity::Stands {
            continue;
        }
        let visible_roll = table.audience_during(stamp).roll_of(entry);
        let total = visible_roll.and_then(|roll| roll.totals.first().copied());
        let whose = entry.character.as_ref().map_or(Term::fixed("dice"), Term::named);
        choices.push(Choice::noted(number.to_string(), Phrase::Total { whose, total }));
    }
    Ok(choices)
}

/// `12`, `#12` or `Roll #12`
fn read_roll_number(typed: &Typed) -> Result<RollNumber> {
    let is_before_the_digits =
        |character: char| character.is_alphabetic() || " #".contains(character);
    match typed.as_str().trim_start_matches(is_before_the_digits).parse() {
        Ok(number) => Ok(RollNumber(number)),
        Err(_) => Err(Denial::RollNumber(typed.clone()).into()),
    }
}

fn replayable(newest_first: Vec<UndoStep>, last_entry: LogNumber) -> ReplayableSteps {
    let mut played = Vec::new();
    let mut first_entry = last_entry;
    let mut entry_count = 0;
    for UndoStep { before, thrown, source, entries, mendings, .. } in newest_first {
        let Some(source) = source else { break };
        entry_count += entries.end.0 - entries.start.0;
        if entry_count > MOST_ENTRIES_REPLAYED && !played.is_empty() {
            break;
        }
        first_entry = entries.start;
        played.push(KeptStep { before, thrown, source, mendings });
    }
    played.reverse();
    ReplayableSteps { played, first_entry }
}

/// A correction tells the roll again, which would open it to a GM who took over after it was made.
fn require_sight_of(table: &mut OpenTable<'_>, since: LogNumber, roll: RollNumber) -> Result {
    let channel = table.caller.channel;
    let gm = Audience::GmLookingBack { user: table.caller.user, tenure: table.record.tenure };
    for number in table.tx.entries_telling_rolls(channel, since, &[roll])? {
        if let Some(logged) = table.tx.entry(channel, number)?
            && !gm.sees_all_of(&logged.entry)
        {
            return Err(Denial::EarlierGmsSecret.into());
        }
    }
    Ok(())
}

/// Harm cannot be changed once some of it may have been healed elsewhere. `last_healings` has each
/// step's, newest first.
fn require_no_later_healing(
    table: &mut OpenTable<'_>,
    pending: &PendingStep,
    last_healings: &[HealingId],
) -> Result {
    let StepSource::Correction(replayed_steps) = &pending.source else { return Ok(()) };
    let oldest_replayed = replayed_steps.len().saturating_sub(1);
    let Some(&since) = last_healings.get(oldest_replayed) else { return Ok(()) };

    let channel = table.caller.channel;
    let conflict = pending.state.latest_conflict().ok();
    let replayed = conflict.map(|conflict| Healing { channel, conflict: Some(conflict.ticket) });
    match first_healed(table, &pending.traces.edits, since, replayed)? {
        Some(sheet) => Err(Denial::HealedSince(sheet.name).into()),
        None => Ok(()),
    }
}

/// Lets each new result go on the line where the old one is struck out.
fn reopen_the_cards_of(table: &mut OpenTable<'_>, corrected: &[LogNumber]) -> Result {
    for &number in corrected {
        if let Some(old) = table.tx.entry(table.caller.channel, number)?
            && let Some(post) = old.post
            && let Some(action) = old.entry.action
            && let Some(new) = entries(&table.events).find(|new| new.action == Some(action))
            && let Some(turn) = new.posting.turn
        {
            table.record.reopen_card(turn, post);
        }
    }
    Ok(())
}
