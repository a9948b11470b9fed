//! Trouble on the bot's own side. The stand-in refuses any answer that takes three seconds.

use sqlx::Connection;

use crate::delivery::mid_turn;
use crate::process::Process;
use crate::stand_in::world::Signal;

fn repeat(process: &Process, id: u64) {
    let payload = process.discord.world().interactions[&id].payload.clone();
    process.signal(Signal::Dispatch("INTERACTION_CREATE", payload));
}

#[tokio::test]
async fn a_dropped_gateway_is_resumed_and_what_it_replays_is_done_once() {
    let mut process = Process::start().await;
    for (signal, roll) in
        [Signal::Close(4000), Signal::Cut, Signal::Close(4009)].into_iter().zip(1..)
    {
        let (id, connections) = (process.send("ann /roll"), process.discord.world().connections);
        assert!(process.reply_to(id).await.text().contains(&format!("Roll #{roll} ")));
        process.signal(signal);
        process
            .discord
            .until(|world| (world.connections > connections).then_some(()))
            .await
            .unwrap();
        repeat(&process, id);
    }
    assert!(process.play("ann /roll").await.contains("Roll #4 "));
    assert_eq!(process.finish().await, [1, 2, 3, 4]);
}

#[tokio::test]
async fn an_interaction_that_comes_twice_at_once_or_after_a_restart_is_done_once() {
    let mut process = mid_turn().await;
    let id = process.send("gm /gm next");
    repeat(&process, id);
    process.until_said("turn ends").await;
    process.stop("KILL").await;
    process.boot().await;
    repeat(&process, id);
    process.play("ann /roll dice:d6").await;
    assert_eq!(process.finish().await[8..], [9, 10, 11]);
}

#[tokio::test]
async fn commands_wait_out_a_locked_database() {
    let mut process = mid_turn().await;
    let mut other = process.database().await;
    let lock = other.begin_with("BEGIN EXCLUSIVE").await.unwrap();
    // Each is put off after 1.5 s, so the lock is held for six.
    let mut sent = Vec::new();
    for line in ["ann press Waive", "cy /roll", "cy /roll", "bo press Waive"] {
        sent.push(process.send(line));
        let answer = process.discord.answer(sent[sent.len() - 1]).await.unwrap();
        assert_eq!(answer.response.unwrap()["type"], 5);
    }
    assert!(process.play("ann /log").await.contains("Sneers."));
    lock.rollback().await.unwrap();
    for id in sent {
        let receipt = process.reply_to(id).await.text();
        assert!(receipt.contains("Done.") || receipt.contains("waives"), "{receipt}");
    }
    process.until_said("turn ends").await;
    assert_eq!(process.finish().await[8..], [9, 10, 11]);
}

#[tokio::test]
async fn a_flood_is_refused_in_private_and_others_are_served() {
    let mut process = Process::start().await;
    let flood: Vec<u64> = (0..70).map(|_| process.send("ann /roll dice:d6")).collect();
    process.play_in("elsewhere", "bo /roll dice:d1 + 41").await;
    process.until_said("**42**").await;
    let mut refused = 0;
    for id in flood {
        let reply = process.reply_to(id).await;
        refused +=
            usize::from(reply.only_for.is_some() && reply.text().contains("too many commands"));
    }
    process.until_there_are(0, "outbox").await;
    assert_eq!((refused, process.finish().await.len()), (20, 51));
}
