//! Opposed Actions, and the conflicts that a failed one can start.
//!
//! The one who acts rolls at once, and their throw waits in a [`Call`] for the other's answer.

use super::roller::Roller;
use super::{Attempt, push_and_drop_the_oldest, require_room_for_a_call};
use crate::ids::{Ticket, UserId};
use crate::rules::game::{Context, Rules, TableGames};
use crate::rules::model::action::{Action, ActionInput, LegalAction, Verb};
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::{Event, Notice, Phrase, Refusal, Result};
use crate::rules::model::roll::{
    Grade, Modifier, Occasion, Roll, RollPurpose, RuledOutcome, Throw,
};
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::{
    Call, CallKind, CalledCharacter, Entrant, GoalInput, Participant, Quarrel, State,
};
use crate::rules::play::cast::lifecycle::{StartOptions, start};
use crate::rules::play::cast::membership::admit;
use crate::rules::play::turn::inputs::resolve_alone;
use crate::rules::play::turn::play_loop::act_and_play_on;
use crate::text::Name;

const MOST_QUARRELS: usize = 5;

/// Makes the first roll of an Opposed Action.
pub fn oppose(state: &mut State, attempt: &Attempt, context: &mut Context) -> Result {
    let actor = &attempt.by.sheet;
    let opponent = &attempt.other.sheet;
    if state.calls.iter().any(|call| is_opposed_action_between(call, actor, opponent)) {
        return Err(Refusal::StillOpposing(opponent.name.clone()));
    }
    require_room_for_a_call(state)?;

    let roller = attempt.roller(state, context.table_games)?.acting_against(opponent, state);
    let spec = roller.rules.spec;
    let action = resolve_alone(&roller.legal_roll(&spec.roll_names.contest), &attempt.input, spec)?;
    let roll = roller.roll(state, action.with.as_ref(), &action.stated, context);

    let heading = Phrase::Contests {
        name: actor.name.clone(),
        contest: spec.roll_names.contest.clone(),
        other: opponent.name.clone(),
    };
    context.narrate(actor, action.description.as_ref(), std::convert::identity);
    roller.log_roll(heading, &roll, None, None, context);

    let asked = vec![CalledCharacter::new(context.issue_ticket(), attempt.other.clone())];
    let kind = CallKind::Opposed {
        by: Box::new(attempt.by.clone()),
        throw: roll.throw.clone(),
        ruled: roll.ruled.clone(),
    };
    state.calls.push(Call { kind, asked });
    roller.apply_aftermath(state, &roll, context)
}

fn is_opposed_action_between(call: &Call, actor: &Sheet, opponent: &Sheet) -> bool {
    let CallKind::Opposed { by, .. } = &call.kind else { return false };
    by.sheet.is_the_same_character(actor)
        && call.asked.iter().any(|asked| asked.party.sheet.is_the_same_character(opponent))
}

/// The ways to answer the Opposed Action that `ticket` names. The usual one is first.
pub fn ways_to_oppose(
    state: &State,
    table_games: TableGames,
    ticket: Ticket,
) -> Result<Vec<LegalAction>> {
    let (_, answerer) = state.find_asked(ticket).ok_or(Refusal::NobodyCalled)?;
    let roller = Roller::new(state, table_games, &answerer.sheet)?;
    Ok(ways_to_answer(&roller).into())
}

fn ways_to_answer(roller: &Roller) -> [LegalAction; 2] {
    [roller.legal_roll(&roller.rules.spec.roll_names.answer), LegalAction::plain(Verb::WAIVE)]
}

/// With no `input`, they oppose with their best statistic.
pub fn answer_opposed(
    state: &mut State,
    ticket: Ticket,
    input: Option<&ActionInput>,
    context: &mut Context,
) -> Result {
    let (call_index, answerer) = state.find_asked(ticket).ok_or(Refusal::NobodyCalled)?;
    let roller = Roller::new(state, context.table_games, &answerer.sheet)?;
    let answer = read_answer(&roller, input)?;

    let Call { kind, asked } = state.calls.remove(call_index);
    let CallKind::Opposed { by: actor, throw, ruled } = kind else {
        return Err(Refusal::NobodyCalled);
    };
    let roller = roller.answering(&actor.sheet, state);
    let mut answering_roll = None;
    if answer.rolls() {
        let mut modifiers = answer.stated.clone();
        modifiers.extend(asked.iter().filter_map(|asked| Modifier::ruling(asked.granted)));
        answering_roll = Some(roller.roll(state, answer.with.as_ref(), &modifiers, context));
    }

    let first_roll = FirstRoll { actor: &actor.sheet, throw, ruled };
    let grade = first_roll.grade_against(answering_roll.as_ref(), roller.rules, context);
    context.narrate(&answerer.sheet, answer.description.as_ref(), std::convert::identity);
    log_answer(&roller, answering_roll.as_ref(), &actor.sheet, &grade, context);

    if state.ongoing_conflict().is_err() && roller.rules.spec.is_failure(&grade.outcome) {
        let quarrel = Quarrel { ticket, parties: [*actor, answerer.clone()] };
        offer_a_quarrel(quarrel, roller.rules, state, context);
    }
    match answering_roll {
        Some(roll) => roller.apply_aftermath(state, &roll, context),
        None => Ok(()),
    }
}

fn read_answer(roller: &Roller, input: Option<&ActionInput>) -> Result<Action> {
    let ways = ways_to_answer(roller);
    let [usual_way, _] = &ways;
    let Some(input) = input else {
        return Ok(Action::rolled(usual_way.verb.clone(), roller.best_statistic()));
    };

    let way = match &input.action {
        Some(typed) => LegalAction::find(&ways, Some(typed))?,
        None => usual_way,
    };
    resolve_alone(way, input, roller.rules.spec)
}

/// The roll that began an Opposed Action.
struct FirstRoll<'a> {
    actor: &'a Sheet,
    throw: Throw,
    ruled: Option<RuledOutcome>,
}

impl FirstRoll<'_> {
    /// `answer` is `None` if the other side has waived theirs.
    fn grade_against(&self, answer: Option<&Roll>, rules: Rules, context: &mut Context) -> Grade {
        let Rules { game, settings, .. } = rules;
        let tie_break = Occasion::outside_the_turns(Some(self.actor.id), RollPurpose::TieBreak);
        let grade = context.throw(tie_break, |dice| match answer {
            Some(answer) => game.grade_against_throw(&self.throw, &answer.throw, settings, dice),
            None => game.grade_unopposed(&self.throw, settings),
        });

        // The GM may have corrected the outcome by either roll's number.
        let ruled_on_the_answer = answer.and_then(|roll| roll.ruled.as_ref());
        let mut grade = grade.overruled(self.ruled.iter().chain(ruled_on_the_answer));
        grade.is_hidden |= self.throw.is_hidden;
        grade
    }
}

fn log_answer(
    answerer: &Roller,
    roll: Option<&Roll>,
    actor: &Sheet,
    grade: &Grade,
    context: &mut Context,
) {
    let name = answerer.sheet.name.clone();
    let other = actor.name.clone();
    let verdict = Phrase::Attempt { name: actor.name.clone(), grade: grade.clone() };
    match roll {
        Some(roll) => {
            let heading = Phrase::Opposes { name, other };
            answerer.log_roll(heading, roll, Some(grade), Some(verdict), context);
        }
        None => context.say_of(answerer.sheet, Notice::DoesNotOppose { name, other, verdict }),
    }

    if let Some(outcome) = answerer.rules.spec.outcome(&grade.outcome)
        && let Some(remark) = &outcome.remark
    {
        context.say(remark.clone());
    }
}

/// Lets the GM turn a failed Opposed Action into any of the game's kinds of conflict.
fn offer_a_quarrel(quarrel: Quarrel, rules: Rules, state: &mut State, context: &mut Context) {
    let modes = rules.game.modes().iter().map(|mode| mode.spec().id).collect();
    context.say(Notice::MayQuarrel);
    context.show(Event::Quarrel { opposed_action: quarrel.ticket, modes });
    push_and_drop_the_oldest(&mut state.quarrels, quarrel, MOST_QUARRELS);
}

/// Opens a conflict between the two sides of a failed Opposed Action.
pub fn quarrel(
    state: &mut State,
    ticket: Ticket,
    mode: ModeId,
    gm: UserId,
    context: &mut Context,
) -> Result {
    let quarrel = state.quarrels.iter().find(|quarrel| quarrel.ticket == ticket);
    let mut parties = quarrel.ok_or(Refusal::NobodyCalled)?.parties.clone();
    parties.sort_by_key(|party| party.sheet.npc);
    let [on_the_players_team, opponent] = parties;

    let new_conflict = StartOptions {
        game: on_the_players_team.sheet.system.clone(),
        mode: Some(mode),
        name: None,
        goal: GoalInput::default(),
        encounter: None,
    };
    start(state, &new_conflict, context)?;
    bring_in(on_the_players_team, Name::fixed(Entrant::PLAYERS), gm, state, context)?;
    bring_in(opponent, Name::fixed(Entrant::OPPONENTS), gm, state, context)
}

/// Someone else's saved character comes in as a copy, and someone else's NPC not at all.
fn bring_in(
    party: Participant,
    team: Name,
    gm: UserId,
    state: &mut State,
    context: &mut Context,
) -> Result {
    let Participant { sheet, player } = party;
    let is_a_copy = sheet.id.saved().is_some() && sheet.owner != gm;
    if is_a_copy && sheet.npc {
        context.say(Notice::OnlyTheirsToBring { owner: sheet.owner, name: sheet.name });
        return Ok(());
    }

    let is_the_gms_npc = sheet.npc && player == Some(gm);
    let player = if is_the_gms_npc { None } else { player };
    let entrant = Entrant { is_a_copy, ..Entrant::new(sheet, player, team) };
    act_and_play_on(state, context, |situation, context| admit(situation, &[entrant], context))
}
