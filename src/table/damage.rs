//! `/gm reset`, which needs nothing of the record that it replaces.

use super::denial::{Denial, Result};
use super::news::News;
use super::record::Record;
use super::sitting::{OpenTable, Reply};
use super::undo::Step;
use super::{Answer, Button, Caller, Post, Press, Tables};
use crate::files::Import;
use crate::ids::{LogNumber, Ticket};
use crate::store::{Readable, StoreError, Types};

pub const STORED_TYPES: Types = Types {
    record: Readable::json::<Record>(),
    step: Readable::json::<Step>(),
    post: Readable::json::<Post>(),
    import: Readable::json::<Vec<Import>>(),
};

const WHAT_GOES: &str = "This clears the table here for good: its conflict, the rolls that are owed, its GMs, bars and undo steps. The log, the settings and everyone's saved sheets stay.";

impl Tables {
    pub(super) async fn offer_reset(&self, caller: &Caller) -> Result<Answer, StoreError> {
        if !caller.manages_server {
            return Ok(Answer::Refused(Post::refusal(&Denial::NotTheirsToReset, None)));
        }
        let (last_entry, ..) = self.store.read().await?.last_numbers(caller.channel).await?;
        let buttons = vec![Button::main("Reset this table", Press::Reset(last_entry))];
        Ok(Answer::Private(Post { buttons, ..Post::plain(WHAT_GOES) }))
    }
}

impl OpenTable<'_> {
    /// This sitting was given a blank record.
    pub async fn reset(&mut self, offered_at: LogNumber) -> Result<Reply> {
        let Caller { channel, user, manages_server, .. } = *self.caller;
        let (last_entry, last_post, last_roll) = self.tx.last_numbers(channel).await?;
        if !manages_server {
            return Err(Denial::NotTheirsToReset);
        }
        if last_entry != offered_at {
            return Err(Denial::StaleReset);
        }
        (self.record.last_entry, self.record.last_post) = (last_entry, last_post);
        self.record.counters.skip(Ticket::default(), last_roll);
        self.tx.clear_wait(channel).await?;
        self.forget_steps().await?;
        self.tx.rewrite_outbox(channel, |_: &mut Post| {}).await?;
        Ok(self.say(News::Reset(user)))
    }
}
