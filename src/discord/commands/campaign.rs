//! `/campaign`

use super::{Done, complete};
use crate::discord::Context;
use crate::ids::LogNumber;
use crate::table::{BookRequest, CampaignRequest, Edition, Request};
use crate::text::Typed;

/// One story over many channels and threads, with one party, one GM and one log
#[poise::command(
    slash_command,
    subcommands("create", "join", "leave", "show", "link", "export", "end")
)]
pub async fn campaign(_: Context<'_>) -> Done {
    Ok(())
}

async fn serve(ctx: Context<'_>, request: CampaignRequest) -> Done {
    super::serve(ctx, Request::Campaign(request)).await
}

/// Make a campaign of this channel and its threads, or this forum and its posts
#[poise::command(slash_command)]
async fn create(
    ctx: Context<'_>,
    #[description = "What to call it"] name: Typed,
    #[description = "The game; by default, this channel's"]
    #[autocomplete = "complete::system"]
    system: Option<Typed>,
) -> Done {
    serve(ctx, CampaignRequest::Create { name, system }).await
}

/// Bring your character into the party
#[poise::command(slash_command)]
async fn join(
    ctx: Context<'_>,
    #[description = "By default, your active character"]
    #[autocomplete = "complete::own"]
    character: Option<Typed>,
) -> Done {
    serve(ctx, CampaignRequest::Join { character }).await
}

/// Take your character out of the party; the GM can take out any
#[poise::command(slash_command)]
async fn leave(
    ctx: Context<'_>,
    #[description = "Who leaves"]
    #[autocomplete = "complete::members"]
    character: Option<Typed>,
) -> Done {
    serve(ctx, CampaignRequest::Leave { character }).await
}

/// Show the party, the tracks and what is being played
#[poise::command(slash_command)]
async fn show(ctx: Context<'_>) -> Done {
    serve(ctx, CampaignRequest::Show).await
}

/// GM: make this channel part of one of your campaigns
#[poise::command(slash_command)]
async fn link(
    ctx: Context<'_>,
    #[description = "Which campaign"]
    #[autocomplete = "complete::campaign"]
    name: Typed,
    #[description = "Take this channel out of it instead"] remove: Option<bool>,
) -> Done {
    serve(ctx, CampaignRequest::Link { name, remove: remove.unwrap_or(false) }).await
}

/// The story so far as a book, for a phone or a printer
#[poise::command(slash_command)]
async fn export(
    ctx: Context<'_>,
    #[description = "Where a very long export said to go on from"]
    #[min = 1]
    from: Option<u32>,
    #[description = "An earlier campaign of this channel's"] name: Option<Typed>,
    #[description = "Add the secrets that you may read; by default it has none"] secrets: Option<
        bool,
    >,
) -> Done {
    let edition = Edition::asked_for(secrets);
    let from = from.map(|place| LogNumber(place.into()));
    super::serve(ctx, Request::Book(BookRequest { name, from, edition })).await
}

/// GM: close the campaign. Its log is kept
#[poise::command(slash_command)]
async fn end(ctx: Context<'_>) -> Done {
    serve(ctx, CampaignRequest::End).await
}
