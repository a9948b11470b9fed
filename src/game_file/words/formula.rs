//! A formula in words: `max(0, target.Guard - 2)` is "(the target's Guard − 2) (at least 0)".
//!
//! It goes by the formula's text, which alone still says where a name gave a die its size.

use super::{Explainer, RuleWords};
use crate::dice::{Notation, is_notation, with_names_written_out};
use crate::game_file::read::{Known, after, split};
use crate::rules::model::fact::Value;
use crate::rules::model::formula::{Formula, Point};

/// A `max(…)` or a `min(…)`.
struct Pick<'a> {
    is_the_highest: bool,
    choices: Vec<&'a str>,
}

/// One that only keeps a value from passing a plain number.
struct Limit<'a> {
    value: &'a str,
    is_the_least: bool,
    number: i64,
}

impl Explainer<'_> {
    pub fn formula(self, formula: &Formula) -> Value {
        match formula.text.as_str() {
            "" => 0.into(),
            text => self.expression(text),
        }
    }

    /// Nothing where there is none.
    pub fn formula_if_any(self, formula: Option<&Formula>) -> Value {
        formula.map(|formula| self.formula(formula)).into()
    }

    /// With a plus before it, unless it starts with a minus.
    pub fn signed_formula(self, formula: &Formula) -> Value {
        let words = self.formula(formula);
        if formula.text.starts_with('-') { words } else { RuleWords::Positive(words).into() }
    }

    /// The text of a formula, or of a weapon's field.
    pub fn expression(self, text: &str) -> Value {
        let text = text.trim();
        if let Some((left, sign, right)) = last_operation(text) {
            let left = self.expression(left);
            let right = self.expression(right);
            return Value::from(match sign {
                '+' => RuleWords::Plus { left, right },
                '-' => RuleWords::Minus { left, right },
                '*' => RuleWords::Times { left, right },
                _ => RuleWords::DividedBy { left, right },
            });
        }

        if let Some(negated) = text.strip_prefix('-') {
            RuleWords::Negative(self.expression(negated)).into()
        } else if let Some(unsigned) = text.strip_prefix('+') {
            self.expression(unsigned)
        } else if let Some((inner, "")) = leading_bracket(text) {
            self.as_one_term(inner)
        } else if let Some(pick) = Pick::of(text) {
            self.pick(&pick)
        } else if let Some(name) = self.name(text) {
            name
        } else {
            self.dice(text)
        }
    }

    /// In brackets, if it is a sum or a product.
    fn as_one_term(self, text: &str) -> Value {
        let words = self.expression(text);
        if last_operation(text).is_some() { RuleWords::Bracketed(words).into() } else { words }
    }

    fn pick(self, pick: &Pick) -> Value {
        let Some(outer) = pick.as_a_limit() else {
            let values = pick.choices.iter().map(|choice| self.as_one_term(choice)).collect();
            let words = if pick.is_the_highest { RuleWords::Highest } else { RuleWords::Lowest };
            return words(values).into();
        };

        let inner = Pick::of(outer.value).and_then(|inner| inner.as_a_limit());
        if let Some(inner) = inner.filter(|inner| inner.is_the_least != outer.is_the_least) {
            let value = self.as_one_term(inner.value);
            let least = inner.number.min(outer.number);
            let most = inner.number.max(outer.number);
            return RuleWords::Between { value, least, most }.into();
        }
        let value = self.as_one_term(outer.value);
        if outer.is_the_least {
            RuleWords::AtLeast { value, least: outer.number }.into()
        } else {
            RuleWords::AtMost { value, most: outer.number }.into()
        }
    }

    /// `None` if the text is no name.
    fn name(self, text: &str) -> Option<Value> {
        if is_notation(text) && self.ruleset.find_number(text).is_none() {
            return None;
        }
        match Known::in_a_roll(self.ruleset).at(Point::Judged).quantity(text) {
            Ok(quantity) => Some(self.quantity(&quantity)),
            Err(_) => Some(self.ruleset.number_in_a_weapon(text)?.name().into()),
        }
    }

    /// A number, or one group of dice.
    fn dice(self, text: &str) -> Value {
        if let Ok(notation) = Notation::parse_formula(text, &|_| Err(String::new())) {
            return notation.in_words().into();
        }
        self.counted_dice(text).unwrap_or_else(|| self.dice_with_names_in_them(text))
    }

    /// `(Level + 1)d6kh1`
    fn counted_dice(self, text: &str) -> Option<Value> {
        // The dice word themselves only once they have a count.
        const ANY_COUNT: &str = "99";
        let (count, dice) = leading_bracket(text)?;
        let words =
            Notation::parse_without_statistics(&[ANY_COUNT, dice].concat()).ok()?.in_words();
        let words = words.strip_prefix(ANY_COUNT)?;
        let (die, how) = match words.split_once(' ') {
            Some((die, how)) => (die, Some(how.to_owned())),
            None => (words, None),
        };
        let count = self.as_one_term(count);
        Some(RuleWords::CountedDice { count, die: die.to_owned(), how }.into())
    }

    /// `1d([Damage die])`. The notation stays, and each name in it is worded.
    fn dice_with_names_in_them(self, text: &str) -> Value {
        const GAP: &str = "\0";
        let mut names = Vec::new();
        let with_gaps = with_names_written_out(text, |name| {
            names.push(self.name(name).unwrap_or_else(|| name.into()));
            Some(GAP.to_owned())
        });
        let with_gaps = with_gaps.unwrap_or_default().replace("((\0))", "(\0)");

        let mut names = names.into_iter();
        let mut words = Value::default();
        for notation in with_gaps.split(GAP) {
            for right in [notation.into(), names.next().unwrap_or_default()] {
                words = RuleWords::RunTogether { left: words, right }.into();
            }
        }
        words
    }
}

impl<'a> Pick<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let (is_the_highest, rest) = match after(text, "max") {
            Some(rest) => (true, rest),
            None => (false, after(text, "min")?),
        };
        let (choices, "") = leading_bracket(rest)? else { return None };
        Some(Self { is_the_highest, choices: split(choices, ",") })
    }

    fn as_a_limit(&self) -> Option<Limit<'a>> {
        let [first, second] = self.choices[..] else { return None };
        let (value, number) = match first.parse() {
            Ok(number) => (second, number),
            Err(_) => (first, second.parse().ok()?),
        };
        Some(Limit { value, is_the_least: self.is_the_highest, number })
    }
}

/// Each character that stands in no bracket, with its place. A closing bracket is outside its pair.
fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0;
    text.char_indices().filter(move |(_, letter)| {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

/// The text on each side of its last operator. Words keep the order of what is written, so it
/// does not matter which operator binds more tightly.
fn last_operation(text: &str) -> Option<(&str, char, &str)> {
    const OPERATORS: [char; 4] = ['+', '-', '*', '/'];
    let follows_a_value = |index: usize| {
        let before = text[..index].trim_end();
        !before.is_empty() && !before.ends_with(OPERATORS) && !before.ends_with(['<', '=', '>'])
    };
    let (index, sign) = outside_brackets(text)
        .filter(|(index, letter)| OPERATORS.contains(letter) && follows_a_value(*index))
        .last()?;
    Some((&text[..index], sign, &text[index + 1..]))
}

/// What is in the round bracket that the text opens with, and what follows that.
fn leading_bracket(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix('(')?;
    let (close, _) = outside_brackets(text).next()?;
    Some((&rest[..close - 1], text[close + 1..].trim()))
}
