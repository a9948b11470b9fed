//! Reading what was typed against a legal action.
//!
//! All that was given is checked here, before [`super::questions`] asks for anything that was not.

use std::borrow::Cow;

use super::choices::choices_for;
use super::questions::settle_open_choices;
use crate::rules::game::{Situation, UntrainedSkills, require_at_most_targets};
use crate::rules::model::ability::Ability;
use crate::rules::model::action::{
    Action, ActionInput, ActionNature, ActionOption, Destination, Heading, LegalAction, OptionUse,
    Question, Spend, Trigger, Verb,
};
use crate::rules::model::character::{ActorId, Cast, MOST_ACTORS};
use crate::rules::model::fact::{Phrase, Refusal, Result};
use crate::rules::model::roll::Modifier;
use crate::rules::model::spec::{Spec, Term};
use crate::rules::model::state::Conflict;
use crate::text::{AbilityText, Authored, Name, Typed, list_items, pick_word, same_name};

/// The legal action that an input names.
pub fn choose_action<'a>(
    situation: &Situation,
    id: ActorId,
    legal_actions: &'a [LegalAction],
    input: &ActionInput,
) -> Result<&'a LegalAction> {
    let mut chosen = LegalAction::find(legal_actions, input.action.as_ref())?;
    if chosen.verb == Verb::ABILITY && chosen.why_barred.is_none() {
        // Each ability is a legal action of its own, which `with` names.
        let Some(with) = &input.with else {
            return Err(Question::one_of(
                ActionOption::With,
                Phrase::WhichAbility,
                chosen.means_choices(),
            ));
        };
        let ability = find_means(chosen, with)?;
        chosen = LegalAction::find(legal_actions, Some(&ability.as_str().into()))?;
    }
    require_unbarred(situation, id, chosen)?;
    if chosen.verb != Verb::READY {
        return Ok(chosen);
    }

    // "Ready Action" is never declared itself. It asks for a trigger, and then for what to hold.
    if input.when.is_none() {
        let triggers = choices_for(chosen, ActionOption::When, id, situation);
        return Err(Question::one_of(ActionOption::When, Phrase::WhatTrigger, triggers));
    }
    let holdable = legal_actions.iter().filter(|legal| legal.can_be_held);
    let verbs = holdable.flat_map(|legal| choices_for(legal, ActionOption::Action, id, situation));
    Err(Question::one_of(ActionOption::Action, Phrase::WhatToHold, verbs.collect()))
}

pub fn require_unbarred(conflict: &Conflict, id: ActorId, legal: &LegalAction) -> Result {
    match legal.why_barred.clone() {
        Some(why) => {
            Err(Refusal::Barred { name: conflict.name_of(id), verb: legal.verb.clone(), why })
        }
        None => Ok(()),
    }
}

/// Refuses a verb that is in the list with a bar on it. One that is not in the list passes.
pub fn require_verb_unbarred(
    conflict: &Conflict,
    id: ActorId,
    legal_actions: &[LegalAction],
    verb: &Verb,
) -> Result {
    match legal_actions.iter().find(|legal| legal.verb == *verb) {
        Some(legal) => require_unbarred(conflict, id, legal),
        None => Ok(()),
    }
}

/// The action that an input comes to, as yet without its plan.
pub fn resolve_action(
    legal: &LegalAction,
    input: &ActionInput,
    actor: ActorId,
    situation: &Situation,
) -> Result<Action> {
    let cast = &situation.cast;
    let (input, improvised) = take_what_is_improvised(legal, input)?;
    let input = &*input;
    refuse_unwanted_options(legal, input)?;

    let Aims { aim, choices } = read_aims(legal, input)?;
    let targets = read_targets(legal, input, cast)?;
    let improvised_name = read_improvised_name(legal, input)?;
    let mut action = read_common_options(legal, input, situation.rules.spec)?;
    action.aim = improvised_name.or(aim);
    action.choices = choices;
    action.improvised = improvised.map(Box::new);
    action.helpers = input.helpers.iter().filter_map(|&who| cast.id_of(who)).collect();
    action.targets = targets;
    action.stat = read_statistic(legal, input, actor, situation)?;
    action.heading = read_heading(legal, input, cast)?;
    action.trigger = match &input.when {
        Some(when) => Some(Trigger::parse(when, cast, action.targets.first().copied())?),
        None => input.trigger.clone(),
    };

    action.against = input.against;
    action.absorb = input.absorb;
    action.cost = input.cost.unwrap_or(legal.cost);
    if legal.spend == Spend::Actions {
        action.cost = input.spend.unwrap_or(action.cost);
    } else {
        action.spend = input.spend;
    }

    settle_open_choices(situation, actor, legal, input, &mut action)?;
    Ok(action)
}

/// Improvise has an ability's text as its `with`. Gives the other options, and that ability.
fn take_what_is_improvised<'a>(
    legal: &LegalAction,
    input: &'a ActionInput,
) -> Result<(Cow<'a, ActionInput>, Option<Ability>)> {
    match &input.with {
        Some(text) if legal.verb == Verb::IMPROVISE => {
            let ability = Ability::new(AbilityText::new(text)?, None);
            Ok((Cow::Owned(ActionInput { with: None, ..input.clone() }), Some(ability)))
        }
        _ => Ok((Cow::Borrowed(input), None)),
    }
}

/// The same outside the turns, where an input can name no target, aim or place.
pub fn resolve_alone(legal: &LegalAction, input: &ActionInput, spec: &Spec) -> Result<Action> {
    if input.aim.is_some() {
        return Err(Refusal::Unwanted { what: legal.verb.term(), option: "aim" });
    }
    let action = read_common_options(legal, input, spec)?;
    if action.with.is_none() && !legal.with_choices.is_empty() {
        return Err(Question::one_of(ActionOption::With, Phrase::WithWhat, legal.means_choices()));
    }
    if action.description.is_none() && legal.needs_description {
        return Err(Question::one_of(ActionOption::Description, legal.verb.as_str(), Vec::new()));
    }
    Ok(action)
}

fn refuse_unwanted_options(legal: &LegalAction, input: &ActionInput) -> Result {
    let takes_a_target = legal.targets.is_some() || target_is_a_heading(legal, input);
    let takes_a_heading = legal.heading != OptionUse::Unwanted;
    let takes_an_aim = !legal.aims.is_empty() || !legal.choices.is_empty() || legal.takes_a_name;
    let options = [
        ("aim", input.aim.is_some() && !takes_an_aim),
        ("with", input.with.is_some() && legal.with_choices.is_empty() && !legal.takes_a_stat),
        ("stat", input.stat.is_some() && !legal.takes_a_stat),
        ("against", input.against.is_some() && legal.nature != ActionNature::Rolled),
        ("target", input.target.is_some() && !takes_a_target),
        ("mods", input.mods.is_some() && !legal.nature.is_rolled() && !legal.may_roll),
        ("to", input.to.is_some() && !takes_a_heading),
        ("via", input.via.is_some() && !takes_a_heading),
        ("spend", input.spend.is_some() && legal.spend == Spend::Unwanted),
        ("cost", input.cost.is_some() && !legal.is_priced_by_the_gm),
        ("absorb", input.absorb.is_some_and(|most| most > 0) && legal.absorb.is_none()),
    ];
    for (option, is_unwanted) in options {
        if is_unwanted {
            return Err(Refusal::Unwanted { what: legal.verb.term(), option });
        }
    }
    if input.when.is_some() && !legal.can_be_held {
        return Err(Refusal::CannotBeHeld(legal.verb.clone()));
    }
    Ok(())
}

/// For a move with no `to`, a target can only mean toward them.
fn target_is_a_heading(legal: &LegalAction, input: &ActionInput) -> bool {
    legal.targets.is_none() && legal.heading != OptionUse::Unwanted && input.to.is_none()
}

/// The options that any input can give, in a conflict or out of one.
fn read_common_options(legal: &LegalAction, input: &ActionInput, spec: &Spec) -> Result<Action> {
    let with = match &input.with {
        Some(with) if !legal.with_choices.is_empty() => Some(find_means(legal, with)?),
        _ => None,
    };
    let stated = Modifier::parse(input.mods.as_ref(), spec)?;
    let description = Authored::checked_as_a_post(input.description.as_ref())?;
    let plain = Action::plain(legal.verb.clone());
    Ok(Action { nature: legal.nature, with, stated, description, ..plain })
}

/// The statistic, weapon or ability that `with` names.
pub fn find_means(legal: &LegalAction, with: &Typed) -> Result<Term> {
    let means = legal
        .with_choices
        .iter()
        .map(|means| (&means.name, means.abbreviation.as_ref().map(Term::as_str)));
    Term::find_or_coin("statistic, weapon or ability", with, means, legal.takes_any_skill)
}

/// What the option `aim` has in it, with what was picked from the menu of choices.
#[derive(Default)]
pub struct Aims {
    pub aim: Option<Term>,
    pub choices: Vec<Term>,
}

pub fn read_aims(legal: &LegalAction, input: &ActionInput) -> Result<Aims> {
    let mut aims = Aims::default();
    let choices = legal.choices.iter().map(|choice| &choice.name);
    for picked in &input.choices {
        aims.choices.extend(choices.clone().find(|name| name.as_str() == picked.as_str()).cloned());
    }

    if let Some(name) = &input.name
        && legal.takes_a_name
    {
        aims.aim = Some(Term::named(&Name::new(name)?));
    }

    let Some(typed) = &input.aim else { return Ok(aims) };
    let is_a_list = !legal.choices.is_empty();
    let parts = if is_a_list {
        // Tables write `Risky/Standard`, but a name of the player's own may have a slash in it.
        let joints: &[char] = if legal.takes_a_name { &[',', ';'] } else { &[',', ';', '/'] };
        Typed::parts(typed.as_str(), joints).collect()
    } else {
        vec![typed.clone()]
    };
    for part in parts {
        let mut known = legal.aims.iter().chain(choices.clone());
        // A name of the player's own may well begin as a known one does.
        let name = match known.clone().find(|name| same_name(name.as_str(), part.as_str())) {
            Some(name) => name.clone(),
            None if legal.takes_a_name => Term::named(&Name::new(&part)?),
            None => pick_word("aim", &part, &mut known, |name| name.as_str())?.clone(),
        };
        if choices.clone().any(|choice| *choice == name) {
            aims.choices.push(name);
        } else {
            aims.aim = Some(name);
        }
    }
    Ok(aims)
}

/// Where a game lets an action be called anything, what it was called.
fn read_improvised_name(legal: &LegalAction, input: &ActionInput) -> Result<Option<Term>> {
    match &input.action {
        Some(typed) if legal.takes_any_name && !same_name(typed.as_str(), legal.verb.as_str()) => {
            Ok(Some(Term::named(&Name::new(typed)?)))
        }
        _ => Ok(None),
    }
}

/// The statistic to add in place of the usual one. `with` names it for an action that has no means.
fn read_statistic(
    legal: &LegalAction,
    input: &ActionInput,
    actor: ActorId,
    situation: &Situation,
) -> Result<Option<Term>> {
    let typed = match (&input.stat, &input.with) {
        (Some(stat), _) => stat,
        (None, Some(with)) if legal.with_choices.is_empty() => with,
        _ => return Ok(None),
    };
    let sheet = &situation.cast[actor].sheet;
    let may_be_untrained = false;
    let untrained =
        if may_be_untrained { UntrainedSkills::Allowed } else { UntrainedSkills::Refused };
    Ok(Some(situation.rules.find_rolled(&[sheet], typed, untrained)?))
}

fn read_heading(legal: &LegalAction, input: &ActionInput, cast: &Cast) -> Result<Option<Heading>> {
    let via = input.via.as_ref();
    if let Some(to) = &input.to {
        return Ok(Some(Heading::parse(to, via, cast)?));
    }
    if target_is_a_heading(legal, input) {
        if let Some(target) = &input.target {
            return Ok(Some(Heading::parse(target, via, cast)?));
        }
        if let Some(&target) = input.targets(&legal.verb, cast)?.first() {
            return Ok(Some(Heading { to: Destination::Toward(target), via: Vec::new() }));
        }
    }
    Ok(input.heading.clone())
}

fn read_targets(legal: &LegalAction, input: &ActionInput, cast: &Cast) -> Result<Vec<ActorId>> {
    let Some(possible) = &legal.targets else { return Ok(Vec::new()) };
    let names_a_group =
        |typed: &Typed| list_items(typed.as_str()).any(|name| cast.is_a_group(name));
    let targets = match &input.target {
        // A group means those of its members who are open to the action.
        Some(typed) if names_a_group(typed) => {
            let named = cast.find_characters(typed)?;
            let open: Vec<ActorId> = possible.allowed().filter(|id| named.contains(id)).collect();
            if open.is_empty() {
                return Err(Refusal::NoTargets(legal.verb.clone()));
            }
            open
        }
        _ => input.targets(&legal.verb, cast)?,
    };

    let is_the_gms_own_choice = input.by_gm && !input.is_unattended;
    for &id in &targets {
        if let Some(why) = possible.why_barred(id, is_the_gms_own_choice) {
            let name = cast[id].name().clone();
            return Err(Refusal::BadTarget { name, verb: legal.verb.clone(), why: why.clone() });
        }
    }
    let most_targets = if possible.allows_several { MOST_ACTORS } else { 1 };
    require_at_most_targets(most_targets, &legal.verb, &targets)?;
    Ok(targets)
}
