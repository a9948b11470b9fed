//! `/odds`, `/recap` and `/log`, which only look.

use super::{CommandContext, CommandResult, authored, autocomplete, serve};
use crate::rules::model::action::ActionInput;
use crate::rules::play::FreeRoll;
use crate::table::{Edition, LogFile, LogFormat, LogRequest, OddsRequest, Request};
use crate::text::Typed;

/// The exact chances of a roll or an action. With no options, of what you owe
#[poise::command(slash_command)]
pub async fn odds(
    context: CommandContext<'_>,
    #[description = "Any dice, such as 3d6+2 or 4d6kh3"]
    #[autocomplete = "autocomplete::dice"]
    dice: Option<Typed>,
    #[description = "A statistic, for the game's own roll"]
    #[autocomplete = "autocomplete::statistic"]
    stat: Option<Typed>,
    #[description = "Modifiers, such as a1, b2 or Bloom"]
    #[autocomplete = "autocomplete::mods"]
    mods: Option<Typed>,
    #[description = "A number, other dice, or a character who opposes you"]
    #[autocomplete = "autocomplete::visible_character"]
    against: Option<Typed>,
    #[description = "An action in this conflict, or the defence that you are weighing"]
    #[autocomplete = "autocomplete::any_action"]
    action: Option<Typed>,
    #[description = "Who the action is aimed at"]
    #[autocomplete = "autocomplete::target"]
    target: Option<Typed>,
    #[description = "The statistic, weapon or ability that you would use"]
    #[autocomplete = "autocomplete::with"]
    with: Option<Typed>,
    #[description = "The other side's defence or statistic; by default, their best"]
    #[autocomplete = "autocomplete::opposing_answer"]
    defence: Option<Typed>,
    #[description = "As for /roll; helping does not change the roll's own odds"]
    #[autocomplete = "autocomplete::visible_character"]
    assist: Option<Typed>,
    #[description = "A title for the answer"]
    #[max_length = 1000]
    label: Option<Typed>,
    #[description = "As for /roll; odds are always private"] secret: Option<bool>,
    #[description = "Which of your characters, if more than one could"]
    #[rename = "as"]
    #[autocomplete = "autocomplete::acting_character"]
    character: Option<Typed>,
) -> CommandResult {
    // The option exists only so that any `/roll` can be sent as `/odds`.
    let _ = assist;
    let roll = FreeRoll {
        dice,
        stat,
        mods,
        against: None,
        label: authored(context, label),
        secret: secret.unwrap_or(false),
        inline: None,
    };
    let input = ActionInput { action, target, with, ..ActionInput::default() };
    let request = OddsRequest { roll, against, character, input, defence };
    serve(context, Request::Odds(Box::new(request))).await
}

/// Privately: what has happened since your last post, and what you owe
#[poise::command(slash_command)]
pub async fn recap(
    context: CommandContext<'_>,
    #[description = "How far back instead, such as 3 days or 2 weeks"] since: Option<Typed>,
) -> CommandResult {
    serve(context, Request::Recap { since }).await
}

#[derive(poise::ChoiceParameter)]
enum FileChoice {
    Markdown,
    #[name = "JSON"]
    Json,
    #[name = "HTML"]
    Html,
}

/// The last rolls and actions here, or a whole conflict as a file
#[poise::command(slash_command)]
pub async fn log(
    context: CommandContext<'_>,
    #[description = "Only this character's"]
    #[autocomplete = "autocomplete::visible_character"]
    character: Option<Typed>,
    #[description = "Only this round, of the latest conflict unless you name another"]
    #[max = 99999]
    round: Option<u32>,
    #[description = "Only this conflict or scene, current or past"]
    #[autocomplete = "autocomplete::past_conflict"]
    conflict: Option<Typed>,
    #[description = "Attach it all as a file"] file: Option<FileChoice>,
    #[description = "Add to the file the secrets that you may read; by default it has none"]
    secrets: Option<bool>,
) -> CommandResult {
    let edition = Edition::asked_for(secrets);
    let file = file.map(|file| match file {
        FileChoice::Markdown => LogFile::Transcript(LogFormat::Markdown),
        FileChoice::Json => LogFile::Transcript(LogFormat::Json),
        FileChoice::Html => LogFile::Book,
    });
    serve(context, Request::Log(LogRequest { character, round, conflict, file, edition })).await
}
