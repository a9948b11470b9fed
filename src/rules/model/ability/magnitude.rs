//! An amount in an ability's text, which can depend on the x that its user spends.

/// `fixed + times_x × x`
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Magnitude {
    pub fixed: i32,
    pub times_x: i32,
}

/// An x that outweighs any fixed part, for telling which way a magnitude points.
const LARGE_X: i32 = 1000;

impl Magnitude {
    pub fn at(self, x: i32) -> i32 {
        self.fixed + self.times_x * x
    }

    pub fn is_negative(self) -> bool {
        self.at(LARGE_X) < 0
    }

    pub fn negated(self) -> Self {
        Self { fixed: -self.fixed, times_x: -self.times_x }
    }

    /// Reads `3`, `-x`, `2x` or `x+2`.
    pub(super) fn read(word: &str) -> Option<Self> {
        let (first, second) = match word.rfind(['+', '-']) {
            None | Some(0) => return read_term(word),
            Some(sign_at) => word.split_at(sign_at),
        };
        let first = read_term(first)?;
        let second = read_term(second)?;

        // `1-3` is a span of values, and not a sum.
        if first.times_x == 0 && second.fixed != 0 {
            return None;
        }
        Some(Self { fixed: first.fixed + second.fixed, times_x: first.times_x + second.times_x })
    }

    pub(super) fn read_positive(word: &str) -> Option<Self> {
        Self::read(word).filter(|magnitude| magnitude.at(LARGE_X) > 0)
    }
}

/// A number, or a multiple of x.
fn read_term(text: &str) -> Option<Magnitude> {
    let times_x = match text.strip_suffix('x') {
        None => return Some(Magnitude { fixed: read_number(text)?, times_x: 0 }),
        Some("" | "+") => 1,
        Some("-") => -1,
        Some(factor) => read_number(factor)?,
    };
    Some(Magnitude { fixed: 0, times_x })
}

fn read_number(text: &str) -> Option<i32> {
    text.parse().ok().filter(|number| (-99..=99).contains(number))
}
