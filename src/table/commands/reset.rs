//! `/gm reset`, which needs nothing of the record that it replaces, so it can mend a damaged table.

use crate::files::Import;
use crate::ids::{LogNumber, Ticket};
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::report::messages::reply::ReplyText;
use crate::store::{LastNumbers, Readable, StoredTypes};
use crate::table::error::Result;
use crate::table::handling::Handled;
use crate::table::input::caller::Caller;
use crate::table::input::press::Press;
use crate::table::open::record::Record;
use crate::table::open::steps::{UndoStep, forget_steps};
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::Button;
use crate::table::output::post::Post;
use crate::table::{Stored, Tables};

/// What the table keeps in the store as JSON, by which the store tells a sound row from a damaged
/// one.
pub const STORED_TYPES: StoredTypes = StoredTypes {
    record: Readable::json::<Record>(),
    step: Readable::json::<UndoStep>(),
    post: Readable::json::<Post>(),
    import: Readable::json::<Vec<Import>>(),
};

impl Tables {
    /// Only asks. The button that it offers works until the table logs anything more.
    pub async fn offer_reset(&self, caller: &Caller) -> Stored<Handled> {
        if !caller.manages_server {
            return Ok(Handled::Refused(Post::refusal(&Denial::NotTheirsToReset, None)));
        }

        let channel = caller.channel;
        let LastNumbers { last_entry, .. } =
            self.store.read(move |mut tx| tx.last_numbers(channel)).await?;
        let buttons = vec![Button::main(ReplyText::ResetButton.plain(), Press::Reset(last_entry))];
        Ok(Handled::Private(Post { buttons, ..Post::plain(markdown(ReplyText::WhatAResetClears)) }))
    }
}

/// The table has been opened with a blank record, which takes up the numbering from the log.
pub fn reset_table(table: &mut OpenTable<'_>, offered_at: LogNumber) -> Result<Reply> {
    let Caller { channel, user, manages_server, .. } = *table.caller;
    let LastNumbers { last_entry, last_post, last_roll } = table.tx.last_numbers(channel)?;
    if !manages_server {
        return Err(Denial::NotTheirsToReset.into());
    }
    if last_entry != offered_at {
        return Err(Denial::StaleReset.into());
    }

    table.record.last_entry = last_entry;
    table.record.last_post = last_post;
    table.record.counters.skip_past(Ticket::default(), last_roll);

    table.tx.clear_wait(channel)?;
    forget_steps(table)?;
    // Rewriting the outbox drops any post in it that cannot be read.
    table.tx.rewrite_outbox(channel, |_: &mut Post| {})?;
    Ok(table.say(News::Reset(user)))
}
