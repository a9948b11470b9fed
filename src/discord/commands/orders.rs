//! `/orders`, `/away` and `/todo`, for playing at one's own pace.

use serenity::all::User;

use super::{CommandContext, CommandResult, authored, autocomplete, serve, user_id};
use crate::rules::model::action::ActionInput;
use crate::rules::model::character::OrderKind;
use crate::table::{AwayRequest, NamedUser, OrdersRequest, Request};
use crate::text::Typed;

/// What your character does without being asked. Only you and the GM see these
#[poise::command(slash_command, subcommands("autoroll", "defence", "fallback", "show", "clear"))]
pub async fn orders(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

/// Roll my action as soon as declarations lock
#[poise::command(slash_command)]
async fn autoroll(
    context: CommandContext<'_>,
    #[description = "Whether to"] on: bool,
    #[description = "Whose; a GM can say all NPCs"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::order_holder"]
    character: Option<Typed>,
) -> CommandResult {
    serve(context, Request::Orders { character, request: OrdersRequest::Autoroll(on) }).await
}

/// Set my usual defence
#[poise::command(slash_command)]
async fn defence(
    context: CommandContext<'_>,
    #[description = "How you defend; by default, the best ordinary way"]
    #[autocomplete = "autocomplete::ordered_defence"]
    action: Option<Typed>,
    #[description = "The statistic or gear; several, with commas, take a round each"]
    #[autocomplete = "autocomplete::ordered_defence_with"]
    with: Option<Typed>,
    #[description = "What it is meant to achieve"]
    #[autocomplete = "autocomplete::ordered_defence_aim"]
    aim: Option<Typed>,
    #[description = "What you do"]
    #[max_length = 6000]
    description: Option<Typed>,
    #[description = "The most damage to absorb with Strength or Spirit"]
    #[max = 99]
    absorb: Option<u8>,
    #[description = "Only for a kind of attack, or when a track is low: ranged, Stamina at most 3"]
    #[rename = "if"]
    #[autocomplete = "autocomplete::defence_if"]
    requirements: Option<Typed>,
    #[description = "Only at the deadline, so that you can answer for yourself first"] wait: Option<
        bool,
    >,
    #[description = "Whose; a GM can say all NPCs"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::order_holder"]
    character: Option<Typed>,
    #[description = "A defensive ability's x; by default, the least that stops the blow"]
    #[min = 1]
    #[max = 99]
    spend: Option<u8>,
) -> CommandResult {
    let duty =
        if wait == Some(true) { OrderKind::DefenceAtTheDeadline } else { OrderKind::Defence };
    let input = ActionInput {
        action,
        with,
        aim,
        description: authored(context, description),
        absorb,
        spend,
        ..ActionInput::default()
    };
    let request = OrdersRequest::Give { duty, input: Box::new(input), requirements };
    serve(context, Request::Orders { character, request }).await
}

/// Set my action for when I miss the deadline or am away
#[poise::command(slash_command)]
async fn fallback(
    context: CommandContext<'_>,
    #[description = "What kind of action"]
    #[autocomplete = "autocomplete::fallback"]
    action: Typed,
    #[description = "Who it is aimed at; by default, the first who can be"]
    #[autocomplete = "autocomplete::fallback_target"]
    target: Option<Typed>,
    #[description = "The statistic or weapon; several, with commas, take a round each"]
    #[autocomplete = "autocomplete::fallback_with"]
    with: Option<Typed>,
    #[description = "What it is meant to achieve"]
    #[autocomplete = "autocomplete::fallback_aim"]
    aim: Option<Typed>,
    #[description = "What you do"]
    #[max_length = 6000]
    description: Option<Typed>,
    #[description = "Only when a track is low or high, such as Decorum at most 1"]
    #[rename = "if"]
    #[autocomplete = "autocomplete::fallback_if"]
    requirements: Option<Typed>,
    #[description = "Whose; a GM can say all NPCs"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::order_holder"]
    character: Option<Typed>,
) -> CommandResult {
    let input = ActionInput {
        action: Some(action),
        target,
        with,
        aim,
        description: authored(context, description),
        ..ActionInput::default()
    };
    let request =
        OrdersRequest::Give { duty: OrderKind::Fallback, input: Box::new(input), requirements };
    serve(context, Request::Orders { character, request }).await
}

/// Show my orders, and what I have filed for my next turn
#[poise::command(slash_command)]
async fn show(
    context: CommandContext<'_>,
    #[description = "Whose; a GM can say all NPCs"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::order_holder"]
    character: Option<Typed>,
) -> CommandResult {
    serve(context, Request::Orders { character, request: OrdersRequest::Show }).await
}

/// Take back my orders, and what I have filed for my next turn
#[poise::command(slash_command)]
async fn clear(
    context: CommandContext<'_>,
    #[description = "Whose; a GM can say all NPCs"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::order_holder"]
    character: Option<Typed>,
) -> CommandResult {
    serve(context, Request::Orders { character, request: OrdersRequest::Clear }).await
}

/// Tell every table on this server not to wait for you
#[poise::command(slash_command)]
pub async fn away(
    context: CommandContext<'_>,
    #[description = "How long, such as 3 days or until Monday; by default, until you are back"]
    #[rename = "for"]
    period: Option<Typed>,
    #[description = "Who plays your characters meanwhile"] cover: Option<User>,
    #[description = "End your absence now"] back: Option<bool>,
    #[description = "GM: the player to mark as away, at your own tables"] user: Option<User>,
) -> CommandResult {
    let named = |user: User| NamedUser { id: user_id(&user), is_a_bot: user.bot };
    let request = AwayRequest {
        user: user.map(named),
        period,
        cover: cover.map(named),
        back: back.unwrap_or(false),
    };
    serve(context, Request::Away(request)).await
}

/// List, privately, all that you owe on this server
#[poise::command(slash_command)]
pub async fn todo(context: CommandContext<'_>) -> CommandResult {
    serve(context, Request::Todo).await
}
