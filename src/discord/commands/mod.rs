//! The slash commands, a family to a file. Each only turns its options into a [`Request`].
//!
//! A command's doc comment and its options' descriptions are what users see in Discord. A command
//! with subcommands is never run itself, so its body is empty.

#![allow(clippy::too_many_arguments, reason = "poise takes each option as an argument")]

mod autocomplete;
mod campaign;
mod character;
mod conflict;
mod download;
mod game;
mod gm;
mod log;
mod map;
mod orders;
mod play;
mod privacy;
mod scene;
mod settings;
mod speech;
mod track;

use std::convert::Infallible;

use poise::{FrameworkError, SlashArgError, SlashArgument};
use serenity::all::{
    CommandInteraction, CommandOptionType, Context, CreateCommandOption, InstallationContext,
    InteractionContext, ResolvedValue, User,
};

use super::caller::caller_of;
use super::flood_limit::WorkKind;
use super::render::NOTE_SEPARATOR;
use super::responder::{InteractionSource, Responder};
use super::{Services, wording};
use crate::ids::UserId;
use crate::rules::play::Ruling;
use crate::table::{Request, TableError};
use crate::text::{Authored, Typed};

/// The longest text that an option takes, unless it sets its own `max_length`.
const LONGEST_TEXT: u16 = 500;

pub type SlashCommand = poise::Command<Services, Infallible>;
type CommandContext<'a> = poise::Context<'a, Services, Infallible>;
/// A command answers its own errors, so that each gets a reply.
type CommandResult = Result<(), Infallible>;

pub fn all() -> Vec<SlashCommand> {
    let commands = [
        play::roll(),
        play::declare(),
        play::defend(),
        play::stance(),
        play::done(),
        play::standing(),
        orders::orders(),
        orders::away(),
        orders::todo(),
        log::odds(),
        log::log(),
        log::recap(),
        play::help(),
        speech::say(),
        speech::whisper(),
        speech::use_as_my_post(),
        speech::edit_post(),
        conflict::conflict(),
        gm::gm(),
        character::character(),
        settings::settings(),
        map::map(),
        privacy::privacy(),
        campaign::campaign(),
        scene::scene(),
        track::track(),
        game::game(),
    ];
    commands.into_iter().map(only_in_servers).collect()
}

/// Anywhere but in a server, the bot could never post a summary.
fn only_in_servers(command: SlashCommand) -> SlashCommand {
    SlashCommand {
        install_context: Some(vec![InstallationContext::Guild]),
        interaction_context: Some(vec![InteractionContext::Guild]),
        ..command
    }
}

/// Has a request decided, and answers the command.
async fn serve(context: CommandContext<'_>, request: Request) -> CommandResult {
    if let CommandContext::Application(command) = context {
        let caller = caller_of!(command.interaction);
        let responder = responder_for(context.serenity_context(), command.interaction);
        responder.serve(context.data(), caller, request).await;
    }
    Ok(())
}

async fn serve_ruling(context: CommandContext<'_>, ruling: Ruling) -> CommandResult {
    serve(context, Request::Ruling(ruling)).await
}

/// Serves a request that must first be got ready, as by fetching a file.
async fn serve_when_ready(
    context: CommandContext<'_>,
    request: impl Future<Output = Result<Request, TableError>> + Send + 'static,
) -> CommandResult {
    if let CommandContext::Application(command) = context {
        let caller = caller_of!(command.interaction);
        let responder = responder_for(context.serenity_context(), command.interaction);
        responder.serve_when_ready(context.data(), caller.as_ref(), WorkKind::Slow, request).await;
    }
    Ok(())
}

/// Answers a command that poise could not read. poise would only log it, and leave the user waiting.
pub async fn on_error(error: FrameworkError<'_, Services, Infallible>) {
    let interaction = match (&error, error.ctx()) {
        (FrameworkError::UnknownInteraction { interaction, .. }, _) => *interaction,
        (_, Some(CommandContext::Application(command))) => command.interaction,
        _ => return,
    };
    tracing::warn!(command = interaction.data.name, "a command could not be read");
    responder_for(error.serenity_context(), interaction).refuse(wording::UNREADABLE_COMMAND).await;
}

fn responder_for<'a>(context: &'a Context, interaction: &'a CommandInteraction) -> Responder<'a> {
    Responder {
        http: &context.http,
        id: interaction.id,
        token: &interaction.token,
        source: InteractionSource::Other,
    }
}

/// Marks an option's free text as the sender's own words.
fn authored(context: CommandContext<'_>, text: Option<Typed>) -> Option<Authored> {
    text.map(|text| Authored { by: user_id(context.author()), text })
}

fn user_id(user: &User) -> UserId {
    UserId(user.id.get())
}

/// Clients sometimes send a suggestion's label, which ends in a note, in place of its value.
fn without_note(text: &str) -> Typed {
    match text.split_once(NOTE_SEPARATOR) {
        Some((name, _note)) => name.into(),
        None => text.into(),
    }
}

#[serenity::async_trait]
impl SlashArgument for Typed {
    async fn extract(
        context: &Context,
        interaction: &CommandInteraction,
        value: &ResolvedValue<'_>,
    ) -> Result<Self, SlashArgError> {
        let text = String::extract(context, interaction, value).await?;
        Ok(without_note(&text))
    }

    fn create(option: CreateCommandOption) -> CreateCommandOption {
        option.kind(CommandOptionType::String).max_length(LONGEST_TEXT)
    }
}
