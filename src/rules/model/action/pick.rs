//! Targets that are chosen by a rule, at the time of the action.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::rules::model::*;
use crate::text::{Typed, same};

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Pick {
    Nearest,
    Weakest,
    Random,
    /// Whoever has gone longest without being attacked.
    Spread,
}

impl Pick {
    pub fn word(self) -> &'static str {
        self.into()
    }

    /// A character of that name wins.
    pub fn read(typed: &Typed, cast: &Cast) -> Option<Self> {
        let text = crate::text::fold(typed.as_str());
        let word = text.trim_start_matches("the ").replace("closest", "nearest");
        let pick = Self::VARIANTS.iter().copied().find(|it| it.word() == word)?;
        cast.present().all(|(_, it)| !same(it.name().as_str(), &text)).then_some(pick)
    }
}
