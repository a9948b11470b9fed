//! An amount that is worked out at each use, from dice and its user's statistics: `1d8 + Wisdom`.

use serde::{Deserialize, Serialize};

use crate::dice::{DiceError, HighestFaces, Names, Notation, Operand};
use crate::rules::model::fact::Value;
use crate::rules::model::spec::Term;
use crate::text::Typed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AmountFormula {
    /// Operands, with an operator between each two.
    pub(super) parts: Vec<FormulaPart>,
    /// The phrase that it stands in, for the GM if it cannot be worked out.
    pub phrase: Typed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FormulaPart {
    /// A number, an operator or some dice, in the notation of dice.
    Notation(String),
    /// `x`, with whatever follows it, as in `xd6`.
    X(String),
    /// Its value is 0 until the formula has a user.
    Statistic { name: Term, value: i32 },
}

impl AmountFormula {
    /// No amount comes to more.
    const MOST: i64 = 999;

    /// The same formula for one use, with its x and its user's statistics filled in.
    pub fn with_values(&self, x: i32, value_of: impl Fn(&Term) -> i32) -> Self {
        let filled_in = |part: &FormulaPart| match part {
            FormulaPart::Notation(_) => part.clone(),
            FormulaPart::X(rest) => FormulaPart::Notation(x.to_string() + rest),
            FormulaPart::Statistic { name, .. } => {
                FormulaPart::Statistic { name: name.clone(), value: value_of(name) }
            }
        };
        Self { parts: self.parts.iter().map(filled_in).collect(), phrase: self.phrase.clone() }
    }

    /// For a formula that has its values.
    pub fn notation(&self) -> Result<Notation, DiceError> {
        // A statistic can be called anything, so the notation knows it by its place: `[2]`.
        let text = self.spelled(|place, _| ["[", &place.to_string(), "]"].concat());
        Notation::parse_with_names(&text, &mut StatisticsByPlace(self))
    }

    /// `None` if it cannot be worked out, as with dice that would explode for ever.
    pub fn highest_total(&self) -> Option<i64> {
        Some(self.notation().ok()?.roll(&mut HighestFaces).ok()?.first()?.total)
    }

    /// What a total of its notation counts for. A low statistic does not turn healing into harm.
    pub fn amount_from(total: i64) -> i32 {
        total.clamp(0, Self::MOST) as i32
    }

    pub fn told(&self) -> Value {
        Value::from(&Term::from(self.spelled(|_, name| name.as_str().to_owned()).replace('*', "×")))
    }

    fn spelled(&self, spell_statistic: impl Fn(usize, &Term) -> String) -> String {
        let mut words = Vec::new();
        for (place, part) in self.parts.iter().enumerate() {
            words.push(match part {
                FormulaPart::Notation(text) => text.clone(),
                FormulaPart::X(rest) => ["x", rest].concat(),
                FormulaPart::Statistic { name, .. } => spell_statistic(place, name),
            });
        }
        words.join(" ")
    }
}

struct StatisticsByPlace<'a>(&'a AmountFormula);

impl Names for StatisticsByPlace<'_> {
    fn claims(&self, _: &str) -> bool {
        false
    }

    fn look_up(&mut self, written: &str) -> Option<Operand> {
        let Self(AmountFormula { parts, .. }) = self;
        let place: usize = written.trim_matches(['[', ']']).parse().ok()?;
        let FormulaPart::Statistic { name, value } = parts.get(place)? else { return None };
        Some(Operand::Number { label: Typed::from(name.as_str()), value: (*value).into() })
    }
}
