//! Invariants over random play, against a real database.

use proptest::prelude::*;
use proptest::sample::select;
use serenity::futures::future::join_all;

use super::erasure::NoCourier as Nowhere;
use super::record::Record;
use super::*;
use crate::dice::Random;
use crate::ids::{ServerId, UserId};
use crate::rules::model::{ActionInput, GoalInput, ModeId, Opening, Sheet};
use crate::rules::play::{Correction, FreeRoll, Summons};
use crate::testing::seeded;
use crate::text::{Authored, Typed};

const GM: u64 = 1;
const CHANNEL: ChannelId = ChannelId(7);

struct Party {
    tables: Tables,
    sent: u64,
    _folder: tempfile::TempDir,
}

#[derive(Debug, PartialEq)]
struct Stored {
    record: Record,
    sheets: Vec<Sheet>,
    posts: usize,
}

impl Party {
    /// Elf and Dwarf, played by users 2 and 3, against the GM's Noble and Page.
    async fn begin(kind: ModeId) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path().join("t.db").to_str().unwrap()).await.unwrap();
        let tables = Tables::open(
            store,
            crate::rules::games::bundled(),
            Arc::new(Mutex::new(Random)),
            Clock::default(),
        )
        .await
        .unwrap();
        let mut party = Self { tables, sent: 0, _folder: folder };
        let start = ConflictRequest::Start(NewConflict {
            encounter: None,
            kind: Some(kind),
            system: None,
            name: None,
            goal: GoalInput::default(),
        });
        party.send(GM, Request::Conflict(start)).await;
        for (user, name, npc) in [(2, "Elf", "Noble"), (3, "Dwarf", "Page")] {
            let create = CharacterRequest::Create {
                name: name.into(),
                system: None,
                npc: false,
                with: Particulars { stats: None, avatar: None },
            };
            party.send(user, Request::Character(create)).await;
            party
                .send(
                    user,
                    Request::Conflict(ConflictRequest::Join { character: None, team: None }),
                )
                .await;
            let add = ConflictRequest::Add(Addition {
                name: npc.into(),
                team: None,
                stats: None,
                count: None,
                owner: None,
            });
            party.send(GM, Request::Conflict(add)).await;
        }
        let opening = Opening {
            first: Some("Players".into()),
            range: (kind == ModeId::Combat).then(|| "Adjacent".into()),
            ..Opening::default()
        };
        party.send(GM, Request::Conflict(ConflictRequest::Begin(opening))).await;
        party
    }

    async fn send(&mut self, user: u64, request: Request) -> Handled {
        self.sent += 1;
        let caller = Caller {
            user: UserId(user),
            channel: CHANNEL,
            server: ServerId(9),
            ..Caller::default()
        };
        self.tables.handle(InteractionId(self.sent), &caller, request, &Nowhere).await.unwrap()
    }

    async fn stored(&self) -> Stored {
        let mut tx = self.tables.store.read().await.unwrap();
        let mut sheets = Vec::new();
        for user in [2, 3] {
            sheets.extend(tx.active_character(ServerId(9), UserId(user)).await.unwrap());
        }
        Stored {
            record: tx.table(CHANNEL).await.unwrap().unwrap(),
            sheets,
            posts: tx.outbox::<Post>().await.unwrap().len(),
        }
    }
}

fn typed(options: &'static [&'static str]) -> impl Strategy<Value = Typed> {
    select(options).prop_map(Typed::from)
}

fn anyone() -> impl Strategy<Value = Typed> {
    typed(&["Elf", "Dwarf", "Noble", "Page"])
}

/// Legal and illegal commands alike, each with who sends it.
fn command() -> impl Strategy<Value = (u64, Request)> {
    let act = |intent, actions| {
        let aim = prop::option::of(typed(&[
            "lower their Decorum",
            "lower their Decorum",
            "restore",
            "withdraw",
        ]));
        (1..4u64, typed(actions), prop::option::of(anyone()), aim, prop::option::of(anyone()))
            .prop_map(move |(user, action, target, aim, npc)| {
                let (with, description) = (
                    Some("Social".into()),
                    Some(Authored { by: UserId(user), text: "Speaks.".into() }),
                );
                let target = target.filter(|_| intent == Intent::Declare);
                let input = ActionInput {
                    action: Some(action),
                    target,
                    aim,
                    with,
                    description,
                    ..ActionInput::default()
                };
                (
                    user,
                    Request::Act(Form {
                        character: npc.filter(|_| user == GM),
                        ..Form::new(intent, input)
                    }),
                )
            })
    };
    let gm = prop_oneof![
        Just(GmRequest::Next),
        anyone().prop_map(|who| GmRequest::Rest { who, wounds: None }),
        anyone().prop_map(|who| GmRequest::Call {
            who,
            summons: Summons { stat: "B".into(), against: None, mods: None, group: true }
        }),
        (1..6u32, any::<bool>()).prop_map(|(roll, reroll)| GmRequest::Outcome {
            roll: roll.to_string().into(),
            correction: Correction { mods: Some("a1".into()), reroll, outcome: None },
        }),
    ];
    let other = prop_oneof![
        anyone().prop_map(|character| Request::Conflict(ConflictRequest::Remove { character })),
        Just(Request::Conflict(ConflictRequest::Join { character: None, team: None })),
        (anyone(), typed(&["S1", "S2", "S?"])).prop_map(|(name, stats)| {
            Request::Character(CharacterRequest::Edit {
                name,
                rename: None,
                with: Particulars { stats: Some(stats), avatar: None },
            })
        }),
    ];
    let fight = (
        1..4u64,
        typed(&["Attack", "Quick Attack", "Charge", "Move", "Brace"]),
        anyone(),
        anyone(),
        any::<bool>(),
    );
    let fight = fight.prop_map(|(user, action, target, npc, held)| {
        let when = held
            .then(|| Authored { by: UserId(user), text: "someone attacks".into() })
            .filter(|_| action.as_str() == "Quick Attack");
        let input = ActionInput {
            action: Some(action),
            target: Some(target),
            when,
            ..ActionInput::default()
        };
        (
            user,
            Request::Act(Form {
                character: Some(npc).filter(|_| user == GM),
                ..Form::new(Intent::Declare, input)
            }),
        )
    });
    prop_oneof![
        8 => fight,
        8 => act(Intent::Declare, &["Offensive", "Offensive", "Manoeuvre"]),
        2 => act(Intent::Defend, &["Defensive"]),
        3 => (1..4u64).prop_map(|user| (user, Request::Roll(RollRequest { roll: FreeRoll::default(), against: None, assist: None, character: None }))),
        3 => (select(&[GM, GM, GM, 2]), gm.prop_map(Request::Gm)),
        2 => (1..4u64, other),
    ]
}

/// Each throw in a reply: the dice, the modifiers and the total.
fn throws(answer: &Handled) -> Vec<String> {
    let Handled::Public { post, .. } = answer else { return Vec::new() };
    post.lines
        .iter()
        .flat_map(|entry| entry.lines())
        .filter(|line| line.starts_with("3d6"))
        .map(String::from)
        .collect()
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(future)
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_refusal_changes_nothing(kind in select(&[ModeId::Social, ModeId::Combat]), commands in prop::collection::vec(command(), 80)) {
        block_on(async {
            let (mut party, mut refusals) = (Party::begin(kind).await, 0);
            for (user, request) in commands {
                let before = party.stored().await;
                if let Handled::Refused(_) = party.send(user, request).await {
                    assert_eq!(party.stored().await, before);
                    refusals += 1;
                }
            }
            assert!(refusals > 0);
        });
    }

    #[test]
    fn undo_restores_the_game_and_gives_no_free_reroll(kind in select(&[ModeId::Social, ModeId::Combat]), commands in prop::collection::vec(command(), 80)) {
        block_on(async {
            let (mut party, mut undone) = (Party::begin(kind).await, 0);
            for (user, request) in commands {
                let before = party.stored().await;
                let first = party.send(user, request.clone()).await;
                let is_a_request = matches!(request, Request::Conflict(ConflictRequest::Join { .. }));
                if is_a_request || party.stored().await.record.state == before.record.state {
                    continue;
                }
                party.send(GM, Request::Gm(GmRequest::Undo)).await;
                let restored = party.stored().await;
                assert_eq!((restored.record.state, restored.sheets), (before.record.state, before.sheets));
                assert_eq!(throws(&party.send(user, request).await), throws(&first));
                undone += 1;
            }
            assert!(undone > 0);
        });
    }
}

#[cfg(feature = "practice")]
#[tokio::test]
async fn a_deadline_runs_from_when_its_ping_arrives() {
    let mut party = Party::begin(ModeId::Social).await;
    party
        .send(
            GM,
            Request::Settings(SettingsRequest::Set {
                name: "deadline".into(),
                value: "1h".into(),
                scope: None,
            }),
        )
        .await;
    let pass = async |party: &Party, mut seconds: i64| {
        while seconds > 0 {
            seconds -= party.tables.skip(seconds).await.unwrap();
            while party.tables.ring(&Nowhere).await.unwrap() {}
        }
    };
    let before = party.stored().await;
    pass(&party, 5 * 3600).await;
    assert_eq!(party.stored().await.posts, before.posts);

    let ping = Delivery {
        channel: CHANNEL,
        post: before.record.last_post,
        message: None,
        at: party.tables.now().play,
    };
    party.tables.clear(&[ping]).await.unwrap();
    pass(&party, 3500).await;
    assert_eq!(party.stored().await.record.state, before.record.state);
    pass(&party, 200).await;
    assert_eq!(
        crate::report::markdown(party.stored().await.record.state.conflict().unwrap().whose_turn()),
        "Round 1 · Opponents"
    );
}

#[tokio::test]
async fn a_repeated_interaction_does_nothing() {
    let mut party = Party::begin(ModeId::Social).await;
    party.send(GM, Request::Gm(GmRequest::Next)).await;
    let before = party.stored().await;
    party.sent -= 1;
    assert!(matches!(party.send(GM, Request::Gm(GmRequest::Next)).await, Handled::Repeated));
    assert_eq!(party.stored().await, before);
}

#[tokio::test]
async fn commands_that_share_a_transaction_succeed_and_fail_apart() {
    let party = Party::begin(ModeId::Social).await;
    let mut writer = party.tables.store.writer().await;
    let mut tx = writer.begin().await.unwrap();
    tx.save_table(ServerId(9), ChannelId(8), &"not a record").await.unwrap();
    tx.commit().await.unwrap();

    let (before, next) = (party.stored().await, || Request::Gm(GmRequest::Next));
    let send = async |(id, user, channel)| {
        let caller = Caller {
            user: UserId(user),
            channel: ChannelId(channel),
            server: ServerId(9),
            ..Caller::default()
        };
        match party.tables.handle(InteractionId(id), &caller, next(), &Nowhere).await {
            Ok(Handled::Public { .. }) => "done",
            Ok(Handled::Repeated) => "repeated",
            Ok(_) => "refused",
            Err(_) => "failed",
        }
    };
    let sent =
        join_all([(101, GM, 7), (102, GM, 8), (101, GM, 7), (103, 2, 7), (104, GM, 7)].map(send));
    let (answers, ()) = tokio::join!(biased; sent, async { drop(writer) });
    assert_eq!(answers, ["done", "failed", "repeated", "refused", "done"]);
    assert_eq!(party.stored().await.posts, before.posts + 4);
}
