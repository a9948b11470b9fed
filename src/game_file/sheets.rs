//! A file game's sheets: their numbers, their weapons, and what lasts.

use super::book::{Book, Entry, FieldValue, TRACK};
use super::scope::Body;
use super::source::{quoted, unknown};
use super::{FileGame, rolls, said};
use crate::dice::Notation;
use crate::rules::game::prelude::*;

pub const UNARMED: Term = Term::fixed("Unarmed");
/// On one sheet of an open game.
const MOST_OWN_NUMBERS: usize = 60;

/// A sheet's harm is what a track has lost. This is for one that has gone up.
pub fn gained(track: &Term) -> Term {
    format!("{} gained", track.as_str()).into()
}

/// How far from its start a track has been left.
pub fn lasting(sheet: &Sheet, track: &Term) -> i64 {
    let harm = |name: &Term| sheet.harm.get(name).map_or(0, |it| i64::from(*it));
    if sheet.harm.is_empty() { 0 } else { harm(&gained(track)) - harm(track) }
}

pub fn weapon_dice(text: &str) -> Result<(), String> {
    let read = Notation::formula(text, &|_| {
        Err("A weapon's field is a number or dice, with no names.".to_owned())
    });
    if text.len() > 40 {
        Err("A weapon's dice can have at most 40 characters.".to_owned())
    } else {
        read.map(drop).map_err(|why| why.to_string())
    }
}

/// A weapon keeps its dice among its words, as `damage 1d8`.
pub fn field_of(weapon: Option<&Weapon>, (name, usual): &(Term, FieldValue)) -> FieldValue {
    let number = weapon.and_then(|it| it.stats.get(name));
    let words =
        weapon.into_iter().flat_map(|it| &it.words).filter_map(|it| it.as_str().rsplit_once(' '));
    let dice = words.into_iter().find(|it| it.0 == name.as_str()).map(|it| it.1.to_owned());
    match usual {
        FieldValue::Number(usual) => FieldValue::Number(number.unwrap_or(*usual)),
        FieldValue::Dice(usual) => {
            FieldValue::Dice(dice.or(number.map(|it| it.to_string())).unwrap_or(usual.clone()))
        }
    }
}

impl Book {
    /// In an open game, the numbers that the file does not name.
    pub fn own_numbers<'a>(&'a self, stats: &'a Stats) -> impl Iterator<Item = (&'a Term, i32)> {
        stats
            .0
            .iter()
            .filter(|it| self.is_open && *it.0 != Sheet::SIZE && self.find(it.0.as_str()).is_none())
            .map(|(name, it)| (name, *it))
    }

    /// Any of a character's numbers, by its name.
    pub fn number_called(&self, name: &Term, of: Body) -> Result<i64, DiceError> {
        let own = || {
            let now = of.condition.and_then(|it| it.tracks.get(name)).map(|it| i64::from(*it));
            let stated = of
                .sheet
                .map_or(0, |it| i64::from(it.stats.get(name).unwrap_or(0)) + lasting(it, name));
            Ok(now.unwrap_or(stated) + of.condition.map_or(0, |it| i64::from(it.shift(name))))
        };
        self.find(name.as_str()).map_or_else(own, |entry| self.value(entry, of))
    }

    /// Why some value of a sheet cannot be worked out, such as a division by zero.
    pub fn check_sheet(&self, of: Body) -> Result {
        for (entry, name) in self.entries() {
            let bounds =
                if let Entry::Track(at) = entry { self.bounds(at, of).map(drop) } else { Ok(()) };
            let out = if let Entry::Track(at) = entry {
                self.scope(of).holds(self.tracks[at].out.as_ref()).map(drop)
            } else {
                Ok(())
            };
            self.value(entry, of).and(bounds).and(out).map_err(|why| {
                Refusal::because(said(format!("{name} cannot be worked out. {why}")))
            })?;
        }
        Ok(())
    }
}

impl Game for FileGame {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn modes(&self) -> Vec<&dyn Mode> {
        vec![self]
    }

    fn read_stats(&self, typed: &Typed, stats: &mut Stats) -> Result {
        let mut specs = self.spec.stats.clone();
        let words = typed
            .as_str()
            .split(|c: char| !c.is_alphabetic() && c != ' ')
            .map(|it| it.trim().trim_start_matches("and "));
        for word in words.filter(|it| self.book.is_open && !it.is_empty()) {
            if !specs.iter().any(|it| it.is_called(word)) {
                let held = stats.0.keys().find(|it| same(it.as_str(), word)).cloned();
                specs.push(StatSpec::count(
                    held.map_or_else(|| Name::new(&word.into()).map(|it| Term::named(&it)), Ok)?,
                    None,
                    TRACK,
                ));
            }
        }
        let mut new = stats.clone();
        new.0.extend(Stats::parse(typed, &specs)?.0);
        if self.book.own_numbers(&new).count() > MOST_OWN_NUMBERS {
            return Err(Refusal::because(said(format!(
                "A sheet holds up to {MOST_OWN_NUMBERS} numbers of its own."
            ))));
        }
        let sheet = Sheet { stats: new, ..Sheet::default() };
        self.book
            .check_sheet(Body { sheet: Some(&sheet), ..Body::default() })
            .map(|()| *stats = sheet.stats)
    }

    fn skills(&self, stats: &Stats) -> Vec<Term> {
        self.book
            .derived
            .iter()
            .map(|it| &it.0)
            .chain(self.book.own_numbers(stats).map(|it| it.0))
            .cloned()
            .collect()
    }

    fn read_weapon(&self, typed: &Typed) -> Result<Weapon> {
        let (fields, mut weapon) = (&self.book.fields, Weapon::default());
        let refuse = |why: String| {
            let example = |(name, usual): &(Term, FieldValue)| {
                format!("{name} {}", if let FieldValue::Dice(_) = usual { "1d8" } else { "2" })
            };
            let example = Vec::from_iter(fields.iter().map(example)).join(", ");
            Refusal::because(said(format!(
                "{why} A weapon here is written like this, leaving out any part: {example}."
            )))
        };
        if fields.is_empty() {
            return Err(Refusal::NoGear(self.spec.id.clone()));
        }
        for part in typed.as_str().split([',', ';']).map(fold).filter(|it| !it.is_empty()) {
            let part = part.replace([':', '='], " ");
            let named = fields.iter().filter_map(|it| {
                let name = fold(it.0.as_str());
                Some((it, part.strip_prefix(&name).or(part.strip_suffix(&name))?, name.len()))
            });
            let dice = fields
                .iter()
                .find(|it| matches!(it.1, FieldValue::Dice(_)))
                .filter(|_| weapon_dice(&part).is_ok());
            let found = named
                .max_by_key(|it| it.2)
                .map(|it| (it.0, it.1))
                .or(dice.map(|it| (it, part.as_str())));
            let ((name, usual), value) = found.ok_or_else(|| {
                let name = part.split(' ').find(|it| weapon_dice(it).is_err()).unwrap_or(&part);
                refuse(unknown("field", name, fields.iter().map(|it| it.0.as_str())))
            })?;
            let value = value.replace(' ', "");
            if weapon.stats.get(name).is_some()
                || weapon
                    .words
                    .iter()
                    .any(|it| it.as_str().rsplit_once(' ').is_some_and(|it| it.0 == name.as_str()))
            {
                return Err(Refusal::StatTwice(name.clone()));
            }
            match (usual, value.parse::<i32>().ok().filter(|it| TRACK.contains(it))) {
                (_, Some(number)) => drop(weapon.stats.0.insert(name.clone(), number)),
                (FieldValue::Number(_), None) => {
                    return Err(refuse(format!(
                        "{name} is a whole number, and {} is not.",
                        quoted(&value)
                    )));
                }
                (FieldValue::Dice(_), None) => weapon_dice(&value)
                    .map(|()| weapon.words.push(format!("{} {value}", name.as_str()).into()))
                    .map_err(refuse)?,
            }
        }
        Ok(weapon)
    }

    fn describe_stats(&self, stats: &Stats) -> Value {
        let sheet = Sheet { stats: stats.clone(), ..Sheet::default() };
        let body = Body { sheet: Some(&sheet), ..Body::default() };
        let unsaid = self
            .book
            .entries()
            .filter(|(entry, name)| !matches!(entry, Entry::Stat(_)) && stats.get(name).is_none());
        let worked =
            unsaid.filter_map(|(entry, name)| Some((name, self.book.value(entry, body).ok()?)));
        // What an older version of the game had is still the sheet's.
        let others = stats
            .0
            .iter()
            .filter(|it| self.spec.stats.iter().all(|spec| spec.name != *it.0))
            .map(|(name, it)| (name, i64::from(*it)));
        Phrase::Dotted(Value::all(
            worked
                .chain(others)
                .map(|(name, it)| Phrase::Pair { name: name.clone(), value: it.into() }),
        ))
        .into()
    }

    fn describe_weapon(&self, weapon: &Weapon) -> Value {
        Value::commas(self.book.fields.iter().map(|it| Phrase::Pair {
            name: it.0.clone(),
            value: Term::from(field_of(Some(weapon), it).raw()).into(),
        }))
    }

    fn describe_ability(&self, it: &Ability) -> Result<Value> {
        Ok(Typed::from(it.text.as_str()).into())
    }

    fn statistic_modifiers(
        &self,
        sheet: &Sheet,
        condition: &Condition,
        name: &Term,
        _: &Settings,
    ) -> Vec<Modifier> {
        let scope = self.book.scope(Body {
            sheet: Some(sheet),
            condition: Some(condition),
            weapon: sheet.weapons.values().next(),
        });
        match *name == rolls::INITIATIVE {
            true => rolls::Rolled::Initiative.modifiers(scope, None),
            false => rolls::Rolled::Named(0).modifiers(scope, Some(name)),
        }
    }

    fn throw(&self, modifiers: &[Modifier], _: &Settings, dice: &mut dyn Dice) -> Throw {
        rolls::throw(&self.book, modifiers, dice)
    }

    fn chances(&self, of: &[Modifier], _: Facing, _: &Settings) -> Result<Chances> {
        super::chances::chances(&self.book, of)
    }

    fn grade_against_number(&self, throw: &Throw, number: i64, _: &Settings) -> Grade {
        rolls::grade_alone(&self.book, throw, rolls::Against::Number(number))
    }

    fn grade_against_throw(
        &self,
        throw: &Throw,
        answer: &Throw,
        _: &Settings,
        _: &mut dyn Dice,
    ) -> Grade {
        rolls::grade_alone(&self.book, throw, rolls::Against::Roll(answer))
    }

    fn grade_unopposed(&self, throw: &Throw, _: &Settings) -> Grade {
        rolls::grade_alone(&self.book, throw, rolls::Against::Waived)
    }
}

impl FieldValue {
    pub fn raw(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Dice(dice) => dice.clone(),
        }
    }
}

impl std::fmt::Display for FieldValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Typed::from(self.raw()).fmt(f)
    }
}
