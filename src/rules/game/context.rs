//! What a command is given besides the state, and what it leaves behind.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dice::{Dice, KeptDie, Tape};
use crate::ids::{Identity, RollNumber, Ticket};
use crate::rules::model::{
    ActorId, Condition, Edit, Entry, Event, Fact, Grade, Moment, OrderBook, Roll, Seat, Settings,
    Sheet,
};

/// From one command.
const MOST_SUMMARIES: usize = 10;
const MOST_EMPTY_SUMMARIES: usize = 3;

/// What an undo must not take back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counters {
    tickets: u64,
    rolls: u64,
    /// The dice of undone rolls, which their rollers get again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spare: Vec<Thrown>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thrown {
    occasion: Occasion,
    faces: Vec<KeptDie>,
}

/// Who rolled, when, and for what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occasion {
    pub moment: Moment,
    /// `None` for a team, the world, or dice that are nobody's.
    pub roller: Option<Identity>,
    pub purpose: Purpose,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    Order,
    Action,
    /// Against this attacker, after so many earlier attacks of theirs.
    Defence(Identity, usize),
    /// A roll outside the turns.
    Called,
    /// The dice that settle an outcome, such as a tie-break.
    TieBreak,
    Reroll,
    /// The further dice of a correction.
    Correction,
}

impl Purpose {
    fn is_the_rollers(&self) -> bool {
        !matches!(self, Self::Order | Self::TieBreak | Self::Reroll | Self::Correction)
    }
}

impl Counters {
    /// Far more than the rolls that undo can reach back to in one turn.
    const MOST_SPARE: usize = 2000;

    pub fn ticket(&mut self) -> Ticket {
        self.tickets += 1;
        Ticket(self.tickets)
    }

    /// Numbers the next ticket and the next roll after these, unless they are past already.
    pub fn skip(&mut self, ticket: Ticket, roll: RollNumber) {
        (self.tickets, self.rolls) = (self.tickets.max(ticket.0), self.rolls.max(roll.0));
    }

    pub fn rolls_since(&self, earlier: &Self) -> Vec<RollNumber> {
        (earlier.rolls + 1..=self.rolls).map(RollNumber).collect()
    }

    /// Steps are undone newest first, so each goes in front of the ones before it.
    pub fn keep_undone(&mut self, thrown: Vec<Thrown>) {
        self.spare.splice(..0, thrown);
        self.spare.truncate(Self::MOST_SPARE);
    }

    pub fn forget_undone(&mut self) {
        self.spare.clear();
    }

    /// The dice of the same roll if it was undone, or else of one of the roller's undone rolls
    /// that is no longer `owed`.
    fn take_spare(&mut self, occasion: &Occasion, owed: &[Purpose]) -> Vec<KeptDie> {
        let same_turn = |spare: &Thrown| {
            let Occasion { moment, roller, purpose } = &spare.occasion;
            (*moment, roller) == (occasion.moment, &occasion.roller)
                && !owed.contains(purpose)
                && purpose.is_the_rollers()
                && occasion.purpose.is_the_rollers()
        };
        let exact = self.spare.iter().position(|spare| spare.occasion == *occasion);
        let at = exact.or_else(|| self.spare.iter().position(same_turn));
        at.map(|at| self.spare.remove(at).faces).unwrap_or_default()
    }
}

pub struct Context<'a> {
    pub settings: &'a Settings,
    pub counters: &'a mut Counters,
    pub dice: &'a mut dyn Dice,
    pub orders: &'a OrderBook,
    /// Those who are away, with nobody to play for them.
    pub absent: &'a [Seat],
    pub events: Vec<Event>,
    /// This command's dice, in case it is undone.
    pub thrown: Vec<Thrown>,
    /// What the command changed in saved sheets.
    pub edits: Vec<Edit>,
    /// The round of the latest turn that this command has started.
    pub round: Option<u32>,
    /// For each target: how they were when all their defences up to that ticket were last possible.
    pub answerable: BTreeMap<ActorId, (Condition, Ticket)>,
    /// The last ticket that was issued before this command.
    opened_at: Ticket,
}

impl<'a> Context<'a> {
    pub fn new(settings: &'a Settings, counters: &'a mut Counters, dice: &'a mut dyn Dice) -> Self {
        Self {
            opened_at: Ticket(counters.tickets),
            settings,
            counters,
            dice,
            orders: OrderBook::EMPTY,
            absent: &[],
            round: None,
            answerable: BTreeMap::new(),
            events: Vec::new(),
            thrown: Vec::new(),
            edits: Vec::new(),
        }
    }

    pub fn ticket(&mut self) -> Ticket {
        self.counters.ticket()
    }

    /// Whether this command issued it.
    pub fn is_new(&self, ticket: Ticket) -> bool {
        ticket > self.opened_at
    }

    pub fn roll_number(&mut self) -> RollNumber {
        self.counters.rolls += 1;
        RollNumber(self.counters.rolls)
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
        self.thrown.push(Thrown { occasion, faces: [&faces[..], &unwanted].concat() });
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

    pub fn say_roll(
        &mut self,
        sheet: &Sheet,
        fact: impl Into<Fact>,
        roll: Option<&Roll>,
        grade: Option<&Grade>,
    ) {
        let entry = Entry::new(fact).about(sheet);
        self.log(
            roll.into_iter().fold(entry, |it, roll| {
                it.rolled(roll.number, &roll.faces, [(&roll.throw, grade)])
            }),
        );
    }

    /// Where many turns have passed at once, tells all but the last in a few lines each. `empty`
    /// are the places of the summaries of turns in which nobody acted.
    pub fn abridge(&mut self, empty: &[usize]) {
        let mut left = self.events.iter().filter(|it| matches!(it, Event::Summary(_))).count();
        if left <= MOST_SUMMARIES && empty.len() <= MOST_EMPTY_SUMMARIES {
            return;
        }
        let abridged = |(at, event)| match event {
            Event::Summary(summary) if left > 1 => {
                left -= 1;
                let story = if empty.contains(&at) { Vec::new() } else { summary.story };
                let mut effects = summary.effects.unwrap_or_default();
                effects.retain(|line| !line.is_nothing());
                let is_news = !story.is_empty() || !effects.is_empty();
                is_news.then(|| {
                    Event::Entry(Entry::new(Fact::TurnEnded(summary.title, story, effects)))
                })
            }
            other => Some(other),
        };
        self.events =
            std::mem::take(&mut self.events).into_iter().enumerate().filter_map(abridged).collect();
    }

    pub fn log(&mut self, mut entry: Entry) {
        entry.passing.round = self.round;
        self.events.push(Event::Entry(entry));
    }
}
