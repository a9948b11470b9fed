//! Compressing what is seldom read again.

use std::collections::BTreeSet;
use std::io;

use zstd::bulk::Compressor;
use zstd::zstd_safe::CParameter;

use super::{Result, StoreError};
use crate::ids::UserId;

pub struct Packed {
    /// The ids in it, with spaces between, for an erasure to search.
    pub users: String,
    pub bytes: Vec<u8>,
}

pub fn pack(text: &[u8]) -> Result<Packed> {
    let compress = || -> io::Result<_> {
        let mut compressor = Compressor::new(1)?;
        compressor.set_parameter(CParameter::ChecksumFlag(true))?;
        compressor.compress(text)
    };
    let users = BTreeSet::from_iter(ids_in(text)).into_iter().map(|it| format!("{} ", it.0));
    Ok(Packed { users: users.collect(), bytes: compress().map_err(StoreError::Packing)? })
}

pub fn unpack(bytes: &[u8]) -> Result<Vec<u8>> {
    zstd::decode_all(bytes).map_err(StoreError::Packing)
}

/// Every number that could be one of Discord's ids, which have 17 digits or more.
pub fn ids_in(text: &[u8]) -> impl Iterator<Item = UserId> {
    let numbers = text.split(|byte| !byte.is_ascii_digit()).filter(|digits| digits.len() > 16);
    numbers.filter_map(|it| str::from_utf8(it).ok()?.parse().ok()).map(UserId)
}
