//! Where each request is decided, and what its sender is told.
//!
//! A request that may change something waits for the one writer (`open::batch`). One that only
//! looks, such as odds, help, the log or an export, is decided on a reader's thread and holds
//! nobody up. It lets go of the reader before it does any long work.

use std::sync::Arc;

use tokio::sync::oneshot;

use super::commands::decide;
use super::error::TableError;
use super::input::caller::Caller;
use super::input::press::Press;
use super::input::request::{GmRequest, Request};
use super::open::Reply;
use super::open::batch::{IncomingCommand, decide_on_the_writer};
use super::output::controls::{Menu, Modal};
use super::output::outbox::{Postbox, ReplyPermit};
use super::output::post::Post;
use super::{Stored, Tables};
use crate::ids::{InteractionId, PostNumber};

/// What to say to the person who sent a command.
#[derive(Debug)]
pub enum Handled {
    /// The command's first post, which may go back as its reply.
    Public {
        post: Arc<Post>,
        number: PostNumber,
        /// Gives a permit once every earlier post in the channel has gone.
        turn: oneshot::Receiver<ReplyPermit>,
        /// The command carried a secret, so the post must not be its reply.
        is_secret: bool,
        /// A private word to follow.
        aside: Option<Post>,
    },
    Private(Post),
    /// Private posts, each with a file that may fill its message.
    Files(Vec<Post>),
    Refused(Post),
    Menu(Menu),
    Modal(Modal),
    /// This interaction has been acted on before.
    Repeated,
}

impl Tables {
    /// Decides a request. Its new state, its log entries and its posts are all committed, or none
    /// is.
    pub async fn handle(
        self: &Arc<Self>,
        id: InteractionId,
        caller: &Caller,
        request: Request,
        postbox: Arc<dyn Postbox>,
    ) -> Stored<Handled> {
        match request {
            // These reach beyond one table, or must work where its record is damaged.
            Request::Privacy(request) => self.privacy(caller.user, request).await,
            Request::Press(Press::Forget) => self.forget(caller.user, postbox).await,
            Request::Book(request) => self.export_story(caller, request).await,
            Request::Gm(GmRequest::Reset) => self.offer_reset(caller).await,
            request => {
                let command = IncomingCommand { id, caller: caller.clone(), request };
                if command.request.only_looks() {
                    decide_on_a_reader(self, command, postbox).await
                } else {
                    decide_on_the_writer(self, command, postbox).await
                }
            }
        }
    }
}

async fn decide_on_a_reader(
    tables: &Arc<Tables>,
    command: IncomingCommand,
    postbox: Arc<dyn Postbox>,
) -> Stored<Handled> {
    let IncomingCommand { id, caller, request } = command;
    let (is_gm, mut reply) =
        tables.look_at(&caller, |table| (table.is_gm(), decide(table, request))).await?;
    let delay_advice = if is_gm { postbox.delay_advice(&caller) } else { None };

    if let Ok(Reply::Later(work)) = reply {
        reply = tables.run_long_work(work).await?;
    }

    match reply {
        Ok(Reply::Private(post)) => Ok(Handled::Private(post.with_delay_warning(delay_advice))),
        Ok(Reply::Then(request)) => {
            let command = IncomingCommand { id, caller, request: *request };
            decide_on_the_writer(tables, command, postbox).await
        }
        // Looking gives no other kind of reply. `Repeated` says nothing.
        Ok(_) => Ok(Handled::Repeated),
        Err(TableError::Store(error)) => Err(error),
        Err(refusal) => {
            let post = Post::refusal(&refusal, None).with_delay_warning(delay_advice);
            Ok(Handled::Refused(post))
        }
    }
}
