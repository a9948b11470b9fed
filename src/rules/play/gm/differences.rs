//! Telling how some steps have gone differently, now that they have been played again.
//!
//! Each entry of the new run is paired with its counterpart in the old. What is the same is not
//! told again. What has changed is told on its old line, and what has no counterpart is new, or
//! gone. The table is left a list of the old entries that no longer hold.

use super::replay::Replayed;
use crate::ids::RollNumber;
use crate::rules::game::{Context, OldTelling};
use crate::rules::model::action::Chosen;
use crate::rules::model::fact::{Entry, Event, Named, Notice, Phrase, counterparts};

/// Why the steps were played again.
#[derive(Clone, Copy)]
pub enum Reason<'a> {
    /// With the number that the corrected roll now has.
    Correction(RollNumber),
    Choice(&'a Chosen),
}

/// The entries of the two runs, paired.
struct Comparison<'a> {
    old: Vec<&'a Entry>,
    new: Vec<&'a Entry>,
    /// For each of `new`, the place of its counterpart in `old`.
    counterparts: Vec<Option<usize>>,
}

/// Says whether the lines that are struck out and told again show all that has changed. They do not
/// for a choice, which strikes nothing out, nor where one has been dropped.
pub fn tell_the_differences(
    old_run: &Replayed,
    new_run: &Replayed,
    reason: Reason,
    context: &mut Context,
) -> bool {
    let comparison = Comparison::of(old_run, new_run);
    let choice = comparison.late_choice(reason);
    if let Some(index) = choice {
        comparison.announce_the_choice(index, context);
    }

    let mut lapsed = Vec::new();
    let mut indexes = 0..;
    for event in &new_run.events {
        match event {
            Event::Entry(_) => {
                let index = indexes.next().unwrap_or_default();
                if Some(index) != choice && comparison.is_news(index, reason) {
                    lapsed.extend(comparison.counterparts[index]);
                    context.show(Event::Entry(comparison.to_tell(index, choice)));
                }
            }
            Event::Quarrel { opposed_action: ticket, .. } => {
                if new_run.state.has_quarrel(*ticket) && !old_run.state.has_quarrel(*ticket) {
                    context.show(event.clone());
                }
            }
            Event::Summary(_) | Event::Map(_) => {}
        }
    }

    let gone = comparison.gone();
    tell_what_is_gone(gone.iter().map(|&place| comparison.old[place]), new_run, context);
    let has_dropped_a_choice = gone.iter().any(|&place| comparison.old[place].is_a_choice());

    lapsed.extend(gone);
    let entries = comparison.old.into_iter().cloned().collect();
    context.traces.old_telling = OldTelling { entries, lapsed };
    matches!(reason, Reason::Correction(_)) && !has_dropped_a_choice
}

impl<'a> Comparison<'a> {
    fn of(old_run: &'a Replayed, new_run: &'a Replayed) -> Self {
        let old: Vec<&Entry> = old_run.entries().collect();
        let new: Vec<&Entry> = new_run.entries().collect();
        Self { counterparts: counterparts(&new, &old), old, new }
    }

    fn counterpart_of(&self, index: usize) -> Option<&'a Entry> {
        Some(self.old[self.counterparts[index]?])
    }

    /// The place in `new` of the entry for the choice that has just been taken.
    fn late_choice(&self, reason: Reason) -> Option<usize> {
        let Reason::Choice(chosen) = reason else { return None };
        (0..self.new.len()).find(|&index| {
            let entry = self.new[index];
            entry.is_the_choice_of(&chosen.choice) && self.counterparts[index].is_none()
        })
    }

    /// An edit notifies nobody, so the choice and any new outcome are also said in a new post.
    fn announce_the_choice(&self, index: usize, context: &mut Context) {
        let mut announcement = self.new[index].clone();
        announcement.tell_in_full();
        context.show(Event::Entry(announcement));

        for other in self.indexes_on_the_line_of(index) {
            if let Some((name, verb, grade)) = self.new[other].judged_action()
                && let Some((_, _, old_grade)) =
                    self.counterpart_of(other).and_then(Entry::judged_action)
                && grade.outcome != old_grade.outcome
            {
                let outcome = grade.outcome.clone();
                context.say(Notice::OutcomeIsNow {
                    name: name.clone(),
                    verb: verb.clone(),
                    outcome,
                });
            }
        }
    }

    /// The places in `new` of the entries that are told with the same action as this one.
    fn indexes_on_the_line_of(&self, index: usize) -> impl Iterator<Item = usize> {
        let action = self.new[index].action;
        (0..self.new.len())
            .filter(move |&other| action.is_some() && self.new[other].action == action)
    }

    /// A corrected roll is told again whatever has come of it, and so is an answer to it that has no
    /// dice of its own.
    fn is_news(&self, index: usize, reason: Reason) -> bool {
        let entry = self.new[index];
        if self.counterpart_of(index).is_none_or(|old| !old.tells_the_same(entry)) {
            return true;
        }
        let Reason::Correction(roll) = reason else { return false };
        let is_the_roll = |other: usize| self.new[other].roll_number() == Some(roll);
        let is_its_attack = |other: usize| is_the_roll(other) && !self.new[other].is_an_answer();
        let is_a_bare_answer = entry.is_an_answer() && entry.roll_number().is_none();
        is_the_roll(index)
            || (is_a_bare_answer && self.indexes_on_the_line_of(index).any(is_its_attack))
    }

    /// The entry, with word of the old line on which it belongs, if there is one.
    fn to_tell(&self, index: usize, choice: Option<usize>) -> Entry {
        let mut entry = self.new[index].clone();
        let mut same_line = [index].into_iter().chain(self.indexes_on_the_line_of(index));
        entry.posting.beside_old_entry = same_line.find_map(|other| self.counterparts[other]);
        let grade = entry.judged_action().map(|(_, _, grade)| grade);
        entry.posting.is_for_the_receipt = grade.is_some_and(|grade| !grade.how.is_nothing())
            && choice.is_some_and(|choice| self.new[choice].action == entry.action);
        entry
    }

    /// The places in `old` of the entries that have no counterpart. Words are never taken back.
    fn gone(&self) -> Vec<usize> {
        let mut is_gone: Vec<bool> = self.old.iter().map(|old| old.speech().is_none()).collect();
        for &place in self.counterparts.iter().flatten() {
            is_gone[place] = false;
        }
        (0..self.old.len()).filter(|&place| is_gone[place]).collect()
    }
}

fn tell_what_is_gone<'a>(
    gone: impl Iterator<Item = &'a Entry>,
    new_run: &Replayed,
    context: &mut Context,
) {
    for (Named(_, name), action) in gone.filter_map(Entry::declaration) {
        context.say(Notice::TakenBack { name: name.clone(), verb: action.verb.clone() });
    }

    let lost_rolls: Vec<Phrase> =
        new_run.unused_dice.iter().filter_map(|thrown| thrown.number).map(Phrase::Roll).collect();
    if !lost_rolls.is_empty() {
        let has_turns =
            new_run.state.latest_conflict().ok().is_none_or(|conflict| conflict.has_turns());
        context.say(Notice::NoLongerStand { rolls: lost_rolls.into(), has_turns });
    }
}
