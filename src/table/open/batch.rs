//! The queue of commands that wait for the writer, and the transaction that they share.
//!
//! One thread has the one connection that writes, and decides each command from start to end. So a
//! command makes one trip between threads, and never meets SQLite's lock.
//!
//! Commands that arrive during a commit share the next transaction, and so its one sync. None is
//! answered until that is on the disk. If it fails or panics, each command is tried again alone, so
//! that only the one at fault fails.

use std::slice;
use std::sync::Arc;

use tokio::sync::oneshot;

use super::decision::{CommandDecision, decide_in};
use crate::ids::InteractionId;
use crate::store::{StoreError, Writer, unless_it_panics};
use crate::sync::lock;
use crate::table::handling::Handled;
use crate::table::input::caller::Caller;
use crate::table::input::request::Request;
use crate::table::output::outbox::Postbox;
use crate::table::{Stored, Tables};

/// The first command of a batch waits for the last, so a batch must stay short.
const MOST_IN_A_BATCH: usize = 32;

/// A request, with its sender and the interaction that brought it.
#[derive(Clone)]
pub struct IncomingCommand {
    pub id: InteractionId,
    pub caller: Caller,
    pub request: Request,
}

pub struct QueuedCommand {
    command: IncomingCommand,
    answer: oneshot::Sender<Stored<Handled>>,
}

/// Queues a command, and waits until it has been committed or refused.
pub async fn decide_on_the_writer(
    tables: &Arc<Tables>,
    command: IncomingCommand,
    postbox: Arc<dyn Postbox>,
) -> Stored<Handled> {
    tables.with_games_read(|| queue(tables, command.clone(), Arc::clone(&postbox))).await
}

async fn queue(
    tables: &Arc<Tables>,
    command: IncomingCommand,
    postbox: Arc<dyn Postbox>,
) -> Stored<Handled> {
    let (answer, answered) = oneshot::channel();
    lock(&tables.queue).push_back(QueuedCommand { command, answer });

    let shared = Arc::clone(tables);
    tables.store.give_the_writer(move |writer| serve_a_batch(&shared, writer, &*postbox));
    answered.await.unwrap_or(Err(StoreError::Shared))
}

/// Serves the oldest commands in the queue, in the order that they came.
fn serve_a_batch(tables: &Tables, writer: &mut Writer, postbox: &dyn Postbox) {
    let mut commands = Vec::new();
    let mut answers = Vec::new();
    for _ in 0..MOST_IN_A_BATCH {
        let Some(queued) = lock(&tables.queue).pop_front() else { break };
        commands.push(queued.command);
        answers.push(queued.answer);
    }
    // Each command asks for a batch, and an earlier one may have served them all.
    if commands.is_empty() {
        return;
    }

    let decisions = match commit_together(tables, writer, &commands, postbox) {
        Ok(decisions) => decisions.into_iter().map(Ok).collect(),
        Err(error) if error.is_a_lock() || commands.len() == 1 => vec![Err(error)],
        Err(_) => commit_apart(tables, writer, &commands, postbox),
    };

    // This is still the writer's turn, so posts reach the postbox in the order of their commits.
    // After a lock there are fewer decisions than commands, and the rest fail as their answers
    // drop.
    for (decision, answer) in decisions.into_iter().zip(answers) {
        answer.send(decision.map(|decision| decision.announce(postbox))).ok();
    }
}

fn commit_together(
    tables: &Tables,
    writer: &mut Writer,
    commands: &[IncomingCommand],
    postbox: &dyn Postbox,
) -> Stored<Vec<CommandDecision>> {
    unless_it_panics(|| {
        let mut tx = writer.begin()?;
        let mut decisions = Vec::new();
        for command in commands {
            decisions.push(decide_in(&mut tx, tables, command.clone(), postbox)?);
        }
        tx.commit()?;
        Ok(decisions)
    })
}

/// Gives each command a transaction of its own. It stops if another program holds the database's
/// lock, since each of the rest would wait as long in vain.
fn commit_apart(
    tables: &Tables,
    writer: &mut Writer,
    commands: &[IncomingCommand],
    postbox: &dyn Postbox,
) -> Vec<Stored<CommandDecision>> {
    let mut decisions = Vec::new();
    for command in commands {
        match commit_together(tables, writer, slice::from_ref(command), postbox) {
            Ok(decision) => decisions.extend(decision.into_iter().map(Ok)),
            Err(error) if error.is_a_lock() => {
                decisions.push(Err(error));
                break;
            }
            Err(error) => decisions.push(Err(error)),
        }
    }
    decisions
}
