//! Changing the words of a post. It is no step of play, so it costs nothing and throws no die.

use std::sync::LazyLock;

use super::speech::Writing;
use crate::ids::{LogNumber, MessageId, PostNumber};
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::fact::{Entry, Named, Speech, Voice};
use crate::rules::model::state::Mending;
use crate::store::{LogFilter, LoggedEntry};
use crate::table::error::Result;
use crate::table::input::press::Press;
use crate::table::open::steps::mend_in_play;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::{Button, Modal};
use crate::table::output::pages::fits_in_a_message;
use crate::table::output::post::Post;
use crate::table::output::retelling::{entries_of, post_from_entries};
use crate::text::{Authored, Typed, excerpt_without_spoilers, fold, spoilered_rolls};

/// How far back a post is looked for when nothing says which it is.
const ENTRIES_SEARCHED: u32 = 200;
/// A message holds no more.
const MOST_BUTTONS: usize = 25;
/// Of a speech's opening, on the button for it.
const CHARACTERS_ON_A_BUTTON: usize = 30;

static FORM_LABEL: LazyLock<String> = LazyLock::new(|| ReplyText::MendingFormLabel.plain());

/// Opens the form, or asks which of the caller's speeches in the post is meant.
pub fn offer_mending(
    table: &mut OpenTable<'_>,
    message: MessageId,
    post: PostNumber,
) -> Result<Reply> {
    // A restore gives the posts' numbers out again.
    if !table.tx.could_be_message_of(table.caller.channel, post, message)? {
        return Err(Denial::LostPost.into());
    }

    let entries = entries_of(&mut table.tx, table.caller.channel, post)?;
    let mut own_speeches = Vec::new();
    for placed in &entries {
        if let Some(speech) = mendable_speech(table, &placed.entry) {
            own_speeches.push((placed.number, speech));
        }
    }

    match own_speeches[..] {
        [] => Err(Denial::NothingToMend.into()),
        [(number, _speech)] => mend_post(table, number, None),
        _ => {
            let offered = own_speeches.into_iter().take(MOST_BUTTONS);
            let buttons = offered.map(|(number, speech)| mending_button(number, speech)).collect();
            Ok(Reply::Private(Post { buttons, ..Post::plain(markdown(ReplyText::WhichPart)) }))
        }
    }
}

/// Only what the caller wrote themselves, and said aloud.
fn mendable_speech<'a>(table: &OpenTable, entry: &'a Entry) -> Option<&'a Speech> {
    let speech = entry.speech()?;
    let is_mendable = speech.words.by == table.caller.user && speech.voice == Voice::Aloud;
    if is_mendable { Some(speech) } else { None }
}

fn mending_button(number: LogNumber, speech: &Speech) -> Button {
    let Named(_, speaker) = speech.who.clone();
    let opening = excerpt_without_spoilers(speech.words.text.as_str(), CHARACTERS_ON_A_BUTTON)
        .replace('\n', " ");
    Button::other(ReplyText::PartButton { speaker, opening }.plain(), press_to_mend(number))
}

fn press_to_mend(number: LogNumber) -> Press {
    Press::Write { writing: Writing::Mending(number), words: Typed::default() }
}

/// With no `text`, it opens the form.
pub fn mend_post(
    table: &mut OpenTable<'_>,
    number: LogNumber,
    text: Option<Typed>,
) -> Result<Reply> {
    let logged = table.tx.entry(table.caller.channel, number)?.ok_or(Denial::Stale)?;
    let speech = mendable_speech(table, &logged.entry).ok_or(Denial::NothingToMend)?;
    let Some(text) = text else {
        let Named(_, speaker) = &speech.who;
        return Ok(Reply::Modal(Modal {
            press: press_to_mend(number),
            title: speaker.as_str().to_owned(),
            label: FORM_LABEL.as_str(),
            value: Some(speech.words.text.clone()),
        }));
    };
    mend(table, logged, text)?;
    Ok(Reply::note(markdown(ReplyText::Mended)))
}

/// Mends the caller's latest speech that is wanted, and says whether there was one.
pub fn mend_if_posted(
    table: &mut OpenTable<'_>,
    is_wanted: impl Fn(&Speech) -> bool,
    text: &Typed,
) -> Result<bool> {
    let newest_first =
        table.tx.entries(table.caller.channel, &LogFilter::default(), ENTRIES_SEARCHED)?.entries;
    for logged in newest_first {
        if let Some(speech) = logged.entry.speech()
            && speech.words.by == table.caller.user
            && is_wanted(speech)
        {
            mend(table, logged, text.clone())?;
            return Ok(true);
        }
    }
    Ok(false)
}

/// Changes the words in the log, in the post that told them, and in any action that they describe.
fn mend(table: &mut OpenTable<'_>, logged: LoggedEntry, text: Typed) -> Result {
    let LoggedEntry { number, mut entry, post, .. } = logged;
    let Speech { who: Named(who, _), words: old, .. } =
        entry.speech().cloned().ok_or(Denial::NothingToMend)?;
    let new = Authored { by: old.by, text };
    new.check_as_a_post()?;
    require_the_same_rolls(&old, &new)?;

    let channel = table.caller.channel;
    entry.reword(new.text.clone());
    table.tx.rewrite_entry(channel, number, &entry)?;
    move_the_spoiler_bars(table, number, &old, &new)?;

    if let Some(post) = post {
        let entries = entries_of(&mut table.tx, channel, post)?;
        if !fits_in_a_message(&post_from_entries(post, &entries)) {
            return Err(Denial::TooLongToMend.into());
        }
        table.changed_posts.insert(post);
    }
    mend_in_play(table, Mending { who, old: Some(old), new })
}

/// Only the case and the spacing of an inline roll may change, since its dice have fallen.
fn require_the_same_rolls(old: &Authored, new: &Authored) -> Result {
    let normalised_rolls = |words: &Authored| -> Vec<String> {
        words.rolls().into_iter().map(|roll| fold(roll).replace(' ', "")).collect()
    };
    if normalised_rolls(old) == normalised_rolls(new) {
        return Ok(());
    }

    let to_keep: Vec<String> = old.rolls().into_iter().map(|roll| format!("[[{roll}]]")).collect();
    let advice =
        if to_keep.is_empty() { ReplyText::NoRollsToKeep } else { ReplyText::RollsToKeep(to_keep) };
    Err(Denial::RollsAreFixed(advice.into()).into())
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
    let following_numbers = (speech.0 + 1..).map(LogNumber);
    for (is_a_spoiler, number) in spoilers.into_iter().zip(following_numbers) {
        match table.tx.entry(channel, number)? {
            Some(LoggedEntry { mut entry, .. }) if entry.is_inline() => {
                entry.mark_as_a_spoiler(is_a_spoiler);
                table.tx.rewrite_entry(channel, number, &entry)?;
            }
            _ => break,
        }
    }
    Ok(())
}
