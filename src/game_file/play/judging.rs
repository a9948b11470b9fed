//! How an action that has been rolled goes for each of its targets, and all that follows from that.

use super::consequences::{Amounts, ChangeList, Source};
use super::grade::{as_the_other_side, outcome_in};
use super::said::Said;
use super::scope::{Scope, Setting};
use super::triggers;
use super::unrolled::{dice_for_each_target, in_the_order_reached, name_what_it_makes, targets_of};
use crate::dice::Dice;
use crate::game_file::ruleset::{Feature, FeatureKind, RollRule, Ruleset, TriggerRule};
use crate::rules::game::Situation;
use crate::rules::model::action::{Action, ActionNature};
use crate::rules::model::character::{ActorId, Change, Impact};
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::formula::{Formula, Quantity};
use crate::rules::model::requirement::Circumstances;
use crate::rules::model::roll::{Grade, Roll, RuledOutcome};
use crate::rules::model::spec::Term;
use crate::rules::model::state::{DeclaredAction, Exchange};

/// An action that nobody answers. One for several allies is told as it goes for the first.
pub fn action(
    ruleset: &Ruleset,
    situation: &Situation,
    declared: &DeclaredAction,
    dice: &mut dyn Dice,
) -> Option<Grade> {
    if declared.action.nature == ActionNature::Contested || !declared.exchanges.is_empty() {
        return None;
    }
    let scope = Scope::of_action(ruleset, situation, declared.actor, &declared.action);
    let targets = scope.rule.map_or(vec![(0, None)], |rule| {
        in_the_order_reached(rule, &scope, targets_of(rule, declared.actor, &declared.action))
    });

    let mut whole: Option<Grade> = None;
    let mut amount = scope.amount;
    for (_, target) in targets {
        let mut judged = Judged::of(ruleset, situation, declared, target, None)?;
        judged.scope.amount = amount;
        let grade;
        (grade, amount) = judged.with_what_follows(dice, whole.is_none());
        whole = Some(match whole {
            None => grade,
            Some(mut first) => {
                first.impacts.extend(grade.impacts);
                Grade { how: Phrase::Lines(Value::list([first.how, grade.how])).into(), ..first }
            }
        });
    }
    whole
}

pub fn exchange(
    ruleset: &Ruleset,
    situation: &Situation,
    attack: &DeclaredAction,
    exchange: &Exchange,
    dice: &mut dyn Dice,
) -> Option<Grade> {
    let judged = Judged::of(ruleset, situation, attack, Some(exchange.target), Some(exchange))?;
    let is_the_first = attack
        .exchanges
        .iter()
        .all(|other| other.target == exchange.target || other.grade.is_none());
    let (grade, _) = judged.with_what_follows(dice, is_the_first);
    Some(Grade { opposed: Some(attack.roll.as_ref()?.throw.total), ..grade })
}

/// An action's roll and any defence, each with its outcome.
pub struct Judged<'a> {
    situation: &'a Situation<'a>,
    declared: &'a DeclaredAction,
    grade: Grade,
    /// As the action's own changes see it.
    pub scope: Scope<'a>,
    /// The same for the defence, if one was made.
    pub defence: Option<Scope<'a>>,
    workings: Vec<Value>,
}

impl<'a> Judged<'a> {
    /// `None` for dice that have no outcomes.
    pub fn of(
        ruleset: &'a Ruleset,
        situation: &'a Situation<'a>,
        declared: &'a DeclaredAction,
        target: Option<ActorId>,
        exchange: Option<&'a Exchange>,
    ) -> Option<Self> {
        let DeclaredAction { actor, action, roll, .. } = declared;
        let roll = roll.as_ref()?;
        let roll_rule = ruleset.roll(&roll.throw.kind)?;
        let chosen_since = exchange.map_or(&declared.chosen, |exchange| &exchange.chosen);
        let declared_scope = Scope {
            chosen_since,
            ..Scope::of_action(ruleset, situation, *actor, action).at(target)
        };
        let mut scope = declared_scope.after(&roll.throw);
        let save = scope.number_if_any(scope.rule.and_then(|rule| rule.save.as_ref()));
        let usual_against =
            scope.rule.and_then(|rule| rule.against.as_ref()).or(roll_rule.against.as_ref());
        scope.against = action.against.or_else(|| scope.number_if_any(usual_against)).unwrap_or(0);

        let mut workings = Vec::new();
        let defence_roll = exchange.and_then(|exchange| exchange.roll.as_ref());
        let mut defence = exchange
            .and_then(|exchange| judged_defence(ruleset, situation, declared, exchange, save));
        if let (Some(defence), Some(defence_roll)) = (&defence, defence_roll)
            && let Some(outcome) = &defence.outcome
        {
            scope.other_side =
                as_the_other_side(ruleset, &defence_roll.throw, outcome, defence.stat_name);
            let has_its_own_number = defence.rule.is_some_and(|rule| rule.against.is_some());
            if !has_its_own_number {
                scope.against = defence_roll.throw.total;
            }
            if has_its_own_number || save.is_some() {
                let line = Said::Save { number: defence.against, outcome: outcome.clone() };
                workings.push(
                    situation.secret_of(if has_its_own_number { target? } else { *actor }, line),
                );
            }
        }

        // A ruling on the defence's roll is the attack's, unless the defence has taken it.
        let mut rulings: Vec<&RuledOutcome> = roll.ruled.iter().collect();
        if defence
            .as_ref()
            .is_none_or(|defence| own_ruling(defence, defence_roll, roll_rule, save).is_none())
        {
            rulings.extend(defence_roll.and_then(|roll| roll.ruled.as_ref()));
        }
        let mut grade = outcome_in(roll_rule, &scope);
        scope.failures = (!roll_rule.is_a_success(&grade.outcome)).into();
        for (helpers_roll, &helper) in declared.helpers_rolls.iter().zip(&action.helpers) {
            let theirs = Scope {
                other_side: scope.other_side,
                ..declared_scope.after(&helpers_roll.throw).against(scope.against)
            };
            let outcome = outcome_in(roll_rule, &theirs).overruled(&helpers_roll.ruled).outcome;
            scope.failures += i64::from(!roll_rule.is_a_success(&outcome));
            if roll_rule.degree_of(&outcome) > roll_rule.degree_of(&grade.outcome) {
                grade = Grade {
                    outcome,
                    how: Said::BestOfTheGroup(situation.name_of(helper)).into(),
                    best_of_the_group: helpers_roll.throw.open_total(),
                    ..grade
                };
            }
        }
        grade = grade.overruled(rulings);
        grade.is_overruled_already = true;
        grade.is_absolute |= save.is_some();
        if let (Some(number), Some(_)) = (save, defence_roll) {
            grade.number_to_save = situation.secret_of(*actor, number);
        }
        grade.is_hidden = is_against_a_secret(&scope, usual_against, defence_roll.is_some());

        scope.outcome = Some(grade.outcome.clone());
        if let Some(defence) = &mut defence {
            defence.other_side =
                as_the_other_side(ruleset, &roll.throw, &grade.outcome, scope.stat_name);
        }
        Some(Self { situation, declared, grade, scope, defence, workings })
    }

    /// Its grade, with its impacts, and `amount` as they leave it. What follows from the roll
    /// itself comes only with its first target.
    fn with_what_follows(mut self, dice: &mut dyn Dice, is_the_first: bool) -> (Grade, i64) {
        let mut amount = self.scope.amount;
        // The odds ask only for the outcome.
        let is_supposed = self.declared.roll.as_ref().is_some_and(Roll::is_supposed);
        if let Some(rule) = self.scope.rule.filter(|_| !is_supposed) {
            let DeclaredAction { actor, action, .. } = self.declared;
            let amounts = Amounts::to_throw(dice, dice_for_each_target(action));
            let mut list = ChangeList::new(self.situation, Source::of(rule), amounts);
            amount = play_the_sequels(&mut list, &self.scope, is_the_first);
            if is_the_first {
                self.play_the_helpers_rolls(&mut list);
            }
            if let Some(defence) = &self.defence {
                play_the_sequels(&mut list, defence, true);
            }
            if self.scope.value(&Quantity::Success) == Ok(1) {
                list.impacts.extend(name_what_it_makes(rule, action, *actor, self.situation));
                list.impacts.extend(self.set_off_by_a_hit());
            }
            list.impacts.extend(self.used_up_on_the_target());
            self.grade.impacts = list.impacts;
            self.workings.extend(list.workings);
        }
        (with_workings(self.grade, self.workings), amount)
    }

    /// What follows from the roll itself follows for all who made it, by the group's outcome.
    fn play_the_helpers_rolls(&self, list: &mut ChangeList) {
        let (Some(roll), Some(outcome)) = (self.scope.roll_rule(), &self.scope.outcome) else {
            return;
        };
        for (theirs, &helper) in
            self.declared.helpers_rolls.iter().zip(&self.declared.action.helpers)
        {
            let scope = self.scope.as_seen_by(helper).after(&theirs.throw);
            list.play(roll.then.of_outcome(outcome, roll), &scope);
        }
    }

    fn set_off_by_a_hit(&self) -> Vec<Impact> {
        let DeclaredAction { actor, action, .. } = self.declared;
        let target = self.scope.setting.and_then(|setting| setting.target);
        let Some(target) = target.filter(|_| action.attacks()) else { return Vec::new() };
        let ruleset = self.scope.own.ruleset;
        let hits = triggers::of(ruleset, self.situation, *actor, Some(target), |trigger| {
            matches!(trigger, TriggerRule::Hits)
        });
        let hit = triggers::of(ruleset, self.situation, target, Some(*actor), |trigger| {
            matches!(trigger, TriggerRule::Hit)
        });

        let set_off = |action| Change::SetOff(Box::new(action));
        let with_its_weapon = |trigger| Action {
            with: action
                .with
                .clone()
                .filter(|_| self.scope.rule.is_some_and(|rule| rule.uses_a_weapon)),
            ..trigger
        };
        let mut impacts =
            Impact::all_on(*actor, hits.into_iter().map(with_its_weapon).map(set_off));
        impacts.extend(Impact::all_on(target, hit.into_iter().map(set_off)));
        impacts
    }

    /// The target's effects that were for one attack at them, and have gone into this one.
    fn used_up_on_the_target(&self) -> Vec<Impact> {
        let (Some(roll), Some(target)) =
            (&self.declared.roll, self.scope.setting.and_then(|setting| setting.target))
        else {
            return Vec::new();
        };
        let mut used_up = effects_for_one_roll(self.scope.own.ruleset, roll);
        used_up.retain(|effect| !effect.mods_against.is_empty());
        Impact::all_on(target, used_up.into_iter().map(|effect| Change::Cure(effect.name.clone())))
    }
}

/// Those whose mods have gone into this roll.
pub fn effects_for_one_roll<'a>(ruleset: &'a Ruleset, roll: &Roll) -> Vec<&'a Feature> {
    let effects = roll.modifiers.iter().filter_map(|modifier| ruleset.effect(&modifier.source));
    effects
        .filter(|effect| matches!(effect.kind, FeatureKind::Effect { is_for_one_roll: true, .. }))
        .collect()
}

/// `None` where the target has made no defence of the file's.
fn judged_defence<'a>(
    ruleset: &'a Ruleset,
    situation: &'a Situation<'a>,
    attack: &'a DeclaredAction,
    exchange: &'a Exchange,
    save: Option<i64>,
) -> Option<Scope<'a>> {
    let scope = Scope {
        chosen_since: &exchange.chosen,
        ..Scope::of_defence(ruleset, situation, exchange.target, exchange.defence()?, attack)
    };
    let rule = scope.rule?;
    let Some(roll) = &exchange.roll else { return Some(scope) };

    let mut scope = scope.after(&roll.throw);
    scope.against = scope
        .number_if_any(rule.against.as_ref())
        .or(save)
        .unwrap_or(attack.roll.as_ref()?.throw.total);
    let attacks_roll = ruleset.roll(&attack.roll.as_ref()?.throw.kind)?;
    let ruled = own_ruling(&scope, Some(roll), attacks_roll, save).cloned();
    scope.outcome = Some(ruled.unwrap_or(outcome_in(scope.roll_rule()?, &scope).outcome));
    Some(scope)
}

/// The outcome that the GM has given a defence itself: it is one of the defence's, and either that
/// has a number of its own to reach, or the attack has no such outcome.
fn own_ruling<'a>(
    defence: &Scope,
    roll: Option<&'a Roll>,
    attacks_roll: &RollRule,
    save: Option<i64>,
) -> Option<&'a Term> {
    let RuledOutcome(_, outcome) = roll?.ruled.as_ref()?;
    let has_it = |rule: &RollRule| rule.outcomes().iter().any(|known| known.name == *outcome);
    let has_its_own_number = save.is_some() || defence.rule?.against.is_some();
    (has_it(defence.roll_rule()?) && (has_its_own_number || !has_it(attacks_roll)))
        .then_some(outcome)
}

/// Plays what its rule says of its outcome, and perhaps what its roll does. Returns `amount`.
fn play_the_sequels(list: &mut ChangeList, scope: &Scope, includes_its_roll: bool) -> i64 {
    let Some(rule) = scope.rule else { return scope.amount };
    let (Some(roll), Some(outcome)) = (scope.roll_rule(), &scope.outcome) else {
        return list.play(&rule.then.always, scope);
    };
    let amount = list.play(rule.then.of_outcome(outcome, roll), scope);
    if includes_its_roll {
        list.play(roll.then.of_outcome(outcome, roll), scope);
    }
    amount
}

/// What it is set against may be a number of either side's, or the defender's roll.
fn is_against_a_secret(scope: &Scope, against: Option<&Formula>, is_against_a_roll: bool) -> bool {
    let Some(Setting { situation, own, target }) = scope.setting else { return false };
    let own_is_hidden = situation.has_secret_numbers(own);
    let targets_is_hidden = target.is_some_and(|target| situation.has_secret_numbers(target));
    let mut quantities = against.iter().flat_map(|against| &against.quantities);
    let names_a_secret = quantities
        .any(|quantity| if quantity.is_the_targets() { targets_is_hidden } else { own_is_hidden });
    names_a_secret || (is_against_a_roll && targets_is_hidden)
}

fn with_workings(grade: Grade, workings: Vec<Value>) -> Grade {
    let mut lines = Vec::new();
    if !grade.how.is_nothing() {
        lines.push(grade.how);
    }
    if !workings.is_empty() {
        lines.push(Phrase::Working(workings.into()).into());
    }
    let how = if lines.is_empty() { Value::default() } else { Phrase::Lines(lines.into()).into() };
    Grade { how, ..grade }
}
