//! Asking the rules to play a command, and making what they answer a step of the table's.
//!
//! `run` gives a [`PendingStep`], and `take_step` makes that the table's state. `play` does both.
//! They are apart because a roll on the side is said without being a step, and because a correction
//! adds to its step before it takes it.

use std::ops::Range;

use super::access::SheetAccess;
use super::pings::alerts_since;
use super::saved_sheets::{note_healings, save_edits};
use super::steps::{UndoStep, remember_step};
use super::{OpenTable, PUBLIC, Reply};
use crate::ids::{LogNumber, RollNumber};
use crate::rules::game::{Context, TableGames, Traces};
use crate::rules::model::action::OpenOffer;
use crate::rules::model::fact::Refusal;
use crate::rules::model::state::{CampaignTrackChange, State};
use crate::rules::play::{Command, StepSource, Stepped, step};
use crate::table::commands::orders::{drop_the_copies_orders, fetch_orders};
use crate::table::error::Result;

/// What the rules made of one command. Its events have been said, and its state is not yet the
/// table's.
pub struct PendingStep {
    pub state: State,
    pub source: StepSource,
    pub traces: Traces,
    pub rolls: Vec<RollNumber>,
    /// The numbers that its entries will have in the log.
    pub entries: Range<LogNumber>,
    /// The earlier entries whose rolls it corrects.
    pub corrected: Vec<LogNumber>,
    /// What it changes in the campaign's tracks.
    pub track_changes: Vec<CampaignTrackChange>,
}

impl OpenTable<'_> {
    /// Plays one step, which `/gm undo` can take back.
    pub fn play(&mut self, command: impl Into<Command>) -> Result<Reply> {
        let pending = self.run(command.into())?;
        self.take_step(pending)
    }

    /// A step that says nothing has done nothing, and is not kept for undo.
    pub fn play_and_keep_unless_empty(&mut self, command: Command) -> Result {
        let pending = self.run(command)?;
        if !pending.entries.is_empty() {
            self.take_step(pending)?;
        }
        Ok(())
    }

    /// Lets the rules speak and roll. If they refuse, they have said and counted nothing.
    pub fn run(&mut self, command: Command) -> Result<PendingStep, Refusal> {
        self.run_with(|state, context| step(state, command, context))
    }

    /// As `run`, with `play` in the place of the rules' usual way in.
    pub fn run_with(
        &mut self,
        play: impl FnOnce(&State, Context) -> Result<Stepped, Refusal>,
    ) -> Result<PendingStep, Refusal> {
        let absent = self.absent();
        let table_games = TableGames { games: &self.games, settings: &self.settings };
        let mut context = Context::new(table_games, self.record.counters.clone(), self.dice);
        context.orders = &self.record.orders;
        context.absent = &absent;
        context.traces.dice_used = self.dice_used;

        let Stepped { state, counters, mut traces, source } = play(&self.record.state, context)?;

        let rolls = counters.rolls_since(&self.record.counters);
        self.record.counters = counters;
        self.dice_used = traces.dice_used;

        let first_entry = self.next_entry();
        self.events.append(&mut traces.events);
        let entries = first_entry..self.next_entry();

        let corrected = Vec::new();
        let track_changes = Vec::new();
        Ok(PendingStep { state, source, traces, rolls, entries, corrected, track_changes })
    }

    /// Makes a step's state the table's, writes its changes to saved sheets, and keeps it for undo.
    pub fn take_step(&mut self, pending: PendingStep) -> Result<Reply> {
        let PendingStep { state, source, traces, rolls, entries, corrected, track_changes } =
            pending;

        self.prompt_and_ping_from_here();
        let before = std::mem::replace(&mut self.record.state, state);
        self.has_stepped = true;
        let is_new = |offer: &&OpenOffer| !before.offers.contains(offer);
        self.new_offers
            .extend(self.record.state.offers.iter().filter(is_new).map(|offer| offer.ticket));
        self.alerts.extend(alerts_since(self, &before));

        let mut edits = traces.edits;
        edits.retain(|edit| self.may(SheetAccess::Change, &edit.to));
        let undoing_edits = save_edits(self, &edits)?;
        // A correction takes harm back, which is no healing.
        if matches!(source, StepSource::Command(_)) {
            note_healings(self, &undoing_edits, before.ongoing_conflict().ok())?;
        }
        let last_healing = self.tx.last_healing()?;

        drop_the_copies_orders(self, &before);
        fetch_orders(self)?;

        let step = UndoStep {
            before,
            source: Some(source),
            edits: undoing_edits,
            thrown: traces.thrown,
            rolls,
            entries,
            corrected,
            track_changes,
            mendings: Vec::new(),
            last_healing,
            was_partly_forwarded: !self.forwarded.is_empty(),
        };
        remember_step(self, &step)?;
        Ok(PUBLIC)
    }
}
