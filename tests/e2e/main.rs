//! The built binary, through the real serenity client, against the stand-in on loopback.

mod deadlines;
mod delivery;
mod files;
mod fixtures;
mod host;
mod process;
mod reference;
#[allow(dead_code, unused_imports, reason = "the prompt uses parts that these tests do not")]
#[path = "../../src/practice/stand_in/mod.rs"]
mod stand_in;
mod transcripts;
