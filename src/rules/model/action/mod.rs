//! An action or defence: as it was typed, and once it is known to be legal.

mod heading;
mod legal;
mod pick;
mod question;
mod trigger;
mod verb;

pub use heading::*;
pub use legal::*;
pub use pick::*;
pub use question::*;
pub use trigger::*;
pub use verb::*;

use serde::{Deserialize, Serialize};

use crate::ids::Identity;
use crate::rules::model::*;
use crate::text::{Authored, Typed};

#[apply(stored!)]
#[derive(Default)]
pub struct ActionInput {
    pub action: Option<Typed>,
    pub target: Option<Typed>,
    /// Once they have been matched, these stand for `target`, `to` and `when`.
    pub targets: Vec<Identity>,
    pub heading: Option<Heading>,
    pub trigger: Option<Trigger>,
    /// The rule by which `targets` were chosen, or are yet to be.
    pub pick: Option<Pick>,
    pub with: Option<Typed>,
    pub aim: Option<Typed>,
    pub stat: Option<Typed>,
    pub against: Option<i64>,
    pub description: Option<Authored>,
    pub mods: Option<Typed>,
    pub to: Option<Typed>,
    pub via: Option<Typed>,
    pub when: Option<Authored>,
    /// An ability's x, or how many actions to put into something that takes any number.
    pub spend: Option<u8>,
    pub absorb: Option<u8>,
    /// What the GM has priced the action at.
    pub cost: Option<u8>,
    /// Start the turn's declarations over.
    pub replace: bool,
    /// Begun from a button, so ask about every choice and take no default.
    pub guided: bool,
    /// Nobody is there to be asked for a description.
    #[serde_with(skip_apply)]
    #[serde(skip)]
    pub unattended: bool,
    /// The character has written for this turn already.
    pub is_described: bool,
    /// A GM needs nobody's approval.
    pub by_gm: bool,
}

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

impl ActionInput {
    pub fn of(verb: &Verb) -> Self {
        Self { action: Some(verb.as_str().into()), ..Self::default() }
    }

    pub fn unattended(&self) -> Self {
        Self { unattended: true, ..self.clone() }
    }

    /// The rule by which its target is yet to be chosen.
    pub fn to_pick(&self, cast: &Cast) -> Option<Pick> {
        match &self.target {
            Some(typed) => Pick::read(typed, cast),
            None => self.pick.filter(|_| self.targets.is_empty()),
        }
    }

    /// Whom it names, for doing `verb` to.
    pub fn targets(&self, verb: &Verb, cast: &Cast) -> Result<Vec<ActorId>> {
        let seated = |&who| match cast.seat_of(who) {
            Some(id) if cast[id].present => Ok(id),
            seat => {
                let miss = seat.and_then(|id| cast.find(&cast[id].name().as_str().into()).err());
                Err(miss.map_or_else(|| Refusal::NoTargets(verb.clone()), Refusal::Miss))
            }
        };
        match &self.target {
            Some(typed) => Ok(cast.find_many(typed)?),
            None => self.targets.iter().map(seated).collect(),
        }
    }

    /// With the names that were typed replaced by what they meant for `action`.
    pub fn matched(&self, action: &Action, cast: &Cast) -> Self {
        let mut it = self.clone();
        it.pick = self.to_pick(cast).or(self.pick);
        if it.target.take().is_some() {
            it.targets = cast.identities(&action.targets);
        }
        it.targets.retain(|_| it.pick.is_none());
        (it.to, it.via, it.when, it.replace, it.guided) = Default::default();
        Self { heading: action.heading.clone(), trigger: action.trigger.clone(), ..it }
    }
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

/// What a game has worked out that an action will do. It is worked out again when its time comes.
#[apply(stored!)]
#[derive(Default)]
pub struct Plan {
    /// Follows the verb: `to C4 (6 m of 10)`.
    pub told: Value,
    /// What happens to the actor before any roll.
    pub sure: Vec<Change>,
    /// What happens to the actor on each outcome, best first.
    pub branches: Vec<Branch>,
    /// What it gives its targets, if it works.
    pub bestows: Vec<Change>,
    pub cues: Vec<Cue>,
    /// What it gives its actor or their team, if it works.
    pub also: Vec<Impact>,
    /// It has a condition or a cost that only the GM can judge.
    pub needs_a_ruling: bool,
    /// What its roll gets from things that may no longer hold once it has begun.
    pub modifiers: Vec<Modifier>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub outcome: Term,
    pub changes: Vec<Change>,
    pub told: Value,
}

impl Plan {
    /// Where it is sure to leave its actor, if it moves them on a map.
    pub fn destination(&self) -> Option<Place> {
        self.sure.iter().find_map(|it| if let Change::Place(at) = it { *at } else { None })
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
