//! Tables: the channels and threads where people play, and all that happens at them.
//!
//! [`Tables`] stands for all of them at once. It holds what they share, such as the store, the dice
//! and the clocks, and nothing of any one table: each command loads its table's record afresh. The
//! Discord layer knows this module only through `Tables`, and asks these things of it:
//!
//! | To | Methods | In |
//! |---|---|---|
//! | Start and stop | `open`, `close` | This file |
//! | Do long work off the runtime's thread | `run_long_work` | This file |
//! | Decide a command, a button or a form | `handle` | `handling` |
//! | Suggest what to type | `suggest` | `commands::suggest` |
//! | Send the posts that are owed | `backlog`, `portraits_for`, `note_delivered` | `output::outbox` |
//! | Edit the posts that have changed | `due_edits`, `posts_for_edits`, `save_edits` | `output::edits` |
//! | Keep the pinned boards up to date | `due_boards`, `save_boards` | `output::board` |
//! | Keep play time | `now`, `note_reachable`, `save_play_time`, `skip` | `time::timekeeper` |
//! | Serve deadlines | `may_have_a_deadline_due`, `serve_a_deadline` | `time::timekeeper` |
//! | Follow the bot into and out of servers | `note_servers_present`, `erase` and others | `time::departures` |
//!
//! A command passes through the folders in this order:
//!
//! 1. `input` has what arrives: a [`Caller`] and a [`Request`].
//! 2. `open` loads the table as an `OpenTable`, and knows who may do what there.
//! 3. `commands` decides the request, mostly by asking the rules.
//! 4. `open` again logs what happened, and commits it with the posts that tell of it.
//! 5. `output` has those posts, as the Discord layer is given them.
//!
//! `time` brings the bot to a table when nobody has sent a command.

mod commands;
mod error;
mod handling;
mod input;
mod library;
mod open;
mod output;
#[cfg(test)]
mod tests;
mod time;

use std::collections::VecDeque;
use std::sync::atomic::AtomicI64;
use std::sync::{Arc, Mutex};

use tokio::sync::Semaphore;

pub use self::commands::additions::AddRequest;
pub use self::commands::book::BookRequest;
pub use self::commands::campaigns::CampaignRequest;
pub use self::commands::conflicts::StartRequest;
pub use self::commands::games::{CheckedGameFile, GameRequest};
pub use self::commands::guide::HelpPage;
pub use self::commands::holdings::Holding;
pub use self::commands::log::{LogFile, LogRequest};
pub use self::commands::odds::OddsRequest;
pub use self::commands::privacy::PrivacyRequest;
pub use self::commands::ready_made::Newcomer;
pub use self::commands::reset::STORED_TYPES;
pub use self::commands::rolls::RollCommand;
pub use self::commands::scenes::SceneRequest;
pub use self::commands::settings::SettingScope;
pub use self::commands::speech::{SpeechRequest, Writing};
pub use self::commands::suggest::{FilledOptions, OptionKind};
pub use self::commands::tracks::{TrackChange, TrackRequest};
pub use self::error::TableError;
pub use self::handling::Handled;
pub use self::input::caller::Caller;
pub use self::input::draft::DraftStep;
pub use self::input::form::{Form, Intent};
pub use self::input::press::{Press, TicketSpan};
pub use self::input::request::{
    CharacterRequest, ConflictRequest, GmRequest, ItemToEquip, MapRequest, OrdersRequest, Request,
    SettingsRequest, SheetDetails,
};
use self::library::Library;
use self::open::OpenTable;
use self::open::batch::QueuedCommand;
pub use self::open::undo::UndoMode;
pub use self::output::board::{BoardRefresh, RefreshOutcome};
pub use self::output::controls::{Button, Menu, Modal, Style};
pub use self::output::edition::Edition;
pub use self::output::edits::EditOutcome;
pub use self::output::outbox::{DeliveredReply, Postbox, ReplyPermit, SentPost};
pub use self::output::pages::{Embed, EmbedField, pages};
pub use self::output::post::{Alert, Attachment, Post, Tone};
pub use self::output::transcript::LogFormat;
pub use self::time::away::{AwayRequest, NamedUser};
use crate::clock::{Clock, PlayClock};
use crate::dice::{Dice, Random};
use crate::rules::game::Games;
pub use crate::store::LogFilter;
use crate::store::{Store, StoreError, Tx, Writer, in_a_thread};

/// This bounds the memory that long work takes. One user has only one piece in hand at a time.
const MOST_LONG_WORK_AT_ONCE: usize = 2;

/// The result of something that can fail only in the database.
type Stored<T> = Result<T, StoreError>;

/// What all the tables share.
pub struct Tables {
    store: Store,
    library: Library,
    dice: Arc<Mutex<dyn Dice>>,
    clock: Clock,
    play_clock: Mutex<PlayClock>,
    /// In play time. No table's alarm is earlier, so an idle bot asks the database nothing.
    earliest_alarm: AtomicI64,
    /// The commands that are waiting for the writer.
    queue: Mutex<VecDeque<QueuedCommand>>,
    long_work_permits: Semaphore,
    /// Held for a search of the whole database, so that a reader is always left for other work.
    searching: tokio::sync::Mutex<()>,
    /// Held for work that takes tens of megabytes, such as decoding a picture or making a book.
    pub much_memory: tokio::sync::Mutex<()>,
}

impl Tables {
    /// Upgrades what is stored, goes on from the last run's play time, and finishes any erasures.
    pub async fn open(
        store: Store,
        games: Games,
        dice: Arc<Mutex<dyn Dice>>,
        clock: Clock,
    ) -> Stored<Arc<Self>> {
        let bundled = games.clone();
        let upgrade = move |tx: &mut Tx| {
            tx.upgrade(&STORED_TYPES)?;
            // A conflict keeps its version of a bundled game through the bot's next upgrade.
            for file in bundled.all().filter_map(|game| game.spec().file.as_ref()) {
                tx.keep_bundled_game(file)?;
            }
            tx.heartbeat()
        };
        let last_heartbeat = store.write(upgrade).await?;

        // All the time since the last run's last heartbeat was an outage.
        let start = clock.read();
        let seconds_lost = match last_heartbeat {
            Some(heartbeat) => heartbeat.lost + (start.wall.as_second() - heartbeat.at),
            None => 0,
        };

        let tables = Arc::new(Self {
            store,
            library: Library::new(games),
            dice,
            clock,
            play_clock: Mutex::new(PlayClock::start(start, seconds_lost)),
            earliest_alarm: AtomicI64::new(i64::MIN),
            queue: Mutex::default(),
            long_work_permits: Semaphore::new(MOST_LONG_WORK_AT_ONCE),
            searching: tokio::sync::Mutex::default(),
            much_memory: tokio::sync::Mutex::default(),
        });
        tables.finish_erasures().await?;
        Ok(tables)
    }

    pub async fn close(&self) -> Stored<()> {
        self.store.close().await
    }

    /// Does `work` on a thread of its own, with no connection held.
    pub async fn run_long_work<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Stored<T> {
        let _permit = self.long_work_permits.acquire().await;
        in_a_thread(work).await
    }

    /// Does `work` on the writer's thread, after whatever is already waiting there.
    async fn with_the_writer<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self, &mut Writer) -> Stored<T> + Send + 'static,
    ) -> Stored<T> {
        let tables = Arc::clone(self);
        self.store.with_the_writer(move |writer| work(&tables, writer)).await
    }

    /// Shows `work` the caller's table on a reader's thread, where nothing can be changed.
    async fn look_at<T: Send + 'static>(
        self: &Arc<Self>,
        caller: &Caller,
        work: impl FnOnce(&mut OpenTable) -> T + Clone + Send + 'static,
    ) -> Stored<T> {
        self.with_games_read(move || self.try_to_look_at(caller, work.clone())).await
    }

    async fn try_to_look_at<T: Send + 'static>(
        self: &Arc<Self>,
        caller: &Caller,
        work: impl FnOnce(&mut OpenTable) -> T + Send + 'static,
    ) -> Stored<T> {
        let tables = Arc::clone(self);
        let caller = caller.clone();
        let look = move |tx: Tx| {
            let mut dice = Random;
            let mut table = OpenTable::open(&tables.library, tx, &caller, tables.now(), &mut dice)?;
            Ok(work(&mut table))
        };
        self.store.read(look).await
    }
}
