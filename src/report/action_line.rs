//! One action in a line: what, to whom, the result, and the totals.

use super::performance_result::PerformanceResult;
use super::story::mark;
use super::value::{headline, led};
use super::writer::ValueWriter;
use crate::ids::Ticket;
use crate::rules::model::*;
use crate::text::listed;

const AWAITS: &str = "awaits the defence";

/// All that has been told of one declared action.
#[derive(Default)]
pub struct ActionLine {
    pub action: Ticket,
    pub was_rolled: bool,
    /// It has been taken back, or a change of plan has taken its place.
    pub is_dropped: bool,
    /// It is a change that waits for the GM's word.
    pub is_a_request: bool,
    /// That of the first that was told of it.
    validity: Option<Validity>,
    head: String,
    /// With the blow, for whoever has yet to answer it.
    head_while_open: String,
    targets: Vec<Named>,
    outcomes: Vec<PerformanceResult>,
    awaits_answers: bool,
}

impl ActionLine {
    pub fn new(action: Ticket) -> Self {
        Self { action, ..Self::default() }
    }

    pub fn add(&mut self, fact: &Fact, validity: Validity) {
        let is_first = self.validity.is_none();
        self.validity.get_or_insert(validity);
        let (performance, answerer) = match fact {
            Fact::Declared(_, manner, action) => return self.declare(manner, action, validity),
            Fact::Acted(performance) => {
                // Its plan may have been worked out again since.
                if let Some(action) = &performance.action {
                    self.describe(action);
                }
                self.awaits_answers =
                    performance.progress == Progress::Unanswered && validity == Validity::Stands;
                (performance, None)
            }
            Fact::Answered(performance, _, verb) => {
                if is_first {
                    self.call(format!("{verb} at {}", performance.who.1));
                    self.targets = vec![performance.who.clone()];
                }
                (performance, Some(&performance.who))
            }
            _ => return,
        };
        self.was_rolled |= performance.roll.is_some();
        let only_target = self.targets.first().filter(|_| self.targets.len() == 1);
        self.outcomes.push(PerformanceResult::of(performance, answerer, only_target, validity));
    }

    fn declare(&mut self, manner: &Manner, action: &Told, validity: Validity) {
        if *manner == Manner::Withdraws {
            self.is_dropped |= validity == Validity::Stands;
            return;
        }
        self.describe(action);
        self.is_a_request = *manner == Manner::AsksToChange;
        match manner {
            Manner::Passes => self.call("Passes".to_owned()),
            Manner::PassesTheRest => self.call(String::new()),
            Manner::AsksToChange => {
                self.call(format!("Asks the GM for a change, to {}", self.head))
            }
            _ => {}
        }
    }

    fn describe(&mut self, action: &Told) {
        let (mut open, mut settled) = (action.clone(), action.clone());
        if action.is_plain {
            open.course.retain(|part| plan_in(part).is_none_or(states_the_blow));
            settled.course.retain(|part| plan_in(part).is_none());
        }
        self.head = head(&settled);
        self.head_while_open = head(&open);
        self.targets.clone_from(&action.targets);
    }

    fn call(&mut self, head: String) {
        self.head_while_open.clone_from(&head);
        self.head = head;
    }

    pub fn line(self) -> Option<String> {
        if self.head.is_empty() {
            return None;
        }
        if self.targets.len() <= 1 {
            let awaits = self.targets.iter().any(|target| self.awaits(target));
            let all = Vec::from_iter(&self.outcomes);
            return Some(joined(self.shown_head(), &in_words(&all, awaits)));
        }
        let own = Vec::from_iter(self.outcomes.iter().filter(|outcome| outcome.answerer.is_none()));
        let mut line = joined(self.shown_head(), &in_words(&own, false));
        for target in &self.targets {
            let theirs =
                Vec::from_iter(self.outcomes.iter().filter(|it| it.answerer == Some(target.0)));
            let words = in_words(&theirs, self.awaits(target));
            if !words.is_empty() {
                line += &format!("\n↳ at {}: {words}", target.1);
            }
        }
        Some(line)
    }

    fn awaits(&self, target: &Named) -> bool {
        let is_their_answer =
            |outcome: &PerformanceResult| outcome.stands() && outcome.answerer == Some(target.0);
        self.awaits_answers && !self.outcomes.iter().any(is_their_answer)
    }

    fn shown_head(&self) -> String {
        if self.validity == Some(Validity::Undone)
            && self.outcomes.iter().all(|it| it.struck_out().is_none())
        {
            return format!("~~{}~~{}", self.head, mark(Validity::Undone));
        }
        if self.is_dropped {
            return format!("~~{}~~", self.head);
        }
        let is_open = !self.outcomes.iter().any(PerformanceResult::stands)
            || self.targets.iter().any(|target| self.awaits(target));
        if is_open { self.head_while_open.clone() } else { self.head.clone() }
    }
}

fn plan_in(part: &Value) -> Option<&Value> {
    match part {
        Value::Remark(Remark(_, values))
            if part.is_worded_as(Phrase::Planned(Value::default())) =>
        {
            values.first()
        }
        _ => None,
    }
}

/// As in `(5 Slash)`. Any other plan of an ordinary attack gives its range, which is arithmetic.
fn states_the_blow(plan: &Value) -> bool {
    plan.is_worded_as(Phrase::Bracketed(Value::default()))
}

/// Whether it hit comes first, then what came of it for its target, and then for its maker.
fn in_words(outcomes: &[&PerformanceResult], awaits_an_answer: bool) -> String {
    let has_said_more =
        outcomes.iter().any(|outcome| !outcome.stands() && !outcome.is_a_bare_roll());
    let struck = outcomes.iter().filter(|outcome| !(has_said_more && outcome.is_a_bare_roll()));
    let mut parts = Vec::from_iter(struck.filter_map(|outcome| outcome.struck_out()));
    let mut standing = Vec::from_iter(outcomes.iter().filter(|outcome| outcome.stands()));
    // A corrected roll is told after the answer to it.
    standing.sort_by_key(|outcome| outcome.answerer.is_some());
    parts.extend(standing.iter().map(|outcome| outcome.verdict.clone()));
    if awaits_an_answer {
        parts.push(AWAITS.to_owned());
    }
    for outcome in standing.iter().rev() {
        parts.extend(outcome.consequences.iter().cloned());
    }
    parts.push(PerformanceResult::dice_of(standing.into_iter().copied()));
    parts.retain(|part| !part.is_empty());
    parts.join(" · ")
}

fn joined(head: String, words: &str) -> String {
    let first = words.split(" · ").next().unwrap_or_default();
    match words {
        "" => head,
        _ if first.contains(": ") || first.starts_with('🎲') => format!("{head} · {words}"),
        _ => format!("{head}: {words}"),
    }
}

/// `Sword at Wolf`, `Charge with Sword at Wolf from A1 to C3`
fn head(action: &Told) -> String {
    let (verb, names) = (&action.verb, listed(action.targets.iter().map(|it| &it.1)));
    let at = if names.is_empty() { names } else { format!(" at {names}") };
    let means = action.with.as_ref().filter(|it| it.as_str() != verb.as_str());
    let course = ValueWriter::Markdown.lines(&action.course).concat();
    match means {
        Some(weapon) if action.is_plain => format!("{weapon}{at}{course}"),
        _ if action.nature.is_an_attack() => {
            format!("{verb}{at}{course}{}", led(", with ", &means.into()))
        }
        _ => headline(action) + &led(", with ", &means.into()),
    }
}
