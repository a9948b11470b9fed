//! Takes an ability's text apart. A phrase that cannot be read costs only itself.
//!
//! ```text
//! text   = [ condition { "," condition } ":" ] effect { ";" effect }
//! effect = phrase { ( "," | "and" ) phrase }
//! phrase = deed | how long | on whom | aim | condition | how often
//! ```
//!
//! `condition`, `effect`, `deed`, `aim`, `timing` and `formula` each read what they are named for.
//! They work on a phrase that `words` has reduced to bare words, among which `names` finds the
//! game's own.

mod aim;
mod condition;
mod deed;
mod effect;
mod formula;
mod names;
mod timing;
mod words;

use super::{AbilityReading, Clause};
use crate::rules::model::spec::{Spec, Term};
use crate::text::Typed;

/// The names that a text can use.
struct AbilityReader<'a> {
    spec: &'a Spec,
    /// Those beyond the game's own statistics.
    skills: &'a [Term],
}

impl AbilityReading {
    /// It never fails: what it cannot read is left to the GM.
    pub fn read(text: &str, spec: &Spec, skills: &[Term]) -> Self {
        let reader = AbilityReader { spec, skills };
        let (conditions, effects) = text.split_once([':', '：']).unwrap_or(("", text));

        let mut reading = Self::default();
        for condition in split_at_joints(conditions, &[",", ";", " and ", " & "]) {
            if !reader.read_timing(&condition, &mut reading) {
                reader.read_condition(condition, &mut reading);
            }
        }
        for effect in split_at_joints(effects, &[";", "\n", ". "]) {
            reader.read_effect(effect, &mut reading);
        }

        // A text with no effect was misread, so the GM gets it whole. Its costs are still paid.
        if reading.clauses.is_empty() {
            let clauses = vec![Clause::unread(text.into(), None)];
            let Self { costs, uses, pace, .. } = reading;
            return Self { clauses, costs, uses, pace, ..Self::default() };
        }
        reading
    }

    /// In a game whose abilities say their own pace, `speed` can say it for them.
    pub(super) fn read_speed(&mut self, speed: &Typed, spec: &Spec) {
        AbilityReader { spec, skills: &[] }.read_speed(speed, self);
    }
}

/// What stands between some joints, which match in any case.
fn split_at_joints(text: &str, joints: &[&str]) -> Vec<Typed> {
    // Lowering only ASCII letters keeps every position the same as in `text`.
    let lowered = text.to_ascii_lowercase();
    let mut pieces = Vec::new();
    let mut piece_start = 0;
    for (position, _) in text.char_indices() {
        if position >= piece_start
            && let Some(joint) =
                joints.iter().find(|joint| lowered[position..].starts_with(**joint))
        {
            pieces.push(Typed::from(&text[piece_start..position]));
            piece_start = position + joint.len();
        }
    }
    pieces.push(Typed::from(&text[piece_start..]));

    pieces.retain(|piece| !piece.as_str().trim_matches('.').is_empty());
    pieces
}
