//! What each name is worth at one moment of an action.

use std::collections::BTreeMap;

use super::places;
use super::subject::Subject;
use crate::dice::{Dice, DiceError, Notation, Ones, Operand, Working, with_names_written_out};
use crate::game_file::ruleset::{
    ActionRule, Feature, FieldKind, RollRule, Ruleset, UNARMED, WrittenRequirement,
};
use crate::rules::game::Situation;
use crate::rules::model::ability::Whom;
use crate::rules::model::action::{Action, Chosen};
use crate::rules::model::character::{ActorId, Condition, Damage, Effect, Weapon};
use crate::rules::model::formula::{Formula, FormulaForm, Quantity};
use crate::rules::model::requirement::Circumstances;
use crate::rules::model::roll::{RollKind, RollValue, RollValues, Throw};
use crate::rules::model::spec::Term;
use crate::rules::model::state::DeclaredAction;
use crate::text::Typed;

/// For all of one list of changes.
pub const MOST_DICE_IN_A_LIST: usize = 1000;

/// What a working calls the sum of a roll's bonuses and penalties.
pub const MODIFIERS: &str = "modifiers";

#[derive(Clone)]
pub struct Scope<'a> {
    pub own: Subject<'a>,
    pub target: Subject<'a>,
    /// `None` outside a conflict.
    pub setting: Option<Setting<'a>>,

    // What is being done.
    pub rule: Option<&'a ActionRule>,
    pub action: Option<&'a Action>,
    pub roll: Option<&'a Term>,
    pub stat_name: Option<&'a Term>,
    /// The offers that have been taken after the roll, by either side.
    pub chosen_since: &'a [Chosen],
    pub amount: i64,
    pub blow: Option<&'a Damage>,

    // How it has gone.
    /// What was settled as a roll was asked for or thrown. It comes before all the rest.
    pub settled: Option<&'a RollValues>,
    /// The same, of the target.
    pub settled_of_the_target: Option<&'a RollValues>,
    pub stat: i64,
    pub bonus: i64,
    pub total: i64,
    pub against: i64,
    pub outcome: Option<Term>,
    pub failures: i64,
    pub other_side: OtherSide<'a>,
}

/// The conflict in which something is done, by whom and to whom.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub situation: &'a Situation<'a>,
    pub own: ActorId,
    pub target: Option<ActorId>,
}

/// The defence against an attack, or the attack that a defence answers. With no roll, its total is
/// 0 and it is no success.
#[derive(Clone, Copy, Default)]
pub struct OtherSide<'a> {
    pub stat_name: Option<&'a Term>,
    pub total: i64,
    pub is_a_success: bool,
    pub degree: i64,
}

/// What the amount of a change has come to.
pub struct ThrownAmount {
    pub total: i64,
    /// `None` if it has no dice.
    pub working: Option<Working>,
}

impl<'a> Scope<'a> {
    pub fn new(own: Subject<'a>) -> Self {
        Self {
            target: Subject::blank(own.ruleset),
            own,
            setting: None,
            rule: None,
            action: None,
            roll: None,
            stat_name: None,
            chosen_since: &[],
            amount: 0,
            blow: None,
            settled: None,
            settled_of_the_target: None,
            stat: 0,
            bonus: 0,
            total: 0,
            against: 0,
            outcome: None,
            failures: 0,
            other_side: OtherSide::default(),
        }
    }

    pub fn blank(ruleset: &'a Ruleset) -> Self {
        Self::new(Subject::blank(ruleset))
    }

    /// Of a character in a conflict, who is doing nothing yet.
    pub fn of(ruleset: &'a Ruleset, situation: &'a Situation<'a>, id: ActorId) -> Self {
        let setting = Some(Setting { situation, own: id, target: None });
        Self { setting, ..Self::new(Subject::of(ruleset, &situation.cast[id])) }
    }

    pub fn of_action(
        ruleset: &'a Ruleset,
        situation: &'a Situation<'a>,
        id: ActorId,
        action: &'a Action,
    ) -> Self {
        let scope = Self::of(ruleset, situation, id);
        scope.doing(scope.own.rule_of(action), action)
    }

    /// Its `target` is the attacker.
    pub fn of_defence(
        ruleset: &'a Ruleset,
        situation: &'a Situation<'a>,
        id: ActorId,
        defence: &'a Action,
        attack: &'a DeclaredAction,
    ) -> Self {
        let scope = Self::of(ruleset, situation, id);
        let attacks_stat =
            Self::of_action(ruleset, situation, attack.actor, &attack.action).stat_name;
        Self {
            other_side: OtherSide { stat_name: attacks_stat, ..OtherSide::default() },
            ..scope.doing(scope.own.rule_of_defence(defence), defence).at(Some(attack.actor))
        }
    }

    pub fn doing(&self, rule: Option<&'a ActionRule>, action: &'a Action) -> Self {
        Self {
            rule,
            action: Some(action),
            roll: rule.and_then(|rule| rule.roll.as_ref()),
            amount: action.amount.unwrap_or(0).into(),
            ..self.with_statistic(rule.and_then(|rule| chosen_statistic(rule, action)))
        }
    }

    pub fn with_statistic(&self, stat_name: Option<&'a Term>) -> Self {
        let stat = stat_name.and_then(|name| self.own.number(name).ok()).unwrap_or(0);
        Self { stat_name, stat, ..self.clone() }
    }

    /// With this character as `target`.
    pub fn at(&self, target: Option<ActorId>) -> Self {
        let (Some(setting), Some(id)) = (self.setting, target) else { return self.clone() };
        Self {
            target: Subject::of(self.own.ruleset, &setting.situation.cast[id]),
            setting: Some(Setting { target, ..setting }),
            ..self.clone()
        }
    }

    /// The same action as its target sees it: they are `self`, and whoever does it is `target`.
    pub fn turned_round(&self) -> Self {
        let turn = |setting: Setting<'a>| Setting {
            own: setting.target.unwrap_or(setting.own),
            target: Some(setting.own),
            ..setting
        };
        Self {
            own: self.target.clone(),
            target: self.own.clone(),
            setting: self.setting.map(turn),
            ..self.clone()
        }
    }

    /// The same action, with someone else as `self`.
    pub fn as_seen_by(&self, id: ActorId) -> Self {
        let Some(setting) = self.setting else { return self.clone() };
        Self {
            own: Subject::of(self.own.ruleset, &setting.situation.cast[id]),
            setting: Some(Setting { own: id, ..setting }),
            ..self.clone()
        }
    }

    /// Once these dice have fallen.
    pub fn after(&self, throw: &'a Throw) -> Self {
        let roll = self.own.ruleset.roll(&throw.kind).map(|roll| &roll.name);
        Self {
            settled: Some(&throw.values),
            stat: throw.statistic,
            total: throw.total,
            roll,
            ..self.clone()
        }
    }

    pub fn against(&self, against: i64) -> Self {
        Self { against, ..self.clone() }
    }

    pub fn roll_rule(&self) -> Option<&'a RollRule> {
        self.own.ruleset.roll_called(self.roll?)
    }

    /// For a formula with no dice.
    pub fn number_from(&self, formula: &Formula) -> Result<i64, DiceError> {
        formula.number(self)
    }

    /// `None` too where it cannot be worked out.
    pub fn number_if_any(&self, formula: Option<&Formula>) -> Option<i64> {
        self.number_from(formula?).ok()
    }

    /// What has no condition holds.
    pub fn meets(&self, written: &Option<WrittenRequirement>) -> Result<bool, DiceError> {
        written.as_ref().map_or(Ok(true), |written| written.requirement.holds(self))
    }

    /// A number, or a weapon's dice.
    pub fn roll_value(&self, quantity: &Quantity) -> Result<RollValue, DiceError> {
        let mut settled = [self.settled, self.settled_of_the_target].into_iter().flatten();
        if let Some(value) = settled.find_map(|values| values.get(quantity)) {
            return Ok(value.clone());
        }
        let is = |name: Option<&Term>, wanted: &Term| i64::from(name == Some(wanted));
        let roll_and_outcome = self.roll_rule().zip(self.outcome.as_ref());
        let number = match quantity {
            Quantity::WeaponField { whom, name } => return self.weapon_field(*whom, name),
            Quantity::Number { whom, .. }
            | Quantity::Bears { whom, .. }
            | Quantity::Most { whom, .. }
            | Quantity::Began { whom, .. }
            | Quantity::IsAnNpc(whom) => self.subject(*whom).value(quantity)?,
            Quantity::BearsFromTheOther { whom, effect } => {
                self.bears_from_the_other(*whom, effect).into()
            }

            Quantity::ActionIs(name) => is(self.rule.map(|rule| &rule.name), name),
            Quantity::RollIs(name) => is(self.roll, name),
            Quantity::StatIs(name) => is(self.stat_name, name),
            Quantity::Chosen(name) => self.chosen(name),
            Quantity::Spend => self.action.and_then(|action| action.spend).unwrap_or(0).into(),
            Quantity::Helpers => self.action.map_or(0, |action| action.helpers.len() as i64),
            Quantity::IsItsOwnTarget => self
                .setting
                .is_some_and(|setting| setting.target.is_none_or(|target| target == setting.own))
                .into(),
            Quantity::Times => self.times_rolled(),
            Quantity::Distance => self.setting.map_or(1, places::distance),
            Quantity::Threats => self.setting.map_or(0, places::threats),
            Quantity::Flankers => self.setting.map_or(0, places::flankers),

            Quantity::Amount => self.amount,
            Quantity::KindIs(kind) => is(self.blow.map(|blow| &blow.kind), kind),
            Quantity::Piercing => self.blow.map_or(0, |blow| blow.piercing.into()),
            Quantity::Resistance => self.highest_for_the_blow(|feature| &feature.resistances),
            Quantity::Weakness => self.highest_for_the_blow(|feature| &feature.weaknesses),

            Quantity::Stat => self.stat,
            Quantity::Bonus => self.bonus,
            Quantity::Against => self.against,
            Quantity::Total => self.total,
            Quantity::Margin => self.margin()?,
            Quantity::Success => {
                roll_and_outcome.is_some_and(|(roll, outcome)| roll.is_a_success(outcome)).into()
            }
            Quantity::Degree => {
                roll_and_outcome.map_or(0, |(roll, outcome)| roll.degree_of(outcome))
            }
            Quantity::OutcomeIs(name) => is(self.outcome.as_ref(), name),
            Quantity::Failures => self.failures,
            // A throw has settled all that its dice show.
            Quantity::Natural
            | Quantity::Highest
            | Quantity::Lowest
            | Quantity::Count(_)
            | Quantity::Beside { .. } => 0,

            Quantity::DefenceTotal => self.other_side.total,
            Quantity::DefenceSuccess => self.other_side.is_a_success.into(),
            Quantity::DefenceDegree => self.other_side.degree,
            Quantity::DefenceStatIs(name) => is(self.other_side.stat_name, name),
        };
        Ok(RollValue::Number(number))
    }

    pub fn notation(&self, formula: &Formula) -> Result<Notation, DiceError> {
        formula.notation(&|quantity| {
            Ok(match self.roll_value(quantity)? {
                RollValue::Number(value) => Operand::Number { label: self.label(quantity), value },
                RollValue::Dice(dice) => Operand::Dice(dice),
            })
        })
    }

    /// A formula's dice as plain notation, with a sign before them, to be added to a roll.
    pub fn dice_to_add(&self, formula: &Formula) -> Option<String> {
        let FormulaForm::Dice(spellings) = &formula.form else { return None };
        let dice = with_names_written_out(&formula.text, |name| {
            let spelling = spellings.iter().find(|spelling| spelling.written == name)?;
            Some(self.roll_value(&spelling.quantity).ok()?.to_string())
        })?;
        Some(if dice.starts_with('-') { dice } else { ["+", &dice].concat() })
    }

    /// Its dice come out of `dice_left`. After one amount that has too many, none are left.
    pub fn throw_amount(
        &self,
        amount: &Formula,
        dice: &mut dyn Dice,
        dice_left: &mut usize,
    ) -> Result<ThrownAmount, DiceError> {
        if !amount.has_dice() {
            return Ok(ThrownAmount { total: self.number_from(amount)?, working: None });
        }
        let notation = self.notation(amount)?;
        let allowed = std::mem::take(dice_left);
        if notation.usual_dice() > allowed {
            return Err(DiceError::TooManyDice);
        }
        let rolled = notation.roll(dice)?.swap_remove(0);
        *dice_left = allowed.checked_sub(rolled.faces().len()).ok_or(DiceError::TooManyDice)?;
        Ok(ThrownAmount { total: rolled.total, working: Some(rolled.plain_working()) })
    }

    pub fn subject(&self, whom: Whom) -> &Subject<'a> {
        if whom == Whom::Target { &self.target } else { &self.own }
    }

    /// The one that the action is made with, or else their first.
    pub fn weapon(&self, whom: Whom) -> Option<(&'a Term, &'a Weapon)> {
        let named =
            self.action.and_then(|action| action.with.as_ref()).filter(|_| whom != Whom::Target);
        if named == Some(&UNARMED) {
            return None;
        }
        let weapons = self.subject(whom).weapons();
        weapons.iter().find(|(name, _)| Some(*name) == named).or(weapons.first()).copied()
    }

    /// What its spent uses are called: `Bow ammo`.
    pub fn weapon_counter(&self, whom: Whom, field: &Term) -> Term {
        let weapon = self.weapon(whom).map_or(UNARMED, |(name, _)| name.clone());
        [weapon.as_str(), field.as_str()].join(" ").into()
    }

    fn weapon_field(&self, whom: Whom, name: &Term) -> Result<RollValue, DiceError> {
        let subject = self.subject(whom);
        let Some(field) = subject.ruleset.weapon_field(name) else {
            return Ok(RollValue::Number(0));
        };
        let text = field.text_on(self.weapon(whom).map(|(_, weapon)| weapon));
        // A name that a later version of the game has dropped counts for nothing.
        let value_of = |name: &str| match subject.ruleset.number_in_a_weapon(name) {
            Some(number) => Some(subject.number(number.name()).ok()?.to_string()),
            None => Some("0".to_owned()),
        };
        let text = with_names_written_out(&text, value_of).ok_or(DiceError::Circular)?;
        if field.kind == FieldKind::Dice {
            return Ok(RollValue::Dice(text));
        }

        let number = match text.trim().parse::<i64>() {
            Ok(number) => number,
            Err(_) => {
                Notation::parse_formula(&text, &|_| Err(String::new()))?
                    .roll(&mut Ones)?
                    .swap_remove(0)
                    .total
            }
        };
        let spent = subject
            .condition
            .map_or(0, |condition| condition.times_used(&self.weapon_counter(whom, name)));
        Ok(RollValue::Number(number - i64::from(spent)))
    }

    fn bears_from_the_other(&self, whom: Whom, name: &Term) -> bool {
        let giver = if whom == Whom::Target { &self.own } else { &self.target };
        let is_theirs = |effect: &Effect| {
            let giver_of_it = effect.giving.as_ref().map(|giving| giving.giver);
            effect.kind.name() == Some(name) && giver_of_it == giver.sheet.map(|sheet| sheet.id)
        };
        self.subject(whom)
            .condition
            .is_some_and(|condition| condition.effects.iter().any(is_theirs))
    }

    /// How often a choice was taken. For one with options, the value of the one that was taken.
    fn chosen(&self, name: &Term) -> i64 {
        let before = self.action.iter().flat_map(|action| &action.choices);
        let taken = before.chain(self.chosen_since.iter().map(|chosen| &chosen.choice));
        let Some(options) = self.own.ruleset.options.get(name) else {
            return taken.filter(|choice| *choice == name).count() as i64;
        };
        let picked =
            options.iter().find(|option| taken.clone().any(|choice| *choice == option.name));
        let Some(option) = picked.or(options.first()) else { return 0 };
        let is_an_option = options.iter().any(|option| option.name == *name);
        if is_an_option { (option.name == *name).into() } else { option.value.into() }
    }

    fn times_rolled(&self) -> i64 {
        let (Some(Setting { situation, own, .. }), Some(roll)) = (self.setting, self.roll) else {
            return 0;
        };
        let kind = RollKind::Named(roll.clone());
        let is_this_one = |declared: &DeclaredAction| {
            self.action.is_some_and(|action| std::ptr::eq(action, &declared.action))
        };
        let earlier = situation.turn.actions_of(own).take_while(|declared| !is_this_one(declared));
        earlier
            .filter(|declared| declared.roll.as_ref().is_some_and(|roll| roll.throw.kind == kind))
            .count() as i64
    }

    fn highest_for_the_blow(&self, by_kind: fn(&Feature) -> &BTreeMap<Term, i32>) -> i64 {
        let Some(blow) = self.blow else { return 0 };
        let values = self.own.features().filter_map(|feature| by_kind(feature).get(&blow.kind));
        values.max().copied().unwrap_or(0).into()
    }

    fn margin(&self) -> Result<i64, DiceError> {
        let margin = if self.roll_rule().is_some_and(|roll| roll.is_under) {
            self.against.checked_sub(self.total)
        } else {
            self.total.checked_sub(self.against)
        };
        margin.ok_or(DiceError::Overflow)
    }

    /// What a working calls it. It shows only the number of one that the game has no name for.
    pub fn label(&self, quantity: &Quantity) -> Typed {
        match quantity {
            Quantity::Number { whom: Whom::Target, name } => {
                ["their ", name.as_str()].concat().into()
            }
            Quantity::Number { name, .. }
            | Quantity::WeaponField { name, .. }
            | Quantity::Bears { effect: name, .. }
            | Quantity::Most { name, .. }
            | Quantity::Began { name, .. }
            | Quantity::Beside { group: name, .. }
            | Quantity::Chosen(name) => name.as_str().into(),
            Quantity::Stat => self.stat_name.map_or("", Term::as_str).into(),
            Quantity::Bonus => MODIFIERS.into(),
            _ => Typed::default(),
        }
    }
}

impl Circumstances for Scope<'_> {
    fn value(&self, quantity: &Quantity) -> Result<i64, DiceError> {
        Ok(self.roll_value(quantity)?.number())
    }

    fn condition_of(&self, whom: Whom) -> Option<&Condition> {
        self.subject(whom).condition
    }

    fn bears(&self, whom: Whom, effect: &Term) -> Option<bool> {
        Some(
            self.value(&Quantity::Bears { whom, effect: effect.clone() })
                .is_ok_and(|value| value > 0),
        )
    }
}

/// The one that the player has picked, or else the usual one.
pub fn chosen_statistic<'a>(rule: &'a ActionRule, action: &'a Action) -> Option<&'a Term> {
    let mut choices = action.with.iter().chain(&action.aim);
    let picked = choices.find(|choice| rule.stats.contains(choice));
    action.stat.as_ref().or(picked).or(rule.stats.first())
}
