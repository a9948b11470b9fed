//! An action or a defence, as it was typed.

use super::{Action, Heading, TargetRule, Trigger, Verb};
use crate::ids::Identity;
use crate::rules::model::character::{ActorId, Cast};
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::{apply, stored};
use crate::text::{Authored, Typed};

/// The options of `/declare` or `/defend`, not yet checked. Whatever is kept to be done later, such
/// as a standing order, is kept in this form and checked when its time comes.
#[apply(stored!)]
#[derive(Default)]
pub struct ActionInput {
    /// The name of its verb.
    pub action: Option<Typed>,
    /// One name or several, or a rule such as `nearest`.
    pub target: Option<Typed>,
    /// What `target` meant, once it has been matched. It then stands in that option's place.
    pub targets: Vec<Identity>,
    /// Likewise, what `to` and `via` meant.
    pub heading: Option<Heading>,
    /// Likewise, what `when` meant.
    pub trigger: Option<Trigger>,
    /// The rule by which `targets` were chosen, or are yet to be.
    pub pick: Option<TargetRule>,
    /// A statistic, a weapon or an ability.
    pub with: Option<Typed>,
    /// Which of the verb's aims, or kinds, is meant.
    pub aim: Option<Typed>,
    /// What was picked from the menu of its choices. Typed ones come in `aim`.
    pub choices: Vec<Typed>,
    /// What was given in a form, as the name of what it makes. A typed one comes in `aim`.
    pub name: Option<Typed>,
    /// The rest of a group that was named for an action which is done together.
    pub helpers: Vec<Identity>,
    /// A statistic to add in place of the usual one.
    pub stat: Option<Typed>,
    /// A number to reach in place of the usual difficulty.
    pub against: Option<i64>,
    /// The player's prose.
    pub description: Option<Authored>,
    pub mods: Option<Typed>,
    /// Where to move.
    pub to: Option<Typed>,
    /// Squares to pass through on the way.
    pub via: Option<Typed>,
    /// A trigger to hold the action for.
    pub when: Option<Authored>,
    /// An ability's x, or how many actions to put into something that takes any number.
    pub spend: Option<u8>,
    /// The most damage to take on another track instead.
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
    pub is_unattended: bool,
    /// The character has prose for this turn already, so none is asked for.
    pub is_described: bool,
    /// A GM sent it, and needs nobody's approval.
    pub by_gm: bool,
}

impl ActionInput {
    /// Just a verb, with no options.
    pub fn of(verb: &Verb) -> Self {
        Self { action: Some(verb.as_str().into()), ..Self::default() }
    }

    /// The same input, for the bot to give when nobody is there to be asked.
    pub fn unattended(&self) -> Self {
        Self { is_unattended: true, ..self.clone() }
    }

    /// The rule by which its target is yet to be chosen.
    pub fn pending_target_rule(&self, cast: &Cast) -> Option<TargetRule> {
        match &self.target {
            Some(typed) => TargetRule::read(typed, cast),
            None if self.targets.is_empty() => self.pick,
            None => None,
        }
    }

    /// The characters whom it names. `verb` is only for the wording of a refusal.
    pub fn targets(&self, verb: &Verb, cast: &Cast) -> Result<Vec<ActorId>> {
        match &self.target {
            Some(typed) => Ok(cast.find_many(typed)?),
            None => self.targets.iter().map(|&who| find_again(who, verb, cast)).collect(),
        }
    }

    /// The input to keep for later: with the names that were typed replaced by what they meant for
    /// `action`, so that renaming someone changes nothing.
    pub fn matched(&self, action: &Action, cast: &Cast) -> Self {
        let pick = self.pending_target_rule(cast).or(self.pick);
        let targets = if pick.is_some() {
            // The rule will choose afresh.
            Vec::new()
        } else if self.target.is_some() {
            cast.identities(&action.targets)
        } else {
            self.targets.clone()
        };
        Self {
            target: None,
            targets,
            pick,
            to: None,
            via: None,
            heading: action.heading.clone(),
            when: None,
            trigger: action.trigger.clone(),
            replace: false,
            guided: false,
            ..self.clone()
        }
    }
}

/// A target who was matched earlier. One who has left since is refused as their name would be.
fn find_again(who: Identity, verb: &Verb, cast: &Cast) -> Result<ActorId> {
    if let Some(id) = cast.id_of(who) {
        if cast[id].present {
            return Ok(id);
        }
        if let Err(miss) = cast.find(&cast[id].name().as_str().into()) {
            return Err(miss.into());
        }
    }
    Err(Refusal::NoTargets(verb.clone()))
}
