//! A table with a real database, and no Discord.

mod fourth_game;
mod invariants;
mod random_play;
mod transactions;

use std::collections::BTreeMap;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::commands::erasure::NoCourier as Nowhere;
use super::prelude::*;
use crate::game_file::bundled;
use crate::store::Delivery;

// As long as Discord's, so that a search of the database finds nothing else.
const GM: UserId = UserId(910_000_000_000_000_001);
const PLAYERS: [UserId; 2] = [UserId(920_000_000_000_000_002), UserId(930_000_000_000_000_003)];
const SERVER: ServerId = ServerId(9);
const CHANNEL: ChannelId = ChannelId(7);

struct Seeded(StdRng);

impl Dice for Seeded {
    fn roll(&mut self, sides: u32) -> u32 {
        self.0.random_range(1..=sides)
    }
}

struct TestTable {
    tables: Arc<Tables>,
    sent: u64,
    folder: tempfile::TempDir,
}

#[derive(Debug, PartialEq)]
struct Snapshot {
    record: Record,
    sheets: Vec<Sheet>,
    posts: usize,
}

impl TestTable {
    async fn sit_down(games: Games, dice: impl Dice + 'static) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path().join("t.db").to_str().unwrap()).await.unwrap();
        let tables = Tables::open(store, games, Arc::new(Mutex::new(dice)), Clock::default());
        Self { tables: tables.await.unwrap(), sent: 0, folder }
    }

    /// Elf and Dwarf against the GM's Noble and Page.
    async fn begin(game: &str, kind: ModeId, seed: u64) -> Self {
        let mut party = Self::sit_down(bundled(), Seeded(StdRng::seed_from_u64(seed))).await;
        party.start(game, kind).await;
        for (user, name, npc) in [(PLAYERS[0], "Elf", "Noble"), (PLAYERS[1], "Dwarf", "Page")] {
            party.join(user, name, None).await;
            party.add(npc, None).await;
        }
        let range = (game == "Crossroads SF" && kind == ModeId::Combat).then(|| "Adjacent".into());
        let opening = Opening { first: Some("Players".into()), range, ..Opening::default() };
        party.play(GM, Request::Conflict(ConflictRequest::Begin(opening))).await;
        party
    }

    async fn start(&mut self, game: &str, kind: ModeId) {
        let start =
            NewConflict { kind: Some(kind), system: Some(game.into()), ..Default::default() };
        self.play(GM, Request::Conflict(ConflictRequest::Start(start))).await;
    }

    async fn join(&mut self, user: UserId, name: &str, stats: Option<&str>) {
        let with = SheetDetails { stats: stats.map(Typed::from), avatar: None, portrait: None };
        let create = CharacterRequest::Create { name: name.into(), system: None, npc: false, with };
        self.send(user, Request::Character(create)).await;
        self.play(user, Request::Conflict(ConflictRequest::Join { character: None, team: None }))
            .await;
    }

    async fn add(&mut self, name: &str, stats: Option<&str>) {
        let add =
            Addition { name: name.into(), stats: stats.map(Typed::from), ..Default::default() };
        self.play(GM, Request::Conflict(ConflictRequest::Add(add))).await;
    }

    async fn send(&mut self, user: UserId, request: Request) -> Handled {
        self.sent += 1;
        let caller = Caller { user, channel: CHANNEL, server: SERVER, ..Caller::default() };
        self.tables
            .handle(InteractionId(self.sent), &caller, request, Arc::new(Nowhere))
            .await
            .unwrap()
    }

    /// Sends what must be accepted, and returns all that its sender is told.
    async fn play(&mut self, user: UserId, request: Request) -> String {
        match self.send(user, request).await {
            Handled::Public { post, aside, .. } => format!("{post:?} {aside:?}"),
            Handled::Private(receipt) => format!("{receipt:?}"),
            other => panic!("{other:?}"),
        }
    }

    async fn stored(&self) -> Snapshot {
        let read = |mut tx: Tx| {
            let sheets = PLAYERS.map(|user| tx.sheets_of(SERVER, user).unwrap()).concat();
            let posts = tx.outbox::<Post>()?.len();
            Ok(Snapshot { record: tx.table(CHANNEL)?.unwrap(), sheets, posts })
        };
        self.tables.store.read(read).await.unwrap()
    }
}
