//! What a held action is waiting for.
//!
//! The bot reads a trigger of the form "when *someone* *does something* (at me)", and fires the
//! action itself. Any other words are kept as they are, and the GM fires it.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::rules::model::character::{ActorId, Cast};
use crate::rules::model::fact::{Phrase, Result};
use crate::rules::model::spec::Term;
use crate::text::{Authored, fold};

/// What sets a held action off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trigger {
    /// Something that the bot can see for itself.
    Seen {
        /// `None` is any opponent.
        who: Option<ActorId>,
        cue: Cue,
        /// Only when their action is aimed at the holder.
        at_me: bool,
    },
    /// Only the GM can tell when these words come true.
    Words(Authored),
}

/// Something about an action that the bot can see, and that a held action can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
pub enum Cue {
    Moves,
    ComesInRange,
    Attacks,
    Charges,
}

/// The words that may come before a trigger.
const CONJUNCTIONS: [&str; 4] = ["when ", "if ", "as soon as ", "once "];
const ARTICLES: [&str; 5] = ["the ", "an ", "a ", "any ", "my "];
const WORDS_FOR_ANY_OPPONENT: [&str; 10] = [
    "someone",
    "somebody",
    "anyone",
    "anybody",
    "anything",
    "something",
    "enemies",
    "enemy",
    "opponent",
    "foe",
];
const WORDS_FOR_THE_TARGET: [&str; 5] = ["they", "he", "she", "it", "target"];

impl Trigger {
    /// In the words, "they" are the `target` of the held action, if it has one.
    pub fn parse(words: &Authored, cast: &Cast, target: Option<ActorId>) -> Result<Self> {
        Authored::checked_as_a_label(Some(words))?;
        let seen = Self::read_seen(&fold(words.text.as_str()), cast, target);
        Ok(seen.unwrap_or_else(|| Self::Words(words.clone())))
    }

    fn read_seen(text: &str, cast: &Cast, target: Option<ActorId>) -> Option<Self> {
        let clause = without_prefix(text, &CONJUNCTIONS).trim_end_matches(['.', '!']);
        let before_me = clause.strip_suffix(" at me").or_else(|| clause.strip_suffix(" me"));
        let at_me = before_me.is_some();
        let (subject, cue) = split_off_cue(before_me.unwrap_or(clause))?;

        let noun = without_prefix(subject, &ARTICLES);
        let who = if WORDS_FOR_ANY_OPPONENT.contains(&noun) {
            None
        } else if WORDS_FOR_THE_TARGET.contains(&noun) {
            target
        } else {
            // An article may be part of a name.
            let named = cast.find(&subject.into()).or_else(|_| cast.find(&noun.into()));
            Some(named.ok()?)
        };
        Some(Self::Seen { who, cue, at_me })
    }

    /// The usual way to say each cue, for suggestions.
    pub fn phrases() -> impl Iterator<Item = &'static str> {
        Cue::VARIANTS.iter().map(|cue| cue.usual_phrase())
    }

    /// What the table is told that the action is held for.
    pub fn told(&self, cast: &Cast) -> Phrase {
        match self {
            Self::Words(words) => Phrase::HeldFor(words.clone()),
            Self::Seen { who, cue, at_me } => Phrase::HeldUntil {
                who: who.map(|id| cast[id].name().clone()),
                cue: Term::fixed(cue.usual_phrase()),
                at_them: *at_me,
            },
        }
    }
}

impl Cue {
    fn usual_phrase(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::ComesInRange => "comes in range",
            Self::Attacks => "attacks",
            Self::Charges => "charges",
        }
    }

    /// Every way to say it, of one character and of several.
    fn spellings(self) -> &'static [&'static str] {
        match self {
            Self::Moves => &["moves", "move"],
            Self::ComesInRange => &[
                "comes in range",
                "come in range",
                "comes into range",
                "come into range",
                "comes within range",
                "come within range",
                "gets in range",
                "get in range",
                "is in range",
                "are in range",
                "enters range",
                "enter range",
            ],
            Self::Attacks => &["attacks", "attack"],
            Self::Charges => &["charges", "charge"],
        }
    }
}

/// Splits `the troll attacks` into its subject and its cue.
fn split_off_cue(clause: &str) -> Option<(&str, Cue)> {
    for &cue in Cue::VARIANTS {
        for spelling in cue.spellings() {
            let subject = clause.strip_suffix(spelling).and_then(|rest| rest.strip_suffix(' '));
            if let Some(subject) = subject {
                return Some((subject, cue));
            }
        }
    }
    None
}

fn without_prefix<'a>(text: &'a str, prefixes: &[&str]) -> &'a str {
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text)
}
