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
use crate::rules::game::{Context, Thrown};
use crate::rules::model::{
    Conflict, Debt, Edit, Entry, Event, Fact, Refusal, Settings, State, Stepped, Summary,
};
use crate::store::{Away, Loaded, StoreError, Tx};

pub struct OpenTable<'a> {
    pub tx: Tx<'a>,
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
        mut tx: Tx<'a>,
        caller: &'a Caller,
        now: Now,
        dice: &'a mut dyn Dice,
    ) -> Result<Self, StoreError> {
        let loaded = tx.load(caller.address(), None, now.wall).await?.whole()?;
        Ok(Self::new(tx, loaded, caller, now, dice))
    }

    pub fn new(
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
        let is_in_play =
            matches!(request, Request::Gm(_)) || (self.during.is_some() && !is_gathering);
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
            Request::Standing => Ok(self.show(self.record.state.scoreboard(&self.settings)?)),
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
            Request::Gm(request) => self.gm_command(request).await,
            Request::Character(request) => self.character_command(request).await,
            Request::Settings(request) => self.settings_command(request).await,
        }
    }

    pub fn conflict(&self) -> Result<&Conflict, Refusal> {
        self.record.state.conflict()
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
    pub fn with_rules<T>(
        &mut self,
        run: impl FnOnce(&State, &mut Context<'_>) -> Result<T, Refusal>,
    ) -> Result<(T, Traces), Refusal> {
        let mut counters = self.record.counters.clone();
        let absent = self.absent();
        let mut cx = Context::new(&self.settings, &mut counters, self.dice);
        (cx.orders, cx.absent) = (&self.record.orders, &absent);
        let result = run(&self.record.state, &mut cx)?;
        let Context { events, thrown, edits, .. } = cx;
        let rolls = counters.rolls_since(&self.record.counters);
        self.record.counters = counters;
        let first = self.next_entry();
        let entries: Vec<Entry> = entries(&events).cloned().collect();
        self.events.extend(events);
        Ok((result, Traces { entries, numbers: first..self.next_entry(), rolls, thrown, edits }))
    }

    /// Plays one step of the conflict, which `/gm undo` can take back.
    pub async fn play(
        &mut self,
        command: impl FnOnce(&mut Conflict, &mut Context<'_>) -> Result<(), Refusal>,
    ) -> Result<Reply> {
        self.advance(|state, cx| state.step(cx, command)).await
    }

    pub async fn advance(
        &mut self,
        step: impl FnOnce(&State, &mut Context<'_>) -> Result<Stepped, Refusal>,
    ) -> Result<Reply> {
        let (stepped, traces) = self.with_rules(|state, cx| {
            let mut stepped = step(state, cx)?;
            stepped.state.lapse_calls(&[], cx);
            Ok(stepped)
        })?;
        self.take_step(stepped, traces).await
    }

    /// A step that says nothing has done nothing, and is not kept for undo.
    pub async fn advance_if_it_speaks(
        &mut self,
        step: impl FnOnce(&State, &mut Context<'_>) -> Result<Stepped, Refusal>,
    ) -> Result<()> {
        let (stepped, traces) = self.with_rules(step)?;
        if !traces.entries.is_empty() {
            self.take_step(stepped, traces).await?;
        }
        Ok(())
    }

    pub async fn take_step(
        &mut self,
        Stepped { state, last_turn }: Stepped,
        mut traces: Traces,
    ) -> Result<Reply> {
        self.known_debts = Some(self.debts());
        let before = std::mem::replace(&mut self.record.state, state);
        traces.edits.retain(|edit| self.may(Touch::Change, &edit.to));
        let edits = self.save_edits(&traces.edits).await?;
        self.drop_the_copies_orders(&before);
        self.fetch_orders().await?;
        self.remember(&Step::new(before, last_turn, edits, traces)).await?;
        Ok(PUBLIC)
    }

    fn next_entry(&self) -> LogNumber {
        LogNumber(self.record.last_entry.0 + entries(&self.events).count() as u64 + 1)
    }
}

/// What one run of the rules left behind, besides its result.
pub struct Traces {
    pub entries: Vec<Entry>,
    pub numbers: Range<LogNumber>,
    pub rolls: Vec<RollNumber>,
    pub thrown: Vec<Thrown>,
    pub edits: Vec<Edit>,
}

pub fn during(state: &State) -> Option<(Ticket, u32)> {
    state.conflict().ok().map(|conflict| (conflict.ticket, conflict.round()))
}

fn entries(events: &[Event]) -> impl Iterator<Item = &Entry> {
    events.iter().filter_map(|event| match event {
        Event::Entry(entry) => Some(entry),
        _ => None,
    })
}
