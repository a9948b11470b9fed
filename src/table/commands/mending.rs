//! Changing the words of a post. It is no step of play, so it costs nothing and throws no die.

use crate::store::Logged;
use crate::table::open::steps::mend_in_play;
use crate::table::output::pages::fits_in_a_message;
use crate::table::output::retelling::{entries_of, told};
use crate::table::prelude::*;
use crate::text::{Escaped, listed, opening, spoilered_rolls};

/// How far back a post is looked for when nothing says which it is.
const LATEST: u32 = 200;
/// A message holds 25 buttons.
const MOST_OFFERED: usize = 25;

fn own_words<'a>(table: &OpenTable, entry: &'a Entry) -> Option<&'a Speech> {
    entry.speech().filter(|it| it.words.by == table.caller.user && it.voice == Voice::Aloud)
}

/// Opens the form, or asks which of several speeches is meant.
pub fn offer_mending(
    table: &mut OpenTable<'_>,
    message: MessageId,
    post: PostNumber,
) -> Result<Reply> {
    // A restore gives the posts' numbers out again.
    if !table.tx.could_tell(table.caller.channel, post, message)? {
        return Err(Denial::LostPost.into());
    }
    let all = entries_of(&mut table.tx, table.caller.channel, post)?;
    let own =
        Vec::from_iter(all.iter().filter_map(|it| Some((it.number, own_words(table, &it.entry)?))));
    let button = |&(number, speech): &(_, &Speech)| {
        let label =
            format!("{}: {}", speech.who.1.as_str(), opening(speech.words.text.as_str(), 30));
        Button::other(
            label.replace('\n', " "),
            Press::Write(Writing::Mending(number), Typed::default()),
        )
    };
    match own[..] {
        [] => Err(Denial::NothingToMend.into()),
        [(number, _)] => mend_post(table, number, None),
        _ => Ok(Reply::Private(Post {
            buttons: own.iter().take(MOST_OFFERED).map(button).collect(),
            ..Post::plain("Which part?")
        })),
    }
}

/// With no `text`, it opens the form.
pub fn mend_post(
    table: &mut OpenTable<'_>,
    number: LogNumber,
    text: Option<Typed>,
) -> Result<Reply> {
    let logged = table.tx.entry(table.caller.channel, number)?.ok_or(Denial::Stale)?;
    let speech = own_words(table, &logged.entry).ok_or(Denial::NothingToMend)?;
    let Some(text) = text else {
        let press = Press::Write(Writing::Mending(number), Typed::default());
        let (title, value) = (speech.who.1.as_str().to_owned(), Some(speech.words.text.clone()));
        return Ok(Reply::Modal(Modal {
            press,
            title,
            label: "Your post, with its inline rolls as they are",
            value,
        }));
    };
    mend(table, logged, text).map(|()| Reply::note(MENDED))
}

pub const MENDED: &str = "The words are mended, and nothing else has changed.";

/// Mends the caller's latest speech that is `wanted`, and says whether there was one.
pub fn mend_if_posted(
    table: &mut OpenTable<'_>,
    wanted: impl Fn(&Speech) -> bool,
    text: &Typed,
) -> Result<bool> {
    let (found, _) = table.tx.entries(table.caller.channel, &LogFilter::default(), LATEST)?;
    let is_it = |it: &Logged| {
        it.entry.speech().is_some_and(|it| it.words.by == table.caller.user && wanted(it))
    };
    let Some(logged) = found.into_iter().find(is_it) else { return Ok(false) };
    mend(table, logged, text.clone()).map(|()| true)
}

fn mend(
    table: &mut OpenTable<'_>,
    Logged { number, mut entry, post, .. }: Logged,
    text: Typed,
) -> Result {
    let Speech { who, words: old, .. } = entry.speech().cloned().ok_or(Denial::NothingToMend)?;
    let (channel, new) = (table.caller.channel, Authored { by: old.by, text });
    Authored::prose(Some(&new))?;
    let rolls = |words: &Authored| {
        Vec::from_iter(words.rolls().into_iter().map(|it| fold(it).replace(' ', "")))
    };
    if rolls(&new) != rolls(&old) {
        let kept =
            listed(old.rolls().into_iter().map(|it| Escaped(&format!("[[{it}]]")).to_string()));
        return Err(Denial::RollsAreFixed(Markdown(if kept.is_empty() {
            "This one has none.".to_owned()
        } else {
            format!("Keep {kept}, in that order.")
        }))
        .into());
    }
    entry.reword(new.text.clone());
    table.tx.rewrite_entry(channel, number, &entry)?;
    move_the_spoiler_bars(table, number, &old, &new)?;
    if let Some(post) = post {
        if !fits_in_a_message(&told(post, &entries_of(&mut table.tx, channel, post)?)) {
            return Err(Denial::TooLongToMend.into());
        }
        table.retold.insert(post);
    }
    mend_in_play(table, Mending { who: who.0, old: Some(old), new })
}

/// A speech's inline rolls are logged just after it, and are spoilers as its new words have them.
fn move_the_spoiler_bars(
    table: &mut OpenTable<'_>,
    speech: LogNumber,
    old: &Authored,
    new: &Authored,
) -> Result {
    let spoilers = spoilered_rolls(new.text.as_str());
    if spoilers == spoilered_rolls(old.text.as_str()) {
        return Ok(());
    }
    let channel = table.caller.channel;
    for (is_a_spoiler, number) in spoilers.into_iter().zip((speech.0 + 1..).map(LogNumber)) {
        match table.tx.entry(channel, number)? {
            Some(Logged { mut entry, .. }) if entry.is_inline() => {
                entry.mark_as_a_spoiler(is_a_spoiler);
                table.tx.rewrite_entry(channel, number, &entry)?;
            }
            _ => break,
        }
    }
    Ok(())
}
