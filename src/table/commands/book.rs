//! `/campaign export`, and `/log` as HTML.

use std::collections::{BTreeMap, BTreeSet};

use super::log::audience_of;
use crate::store::{Logged, PastConflict};
use crate::table::open::campaign::whole_log;
use crate::table::output::book::{Binding, Book};
use crate::table::output::reading::{Gathered, gather, gather_all};
use crate::table::prelude::*;

/// Read at a time, so that no reader is held for long.
const PAGE: u32 = 1000;
/// Of one export, which bounds its memory. `from` gives the rest.
const MOST_BYTES: usize = 45_000_000;

#[derive(Clone, Debug, Default)]
pub struct BookRequest {
    /// Of an earlier campaign.
    pub name: Option<Typed>,
    /// The place in the campaign's log to go on from.
    pub from: Option<LogNumber>,
}

fn whose_copy(audience: Audience) -> &'static str {
    match audience {
        Audience::Gm => "The GM's copy, with every secret in it.",
        _ => "A player's copy, with only the secrets that they were told.",
    }
}

fn binding(
    tx: &mut Tx<'_>,
    channels: Vec<ChannelId>,
    ids: BTreeSet<PortraitId>,
    title: String,
    audience: Audience,
) -> Stored<Binding> {
    let (mut names, mut portraits) = (BTreeMap::new(), BTreeMap::new());
    for channel in channels {
        names.extend(
            tx.conflicts(channel)?.into_iter().map(|it| ((channel, Some(it.ticket)), it.name)),
        );
    }
    for id in ids {
        portraits.extend(tx.portrait(id)?.map(|jpeg| (id, jpeg)));
    }
    Ok(Binding { title, note: whose_copy(audience), names, portraits })
}

fn files(book: Book, binding: &Binding) -> Vec<Post> {
    let all = book.bind(binding);
    let count = all.len();
    let post = |(bytes, number)| {
        let (name, said) = match count {
            1 => ("story.html".to_owned(), String::new()),
            _ => (format!("story-{number}.html"), format!("Part {number} of {count}. ")),
        };
        let said = format!("{said}{} Download it, and open it in a browser.", binding.note);
        Post {
            attachment: Some(Attachment::File { name, bytes }),
            ..Post::titled(Typed::from(&binding.title).to_string(), vec![said])
        }
    };
    all.into_iter().zip(1..).map(post).collect()
}

/// `found` is newest first.
pub fn one_chapter(
    table: &mut OpenTable<'_>,
    of: Option<&PastConflict>,
    found: Vec<Logged>,
) -> Result<Reply> {
    let audience = found.first().map(|it| audience_of(table, it)).ok_or(Denial::NoStory)?;
    // A log that is no one conflict's may have begun under another GM.
    let audience = if found.iter().all(|it| audience_of(table, it) == audience) {
        audience
    } else {
        Audience::Player(table.caller.user)
    };
    let portraits =
        BTreeSet::from_iter(found.iter().filter_map(|it| it.entry.picture.as_ref()?.portrait()));
    let title = of.map_or("The log", |it| it.name.as_str()).to_owned();
    let binding = binding(&mut table.tx, vec![table.caller.channel], portraits, title, audience)?;
    Ok(Reply::later(move || {
        let mut book = Book::default();
        gather_all(found.into_iter().rev()).iter().for_each(|post| book.add(post, audience));
        match <[Post; 1]>::try_from(files(book, &binding)) {
            Ok([only]) => Ok(Reply::Private(only)),
            Err(all) => Err(if all.is_empty() { Denial::NoStory } else { Limit::LargeFile.into() }),
        }
    }))
}

impl Tables {
    /// A page at a time, with the setting of each left to the workshop.
    pub async fn export_story(&self, caller: &Caller, request: BookRequest) -> Stored<Handled> {
        let BookRequest { name, from } = request;
        let refuse = |why: Denial| Ok(Handled::Refused(Post::refusal(&why, None)));
        let (channel, root) = (caller.channel, caller.root());
        let mut all = self.store.read(move |mut tx| tx.campaigns_in(root)).await?;
        all.sort_by_key(|it| !it.has(caller.user));
        let found = match &name {
            Some(name) => pick(
                "campaign of yours here",
                name,
                all.into_iter().filter(|it| it.has(caller.user)),
                |it| it.name.as_str(),
            )
            .map_err(Denial::from),
            None => all.into_iter().next().ok_or(Denial::NoCampaign),
        };
        let mut campaign = match found {
            Ok(campaign) => campaign,
            Err(why) => return refuse(why),
        };
        campaign.private.retain(|it| it.0 != caller.channel);
        let mut filter = whole_log(Some(&campaign), caller.user);
        if filter.campaign.is_none() {
            return refuse(Denial::NotTheirStory);
        }
        let audience = if campaign.gms.contains(&caller.user) {
            Audience::Gm
        } else {
            Audience::Player(caller.user)
        };
        let (mut book, mut open, mut is_all) = (Book::default(), Vec::<Gathered>::new(), false);
        filter.after = Some(LogNumber(from.map_or(0, |it| it.0.saturating_sub(1))));
        while !is_all && book.size < MOST_BYTES {
            let next = filter.clone();
            let page;
            (page, is_all) =
                self.store.read(move |mut tx| tx.entries(channel, &next, PAGE)).await?;
            filter.after = page.last().map(|it| it.place);
            let set = move || {
                gather(&mut open, page).iter().for_each(|post| book.add(post, audience));
                (book, open)
            };
            (book, open) = self.in_the_workshop(set).await?;
        }
        open.iter().for_each(|post| book.add(post, audience));
        let title = campaign.name.as_str().to_owned();
        let (channels, portraits) = (book.channels(), book.portraits());
        let binding = self
            .store
            .read(move |mut tx| binding(&mut tx, channels, portraits, title, audience))
            .await?;
        let mut posts = self.in_the_workshop(move || files(book, &binding)).await?;
        if let Some((last, place)) = posts.last_mut().zip(filter.after).filter(|_| !is_all) {
            last.lines.push(format!(
                "There is more. `/campaign export from:{}` goes on from here.",
                place.0 + 1
            ));
        }
        if posts.is_empty() { refuse(Denial::NoStory) } else { Ok(Handled::Files(posts)) }
    }
}
