//! `/map`, which lays out a conflict's grid.

use super::{CommandContext, CommandResult, autocomplete, serve, serve_ruling};
use crate::rules::model::map::Terrain;
use crate::rules::play::Ruling;
use crate::table::{MapRequest, Request};
use crate::text::Typed;

/// The conflict's battle map
#[poise::command(slash_command, subcommands("create", "place", "terrain", "show"))]
pub async fn map(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

async fn serve_map(context: CommandContext<'_>, request: MapRequest) -> CommandResult {
    serve(context, Request::Map(request)).await
}

#[derive(poise::ChoiceParameter)]
enum TerrainChoice {
    Wall,
    Difficult,
    Gap,
    Open,
}

/// GM: lay out a map, in place of any that is there
#[poise::command(slash_command)]
async fn create(
    context: CommandContext<'_>,
    #[description = "Squares across"]
    #[min = 2]
    #[max = 52]
    width: i32,
    #[description = "Squares down"]
    #[min = 2]
    #[max = 52]
    height: i32,
) -> CommandResult {
    serve_ruling(context, Ruling::CreateMap { width, height }).await
}

/// Put a character on a square: the GM at any time, a player before it begins
#[poise::command(slash_command)]
async fn place(
    context: CommandContext<'_>,
    #[description = "Who"]
    #[autocomplete = "autocomplete::present_character"]
    character: Typed,
    #[description = "A square, such as C4; the top left one of a large creature"] at: Typed,
    #[description = "2 for a creature of 2 × 2 squares"]
    #[min = 1]
    #[max = 2]
    size: Option<i32>,
) -> CommandResult {
    serve_map(context, MapRequest::Place { character, at, size }).await
}

/// GM: mark walls, difficult ground or gaps, or clear them
#[poise::command(slash_command)]
async fn terrain(
    context: CommandContext<'_>,
    #[description = "Squares and rectangles, such as A1, B2:D5"] squares: Typed,
    #[description = "What is there"] kind: TerrainChoice,
) -> CommandResult {
    let kind = match kind {
        TerrainChoice::Wall => Terrain::Wall,
        TerrainChoice::Difficult => Terrain::Difficult,
        TerrainChoice::Gap => Terrain::Gap,
        TerrainChoice::Open => Terrain::Open,
    };
    serve_ruling(context, Ruling::Paint { squares, kind }).await
}

/// Show the whole map
#[poise::command(slash_command)]
async fn show(context: CommandContext<'_>) -> CommandResult {
    serve_map(context, MapRequest::Show).await
}
