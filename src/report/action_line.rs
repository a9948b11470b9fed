//! One action in a line, as a brief channel tells it: what, to whom, the result, and the totals.
//!
//! ```text
//! Sword at Wolf: hits · 3 Slash damage · 🎲 12 against Dodge 7
//! ```
//!
//! The line gathers every fact about the action: its declaration, its roll, and each target's
//! answer. What has been undone or corrected stays on it, struck out. With several targets, each
//! has a further line for their answer. What a later choice has changed is simply gone.

use super::action::{line_heading, name_of};
use super::performance_result::{LinePart, PerformanceResult, dice_part};
use super::validity::struck_out;
use crate::ids::{Identity, Ticket};
use crate::rules::model::fact::{
    DeclarationKind, Fact, Named, Performance, Phrase, Progress, Remark, ToldAction, Validity,
    Value,
};

/// All that has been told of one declared action.
#[derive(Default)]
pub struct ActionLine {
    pub action: Ticket,
    pub was_rolled: bool,
    /// The action has been taken back, or a change of plan has taken its place.
    pub is_dropped: bool,
    /// The action is a change of plan that waits for the GM's word.
    pub is_a_request: bool,
    /// `None` until a fact has been added.
    validity_of_first_fact: Option<Validity>,
    has_a_standing_fact: bool,
    /// Empty for an action that gets no line.
    heading: String,
    /// The heading with the blow, as in `(5 Slash)`, for whoever has yet to answer it.
    heading_while_open: String,
    targets: Vec<Named>,
    results: Vec<PerformanceResult>,
    awaits_answers: bool,
}

impl ActionLine {
    pub fn new(action: Ticket) -> Self {
        Self { action, ..Self::default() }
    }

    pub fn add(&mut self, fact: &Fact, validity: Validity) {
        if validity == Validity::Superseded {
            return;
        }
        self.has_a_standing_fact |= validity == Validity::Stands;
        let is_the_first_fact = self.validity_of_first_fact.is_none();
        if is_the_first_fact {
            self.validity_of_first_fact = Some(validity);
        }

        match fact {
            Fact::Declared { kind: manner, action, .. } => {
                self.add_declaration(manner, action, validity)
            }
            Fact::Acted(performance) => self.add_performance(performance, validity),
            Fact::Answered { defence: answer, attack_verb: attack, .. } => {
                // The attack itself was told in an earlier message.
                if is_the_first_fact {
                    self.set_heading(format!("{attack} at {}", name_of(&answer.who)));
                    self.targets = vec![answer.who.clone()];
                }
                self.was_rolled |= answer.roll.is_some();
                self.results.push(PerformanceResult::of_an_answer(answer, validity));
            }
            _ => {}
        }
    }

    /// `None` for an action that gets no line.
    pub fn finish(self) -> Option<String> {
        if self.heading.is_empty() {
            return None;
        }

        if self.targets.len() <= 1 {
            let results: Vec<&PerformanceResult> = self.results.iter().collect();
            let parts = parts_of(&results, self.awaits_any_answer());
            return Some(join_to_heading(self.shown_heading(), &parts));
        }

        let own_parts = parts_of(&self.results_of(None), false);
        let mut line = join_to_heading(self.shown_heading(), &own_parts);
        for target @ Named(identity, name) in &self.targets {
            let parts = parts_of(&self.results_of(Some(*identity)), self.awaits_answer_of(target));
            if !parts.is_empty() {
                line += &format!("\n↳ at {name}: {}", LinePart::join(&parts));
            }
        }
        Some(line)
    }

    fn add_declaration(
        &mut self,
        manner: &DeclarationKind,
        action: &ToldAction,
        validity: Validity,
    ) {
        if *manner == DeclarationKind::Withdraws {
            self.is_dropped |= validity == Validity::Stands;
            return;
        }

        self.describe(action);
        self.is_a_request = *manner == DeclarationKind::AsksToChange;
        match manner {
            DeclarationKind::Passes => self.set_heading("Passes".to_owned()),
            DeclarationKind::PassesTheRest => self.set_heading(String::new()),
            DeclarationKind::AsksToChange => {
                self.set_heading(format!("Asks the GM for a change, to {}", self.heading));
            }
            _ => {}
        }
    }

    fn add_performance(&mut self, performance: &Performance, validity: Validity) {
        // Its plan may have been worked out again since it was declared.
        if let Some(action) = &performance.action {
            self.describe(action);
            if action.is_a_trigger {
                // It is told under nobody's name.
                self.set_heading(format!("**{}** · {}", name_of(&performance.who), self.heading));
            }
        }
        self.awaits_answers =
            performance.progress == Progress::Unanswered && validity == Validity::Stands;
        self.was_rolled |= performance.roll.is_some();

        // An action is told again as it is rolled, or as a choice changes its roll.
        if validity == Validity::Stands {
            self.results.retain(|earlier| earlier.answerer.is_some() || !earlier.stands());
        }
        self.results.push(PerformanceResult::of_an_action(performance, &self.targets, validity));
    }

    /// Takes the headings and the targets from an action.
    fn describe(&mut self, action: &ToldAction) {
        let mut while_open = action.clone();
        let mut once_settled = action.clone();
        if action.is_plain {
            while_open.course.retain(|part| plan_in(part).is_none_or(states_the_blow));
            once_settled.course.retain(|part| plan_in(part).is_none());
        }
        self.heading = line_heading(&once_settled);
        self.heading_while_open = line_heading(&while_open);
        self.targets.clone_from(&action.targets);
    }

    fn set_heading(&mut self, heading: String) {
        self.heading_while_open.clone_from(&heading);
        self.heading = heading;
    }

    fn shown_heading(&self) -> String {
        let strikes_out_a_result = self.results.iter().any(|result| result.struck_out().is_some());
        if self.validity_of_first_fact == Some(Validity::Undone) && !strikes_out_a_result {
            return struck_out(&self.heading, Validity::Undone);
        }
        let is_all_corrected =
            self.validity_of_first_fact == Some(Validity::Corrected) && !self.has_a_standing_fact;
        if is_all_corrected && !strikes_out_a_result {
            return struck_out(&self.heading, Validity::Corrected);
        }
        if self.is_dropped {
            return format!("~~{}~~", self.heading);
        }

        let has_a_result = self.results.iter().any(PerformanceResult::stands);
        if has_a_result && !self.awaits_any_answer() {
            self.heading.clone()
        } else {
            self.heading_while_open.clone()
        }
    }

    /// One target's answers, or with `None`, the action's own results.
    fn results_of(&self, answerer: Option<Identity>) -> Vec<&PerformanceResult> {
        self.results.iter().filter(|result| result.answerer == answerer).collect()
    }

    fn awaits_any_answer(&self) -> bool {
        self.targets.iter().any(|target| self.awaits_answer_of(target))
    }

    fn awaits_answer_of(&self, Named(target, _): &Named) -> bool {
        let has_answered = self.results_of(Some(*target)).iter().any(|result| result.stands());
        self.awaits_answers && !has_answered
    }
}

/// What a part of an action's course says of its plan, if that is what the part is.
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

/// What is struck out comes first. Then whether the action hit, what came of it for its target
/// and then for its maker, the dice, and last any reminders.
fn parts_of(results: &[&PerformanceResult], awaits_an_answer: bool) -> Vec<LinePart> {
    let mut standing = results.to_vec();
    standing.retain(|result| result.stands());
    // A corrected roll is logged after the answer to it, and must be told before.
    standing.sort_by_key(|result| result.answerer.is_some());

    let mut parts = struck_out_parts(results);
    parts.extend(standing.iter().filter_map(|result| result.verdict.clone()));
    if awaits_an_answer {
        parts.push(LinePart::continuing("awaits the defence".to_owned()));
    }
    for result in standing.iter().rev() {
        parts.extend(result.consequences.iter().cloned());
    }
    parts.extend(dice_part(&standing));
    for result in &standing {
        parts.extend(result.reminders.iter().cloned());
    }
    parts
}

/// A bare roll is struck out only if nothing more telling is.
fn struck_out_parts(results: &[&PerformanceResult]) -> Vec<LinePart> {
    let mut lapsed = results.to_vec();
    lapsed.retain(|result| !result.stands());
    if lapsed.iter().any(|result| !result.is_a_bare_roll()) {
        lapsed.retain(|result| !result.is_a_bare_roll());
    }
    lapsed.iter().filter_map(|result| result.struck_out()).collect()
}

/// `Sword at Wolf: hits`, but `Rally · Elf: Standing +1`.
fn join_to_heading(heading: String, parts: &[LinePart]) -> String {
    match parts.first() {
        None => heading,
        Some(first) if first.stands_apart => format!("{heading} · {}", LinePart::join(parts)),
        Some(_) => format!("{heading}: {}", LinePart::join(parts)),
    }
}
