//! Reads one effect, such as `Daze and Stagger, 2 rounds, range 5`, into clauses.
//!
//! A phrase that says only how long, or on whom, holds for each of the effect's clauses that does
//! not say that for itself.

use super::condition::{PAYING_VERBS, starts_a_condition};
use super::words::BareWords;
use super::{AbilityReader, split_at_joints};
use crate::rules::model::ability::{
    AbilityReading, Clause, ClauseKind, Magnitude, OpposedAbilities, StatusForm, Whom,
};
use crate::text::Typed;

/// In one ability, since each may be a roll of its own. Any more are left to the GM.
const MOST_FORMULAS: usize = 5;

/// An effect, as far as its phrases have been read.
#[derive(Default)]
struct EffectSoFar {
    /// It starts as `spend 1 STR and 2 SPR to …` does.
    is_led_by_a_cost: bool,
    clauses: Vec<Clause>,
    duration: Option<StatedDuration>,
    whom: Option<Whom>,
}

struct StatedDuration {
    rounds: Magnitude,
    /// The phrase that stated it, for the GM if no clause can be timed.
    phrase: Typed,
}

impl AbilityReader<'_> {
    pub fn read_effect(&self, text: Typed, reading: &mut AbilityReading) {
        // A name may have a joint in it, as `Cut and run` has.
        if let Some(status) = self.status_called(&text)
            && status.form != StatusForm::Valued
        {
            let kind = ClauseKind::Give { status, strength: None, opponent: None };
            reading.clauses.push(Clause { kind, formula: None, rounds: None, whom: None });
            return;
        }

        let lowered = text.as_str().to_ascii_lowercase();
        let is_led_by_a_cost = PAYING_VERBS.iter().any(|verb| lowered.starts_with(verb));
        let mut effect = EffectSoFar { is_led_by_a_cost, ..EffectSoFar::default() };

        let phrases = effect.split_into_phrases(&text);
        let phrase_count = phrases.len();
        for phrase in phrases {
            self.read_phrase(phrase, &mut effect, reading);
        }

        let is_wholly_unread =
            effect.clauses.len() == phrase_count && effect.clauses.iter().all(Clause::is_unread);
        if is_wholly_unread {
            let whom = effect.clauses.iter().find_map(|clause| clause.whom);
            reading.clauses.push(Clause::unread(text, whom));
        } else {
            reading.clauses.extend(effect.into_clauses());
        }
    }

    fn read_phrase(&self, phrase: Typed, effect: &mut EffectSoFar, reading: &mut AbilityReading) {
        if self.read_timing(&phrase, reading) {
            return;
        }
        let bare = BareWords::of(phrase.as_str(), self.spec);
        let all_words = bare.words();
        let (words, rounds) = split_off_rounds(&all_words);

        if self.is_a_condition(words, effect) {
            self.read_condition(phrase, reading);
            return;
        }

        if words.is_empty() {
            effect.whom = bare.whom.or(effect.whom);
        } else if let Some(aim) = self.aim(words, bare.whom, &effect.clauses) {
            let is_never_rolled = self.spec.lexicon.opposed_abilities == OpposedAbilities::Never;
            if is_never_rolled && aim.is_about_a_roll() {
                effect.clauses.push(Clause::unread(phrase, None));
                return;
            }
            aim.add_to(reading);
        } else {
            let mut clauses = self.plain_clauses(&phrase, effect);
            let formulas =
                reading.clauses.iter().chain(&effect.clauses).flat_map(|clause| &clause.formula);
            if clauses.is_empty() && formulas.count() < MOST_FORMULAS {
                clauses.extend(self.clause_with_a_formula(&phrase, effect));
            }
            if clauses.is_empty() {
                effect.clauses.push(Clause::unread(phrase, bare.whom));
                return;
            }
            effect.clauses.extend(clauses);
        }

        if let Some(rounds) = rounds {
            effect.duration = Some(StatedDuration { rounds, phrase });
        }
    }

    /// Gives none if the phrase cannot be read.
    fn plain_clauses(&self, phrase: &Typed, effect: &EffectSoFar) -> Vec<Clause> {
        let bare = BareWords::of(phrase.as_str(), self.spec);
        let all_words = bare.words();
        let (words, rounds) = split_off_rounds(&all_words);
        let deeds = match self.further_healing(&bare, words, effect) {
            Some(deeds) => deeds,
            None => self.deeds(phrase, &bare, words),
        };
        deeds.into_iter().map(|deed| clause(deed, rounds, &bare)).collect()
    }

    fn clause_with_a_formula(&self, phrase: &Typed, effect: &EffectSoFar) -> Option<Clause> {
        self.formulas_in(phrase).into_iter().find_map(|found| {
            let clauses = self.plain_clauses(&found.plain_phrase, effect);
            let [plain]: [Clause; 1] = clauses.try_into().ok()?;
            let kind = found.as_its_amount(plain.kind)?;
            Some(Clause { kind, formula: Some(found.formula), ..plain })
        })
    }

    fn is_a_condition(&self, words: &[&str], effect: &EffectSoFar) -> bool {
        let is_among_the_costs = effect.is_led_by_a_cost && effect.clauses.is_empty();
        match words {
            [first, ..] if starts_a_condition(first) => true,
            [_amount, track] if is_among_the_costs => self.spent_track(&[track]).is_some(),
            _ => false,
        }
    }

    /// The second phrase of `heal 1 Minor and 1 Major`, which has no verb of its own.
    fn further_healing(
        &self,
        bare: &BareWords,
        words: &[&str],
        effect: &EffectSoFar,
    ) -> Option<Vec<ClauseKind>> {
        let follows_healing = matches!(effect.clauses.last()?.kind, ClauseKind::Heal(..));
        let is_damage = bare.full_text.contains("dmg") || bare.full_text.contains("damage");
        if follows_healing && !is_damage { self.amounts_healed(words) } else { None }
    }
}

impl EffectSoFar {
    fn split_into_phrases(&self, text: &Typed) -> Vec<Typed> {
        let mut joints = vec![",", " and ", " & ", " then "];
        if self.is_led_by_a_cost {
            joints.push(" to ");
        }
        let text = text.as_str().replace(" with ", ", with ").replace(" using ", ", using ");
        split_at_joints(&text, &joints)
    }

    fn into_clauses(self) -> Vec<Clause> {
        let mut clauses = self.clauses;
        let rounds = self.duration.as_ref().map(|duration| duration.rounds);
        for clause in &mut clauses {
            clause.rounds =
                if clause.kind.can_be_timed() { clause.rounds.or(rounds) } else { None };
            clause.whom = clause.whom.or(self.whom);
        }

        // Damage that goes on for some rounds is more than the bot can play.
        if let Some(duration) = self.duration
            && clauses.iter().all(|clause| clause.rounds.is_none())
        {
            clauses.push(Clause::unread(duration.phrase, None));
        }
        clauses
    }
}

/// Parts `daze 2 rounds` into `daze` and 2.
fn split_off_rounds<'a>(words: &'a [&'a str]) -> (&'a [&'a str], Option<Magnitude>) {
    if let [rest @ .., count, "round" | "rounds"] = words
        && let Some(rounds) = Magnitude::read_positive(count)
    {
        return (rest, Some(rounds));
    }
    (words, None)
}

fn clause(deed: ClauseKind, rounds: Option<Magnitude>, bare: &BareWords) -> Clause {
    let mut clause = Clause { kind: deed, formula: None, rounds, whom: bare.whom };
    // Harm usually falls on the target, but `gain Reckless` and `take 1 DMG` are the user's own.
    let is_received = bare.full_text.starts_with("gain ") || bare.full_text.starts_with("take ");
    if clause.whom.is_none() && is_received && (clause.harms() || clause.may_help_or_harm()) {
        clause.whom = Some(Whom::User);
    }
    clause
}
