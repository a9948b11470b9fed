//! The bot's SQLite database, through sqlx.
//!
//! [`Store`] runs work on the one thread that writes, or on one of a few that read. The work is a
//! plain function of a [`Tx`], and each file here adds the queries for one kind of thing to `Tx`.
//!
//! All that a command changes is in one transaction: its interaction's id, its table's record, its
//! log entries, its undo step and the posts that it owes. So a crash keeps all of them or none.
//!
//! A **table** here is a channel where people play, unless a comment says "SQL table".

mod away;
mod boards;
mod bundles;
mod campaigns;
mod characters;
mod daily_storage;
mod damage;
mod database;
mod departures;
mod edits;
mod encounters;
mod erasures;
mod error;
mod games;
mod gifts;
mod healings;
mod heartbeat;
mod imports;
mod json;
mod log;
mod log_filter;
mod migrations;
mod outbox;
mod packing;
mod places;
mod portraits;
mod scrubbing;
mod search;
mod settings;
mod tables;
mod threads;
mod tx;
mod undo;
mod upgrade;
mod users;
mod values;
mod waits;

pub use self::away::Absence;
pub use self::boards::Board;
pub use self::campaigns::{CampaignLink, ListedCampaign};
pub use self::characters::ListedCharacter;
pub use self::damage::{Readable, StoredTypes};
pub use self::database::{Database, DatabaseError};
pub use self::edits::OwedEdit;
use self::error::Result;
pub use self::error::StoreError;
pub use self::games::GameUses;
pub use self::gifts::Gift;
pub use self::healings::Healing;
pub use self::heartbeat::Heartbeat;
pub use self::imports::ImportKey;
pub use self::log::{EntryStamp, PastConflict};
pub use self::log_filter::LogFilter;
pub use self::outbox::{Delivery, OwedPost};
pub use self::places::Visit;
pub use self::scrubbing::without_words_of;
pub use self::search::{FoundEntries, LastNumbers, LoggedEntry};
pub use self::settings::{Authority, StoredSetting};
pub use self::tables::{LoadedTable, TableAddress};
pub use self::threads::{Store, Writer, in_a_thread, unless_it_panics};
pub use self::tx::Tx;
pub use self::users::Belongings;
pub use self::waits::{Alarm, Wait};

/// The version of every JSON value that is stored.
const FORMAT: i64 = 3;
