//! Reading an input against a legal action: what was typed is checked, and the rest is asked for.

use super::choices::choices_for;
use crate::rules::game::prelude::*;

/// Checks all that was given before it asks for anything missing, and asks for words last.
pub fn resolve_action(
    legal: &Legal,
    input: &ActionInput,
    actor: ActorId,
    now: &Situation,
) -> Result<Action> {
    let cast = &now.cast;
    // For a move, a target can only mean toward them.
    let is_a_move =
        legal.targets.is_none() && legal.heading != Need::Unwanted && input.to.is_none();
    let unwanted = [
        ("aim", input.aim.is_some() && legal.aims.is_empty()),
        ("with", input.with.is_some() && legal.means.is_empty() && !legal.takes_a_stat),
        ("stat", input.stat.is_some() && !legal.takes_a_stat),
        ("against", input.against.is_some() && legal.nature != Nature::Rolled),
        ("target", input.target.is_some() && legal.targets.is_none() && !is_a_move),
        ("mods", input.mods.is_some() && !legal.nature.is_rolled() && !legal.may_roll),
        ("to", input.to.is_some() && legal.heading == Need::Unwanted),
        ("via", input.via.is_some() && legal.heading == Need::Unwanted),
        ("spend", input.spend.is_some() && legal.spend == Spend::Unwanted),
        ("cost", input.cost.is_some() && !legal.is_priced_by_the_gm),
        ("absorb", input.absorb.is_some_and(|most| most > 0) && legal.absorb.is_none()),
    ];
    if let Some((option, _)) = unwanted.into_iter().find(|(_, unwanted)| *unwanted) {
        return Err(Refusal::Unwanted { what: legal.verb.term(), option });
    }
    if input.when.is_some() && !legal.can_be_held {
        return Err(Refusal::CannotBeHeld(legal.verb.clone()));
    }
    let aim = input.aim.as_ref().map(|aim| pick_word("aim", aim, &legal.aims, |a| a.as_str()));
    let to = input.to.as_ref().or(input.target.as_ref().filter(|_| is_a_move));
    let when = input.when.as_ref();
    let (actions, x) =
        if legal.spend == Spend::Actions { (input.spend, None) } else { (None, input.spend) };
    let (aim, targets) = (aim.transpose()?.cloned(), given_targets(legal, input, cast)?);
    let words = input
        .action
        .as_ref()
        .filter(|it| legal.takes_any_name && !same(it.as_str(), legal.verb.as_str()));
    let aim = words.map(Name::new).transpose()?.map(|it| Term::named(&it)).or(aim);
    let given = given(legal, input, now.rules.spec)?;
    let mut action = Action { aim, targets, spend: x, absorb: input.absorb, ..given };
    let stat = input.stat.as_ref().or(input.with.as_ref().filter(|_| legal.means.is_empty()));
    action.stat =
        stat.map(|it| now.rules.find_rolled(&[&cast[actor].sheet], it, false)).transpose()?;
    action.against = input.against;
    action.cost = actions.or(input.cost).unwrap_or(legal.cost);
    let heading = to.map(|to| Heading::parse(to, input.via.as_ref(), cast)).transpose()?;
    let aimed_at = (is_a_move && heading.is_none()).then(|| input.targets(&legal.verb, cast));
    let toward = |&id: &ActorId| Heading { to: Destination::Toward(id), via: Vec::new() };
    let heading = heading.or(aimed_at.transpose()?.and_then(|ids| ids.first().map(toward)));
    let trigger =
        when.map(|when| Trigger::parse(when, cast, action.targets.first().copied())).transpose()?;
    (action.heading, action.trigger) =
        (heading.or(input.heading.clone()), trigger.or(input.trigger.clone()));
    ask_for_the_rest(legal, &mut action, input, actor, now)?;
    Ok(action)
}

fn ask_for_the_rest(
    legal: &Legal,
    action: &mut Action,
    input: &ActionInput,
    actor: ActorId,
    now: &Situation,
) -> Result {
    let many = legal.targets.as_ref().is_some_and(|it| it.many);
    let ask = |field, prompt: Phrase| {
        let many = many && field == Field::Target;
        // On a map there are too many squares for a menu, so the answer is typed.
        let is_typed = field == Field::To && now.map.is_some();
        let choices = if is_typed { Vec::new() } else { choices_for(legal, field, actor, now) };
        Err(Refusal::Missing(Question { field, prompt: prompt.into(), choices, many }))
    };
    let guided = input.guided;
    if action.aim.is_none() {
        if guided && legal.aims.len() > 1 {
            return ask(Field::Aim, Phrase::WhichAim { is_described: legal.needs_description });
        }
        action.aim = legal.aims.first().cloned();
    }
    let sheet = &now.cast[actor].sheet;
    let choose_means = |action: &mut Action| {
        if action.with.is_none() && legal.asks_with != Asks::Never {
            if legal.means.len() > 1 && (guided || legal.asks_with == Asks::Always) {
                return ask(Field::With, Phrase::WithWhat);
            }
            action.with = legal.means.first().map(|means| means.name.clone());
        }
        Ok(())
    };
    // Whom an ability is for depends on which it is.
    if legal.means.first().is_some_and(|it| sheet.abilities.contains_key(&it.name)) {
        choose_means(action)?;
    }
    let ability = Invocation::of(now, actor, action).filter(|_| legal.targets.is_some());
    let is_hostile = legal.nature != Nature::Rolled
        && ability.is_some_and(|it| it.reading.is_only_for_opponents());
    // What is held against an opponent may go to whoever sets it off.
    let can_wait = action.trigger.is_some() && (legal.nature.is_an_attack() || is_hostile);
    if let Some(targets) = legal.targets.as_ref().filter(|_| action.targets.is_empty() && !can_wait)
    {
        let is_meant = |id: &ActorId| {
            !is_hostile || (!now.cast.allies(actor, *id) && now.mode.in_action(&now.cast[*id]))
        };
        match (
            &Vec::from_iter(targets.allowed().filter(is_meant))[..],
            targets.default.filter(is_meant),
        ) {
            ([], _) => return Err(Refusal::NoTargets(legal.verb.clone())),
            (&[only], _) => action.targets.push(only),
            (_, Some(default)) if !guided => action.targets.push(default),
            (meant, _) => {
                let mut choices = choices_for(legal, Field::Target, actor, now);
                choices
                    .retain(|it| now.cast.identities(meant).iter().any(|who| it.who == Some(*who)));
                return Err(Refusal::Missing(Question {
                    field: Field::Target,
                    prompt: Phrase::WhichTarget { many }.into(),
                    choices,
                    many,
                }));
            }
        }
    }
    choose_means(action)?;
    if let Some(Spend::X(most)) = ability
        .map(Invocation::spend)
        .filter(|_| action.spend.is_none() && legal.spend == Spend::Optional)
    {
        let amounts = (1..=most).map(|x| Choice::plain(&x.to_string()));
        return Err(Question::one_of(Field::Spend, Phrase::HowMuchSpent, amounts.collect()));
    }
    if action.spend.is_none() && matches!(legal.spend, Spend::X(_)) {
        return ask(Field::Spend, Phrase::HowMuchSpent);
    }
    if legal.is_priced_by_the_gm && input.cost.is_none() {
        return ask(Field::Cost, Phrase::WhatPrice);
    }
    if guided && action.absorb.is_none() && legal.absorb.is_some_and(|most| most > 0) {
        return ask(Field::Absorb, Phrase::HowMuchAbsorbed);
    }
    let is_a_gamble = guided && legal.heading == Need::Optional && legal.nature == Nature::Rolled;
    if action.heading.is_none()
        && (legal.heading == Need::Required || is_a_gamble || input.via.is_some())
    {
        return ask(Field::To, Phrase::WhereTo);
    }
    if legal.needs_description
        && action.description.is_none()
        && !input.unattended
        && !input.is_described
    {
        return Err(Question::one_of(Field::Description, legal.verb.clone(), Vec::new()));
    }
    Ok(())
}

/// What any input can give, in a conflict or out of one.
fn given(legal: &Legal, input: &ActionInput, spec: &Spec) -> Result<Action> {
    let with = input.with.as_ref().filter(|_| !legal.means.is_empty());
    let with = with.map(|with| find_means(legal, with)).transpose()?;
    let stated = Modifier::stated(input.mods.as_ref(), spec)?;
    let description = Authored::prose(input.description.as_ref())?;
    let plain = Action::plain(legal.verb.clone());
    Ok(Action { nature: legal.nature, with, stated, description, ..plain })
}

fn given_targets(legal: &Legal, input: &ActionInput, cast: &Cast) -> Result<Vec<ActorId>> {
    let Some(targets) = &legal.targets else { return Ok(Vec::new()) };
    let has_a_group = |it: &&Typed| crate::text::pieces(it.as_str()).any(|it| cast.is_a_group(it));
    let ids = match input.target.as_ref().filter(has_a_group) {
        Some(typed) => {
            let named = cast.find_characters(typed)?;
            let open = Vec::from_iter(targets.allowed().filter(|it| named.contains(it)));
            Some(open)
                .filter(|it| !it.is_empty())
                .ok_or_else(|| Refusal::NoTargets(legal.verb.clone()))?
        }
        None => input.targets(&legal.verb, cast)?,
    };
    if let Some((id, why)) =
        ids.iter().find_map(|&id| Some((id, targets.bar(id, input.by_gm && !input.unattended)?)))
    {
        return Err(Refusal::BadTarget {
            name: cast[id].name().clone(),
            verb: legal.verb.clone(),
            why: why.clone(),
        });
    }
    require_at_most(if targets.many { MOST_ACTORS } else { 1 }, &legal.verb, &ids).map(|()| ids)
}

pub fn find_means(legal: &Legal, typed: &Typed) -> Result<Term> {
    let means =
        legal.means.iter().map(|means| (&means.name, means.short.as_ref().map(Term::as_str)));
    Term::find_or_coin("statistic, weapon or ability", typed, means, legal.takes_any_skill)
}

/// Resolves an input that can name no target, aim or place.
pub fn resolve_alone(legal: &Legal, input: &ActionInput, spec: &Spec) -> Result<Action> {
    if input.aim.is_some() {
        return Err(Refusal::Unwanted { what: legal.verb.term(), option: "aim" });
    }
    let action = given(legal, input, spec)?;
    if action.with.is_none() && !legal.means.is_empty() {
        return Err(Question::one_of(Field::With, Phrase::WithWhat, legal.means_choices()));
    }
    if action.description.is_none() && legal.needs_description {
        return Err(Question::one_of(Field::Description, legal.verb.as_str(), Vec::new()));
    }
    Ok(action)
}
