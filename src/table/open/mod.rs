//! One command's time at a table: what it loads, and what it gathers.

pub mod access;
pub mod acting;
pub mod batch;
pub mod campaign;
pub mod commit;
pub mod correction;
pub mod forwarding;
pub mod gifts;
pub mod meter;
pub mod next_prompt;
pub mod obstacles;
pub mod record;
pub mod saved_sheets;
pub mod steps;
pub mod telling;
pub mod undo;

use std::collections::BTreeSet;
use std::ops::Range;

use super::commands::orders::{drop_the_copies_orders, fetch_orders};
use crate::clock::Now;
use crate::dice::Dice;
use crate::rules::game::{Context, Rules, Traces};
use crate::rules::play::{Source, Stepped, step};
use crate::store::{Away, Loaded};
use crate::table::commands::settings::Layers;
use crate::table::library::Library;
use crate::table::open::access::Touch;
use crate::table::open::steps::UndoStep;
use crate::table::prelude::*;
use crate::table::time::away::keep_the_absences_here;
use access::note_regulars;
use saved_sheets::{note_healings, save_edits};
use steps::remember_step;

pub use self::PendingStep as Ran;
pub use self::forwarding as errands;

pub struct OpenTable<'a> {
    pub tx: Tx<'a>,
    pub games: Games,
    pub caller: &'a Caller,
    pub record: Record,
    pub campaign: Option<Campaign>,
    /// The campaign of this thread's channel, where the thread is no part of it.
    pub campaign_around: Option<Campaign>,
    /// As it was loaded.
    stored_campaign: Option<Campaign>,
    /// The scene in which the command arrived.
    pub scene: Option<Ticket>,
    pub layers: Layers,
    pub settings: Settings,
    dice: &'a mut dyn Dice,
    /// By all of the command's steps.
    pub dice_used: usize,
    pub now: Now,
    pub away: Vec<Away>,
    pub events: Vec<Event>,
    /// The earlier posts that it has changed.
    pub retold: BTreeSet<PostNumber>,
    pub alerts: BTreeSet<(Alert, UserId)>,
    /// Buttons for the command's first post, and whom they ask.
    pub asks: Option<(Vec<Button>, Vec<UserId>)>,
    /// Buttons for the command's sender.
    pub offered: Vec<Button>,
    pub errands: Vec<forwarding::ForwardedCommand>,
    /// It has taken a step, or taken one back.
    pub has_stepped: bool,
    /// It has set other tables' alarms.
    pub wakes_others: bool,
    /// The conflict and round in which the command arrived.
    pub during: Option<(Ticket, u32)>,
    /// Set when the last post should say what is next. Debts not in it are new, and ping.
    pub known_debts: Option<Vec<Debt>>,
    /// The bytes that the record may take after this command: no fewer than it took before.
    pub room: Option<usize>,
    pub size: usize,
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
    pub fn note(text: impl Into<String>) -> Self {
        Self::Private(Post::plain(text))
    }

    pub fn later(work: impl FnOnce() -> Result<Self> + Send + 'static) -> Self {
        Self::Later(Box::new(work))
    }
}

pub const PUBLIC: Reply = Reply::Public { aside: None };

impl<'a> OpenTable<'a> {
    pub fn open(
        library: &Library,
        mut tx: Tx<'a>,
        caller: &'a Caller,
        now: Now,
        dice: &'a mut dyn Dice,
    ) -> Result<Self, StoreError> {
        let loaded = tx.load(caller.address(), None, now.wall)?.whole()?;
        let games = library.games(&mut tx, caller.server, &loaded.games, loaded.record.as_ref())?;
        Ok(Self::new(games, tx, loaded, caller, now, dice))
    }

    pub fn new(
        games: Games,
        tx: Tx<'a>,
        loaded: Loaded<Record>,
        caller: &'a Caller,
        now: Now,
        dice: &'a mut dyn Dice,
    ) -> Self {
        let (record, away) = (loaded.record.unwrap_or_default(), loaded.away);
        let (campaign, campaign_around) = match loaded.link {
            Some(link) if campaign::takes_in(&link, &record) => (Some(link.campaign), None),
            link => (None, link.map(|link| link.campaign)),
        };
        let layers = Layers::of(caller, loaded.settings, Some(&record), campaign.as_ref());
        let (settings, during) = (layers.in_force(), during(&record.state));
        let mut table = Self {
            games,
            now,
            away,
            stored_campaign: campaign.clone(),
            campaign,
            campaign_around,
            scene: record.state.scene().ok().map(|it| it.ticket),
            offered: Vec::new(),
            errands: Vec::new(),
            asks: None,
            retold: BTreeSet::new(),
            alerts: BTreeSet::new(),
            has_stepped: false,
            wakes_others: false,
            tx,
            caller,
            record,
            layers,
            settings,
            dice,
            dice_used: 0,
            events: Vec::new(),
            during,
            known_debts: None,
            room: None,
            size: loaded.size,
        };
        campaign::enter(&mut table);
        keep_the_absences_here(&mut table);
        note_regulars(&mut table);
        let is_a_player = !table.is_gm();
        table.record.state.conflict.iter_mut().for_each(|it| it.cast.keeps_names = is_a_player);
        table.record.counters.skip(Ticket::first_at(now.wall), RollNumber::default());
        table
    }

    pub fn conflict(&self) -> Result<&Conflict, Refusal> {
        self.record.state.conflict()
    }

    pub fn house(&self) -> House<'_> {
        House { games: &self.games, settings: &self.settings }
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

    /// Those who are in the conflict, if there is one.
    pub fn present(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.conflict().into_iter().flat_map(|conflict| conflict.cast.present())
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
    pub fn run(&mut self, command: Command) -> Result<PendingStep, Refusal> {
        self.run_with(|state, cx| step(state, command, cx))
    }

    pub fn run_with(
        &mut self,
        step: impl FnOnce(&State, Context) -> Result<Stepped, Refusal>,
    ) -> Result<PendingStep, Refusal> {
        let absent = self.absent();
        let house = House { games: &self.games, settings: &self.settings };
        let mut cx = Context::new(house, self.record.counters.clone(), self.dice);
        (cx.orders, cx.absent) = (&self.record.orders, &absent);
        cx.traces.dice_used = self.dice_used;
        let Stepped { state, counters, mut traces, source } = step(&self.record.state, cx)?;
        self.dice_used = traces.dice_used;
        let (rolls, first) = (counters.rolls_since(&self.record.counters), self.next_entry());
        self.record.counters = counters;
        self.events.append(&mut traces.events);
        Ok(PendingStep {
            state,
            source,
            traces,
            rolls,
            entries: first..self.next_entry(),
            corrected: Vec::new(),
            recounts: Vec::new(),
        })
    }

    /// Plays one step, which `/gm undo` can take back.
    pub fn play(&mut self, command: impl Into<Command>) -> Result<Reply> {
        let ran = self.run(command.into())?;
        self.take_step(ran)
    }

    /// A step that says nothing has done nothing, and is not kept for undo.
    pub fn play_if_it_speaks(&mut self, command: Command) -> Result {
        let ran = self.run(command)?;
        if !ran.entries.is_empty() {
            self.take_step(ran)?;
        }
        Ok(())
    }

    pub fn take_step(&mut self, ran: PendingStep) -> Result<Reply> {
        let PendingStep {
            state,
            source,
            traces: Traces { thrown, mut edits, .. },
            rolls,
            entries,
            corrected,
            recounts,
        } = ran;
        self.known_debts = Some(self.debts());
        let before = std::mem::replace(&mut self.record.state, state);
        self.alerts.extend(next_prompt::alerts(self, &before));
        edits.retain(|edit| self.may(Touch::Change, &edit.to));
        let edits = save_edits(self, &edits)?;
        // A correction takes harm back, which is no healing.
        if matches!(source, Source::Command(_)) {
            note_healings(self, &edits, before.conflict().ok())?;
        }
        let last_healing = self.tx.last_healing()?;
        self.has_stepped = true;
        drop_the_copies_orders(self, &before);
        fetch_orders(self)?;
        remember_step(
            self,
            &UndoStep {
                before,
                source: Some(source),
                edits,
                thrown,
                rolls,
                entries,
                corrected,
                recounts,
                mendings: Vec::new(),
                last_healing,
                has_errands: !self.errands.is_empty(),
            },
        )?;
        Ok(PUBLIC)
    }

    pub fn next_entry(&self) -> LogNumber {
        LogNumber(self.record.last_entry.0 + entries(&self.events).count() as u64 + 1)
    }
}

pub fn during(state: &State) -> Option<(Ticket, u32)> {
    state.conflict().ok().map(|conflict| (conflict.ticket, conflict.round()))
}

pub fn entries(events: &[Event]) -> impl Iterator<Item = &Entry> + Clone {
    events.iter().filter_map(|event| match event {
        Event::Entry(entry) => Some(entry),
        _ => None,
    })
}

/// What one command to the rules came to.
pub struct PendingStep {
    pub state: State,
    pub source: Source,
    pub traces: Traces,
    pub rolls: Vec<RollNumber>,
    pub entries: Range<LogNumber>,
    pub corrected: Vec<LogNumber>,
    pub recounts: Vec<Recount>,
}
