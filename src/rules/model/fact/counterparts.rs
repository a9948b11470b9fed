//! Finding, among the entries of one playing of some steps, those of another.
//!
//! Tickets are no guide, since a choice that is taken moves those that come after it. An entry is
//! known by what it tells, or else by its roll, or else by who does what.

use super::{Entry, Fact, Notice, Performance, Remark};
use crate::rules::model::action::Verb;
use crate::rules::model::spec::Term;

/// The ways in which two entries can be counterparts, surest first.
const LIKENESSES: [fn(&Entry, &Entry) -> bool; 4] = [
    Entry::tells_the_same,
    have_the_same_roll,
    |entry, other| entry.action == other.action && tell_of_the_same_deed(entry, other),
    |entry, other| {
        entry.roll.is_none() && other.roll.is_none() && tell_of_the_same_deed(entry, other)
    },
];

/// For each of `entries`, the place of its counterpart among `others`. None is used twice.
pub fn counterparts(entries: &[&Entry], others: &[&Entry]) -> Vec<Option<usize>> {
    let mut places = vec![None; entries.len()];
    let mut unused: Vec<usize> = (0..others.len()).collect();
    for are_alike in LIKENESSES {
        for (entry, place) in entries.iter().zip(&mut places) {
            if place.is_none()
                && let Some(index) =
                    unused.iter().position(|&other| are_alike(entry, others[other]))
            {
                *place = Some(unused.remove(index));
            }
        }
    }
    places
}

impl Entry {
    /// Whether a reader of one would learn nothing from the other, but for the scores that follow.
    pub fn tells_the_same(&self, other: &Self) -> bool {
        if self.roll != other.roll {
            return false;
        }
        match (&self.fact, &other.fact) {
            (Fact::Acted(performance), Fact::Acted(theirs)) => go_alike(performance, theirs),
            (
                Fact::Answered { defence, attacker, .. },
                Fact::Answered { defence: theirs, attacker: their_attacker, .. },
            ) => attacker == their_attacker && go_alike(defence, theirs),
            _ if self.is_a_choice() || other.is_a_choice() => tell_of_the_same_choice(self, other),
            // A full channel logs an aside as a notice.
            (
                Fact::Notice(remark) | Fact::Aside(remark),
                Fact::Notice(theirs) | Fact::Aside(theirs),
            ) => self.roll.is_some() || remark == theirs,
            (Fact::Rolled(_), Fact::Rolled(_)) => true,
            (fact, theirs) => fact == theirs,
        }
    }

    /// Whether it says that someone has taken a choice after a roll.
    pub fn is_a_choice(&self) -> bool {
        let (Fact::Notice(Remark(key, _)) | Fact::Aside(Remark(key, _))) = &self.fact else {
            return false;
        };
        key.as_str() == Notice::KEY_OF_A_CHOICE
    }

    pub fn is_the_choice_of(&self, choice: &Term) -> bool {
        let (Fact::Notice(Remark(_, values)) | Fact::Aside(Remark(_, values))) = &self.fact else {
            return false;
        };
        self.is_a_choice() && values.get(1) == Some(&choice.into())
    }
}

fn go_alike(performance: &Performance, other: &Performance) -> bool {
    performance.who == other.who
        && performance.action == other.action
        && performance.verdict == other.verdict
        && performance.landed == other.landed
        && performance.waiting == other.waiting
}

/// Its first two values are the chooser and the choice. The rest are what came of it.
fn tell_of_the_same_choice(entry: &Entry, other: &Entry) -> bool {
    match (&entry.fact, &other.fact) {
        (
            Fact::Notice(Remark(key, values)) | Fact::Aside(Remark(key, values)),
            Fact::Notice(Remark(their_key, theirs)) | Fact::Aside(Remark(their_key, theirs)),
        ) => key == their_key && values.get(..2) == theirs.get(..2),
        _ => false,
    }
}

/// A choice has the number of the roll that it sets aside, but is not that roll.
fn have_the_same_roll(entry: &Entry, other: &Entry) -> bool {
    entry.roll.is_some()
        && entry.roll_number() == other.roll_number()
        && entry.is_a_choice() == other.is_a_choice()
}

fn tell_of_the_same_deed(entry: &Entry, other: &Entry) -> bool {
    match (&entry.fact, &other.fact) {
        (Fact::Acted(performance), Fact::Acted(theirs)) => {
            performance.who == theirs.who && verb_of(performance) == verb_of(theirs)
        }
        (
            Fact::Answered { defence, attacker, .. },
            Fact::Answered { defence: theirs, attacker: their_attacker, .. },
        ) => attacker == their_attacker && defence.who == theirs.who,
        _ => false,
    }
}

fn verb_of(performance: &Performance) -> Option<&Verb> {
    performance.action.as_ref().map(|action| &action.verb)
}
