//! Reading a change, such as `if margin > 5: target gets Shaken for 1 round`.

use super::formula::{Known, Usage, formula};
use super::key::{Key, Table};
use super::names::{find, find_folded};
use super::requirement::requirement;
use super::syntax::{after, split, tidy, without_brackets};
use crate::game_file::fault::{FileProblem, NameKind, quoted};
use crate::game_file::ruleset::{
    Assignment, Consequence, ConsequenceKind, Gift, NumberRule, Order, Purse, RollRule, Ruleset,
    Sequel, Sequels, WrittenRequirement,
};
use crate::rules::model::ability::Whom;
use crate::rules::model::formula::{Formula, Point};
use crate::rules::model::spec::Term;
use crate::text::{fold, same_name};

/// In one list.
const MOST_CHANGES: usize = 20;
const MOST_ROUNDS: u32 = 999;

/// Where a list of changes stands, which decides what it can say.
#[derive(Clone, Copy, PartialEq)]
pub enum ListKind {
    WithDice,
    /// It is worked out where no dice are thrown.
    Plain,
    StepsOfDamage,
}

/// One change, while it is being read.
#[derive(Clone, Copy)]
struct ChangeReader<'a> {
    known: Known<'a>,
    list: ListKind,
}

impl Key<'_> {
    pub fn consequences(self, known: Known, list: ListKind) -> Vec<Consequence> {
        let items = self.items();
        if items.len() > MOST_CHANGES {
            self.fault(FileProblem::TooManyChanges {
                key: quoted(self.written),
                most: MOST_CHANGES,
            });
        }
        let reader = ChangeReader { known, list };
        let read = |item: Self| item.check(reader.consequence(item.text()?));
        let consequences: Vec<Consequence> = items.into_iter().filter_map(read).collect();
        self.note_lookups(consequences.iter().flat_map(Consequence::quantities).collect());
        consequences
    }
}

impl Table<'_> {
    /// A list that is missing is empty.
    pub fn consequences(&self, wanted: &str, known: Known, list: ListKind) -> Vec<Consequence> {
        self.get(wanted).map(|key| key.consequences(known, list)).unwrap_or_default()
    }

    /// `then`, by outcome, and `always`. `roll` is `None` where the file names one that is not there.
    pub fn sequels(&self, roll: Option<&RollRule>, known: Known) -> Sequels {
        let known = known.at(Point::Judged);
        let mut sequels = Sequels {
            always: self.consequences("always", known, ListKind::WithDice),
            ..Sequels::default()
        };
        let Some(then) = self.get("then") else { return sequels };
        if !then.is_a_table() {
            then.fault(FileProblem::ThenByOutcome);
            return sequels;
        }

        for key in then.keys() {
            let consequences = key.consequences(known, ListKind::WithDice);
            let Some(roll) = roll else { continue };
            let outcomes = roll.outcomes().iter().map(|outcome| &outcome.name);
            let Some(outcome) = key.check(find(NameKind::AnOutcome, key.written, outcomes)) else {
                continue;
            };
            if sequels.by_outcome.iter().any(|earlier| earlier.outcome == outcome) {
                key.fault(FileProblem::GivenTwice(quoted(key.written)));
            }
            sequels.by_outcome.push(Sequel { outcome, consequences });
        }
        sequels
    }
}

/// Parts `if …: the rest` into its condition and the rest.
pub fn split_off_condition<'a>(
    text: &'a str,
    known: Known,
) -> Result<(Option<WrittenRequirement>, &'a str), FileProblem> {
    match after(text, "if ").and_then(|rest| rest.split_once(':')) {
        Some((condition, rest)) => Ok((Some(requirement(condition, known)?), rest.trim())),
        None => Ok((None, text)),
    }
}

impl ChangeReader<'_> {
    fn consequence(self, written: &str) -> Result<Consequence, FileProblem> {
        let whole = tidy(written)?;
        let (when, change) = split_off_condition(&whole, self.known)?;
        let (whom, kind) = self.change(change)?;
        Ok(Consequence { when, whom, kind })
    }

    fn change(self, text: &str) -> Result<(Whom, ConsequenceKind), FileProblem> {
        if let Some(words) = after(text, "gm:") {
            return Ok((Whom::User, ConsequenceKind::Ruling(words.into())));
        }
        if let Some(words) = after(text, "say:") {
            return Ok((Whom::User, ConsequenceKind::Reminder(words.into())));
        }

        let (first_word, rest) = text.split_once(' ').unwrap_or_default();
        let (verb, object) = rest.trim().split_once(' ').unwrap_or_default();
        let object = object.trim();
        let kind = match fold(verb).as_str() {
            "gets" => ConsequenceKind::Gets(self.gift(object)?),
            "loses" => ConsequenceKind::Loses(self.known.effect(object)?),
            "takes" if !text.contains('=') => self.takes(text, object)?,
            "does" if !text.contains('=') => self.does(object)?,
            _ if text.contains('=') => return self.assignment(text),
            _ => return self.absorbs(text),
        };
        Ok((self.known.whom(first_word)?, kind))
    }

    fn amount(self, text: &str) -> Result<Formula, FileProblem> {
        let usage = if self.list == ListKind::WithDice { Usage::Amount } else { Usage::Number };
        formula(text, self.known, usage)
    }

    fn assignment(self, text: &str) -> Result<(Whom, ConsequenceKind), FileProblem> {
        let (left, amount) = text.split_once('=').unwrap_or_default();
        let assignment = match left.chars().last() {
            Some('+') => Assignment::Add,
            Some('-') => Assignment::Subtract,
            _ => Assignment::Set,
        };
        let name = without_brackets(left.trim_end_matches(['+', '-']));
        if same_name(&name, "amount") && self.known.ruleset.find_number(&name).is_none() {
            return Ok((
                Whom::User,
                ConsequenceKind::Keeps { assignment, amount: self.amount(amount)? },
            ));
        }

        let (whom, name) = self.known.whose(&name)?;
        let purse = purse_called(name, self.known)?;
        if let Purse::Row(row) = &purse {
            return Err(FileProblem::RowOnlyFills(quoted(row.as_str())));
        }
        Ok((whom, ConsequenceKind::Assigns { purse, assignment, amount: self.amount(amount)? }))
    }

    /// `Shaken`, `Frightened 2 for 1 round`, or `Blessed while Concentrating`.
    fn gift(self, text: &str) -> Result<Gift, FileProblem> {
        if let Ok(effect) = self.known.effect(text) {
            return Ok(Gift { effect, value: None, rounds: None, tied_to: None });
        }
        let (text, tied_to) = split_off(text, " while ");
        let (text, rounds) = split_off(text, " for ");
        let (effect, value) = self.effect_and_value(text)?;
        Ok(Gift {
            effect,
            value,
            rounds: rounds.map(|rounds| self.rounds(rounds)).transpose()?,
            tied_to: tied_to.map(|effect| self.known.effect(effect)).transpose()?,
        })
    }

    fn effect_and_value(self, text: &str) -> Result<(Term, Option<Formula>), FileProblem> {
        let unknown = match self.known.effect(text) {
            Ok(effect) => return Ok((effect, None)),
            Err(unknown) => unknown,
        };
        for (space, _) in text.rmatch_indices(' ') {
            let (name, value) = text.split_at(space);
            match self.known.ruleset.catalogue.find(&without_brackets(name)) {
                Some(effect) if effect.is_valued() => {
                    return Ok((effect.name.clone(), Some(self.amount(value)?)));
                }
                Some(effect) if value.trim().parse::<i32>().is_ok() => {
                    return Err(FileProblem::HasNoValue(quoted(effect.name.as_str())));
                }
                _ => {}
            }
        }
        Err(unknown)
    }

    fn rounds(self, written: &str) -> Result<u32, FileProblem> {
        if self.known.ruleset.turns.order == Order::None {
            return Err(FileProblem::NoRounds);
        }
        let folded = fold(written);
        let count = folded.trim_end_matches('s').strip_suffix(" round");
        match count.and_then(|count| count.parse().ok()) {
            Some(count @ 1..=MOST_ROUNDS) => Ok(count),
            _ => Err(FileProblem::NotRounds),
        }
    }

    /// `1d6 + Might as Fire, piercing 2`
    fn takes(self, whole: &str, text: &str) -> Result<ConsequenceKind, FileProblem> {
        if self.list == ListKind::StepsOfDamage {
            return Err(FileProblem::NotInDamage(quoted(whole)));
        }
        let (text, piercing) = split_off(text, ", piercing ");
        let (amount, kind) = split_off(text, " as ");
        let kinds = self.known.ruleset.damage.kinds.iter();
        Ok(ConsequenceKind::Takes {
            amount: self.amount(amount)?,
            kind: kind
                .map(|kind| find(NameKind::AKindOfDamage, &without_brackets(kind), kinds))
                .transpose()?,
            piercing: piercing
                .map(|piercing| formula(piercing, self.known, Usage::Number))
                .transpose()?,
        })
    }

    /// `Strike`, `Strike with Bite`, or `Bleed, amount 2`.
    fn does(self, text: &str) -> Result<ConsequenceKind, FileProblem> {
        let (text, amount) = split_off(text, ", amount ");
        let amount = amount.map(|amount| self.amount(amount)).transpose()?;
        let find_action =
            |name| find_folded(NameKind::AnAction, name, &self.known.ruleset.deed_names);
        if let Ok(action) = find_action(text) {
            return Ok(ConsequenceKind::Does { action, with: None, amount });
        }
        let (action, with) = split_off(text, " with ");
        let with = with.map(|with| without_brackets(with).into());
        Ok(ConsequenceKind::Does { action: find_action(action)?, with, amount })
    }

    /// `HP absorbs`, or `Wounds absorbs amount - 2`.
    fn absorbs(self, text: &str) -> Result<(Whom, ConsequenceKind), FileProblem> {
        let [name, most] = split(text, " absorbs")[..] else {
            return Err(FileProblem::NotAChange(quoted(text)));
        };
        if self.list != ListKind::StepsOfDamage {
            return Err(FileProblem::OnlyInDamage(quoted(text)));
        }
        let name = without_brackets(name);
        let (_, name) = self.known.whose(&name)?;
        let most = if most.is_empty() { None } else { Some(self.amount(most)?) };
        Ok((Whom::User, ConsequenceKind::Absorbs { purse: purse_called(name, self.known)?, most }))
    }
}

/// What stands before a joint, and what follows it if it is there.
fn split_off<'a>(text: &'a str, joint: &str) -> (&'a str, Option<&'a str>) {
    match split(text, joint)[..] {
        [before, after] => (before, Some(after)),
        _ => (text, None),
    }
}

pub fn purse_called(written: &str, known: Known) -> Result<Purse, FileProblem> {
    let ruleset = known.ruleset;
    if let Some(field) = after(written, "weapon.") {
        return known.weapon_field(field).map(Purse::WeaponField);
    }
    match (ruleset.find_number(written), ruleset.catalogue.find(written)) {
        (Some(NumberRule::Row(row)), _) => Ok(Purse::Row(row.name.clone())),
        (None, Some(effect)) if effect.is_valued() => Ok(Purse::Effect(effect.name.clone())),
        (None, Some(effect)) if effect.is_an_effect() => {
            Err(FileProblem::HasNoValue(quoted(written)))
        }
        _ => track_called(written, ruleset).map(Purse::Track),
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
