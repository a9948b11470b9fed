//! One command's time at a table: what it loads, and what it gathers.

use std::ops::Range;

use super::access::Touch;
use super::denial::{Denial, Result};
use super::record::Record;
use super::request::MOST_KEPT;
use super::settings::Layers;
use super::undo::Step;
use super::{Button, Caller, Menu, Modal, Post, Request};
use crate::clock::Now;
use crate::dice::Dice;
use crate::ids::{LogNumber, RollNumber, Ticket};
use crate::rules::game::{Context, Games, House, Rules, Situation, Traces};
use crate::rules::model::{
    Conflict, Debt, Entry, Event, Fact, GameId, Refusal, Settings, State, Summary,
};
use crate::rules::play::step;
use crate::rules::play::view::summary::scoreboard;
use crate::rules::play::{Command, Ruling, Stepped};
use crate::store::{Away, Loaded, StoreError, Tx};
use crate::text::Typed;

pub struct OpenTable<'a> {
    pub tx: Tx<'a>,
    pub games: &'a Games,
    pub caller: &'a Caller,
    pub record: Record,
    pub layers: Layers,
    pub settings: Settings,
    dice: &'a mut dyn Dice,
    pub now: Now,
    pub away: Vec<Away>,
    pub events: Vec<Event>,
    /// Buttons for the command's own reply.
    pub offered: Vec<Button>,
    /// It has set other tables' alarms.
    pub wakes_others: bool,
    /// The conflict and round in which the command arrived.
    pub during: Option<(Ticket, u32)>,
    /// Set when the last post should say what is next. Debts not in it are new, and ping.
    pub known_debts: Option<Vec<Debt>>,
    /// The bytes that the record may take after this command: no fewer than it took before.
    pub room: Option<usize>,
    size: usize,
}

pub enum Reply {
    /// What the command said to the table is the reply.
    Public {
        aside: Option<Post>,
    },
    Private(Post),
    Menu(Menu),
    Modal(Modal),
    /// Long work, for a command that only looks. It has been given all that it needs.
    Later(Box<dyn FnOnce() -> Result<Reply> + Send>),
    /// What that work came to, for the writer to store.
    Then(Box<Request>),
}

impl Reply {
    pub fn later(work: impl FnOnce() -> Result<Self> + Send + 'static) -> Self {
        Self::Later(Box::new(work))
    }
}

pub const PUBLIC: Reply = Reply::Public { aside: None };

impl<'a> OpenTable<'a> {
    pub async fn open(
        games: &'a Games,
        mut tx: Tx<'a>,
        caller: &'a Caller,
        now: Now,
        dice: &'a mut dyn Dice,
    ) -> Result<Self, StoreError> {
        let loaded = tx.load(caller.address(), None, now.wall).await?.whole()?;
        Ok(Self::new(games, tx, loaded, caller, now, dice))
    }

    pub fn new(
        games: &'a Games,
        tx: Tx<'a>,
        loaded: Loaded<Record>,
        caller: &'a Caller,
        now: Now,
        dice: &'a mut dyn Dice,
    ) -> Self {
        let (record, away) = (loaded.record.unwrap_or_default(), loaded.away);
        let layers = Layers::of(caller, loaded.settings, Some(&record));
        let (settings, during) = (layers.in_force(), during(&record.state));
        let mut table = Self {
            games,
            now,
            away,
            offered: Vec::new(),
            wakes_others: false,
            tx,
            caller,
            record,
            layers,
            settings,
            dice,
            events: Vec::new(),
            during,
            known_debts: None,
            room: None,
            size: loaded.size,
        };
        table.note_regulars();
        table.record.counters.skip(Ticket::first_at(now.wall), RollNumber::default());
        table
    }

    pub async fn decide(&mut self, request: Request) -> Result<Reply> {
        let is_gathering = self.conflict().is_ok_and(Conflict::is_gathering);
        let is_in_play = request.is_a_gms_tool() || (self.during.is_some() && !is_gathering);
        let is_a_ruling = request.is_a_ruling() && self.is_gm() && is_in_play;
        let is_barred = self.bars(self.caller.user) && !self.caller.manages_server;
        self.room = request.room().map(|room| room.max(self.size));
        let kept = match request.adds_to_what_is_kept() {
            true => Some(self.tx.bytes_of(self.caller.server, self.caller.user).await?),
            false => None,
        };
        // Unboxed, it makes every future that awaits it large enough to be slow to move.
        let reply = Box::pin(self.dispatch(request)).await?;
        if is_barred
            && (!self.events.is_empty() || matches!(reply, Reply::Menu(_) | Reply::Modal(_)))
        {
            return Err(Denial::Barred);
        }
        if let Some(before) = kept
            && self.tx.bytes_of(self.caller.server, self.caller.user).await? > before.max(MOST_KEPT)
        {
            return Err(Denial::KeepsTooMuch);
        }
        if let Some(Event::Entry(entry)) = self.events.first_mut() {
            entry.is_a_ruling = is_a_ruling;
        }
        Ok(reply)
    }

    async fn dispatch(&mut self, request: Request) -> Result<Reply> {
        match request {
            Request::Roll { roll, against, assist, character } => {
                self.roll(roll, against, assist, character).await
            }
            Request::Map(request) => self.map_command(request).await,
            Request::Act(form) => self.act(form).await,
            Request::Done { character } => self.done(character).await,
            Request::Standing => Ok(self.show(scoreboard(&self.latest()?))),
            Request::Help { topic } => self.help(topic),
            Request::Press(press) => self.press(press).await,
            Request::Orders { character, request } => self.orders_command(character, request).await,
            Request::Away { period, cover, back } => self.go_away(period, cover, back).await,
            // It belongs to no one table, so it never comes to a sitting.
            Request::Privacy(_) => Err(Denial::Stale),
            Request::Todo => self.todo().await,
            Request::Odds(request) => self.odds(*request).await,
            Request::Log(request) => self.log(request).await,
            Request::Conflict(request) => self.conflict_command(request).await,
            Request::Ruling(Ruling::CreateMap { .. }) if !self.caller.bot_can_attach => {
                Err(Denial::CannotAttach)
            }
            Request::Ruling(ruling) => self.play_as_gm(Command::Gm(ruling)).await,
            Request::Gm(request) => self.gm_command(request).await,
            Request::Character(request) => self.character_command(request).await,
            Request::Settings(request) => self.settings_command(request).await,
        }
    }

    pub fn conflict(&self) -> Result<&Conflict, Refusal> {
        self.record.state.conflict()
    }

    pub fn house(&self) -> House<'_> {
        House { games: self.games, settings: &self.settings }
    }

    pub fn situation(&self) -> Result<Situation<'_>, Refusal> {
        self.house().situation(self.conflict()?)
    }

    /// It may be over.
    pub fn latest(&self) -> Result<Situation<'_>, Refusal> {
        self.house().situation(self.record.state.latest()?)
    }

    /// The conflict's game, or else the channel's.
    pub fn rules(&self) -> Result<Rules<'_>, Refusal> {
        let chosen = || &self.games.chosen(&self.settings).spec().id;
        self.house().rules(self.conflict().map_or_else(|_| chosen(), |it| &it.game_id))
    }

    /// The game that a command's `system` names, or else this table's.
    pub fn game(&self, typed: Option<&Typed>) -> Result<GameId, Refusal> {
        typed.map_or_else(|| Ok(self.rules()?.spec.id.clone()), |it| Ok(self.games.find(it)?))
    }

    pub fn debts(&self) -> Vec<Debt> {
        self.record.state.debts()
    }

    pub fn say(&mut self, fact: impl Into<Fact>) -> Reply {
        self.events.push(Event::Entry(Entry::new(fact)));
        PUBLIC
    }

    /// Posts a summary, with what is next.
    pub fn show(&mut self, summary: Summary) -> Reply {
        self.events.push(Event::Summary(summary));
        self.known_debts = self.known_debts.take().or(Some(self.debts()));
        PUBLIC
    }

    /// Lets the rules speak and roll. If they refuse, they have said and counted nothing.
    pub fn run(&mut self, command: Command) -> Result<Ran, Refusal> {
        let (absent, house) =
            (self.absent(), House { games: self.games, settings: &self.settings });
        let mut cx = Context::new(house, self.record.counters.clone(), self.dice);
        (cx.orders, cx.absent) = (&self.record.orders, &absent);
        let Stepped { state, counters, mut traces } = step(&self.record.state, command, cx)?;
        let (rolls, first) = (counters.rolls_since(&self.record.counters), self.next_entry());
        self.record.counters = counters;
        self.events.append(&mut traces.events);
        Ok(Ran { state, traces, rolls, entries: first..self.next_entry() })
    }

    /// Plays one step, which `/gm undo` can take back.
    pub async fn play(&mut self, command: Command) -> Result<Reply> {
        let ran = self.run(command)?;
        self.take_step(ran).await
    }

    /// A step that says nothing has done nothing, and is not kept for undo.
    pub async fn play_if_it_speaks(&mut self, command: Command) -> Result<()> {
        let ran = self.run(command)?;
        if !ran.entries.is_empty() {
            self.take_step(ran).await?;
        }
        Ok(())
    }

    pub async fn take_step(&mut self, Ran { state, traces, rolls, entries }: Ran) -> Result<Reply> {
        let Traces { thrown, mut edits, last_turn, .. } = traces;
        self.known_debts = Some(self.debts());
        let before = std::mem::replace(&mut self.record.state, state);
        edits.retain(|edit| self.may(Touch::Change, &edit.to));
        let edits = self.save_edits(&edits).await?;
        self.drop_the_copies_orders(&before);
        self.fetch_orders().await?;
        self.remember(&Step { before, last_turn, edits, thrown, rolls, entries }).await?;
        Ok(PUBLIC)
    }

    fn next_entry(&self) -> LogNumber {
        LogNumber(self.record.last_entry.0 + entries(&self.events).count() as u64 + 1)
    }
}

pub fn during(state: &State) -> Option<(Ticket, u32)> {
    state.conflict().ok().map(|conflict| (conflict.ticket, conflict.round()))
}

pub fn entries(events: &[Event]) -> impl Iterator<Item = &Entry> {
    events.iter().filter_map(|event| match event {
        Event::Entry(entry) => Some(entry),
        _ => None,
    })
}

/// What one command to the rules came to.
pub struct Ran {
    pub state: State,
    pub traces: Traces,
    pub rolls: Vec<RollNumber>,
    pub entries: Range<LogNumber>,
}
