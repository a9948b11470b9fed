//! The built binary, through the real serenity client, against the stand-in on loopback.

mod bundles;
mod campaigns;
mod cost;
mod courier;
mod crashes;
mod damage;
mod database;
mod deadlines;
mod delivery;
mod departures;
mod disk;
mod edits;
mod faults;
mod files;
mod fixtures;
mod game_files;
mod gateway;
mod heavy;
mod host;
mod limits;
mod monitoring;
mod pictures;
mod practice;
mod privacy;
mod process;
mod reference;
mod refusals;
mod secrets;
#[allow(dead_code, unused_imports, reason = "the prompt uses parts that these tests do not")]
#[path = "../../src/practice/stand_in/mod.rs"]
mod stand_in;
mod storage;
