//! Reading a requirement as a player types it, in an order's `if` or in an ability.

use crate::rules::model::*;
use crate::text::{Typed, fold, pick_word};

impl Requirement {
    /// Reads `ranged`, `Stamina <= 3` or `Minor wounds at least 2`, several with commas or `and`.
    pub fn parse(typed: &Typed, specs: (&Spec, &ModeSpec), defends: bool) -> Result<Vec<Self>> {
        let text = fold(typed.as_str()).replace(" and ", ",");
        let parts = text.split([',', ';', '&']).map(str::trim).filter(|part| !part.is_empty());
        let mut requirements = parts
            .map(|part| Self::read(part.trim_start_matches("if "), specs, defends))
            .collect::<Result<Vec<_>, _>>()?;
        // Two orders with the same requirements must be seen to have them.
        requirements.sort_by_cached_key(Self::place_in_an_order);
        requirements.dedup();
        Ok(requirements)
    }

    fn place_in_an_order(&self) -> (u8, Term, i32) {
        match self {
            Self::Attack(kind) => (0, kind.clone(), 0),
            Self::AtMost(track, bound) => (1, track.clone(), *bound),
            Self::AtLeast(track, bound) => (2, track.clone(), *bound),
            _ => Default::default(),
        }
    }

    fn read(text: &str, (spec, mode): (&Spec, &ModeSpec), is_a_defence: bool) -> Result<Self> {
        if text.contains(|c: char| c.is_ascii_digit()) || !is_a_defence {
            return Self::bound(text, |track| spec.find_track(&mode.tracks, track));
        }
        let find = |text| {
            pick_word("kind of attack", &bare(text), &mode.kinds_of_attack, |it| it.as_str())
        };
        let singular = text.trim_end_matches(['s', '.']).trim_end_matches("attack");
        Ok(Self::Attack(find(text).or_else(|_| find(singular))?.clone()))
    }

    /// Reads `stamina below 4`, which is folded.
    pub fn bound(text: &str, track: impl Fn(&Typed) -> Result<Term>) -> Result<Self> {
        // By whether they mean a low number, and what they add to make the bound inclusive.
        const COMPARISONS: [(&[&str], bool, i32); 4] = [
            (&["at or below", "at most", "or less", "or below", "<=", "≤"], true, 0),
            (&["at or above", "at least", "or more", "or above", ">=", "≥"], false, 0),
            (&["less than", "below", "under", "<"], true, -1),
            (&["more than", "above", "over", ">"], false, 1),
        ];

        let unreadable = || Refusal::Requirement(text.into());
        let digits = text
            .split(|c: char| !c.is_ascii_digit())
            .find(|run| !run.is_empty())
            .ok_or_else(unreadable)?;
        let found = COMPARISONS.into_iter().find_map(|(ways, is_low, step)| {
            Some((*ways.iter().find(|words| text.contains(**words))?, is_low, step))
        });
        let (words, is_low, step) = found.ok_or_else(unreadable)?;
        let bound = i32::from(digits.parse::<u16>().map_err(|_| unreadable())?) + step;
        let track = track(&bare(&text.replacen(digits, " ", 1).replacen(words, " ", 1)))?;
        Ok(if is_low { Self::AtMost(track, bound) } else { Self::AtLeast(track, bound) })
    }
}

fn bare(text: &str) -> Typed {
    const FILLERS: [&str; 7] = ["my", "is", "are", "the", "an", "a", "against"];
    Vec::from_iter(text.split_whitespace().filter(|word| !FILLERS.contains(word))).join(" ").into()
}
