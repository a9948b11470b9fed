//! `/privacy`

use super::{Done, serve};
use crate::discord::Context;
use crate::table::{PrivacyRequest, Request};

/// What the bot keeps about you, on every server
#[poise::command(slash_command, subcommands("show", "export", "delete"))]
pub async fn privacy(_: Context<'_>) -> Done {
    Ok(())
}

/// How much the bot keeps about you
#[poise::command(slash_command)]
async fn show(ctx: Context<'_>) -> Done {
    serve(ctx, Request::Privacy(PrivacyRequest::Show)).await
}

/// All that the bot keeps about you, as a file
#[poise::command(slash_command)]
async fn export(ctx: Context<'_>) -> Done {
    serve(ctx, Request::Privacy(PrivacyRequest::Export)).await
}

/// Erase all that the bot keeps about you. It asks first
#[poise::command(slash_command)]
async fn delete(ctx: Context<'_>) -> Done {
    serve(ctx, Request::Privacy(PrivacyRequest::Delete)).await
}
