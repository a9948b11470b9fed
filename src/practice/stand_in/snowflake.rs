//! Discord's ids, which it calls snowflakes. The high bits of one are the time when it was made.

/// The start of 2015, in milliseconds since 1970.
const DISCORD_EPOCH: u64 = 1_420_070_400_000;
/// How many bits lie below the time.
pub const TIME_SHIFT: u32 = 22;

/// The same id for the same name on every run, by the FNV-1a hash.
pub fn id_of(name: &str) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in name.to_lowercase().bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
    // Every id has 59 bits, as a real one might.
    (hash >> 6) | (1 << 58)
}

pub fn first_id_at(unix_millis: u64) -> u64 {
    unix_millis.saturating_sub(DISCORD_EPOCH) << TIME_SHIFT
}

/// The time in an id, in milliseconds since Discord's epoch.
pub fn millis_of(id: u64) -> u64 {
    id >> TIME_SHIFT
}

pub fn unix_second_of(id: u64) -> i64 {
    ((millis_of(id) + DISCORD_EPOCH) / 1000).cast_signed()
}
