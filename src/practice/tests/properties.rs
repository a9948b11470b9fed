//! What holds of every command, button and form. The tour and the random play both ask it.

use serde_json::Value;

use super::games::{FIGHT_THREAD, HOME_CHANNEL, OUTSIDERS, PRIVATE_THREAD, SECRETS};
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
    /// With what it showed.
    Accepted(String),
    /// It was a step, and the GM has taken it back.
    Undone,
}

impl Tester {
    /// Sends a line, and checks that a refusal changes nothing.
    pub fn send_checking_refusal(&mut self, line: &str) -> LineResult {
        let before = self.rows_by_table();
        let Some(shown) = self.attempt(line) else { return LineResult::Unsent };
        if !shown.has_a_refusal {
            return LineResult::Accepted(shown.text);
        }
        for (table, rows) in self.rows_by_table() {
            let is_unchanged = rows == before[&table];
            assert!(is_unchanged, "{}a refusal changed `{table}`:\n{}", self.script, shown.text);
        }
        LineResult::Refused
    }

    /// Sends a line, and if it was a step, checks that an undo straight after is not refused and
    /// puts back all that the step changed.
    pub fn send_and_undo(&mut self, line: &str) -> LineResult {
        let table = self.session.channel.clone();
        let before = self.undoable(&table);
        let last_old_step = self.undo_steps(&table).last().copied();
        let result = self.send_checking_refusal(line);

        let steps = self.undo_steps(&table);
        let new_steps = steps.iter().filter(|&&step| Some(step) > last_old_step).count();
        // A command that opens a conflict forgets the earlier steps, and an undo is no step.
        let has_lost_a_step = last_old_step.is_some_and(|step| !steps.contains(&step));
        if new_steps == 0 || has_lost_a_step {
            return result;
        }
        for _ in 0..new_steps {
            let shown = self.send("gm /gm undo");
            if shown.text.contains("Only the GM can do that") {
                return result;
            }
            assert!(!shown.has_a_refusal, "{}{}", self.script, shown.text);
        }

        let mut after = self.undoable(&table);
        // A character who was made in order to join stays their player's.
        after["sheets"].as_object_mut().unwrap().retain(|id, _| before["sheets"].get(id).is_some());
        self.assert_same("an undo left a difference", &before, &after);
        LineResult::Undone
    }

    /// Sends outsiders' lines, and checks that they change nothing at the campaign's tables.
    pub fn send_as_an_outsider(&mut self, lines: &[String]) {
        let tables = [HOME_CHANNEL, FIGHT_THREAD, PRIVATE_THREAD];
        let before = self.out_of_reach(&tables, &OUTSIDERS);
        for line in lines {
            self.attempt(line);
        }
        let after = self.out_of_reach(&tables, &OUTSIDERS);
        self.assert_same("an outsider changed the table", &before, &after);
    }

    /// The secrets that a user has been told, or that have been posted where anyone can read them.
    pub fn secrets_known_to(&self, user: &str) -> Vec<&'static str> {
        let readable =
            self.told_to(user) + &self.posted_in(HOME_CHANNEL) + &self.posted_in(FIGHT_THREAD);
        SECRETS.into_iter().filter(|secret| readable.contains(secret)).collect()
    }

    #[track_caller]
    pub fn assert_knows_no_secret(&self, user: &str) {
        let known = self.secrets_known_to(user);
        assert!(known.is_empty(), "{}{user} knows {known:?}", self.script);
    }

    /// Erases a user, and checks that their words and their id go, and that the others' words stay.
    pub fn erase(&mut self, user: &str, others: &[&str]) {
        let marks_of = |author: &str, logs: &str| logs.matches(&mark_of(author)).count();
        let before = self.logs();
        assert!(marks_of(user, &before) > 0, "{}{user} has written nothing to erase", self.script);

        self.play(&format!("{user} /privacy delete\n{user} press Delete my data"));
        let after = self.logs();
        let on_disk = self.files_as_text();
        self.assert_absent(&mark_of(user), &on_disk);
        self.assert_absent(&id_of(user).to_string(), &on_disk);
        for other in others {
            assert_eq!(marks_of(other, &after), marks_of(other, &before), "{}{other}", self.script);
        }
    }

    pub fn assert_same(&self, fault: &str, before: &Value, after: &Value) {
        if let Some(difference) = first_difference(before, after) {
            panic!("{}{fault}, at {difference:.1500}", self.script);
        }
    }
}

/// The path to the first value that differs, and how it does.
fn first_difference(before: &Value, after: &Value) -> Option<String> {
    if before == after {
        return None;
    }
    if let (Value::Object(old), Value::Object(new)) = (before, after) {
        for key in old.keys().chain(new.keys()) {
            if let Some(difference) = first_difference(&before[key], &after[key]) {
                return Some(format!(".{key}{difference}"));
            }
        }
    }
    if let (Value::Array(old), Value::Array(new)) = (before, after) {
        for index in 0..old.len().max(new.len()) {
            if let Some(difference) = first_difference(&before[index], &after[index]) {
                return Some(format!("[{index}]{difference}"));
            }
        }
    }
    Some(format!(": {before} became {after}"))
}
