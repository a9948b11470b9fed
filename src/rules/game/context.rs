//! What a command is given besides the state, and what it leaves behind.

use super::prelude::*;
use crate::dice::{KeptDie, Tape};

/// In one command, whoever or whatever throws them.
pub const MOST_DICE_AT_ONCE: usize = 2000;
/// Of the words that one command posts. Past it, an order's words are not posted again and again.
const MOST_PROSE: usize = 40_000;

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
    /// How many targets, or actions without any, routines have dealt with in this command.
    pub routine_work: usize,
    /// How many bytes of words it has posted.
    prose: usize,
    /// The last ticket that was issued before this command.
    opened_at: Ticket,
    pub again: Option<Again>,
}

/// What a command leaves behind, besides the new state.
#[derive(Default)]
pub struct Traces {
    pub events: Vec<Event>,
    /// Its dice, in case it is undone.
    pub thrown: Vec<Thrown>,
    /// What it changed in saved sheets.
    pub edits: Vec<Edit>,
    /// The earlier rolls that a correction has changed or taken back.
    pub corrected: Vec<RollNumber>,
    /// How many dice have fallen, in this step and in the earlier ones of the same command.
    pub dice_used: usize,
}

/// What a command used when it was first played, for playing it again.
pub struct Again {
    pub tickets: std::ops::Range<u64>,
    pub dice: Vec<Thrown>,
}

impl<'a> Context<'a> {
    pub fn new(house: House<'a>, counters: Counters, dice: &'a mut dyn Dice) -> Self {
        let (opened_at, orders) = (Ticket(counters.tickets), OrderBook::EMPTY);
        let (absent, traces, round, answerable) = Default::default();
        Self {
            house,
            counters,
            dice,
            orders,
            absent,
            traces,
            round,
            answerable,
            opened_at,
            again: None,
            routine_work: 0,
            prose: 0,
        }
    }

    pub fn playing_again(self, again: Again) -> Self {
        Self {
            opened_at: Ticket(again.tickets.start.saturating_sub(1)),
            again: Some(again),
            ..self
        }
    }

    pub fn ticket(&mut self) -> Ticket {
        let again = self.again.as_mut().and_then(|it| it.tickets.next());
        again.map_or_else(|| self.counters.ticket(), Ticket)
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
        mut request: RollRequest,
        is_hidden: bool,
    ) -> Roll {
        let ((throw, ruled), number, faces) =
            self.throw_numbered(occasion, owed, |dice, amendment| {
                request.modifiers.extend(Modifier::ruling(amendment.mods));
                (rules.game.throw(&request, rules.settings, dice), amendment.ruled.clone())
            });
        Roll {
            number,
            faces,
            modifiers: request.modifiers,
            throw: Throw { is_hidden, ..throw },
            ruled,
        }
    }

    pub fn show(&mut self, event: Event) {
        self.traces.events.push(event);
    }

    /// Throws dice that an undo will give back, and that a correction will leave as they fell.
    pub fn throw<T>(&mut self, occasion: Occasion, throw: impl FnOnce(&mut dyn Dice) -> T) -> T {
        let kept = self.kept(occasion, &[]);
        self.play_back(kept, throw).0
    }

    /// The same, for a roll that the GM can correct by its number.
    pub fn throw_numbered<T>(
        &mut self,
        occasion: Occasion,
        owed: &[Purpose],
        throw: impl FnOnce(&mut dyn Dice, &Amendment) -> T,
    ) -> (T, RollNumber, Vec<KeptDie>) {
        let mut kept = self.kept(occasion, owed);
        let number = *kept.number.get_or_insert_with(|| self.counters.roll_number());
        let amendment = kept.amendment.clone();
        let (result, faces) = self.play_back(kept, |dice| throw(dice, &amendment));
        (result, number, faces)
    }

    /// A correction makes no roll for a player that they had not made.
    pub fn may_throw(&self, occasion: &Occasion) -> bool {
        let was_made = |again: &Again| again.dice.iter().any(|it| it.occasion.recurs_as(occasion));
        self.has_dice() && self.again.as_ref().is_none_or(was_made)
    }

    pub fn dice_left(&self) -> usize {
        MOST_DICE_AT_ONCE.saturating_sub(self.traces.dice_used)
    }

    /// Without any, no further roll is begun, and what is owed stays owed for the next command.
    pub fn has_dice(&self) -> bool {
        self.dice_left() > 0
    }

    fn kept(&mut self, occasion: Occasion, owed: &[Purpose]) -> Thrown {
        let again = self.again.as_mut().and_then(|again| {
            let at = again.dice.iter().position(|it| it.occasion.recurs_as(&occasion))?;
            Some(again.dice.remove(at))
        });
        again.unwrap_or_else(|| {
            let faces = match occasion.purpose {
                Purpose::Loose(_) => self.counters.take_loose(&occasion),
                _ => self.counters.take_spare(&occasion, owed),
            };
            Thrown { occasion, faces, number: None, amendment: Amendment::default() }
        })
    }

    fn play_back<T>(
        &mut self,
        mut kept: Thrown,
        throw: impl FnOnce(&mut dyn Dice) -> T,
    ) -> (T, Vec<KeptDie>) {
        let mut tape = Tape::new(kept.faces, self.dice);
        let result = throw(&mut tape);
        let [faces, mut unwanted] = tape.finish();
        let is_loose = matches!(kept.occasion.purpose, Purpose::Loose(_));
        if is_loose && self.again.is_none() && !unwanted.is_empty() {
            let faces = std::mem::take(&mut unwanted);
            let occasion = kept.occasion.clone();
            let spare = Thrown { occasion, faces, number: None, amendment: Amendment::default() };
            self.counters.keep_undone(vec![spare]);
        }
        kept.faces = [&faces[..], &unwanted].concat();
        self.traces.thrown.push(kept);
        self.traces.dice_used += faces.len();
        (result, faces)
    }

    pub fn say(&mut self, fact: impl Into<Fact>) {
        self.log(Entry::new(fact));
    }

    pub fn say_of(&mut self, sheet: &Sheet, fact: impl Into<Fact>) {
        self.log(Entry::new(fact).about(sheet));
    }

    pub fn say_roll(&mut self, of: &Sheet, fact: Fact, roll: Option<&Roll>, grade: Option<&Grade>) {
        self.log(Entry::new(fact).about(of).with_roll(roll, grade));
    }

    /// Posts a character's words. Their inline rolls are made as the command ends.
    pub fn narrate(
        &mut self,
        sheet: &Sheet,
        words: Option<&Authored>,
        place: impl Fn(Entry) -> Entry,
    ) {
        let Some(words) = words.filter(|it| !it.text.as_str().is_empty()) else { return };
        if self.prose > MOST_PROSE && self.has_said(words) {
            return;
        }
        self.prose += words.text.as_str().len();
        let mut entry = Entry::spoken(sheet, words.clone(), Voice::Aloud);
        entry.passing.speaker = (!words.rolls().is_empty()).then(|| Box::new(sheet.clone()));
        self.log(place(entry));
    }

    fn has_said(&self, words: &Authored) -> bool {
        self.traces.events.iter().filter_map(Event::speech).any(|speech| speech.words == *words)
    }

    pub fn log(&mut self, mut entry: Entry) {
        entry.passing.round = self.round;
        self.show(Event::Entry(entry));
    }
}
