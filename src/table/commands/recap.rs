//! `/recap`: the posts that the caller has missed, in short, and then what they owe.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::todo::what_is_owed;
use crate::ids::{ChannelId, LogNumber, ServerId, UserId};
use crate::report::messages::Markdown;
use crate::report::messages::news::News;
use crate::report::messages::reply::ReplyText;
use crate::report::{Medium, Passage, markdown};
use crate::rules::model::fact::{Speech, Voice};
use crate::store::{FoundEntries, LoggedEntry};
use crate::table::error::Result;
use crate::table::input::caller::Caller;
use crate::table::open::campaign::whole_log;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::logged_post::{LoggedPost, gather_all};
use crate::table::output::post::Post;
use crate::table::time::period::Tense;
use crate::table::time::time_options::read_period_or_moment;
use crate::text::{Escaped, Typed, excerpt_without_spoilers};

/// How far back a recap looks, so that its cost does not grow with the log.
const MOST_ENTRIES: u32 = 1000;
/// About two messages.
const MOST_BYTES: usize = 9000;
/// The characters that are shown of each passage's prose. Its link leads to the rest.
const MOST_PROSE: usize = 200;

/// One post, in short.
struct RecappedPost {
    channel: ChannelId,
    /// When it was posted, and a link to it.
    dateline: String,
    text: String,
    /// A character speaks or acts in it. The bot's own notices have no name.
    has_a_name: bool,
}

pub fn show_recap(table: &mut OpenTable<'_>, since: Option<Typed>) -> Result<Reply> {
    let Caller { channel, user, .. } = *table.caller;
    let earliest_second = match since {
        Some(typed) => Some(
            table.now.wall.as_second()
                - read_period_or_moment(table, "since", typed, Tense::Past)?.0,
        ),
        None => None,
    };

    let filter = whole_log(&mut table.tx, table.campaign.as_ref(), table.caller)?;
    let FoundEntries { entries: mut newest_first, is_all } =
        table.tx.entries(channel, &filter, MOST_ENTRIES)?;
    let entries_read = newest_first.len();
    match earliest_second {
        Some(second) => newest_first.retain(|logged| logged.stamp.at.as_second() >= second),
        None => keep_the_unread(&mut newest_first, user),
    }
    let goes_further_back = !is_all && newest_first.len() == entries_read;
    newest_first.retain(|logged| is_worth_retelling(table, logged));

    let gathered = gather_all(newest_first.into_iter().rev());
    let posts: Vec<RecappedPost> =
        gathered.iter().filter_map(|post| recap_of(table, post)).collect();
    let (left_out, shown) = posts.split_at(posts.len() - how_many_fit(&posts));

    let mut lines = Vec::new();
    if goes_further_back || !left_out.is_empty() {
        let note = ReplyText::EarlierPosts { are_more: goes_further_back, posts: left_out.len() };
        lines.push(markdown(note));
    }
    lines.extend(lines_by_channel(shown, channel));
    if lines.is_empty() {
        lines.push(markdown(ReplyText::NothingHasHappened));
    }

    let title =
        if earliest_second.is_some() { ReplyText::RecapTitle } else { ReplyText::UnreadTitle };
    let passages = vec![Passage { name: Some(title.plain()), lines, ..Passage::default() }];
    Ok(Reply::Private(Post { passages, ..what_is_owed(table)? }))
}

/// Where the reader last posted in one channel.
struct LastPost {
    place: LogNumber,
    sent_at: Timestamp,
}

/// Writing in one thread is no sign of having read another, so each goes by the reader's last post
/// there. One where they have none goes by their last anywhere.
fn keep_the_unread(newest_first: &mut Vec<LoggedEntry>, reader: UserId) {
    let mut last_posts: BTreeMap<ChannelId, LastPost> = BTreeMap::new();
    for logged in newest_first.iter().rev() {
        let stamp = &logged.stamp;
        // What the same command went on to roll is part of the post.
        let continues_their_post = stamp.user == reader
            && last_posts.get(&stamp.channel).is_some_and(|last| last.sent_at == stamp.at);
        if is_a_post_by(reader, logged) || continues_their_post {
            last_posts.insert(stamp.channel, LastPost { place: logged.place, sent_at: stamp.at });
        }
    }

    let last_anywhere = last_posts.values().max_by_key(|last| last.place);
    newest_first.retain(|logged| {
        let last = last_posts.get(&logged.stamp.channel).or(last_anywhere);
        last.is_none_or(|last| logged.place > last.place)
    });
}

/// Whether they spoke aloud in it, or declared an action for a character of their own.
fn is_a_post_by(user: UserId, logged: &LoggedEntry) -> bool {
    let entry = &logged.entry;
    match entry.speech() {
        Some(speech) => speech.words.by == user && !speech.is_secret,
        None => {
            logged.stamp.user == user && entry.owner == Some(user) && entry.declaration().is_some()
        }
    }
}

fn is_worth_retelling(table: &OpenTable, logged: &LoggedEntry) -> bool {
    let audience = table.audience_during(&logged.stamp);
    audience.knows_of(&logged.entry)
        && !News::is_a_reminder(&audience.view_entry(&logged.entry).into_inner())
}

/// `None` for a post that has nothing to show to the caller.
fn recap_of(table: &OpenTable, post: &LoggedPost) -> Option<RecappedPost> {
    let first = post.first();
    let passages = post.passages(table.audience_during(&first.stamp), Medium::Page, |_| true);
    let has_a_name = passages.iter().any(|passage| passage.name.is_some());

    let mut lines = Vec::new();
    for passage in passages {
        lines.push(name_and_opening(&passage));
        lines.extend(passage.lines);
    }
    lines.retain(|line| !line.is_empty());
    if lines.is_empty() {
        return None;
    }

    let dateline = markdown(ReplyText::Dateline {
        seconds: first.stamp.at.as_second(),
        link: link_to(first, table.caller.server).map(Markdown),
    });
    Some(RecappedPost {
        channel: first.stamp.channel,
        dateline,
        text: lines.join("\n"),
        has_a_name,
    })
}

/// `**Elf**: She draws her bow…`, or whichever half there is.
fn name_and_opening(passage: &Passage) -> String {
    let mut halves = Vec::new();
    if let Some(name) = &passage.name {
        halves.push(format!("**{}**", Escaped(name)));
    }
    if let Some(prose) = &passage.prose {
        halves.push(Escaped(&excerpt_without_spoilers(prose, MOST_PROSE)).to_string());
    }
    halves.join(": ")
}

/// To the player's own message, if the entry was made from one, or else to the bot's.
fn link_to(logged: &LoggedEntry, server: ServerId) -> Option<String> {
    if let Some(Speech { voice: Voice::Posted(link), .. }) = logged.entry.speech() {
        return Some(link.clone());
    }
    Some(logged.stamp.channel.link(server, logged.message?))
}

/// Counting from the newest. The last to go in may run over the limit.
fn how_many_fit(oldest_first: &[RecappedPost]) -> usize {
    let mut bytes = 0;
    let mut count = 0;
    for post in oldest_first.iter().rev() {
        if bytes >= MOST_BYTES {
            break;
        }
        bytes += post.dateline.len() + post.text.len();
        count += 1;
    }
    count
}

/// Each thread's story is told by itself, and the one that moved last comes last.
fn lines_by_channel(oldest_first: &[RecappedPost], here: ChannelId) -> Vec<String> {
    let mut channels = Vec::new();
    for post in oldest_first.iter().rev() {
        if !channels.contains(&post.channel) {
            channels.insert(0, post.channel);
        }
    }

    let needs_headings = channels != [here];
    let mut lines = Vec::new();
    for channel in channels {
        if needs_headings {
            lines.push(markdown(ReplyText::InChannelHeading(channel)));
        }
        let posts: Vec<&RecappedPost> =
            oldest_first.iter().filter(|post| post.channel == channel).collect();
        // A run of the bot's own notices needs only one link.
        for run in posts.chunk_by(|a, b| !a.has_a_name && !b.has_a_name) {
            let texts: Vec<&str> = run.iter().map(|post| post.text.as_str()).collect();
            lines.push(format!("{}\n{}\n", run[0].dateline, texts.join("\n")));
        }
    }
    lines
}
