//! An action or a defence, once it is known to be legal.

use serde::{Deserialize, Serialize};

use super::{Cue, Heading, Plan, Trigger, Verb};
use crate::rules::model::ability::Ability;
use crate::rules::model::character::{ActorId, Cast, Sheet};
use crate::rules::model::fact::{Phrase, ToldAction, Value};
use crate::rules::model::roll::Modifier;
use crate::rules::model::spec::{Spec, Term};
use crate::rules::model::{apply, is_default, stored};
use crate::text::Authored;

/// What a character is to do, with every choice made and every name matched. A defence is one too.
#[apply(stored!)]
#[derive(Default)]
pub struct Action {
    pub verb: Verb,
    pub targets: Vec<ActorId>,
    /// The statistic, weapon or ability that it uses.
    pub with: Option<Term>,
    /// Which of the verb's aims, or kinds, it is.
    pub aim: Option<Term>,
    /// The player's prose.
    pub description: Option<Authored>,
    /// The modifiers that the player gave as `mods`.
    pub stated: Vec<Modifier>,
    /// In place of the statistic that it would usually add.
    pub stat: Option<Term>,
    /// In place of the usual difficulty.
    pub against: Option<i64>,
    pub nature: ActionNature,
    /// How many of the turn's actions it uses.
    pub cost: u8,
    /// Where it is meant to take its actor.
    pub heading: Option<Heading>,
    /// With a trigger, performing the action only holds it ready.
    pub trigger: Option<Trigger>,
    /// It was held, and has now been set off.
    pub was_held: bool,
    /// An ability's x.
    pub spend: Option<u8>,
    /// The most damage that its actor will take on another track, if it comes to that.
    pub absorb: Option<u8>,
    /// The entry or the effect that it comes from, where several may have one of its name.
    pub source: Option<Term>,
    /// What its player chose for it before the roll.
    pub choices: Vec<Term>,
    /// The allies who do it together with its actor.
    pub helpers: Vec<ActorId>,
    /// For one that was set off: the amount of what set it off, such as the damage that was taken.
    pub amount: Option<i32>,
    /// For one that is improvised: what its player says that it does.
    pub improvised: Option<Box<Ability>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub plan: Plan,
}

/// What performing an action involves: who rolls, if anyone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Default)]
pub enum ActionNature {
    #[default]
    Unrolled,
    /// Rolled against a difficulty.
    Rolled,
    /// Rolled, and then each target may defend.
    Contested,
    /// Rolled against a number of an opponent's, who makes no roll.
    Aimed,
    /// Unrolled, and directed against an opponent.
    Guarding,
    /// Holds the character's later actions until its target has acted.
    Waiting,
}

impl Action {
    /// One that takes no roll, and one of the turn's actions.
    pub fn plain(verb: impl Into<Verb>) -> Self {
        Self { verb: verb.into(), cost: 1, ..Self::default() }
    }

    pub fn rolled(verb: impl Into<Verb>, with: Option<Term>) -> Self {
        Self { nature: ActionNature::Rolled, with, ..Self::plain(verb) }
    }

    /// The ability that it uses, whether as its verb, its aim or its `with`, or improvised.
    pub fn ability<'a>(&'a self, sheet: &'a Sheet) -> Option<(&'a Term, &'a Ability)> {
        static IMPROVISED: Term = Term::fixed("Improvised action");
        if let Some(ability) = &self.improvised {
            return Some((&IMPROVISED, ability));
        }
        let names = [self.verb.ability(), self.aim.as_ref(), self.with.as_ref()];
        names.into_iter().flatten().find_map(|name| sheet.abilities.get_key_value(name))
    }

    /// Whether this makes the same choices as an `earlier` action, in whatever prose.
    pub fn repeats(&self, earlier: &Self) -> bool {
        // The earlier one's plan may have settled a `with` that nobody gave.
        let uses_the_same = self.with.is_none() || self.with == earlier.with;
        uses_the_same
            && self.verb == earlier.verb
            && self.targets == earlier.targets
            && self.aim == earlier.aim
            && self.stated == earlier.stated
            && self.stat == earlier.stat
            && self.against == earlier.against
            && self.heading == earlier.heading
            && self.trigger == earlier.trigger
            && self.spend == earlier.spend
            && self.absorb == earlier.absorb
            && self.choices == earlier.choices
            && self.improvised == earlier.improvised
    }

    /// Whether it is an attack, and no mere contest.
    pub fn attacks(&self) -> bool {
        self.nature == ActionNature::Aimed || self.plan.cues.contains(&Cue::Attacks)
    }

    /// Whether performing it takes a roll now. One that is to be held does not.
    pub fn rolls(&self) -> bool {
        self.nature.is_rolled() && self.trigger.is_none()
    }

    /// The action for a fact, without its [`Self::numbers`], which only a declaration tells.
    pub fn told(&self, cast: &Cast) -> ToldAction {
        let mut course: Vec<Value> = Vec::new();
        if let Some(aim) = &self.aim {
            course.push(Phrase::Aimed(aim.clone()).into());
        }
        if !self.choices.is_empty() {
            course.push(Phrase::Choosing(Value::list(&self.choices)).into());
        }
        if !self.helpers.is_empty() {
            course.push(Phrase::HelpedBy(cast.names(&self.helpers).into()).into());
        }
        if !self.plan.told.is_nothing() {
            course.push(Phrase::Planned(self.plan.told.clone()).into());
        }
        if let Some(trigger) = &self.trigger {
            course.push(trigger.told(cast).into());
        }

        ToldAction {
            verb: self.verb.clone(),
            targets: self.targets.iter().map(|&id| cast[id].named()).collect(),
            nature: self.nature,
            with: self.with.clone(),
            course,
            numbers: Value::default(),
            words: self.description.clone(),
            is_plain: false,
            statistic: None,
            is_a_trigger: self.plan.is_a_trigger,
        }
    }

    /// The numbers that its player stated, if any. If `is_hidden`, they are for the GM alone.
    pub fn numbers(&self, spec: &Spec, is_hidden: bool) -> Value {
        let absorb = self.absorb.filter(|&most| most > 0);
        let has_any = absorb.is_some()
            || !self.stated.is_empty()
            || self.stat.is_some()
            || self.against.is_some();
        if !has_any {
            return Value::default();
        }

        let numbers = Phrase::Numbers {
            mods: Value::list(self.stated.iter().map(|modifier| spec.spell_modifier(modifier))),
            absorb,
            stat: self.stat.clone(),
            against: self.against,
        };
        Value::secret_if(is_hidden, numbers)
    }
}

impl ActionNature {
    pub fn is_rolled(self) -> bool {
        self == Self::Rolled || self.is_rolled_against_a_target()
    }

    /// Whether it is rolled against an opponent.
    pub fn is_rolled_against_a_target(self) -> bool {
        matches!(self, Self::Contested | Self::Aimed)
    }
}
