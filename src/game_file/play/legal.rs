//! What a character can do in a file game: on their turn, and in answer to an attack.

use super::said::Said;
use super::subject::{Bounds, Subject};
use crate::game_file::ruleset::{
    ANYTHING, ActionRule, Aim, MOVE, NumberRule, Payment, Ruleset, UNARMED,
};
use crate::rules::game::prelude::*;

/// What an open game's action is made `with`, to be no roll.
pub const NO_ROLL: Term = Term::fixed("no roll");

pub fn actions(ruleset: &Ruleset, situation: &Situation, id: ActorId) -> Vec<LegalAction> {
    let subject = Subject::of(ruleset, &situation.cast[id]);
    let enemies = situation.opponents(id);
    let mut legal = Vec::new();
    for rule in &ruleset.actions {
        let targets = match rule.aim {
            Aim::Enemy => Some(enemies.clone()),
            Aim::Ally => Some(allies(situation, id)),
            Aim::Own | Aim::Nobody => None,
        };
        let bar = bar(rule, subject, times_this_turn(situation, id, &rule.name));
        legal.push(LegalAction {
            nature: nature(rule),
            targets: targets.map(|targets| targets.several_if(rule.most_targets.is_some())),
            cost: rule.cost,
            can_be_held: rule.cost > 0,
            why_barred: bar.unwrap_or_else(|why| Some(Said::Fails(why))).map(Remark::from),
            ..with_its_choices(rule, subject)
        });
    }
    if ruleset.turns.squares_a_move.is_some() && ruleset.action(&MOVE.into()).is_none() {
        legal.push(plain_move(ruleset, times_this_turn(situation, id, &MOVE)));
    }
    if ruleset.is_open && ruleset.action(&ANYTHING.into()).is_none() {
        legal.push(anything(situation, id));
    }
    legal.push(LegalAction::plain(Verb::PASS));
    legal
}

pub fn defences(subject: Subject, attack: &DeclaredAction) -> Vec<LegalAction> {
    // A standing order asks with no attack in mind, and can name any.
    let attack = subject.ruleset.action(&attack.action.verb);
    let mut legal = Vec::new();
    for rule in &subject.ruleset.defences {
        if attack.is_none_or(|attack| attack.defences.contains(&rule.name)) {
            legal.push(LegalAction {
                nature: ActionNature::Rolled,
                ..with_its_choices(rule, subject)
            });
        }
    }
    legal.push(LegalAction::plain(Verb::WAIVE));
    legal
}

/// The one with the highest statistic, and the first of equals.
pub fn best_defence(subject: Subject, attack: &DeclaredAction) -> Option<Action> {
    let ruleset = subject.ruleset;
    let mut ways = Vec::new();
    for name in &ruleset.action(&attack.action.verb)?.defences {
        let stats = &ruleset.defence(&name.clone().into())?.stats;
        if stats.is_empty() {
            ways.push(Action::rolled(name.clone(), None));
        }
        ways.extend(stats.iter().map(|stat| Action::rolled(name.clone(), Some(stat.clone()))));
    }
    let worth =
        |way: &Action| way.with.as_ref().and_then(|stat| subject.number(stat).ok()).unwrap_or(0);
    ways.into_iter().rev().max_by_key(worth)
}

fn allies(situation: &Situation, id: ActorId) -> Targets {
    let bar =
        |other| if situation.cast.are_allies(id, other) { None } else { Some(Said::NoAlly.into()) };
    Targets::unless_barred(situation, bar).with_default(id)
}

fn nature(rule: &ActionRule) -> ActionNature {
    match (&rule.roll, rule.aim) {
        (Some(_), Aim::Enemy) if rule.defences.is_empty() => ActionNature::Aimed,
        (Some(_), Aim::Enemy) => ActionNature::Contested,
        (None, _) if rule.dice_amounts().next().is_none() => ActionNature::Unrolled,
        _ => ActionNature::Rolled,
    }
}

/// An action or a defence, with the weapons and the statistics that it can be made with.
fn with_its_choices(rule: &ActionRule, subject: Subject) -> LegalAction {
    let weapons: Vec<&Term> = subject.sheet.iter().flat_map(|sheet| sheet.weapons.keys()).collect();
    let mut means = Vec::new();
    if rule.uses_a_weapon {
        means.extend(weapons.iter().map(|&name| WithChoice::new(name.clone(), Value::default())));
        means.push(WithChoice::new(UNARMED, Value::default()));
    }
    means.extend(rule.stats.iter().map(|name| statistic(name, subject)));

    let has_a_choice = weapons.len() > 1 || (!rule.uses_a_weapon && rule.stats.len() > 1);
    LegalAction {
        with_choices: means,
        aims: if rule.has_two_choices() { rule.stats.clone() } else { Vec::new() },
        when_to_ask_with: if has_a_choice { WhenToAsk::FromAButton } else { WhenToAsk::Never },
        ..LegalAction::plain(rule.name.clone())
    }
}

fn statistic(name: &Term, subject: Subject) -> WithChoice {
    let short = match subject.ruleset.number(name) {
        Some(NumberRule::Stat(stat)) => stat.abbreviation.clone(),
        _ => None,
    };
    WithChoice {
        name: name.clone(),
        abbreviation: short,
        note: Value::Signed(subject.number(name).unwrap_or(0)),
    }
}

/// Why it cannot be declared. A condition about its target waits until there is one.
fn bar(
    rule: &ActionRule,
    subject: Subject,
    times_this_turn: usize,
) -> Result<Option<Said>, DiceError> {
    if rule.cost == 0 && times_this_turn > 0 {
        return Ok(Some(Said::OnceATurn));
    }
    if let Some(needs) = &rule.needs
        && !needs.requirement.asks_about_the_target()
        && !needs.requirement.holds(&subject)?
    {
        return Ok(Some(Said::Needs(needs.text.as_str().into())));
    }
    for Payment { track, amount } in &rule.payments {
        let Some(track) = subject.ruleset.track(track) else { continue };
        let Bounds { least, most } = subject.bounds(track)?;
        let has = subject.track(track)?;
        let cost = subject.number_from(amount)?;
        if !(least..=most).contains(&has.saturating_sub(cost)) {
            return Ok(Some(Said::CannotPay { cost, track: track.name.clone(), has }));
        }
    }
    Ok(None)
}

/// What is only declared counts too, since in a team's turn nothing is done until all have
/// declared.
fn times_this_turn(situation: &Situation, id: ActorId, name: &Term) -> usize {
    let verb = Verb::from(name.clone());
    situation.turn.actions_of(id).filter(|declared| declared.action.verb == verb).count()
}

fn plain_move(ruleset: &Ruleset, moves_this_turn: usize) -> LegalAction {
    let cost = ruleset.turns.move_cost;
    let is_used_up = match ruleset.turns.most_moves {
        Some(most) => moves_this_turn >= most.into(),
        None => cost == 0 && moves_this_turn > 0,
    };
    let bar = if is_used_up { Some(Said::HasMoved.into()) } else { None };
    LegalAction { heading: OptionUse::Required, cost, why_barred: bar, ..LegalAction::plain(MOVE) }
}

/// An open game's action, made with any dice or any of the sheet's numbers.
fn anything(situation: &Situation, id: ActorId) -> LegalAction {
    let sheet = &situation.cast[id].sheet;
    let mut names = vec![NO_ROLL];
    names.extend(sheet.rolls.0.keys().cloned());
    names.extend(sheet.stats.0.keys().cloned());
    LegalAction {
        with_choices: names
            .into_iter()
            .map(|name| WithChoice::new(name, Value::default()))
            .collect(),
        targets: Some(situation.anyone(id).several_if(true)),
        when_to_ask_with: WhenToAsk::FromAButton,
        takes_any_skill: true,
        takes_any_name: true,
        may_roll: true,
        ..LegalAction::plain(ANYTHING)
    }
}
