//! What follows where there is no outcome: from an action with no roll, or from the end of a turn.

use super::consequences::{Amounts, ChangeList, Source};
use super::said::Said;
use super::scope::Scope;
use super::tracks;
use crate::game_file::ruleset::{ActionRule, Aim, Consequence, ConsequenceKind, Feature, Ruleset};
use crate::rules::game::{Context, MOST_DICE_AT_ONCE, Situation};
use crate::rules::model::action::Action;
use crate::rules::model::character::{ActorId, Change, Effect, Giving, Impact};
use crate::rules::model::fact::{Fact, Phrase, Value};
use crate::rules::model::roll::RollPurpose;
use crate::rules::model::spec::Term;
use crate::rules::model::state::DeclaredAction;

/// All that an action does, apart from what its targets' answers decide.
pub fn of_action(
    ruleset: &Ruleset,
    situation: &Situation,
    declared: &DeclaredAction,
) -> Vec<Impact> {
    let DeclaredAction { actor, action, roll, grade, .. } = declared;
    let scope = Scope::of_action(ruleset, situation, *actor, action);
    let Some(rule) = scope.rule.filter(|rule| rule.roll.is_none()) else {
        return grade.as_ref().map(|grade| grade.impacts.clone()).unwrap_or_default();
    };

    let throw = roll.as_ref().map(|roll| &roll.throw);
    let mut amount = scope.amount;
    let mut impacts = name_what_it_makes(rule, action, *actor, situation);
    for (index, target) in in_the_order_reached(rule, &scope, targets_of(rule, *actor, action)) {
        let totals =
            throw.and_then(|throw| throw.amounts.get(index)).map_or(&[][..], Vec::as_slice);
        let amounts = Amounts::Thrown {
            totals: totals.iter(),
            fault: throw.and_then(|throw| throw.fault.as_ref()),
        };
        let mut list = ChangeList::new(situation, Source::of(rule), amounts);
        list.impacts = impacts;
        amount = list.play(&rule.then.always, &Scope { amount, ..scope.at(target) });
        impacts = list.impacts;
    }
    impacts
}

/// What its player has named is an effect that does nothing, on its target or else on them.
pub fn name_what_it_makes(
    rule: &ActionRule,
    action: &Action,
    actor: ActorId,
    situation: &Situation,
) -> Vec<Impact> {
    let (Some(name), Some(until)) = (&action.aim, rule.names_until) else { return Vec::new() };
    if rule.stats.contains(name) {
        return Vec::new();
    }
    // In quotation marks, it cannot be taken for one of the game's own.
    let name = Term::from(["“", name.as_str(), "”"].concat());
    let bearer = action.targets.first().copied().unwrap_or(actor);
    let giving = Giving {
        giver: situation.cast[actor].sheet.id,
        turn: situation.turn.ticket,
        tied_to: None,
    };
    vec![Impact(
        bearer,
        Change::Gain(Effect { giving: Some(giving), ..Effect::status(name, until) }),
    )]
}

/// What a character's `each-turn` changes do to them as their turn ends.
pub fn of_upkeep(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    context: &mut Context,
) -> Vec<Impact> {
    let scope = Scope::of(ruleset, situation, id);
    let mut impacts = Vec::new();
    for feature in scope.own.features().filter(|feature| !feature.each_turn.is_empty()) {
        let most_dice = context.dice_left();
        let source = Source { name: Some(&feature.name), feature: Some(&feature.name) };
        let (changed, workings) =
            context.throw(situation.occasion(id, RollPurpose::TieBreak), |dice| {
                let mut list =
                    ChangeList::new(situation, source, Amounts::to_throw(dice, most_dice));
                list.play(&feature.each_turn, &scope);
                (list.impacts, list.workings)
            });
        context.say_of(&situation.cast[id].sheet, told(feature, &changed, workings, situation, id));
        impacts.extend(changed);
    }
    impacts
}

/// Its dice, or if it has none, how it moves the tracks.
fn told(
    feature: &Feature,
    impacts: &[Impact],
    mut lines: Vec<Value>,
    situation: &Situation,
    id: ActorId,
) -> Fact {
    if lines.is_empty() {
        let mut moves = Vec::new();
        for Impact(_, change) in impacts {
            if let Change::Move(track, by) = change.as_a_move(&situation.cast[id].condition) {
                moves.push(Phrase::Pair { name: track, value: Value::signed(by) });
            }
        }
        lines.push(situation.secret_of(id, Value::commas(moves)));
    }
    let heading = Said::EffectOn { effect: feature.name.clone(), name: situation.name_of(id) };
    Fact::aside(Phrase::Labelled {
        name: heading.into(),
        value: Phrase::Lines(lines.into()).into(),
    })
}

/// Whom an action's changes call `target`, each time that they are gone through.
pub fn targets_of(rule: &ActionRule, id: ActorId, action: &Action) -> Vec<Option<ActorId>> {
    match rule.aim {
        Aim::Own => vec![Some(id)],
        Aim::Nobody => vec![None],
        Aim::Any if action.targets.is_empty() && rule.area.is_none() => vec![None],
        Aim::Enemy | Aim::Ally | Aim::Any => action.targets.iter().copied().map(Some).collect(),
    }
}

/// Each with its place among the action's targets. An amount that is handed on from one to the next
/// goes to the weakest first.
pub fn in_the_order_reached(
    rule: &ActionRule,
    scope: &Scope,
    targets: Vec<Option<ActorId>>,
) -> Vec<(usize, Option<ActorId>)> {
    let mut targets: Vec<(usize, Option<ActorId>)> = targets.into_iter().enumerate().collect();
    let keeps_an_amount =
        |consequence: &Consequence| matches!(consequence.kind, ConsequenceKind::Keeps { .. });
    if rule.then.all().any(keeps_an_amount) {
        targets.sort_by_key(|&(_, target)| tracks::vigour(&scope.at(target).target));
    }
    targets
}

/// Its targets share the dice of one command.
pub fn dice_for_each_target(action: &Action) -> usize {
    MOST_DICE_AT_ONCE / action.targets.len().max(1)
}
