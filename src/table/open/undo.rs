//! `/gm undo`: taking back the latest step.
//!
//! The state before the step comes back, and the step's edits to saved sheets and tracks are
//! reversed. Its log entries stay, marked as undone. Its dice go to the counters, from which the
//! same roller gets them again that turn, so an undo gives no free reroll.
//!
//! A request to join is no step, and is carried over. Nor are words taken back: those that were
//! mended after the step are mended again in the state that comes back.

use super::obstacles::Obstacles;
use super::saved_sheets::{healed_by, save_edits};
use super::steps::{FEWEST_STEPS_KEPT, UndoStep, mend_in_play};
use super::{OpenTable, PUBLIC, Reply, conflict_and_round};
use crate::dice::Random;
use crate::ids::{LogNumber, Ticket};
use crate::report;
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::rules::game::Context;
use crate::rules::model::fact::{Audience, Entry, Fact, Phrase, Value};
use crate::rules::model::roll::Counters;
use crate::rules::model::spec::Detail;
use crate::rules::model::state::{Seat, State};
use crate::rules::play::StepSource;
use crate::rules::play::prose::give_back_unused_words;
use crate::rules::play::view::glance::outlook_in_mid_turn;
use crate::store::LoggedEntry;
use crate::table::commands::tracks::take_back_track_changes;
use crate::table::error::{Result, TableError};

/// How many of a step's entries are searched for one that names it.
const MOST_ENTRIES_SEARCHED: usize = 100;

/// How far the GM has agreed to go.
#[derive(Clone, Copy, Debug)]
pub enum UndoMode {
    /// Only if the last thing that happened is a step, and all of it can be taken back.
    OnlyIfUnobstructed,
    /// Whatever stands in the way is left as it is.
    Anyway,
    /// As `Anyway`, if the step that begins with this entry is still the latest.
    AnywayFrom(LogNumber),
}

pub fn undo(table: &mut OpenTable<'_>, undoing: UndoMode) -> Result<Reply> {
    table.require_gm()?;
    let channel = table.caller.channel;
    let mut step: UndoStep =
        table.tx.last_step(channel)?.ok_or(Denial::NothingToUndo(FEWEST_STEPS_KEPT))?;
    let naming_entry = entry_that_names(table, &step)?;
    let obstacles = Obstacles::find(table, &step)?;
    match undoing {
        UndoMode::OnlyIfUnobstructed if !obstacles.is_empty() => {
            return Err(in_the_way(obstacles, naming_entry.as_ref(), step.entries.start));
        }
        UndoMode::AnywayFrom(offered) if offered != step.entries.start => {
            return Err(Denial::Stale.into());
        }
        _ => {}
    }

    table.tx.drop_last_step(channel)?;
    table.has_stepped = true;
    table.changed_posts.extend(table.tx.mark_undone(channel, step.entries.clone())?);
    table.changed_posts.extend(table.tx.unmark_corrected(channel, &step.corrected)?);

    step.edits.retain(|edit| !obstacles.blocks_the_sheet_of(edit.to.id));
    put_back_the_sheets(table, &step)?;
    let surprising_tracks = if obstacles.blocks_the_tracks() {
        Value::default()
    } else {
        take_back_track_changes(table, std::mem::take(&mut step.track_changes))?
    };

    let was_private = naming_entry.as_ref().is_some_and(|entry| !Audience::Table.knows_of(entry));
    if was_private && turn_of(&table.record.state) == turn_of(&step.before) {
        finish_in_private(table, step)
    } else {
        finish_in_public(table, step, naming_entry.as_ref(), &obstacles, surprising_tracks)
    }
}

/// For a step that the table never saw, and that ended no turn.
fn finish_in_private(table: &mut OpenTable<'_>, step: UndoStep) -> Result<Reply> {
    if table.record.state != step.before {
        let undone_state = put_back_the_state(table, step)?;
        give_back_filed_words(table, &undone_state);
    }
    Ok(table.say(Fact::Private(News::UndoneInPrivate.into())))
}

/// `surprising_tracks` are those that other threads have moved since, and so do not stand as they
/// did.
fn finish_in_public(
    table: &mut OpenTable<'_>,
    step: UndoStep,
    naming_entry: Option<&Entry>,
    obstacles: &Obstacles,
    surprising_tracks: Value,
) -> Result<Reply> {
    let rolls = Value::list(step.rolls.iter().copied().map(Phrase::Roll));
    let undone_state = put_back_the_state(table, step)?;

    let undone_fact = match naming_entry {
        Some(entry) => Audience::Table.view_entry(entry).into_inner().into_owned(),
        None => Phrase::Lines(Value::default()).into(),
    };
    let waits = waits_for_someone_absent(table);
    let has_turns = !table.is_in_a_conflict_with_no_turns();
    table.say(Fact::Undone {
        first_fact: Box::new(undone_fact),
        remark: News::Undone { rolls, waits, has_turns }.into(),
    });

    if obstacles.leaves_something() {
        let sheets = obstacles.blocks_a_sheet();
        table.say(News::LeftAsItIs { sheets, tracks: obstacles.blocks_the_tracks() });
    }
    if !surprising_tracks.is_nothing() {
        table.say(News::NowStands(surprising_tracks));
    }
    give_back_filed_words(table, &undone_state);

    if table.record.state.conflict != undone_state.conflict
        && let Ok(situation) = table.latest_situation()
    {
        let summary = outlook_in_mid_turn(&situation);
        table.show(summary);
    }
    Ok(PUBLIC)
}

/// A step is named by the first thing that the table saw done. Words are not taken back, so they
/// name it only if there is nothing else.
fn entry_that_names(table: &mut OpenTable<'_>, step: &UndoStep) -> Result<Option<Entry>> {
    let channel = table.caller.channel;
    let mut fallback = None;
    for number in (step.entries.start.0..step.entries.end.0).take(MOST_ENTRIES_SEARCHED) {
        let Some(LoggedEntry { entry, .. }) = table.tx.entry(channel, LogNumber(number))? else {
            break;
        };
        let is_public = Audience::Table.knows_of(&entry);
        if is_public && entry.speech().is_none() {
            return Ok(Some(entry));
        }
        if is_public || fallback.is_none() {
            fallback = Some(entry);
        }
    }
    Ok(fallback)
}

/// The refusal that lists the obstacles, and offers to undo anyway.
fn in_the_way(
    obstacles: Obstacles,
    naming_entry: Option<&Entry>,
    first_entry: LogNumber,
) -> TableError {
    let told =
        naming_entry.map(|entry| report::fact(Audience::Table.view_entry(entry), Detail::Brief));
    let first_line = told.as_deref().and_then(|told| told.lines().next());
    let why = News::InTheWay {
        step: first_line.map(|line| Markdown(line.to_owned())).into(),
        leaves_something: obstacles.leaves_something(),
        obstacles: obstacles.into_reasons().into(),
    };
    TableError::InTheWay { why: why.into(), step: first_entry }
}

fn put_back_the_sheets(table: &mut OpenTable<'_>, step: &UndoStep) -> Result {
    if matches!(step.source, Some(StepSource::Command(_))) {
        for id in healed_by(&step.edits) {
            table.tx.drop_last_healing(id, table.caller.channel)?;
        }
    }
    save_edits(table, &step.edits)?;
    Ok(())
}

/// Returns the state that it replaces.
fn put_back_the_state(table: &mut OpenTable<'_>, step: UndoStep) -> Result<State> {
    table.prompt_and_ping_from_here();
    let before = step.before.with_join_requests_of(&table.record.state);
    if conflict_and_round(&before) != conflict_and_round(&table.record.state) {
        // The last round is this round again, so its steps must be kept for as long.
        let [last_round, this_round] = &mut table.record.steps_by_round;
        *this_round += *last_round;
    }

    let undone_state = std::mem::replace(&mut table.record.state, before);
    for mending in step.mendings {
        mend_in_play(table, mending)?;
    }
    table.record.counters.keep_undone(step.thrown);

    // Taking back what was done for someone who was late gives them another chance.
    let debts = table.debts();
    table.record.silent.retain(|&user| debts.iter().all(|debt| debt.by != Seat::Player(user)));
    Ok(undone_state)
}

/// Words that the step filed for later are in no post, so they go back to their author.
fn give_back_filed_words(table: &mut OpenTable, undone_state: &State) {
    let mut dice = Random;
    let mut context = Context::new(table.table_games(), Counters::default(), &mut dice);
    give_back_unused_words(undone_state, &table.record.state, &mut context);
    let events = context.traces.events;
    table.events.extend(events);
}

fn turn_of(state: &State) -> Option<Ticket> {
    Some(state.ongoing_conflict().ok()?.turn_ticket())
}

fn waits_for_someone_absent(table: &OpenTable) -> bool {
    let absent = table.absent();
    table.debts().iter().any(|debt| debt.is_pressing && absent.contains(&debt.by))
}
