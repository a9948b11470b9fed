//! Improvise, the action that every game has for whatever is made up on the spot.
//!
//! Its `with` is an ability's text. The action carries that ability, and its game plays it as it
//! would one from the sheet.

use super::Situation;
use crate::rules::model::action::{LegalAction, Spend, Verb};
use crate::rules::model::character::ActorId;
use crate::text::same_name;

impl Situation<'_> {
    /// Adds it to a character's actions, unless they have one of their own by that name. `shape`
    /// has what it costs in their game, and whether it may be rolled.
    pub fn offer_to_improvise(
        &self,
        id: ActorId,
        shape: LegalAction,
        legal_actions: &mut Vec<LegalAction>,
    ) {
        let verb = Verb::IMPROVISE;
        if legal_actions.iter().any(|legal| same_name(legal.verb.as_str(), verb.as_str())) {
            return;
        }
        let targets = Some(self.anyone(id).several_if(true));
        legal_actions.push(LegalAction { verb, targets, spend: Spend::Optional, ..shape });
    }
}

impl LegalAction {
    /// The shape of an improvised action, in a conflict where an ability can be rolled.
    pub fn improvised_with_a_roll(cost: u8) -> Self {
        Self { cost, may_roll: true, takes_a_stat: true, ..Self::default() }
    }
}
