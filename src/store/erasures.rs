//! The list of users who have had their data erased.
//!
//! The list is a file beside the database, so that restoring a backup does not take an erasure
//! back. Each is written there before it is carried out, as a line with the time and the user's
//! fingerprint. The database holds the times of the lines that have been carried out in it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use jiff::Timestamp;
use sqlx::query;

use super::packing::possible_user_ids;
use super::{Result, Store, Tx, in_a_thread};
use crate::ids::{Fingerprint, UserId};

/// One line of the list.
struct ListedErasure {
    /// In Unix milliseconds. The database knows the line by this.
    time: i64,
    user: Fingerprint,
}

impl ListedErasure {
    fn parse(line: &str) -> Option<Self> {
        let (time, user) = line.split_once(' ')?;
        Some(Self { time: time.parse().ok()?, user: Fingerprint(user.parse().ok()?) })
    }

    fn append_to(&self, path: &Path) -> io::Result<()> {
        let mut file = File::options().create(true).append(true).open(path)?;
        // The break comes first, so that a line cut short by a crash spoils no other.
        file.write_all(format!("\n{} {}", self.time, self.user.0).as_bytes())?;
        file.sync_all()
    }
}

impl Store {
    /// Adds a user to the list.
    pub async fn list_erasure(&self, user: Fingerprint, now: Timestamp) -> Result<()> {
        let erasure = ListedErasure { time: now.as_millisecond(), user };
        let path = self.erasures_path.clone();
        in_a_thread(move || erasure.append_to(&path)).await??;
        Ok(())
    }

    pub fn has_listed(&self, user: Fingerprint) -> Result<bool> {
        Ok(self.listed_erasures()?.iter().any(|erasure| erasure.user == user))
    }

    /// Those who are listed, and whom this database has not erased since.
    pub async fn erasures_owed(&self) -> Result<BTreeSet<Fingerprint>> {
        let listed = self.listed_erasures()?;
        if listed.is_empty() {
            return Ok(BTreeSet::new());
        }
        let carried_out = self.read(|mut tx| tx.erasures_carried_out()).await?;
        let owed = listed.iter().filter(|erasure| !carried_out.contains(&erasure.time));
        Ok(owed.map(|erasure| erasure.user).collect())
    }

    /// Notes that every line for these users has been carried out.
    pub async fn note_erased(&self, users: &BTreeSet<Fingerprint>) -> Result<()> {
        let mut erasures = self.listed_erasures()?;
        erasures.retain(|erasure| users.contains(&erasure.user));
        self.write(move |tx| {
            for erasure in erasures {
                tx.run(
                    query("INSERT OR IGNORE INTO erasures (line) VALUES (?)").bind(erasure.time),
                )?;
            }
            Ok(())
        })
        .await
    }

    fn listed_erasures(&self) -> Result<Vec<ListedErasure>> {
        let bytes = match fs::read(&self.erasures_path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            Err(error) => return Err(error.into()),
        };
        Ok(String::from_utf8_lossy(&bytes).lines().filter_map(ListedErasure::parse).collect())
    }
}

impl Tx<'_> {
    fn erasures_carried_out(&mut self) -> Result<BTreeSet<i64>> {
        let times = self.column(query("SELECT line FROM erasures"))?;
        Ok(times.into_iter().collect())
    }

    /// The users who have these fingerprints. A fingerprint cannot be turned back into an id, so
    /// this tries every number that is stored.
    pub fn users_among(&mut self, wanted: &BTreeSet<Fingerprint>) -> Result<BTreeSet<UserId>> {
        let sql = "SELECT user || ' ' || entry FROM log
             UNION ALL SELECT users FROM bundles
             UNION ALL SELECT record FROM tables
             UNION ALL SELECT CAST(owner AS TEXT) FROM characters
             UNION ALL SELECT CAST(owner AS TEXT) FROM encounters
             UNION ALL SELECT CAST(owner AS TEXT) FROM imports
             UNION ALL SELECT CAST(author AS TEXT) FROM settings
             UNION ALL SELECT DISTINCT CAST(user AS TEXT) FROM visits
             UNION ALL SELECT CAST(adder AS TEXT) FROM games
             UNION ALL SELECT concat(user, ' ', cover, ' ', gm) FROM away";
        let mut users = BTreeSet::new();
        for row in self.stream::<(Vec<u8>,)>(query(sql))? {
            let (text,) = row?;
            users.extend(
                possible_user_ids(&text).filter(|user| wanted.contains(&user.fingerprint())),
            );
        }
        Ok(users)
    }
}
