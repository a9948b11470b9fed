//! A table while one command has it open: what is loaded for the command, and what it gathers.
//!
//! A command loads the table's current [`Record`], and never reads history. It changes the record
//! in memory, and gathers events. Nothing lasts until `commit`, so a refusal leaves no trace.
//!
//! | Files | Job |
//! |---|---|
//! | `batch`, `decision`, `commit` | A command's way through the writer's transaction |
//! | `acting`, `access` | Who may act as whom, and who may read or change which sheet |
//! | `campaign`, `gifts`, `forwarding` | What passes between the tables of a campaign |
//! | `playing`, `steps`, `saved_sheets` | Steps of play, and what they write |
//! | `undo`, `obstacles`, `correction` | Taking steps back, and playing them again |
//! | `telling`, `layout`, `card` | Which post tells each event |
//! | `next_prompt`, `pings`, `receipt`, `shown_offers` | Who hears what is next |
//! | `meter` | How much one member may store |

pub mod access;
pub mod acting;
pub mod batch;
pub mod campaign;
pub mod card;
pub mod commit;
pub mod correction;
mod decision;
pub mod forwarding;
mod gifts;
mod layout;
pub mod meter;
mod next_prompt;
mod obstacles;
mod pings;
mod playing;
mod receipt;
pub mod record;
mod reply;
pub mod saved_sheets;
pub mod shown_offers;
pub mod steps;
pub mod telling;
pub mod undo;

use std::collections::BTreeSet;

use self::access::note_regulars;
use self::forwarding::ForwardedCommand;
pub use self::playing::PendingStep;
use self::record::Record;
pub use self::reply::{PUBLIC, Reply};
use super::Stored;
use super::error::Result;
use super::input::caller::Caller;
use super::output::controls::Button;
use super::output::post::Alert;
use crate::clock::Now;
use crate::dice::Dice;
use crate::ids::{LogNumber, PostNumber, RollNumber, Ticket, UserId};
use crate::rules::game::{Games, Rules, Situation, TableGames};
use crate::rules::model::character::{Actor, ActorId};
use crate::rules::model::fact::{Entry, Event, Fact, Refusal, Summary};
use crate::rules::model::spec::{GameId, Settings};
use crate::rules::model::state::{Campaign, Conflict, Debt, State};
use crate::store::{Absence, LoadedTable, Tx};
use crate::table::commands::settings::SettingLayers;
use crate::table::library::Library;
use crate::table::time::away::keep_the_absences_here;
use crate::text::Typed;

/// One table, for as long as one command is being decided there.
pub struct OpenTable<'a> {
    // What the command is given.
    pub tx: Tx<'a>,
    pub caller: &'a Caller,
    pub now: Now,
    pub games: Games,
    dice: &'a mut dyn Dice,

    // What is loaded for it.
    pub record: Record,
    /// Of the record as it was stored, in bytes.
    pub stored_size: usize,
    /// What is set at each scope, from which `settings` follow.
    pub layers: SettingLayers,
    pub settings: Settings,
    /// The absences that hold at this table.
    pub away: Vec<Absence>,
    pub campaign: Option<Campaign>,
    /// The campaign of this thread's channel, where the thread is no part of it.
    pub campaign_around: Option<Campaign>,
    /// `campaign` as it was loaded, to tell whether it has changed.
    stored_campaign: Option<Campaign>,
    /// The scene in which the command arrived.
    pub scene: Option<Ticket>,
    /// The conflict and round in which the command arrived.
    pub during: Option<(Ticket, u32)>,

    // What it gathers, for `commit`.
    pub events: Vec<Event>,
    /// The earlier posts that the command has changed, and that must be edited.
    pub changed_posts: BTreeSet<PostNumber>,
    pub alerts: BTreeSet<(Alert, UserId)>,
    /// Buttons for the command's first post, and the users whom they ask.
    pub asks: Option<(Vec<Button>, Vec<UserId>)>,
    /// Buttons that offer the sender a standing order.
    pub offered_orders: Vec<Button>,
    /// The choices that this command has left open after its rolls.
    pub new_offers: Vec<Ticket>,
    /// The parts of the command that other tables are to play.
    pub forwarded: Vec<ForwardedCommand>,
    /// Set when the last post should say what is next. Debts that are not in it are new, and ping.
    pub known_debts: Option<Vec<Debt>>,
    /// How many dice all of the command's steps have thrown.
    pub dice_used: usize,
    /// The command has taken a step, or taken one back.
    pub has_stepped: bool,
    /// The command has set other tables' alarms.
    pub wakes_others: bool,
    /// The bytes that the record may take after the command. It is never less than `size`.
    pub room: Option<usize>,
}

impl<'a> OpenTable<'a> {
    /// Loads the caller's table.
    pub fn open(
        library: &Library,
        mut tx: Tx<'a>,
        caller: &'a Caller,
        now: Now,
        dice: &'a mut dyn Dice,
    ) -> Stored<Self> {
        let loaded = tx.load(caller.address(), None, now.wall)?.whole()?;
        let games = library.games(caller.server, &loaded.games, loaded.record.as_ref())?;
        Ok(Self::new(games, tx, loaded, caller, now, dice))
    }

    fn new(
        games: Games,
        tx: Tx<'a>,
        loaded: LoadedTable<Record>,
        caller: &'a Caller,
        now: Now,
        dice: &'a mut dyn Dice,
    ) -> Self {
        let record = loaded.record.unwrap_or_default();
        let (campaign, campaign_around) = match loaded.link {
            Some(link) if campaign::takes_in(&link, &record) => (Some(link.campaign), None),
            Some(link) => (None, Some(link.campaign)),
            None => (None, None),
        };
        let layers = SettingLayers::of(caller, loaded.settings, Some(&record), campaign.as_ref());

        let mut table = Self {
            tx,
            caller,
            now,
            games,
            dice,
            scene: scene_ticket(&record.state),
            during: conflict_and_round(&record.state),
            record,
            stored_size: loaded.size,
            settings: layers.in_force(),
            layers,
            away: loaded.away,
            stored_campaign: campaign.clone(),
            campaign,
            campaign_around,
            events: Vec::new(),
            changed_posts: BTreeSet::new(),
            alerts: BTreeSet::new(),
            asks: None,
            offered_orders: Vec::new(),
            new_offers: Vec::new(),
            forwarded: Vec::new(),
            known_debts: None,
            dice_used: 0,
            has_stepped: false,
            wakes_others: false,
            room: None,
        };
        table.prepare_the_record();
        table
    }

    /// Brings the record up to date with its campaign, its caller and the clock. It writes nothing.
    fn prepare_the_record(&mut self) {
        campaign::enter(self);
        keep_the_absences_here(self);
        note_regulars(self);

        let is_a_player = !self.is_gm();
        if let Some(conflict) = &mut self.record.state.conflict {
            conflict.cast.is_a_player_asking = is_a_player;
        }

        // Tickets keep up with the clock, so that none is issued twice, even after a restore.
        self.record.counters.skip_past(Ticket::first_at(self.now.wall), RollNumber::default());
    }

    /// The conflict that is open.
    pub fn conflict(&self) -> Result<&Conflict, Refusal> {
        self.record.state.ongoing_conflict()
    }

    pub fn is_in_a_conflict_with_no_turns(&self) -> bool {
        self.conflict().is_ok_and(|conflict| !conflict.has_turns())
    }

    pub fn table_games(&self) -> TableGames<'_> {
        TableGames { games: &self.games, settings: &self.settings }
    }

    /// The situation of the conflict that is open.
    pub fn situation(&self) -> Result<Situation<'_>, Refusal> {
        self.table_games().situation(self.conflict()?)
    }

    /// The situation of the latest conflict, which may be over.
    pub fn latest_situation(&self) -> Result<Situation<'_>, Refusal> {
        self.table_games().situation(self.record.state.latest_conflict()?)
    }

    /// The rules of the conflict's game, or else of the channel's.
    pub fn rules(&self) -> Result<Rules<'_>, Refusal> {
        let game = match self.conflict() {
            Ok(conflict) => &conflict.game_id,
            Err(_) => &self.games.chosen(&self.settings).spec().id,
        };
        self.table_games().rules(game)
    }

    /// The game that a command's option `system` names, or else this table's.
    pub fn game(&self, system: Option<&Typed>) -> Result<GameId, Refusal> {
        match system {
            Some(name) => Ok(self.games.find(name)?),
            None => Ok(self.rules()?.spec.id.clone()),
        }
    }

    /// Those who are in the conflict, if there is one.
    pub fn present(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.conflict().into_iter().flat_map(|conflict| conflict.cast.present())
    }

    pub fn debts(&self) -> Vec<Debt> {
        self.record.state.debts()
    }

    /// Logs a fact, and tells it to whoever may know of it.
    pub fn say(&mut self, fact: impl Into<Fact>) -> Reply {
        self.events.push(Event::Entry(Entry::new(fact)));
        PUBLIC
    }

    /// Posts a summary, with what is next.
    pub fn show(&mut self, summary: Summary) -> Reply {
        self.events.push(Event::Summary(summary));
        if self.known_debts.is_none() {
            self.known_debts = Some(self.debts());
        }
        PUBLIC
    }

    /// The last post will say what is next, and ping only for debts that arise after this call.
    pub fn prompt_and_ping_from_here(&mut self) {
        self.known_debts = Some(self.debts());
    }

    /// The last post will say what is next, and ping for every debt.
    pub fn prompt_and_ping_everyone(&mut self) {
        self.known_debts = Some(Vec::new());
    }

    pub fn give_no_prompt(&mut self) {
        self.known_debts = None;
    }

    /// The number that the command's next entry will have in the log.
    pub fn next_entry(&self) -> LogNumber {
        let unlogged = entries(&self.events).count() as u64;
        LogNumber(self.record.last_entry.0 + unlogged + 1)
    }
}

/// Those of the events that go into the log.
pub fn entries(events: &[Event]) -> impl Iterator<Item = &Entry> + Clone {
    events.iter().filter_map(|event| match event {
        Event::Entry(entry) => Some(entry),
        _ => None,
    })
}

/// The open conflict's ticket, and its round.
fn conflict_and_round(state: &State) -> Option<(Ticket, u32)> {
    let conflict = state.ongoing_conflict().ok()?;
    Some((conflict.ticket, conflict.round()))
}

/// The open scene's ticket.
fn scene_ticket(state: &State) -> Option<Ticket> {
    Some(state.ongoing_scene().ok()?.ticket)
}
