//! The list of erasures. It is a file beside the database, so that a restore does not take it back.
//!
//! A line is the time in milliseconds and the user's fingerprint. The database has the times of the
//! lines that have been carried out in it.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};

use jiff::Timestamp;
use sqlx::query;

use super::packing::ids_in;
use super::{Bytes, Result, Store, Tx, in_a_thread};
use crate::ids::{Fingerprint, UserId};

impl Store {
    pub async fn list_erasure(&self, user: Fingerprint, at: Timestamp) -> Result<()> {
        let path = self.erasures.clone();
        let append = move || -> io::Result<()> {
            let mut file = File::options().create(true).append(true).open(&path)?;
            // The break comes first, so that a line cut short by a crash spoils no other.
            file.write_all(format!("\n{} {}", at.as_millisecond(), user.0).as_bytes())?;
            file.sync_all()
        };
        Ok(in_a_thread(append).await??)
    }

    fn listed_erasures(&self) -> Result<Vec<(i64, Fingerprint)>> {
        let bytes = match fs::read(&self.erasures) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            other => other?,
        };
        let read = |line: &str| {
            let (at, user) = line.split_once(' ')?;
            Some((at.parse().ok()?, Fingerprint(user.parse().ok()?)))
        };
        Ok(String::from_utf8_lossy(&bytes).lines().filter_map(read).collect())
    }

    pub fn has_listed(&self, user: Fingerprint) -> Result<bool> {
        Ok(self.listed_erasures()?.iter().any(|(_, listed)| *listed == user))
    }

    /// Those who are listed, and whom this database has not erased since.
    pub async fn erasures_owed(&self) -> Result<BTreeSet<Fingerprint>> {
        let mut listed = self.listed_erasures()?;
        if !listed.is_empty() {
            let done = self.read(|mut tx| tx.column(query("SELECT line FROM erasures"))).await?;
            let done = HashSet::<i64>::from_iter(done);
            listed.retain(|(at, _)| !done.contains(at));
        }
        Ok(listed.into_iter().map(|(_, user)| user).collect())
    }

    pub async fn note_erased(&self, users: &BTreeSet<Fingerprint>) -> Result<()> {
        let listed = self.listed_erasures()?.into_iter();
        let lines: Vec<i64> =
            listed.filter(|(_, user)| users.contains(user)).map(|(at, _)| at).collect();
        let sql = "INSERT OR IGNORE INTO erasures VALUES (?)";
        self.write(move |tx| lines.iter().try_for_each(|line| tx.run(query(sql).bind(line)))).await
    }
}

impl Tx<'_> {
    /// A fingerprint cannot be turned back into an id, so this tries every number that is stored.
    pub fn users_among(&mut self, wanted: &BTreeSet<Fingerprint>) -> Result<BTreeSet<UserId>> {
        let sql =
            "SELECT user || ' ' || entry FROM log UNION ALL SELECT users FROM bundles UNION ALL SELECT record FROM tables
             UNION ALL SELECT '' || owner FROM characters UNION ALL SELECT '' || owner FROM encounters
             UNION ALL SELECT '' || owner FROM imports UNION ALL SELECT '' || author FROM settings
             UNION ALL SELECT DISTINCT '' || user FROM visits
             UNION ALL SELECT '' || adder FROM games UNION ALL SELECT concat(user, ' ', cover, ' ', gm) FROM away";
        let mut found = BTreeSet::new();
        for row in self.stream(query(sql))? {
            let (Bytes(text),) = row?;
            found.extend(ids_in(&text).filter(|user| wanted.contains(&user.fingerprint())));
        }
        Ok(found)
    }
}
