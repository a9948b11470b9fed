//! Compressing, with zstd, what is seldom read again: undo steps and bundles.

use std::collections::BTreeSet;
use std::io;

use zstd::bulk::Compressor;

use super::{Result, StoreError};
use crate::ids::UserId;

const COMPRESSION_LEVEL: i32 = 1;
const FEWEST_DIGITS_IN_AN_ID: usize = 17;

/// Compressed text.
pub struct Packed {
    /// The ids in the text, each followed by a space, so that an erasure can search without
    /// unpacking.
    pub users: String,
    pub bytes: Vec<u8>,
}

pub fn pack(text: &[u8]) -> Result<Packed> {
    let ids: BTreeSet<UserId> = possible_user_ids(text).collect();
    let users = ids.iter().map(|id| format!("{} ", id.0)).collect();
    let bytes = compress(text).map_err(StoreError::Packing)?;
    Ok(Packed { users, bytes })
}

fn compress(text: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = Compressor::new(COMPRESSION_LEVEL)?;
    compressor.include_checksum(true)?;
    compressor.compress(text)
}

pub fn unpack(bytes: &[u8]) -> Result<Vec<u8>> {
    zstd::decode_all(bytes).map_err(StoreError::Packing)
}

/// Every number in the text that is long enough to be one of Discord's ids.
pub fn possible_user_ids(text: &[u8]) -> impl Iterator<Item = UserId> {
    text.split(|byte| !byte.is_ascii_digit())
        .filter(|digits| digits.len() >= FEWEST_DIGITS_IN_AN_ID)
        .filter_map(|digits| str::from_utf8(digits).ok()?.parse().ok())
        .map(UserId)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_text_comes_back_whole_and_lists_each_id_once() {
        let text = b"876543210987654321,7,1234567890123456 <@12345678901234567>x876543210987654321";
        let Packed { users, bytes } = pack(text).unwrap();
        assert_eq!(users, "12345678901234567 876543210987654321 ");
        assert_eq!(unpack(&bytes).unwrap(), text);
    }
}
