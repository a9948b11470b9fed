//! Writing in character: `/say`, `/whisper`, **Write**, and the commands on a message.

use serde::{Deserialize, Serialize};

use super::characters::own_characters;
use super::hearers::whispered_to;
use super::mending::{mend_if_posted, mend_post, offer_mending};
use super::rolls::keep_if_in_play;
use super::speaker::{NARRATOR, Speaker, note_voice, speaker};
use crate::rules::play::calls::free_roll::Thrower;
use crate::rules::play::prose::Utterance;
use crate::table::open::telling::Card;
use crate::table::output::prompt;
use crate::table::prelude::*;

#[derive(Clone, Debug)]
pub enum SpeechRequest {
    Say {
        text: Option<Typed>,
        character: Option<Typed>,
    },
    Whisper {
        to: Typed,
        text: Typed,
        character: Option<Typed>,
    },
    /// A message that is in the channel already. A proxy bot's has the name that it was posted under.
    Adopt {
        message: MessageId,
        text: Typed,
        author: UserId,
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
    As(Typed),
    /// The speech with this number in the log.
    Mending(LogNumber),
    /// The last turn's actions again, in the turn with this ticket.
    Again(Ticket),
}

pub fn speech_command(table: &mut OpenTable<'_>, request: SpeechRequest) -> Result<Reply> {
    match request {
        SpeechRequest::Say { text: None, character } => {
            let name = speaker(table, character.as_ref())?.name;
            Ok(form(&name, Writing::As(name.as_str().into())))
        }
        SpeechRequest::Say { text: Some(text), character } => {
            let speaker = speaker(table, character.as_ref())?;
            // Talk in the middle of a turn belongs where it is said, and not further up.
            let has_begun =
                speaker.sheet.as_ref().is_some_and(|it| card_of(table, it.id).is_some());
            speak(table, speaker, text, Voice::Aloud, !has_begun)
        }
        SpeechRequest::Whisper { to, text, character } => {
            let speaker = speaker(table, character.as_ref())?;
            let voice = whispered_to(table, &to)?;
            speak(table, speaker, text, voice, false)
        }
        SpeechRequest::Adopt { message, text, author, proxied } => {
            let character = match proxied {
                Some(name) => Some(proxied_as(table, &name)?),
                None if author == table.caller.user => waited_for(table),
                None => return Err(Denial::NotYourMessage.into()),
            };
            if text.as_str().is_empty() {
                return Err(Denial::NoText.into());
            }
            let voice = Voice::Posted(table.caller.channel.link(table.caller.server, message));
            if mend_if_posted(table, |it| it.voice == voice, &text)? {
                return Ok(Reply::note("The log now has that post as it stands."));
            }
            let speaker = speaker(table, character.as_ref())?;
            speak(table, speaker, text, voice, true)
        }
        SpeechRequest::Mend { message, post } => {
            offer_mending(table, message, post.ok_or(Denial::NothingToMend)?)
        }
    }
}

pub fn write(table: &mut OpenTable<'_>, what: Writing, words: Typed) -> Result<Reply> {
    let text = Some(words).filter(|it| !it.as_str().is_empty());
    match (what, text) {
        (Writing::Mending(number), text) => mend_post(table, number, text),
        (Writing::Again(turn), text) => super::turns::same_again(table, turn, text),
        (Writing::As(name), text) => {
            speech_command(table, SpeechRequest::Say { text, character: Some(name) })
        }
        (Writing::TurnOf(name), Some(text)) => {
            let speaker = speaker(table, Some(&name))?;
            speak(table, speaker, text, Voice::Aloud, true)
        }
        (Writing::TurnOf(name), None) => {
            Ok(form(&speaker(table, Some(&name))?.name, Writing::TurnOf(name)))
        }
        (Writing::Turn, _) => {
            let mut names = all_waited_for(table);
            if names.len() < 2 {
                let name = speaker(table, names.first())?.name;
                return Ok(form(&name, Writing::TurnOf(name.as_str().into())));
            }
            names.splice(..0, table.is_gm().then(|| NARRATOR.into()));
            let button = |it: Typed| {
                Button::other(
                    it.as_str(),
                    Press::Write(Writing::TurnOf(it.clone()), Typed::default()),
                )
            };
            Ok(Reply::Private(Post {
                buttons: names.into_iter().map(button).collect(),
                ..Post::plain("As whom?")
            }))
        }
    }
}

fn form(name: &Name, what: Writing) -> Reply {
    let press = Press::Write(what, Typed::default());
    Reply::Modal(Modal {
        press,
        title: name.as_str().to_owned(),
        label: "What do they say and do?",
        value: None,
    })
}

/// The first of the caller's characters who owes anything.
fn waited_for(table: &OpenTable) -> Option<Typed> {
    all_waited_for(table).into_iter().next()
}

pub fn card_of<'a>(table: &'a OpenTable, who: Identity) -> Option<&'a Card> {
    let turn = table.conflict().ok()?.turn_ticket();
    table.record.cards.iter().find(|it| (it.of.turn, it.of.who) == (turn, who))
}

/// A proxy bot may put a tag after the name.
fn proxied_as(table: &mut OpenTable<'_>, shown: &Typed) -> Result<Typed> {
    let here = table
        .present()
        .filter(|(_, it)| table.sits(it.seat()))
        .map(|(_, it)| Typed::from(it.name().as_str()));
    let mut names = Vec::from_iter(here);
    names.extend(own_characters(table)?.into_iter().map(|it| it.name));
    let shown = fold(shown.as_str());
    let is_it = |name: &Typed| {
        shown
            .strip_prefix(&fold(name.as_str()))
            .is_some_and(|tag| !tag.trim_start().starts_with(char::is_alphanumeric))
    };
    names.into_iter().find(is_it).ok_or(Denial::NotYourMessage.into())
}

fn utterance(
    table: &OpenTable,
    Speaker { name, sheet }: Speaker,
    text: Typed,
    voice: Voice,
) -> Result<Utterance> {
    let (user, is_an_onlooker, is_a_gm) =
        (table.caller.user, table.is_an_onlooker(), table.is_gm());
    let by = Thrower { user, game: table.game(None)?, sheet, is_an_onlooker, is_a_gm };
    Ok(Utterance { name, by, words: Authored { by: user, text }, voice, is_for_the_turn: false })
}

pub fn narration(table: &OpenTable, text: Typed) -> Result<Utterance> {
    utterance(table, Speaker::narrator(), text, Voice::Aloud)
}

fn speak(
    table: &mut OpenTable<'_>,
    speaker: Speaker,
    text: Typed,
    voice: Voice,
    is_for_the_turn: bool,
) -> Result<Reply> {
    let is_an_onlooker = table.is_an_onlooker();
    note_voice(table, &speaker)?;
    let ran = table.run(Command::Speak(Box::new(Utterance {
        is_for_the_turn,
        ..utterance(table, speaker, text, voice)?
    })))?;
    let has_rolls = !ran.rolls.is_empty();
    keep_if_in_play(table, ran, has_rolls && !is_an_onlooker)?;
    // Whoever has written for their turn is given its buttons.
    if is_for_the_turn && waited_for(table).is_some() && table.settings.is_brief() {
        table.known_debts.get_or_insert(table.record.state.debts());
    }
    Ok(PUBLIC)
}

fn all_waited_for(table: &OpenTable) -> Vec<Typed> {
    let own = Vec::from_iter(table.own_debts().into_iter().filter(|it| it.who != Identity::NEW));
    prompt::names(&own, |it| it.actor().is_some() || it == Owed::Post)
        .into_iter()
        .map(|it| it.as_str().into())
        .collect()
}
