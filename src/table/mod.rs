//! One channel's commands, one at a time: who may do this, load, decide, commit.

mod acting;
mod calls;
mod characters;
mod conflicts;
mod denial;
mod draft;
mod gms;
mod help;
mod maps;
mod play;
mod post;
mod press;
mod prompt;
mod record;
mod request;
mod rolls;
mod settings;
mod sitting;
mod suggest;
#[cfg(test)]
mod tests;
mod undo;

use std::collections::HashMap;
use std::sync::Arc;

use jiff::SignedDuration;
use tokio::sync::{Mutex, oneshot};

use self::denial::Stop;
pub use self::draft::{DraftStep, Form, Intent, Menu, Modal};
pub use self::post::{Button, Post, Style, Tone};
pub use self::press::{Press, Span};
pub use self::request::{
    Caller, CharacterRequest, ConflictRequest, GmRequest, Item, MapRequest, Request,
    SettingsRequest,
};
pub use self::settings::Scope;
use self::sitting::{Reply, Sitting};
pub use self::suggest::{Filled, Wanted};
use crate::clock::Clock;
use crate::dice::Dice;
use crate::ids::{ChannelId, InteractionId, PostNumber};
use crate::store::{Owing, Store, StoreError};

pub struct Tables {
    store: Store,
    dice: Arc<Mutex<dyn Dice>>,
    clock: Clock,
}

/// Takes committed posts, in order, to send them.
pub trait Postbox: Sync {
    /// A post that is also a command's reply comes with word, to follow, of whether that arrived.
    fn accept(&self, owing: Owing<Arc<Post>>, reply: Option<oneshot::Receiver<()>>);
}

/// What to say to the person who sent a command.
#[derive(Debug)]
pub enum Answer {
    Public {
        post: Arc<Post>,
        number: PostNumber,
        /// Send on this once the reply has arrived. Dropping it leaves the post to the postbox.
        receipt: oneshot::Sender<()>,
        /// A private word to follow.
        aside: Option<Post>,
    },
    Private(Post),
    Refused(Post),
    Menu(Menu),
    Modal(Modal),
    /// This interaction has been acted on before.
    Repeated,
}

impl Tables {
    pub fn new(store: Store, dice: Arc<Mutex<dyn Dice>>, clock: Clock) -> Self {
        Self { store, dice, clock }
    }

    /// Commits the new state, its log entries and the posts that it owes, or nothing.
    pub async fn handle(
        &self,
        id: InteractionId,
        caller: &Caller,
        request: Request,
        postbox: &dyn Postbox,
    ) -> Result<Answer, StoreError> {
        let mut writer = self.store.writer().await;
        let (mut tx, now) = (writer.begin().await?, self.clock.now());
        if !tx.first_sight(id, now).await? {
            return Ok(Answer::Repeated);
        }
        let mut dice = self.dice.lock().await;
        let mut sitting = Sitting::open(tx, caller, &mut *dice).await?;
        let description = sitting.description_in(&request);
        let reply = match sitting.decide(request).await {
            Ok(reply) => reply,
            Err(Stop::Store(error)) => return Err(error),
            Err(refusal) => return Ok(Answer::Refused(Post::refusal(&refusal, description))),
        };
        let mut owed = sitting.commit(id, now).await?.into_iter();

        // The writer is still held, so posts reach the postbox in the order of their commits.
        let answer = match reply {
            Reply::Public { aside } => owed.next().map_or(Answer::Repeated, |first| {
                let (receipt, arrived) = oneshot::channel();
                let (post, number) = (Arc::clone(&first.post), first.number);
                postbox.accept(first, Some(arrived));
                Answer::Public { post, number, receipt, aside }
            }),
            Reply::Private(post) => Answer::Private(post),
            Reply::Menu(menu) => Answer::Menu(menu),
            Reply::Modal(modal) => Answer::Modal(modal),
        };
        owed.for_each(|owing| postbox.accept(owing, None));
        Ok(answer)
    }

    /// What an earlier run committed and may not have sent.
    pub async fn backlog(&self) -> Result<Vec<Owing<Arc<Post>>>, StoreError> {
        self.store.read().await?.outbox().await
    }

    /// Clears each channel's posts up to the one given, in one write.
    pub async fn clear(&self, sent: &HashMap<ChannelId, PostNumber>) -> Result<(), StoreError> {
        let mut writer = self.store.writer().await;
        let mut tx = writer.begin().await?;
        for (&channel, &up_to) in sent {
            tx.clear_outbox(channel, up_to).await?;
        }
        // Discord repeats an event only when a connection resumes, which it must within minutes.
        tx.forget_interactions(self.clock.now() - SignedDuration::from_hours(1)).await?;
        tx.commit().await
    }

    pub async fn close(&self) -> Result<(), StoreError> {
        self.store.close().await
    }
}
