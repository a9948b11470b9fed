use crate::ids::Identity;
use crate::rules::model::{
    Action, ActorId, Cast, Heading, Pick, Refusal, Result, Trigger, Verb, apply, stored,
};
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
