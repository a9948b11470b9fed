//! `/game`, which manages a server's game files.

use serenity::all::Attachment;

use super::download::download;
use super::{CommandContext, CommandResult, autocomplete, serve, serve_when_ready};
use crate::discord::Services;
use crate::game_file::MOST_BYTES;
use crate::table::{CheckedGameFile, GameRequest, Request, TableError};
use crate::text::Typed;

/// Play any game that is written as one file
#[poise::command(slash_command, subcommands("add", "list", "show", "export", "remove"))]
pub async fn game(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

async fn serve_game(context: CommandContext<'_>, request: GameRequest) -> CommandResult {
    serve(context, Request::Game(request)).await
}

/// GM: check a game file and add it to this server, or make it a game's new version
#[poise::command(slash_command)]
async fn add(
    context: CommandContext<'_>,
    #[description = "A TOML file of up to 1 MB"] file: Attachment,
) -> CommandResult {
    serve_when_ready(context, add_request(context.data().clone(), file)).await
}

async fn add_request(services: Services, file: Attachment) -> Result<Request, TableError> {
    let bytes = match download(&services.download_client, &file, MOST_BYTES).await? {
        Some(bytes) => bytes,
        // A stand-in that is also too large, so that the game's own check words the refusal.
        None => vec![0; MOST_BYTES as usize + 1],
    };
    let upload = services.tables.run_long_work(move || CheckedGameFile::of(&bytes)).await?;
    Ok(Request::Game(GameRequest::Add(upload)))
}

/// List the games that can be played on this server
#[poise::command(slash_command)]
async fn list(context: CommandContext<'_>) -> CommandResult {
    serve_game(context, GameRequest::List).await
}

/// Show a game's statistics, rolls and actions
#[poise::command(slash_command)]
async fn show(
    context: CommandContext<'_>,
    #[description = "Which game"]
    #[autocomplete = "autocomplete::system"]
    name: Typed,
) -> CommandResult {
    serve_game(context, GameRequest::Show(name)).await
}

/// Get a game's file, as a start for your own
#[poise::command(slash_command)]
async fn export(
    context: CommandContext<'_>,
    #[description = "Which game"]
    #[autocomplete = "autocomplete::system"]
    name: Typed,
) -> CommandResult {
    serve_game(context, GameRequest::Export(name)).await
}

/// Remove a game that you added, and that nothing uses
#[poise::command(slash_command)]
async fn remove(
    context: CommandContext<'_>,
    #[description = "Which game"]
    #[autocomplete = "autocomplete::system"]
    name: Typed,
) -> CommandResult {
    serve_game(context, GameRequest::Remove(name)).await
}
