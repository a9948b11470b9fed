//! Text → syntax tree. Letter case and spaces between parts do not matter.
//!
//! ```text
//! roll    = [count "x"] {mod} sum ["#" label]
//! sum     = product {("+" | "-") product}
//! product = factor {("*" | "/") factor}
//! factor  = {"+" | "-"} (dice | number | name | "[" name "]" | "(" sum ")") {["+" | ","] mod}
//! dice    = [count] "d" (sides | "%" | "F") {step | test | mod}
//! step    = ("kh" | "kl" | "k" | "dh" | "dl") [count] | "!" | ("ro" | "rr") [test | face]
//! test    = (">=" | "<=" | ">" | "<" | "=") face
//! mod     = ("a" | "d" | "b" | "n" | "p") count | "adv" | "dis"
//! ```

use winnow::ascii::{Caseless, digit1, space0};
use winnow::combinator::{alt, delimited, not, opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_till, take_while};
use winnow::{Parser, Result as Parsed};

use super::tree::{Comparison, Die, End, Expr, Group, Notation, Operator, Step, Test};
use super::{DiceError, MOST_BRACKETS, MOST_CHARACTERS, MOST_DICE, MOST_REPEATS, MOST_SIDES, Mods};
use crate::text::{Typed, closest, plain_sign};

/// Gives a statistic's proper name and value, or advice on what to type instead.
pub type Statistics<'a> = &'a dyn Fn(&Typed) -> Result<(Typed, i64), String>;

const EXPECTED_VALUE: &str = "Dice such as `3d6`, a number or a statistic should come here.";

impl Notation {
    pub fn parse(text: &Typed, statistics: Statistics<'_>) -> Result<Self, DiceError> {
        let (dice, label) = text.as_str().split_once('#').unwrap_or((text.as_str(), ""));
        let dice = normalise(dice)?;
        let mut reader = Reader::new(&dice, statistics);
        let repeats = reader.take(terminated(count, (space0, one_of(['x', 'X', '×']))));
        let repeats = repeats.unwrap_or(1);
        if !(1..=MOST_REPEATS).contains(&repeats) {
            return Err(DiceError::Repeats);
        }
        let mut leading = Mods::NONE;
        while let Some(mods) = reader.take(preceded(not(die), modifier)) {
            leading = leading + mods;
        }
        let expr = reader.sum()?;
        if !reader.rest.trim().is_empty() {
            return Err(reader.leftover());
        }
        if reader.groups.is_empty() && matches!(expr, Expr::Statistic { .. }) {
            return Err(DiceError::OnlyStatistic);
        }
        let label = Some(Typed::from(label)).filter(|label| !label.as_str().is_empty());
        let Reader { groups, mods, disadvantage, .. } = reader;
        let mut notation = Self { repeats, expr, groups, mods, disadvantage, label };
        notation.modify(leading)?;
        Ok(notation)
    }
}

impl Mods {
    /// Reads modifiers alone, such as `a1 n2`. `+2` means `b2`, and `-2` means `n2`.
    pub fn parse(text: &Typed) -> Result<Self, DiceError> {
        const ADVICE: &str = "Modifiers are `a1` (Advantage), `d1` (Disadvantage), `b1` or `+1`, \
                              `n1` or `-1`, and `p1` (Piercing).";
        let text = normalise(text.as_str())?;
        let mut reader = Reader::new(&text, &|_| Err(String::new()));
        let mut mods = Self::NONE;
        while !reader.rest.trim().is_empty() {
            let flat =
                (opt(one_of(['+', '-'])), space0, amount, not(die)).map(|(sign, _, n, ())| Self {
                    bonus: if sign == Some('-') { -n } else { n },
                    ..Self::NONE
                });
            let separator = one_of([',', ';', '+']).value(Self::NONE);
            let next = reader.take(alt((modifier, flat, separator)));
            mods = mods + next.ok_or_else(|| reader.stuck(ADVICE))?;
        }
        Ok(mods)
    }
}

/// Swaps look-alikes one for one, so that positions still match what was typed.
fn normalise(text: &str) -> Result<String, DiceError> {
    if text.trim().chars().count() > MOST_CHARACTERS {
        return Err(DiceError::TooLong);
    }
    Ok(text.chars().map(|c| if c.is_whitespace() { ' ' } else { plain_sign(c) }).collect())
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    statistics: Statistics<'a>,
    depth: usize,
    groups: Vec<Group>,
    mods: Mods,
    disadvantage: Option<u32>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, statistics: Statistics<'a>) -> Self {
        let (groups, mods) = (Vec::new(), Mods::NONE);
        Self { text, rest: text, statistics, depth: 0, groups, mods, disadvantage: None }
    }

    fn take<T>(&mut self, token: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        opt(preceded(space0, token)).parse_next(&mut self.rest).ok().flatten()
    }

    fn sum(&mut self) -> Result<Expr, DiceError> {
        let mut left = self.product()?;
        while let Some(op) =
            self.take(alt(('+'.value(Operator::Add), '-'.value(Operator::Subtract))))
        {
            left = Expr::Binary(Box::new(left), op, Box::new(self.product()?));
        }
        Ok(left)
    }

    fn product(&mut self) -> Result<Expr, DiceError> {
        let operator = |input: &mut &str| {
            let times = one_of(['*', '×']).value(Operator::Multiply);
            alt((times, one_of(['/', '÷']).value(Operator::Divide))).parse_next(input)
        };
        let mut left = self.factor()?;
        while let Some(op) = self.take(operator) {
            left = Expr::Binary(Box::new(left), op, Box::new(self.factor()?));
        }
        Ok(left)
    }

    fn factor(&mut self) -> Result<Expr, DiceError> {
        let mut negative = false;
        while let Some(sign) = self.take(one_of(['+', '-'])) {
            negative ^= sign == '-';
        }
        let value = self.value()?;
        while self.modifier()? {}
        Ok(if negative { Expr::Negative(Box::new(value)) } else { value })
    }

    fn value(&mut self) -> Result<Expr, DiceError> {
        let start = self.rest;
        let name =
            alt((delimited('[', take_till(1.., ']'), ']'), take_while(1.., char::is_alphabetic)));
        if let Some((count, die)) = self.take((opt(count), die)) {
            self.dice(count.unwrap_or(1), die)
        } else if let Some(digits) = self.take(digit1) {
            digits.parse().map(Expr::Number).map_err(|_| DiceError::Overflow)
        } else if self.take('(').is_some() {
            self.brackets()
        } else if let Some(name) = self.take(name) {
            let (name, value) = (self.statistics)(&name.into()).map_err(|advice| {
                let (position, found) = (self.position(start), name.into());
                DiceError::Unreadable { position, found, advice }
            })?;
            Ok(Expr::Statistic { name, value })
        } else {
            Err(self.stuck(EXPECTED_VALUE))
        }
    }

    fn brackets(&mut self) -> Result<Expr, DiceError> {
        self.depth += 1;
        if self.depth > MOST_BRACKETS {
            return Err(DiceError::TooDeep);
        }
        let inner = self.sum()?;
        self.depth -= 1;
        self.take(')').ok_or_else(|| self.stuck("A closing bracket should come here."))?;
        Ok(Expr::Brackets(Box::new(inner)))
    }

    fn dice(&mut self, count: u32, die: Die) -> Result<Expr, DiceError> {
        if count > MOST_DICE {
            return Err(DiceError::TooManyDice);
        }
        if matches!(die, Die::Sided(sides) if !(1..=MOST_SIDES).contains(&sides)) {
            return Err(DiceError::Sides);
        }
        let index = self.groups.len();
        self.groups.push(Group { count, die, advantage: 0, steps: Vec::new(), successes: None });
        loop {
            if let Some(step) = self.take(step) {
                self.groups[index].steps.push(step);
            } else if self.groups[index].successes.is_none()
                && let Some(test) = self.take(test)
            {
                self.groups[index].successes = Some(test);
            } else if !self.modifier()? {
                return Ok(Expr::Dice(index));
            }
        }
    }

    /// Reads one modifier, if one is next. Advantage goes to the latest dice.
    fn modifier(&mut self) -> Result<bool, DiceError> {
        // After a plus, `d4` is a die. A one-sided die is no use, so `d1` is still Disadvantage.
        let real_die = die.verify(|die| *die != Die::Sided(1));
        let joint = alt((','.void(), ('+', space0, not(real_die)).void()));
        let Some((mods, typed)) = self.take(preceded((opt(joint), space0), modifier.with_taken()))
        else {
            return Ok(false);
        };
        if mods.advantage != 0 {
            let group = self.groups.last_mut().ok_or(DiceError::NoDice)?;
            group.advantage = group.advantage.saturating_add(mods.advantage);
        }
        if mods.advantage < 0 && typed.ends_with(|c: char| c.is_ascii_digit()) {
            self.disadvantage.get_or_insert(mods.advantage.unsigned_abs());
        }
        self.mods = self.mods + Mods { advantage: 0, ..mods };
        Ok(true)
    }

    fn position(&self, rest: &str) -> usize {
        self.text[..self.text.len() - rest.trim_start().len()].chars().count() + 1
    }

    fn next_word(&self) -> Option<&'a str> {
        self.rest.split_whitespace().next()
    }

    fn stuck(&self, advice: &'static str) -> DiceError {
        let position = self.position(self.rest);
        match self.next_word() {
            Some(word) => {
                DiceError::Unreadable { position, found: word.into(), advice: advice.into() }
            }
            None => DiceError::Unfinished { position, advice },
        }
    }

    /// Text after a complete roll is never a comment, but it is often one of a few slips.
    fn leftover(&self) -> DiceError {
        let word = self.next_word().unwrap_or_default();
        let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let advice = if word.starts_with(')') {
            "That bracket was never opened.".to_owned()
        } else if word.starts_with('.') {
            "Only whole numbers work.".to_owned()
        } else if letters.eq_ignore_ascii_case("x") {
            "To multiply, use `*`. To repeat, put the count first, as in `2x 3d6`.".to_owned()
        } else if word.starts_with(['<', '>', '=']) {
            "Straight after dice, that counts successes. To judge the total, use `against`."
                .to_owned()
        } else if word.eq_ignore_ascii_case("d") {
            "Say how many sides, as in `3d6`, or how much Disadvantage, as in `3d6 d1`.".to_owned()
        } else if let Some(near) = closest(letters, ["adv", "dis", "kh", "kl", "dh", "dl"]) {
            format!("Did you mean `{near}`?")
        } else if word.starts_with(|c: char| c.is_ascii_digit() || c == '(')
            || (self.statistics)(&word.into()).is_ok()
        {
            "To add it, put `+` before it.".to_owned()
        } else {
            "If it is a label, put `#` before it. `/help topic:dice` lists the notation.".to_owned()
        };
        DiceError::Unreadable { position: self.position(self.rest), found: word.into(), advice }
    }
}

/// Saturates, so that an absurd number meets the limit that it breaks.
fn count(input: &mut &str) -> Parsed<u32, EmptyError> {
    digit1.map(|digits: &str| digits.parse().unwrap_or(u32::MAX)).parse_next(input)
}

fn amount(input: &mut &str) -> Parsed<i32, EmptyError> {
    digit1.parse_to().parse_next(input)
}

fn die(input: &mut &str) -> Parsed<Die, EmptyError> {
    let sides =
        alt((count.map(Die::Sided), '%'.value(Die::Sided(100)), Caseless("f").value(Die::Fate)));
    preceded(Caseless("d"), sides).parse_next(input)
}

fn step(input: &mut &str) -> Parsed<Step, EmptyError> {
    let how_many = || alt((count, not(one_of(char::is_alphabetic)).value(1)));
    let which = || {
        let bare = not(one_of(char::is_alphabetic)).value(1);
        alt((test, alt((count, bare)).map(|face| Test(Comparison::Equal, face.into()))))
    };
    alt((
        preceded(Caseless("kh"), how_many()).map(|n| Step::Keep(End::Highest, n)),
        preceded(Caseless("kl"), how_many()).map(|n| Step::Keep(End::Lowest, n)),
        preceded(Caseless("k"), how_many()).map(|n| Step::Keep(End::Highest, n)),
        preceded(Caseless("dh"), how_many()).map(|n| Step::Drop(End::Highest, n)),
        preceded(Caseless("dl"), how_many()).map(|n| Step::Drop(End::Lowest, n)),
        preceded(Caseless("ro"), which()).map(Step::RerollOnce),
        preceded(Caseless("rr"), which()).map(Step::Reroll),
        terminated('!', not('!')).value(Step::Explode),
    ))
    .parse_next(input)
}

fn test(input: &mut &str) -> Parsed<Test, EmptyError> {
    let comparison = alt((
        alt((">=", "≥")).value(Comparison::AtLeast),
        alt(("<=", "≤")).value(Comparison::AtMost),
        '>'.value(Comparison::Above),
        '<'.value(Comparison::Below),
        '='.value(Comparison::Equal),
    ));
    let face = (opt('-'), digit1).take().parse_to();
    (comparison, space0, face).map(|(how, _, face)| Test(how, face)).parse_next(input)
}

fn modifier(input: &mut &str) -> Parsed<Mods, EmptyError> {
    let word =
        |short, ending| (Caseless(short), opt(Caseless(ending)), not(one_of(char::is_alphabetic)));
    alt((
        word("adv", "antage").value(Mods::advantage(1)),
        word("dis", "advantage").value(Mods::advantage(-1)),
        preceded(Caseless("a"), amount).map(Mods::advantage),
        preceded(Caseless("d"), amount).map(|n| Mods::advantage(-n)),
        preceded(Caseless("b"), amount).map(|bonus| Mods { bonus, ..Mods::NONE }),
        preceded(Caseless("n"), amount).map(|n| Mods { bonus: -n, ..Mods::NONE }),
        preceded(Caseless("p"), amount).map(|piercing| Mods { piercing, ..Mods::NONE }),
    ))
    .parse_next(input)
}
