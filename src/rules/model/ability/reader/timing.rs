//! Reads a phrase about how often or when an ability is used: `once per rest` or `bonus action`.

use super::AbilityReader;
use super::words::{BareWords, in_digits, without};
use crate::rules::model::ability::{AbilityCost, AbilityPace, AbilityReading, Magnitude};
use crate::rules::model::character::{Period, RestLength, Uses};
use crate::rules::model::spec::Term;
use crate::text::{Typed, fold};

const WORDS_FOR_A_CONFLICT: [&str; 5] = ["conflict", "fight", "combat", "battle", "encounter"];

impl AbilityReader<'_> {
    /// Says whether the phrase was of this kind.
    pub fn read_timing(&self, phrase: &Typed, reading: &mut AbilityReading) -> bool {
        if reading.uses.is_none()
            && let Some(uses) = self.uses(phrase)
        {
            reading.uses = Some(uses);
            return true;
        }
        let bare = BareWords::of(phrase.as_str(), self.spec);
        self.read_pace(&without(&bare.words(), &["as"]), reading)
    }

    /// An ability's `speed`, which can say all that its text can, and also a bare number.
    pub fn read_speed(&self, speed: &Typed, reading: &mut AbilityReading) {
        let bare = BareWords::of(speed.as_str(), self.spec);
        let words = match bare.words()[..] {
            ["free"] => vec!["0", "actions"],
            ["single"] => vec!["1", "action"],
            ["double"] => vec!["2", "actions"],
            ["bonus"] => vec!["bonus", "action"],
            [count] if count.parse::<u8>().is_ok() => vec![count, "actions"],
            _ => bare.words(),
        };
        self.read_pace(&words, reading);
    }

    /// `once per fight`, `3 times a day` or `2/short rest`
    fn uses(&self, phrase: &Typed) -> Option<Uses> {
        let text = fold(phrase.as_str()).replace('/', " per ").replace(['(', ')', '.'], "");
        let words: Vec<&str> = text.split_whitespace().collect();
        let words = without(&words, &["only", "usable", "time", "times", "use", "uses"]);
        let [count, "per" | "a" | "an" | "each" | "every", period @ ..] = &words[..] else {
            return None;
        };
        let most = match *count {
            "once" => 1,
            "twice" => 2,
            "thrice" => 3,
            count => in_digits(count).parse().ok().filter(|most| (1..=99).contains(most))?,
        };
        Some(Uses { most, period: self.period(period)? })
    }

    fn period(&self, words: &[&str]) -> Option<Period> {
        if let Some(length) = self.rest_of_the_game(words) {
            return Some(Period::Rest(length));
        }
        let has_one_kind_of_rest = self.spec.rests.is_empty();
        match words {
            ["turn"] => Some(Period::Turn),
            ["round"] => Some(Period::Round),
            [word] if WORDS_FOR_A_CONFLICT.contains(word) => Some(Period::Conflict),
            ["rest"] | ["short", "or", "long", "rest"] => Some(Period::Rest(RestLength::SHORTEST)),
            ["day"] | ["short" | "long", "rest"] if has_one_kind_of_rest => {
                Some(Period::Rest(RestLength::FULL))
            }
            ["day"] => self.rest_of_the_game(&["long"]).map(Period::Rest),
            _ => None,
        }
    }

    /// `short rest` and `short` are the same, whichever of them the game says.
    fn rest_of_the_game(&self, words: &[&str]) -> Option<RestLength> {
        let wanted = words.join(" ");
        let is_meant = |name: &Term| {
            fold(name.as_str()).trim_end_matches(" rest") == wanted.trim_end_matches(" rest")
        };
        let place = self.spec.rests.iter().position(is_meant)?;
        Some(RestLength(u8::try_from(place).ok()?))
    }

    /// A kind of action that the game has a track for is paid from that track.
    fn read_pace(&self, words: &[&str], reading: &mut AbilityReading) -> bool {
        if !self.spec.lexicon.abilities_say_their_pace || reading.pace.is_some() {
            return false;
        }
        let track = match words {
            [kind, "action"] => self.spent_track(words).or_else(|| self.spent_track(&[kind])),
            ["reaction"] => self.spent_track(words),
            _ => None,
        };
        let pace = match words {
            ["reaction" | "anytime"] | ["any", "time"] | ["at", "any", "time"] => {
                AbilityPace::AnyTime
            }
            ["action"] => AbilityPace::Usual,
            ["bonus" | "free" | "no", "action"] => AbilityPace::Actions(0),
            [_, "action"] if self.spent_track(words).is_some() => AbilityPace::Actions(0),
            [count, "action" | "actions" | "ap"] => match count.parse() {
                Ok(1) if words[1] == "action" => AbilityPace::Usual,
                Ok(count) => AbilityPace::Actions(count),
                Err(_) => return false,
            },
            _ => return false,
        };
        reading.pace = Some(pace);
        if let Some(track) = track {
            reading.costs.push(AbilityCost { amount: Magnitude { fixed: 1, times_x: 0 }, track });
        }
        true
    }
}
