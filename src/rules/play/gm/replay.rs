//! Playing the steps since a roll again, with the same choices and the same dice.
//!
//! Each step is stored with the state before it, its dice, its command, and the orders and settings
//! that it was played by. A replay starts from one such state and gives each command again. A roll
//! gets the dice that fell on the same occasion, and a command issues the tickets that it did.
//!
//! Once a roll has been amended, later commands may meet a different game:
//!
//! - A command that is now refused is left out.
//! - A turn that now waits for more than it did is ended with default answers.
//! - A command that names debts is given the debts that now stand in their places.
//!
//! A correction is a step too. It stores the dice with which it played the earlier steps, and those
//! take the place of the steps' own in any later replay.

use std::ops::Range;

use crate::dice::Dice;
use crate::ids::{RollNumber, Ticket};
use crate::rules::game::{Context, FirstPlaying, Games, TableGames};
use crate::rules::model::character::{MOST_ACTORS, OrderBook, SheetEdit};
use crate::rules::model::fact::{Entry, Event, Refusal, Result};
use crate::rules::model::roll::{Counters, RecordedDice};
use crate::rules::model::spec::Settings;
use crate::rules::model::state::{Debt, Mending, Moment, Seat, State};
use crate::rules::play::command::played;
use crate::rules::play::{Command, Move};

/// So many turns may come between two steps that once followed each other.
const MOST_MISSED_TURNS: usize = MOST_ACTORS;

/// One step of play, as it is kept.
pub struct KeptStep {
    pub before: State,
    pub thrown: Vec<RecordedDice>,
    pub source: StepSource,
    /// The words that were mended between this step and the next.
    pub mendings: Vec<Mending>,
}

/// What a step came from.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum StepSource {
    Command(Box<RecordedCommand>),
    /// With the dice of the steps that it played again, oldest first, up to the one just before it.
    Correction(Vec<StepDice>),
}

/// A command, and all that it depended on besides the state and the dice.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct RecordedCommand {
    pub command: Command,
    /// The tickets that it issued.
    pub tickets: Range<u64>,
    pub orders: OrderBook,
    pub absent: Vec<Seat>,
    pub settings: Settings,
}

/// One step's dice. `None` for a step that is not to be played again: a correction, or a command
/// that a correction has left out.
pub type StepDice = Option<Vec<RecordedDice>>;

/// Some steps that are ready to be played again, oldest first.
pub struct Replay<'a> {
    steps: Vec<StepToReplay<'a>>,
}

struct StepToReplay<'a> {
    kept: &'a KeptStep,
    /// As the corrections so far have left them.
    dice: StepDice,
    /// Whether the state that was kept with it is still the state before it. That is not so once a
    /// correction has played it again from an earlier step.
    can_start_a_replay: bool,
}

/// How the steps went this time.
pub struct Replayed {
    pub state: State,
    pub counters: Counters,
    pub events: Vec<Event>,
    pub dice_by_step: Vec<StepDice>,
    /// The dice of rolls that have not been made this time.
    pub unused_dice: Vec<RecordedDice>,
    /// What the steps outside any conflict did to saved sheets, of which the state has no copy.
    pub edits_between_fights: Vec<SheetEdit>,
}

impl<'a> Replay<'a> {
    /// The fewest of the latest steps that include a roll. `None` if `history` does not reach it.
    pub fn back_to(roll: RollNumber, history: &'a [KeptStep]) -> Option<Self> {
        let mut steps = Vec::new();
        for kept in history {
            match &kept.source {
                StepSource::Command(_) => {
                    let dice = Some(kept.thrown.clone());
                    steps.push(StepToReplay { kept, dice, can_start_a_replay: true });
                }
                StepSource::Correction(revised_dice) => {
                    apply_correction(&mut steps, revised_dice);
                    steps.push(StepToReplay { kept, dice: None, can_start_a_replay: false });
                }
            }
        }

        let step_of_the_roll = steps.iter().position(|step| step.has_roll(roll))?;
        let start = steps[..=step_of_the_roll].iter().rposition(|step| step.can_start_a_replay)?;
        Some(Self { steps: steps.split_off(start) })
    }

    /// The record of a roll's dice, for amending it before the steps are played.
    pub fn dice_of(&mut self, roll: RollNumber) -> Option<&mut RecordedDice> {
        let mut all_dice = self.steps.iter_mut().filter_map(|step| step.dice.as_mut()).flatten();
        all_dice.find(|thrown| thrown.number == Some(roll))
    }

    /// A step that is refused this time is left out, unless it has the `corrected_roll`: then its
    /// refusal is the result. `fresh_dice` are for whatever was not thrown before.
    pub fn run(
        &self,
        corrected_roll: Option<RollNumber>,
        games: &Games,
        counters: &Counters,
        fresh_dice: &mut dyn Dice,
    ) -> Result<Replayed> {
        let mut replayed = Replayed {
            state: self.steps.first().map(|step| step.kept.before.clone()).unwrap_or_default(),
            // Dice that an undo has given back are for new rolls, and not for these.
            counters: Counters { undone_dice: Vec::new(), ..counters.clone() },
            events: Vec::new(),
            dice_by_step: Vec::new(),
            unused_dice: Vec::new(),
            edits_between_fights: Vec::new(),
        };

        for step in &self.steps {
            let is_essential = corrected_roll.is_some_and(|roll| step.has_roll(roll));
            let dice = match replayed.play_step(step, games, fresh_dice) {
                Ok(dice) => dice,
                Err(refusal) if is_essential => return Err(refusal),
                Err(_) => None,
            };
            replayed.dice_by_step.push(dice);

            for mending in &step.kept.mendings {
                mending.apply(&mut replayed.state);
            }
        }
        Ok(replayed)
    }
}

impl StepToReplay<'_> {
    fn has_roll(&self, roll: RollNumber) -> bool {
        self.dice.iter().flatten().any(|thrown| thrown.number == Some(roll))
    }
}

/// Gives the last of `steps` the dice with which a correction played them. It counts back from the
/// newest, since the oldest that were played may have dropped out of the history.
fn apply_correction(steps: &mut [StepToReplay], revised_dice: &[StepDice]) {
    for (step, dice) in steps.iter_mut().rev().zip(revised_dice.iter().rev()) {
        step.dice.clone_from(dice);
    }

    let all_but_the_first = revised_dice.len().saturating_sub(1);
    for step in steps.iter_mut().rev().take(all_but_the_first) {
        step.can_start_a_replay = false;
    }
}

impl Replayed {
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.events.iter().filter_map(|event| match event {
            Event::Entry(entry) => Some(entry),
            _ => None,
        })
    }

    pub fn entry_of(&self, roll: RollNumber) -> Option<&Entry> {
        self.entries().find(|entry| entry.roll_number() == Some(roll))
    }

    /// Returns the dice that the step has thrown this time.
    fn play_step(
        &mut self,
        step: &StepToReplay,
        games: &Games,
        fresh_dice: &mut dyn Dice,
    ) -> Result<StepDice> {
        let (StepSource::Command(recorded), Some(dice)) = (&step.kept.source, &step.dice) else {
            return Ok(None);
        };
        // Earlier steps' unused dice stay on offer, since a roll may now come later than it did.
        self.unused_dice.splice(..0, dice.iter().cloned());
        self.state.copy_changes_between_steps(&step.kept.before);

        let thrown = self.play_command(recorded, &step.kept.before, games, fresh_dice)?;
        Ok(Some(thrown))
    }

    /// `old_state` is what the command met the first time. Nothing changes if it is refused.
    fn play_command(
        &mut self,
        recorded: &RecordedCommand,
        old_state: &State,
        games: &Games,
        fresh_dice: &mut dyn Dice,
    ) -> Result<Vec<RecordedDice>> {
        let table_games = TableGames { games, settings: &recorded.settings };
        let mut context = Context::new(table_games, self.counters.clone(), fresh_dice);
        context.orders = &recorded.orders;
        context.absent = &recorded.absent;

        // Turns that must be ended first were no part of the command, so they issue new tickets.
        context =
            context.playing_again(FirstPlaying { tickets: 0..0, dice: self.unused_dice.clone() });
        let state = catch_up(self.state.clone(), &recorded.command, old_state, &mut context)?;

        let dice = take_unused_dice(&mut context);
        context = context.playing_again(FirstPlaying { tickets: recorded.tickets.clone(), dice });
        let command = with_present_tickets(&recorded.command, old_state, &state)?;
        self.state = played(&state, command, &mut context)?;

        if matches!(recorded.command, Command::BetweenFights { .. })
            || state.ongoing_conflict().is_err()
        {
            self.edits_between_fights.append(&mut context.traces.edits);
        }
        self.unused_dice = take_unused_dice(&mut context);
        self.counters = context.counters;
        self.events.append(&mut context.traces.events);
        Ok(context.traces.thrown)
    }
}

fn take_unused_dice(context: &mut Context) -> Vec<RecordedDice> {
    context.first_playing.take().map(|again| again.dice).unwrap_or_default()
}

/// Brings play to the turn in which a command was first given, if it belongs to a turn. What the
/// correction has left owing gets its default on the way, so that later play can stand.
fn catch_up(
    mut state: State,
    command: &Command,
    old_state: &State,
    context: &mut Context,
) -> Result<State> {
    if !is_only_for_its_turn(command) && !answers_any_debts(command) {
        return Ok(state);
    }

    let its_turn = PointInPlay::of(old_state);
    for _ in 0..MOST_MISSED_TURNS {
        match (PointInPlay::of(&state), its_turn) {
            (Some(this_turn), Some(its_turn)) if this_turn.is_before(its_turn) => {
                state = played(&state, Move::EndTurn.into(), context)?;
            }
            _ => break,
        }
    }

    if is_only_for_its_turn(command) && PointInPlay::of(&state) != its_turn {
        return Err(Refusal::NothingWaiting);
    }
    Ok(state)
}

fn is_only_for_its_turn(command: &Command) -> bool {
    use Move::{Declare, Defend, Done, EndTurn};
    matches!(
        command,
        Command::Settle | Command::Move(Declare { .. } | Defend { .. } | Done(_) | EndTurn)
    )
}

/// These may answer debts outside the turns too, so they are tried even if their turn is gone.
fn answers_any_debts(command: &Command) -> bool {
    matches!(command, Command::RollOwed(_) | Command::Lapse(_))
}

/// One turn of one conflict.
#[derive(Clone, Copy, PartialEq)]
struct PointInPlay {
    conflict: Ticket,
    moment: Moment,
}

impl PointInPlay {
    /// `None` unless a conflict is under way.
    fn of(state: &State) -> Option<Self> {
        let conflict = state.ongoing_conflict().ok()?;
        let point = Self { conflict: conflict.ticket, moment: conflict.turn.moment };
        conflict.is_underway().then_some(point)
    }

    fn is_before(self, other: Self) -> bool {
        self.conflict == other.conflict && self.moment < other.moment
    }
}

/// The command, for the debts that now stand where those that it named did.
fn with_present_tickets(command: &Command, old_state: &State, state: &State) -> Result<Command> {
    let old_debts = old_state.debts();
    let debts = state.debts();
    let counterpart = |ticket: Ticket| counterpart_of(ticket, &old_debts, &debts);

    let mut command = command.clone();
    match &mut command {
        Command::RollOwed(tickets)
        | Command::Lapse(tickets)
        | Command::Move(Move::Rule { tickets, .. }) => {
            *tickets = tickets.iter().copied().filter_map(counterpart).collect();
        }
        Command::AnswerOpposed { ticket, .. } | Command::Move(Move::Defend { ticket, .. }) => {
            *ticket = counterpart(*ticket).ok_or(Refusal::NothingWaiting)?;
        }
        _ => {}
    }
    Ok(command)
}

/// Among a character's debts of one kind: the same ticket if it is still there, or else the one in
/// the same place.
fn counterpart_of(ticket: Ticket, old_debts: &[Debt], debts: &[Debt]) -> Option<Ticket> {
    let old_debt = old_debts.iter().find(|debt| debt.ticket == ticket)?;
    let candidates = tickets_of_debts_like(old_debt, debts);
    if candidates.contains(&ticket) {
        return Some(ticket);
    }

    let old_tickets = tickets_of_debts_like(old_debt, old_debts);
    let place = old_tickets.iter().position(|&old_ticket| old_ticket == ticket)?;
    candidates.get(place).copied()
}

fn tickets_of_debts_like(model: &Debt, debts: &[Debt]) -> Vec<Ticket> {
    let alike = debts.iter().filter(|debt| debt.owed == model.owed && debt.who == model.who);
    alike.map(|debt| debt.ticket).collect()
}
