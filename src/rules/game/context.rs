//! What a command is given besides the state, and what it leaves behind.
//!
//! A command says what has happened through its [`Context`], and gets its tickets from it.
//! `throwing` has the methods by which it throws dice.

use std::collections::BTreeMap;
use std::ops::Range;

use super::TableGames;
use crate::dice::Dice;
use crate::ids::Ticket;
use crate::rules::model::action::OpenOffer;
use crate::rules::model::character::{ActorId, Condition, OrderBook, Sheet, SheetEdit};
use crate::rules::model::fact::{Entry, Event, Fact, Voice};
use crate::rules::model::roll::{Counters, Grade, RecordedDice, Roll};
use crate::rules::model::state::Seat;
use crate::text::Authored;

/// The bytes of prose that one command can post before the same words are no longer repeated, as
/// those of an order that is followed many times would be.
const MOST_PROSE_BYTES: usize = 40_000;

/// All that one command works with, apart from the state that it changes.
pub struct Context<'a> {
    pub table_games: TableGames<'a>,
    pub counters: Counters,
    pub dice: &'a mut dyn Dice,
    pub orders: &'a OrderBook,
    /// Those who are away, with nobody to play for them.
    pub absent: &'a [Seat],
    pub traces: Traces,
    /// The round of the latest turn that this command has started.
    pub round: Option<u32>,
    /// For each target, a condition and a ticket: in that condition, all their defences up to that
    /// ticket were found to be possible. While the condition is the same, none is checked again.
    pub answerable: BTreeMap<ActorId, (Condition, Ticket)>,
    /// How many targets, or actions without any, routines have dealt with in this command.
    pub routine_work: usize,
    /// How many actions have been set off in this command.
    pub actions_set_off: usize,
    /// Only while a correction plays an earlier command again.
    pub first_playing: Option<FirstPlaying>,
    prose_bytes_posted: usize,
    last_ticket_before: Ticket,
}

/// What a command leaves behind, besides the new state.
#[derive(Default)]
pub struct Traces {
    pub events: Vec<Event>,
    /// Its dice, in case it is undone.
    pub thrown: Vec<RecordedDice>,
    /// What it changed in saved sheets.
    pub edits: Vec<SheetEdit>,
    /// For a step that has played earlier ones again, what those had told.
    pub old_telling: OldTelling,
    /// How many dice have fallen, in this step and in the earlier ones of the same command.
    pub dice_used: usize,
    /// The choices that its rolls have left open.
    pub offers: Vec<OpenOffer>,
}

/// The entries of some steps, as they went before a roll of theirs was changed.
#[derive(Default)]
pub struct OldTelling {
    pub entries: Vec<Entry>,
    /// The places among them of those that no longer hold.
    pub lapsed: Vec<usize>,
}

/// What a command used when it was first played, for playing it again.
pub struct FirstPlaying {
    pub tickets: Range<u64>,
    pub dice: Vec<RecordedDice>,
}

impl<'a> Context<'a> {
    pub fn new(table_games: TableGames<'a>, counters: Counters, dice: &'a mut dyn Dice) -> Self {
        Self {
            last_ticket_before: Ticket(counters.last_ticket),
            table_games,
            counters,
            dice,
            orders: OrderBook::EMPTY,
            absent: &[],
            traces: Traces::default(),
            round: None,
            answerable: BTreeMap::new(),
            routine_work: 0,
            actions_set_off: 0,
            first_playing: None,
            prose_bytes_posted: 0,
        }
    }

    pub fn playing_again(self, again: FirstPlaying) -> Self {
        let last_ticket_before = Ticket(again.tickets.start.saturating_sub(1));
        Self { last_ticket_before, first_playing: Some(again), ..self }
    }

    /// Issues a ticket. A command that is played again gets its old ones first.
    pub fn issue_ticket(&mut self) -> Ticket {
        if let Some(again) = &mut self.first_playing
            && let Some(number) = again.tickets.next()
        {
            return Ticket(number);
        }
        self.counters.issue_ticket()
    }

    /// Whether this command issued a ticket.
    pub fn is_new(&self, ticket: Ticket) -> bool {
        ticket > self.last_ticket_before
    }

    /// Logs a fact that is about nobody in particular.
    pub fn say(&mut self, fact: impl Into<Fact>) {
        self.log(Entry::new(fact));
    }

    /// Logs a fact about one character.
    pub fn say_of(&mut self, sheet: &Sheet, fact: impl Into<Fact>) {
        self.log(Entry::new(fact).about(sheet));
    }

    /// Logs a fact about one character, with the roll that it tells.
    pub fn say_roll(
        &mut self,
        sheet: &Sheet,
        fact: Fact,
        roll: Option<&Roll>,
        grade: Option<&Grade>,
    ) {
        self.log(Entry::new(fact).about(sheet).with_roll(roll, grade));
    }

    /// Posts a character's words, in the post that `place` puts their entry in.
    pub fn narrate(
        &mut self,
        sheet: &Sheet,
        words: Option<&Authored>,
        place: impl Fn(Entry) -> Entry,
    ) {
        let Some(words) = words else { return };
        let is_one_repeat_too_many =
            self.prose_bytes_posted > MOST_PROSE_BYTES && self.has_said(words);
        if words.text.as_str().is_empty() || is_one_repeat_too_many {
            return;
        }
        self.prose_bytes_posted += words.text.as_str().len();

        let mut entry = Entry::spoken(sheet, words.clone(), Voice::Aloud);
        // Inline rolls are made as the command ends, from the speaker's sheet.
        if !words.rolls().is_empty() {
            entry.posting.speaker = Some(Box::new(sheet.clone()));
        }
        self.log(place(entry));
    }

    fn has_said(&self, words: &Authored) -> bool {
        self.traces.events.iter().filter_map(Event::speech).any(|speech| speech.words == *words)
    }

    pub fn log(&mut self, mut entry: Entry) {
        entry.posting.round = self.round;
        self.show(Event::Entry(entry));
    }

    pub fn show(&mut self, event: Event) {
        self.traces.events.push(event);
    }
}
