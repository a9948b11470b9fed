//! A table with a real database, and no Discord.

mod fourth_game;
mod invariants;
mod random_play;
mod transactions;

use std::sync::{Arc, Mutex};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

use super::Tables;
use super::commands::additions::AddRequest;
use super::commands::conflicts::StartRequest;
use super::commands::erasure::NoCourier;
use super::handling::Handled;
use super::input::caller::Caller;
use super::input::request::{CharacterRequest, ConflictRequest, Request, SheetDetails};
use super::open::record::Record;
use super::output::post::Post;
use crate::clock::Clock;
use crate::dice::Dice;
use crate::game_file::bundled;
use crate::ids::{ChannelId, InteractionId, PostNumber, ServerId, UserId};
use crate::rules::game::Games;
use crate::rules::model::character::Sheet;
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::{Opening, State};
use crate::store::{Delivery, Store, Tx};
use crate::table::SentPost;
use crate::text::Typed;

// As long as Discord's, so that a search of the database finds nothing else.
const GM: UserId = UserId(910_000_000_000_000_001);
const PLAYERS: [UserId; 2] = [UserId(920_000_000_000_000_002), UserId(930_000_000_000_000_003)];
const SERVER: ServerId = ServerId(9);
const CHANNEL: ChannelId = ChannelId(7);

struct SeededDice(StdRng);

impl Dice for SeededDice {
    fn roll(&mut self, sides: u32) -> u32 {
        self.0.random_range(1..=sides)
    }
}

/// One channel, whose posts stay in the outbox until a test delivers them.
struct TestTable {
    tables: Arc<Tables>,
    last_interaction: InteractionId,
    /// The database is `t.db` in it.
    folder: TempDir,
}

/// What is stored for the table and its players.
#[derive(Debug, PartialEq)]
struct TableSnapshot {
    record: Record,
    sheets: Vec<Sheet>,
    /// How many are in the outbox.
    posts: usize,
}

impl TestTable {
    async fn new(games: Games, dice: impl Dice + 'static) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path().join("t.db").to_str().unwrap()).await.unwrap();
        let dice = Arc::new(Mutex::new(dice));
        let tables = Tables::open(store, games, dice, Clock::default()).await.unwrap();
        Self { tables, last_interaction: InteractionId(0), folder }
    }

    /// Elf and Dwarf against the GM's Noble and Page, with the players to act.
    async fn in_a_conflict(game: &str, kind: ModeId, seed: u64) -> Self {
        let mut table = Self::new(bundled(), SeededDice(StdRng::seed_from_u64(seed))).await;
        table.start(game, kind).await;
        table.join(PLAYERS[0], "Elf", None).await;
        table.add_npc("Noble").await;
        table.join(PLAYERS[1], "Dwarf", None).await;
        table.add_npc("Page").await;

        let mut opening = Opening { first: Some("Players".into()), ..Opening::default() };
        if game == "Crossroads SF" && kind == ModeId::Combat {
            opening.range = Some("Adjacent".into());
        }
        table.play(GM, Request::Conflict(ConflictRequest::Begin(opening))).await;
        table
    }

    async fn start(&mut self, game: &str, kind: ModeId) {
        let conflict =
            StartRequest { kind: Some(kind), system: Some(game.into()), ..StartRequest::default() };
        self.play(GM, Request::Conflict(ConflictRequest::Start(conflict))).await;
    }

    /// Makes a character for a player, and joins the conflict with them.
    async fn join(&mut self, user: UserId, name: &str, stats: Option<&str>) {
        let with = SheetDetails { stats: stats.map(Typed::from), ..SheetDetails::default() };
        let create = CharacterRequest::Create { name: name.into(), system: None, npc: false, with };
        self.send(user, Request::Character(create)).await;

        let join = ConflictRequest::Join { character: None, team: None };
        self.play(user, Request::Conflict(join)).await;
    }

    async fn add_npc(&mut self, name: &str) {
        let addition = AddRequest { name: name.into(), ..AddRequest::default() };
        self.play(GM, Request::Conflict(ConflictRequest::Add(addition))).await;
    }

    async fn send(&mut self, user: UserId, request: Request) -> Handled {
        self.last_interaction.0 += 1;
        let caller = Caller { user, channel: CHANNEL, server: SERVER, ..Caller::default() };
        let postbox = Arc::new(NoCourier);
        self.tables.handle(self.last_interaction, &caller, request, postbox).await.unwrap()
    }

    /// Sends what must be accepted, and returns all that its sender is told.
    async fn play(&mut self, user: UserId, request: Request) -> String {
        match self.send(user, request).await {
            Handled::Public { post, aside, .. } => format!("{post:?} {aside:?}"),
            Handled::Private(receipt) => format!("{receipt:?}"),
            other => panic!("{other:?}"),
        }
    }

    /// Notes that a post has arrived just now.
    async fn deliver(&self, post: PostNumber) {
        let delivery =
            Delivery { channel: CHANNEL, post, message: None, at: self.tables.now().play };
        let is_a_summary = false;
        self.tables.note_delivered(vec![SentPost { delivery, is_a_summary }]).await.unwrap();
    }

    async fn snapshot(&self) -> TableSnapshot {
        let read = |mut tx: Tx| {
            let sheets = PLAYERS.map(|user| tx.sheets_of(SERVER, user).unwrap()).concat();
            let posts = tx.outbox::<Post>()?.len();
            Ok(TableSnapshot { record: tx.table(CHANNEL)?.unwrap(), sheets, posts })
        };
        self.tables.store.read(read).await.unwrap()
    }

    async fn state(&self) -> State {
        self.snapshot().await.record.state
    }
}
