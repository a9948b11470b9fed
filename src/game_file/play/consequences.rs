//! A file's changes, as impacts for the ledger.

use super::choices;
use super::damage::Victim;
use super::purses::{assign, fill, room_in, usual_end};
use super::said::Said;
use super::scope::{MOST_DICE_IN_A_LIST, Scope, Setting};
use super::subject::{Subject, to_track_size};
use super::triggers::as_an_action;
use crate::dice::{Dice, DiceError};
use crate::game_file::ruleset::{
    ActionRule, Assignment, Consequence, ConsequenceKind, Feature, Gift, ModsAmount, ModsRule,
    Purse, Ruleset,
};
use crate::game_file::words::Explainer;
use crate::rules::game::Situation;
use crate::rules::model::ability::Whom;
use crate::rules::model::action::Action;
use crate::rules::model::character::{
    ActorId, Change, Damage, Effect, EffectKind, Giving, Impact, Until,
};
use crate::rules::model::fact::{Phrase, Remark, Value};
use crate::rules::model::formula::{Formula, Quantity};
use crate::rules::model::spec::{Term, Timing};
use crate::text::same_name;

/// Some changes, as far as they have been worked out. All of them see the numbers as they were
/// before the first, but for damage, which meets whatever the earlier ones have left.
pub struct ChangeList<'a, 'dice> {
    situation: &'a Situation<'a>,
    source: Source<'a>,
    amounts: Amounts<'dice>,
    /// Extra damage goes with the first blow alone.
    has_dealt_damage: bool,
    pub impacts: Vec<Impact>,
    /// A line for each amount whose dice were thrown here.
    pub workings: Vec<Value>,
}

/// What some changes come from.
#[derive(Clone, Copy, Default)]
pub struct Source<'a> {
    /// The action, which an effect remembers.
    pub name: Option<&'a Term>,
    /// The entry or the effect whose own actions `does` means first.
    pub feature: Option<&'a Term>,
}

/// Where the amounts with dice come from.
pub enum Amounts<'a> {
    ToThrow {
        dice: &'a mut dyn Dice,
        dice_left: usize,
    },
    /// They were the action's own roll. There is a total for each, unless that had a fault.
    Thrown {
        totals: std::slice::Iter<'a, i64>,
        fault: Option<&'a Remark>,
    },
}

impl<'a> Source<'a> {
    pub fn of(rule: &'a ActionRule) -> Self {
        Self { name: Some(&rule.name), feature: rule.source.as_ref() }
    }
}

impl<'a> Amounts<'a> {
    pub fn to_throw(dice: &'a mut dyn Dice, most_dice: usize) -> Self {
        Self::ToThrow { dice, dice_left: most_dice.min(MOST_DICE_IN_A_LIST) }
    }
}

impl<'a, 'dice> ChangeList<'a, 'dice> {
    pub fn new(situation: &'a Situation<'a>, source: Source<'a>, amounts: Amounts<'dice>) -> Self {
        Self {
            situation,
            source,
            amounts,
            has_dealt_damage: false,
            impacts: Vec::new(),
            workings: Vec::new(),
        }
    }

    pub fn without_dice(situation: &'a Situation<'a>, source: Source<'a>) -> Self {
        Self::new(situation, source, Amounts::Thrown { totals: [].iter(), fault: None })
    }

    /// Adds what these come to, and returns `amount` as they leave it. One that cannot be worked
    /// out is left to the GM.
    pub fn play<'c>(
        &mut self,
        listed: impl IntoIterator<Item = &'c Consequence>,
        scope: &Scope,
    ) -> i64 {
        let Some(Setting { own, target, .. }) = scope.setting else { return scope.amount };
        let mut scope = scope.clone();
        self.has_dealt_damage = false;
        for consequence in listed {
            // Its dice were thrown whether or not it happens.
            let thrown = match &mut self.amounts {
                Amounts::Thrown { totals, .. }
                    if consequence.amount().is_some_and(Formula::has_dice) =>
                {
                    totals.next().copied()
                }
                _ => None,
            };
            let on = if consequence.whom == Whom::Target { target.unwrap_or(own) } else { own };
            let changes = self.changes(consequence, &mut scope, on, thrown).unwrap_or_else(|why| {
                let change = Explainer::new(scope.own.ruleset).consequence(consequence);
                vec![Change::Unread(Said::ChangeFails { change, why }.into())]
            });
            self.impacts.extend(Impact::all_on(on, changes));
        }
        scope.amount
    }

    /// It fails with the reason.
    fn changes(
        &mut self,
        consequence: &Consequence,
        scope: &mut Scope,
        on: ActorId,
        thrown: Option<i64>,
    ) -> Result<Vec<Change>, Value> {
        if !scope.meets(&consequence.when)? {
            return Ok(Vec::new());
        }
        let amount = match consequence.amount() {
            Some(formula) => {
                Some(self.amount(what_it_is_of(consequence), formula, scope, thrown)?)
            }
            None => None,
        };

        Ok(match &consequence.kind {
            ConsequenceKind::Assigns { purse, assignment, .. } => {
                assign(scope, consequence.whom, purse, *assignment, amount.unwrap_or(0))?
            }
            ConsequenceKind::Keeps { assignment, .. } => {
                scope.amount = assignment.apply(scope.amount, amount.unwrap_or(0));
                Vec::new()
            }
            ConsequenceKind::Gets(gift) => self.gift(gift, amount, scope, consequence.whom, on),
            ConsequenceKind::Loses(effect) => vec![Change::Cure(effect.clone())],
            ConsequenceKind::Takes { kind, piercing, .. } => {
                let extra = self.extra_damage(consequence, scope)?;
                let blow = Damage {
                    amount: to_track_size(amount.unwrap_or(0).saturating_add(extra)).max(0),
                    kind: kind.clone().unwrap_or_else(|| usual_kind_of_damage(scope)),
                    piercing: to_track_size(scope.number_if_any(piercing.as_ref()).unwrap_or(0)),
                    ..Damage::default()
                };
                Victim::new(scope.own.ruleset, self.situation, on, &self.impacts).suffer(
                    &blow,
                    the_other(scope, on),
                    scope.chosen_since,
                )
            }
            ConsequenceKind::Absorbs { purse, .. } => absorb(purse, amount, scope)?,
            ConsequenceKind::Does { action, with, .. } => {
                let scope = Scope { amount: amount.unwrap_or(scope.amount), ..scope.clone() };
                let action = action_called(
                    action,
                    with.as_ref(),
                    self.source.feature,
                    &scope,
                    consequence.whom,
                );
                action.map(|action| Change::SetOff(Box::new(action))).into_iter().collect()
            }
            ConsequenceKind::Ruling(words) => {
                let words = words.as_str().trim_end_matches('.');
                vec![Change::Unread(Phrase::Quoted(words.into()).into())]
            }
            ConsequenceKind::Reminder(words) => {
                vec![Change::Reminder(words.as_str().trim_end_matches('.').into())]
            }
        })
    }

    /// `of` is what its working calls it.
    fn amount(
        &mut self,
        of: Value,
        formula: &Formula,
        scope: &Scope,
        thrown: Option<i64>,
    ) -> Result<i64, Value> {
        if !formula.has_dice() {
            return Ok(scope.number_from(formula)?);
        }
        let thrown = match &mut self.amounts {
            Amounts::ToThrow { dice, dice_left } => {
                scope.throw_amount(formula, *dice, dice_left)?
            }
            Amounts::Thrown { fault, .. } => return thrown.ok_or_else(|| fault.cloned().into()),
        };

        if let (Some(working), Some(Setting { own, target, .. })) = (thrown.working, scope.setting)
        {
            let named_target =
                target.filter(|_| formula.quantities.iter().any(Quantity::is_the_targets));
            let is_secret = [own]
                .into_iter()
                .chain(named_target)
                .any(|id| self.situation.has_secret_numbers(id));
            self.workings.push(Value::secret_if(
                is_secret,
                Said::Amount { of, working, amount: thrown.total },
            ));
        }
        Ok(thrown.total)
    }

    /// What its maker's entries, effects and choices add to the first blow at its target. Where no
    /// dice are thrown, only plain numbers count.
    fn extra_damage(&mut self, consequence: &Consequence, scope: &Scope) -> Result<i64, Value> {
        if consequence.whom != Whom::Target || std::mem::replace(&mut self.has_dealt_damage, true) {
            return Ok(0);
        }
        let mut sources: Vec<(&Term, &[ModsRule])> = scope
            .own
            .features()
            .map(|feature| (&feature.name, &feature.extra_damage[..]))
            .collect();
        sources.extend(
            choices::taken(scope)
                .into_iter()
                .map(|choice| (&choice.name, &choice.extra_damage[..])),
        );

        let can_throw = matches!(self.amounts, Amounts::ToThrow { .. });
        let mut extra: i64 = 0;
        for (source, rules) in sources {
            for rule in rules.iter().filter(|rule| scope.meets(&rule.when) == Ok(true)) {
                extra = extra.saturating_add(match &rule.amount {
                    ModsAmount::Fixed(mods) => mods.bonus.into(),
                    ModsAmount::Formula(formula) if formula.has_dice() && !can_throw => 0,
                    ModsAmount::Formula(formula) => self.amount(
                        rule.name.as_ref().unwrap_or(source).into(),
                        formula,
                        scope,
                        None,
                    )?,
                });
            }
        }
        Ok(extra)
    }

    /// Effects do not stack, so the new one takes the place of any old.
    fn gift(
        &self,
        gift: &Gift,
        value: Option<i64>,
        scope: &Scope,
        whom: Whom,
        bearer: ActorId,
    ) -> Vec<Change> {
        let ruleset = scope.own.ruleset;
        let name = gift.effect.clone();
        let value = to_track_size(value.unwrap_or(1));
        if scope.subject(whom).is_immune_to(&name) || value < 1 {
            return Vec::new();
        }

        let giver = scope.setting.map_or(bearer, |setting| setting.own);
        // What two give together at the end of a turn must come out as one effect.
        let remembers_its_giver =
            ruleset.turns.timing == Timing::Immediate || gift.tied_to.is_some() || giver == bearer;
        let giving = Giving {
            giver: self.situation.cast[giver].sheet.id,
            turn: self.situation.turn.ticket,
            tied_to: gift.tied_to.clone(),
        };
        let effect = Effect {
            giving: if remembers_its_giver { Some(giving) } else { None },
            source: self.source.name.filter(|_| remembers_its_giver).unwrap_or(&name).clone(),
            ..Effect::status(name.clone(), self.end_of(gift, ruleset, giver, bearer))
        };
        let is_valued = ruleset.effect(&name).is_some_and(Feature::is_valued);
        let kind =
            if is_valued { EffectKind::Valued(name.clone(), value) } else { effect.kind.clone() };
        vec![Change::Cure(name), Change::Gain(Effect { kind, ..effect })]
    }

    /// An effect that costs a turn, or that lands late, must still be there when its bearer acts.
    fn end_of(&self, gift: &Gift, ruleset: &Ruleset, giver: ActorId, bearer: ActorId) -> Until {
        let Some(rounds) = gift.rounds else { return usual_end(ruleset, &gift.effect) };
        let skips_the_turn =
            ruleset.effect(&gift.effect).is_some_and(|effect| effect.skips_the_turn);
        let is_a_reaction = !self.situation.is_up(giver) && giver == bearer;
        let may_have_acted = bearer != giver && self.situation.spec().is_in_any_order;
        if is_a_reaction && rounds == 1 {
            Until::NextTurn
        } else if ruleset.turns.timing == Timing::Immediate && !skips_the_turn && !may_have_acted {
            self.situation.until_rounds_from_now(rounds)
        } else {
            self.situation.until_rounds_from_end_of_turn(rounds)
        }
    }
}

/// What `does` has `whom` do, at the other of the two. It is first looked for beside the change, in
/// the same `feature`. `None` for someone who has no such action.
pub fn action_called(
    name: &Term,
    with: Option<&Term>,
    feature: Option<&Term>,
    scope: &Scope,
    whom: Whom,
) -> Option<Action> {
    let Setting { own, target, .. } = scope.setting?;
    let doer = if whom == Whom::Target { target.unwrap_or(own) } else { own };
    let subject = scope.subject(whom);
    let beside_the_change =
        feature.and_then(|feature| subject.ruleset.action_from(Some(feature), name));
    let rule = beside_the_change.or_else(|| subject.rule_of(&Action::plain(name.clone())))?;

    let mut means = subject.weapons().into_iter().map(|(name, _)| name).chain(&rule.stats);
    let with = match with {
        Some(written) => means.find(|name| same_name(name.as_str(), written.as_str())),
        None => {
            scope.action.and_then(|action| means.find(|name| Some(*name) == action.with.as_ref()))
        }
    };
    Some(Action {
        with: with.filter(|name| rule.uses_a_weapon || rule.stats.contains(name)).cloned(),
        amount: Some(to_track_size(scope.amount)),
        ..as_an_action(rule, the_other(scope, doer).unwrap_or(doer))
    })
}

fn what_it_is_of(consequence: &Consequence) -> Value {
    match &consequence.kind {
        ConsequenceKind::Assigns { purse, .. } => purse.name().into(),
        ConsequenceKind::Gets(gift) => Value::from(&gift.effect),
        ConsequenceKind::Takes { .. } => Said::Damage.into(),
        _ => Said::Dice.into(),
    }
}

/// Whichever of `self` and `target` is not this one.
fn the_other(scope: &Scope, id: ActorId) -> Option<ActorId> {
    let Setting { own, target, .. } = scope.setting?;
    [own].into_iter().chain(target).find(|&other| other != id)
}

/// That of the action's weapon, or else the file's first.
fn usual_kind_of_damage(scope: &Scope) -> Term {
    let ruleset = scope.own.ruleset;
    let weapon =
        scope.weapon(Whom::User).filter(|_| scope.rule.is_some_and(|rule| rule.uses_a_weapon));
    let weapons_kind = weapon.and_then(|(_, weapon)| ruleset.kind_of_damage_of(weapon));
    weapons_kind.or(ruleset.damage.kinds.first()).cloned().unwrap_or_default()
}

/// Takes what it can off the scope's `amount`. A row takes all that is asked of it, or nothing.
fn absorb(purse: &Purse, most: Option<i64>, scope: &mut Scope) -> Result<Vec<Change>, DiceError> {
    let subject: &Subject = &scope.own;
    let wanted = most.unwrap_or(scope.amount).min(scope.amount);
    if wanted < 1 {
        return Ok(Vec::new());
    }
    let (absorbed, changes) =
        match (purse, subject.ruleset.track(purse.name()), subject.ruleset.row(purse.name())) {
            (Purse::Track(name), Some(track), _) => {
                let room = room_in(subject, track)?;
                let absorbed = wanted.min(room.left);
                let change = Change::Move(name.clone(), to_track_size(absorbed) * room.direction);
                (absorbed, if absorbed > 0 { vec![change] } else { Vec::new() })
            }
            (Purse::Row(_), _, Some(row)) => match fill(subject, row, wanted)? {
                Some(filling) => (filling.worth.into(), filling.changes),
                None => (0, Vec::new()),
            },
            (Purse::Effect(name), ..) if subject.rank_of(name) > 0 => {
                let absorbed = wanted.min(subject.rank_of(name).into());
                (absorbed, assign(scope, Whom::User, purse, Assignment::Subtract, absorbed)?)
            }
            _ => (0, Vec::new()),
        };
    scope.amount = (scope.amount - absorbed).max(0);
    Ok(changes)
}
