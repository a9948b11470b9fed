//! One action in a line: what, to whom, and the result.

use super::story::mark;
use super::value::{change, headline, led};
use super::wording::{WORDING, Writer};
use crate::ids::{Identity, Ticket};
use crate::rules::model::*;
use crate::text::{counted, listed};

/// All that has been told of one declared action.
pub struct Deed {
    pub action: Ticket,
    pub was_rolled: bool,
    /// A change of plan has taken its place.
    pub is_dropped: bool,
    /// That of the first that was told of it.
    validity: Option<Validity>,
    head: String,
    targets: Vec<Named>,
    /// Each with the target whom it concerns, unless it is the action's own.
    results: Vec<(Option<Named>, String)>,
    awaits_answers: bool,
    /// The targets whose answers stand.
    answered: Vec<Identity>,
}

impl Deed {
    pub fn new(action: Ticket) -> Self {
        let (was_rolled, is_dropped, validity, head, targets, results, awaits_answers, answered) =
            Default::default();
        Self {
            action,
            was_rolled,
            is_dropped,
            validity,
            head,
            targets,
            results,
            awaits_answers,
            answered,
        }
    }

    pub fn add(&mut self, fact: &Fact, validity: Validity) {
        let is_first = self.validity.is_none();
        self.validity.get_or_insert(validity);
        let (it, target) = match fact {
            Fact::Declared(_, manner, action) => {
                self.targets.clone_from(&action.targets);
                return self.head = match manner {
                    Manner::Passes => "Passes".to_owned(),
                    Manner::PassesTheRest => String::new(),
                    Manner::AsksToChange => {
                        format!("Asks the GM for a change, to {}", head(action))
                    }
                    _ => head(action),
                };
            }
            Fact::Acted(it) => {
                // Its plan may have been worked out again since.
                if let Some(action) = &it.action {
                    (self.head, self.targets) = (head(action), action.targets.clone());
                }
                self.awaits_answers =
                    it.progress == Progress::Unanswered && validity == Validity::Stands;
                (it, None)
            }
            Fact::Answered(it, _, verb) => {
                if is_first {
                    (self.head, self.targets) =
                        (format!("{verb} at {}", it.who.1), vec![it.who.clone()]);
                }
                self.answered.extend((validity == Validity::Stands).then_some(it.who.0));
                (it, Some(it.who.clone()))
            }
            _ => return,
        };
        self.was_rolled |= it.roll.is_some();
        let only = self.targets.first().filter(|_| self.targets.len() == 1);
        let said = result(it, target.as_ref().or(only));
        let said = match (validity, &it.roll) {
            (Validity::Stands, _) => said,
            (_, Some(roll)) if said.is_empty() => {
                format!("~~roll {}~~{}", roll.number, mark(validity))
            }
            _ if said.is_empty() => said,
            _ => format!("~~{said}~~{}", mark(validity)),
        };
        self.results.extend((!said.is_empty()).then_some((target, said)));
    }

    pub fn line(self) -> Option<String> {
        let head = match self.validity {
            _ if self.head.is_empty() => return None,
            Some(Validity::Undone) if self.results.is_empty() => {
                format!("~~{}~~{}", self.head, mark(Validity::Undone))
            }
            _ if self.is_dropped => format!("~~{}~~", self.head),
            _ => self.head,
        };
        let is_silent = |target: &&Named| !self.answered.contains(&target.0);
        let silent =
            Vec::from_iter(self.targets.iter().filter(is_silent).filter(|_| self.awaits_answers));
        let open = silent.into_iter().map(|it| (Some(it.clone()), "awaits the defence".to_owned()));
        let mut results = Vec::from_iter(self.results.iter().cloned().chain(open));
        let apart =
            Vec::from_iter(results.extract_if(.., |it| it.0.is_some() && self.targets.len() > 1));
        // Whether it hit comes before what it cost its maker.
        results.sort_by_key(|it| it.0.is_none());
        let own = results.into_iter().map(|it| it.1).reduce(|a, b| a + " · " + &b);
        let apart = apart
            .into_iter()
            .filter_map(|(target, said)| Some(format!("\n↳ at {}: {said}", target?.1)));
        let joint = |said: &str| {
            if said.split(" · ").next().is_some_and(|it| it.contains(": ")) {
                " · "
            } else {
                ": "
            }
        };
        Some(
            head + &own.map(|it| format!("{}{it}", joint(&it))).unwrap_or_default()
                + &String::from_iter(apart),
        )
    }
}

/// `Sword at Wolf`, `Charge with Sword at Wolf from A1 to C3`
fn head(action: &Told) -> String {
    let (verb, names) = (&action.verb, listed(action.targets.iter().map(|it| &it.1)));
    let at = if names.is_empty() { names } else { format!(" at {names}") };
    let means = action.with.as_ref().filter(|it| it.as_str() != verb.as_str());
    let is_its_plan = |it: &&Value| matches!(it, Value::Remark(it) if it.0 == Remark::from(Phrase::Planned(Value::default())).0);
    let course = Vec::from_iter(
        action.course.iter().filter(|it| !(action.is_plain && is_its_plan(it))).cloned(),
    );
    let course = Writer::Markdown.lines(&course).concat();
    match means {
        Some(weapon) if action.is_plain => format!("{weapon}{at}{course}"),
        _ if action.nature.is_an_attack() => {
            format!("{verb}{at}{course}{}", led(", with ", &means.into()))
        }
        _ => headline(action) + &led(", with ", &means.into()),
    }
}

/// What falls on `subject` needs no name.
fn result(it: &Performance, subject: Option<&Named>) -> String {
    let waiting = it.waiting.iter().filter(|_| it.progress != Progress::Unanswered);
    let mut landings = Vec::from_iter(it.landed.iter().chain(waiting));
    let is_the_subject = |it: &Landing| subject.is_some_and(|subject| subject.0 == it.on.0);
    landings.sort_by_key(|it| !is_the_subject(it));
    let is_an_exchange = subject == Some(&it.who);
    let gets_through = landings.iter().any(|it| {
        is_the_subject(it)
            && it.changes.iter().filter_map(Change::damage).any(|it| it.through != Some(0))
    });
    let landings = landings.into_iter().map(|it| {
        let mut changes =
            counted(it.changes.iter().map(|what| change(what, it.is_hidden, Writer::Story)));
        changes.extend(it.is_out.then(|| "**Out of Action**".to_owned()));
        // After "hits", a gain with no name would read as the attacker's.
        let is_plain = is_the_subject(it) && !(is_an_exchange && it.changes.iter().any(is_a_gain));
        if is_plain { changes.join(", ") } else { format!("{}: {}", it.on.1, changes.join(", ")) }
    });
    // What an outcome means says more than its name.
    let verdict =
        Writer::Markdown.value(if it.branch.is_nothing() { &it.verdict } else { &it.branch }, "");
    let verdict = match verdict.strip_prefix("is ").filter(|_| gets_through) {
        Some(stopped) => format!("is partly {stopped}"),
        None => verdict,
    };
    let mut parts = Vec::from_iter(Some(verdict).filter(|it| !it.is_empty()));
    parts.extend(landings);
    it.grade.iter().for_each(|grade| kept(&grade.how, &mut parts));
    parts.join(" · ")
}

fn is_a_gain(change: &Change) -> bool {
    match change {
        Change::Move(_, by) => *by > 0,
        Change::Gain(effect) => matches!(effect.what, What::Mods(..)),
        _ => false,
    }
}

fn kept(how: &Value, parts: &mut Vec<String>) {
    match how {
        Value::Remark(Remark(key, values)) => {
            parts.extend(WORDING.get(&format!("kept.{}", key.as_str())).cloned());
            values.iter().for_each(|it| kept(it, parts));
        }
        Value::List(values) => values.iter().for_each(|it| kept(it, parts)),
        Value::Secret(both) => kept(&both[1], parts),
        _ => {}
    }
}
