//! The slash commands, a family to a file. Each only turns its options into a [`Request`].

#![allow(clippy::too_many_arguments, reason = "poise takes each option as an argument")]

mod campaign;
mod character;
mod complete;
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
use super::flood::Errand;
use super::line::{Line, Source};
use super::render::NOTE_MARK;
use super::{Context, Never, Shared};
use crate::ids::UserId;
use crate::rules::play::Ruling;
use crate::table::{Denial, Request};
use crate::text::{Authored, Typed};

type Done = Result<(), Never>;

pub fn all() -> Vec<Command<Shared, Never>> {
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

fn line<'a>(ctx: &'a serenity::all::Context, interaction: &'a CommandInteraction) -> Line<'a> {
    Line { http: &ctx.http, id: interaction.id, token: &interaction.token, source: Source::Other }
}

async fn serve(ctx: Context<'_>, request: Request) -> Done {
    if let Context::Application(command) = ctx {
        let caller = caller_of!(command.interaction);
        line(ctx.serenity_context(), command.interaction)
            .serve_now(ctx.data(), caller, request)
            .await;
    }
    Ok(())
}

async fn serve_when_ready(
    ctx: Context<'_>,
    request: impl Future<Output = Result<Request, Denial>> + Send + 'static,
) -> Done {
    if let Context::Application(command) = ctx {
        let caller = caller_of!(command.interaction);
        line(ctx.serenity_context(), command.interaction)
            .serve(ctx.data(), caller, Errand::Slow, request)
            .await;
    }
    Ok(())
}

/// poise only logs these, which would leave the user with no answer.
pub async fn on_error(error: FrameworkError<'_, Shared, Never>) {
    let (ctx, interaction) = match (&error, error.ctx()) {
        (FrameworkError::UnknownInteraction { interaction, .. }, _) => {
            (error.serenity_context(), *interaction)
        }
        (_, Some(Context::Application(command))) => {
            (command.serenity_context(), command.interaction)
        }
        _ => return,
    };
    tracing::warn!(command = interaction.data.name, "a command could not be read");
    line(ctx, interaction)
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
        ctx: &serenity::all::Context,
        interaction: &CommandInteraction,
        value: &ResolvedValue<'_>,
    ) -> Result<Self, SlashArgError> {
        Ok(without_note(&String::extract(ctx, interaction, value).await?))
    }

    fn create(option: CreateCommandOption) -> CreateCommandOption {
        option.kind(CommandOptionType::String).max_length(500)
    }
}

/// An option's free text, as the sender's own words.
fn theirs(ctx: Context<'_>, text: Option<Typed>) -> Option<Authored> {
    text.map(|text| Authored { by: UserId(ctx.author().id.get()), text })
}

async fn rule(ctx: Context<'_>, ruling: Ruling) -> Done {
    serve(ctx, Request::Ruling(ruling)).await
}
