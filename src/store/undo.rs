//! Each table's stack of steps that can be taken back.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::query;

use super::packing::{Packed, pack, unpack};
use super::{Bytes, FORMAT, Result, Tx, decode, encode};
use crate::ids::{ChannelId, UserId};

type Row = (i64, Bytes, Option<Vec<u8>>);

/// The upgrade leaves its steps unpacked, since they are soon forgotten.
fn read<T: DeserializeOwned>((format, json, packed): Row) -> Result<T> {
    decode((format, packed.map_or(Ok(json.0), |it| unpack(&it))?))
}

impl Tx<'_> {
    /// Keeps `most` steps, or as many of this one's size as fit in `bytes`.
    pub fn push_step(
        &mut self,
        channel: ChannelId,
        step: &impl Serialize,
        most: u32,
        bytes: usize,
    ) -> Result<()> {
        let step = encode(step)?;
        let fit = u32::try_from(bytes / step.len().max(1)).unwrap_or(most).min(most);
        let Packed { users, bytes } = pack(step.as_bytes())?;
        // In this order the new step takes the oldest one's pages.
        self.trim_steps(channel, fit.saturating_sub(1))?;
        let sql = "INSERT INTO undo (channel, format, step, packed) VALUES (?, ?, ?, ?)";
        self.run(query(sql).bind(channel).bind(FORMAT).bind(users).bind(bytes))
    }

    /// Forgets all but the newest `keep` steps.
    pub fn trim_steps(&mut self, channel: ChannelId, keep: u32) -> Result<()> {
        let sql = "DELETE FROM undo WHERE channel = ?1 AND id <=
             (SELECT id FROM undo WHERE channel = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)";
        self.run(query(sql).bind(channel).bind(keep))
    }

    pub fn last_step<T: DeserializeOwned>(&mut self, channel: ChannelId) -> Result<Option<T>> {
        let sql =
            "SELECT format, step, packed FROM undo WHERE channel = ? ORDER BY id DESC LIMIT 1";
        self.row::<Row>(query(sql).bind(channel))?.map(read).transpose()
    }

    /// Newest first.
    pub fn steps<T: DeserializeOwned>(&mut self, channel: ChannelId) -> Result<Vec<T>> {
        let sql = "SELECT format, step, packed FROM undo WHERE channel = ? ORDER BY id DESC";
        self.rows::<Row>(query(sql).bind(channel))?.into_iter().map(read).collect()
    }

    /// Rewrites each step that names `user`. If it still does, it goes, with all before it.
    pub fn rewrite_steps<T: Serialize + DeserializeOwned>(
        &mut self,
        channel: ChannelId,
        user: UserId,
        rewrite: impl Fn(&mut T),
    ) -> Result<()> {
        let sql = "SELECT id, format, step, packed FROM undo WHERE channel = ? AND instr(step, ?) ORDER BY id DESC";
        for (id, format, json, packed) in
            self.rows::<(i64, i64, Bytes, Option<Vec<u8>>)>(query(sql).bind(channel).bind(user))?
        {
            let step = read((format, json, packed)).and_then(|mut step| {
                rewrite(&mut step);
                encode(&step)
            });
            let Some(step) = step.ok().filter(|step| !step.contains(&user.0.to_string())) else {
                let sql = "DELETE FROM undo WHERE channel = ? AND id <= ?";
                return self.run(query(sql).bind(channel).bind(id));
            };
            self.replace_step(id, &step)?;
        }
        Ok(())
    }

    /// Rewrites the newest `most` steps, or all of them.
    pub fn revise_steps<T: Serialize + DeserializeOwned>(
        &mut self,
        channel: ChannelId,
        most: Option<u32>,
        mut revise: impl FnMut(&mut T),
    ) -> Result<()> {
        let sql = "SELECT id, format, step, packed FROM undo WHERE channel = ?
             ORDER BY id DESC LIMIT coalesce(?, -1)";
        for (id, format, json, packed) in self.rows(query(sql).bind(channel).bind(most))? {
            let mut step = read((format, json, packed))?;
            revise(&mut step);
            self.replace_step(id, &encode(&step)?)?;
        }
        Ok(())
    }

    fn replace_step(&mut self, id: i64, step: &str) -> Result<()> {
        let Packed { users, bytes } = pack(step.as_bytes())?;
        self.run(
            query("UPDATE undo SET step = ?, packed = ? WHERE id = ?")
                .bind(users)
                .bind(bytes)
                .bind(id),
        )
    }

    pub fn drop_last_step(&mut self, channel: ChannelId) -> Result<()> {
        let sql = "DELETE FROM undo WHERE id = (SELECT max(id) FROM undo WHERE channel = ?)";
        self.run(query(sql).bind(channel))
    }
}
