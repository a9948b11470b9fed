//! Commands that arrive while the disk is busy share the next transaction, and so its one sync.

use std::sync::Arc;

use tokio::sync::oneshot;

use super::commit::{Committed, commit};
use super::meter::Meter;
use crate::store::{Loaded, Writer, unless_it_panics};
use crate::sync::lock;
use crate::table::commands::decide;

use crate::table::input::refused_input::RefusedInput;
use crate::table::input::secrecy::carried_a_secret;
use crate::table::prelude::*;

/// The first of a batch waits for the last.
const MOST_AT_ONCE: usize = 32;

/// Posts go in order, so whatever an onlooker adds to a queue keeps the table waiting.
const MOST_WAITING_FOR_ONLOOKERS: usize = 3;

pub struct Waiting {
    command: IncomingCommand,
    answer: oneshot::Sender<Stored<Handled>>,
}

#[derive(Clone)]
struct IncomingCommand {
    id: InteractionId,
    caller: Caller,
    request: Request,
}

/// What is to be said once the transaction has been committed.
enum Decided {
    Nothing(Handled),
    Something {
        reply: Reply,
        committed: Box<Committed>,
        is_secret: bool,
        trouble: Option<&'static str>,
    },
}

impl Tables {
    pub async fn take_turn(
        self: &Arc<Self>,
        id: InteractionId,
        caller: &Caller,
        request: Request,
        postbox: Arc<dyn Postbox>,
    ) -> Stored<Handled> {
        let command = IncomingCommand { id, caller: caller.clone(), request };
        let ((answer, answered), tables) = (oneshot::channel(), Arc::clone(self));
        lock(&self.waiting).push_back(Waiting { command, answer });
        self.store.give_the_writer(move |writer| tables.serve_the_waiting(writer, &*postbox));
        answered.await.unwrap_or(Err(StoreError::Shared))
    }

    /// In the order that they came. An earlier turn may have served them all.
    fn serve_the_waiting(&self, writer: &mut Writer, postbox: &dyn Postbox) {
        let next = std::iter::from_fn(|| lock(&self.waiting).pop_front()).take(MOST_AT_ONCE);
        let (commands, answers): (Vec<_>, Vec<_>) = next.map(|it| (it.command, it.answer)).unzip();
        let decided = self.commit_all(writer, &commands, postbox);
        // This is still the writer's turn, so posts reach the postbox in the order of their commits.
        for (decided, answer) in decided.into_iter().zip(answers) {
            answer.send(decided.map(|decided| decided.announce(postbox))).ok();
        }
    }

    /// If their one transaction fails, each gets its own, so that only the one at fault fails.
    fn commit_all(
        &self,
        writer: &mut Writer,
        commands: &[IncomingCommand],
        postbox: &dyn Postbox,
    ) -> Vec<Stored<Decided>> {
        let mut decided = Vec::new();
        for size in [commands.len().max(1), 1] {
            for group in commands[decided.len()..].chunks(size) {
                match unless_it_panics(|| self.commit_together(writer.begin()?, group, postbox)) {
                    Ok(all) => decided.extend(all.into_iter().map(Ok)),
                    Err(error) if error.is_a_lock() => {
                        return decided.into_iter().chain([Err(error)]).collect();
                    }
                    Err(error) if group.len() == 1 => decided.push(Err(error)),
                    Err(_) => {}
                }
            }
        }
        decided
    }

    fn commit_together(
        &self,
        mut tx: Tx<'_>,
        commands: &[IncomingCommand],
        postbox: &dyn Postbox,
    ) -> Stored<Vec<Decided>> {
        let mut decided = Vec::new();
        for command in commands {
            decided.push(self.decide(&mut tx, command.clone(), postbox)?);
        }
        tx.commit().map(|()| decided)
    }

    fn decide(
        &self,
        tx: &mut Tx<'_>,
        IncomingCommand { id, caller, request }: IncomingCommand,
        postbox: &dyn Postbox,
    ) -> Stored<Decided> {
        let now = self.now();
        let loaded = tx.load(caller.address(), Some(id), now.wall)?;
        let loaded = match request {
            Request::Press(Press::Reset(_)) => Loaded { record: None, ..loaded },
            _ => loaded.whole()?,
        };
        if loaded.is_a_repeat {
            return Ok(Decided::Nothing(Handled::Repeated));
        }
        let games = self.library.games(tx, caller.server, &loaded.games, loaded.record.as_ref())?;
        let mut dice = lock(&self.dice);
        let mut table = OpenTable::new(games, tx.part()?, loaded, &caller, now, &mut *dice);
        let given_back = RefusedInput::of(&table, &request);
        let trouble = postbox.trouble(&caller).filter(|_| table.is_gm());

        let decided = || {
            let (secrecy, is_an_onlooker) = (request.secrecy(), table.is_an_onlooker());
            let meter = Meter::for_a_command(&mut table, &request)?;
            if !request.only_looks() {
                table.tx.note_visit(caller.visit())?;
            }
            let reply = decide(&mut table, request)?;
            if is_an_onlooker
                && !table.events.is_empty()
                && postbox.waiting(caller.channel) >= MOST_WAITING_FOR_ONLOOKERS
            {
                return Err(Denial::Crowded.into());
            }
            let is_secret =
                carried_a_secret(&table, secrecy) && matches!(reply, Reply::Public { .. });
            // A post that cannot be sent would hold up every reply after it.
            if is_secret && !caller.bot_lacks.is_empty() && table.conflict().is_err() {
                return Err(Denial::CannotPost(caller.bot_lacks.clone()).into());
            }
            table.tx.note_interaction(id, now.wall)?;
            let errands = std::mem::take(&mut table.errands);
            let committed = commit(table, Some(meter), id, is_secret, &self.earliest_alarm)?;
            Ok((reply, committed, is_secret, errands))
        };
        let (reply, mut committed, is_secret, errands) = match decided() {
            Ok(decided) => decided,
            Err(TableError::Store(error)) => return Err(error),
            Err(refusal) => {
                let refusal = given_back.with(&refusal).warning(trouble);
                return Ok(Decided::Nothing(Handled::Refused(refusal)));
            }
        };
        for errand in errands {
            let channel = errand.channel;
            match self.run_errand(tx, errand, &caller, id, &mut *dice) {
                Ok(owed) => committed.owed.extend(owed),
                Err(TableError::Store(error)) => return Err(error),
                Err(why) => {
                    let refusal = Post::plain(format!("Nothing was done in {channel}: {why}"));
                    committed.receipt = Post::joined(committed.receipt, Some(refusal));
                }
            }
        }
        Ok(Decided::Something { reply, committed: Box::new(committed), is_secret, trouble })
    }
}

impl Decided {
    fn announce(self, postbox: &dyn Postbox) -> Handled {
        let (reply, Committed { owed, has_a_reply, receipt }, is_secret, trouble) = match self {
            Self::Nothing(answer) => return answer,
            Self::Something { reply, committed, is_secret, trouble } => {
                (reply, *committed, is_secret, trouble)
            }
        };
        let mut owed = owed.into_iter();
        let answer = match reply {
            Reply::Public { aside } if !has_a_reply => Handled::Private(
                Post::joined(aside, receipt)
                    .unwrap_or_else(|| Post::plain("Done."))
                    .warning(trouble),
            ),
            Reply::Public { aside } => owed.next().map_or(Handled::Repeated, |first| {
                let aside = Post::joined(aside, receipt);
                let (call, turn) = oneshot::channel();
                let (post, number) = (Arc::clone(&first.post), first.number);
                postbox.accept(first, Some(call));
                Handled::Public { post, number, turn, is_secret, aside }
            }),
            Reply::Private(post) => Handled::Private(post.warning(trouble)),
            Reply::Menu(menu) => Handled::Menu(menu),
            Reply::Modal(modal) => Handled::Modal(modal),
            // These come only of looking.
            Reply::Later(_) | Reply::Then(_) => Handled::Repeated,
        };
        owed.for_each(|owing| postbox.accept(owing, None));
        answer
    }
}
