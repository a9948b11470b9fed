//! One channel's commands, one at a time: who may do this, load, decide, commit.

mod commands;
mod error;
mod input;
mod library;
mod open;
mod output;
mod prelude;
#[cfg(test)]
mod tests;
mod time;

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::AtomicI64;
use std::sync::{Arc, Mutex};

use commands::decide;
use jiff::SignedDuration;
use tokio::sync::{Semaphore, oneshot};

use self::open::{OpenTable, Reply};
use self::output::board;
use crate::clock::{Clock, PlayClock};
use crate::dice::{Dice, Random};
use crate::ids::{ChannelId, InteractionId, MessageId, PortraitId, PostNumber};
use crate::rules::game::Games;
use crate::store::{Delivery, Owing, Store, StoreError, Tx, Writer, in_a_thread};

pub use self::commands::additions::Addition;
pub use self::commands::book::BookRequest;
pub use self::commands::campaigns::CampaignRequest;
pub use self::commands::conflicts::NewConflict;
pub use self::commands::games::{GameRequest, Upload};
pub use self::commands::guide::HelpPage;
pub use self::commands::holdings::Holding;
pub use self::commands::log::{LogFile, LogRequest};
pub use self::commands::odds::OddsRequest;
pub use self::commands::privacy::PrivacyRequest;
pub use self::commands::ready_made::Newcomer;
pub use self::commands::reset::STORED_TYPES;
pub use self::commands::rolls::RollCommand;
pub use self::commands::scenes::SceneRequest;
pub use self::commands::settings::Scope;
pub use self::commands::speech::{SpeechRequest, Writing};
pub use self::commands::suggest::{Filled, Wanted};
pub use self::commands::tracks::{TrackChange, TrackRequest};
pub use self::error::TableError;
pub use self::input::draft::{DraftStep, Form, Intent, Menu, Modal};
pub use self::input::press::{Press, Span};
pub use self::input::request::*;
pub use self::open::undo::Undoing;
pub use self::output::board::{BoardState, Refresh};
pub use self::output::edition::Edition;
pub use self::output::pages::{Embed, pages};
pub use self::output::post::{Alert, Attachment, Button, Post, Style, Tone};
pub use self::output::retelling::EditOutcome;
pub use self::output::transcript::LogFormat;
pub use self::time::away::AwayRequest;
pub use self::{
    DeliveredReply as Receipt, EditOutcome as Retold, Equipment as Item, ReplyPermit as Clearance,
    SheetDetails as Particulars,
};
pub use crate::store::LogFilter;

/// How much long work is done at once, which bounds its memory. One user has only one piece in hand.
const WORKERS: usize = 2;

/// For what can fail only in the database.
type Stored<T> = Result<T, StoreError>;

pub struct Tables {
    store: Store,
    library: library::Library,
    dice: Arc<Mutex<dyn Dice>>,
    clock: Clock,
    play_clock: Mutex<PlayClock>,
    /// No alarm is earlier than this, so an idle bot asks the database nothing.
    earliest_alarm: AtomicI64,
    /// Held for a search of the whole database, so that one reader is always left for others.
    searching: tokio::sync::Mutex<()>,
    workshop: Semaphore,
    /// Held for work that takes tens of megabytes, so that there is only one such at a time.
    pub much_memory: tokio::sync::Mutex<()>,
    /// Commands that are waiting for the writer.
    waiting: Mutex<VecDeque<open::batch::Waiting>>,
}

/// Takes committed posts, in order, to send them.
pub trait Postbox: Send + Sync {
    /// A post that may be a command's reply comes with a way to say that its turn has come.
    fn accept(&self, owing: Owing<Arc<Post>>, reply: Option<oneshot::Sender<ReplyPermit>>);

    /// How many of a channel's posts are waiting.
    fn waiting(&self, _: ChannelId) -> usize {
        0
    }

    /// Why the posts are not going out where the caller is, if they are not.
    fn trouble(&self, _: &Caller) -> Option<&'static str> {
        None
    }
}

/// Every earlier post in the channel has gone, so a reply may. `None` hands it back unsent, and
/// dropping this leaves the postbox to find out whether it arrived.
pub type ReplyPermit = oneshot::Sender<Option<DeliveredReply>>;

/// Word that a command's reply has arrived.
#[derive(Debug)]
pub struct DeliveredReply {
    pub message: Option<MessageId>,
    /// A long post goes on in further messages, which are left to the postbox.
    pub is_whole: bool,
}

/// What to say to the person who sent a command.
#[derive(Debug)]
pub enum Handled {
    Public {
        post: Arc<Post>,
        number: PostNumber,
        turn: oneshot::Receiver<ReplyPermit>,
        /// The command carried a secret, so the post must not be its reply.
        is_secret: bool,
        /// A private word to follow.
        aside: Option<Post>,
    },
    Private(Post),
    /// Private posts, each with a file that may fill its message.
    Files(Vec<Post>),
    Refused(Post),
    Menu(Menu),
    Modal(Modal),
    /// This interaction has been acted on before.
    Repeated,
}

#[expect(clippy::large_enum_variant, reason = "there is one for a command")]
enum Looked {
    Handled(Handled),
    /// What was worked out is to be stored.
    Then(Request),
}

impl Tables {
    pub async fn open(
        store: Store,
        games: Games,
        dice: Arc<Mutex<dyn Dice>>,
        clock: Clock,
    ) -> Stored<Arc<Self>> {
        let upgrade = |tx: &mut Tx| tx.upgrade(&STORED_TYPES).and_then(|()| tx.heartbeat());
        let last = store.write(upgrade).await?;
        let start = clock.read();
        let at = start.wall.as_second();
        // All the time since the last run's last heartbeat was an outage.
        let lost = last.map_or(0, |last| last.lost + (at - last.at));
        let tables = Arc::new(Self {
            store,
            library: library::Library::new(games),
            dice,
            clock,
            play_clock: PlayClock::start(start, lost).into(),
            workshop: Semaphore::new(WORKERS),
            much_memory: Default::default(),
            earliest_alarm: i64::MIN.into(),
            searching: Default::default(),
            waiting: Mutex::default(),
        });
        tables.finish_erasures().await.map(|()| tables)
    }

    /// On the writer's thread, in its turn.
    async fn with_the_writer<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self, &mut Writer) -> Stored<T> + Send + 'static,
    ) -> Stored<T> {
        let tables = Arc::clone(self);
        self.store.with_the_writer(move |writer| work(&tables, writer)).await
    }

    /// Shows `work` the caller's table on a reader's thread, where it can change nothing.
    async fn look_at<T: Send + 'static>(
        self: &Arc<Self>,
        caller: &Caller,
        work: impl FnOnce(&mut OpenTable) -> T + Send + 'static,
    ) -> Stored<T> {
        let (tables, caller) = (Arc::clone(self), caller.clone());
        let look = move |tx: Tx| {
            Ok(work(&mut OpenTable::open(&tables.library, tx, &caller, tables.now(), &mut Random)?))
        };
        self.store.read(look).await
    }

    /// Commits the new state, its log entries and the posts that it owes, or nothing.
    pub async fn handle(
        self: &Arc<Self>,
        id: InteractionId,
        caller: &Caller,
        request: Request,
        postbox: Arc<dyn Postbox>,
    ) -> Stored<Handled> {
        let request = match request {
            Request::Privacy(request) => return self.privacy(caller.user, request).await,
            Request::Press(Press::Forget) => {
                return self.forget(caller.user, postbox).await;
            }
            Request::Book(request) => return self.export_story(caller, request).await,
            Request::Gm(GmRequest::Reset) => return self.offer_reset(caller).await,
            _ if !request.only_looks() => request,
            _ => match self.look(caller, request, &*postbox).await? {
                Looked::Handled(answer) => return Ok(answer),
                Looked::Then(request) => request,
            },
        };
        self.take_turn(id, caller, request, postbox).await
    }

    async fn look(
        self: &Arc<Self>,
        caller: &Caller,
        it: Request,
        postbox: &dyn Postbox,
    ) -> Stored<Looked> {
        let (is_gm, mut decided) =
            self.look_at(caller, |table| (table.is_gm(), decide(table, it))).await?;
        let trouble = postbox.trouble(caller).filter(|_| is_gm);
        if let Ok(Reply::Later(work)) = decided {
            decided = self.in_the_workshop(work).await?;
        }
        Ok(Looked::Handled(match decided {
            Ok(Reply::Then(it)) => return Ok(Looked::Then(*it)),
            Ok(Reply::Private(post)) => Handled::Private(post.warning(trouble)),
            Ok(_) => Handled::Repeated,
            Err(TableError::Store(error)) => return Err(error),
            Err(refusal) => Handled::Refused(Post::refusal(&refusal, None).warning(trouble)),
        }))
    }

    /// Does long work with no connection held, away from the runtime's threads.
    pub async fn in_the_workshop<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Stored<T> {
        let _bench = self.workshop.acquire().await;
        in_a_thread(work).await
    }

    /// A post is worth sending without one that is gone, or cannot be read.
    pub async fn portraits_for(&self, post: &Post) -> BTreeMap<PortraitId, Vec<u8>> {
        let mut found = BTreeMap::new();
        for id in post.portraits() {
            let read = self.store.read(move |mut tx| tx.portrait(id));
            found.extend(read.await.ok().flatten().map(|jpeg| (id, jpeg)));
        }
        found
    }

    /// What an earlier run committed and may not have sent.
    pub async fn backlog(&self) -> Stored<Vec<Owing<Arc<Post>>>> {
        self.store.read(|mut tx| tx.outbox()).await
    }

    /// Clears posts from the outbox, in one write. Each comes with whether it is a summary.
    pub async fn clear(&self, sent: Vec<(Delivery, bool)>) -> Stored<()> {
        let now = self.now();
        let [soon, later] = [board::COALESCING, board::IN_MID_TURN].map(|it| now.play + it);
        let clear = move |tx: &mut Tx| {
            tx.mark_delivered(sent.iter().map(|it| it.0))?;
            for (is_a_summary, due) in [(true, soon), (false, later)] {
                let channels = sent.iter().filter(|it| it.1 == is_a_summary).map(|it| it.0.channel);
                tx.outdate_boards(&channels.collect(), due, soon)?;
            }
            // Discord repeats an event only when a connection resumes, which it must within minutes.
            tx.forget_interactions(now.wall - SignedDuration::from_hours(1))
        };
        self.store.write(clear).await
    }

    pub async fn close(&self) -> Stored<()> {
        self.store.close().await
    }
}
