//! `/say`, `/whisper`, and the commands on a message.
//!
//! Prose may be as long as Discord allows an option, so that too much is refused by the bot, which
//! gives the words back.

use serenity::all::Message;

use super::{CommandResult, autocomplete};
use crate::discord::{CommandContext, render};
use crate::ids::{MessageId, UserId};
use crate::table::{Request, SpeechRequest};
use crate::text::Typed;

async fn serve(context: CommandContext<'_>, request: SpeechRequest) -> CommandResult {
    super::serve(context, Request::Speak(request)).await
}

/// Post in character. With no text, it opens a form with room for paragraphs
#[poise::command(slash_command)]
pub async fn say(
    context: CommandContext<'_>,
    #[description = "What they say and do. [[1d20+3]] or [[Stealth]] rolls in place"]
    #[max_length = 6000]
    text: Option<Typed>,
    #[description = "Who speaks; a GM can give any NPC, Narrator, or a new name"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::speaker"]
    character: Option<Typed>,
) -> CommandResult {
    serve(context, SpeechRequest::Say { text, character }).await
}

/// Say something that only some characters and the GM can read
#[poise::command(slash_command)]
pub async fn whisper(
    context: CommandContext<'_>,
    #[description = "Characters, with commas, or GM"]
    #[autocomplete = "autocomplete::hearers"]
    #[max_length = 2500]
    to: Typed,
    #[description = "What is whispered"]
    #[max_length = 6000]
    text: Typed,
    #[description = "Who speaks; a GM can give any NPC, Narrator, or a new name"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::speaker"]
    character: Option<Typed>,
) -> CommandResult {
    serve(context, SpeechRequest::Whisper { to, text, character }).await
}

#[poise::command(context_menu_command = "Use as my post")]
pub async fn use_as_my_post(context: CommandContext<'_>, message: Message) -> CommandResult {
    let is_a_proxys = message.webhook_id.is_some() || message.author.bot;
    let proxied = (is_a_proxys && message.author.id != context.framework().bot_id())
        .then(|| message.author.name.into());
    let (text, author) = (message.content.into(), UserId(message.author.id.get()));
    serve(
        context,
        SpeechRequest::Adopt { message: MessageId(message.id.get()), text, author, proxied },
    )
    .await
}

#[poise::command(context_menu_command = "Edit post")]
pub async fn edit_post(context: CommandContext<'_>, message: Message) -> CommandResult {
    let footer = message.embeds.last().and_then(|it| it.footer.as_ref());
    let footer = footer.filter(|_| message.author.id == context.framework().bot_id());
    let post = footer.and_then(|it| render::number_in(&it.text));
    serve(context, SpeechRequest::Mend { message: MessageId(message.id.get()), post }).await
}
