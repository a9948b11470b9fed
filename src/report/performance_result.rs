//! What came of one side of an action, as a turn's line has it: all but the arithmetic.

use super::story::mark;
use super::value::changes;
use super::wording::stopped_by;
use super::writer::ValueWriter;
use crate::ids::{Identity, RollNumber};
use crate::rules::model::*;
use crate::text::Minus;

pub struct PerformanceResult {
    /// `None` for the action's own.
    pub answerer: Option<Identity>,
    pub verdict: String,
    pub consequences: Vec<String>,
    /// `12` for an action, and `Dodge 7` for an answer. A hidden total is left out.
    dice: String,
    roll: Option<RollNumber>,
    validity: Validity,
}

impl PerformanceResult {
    pub fn of(
        performance: &Performance,
        answerer: Option<&Named>,
        only_target: Option<&Named>,
        validity: Validity,
    ) -> Self {
        let subject = answerer.or(only_target);
        let landings = landings_of(performance, subject);
        let mut consequences = Vec::new();
        if answerer.is_some() && performance.action.is_some() && performance.roll.is_none() {
            consequences.push("undefended".to_owned());
        }
        for landing in &landings {
            consequences.push(landing_in_words(landing, subject, answerer.is_some()));
        }
        if let Some(grade) = &performance.grade {
            add_remarks(&grade.how, &mut consequences);
        }
        let gets_through =
            landings.iter().any(|landing| is_on(landing, subject) && does_damage(landing));
        Self {
            answerer: answerer.map(|named| named.0),
            verdict: verdict(performance, gets_through),
            consequences,
            dice: if answerer.is_some() { defence(performance) } else { total(performance) },
            roll: performance.roll.as_ref().map(|roll| roll.number),
            validity,
        }
    }

    pub fn stands(&self) -> bool {
        self.validity == Validity::Stands
    }

    pub fn is_a_bare_roll(&self) -> bool {
        self.verdict.is_empty() && self.consequences.is_empty()
    }

    /// `None` while it stands, or if there is nothing to strike out.
    pub fn struck_out(&self) -> Option<String> {
        if self.stands() {
            return None;
        }
        let mut parts = vec![self.verdict.clone()];
        parts.extend(self.consequences.iter().cloned());
        parts.retain(|part| !part.is_empty());
        let words =
            if parts.is_empty() { format!("roll {}", self.roll?) } else { parts.join(" · ") };
        Some(format!("~~{words}~~{}", mark(self.validity)))
    }

    /// `🎲 12 against Dodge 7`
    pub fn dice_of<'a>(outcomes: impl Iterator<Item = &'a Self>) -> String {
        let mut words = String::new();
        for outcome in outcomes.filter(|outcome| !outcome.dice.is_empty()) {
            let lead = if outcome.answerer.is_some() { " against " } else { " " };
            words = words + lead + &outcome.dice;
        }
        let has_a_total = words.contains(|letter: char| letter.is_ascii_digit());
        if has_a_total { format!("🎲{words}") } else { words.trim_start().to_owned() }
    }
}

/// Those on `subject` come first. What waits for an answer is not yet known.
fn landings_of<'a>(performance: &'a Performance, subject: Option<&Named>) -> Vec<&'a Landing> {
    let mut landings = Vec::from_iter(&performance.landed);
    if performance.progress != Progress::Unanswered {
        landings.extend(&performance.waiting);
    }
    landings.sort_by_key(|landing| !is_on(landing, subject));
    landings
}

fn is_on(landing: &Landing, subject: Option<&Named>) -> bool {
    subject.is_some_and(|subject| subject.0 == landing.on.0)
}

fn does_damage(landing: &Landing) -> bool {
    landing.changes.iter().filter_map(Change::damage).any(|damage| damage.through != Some(0))
}

/// What falls on `subject` needs no name.
fn landing_in_words(landing: &Landing, subject: Option<&Named>, is_an_answer: bool) -> String {
    let mut changes = changes(landing, ValueWriter::Story);
    if landing.is_out {
        changes.push("**Out of Action**".to_owned());
    }
    let changes = changes.join(", ");
    // After "hits", a gain with no name would read as the attacker's.
    let could_mislead = is_an_answer && landing.changes.iter().any(is_a_gain);
    if is_on(landing, subject) && !could_mislead {
        changes
    } else {
        format!("{}: {changes}", landing.on.1)
    }
}

fn is_a_gain(change: &Change) -> bool {
    match change {
        Change::Move(_, by) => *by > 0,
        Change::Gain(effect) => matches!(effect.what, What::Mods(..)),
        _ => false,
    }
}

fn verdict(performance: &Performance, gets_through: bool) -> String {
    let verdict = ValueWriter::Markdown.value(&performance.verdict, "");
    let meaning = ValueWriter::Markdown.value(&performance.branch, "");
    // What an outcome means says more than its name.
    let verdict = if meaning.is_empty() { verdict } else { meaning };
    match verdict.strip_prefix("is ") {
        Some(stopped) if gets_through => format!("is partly {stopped}"),
        _ => verdict,
    }
}

fn total(performance: &Performance) -> String {
    let is_the_verdict = performance.verdict.is_worded_as(Phrase::Rolls(0));
    match &performance.roll {
        Some(roll) if !roll.throw.is_hidden && !is_the_verdict => {
            Minus(roll.throw.total).to_string()
        }
        _ => String::new(),
    }
}

fn defence(performance: &Performance) -> String {
    let Some(Told { verb, with, .. }) = &performance.action else { return String::new() };
    if performance.roll.is_none() {
        return String::new();
    }
    // Where there is only one way to answer, what it is rolled with says more.
    let name = match with {
        Some(with) if stopped_by(verb.as_str()).is_none() => with.to_string(),
        _ => verb.to_string(),
    };
    format!("{name} {}", total(performance)).trim_end().to_owned()
}

/// All that a game says of how a roll was judged, but what the `brief` page shortens or leaves out.
fn add_remarks(how: &Value, parts: &mut Vec<String>) {
    let is_a_passage = how.is_worded_as(Phrase::Sentences(Value::default()))
        || how.is_worded_as(Phrase::Lines(Value::default()));
    let words = match how {
        Value::Secret(both) => return add_remarks(&both[1], parts),
        Value::Remark(Remark(_, values)) if is_a_passage => {
            return values.iter().for_each(|value| add_remarks(value, parts));
        }
        Value::List(values) => return values.iter().for_each(|value| add_remarks(value, parts)),
        Value::Remark(remark) => ValueWriter::Story.brief_remark(remark),
        other => ValueWriter::Story.value(other, ""),
    };
    if !words.is_empty() {
        parts.push(words.trim_end_matches('.').to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remark_is_told_unless_it_is_marked_as_arithmetic() {
        let lines =
            [Phrase::NothingComesOfIt, Phrase::Working("1d6 (4)".into()), Phrase::CannotAct];
        let mut parts = Vec::new();
        add_remarks(&Phrase::Lines(Value::all(lines)).into(), &mut parts);
        assert_eq!(parts, ["Nothing comes of the exchange", "They cannot act"]);
    }
}
