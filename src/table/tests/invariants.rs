//! What holds throughout random play, in every game and kind of conflict.

use proptest::prelude::*;

use super::random_play::{Chooser, mark};
use super::*;
use crate::testing::seeded;

const STEPS: usize = 60;

/// Plays each kind of conflict for so many steps, or to its end. `step` sends each command.
fn play_all(
    seed: u64,
    mut step: impl AsyncFnMut(&mut TestTable, UserId, Request),
    mut end: impl AsyncFnMut(TestTable),
) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let games = bundled();
    let kinds = games
        .all()
        .flat_map(|game| game.modes().into_iter().map(|it| (&game.spec().id, it.spec().id)));
    for (game, kind) in kinds {
        runtime.block_on(async {
            let mut party = TestTable::begin(game.0.as_str(), kind, seed).await;
            let mut chooser = Chooser(StdRng::seed_from_u64(seed));
            let (mut state, mut steps, mut changes) = (party.stored().await.record.state, 0, 0);
            while steps < STEPS && state.conflict().is_ok() {
                let (user, request) = chooser.command(&party.stored().await.record);
                step(&mut party, user, request).await;
                let before = std::mem::replace(&mut state, party.stored().await.record.state);
                (steps, changes) = (steps + 1, changes + usize::from(state != before));
            }
            assert!(2 * changes >= steps, "{game} {kind}: {changes} of {steps} changed the game");
            end(party).await;
        });
    }
}

/// The dice of each roll that the latest step made, hidden or not.
async fn dice_thrown(party: &TestTable) -> Vec<Vec<crate::dice::KeptDie>> {
    let step = party.tables.store.read(|mut tx| tx.last_step(CHANNEL)).await;
    let step: crate::table::open::steps::UndoStep = step.unwrap().unwrap();
    step.thrown.into_iter().map(|it| it.faces).collect()
}

/// Every byte that is kept, once the posts have gone out and the user has been erased.
async fn bytes_without(user: UserId, party: &mut TestTable) -> String {
    let backlog = party.tables.backlog().await.unwrap();
    let at = party.tables.now().play;
    let sent =
        backlog.iter().map(|it| Delivery { channel: CHANNEL, post: it.number, message: None, at });
    party.tables.clear(Vec::from_iter(sent.map(|it| (it, false)))).await.unwrap();
    assert!(matches!(party.send(user, Request::Press(Press::Forget)).await, Handled::Private(_)));
    let files = ["t.db", "t.db-wal"].map(|it| std::fs::read(party.folder.path().join(it)).unwrap());
    String::from_utf8_lossy(&files.concat()).into_owned()
}

async fn words_in_the_log(user: UserId, party: &TestTable) -> usize {
    let read = |mut tx: Tx| tx.entries(CHANNEL, &LogFilter::default(), 10_000);
    let (all, _) = party.tables.store.read(read).await.unwrap();
    all.iter().map(|it| format!("{:?}", it.entry).matches(&mark(user)).count()).sum()
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn a_refusal_changes_nothing(seed: u64) {
        let mut refusals = 0;
        let step = async |party: &mut TestTable, user, request| {
            let before = party.stored().await;
            if let Handled::Refused(_) = party.send(user, request).await {
                assert_eq!(party.stored().await, before);
                refusals += 1;
            }
        };
        play_all(seed, step, async |_| {});
        assert!(refusals > 0);
    }

    #[test]
    fn undo_restores_the_game_and_gives_no_free_reroll(seed: u64) {
        let step = async |party: &mut TestTable, user, request: Request| {
            let before = party.stored().await;
            party.send(user, request.clone()).await;
            let is_a_request = matches!(request, Request::Conflict(ConflictRequest::Join { .. }));
            if is_a_request || party.stored().await.record.state == before.record.state {
                return;
            }
            let first = dice_thrown(party).await;
            party.play(GM, Request::Gm(GmRequest::Undo(Undoing::Truly))).await;
            let Snapshot { record, sheets, .. } = party.stored().await;
            assert_eq!((record.state, sheets), (before.record.state, before.sheets), "{request:?}");
            party.send(user, request.clone()).await;
            assert_eq!(dice_thrown(party).await, first, "{request:?}");
        };
        play_all(seed, step, async |_| {});
    }

    #[test]
    fn erasure_takes_all_of_one_users_words_and_nobody_elses(seed: u64) {
        let everyone = [GM, PLAYERS[0], PLAYERS[1]];
        let (mut turn, mut written) = (seed as usize % 3, 0);
        let end = async |mut party: TestTable| {
            turn += 1;
let (gone, other) = (everyone[turn % 3], everyone[(turn + 1) % 3]);
written += words_in_the_log(gone, &party).await;
            let theirs = words_in_the_log(other, &party).await;
            let bytes = bytes_without(gone, &mut party).await;
            assert!(!bytes.contains(&mark(gone)) && !bytes.contains(&gone.0.to_string()));
            assert!(bytes.contains(&other.0.to_string()));
assert_eq!(words_in_the_log(other, &party).await, theirs);
            party.play(other, Request::Conflict(ConflictRequest::Status)).await;
        };
        play_all(seed, async |party, user, request| drop(party.send(user, request).await), end);
        assert!(written > 0);
    }
}
