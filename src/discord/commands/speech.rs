//! `/say`, `/whisper`, and the commands on a message.
//!
//! An option for prose is as long as Discord allows. So it is the bot that refuses too much, and it
//! gives the user their words back.

use serenity::all::Message;

use super::{CommandContext, CommandResult, autocomplete, serve, user_id};
use crate::discord::render::footer;
use crate::ids::{MessageId, PostNumber};
use crate::table::{Request, SpeechRequest};
use crate::text::Typed;

async fn serve_speech(context: CommandContext<'_>, request: SpeechRequest) -> CommandResult {
    serve(context, Request::Speak(request)).await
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
    serve_speech(context, SpeechRequest::Say { text, character }).await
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
    serve_speech(context, SpeechRequest::Whisper { to, text, character }).await
}

#[poise::command(context_menu_command = "Use as my post")]
pub async fn use_as_my_post(context: CommandContext<'_>, message: Message) -> CommandResult {
    // A proxy such as PluralKit posts a user's words under a character's name.
    let is_automated = message.webhook_id.is_some() || message.author.bot;
    let is_proxied = is_automated && !is_the_bots_own(context, &message);
    let request = SpeechRequest::Adopt {
        message: MessageId(message.id.get()),
        text: message.content.into(),
        author: user_id(&message.author),
        proxied: if is_proxied { Some(message.author.name.into()) } else { None },
    };
    serve_speech(context, request).await
}

#[poise::command(context_menu_command = "Edit post")]
pub async fn edit_post(context: CommandContext<'_>, message: Message) -> CommandResult {
    let post = if is_the_bots_own(context, &message) { post_number(&message) } else { None };
    serve_speech(context, SpeechRequest::Mend { message: MessageId(message.id.get()), post }).await
}

fn is_the_bots_own(context: CommandContext<'_>, message: &Message) -> bool {
    message.author.id == context.framework().bot_id()
}

fn post_number(message: &Message) -> Option<PostNumber> {
    let last_embed = message.embeds.last()?;
    footer::post_number(&last_embed.footer.as_ref()?.text)
}
