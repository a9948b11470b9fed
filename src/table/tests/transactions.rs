//! Repeats, shared transactions, and when a deadline starts.

use serenity::futures::future::join_all;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Executor};

use super::*;

#[cfg(feature = "practice")]
#[tokio::test]
async fn a_deadline_runs_from_when_its_ping_arrives() {
    let mut party = Party::begin("Crossroads SF", ModeId::Social, 0).await;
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
            while party.tables.ring(Arc::new(Nowhere)).await.unwrap() {}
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
    party.tables.clear(vec![(ping, false)]).await.unwrap();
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
    let mut party = Party::begin("Crossroads SF", ModeId::Social, 0).await;
    party.send(GM, Request::Gm(GmRequest::Next)).await;
    let before = party.stored().await;
    party.sent -= 1;
    assert!(matches!(party.send(GM, Request::Gm(GmRequest::Next)).await, Handled::Repeated));
    assert_eq!(party.stored().await, before);
}

#[tokio::test]
async fn commands_that_share_a_transaction_succeed_and_fail_apart() {
    let party = Party::begin("Crossroads SF", ModeId::Social, 0).await;
    let damage = |tx: &mut Tx| tx.save_table(ServerId(9), ChannelId(8), &"not a record");
    party.tables.store.write(damage).await.unwrap();
    let (writer, held) = std::sync::mpsc::channel::<()>();
    party.tables.store.give_the_writer(move |_| held.recv().unwrap_or_default());

    let (before, next) = (party.stored().await, || Request::Gm(GmRequest::Next));
    let send = async |(id, user, channel)| {
        let caller =
            Caller { user, channel: ChannelId(channel), server: ServerId(9), ..Caller::default() };
        match party.tables.handle(InteractionId(id), &caller, next(), Arc::new(Nowhere)).await {
            Ok(Handled::Public { .. }) => "done",
            Ok(Handled::Repeated) => "repeated",
            Ok(_) => "refused",
            Err(_) => "failed",
        }
    };
    let sent = join_all(
        [(101, GM, 7), (102, GM, 8), (101, GM, 7), (103, PLAYERS[0], 7), (104, GM, 7)].map(send),
    );
    let (answers, ()) = tokio::join!(biased; sent, async { drop(writer) });
    assert_eq!(answers, ["done", "failed", "repeated", "refused", "done"]);
    assert_eq!(party.stored().await.posts, before.posts + 4);
}

#[tokio::test]
async fn a_board_with_no_table_holds_up_no_other() {
    let party = Party::begin("Crossroads SF", ModeId::Social, 0).await;
    let sql = "UPDATE boards SET play_due = 1; INSERT INTO boards (channel, conflict, play_due) VALUES (77, 1, 0)";
    let options = SqliteConnectOptions::new().filename(party.folder.path().join("t.db"));
    options.connect().await.unwrap().execute(sql).await.unwrap();
    let due = party.tables.due_boards(false).await.unwrap();
    let shown = BTreeMap::from_iter(due.iter().map(|it| (it.board.channel.0, it.post.is_some())));
    assert_eq!(shown, [(CHANNEL.0, true), (77, false)].into());
}
