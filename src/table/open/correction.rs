//! `/gm outcome`: changing a roll, and playing the steps since then again.
//!
//! The rules do the replaying. This file finds the steps, checks that the correction would tell no
//! secret and overwrite no healing, and strikes the old results out of their posts.

use super::record::Record;
use super::saved_sheets::first_healed;
use super::steps::UndoStep;
use super::{OpenTable, PendingStep, Refusal, Reply, State};
use crate::ids::{HealingId, LogNumber, RollNumber};
use crate::report::messages::denial::Denial;
use crate::rules::game::{Context, OldTelling};
use crate::rules::model::action::Choice;
use crate::rules::model::fact::{Audience, Entry, Event, Phrase, Validity, counterparts};
use crate::rules::model::spec::Term;
use crate::rules::play::gm::correct::correct;
use crate::rules::play::{Correction, KeptStep, StepSource, Stepped};
use crate::store::{Healing, LogFilter, LoggedEntry};
use crate::table::error::Result;
use crate::text::Typed;

/// How much play a correction goes over again, so that it holds up no other table.
const MOST_ENTRIES_REPLAYED: u64 = 3000;
/// How much of the log is searched for what that play told, among the posts and side rolls since.
const MOST_ENTRIES_SEARCHED: u32 = 6000;
/// How far back the suggestions look for rolls.
const MOST_ENTRIES_SUGGESTED_FROM: u32 = 100;

pub fn correct_roll(
    table: &mut OpenTable<'_>,
    typed_number: &Typed,
    correction: Correction,
) -> Result<Reply> {
    table.require_gm()?;
    let roll = read_roll_number(typed_number)?;
    change_a_roll(table, roll, Validity::Corrected, |state, played, context| {
        correct(state, played, roll, &correction, context)
    })
}

/// Plays the latest steps again with a change to one roll, and makes that a step. Their entries
/// that no longer hold get the `mark`.
pub fn change_a_roll(
    table: &mut OpenTable<'_>,
    roll: RollNumber,
    mark: Validity,
    change: impl FnOnce(&State, &[KeptStep], Context) -> Result<Stepped, Refusal>,
) -> Result<Reply> {
    let channel = table.caller.channel;
    let newest_first: Vec<UndoStep> = table.tx.steps(channel)?;
    let last_healings: Vec<HealingId> = newest_first.iter().map(|step| step.last_healing).collect();
    let first_entries: Vec<LogNumber> =
        newest_first.iter().map(|step| step.entries.start).collect();
    let played = replayable(newest_first);

    let mut pending = table.run_with(|state, context| change(state, &played, context))?;
    let oldest_replayed = place_of_the_oldest_replayed(&pending);
    let logged = match first_entries.get(oldest_replayed) {
        Some(&first_entry) => standing_entries_from(table, first_entry)?,
        None => Vec::new(),
    };
    if table.is_gm() {
        require_sight_of(table, &logged, roll)?;
    }
    if let Some(&since) = last_healings.get(oldest_replayed) {
        require_no_later_healing(table, &pending, since)?;
    }

    let OldTelling { entries: old_entries, lapsed } =
        std::mem::take(&mut pending.traces.old_telling);
    let as_logged = find_in_the_log(&old_entries, &logged);
    pending.corrected = lapsed.iter().filter_map(|&place| Some(as_logged[place]?.number)).collect();
    let changed_posts = table.tx.mark_corrected(channel, &pending.corrected, mark)?;
    table.changed_posts.extend(changed_posts);

    for event in &mut table.events {
        if let Event::Entry(entry) = event {
            let old_entry = entry.posting.beside_old_entry.and_then(|place| as_logged[place]);
            find_its_line(entry, old_entry, &mut table.record);
        }
    }
    table.take_step(pending)
}

/// Among the steps, newest first.
fn place_of_the_oldest_replayed(pending: &PendingStep) -> usize {
    match &pending.source {
        StepSource::Correction(replayed_steps) => replayed_steps.len().saturating_sub(1),
        StepSource::Command(_) => 0,
    }
}

/// Oldest first.
fn standing_entries_from(table: &mut OpenTable<'_>, first: LogNumber) -> Result<Vec<LoggedEntry>> {
    let after = Some(LogNumber(first.0.saturating_sub(1)));
    let filter = LogFilter { after, ..LogFilter::default() };
    let mut entries = table
        .tx
        .entries_without_messages(table.caller.channel, &filter, MOST_ENTRIES_SEARCHED)?
        .entries;
    entries.retain(|logged| logged.validity == Validity::Stands);
    Ok(entries)
}

/// Each of the old run's entries, as the log has it.
fn find_in_the_log<'a>(
    old_entries: &[Entry],
    logged: &'a [LoggedEntry],
) -> Vec<Option<&'a LoggedEntry>> {
    let old_entries: Vec<&Entry> = old_entries.iter().collect();
    let logged_entries: Vec<&Entry> = logged.iter().map(|logged| &logged.entry).collect();
    let places = counterparts(&old_entries, &logged_entries);
    places.into_iter().map(|place| logged.get(place?)).collect()
}

/// A new result goes on the line of the old one. What has no line or turn's message to go in is
/// told with the change.
fn find_its_line(entry: &mut Entry, old_entry: Option<&LoggedEntry>, record: &mut Record) {
    if let Some(LoggedEntry { entry: old_entry, post: Some(post), .. }) = old_entry
        && old_entry.action.is_some()
    {
        entry.action = old_entry.action;
        entry.posting.earlier_post = Some(*post);
    } else if let Some(turn) = entry.posting.turn
        && turn.action_apart.is_some()
    {
        // In the old run its ticket may have been another action's.
        record.drop_card(turn);
    } else if !record.has_a_card_for(entry) && !entry.is_a_choice() {
        entry.tell_in_full();
    }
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

/// The latest steps, oldest first, as far back as they can be played again.
fn replayable(newest_first: Vec<UndoStep>) -> Vec<KeptStep> {
    let mut played = Vec::new();
    let mut entry_count = 0;
    for UndoStep { before, thrown, source, entries, mendings, .. } in newest_first {
        let Some(source) = source else { break };
        entry_count += entries.end.0 - entries.start.0;
        if entry_count > MOST_ENTRIES_REPLAYED && !played.is_empty() {
            break;
        }
        played.push(KeptStep { before, thrown, source, mendings });
    }
    played.reverse();
    played
}

/// A correction tells the roll again, which would open it to a GM who took over after it was made.
fn require_sight_of(table: &OpenTable, logged: &[LoggedEntry], roll: RollNumber) -> Result {
    let gm = Audience::GmLookingBack { user: table.caller.user, tenure: table.record.tenure };
    let entries = || logged.iter().map(|logged| &logged.entry);
    for of_the_roll in entries().filter(|entry| entry.roll_number() == Some(roll)) {
        let is_a_bare_answer_to_it = |entry: &&Entry| {
            let is_on_its_line = entry.action.is_some() && entry.action == of_the_roll.action;
            is_on_its_line && entry.is_an_answer() && entry.roll_number().is_none()
        };
        let mut told_again = entries().filter(is_a_bare_answer_to_it).chain([of_the_roll]);
        if !told_again.all(|entry| gm.sees_all_of(entry)) {
            return Err(Denial::EarlierGmsSecret.into());
        }
    }
    Ok(())
}

/// Harm cannot be changed once some of it may have been healed elsewhere, after the healing `since`.
fn require_no_later_healing(
    table: &mut OpenTable<'_>,
    pending: &PendingStep,
    since: HealingId,
) -> Result {
    let channel = table.caller.channel;
    let conflict = pending.state.latest_conflict().ok();
    let replayed = conflict.map(|conflict| Healing { channel, conflict: Some(conflict.ticket) });
    match first_healed(table, &pending.traces.edits, since, replayed)? {
        Some(sheet) => Err(Denial::HealedSince(sheet.name).into()),
        None => Ok(()),
    }
}
