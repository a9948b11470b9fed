//! The slash commands, a family to a file. Each only turns its options into a [`Request`].

#![allow(clippy::too_many_arguments, reason = "poise takes each option as an argument")]

mod autocomplete;
mod campaign;
mod character;
mod conflict;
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

use poise::{Command, FrameworkError, SlashArgError, SlashArgument};
use serenity::all::{
    CommandInteraction, CommandOptionType, CreateCommandOption, InstallationContext,
    InteractionContext, ResolvedValue,
};

use super::caller::caller_of;
use super::flood_limit::WorkKind;
use super::render::NOTE_MARK;
use super::responder::{InteractionSource, Responder};
use super::{CommandContext, Never, Services};
use crate::ids::UserId;
use crate::rules::play::Ruling;
use crate::table::{Denial, Request};
use crate::text::{Authored, Typed};

type CommandResult = Result<(), Never>;

pub fn all() -> Vec<Command<Services, Never>> {
    let players = [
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
    ];
    let families = [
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
    // Without the bot in the server, it could never post a summary.
    let in_servers = |command| Command {
        install_context: Some(vec![InstallationContext::Guild]),
        interaction_context: Some(vec![InteractionContext::Guild]),
        ..command
    };
    players.into_iter().chain(families).map(in_servers).collect()
}

fn line<'a>(
    context: &'a serenity::all::Context,
    interaction: &'a CommandInteraction,
) -> Responder<'a> {
    Responder {
        http: &context.http,
        id: interaction.id,
        token: &interaction.token,
        source: InteractionSource::Other,
    }
}

async fn serve(context: CommandContext<'_>, request: Request) -> CommandResult {
    if let CommandContext::Application(command) = context {
        let caller = caller_of!(command.interaction);
        line(context.serenity_context(), command.interaction)
            .serve_now(context.data(), caller, request)
            .await;
    }
    Ok(())
}

async fn serve_when_ready(
    context: CommandContext<'_>,
    request: impl Future<Output = Result<Request, Denial>> + Send + 'static,
) -> CommandResult {
    if let CommandContext::Application(command) = context {
        let caller = caller_of!(command.interaction);
        line(context.serenity_context(), command.interaction)
            .serve(context.data(), caller, WorkKind::Slow, request)
            .await;
    }
    Ok(())
}

/// poise only logs these, which would leave the user with no answer.
pub async fn on_error(error: FrameworkError<'_, Services, Never>) {
    let (context, interaction) = match (&error, error.ctx()) {
        (FrameworkError::UnknownInteraction { interaction, .. }, _) => {
            (error.serenity_context(), *interaction)
        }
        (_, Some(CommandContext::Application(command))) => {
            (command.serenity_context(), command.interaction)
        }
        _ => return,
    };
    tracing::warn!(command = interaction.data.name, "a command could not be read");
    line(context, interaction)
        .refuse(
            "I couldn't read that command. Reload Discord to get the current ones, and try again.",
        )
        .await;
}

/// Clients sometimes send a suggestion's label in place of its value.
fn without_note(text: &str) -> Typed {
    text.split_once(NOTE_MARK).map_or(text, |(name, _)| name).into()
}

#[serenity::async_trait]
impl SlashArgument for Typed {
    async fn extract(
        context: &serenity::all::Context,
        interaction: &CommandInteraction,
        value: &ResolvedValue<'_>,
    ) -> Result<Self, SlashArgError> {
        Ok(without_note(&String::extract(context, interaction, value).await?))
    }

    fn create(option: CreateCommandOption) -> CreateCommandOption {
        option.kind(CommandOptionType::String).max_length(500)
    }
}

/// An option's free text, as the sender's own words.
fn theirs(context: CommandContext<'_>, text: Option<Typed>) -> Option<Authored> {
    text.map(|text| Authored { by: UserId(context.author().id.get()), text })
}

async fn rule(context: CommandContext<'_>, ruling: Ruling) -> CommandResult {
    serve(context, Request::Ruling(ruling)).await
}
