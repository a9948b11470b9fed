//! `/scene`

use super::{Done, complete};
use crate::discord::Context;
use crate::table::{Request, SceneRequest};
use crate::text::Typed;

/// Play between conflicts: each of the cast posts, and then the GM does
#[poise::command(slash_command, subcommands("start", "cast", "end"))]
pub async fn scene(_: Context<'_>) -> Done {
    Ok(())
}

async fn serve(ctx: Context<'_>, request: SceneRequest) -> Done {
    super::serve(ctx, Request::Scene(request)).await
}

/// GM: open a scene here
#[poise::command(slash_command)]
async fn start(
    ctx: Context<'_>,
    #[description = "What to call it"] name: Typed,
    #[description = "The words that set it"]
    #[max_length = 6000]
    description: Option<Typed>,
    #[description = "Characters, with commas; by default, the whole party"]
    #[autocomplete = "complete::several"]
    #[max_length = 2500]
    who: Option<Typed>,
) -> Done {
    serve(ctx, SceneRequest::Start { name, text: description, who }).await
}

/// GM: bring more characters into the scene. Players can take their own out
#[poise::command(slash_command)]
async fn cast(
    ctx: Context<'_>,
    #[description = "Characters, with commas"]
    #[autocomplete = "complete::several"]
    #[max_length = 2500]
    who: Typed,
    #[description = "Take them out instead"] remove: Option<bool>,
) -> Done {
    serve(ctx, SceneRequest::Cast { who, remove: remove.unwrap_or(false) }).await
}

/// GM: end the scene
#[poise::command(slash_command)]
async fn end(
    ctx: Context<'_>,
    #[description = "The words that close it"]
    #[max_length = 6000]
    description: Option<Typed>,
) -> Done {
    serve(ctx, SceneRequest::End { text: description }).await
}
