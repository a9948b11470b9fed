//! Repeated interactions, commands that share a transaction, and when a deadline starts.

use std::collections::BTreeMap;
use std::sync::Arc;

use serenity::futures::future::join_all;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Executor};

use super::*;
use crate::ids::{ChannelId, InteractionId, UserId};
use crate::rules::model::spec::ModeId;
use crate::store::Tx;
use crate::table::handling::Handled;
use crate::table::input::caller::Caller;
use crate::table::input::request::{GmRequest, Request, SettingsRequest};

async fn social_conflict() -> TestTable {
    TestTable::in_a_conflict("Crossroads SF", ModeId::Social, 0).await
}

fn gm_next() -> Request {
    Request::Gm(GmRequest::Next)
}

/// Moves the clock on, and serves each alarm on the way.
#[cfg(feature = "practice")]
async fn pass_time(table: &TestTable, mut seconds: i64) {
    while seconds > 0 {
        seconds -= table.tables.skip(seconds).await.unwrap();
        while table.tables.serve_a_deadline(Arc::new(NoCourier)).await.unwrap() {}
    }
}

#[cfg(feature = "practice")]
#[tokio::test]
async fn a_deadline_runs_from_when_its_ping_arrives() {
    let mut table = social_conflict().await;
    let deadline =
        SettingsRequest::Set { name: "deadline".into(), value: "1h".into(), scope: None };
    table.send(GM, Request::Settings(deadline)).await;
    let before = table.snapshot().await;

    pass_time(&table, 5 * 3600).await;
    assert_eq!(table.snapshot().await.posts, before.posts);

    table.deliver(before.record.last_post).await;
    pass_time(&table, 3500).await;
    assert_eq!(table.state().await, before.record.state);

    pass_time(&table, 200).await;
    let state = table.state().await;
    let whose_turn = crate::report::markdown(state.ongoing_conflict().unwrap().whose_turn());
    assert_eq!(whose_turn, "Round 1 · Opponents");
}

#[tokio::test]
async fn a_repeated_interaction_does_nothing() {
    let mut table = social_conflict().await;
    table.send(GM, gm_next()).await;
    let before = table.snapshot().await;

    // The next command gets the same interaction id as the last.
    table.last_interaction.0 -= 1;
    assert!(matches!(table.send(GM, gm_next()).await, Handled::Repeated));
    assert_eq!(table.snapshot().await, before);
}

/// Sends `/gm next`, and says in a word what came of it.
async fn outcome_of_next(
    table: &TestTable,
    id: InteractionId,
    user: UserId,
    channel: ChannelId,
) -> &'static str {
    let caller = Caller { user, channel, server: SERVER, ..Caller::default() };
    match table.tables.handle(id, &caller, gm_next(), Arc::new(NoCourier)).await {
        Ok(Handled::Public { .. }) => "done",
        Ok(Handled::Repeated) => "repeated",
        Ok(_) => "refused",
        Err(_) => "failed",
    }
}

#[tokio::test]
async fn commands_that_share_a_transaction_succeed_and_fail_apart() {
    const DAMAGED_CHANNEL: ChannelId = ChannelId(8);
    let table = social_conflict().await;
    let damage = |tx: &mut Tx| tx.save_table(SERVER, DAMAGED_CHANNEL, &"not a record");
    table.tables.store.write(damage).await.unwrap();
    let before = table.snapshot().await;

    // The writer is kept busy until all five commands are waiting for it.
    let (hold, released) = std::sync::mpsc::channel::<()>();
    table.tables.store.give_the_writer(move |_| released.recv().unwrap_or_default());
    let commands = join_all([
        outcome_of_next(&table, InteractionId(101), GM, CHANNEL),
        outcome_of_next(&table, InteractionId(102), GM, DAMAGED_CHANNEL),
        outcome_of_next(&table, InteractionId(101), GM, CHANNEL),
        outcome_of_next(&table, InteractionId(103), PLAYERS[0], CHANNEL),
        outcome_of_next(&table, InteractionId(104), GM, CHANNEL),
    ]);
    let (outcomes, ()) = tokio::join!(biased; commands, async { drop(hold) });

    assert_eq!(outcomes, ["done", "failed", "repeated", "refused", "done"]);
    assert_eq!(table.snapshot().await.posts, before.posts + 4);
}

#[tokio::test]
async fn a_board_with_no_table_holds_up_no_other() {
    let table = social_conflict().await;
    let sql = "UPDATE boards SET play_due = 1;
         INSERT INTO boards (channel, conflict, play_due) VALUES (77, 1, 0)";
    let options = SqliteConnectOptions::new().filename(table.folder.path().join("t.db"));
    options.connect().await.unwrap().execute(sql).await.unwrap();

    let due_boards = table.tables.due_boards(false).await.unwrap();
    let has_a_post: BTreeMap<ChannelId, bool> =
        due_boards.iter().map(|due| (due.board.channel, due.post.is_some())).collect();
    assert_eq!(has_a_post, [(CHANNEL, true), (ChannelId(77), false)].into());
}
