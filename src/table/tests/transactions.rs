//! Repeated interactions, commands that share a transaction, and when a deadline starts.

use serenity::futures::future::join_all;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Executor};

use super::*;

async fn social_conflict() -> TestTable {
    TestTable::begin("Crossroads SF", ModeId::Social, 0).await
}

fn gm_next() -> Request {
    Request::Gm(GmRequest::Next)
}

/// Moves the clock on, and serves each alarm on the way.
#[cfg(feature = "practice")]
async fn pass_time(party: &TestTable, mut seconds: i64) {
    while seconds > 0 {
        seconds -= party.tables.skip(seconds).await.unwrap();
        while party.tables.ring(Arc::new(Nowhere)).await.unwrap() {}
    }
}

#[cfg(feature = "practice")]
#[tokio::test]
async fn a_deadline_runs_from_when_its_ping_arrives() {
    let mut party = social_conflict().await;
    let deadline =
        SettingsRequest::Set { name: "deadline".into(), value: "1h".into(), scope: None };
    party.send(GM, Request::Settings(deadline)).await;
    let before = party.stored().await;

    pass_time(&party, 5 * 3600).await;
    assert_eq!(party.stored().await.posts, before.posts);

    let ping = Delivery {
        channel: CHANNEL,
        post: before.record.last_post,
        message: None,
        at: party.tables.now().play,
    };
    party.tables.clear(vec![(ping, false)]).await.unwrap();
    pass_time(&party, 3500).await;
    assert_eq!(party.stored().await.record.state, before.record.state);

    pass_time(&party, 200).await;
    let state = party.stored().await.record.state;
    let whose_turn = crate::report::markdown(state.conflict().unwrap().whose_turn());
    assert_eq!(whose_turn, "Round 1 · Opponents");
}

#[tokio::test]
async fn a_repeated_interaction_does_nothing() {
    let mut party = social_conflict().await;
    party.send(GM, gm_next()).await;
    let before = party.stored().await;

    // The next command gets the same interaction id as the last.
    party.sent -= 1;
    assert!(matches!(party.send(GM, gm_next()).await, Handled::Repeated));
    assert_eq!(party.stored().await, before);
}

/// Sends `/gm next`, and says in a word what came of it.
async fn outcome_of_next(
    party: &TestTable,
    id: InteractionId,
    user: UserId,
    channel: ChannelId,
) -> &'static str {
    let caller = Caller { user, channel, server: ServerId(9), ..Caller::default() };
    match party.tables.handle(id, &caller, gm_next(), Arc::new(Nowhere)).await {
        Ok(Handled::Public { .. }) => "done",
        Ok(Handled::Repeated) => "repeated",
        Ok(_) => "refused",
        Err(_) => "failed",
    }
}

#[tokio::test]
async fn commands_that_share_a_transaction_succeed_and_fail_apart() {
    const DAMAGED_CHANNEL: ChannelId = ChannelId(8);
    let party = social_conflict().await;
    let damage = |tx: &mut Tx| tx.save_table(ServerId(9), DAMAGED_CHANNEL, &"not a record");
    party.tables.store.write(damage).await.unwrap();
    let before = party.stored().await;

    // The writer is kept busy until all five commands are waiting for it.
    let (hold, released) = std::sync::mpsc::channel::<()>();
    party.tables.store.give_the_writer(move |_| released.recv().unwrap_or_default());
    let commands = join_all([
        outcome_of_next(&party, InteractionId(101), GM, CHANNEL),
        outcome_of_next(&party, InteractionId(102), GM, DAMAGED_CHANNEL),
        outcome_of_next(&party, InteractionId(101), GM, CHANNEL),
        outcome_of_next(&party, InteractionId(103), PLAYERS[0], CHANNEL),
        outcome_of_next(&party, InteractionId(104), GM, CHANNEL),
    ]);
    let (outcomes, ()) = tokio::join!(biased; commands, async { drop(hold) });

    assert_eq!(outcomes, ["done", "failed", "repeated", "refused", "done"]);
    assert_eq!(party.stored().await.posts, before.posts + 4);
}

#[tokio::test]
async fn a_board_with_no_table_holds_up_no_other() {
    let party = social_conflict().await;
    let sql = "UPDATE boards SET play_due = 1;
         INSERT INTO boards (channel, conflict, play_due) VALUES (77, 1, 0)";
    let options = SqliteConnectOptions::new().filename(party.folder.path().join("t.db"));
    options.connect().await.unwrap().execute(sql).await.unwrap();

    let due_boards = party.tables.due_boards(false).await.unwrap();
    let has_a_post: BTreeMap<ChannelId, bool> =
        due_boards.iter().map(|due| (due.board.channel, due.post.is_some())).collect();
    assert_eq!(has_a_post, [(CHANNEL, true), (ChannelId(77), false)].into());
}
