//! What a character can do in a file game. `defences` has their answers to an attack.

use super::said::Said;
use super::scope::Scope;
use super::subject::Subject;
use super::terms::{Bar, price_for_its_taker, price_told};
use super::throw::throw;
use super::{abilities, choices, request};
use crate::dice::HighestFaces;
use crate::game_file::ruleset::{
    ANYTHING, ActionRule, Aim, Consequence, ConsequenceKind, Holder, Holders, MOVE, NumberRule,
    Payment, Purse, Refill, Ruleset, Together, UNARMED, quantities_in,
};
use crate::rules::game::Situation;
use crate::rules::model::ability::{SharedStatus, Whom};
use crate::rules::model::action::{
    Action, ActionNature, LegalAction, OptionUse, Spend, Targetability, Targets, Verb, WhenToAsk,
    WithChoice,
};
use crate::rules::model::character::{ActorId, Period};
use crate::rules::model::fact::{Remark, Value};
use crate::rules::model::formula::Quantity;
use crate::rules::model::roll::RollKind;
use crate::rules::model::spec::Term;
use crate::rules::model::state::Seat;

/// What an open game's action is made `with`, to be no roll.
pub const NO_ROLL: Term = Term::fixed("no roll");

pub fn actions(ruleset: &Ruleset, situation: &Situation, id: ActorId) -> Vec<LegalAction> {
    let scope = Scope::of(ruleset, situation, id);
    let enemies = enemies(situation, id);
    let rules = scope.own.actions();

    let mut legal = Vec::new();
    for rule in
        rules.iter().filter(|rule| rule.trigger.is_none() && is_listed_for(rule, &scope.own))
    {
        let targets = match rule.aim {
            Aim::Enemy => Some(enemies.clone()),
            Aim::Ally => Some(allies(rule, &scope, situation, id)),
            Aim::Any => Some(
                situation.anyone(id).with_default(the_only_obstacle(situation, id).unwrap_or(id)),
            ),
            Aim::Own | Aim::Nobody => None,
        };
        let takes_several = rule.most_targets.is_some()
            || rule.area.is_some()
            || rule.together == Some(Together::Best);
        let has_an_area = rule.area.is_some() && situation.map.is_some();
        legal.push(LegalAction {
            targets: targets.map(|targets| targets.several_if(takes_several)),
            cost: rule.cost,
            can_be_held: rule.cost > 0,
            why_barred: bar(rule, &scope, times_this_turn(situation, id, &rule.name))
                .map(Remark::from),
            heading: if has_an_area { OptionUse::Optional } else { OptionUse::Unwanted },
            has_an_area,
            takes_a_name: rule.names_until.is_some(),
            needs_a_name: rule.does_nothing_but_name(),
            can_be_for_nobody: rule.aim == Aim::Any && rule.area.is_none(),
            varies_with_spend: rule.takes_spend,
            hardest_difficulty: hardest_difficulty(ruleset, rule),
            is_for_any_time: rule.is_for_any_time,
            is_done_together: rule.together.is_some(),
            ..with_its_choices(rule, &scope)
        });
    }

    let has_no_action_called = |name: Term| rules.iter().all(|rule| rule.name != name);
    if ruleset.turns.squares_a_move.is_some() && has_no_action_called(MOVE) {
        legal.push(plain_move(&scope.own, times_this_turn(situation, id, &MOVE)));
    }
    if ruleset.is_open && has_no_action_called(ANYTHING) {
        legal.push(anything(situation, id));
    }
    abilities::offer(ruleset, situation, id, &mut legal);
    if situation.has_turns() {
        legal.push(LegalAction::plain(Verb::PASS));
    }
    legal
}

/// Some movement on a map, or an action that costs only what each turn refills. A GM with many NPCs
/// is not asked about their movement.
pub fn has_something_left(ruleset: &Ruleset, situation: &Situation, id: ActorId) -> bool {
    if !ruleset.turns.stays_open {
        return false;
    }
    let scope = Scope::of(ruleset, situation, id);
    if scope.own.features().any(|feature| feature.skips_the_turn) {
        return false;
    }

    let is_refilled_each_turn = |payment: &Payment| {
        ruleset
            .track(payment.purse.name())
            .is_some_and(|track| track.refill == Refill::Each(Period::Turn))
    };
    let is_left = |rule: &&ActionRule| {
        rule.cost == 0
            && rule.trigger.is_none()
            && !rule.is_for_any_time
            && rule.terms.payments.iter().any(is_refilled_each_turn)
            && bar(rule, &scope, times_this_turn(situation, id, &rule.name)).is_none()
    };
    let can_move = ruleset.turns.move_track.is_some()
        && ruleset.turns.move_cost == 0
        && situation.map.is_some()
        && situation.cast[id].seat() != Seat::Gm
        && plain_move(&scope.own, times_this_turn(situation, id, &MOVE)).why_barred.is_none();
    can_move || scope.own.actions().iter().any(is_left)
}

/// What is only for players, or for NPCs, is listed with a bar, so that a refusal can say why.
fn is_listed_for(rule: &ActionRule, subject: &Subject) -> bool {
    let Holders(holders) = &rule.terms.holders;
    subject.is_among(&rule.terms.holders)
        || holders.iter().any(|holder| !matches!(holder, Holder::Entry(_)))
}

fn the_only_obstacle(situation: &Situation, id: ActorId) -> Option<ActorId> {
    let is_one = |&other: &ActorId| {
        situation.cast[other].is_an_object
            && situation.stands(other)
            && !situation.cast.are_allies(id, other)
            && !situation.is_undetected(other)
    };
    let obstacles: Vec<ActorId> = situation.cast.ids().filter(is_one).collect();
    if let [only] = obstacles[..] { Some(only) } else { None }
}

/// The GM may strike at someone who has fallen, as monsters do.
fn enemies(situation: &Situation, id: ActorId) -> Targets {
    let mut enemies = situation.opponents(id);
    for (other, access) in &mut enemies.candidates {
        let actor = &situation.cast[*other];
        if let Targetability::Barred(why) = access
            && *other != id
            && !actor.is_an_object
            && !actor.condition.is_dead()
        {
            *access = Targetability::OnlyForTheGm(why.clone());
        }
    }
    enemies
}

/// By default it is for its maker, unless it says that it is for someone else.
fn allies(rule: &ActionRule, scope: &Scope, situation: &Situation, id: ActorId) -> Targets {
    let is_for_others = quantities_in(&rule.terms.needs).contains(&Quantity::IsItsOwnTarget)
        && scope.at(Some(id)).meets(&rule.terms.needs) == Ok(false);
    let allies = Targets::offering(situation, |other| {
        if !situation.cast.are_allies(id, other) {
            Targetability::Barred(Said::NoAlly.into())
        } else if other == id && is_for_others {
            Targetability::OnlyByName
        } else {
            Targetability::Open
        }
    });
    if is_for_others { allies } else { allies.with_default(id) }
}

/// One for `any` target has its nature settled by its plan, once that target is known.
pub fn nature(rule: &ActionRule) -> ActionNature {
    match (&rule.roll, rule.aim) {
        (Some(_), Aim::Enemy) if rule.defences.is_empty() => ActionNature::Aimed,
        (Some(_), Aim::Enemy) => ActionNature::Contested,
        (None, _) if rule.dice_amounts().next().is_none() => ActionNature::Unrolled,
        _ => ActionNature::Rolled,
    }
}

pub fn nature_of_a_defence(rule: &ActionRule) -> ActionNature {
    if rule.roll.is_some() { ActionNature::Rolled } else { ActionNature::Unrolled }
}

/// An action or a defence, with the weapons, the statistics and the choices that it can be made with.
pub fn with_its_choices(rule: &ActionRule, scope: &Scope) -> LegalAction {
    let subject = &scope.own;
    let weapons = weapons_for(rule, scope);
    let mut means: Vec<WithChoice> =
        weapons.iter().map(|&name| WithChoice::new(name.clone(), Value::default())).collect();
    if rule.uses_a_weapon {
        means.push(WithChoice::new(UNARMED, Value::default()));
    }
    means.extend(rule.stats.iter().map(|name| statistic(name, scope)));

    let has_a_choice = weapons.len() > 1 || (!rule.uses_a_weapon && rule.stats.len() > 1);
    let is_a_defence = subject
        .features()
        .any(|feature| feature.defences.iter().any(|defence| std::ptr::eq(defence, rule)));
    LegalAction {
        nature: if is_a_defence { nature_of_a_defence(rule) } else { nature(rule) },
        note: price_told(&rule.terms, scope),
        spend: spend(rule, subject),
        with_choices: means,
        aims: if rule.has_two_choices() { rule.stats.clone() } else { Vec::new() },
        choices: choices::before_the_roll(scope, rule),
        when_to_ask_with: match has_a_choice {
            true => WhenToAsk::FromAButton,
            false => WhenToAsk::Never,
        },
        takes_a_stat: !rule.stats.is_empty(),
        ..LegalAction::plain(rule.name.clone())
    }
}

/// For an action that would otherwise be rolled against 0: twice what its dice alone can show, which
/// leaves room for a statistic.
fn hardest_difficulty(ruleset: &Ruleset, rule: &ActionRule) -> Option<u8> {
    const FOR_SMALL_DICE: i64 = 8;
    const FOR_DICE_WITH_NO_LIMIT: u8 = 24;
    const FOR_LARGE_DICE: i64 = 100;

    let roll = ruleset.roll_of(rule)?;
    let blank = Scope::blank(ruleset);
    let is_left_at_zero = rule.against.is_none()
        && roll.against.as_ref().is_none_or(|against| {
            against.quantities.is_empty() && blank.number_from(against) == Ok(0)
        });
    if !is_left_at_zero || nature(rule) != ActionNature::Rolled || !roll.is_measured() {
        return None;
    }

    let request = request::for_roll(RollKind::Named(roll.name.clone()), &blank);
    let highest = throw(ruleset, &request, &mut HighestFaces);
    if highest.fault.is_some() {
        return Some(FOR_DICE_WITH_NO_LIMIT);
    }
    Some(highest.total.saturating_mul(2).clamp(FOR_SMALL_DICE, FOR_LARGE_DICE) as u8)
}

/// Those that meet its condition come first. The rest can be named, so that a refusal can say why.
pub fn weapons_for<'a>(rule: &'a ActionRule, scope: &Scope<'a>) -> Vec<&'a Term> {
    if !rule.uses_a_weapon {
        return Vec::new();
    }
    let will_do = |name: &&Term| {
        let action = Action::rolled(rule.name.clone(), Some((*name).clone()));
        scope.doing(Some(rule), &action).meets(&rule.terms.needs) == Ok(true)
    };
    let all = scope.own.weapons().into_iter().map(|(name, _)| name);
    let (mut fit, unfit): (Vec<&Term>, Vec<&Term>) = all.partition(will_do);

    fit.extend(unfit);
    fit
}

/// It is the slot that pays, or else a number that the action's expressions ask for.
fn spend(rule: &ActionRule, subject: &Subject) -> Spend {
    const MOST_IN_A_MENU: i64 = 25;
    let payments = &rule.terms.payments;
    if payments.iter().any(|payment| matches!(payment.purse, Purse::Row(_))) {
        return Spend::Optional;
    }
    match payments.iter().find(|payment| payment.amount.quantities.contains(&Quantity::Spend)) {
        Some(payment) => Spend::X(
            subject.number(payment.purse.name()).unwrap_or(0).clamp(1, MOST_IN_A_MENU) as u8,
        ),
        None if rule.takes_spend => Spend::Optional,
        None => Spend::Unwanted,
    }
}

fn statistic(name: &Term, scope: &Scope) -> WithChoice {
    let subject = &scope.own;
    let value = subject.number(name).unwrap_or(0);
    let is_signed =
        scope.setting.is_none_or(|setting| setting.situation.rules.spec.is_signed(name));
    let short = match subject.ruleset.number(name) {
        Some(NumberRule::Stat(stat)) => stat.abbreviation.clone(),
        _ => None,
    };
    WithChoice {
        name: name.clone(),
        abbreviation: short,
        note: if is_signed { Value::Signed(value) } else { value.into() },
    }
}

/// Why it cannot be declared. A condition about its target waits until there is one.
fn bar(rule: &ActionRule, scope: &Scope, times_this_turn: usize) -> Option<Said> {
    let is_between_fights =
        scope.setting.is_some_and(|setting| setting.situation.is_between_fights());
    if is_between_fights && rule.then.always.iter().any(takes_its_maker_out) {
        return Some(Said::NoConflictToLeave);
    }

    // One whose uses are counted has a limit of its own.
    let is_limited = rule.is_for_any_time || rule.terms.uses.is_some();
    if rule.cost == 0 && times_this_turn > 0 && !is_limited {
        return Some(Said::OnceATurn);
    }
    price_for_its_taker(&rule.name, &rule.terms, scope).err().map(|Bar(why)| why)
}

fn takes_its_maker_out(consequence: &Consequence) -> bool {
    let ConsequenceKind::Gets(gift) = &consequence.kind else { return false };
    consequence.whom == Whom::User
        && consequence.when.is_none()
        && gift.effect == SharedStatus::OutOfAction.into()
}

/// What is only declared counts too, since in a team's turn nothing is done until all have
/// declared.
fn times_this_turn(situation: &Situation, id: ActorId, name: &Term) -> usize {
    let verb = Verb::from(name.clone());
    situation.turn.actions_of(id).filter(|declared| declared.action.verb == verb).count()
}

fn plain_move(subject: &Subject, moves_this_turn: usize) -> LegalAction {
    let turns = &subject.ruleset.turns;
    let is_used_up = match (&turns.move_track, turns.most_moves) {
        (_, Some(most)) if moves_this_turn >= most.into() => true,
        (Some(track), _) => subject.number(track).is_ok_and(|squares| squares < 1),
        (None, most) => most.is_none() && turns.move_cost == 0 && moves_this_turn > 0,
    };
    let bar = if is_used_up { Some(Said::HasMoved.into()) } else { None };
    LegalAction {
        heading: OptionUse::Required,
        cost: turns.move_cost,
        why_barred: bar,
        ..LegalAction::plain(MOVE)
    }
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
        can_be_for_nobody: true,
        may_roll: true,
        ..LegalAction::plain(ANYTHING)
    }
}
