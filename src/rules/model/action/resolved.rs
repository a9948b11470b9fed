use serde::{Deserialize, Serialize};

use crate::rules::model::{
    Ability, ActorId, Cast, Cue, Heading, Modifier, Phrase, Plan, Sheet, Spec, Term, Told, Trigger,
    Value, Verb, apply, is_default, stored,
};
use crate::text::Authored;

#[apply(stored!)]
#[derive(Default)]
pub struct Action {
    pub verb: Verb,
    pub targets: Vec<ActorId>,
    pub with: Option<Term>,
    pub aim: Option<Term>,
    pub description: Option<Authored>,
    pub stated: Vec<Modifier>,
    /// In place of the statistic that it would usually add.
    pub stat: Option<Term>,
    /// In place of the usual difficulty.
    pub against: Option<i64>,
    pub nature: Nature,
    /// How many of the turn's actions it uses.
    pub cost: u8,
    pub heading: Option<Heading>,
    /// With a trigger, performing the action only holds it ready.
    pub trigger: Option<Trigger>,
    /// It was held, and has now been set off.
    pub was_held: bool,
    /// An ability's x.
    pub spend: Option<u8>,
    /// The most damage that its actor will take on another track, if it comes to that.
    pub absorb: Option<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub plan: Plan,
}

/// What performing an action involves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Default)]
pub enum Nature {
    #[default]
    Unrolled,
    Rolled,
    /// Rolled, and then each target may defend.
    Contested,
    /// Rolled against a number of an opponent's, who makes no roll.
    Aimed,
    /// Unrolled, and aimed at an opponent.
    Guarding,
    /// Holds the character's later actions until its target has acted.
    Waiting,
}

impl Nature {
    pub fn is_rolled(self) -> bool {
        self == Self::Rolled || self.is_an_attack()
    }

    pub fn is_an_attack(self) -> bool {
        matches!(self, Self::Contested | Self::Aimed)
    }
}

impl Action {
    pub fn plain(verb: impl Into<Verb>) -> Self {
        Self { verb: verb.into(), cost: 1, ..Self::default() }
    }

    pub fn rolled(verb: impl Into<Verb>, with: Option<Term>) -> Self {
        Self { nature: Nature::Rolled, with, ..Self::plain(verb) }
    }

    /// The ability that it uses, whether as its verb, its means or its aim.
    pub fn ability<'a>(&self, sheet: &'a Sheet) -> Option<(&'a Term, &'a Ability)> {
        let names = self.verb.ability().into_iter().chain(&self.aim).chain(&self.with);
        names.into_iter().find_map(|name| sheet.abilities.get_key_value(name))
    }

    /// Whether the same was chosen for both, in whatever words.
    pub fn repeats(&self, other: &Self) -> bool {
        // A plan may have settled these, so only what is given for `self` has to agree.
        let agrees = |given: &Option<Term>, old: &Option<Term>| given.is_none() || given == old;
        (&self.verb, &self.targets, &self.stated) == (&other.verb, &other.targets, &other.stated)
            && (&self.heading, &self.trigger, self.against)
                == (&other.heading, &other.trigger, other.against)
            && (self.spend, self.absorb) == (other.spend, other.absorb)
            && agrees(&self.with, &other.with)
            && self.aim == other.aim
            && self.stat == other.stat
    }

    /// Whether it is an attack, and no mere contest.
    pub fn attacks(&self) -> bool {
        self.nature == Nature::Aimed || self.plan.cues.contains(&Cue::Attacks)
    }

    pub fn rolls(&self) -> bool {
        self.nature.is_rolled() && self.trigger.is_none()
    }

    /// Without its numbers, which only a declaration tells.
    pub fn told(&self, cast: &Cast) -> Told {
        let aim = self.aim.clone().map(Phrase::Aimed);
        let plan = Some(self.plan.told.clone()).filter(|it| !it.is_nothing()).map(Phrase::Planned);
        let course = [aim, plan, self.trigger.as_ref().map(|trigger| trigger.told(cast))];
        Told {
            verb: self.verb.clone(),
            targets: self.targets.iter().map(|&id| cast[id].named()).collect(),
            nature: self.nature,
            with: self.with.clone(),
            course: course.into_iter().flatten().map(Value::from).collect(),
            numbers: Value::default(),
            words: self.description.clone(),
            is_plain: false,
        }
    }

    pub fn numbers(&self, spec: &Spec, is_hidden: bool) -> Value {
        let absorb = self.absorb.filter(|most| *most > 0);
        let has_any = absorb.is_some()
            || !self.stated.is_empty()
            || self.stat.is_some()
            || self.against.is_some();
        let numbers = Phrase::Numbers {
            mods: Value::all(self.stated.iter().map(|it| spec.spell(it))),
            absorb,
            stat: self.stat.clone(),
            against: self.against,
        };
        has_any.then(|| Value::secret_if(is_hidden, numbers)).into()
    }
}
