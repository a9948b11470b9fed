//! A place in a request's JSON, which notes whatever is wrong with it.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use serde_json::Value;

/// A method named for a kind of value refuses any other kind, and any value outside `allowed`.
/// A field that is absent or null passes every check but [`JsonField::required`].
#[derive(Clone)]
pub struct JsonField<'a> {
    pub value: &'a Value,
    path: String,
    problems: &'a RefCell<Vec<String>>,
}

/// Runs `check` on a request's body, and returns what it refused.
pub fn problems_in(body: &Value, check: impl FnOnce(&JsonField<'_>)) -> Vec<String> {
    let problems = RefCell::default();
    check(&JsonField { value: body, path: "body".to_owned(), problems: &problems });
    problems.into_inner()
}

/// Refuses each field that has the value of an earlier one.
pub fn refuse_repeats<'a>(fields: impl IntoIterator<Item = JsonField<'a>>) {
    let mut seen = HashSet::new();
    for field in fields {
        // An id is the same id as a number and as a string.
        let value = field.value.to_string().trim_matches('"').to_owned();
        if field.is_given() && !seen.insert(value) {
            field.refuse(format_args!("repeats {}", field.value));
        }
    }
}

impl<'a> JsonField<'a> {
    pub fn get(&self, key: &str) -> Self {
        let path = format!("{}.{key}", self.path);
        Self { value: &self.value[key], path, problems: self.problems }
    }

    pub fn refuse(&self, why: impl Display) {
        self.problems.borrow_mut().push(format!("{} {why}", self.path));
    }

    pub fn is_given(&self) -> bool {
        !self.value.is_null()
    }

    pub fn required(&self) -> &Self {
        if !self.is_given() {
            self.refuse("is missing");
        }
        self
    }

    pub fn forbidden(&self, place: &str) {
        if self.is_given() {
            self.refuse(format_args!("is not allowed {place}"));
        }
    }

    /// Passes on what was read, and refuses a value that could not be read as `kind`.
    fn expect_kind<T>(&self, read: Option<T>, kind: &str) -> Option<T> {
        if self.is_given() && read.is_none() {
            self.refuse(format_args!("is not {kind}"));
        }
        read
    }

    /// Refuses the field if it has too few or too many of something.
    pub fn count(&self, count: usize, unit: &str, allowed: RangeInclusive<usize>) {
        if !allowed.contains(&count) {
            self.refuse(format_args!("has {count} {unit}, outside {allowed:?}"));
        }
    }

    /// Returns whether there is an object to look into.
    pub fn object(&self) -> bool {
        self.expect_kind(self.value.as_object(), "an object").is_some()
    }

    /// Spaces count toward the most, and not toward the least.
    pub fn text(&self, allowed: RangeInclusive<usize>) -> &'a str {
        let Some(text) = self.expect_kind(self.value.as_str(), "a string") else { return "" };
        let length = if text.trim().is_empty() { 0 } else { text.chars().count() };
        self.count(length, "characters", allowed);
        text
    }

    /// For an embed's text, which Discord trims before it measures.
    pub fn trimmed_text(&self, allowed: RangeInclusive<usize>) {
        if let Some(text) = self.expect_kind(self.value.as_str(), "a string") {
            self.count(text.trim().chars().count(), "characters", allowed);
        }
    }

    pub fn items(&self, allowed: RangeInclusive<usize>) -> Vec<Self> {
        let Some(values) = self.expect_kind(self.value.as_array(), "a list") else {
            return Vec::new();
        };
        self.count(values.len(), "items", allowed);
        let mut items = Vec::new();
        for (index, value) in values.iter().enumerate() {
            let path = format!("{}[{index}]", self.path);
            items.push(Self { value, path, problems: self.problems });
        }
        items
    }

    /// `3.0` is whole too, and is how poise sends a bound.
    pub fn integer(&self, allowed: RangeInclusive<i64>) -> Option<i64> {
        let whole = self.value.as_f64().filter(|number| number.fract() == 0.0);
        let number = self.expect_kind(whole, "a whole number")? as i64;
        if !allowed.contains(&number) {
            self.refuse(format_args!("is {number}, outside {allowed:?}"));
        }
        Some(number)
    }

    pub fn number(&self) -> Option<f64> {
        self.expect_kind(self.value.as_f64(), "a number")
    }

    pub fn boolean(&self) -> Option<bool> {
        self.expect_kind(self.value.as_bool(), "true or false")
    }

    pub fn snowflake(&self) -> Option<u64> {
        let id = match self.value {
            Value::String(digits) => digits.parse().ok(),
            other => other.as_u64(),
        };
        self.expect_kind(id, "an id")
    }

    pub fn flags(&self, allowed: u64) {
        let flags = self.expect_kind(self.value.as_u64(), "a set of flags").unwrap_or(0);
        if flags & !allowed != 0 {
            self.refuse(format_args!("has {}, which cannot be set here", flags & !allowed));
        }
    }

    pub fn link(&self, most: usize) {
        let link = self.text(1..=most);
        let is_for_the_web = link.starts_with("https://") || link.starts_with("http://");
        if self.is_given() && (!is_for_the_web || link.contains(char::is_whitespace)) {
            self.refuse("is not a web address");
        }
    }
}
