//! `/conflict`, which opens, runs and ends a conflict.

use serenity::all::User;

use super::{CommandContext, CommandResult, autocomplete, serve, serve_ruling, user_id};
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::{GoalInput, Opening};
use crate::rules::play::Ruling;
use crate::table::{AddRequest, ConflictRequest, Request, StartRequest};
use crate::text::Typed;

/// Open, join and run a conflict
#[poise::command(
    slash_command,
    subcommands(
        "start", "join", "add", "begin", "goal", "status", "remove", "ally", "escalate", "pause",
        "resume", "order", "save", "end"
    )
)]
pub async fn conflict(_: CommandContext<'_>) -> CommandResult {
    Ok(())
}

async fn serve_conflict(context: CommandContext<'_>, request: ConflictRequest) -> CommandResult {
    serve(context, Request::Conflict(request)).await
}

/// Discord sends a choice as its place in this list, so a new one goes last.
#[derive(poise::ChoiceParameter)]
enum KindChoice {
    Social,
    Combat,
}

#[derive(poise::ChoiceParameter)]
enum BreakdownChoice {
    Combat,
    Failure,
}

/// Open a conflict here, and become its GM
#[poise::command(slash_command)]
async fn start(
    context: CommandContext<'_>,
    #[description = "What kind of conflict"] kind: Option<KindChoice>,
    #[description = "The game, which becomes this channel's"]
    #[autocomplete = "autocomplete::system"]
    system: Option<Typed>,
    #[description = "What to call the conflict"] name: Option<Typed>,
    #[description = "The Standing that wins; 0 for none"]
    #[rename = "target-standing"]
    #[max = 999]
    target: Option<u32>,
    #[description = "After this many rounds whoever leads wins; 0 for no limit"]
    #[max = 9999]
    rounds: Option<u32>,
    #[description = "A ready-made encounter, or one that you saved"]
    #[autocomplete = "autocomplete::encounter_to_start"]
    encounter: Option<Typed>,
) -> CommandResult {
    let kind = kind.map(|kind| match kind {
        KindChoice::Social => ModeId::Social,
        KindChoice::Combat => ModeId::Combat,
    });
    let goal = GoalInput { target, rounds, ..GoalInput::default() };
    let conflict = StartRequest { kind, system, name, goal, encounter };
    serve_conflict(context, ConflictRequest::Start(conflict)).await
}

/// GM: keep this conflict's NPCs, teams, map and goal, to start from later
#[poise::command(slash_command)]
async fn save(
    context: CommandContext<'_>,
    #[description = "What to call the encounter"]
    #[autocomplete = "autocomplete::encounter"]
    name: Typed,
    #[description = "Delete the encounter of that name instead"] remove: Option<bool>,
) -> CommandResult {
    serve_conflict(context, ConflictRequest::Save { name, remove: remove.unwrap_or(false) }).await
}

/// Bring your character into the conflict
#[poise::command(slash_command)]
async fn join(
    context: CommandContext<'_>,
    #[description = "By default, your active character"]
    #[autocomplete = "autocomplete::own_character"]
    character: Option<Typed>,
    #[description = "By default, Players"]
    #[autocomplete = "autocomplete::team_to_join"]
    team: Option<Typed>,
) -> CommandResult {
    serve_conflict(context, ConflictRequest::Join { character, team }).await
}

/// GM: add a saved character, or an NPC made on the spot
#[poise::command(slash_command)]
async fn add(
    context: CommandContext<'_>,
    #[description = "A saved character, or a new name"]
    #[autocomplete = "autocomplete::addable_character"]
    name: Typed,
    #[description = "By default, Opponents"]
    #[autocomplete = "autocomplete::team_to_join"]
    team: Option<Typed>,
    #[description = "Such as K2 S1"] stats: Option<Typed>,
    #[description = "How many numbered copies"]
    #[min = 1]
    #[max = 60]
    count: Option<u32>,
    #[description = "Whose player character, if they have not played here"] owner: Option<User>,
    #[description = "A door or a console, with no turn and no defence"] object: Option<bool>,
    #[description = "An NPC whom the players cannot see yet"] hidden: Option<bool>,
) -> CommandResult {
    let addition = AddRequest {
        name,
        team,
        stats,
        count,
        owner: owner.as_ref().map(user_id),
        is_an_object: object.unwrap_or(false),
        is_unseen: hidden.unwrap_or(false),
    };
    serve_conflict(context, ConflictRequest::Add(addition)).await
}

/// GM: begin the first turn
#[poise::command(slash_command)]
async fn begin(
    context: CommandContext<'_>,
    #[description = "The team that started it; without one, the order is rolled"]
    #[autocomplete = "autocomplete::team"]
    first: Option<Typed>,
    #[description = "Characters or teams caught unprepared, for a Surprise Round"]
    #[autocomplete = "autocomplete::several_characters"]
    #[max_length = 2500]
    surprised: Option<Typed>,
    #[description = "What the surprised roll: Agility, Social or Cognisance"]
    #[autocomplete = "autocomplete::statistic"]
    stat: Option<Typed>,
    #[description = "How far apart the teams start, without a map; by default, Close"]
    #[autocomplete = "autocomplete::band"]
    range: Option<Typed>,
) -> CommandResult {
    serve_conflict(context, ConflictRequest::Begin(Opening { first, surprised, stat, range })).await
}

/// GM: set how the conflict is won
#[poise::command(slash_command)]
async fn goal(
    context: CommandContext<'_>,
    #[description = "The Standing that wins; 0 for none"]
    #[rename = "target-standing"]
    #[max = 999]
    target: Option<u32>,
    #[description = "Whose Standing counts: any team, any character, or one of them"]
    #[rename = "for"]
    #[autocomplete = "autocomplete::scorer"]
    scorer: Option<Typed>,
    #[description = "After this many rounds whoever leads wins; 0 for no limit"]
    #[max = 9999]
    rounds: Option<u32>,
    #[description = "Putting this character Out of Action wins; none for nobody"]
    #[autocomplete = "autocomplete::present_character"]
    eliminate: Option<Typed>,
    #[description = "Putting this many opponents Out of Action wins; 0 for none"]
    #[max = 59]
    eliminations: Option<u32>,
    #[description = "Their side wins by keeping them In Action for the rounds, and loses if they fall"]
    #[autocomplete = "autocomplete::present_character"]
    protect: Option<Typed>,
) -> CommandResult {
    let goal = GoalInput { target, scorer, rounds, eliminate, eliminations, protect };
    serve_ruling(context, Ruling::Goal(goal)).await
}

/// Show this turn so far, the scores and who is waited on
#[poise::command(slash_command)]
async fn status(context: CommandContext<'_>) -> CommandResult {
    serve_conflict(context, ConflictRequest::Status).await
}

/// Take your character out of the conflict; the GM can take out any
#[poise::command(slash_command)]
async fn remove(
    context: CommandContext<'_>,
    #[description = "Who leaves"]
    #[autocomplete = "autocomplete::present_character"]
    character: Typed,
) -> CommandResult {
    serve_conflict(context, ConflictRequest::Remove { character }).await
}

/// GM: make two teams allies, who win together
#[poise::command(slash_command)]
async fn ally(
    context: CommandContext<'_>,
    #[description = "One team"]
    #[autocomplete = "autocomplete::team"]
    team: Typed,
    #[description = "Its ally"]
    #[autocomplete = "autocomplete::team"]
    with: Typed,
    #[description = "Take the first team out of the alliance instead"] remove: Option<bool>,
) -> CommandResult {
    serve_ruling(context, Ruling::Ally { team, with, end: remove.unwrap_or(false) }).await
}

/// GM: end the conflict now
#[poise::command(slash_command)]
async fn end(
    context: CommandContext<'_>,
    #[description = "The team that wins, if any"]
    #[autocomplete = "autocomplete::team"]
    winner: Option<Typed>,
) -> CommandResult {
    serve_ruling(context, Ruling::End { winner }).await
}

/// GM: communication breaks down, into Combat or into failure
#[poise::command(slash_command)]
async fn escalate(
    context: CommandContext<'_>,
    #[description = "By default, Combat with the same teams"] outcome: Option<BreakdownChoice>,
    #[description = "The team that strikes first, which begins the Combat at once"]
    #[autocomplete = "autocomplete::team"]
    first: Option<Typed>,
    #[description = "How far apart the teams start, without a map; by default, Close"]
    #[autocomplete = "autocomplete::band"]
    range: Option<Typed>,
) -> CommandResult {
    match outcome {
        Some(BreakdownChoice::Failure) => serve_ruling(context, Ruling::BreakDown).await,
        Some(BreakdownChoice::Combat) | None => {
            let opening = Opening { first, range, ..Opening::default() };
            serve_conflict(context, ConflictRequest::Escalate(opening)).await
        }
    }
}

/// GM: stop the deadlines, and my standing in for anyone
#[poise::command(slash_command)]
async fn pause(context: CommandContext<'_>) -> CommandResult {
    serve_ruling(context, Ruling::Pause).await
}

/// Show the turn order. The GM can move someone in it
#[poise::command(slash_command)]
async fn order(
    context: CommandContext<'_>,
    #[description = "The character or team to move"]
    #[autocomplete = "autocomplete::group"]
    character: Option<Typed>,
    #[description = "Their new place, counting from 1"]
    #[min = 1]
    #[max = 99]
    position: Option<u32>,
    #[description = "Or their new total for the order"]
    #[min = -99]
    #[max = 999]
    initiative: Option<i64>,
) -> CommandResult {
    if character.is_none() && position.is_none() && initiative.is_none() {
        return serve_conflict(context, ConflictRequest::Order).await;
    }
    let character = character.unwrap_or_default();
    serve_ruling(context, Ruling::Order { character, position, initiative }).await
}

/// End a pause, with a fresh deadline for all that is owed
#[poise::command(slash_command)]
async fn resume(context: CommandContext<'_>) -> CommandResult {
    serve_conflict(context, ConflictRequest::Resume).await
}
