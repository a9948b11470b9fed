//! What a held action is waiting for.

use serde::{Deserialize, Serialize};

use crate::rules::model::*;
use crate::text::{Authored, fold};

/// Something about an action that the bot can see for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cue {
    Moves,
    ComesInRange,
    Attacks,
    Charges,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trigger {
    Seen {
        /// `None` is any opponent.
        who: Option<ActorId>,
        cue: Cue,
        /// Only when the action is aimed at the holder.
        at_me: bool,
    },
    /// Only the GM can tell.
    Words(Authored),
}

const PHRASES: [(&str, Cue); 9] = [
    ("moves", Cue::Moves),
    ("comes in range", Cue::ComesInRange),
    ("attacks", Cue::Attacks),
    ("charges", Cue::Charges),
    ("comes into range", Cue::ComesInRange),
    ("comes within range", Cue::ComesInRange),
    ("gets in range", Cue::ComesInRange),
    ("is in range", Cue::ComesInRange),
    ("enters range", Cue::ComesInRange),
];

const ANYONE: [&str; 10] = [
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
const THEY: [&str; 5] = ["they", "he", "she", "it", "target"];

impl Trigger {
    /// The usual way to say each cue.
    pub fn phrases() -> impl Iterator<Item = &'static str> {
        PHRASES.iter().take(4).map(|(phrase, _)| *phrase)
    }

    /// "They" are the `target` of the held action, if it has one.
    pub fn parse(words: &Authored, cast: &Cast, target: Option<ActorId>) -> Result<Self> {
        let text = fold(words.text.as_str());
        let lead = ["when ", "if ", "as soon as ", "once "]
            .iter()
            .find_map(|word| text.strip_prefix(word));
        let text = lead.unwrap_or(&text).trim_end_matches(['.', '!']);
        let aimed = [" at me", " me"].iter().find_map(|ending| text.strip_suffix(ending));
        let seen = PHRASES.iter().find_map(|&(phrase, cue)| {
            let (verb, rest) = phrase.split_at(phrase.find(' ').unwrap_or(phrase.len()));
            let plural =
                [if verb == "is" { "are" } else { verb.trim_end_matches('s') }, rest].concat();
            let subject = [phrase, &plural]
                .iter()
                .find_map(|it| aimed.unwrap_or(text).strip_suffix(it)?.strip_suffix(' '))?;
            let bare = ["the ", "an ", "a ", "any ", "my "]
                .iter()
                .find_map(|word| subject.strip_prefix(word))
                .unwrap_or(subject);
            let named = || cast.find(&subject.into()).or_else(|_| cast.find(&bare.into())).ok();
            let who = match bare {
                _ if ANYONE.contains(&bare) => None,
                _ if THEY.contains(&bare) => target,
                _ => Some(named()?),
            };
            Some(Self::Seen { who, cue, at_me: aimed.is_some() })
        });
        Authored::checked(Some(words))?;
        Ok(seen.unwrap_or_else(|| Self::Words(words.clone())))
    }

    /// What it waits for.
    pub fn told(&self, cast: &Cast) -> Phrase {
        match *self {
            Self::Words(ref words) => Phrase::HeldFor(words.clone()),
            Self::Seen { who, cue, at_me } => {
                let phrase = PHRASES.iter().find(|(_, known)| *known == cue).map_or("", |it| it.0);
                Phrase::HeldUntil {
                    who: who.map(|id| cast[id].name().clone()),
                    cue: Term::fixed(phrase),
                    at_them: at_me,
                }
            }
        }
    }
}
