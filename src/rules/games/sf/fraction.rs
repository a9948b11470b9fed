//! Exact averages, for the turn order. The book rounds Team Standing down, but not these.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Add;

#[derive(Clone, Copy, Debug)]
pub struct Fraction {
    numerator: i64,
    /// Always above 0.
    denominator: i64,
}

impl Fraction {
    pub fn whole(number: impl Into<i64>) -> Self {
        Self { numerator: number.into(), denominator: 1 }
    }

    /// The average of no values is 0.
    pub fn average(values: impl IntoIterator<Item = Self>) -> Self {
        let mut sum = Self::whole(0);
        let mut count = 0;
        for value in values {
            sum = sum + value;
            count += 1;
        }
        Self { numerator: sum.numerator, denominator: sum.denominator * count.max(1) }
    }
}

impl Add for Fraction {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            numerator: self.numerator * other.denominator + other.numerator * self.denominator,
            denominator: self.denominator * other.denominator,
        }
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.numerator * other.denominator).cmp(&(other.numerator * self.denominator))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Fraction {}

/// To at most two decimal places, with a true minus sign.
impl fmt::Display for Fraction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = self.numerator as f64 * 100.0 / self.denominator as f64;
        let rounded = hundredths.round_ties_even() / 100.0;
        formatter.write_str(&rounded.to_string().replace('-', "−"))
    }
}
