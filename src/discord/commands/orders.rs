//! `/orders`, `/away` and `/todo`

use super::{Done, complete, serve, theirs};
use crate::discord::Context;
use crate::ids::UserId;
use crate::rules::model::{ActionInput, Duty};
use crate::table::{OrdersRequest, Request};
use crate::text::Typed;

/// What your character does without being asked. Only you and the GM see these
#[poise::command(slash_command, subcommands("autoroll", "defence", "fallback", "show", "clear"))]
pub async fn orders(_: Context<'_>) -> Done {
    Ok(())
}

/// Roll my action as soon as declarations lock
#[poise::command(slash_command)]
async fn autoroll(
    ctx: Context<'_>,
    #[description = "Whether to"] on: bool,
    #[description = "Whose; a GM can say all NPCs"]
    #[rename = "as"]
    #[autocomplete = "complete::holder"]
    character: Option<Typed>,
) -> Done {
    serve(ctx, Request::Orders { character, request: OrdersRequest::Autoroll(on) }).await
}

/// Set my usual defence
#[poise::command(slash_command)]
async fn defence(
    ctx: Context<'_>,
    #[description = "How you defend; by default, the best ordinary way"]
    #[autocomplete = "complete::ordered_defence"]
    action: Option<Typed>,
    #[description = "The statistic or gear; several, with commas, take a round each"]
    #[autocomplete = "complete::ordered_defence_with"]
    with: Option<Typed>,
    #[description = "What it is meant to achieve"]
    #[autocomplete = "complete::ordered_defence_aim"]
    aim: Option<Typed>,
    #[description = "What you do"]
    #[max_length = 6000]
    description: Option<Typed>,
    #[description = "The most damage to absorb with Strength or Spirit"]
    #[max = 99]
    absorb: Option<u8>,
    #[description = "Only for a kind of attack, or when a track is low: ranged, Stamina at most 3"]
    #[rename = "if"]
    #[autocomplete = "complete::defence_if"]
    requirements: Option<Typed>,
    #[description = "Only at the deadline, so that you can answer for yourself first"] wait: Option<
        bool,
    >,
    #[description = "Whose; a GM can say all NPCs"]
    #[rename = "as"]
    #[autocomplete = "complete::holder"]
    character: Option<Typed>,
    #[description = "A defensive ability's x; by default, the least that stops the blow"]
    #[min = 1]
    #[max = 99]
    spend: Option<u8>,
) -> Done {
    let duty = if wait == Some(true) { Duty::DefenceAtTheDeadline } else { Duty::Defence };
    let input = Box::new(ActionInput {
        action,
        with,
        aim,
        description: theirs(ctx, description),
        absorb,
        spend,
        ..ActionInput::default()
    });
    serve(
        ctx,
        Request::Orders { character, request: OrdersRequest::Give { duty, input, requirements } },
    )
    .await
}

/// Set my action for when I miss the deadline or am away
#[poise::command(slash_command)]
async fn fallback(
    ctx: Context<'_>,
    #[description = "What kind of action"]
    #[autocomplete = "complete::fallback"]
    action: Typed,
    #[description = "Who it is aimed at; by default, the first who can be"]
    #[autocomplete = "complete::fallback_target"]
    target: Option<Typed>,
    #[description = "The statistic or weapon; several, with commas, take a round each"]
    #[autocomplete = "complete::fallback_with"]
    with: Option<Typed>,
    #[description = "What it is meant to achieve"]
    #[autocomplete = "complete::fallback_aim"]
    aim: Option<Typed>,
    #[description = "What you do"]
    #[max_length = 6000]
    description: Option<Typed>,
    #[description = "Only when a track is low or high, such as Decorum at most 1"]
    #[rename = "if"]
    #[autocomplete = "complete::fallback_if"]
    requirements: Option<Typed>,
    #[description = "Whose; a GM can say all NPCs"]
    #[rename = "as"]
    #[autocomplete = "complete::holder"]
    character: Option<Typed>,
) -> Done {
    let input = Box::new(ActionInput {
        action: Some(action),
        target,
        with,
        aim,
        description: theirs(ctx, description),
        ..ActionInput::default()
    });
    serve(
        ctx,
        Request::Orders {
            character,
            request: OrdersRequest::Give { duty: Duty::Fallback, input, requirements },
        },
    )
    .await
}

/// Show my orders, and what I have filed for my next turn
#[poise::command(slash_command)]
async fn show(
    ctx: Context<'_>,
    #[description = "Whose; a GM can say all NPCs"]
    #[rename = "as"]
    #[autocomplete = "complete::holder"]
    character: Option<Typed>,
) -> Done {
    serve(ctx, Request::Orders { character, request: OrdersRequest::Show }).await
}

/// Take back my orders, and what I have filed for my next turn
#[poise::command(slash_command)]
async fn clear(
    ctx: Context<'_>,
    #[description = "Whose; a GM can say all NPCs"]
    #[rename = "as"]
    #[autocomplete = "complete::holder"]
    character: Option<Typed>,
) -> Done {
    serve(ctx, Request::Orders { character, request: OrdersRequest::Clear }).await
}

/// Tell every table on this server not to wait for you
#[poise::command(slash_command)]
pub async fn away(
    ctx: Context<'_>,
    #[description = "How long, such as 3 days or until Monday; by default, until you are back"]
    #[rename = "for"]
    period: Option<Typed>,
    #[description = "Who plays your characters meanwhile"] cover: Option<serenity::all::User>,
    #[description = "End your absence now"] back: Option<bool>,
    #[description = "GM: the player to mark as away, at your own tables"] user: Option<
        serenity::all::User,
    >,
) -> Done {
    let [cover, user] = [cover, user].map(|it| it.map(|user| (UserId(user.id.get()), user.bot)));
    serve(
        ctx,
        Request::Away(crate::table::AwayRequest {
            user,
            period,
            cover,
            back: back.unwrap_or(false),
        }),
    )
    .await
}

/// List, privately, all that you owe on this server
#[poise::command(slash_command)]
pub async fn todo(ctx: Context<'_>) -> Done {
    serve(ctx, Request::Todo).await
}
