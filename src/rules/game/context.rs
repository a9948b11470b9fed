//! What a command is given besides the state, and what it leaves behind.

use super::prelude::*;
use crate::dice::{KeptDie, Tape};

pub struct Context<'a> {
    pub house: House<'a>,
    pub counters: Counters,
    pub dice: &'a mut dyn Dice,
    pub orders: &'a OrderBook,
    /// Those who are away, with nobody to play for them.
    pub absent: &'a [Seat],
    pub traces: Traces,
    /// The round of the latest turn that this command has started.
    pub round: Option<u32>,
    /// For each target: how they were when all their defences up to that ticket were last possible.
    pub answerable: BTreeMap<ActorId, (Condition, Ticket)>,
    /// The last ticket that was issued before this command.
    opened_at: Ticket,
}

/// What a command leaves behind, besides the new state.
#[derive(Default)]
pub struct Traces {
    pub events: Vec<Event>,
    /// Its dice, in case it is undone.
    pub thrown: Vec<Thrown>,
    /// What it changed in saved sheets.
    pub edits: Vec<Edit>,
    /// If it ended a turn, the state just before that, for correcting the turn's rolls.
    pub last_turn: Option<State>,
}

impl<'a> Context<'a> {
    pub fn new(house: House<'a>, counters: Counters, dice: &'a mut dyn Dice) -> Self {
        let (opened_at, orders) = (Ticket(counters.tickets), OrderBook::EMPTY);
        let (absent, traces, round, answerable) = Default::default();
        Self { house, counters, dice, orders, absent, traces, round, answerable, opened_at }
    }

    pub fn ticket(&mut self) -> Ticket {
        self.counters.ticket()
    }

    /// Whether this command issued it.
    pub fn is_new(&self, ticket: Ticket) -> bool {
        ticket > self.opened_at
    }

    /// Makes and numbers the game's own roll.
    pub fn roll(
        &mut self,
        rules: Rules,
        occasion: Occasion,
        owed: &[Purpose],
        modifiers: Vec<Modifier>,
        is_hidden: bool,
    ) -> Roll {
        let (throw, faces) =
            self.throw(occasion, owed, |dice| rules.game.throw(&modifiers, rules.settings, dice));
        let (number, throw) = (self.counters.roll_number(), Throw { is_hidden, ..throw });
        Roll { number, faces, modifiers, throw, ruled: None }
    }

    pub fn show(&mut self, event: Event) {
        self.traces.events.push(event);
    }

    /// Throws dice that an undo will give back.
    pub fn throw<T>(
        &mut self,
        occasion: Occasion,
        owed: &[Purpose],
        throw: impl FnOnce(&mut dyn Dice) -> T,
    ) -> (T, Vec<KeptDie>) {
        let mut tape = Tape::new(self.counters.take_spare(&occasion, owed), self.dice);
        let result = throw(&mut tape);
        let [faces, unwanted] = tape.finish();
        self.traces.thrown.push(Thrown { occasion, faces: [&faces[..], &unwanted].concat() });
        (result, faces)
    }

    /// Throws the `earlier` faces again, and any more that are needed.
    pub fn throw_again<T>(
        &mut self,
        occasion: Occasion,
        earlier: Vec<KeptDie>,
        throw: impl FnOnce(&mut dyn Dice) -> T,
    ) -> (T, Vec<KeptDie>) {
        let again = |fresh: &mut dyn Dice| {
            let mut tape = Tape::new(earlier, fresh);
            (throw(&mut tape), tape.finish().concat())
        };
        self.throw(occasion, &[], again).0
    }

    pub fn say(&mut self, fact: impl Into<Fact>) {
        self.log(Entry::new(fact));
    }

    pub fn say_of(&mut self, sheet: &Sheet, fact: impl Into<Fact>) {
        self.log(Entry::new(fact).about(sheet));
    }

    pub fn say_roll(&mut self, of: &Sheet, fact: Fact, roll: Option<&Roll>, grade: Option<&Grade>) {
        let entry = Entry::new(fact).about(of);
        self.log(match roll {
            Some(it) => entry.rolled(it.number, &it.faces, [(&it.throw, grade)]),
            None => entry,
        });
    }

    pub fn log(&mut self, mut entry: Entry) {
        entry.passing.round = self.round;
        self.show(Event::Entry(entry));
    }
}
