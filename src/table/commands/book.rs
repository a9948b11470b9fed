//! The log as a web page: `/campaign export`, and `/log` as HTML.
//!
//! An export reads a batch of entries at a time, so that it holds no reader for long, and sets each
//! batch in type on a thread for long work. Only one book is made at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::ids::{ChannelId, LogNumber, PortraitId, UserId};
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::limit::Limit;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::character::Avatar;
use crate::rules::model::fact::Audience;
use crate::rules::model::state::Campaign;
use crate::store::{FoundEntries, LogFilter, LoggedEntry, PastConflict, Tx};
use crate::table::error::{Result, TableError};
use crate::table::handling::Handled;
use crate::table::input::caller::Caller;
use crate::table::open::campaign::whole_log;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::book::{Book, BookDetails};
use crate::table::output::edition::Edition;
use crate::table::output::post::{Attachment, Post};
use crate::table::{Stored, Tables};
use crate::text::{Typed, pick};

const ENTRIES_IN_A_BATCH: u32 = 500;
/// Of one export, which bounds its memory. `from` gives the rest.
const MOST_BYTES: usize = 28_000_000;

/// The options of `/campaign export`.
#[derive(Clone, Debug, Default)]
pub struct BookRequest {
    /// The name of an earlier campaign.
    pub name: Option<Typed>,
    /// The place in the campaign's log to go on from.
    pub from: Option<LogNumber>,
    pub edition: Edition,
}

/// Some of a campaign's log, oldest first.
struct EntryBatch {
    /// Each with the audience whose view of it goes into the book.
    entries: Vec<(LoggedEntry, Audience)>,
    is_last: bool,
}

struct FilledBook {
    book: Book,
    /// Where the next export should start, if the book had no room for everything.
    goes_on_from: Option<LogNumber>,
}

impl Tables {
    pub async fn export_story(
        self: &Arc<Self>,
        caller: &Caller,
        request: BookRequest,
    ) -> Stored<Handled> {
        match self.story_files(caller, request).await {
            Ok(posts) => Ok(Handled::Files(posts)),
            Err(TableError::Store(error)) => Err(error),
            Err(refusal) => Ok(Handled::Refused(Post::refusal(&refusal, None))),
        }
    }

    async fn story_files(
        self: &Arc<Self>,
        caller: &Caller,
        request: BookRequest,
    ) -> Result<Vec<Post>> {
        let BookRequest { name, from, edition } = request;
        let root = caller.root();
        let campaigns = self.store.read(move |mut tx| tx.campaigns_in(root)).await?;
        let campaign = campaign_meant(campaigns, name.as_ref(), caller.user)?;
        let title = campaign.name.as_str().to_owned();

        let reader = caller.clone();
        let read_filter = move |mut tx: Tx| Ok(story_filter(&mut tx, &campaign, &reader, edition));
        let filter = self.store.read(read_filter).await??;

        let _one_at_a_time = self.much_memory.lock().await;
        let FilledBook { book, goes_on_from } =
            self.fill_book(caller, filter, from, edition).await?;
        let read_binding =
            move |mut tx: Tx| Ok((binding_for(&mut tx, &book, title, edition)?, book));
        let (binding, book) = self.store.read(read_binding).await?;
        let mut posts = self.run_long_work(move || posts_with_files(book, &binding)).await?;

        let last_post = posts.last_mut().ok_or(Denial::NoStory)?;
        if let Some(place) = goes_on_from {
            last_post.lines.push(markdown(ReplyText::StoryGoesOn(place.0.cast_signed())));
        }
        Ok(posts)
    }

    async fn fill_book(
        self: &Arc<Self>,
        caller: &Caller,
        filter: LogFilter,
        from: Option<LogNumber>,
        edition: Edition,
    ) -> Stored<FilledBook> {
        let mut book = Book::of_up_to(MOST_BYTES);
        let mut last_read = LogNumber(from.map_or(0, |place| place.0.saturating_sub(1)));
        let mut is_whole = false;
        while !is_whole && !book.is_full() {
            let unread = LogFilter { after: Some(last_read), ..filter.clone() };
            let read = move |table: &mut OpenTable| read_batch(table, &unread, edition);
            let EntryBatch { entries, is_last } = self.look_at(caller, read).await??;
            let end_of_batch = entries.last().map(|(logged, _audience)| logged.place);

            let add_batch = move || {
                let last_added = book.add_while_there_is_room(entries);
                (book, last_added)
            };
            let (longer_book, last_added) = self.run_long_work(add_batch).await?;
            book = longer_book;
            is_whole = is_last && last_added == end_of_batch;
            last_read = last_added.unwrap_or(last_read);
        }

        let book = self.run_long_work(move || book.finished()).await?;
        let goes_on_from = if is_whole { None } else { Some(LogNumber(last_read.0 + 1)) };
        Ok(FilledBook { book, goes_on_from })
    }
}

/// `campaigns` are the channel's, and the caller's own come before any other.
fn campaign_meant(
    mut campaigns: Vec<Campaign>,
    name: Option<&Typed>,
    user: UserId,
) -> Result<Campaign> {
    campaigns.sort_by_key(|campaign| !campaign.has(user));
    let Some(name) = name else {
        return campaigns.into_iter().next().ok_or(Denial::NoCampaign.into());
    };
    campaigns.retain(|campaign| campaign.has(user));
    Ok(pick("campaign of yours here", name, campaigns, |campaign| campaign.name.as_str())?)
}

/// Which of a campaign's channels go into the book.
fn story_filter(
    tx: &mut Tx,
    campaign: &Campaign,
    caller: &Caller,
    edition: Edition,
) -> Result<LogFilter> {
    let mut filter = whole_log(tx, Some(campaign), caller)?;
    let (_id, channels) = filter.campaign.as_mut().ok_or(Denial::NotTheirStory)?;
    // All of a private thread is a secret, and so is a channel that the GMs have kept to
    // themselves.
    if edition == Edition::Public {
        let in_the_open = tx.tables_in_the_open(caller.server, campaign)?;
        channels.retain(|channel| *channel == caller.channel || in_the_open.contains(channel));
    }
    Ok(filter)
}

fn read_batch(
    table: &mut OpenTable<'_>,
    filter: &LogFilter,
    edition: Edition,
) -> Stored<EntryBatch> {
    let FoundEntries { entries: found, is_all: is_last } =
        table.tx.entries_without_messages(table.caller.channel, filter, ENTRIES_IN_A_BATCH)?;
    let mut entries = Vec::new();
    for logged in found {
        let audience = edition.audience(table, &logged);
        entries.push((logged, audience));
    }
    Ok(EntryBatch { entries, is_last })
}

/// Some of this table's log, oldest first, which must fit in one file.
pub fn log_as_html(
    table: &mut OpenTable<'_>,
    conflict: Option<&PastConflict>,
    entries: Vec<(LoggedEntry, Audience)>,
    edition: Edition,
) -> Result<Reply> {
    let title = match conflict {
        Some(conflict) => conflict.name.as_str().to_owned(),
        None => ReplyText::WholeLogTitle.plain(),
    };
    let mut binding = empty_binding(title, edition);
    add_conflict_names(&mut table.tx, &mut binding, table.caller.channel)?;
    let pictures = entries.iter().filter_map(|(logged, _audience)| logged.entry.picture.as_ref());
    for id in pictures.filter_map(Avatar::portrait) {
        add_portrait(&mut table.tx, &mut binding, id)?;
        if binding.portraits.len() > Book::MOST_PORTRAITS_IN_A_FILE {
            return Err(Limit::LargeFile.into());
        }
    }
    Ok(Reply::later(move || post_with_one_file(entries, &binding).map(Reply::Private)))
}

fn post_with_one_file(
    entries: Vec<(LoggedEntry, Audience)>,
    binding: &BookDetails,
) -> Result<Post> {
    let mut book = Book::of_up_to(Attachment::MOST_BYTES);
    book.add_while_there_is_room(entries);
    let book = book.finished();
    if book.is_full() {
        return Err(Limit::LargeFile.into());
    }

    let mut posts = posts_with_files(book, binding);
    if posts.len() > 1 {
        return Err(Limit::LargeFile.into());
    }
    posts.pop().ok_or(Denial::NoStory.into())
}

fn empty_binding(title: String, edition: Edition) -> BookDetails {
    BookDetails { title, note: edition.note(), names: BTreeMap::new(), portraits: BTreeMap::new() }
}

fn binding_for(
    tx: &mut Tx<'_>,
    book: &Book,
    title: String,
    edition: Edition,
) -> Stored<BookDetails> {
    let mut binding = empty_binding(title, edition);
    for channel in book.channels() {
        add_conflict_names(tx, &mut binding, channel)?;
    }
    for &id in book.portraits() {
        add_portrait(tx, &mut binding, id)?;
    }
    Ok(binding)
}

fn add_conflict_names(
    tx: &mut Tx<'_>,
    binding: &mut BookDetails,
    channel: ChannelId,
) -> Stored<()> {
    for conflict in tx.conflicts(channel)? {
        binding.names.insert((channel, Some(conflict.ticket)), conflict.name);
    }
    Ok(())
}

fn add_portrait(tx: &mut Tx<'_>, binding: &mut BookDetails, id: PortraitId) -> Stored<()> {
    if !binding.portraits.contains_key(&id)
        && let Some(jpeg) = tx.portrait(id)?
    {
        binding.portraits.insert(id, jpeg);
    }
    Ok(())
}

fn posts_with_files(book: Book, binding: &BookDetails) -> Vec<Post> {
    let volumes = book.bind(binding);
    let parts = volumes.len();
    let title = Typed::from(&binding.title).to_string();

    let mut posts = Vec::new();
    for (bytes, number) in volumes.into_iter().zip(1..) {
        let part = if parts > 1 { Some(number) } else { None };
        let name = match part {
            Some(number) => format!("story-{number}.html"),
            None => "story.html".to_owned(),
        };
        let secrets = Markdown(binding.note.to_owned());
        let line = markdown(ReplyText::StoryFile { part, parts, secrets });
        let attachment = Some(Attachment::File { name, bytes });
        posts.push(Post { attachment, ..Post::titled(&title, vec![line]) });
    }
    posts
}
