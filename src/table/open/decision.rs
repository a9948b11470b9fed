//! One command on the writer, from loading its table to answering its sender.
//!
//! The command has a part of its batch's transaction. The part is dropped if the command is
//! refused, so a refusal leaves nothing in the database.

use std::sync::Arc;

use tokio::sync::oneshot;

use super::batch::IncomingCommand;
use super::commit::{Committed, commit};
use super::forwarding::{ForwardedCommand, play_forwarded};
use super::meter::Meter;
use super::{OpenTable, Reply};
use crate::ids::{ChannelId, InteractionId};
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::post::PostText;
use crate::store::{LoadedTable, OwedPost, Tx};
use crate::sync::lock;
use crate::table::commands::decide;
use crate::table::error::{Result, TableError};
use crate::table::handling::Handled;
use crate::table::input::press::Press;
use crate::table::input::refused_input::RefusedInput;
use crate::table::input::request::Request;
use crate::table::input::secrecy::{Secrecy, carried_a_secret};
use crate::table::output::outbox::Postbox;
use crate::table::output::post::Post;
use crate::table::{Stored, Tables};

/// An onlooker cannot add to a channel's queue of this many posts. Posts go in order, so whatever
/// they added would keep the table waiting.
const QUEUE_CLOSED_TO_ONLOOKERS: usize = 3;

/// What came of a command. Nothing is said of it until its batch has been committed.
pub enum CommandDecision {
    Repeated,
    Refused(Box<Post>),
    Accepted {
        command: Box<AcceptedCommand>,
        /// For a GM: why the table's posts are not going out, if they are not.
        delay_advice: Option<&'static str>,
    },
}

pub struct AcceptedCommand {
    reply: Reply,
    committed: Committed,
    /// Its options held a secret, so it must have no public reply.
    is_secret: bool,
    /// Its parts that other tables have yet to play.
    forwarded: Vec<ForwardedCommand>,
}

/// Decides a command in a part of `tx`. It fails only if the database does.
pub fn decide_in(
    tx: &mut Tx<'_>,
    tables: &Tables,
    command: IncomingCommand,
    postbox: &dyn Postbox,
) -> Stored<CommandDecision> {
    let IncomingCommand { id, caller, request } = command;
    let now = tables.now();
    let loaded = tx.load(caller.address(), Some(id), now.wall)?;
    let loaded = match request {
        // A reset starts from a blank record, so that it works where the stored one is damaged.
        Request::Press(Press::Reset(_)) => LoadedTable { record: None, ..loaded },
        _ => loaded.whole()?,
    };
    if loaded.is_a_repeat {
        return Ok(CommandDecision::Repeated);
    }

    let games = tables.library.games(caller.server, &loaded.games, loaded.record.as_ref())?;
    let mut dice = lock(&tables.dice);
    let table = OpenTable::new(games, tx.part()?, loaded, &caller, now, &mut *dice);
    let input = RefusedInput::of(&table, &request);
    let delay_advice = if table.is_gm() { postbox.delay_advice(&caller) } else { None };

    let mut accepted = match decide_and_commit(tables, table, id, request, postbox) {
        Ok(accepted) => accepted,
        Err(TableError::Store(error)) => return Err(error),
        Err(refusal) => {
            let post = input.into_post(&refusal).with_delay_warning(delay_advice);
            return Ok(CommandDecision::Refused(Box::new(post)));
        }
    };

    for forwarded in std::mem::take(&mut accepted.forwarded) {
        let channel = forwarded.channel;
        match play_forwarded(tx, tables, forwarded, &caller, id, &mut *dice) {
            Ok(owed) => accepted.committed.owed.extend(owed),
            Err(TableError::Store(error)) => return Err(error),
            Err(refusal) => accepted.note_a_refusal_in(channel, &refusal),
        }
    }
    Ok(CommandDecision::Accepted { command: Box::new(accepted), delay_advice })
}

fn decide_and_commit(
    tables: &Tables,
    mut table: OpenTable<'_>,
    id: InteractionId,
    request: Request,
    postbox: &dyn Postbox,
) -> Result<AcceptedCommand> {
    let caller = table.caller;
    let secrecy = Secrecy::of(&request);
    let was_an_onlooker = table.is_an_onlooker();
    let meter = Meter::for_a_command(&mut table, &request)?;
    if !request.only_looks() {
        table.tx.note_visit(caller.visit())?;
    }

    let reply = decide(&mut table, request)?;

    if was_an_onlooker
        && !table.events.is_empty()
        && postbox.waiting(caller.channel) >= QUEUE_CLOSED_TO_ONLOOKERS
    {
        return Err(Denial::Crowded.into());
    }

    // A secret command's post cannot go as its reply. If the bot could not send it either, it would
    // hold up every reply after it.
    let is_secret = carried_a_secret(&table, secrecy) && matches!(reply, Reply::Public { .. });
    if is_secret && !caller.bot_lacks.is_empty() && table.conflict().is_err() {
        return Err(Denial::CannotPost(caller.bot_lacks.clone()).into());
    }

    table.tx.note_interaction(id, table.now.wall)?;
    let forwarded = std::mem::take(&mut table.forwarded);
    let committed = commit(table, Some(meter), id, is_secret, &tables.earliest_alarm)?;
    Ok(AcceptedCommand { reply, committed, is_secret, forwarded })
}

impl CommandDecision {
    /// Hands the command's posts to the postbox, and gives the answer for its sender.
    pub fn announce(self, postbox: &dyn Postbox) -> Handled {
        match self {
            Self::Repeated => Handled::Repeated,
            Self::Refused(post) => Handled::Refused(*post),
            Self::Accepted { command, delay_advice } => command.announce(postbox, delay_advice),
        }
    }
}

impl AcceptedCommand {
    /// Tells the sender that another table has refused the part that was forwarded to it.
    fn note_a_refusal_in(&mut self, channel: ChannelId, refusal: &TableError) {
        let reason = Markdown(refusal.to_string());
        let note = Post::plain(markdown(PostText::NothingDoneThere { channel, reason }));
        self.committed.receipt = Post::joined(self.committed.receipt.take(), Some(note));
    }

    fn announce(self, postbox: &dyn Postbox, delay_advice: Option<&str>) -> Handled {
        let Committed { owed, starts_with_the_reply, receipt } = self.committed;
        let mut owed = owed.into_iter();

        let handled = match self.reply {
            Reply::Public { aside } => {
                let aside = Post::joined(aside, receipt);
                if starts_with_the_reply && let Some(first) = owed.next() {
                    offer_as_the_reply(first, aside, self.is_secret, postbox)
                } else {
                    let post = aside.unwrap_or_else(|| Post::plain(markdown(PostText::Done)));
                    Handled::Private(post.with_delay_warning(delay_advice))
                }
            }
            Reply::Private(post) => Handled::Private(post.with_delay_warning(delay_advice)),
            Reply::Menu(menu) => Handled::Menu(menu),
            Reply::Modal(modal) => Handled::Modal(modal),
            // Only a command that is decided on a reader gives these. `Repeated` says nothing.
            Reply::Later(_) | Reply::Then(_) => Handled::Repeated,
        };

        for owed_post in owed {
            postbox.accept(owed_post, None);
        }
        handled
    }
}

/// Queues a command's first post in such a way that it can go back as the reply when its turn
/// comes.
fn offer_as_the_reply(
    owed_post: OwedPost<Arc<Post>>,
    aside: Option<Post>,
    is_secret: bool,
    postbox: &dyn Postbox,
) -> Handled {
    let post = Arc::clone(&owed_post.post);
    let number = owed_post.number;
    let (permit_sender, turn) = oneshot::channel();
    postbox.accept(owed_post, Some(permit_sender));
    Handled::Public { post, number, turn, is_secret, aside }
}
