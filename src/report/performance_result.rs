//! What came of an action, or of one answer to it, as the action's line has it.
//!
//! The line leaves out arithmetic. It has every remark on how a roll was judged, but those that
//! the `brief` table of `wording/story.toml` shortens or drops.

use super::action::name_of;
use super::landing::reminders_in;
use super::performance::visible_total;
use super::validity::struck_out;
use super::value::{prefixed, public_side, without_a_full_stop};
use super::wording::{TEXTS, stopped_by};
use super::writer::{ValueWriter, markdown};
use crate::ids::{Identity, RollNumber};
use crate::rules::model::character::{Change, EffectKind};
use crate::rules::model::fact::{
    Landing, Named, Performance, Phrase, Progress, Remark, Validity, Value,
};
use crate::rules::model::spec::Term;
use crate::text::{Minus, fold};

pub struct PerformanceResult {
    /// `None` for the action's own result.
    pub answerer: Option<Identity>,
    /// Whether the action hit, or else its outcome.
    pub verdict: Option<LinePart>,
    pub consequences: Vec<LinePart>,
    /// What the table is to bear in mind, which ends the line.
    pub reminders: Vec<LinePart>,
    /// What a rolled answer is called, such as `Dodge`.
    defence: Option<String>,
    /// `None` if it is hidden, or the verdict gives it.
    total: Option<i64>,
    /// The difficulty that was stated for an action.
    difficulty: Value,
    /// What an answer was rolled against, if it was a save.
    number_to_save: Value,
    roll: Option<RollNumber>,
    validity: Validity,
}

/// What stands between two dots on an action's line.
#[derive(Clone)]
pub struct LinePart {
    text: String,
    /// It would read badly after a colon, since it has one of its own or opens with a die.
    pub stands_apart: bool,
}

impl LinePart {
    /// A part that can go on from a heading and its colon.
    pub fn continuing(text: String) -> Self {
        Self { text, stands_apart: false }
    }

    pub fn join(parts: &[Self]) -> String {
        let texts: Vec<&str> = parts.iter().map(|part| part.text.as_str()).collect();
        texts.join(" · ")
    }
}

impl PerformanceResult {
    /// Changes with no name are its target's, or its maker's own if it has none.
    pub fn of_an_action(performance: &Performance, targets: &[Named], validity: Validity) -> Self {
        let target = match targets {
            [] => Some(performance.who.identity()),
            [only_target] => Some(only_target.identity()),
            _ => None,
        };

        let mut consequences = Vec::new();
        for landing in known_landings(performance, target) {
            let could_be_misread = !targets.is_empty() && is_easily_misread(landing);
            consequences.extend(landing_part(landing, !is_on(landing, target) || could_be_misread));
        }
        Self::new(performance, target, consequences, validity)
    }

    pub fn of_an_answer(answer: &Performance, validity: Validity) -> Self {
        let Named(answerer, _) = answer.who;
        let target = Some(answerer);

        let mut consequences = Vec::new();
        if answer.action.is_some() && answer.roll.is_none() {
            consequences.push(LinePart::continuing("undefended".to_owned()));
        }
        for landing in known_landings(answer, target) {
            // After "hits", a gain with no name would read as the attacker's.
            let needs_a_name = !is_on(landing, target)
                || is_easily_misread(landing)
                || landing.changes.iter().any(is_a_gain);
            consequences.extend(landing_part(landing, needs_a_name));
        }

        let defence = name_of_the_defence(answer);
        Self { answerer: target, defence, ..Self::new(answer, target, consequences, validity) }
    }

    /// Adds what is the same for an action and an answer. `target` is whom the line is about.
    fn new(
        performance: &Performance,
        target: Option<Identity>,
        mut consequences: Vec<LinePart>,
        validity: Validity,
    ) -> Self {
        if let Some(grade) = &performance.grade {
            consequences.extend(remarks_in(&grade.how).into_iter().map(LinePart::continuing));
        }
        let verdict_gives_the_total = performance.verdict.is_worded_as(Phrase::Rolls(0));
        let reminders = reminders_in(known_landings(performance, target));
        let grade = performance.grade.as_ref();
        let best_of_the_group = grade.and_then(|grade| grade.best_of_the_group);
        Self {
            answerer: None,
            reminders: reminders.into_iter().map(LinePart::continuing).collect(),
            difficulty: performance.stated_difficulty.clone(),
            number_to_save: grade.map(|grade| grade.number_to_save.clone()).unwrap_or_default(),
            verdict: verdict_part(performance, target),
            consequences,
            defence: None,
            total: if verdict_gives_the_total {
                None
            } else {
                best_of_the_group.or(visible_total(performance))
            },
            roll: performance.roll.as_ref().map(|roll| roll.number),
            validity,
        }
    }

    /// `DEX save 4 against 13`
    fn as_a_save(&self) -> Option<String> {
        let defence = self.defence.as_ref().filter(|_| !self.number_to_save.is_nothing())?;
        let says_so_itself = fold(defence).split(' ').any(|word| word.starts_with("sav"));
        let name = if says_so_itself { defence.clone() } else { format!("{defence} save") };
        let number = self.number_to_save.clone();
        Some(markdown(Phrase::Save { name: Value::Finished(name), total: self.total, number }))
    }

    pub fn stands(&self) -> bool {
        self.validity == Validity::Stands
    }

    pub fn is_a_bare_roll(&self) -> bool {
        self.verdict.is_none() && self.consequences.is_empty() && self.reminders.is_empty()
    }

    /// `None` while it stands, or if there is nothing to strike out.
    pub fn struck_out(&self) -> Option<LinePart> {
        if self.stands() {
            return None;
        }
        let mut parts: Vec<LinePart> =
            self.verdict.iter().chain(&self.consequences).chain(&self.reminders).cloned().collect();
        if parts.is_empty() {
            parts.push(LinePart::continuing(format!("roll {}", self.roll?)));
        }
        Some(LinePart {
            text: struck_out(&LinePart::join(&parts), self.validity),
            stands_apart: parts.first()?.stands_apart,
        })
    }
}

/// `🎲 12 against Dodge 7`. With both totals hidden, that is only `against Dodge`.
pub fn dice_part(results: &[&PerformanceResult]) -> Option<LinePart> {
    let has_a_total = results.iter().any(|result| result.total.is_some());

    let mut words = Vec::new();
    if has_a_total {
        words.push("🎲".to_owned());
    }
    for result in results {
        if let Some(save) = result.as_a_save() {
            // It is not set against the total that comes before it.
            let follows_a_total = words.len() > usize::from(has_a_total);
            words.push(if follows_a_total { format!("· {save}") } else { save });
            continue;
        }
        if let Some(defence) = &result.defence {
            words.push(format!("against {defence}"));
        }
        if let Some(total) = result.total {
            words.push(Minus(total).to_string() + &prefixed(" against ", &result.difficulty));
        }
    }

    if words.is_empty() {
        return None;
    }
    Some(LinePart { text: words.join(" "), stands_apart: has_a_total })
}

/// `None` for an answer with no roll.
fn name_of_the_defence(answer: &Performance) -> Option<String> {
    let (Some(defence), Some(_)) = (&answer.action, &answer.roll) else { return None };
    if let Some(statistic) = &defence.statistic
        && (defence.with.as_ref().is_none_or(|with| with == statistic))
    {
        return Some(statistic.to_string());
    }
    // Where there is only one way to answer, what it is rolled with says more.
    let is_one_of_several_ways = stopped_by(defence.verb.as_str()).is_some();
    match &defence.with {
        Some(means) if !is_one_of_several_ways => Some(means.to_string()),
        _ => Some(defence.verb.to_string()),
    }
}

/// Those on `target` come first. What waits for an answer is not yet known.
fn known_landings(performance: &Performance, target: Option<Identity>) -> Vec<&Landing> {
    let mut landings: Vec<&Landing> = performance.landed.iter().collect();
    if performance.progress != Progress::Unanswered {
        landings.extend(&performance.waiting);
    }
    landings.sort_by_key(|landing| !is_on(landing, target));
    landings
}

fn is_on(landing: &Landing, target: Option<Identity>) -> bool {
    let Named(identity, _) = landing.on;
    target == Some(identity)
}

/// Whether a target's changes would be taken for those of whoever acts.
fn is_easily_misread(landing: &Landing) -> bool {
    landing.needs_a_name || !landing.chosen.is_empty()
}

fn is_a_gain(change: &Change) -> bool {
    match change {
        Change::Move(_, by) => *by > 0,
        Change::Gain(effect) => matches!(effect.kind, EffectKind::Mods(..)),
        _ => false,
    }
}

/// `3 Slash damage`, or `Wolf: 3 Slash damage`.
fn landing_part(landing: &Landing, needs_a_name: bool) -> Option<LinePart> {
    let mut changes = ValueWriter::Story.changes(landing);
    if landing.is_out {
        changes.push("**Out of Action**".to_owned());
    }
    let changes = changes.join(", ");

    if changes.is_empty() {
        return None;
    }
    if needs_a_name {
        let text = format!("{}: {changes}", name_of(&landing.on));
        return Some(LinePart { text, stands_apart: true });
    }
    let stands_apart = landing.changes.iter().filter_map(Change::unread).any(quotes_a_colon);
    Some(LinePart { text: changes, stands_apart })
}

/// Whether there is a colon in any of the words that a value takes from a sheet or a game file.
fn quotes_a_colon(value: &Value) -> bool {
    match value {
        Value::Word(word) => word.as_str().contains(": "),
        Value::Remark(Remark(_, values)) | Value::List(values) => values.iter().any(quotes_a_colon),
        Value::Secret(sides) => quotes_a_colon(public_side(sides)),
        _ => false,
    }
}

fn verdict_part(performance: &Performance, target: Option<Identity>) -> Option<LinePart> {
    // What an outcome means says more than its name.
    let meaning = ValueWriter::Markdown.value(&performance.branch);
    if !meaning.is_empty() {
        return Some(LinePart::continuing(meaning));
    }

    let mut verdict = performance.verdict.clone();
    if damage_gets_through(performance, target) {
        make_a_stop_partial(&mut verdict);
    }
    let text = ValueWriter::Markdown.value(&verdict);
    if text.is_empty() {
        return None;
    }
    Some(LinePart { text, stands_apart: quotes_a_colon(&verdict) })
}

fn damage_gets_through(performance: &Performance, target: Option<Identity>) -> bool {
    let mut landings = known_landings(performance, target);
    landings.retain(|landing| is_on(landing, target));
    let changes = landings.iter().flat_map(|landing| &landing.changes);
    changes.filter_map(Change::damage).any(|damage| damage.through != Some(0))
}

/// Has a verdict of `is dodged` read `is partly dodged`, and leaves any other as it is.
fn make_a_stop_partial(verdict: &mut Value) {
    let graded = Phrase::Graded { verdict: Value::default(), outcome: Term::default() };
    let is_graded = verdict.is_worded_as(graded);
    let is_a_miss = verdict.is_worded_as(Phrase::Misses(None));
    let Value::Remark(Remark(_, values)) = verdict else { return };

    match values.first_mut() {
        Some(ungraded_verdict) if is_graded => make_a_stop_partial(ungraded_verdict),
        Some(Value::Word(defence)) if is_a_miss => {
            if let Some(words) = TEXTS.get(&format!("partly-stopped.{}", defence.as_str())) {
                *verdict = Value::Finished(words.clone());
            }
        }
        _ => {}
    }
}

/// Each thing that a game says of how a roll was judged, in its brief wording.
fn remarks_in(how: &Value) -> Vec<String> {
    let is_several_remarks = how.is_worded_as(Phrase::Sentences(Value::default()))
        || how.is_worded_as(Phrase::Lines(Value::default()));
    let sentence = match how {
        Value::Secret(sides) => return remarks_in(public_side(sides)),
        Value::List(values) => return values.iter().flat_map(remarks_in).collect(),
        Value::Remark(Remark(_, values)) if is_several_remarks => {
            return values.iter().flat_map(remarks_in).collect();
        }
        Value::Remark(remark) => ValueWriter::Story.brief_remark(remark),
        other => ValueWriter::Story.value(other),
    };
    if sentence.is_empty() { Vec::new() } else { vec![without_a_full_stop(&sentence)] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remark_is_told_unless_it_is_marked_as_arithmetic() {
        let lines =
            [Phrase::NothingComesOfIt, Phrase::Working("1d6 (4)".into()), Phrase::CannotAct];
        let remarks = remarks_in(&Phrase::Lines(Value::list(lines)).into());
        assert_eq!(remarks, ["Nothing comes of the exchange", "They cannot act"]);
    }

    #[test]
    fn only_a_defence_with_words_of_its_own_stops_an_attack_in_part() {
        let stopped_with = |defence| Phrase::Misses(Some(Term::fixed(defence).into()));
        let in_part = |verdict: Phrase| {
            let mut verdict = Value::from(verdict);
            make_a_stop_partial(&mut verdict);
            markdown(verdict)
        };
        let outcome = Term::fixed("Failure");
        let graded = Phrase::Graded { verdict: stopped_with("Parry").into(), outcome };

        assert_eq!(in_part(stopped_with("Dodge")), "is partly dodged");
        assert_eq!(in_part(graded), "is partly parried (Failure)");
        assert_eq!(in_part(stopped_with("Duck")), "misses");
        assert_eq!(in_part(Phrase::Misses(None)), "misses");
    }
}
