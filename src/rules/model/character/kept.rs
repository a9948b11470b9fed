//! A stored value that costs almost nothing to copy or to store again, until it is changed.

use std::fmt::{self, Debug};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::rules::model::Result;

/// Each command copies a conflict and writes it twice, and leaves most of its characters alone.
#[derive(Clone)]
pub struct Kept<T> {
    value: Arc<T>,
    /// What it was read from, while that is still true of it.
    json: Option<Arc<RawValue>>,
}

impl<T> From<T> for Kept<T> {
    fn from(value: T) -> Self {
        Self { value: Arc::new(value), json: None }
    }
}

impl<T> Deref for Kept<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Clone> DerefMut for Kept<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.json = None;
        Arc::make_mut(&mut self.value)
    }
}

impl<T: PartialEq> PartialEq for Kept<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Debug> Debug for Kept<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<T: Serialize> Serialize for Kept<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.json {
            Some(json) => json.serialize(serializer),
            None => self.value.serialize(serializer),
        }
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Kept<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let value = serde_json::from_str(json.get()).map_err(D::Error::custom)?;
        Ok(Self { value: Arc::new(value), json: Some(json.into()) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_stored_and_leaves_copies_alone() {
        let first: Kept<Vec<u8>> = serde_json::from_str("[1,  2]").unwrap();
        let mut second = first.clone();
        second.push(3);
        assert_eq!(serde_json::to_string(&[first, second]).unwrap(), "[[1,  2],[1,2,3]]");
    }
}
