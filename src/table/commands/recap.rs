//! `/recap`

use std::collections::BTreeMap;

use super::log::audience_of;
use super::todo::what_is_owed;
use crate::report::{Medium, Passage};
use crate::store::Logged;
use crate::table::open::campaign::whole_log;
use crate::table::output::reading::{Gathered, gather_all};
use crate::table::prelude::*;
use crate::table::time::deadlines::span;
use crate::table::time::period::Tense;
use crate::text::{Escaped, opening, plural};

/// How far back it looks, so that its cost does not grow with the log.
const MOST_ENTRIES: u32 = 1000;
/// About two messages.
const MOST_BYTES: usize = 9000;
/// Of each passage's prose. Its link leads to the rest.
const MOST_PROSE: usize = 200;

pub fn show_recap(table: &mut OpenTable<'_>, since: Option<Typed>) -> Result<Reply> {
    let Caller { channel, user, .. } = *table.caller;
    let since = since
        .map(|it| span(table, "since", it, Tense::Past))
        .transpose()?
        .map(|it| table.now.wall.as_second() - it.0);
    let filter = whole_log(&mut table.tx, table.campaign.as_ref(), table.caller)?;
    let (mut found, is_all) = table.tx.entries(channel, &filter, MOST_ENTRIES)?;
    let looked = found.len();
    match since {
        Some(since) => found.retain(|it| it.stamp.at.as_second() >= since),
        None => keep_the_unread(&mut found, user),
    }
    let goes_further = !is_all && found.len() == looked;
    found.retain(|it| {
        let audience = audience_of(table, it);
        audience.knows_of(&it.entry)
            && !News::is_a_reminder(&audience.entry(&it.entry).into_inner())
    });
    let posts = gather_all(found.into_iter().rev());
    let told = Vec::from_iter(posts.iter().filter_map(|it| retold(table, it)));
    let sizes = told
        .iter()
        .rev()
        .scan(0, |size, it| Some(std::mem::replace(size, *size + it.link.len() + it.text.len())));
    let fits = sizes.take_while(|before| *before < MOST_BYTES).count();
    let (left_out, shown) = told.split_at(told.len() - fits);
    let mut lines = Vec::from_iter((goes_further || !left_out.is_empty()).then(|| {
        format!(
            "{}{} before these, in `/log`.\n",
            if goes_further { "Over " } else { "" },
            plural(left_out.len() as u32, "post")
        )
    }));
    // Each thread's story is told by itself, and the one that moved last comes last.
    let mut places = Vec::new();
    for Retold { place, .. } in shown.iter().rev() {
        if !places.contains(place) {
            places.insert(0, *place);
        }
    }
    for place in &places {
        lines.extend((places != [channel]).then(|| format!("**In {place}**")));
        let here = Vec::from_iter(shown.iter().filter(|it| it.place == *place));
        // A run of the bot's own notices needs only one link.
        for run in here.chunk_by(|a, b| !a.has_a_name && !b.has_a_name) {
            let text = String::from_iter(run.iter().map(|it| format!("{}\n", it.text)));
            lines.push(format!("{}\n{text}", run[0].link));
        }
    }
    lines.extend(lines.is_empty().then(|| "Nothing has happened.".to_owned()));
    let name = Some(if since.is_some() { "Recap" } else { "Since your last post" }.to_owned());
    Ok(Reply::Private(Post {
        passages: vec![Passage { name, lines, ..Passage::default() }],
        ..what_is_owed(table)?
    }))
}

/// Writing in one thread is no sign of having read another, so each goes by the reader's last post
/// there. One where they have none goes by their last anywhere.
fn keep_the_unread(newest_first: &mut Vec<Logged>, user: UserId) {
    let is_theirs = |it: &&Logged| match it.entry.speech() {
        Some(speech) => speech.words.by == user && !speech.is_secret,
        None => {
            it.stamp.user == user
                && it.entry.owner == Some(user)
                && it.entry.declaration().is_some()
        }
    };
    let mut last = BTreeMap::new();
    for it in newest_first.iter().rev() {
        // What the same command went on to roll is part of the post.
        let goes_on = |(_, at): &(_, _)| (it.stamp.user, it.stamp.at) == (user, *at);
        if is_theirs(&it) || last.get(&it.stamp.channel).is_some_and(goes_on) {
            last.insert(it.stamp.channel, (it.place, it.stamp.at));
        }
    }
    let anywhere = last.values().max();
    newest_first
        .retain(|it| last.get(&it.stamp.channel).or(anywhere).is_none_or(|last| it.place > last.0));
}

struct Retold {
    place: ChannelId,
    /// With when it was posted.
    link: String,
    text: String,
    has_a_name: bool,
}

fn retold(table: &OpenTable, post: &Gathered) -> Option<Retold> {
    let first = post.first();
    let passage = |Passage { name, prose, lines, .. }| {
        let name = name.map(|it| format!("**{}**", Escaped(&it)));
        let prose = prose.map(|it| Escaped(&opening(&it, MOST_PROSE)).to_string());
        name.into_iter().chain(prose).reduce(|a, b| a + ": " + &b).into_iter().chain(lines)
    };
    let passages = post.passages(audience_of(table, first), Medium::Page, |_| true);
    let has_a_name = passages.iter().any(|it| it.name.is_some());
    let lines = passages.into_iter().flat_map(passage);
    let text = lines.filter(|it| !it.is_empty()).reduce(|a, b| a + "\n" + &b)?;
    let posted = first
        .entry
        .speech()
        .and_then(|it| if let Voice::Posted(link) = &it.voice { Some(link.clone()) } else { None });
    let link = posted.or(first.message.map(|it| first.stamp.channel.link(table.caller.server, it)));
    let link = link.map(|it| format!(" · [go there]({it})")).unwrap_or_default();
    let link = format!("-# <t:{}:R>{link}", first.stamp.at.as_second());
    Some(Retold { place: first.stamp.channel, link, text, has_a_name })
}
