//! A post's entries sorted into passages, each of which is one character's or nobody's.

use super::passage::{Medium, OpenPassage, Passage};
use crate::rules::model::fact::{Audience, Entry, Fact, Named, Performance, Validity};

/// The passages of a post in its channel.
pub fn story<'a>(
    entries: impl IntoIterator<Item = (&'a Entry, Validity)>,
    audience: Audience,
) -> Vec<Passage> {
    story_in(Medium::Channel, entries, audience)
}

pub fn story_in<'a>(
    medium: Medium,
    entries: impl IntoIterator<Item = (&'a Entry, Validity)>,
    audience: Audience,
) -> Vec<Passage> {
    let mut story = OpenStory { medium, passages: Vec::new(), latest_speech: 0 };
    for (entry, validity) in entries {
        let fact = audience.view_entry(entry).into_inner();
        if !matches!(*fact, Fact::Aside(_)) {
            story.add(entry, &fact, validity);
        }
    }
    story.passages.into_iter().filter_map(OpenPassage::finish).collect()
}

/// The passages so far.
struct OpenStory {
    medium: Medium,
    passages: Vec<OpenPassage>,
    /// The index of the passage that holds the latest speech, to which inline rolls belong.
    latest_speech: usize,
}

impl OpenStory {
    /// `fact` is what the audience may see of `entry`.
    fn add(&mut self, entry: &Entry, fact: &Fact, validity: Validity) {
        let character = character_of(entry, fact);
        let index = match self.passage_to_continue(entry, character) {
            Some(index) => index,
            None => {
                self.passages.push(OpenPassage::new(self.medium, character.cloned()));
                self.passages.len() - 1
            }
        };
        if entry.speech().is_some() {
            self.latest_speech = index;
        }

        let passage = &mut self.passages[index];
        if character.is_some() && entry.picture.is_some() {
            passage.picture.clone_from(&entry.picture);
        }
        passage.add(fact, entry.action, validity);
    }

    /// The index of the passage that an entry goes in. `None` if it opens a new one.
    fn passage_to_continue(&self, entry: &Entry, character: Option<&Named>) -> Option<usize> {
        let last = self.passages.len().checked_sub(1)?;
        let is_theirs = |passage: &OpenPassage| passage.character.as_ref() == character;
        if let Some(action) = entry.action
            && entry.speech().is_none()
            && let Some(index) =
                self.passages.iter().position(|passage| passage.has_the_line_of(action))
        {
            return Some(index);
        }
        match character {
            // What is set off comes after its cause, whoever's that was.
            Some(_) if entry.is_set_off => is_theirs(&self.passages[last]).then_some(last),
            Some(_) if entry.action.is_some() => {
                let has_their_lines =
                    |passage: &OpenPassage| is_theirs(passage) && passage.has_an_actions_line();
                let latest_lines = self.passages.iter().rposition(has_their_lines);
                latest_lines.or_else(|| self.passages.iter().position(is_theirs))
            }
            // A speech that goes with no action has a passage to itself.
            Some(_) => None,
            None if entry.is_inline() => Some(self.latest_speech),
            None => Some(last),
        }
    }
}

/// Under whose name a fact is told. An answer goes under the attacker's, on the attack's line.
fn character_of<'a>(entry: &Entry, fact: &'a Fact) -> Option<&'a Named> {
    let is_part_of_an_action = entry.action.is_some();
    match fact {
        Fact::Spoken(speech) if !speech.is_secret => Some(&speech.who),
        Fact::Declared { who: actor, .. } if is_part_of_an_action => Some(actor),
        Fact::Acted(performance) if is_a_trigger(performance) => None,
        Fact::Acted(performance) if is_part_of_an_action => Some(&performance.who),
        Fact::Answered { attacker, .. } if is_part_of_an_action => Some(attacker),
        _ => None,
    }
}

/// Its character has not posted, so it opens no passage of theirs.
fn is_a_trigger(performance: &Performance) -> bool {
    performance.action.as_ref().is_some_and(|action| action.is_a_trigger)
}
