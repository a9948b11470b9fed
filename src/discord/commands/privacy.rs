//! `/privacy`, which shows and erases what is kept about a user.

use super::{CommandContext, CommandResult, serve};
use crate::table::{PrivacyRequest, Request};

/// What the bot keeps about you, on every server
#[poise::command(slash_command, subcommands("show", "export", "delete"))]
pub async fn privacy(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

/// How much the bot keeps about you
#[poise::command(slash_command)]
async fn show(context: CommandContext<'_>) -> CommandResult {
    serve(context, Request::Privacy(PrivacyRequest::Show)).await
}

/// All that the bot keeps about you, as a file
#[poise::command(slash_command)]
async fn export(context: CommandContext<'_>) -> CommandResult {
    serve(context, Request::Privacy(PrivacyRequest::Export)).await
}

/// Erase all that the bot keeps about you. It asks first
#[poise::command(slash_command)]
async fn delete(context: CommandContext<'_>) -> CommandResult {
    serve(context, Request::Privacy(PrivacyRequest::Delete)).await
}
