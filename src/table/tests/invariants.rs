//! What holds throughout random play, in every game and kind of conflict.

use proptest::prelude::*;

use super::random_play::{CommandChooser, marker_of};
use super::*;
use crate::dice::KeptDie;
use crate::ids::UserId;
use crate::rules::model::spec::ModeId;
use crate::store::{LogFilter, Tx};
use crate::table::handling::Handled;
use crate::table::input::press::Press;
use crate::table::input::request::{ConflictRequest, GmRequest, Request};
use crate::table::open::steps::UndoStep;
use crate::table::open::undo::UndoMode;
use crate::testing::seeded;

const MOST_COMMANDS: usize = 60;

/// Plays each kind of conflict of each game. `send` sends every command, and `at_the_end` is given
/// each table once its play is over.
fn play_every_game(
    seed: u64,
    mut send: impl AsyncFnMut(&mut TestTable, UserId, Request),
    mut at_the_end: impl AsyncFnMut(TestTable),
) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    for game in bundled().all() {
        for mode in game.modes() {
            let play = play_a_conflict(game.spec().id.0.as_str(), mode.spec().id, seed, &mut send);
            let table = runtime.block_on(play);
            runtime.block_on(at_the_end(table));
        }
    }
}

/// Plays for so many commands, or to the conflict's end.
async fn play_a_conflict(
    game: &str,
    kind: ModeId,
    seed: u64,
    send: &mut impl AsyncFnMut(&mut TestTable, UserId, Request),
) -> TestTable {
    let mut table = TestTable::in_a_conflict(game, kind, seed).await;
    let mut chooser = CommandChooser::new(seed);
    let mut sent = 0;
    let mut effective = 0;
    while sent < MOST_COMMANDS {
        let before = table.snapshot().await.record;
        if before.state.ongoing_conflict().is_err() {
            break;
        }
        let (user, request) = chooser.next_command(&before);
        send(&mut table, user, request).await;
        sent += 1;
        if table.state().await != before.state {
            effective += 1;
        }
    }
    assert!(2 * effective >= sent, "{game} {kind}: {effective} of {sent} changed the game");
    table
}

/// The dice of each roll that the latest step made, hidden or not.
async fn dice_of_the_last_step(table: &TestTable) -> Vec<Vec<KeptDie>> {
    let read = |mut tx: Tx| tx.last_step(CHANNEL);
    let step: UndoStep = table.tables.store.read(read).await.unwrap().unwrap();
    step.thrown.into_iter().map(|thrown| thrown.faces).collect()
}

/// Delivers every post, and then has the user's data deleted.
async fn erase(user: UserId, table: &mut TestTable) {
    for owed_post in table.tables.backlog().await.unwrap() {
        table.deliver(owed_post.number).await;
    }
    assert!(matches!(table.send(user, Request::Press(Press::Forget)).await, Handled::Private(_)));
}

/// Every byte of the database's files, as text.
fn all_that_is_on_disk(table: &TestTable) -> String {
    let read = |name| std::fs::read(table.folder.path().join(name)).unwrap();
    String::from_utf8_lossy(&[read("t.db"), read("t.db-wal")].concat()).into_owned()
}

async fn count_words_in_the_log(user: UserId, table: &TestTable) -> usize {
    let read = |mut tx: Tx| tx.entries(CHANNEL, &LogFilter::default(), 10_000);
    let log = table.tables.store.read(read).await.unwrap().entries;
    let marker = marker_of(user);
    log.iter().map(|logged| format!("{:?}", logged.entry).matches(&marker).count()).sum()
}

fn check_that_refusals_change_nothing(seed: u64) {
    let mut refusals = 0;
    let send = async |table: &mut TestTable, user, request| {
        let before = table.snapshot().await;
        if let Handled::Refused(_) = table.send(user, request).await {
            assert_eq!(table.snapshot().await, before);
            refusals += 1;
        }
    };
    play_every_game(seed, send, async |_| {});
    assert!(refusals > 0);
}

/// Sends a command, undoes it, and sends it again.
async fn send_undo_and_resend(table: &mut TestTable, user: UserId, request: Request) {
    let before = table.snapshot().await;
    table.send(user, request.clone()).await;
    // A request to join is no step.
    let asks_to_join = matches!(request, Request::Conflict(ConflictRequest::Join { .. }));
    if asks_to_join || table.state().await == before.record.state {
        return;
    }
    let first_dice = dice_of_the_last_step(table).await;

    table.play(GM, Request::Gm(GmRequest::Undo(UndoMode::OnlyIfUnobstructed))).await;
    let undone = table.snapshot().await;
    assert_eq!(undone.record.state, before.record.state, "{request:?}");
    assert_eq!(undone.sheets, before.sheets, "{request:?}");

    table.send(user, request.clone()).await;
    assert_eq!(dice_of_the_last_step(table).await, first_dice, "{request:?}");
}

/// Erases a different user at the end of each conflict.
fn check_erasure(seed: u64) {
    let mut users = [GM, PLAYERS[0], PLAYERS[1]];
    users.rotate_left(seed as usize % 3);
    let mut words_erased = 0;
    let send = async |table: &mut TestTable, user, request| {
        table.send(user, request).await;
    };
    let at_the_end = async |mut table: TestTable| {
        users.rotate_left(1);
        let [erased, other, _] = users;
        words_erased += count_words_in_the_log(erased, &table).await;
        let others_words = count_words_in_the_log(other, &table).await;

        erase(erased, &mut table).await;
        let on_disk = all_that_is_on_disk(&table);
        assert!(!on_disk.contains(&marker_of(erased)));
        assert!(!on_disk.contains(&erased.0.to_string()));

        assert!(on_disk.contains(&other.0.to_string()));
        assert_eq!(count_words_in_the_log(other, &table).await, others_words);
        table.play(other, Request::Conflict(ConflictRequest::Status)).await;
    };
    play_every_game(seed, send, at_the_end);
    assert!(words_erased > 0);
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn a_refusal_changes_nothing(seed: u64) {
        check_that_refusals_change_nothing(seed);
    }

    #[test]
    fn undo_restores_the_game_and_gives_no_free_reroll(seed: u64) {
        play_every_game(seed, send_undo_and_resend, async |_| {});
    }

    #[test]
    fn erasure_takes_all_of_one_users_words_and_nobody_elses(seed: u64) {
        check_erasure(seed);
    }
}
