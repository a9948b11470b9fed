//! The list of erasures. It is a file beside the database, so that a restore does not take it back.
//!
//! A line is the time in milliseconds and the user's fingerprint. The database has the times of the
//! lines that have been carried out in it.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};

use futures_util::TryStreamExt;
use jiff::Timestamp;

use super::packing::ids_in;
use super::{Result, Store, Tx, encode};
use crate::ids::{Fingerprint, UserId};

impl Store {
    pub async fn list_erasure(&self, user: Fingerprint, at: Timestamp) -> Result<()> {
        let path = self.erasures.clone();
        let append = move || {
            let mut file = File::options().create(true).append(true).open(&path)?;
            // The break comes first, so that a line cut short by a crash spoils no other.
            file.write_all(format!("\n{} {}", at.as_millisecond(), user.0).as_bytes())?;
            file.sync_all()
        };
        Ok(tokio::task::spawn_blocking(append).await.map_err(io::Error::other)??)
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
            let query = sqlx::query_scalar("SELECT line FROM erasures");
            let done = HashSet::<i64>::from_iter(self.read().await?.ids(query, |at| at).await?);
            listed.retain(|(at, _)| !done.contains(at));
        }
        Ok(listed.into_iter().map(|(_, user)| user).collect())
    }

    pub async fn note_erased(&self, users: &BTreeSet<Fingerprint>) -> Result<()> {
        let listed = self.listed_erasures()?.into_iter();
        let lines: Vec<i64> =
            listed.filter(|(_, user)| users.contains(user)).map(|(at, _)| at).collect();
        let mut writer = self.writer().await;
        let mut tx = writer.begin().await;
        let query = sqlx::query("INSERT OR IGNORE INTO erasures SELECT value FROM json_each(?)");
        query.bind(encode(&lines)?).execute(tx.connection().await?).await?;
        tx.commit().await
    }
}

impl Tx<'_> {
    /// A fingerprint cannot be turned back into an id, so this tries every number that is stored.
    pub async fn users_among(
        &mut self,
        wanted: &BTreeSet<Fingerprint>,
    ) -> Result<BTreeSet<UserId>> {
        let query = sqlx::query_scalar::<_, Vec<u8>>(
            "SELECT user || ' ' || entry FROM log UNION ALL SELECT users FROM bundles UNION ALL SELECT record FROM tables
             UNION ALL SELECT '' || owner FROM characters UNION ALL SELECT '' || owner FROM encounters
             UNION ALL SELECT '' || owner FROM imports UNION ALL SELECT '' || author FROM settings
             UNION ALL SELECT '' || adder FROM games UNION ALL SELECT concat(user, ' ', cover, ' ', gm) FROM away",
        );
        let (mut rows, mut found) = (query.fetch(self.connection().await?), BTreeSet::new());
        while let Some(text) = rows.try_next().await? {
            found.extend(ids_in(&text).filter(|user| wanted.contains(&user.fingerprint())));
        }
        Ok(found)
    }
}
