//! The players' commands.

use super::{Done, complete, serve, theirs};
use crate::discord::Context;
use crate::rules::model::{ActionInput, Verb};
use crate::rules::play::FreeRoll;
use crate::table::{Form, Intent, Request, RollRequest};
use crate::text::Typed;

/// Roll dice or a statistic. With no options, roll what you owe
#[poise::command(slash_command)]
pub async fn roll(
    ctx: Context<'_>,
    #[description = "Any dice, such as 3d6+2, 4d6kh3 or 3d6 + Brawn a1"]
    #[autocomplete = "complete::dice"]
    dice: Option<Typed>,
    #[description = "A statistic, for the game's own roll"]
    #[autocomplete = "complete::statistic"]
    stat: Option<Typed>,
    #[description = "Modifiers, such as a1, b2, inelegant or size d1"]
    #[autocomplete = "complete::mods"]
    mods: Option<Typed>,
    #[description = "A number, or a character who then opposes you"]
    #[autocomplete = "complete::visible"]
    against: Option<Typed>,
    #[description = "The ally whom this roll helps"]
    #[autocomplete = "complete::visible"]
    assist: Option<Typed>,

    #[description = "What the roll is for; describes an Opposed Action or an Assist"]
    #[max_length = 6000]
    label: Option<Typed>,
    #[description = "Show the result only to you and the GM"] secret: Option<bool>,
    #[description = "Which of your characters, if more than one could"]
    #[rename = "as"]
    #[autocomplete = "complete::acting"]
    character: Option<Typed>,
) -> Done {
    let roll = FreeRoll {
        dice,
        stat,
        mods,
        against: None,
        label: theirs(ctx, label),
        secret: secret.unwrap_or(false),
        inline: None,
    };
    serve(ctx, Request::Roll(RollRequest { roll, against, assist, character })).await
}

/// Declare an action for this turn, or change what you declared
#[poise::command(slash_command)]
pub async fn declare(
    ctx: Context<'_>,
    #[description = "What kind of action"]
    #[autocomplete = "complete::action"]
    action: Typed,
    #[description = "Who it is aimed at; several with commas; or nearest, weakest, random or spread"]
    #[autocomplete = "complete::target"]
    #[max_length = 2500]
    target: Option<Typed>,
    #[description = "The statistic, weapon or ability that you use"]
    #[autocomplete = "complete::with"]
    with: Option<Typed>,
    #[description = "What it is meant to achieve"]
    #[autocomplete = "complete::aim"]
    aim: Option<Typed>,
    #[description = "What you do, and to what end"]
    #[max_length = 6000]
    description: Option<Typed>,
    #[description = "Modifiers, such as a1, b2, inelegant or size d1"]
    #[autocomplete = "complete::mods"]
    mods: Option<Typed>,
    #[description = "A square, or toward or away from a character"]
    #[autocomplete = "complete::to"]
    to: Option<Typed>,
    #[description = "Squares on the way; for a Leap, where it takes off and lands"] via: Option<
        Typed,
    >,
    #[description = "A trigger that holds the action, such as: someone charges"]
    #[autocomplete = "complete::when"]
    when: Option<Typed>,
    #[description = "An ability's x, or how many actions to put into a Channel or Reload"]
    #[min = 1]
    #[max = 99]
    spend: Option<u8>,
    #[description = "The most damage to absorb if a Counter-Attack beats you"]
    #[max = 99]
    absorb: Option<u8>,
    #[description = "What the GM has priced the action at"]
    #[max = 5]
    cost: Option<u8>,
    #[description = "Start this turn's declarations over"] replace: Option<bool>,
    #[description = "Which of your characters; or several with commas, a team, or all NPCs"]
    #[rename = "as"]
    #[autocomplete = "complete::actors"]
    character: Option<Typed>,
    #[description = "The number that a roll with no opponent must reach"]
    #[min = -99]
    #[max = 999]
    against: Option<i64>,
    #[description = "Another statistic, for this one attack"]
    #[autocomplete = "complete::statistic"]
    stat: Option<Typed>,
    #[description = "How many times; 0 for as often as the turn allows"]
    #[max = 20]
    times: Option<u8>,
    #[description = "End the turn after it"] done: Option<bool>,
) -> Done {
    let input = ActionInput {
        action: Some(action),
        target,
        with,
        aim,
        description: theirs(ctx, description),
        mods,
        to,
        via,
        when: theirs(ctx, when),
        spend,
        absorb,
        cost,
        against,
        stat,
        replace: replace.unwrap_or(false),
        ..ActionInput::default()
    };
    let form = Form {
        character,
        times,
        ends_the_turn: done.unwrap_or(false),
        ..Form::new(Intent::Declare, input)
    };
    serve(ctx, Request::Act(form.into())).await
}

/// Answer an attack or an Opposed Action
#[poise::command(slash_command)]
pub async fn defend(
    ctx: Context<'_>,
    #[description = "How you defend, or Waive"]
    #[autocomplete = "complete::defence"]
    action: Option<Typed>,
    #[description = "The statistic or gear that you use"]
    #[autocomplete = "complete::defence_with"]
    with: Option<Typed>,
    #[description = "Which attack; by default the oldest"]
    #[autocomplete = "complete::attack"]
    against: Option<Typed>,
    #[description = "What it is meant to achieve"]
    #[autocomplete = "complete::defence_aim"]
    aim: Option<Typed>,
    #[description = "What you do, and to what end"]
    #[max_length = 6000]
    description: Option<Typed>,
    #[description = "Modifiers, such as a1, b2, inelegant or size d1"]
    #[autocomplete = "complete::mods"]
    mods: Option<Typed>,
    #[description = "The most damage to absorb with Strength or Spirit"]
    #[max = 99]
    absorb: Option<u8>,
    #[description = "Which of your characters; or several with commas, a team, or all NPCs"]
    #[rename = "as"]
    #[autocomplete = "complete::actors"]
    character: Option<Typed>,
    #[description = "A defensive ability's x; by default, the least that stops the blow"]
    #[min = 1]
    #[max = 99]
    spend: Option<u8>,
    #[description = "Another statistic, for this one defence, which the GM permits"]
    #[autocomplete = "complete::statistic"]
    stat: Option<Typed>,
) -> Done {
    let input = ActionInput {
        action,
        with,
        aim,
        description: theirs(ctx, description),
        mods,
        absorb,
        spend,
        stat,
        ..ActionInput::default()
    };
    serve(ctx, Request::Act(Form { character, against, ..Form::new(Intent::Defend, input) }.into()))
        .await
}

/// Declare nothing more this turn
#[poise::command(slash_command)]
pub async fn done(
    ctx: Context<'_>,
    #[description = "Which of your characters; or several with commas, a team, or all NPCs"]
    #[rename = "as"]
    #[autocomplete = "complete::actors"]
    character: Option<Typed>,
) -> Done {
    serve(ctx, Request::Done { character }).await
}

/// Show the scoreboard
#[poise::command(slash_command)]
pub async fn standing(ctx: Context<'_>) -> Done {
    serve(ctx, Request::Standing).await
}

/// How to play, in five lines or by topic
#[poise::command(slash_command)]
pub async fn help(
    ctx: Context<'_>,
    #[description = "A rule or a part of the bot"]
    #[autocomplete = "complete::topic"]
    topic: Option<Typed>,
) -> Done {
    serve(ctx, Request::Help { topic }).await
}

/// Take a stance
#[poise::command(slash_command)]
pub async fn stance(
    ctx: Context<'_>,
    #[description = "Which"]
    #[autocomplete = "complete::stance"]
    stance: Typed,
    #[description = "The defence that a Defensive stance favours"]
    #[autocomplete = "complete::stance_with"]
    with: Option<Typed>,
    #[description = "Which of your characters, if more than one could"]
    #[rename = "as"]
    #[autocomplete = "complete::acting"]
    character: Option<Typed>,
) -> Done {
    let input = ActionInput {
        action: Some(Verb::STANCE.as_str().into()),
        aim: Some(stance),
        with,
        ..ActionInput::default()
    };
    serve(ctx, Request::Act(Form { character, ..Form::new(Intent::Declare, input) }.into())).await
}
