//! Reads one of an ability's conditions, which is either a cost or a prerequisite.

use super::AbilityReader;
use super::words::{BareWords, without};
use crate::rules::model::ability::{AbilityCost, AbilityReading, Magnitude, Whom};
use crate::rules::model::fact::Refusal;
use crate::rules::model::requirement::Requirement;
use crate::text::Typed;

pub const PAYING_VERBS: [&str; 5] = ["spend", "spends", "pay", "cost", "costs"];
const PROVISOS: [&str; 8] =
    ["if", "while", "when", "whenever", "only", "must", "after", "requires"];

/// Whether a phrase that starts with this word is a condition, even among the effects.
pub fn starts_a_condition(word: &str) -> bool {
    PAYING_VERBS.contains(&word) || PROVISOS.contains(&word) || word == "unless"
}

impl AbilityReader<'_> {
    pub fn read_condition(&self, phrase: Typed, reading: &mut AbilityReading) {
        let bare = BareWords::of(phrase.as_str(), self.spec);
        let words = without(&without(&bare.words(), &PROVISOS), &PAYING_VERBS);

        if bare.whom != Some(Whom::Target)
            && !words.is_empty()
            && let Some(costs) = self.one_cost(&bare, &words).or_else(|| self.costs(&words))
        {
            reading.costs.extend(costs);
            return;
        }
        let prerequisite = self.prerequisite(&bare, &words);
        reading.prerequisites.push(prerequisite.unwrap_or(Requirement::Unread(phrase)));
    }

    /// `1 Spell slots`, from something that may have several words to its name.
    fn one_cost(&self, bare: &BareWords, words: &[&str]) -> Option<Vec<AbilityCost>> {
        let (amount, name) = words.split_first()?;
        let amount = Magnitude::read_positive(amount)?;
        let lexicon = &self.spec.lexicon;
        let says_to_pay = PAYING_VERBS.iter().any(|verb| bare.full_text.starts_with(verb));
        let track = match self.term_among(name, lexicon.spent.iter().chain(&lexicon.also_spent)) {
            Some(track) => track,
            None if says_to_pay => self.coined_track(name)?,
            None => return None,
        };
        Some(vec![AbilityCost { amount, track }])
    }

    /// `1 STR`, or `1 STR 2 SPR`
    fn costs(&self, words: &[&str]) -> Option<Vec<AbilityCost>> {
        let mut costs = Vec::new();
        for pair in words.chunks(2) {
            let (amount, track) = pair.split_first()?;
            let amount = Magnitude::read_positive(amount)?;
            costs.push(AbilityCost { amount, track: self.spent_track(track)? });
        }
        Some(costs)
    }

    /// `successful dodge`, `not Wounded`, `target Staggered` or `STM below 4`
    fn prerequisite(&self, bare: &BareWords, words: &[&str]) -> Option<Requirement> {
        let whom = bare.whom.unwrap_or(Whom::User);
        if whom == Whom::Team {
            return None;
        }
        match words {
            ["successful" | "win" | "wins" | "winning" | "won", defence @ ..] => {
                self.term_among(defence, &self.spec.lexicon.defences).map(Requirement::Wins)
            }
            ["not" | "unless", status @ ..] => {
                Some(Requirement::Status { whom, name: self.status(status)?.name, is_borne: false })
            }
            _ => match self.status(words) {
                Some(status) => {
                    Some(Requirement::Status { whom, name: status.name, is_borne: true })
                }
                None if whom == Whom::User => self.bound_on_a_track(&bare.full_text),
                None => None,
            },
        }
    }

    fn bound_on_a_track(&self, text: &str) -> Option<Requirement> {
        let lexicon = &self.spec.lexicon;
        let find_track = |typed: &Typed| {
            let bare = BareWords::of(typed.as_str(), self.spec);
            let words = without(&without(&bare.words(), &PROVISOS), &["falls", "drops"]);
            let track = self.term_among(&words, lexicon.healed.iter().chain(&lexicon.spent));
            track.ok_or_else(|| Refusal::Requirement(typed.clone()))
        };
        Requirement::read_bound(text, find_track).ok()
    }
}
