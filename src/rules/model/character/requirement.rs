//! The `if` of a standing order.

use serde::{Deserialize, Serialize};

use crate::rules::model::*;
use crate::text::{Typed, fold, pick_word};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Requirement {
    Attack(Term),
    AtMost(Term, i32),
    AtLeast(Term, i32),
}

impl Requirement {
    /// Reads `ranged`, `Stamina <= 3` or `Minor wounds at least 2`, several with commas or `and`.
    pub fn parse(
        typed: &Typed,
        specs: (&Spec, &ModeSpec),
        is_a_defence: bool,
    ) -> Result<Vec<Self>> {
        let text = fold(typed.as_str()).replace(" and ", ",");
        let parts = text.split([',', ';', '&']).map(str::trim).filter(|part| !part.is_empty());
        let mut requirements = parts
            .map(|part| Self::read(part.trim_start_matches("if "), specs, is_a_defence))
            .collect::<Result<Vec<_>, _>>()?;
        requirements.sort();
        requirements.dedup();
        Ok(requirements)
    }

    fn read(text: &str, (spec, mode): (&Spec, &ModeSpec), is_a_defence: bool) -> Result<Self> {
        const FILLERS: [&str; 7] = ["my", "is", "are", "the", "an", "a", "against"];
        // Each with whether it means a low number, and what it adds to make the bound inclusive.
        const COMPARISONS: [(&str, bool, i32); 20] = [
            ("at or below", true, 0),
            ("at or above", false, 0),
            ("at most", true, 0),
            ("at least", false, 0),
            ("or less", true, 0),
            ("or below", true, 0),
            ("or more", false, 0),
            ("or above", false, 0),
            ("<=", true, 0),
            (">=", false, 0),
            ("≤", true, 0),
            ("≥", false, 0),
            ("less than", true, -1),
            ("more than", false, 1),
            ("below", true, -1),
            ("under", true, -1),
            ("above", false, 1),
            ("over", false, 1),
            ("<", true, -1),
            (">", false, 1),
        ];
        let bare = |text: &str| {
            Typed::from(
                text.split(' ')
                    .filter(|word| !word.is_empty() && !FILLERS.contains(word))
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        };
        let Some(digits) = text.split(|c: char| !c.is_ascii_digit()).find(|run| !run.is_empty())
        else {
            if !is_a_defence {
                return Err(Refusal::Requirement(text.into()));
            }
            let find = |text| {
                pick_word("kind of attack", &bare(text), mode.kinds_of_attack.clone(), |kind| {
                    kind.as_str()
                })
            };
            return Ok(Self::Attack(find(text).or_else(|_| {
                find(text.trim_end_matches(['s', '.']).trim_end_matches("attack"))
            })?));
        };
        let unreadable = || Refusal::Requirement(text.into());
        let (words, is_low, step) = COMPARISONS
            .into_iter()
            .find(|(words, ..)| text.contains(words))
            .ok_or_else(unreadable)?;
        let bound = i32::from(digits.parse::<u16>().map_err(|_| unreadable())?) + step;
        let track =
            spec.find_track(mode, &bare(&text.replacen(digits, " ", 1).replacen(words, " ", 1)))?;
        Ok(if is_low { Self::AtMost(track, bound) } else { Self::AtLeast(track, bound) })
    }
}
