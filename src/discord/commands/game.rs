//! `/game`

use std::sync::Arc;

use serenity::all::Attachment;

use super::character::download;
use super::{CommandResult, autocomplete};
use crate::discord::CommandContext;
use crate::game_file::MOST_BYTES;
use crate::table::{GameRequest, Request, Upload};
use crate::text::Typed;

/// Play any game that is written as one file
#[poise::command(slash_command, subcommands("add", "list", "show", "export", "remove"))]
pub async fn game(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

async fn serve(context: CommandContext<'_>, request: GameRequest) -> CommandResult {
    super::serve(context, Request::Game(request)).await
}

/// GM: check a game file and add it to this server, or make it a game's new version
#[poise::command(slash_command)]
async fn add(
    context: CommandContext<'_>,
    #[description = "A TOML file of up to 64 kB"] file: Attachment,
) -> CommandResult {
    let (web, tables) = (context.data().web.clone(), Arc::clone(&context.data().tables));
    let request = async move {
        let too_large = || vec![0; MOST_BYTES as usize + 1];
        let bytes = download(&web, &file, MOST_BYTES).await?.unwrap_or_else(too_large);
        Ok(Request::Game(GameRequest::Add(
            tables.in_the_workshop(move || Upload::of(&bytes)).await?,
        )))
    };
    super::serve_when_ready(context, request).await
}

/// List the games that can be played on this server
#[poise::command(slash_command)]
async fn list(context: CommandContext<'_>) -> CommandResult {
    serve(context, GameRequest::List).await
}

/// Show a game's statistics, rolls and actions
#[poise::command(slash_command)]
async fn show(
    context: CommandContext<'_>,
    #[description = "Which game"]
    #[autocomplete = "autocomplete::system"]
    name: Typed,
) -> CommandResult {
    serve(context, GameRequest::Show(name)).await
}

/// Get a game's file, as a start for your own
#[poise::command(slash_command)]
async fn export(
    context: CommandContext<'_>,
    #[description = "Which game"]
    #[autocomplete = "autocomplete::system"]
    name: Typed,
) -> CommandResult {
    serve(context, GameRequest::Export(name)).await
}

/// Remove a game that you added, and that nothing uses
#[poise::command(slash_command)]
async fn remove(
    context: CommandContext<'_>,
    #[description = "Which game"]
    #[autocomplete = "autocomplete::system"]
    name: Typed,
) -> CommandResult {
    serve(context, GameRequest::Remove(name)).await
}
