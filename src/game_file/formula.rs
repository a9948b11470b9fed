//! Expressions, conditions and changes: the dice notation, with a game's names in it.

use super::book::{Book, Consequence, Deed, Entry, FieldValue, Known, Quantity, Reading, Who};
use super::source::{quoted, unknown};
use crate::dice::{DiceError, Notation, Sum};
use crate::text::{Typed, fold, plain_sign, same};

const LONGEST: usize = 200;

pub const WORDS: [(&str, Quantity); 10] = [
    ("stat", Quantity::Stat),
    ("total", Quantity::Total),
    ("against", Quantity::Against),
    ("margin", Quantity::Margin),
    ("natural", Quantity::Dice(Reading::Natural)),
    ("highest", Quantity::Dice(Reading::Highest)),
    ("lowest", Quantity::Dice(Reading::Lowest)),
    ("defence.total", Quantity::DefenceTotal),
    ("defence.success", Quantity::DefenceSuccess),
    ("bonus", Quantity::Bonus),
];

/// How much is known where an expression stands. Each knows all that those before it do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    Sheet,
    Declared,
    Rolled,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub stage: Stage,
    pub has_a_target: bool,
    pub takes_dice: bool,
}

#[derive(Clone, Default)]
pub struct Formula {
    /// As it was written.
    pub text: String,
    /// With `[0]` for the first of `names`, and so on.
    pub pattern: String,
    pub names: Vec<Known>,
    /// Without dice, it is read once. Each statistic's value is a place in `names`.
    pub sum: Option<Sum>,
    pub has_dice: bool,
}

pub struct Test {
    pub text: String,
    pub clause: Clause,
    pub names: Vec<Known>,
}

pub enum Clause {
    Any(Vec<Self>),
    All(Vec<Self>),
    Not(Box<Self>),
    /// With whether it holds when the first is less, when they are equal, and when it is more.
    Compare(Box<[Formula; 2]>, [bool; 3]),
    Flag(Known),
}

type Read<T> = Result<T, String>;

impl Place {
    pub const SHEET: Self = Self { stage: Stage::Sheet, has_a_target: false, takes_dice: false };

    pub fn with_dice(self) -> Self {
        Self { takes_dice: true, ..self }
    }
}

fn tidy(text: &str) -> Read<String> {
    if text.chars().count() > LONGEST {
        return Err(format!("An expression can have at most {LONGEST} characters."));
    }
    let plain = String::from_iter(
        text.chars().map(|c| if c.is_whitespace() { ' ' } else { plain_sign(c) }),
    );
    Ok(plain.trim().to_owned())
}

/// Parts a text at a mark or a word that stands in no bracket.
fn split<'a>(text: &'a str, joint: &str) -> Vec<&'a str> {
    let (mut parts, mut from, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in text.char_indices() {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        if depth == 0
            && at >= from
            && text[at..].get(..joint.len()).is_some_and(|it| it.eq_ignore_ascii_case(joint))
        {
            parts.push(text[from..at].trim());
            from = at + joint.len();
        }
    }
    parts.push(text[from..].trim());
    parts
}

fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.get(..word.len())
        .filter(|it| it.eq_ignore_ascii_case(word))
        .map(|_| text[word.len()..].trim())
}

fn bare(name: &str) -> String {
    name.replace(['[', ']'], "").trim().to_owned()
}

/// The name at the start of a text: words and square brackets, joined by dots.
fn leading_name(text: &str) -> &str {
    let mut is_bracketed = false;
    let end = text.find(|c: char| {
        let was = is_bracketed;
        is_bracketed = c == '[' || (was && c != ']');
        !(was || is_bracketed || c.is_alphanumeric() || "._".contains(c))
    });
    &text[..end.unwrap_or(text.len())]
}

/// Whether a word is the dice notation's own.
pub fn is_notation(word: &str) -> bool {
    Notation::plain(word).is_ok()
        || Notation::plain(&format!("d6 {word}")).is_ok()
        || ["min", "max"].contains(&&*fold(word))
}

impl Book {
    fn intern(&mut self, quantity: Quantity) -> Known {
        let at = self.quantities.iter().position(|it| *it == quantity).unwrap_or_else(|| {
            self.quantities.push(quantity);
            self.quantities.len() - 1
        });
        at as Known
    }

    /// Takes `self.` or `target.` off a name.
    fn whose(name: &str, place: Place) -> Read<(Who, &str)> {
        match (after(name, "self."), after(name, "target.")) {
            (_, Some(_)) if !place.has_a_target => {
                Err(format!("There is no target here, so {} means nothing.", quoted(name)))
            }
            (_, Some(rest)) => Ok((Who::Target, rest)),
            (own, _) => Ok((Who::Own, own.unwrap_or(name))),
        }
    }

    fn meaning(&self, name: &str, place: Place) -> Read<Quantity> {
        let (who, rest) = Self::whose(name, place)?;
        let word = WORDS.iter().find(|it| it.0 == fold(name).replace("defense", "defence"));
        let quantity = match (after(rest, "weapon."), self.find(rest), word) {
            (Some(field), ..) => {
                let fields = self.fields.iter().map(|it| it.0.as_str());
                Quantity::Field(
                    who,
                    fields
                        .clone()
                        .position(|it| same(it, field))
                        .ok_or_else(|| unknown("field of a weapon", field, fields))?,
                )
            }
            (_, Some(entry), _) => Quantity::Of(who, entry),
            (.., Some(word)) => word.1,
            _ => {
                let start = fold(rest) + " ";
                if let Some((_, whole)) =
                    self.entries().find(|it| fold(it.1.as_str()).starts_with(&start))
                {
                    return Err(format!(
                        "A name with a space goes in square brackets: {}.",
                        quoted(&format!("[{}]", whole.as_str()))
                    ));
                }
                return Err(unknown(
                    "statistic, derived value or track",
                    rest,
                    self.entries().map(|it| it.1.as_str()).chain(WORDS.map(|it| it.0)),
                ));
            }
        };
        Self::in_time(quantity, name, place)
    }

    fn in_time(quantity: Quantity, name: &str, place: Place) -> Read<Quantity> {
        match quantity {
            Quantity::Of(..) | Quantity::Has(..) => Ok(quantity),
            Quantity::Field(..) | Quantity::Stat | Quantity::Bonus
                if place.stage >= Stage::Declared =>
            {
                Ok(quantity)
            }
            Quantity::Field(..) | Quantity::Stat | Quantity::Bonus => {
                Err(format!("{} is known only within an action or a roll.", quoted(name)))
            }
            _ if place.stage == Stage::Rolled => Ok(quantity),
            _ => Err(format!(
                "{} is known only after a roll: in its outcomes, and in what follows them.",
                quoted(name)
            )),
        }
    }

    pub fn formula(&mut self, written: &str, place: Place) -> Read<Formula> {
        let text = tidy(written)?;
        let (mut rest, mut pattern, mut names) = (text.as_str(), String::new(), Vec::new());
        while let Some(next) = rest.chars().next() {
            let follows_dice = pattern.ends_with(|c: char| c.is_ascii_digit() || "}!%".contains(c));
            let word = leading_name(rest);
            let length =
                if next.is_alphabetic() || next == '[' { word.len() } else { next.len_utf8() };
            let face = after(rest, "count").and_then(|it| it.strip_prefix('(')?.split_once(')'));
            if let Some((face, left)) = face {
                let face = face
                    .trim()
                    .parse()
                    .map_err(|_| "Count one face, as in `count(6)`.".to_owned())?;
                names.push(self.intern(Self::in_time(
                    Quantity::Dice(Reading::Count(face)),
                    "count",
                    place,
                )?));
                rest = left;
            } else if length == word.len()
                && !next.is_ascii_digit()
                && next != '.'
                && (next == '['
                    || !(follows_dice || (self.find(word).is_none() && is_notation(word))))
            {
                let quantity = self.meaning(&bare(word), place)?;
                if quantity == Quantity::DefenceSuccess {
                    return Err(format!(
                        "{} is true or false, and no number. Use it as a condition.",
                        quoted(word)
                    ));
                }
                names.push(self.intern(quantity));
                rest = &rest[length..];
            } else {
                pattern += &rest[..length];
                rest = &rest[length..];
                continue;
            }
            pattern += &format!("[{}]", names.len() - 1);
        }
        let mut formula = Formula { text, pattern, names, ..Formula::default() };
        let dice = |known| match self.quantity(known) {
            Quantity::Field(_, at) => {
                if let FieldValue::Dice(dice) = &self.fields[at].1 {
                    Some(dice.clone())
                } else {
                    None
                }
            }
            _ => None,
        };
        let has_a_field = formula.names.iter().any(|&it| dice(it).is_some());
        let read = formula.spelt(dice, |at| Ok((Typed::default(), at as i64))).map_err(|why| {
            let why = match why {
                DiceError::Unreadable { found, .. } if found.as_str().starts_with('[') => {
                    "Two names stand together. A name with a space goes in square brackets."
                        .to_owned()
                }
                DiceError::Unreadable { found, .. } => {
                    format!("I can't read {}.", quoted(found.as_str()))
                }
                DiceError::Unfinished { advice, .. } => format!("It stops short. {advice}"),
                other => other.to_string(),
            };
            format!("In {}: {why}", quoted(&formula.text))
        })?;
        formula.has_dice = has_a_field || read.has_dice();
        if formula.has_dice && !place.takes_dice {
            return Err(format!(
                "{} has dice, and only a plain number can stand here.",
                quoted(&formula.text)
            ));
        }
        if let Some(Err(why)) =
            formula.names.is_empty().then(|| read.roll(&mut super::rolls::Lowest).map(drop))
        {
            return Err(format!("In {}: {why}", quoted(&formula.text)));
        }
        if !formula.has_dice {
            formula.sum = Sum::of(&read);
        }
        self.formulas += 1;
        Ok(formula)
    }

    pub fn test(&mut self, written: &str, place: Place) -> Read<Test> {
        let (text, mut names) = (tidy(written)?, Vec::new());
        let plain = text
            .replace('≥', ">=")
            .replace('≤', "<=")
            .replace('≠', "!=")
            .replace("=<", "<=")
            .replace("=>", ">=");
        Ok(Test {
            clause: self.clause(&plain, Place { takes_dice: false, ..place }, &mut names)?,
            text,
            names,
        })
    }

    fn clause(&mut self, text: &str, place: Place, names: &mut Vec<Known>) -> Read<Clause> {
        const SIGNS: [(&str, [bool; 3]); 7] = [
            ("<=", [true, true, false]),
            (">=", [false, true, true]),
            ("==", [false, true, false]),
            ("!=", [true, false, true]),
            ("<", [true, false, false]),
            (">", [false, false, true]),
            ("=", [false, true, false]),
        ];
        for (joint, join) in [(" or ", Clause::Any as fn(_) -> _), (" and ", Clause::All)] {
            if let parts @ [_, _, ..] = &split(text, joint)[..] {
                return parts
                    .iter()
                    .map(|it| self.clause(it, place, names))
                    .collect::<Read<_>>()
                    .map(join);
            }
        }
        if let Some(rest) =
            after(text, "not ").or(after(text, "not").filter(|it| it.starts_with('(')))
        {
            return Ok(Clause::Not(Box::new(self.clause(rest, place, names)?)));
        }
        if let Some((parts, holds)) =
            SIGNS.iter().map(|it| (split(text, it.0), it.1)).find(|it| it.0.len() > 1)
        {
            let [left, right] = parts[..] else {
                return Err(format!(
                    "{} compares more than two things. Join comparisons with `and`.",
                    quoted(text)
                ));
            };
            let sides = [self.formula(left, place)?, self.formula(right, place)?];
            names.extend(sides.iter().flat_map(|it| &it.names));
            return Ok(Clause::Compare(Box::new(sides), holds));
        }
        let flag = match (
            text.strip_prefix('(').and_then(|it| it.strip_suffix(')')),
            &split(text, " has ")[..],
        ) {
            (Some(inner), _) => return self.clause(inner.trim(), place, names),
            (_, [who, effect]) => Quantity::Has(Self::who(who, place)?, self.effect_named(effect)?),
            _ if fold(text).replace("defense", "defence") == "defence.success" => {
                Self::in_time(Quantity::DefenceSuccess, text, place)?
            }
            _ => {
                self.formula(text, place)?;
                return Err(format!(
                    "{} is a number, and no condition. Compare it with something, as in `… > 0`.",
                    quoted(text)
                ));
            }
        };
        names.push(self.intern(flag));
        Ok(Clause::Flag(self.intern(flag)))
    }

    fn who(word: &str, place: Place) -> Read<Who> {
        match fold(word).as_str() {
            "self" => Ok(Who::Own),
            "target" if place.has_a_target => Ok(Who::Target),
            "target" => Err("There is no target here. Use `self`.".to_owned()),
            _ => Err(unknown("one", word, ["self", "target"])),
        }
    }

    fn effect_named(&self, name: &str) -> Read<usize> {
        let (name, all) = (bare(name), self.effects.iter().map(|it| it.name.as_str()));
        all.clone().position(|it| same(it, &name)).ok_or_else(|| unknown("effect", &name, all))
    }

    pub fn track_named(&self, name: &str) -> Read<usize> {
        match self.find(name) {
            Some(Entry::Track(at)) => Ok(at),
            Some(_) => Err(format!(
                "{} is no track, and only a track can change. An effect can shift a statistic.",
                quoted(name)
            )),
            None => Err(unknown("track", name, self.tracks.iter().map(|it| it.name.as_str()))),
        }
    }

    pub fn consequence(&mut self, written: &str, place: Place) -> Read<Consequence> {
        let whole = tidy(written)?;
        let (test, text) = match after(&whole, "if ").and_then(|it| it.split_once(':')) {
            Some((test, rest)) => (Some(self.test(test, place)?), rest.trim()),
            None => (None, whole.as_str()),
        };
        let (who, deed) = if let Some(words) = after(text, "gm:") {
            (Who::Own, Deed::Ruling(words.into()))
        } else if let [who, effect] = split(text, " gets ")[..] {
            let (effect, rounds) = match split(effect, " for ")[..] {
                [effect, time] => {
                    let count = fold(time)
                        .trim_end_matches('s')
                        .strip_suffix(" round")
                        .and_then(|it| it.parse().ok());
                    (
                        effect,
                        Some(
                            count
                                .filter(|it| (1..=999).contains(it))
                                .ok_or("Say how long in rounds, as in `for 2 rounds`.")?,
                        ),
                    )
                }
                _ => (effect, None),
            };
            (Self::who(who, place)?, Deed::Gets(self.effect_named(effect)?, rounds))
        } else if let [who, effect] = split(text, " loses ")[..] {
            (Self::who(who, place)?, Deed::Loses(self.effect_named(effect)?))
        } else if let Some((left, amount)) = text.split_once('=') {
            let name = bare(left.trim_end_matches(['+', '-']));
            let (who, track) = Self::whose(&name, place)?;
            let deed = match left.chars().last() {
                Some('+') => Deed::Add,
                Some('-') => Deed::Subtract,
                _ => Deed::Set,
            };
            (who, deed(self.track_named(track)?, self.formula(amount, place.with_dice())?))
        } else {
            return Err(format!(
                "{} is no change. Write as in `target.Health -= 2`, `target gets Shaken`, `self loses Shaken` or `gm: any words`.",
                quoted(text)
            ));
        };
        Ok(Consequence { text: whole.as_str().into(), test, who, deed })
    }
}

impl Formula {
    /// As dice. `dice` writes out a weapon's, and `value` gives what is at each other place in `names`.
    pub fn spelt(
        &self,
        dice: impl Fn(Known) -> Option<String>,
        value: impl Fn(usize) -> Result<(Typed, i64), String>,
    ) -> Result<Notation, DiceError> {
        let mut text = self.pattern.clone();
        for (at, dice) in
            self.names.iter().enumerate().filter_map(|(at, &it)| Some((at, dice(it)?)))
        {
            let is_one_group = dice.chars().all(char::is_alphanumeric);
            text = text.replace(
                &format!("[{at}]"),
                &if is_one_group { dice } else { format!("({dice})") },
            );
        }
        Notation::formula(&text, &|name| {
            name.as_str()
                .parse()
                .ok()
                .filter(|at| *at < self.names.len())
                .map_or(Err(String::new()), &value)
        })
    }
}
