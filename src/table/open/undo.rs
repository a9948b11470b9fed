//! The steps that are kept: taking one back, and correcting a roll in one.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::during;
use crate::rules::play::gm::correct::correct;
use crate::rules::play::view::glance::outlook_in_mid_turn;
use crate::rules::play::{Correction, Played, Source};
use crate::store::Logged;
use crate::table::commands::characters::save_edits;
use crate::table::commands::tracks::take_back;
use crate::table::prelude::*;

/// At the least. All those of this round and the last are kept too, up to `MOST_STEPS`.
const DEPTH: u32 = 30;
const MOST_STEPS: u32 = 500;
/// How much play a correction goes over again, in log entries, so that it holds up no other table.
const MOST_REPLAYED: u64 = 3000;
/// A table so large that its steps would take more keeps fewer of them.
const MOST_BYTES: usize = 4_000_000;

/// What it takes to go back over one command.
#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    pub before: State,
    /// `None` for a step that format 1 stored.
    pub source: Option<Source>,
    /// What takes back its changes to saved sheets.
    pub edits: Vec<Edit>,
    pub thrown: Vec<Thrown>,
    pub rolls: Vec<RollNumber>,
    pub entries: Range<LogNumber>,
    /// The earlier entries whose rolls it corrected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrected: Vec<LogNumber>,
    /// What it changed in the campaign's tracks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recounts: Vec<Recount>,
}

pub fn remember_step(table: &mut OpenTable<'_>, step: &Step) -> Result {
    let [last, this] = table.record.steps;
    let replayed = if let Some(Source::Correction(tapes)) = &step.source { tapes.len() } else { 0 };
    let this = this.max(replayed.try_into().unwrap_or(MOST_STEPS)).min(MOST_STEPS) + 1;
    table.record.steps = match during(&step.before) {
        None => [0, 0],
        round if round == during(&table.record.state) => [last, this],
        _ => [this, 0],
    };
    let most = (last + this).clamp(DEPTH, MOST_STEPS);
    Ok(table.tx.push_step(table.caller.channel, step, most, MOST_BYTES)?)
}

pub fn forget_steps(table: &mut OpenTable<'_>) -> Result {
    Ok(table.tx.trim_steps(table.caller.channel, 0)?)
}

/// Takes a user's requests to join out of the steps, and forgets any step that still holds
/// something of theirs.
pub fn forget_steps_of(table: &mut OpenTable<'_>, user: UserId) -> Result {
    let without_them = |step: &mut Step| step.before.drop_requests_of(user);
    Ok(table.tx.rewrite_steps(table.caller.channel, user, without_them)?)
}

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
    table.record.state = before;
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
    let summary =
        table.latest().ok().filter(|_| touched_the_conflict).map(|it| outlook_in_mid_turn(&it));
    Ok(summary.map_or(reply, |summary| table.show(summary)))
}

/// The latest rolls, newest first.
pub fn correctable_rolls(table: &mut OpenTable<'_>) -> Result<Vec<Choice>> {
    let (found, _) = table.tx.entries(table.caller.channel, &LogFilter::default(), 100)?;
    let rolls = found.iter().filter(|it| it.validity == Validity::Stands).filter_map(
        |Logged { entry, stamp, .. }| {
            let roll = table.audience_during(stamp).roll_of(entry);
            let whose = entry.character.as_ref().map_or(Term::fixed("dice"), Term::named);
            let note = Phrase::Total(whose, roll.and_then(|it| it.totals.first().copied()));
            Some(Choice::noted(entry.number()?.to_string(), note))
        },
    );
    Ok(rolls.collect())
}

pub fn correct_roll(table: &mut OpenTable<'_>, of: &Typed, how: Correction) -> Result<Reply> {
    table.require_gm()?;
    let digits = of.as_str().trim_start_matches(|c: char| c.is_alphabetic() || " #".contains(c));
    let number = RollNumber(digits.parse().map_err(|_| Denial::RollNumber(of.clone()))?);
    let steps: Vec<Step> = table.tx.steps(table.caller.channel)?;
    let (mut logged, mut since) = (0, table.record.last_entry);
    let within_reach =
        steps.into_iter().map_while(|Step { before, thrown, source, entries, .. }| {
            let is_first = logged == 0;
            (logged, since) = (logged + entries.end.0 - entries.start.0, entries.start);
            Some(Played { before, thrown, source: source? })
                .filter(|_| is_first || logged <= MOST_REPLAYED)
        });
    let mut history = Vec::from_iter(within_reach);
    history.reverse();
    let mut ran = table.run_with(|state, cx| correct(state, &history, number, &how, cx))?;
    let channel = table.caller.channel;
    ran.corrected = table.tx.tellings(channel, since, &ran.traces.corrected)?;
    table.retold.extend(table.tx.mark_corrected(channel, &ran.corrected, true)?);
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
