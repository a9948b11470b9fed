//! Logging a command's entries, each with the post that tells it, and making the new posts.

use super::layout::{Layout, lay_out};
use super::receipt::is_a_roll;
use super::shown_offers::offer_buttons_of;
use super::{OpenTable, conflict_and_round, scene_ticket};
use crate::ids::PostNumber;
use crate::rules::model::fact::{Audience, Entry, Lurkers};
use crate::store::EntryStamp;
use crate::table::error::Result;
use crate::table::input::caller::Caller;
use crate::table::output::post::Post;
use crate::table::output::retelling::NumberedEntry;

/// What a command has said.
#[derive(Default)]
pub struct NewPosts {
    /// They will be numbered on from the table's last.
    pub posts: Vec<Post>,
    /// The first is the command's own doing, and can be its reply.
    pub starts_with_the_reply: bool,
    /// The last is part of the story, or has buttons for choices, so a prompt must go in another.
    pub ends_in_story: bool,
    /// The entries that go in the sender's receipt, since their reply does not show them.
    pub for_the_receipt: Vec<Entry>,
}

/// Takes the table's events, and logs them. Earlier posts that they add to go into `table.retold`.
pub fn log_and_tell(table: &mut OpenTable<'_>) -> Result<NewPosts> {
    if let Ok(conflict) = table.record.state.latest_conflict() {
        Lurkers::of(conflict).hide_in(&mut table.events);
    }
    let last_old_entry = table.record.last_entry;
    let layout = lay_out(table)?;

    let sender = Audience::Player(table.caller.user);
    let mut for_the_receipt = Vec::new();
    for (numbered, post) in layout.entries_after(last_old_entry) {
        log_entry(table, numbered, post)?;
        let entry = &numbered.entry;
        // The dice and the scores of a receipt are not the last word, if they have set something off.
        let follows_a_roll = entry.is_set_off && for_the_receipt.iter().any(is_a_roll);
        if (follows_a_roll || needs_a_receipt(entry, post, &layout)) && sender.knows_of(entry) {
            for_the_receipt.push(entry.clone());
        }
    }

    if table.has_stepped {
        table.record.last_stepped = table.record.last_entry;
    }
    table.tx.bundle_if_due(table.caller.channel, last_old_entry, table.record.last_entry)?;

    let starts_with_the_reply = layout.reply().is_some();
    let mut new_posts = NewPosts { starts_with_the_reply, for_the_receipt, ..NewPosts::default() };
    for pending in layout.into_new_posts() {
        let is_story = table.settings.is_brief() && pending.is_story();
        let offer_buttons = offer_buttons_of(&table.record, pending.number);
        let mut post = pending.into_post();
        post.buttons.splice(..0, offer_buttons);
        new_posts.ends_in_story = is_story || post.has_changing_buttons;
        new_posts.posts.push(post);
    }
    Ok(new_posts)
}

fn log_entry(
    table: &mut OpenTable<'_>,
    numbered: &NumberedEntry,
    post: Option<PostNumber>,
) -> Result {
    let NumberedEntry { number, entry, .. } = numbered;
    let stamp = stamp_of(table, entry);
    table.tx.log(stamp, *number, post, entry)?;

    if let Some(post) = post
        && post <= table.record.last_post
        && entry.shows_in_brief()
    {
        table.changed_posts.insert(post);
    }
    Ok(())
}

/// An entry belongs to the conflict or scene in which its command arrived, or else to the one that
/// the command opened. A scene has only round 0.
fn stamp_of(table: &OpenTable, entry: &Entry) -> EntryStamp {
    let state = &table.record.state;
    let conflict = table.during.or(conflict_and_round(state));
    let scene = table.scene.or(scene_ticket(state)).map(|ticket| (ticket, 0));
    let during =
        conflict.or(scene).map(|(ticket, round)| (ticket, entry.posting.round.unwrap_or(round)));

    let Caller { channel, user, .. } = *table.caller;
    EntryStamp { channel, during, campaign: table.record.campaign, user, at: table.now.wall }
}

/// Whether the sender would not see all of an entry, which is told in `post`, without a receipt.
fn needs_a_receipt(entry: &Entry, post: Option<PostNumber>, layout: &Layout) -> bool {
    if !Audience::Table.knows_of(entry) || entry.posting.is_for_the_receipt {
        return true;
    }
    match layout.reply() {
        None => !post.is_some_and(|post| layout.is_new(post)),
        // A turn's message shows no dice, so the sender gets those in private.
        Some(reply) => {
            let is_an_actions_roll = entry.action.is_some() && entry.roll_number().is_some();
            is_an_actions_roll && post == Some(reply.number) && reply.opens_with_an_action()
        }
    }
}
