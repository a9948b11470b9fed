//! An action or defence: as it was typed, and once it is known to be legal.

mod heading;
mod legal;
mod question;
mod trigger;
mod verb;

pub use heading::*;
pub use legal::*;
pub use question::*;
pub use trigger::*;
pub use verb::*;

use serde::{Deserialize, Serialize};

use crate::ids::Identity;
use crate::rules::model::*;
use crate::text::{Authored, Typed};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActionInput {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Typed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Typed>,
    /// Once they have been matched, these stand for `target`, `to` and `when`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Identity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<Heading>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trigger: Option<Trigger>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with: Option<Typed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aim: Option<Typed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<Authored>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mods: Option<Typed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Typed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<Typed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<Authored>,
    /// An ability's x, or how many actions to put into something that takes any number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spend: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absorb: Option<u8>,
    /// What the GM has priced the action at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<u8>,
    /// Start the turn's declarations over.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replace: bool,
    /// Begun from a button, so ask about every choice and take no default.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub guided: bool,
    /// Nobody is there to be asked for a description.
    #[serde(skip)]
    pub unattended: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub verb: Verb,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<ActorId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<Term>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aim: Option<Term>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Authored>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stated: Vec<Modifier>,
    pub nature: Nature,
    /// How many of the turn's actions it uses.
    pub cost: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heading: Option<Heading>,
    /// With a trigger, performing the action only holds it ready.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trigger: Option<Trigger>,
    /// It was held, and has now been set off.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_held: bool,
    /// An ability's x.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spend: Option<u8>,
    /// The most damage that its actor will take on another track, if it comes to that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absorb: Option<u8>,
    #[serde(default, skip_serializing_if = "Plan::is_empty")]
    pub plan: Plan,
}

impl ActionInput {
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
        let (target, to, via, when) = Default::default();
        let targets = if self.target.is_some() {
            cast.identities(&action.targets)
        } else {
            self.targets.clone()
        };
        let (heading, trigger) = (action.heading.clone(), action.trigger.clone());
        Self {
            target,
            to,
            via,
            when,
            targets,
            heading,
            trigger,
            replace: false,
            guided: false,
            ..self.clone()
        }
    }
}

/// What performing an action involves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Nature {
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    /// Follows the verb: `to C4 (6 m of 10)`.
    #[serde(skip_serializing_if = "Value::is_nothing")]
    pub told: Value,
    /// What happens to the actor before any roll.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sure: Vec<Change>,
    /// What happens to the actor on each outcome, best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub branches: Vec<Branch>,
    /// What it gives its targets, if it works.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bestows: Vec<Change>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cues: Vec<Cue>,
    /// What its actor loses once it has been answered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ends: Vec<Change>,
    /// What its roll gets from things that may no longer hold once it has begun.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modifiers: Vec<Modifier>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub outcome: Term,
    pub changes: Vec<Change>,
    pub told: Value,
}

impl Plan {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Action {
    pub fn plain(verb: impl Into<Verb>) -> Self {
        Self {
            verb: verb.into(),
            targets: Vec::new(),
            with: None,
            aim: None,
            description: None,
            stated: Vec::new(),
            nature: Nature::Unrolled,
            cost: 1,
            heading: None,
            trigger: None,
            was_held: false,
            spend: None,
            absorb: None,
            plan: Plan::default(),
        }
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
        }
    }

    pub fn told_with_numbers(&self, cast: &Cast, is_hidden: bool) -> Told {
        let absorb = self.absorb.filter(|most| *most > 0);
        let numbers = (absorb.is_some() || !self.stated.is_empty()).then(|| {
            Value::secret_if(is_hidden, Phrase::Numbers(Value::all(&self.stated), absorb))
        });
        Told { numbers: numbers.into(), ..self.told(cast) }
    }
}
