//! Compressing what is seldom read again.

use std::cell::RefCell;
use std::collections::BTreeSet;

use zstd::bulk::Compressor;
use zstd::zstd_safe::CParameter;

use super::{Result, StoreError};
use crate::ids::UserId;

thread_local! {
    /// Setting one up takes a third as long as packing an undo step.
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
}

pub struct Packed {
    /// The ids in it, with spaces between, for an erasure to search.
    pub users: String,
    pub bytes: Vec<u8>,
}

pub fn pack(text: &[u8]) -> Result<Packed> {
    let compress = |compressor: &mut Compressor| {
        compressor.set_compression_level(1)?;
        compressor.set_parameter(CParameter::ChecksumFlag(true))?;
        compressor.compress(text)
    };
    let bytes = COMPRESSOR.with_borrow_mut(compress).map_err(StoreError::Packing)?;
    let users = BTreeSet::from_iter(ids_in(text)).into_iter().map(|it| format!("{} ", it.0));
    Ok(Packed { users: users.collect(), bytes })
}

pub fn unpack(bytes: &[u8]) -> Result<Vec<u8>> {
    zstd::decode_all(bytes).map_err(StoreError::Packing)
}

/// Every number that could be one of Discord's ids, which have 17 digits or more.
pub fn ids_in(text: &[u8]) -> impl Iterator<Item = UserId> {
    const SHORTEST: usize = 17;
    // One of every 17 bytes is enough to look at, until that is a digit.
    let mut at = SHORTEST - 1;
    let numbers = std::iter::from_fn(move || {
        let digits = |bytes: &mut dyn Iterator<Item = &u8>| {
            bytes.take_while(|it| it.is_ascii_digit()).count()
        };
        let (before, after) = text.split_at_checked(at)?;
        let run = at - digits(&mut before.iter().rev())..at + digits(&mut after.iter());
        at = run.end + SHORTEST;
        text.get(run)
    });
    numbers
        .filter(|it| it.len() >= SHORTEST)
        .filter_map(|it| str::from_utf8(it).ok()?.parse().ok())
        .map(UserId)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_found_wherever_it_stands() {
        for (before, between) in (0..40).flat_map(|a| (1..40).map(move |b| (a, b))) {
            let text = format!(
                "{}12345678901234567{}876543210987654321",
                "7,".repeat(before),
                "x".repeat(between)
            );
            let Packed { users, bytes } = pack(text.as_bytes()).unwrap();
            assert_eq!(
                (&*users, unpack(&bytes).unwrap()),
                ("12345678901234567 876543210987654321 ", text.into_bytes())
            );
        }
    }
}
