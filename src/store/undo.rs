//! Each table's stack of steps that can be taken back.
//!
//! A step holds the whole state from before it, so it is stored compressed, in `packed`. The column
//! `step` then has only the ids of the users whom it names. The upgrade from format 1 leaves its
//! steps' JSON in `step`, uncompressed, since they are soon forgotten.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{FromRow, query};

use super::json::{decode, encode};
use super::packing::{Packed, pack, unpack};
use super::{FORMAT, Result, Tx};
use crate::ids::{ChannelId, UserId};

#[derive(FromRow)]
struct StepRow {
    id: i64,
    format: i64,
    step: Vec<u8>,
    packed: Option<Vec<u8>>,
}

impl StepRow {
    fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        match &self.packed {
            Some(packed) => decode(self.format, &unpack(packed)?),
            None => decode(self.format, &self.step),
        }
    }

    /// The step's JSON, once `rewrite` has changed it.
    fn rewritten<T: Serialize + DeserializeOwned>(
        &self,
        rewrite: impl FnOnce(&mut T),
    ) -> Result<String> {
        let mut step = self.decode()?;
        rewrite(&mut step);
        encode(&step)
    }
}

impl Tx<'_> {
    /// Adds a step, and forgets the oldest. The stack keeps `most_steps`, or as many of this one's
    /// size as fit in `most_bytes` if that is fewer.
    pub fn push_step(
        &mut self,
        channel: ChannelId,
        step: &impl Serialize,
        most_steps: u32,
        most_bytes: usize,
    ) -> Result<()> {
        let json = encode(step)?;
        let steps_that_fit = u32::try_from(most_bytes / json.len().max(1)).unwrap_or(u32::MAX);
        let steps_to_keep = most_steps.min(steps_that_fit);
        let Packed { users, bytes } = pack(json.as_bytes())?;

        // Trimming first lets the new step take the oldest one's pages.
        self.trim_steps(channel, steps_to_keep.saturating_sub(1))?;
        let sql = "INSERT INTO undo (channel, format, step, packed) VALUES (?, ?, ?, ?)";
        self.run(query(sql).bind(channel).bind(FORMAT).bind(users).bind(bytes))
    }

    /// Forgets all but the newest `keep` steps.
    pub fn trim_steps(&mut self, channel: ChannelId, keep: u32) -> Result<()> {
        let sql = "DELETE FROM undo WHERE channel = ?1 AND id <=
             (SELECT id FROM undo WHERE channel = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)";
        self.run(query(sql).bind(channel).bind(keep))
    }

    pub fn drop_last_step(&mut self, channel: ChannelId) -> Result<()> {
        let sql = "DELETE FROM undo WHERE id = (SELECT max(id) FROM undo WHERE channel = ?)";
        self.run(query(sql).bind(channel))
    }

    pub fn last_step<T: DeserializeOwned>(&mut self, channel: ChannelId) -> Result<Option<T>> {
        self.newest_step_rows(channel, Some(1))?.first().map(StepRow::decode).transpose()
    }

    /// Newest first.
    pub fn steps<T: DeserializeOwned>(&mut self, channel: ChannelId) -> Result<Vec<T>> {
        self.newest_step_rows(channel, None)?.iter().map(StepRow::decode).collect()
    }

    /// Changes the newest `most` steps, or all of them.
    pub fn revise_steps<T: Serialize + DeserializeOwned>(
        &mut self,
        channel: ChannelId,
        most: Option<u32>,
        mut revise: impl FnMut(&mut T),
    ) -> Result<()> {
        for row in self.newest_step_rows(channel, most)? {
            let json = row.rewritten(&mut revise)?;
            self.replace_step(row.id, &json)?;
        }
        Ok(())
    }

    /// Erases a user from each step that names them. A step that cannot be read, or that still
    /// names them afterwards, is deleted with all the steps before it.
    pub fn erase_from_steps<T: Serialize + DeserializeOwned>(
        &mut self,
        channel: ChannelId,
        user: UserId,
        erase: impl Fn(&mut T),
    ) -> Result<()> {
        let sql = "SELECT id, format, step, packed FROM undo
             WHERE channel = ? AND instr(step, ?) ORDER BY id DESC";
        for row in self.rows::<StepRow>(query(sql).bind(channel).bind(user))? {
            match row.rewritten(&erase) {
                Ok(json) if !json.contains(&user.0.to_string()) => {
                    self.replace_step(row.id, &json)?
                }
                _ => {
                    let sql = "DELETE FROM undo WHERE channel = ? AND id <= ?";
                    return self.run(query(sql).bind(channel).bind(row.id));
                }
            }
        }
        Ok(())
    }

    fn newest_step_rows(&mut self, channel: ChannelId, most: Option<u32>) -> Result<Vec<StepRow>> {
        // A limit of -1 is no limit.
        let sql = "SELECT id, format, step, packed FROM undo
             WHERE channel = ? ORDER BY id DESC LIMIT coalesce(?, -1)";
        self.rows(query(sql).bind(channel).bind(most))
    }

    fn replace_step(&mut self, id: i64, json: &str) -> Result<()> {
        let Packed { users, bytes } = pack(json.as_bytes())?;
        let sql = "UPDATE undo SET step = ?, packed = ? WHERE id = ?";
        self.run(query(sql).bind(users).bind(bytes).bind(id))
    }
}
