//! `/gm`, the GM's rulings and tools.

use serenity::all::User;

use super::{CommandContext, CommandResult, authored, autocomplete, serve, serve_ruling, user_id};
use crate::discord::caller::role_ids;
use crate::ids::RoleId;
use crate::rules::play::{CallRequest, Correction, Ruling};
use crate::table::{GmRequest, Request, UndoMode};
use crate::text::{Authored, Typed};

/// The GM's tools
#[poise::command(
    slash_command,
    subcommands(
        "next", "adjust", "outcome", "effect", "permit", "call", "trigger", "range", "damage",
        "rest", "resolve", "extend", "undo", "share", "claim", "bar", "reset"
    )
)]
pub async fn gm(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

async fn serve_gm(context: CommandContext<'_>, request: GmRequest) -> CommandResult {
    serve(context, Request::Gm(request)).await
}

/// Settle all that is owed, by standing orders or defaults, and end the turn
#[poise::command(slash_command)]
async fn next(context: CommandContext<'_>) -> CommandResult {
    serve_gm(context, GmRequest::Next).await
}

/// Move one of a character's numbers
#[poise::command(slash_command)]
async fn adjust(
    context: CommandContext<'_>,
    #[description = "Whose"]
    #[autocomplete = "autocomplete::group"]
    character: Typed,
    #[description = "Which number"]
    #[autocomplete = "autocomplete::track"]
    track: Typed,
    #[description = "How far, up or down"]
    #[min = -99]
    #[max = 99]
    by: i32,
    #[description = "Why, for the table to read"]
    #[max_length = 1000]
    reason: Option<Typed>,
) -> CommandResult {
    let reason = authored(context, reason);
    serve_ruling(context, Ruling::Adjust { character, track, by, reason }).await
}

/// Correct a roll of this round or the last, and all that followed from it
#[poise::command(slash_command)]
async fn outcome(
    context: CommandContext<'_>,
    #[description = "The roll's number"]
    #[autocomplete = "autocomplete::roll"]
    roll: Typed,
    #[description = "The outcome that stands instead"]
    #[autocomplete = "autocomplete::outcome"]
    outcome: Option<Typed>,
    #[description = "Modifiers to add, keeping the dice"] mods: Option<Typed>,
    #[description = "Throw new dice"] reroll: Option<bool>,
) -> CommandResult {
    let correction = Correction { outcome, mods, reroll: reroll.unwrap_or(false) };
    serve_gm(context, GmRequest::Outcome { roll, correction }).await
}

/// Give a character a modifier, an effect or a note
#[poise::command(slash_command)]
async fn effect(
    context: CommandContext<'_>,
    #[description = "Who"]
    #[autocomplete = "autocomplete::group"]
    character: Typed,
    #[description = "Anything that an ability can do, Out of Action, Dead, Hidden, or a note"]
    #[autocomplete = "autocomplete::effect"]
    #[max_length = 200]
    effect: Typed,
    #[description = "How many rounds it lasts"]
    #[min = 1]
    #[max = 999]
    rounds: Option<u32>,
    #[description = "Take it off instead"] remove: Option<bool>,
) -> CommandResult {
    if remove == Some(true) {
        return serve_gm(context, GmRequest::RemoveEffect { character, effect }).await;
    }
    let effect = Authored { by: user_id(context.author()), text: effect };
    serve_ruling(context, Ruling::Effect { character, effect, rounds }).await
}

/// Answer what a character waits on you for, or modify their coming roll
#[poise::command(slash_command)]
async fn permit(
    context: CommandContext<'_>,
    #[description = "Who"]
    #[autocomplete = "autocomplete::petitioner"]
    character: Typed,
    #[description = "Modifiers for the action or defence; b0 for none"] mods: Option<Typed>,
    #[description = "Say no instead"] refuse: Option<bool>,
) -> CommandResult {
    let refuse = refuse.unwrap_or(false);
    serve_ruling(context, Ruling::Permit { character, mods, refuse }).await
}

/// Apply the waiting effects now, before the turn ends
#[poise::command(slash_command)]
async fn resolve(context: CommandContext<'_>) -> CommandResult {
    serve_ruling(context, Ruling::Resolve).await
}

/// Take back the last step, in public
#[poise::command(slash_command)]
async fn undo(
    context: CommandContext<'_>,
    #[description = "Even past a later post, or leaving what has changed since"] anyway: Option<
        bool,
    >,
) -> CommandResult {
    let undoing =
        if anyway == Some(true) { UndoMode::Anyway } else { UndoMode::OnlyIfUnobstructed };
    serve_gm(context, GmRequest::Undo(undoing)).await
}

/// Add a co-GM for this channel
#[poise::command(slash_command)]
async fn share(
    context: CommandContext<'_>,
    #[description = "Who"] user: User,
    #[description = "Take them off instead"] remove: Option<bool>,
) -> CommandResult {
    let request = GmRequest::Share {
        user: user_id(&user),
        roles: roles_of(context, &user),
        is_bot: user.bot,
        remove: remove.unwrap_or(false),
    };
    serve_gm(context, request).await
}

/// The roles of a user who is named in one of the command's options.
fn roles_of(context: CommandContext<'_>, user: &User) -> Vec<RoleId> {
    let CommandContext::Application(command) = context else { return Vec::new() };
    match command.interaction.data.resolved.members.get(&user.id) {
        Some(member) => role_ids(&member.roles),
        None => Vec::new(),
    }
}

/// Keep a member from this table, and take their characters out
#[poise::command(slash_command)]
async fn bar(
    context: CommandContext<'_>,
    #[description = "Who"] user: User,
    #[description = "Let them back instead"] remove: Option<bool>,
) -> CommandResult {
    let remove = remove.unwrap_or(false);
    serve_gm(context, GmRequest::Bar { user: user_id(&user), remove }).await
}

/// Manage Server: clear a damaged table, or what a member holds. It asks first, and keeps the log
#[poise::command(slash_command)]
async fn reset(
    context: CommandContext<'_>,
    #[description = "Clear this member's pictures or games, and leave the table alone"]
    user: Option<User>,
) -> CommandResult {
    match user {
        Some(user) => serve(context, Request::Holdings(user_id(&user))).await,
        None => serve_gm(context, GmRequest::Reset).await,
    }
}

/// Become the GM of this channel
#[poise::command(slash_command)]
async fn claim(context: CommandContext<'_>) -> CommandResult {
    serve_gm(context, GmRequest::Claim).await
}

/// Ask characters for a roll, singly or as a group
#[poise::command(slash_command)]
async fn call(
    context: CommandContext<'_>,
    #[description = "Characters, with commas; in a conflict, teams too"]
    #[autocomplete = "autocomplete::several_characters"]
    #[max_length = 2500]
    who: Typed,
    #[description = "What they roll"]
    #[autocomplete = "autocomplete::statistic"]
    stat: Typed,
    #[description = "The number to measure it against; by default, the difficulty"]
    #[min = -99]
    #[max = 999]
    against: Option<i64>,
    #[description = "One result for them all"] group: Option<bool>,
    #[description = "Modifiers for everyone"]
    #[autocomplete = "autocomplete::mods"]
    mods: Option<Typed>,
    #[description = "What the roll is for"]
    #[max_length = 1000]
    description: Option<Typed>,
) -> CommandResult {
    let call_request = CallRequest {
        stat,
        against,
        mods,
        group: group.unwrap_or(false),
        description: authored(context, description),
    };
    serve_gm(context, GmRequest::Call { who, call_request }).await
}

/// Fire a held action or an ability, or grant an opportunistic attack
#[poise::command(slash_command)]
async fn trigger(
    context: CommandContext<'_>,
    #[description = "Who holds it"]
    #[autocomplete = "autocomplete::present_character"]
    character: Typed,
    #[description = "Whom it is aimed at, if that was left open"]
    #[autocomplete = "autocomplete::present_character"]
    target: Option<Typed>,
    #[description = "An ability of theirs to fire instead"]
    #[autocomplete = "autocomplete::their_ability"]
    ability: Option<Typed>,
) -> CommandResult {
    serve_ruling(context, Ruling::Trigger { character, target, ability }).await
}

/// Set the distance between characters or teams, without a map
#[poise::command(slash_command)]
async fn range(
    context: CommandContext<'_>,
    #[description = "A character or a team; several with commas"]
    #[autocomplete = "autocomplete::several_characters"]
    #[max_length = 2500]
    character: Typed,
    #[description = "Whom they are that far from"]
    #[autocomplete = "autocomplete::several_characters"]
    #[max_length = 2500]
    to: Typed,
    #[description = "How far"]
    #[autocomplete = "autocomplete::band"]
    band: Typed,
) -> CommandResult {
    serve_ruling(context, Ruling::Range { character, to, band }).await
}

/// A trap or a fall: damage that goes through the game's own armour
#[poise::command(slash_command)]
async fn damage(
    context: CommandContext<'_>,
    #[description = "Characters or teams, with commas"]
    #[autocomplete = "autocomplete::several_characters"]
    #[max_length = 2500]
    who: Typed,
    #[description = "How many points or wounds"]
    #[min = 1]
    #[max = 999]
    amount: i32,
    #[description = "Its type, element or tier; by default, the plainest"]
    #[rename = "type"]
    #[autocomplete = "autocomplete::damage_type"]
    kind: Option<Typed>,
    #[description = "The most that each absorbs with Strength or Spirit"]
    #[max = 99]
    absorb: Option<u8>,
) -> CommandResult {
    serve_ruling(context, Ruling::Damage { who, amount, kind, absorb }).await
}

/// Let characters rest and heal
#[poise::command(slash_command)]
async fn rest(
    context: CommandContext<'_>,
    #[description = "Characters, with commas; in a conflict, teams too"]
    #[autocomplete = "autocomplete::several_characters"]
    #[max_length = 2500]
    who: Typed,
    #[description = "How many wounds or points heal; by default, all"]
    #[max = 999]
    wounds: Option<u32>,
    #[description = "One of the game's own rests, such as short"]
    #[autocomplete = "autocomplete::kind_of_rest"]
    #[max_length = 100]
    kind: Option<Typed>,
) -> CommandResult {
    serve_gm(context, GmRequest::Rest { who, wounds, kind }).await
}

/// Give everyone who owes something more time
#[poise::command(slash_command)]
async fn extend(
    context: CommandContext<'_>,
    #[description = "How much, such as 12h or 2 days"] by: Typed,
) -> CommandResult {
    serve_gm(context, GmRequest::Extend { by }).await
}
