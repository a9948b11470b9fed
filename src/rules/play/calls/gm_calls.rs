//! The GM's calls for single rolls and Group Actions.

use std::collections::BTreeSet;

use super::checks::Check;
use super::opposed::answer_opposed;
use super::roller::Roller;
use super::{require_room_for_a_call, world_line};
use crate::ids::{Identity, Ticket};
use crate::rules::game::{Context, GroupGrade, Rules, TableGames, UntrainedSkills};
use crate::rules::model::character::{MOST_ACTORS, Sheet};
use crate::rules::model::fact::{Notice, Phrase, Refusal, Result, Value};
use crate::rules::model::roll::{Modifier, Occasion, Roll, RollPurpose};
use crate::rules::model::spec::Term;
use crate::rules::model::state::{Call, CallKind, CalledCharacter, Debt, Participant, State};
use crate::text::{Authored, Typed, pick};

/// The roll that the GM asks for with `/gm call`, as it was typed.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct CallRequest {
    pub stat: Typed,
    pub mods: Option<Typed>,
    pub against: Option<i64>,
    /// The rolls together have one outcome.
    pub group: bool,
    /// What the roll is for.
    pub description: Option<Authored>,
}

/// Asks each of `parties` for the same roll.
pub fn call(
    state: &mut State,
    parties: Vec<Participant>,
    call_request: CallRequest,
    context: &mut Context,
) -> Result {
    let what_for = Authored::checked_as_a_label(call_request.description.as_ref())?;
    let sheets: Vec<&Sheet> = parties.iter().map(|party| &party.sheet).collect();
    let rules = rules_shared_by(&sheets, context.table_games)?;
    if parties.len() > MOST_ACTORS {
        return Err(Refusal::TooManyActors(MOST_ACTORS));
    }
    let statistic = rules.find_rolled(&sheets, &call_request.stat, UntrainedSkills::Allowed)?;
    let modifiers = Modifier::parse(call_request.mods.as_ref(), rules.spec)?;
    require_room_for_a_call(state)?;

    // One roll for the world faces them all.
    let world = context.throw(Occasion::outside_the_turns(None, RollPurpose::Order), |dice| {
        rules.throw_for_the_world(call_request.against, dice)
    });
    let against = match &world {
        Some(world) => Some(world.total),
        None => rules.difficulty(call_request.against),
    };

    let words = &rules.spec.roll_names;
    let what = if call_request.group { words.group.clone() } else { words.roll.clone() };
    let who = Value::list(sheets.iter().map(|sheet| &sheet.name));
    let stat = statistic.clone();
    let mods = Value::list(&modifiers);
    context.say(match against {
        None => Notice::CallsOutright { what, who, stat, mods, what_for },
        Some(number) => {
            let is_hidden = world.as_ref().is_some_and(|world| world.is_hidden);
            let against = Value::secret_if(is_hidden, number);
            let world = world.clone().map(world_line).into();
            Notice::Calls { what, who, stat, against, mods, world, what_for }
        }
    });

    let kind =
        CallKind::Called { stat: statistic, modifiers, against, group: call_request.group, world };
    let asked = parties
        .into_iter()
        .map(|party| CalledCharacter::new(context.issue_ticket(), party))
        .collect();
    state.calls.push(Call { kind, asked });
    Ok(())
}

fn rules_shared_by<'a>(sheets: &[&Sheet], table_games: TableGames<'a>) -> Result<Rules<'a>> {
    let first = sheets.first().ok_or(Refusal::NobodyCalled)?;
    let rules = table_games.rules(&first.system)?;
    for sheet in sheets {
        rules.require_same_game(sheet)?;
    }
    Ok(rules)
}

/// Makes a called roll, or opposes with the character's best statistic. A ticket that belongs to no
/// call is ignored.
pub fn answer_call(state: &mut State, ticket: Ticket, context: &mut Context) -> Result {
    let Some((call_index, Participant { sheet, .. })) = state.find_asked(ticket) else {
        return Ok(());
    };
    let call = &state.calls[call_index];
    let CallKind::Called { stat, mut modifiers, against, world, .. } = call.kind.clone() else {
        return answer_opposed(state, ticket, None, context);
    };
    if let Some(asked) = call.asked.iter().find(|asked| asked.ticket == ticket) {
        modifiers.extend(Modifier::ruling(asked.granted));
    }

    let roller = Roller::new(state, context.table_games, &sheet)?;
    let roll = roller.roll(state, Some(&stat), &modifiers, context);
    let mut outcome = None;
    let mut tell = |roll: &Roll, context: &mut Context| {
        let grade = roller.rules.judge(&roll.throw, against, world.as_ref()).overruled(&roll.ruled);
        roller.log_roll(Phrase::Called(sheet.name.clone()), roll, Some(&grade), None, context);
        outcome = Some(grade.outcome);
    };
    let is_a_check = roller.makes_checks(state);
    if is_a_check {
        roller.settle_check(
            state,
            Check { roll: roll.clone(), statistic: stat, against },
            context,
            tell,
        )?;
    } else {
        tell(&roll, context);
    }

    note_the_outcome(state, ticket, outcome, roller.rules, context);
    if is_a_check { Ok(()) } else { roller.apply_aftermath(state, &roll, context) }
}

fn note_the_outcome(
    state: &mut State,
    ticket: Ticket,
    outcome: Option<Term>,
    rules: Rules,
    context: &mut Context,
) {
    let Some((call_index, _)) = state.find_asked(ticket) else { return };
    let call = &mut state.calls[call_index];
    if let Some(asked) = call.asked.iter_mut().find(|asked| asked.ticket == ticket) {
        asked.outcome = outcome;
    }
    if call.asked.iter().all(|asked| asked.outcome.is_some()) {
        sum_up(state.calls.remove(call_index), rules, context);
    }
}

/// Tells how a call went, now that everyone has rolled. One roll alone has said it all already.
fn sum_up(call: Call, rules: Rules, context: &mut Context) {
    let CallKind::Called { stat, group: is_a_group_action, .. } = call.kind else { return };
    let outcomes: Vec<&Term> =
        call.asked.iter().filter_map(|asked| asked.outcome.as_ref()).collect();
    let each = Value::list(call.asked.iter().map(|asked| Phrase::Labelled {
        name: asked.party.sheet.name.clone().into(),
        value: asked.outcome.clone().into(),
    }));

    if is_a_group_action {
        let GroupGrade { outcome, how } = rules.game.grade_group(&outcomes);
        let what = rules.spec.roll_names.group.clone();
        context.say(Notice::GroupRolled { what, stat, outcome, how, each });
    } else if outcomes.len() > 1 {
        context.say(Notice::AllRolled { stat, each });
    }
}

/// Adds `mods` to a roll that a character owes outside the turns, and says whether they owe one.
pub fn try_to_modify_a_called_roll(
    state: &mut State,
    character: &Typed,
    mods: &Typed,
    context: &mut Context,
) -> Result<bool> {
    let Some(asked) = roll_owed_by(character, state) else { return Ok(false) };
    let spec = context.table_games.rules(&asked.party.sheet.system)?.spec;
    let mods = Modifier::parse_net(mods, spec)?.if_any().ok_or(Refusal::NoMods)?;

    asked.granted = asked.granted + mods;
    context.say(Notice::Grants {
        name: asked.party.sheet.name.clone(),
        what: Phrase::TheirRoll,
        mods: spec.spell_mods(mods),
    });
    Ok(true)
}

/// The first roll that a character owes. A name that fits someone in the conflict means only them.
fn roll_owed_by<'a>(character: &Typed, state: &'a mut State) -> Option<&'a mut CalledCharacter> {
    let in_the_conflict = identity_in_the_conflict(character, state);
    let mut owing: Vec<&mut CalledCharacter> =
        state.calls.iter_mut().flat_map(|call| &mut call.asked).collect();
    owing.retain(|asked| asked.outcome.is_none());
    if let Some(identity) = in_the_conflict {
        owing.retain(|asked| asked.party.sheet.id == identity);
    }

    let names: BTreeSet<String> =
        owing.iter().map(|asked| asked.party.sheet.name.as_str().to_owned()).collect();
    let name = pick("character", character, names, String::as_str).ok()?;
    owing.into_iter().find(|asked| asked.party.sheet.name.as_str() == name)
}

fn identity_in_the_conflict(character: &Typed, state: &State) -> Option<Identity> {
    let cast = &state.ongoing_conflict().ok()?.cast;
    let id = cast.find(character).ok()?;
    Some(cast[id].sheet.id)
}

/// Makes the called rolls that are overdue, and those of people who are away.
pub fn lapse_calls(state: &mut State, overdue: &[Ticket], context: &mut Context) -> Result {
    if state.ongoing_conflict().is_ok_and(|conflict| conflict.paused().is_some()) {
        return Ok(());
    }

    let debts: Vec<Debt> = state.calls.iter().flat_map(Call::debts).collect();
    for debt in debts {
        let is_overdue = overdue.contains(&debt.ticket);
        if is_overdue || context.absent.contains(&debt.by) {
            context.say(debt.stood_in_for(is_overdue));
            answer_call(state, debt.ticket, context)?;
        }
    }
    Ok(())
}
