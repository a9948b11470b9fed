//! Using an ability: turns its [`AbilityReading`] into a plan.
//!
//! This file says whether it can be used, `cost` what it costs, `changes` what each clause does,
//! and `amounts` what its formulas come to.

mod amounts;
mod changes;
mod cost;

use super::Situation;
use crate::dice::Mods;
use crate::rules::model::ability::{
    Ability, AbilityPhrase, AbilityReading, Clause, OpposedAbilities, Whom,
};
use crate::rules::model::action::{Action, Plan, Verb};
use crate::rules::model::character::{ActorId, Change, MOST_ACTORS};
use crate::rules::model::fact::{Phrase, Refusal, Remark, Result, Value};
use crate::rules::model::requirement::{CharacterCircumstances, Requirement};
use crate::rules::model::roll::Modifier;
use crate::rules::model::spec::Term;

/// One use of an ability, or one effect that the GM gives.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub situation: &'a Situation<'a>,
    pub user: ActorId,
    pub name: &'a Term,
    pub reading: &'a AbilityReading,
    /// The number that the text's `x` stands for.
    pub x: i32,
    /// What the GM gives lasts until it is taken off.
    pub is_the_gms: bool,
}

impl<'a> Invocation<'a> {
    pub fn new(
        situation: &'a Situation,
        user: ActorId,
        (name, ability): (&'a Term, &'a Ability),
    ) -> Self {
        let reading = ability.reading(situation.rules.spec);
        Self { situation, user, name, reading, x: 1, is_the_gms: false }
    }

    /// One for each ability on a character's sheet.
    pub fn all(situation: &'a Situation, user: ActorId) -> impl Iterator<Item = Self> {
        let abilities = situation.cast[user].sheet.abilities.iter();
        abilities.map(move |named_ability| Self::new(situation, user, named_ability))
    }

    /// For the ability that an action uses, if it uses one.
    pub fn of(situation: &'a Situation, user: ActorId, action: &'a Action) -> Option<Self> {
        let named_ability = action.ability(&situation.cast[user].sheet)?;
        Some(Self::new(situation, user, named_ability).with_x(action.spend))
    }

    pub fn with_x(self, x: Option<u8>) -> Self {
        Self { x: x.map_or(1, i32::from), ..self }
    }

    /// The prerequisites that do not hold, or are not known to.
    pub fn unmet(self, target: Option<ActorId>) -> Vec<&'a Requirement> {
        let prerequisites = &self.reading.prerequisites;
        if prerequisites.is_empty() {
            return Vec::new();
        }
        let user = self.situation.whole_condition(self.user);
        let target = target.map(|target| self.situation.whole_condition(target));
        let conditions =
            CharacterCircumstances::new(self.situation.rules.spec, &user, target.as_ref());
        prerequisites.iter().filter(|requirement| !conditions.satisfy(requirement)).collect()
    }

    /// Why it cannot be used, on top of what is `spent`. What only the GM can judge is no bar.
    pub fn why_barred(self, target: Option<ActorId>, spent: &[Change]) -> Option<Remark> {
        for requirement in self.unmet(target) {
            let awaits_a_target = target.is_none()
                && matches!(requirement, Requirement::Status { whom: Whom::Target, .. });
            if !awaits_a_target && !is_for_the_gm_to_judge(requirement) {
                return Some(AbilityPhrase::Needs(requirement.told()).into());
            }
        }
        self.why_unaffordable(spent)
    }

    /// Whether its targets answer it.
    pub fn is_opposed(self, targets: &[ActorId]) -> bool {
        if self.reading.is_resisted && !targets.contains(&self.user) {
            return true;
        }
        match self.situation.rules.spec.lexicon.opposed_abilities {
            OpposedAbilities::OnlyResisted | OpposedAbilities::Never => false,
            OpposedAbilities::AllAgainstOpponents => {
                let is_an_opponent =
                    |target: &ActorId| !self.situation.cast.are_allies(self.user, *target);
                self.reading.is_hostile() || targets.iter().any(is_an_opponent)
            }
        }
    }

    /// Checks it, and adds to an action's plan what it costs and does. Gives a few notes on that.
    pub fn plan(self, action: &mut Action) -> Result<Vec<Value>> {
        let reading = self.reading;
        let Action { targets, plan, verb, .. } = action;
        self.require_unbarred(targets, &plan.before_the_roll)?;
        require_at_most_targets(reading.targets.unwrap_or(MOST_ACTORS), verb, targets)?;
        self.require_in_range(targets)?;

        plan.before_the_roll.extend(self.payment());
        // Piercing goes with the damage, and not with the roll.
        let roll_mods = Mods { piercing: 0, ..reading.mods };
        plan.modifiers.extend(Modifier::mods_if_any(self.name.clone(), roll_mods));
        let may_harm = reading.is_hostile() || reading.clauses.iter().any(Clause::is_unread);
        self.share_out(plan, may_harm && self.is_opposed(targets));

        let mut for_the_gm = self.unmet(None);
        for_the_gm.retain(|requirement| is_for_the_gm_to_judge(requirement));
        plan.needs_a_ruling = !for_the_gm.is_empty();
        Ok(self.notes(&for_the_gm))
    }

    /// The whole plan, in a conflict that has no roll for it. The GM rules on any resistance.
    pub fn plan_without_a_roll(self, action: &mut Action) -> Result {
        action.plan = Plan::default();
        let notes = self.plan(action)?;
        action.plan.told = Phrase::Bracketed(notes.into()).into();
        if self.reading.is_resisted {
            action.plan.for_targets.push(Change::Unread(AbilityPhrase::Resisted.into()));
        }
        Ok(())
    }

    fn require_unbarred(self, targets: &[ActorId], spent: &[Change]) -> Result {
        let bar = if targets.is_empty() {
            self.why_barred(None, spent)
        } else {
            targets.iter().find_map(|&target| self.why_barred(Some(target), spent))
        };
        let Some(why) = bar else { return Ok(()) };
        Err(Refusal::Barred {
            name: self.situation.name_of(self.user),
            verb: Verb::Ability(self.name.clone()),
            why,
        })
    }

    fn require_in_range(self, targets: &[ActorId]) -> Result {
        let Some(range) = self.reading.range else { return Ok(()) };
        let squares = (range / self.situation.spec().metres_a_square.unwrap_or(1)).max(1);
        for &target in targets.iter().filter(|&&target| target != self.user) {
            self.situation.require_reach(self.user, target, squares)?;
        }
        Ok(())
    }

    /// Its price, and what the GM must allow. Neither is spelled out for a hidden user.
    fn notes(self, for_the_gm: &[&Requirement]) -> Vec<Value> {
        let is_hidden = self.situation.has_secret_numbers(self.user);
        let mut notes = Vec::new();
        if !is_hidden && !self.reading.costs.is_empty() {
            notes.push(AbilityPhrase::For(self.costs_told()).into());
        }
        if !for_the_gm.is_empty() {
            let told = for_the_gm.iter().map(|requirement| requirement.told());
            let parts = if is_hidden { Value::default() } else { Value::list(told) };
            notes.push(AbilityPhrase::GmAllows(parts).into());
        }
        notes
    }
}

fn is_for_the_gm_to_judge(requirement: &Requirement) -> bool {
    matches!(requirement, Requirement::Unread(_) | Requirement::Wins(_))
}

/// Refuses an action that has more than `most` targets.
pub fn require_at_most_targets(most: usize, verb: &Verb, targets: &[ActorId]) -> Result {
    if targets.len() > most {
        return Err(Refusal::TooManyTargets { verb: verb.clone(), most });
    }
    Ok(())
}
