//! TOML and JSON rosters, which share one shape: a version, and a list of characters.

mod flatten;
mod read;
mod write;

pub use self::read::{read_json, read_toml};
pub use self::write::{write_json, write_toml};

const VERSION: u32 = 1;
