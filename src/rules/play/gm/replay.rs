//! Playing the steps since a roll again, with the same choices and the same dice.

use std::ops::Range;

use crate::rules::game::prelude::*;
use crate::rules::play::command::played;
use crate::rules::play::{Command, Move};

pub use self::{RecordedCommand as Given, StepSource as Source};

/// One step of play, as it is kept.
pub struct Played {
    pub before: State,
    pub thrown: Vec<Thrown>,
    pub source: StepSource,
    /// The words that were mended between it and the next.
    pub mendings: Vec<Mending>,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum StepSource {
    Command(Box<RecordedCommand>),
    /// With the dice of each step just before it that it played again.
    Correction(Vec<StepDice>),
}

/// A command, and all that it depended on besides the state and the dice.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct RecordedCommand {
    pub command: Command,
    pub tickets: Range<u64>,
    pub orders: OrderBook,
    pub absent: Vec<Seat>,
    pub settings: Settings,
}

/// One step's dice. `None` for a step that no longer stands.
pub type StepDice = Option<Vec<Thrown>>;

/// How the steps went this time.
pub struct Replayed {
    pub state: State,
    pub counters: Counters,
    pub events: Vec<Event>,
    pub tapes: Vec<StepDice>,
    /// The dice of rolls that were not made this time.
    pub unused: Vec<Thrown>,
}

/// Where to start from to reach a roll, and the dice from there on as they now stand.
pub fn tapes_from(history: &[Played], roll: RollNumber) -> Option<(usize, Vec<StepDice>)> {
    // A step that a correction played again no longer starts from the state that was kept with it.
    let (mut tapes, mut is_a_start) = (Vec::<StepDice>::new(), Vec::new());
    for (at, step) in history.iter().enumerate() {
        let StepSource::Correction(revised) = &step.source else {
            tapes.push(Some(step.thrown.clone()));
            is_a_start.push(true);
            continue;
        };
        let lost = revised.len().saturating_sub(at);
        tapes.splice(at + lost - revised.len().., revised[lost..].iter().cloned().chain([None]));
        is_a_start.push(false);
        is_a_start[(at + 1).saturating_sub(revised.len())..].fill(false);
    }
    let holds = |tape: &StepDice| tape.iter().flatten().any(|it| it.number == Some(roll));
    let start = is_a_start[..=tapes.iter().position(holds)?].iter().rposition(|is| *is)?;
    Some((start, tapes.split_off(start)))
}

/// A step that is refused this time is left out, unless it is the one that `must` names.
pub fn replay(
    history: &[Played],
    mut tapes: Vec<StepDice>,
    must: Option<RollNumber>,
    cx: &Context,
    dice: &mut dyn Dice,
) -> Result<Replayed> {
    let state = history.first().map(|it| it.before.clone()).unwrap_or_default();
    let counters = Counters { spare: Vec::new(), ..cx.counters.clone() };
    let mut so_far =
        Replayed { state, counters, events: Vec::new(), tapes: Vec::new(), unused: Vec::new() };
    for (step, tape) in history.iter().zip(&mut tapes) {
        let mut thrown = None;
        if let (StepSource::Command(given), Some(own)) = (&step.source, tape.take()) {
            let is_needed = must.is_some() && own.iter().any(|it| it.number == must);
            // A roll may now come in a later step than it did.
            so_far.unused.splice(..0, own);
            so_far.state.follow(&step.before);
            match so_far.play(given, &step.before, cx.house.games, dice) {
                Ok(dice) => thrown = Some(dice),
                Err(refusal) if is_needed => return Err(refusal),
                Err(_) => {}
            }
        }
        so_far.tapes.push(thrown);
        for mending in &step.mendings {
            mending.apply(&mut so_far.state);
        }
    }
    Ok(so_far)
}

/// So many turns may come between two steps that once followed each other.
const MOST_MISSED_TURNS: usize = MOST_ACTORS;

impl Replayed {
    /// Returns the dice that it threw. Nothing changes if it is refused.
    fn play(
        &mut self,
        given: &RecordedCommand,
        before: &State,
        games: &Games,
        dice: &mut dyn Dice,
    ) -> Result<Vec<Thrown>> {
        let house = House { games, settings: &given.settings };
        let again = Again { tickets: 0..0, dice: self.unused.clone() };
        let mut cx = Context::new(house, self.counters.clone(), dice).playing_again(again);
        (cx.orders, cx.absent) = (&given.orders, &given.absent);
        let mut state = self.state.clone();
        if is_part_of_a_turn(&given.command) {
            // What the correction has left owing gets its default, so that later play can stand.
            for _ in 0..MOST_MISSED_TURNS {
                if point_of(&state)
                    .zip(point_of(before))
                    .is_none_or(|(now, then)| now.0 != then.0 || now >= then)
                {
                    break;
                }
                state = played(&state, Move::EndTurn.into(), &mut cx)?;
            }
            if point_of(&state) != point_of(before) && !is_an_answer(&given.command) {
                return Err(Refusal::NothingWaiting);
            }
        }
        let dice = cx.again.take().map(|it| it.dice).unwrap_or_default();
        let mut cx = cx.playing_again(Again { tickets: given.tickets.clone(), dice });
        self.state = played(&state, carried_over(&given.command, before, &state)?, &mut cx)?;
        self.events.append(&mut cx.traces.events);
        (self.counters, self.unused) =
            (cx.counters, cx.again.map(|it| it.dice).unwrap_or_default());
        Ok(cx.traces.thrown)
    }
}

fn point_of(state: &State) -> Option<(Ticket, Moment)> {
    state.conflict().ok().filter(|it| it.is_underway()).map(|it| (it.ticket, it.turn.moment))
}

fn is_part_of_a_turn(command: &Command) -> bool {
    use Move::{Declare, Defend, Done, EndTurn};
    is_an_answer(command)
        || matches!(
            command,
            Command::Settle | Command::Move(Declare(..) | Defend(..) | Done(_) | EndTurn)
        )
}

/// Whether it may answer something that is owed outside the turns.
fn is_an_answer(command: &Command) -> bool {
    matches!(command, Command::RollOwed(_) | Command::Lapse(_))
}

/// The command, for the debts that now stand where those that it named did.
fn carried_over(command: &Command, then: &State, now: &State) -> Result<Command> {
    let mut command = command.clone();
    let (old, new) = (then.debts(), now.debts());
    let counterpart = |ticket: &Ticket| {
        let debt = old.iter().find(|it| it.ticket == *ticket)?;
        let alike = |all: &[Debt]| {
            Vec::from_iter(
                all.iter()
                    .filter(|it| (it.owed, it.who) == (debt.owed, debt.who))
                    .map(|it| it.ticket),
            )
        };
        let (old, new) = (alike(&old), alike(&new));
        let nth = old.iter().position(|it| it == ticket)?;
        new.iter().find(|it| *it == ticket).or(new.get(nth)).copied()
    };
    match &mut command {
        Command::RollOwed(all) | Command::Lapse(all) | Command::Move(Move::Rule(all, _)) => {
            *all = all.iter().filter_map(counterpart).collect();
        }
        Command::AnswerOpposed(it, _) | Command::Move(Move::Defend(it, _)) => {
            *it = counterpart(it).ok_or(Refusal::NothingWaiting)?;
        }
        _ => {}
    }
    Ok(command)
}
