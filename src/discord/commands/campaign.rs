//! `/campaign`, which ties channels and threads into one story.

use super::{CommandContext, CommandResult, autocomplete, serve};
use crate::ids::LogNumber;
use crate::table::{BookRequest, CampaignRequest, Edition, Request};
use crate::text::Typed;

/// One story over many channels and threads, with one party, one GM and one log
#[poise::command(
    slash_command,
    subcommands("create", "join", "leave", "show", "link", "export", "end")
)]
pub async fn campaign(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

async fn serve_campaign(context: CommandContext<'_>, request: CampaignRequest) -> CommandResult {
    serve(context, Request::Campaign(request)).await
}

/// Make a campaign of this channel and its threads, or this forum and its posts
#[poise::command(slash_command)]
async fn create(
    context: CommandContext<'_>,
    #[description = "What to call it"] name: Typed,
    #[description = "The game; by default, this channel's"]
    #[autocomplete = "autocomplete::system"]
    system: Option<Typed>,
) -> CommandResult {
    serve_campaign(context, CampaignRequest::Create { name, system }).await
}

/// Bring your character into the party
#[poise::command(slash_command)]
async fn join(
    context: CommandContext<'_>,
    #[description = "By default, your active character"]
    #[autocomplete = "autocomplete::own_character"]
    character: Option<Typed>,
) -> CommandResult {
    serve_campaign(context, CampaignRequest::Join { character }).await
}

/// Take your character out of the party; the GM can take out any
#[poise::command(slash_command)]
async fn leave(
    context: CommandContext<'_>,
    #[description = "Who leaves"]
    #[autocomplete = "autocomplete::members"]
    character: Option<Typed>,
) -> CommandResult {
    serve_campaign(context, CampaignRequest::Leave { character }).await
}

/// Show the party, the tracks and what is being played
#[poise::command(slash_command)]
async fn show(context: CommandContext<'_>) -> CommandResult {
    serve_campaign(context, CampaignRequest::Show).await
}

/// GM: make this channel part of one of your campaigns
#[poise::command(slash_command)]
async fn link(
    context: CommandContext<'_>,
    #[description = "Which campaign"]
    #[autocomplete = "autocomplete::campaign"]
    name: Typed,
    #[description = "Take this channel out of it instead"] remove: Option<bool>,
) -> CommandResult {
    serve_campaign(context, CampaignRequest::Link { name, remove: remove.unwrap_or(false) }).await
}

/// The story so far as a book, for a phone or a printer
#[poise::command(slash_command)]
async fn export(
    context: CommandContext<'_>,
    #[description = "Where a very long export said to go on from"]
    #[min = 1]
    from: Option<u32>,
    #[description = "An earlier campaign of this channel's"] name: Option<Typed>,
    #[description = "Add the secrets that you may read; by default it has none"] secrets: Option<
        bool,
    >,
) -> CommandResult {
    let edition = Edition::asked_for(secrets);
    let from = from.map(|place| LogNumber(place.into()));
    serve(context, Request::Book(BookRequest { name, from, edition })).await
}

/// GM: close the campaign. Its log is kept
#[poise::command(slash_command)]
async fn end(context: CommandContext<'_>) -> CommandResult {
    serve_campaign(context, CampaignRequest::End).await
}
