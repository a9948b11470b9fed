//! Writing in character: `/say`, `/whisper`, **Write**, and the commands on a message.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::characters::own_characters;
use super::hearers::whispered_to;
use super::mending::{mend_if_posted, mend_post, offer_mending};
use super::rolls::{keep_if_in_play, thrower_with_sheet};
use super::speaker::{NARRATOR, Speaker, note_voice, speaker};
use super::turns::same_again;
use crate::ids::{Identity, LogNumber, MessageId, PostNumber, Ticket, UserId};
use crate::report::markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::fact::Voice;
use crate::rules::model::state::Owed;
use crate::rules::play::Command;
use crate::rules::play::prose::Utterance;
use crate::table::error::Result;
use crate::table::input::press::Press;
use crate::table::open::card::Card;
use crate::table::open::{OpenTable, PUBLIC, Reply};
use crate::table::output::controls::{Button, Modal};
use crate::table::output::post::Post;
use crate::table::output::prompt;
use crate::text::{Authored, Typed, fold};

static FORM_LABEL: LazyLock<String> = LazyLock::new(|| ReplyText::ProseFormLabel.plain());

#[derive(Clone, Debug)]
pub enum SpeechRequest {
    /// With no `text`, it opens the form.
    Say {
        text: Option<Typed>,
        character: Option<Typed>,
    },
    Whisper {
        to: Typed,
        text: Typed,
        character: Option<Typed>,
    },
    /// Logs a message that is in the channel already.
    Adopt {
        message: MessageId,
        text: Typed,
        author: UserId,
        /// The name that a proxy bot posted it under.
        proxied: Option<Typed>,
    },
    Mend {
        message: MessageId,
        /// `None` for a message that is no post of the bot's.
        post: Option<PostNumber>,
    },
}

/// What a form for prose is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::VariantNames, strum::IntoStaticStr))]
pub enum Writing {
    /// The turn of whichever of the caller's characters is waited for.
    Turn,
    /// The same, once it is known who that is.
    TurnOf(Typed),
    /// `/say`, as this character.
    As(Typed),
    /// The speech with this number in the log.
    Mending(LogNumber),
    /// The last turn's actions again, in the turn with this ticket.
    Again(Ticket),
}

/// Where in the channel a speech is shown.
#[derive(Clone, Copy, PartialEq)]
enum SpeechPlacing {
    /// As the words of the speaker's turn, if it is their turn.
    WithTheTurn,
    ByItself,
}

pub fn speech_command(table: &mut OpenTable<'_>, request: SpeechRequest) -> Result<Reply> {
    match request {
        SpeechRequest::Say { text, character } => say(table, character.as_ref(), text),
        SpeechRequest::Whisper { to, text, character } => {
            let speaker = speaker(table, character.as_ref())?;
            let voice = whispered_to(table, &to)?;
            speak(table, speaker, text, voice, SpeechPlacing::ByItself)
        }
        SpeechRequest::Adopt { message, text, author, proxied } => {
            let character = match proxied {
                Some(name) => Some(proxied_character(table, &name)?),
                None if author == table.caller.user => {
                    characters_waited_for(table).into_iter().next()
                }
                None => return Err(Denial::NotYourMessage.into()),
            };
            adopt_message(table, message, character.as_ref(), text)
        }
        SpeechRequest::Mend { message, post } => {
            offer_mending(table, message, post.ok_or(Denial::NothingToMend)?)
        }
    }
}

/// Takes the words from a form. With none, it opens the form.
pub fn submit_writing(table: &mut OpenTable<'_>, writing: Writing, words: Typed) -> Result<Reply> {
    let text = if words.as_str().is_empty() { None } else { Some(words) };
    match writing {
        Writing::Turn => choose_who_writes(table),
        Writing::TurnOf(name) => {
            let speaker = speaker(table, Some(&name))?;
            match text {
                Some(text) => speak(table, speaker, text, Voice::Aloud, SpeechPlacing::WithTheTurn),
                None => Ok(prose_form(&speaker, Writing::TurnOf(name))),
            }
        }
        Writing::As(name) => say(table, Some(&name), text),
        Writing::Mending(number) => mend_post(table, number, text),
        Writing::Again(turn) => same_again(table, turn, text),
    }
}

fn say(table: &mut OpenTable<'_>, character: Option<&Typed>, text: Option<Typed>) -> Result<Reply> {
    let speaker = speaker(table, character)?;
    let Some(text) = text else {
        return Ok(prose_form(&speaker, Writing::As(speaker.name.as_str().into())));
    };

    // Once their turn has a card, talk gets a post of its own. An edit to that earlier message
    // would put it out of order.
    let has_begun_their_turn =
        speaker.sheet.as_ref().is_some_and(|sheet| card_of(table, sheet.id).is_some());
    let placing =
        if has_begun_their_turn { SpeechPlacing::ByItself } else { SpeechPlacing::WithTheTurn };
    speak(table, speaker, text, Voice::Aloud, placing)
}

/// The message of this character's turn, if they have begun it.
pub fn card_of<'a>(table: &'a OpenTable, who: Identity) -> Option<&'a Card> {
    let turn = table.conflict().ok()?.turn_ticket();
    let mut cards = table.record.cards.iter().filter(|card| card.of.action_apart.is_none());
    cards.find(|card| card.of.turn == turn && card.of.who == who)
}

/// Opens the form, unless several of the caller's characters are waited for.
fn choose_who_writes(table: &mut OpenTable<'_>) -> Result<Reply> {
    let mut names = characters_waited_for(table);
    if names.len() < 2 {
        let speaker = speaker(table, names.first())?;
        return Ok(prose_form(&speaker, Writing::TurnOf(speaker.name.as_str().into())));
    }

    if table.is_gm() {
        names.insert(0, NARRATOR.into());
    }
    let mut post = Post::plain(markdown(ReplyText::AsWhom));
    for name in names {
        let press =
            Press::Write { writing: Writing::TurnOf(name.clone()), words: Typed::default() };
        post.buttons.push(Button::other(name.as_str(), press));
    }
    Ok(Reply::Private(post))
}

/// Those of the caller's characters who owe something in a conflict, or a post in a scene.
fn characters_waited_for(table: &OpenTable) -> Vec<Typed> {
    let mut debts = table.own_debts();
    debts.retain(|debt| debt.who != Identity::NEW);
    let names = prompt::names(&debts, |owed| owed.actor().is_some() || owed == Owed::Post);
    names.into_iter().map(|name| name.as_str().into()).collect()
}

fn prose_form(speaker: &Speaker, writing: Writing) -> Reply {
    Reply::Modal(Modal {
        press: Press::Write { writing, words: Typed::default() },
        title: speaker.name.as_str().to_owned(),
        label: FORM_LABEL.as_str(),
        value: None,
    })
}

/// A message that has been adopted before is only brought up to date.
fn adopt_message(
    table: &mut OpenTable<'_>,
    message: MessageId,
    character: Option<&Typed>,
    text: Typed,
) -> Result<Reply> {
    if text.as_str().is_empty() {
        return Err(Denial::NoText.into());
    }
    let voice = Voice::Posted(table.caller.channel.link(table.caller.server, message));
    if mend_if_posted(table, |speech| speech.voice == voice, &text)? {
        return Ok(Reply::note(markdown(ReplyText::AdoptedAgain)));
    }

    let speaker = speaker(table, character)?;
    speak(table, speaker, text, voice, SpeechPlacing::WithTheTurn)
}

/// The character of the caller's that a proxy bot posted as. It may have put a tag after the name.
fn proxied_character(table: &mut OpenTable<'_>, posted_as: &Typed) -> Result<Typed> {
    let played_here = table.present().filter(|(_id, actor)| table.answers_for_seat(actor.seat()));
    let mut names: Vec<Typed> =
        played_here.map(|(_id, actor)| actor.name().as_str().into()).collect();
    names.extend(own_characters(table)?.into_iter().map(|listed| listed.name));

    let posted_as = fold(posted_as.as_str());
    for name in names {
        if let Some(tag) = posted_as.strip_prefix(&fold(name.as_str()))
            && !tag.trim_start().starts_with(char::is_alphanumeric)
        {
            return Ok(name);
        }
    }
    Err(Denial::NotYourMessage.into())
}

fn speak(
    table: &mut OpenTable<'_>,
    speaker: Speaker,
    text: Typed,
    voice: Voice,
    placing: SpeechPlacing,
) -> Result<Reply> {
    let is_an_onlooker = table.is_an_onlooker();
    let is_for_the_turn = placing == SpeechPlacing::WithTheTurn;
    note_voice(table, &speaker)?;

    let utterance = Utterance { is_for_the_turn, ..utterance(table, speaker, text, voice)? };
    let ran = table.run(Command::Speak(Box::new(utterance)))?;
    let is_part_of_play = !ran.rolls.is_empty() && !is_an_onlooker;
    keep_if_in_play(table, ran, is_part_of_play)?;

    // Whoever has written for their turn is given its buttons.
    if is_for_the_turn && !characters_waited_for(table).is_empty() && table.settings.is_brief() {
        table.known_debts.get_or_insert(table.record.state.debts());
    }
    Ok(PUBLIC)
}

pub fn narration(table: &OpenTable, text: Typed) -> Result<Utterance> {
    utterance(table, Speaker::narrator(), text, Voice::Aloud)
}

fn utterance(table: &OpenTable, speaker: Speaker, text: Typed, voice: Voice) -> Result<Utterance> {
    Ok(Utterance {
        name: speaker.name,
        by: thrower_with_sheet(table, speaker.sheet)?,
        words: Authored { by: table.caller.user, text },
        voice,
        is_for_the_turn: false,
    })
}
