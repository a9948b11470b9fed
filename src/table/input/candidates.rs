//! Choosing among the characters whom a name could mean.
//!
//! Of those who share a name, the nearest is meant. Where several are as near, each is labelled
//! with their number, as `Elf #3`. Typing such a number also reaches a namesake who is further off.

use std::collections::{BTreeSet, HashMap};

use crate::ids::{CharacterId, UserId};
use crate::report::markdown;
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::post::PostText;
use crate::rules::model::character::ActorId;
use crate::table::error::{Result, TableError};
use crate::text::{PickError, Typed, fold, pick, pick_many, same_name};

/// Everyone whom some typed text could mean.
pub struct Candidates(pub Vec<NameCandidate>);

pub struct NameCandidate {
    pub character: FoundCharacter,
    pub nearness: Nearness,
    /// The name, or `Elf #3` where that alone would not tell them apart.
    pub label: Typed,
    owner: UserId,
    /// The label ends in their number.
    is_numbered: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FoundCharacter {
    /// In this table's conflict.
    Here(ActorId),
    Saved(CharacterId),
}

/// How close a character is to this table. The nearest comes first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Nearness {
    InTheConflict,
    /// The caller's own.
    Own,
    /// In the party, or in the scene.
    Member,
    /// Their player has brought them into a conflict here, or answered a call with them.
    Regular,
    /// Outside a campaign: whoever has only been made, or has spoken or rolled, in this channel.
    Visitor,
}

/// The nearest of those who have one name.
struct NearestNamesakes {
    nearness: Nearness,
    count: usize,
}

impl NameCandidate {
    pub(super) fn new(
        known: FoundCharacter,
        nearness: Nearness,
        name: Typed,
        owner: UserId,
    ) -> Self {
        Self { character: known, nearness, label: name, owner, is_numbered: false }
    }

    /// Whether this is their whole name, with their number or without.
    pub fn goes_by(&self, typed: &Typed) -> bool {
        same_name(self.label.as_str(), typed.as_str()) || same_name(self.name(), typed.as_str())
    }

    fn name(&self) -> &str {
        match self.label.as_str().rsplit_once(" #") {
            Some((name, _number)) if self.is_numbered => name,
            _ => self.label.as_str(),
        }
    }

    fn folded_label(&self) -> String {
        fold(self.label.as_str())
    }

    /// The candidate, with a number if they need one. `None` if a nearer namesake is meant.
    fn told_apart(self, nearest: &NearestNamesakes, typed: &Typed) -> Option<Self> {
        // Names in a conflict are all different.
        let FoundCharacter::Saved(id) = self.character else { return Some(self) };
        let numbered_label = Typed::from(format!("{} #{}", self.label.as_str(), id.0));
        let is_asked_for_by_number = has_the_number(typed, id)
            && fold(typed.as_str()).contains(&fold(numbered_label.as_str()));
        let is_among_the_nearest = self.nearness == nearest.nearness;

        if is_asked_for_by_number || (is_among_the_nearest && nearest.count > 1) {
            Some(Self { label: numbered_label, is_numbered: true, ..self })
        } else if is_among_the_nearest {
            Some(self)
        } else {
            None
        }
    }
}

impl Candidates {
    /// Those whom `typed` could mean, out of everyone in reach. They are given nearest first.
    pub(super) fn among(in_reach: Vec<NameCandidate>, typed: &Typed) -> Self {
        let nearest_by_name = nearest_by_name(&in_reach);
        let mut candidates = Vec::new();
        for candidate in in_reach {
            if let Some(nearest) = nearest_by_name.get(&candidate.folded_label()) {
                candidates.extend(candidate.told_apart(nearest, typed));
            }
        }

        // Nobody takes another's number by putting it in a name.
        let numbered = candidates.iter().filter(|candidate| candidate.is_numbered);
        let numbered_labels: BTreeSet<String> = numbered.map(NameCandidate::folded_label).collect();
        candidates.retain(|candidate| {
            candidate.is_numbered
                || candidate.nearness == Nearness::InTheConflict
                || !numbered_labels.contains(&candidate.folded_label())
        });
        Self(candidates)
    }

    /// The one whom a name means.
    pub fn one(&self, name: &Typed) -> Result<&NameCandidate> {
        let Self(candidates) = self;
        pick("character", name, candidates, |candidate| candidate.label.as_str())
            .map_err(|miss| self.refusal_for(miss))
    }

    /// Those whom a list of names means.
    pub fn several(&self, names: &Typed) -> Result<Vec<FoundCharacter>> {
        let Self(candidates) = self;
        let labelled: Vec<(FoundCharacter, &str)> = candidates
            .iter()
            .map(|candidate| (candidate.character, candidate.label.as_str()))
            .collect();
        pick_many("character", names, &labelled).map_err(|miss| self.refusal_for(miss))
    }

    /// Where a name could mean any of several namesakes, they are offered with their owners.
    fn refusal_for(&self, miss: PickError) -> TableError {
        let namesakes: Option<Vec<Markdown>> =
            miss.candidates().iter().map(|label| self.describe_namesake(label)).collect();
        match namesakes {
            Some(namesakes) if miss.is_ambiguous() => Denial::Namesakes(namesakes).into(),
            _ => miss.into(),
        }
    }

    /// `None` unless the label is a numbered one.
    fn describe_namesake(&self, label: &Typed) -> Option<Markdown> {
        let Self(candidates) = self;
        let candidate = candidates.iter().find(|candidate| candidate.label == *label)?;
        if !candidate.is_numbered {
            return None;
        }
        Some(Markdown(markdown(PostText::Namesake {
            label: label.clone(),
            owner: candidate.owner,
        })))
    }
}

/// For each folded name, the best nearness and how many candidates share it.
fn nearest_by_name(nearest_first: &[NameCandidate]) -> HashMap<String, NearestNamesakes> {
    let mut nearest_by_name = HashMap::new();
    for candidate in nearest_first {
        let nearest = nearest_by_name
            .entry(candidate.folded_label())
            .or_insert(NearestNamesakes { nearness: candidate.nearness, count: 0 });
        if candidate.nearness == nearest.nearness {
            nearest.count += 1;
        }
    }
    nearest_by_name
}

/// Whether a `#` in the text is followed by exactly this character's number.
fn has_the_number(typed: &Typed, id: CharacterId) -> bool {
    typed.as_str().split('#').skip(1).any(|after_the_sign| {
        let digits: String = after_the_sign.chars().take_while(char::is_ascii_digit).collect();
        digits.parse().map(CharacterId) == Ok(id)
    })
}
