//! `/scene`, for play between conflicts.

use super::{CommandContext, CommandResult, autocomplete, serve};
use crate::table::{Request, SceneRequest};
use crate::text::Typed;

/// Play between conflicts: each of the cast posts, and then the GM does
#[poise::command(slash_command, subcommands("start", "cast", "end"))]
pub async fn scene(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

async fn serve_scene(context: CommandContext<'_>, request: SceneRequest) -> CommandResult {
    serve(context, Request::Scene(request)).await
}

/// GM: open a scene here
#[poise::command(slash_command)]
async fn start(
    context: CommandContext<'_>,
    #[description = "What to call it"] name: Typed,
    #[description = "The words that set it"]
    #[max_length = 6000]
    description: Option<Typed>,
    #[description = "Characters, with commas; by default, the whole party"]
    #[autocomplete = "autocomplete::several_characters"]
    #[max_length = 2500]
    who: Option<Typed>,
) -> CommandResult {
    serve_scene(context, SceneRequest::Start { name, text: description, who }).await
}

/// GM: bring more characters into the scene. Players can take their own out
#[poise::command(slash_command)]
async fn cast(
    context: CommandContext<'_>,
    #[description = "Characters, with commas"]
    #[autocomplete = "autocomplete::several_characters"]
    #[max_length = 2500]
    who: Typed,
    #[description = "Take them out instead"] remove: Option<bool>,
) -> CommandResult {
    serve_scene(context, SceneRequest::Cast { who, remove: remove.unwrap_or(false) }).await
}

/// GM: end the scene
#[poise::command(slash_command)]
async fn end(
    context: CommandContext<'_>,
    #[description = "The words that close it"]
    #[max_length = 6000]
    description: Option<Typed>,
) -> CommandResult {
    serve_scene(context, SceneRequest::End { text: description }).await
}
