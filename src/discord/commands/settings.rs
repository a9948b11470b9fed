//! `/settings`, for house rules.

use serenity::all::Role;

use super::{CommandContext, CommandResult, autocomplete, serve};
use crate::ids::RoleId;
use crate::table::{Request, SettingScope, SettingsRequest};
use crate::text::Typed;

/// House rules for a server, a channel or a thread
#[poise::command(slash_command, subcommands("show", "set", "reset"))]
pub async fn settings(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

async fn serve_settings(context: CommandContext<'_>, request: SettingsRequest) -> CommandResult {
    serve(context, Request::Settings(request)).await
}

#[derive(poise::ChoiceParameter)]
enum ScopeChoice {
    Server,
    Channel,
    Thread,
}

impl From<ScopeChoice> for SettingScope {
    fn from(choice: ScopeChoice) -> Self {
        match choice {
            ScopeChoice::Server => Self::Server,
            ScopeChoice::Channel => Self::Channel,
            ScopeChoice::Thread => Self::Thread,
        }
    }
}

/// List the settings in force here
#[poise::command(slash_command)]
async fn show(context: CommandContext<'_>) -> CommandResult {
    serve_settings(context, SettingsRequest::Show).await
}

/// Change a setting
#[poise::command(slash_command)]
async fn set(
    context: CommandContext<'_>,
    #[description = "Which setting"]
    #[autocomplete = "autocomplete::setting"]
    name: Typed,
    #[description = "Its new value"]
    #[autocomplete = "autocomplete::setting_value"]
    value: Option<Typed>,
    #[description = "Where it holds; by default, here"] scope: Option<ScopeChoice>,
    #[description = "In place of a value, for gm-role"] role: Option<Role>,
) -> CommandResult {
    let value = match role {
        Some(role) => Typed::from(RoleId(role.id.get()).to_string()),
        None => value.unwrap_or_default(),
    };
    let scope = scope.map(SettingScope::from);
    serve_settings(context, SettingsRequest::Set { name, value, scope }).await
}

/// Take a setting away, so that the wider one or the default holds
#[poise::command(slash_command)]
async fn reset(
    context: CommandContext<'_>,
    #[description = "Which setting"]
    #[autocomplete = "autocomplete::setting"]
    name: Typed,
    #[description = "Where it holds; by default, here"] scope: Option<ScopeChoice>,
) -> CommandResult {
    serve_settings(context, SettingsRequest::Reset { name, scope: scope.map(SettingScope::from) })
        .await
}
