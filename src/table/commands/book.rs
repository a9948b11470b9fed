//! `/campaign export`, and `/log` as HTML.

use std::collections::BTreeMap;

use crate::store::{Logged, PastConflict};
use crate::table::open::campaign::whole_log;
use crate::table::output::book::{Binding, Book};
use crate::table::prelude::*;

/// Read at a time, so that no reader is held for long.
const PAGE: u32 = 500;
/// Of one export, which bounds its memory. `from` gives the rest.
const MOST_BYTES: usize = 28_000_000;

#[derive(Clone, Debug, Default)]
pub struct BookRequest {
    /// Of an earlier campaign.
    pub name: Option<Typed>,
    /// The place in the campaign's log to go on from.
    pub from: Option<LogNumber>,
    pub edition: Edition,
}

/// Some of a campaign's log, oldest first, each entry with whose reading of it is wanted.
struct Page {
    entries: Vec<(Logged, Audience)>,
    is_last: bool,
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
            Err(why) => Ok(Handled::Refused(Post::refusal(&why, None))),
        }
    }

    /// A page at a time, with the setting of each left to the workshop.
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
        let choose = move |mut tx: Tx| Ok(story_of(&mut tx, &campaign, &reader, edition));
        let mut filter = self.store.read(choose).await??;
        let mut last_read = LogNumber(from.map_or(0, |place| place.0.saturating_sub(1)));

        let _one_at_a_time = self.much_memory.lock().await;
        let mut book = Book::of_up_to(MOST_BYTES);
        let mut is_whole = false;
        while !is_whole && !book.is_full() {
            filter.after = Some(last_read);
            let wanted = filter.clone();
            let read = move |table: &mut OpenTable| read_page(table, &wanted, edition);
            let Page { entries, is_last } = self.look_at(caller, read).await??;
            let end_of_page = entries.last().map(|(logged, _)| logged.place);
            let set = move || {
                let last_added = book.add_while_there_is_room(entries);
                (book, last_added)
            };
            let last_added;
            (book, last_added) = self.in_the_workshop(set).await?;
            is_whole = is_last && last_added == end_of_page;
            last_read = last_added.unwrap_or(last_read);
        }

        let book = self.in_the_workshop(move || book.finished()).await?;
        let prepare = move |mut tx: Tx| Ok((binding(&mut tx, &book, title, edition)?, book));
        let (binding, book) = self.store.read(prepare).await?;
        let mut posts = self.in_the_workshop(move || files(book, &binding)).await?;
        let last = posts.last_mut().ok_or(Denial::NoStory)?;
        if !is_whole {
            let next = last_read.0 + 1;
            last.lines.push(format!(
                "There is more. The same command with `from:{next}` goes on from here."
            ));
        }
        Ok(posts)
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
fn story_of(
    tx: &mut Tx,
    campaign: &Campaign,
    caller: &Caller,
    edition: Edition,
) -> Result<LogFilter> {
    let mut filter = whole_log(tx, Some(campaign), caller)?;
    let (_, tables) = filter.campaign.as_mut().ok_or(Denial::NotTheirStory)?;
    // All of a private thread is a secret, and so is a channel that the GMs have kept to themselves.
    if edition == Edition::Public {
        let open = tx.tables_in_the_open(caller.server, campaign)?;
        tables.retain(|table| *table == caller.channel || open.contains(table));
    }
    Ok(filter)
}

fn read_page(table: &mut OpenTable<'_>, filter: &LogFilter, edition: Edition) -> Stored<Page> {
    let (found, is_last) = table.tx.unlinked_entries(table.caller.channel, filter, PAGE)?;
    let mut entries = Vec::new();
    for logged in found {
        let audience = edition.audience(table, &logged);
        entries.push((logged, audience));
    }
    Ok(Page { entries, is_last })
}

/// `entries` are oldest first.
pub fn log_as_html(
    table: &mut OpenTable<'_>,
    of: Option<&PastConflict>,
    entries: Vec<(Logged, Audience)>,
    edition: Edition,
) -> Result<Reply> {
    let pictures = entries.iter().filter_map(|(logged, _)| logged.entry.picture.as_ref());
    let mut binding = Binding {
        title: of.map_or("The log", |conflict| conflict.name.as_str()).to_owned(),
        note: edition.note(),
        names: BTreeMap::new(),
        portraits: BTreeMap::new(),
    };
    add_names(&mut table.tx, &mut binding, table.caller.channel)?;
    for id in pictures.filter_map(Avatar::portrait) {
        add_portrait(&mut table.tx, &mut binding, id)?;
        if binding.portraits.len() > Book::MOST_PORTRAITS_IN_A_FILE {
            return Err(Limit::LargeFile.into());
        }
    }
    Ok(Reply::later(move || {
        let mut book = Book::of_up_to(Attachment::MOST_BYTES);
        book.add_while_there_is_room(entries);
        let book = book.finished();
        if book.is_full() {
            return Err(Limit::LargeFile.into());
        }
        let mut posts = files(book, &binding);
        if posts.len() > 1 {
            return Err(Limit::LargeFile.into());
        }
        posts.pop().map(Reply::Private).ok_or(Denial::NoStory.into())
    }))
}

fn binding(tx: &mut Tx<'_>, book: &Book, title: String, edition: Edition) -> Stored<Binding> {
    let mut binding =
        Binding { title, note: edition.note(), names: BTreeMap::new(), portraits: BTreeMap::new() };
    for channel in book.channels() {
        add_names(tx, &mut binding, channel)?;
    }
    for &id in book.portraits() {
        add_portrait(tx, &mut binding, id)?;
    }
    Ok(binding)
}

fn add_names(tx: &mut Tx<'_>, binding: &mut Binding, channel: ChannelId) -> Stored<()> {
    for conflict in tx.conflicts(channel)? {
        binding.names.insert((channel, Some(conflict.ticket)), conflict.name);
    }
    Ok(())
}

fn add_portrait(tx: &mut Tx<'_>, binding: &mut Binding, id: PortraitId) -> Stored<()> {
    if !binding.portraits.contains_key(&id)
        && let Some(jpeg) = tx.portrait(id)?
    {
        binding.portraits.insert(id, jpeg);
    }
    Ok(())
}

fn files(book: Book, binding: &Binding) -> Vec<Post> {
    let volumes = book.bind(binding);
    let count = volumes.len();
    let mut posts = Vec::new();
    for (bytes, number) in volumes.into_iter().zip(1..) {
        let (name, part) = match count {
            1 => ("story.html".to_owned(), String::new()),
            _ => (format!("story-{number}.html"), format!("Part {number} of {count}. ")),
        };
        let said = format!("{part}{} Download it, and open it in a browser.", binding.note);
        posts.push(Post {
            attachment: Some(Attachment::File { name, bytes }),
            ..Post::titled(Typed::from(&binding.title).to_string(), vec![said])
        });
    }
    posts
}
