//! `/gm reset`, which needs nothing of the record that it replaces.

use crate::files::Import;
use crate::store::{Readable, Types};
use crate::table::open::steps::{Step, forget_steps};
use crate::table::prelude::*;

pub const STORED_TYPES: Types = Types {
    record: Readable::json::<Record>(),
    step: Readable::json::<Step>(),
    post: Readable::json::<Post>(),
    import: Readable::json::<Vec<Import>>(),
};

const WHAT_GOES: &str = "This clears the table here for good: its conflict, the rolls that are owed, its GMs, bars and undo steps. The log, the settings and everyone's saved sheets stay.";

impl Tables {
    pub async fn offer_reset(&self, caller: &Caller) -> Stored<Handled> {
        if !caller.manages_server {
            return Ok(Handled::Refused(Post::refusal(&Denial::NotTheirsToReset, None)));
        }
        let channel = caller.channel;
        let (last_entry, ..) = self.store.read(move |mut tx| tx.last_numbers(channel)).await?;
        let buttons = vec![Button::main("Reset this table", Press::Reset(last_entry))];
        Ok(Handled::Private(Post { buttons, ..Post::plain(WHAT_GOES) }))
    }
}

/// This sitting was given a blank record.
pub fn reset_table(table: &mut OpenTable<'_>, offered_at: LogNumber) -> Result<Reply> {
    let Caller { channel, user, manages_server, .. } = *table.caller;
    let (last_entry, last_post, last_roll) = table.tx.last_numbers(channel)?;
    if !manages_server {
        return Err(Denial::NotTheirsToReset.into());
    }
    if last_entry != offered_at {
        return Err(Denial::StaleReset.into());
    }
    (table.record.last_entry, table.record.last_post) = (last_entry, last_post);
    table.record.counters.skip(Ticket::default(), last_roll);
    table.tx.clear_wait(channel)?;
    forget_steps(table)?;
    table.tx.rewrite_outbox(channel, |_: &mut Post| {})?;
    Ok(table.say(News::Reset(user)))
}
