//! Targets that are chosen by a rule, at the time of the action.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::rules::model::character::Cast;
use crate::text::{Typed, fold, same_name};

/// A rule for choosing a target, which is typed in place of a name.
#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum TargetRule {
    Nearest,
    Weakest,
    Random,
    /// Whoever has gone longest without being attacked.
    Spread,
}

impl TargetRule {
    /// As it is typed.
    pub fn word(self) -> &'static str {
        self.into()
    }

    /// The rule that was typed, unless a character has that for a name.
    pub fn read(typed: &Typed, cast: &Cast) -> Option<Self> {
        let text = fold(typed.as_str());
        let word = text.trim_start_matches("the ").replace("closest", "nearest");
        let pick = Self::VARIANTS.iter().copied().find(|pick| pick.word() == word)?;

        let is_a_name = cast.present().any(|(_, actor)| same_name(actor.name().as_str(), &text));
        if is_a_name { None } else { Some(pick) }
    }
}
