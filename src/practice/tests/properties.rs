//! What holds of every command, button and form. The tour and the random play both ask it.

use serde_json::Value;

use super::games::{CELLAR, HOME, KEEP, OUTSIDERS, SECRETS};
use super::tester::Tester;
use crate::practice::stand_in::id_of;

/// Put in all of a user's prose, so that it can be found wherever it ends up.
pub fn mark_of(user: &str) -> String {
    format!("quoth-{user}")
}

/// What came of a line.
#[derive(PartialEq)]
pub enum LineResult {
    /// Discord would not have let it be sent.
    Unsent,
    Refused,
    Accepted(String),
    /// It was a step, and the GM has taken it back.
    Undone,
}

impl Tester {
    /// A refusal changes nothing.
    pub fn send_watched(&mut self, line: &str) -> LineResult {
        let (before, refusals) = (self.everything(), self.refusals());
        let Some(shown) = self.attempt(line) else { return LineResult::Unsent };
        if self.refusals() == refusals {
            return LineResult::Accepted(shown);
        }
        for (table, rows) in self.everything() {
            assert!(rows == before[&table], "{}a refusal changed `{table}`:\n{shown}", self.script);
        }
        LineResult::Refused
    }

    /// An undo straight after a step is not refused, and puts back all that the step changed.
    pub fn send_and_undo(&mut self, line: &str) -> LineResult {
        let table = self.session.channel.clone();
        let (before, old_steps) = (self.undoable(&table), self.steps(&table));
        let outcome = self.send_watched(line);
        let steps = self.steps(&table);
        let new_steps = steps.iter().filter(|id| Some(*id) > old_steps.last()).count();
        // A command that opens a conflict forgets the earlier steps, and an undo is no step.
        if new_steps == 0 || old_steps.last().is_some_and(|last| !steps.contains(last)) {
            return outcome;
        }
        for _ in 0..new_steps {
            let refusals = self.refusals();
            let shown = self.attempt("gm /gm undo").unwrap();
            if shown.contains("Only the GM can do that") {
                return outcome;
            }
            assert_eq!(self.refusals(), refusals, "{}{shown}", self.script);
        }
        let mut after = self.undoable(&table);
        // A character who was made in order to join stays their player's.
        after["sheets"].as_object_mut().unwrap().retain(|id, _| before["sheets"].get(id).is_some());
        self.assert_same("an undo left a difference", &before, &after);
        LineResult::Undone
    }

    /// An onlooker changes nothing at the campaign's tables.
    pub fn send_as_an_outsider(&mut self, lines: &[String]) {
        let before = self.out_of_reach(&[HOME, KEEP, CELLAR], &OUTSIDERS);
        for line in lines {
            self.attempt(line);
        }
        let after = self.out_of_reach(&[HOME, KEEP, CELLAR], &OUTSIDERS);
        self.assert_same("an outsider changed the table", &before, &after);
    }

    /// Of all that a user has been told, and all that has been posted where anyone can read it.
    pub fn secrets_known_to(&self, user: &str) -> Vec<&'static str> {
        let read = self.told_to(user) + &self.posted_in(HOME) + &self.posted_in(KEEP);
        SECRETS.into_iter().filter(|secret| read.contains(secret)).collect()
    }

    /// Erasure takes all of one user's words and their id, and none of anyone else's words.
    pub fn erase(&mut self, gone: &str, others: &[&str]) {
        let words_of = |logs: &str, user: &str| logs.matches(&mark_of(user)).count();
        let before = self.logs();
        assert!(words_of(&before, gone) > 0, "{}{gone} has written nothing to erase", self.script);
        self.play(&format!("{gone} /privacy delete\n{gone} press Delete my data"));
        let (after, bytes) = (self.logs(), self.bytes());
        for trace in [mark_of(gone), id_of(gone).to_string()] {
            if let Some(at) = bytes.find(&trace) {
                let around = &bytes[bytes.floor_char_boundary(at.saturating_sub(300))..];
                panic!("{}{trace} is left in {around:.500}", self.script);
            }
        }
        for other in others {
            assert_eq!(words_of(&after, other), words_of(&before, other), "{}{other}", self.script);
        }
    }

    pub fn assert_same(&self, fault: &str, before: &Value, after: &Value) {
        if let Some(difference) = first_difference(before, after) {
            panic!("{}{fault}, at {difference:.1500}", self.script);
        }
    }
}

fn first_difference(before: &Value, after: &Value) -> Option<String> {
    if before == after {
        return None;
    }
    let within = match (before, after) {
        (Value::Object(old), Value::Object(new)) => old.keys().chain(new.keys()).find_map(|key| {
            Some(format!(".{key}{}", first_difference(&before[key], &after[key])?))
        }),
        (Value::Array(old), Value::Array(new)) => (0..old.len().max(new.len()))
            .find_map(|at| Some(format!("[{at}]{}", first_difference(&before[at], &after[at])?))),
        _ => None,
    };
    within.or_else(|| Some(format!(": {before} became {after}")))
}
