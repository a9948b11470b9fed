//! Reading a requirement as a player types it, in an order's `if` or in an ability.

use super::Requirement;
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::spec::{ModeSpec, Spec, Term};
use crate::text::{Typed, fold, pick_word};

/// One way to compare a track with a number.
struct BoundWording {
    spellings: &'static [&'static str],
    requirement: fn(Term, i32) -> Requirement,
    /// What is added to the number to make the bound inclusive.
    adjustment: i32,
}

/// The inclusive ones come first, because `at or below` has `below` in it.
const BOUND_WORDINGS: [BoundWording; 4] = [
    BoundWording {
        spellings: &["at or below", "at most", "or less", "or below", "<=", "≤"],
        requirement: Requirement::AtMost,
        adjustment: 0,
    },
    BoundWording {
        spellings: &["at or above", "at least", "or more", "or above", ">=", "≥"],
        requirement: Requirement::AtLeast,
        adjustment: 0,
    },
    BoundWording {
        spellings: &["less than", "below", "under", "<"],
        requirement: Requirement::AtMost,
        adjustment: -1,
    },
    BoundWording {
        spellings: &["more than", "above", "over", ">"],
        requirement: Requirement::AtLeast,
        adjustment: 1,
    },
];

impl Requirement {
    /// Reads `ranged`, `Stamina <= 3` or `Minor wounds at least 2`, or several with commas or
    /// `and`. Only an order for a defence can name a kind of attack.
    pub fn parse(
        typed: &Typed,
        (spec, mode): (&Spec, &ModeSpec),
        is_for_a_defence: bool,
    ) -> Result<Vec<Self>> {
        let text = fold(typed.as_str()).replace(" and ", ",");
        let mut requirements = Vec::new();
        for part in text.split([',', ';', '&']).map(str::trim).filter(|part| !part.is_empty()) {
            let part = part.trim_start_matches("if ");
            let has_a_number = part.contains(|c: char| c.is_ascii_digit());
            requirements.push(if is_for_a_defence && !has_a_number {
                Self::Attack(read_kind_of_attack(part, mode)?)
            } else {
                Self::read_bound(part, |track| spec.find_track(&mode.tracks, track))?
            });
        }

        // Two orders with the same requirements must compare equal, however they were typed.
        requirements.sort_by_cached_key(Self::sort_key);
        requirements.dedup();
        Ok(requirements)
    }

    fn sort_key(&self) -> impl Ord + use<> {
        match self {
            Self::Attack(kind) => (0, kind.clone(), 0),
            Self::AtMost(track, bound) => (1, track.clone(), *bound),
            Self::AtLeast(track, bound) => (2, track.clone(), *bound),
            _ => (0, Term::default(), 0),
        }
    }

    /// Reads `stamina below 4`. The text must be folded.
    pub fn read_bound(text: &str, find_track: impl Fn(&Typed) -> Result<Term>) -> Result<Self> {
        let unreadable = || Refusal::Requirement(text.into());
        let mut digit_runs = text.split(|c: char| !c.is_ascii_digit());
        let digits = digit_runs.find(|run| !run.is_empty()).ok_or_else(unreadable)?;
        let (wording, spelling) = find_bound_wording(text).ok_or_else(unreadable)?;
        let number: u16 = digits.parse().map_err(|_| unreadable())?;

        let rest = text.replacen(digits, " ", 1).replacen(spelling, " ", 1);
        let track = find_track(&without_fillers(&rest))?;
        Ok((wording.requirement)(track, i32::from(number) + wording.adjustment))
    }
}

/// The wording that a text uses, and how it spells that.
fn find_bound_wording(text: &str) -> Option<(BoundWording, &'static str)> {
    for wording in BOUND_WORDINGS {
        if let Some(spelling) = wording.spellings.iter().find(|spelling| text.contains(**spelling))
        {
            return Some((wording, spelling));
        }
    }
    None
}

/// `ranged`, or `ranged attacks`
fn read_kind_of_attack(text: &str, mode: &ModeSpec) -> Result<Term> {
    let find = |text: &str| {
        let kinds = &mode.kinds_of_attack;
        pick_word("kind of attack", &without_fillers(text), kinds, |kind| kind.as_str())
    };
    let without_the_noun = text.trim_end_matches(['s', '.']).trim_end_matches("attack");
    Ok(find(text).or_else(|_| find(without_the_noun))?.clone())
}

fn without_fillers(text: &str) -> Typed {
    const FILLERS: [&str; 7] = ["my", "is", "are", "the", "an", "a", "against"];
    let words: Vec<&str> = text.split_whitespace().filter(|word| !FILLERS.contains(word)).collect();
    words.join(" ").into()
}
