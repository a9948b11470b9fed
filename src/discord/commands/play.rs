//! The players' everyday commands: `/roll`, `/declare`, `/defend`, `/stance`, `/done`, `/standing`
//! and `/help`.

use super::{CommandContext, CommandResult, authored, autocomplete, serve};
use crate::rules::model::action::{ActionInput, Verb};
use crate::rules::play::FreeRoll;
use crate::table::{Form, Intent, Request, RollCommand};
use crate::text::Typed;

/// Roll dice or a statistic. With no options, roll what you owe
#[poise::command(slash_command)]
pub async fn roll(
    context: CommandContext<'_>,
    #[description = "Any dice, such as 3d6+2, 4d6kh3 or 3d6 + Brawn a1"]
    #[autocomplete = "autocomplete::dice"]
    dice: Option<Typed>,
    #[description = "A statistic, for the game's own roll"]
    #[autocomplete = "autocomplete::statistic"]
    stat: Option<Typed>,
    #[description = "Modifiers, such as a1, b2, inelegant or size d1"]
    #[autocomplete = "autocomplete::mods"]
    mods: Option<Typed>,
    #[description = "A number, or a character who then opposes you"]
    #[autocomplete = "autocomplete::visible_character"]
    against: Option<Typed>,
    #[description = "The ally whom this roll helps"]
    #[autocomplete = "autocomplete::visible_character"]
    assist: Option<Typed>,
    #[description = "What the roll is for; describes an Opposed Action or an Assist"]
    #[max_length = 6000]
    label: Option<Typed>,
    #[description = "Show the result only to you and the GM"] secret: Option<bool>,
    #[description = "Which of your characters, if more than one could"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::acting_character"]
    character: Option<Typed>,
) -> CommandResult {
    let roll = FreeRoll {
        dice,
        stat,
        mods,
        against: None,
        label: authored(context, label),
        secret: secret.unwrap_or(false),
        inline: None,
    };
    serve(context, Request::Roll(RollCommand { roll, against, assist, character })).await
}

/// Declare an action for this turn, or change what you declared
#[poise::command(slash_command)]
pub async fn declare(
    context: CommandContext<'_>,
    #[description = "What kind of action"]
    #[autocomplete = "autocomplete::action"]
    action: Typed,
    #[description = "Who it is aimed at; several with commas; or nearest, weakest, random or spread"]
    #[autocomplete = "autocomplete::target"]
    #[max_length = 2500]
    target: Option<Typed>,
    #[description = "The statistic, weapon or ability that you use; for Improvise, what it does"]
    #[autocomplete = "autocomplete::with"]
    with: Option<Typed>,
    #[description = "What it is meant to achieve"]
    #[autocomplete = "autocomplete::aim"]
    aim: Option<Typed>,
    #[description = "What you do, and to what end"]
    #[max_length = 6000]
    description: Option<Typed>,
    #[description = "Modifiers, such as a1, b2, inelegant or size d1"]
    #[autocomplete = "autocomplete::mods"]
    mods: Option<Typed>,
    #[description = "A square, or toward or away from a character"]
    #[autocomplete = "autocomplete::destination"]
    to: Option<Typed>,
    #[description = "Squares on the way; for a Leap, where it takes off and lands"] via: Option<
        Typed,
    >,
    #[description = "A trigger that holds the action, such as: someone charges"]
    #[autocomplete = "autocomplete::trigger"]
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
    #[autocomplete = "autocomplete::actors"]
    character: Option<Typed>,
    #[description = "The number that a roll with no opponent must reach"]
    #[min = -99]
    #[max = 999]
    against: Option<i64>,
    #[description = "Another statistic, for this one attack"]
    #[autocomplete = "autocomplete::statistic"]
    stat: Option<Typed>,
    #[description = "How many times; 0 for as often as the turn allows"]
    #[max = 20]
    times: Option<u8>,
    #[description = "End the turn after it"] done: Option<bool>,
) -> CommandResult {
    let input = ActionInput {
        action: Some(action),
        target,
        with,
        aim,
        description: authored(context, description),
        mods,
        to,
        via,
        when: authored(context, when),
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
    serve(context, Request::Act(form.into())).await
}

/// Answer an attack or an Opposed Action
#[poise::command(slash_command)]
pub async fn defend(
    context: CommandContext<'_>,
    #[description = "How you defend, or Waive"]
    #[autocomplete = "autocomplete::defence"]
    action: Option<Typed>,
    #[description = "The statistic or gear that you use"]
    #[autocomplete = "autocomplete::defence_with"]
    with: Option<Typed>,
    #[description = "Which attack; by default the oldest"]
    #[autocomplete = "autocomplete::attack"]
    against: Option<Typed>,
    #[description = "What it is meant to achieve"]
    #[autocomplete = "autocomplete::defence_aim"]
    aim: Option<Typed>,
    #[description = "What you do, and to what end"]
    #[max_length = 6000]
    description: Option<Typed>,
    #[description = "Modifiers, such as a1, b2, inelegant or size d1"]
    #[autocomplete = "autocomplete::mods"]
    mods: Option<Typed>,
    #[description = "The most damage to absorb with Strength or Spirit"]
    #[max = 99]
    absorb: Option<u8>,
    #[description = "Which of your characters; or several with commas, a team, or all NPCs"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::actors"]
    character: Option<Typed>,
    #[description = "A defensive ability's x; by default, the least that stops the blow"]
    #[min = 1]
    #[max = 99]
    spend: Option<u8>,
    #[description = "Another statistic, for this one defence, which the GM permits"]
    #[autocomplete = "autocomplete::statistic"]
    stat: Option<Typed>,
) -> CommandResult {
    let input = ActionInput {
        action,
        with,
        aim,
        description: authored(context, description),
        mods,
        absorb,
        spend,
        stat,
        ..ActionInput::default()
    };
    let form = Form { character, against, ..Form::new(Intent::Defend, input) };
    serve(context, Request::Act(form.into())).await
}

/// Declare nothing more this turn
#[poise::command(slash_command)]
pub async fn done(
    context: CommandContext<'_>,
    #[description = "Which of your characters; or several with commas, a team, or all NPCs"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::actors"]
    character: Option<Typed>,
) -> CommandResult {
    serve(context, Request::Done { character }).await
}

/// Show the scoreboard
#[poise::command(slash_command)]
pub async fn standing(context: CommandContext<'_>) -> CommandResult {
    serve(context, Request::Standing).await
}

/// How to play, in five lines or by topic
#[poise::command(slash_command)]
pub async fn help(
    context: CommandContext<'_>,
    #[description = "A rule or a part of the bot"]
    #[autocomplete = "autocomplete::topic"]
    topic: Option<Typed>,
) -> CommandResult {
    serve(context, Request::Help { topic }).await
}

/// Take a stance
#[poise::command(slash_command)]
pub async fn stance(
    context: CommandContext<'_>,
    #[description = "Which"]
    #[autocomplete = "autocomplete::stance"]
    stance: Typed,
    #[description = "The defence that a Defensive stance favours"]
    #[autocomplete = "autocomplete::stance_with"]
    with: Option<Typed>,
    #[description = "Which of your characters, if more than one could"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::acting_character"]
    character: Option<Typed>,
) -> CommandResult {
    let input = ActionInput {
        action: Some(Verb::STANCE.as_str().into()),
        aim: Some(stance),
        with,
        ..ActionInput::default()
    };
    let form = Form { character, ..Form::new(Intent::Declare, input) };
    serve(context, Request::Act(form.into())).await
}
