//! Reading a change, such as `if margin > 5: target gets Shaken for 1 round`.

use super::formula::{Known, Usage, formula};
use super::key::Key;
use super::requirement::requirement;
use super::syntax::{after, split, tidy, without_brackets};
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::game_file::ruleset::{Assignment, Consequence, ConsequenceKind, NumberRule, Ruleset};
use crate::rules::model::ability::Whom;
use crate::rules::model::spec::Term;
use crate::text::fold;

/// In one list.
const MOST_CHANGES: usize = 20;
const MOST_ROUNDS: u32 = 999;

impl Key<'_> {
    pub fn consequences(self, known: Known) -> Vec<Consequence> {
        let items = self.items();
        if items.len() > MOST_CHANGES {
            self.fault(FileProblem::TooManyChanges {
                key: quoted(self.written),
                most: MOST_CHANGES,
            });
        }
        let read = |item: Self| item.check(consequence(item.text()?, known));
        let consequences: Vec<Consequence> = items.into_iter().filter_map(read).collect();
        self.note_lookups(consequences.iter().flat_map(Consequence::quantities).collect());
        consequences
    }
}

fn consequence(written: &str, known: Known) -> Result<Consequence, FileProblem> {
    let whole = tidy(written)?;
    let (when, change) = match after(&whole, "if ").and_then(|rest| rest.split_once(':')) {
        Some((condition, change)) => (Some(requirement(condition, known)?), change.trim()),
        None => (None, whole.as_str()),
    };
    let (whom, kind) = change_of(change, known)?;
    Ok(Consequence { text: whole.as_str().into(), when, whom, kind })
}

fn change_of(text: &str, known: Known) -> Result<(Whom, ConsequenceKind), FileProblem> {
    if let Some(words) = after(text, "gm:") {
        return Ok((Whom::User, ConsequenceKind::Ruling(words.into())));
    }
    if let [whom, effect] = split(text, " gets ")[..] {
        return Ok((known.whom(whom)?, gets(effect, known)?));
    }
    if let [whom, effect] = split(text, " loses ")[..] {
        return Ok((known.whom(whom)?, ConsequenceKind::Loses(known.effect(effect)?)));
    }

    let Some((left, amount)) = text.split_once('=') else {
        return Err(FileProblem::NotAChange(quoted(text)));
    };
    let assignment = match left.chars().last() {
        Some('+') => Assignment::Add,
        Some('-') => Assignment::Subtract,
        _ => Assignment::Set,
    };
    let name = without_brackets(left.trim_end_matches(['+', '-']));
    let (whom, track) = known.whose(&name)?;
    let track = track_called(track, known.ruleset)?;
    let amount = formula(amount, known, Usage::Amount)?;
    Ok((whom, ConsequenceKind::Track { track, assignment, amount }))
}

/// `Shaken`, or `Shaken for 2 rounds`.
fn gets(text: &str, known: Known) -> Result<ConsequenceKind, FileProblem> {
    let (effect, rounds) = match split(text, " for ")[..] {
        [effect, duration] => (effect, Some(rounds(duration)?)),
        _ => (text, None),
    };
    Ok(ConsequenceKind::Gets { effect: known.effect(effect)?, rounds })
}

fn rounds(written: &str) -> Result<u32, FileProblem> {
    let folded = fold(written);
    let count = folded.trim_end_matches('s').strip_suffix(" round");
    match count.and_then(|count| count.parse().ok()) {
        Some(count @ 1..=MOST_ROUNDS) => Ok(count),
        _ => Err(FileProblem::NotRounds),
    }
}

pub fn track_called(written: &str, ruleset: &Ruleset) -> Result<Term, FileProblem> {
    match ruleset.find_number(written) {
        Some(NumberRule::Track(track)) => Ok(track.name.clone()),
        Some(_) => Err(FileProblem::NotATrack(quoted(written))),
        None => {
            let tracks = ruleset.tracks.iter().map(|track| track.name.as_str());
            Err(FileProblem::unknown(NameKind::ATrack, written, tracks))
        }
    }
}
