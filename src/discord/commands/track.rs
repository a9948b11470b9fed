//! `/track`, which counts things in a campaign.

use super::{CommandContext, CommandResult, authored, autocomplete, serve};
use crate::table::{Request, TrackChange, TrackRequest};
use crate::text::Typed;

/// Count anything in a campaign: XP, gold, potions, a clock
#[poise::command(slash_command, subcommands("set", "change", "give", "show", "remove"))]
pub async fn track(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

async fn serve_change(
    context: CommandContext<'_>,
    name: Typed,
    holders: Option<Typed>,
    change: TrackChange,
    reason: Option<Typed>,
) -> CommandResult {
    let reason = authored(context, reason);
    serve(context, Request::Track(TrackRequest::Change { name, holders, change, reason })).await
}

/// Make a track, or set one outright
#[poise::command(slash_command)]
async fn set(
    context: CommandContext<'_>,
    #[description = "Which track"]
    #[autocomplete = "autocomplete::campaign_track"]
    name: Typed,
    #[description = "What it stands at; a new one starts at 0"]
    #[min = -999_999_999]
    #[max = 999_999_999]
    value: Option<i64>,
    #[description = "The most that it can be, shown as segments; 0 for no limit"]
    #[min = 0]
    #[max = 999_999_999]
    max: Option<i64>,
    #[description = "Party members with commas, or each; by default your own, or for a GM the table's"]
    #[rename = "for"]
    #[autocomplete = "autocomplete::members"]
    #[max_length = 2500]
    holders: Option<Typed>,
    #[description = "Whether only the GM can see it"] secret: Option<bool>,
    #[description = "Why, for the table to read"]
    #[max_length = 1000]
    reason: Option<Typed>,
) -> CommandResult {
    serve_change(context, name, holders, TrackChange::Set { value, max, secret }, reason).await
}

/// Move a track up or down
#[poise::command(slash_command)]
async fn change(
    context: CommandContext<'_>,
    #[description = "Which track"]
    #[autocomplete = "autocomplete::campaign_track"]
    name: Typed,
    #[description = "How far, up or down"]
    #[min = -999_999_999]
    #[max = 999_999_999]
    by: i64,
    #[description = "Party members with commas, or each; by default your own, or for a GM the table's"]
    #[rename = "for"]
    #[autocomplete = "autocomplete::members"]
    #[max_length = 2500]
    holders: Option<Typed>,
    #[description = "Why, for the table to read"]
    #[max_length = 1000]
    reason: Option<Typed>,
) -> CommandResult {
    serve_change(context, name, holders, TrackChange::By(by), reason).await
}

/// Pass some of what a track counts to someone else
#[poise::command(slash_command)]
async fn give(
    context: CommandContext<'_>,
    #[description = "Which track"]
    #[autocomplete = "autocomplete::campaign_track"]
    name: Typed,
    #[description = "A party member, or the table"]
    #[autocomplete = "autocomplete::members"]
    to: Typed,
    #[description = "How much; by default, 1"]
    #[min = 1]
    #[max = 999_999_999]
    amount: Option<i64>,
    #[description = "Who gives; by default your own character, or for a GM the table"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::members"]
    holder: Option<Typed>,
    #[description = "Why, for the table to read"]
    #[max_length = 1000]
    reason: Option<Typed>,
) -> CommandResult {
    let change = TrackChange::Give { to, amount: amount.unwrap_or(1) };
    serve_change(context, name, holder, change, reason).await
}

/// List the tracks
#[poise::command(slash_command)]
async fn show(
    context: CommandContext<'_>,
    #[description = "Whose; by default, everyone's and the table's"]
    #[rename = "for"]
    #[autocomplete = "autocomplete::members"]
    #[max_length = 2500]
    holders: Option<Typed>,
) -> CommandResult {
    serve(context, Request::Track(TrackRequest::Show { holders })).await
}

/// Stop counting something
#[poise::command(slash_command)]
async fn remove(
    context: CommandContext<'_>,
    #[description = "Which track"]
    #[autocomplete = "autocomplete::campaign_track"]
    name: Typed,
    #[description = "Party members with commas, or each; by default your own, or for a GM the table's"]
    #[rename = "for"]
    #[autocomplete = "autocomplete::members"]
    #[max_length = 2500]
    holders: Option<Typed>,
) -> CommandResult {
    serve_change(context, name, holders, TrackChange::Remove, None).await
}
