//! `/settings`

use super::{CommandResult, autocomplete};
use crate::discord::CommandContext;
use crate::ids::RoleId;
use crate::table::{Request, Scope, SettingsRequest};
use crate::text::Typed;

/// House rules for a server, a channel or a thread
#[poise::command(slash_command, subcommands("show", "set", "reset"))]
pub async fn settings(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

async fn serve(context: CommandContext<'_>, request: SettingsRequest) -> CommandResult {
    super::serve(context, Request::Settings(request)).await
}

#[derive(poise::ChoiceParameter)]
enum ScopeChoice {
    Server,
    Channel,
    Thread,
}

impl From<ScopeChoice> for Scope {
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
    serve(context, SettingsRequest::Show).await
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
    #[description = "In place of a value, for gm-role"] role: Option<serenity::all::Role>,
) -> CommandResult {
    let role = role.map(|role| RoleId(role.id.get()).to_string().into());
    let value = role.or(value).unwrap_or_default();
    serve(context, SettingsRequest::Set { name, value, scope: scope.map(Into::into) }).await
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
    serve(context, SettingsRequest::Reset { name, scope: scope.map(Into::into) }).await
}
