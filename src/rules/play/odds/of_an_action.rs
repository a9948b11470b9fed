//! The odds of an action in a conflict, and of the defence against it.
//!
//! The action and the defence are put into a copy of the conflict, where the game judges every way
//! in which their dice could fall.

use super::known::known_to;
use crate::dice::{Dice, Mods};
use crate::ids::Ticket;
use crate::rules::game::Situation;
use crate::rules::model::action::{Action, ActionInput, ActionNature};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Audience, Phrase, Refusal, Result};
use crate::rules::model::roll::{Chances, Odds, Roll, RollRequest, RolledAgainst, Tally, Throw};
use crate::rules::model::state::{Answer, DeclaredAction, Exchange, ExchangeIndex};
use crate::rules::play::orders::completion::complete;
use crate::rules::play::turn::declarations::{read_action, starts_over};
use crate::rules::play::turn::defences::{attacks_on, can_defend, owed_exchange, read_defence};
use crate::rules::play::turn::filed_actions::filed_roll;
use crate::rules::play::turn::forecasts::{foreseen, next_turn_afresh, on_their_turn};
use crate::rules::play::turn::roll_requests::{declared_request, defence_request};
use crate::text::Typed;

/// One action whose odds are wanted.
struct SupposedAction<'a> {
    /// The conflict as the audience knows it, with the action among its turn's.
    situation: Situation<'a>,
    action_index: usize,
    /// `None` for the action's first target.
    target: Option<ActorId>,
    /// What has been said of the target's defence.
    defence: ActionInput,
}

/// How a target would answer.
struct SupposedAnswer {
    exchange: Exchange,
    line: Phrase,
    /// `None` if they would make no roll.
    chances: Option<Chances>,
}

/// For a character who owes a defence, `input` is that defence. For anyone else it is an action,
/// or else the one that they have declared or filed. `None` means that there is no such action.
pub fn odds_in_conflict(
    situation: &Situation,
    id: ActorId,
    input: &ActionInput,
    defence: Option<&Typed>,
    audience: Audience,
) -> Result<Option<Odds>> {
    let known = known_to(situation, audience);
    let named_defence = ActionInput { action: defence.cloned(), ..ActionInput::default() };

    let supposed = if let Some(attack) = attack_to_answer(situation, id)
        && !describes_an_action(&known, id, input)
    {
        let action = input.action.clone().or(named_defence.action);
        let defence = ActionInput { action, ..input.clone() };
        SupposedAction { situation: known, action_index: attack.action, target: Some(id), defence }
    } else if input.action.is_some() {
        let situation = with_action_declared(&known, id, input)?;
        let action_index = situation.turn.actions.len() - 1;
        SupposedAction { situation, action_index, target: None, defence: named_defence }
    } else if let Some(action_index) = pending_roll(situation, id) {
        if input.with.is_some() || input.mods.is_some() {
            return Err(Refusal::OddsOfTheDeclared);
        }
        let target = target_meant(situation, action_index, input)?;
        SupposedAction { situation: known, action_index, target, defence: named_defence }
    } else if let Some(filed) = filed_roll(situation, id) {
        let with = input.with.clone().or(filed.with.clone());
        let mods = input.mods.clone().or(filed.mods.clone());
        let input = ActionInput { with, mods, ..filed.clone() };
        return odds_in_conflict(situation, id, &input, defence, audience);
    } else {
        return Ok(None);
    };
    Ok(Some(supposed.odds(audience)?))
}

fn attack_to_answer(situation: &Situation, id: ActorId) -> Option<ExchangeIndex> {
    let &(ticket, _) = attacks_on(situation, id).first()?;
    owed_exchange(situation, ticket)
}

/// Someone who owes a defence may still ask about an action, by naming a target or the action.
fn describes_an_action(situation: &Situation, id: ActorId, input: &ActionInput) -> bool {
    if input.target.is_some() {
        return true;
    }
    input.action.is_some()
        && !matches!(with_action_declared(situation, id, input), Err(Refusal::Miss(_)))
}

/// The index of a character's first action that rolls and is not yet settled.
fn pending_roll(situation: &Situation, id: ActorId) -> Option<usize> {
    let turn = &situation.turn;
    turn.position(|declared| declared.actor == id && declared.action.rolls() && declared.is_open())
}

/// The target who is named, or else the first who has yet to answer.
fn target_meant(
    situation: &Situation,
    action_index: usize,
    input: &ActionInput,
) -> Result<Option<ActorId>> {
    if let Some(typed) = &input.target {
        return Ok(Some(situation.cast.find(typed)?));
    }
    let mut exchanges = situation.turn.actions[action_index].exchanges.iter();
    Ok(exchanges.find(|exchange| exchange.is_open()).map(|exchange| exchange.target))
}

/// The conflict with an action declared last: now if the character still can, or else next turn.
fn with_action_declared<'a>(
    situation: &Situation<'a>,
    id: ActorId,
    input: &ActionInput,
) -> Result<Situation<'a>> {
    let input = input.unattended();
    let replaces_earlier_actions = starts_over(situation, id, false);
    let is_declaring = situation.is_declaring(id);
    let mut trial = if is_declaring {
        foreseen(situation, id, replaces_earlier_actions).detached(situation)
    } else {
        on_their_turn(situation, id, replaces_earlier_actions)
    };

    let mut action = read_action(&trial, id, &input);
    if action.is_err() && !is_declaring {
        // There may be no room after what they have filed, so try it in place of that.
        trial = next_turn_afresh(situation, id);
        action = read_action(&trial, id, &input);
    }
    let action = action?;
    if !action.rolls() {
        return Err(Refusal::NoOdds(action.verb));
    }

    trial.turn.actions.push(DeclaredAction::new(Ticket::default(), id, action));
    Ok(trial)
}

impl SupposedAction<'_> {
    fn odds(mut self, audience: Audience) -> Result<Odds> {
        let declared = self.situation.turn.actions[self.action_index].clone();
        let nature = declared.action.nature;
        let first_target = declared.action.targets.first().copied();
        let target =
            if nature.is_rolled_against_a_target() { self.target.or(first_target) } else { None };
        let defender = if nature == ActionNature::Contested { target } else { None };

        let (line, chances) = describe_roll(&self.situation, &declared)?;
        if self.defence.action.is_some() && defender.is_none() {
            return Err(Refusal::NoDefence(declared.action.verb));
        }
        let mut lines = vec![line.into()];
        let mut tallies = vec![tally_of_the_action(&self.situation, &declared, &chances)?];

        if let Some(defender) = defender {
            let answer = self.suppose_an_answer(defender)?;
            tallies.push(tally_of_the_exchange(&self.situation, &declared, &chances, &answer));
            lines.push(answer.line.into());
        }

        // The odds rest on the target's sheet, and on the actor's until they have rolled.
        let caveat_about =
            |id: ActorId| audience.blank_sheet_warning(&self.situation.cast[id].sheet);
        lines.extend(target.and_then(caveat_about));
        if declared.roll.is_none() {
            lines.extend(caveat_about(declared.actor));
        }
        Ok(Odds { lines, tallies })
    }

    /// Makes `defender`'s the action's only exchange, and works out their defence.
    fn suppose_an_answer(&mut self, defender: ActorId) -> Result<SupposedAnswer> {
        let exchanges = &mut self.situation.turn.actions[self.action_index].exchanges;
        let real_exchange = exchanges.iter().find(|exchange| exchange.target == defender);
        let granted = real_exchange.map_or(Mods::NONE, |exchange| exchange.granted);
        let mut exchange = Exchange { granted, ..Exchange::new(defender, Answer::Unable) };
        *exchanges = vec![exchange.clone()];

        let situation = &self.situation;
        let name = situation.name_of(defender);
        if !can_defend(situation, &situation.turn.actions[self.action_index], defender) {
            return Ok(SupposedAnswer {
                exchange,
                line: Phrase::CannotAnswer(name),
                chances: None,
            });
        }

        let exchange_at = ExchangeIndex { action: self.action_index, exchange: 0 };
        let defence = read_supposed_defence(situation, exchange_at, &self.defence)?;
        let mut request = RollRequest::default();
        let mut chances = None;
        if defence.rolls() {
            request = defence_request(situation, exchange_at, &defence);
            chances = Some(situation.rules.chances(&request, RolledAgainst::Roll)?);
        }

        let what = situation.rules.spec.phrase_with_modifiers(defence.verb.clone(), &request);
        exchange.answer = Answer::Given(defence);
        Ok(SupposedAnswer { exchange, line: Phrase::Does { name, what, total: None }, chances })
    }
}

/// The defence that is named, or else the usual one. Any choice that is left open gets its default.
fn read_supposed_defence(
    situation: &Situation,
    exchange_at: ExchangeIndex,
    input: &ActionInput,
) -> Result<Action> {
    let read = |input: &ActionInput| read_defence(situation, exchange_at, &input.unattended());
    if input.action.is_some()
        && let Some((_, defence)) = complete(input.clone(), &read)
    {
        return Ok(defence);
    }

    let attack = &situation.turn.actions[exchange_at.action];
    let defender = situation.turn.exchange(exchange_at).target;
    let usual = situation.mode.default_defence(situation, defender, attack);
    let usual_means = usual.with.map(|means| means.as_str().into());
    let the_usual_way = ActionInput {
        action: Some(usual.verb.as_str().into()),
        // Where there is one way to defend, people name its statistic in place of it.
        with: input.action.clone().or(input.with.clone()).or(usual_means),
        ..input.clone()
    };
    match complete(the_usual_way, &read) {
        Some((_, defence)) => Ok(defence),
        None => read(input),
    }
}

/// A line that says what is rolled, and its chances. A roll that has been made is certain.
fn describe_roll(situation: &Situation, declared: &DeclaredAction) -> Result<(Phrase, Chances)> {
    let name = situation.name_of(declared.actor);
    let action = declared.action.told(&situation.cast);
    if let Some(roll) = &declared.roll {
        let line = Phrase::Does { name, what: action.into(), total: Some(roll.throw.total) };
        return Ok((line, Chances::certain(&roll.throw)));
    }

    let request = declared_request(situation, declared);
    let what = situation.rules.spec.phrase_with_modifiers(action, &request);
    let is_contested = declared.action.nature == ActionNature::Contested;
    let facing = if is_contested { RolledAgainst::Roll } else { RolledAgainst::Number };
    Ok((Phrase::Does { name, what, total: None }, situation.rules.chances(&request, facing)?))
}

/// The outcomes of the action's own roll. There are none if it is settled for each target apart.
fn tally_of_the_action(
    situation: &Situation,
    declared: &DeclaredAction,
    chances: &Chances,
) -> Result<Tally> {
    let rules = situation.rules;
    let faces_the_world =
        declared.action.nature == ActionNature::Rolled && rules.spec.world_roll_name.is_some();
    let outcomes = if faces_the_world {
        rules.odds_against(chances, declared.action.against)?
    } else {
        let mut rolled = declared.clone();
        chances.of_each_outcome(None, rules.spec, |throw, _, dice| {
            rolled.roll = Some(Roll::supposed(throw));
            situation.mode.grade_action(situation, &rolled, dice)
        })
    };
    Ok(Tally::Outcomes { heading: whose_action(situation, declared).into(), chances: outcomes })
}

fn tally_of_the_exchange(
    situation: &Situation,
    attack: &DeclaredAction,
    chances: &Chances,
    answer: &SupposedAnswer,
) -> Tally {
    let mut rolled_attack = attack.clone();
    let mut exchange = answer.exchange.clone();
    // In some conflicts the outcome is the defence's own, which only a grade can tell.
    let mut is_the_defences_outcome = false;
    let judge = |attack_throw: &Throw, defence_throw: Option<&Throw>, dice: &mut dyn Dice| {
        rolled_attack.roll = Some(Roll::supposed(attack_throw));
        exchange.roll = defence_throw.map(Roll::supposed);
        let grade = situation.mode.grade_exchange(situation, &rolled_attack, &exchange, dice)?;
        is_the_defences_outcome = grade.opposed.is_none();
        Some(grade)
    };
    let outcomes = chances.of_each_outcome(answer.chances.as_ref(), situation.rules.spec, judge);

    let heading = if is_the_defences_outcome {
        Phrase::Whose { name: situation.name_of(exchange.target), what: Phrase::ADefence.into() }
    } else {
        whose_action(situation, attack)
    };
    Tally::Outcomes { heading: heading.into(), chances: outcomes }
}

fn whose_action(situation: &Situation, declared: &DeclaredAction) -> Phrase {
    let name = situation.name_of(declared.actor);
    Phrase::Whose { name, what: declared.action.verb.clone().into() }
}
