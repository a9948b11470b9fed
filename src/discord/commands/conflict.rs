//! `/conflict`

use serenity::all::User;

use super::{Done, complete, rule};
use crate::discord::Context;
use crate::ids::UserId;
use crate::rules::model::{GoalInput, ModeId, Opening};
use crate::rules::play::Ruling;
use crate::table::{Addition, ConflictRequest, NewConflict, Request};
use crate::text::Typed;

/// Open, join and run a conflict
#[poise::command(
    slash_command,
    subcommands(
        "start", "join", "add", "begin", "goal", "status", "remove", "ally", "escalate", "pause",
        "resume", "order", "save", "end"
    )
)]
pub async fn conflict(_: Context<'_>) -> Done {
    Ok(())
}

async fn serve(ctx: Context<'_>, request: ConflictRequest) -> Done {
    super::serve(ctx, Request::Conflict(request)).await
}

/// Choices travel as places in this list, so a new one goes last.
#[derive(poise::ChoiceParameter)]
enum KindChoice {
    Social,
    Combat,
}

#[derive(PartialEq, poise::ChoiceParameter)]
enum Breakdown {
    Combat,
    Failure,
}

/// Open a conflict here, and become its GM
#[poise::command(slash_command)]
async fn start(
    ctx: Context<'_>,
    #[description = "What kind of conflict"] kind: Option<KindChoice>,
    #[description = "The game, which becomes this channel's"]
    #[autocomplete = "complete::system"]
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
    #[autocomplete = "complete::encounter_to_start"]
    encounter: Option<Typed>,
) -> Done {
    let kind = kind.map(|kind| match kind {
        KindChoice::Social => ModeId::Social,
        KindChoice::Combat => ModeId::Combat,
    });
    let goal = GoalInput { target, rounds, ..GoalInput::default() };
    serve(ctx, ConflictRequest::Start(NewConflict { kind, system, name, goal, encounter })).await
}

/// GM: keep this conflict's NPCs, teams, map and goal, to start from later
#[poise::command(slash_command)]
async fn save(
    ctx: Context<'_>,
    #[description = "What to call the encounter"]
    #[autocomplete = "complete::encounter"]
    name: Typed,
    #[description = "Delete the encounter of that name instead"] remove: Option<bool>,
) -> Done {
    serve(ctx, ConflictRequest::Save { name, remove: remove.unwrap_or(false) }).await
}

/// Bring your character into the conflict
#[poise::command(slash_command)]
async fn join(
    ctx: Context<'_>,
    #[description = "By default, your active character"]
    #[autocomplete = "complete::own"]
    character: Option<Typed>,
    #[description = "By default, Players"]
    #[autocomplete = "complete::team_to_join"]
    team: Option<Typed>,
) -> Done {
    serve(ctx, ConflictRequest::Join { character, team }).await
}

/// GM: add a saved character, or an NPC made on the spot
#[poise::command(slash_command)]
async fn add(
    ctx: Context<'_>,
    #[description = "A saved character, or a new name"]
    #[autocomplete = "complete::addable"]
    name: Typed,
    #[description = "By default, Opponents"]
    #[autocomplete = "complete::team_to_join"]
    team: Option<Typed>,
    #[description = "Such as K2 S1"] stats: Option<Typed>,
    #[description = "How many numbered copies"]
    #[min = 1]
    #[max = 60]
    count: Option<u32>,
    #[description = "Whose player character, if they have not played here"] owner: Option<User>,
    #[description = "A door or a console, with no turn and no defence"] object: Option<bool>,
    #[description = "An NPC whom the players cannot see yet"] hidden: Option<bool>,
) -> Done {
    let owner = owner.map(|user| UserId(user.id.get()));
    let (is_an_object, is_unseen) = (object == Some(true), hidden == Some(true));
    serve(
        ctx,
        ConflictRequest::Add(Addition { name, team, stats, count, owner, is_an_object, is_unseen }),
    )
    .await
}

/// GM: begin the first turn
#[poise::command(slash_command)]
async fn begin(
    ctx: Context<'_>,
    #[description = "The team that started it; without one, the order is rolled"]
    #[autocomplete = "complete::team"]
    first: Option<Typed>,
    #[description = "Characters or teams caught unprepared, for a Surprise Round"]
    #[autocomplete = "complete::several"]
    #[max_length = 2500]
    surprised: Option<Typed>,
    #[description = "What the surprised roll: Agility, Social or Cognisance"]
    #[autocomplete = "complete::statistic"]
    stat: Option<Typed>,
    #[description = "How far apart the teams start, without a map; by default, Close"]
    #[autocomplete = "complete::band"]
    range: Option<Typed>,
) -> Done {
    serve(ctx, ConflictRequest::Begin(Opening { first, surprised, stat, range })).await
}

/// GM: set how the conflict is won
#[poise::command(slash_command)]
async fn goal(
    ctx: Context<'_>,
    #[description = "The Standing that wins; 0 for none"]
    #[rename = "target-standing"]
    #[max = 999]
    target: Option<u32>,
    #[description = "Whose Standing counts: any team, any character, or one of them"]
    #[rename = "for"]
    #[autocomplete = "complete::scorer"]
    scorer: Option<Typed>,
    #[description = "After this many rounds whoever leads wins; 0 for no limit"]
    #[max = 9999]
    rounds: Option<u32>,
    #[description = "Putting this character Out of Action wins; none for nobody"]
    #[autocomplete = "complete::present"]
    eliminate: Option<Typed>,
    #[description = "Putting this many opponents Out of Action wins; 0 for none"]
    #[max = 59]
    eliminations: Option<u32>,
    #[description = "Their side wins by keeping them In Action for the rounds, and loses if they fall"]
    #[autocomplete = "complete::present"]
    protect: Option<Typed>,
) -> Done {
    rule(ctx, Ruling::Goal(GoalInput { target, scorer, rounds, eliminate, eliminations, protect }))
        .await
}

/// Show this turn so far, the scores and who is waited on
#[poise::command(slash_command)]
async fn status(ctx: Context<'_>) -> Done {
    serve(ctx, ConflictRequest::Status).await
}

/// Take your character out of the conflict; the GM can take out any
#[poise::command(slash_command)]
async fn remove(
    ctx: Context<'_>,
    #[description = "Who leaves"]
    #[autocomplete = "complete::present"]
    character: Typed,
) -> Done {
    serve(ctx, ConflictRequest::Remove { character }).await
}

/// GM: make two teams allies, who win together
#[poise::command(slash_command)]
async fn ally(
    ctx: Context<'_>,
    #[description = "One team"]
    #[autocomplete = "complete::team"]
    team: Typed,
    #[description = "Its ally"]
    #[autocomplete = "complete::team"]
    with: Typed,
    #[description = "Take the first team out of the alliance instead"] remove: Option<bool>,
) -> Done {
    rule(ctx, Ruling::Ally { team, with, end: remove.unwrap_or(false) }).await
}

/// GM: end the conflict now
#[poise::command(slash_command)]
async fn end(
    ctx: Context<'_>,
    #[description = "The team that wins, if any"]
    #[autocomplete = "complete::team"]
    winner: Option<Typed>,
) -> Done {
    rule(ctx, Ruling::End { winner }).await
}

/// GM: communication breaks down, into Combat or into failure
#[poise::command(slash_command)]
async fn escalate(
    ctx: Context<'_>,
    #[description = "By default, Combat with the same teams"] outcome: Option<Breakdown>,
    #[description = "The team that strikes first, which begins the Combat at once"]
    #[autocomplete = "complete::team"]
    first: Option<Typed>,
    #[description = "How far apart the teams start, without a map; by default, Close"]
    #[autocomplete = "complete::band"]
    range: Option<Typed>,
) -> Done {
    let opening = Opening { first, range, ..Opening::default() };
    match outcome {
        Some(Breakdown::Failure) => rule(ctx, Ruling::BreakDown).await,
        _ => serve(ctx, ConflictRequest::Escalate(opening)).await,
    }
}

/// GM: stop the deadlines, and my standing in for anyone
#[poise::command(slash_command)]
async fn pause(ctx: Context<'_>) -> Done {
    rule(ctx, Ruling::Pause).await
}

/// Show the turn order. The GM can move someone in it
#[poise::command(slash_command)]
async fn order(
    ctx: Context<'_>,
    #[description = "The character or team to move"]
    #[autocomplete = "complete::group"]
    character: Option<Typed>,
    #[description = "Their new place, counting from 1"]
    #[min = 1]
    #[max = 99]
    position: Option<u32>,
    #[description = "Or their new total for the order"]
    #[min = -99]
    #[max = 999]
    initiative: Option<i64>,
) -> Done {
    if character.is_none() && position.is_none() && initiative.is_none() {
        return serve(ctx, ConflictRequest::Order).await;
    }
    rule(ctx, Ruling::Order { character: character.unwrap_or_default(), position, initiative })
        .await
}

/// End a pause, with a fresh deadline for all that is owed
#[poise::command(slash_command)]
async fn resume(ctx: Context<'_>) -> Done {
    serve(ctx, ConflictRequest::Resume).await
}
