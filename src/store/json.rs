//! Values that are stored as JSON: records, sheets, log entries, undo steps and posts.
//!
//! Each has the number of its format in a column beside it. Only [`FORMAT`] is read here, since
//! `upgrade` rewrites the older ones at start.

use serde::Serialize;
use serde::de::{DeserializeOwned, Error};
use sqlx::FromRow;

use super::{FORMAT, Result, StoreError};

/// A value as a row holds it. A query selects `format`, and the value's column `AS json`.
#[derive(FromRow)]
pub struct StoredJson {
    pub format: i64,
    /// Not a `String`, so that damage to it fails only what needs this value.
    pub json: Vec<u8>,
}

impl StoredJson {
    pub fn decode<T: DeserializeOwned>(self) -> Result<T> {
        decode(self.format, &self.json)
    }
}

pub fn encode(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}

pub fn decode<T: DeserializeOwned>(format: i64, json: &[u8]) -> Result<T> {
    if format != FORMAT {
        return Err(StoreError::Format(format));
    }
    // The rest of the bot reads JSON from a `str`. `from_slice` would compile each type's reader
    // twice.
    let json = str::from_utf8(json).map_err(serde_json::Error::custom)?;
    Ok(serde_json::from_str(json)?)
}
